"""Which smallest changes bring the game to a wanted difficulty?"""

from typing import Unpack

from nwsim.studies.requests import VARY, Field, Options, PathLike, Rate, Request, Vary, reusable
from nwsim.views.wording import read_language

USUAL_FILE = "balanced.toml"


class BalanceRequest(Request):
    """Find the smallest changes that give the difficulty that you want.

    Without --vary it tries what a family can change with the pieces in the box, for casual play.
    With --vary the policy is skilled, as elsewhere. --policy overrides both.

    Examples:
      nwsim balance --target 70%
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
            "FILE", f"The variant file to write. By default {USUAL_FILE}, in {{out}} if given."
        ),
        "lang": Field("en|nl", "English, the default, or Dutch."),
    }

    def __init__(
        self,
        target: Rate = None,
        *,
        equal: bool = False,
        vary: Vary | None = None,
        tolerance: Rate = None,
        save: PathLike | None = None,
        lang: str = "en",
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
            lang: The language of its description, "en" or "nl".
        """
        self.target, self.equal, self.tolerance, self.save = target, equal, tolerance, save
        self.vary: Vary | None = reusable(vary)
        super().__init__(options, target=target, equal=equal, vary=self.vary, tolerance=tolerance)
        self.language = read_language(lang)
        self.usual_policy = "skilled" if self.vary else "casual"


REQUEST = BalanceRequest
