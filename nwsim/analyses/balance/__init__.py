"""Which smallest changes bring the game to a wanted difficulty?"""

from typing import Unpack, cast

from nwsim.studies.requests import VARY, Field, Options, PathLike, Rate, Request, Vary, reusable

USUAL_FILE = "balanced.toml"
LIMITS = {
    "max_minutes": Field("M", "The most minutes that the median game may take."),
    "max_dead": Field("D", "The most turns in a row that a hero may lie dead, in 9 games of 10."),
}


class BalanceRequest(Request):
    """Find the smallest changes that give the difficulty that you want.

    Without --vary it tries what a family can change with the pieces in the box, for casual play.
    With --vary the policy is skilled, as elsewhere. --policy overrides both.

    Examples:
      nwsim balance --target 70% --max-minutes 40 --max-dead 6
      nwsim balance --target 60% --vary cards.bandage=2..8 --vary cards.skull=0..8
      nwsim balance --equal --policy casual
    """

    COMMAND = FUNCTION = "balance"
    FIELDS = {
        "target": Field("RATE", "The win rate wanted, as in 70%."),
        "equal": Field("", "Close the gap between two and three players instead."),
        "vary": VARY,
        "tolerance": Field("RATE", "How near is near enough. By default 1%."),
        "save": Field(
            "FILE", "The variant file to write. By default balanced.toml, in {out} if given."
        ),
        **LIMITS,
    }

    def __init__(  # type: ignore[misc]  # lang is among the options too, but was released by name
        self,
        target: Rate = None,
        *,
        equal: bool = False,
        vary: Vary | None = None,
        tolerance: Rate = None,
        save: PathLike | None = None,
        max_minutes: float | str | None = None,
        max_dead: int | str | None = None,
        lang: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Searches for the smallest changes that reach a win rate. See `candidates` in the results.

        Args:
            target: The win rate wanted for every player count, as 0.7 or "70%".
            equal: In place of a target: close the gap between two and three players.
            vary: The keys and values to try, as for `sweep`. By default what a family can change
                with the pieces in the box, and the policy is then `casual` unless one is given.
            tolerance: How near is near enough. By default 0.01.
            save: A new file for the best proposal, as a variant.
            max_minutes: The most minutes that the median game may take.
            max_dead: The most turns in a row that a hero may lie dead, in 9 games of 10.
        """
        self.target, self.equal, self.tolerance, self.save = target, equal, tolerance, save
        self.vary: Vary | None = reusable(vary)
        options["lang"] = lang
        self.max_minutes, self.max_dead = max_minutes, max_dead
        super().__init__(
            cast(Options, options),
            target=target,
            equal=equal,
            vary=self.vary,
            tolerance=tolerance,
            max_minutes=max_minutes,
            max_dead=max_dead,
        )
        self.usual_policy = "skilled" if self.vary else "casual"


REQUEST = BalanceRequest
