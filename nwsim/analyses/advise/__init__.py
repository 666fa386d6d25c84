"""What should the team do in this position?"""

import os
from typing import TYPE_CHECKING, Unpack

from nwsim.command_lines import command_line, shell_word
from nwsim.studies.requests import Field, Options, Request

if TYPE_CHECKING:
    from nwsim.play.setups import StartSource


class AdviseRequest(Request):
    """Rank the plans in a position by their chance to win.

    Each plan is played out many times with the same luck. --policy plays on after it.

    Examples:
      nwsim advise table.toml
      nwsim advise table.toml --box my_box.toml --chart advice.png
      nwsim advise table.toml --policy casual --games 100000
    """

    COMMAND = FUNCTION = "advise"
    FIELDS = {"position": Field("POSITION", "A position file.", positional=True)}
    WITHOUT = ("start", "heroes", "details")

    def __init__(self, position: "StartSource", **options: Unpack[Options]) -> None:
        """Ranks the plans in a `Position`, or in its file. `options` holds them, best first.

        It takes the options of `simulate`. `games` are those of each plan, and `policy` plays on
        after it. `plot()` draws the best plan on the board.
        """
        super().__init__(options)
        self.command_line = None
        if isinstance(position, str | os.PathLike):
            self.command_line = command_line(f"advise {shell_word(str(position))}", self.options)
        self.options["start"] = position


REQUEST = AdviseRequest
