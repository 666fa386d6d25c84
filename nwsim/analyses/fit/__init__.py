"""How well does this table play?"""

import os
from typing import TYPE_CHECKING, Unpack

from nwsim.command_lines import command_line, shell_word
from nwsim.errors import InputError, Option
from nwsim.language import tr
from nwsim.quantities import listed, read_count
from nwsim.studies.requests import Field, Options, PathLike, Request

if TYPE_CHECKING:
    from nwsim.games.replay import PlayedGame

MOST_RECORDS, MOST_RESULTS = 200, 100_000


class FitRequest(Request):
    """Find a table's skill, from 0 to 1, from records of its games or from how many it has won.

    The skill is that of the policy family, which is a model of people. Three players are assumed,
    unless the options or the records say otherwise.

    Examples:
      nwsim fit --won 2 --of 7 --players 2
      nwsim fit monday.json tuesday.json
    """

    COMMAND = FUNCTION = "fit"
    FIELDS = {
        "records": Field(
            "[GAME ...]", "Records, as nwsim replay {save} writes them.", many=True, positional=True
        ),
        "won": Field("W", "How many games you have won, apart from those of the records."),
        "of": Field("N", "How many you have played, apart from those of the records."),
    }
    WITHOUT = ("policy", "seat", "start", "out", "details")

    def __init__(
        self,
        *records: "PathLike | PlayedGame",
        won: int | str | None = None,
        of: int | str | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Fits the skill of `family` to a table. See `skill` in the results, and `plot()`.

        Args:
            records: Replays, or files of game records.
            won: How many of `of` further games the table has won.

        The options of `simulate` say on which box and with how many players those were played.
        """
        super().__init__(options)
        self.records = [each for given in records for each in listed(given)]
        if (won is None) != (of is None) or not (self.records or of is not None):
            raise InputError(
                tr(
                    "fit needs game records, or both {won} and {of}, as in {won} 2 {of} 7.",
                    won=Option("won"),
                    of=Option("of"),
                )
            )
        if len(self.records) > MOST_RECORDS:
            raise InputError(
                tr("fit takes at most {most_records} records.", most_records=MOST_RECORDS)
            )
        self.of = 0 if of is None else read_count(Option("of"), of, 1, MOST_RESULTS)
        self.won = 0 if won is None else read_count(Option("won"), won, 0, self.of)
        self.command_line = None
        if all(isinstance(each, str | os.PathLike) for each in self.records):
            command = " ".join(["fit", *(shell_word(str(each)) for each in self.records)])
            self.command_line = command_line(command, {"won": won, "of": of, **self.options})


REQUEST = FitRequest
