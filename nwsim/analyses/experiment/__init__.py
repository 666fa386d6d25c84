"""A question from a file: a grid of players, heroes, variants and policies, and an analysis."""

from typing import Unpack

from nwsim.command_lines import command_line, shell_word
from nwsim.studies.requests import Field, Options, PathLike, Request


class ExperimentRequest(Request):
    """Run a file's grid of players, heroes, variants and policies. Options replace the file's.

    Examples:
      nwsim experiment experiments/readings.toml --dry-run
      nwsim experiment experiments/readings.toml --box my_box.toml --out study
    """

    COMMAND = FUNCTION = "experiment"
    FIELDS = {"file": Field("FILE", "The experiment, in TOML.", positional=True)}

    def __init__(self, file: PathLike, **options: Unpack[Options]) -> None:
        """Runs an experiment file. Options given here replace the file's."""
        super().__init__(options)
        self.file = file
        self.command_line = command_line(f"experiment {shell_word(str(file))}", self.options)


REQUEST = ExperimentRequest
