"""A review: in words, as a curve, and as the replay's page with the mistakes marked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import TYPE_CHECKING, ClassVar

from nwsim.analyses.answers import Answer, Charts, Written
from nwsim.analyses.diagnose.sentences import SOURCES
from nwsim.analyses.requests import ReviewRequest
from nwsim.errors import Option
from nwsim.games.records import recorded_game
from nwsim.games.replay import PlayedGame
from nwsim.language import counted, number, plural, tr
from nwsim.studies.requests import Request
from nwsim.studies.summary import Data, RowFigures
from nwsim.user_files import REPLAY_PAGE, save
from nwsim.views import charts
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import percent, signed_points

if TYPE_CHECKING:
    from nwsim.views.figure import Chart


CLEARLY = 0.1  # of the chance to win, since the estimate has an error of its own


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

    def sentence(self, local: Callable[[str], str]) -> str:
        when = (
            tr("Turn {turn}, {hero}", turn=self.turn, hero=self.hero.title())
            if self.hero
            else tr("Set-up")
        )
        cost, low, high = (100 * each for each in (self.cost, self.ci_low, self.ci_high))
        return tr(
            "{when}. Played: {local}. Better: {local2}. That cost {cost:.1f} points "
            "({low:.1f} to {high:.1f}).",
            when=when,
            local=local(self.played),
            local2=local(self.better),
            cost=cost,
            low=low,
            high=high,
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

    def tables(self) -> Sheet:
        parts = {
            tr("the chance at the start"): number(100 * self.start, ".1f"),
            **{
                tr("luck: {sources}", sources=tr(SOURCES[s.source])): signed_points(s.share)
                for s in self.shares[1:-1]
            },
            tr("decisions"): signed_points(self.decisions),
            tr("the result"): number(100 * (self.outcome == "win"), ".1f"),
        }
        lines = [{tr("from"): name, tr("points"): share} for name, share in parts.items()]
        sheet: list[Part] = [
            self.local(self.game),
            self._summary(),
            Table(lines, 1),
            self._verdict(),
        ]
        sheet += [f"{n}. {each.sentence(self.local)}" for n, each in enumerate(self.mistakes, 1)]
        return [*sheet, "", *map(Footnote, self._methods())]

    def findings(self) -> list[str]:
        return [self._summary(), self._verdict()]

    def equal_rows_notes(self) -> list[str]:
        return []

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        return self.local(self.game)  # the rows are of the rollouts, which another team plays

    def own_charts(self) -> Charts:
        return {"chances": self._chart}

    def write_files(self, request: Request, unasked: bool) -> Written:
        assert isinstance(request, ReviewRequest)
        if request.html is None:
            return Written()
        save(request.html, self.page(recorded_game(request.game)).encode(), REPLAY_PAGE)
        return Written(notices=[tr("Wrote {html}. Open it in a browser.", html=request.html)])

    def page(self, game: PlayedGame) -> str:
        from nwsim.views.replay.page import Mark, Notes, replay_page

        played, chances = copy(game), iter(self.chances)
        played.events = [
            e | {"win_chance": next(chances)} if e["type"] == "turn" else e for e in played.events
        ]
        sources = ", ".join(
            f"{tr(SOURCES[s.source])} {signed_points(s.share)}" for s in self.shares[1:-1]
        )
        findings = [
            tr("{summary} The luck came from {sources}.", summary=self._summary(), sources=sources),
            self._verdict(),
        ]
        marks = [Mark(each.turn, each.sentence(self.local), each.way) for each in self.mistakes]
        return replay_page(played, Notes(findings, marks, self._methods()))

    def in_short(self) -> str:
        """Whichever did more to bring the result about."""
        if self.outcome == "win":
            if self.decisions < -CLEARLY:
                return tr("You won with luck on your side, in spite of some costly moves.")
            return tr("You won, and you played well.")
        if self.decisions < min(self.luck, -CLEARLY):
            return tr("Your moves cost you more than bad luck did.")
        return tr("Bad luck cost you more than your moves did.")

    def _summary(self) -> str:
        return tr(
            "At the start, expert would have had a chance of {start}. Luck came to "
            "{luck} points, and decisions to {decisions}.",
            start=percent(self.start),
            luck=signed_points(self.luck),
            decisions=signed_points(self.decisions),
        )

    def _verdict(self) -> str:
        if self.mistakes:
            return plural(
                len(self.mistakes), "The mistake that cost most:", "The mistakes that cost most:"
            )
        if not self.suspects:
            return tr("No single decision cost as much as half a point.")
        return tr(
            "No mistake is confirmed. More {games} may confirm a small one.", games=Option("games")
        )

    def _methods(self) -> list[str]:
        split = tr(
            "The split goes by expert's estimate, for expert playing on. Decisions "
            "are what is left once luck is counted, so the estimate's own error "
            "falls there too."
        )
        if not self.rows:
            return [split]
        return [
            split,
            tr(
                "The {decisions} that looked worst, and expert's own, were each played "
                "out {times}, and {policy} played on. A mistake is one whose 95% "
                "interval lies above zero.",
                decisions=counted(self.suspects, "decision", "decisions"),
                times=counted(self.rows[0].games, "time", "times"),
                policy=self.rows[0].policy,
            ),
        ]

    def _chart(self) -> Chart:
        chart, (axes,) = charts.new_chart(tr("The chance to win, turn by turn"), 3.2)
        chances = [*self.chances, float(self.outcome == "win")]
        axes.plot(range(self.first_turn, self.first_turn + len(chances)), chances, **charts.look(0))
        disc = {"boxstyle": "circle", "color": charts.COLOURS[1]}
        for place_in_list, each in enumerate(self.mistakes, 1):
            turn = max(each.turn, self.first_turn)
            place = turn, chances[turn - self.first_turn]
            axes.annotate(
                str(place_in_list),
                place,
                ha="center",
                va="center",
                color="white",
                size=8,
                bbox=disc,
            )
        label = (
            tr("turn; the numbers mark the mistakes")
            if self.mistakes
            else plural(1, "turn", "turns")
        )
        axes.set(xlabel=label, ylabel=tr("expert's estimate"), ylim=(-0.03, 1.05))
        axes.locator_params("x", integer=True)
        charts.as_percent(axes.yaxis)
        return chart
