"""What a command found. It holds only data, so a stored study is the same as a fresh one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import msgspec

from nwsim.analyses.answers import Answer
from nwsim.errors import InputError
from nwsim.language import speaking, tr
from nwsim.studies.game_tables import Games
from nwsim.studies.rows import share_of_work
from nwsim.studies.summary import Detail, Json, Summary, flat_row, to_json
from nwsim.views.sheet import as_html, as_text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Results:
    """The figures of any command that plays. A notebook shows them as the terminal does."""

    def __init__(
        self, answer: Summary, details: Sequence[Detail] = (), games: Games | None = None
    ) -> None:
        if not isinstance(answer, Answer):  # that of a study that was cut short
            answer = Answer(**msgspec.structs.asdict(answer))
        self._answer, self._details, self._games = answer, details, games

    def __reduce__(self) -> tuple[type["Results"], tuple[object, ...]]:
        return type(self), (self._answer, self._details, self._games)  # without the DataFrames

    @property
    def seed(self) -> int:
        return self._answer.seed

    @property
    def assumed(self) -> tuple[str, ...]:
        """The keys of the box whose values are guesses, not facts about the real game."""
        return tuple(self._answer.assumed)

    @property
    def unfinished(self) -> bool:
        """Whether the study was cut short. It then has only its rows so far."""
        return self._answer.unfinished

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """One row for each set-up. Rates are fractions, and the last three columns are counts."""
        return self._frame(self._answer.rows)

    @cached_property
    def games(self) -> "pd.DataFrame":
        """One row for each game. `row` is its set-up's index in `summary`."""
        if self._games is None:
            raise InputError(tr("the games were not kept: run again with keep_games=True."))
        return self._marked(self._games.frame())

    @property
    def details(self) -> "Details":
        """`cards`, `heroes`, `course`, `lengths`, `experience` and `endings`."""
        if not self._details:
            raise InputError(tr("no details were gathered: run again with details=True."))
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
    def levels(self) -> "pd.DataFrame":
        """From `levels`: easy, normal and hard, for each player count."""
        return self._table("levels", "levels")

    @property
    def tips(self) -> "pd.DataFrame":
        """From `guide`: the tips, in the order in which to learn them."""
        return self._table("tips", "guide")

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

    @property
    def options(self) -> "pd.DataFrame":
        """From `advise`: the plans, best first, each with its chance to win."""
        return self._table("options", "advise")

    @property
    def shares(self) -> "pd.DataFrame":
        """From `review`: the start, each source of luck and the decisions. They add up."""
        return self._table("shares", "review")

    @property
    def mistakes(self) -> "pd.DataFrame":
        """From `review`: the decisions that cost most, worst first."""
        return self._table("mistakes", "review")

    @property
    def skill(self) -> "pd.Series[float]":
        """From `fit`: the table's `skill`, with `ci_low` and `ci_high`."""
        import pandas as pd

        return pd.Series({key: self._field(key, "fit") for key in ("skill", "ci_low", "ci_high")})

    @property
    def worths(self) -> "pd.DataFrame":
        """From `diagnose`: what each hero and each kind of card adds to the win rate."""
        return self._table("worths", "diagnose")

    @property
    def diagnoses(self) -> "pd.DataFrame":
        """From `diagnose`: for each set-up its danger, tension, luck and stalling."""
        return self._table("diagnoses", "diagnose")

    def as_json(self) -> Json:
        """What `--json` prints."""
        return self._answer.as_json()

    def plot(self, chart: str | None = None) -> "Figure":
        """The command's main chart, or the one with this name. An unknown name lists them."""
        with speaking(self._answer.language):
            return self._answer.draw(self._details, chart)

    def _table(self, key: str, origin: str) -> "pd.DataFrame":
        return self._frame(self._field(key, origin))

    def _field(self, key: str, origin: str) -> Any:
        if not hasattr(self._answer, key):
            cause = "the study is unfinished" if self.unfinished else f"those come from {origin}"
            raise AttributeError(f"these results have no {key}: {cause}")
        return getattr(self._answer, key)

    def _frame(self, rows: Sequence[object]) -> "pd.DataFrame":
        from nwsim.api.frames import Frame

        return self._marked(Frame([*map(flat_row, to_json(rows))]))

    def _marked(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs.update(seed=self.seed, assumed=self.assumed)
        return frame

    def __repr__(self) -> str:
        with speaking(self._answer.language):
            return as_text(self._answer.sheet())

    def _repr_html_(self) -> str:
        with speaking(self._answer.language):
            return as_html(self._answer.sheet())


class Details:
    """DataFrames, each with a column `row` that is an index of the summary."""

    def __init__(self, details: Sequence[Detail]) -> None:
        self._details = details

    @property
    def cards(self) -> "pd.DataFrame":
        """How often a game each card is drawn, played, played for another hero, and discarded."""
        return self._frame(lambda d: ({"card": k, **means} for k, means in d.cards.items()))

    @property
    def heroes(self) -> "pd.DataFrame":
        """Each hero's means a game, and its share of all tokens removed."""
        return self._frame(
            lambda d: ({"hero": k, **d.heroes[k], "share": s} for k, s in share_of_work(d).items())
        ).fillna(0)  # a row in which no ability took a life has no such column

    @property
    def course(self) -> "pd.DataFrame":
        """As each turn begins: the games still going, and their mean lives and pile."""
        return self._frame(lambda d: _numbered(to_json(d.course), "turn", 1))

    @property
    def lengths(self) -> "pd.DataFrame":
        """How many games ended after each number of turns, by outcome."""
        return self._frame(lambda d: _numbered(d.lengths, "turns", 0))

    @property
    def experience(self) -> "pd.DataFrame":
        """How many wins, losses and stalled games had each whole `value` of each `measure`."""
        return self._frame(
            lambda d: (
                {"measure": name, "value": value, "wins": won, "losses": lost, "stalled": stalled}
                for name, each in d.distributions.items()
                for value, (won, lost, stalled) in enumerate(
                    zip_longest(each.wins, each.losses, each.stalled, fillvalue=0)
                )
            )
        )

    @property
    def endings(self) -> "pd.DataFrame":
        """How many wins were close, and how many teams lost their last life to a skull.

        If any lost it to an ability, a third column counts those.
        """
        names = ["close_wins", "deaths_by_skull"]
        names += ["deaths_by_ability"] * any(d.deaths_by_ability for d in self._details)
        return self._frame(lambda d: [{name: getattr(d, name) for name in names}])

    def _frame(self, lines_of: Callable[[Detail], Iterable[Json]]) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({"row": d.row, **line} for d in self._details for line in lines_of(d))


def _numbered(columns: Mapping[str, Any], name: str, first: int) -> Iterable[Json]:
    for number, values in enumerate(zip(*columns.values(), strict=True), first):
        yield {name: number, **dict(zip(columns, values, strict=True))}
