"""A review: in words, as a curve, and as the replay's page with the mistakes marked."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, ClassVar

from nwsim.analyses.answers import Answer, Charts, Written
from nwsim.analyses.review import ReviewRequest
from nwsim.errors import Option
from nwsim.games.records import recorded_game
from nwsim.studies.requests import Request
from nwsim.studies.summary import Data, RowFigures
from nwsim.user_files import REPLAY_PAGE, save
from nwsim.views import charts
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import counted, percent

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

_SHARES = {
    "step_die": "luck: the step die",
    "power_dice": "luck: the power dice",
    "cards": "luck: the cards",
    "monsters": "luck: the monsters",
    "decisions": "decisions",
}


class Share(Data):
    source: str
    share: float


class Mistake(Data):
    turn: int
    hero: str | None  # None at the set-up
    played: str
    better: str
    cost: float  # by rollouts
    ci_low: float
    ci_high: float
    estimated_cost: float
    way: list[int]  # the spaces of the better plan, to draw

    def sentence(self) -> str:
        when = f"Turn {self.turn}, {self.hero.title()}" if self.hero else "Set-up"
        cost, low, high = (100 * each for each in (self.cost, self.ci_low, self.ci_high))
        return (
            f"{when}. Played: {self.played}. Better: {self.better}. "
            f"That cost {cost:.1f} points ({low:.1f} to {high:.1f})."
        )


class Review(Answer):
    game: str
    outcome: str
    start: float
    luck: float
    decisions: float
    shares: list[Share]
    mistakes: list[Mistake]
    suspects: int  # the decisions that were played out
    first_turn: int
    chances: list[float]  # as each turn begins

    HAS_WIN_RATES: ClassVar[bool] = False

    def tables(self, language: str = "en") -> Sheet:
        lines = [{"from": "the chance at the start", "points": f"{100 * self.start:.1f}"}]
        lines += [{"from": _SHARES[s.source], "points": _signed(s.share)} for s in self.shares[1:]]
        lines.append({"from": "the result", "points": "100.0" if self.outcome == "win" else "0.0"})
        sheet: list[Part] = [self.game, self._summary(), Table(lines, 1), self._verdict()]
        sheet += [f"{n}. {each.sentence()}" for n, each in enumerate(self.mistakes, 1)]
        return [*sheet, "", *map(Footnote, self._methods())]

    def findings(self) -> list[str]:
        return [self._summary(), self._verdict()]

    def equal_rows_notes(self) -> list[str]:
        return []

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        return self.game  # the rows are of the rollouts, which another team plays

    def own_charts(self) -> Charts:
        return {"chances": self._chart}

    def write_files(self, request: Request, unasked: bool) -> Written:
        from nwsim.views.replay.page import Mark, Notes, replay_page

        assert isinstance(request, ReviewRequest)
        if request.html is None:
            return Written()
        played, chances = copy(recorded_game(request.game)), iter(self.chances)
        played.events = [
            e | {"win_chance": next(chances)} if e["type"] == "turn" else e for e in played.events
        ]
        sources = ", ".join(
            f"{_SHARES[s.source].removeprefix('luck: ')} {_signed(s.share)}"
            for s in self.shares[1:-1]
        )
        findings = [f"{self._summary()} The luck came from {sources}.", self._verdict()]
        marks = [Mark(each.turn, each.sentence(), each.way) for each in self.mistakes]
        save(
            request.html,
            replay_page(played, Notes(findings, marks, self._methods())).encode(),
            REPLAY_PAGE,
        )
        return Written(notices=[f"Wrote {request.html}. Open it in a browser."])

    def _summary(self) -> str:
        return (
            f"At the start, expert would have had a chance of {percent(self.start)}. Luck came to "
            f"{_signed(self.luck)} points, and decisions to {_signed(self.decisions)}."
        )

    def _verdict(self) -> str:
        if self.mistakes:
            return f"The {'mistake' if len(self.mistakes) == 1 else 'mistakes'} that cost most:"
        if not self.suspects:
            return "No single decision cost as much as half a point."
        return f"No mistake is confirmed. More {Option('games')} may confirm a small one."

    def _methods(self) -> list[str]:
        split = (
            "The split goes by expert's estimate, for expert playing on. Decisions are what is "
            "left once luck is counted, so the estimate's own error falls there too."
        )
        if not self.rows:
            return [split]
        return [
            split,
            f"The {counted(self.suspects, 'decision')} that looked worst, and expert's own, "
            f"were each played out {counted(self.rows[0].games, 'time')}, and "
            f"{self.rows[0].policy} played on. "
            "A mistake is one whose 95% interval lies above zero.",
        ]

    def _chart(self) -> Chart:
        chart, (axes,) = charts.new_chart("The chance to win, turn by turn", 3.2)
        chances = [*self.chances, float(self.outcome == "win")]
        axes.plot(range(self.first_turn, self.first_turn + len(chances)), chances, **charts.look(0))
        disc = {"boxstyle": "circle", "color": charts.COLOURS[1]}
        for number, each in enumerate(self.mistakes, 1):
            turn = max(each.turn, self.first_turn)
            place = turn, chances[turn - self.first_turn]
            axes.annotate(
                str(number), place, ha="center", va="center", color="white", size=8, bbox=disc
            )
        marked = "; the numbers mark the mistakes" if self.mistakes else ""
        axes.set(xlabel=f"turn{marked}", ylabel="expert's estimate", ylim=(-0.03, 1.05))
        axes.locator_params("x", integer=True)
        charts.as_percent(axes.yaxis)
        return chart


def _signed(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:+.1f}"
