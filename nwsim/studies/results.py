"""What a command found. It holds only data, so a stored study is the same as a fresh one."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any

from nwsim.engine.state import OUTCOMES
from nwsim.errors import InputError
from nwsim.studies.details import Details, Record

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Results:
    """The figures of any command that plays. A notebook shows them as the terminal does."""

    def __init__(
        self, document: Record, details: Sequence[Record], read_games: Callable[[], "pd.DataFrame"]
    ) -> None:
        self._document, self._details, self._read_games = document, details, read_games

    @property
    def seed(self) -> int:
        return self._document["seed"]

    @property
    def assumed(self) -> tuple[str, ...]:
        """The keys of the box whose values are guesses, not facts about the real game."""
        return tuple(self._document["assumed"])

    @property
    def unfinished(self) -> bool:
        """Whether the study was cut short. It then has only its rows so far."""
        return bool(self._document.get("unfinished"))

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """One row for each set-up. Rates are fractions, and the last three columns are counts."""
        return self._frame([flat_row(row) for row in self._document["results"]])

    @cached_property
    def games(self) -> "pd.DataFrame":
        """One row for each game. `row` is its set-up's index in `summary`."""
        return self._marked(self._read_games())

    @property
    def details(self) -> Details:
        """`cards`, `heroes`, `course`, `lengths` and `endings`."""
        if not self._details:
            raise InputError("no details were gathered: run again with details=True.")
        return Details(self._details)

    @property
    def differences(self) -> "pd.DataFrame":
        """From `compare`: each row minus its baseline. The intervals all hold together at 95%."""
        return self._table("differences", "compare")

    @property
    def impossible(self) -> "pd.DataFrame":
        """From `sweep`, `balance` and `sensitivity`: what could not be played, and why."""
        return self._table("impossible", "sweep")

    @property
    def candidates(self) -> "pd.DataFrame":
        """From `balance`: the proposals, best first."""
        return self._table("candidates", "balance")

    @property
    def sensitivities(self) -> "pd.DataFrame":
        """From `sensitivity`: what each small change is worth."""
        return self._table("sensitivities", "sensitivity")

    @property
    def conclusions(self) -> "pd.DataFrame":
        """From `sensitivity(assumed=True)`: on what share of the plausible boxes each holds."""
        return self._table("conclusions", "sensitivity(assumed=True)")

    @property
    def components(self) -> "pd.DataFrame":
        """From `sensitivity(assumed=True)`: how far each guess moves the win rate, most first."""
        return self._table("components", "sensitivity(assumed=True)")

    def as_json(self) -> Record:
        """What `--json` prints."""
        return deepcopy(self._document)

    def plot(self, chart: str | None = None) -> "Figure":
        """The command's main chart, or the one with this name. An unknown name lists them."""
        from nwsim.views.charts import draw_chart

        return draw_chart(self._document, self._details, chart)

    def _table(self, key: str, origin: str) -> "pd.DataFrame":
        if key not in self._document:
            cause = "the study is unfinished" if self.unfinished else f"those come from {origin}"
            raise AttributeError(f"these results have no {key}: {cause}")
        return self._frame([flat_row(row) for row in self._document[key]])

    def _frame(self, rows: Sequence[Record]) -> "pd.DataFrame":
        import pandas as pd

        return self._marked(pd.DataFrame(deepcopy(rows)))

    def _marked(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs.update(seed=self.seed, assumed=self.assumed)
        return frame

    def __repr__(self) -> str:
        from nwsim.views.sheets import sheet_for
        from nwsim.views.terminal import as_text

        return as_text(sheet_for(self._document))

    def _repr_html_(self) -> str:
        from nwsim.views.notebook import as_html
        from nwsim.views.sheets import sheet_for

        return as_html(sheet_for(self._document))


def flat_row(row: Record) -> dict[str, Any]:
    """A row of the JSON as a row of a table."""
    flat = {key: value for key, value in row.items() if key not in ("outcomes", "arguments")}
    if "heroes" in flat:
        flat["heroes"] = ",".join(flat["heroes"])
    return flat | {
        outcome: row["outcomes"][outcome] for outcome in OUTCOMES[1:] if "outcomes" in row
    }
