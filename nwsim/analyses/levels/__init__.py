"""Which house rules make an easy, a normal and a hard game for this family?"""

from collections.abc import Iterable
from typing import Unpack

from nwsim.analyses.balance import LIMITS
from nwsim.quantities import listed
from nwsim.studies.requests import Field, Options, PathLike, Rate, Request


class LevelsRequest(Request):
    """Find house rules for an easy, a normal and a hard game, and write a sheet to print.

    By default the table plays as casual, the median game takes at most 45 minutes, and in 9 games
    of 10 nobody lies dead for more than 6 turns in a row.

    Examples:
      nwsim levels --sheet rules.html
      nwsim levels --box my_box.toml --players 3 --policy family:skill=0.4 --max-minutes 30
    """

    COMMAND = FUNCTION = "levels"
    FIELDS = {
        "sheet": Field("FILE", "Write the rules as one page of A4 to print, as in rules.html."),
        "targets": Field(
            "RATES", "The win rates of easy, normal and hard. By default 85%,65%,40%."
        ),
        **LIMITS,
        "tolerance": Field("RATE", "How near is near enough. By default 3%."),
    }
    WITHOUT = ("start",)

    def __init__(
        self,
        *,
        sheet: PathLike | None = None,
        targets: str | Iterable[float | str] | None = None,
        max_minutes: float | str | None = None,
        max_dead: int | str | None = None,
        tolerance: Rate = None,
        **options: Unpack[Options],
    ) -> None:
        """Searches for an easy, a normal and a hard game. See `levels` in the results.

        Args:
            sheet: A file for the rules, as one page to print.
            targets: Three win rates, the highest first. By default 0.85, 0.65 and 0.4.
            max_minutes: The most minutes that the median game may take. By default 45.
            max_dead: The most turns in a row that a hero may lie dead, in 9 games of 10. By
                default 6.
            tolerance: How near is near enough. By default 0.03.
        """
        self.sheet, self.tolerance = sheet, tolerance
        self.targets = None if targets is None else ",".join(map(str, listed(targets)))
        self.max_minutes, self.max_dead = max_minutes, max_dead
        super().__init__(
            options,
            targets=self.targets,
            max_minutes=max_minutes,
            max_dead=max_dead,
            tolerance=tolerance,
        )


REQUEST = LevelsRequest
