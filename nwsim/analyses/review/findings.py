"""A review: in words, as a curve, and as the replay's page with the mistakes marked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from msgspec import field

from nwsim.analyses.answers import Answer, Charts, Written
from nwsim.analyses.followers import Strengths
from nwsim.analyses.requests import ReviewRequest
from nwsim.errors import Option
from nwsim.games.records import recorded_game
from nwsim.games.replay import PlayedGame
from nwsim.language import counted, number, plural, tr
from nwsim.studies.requests import Request
from nwsim.studies.summary import Data, RowFigures
from nwsim.user_files import REPLAY_PAGE, save
from nwsim.views import charts
from nwsim.views.names import policy_name
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import LUCK_NAMES, hero_text, percent, signed_points

if TYPE_CHECKING:
    from nwsim.views.figure import Chart


# All are shares of the chance to win.
LEAST_SHOWN = 0.0005
LEAST_COST = 0.005
CLEARLY = 0.05
LITTLE_CHANCE = 0.2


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

    def sentence(self, local: Callable[[str], str], is_computers: bool) -> str:
        when = (
            tr("Turn {turn}, {hero}", turn=self.turn, hero=hero_text(self.hero))
            if self.hero
            else tr("Set-up")
        )
        if is_computers:
            when = tr("{when} (the computer)", when=when)
        cost, low, high = (100 * each for each in (self.cost, self.ci_low, self.ci_high))
        return tr(
            "{when}. Played: {played}. Better: {better}. That cost {cost:.1f} points "
            "({low:.1f} to {high:.1f}).",
            when=when,
            played=local(self.played),
            better=local(self.better),
            cost=cost,
            low=low,
            high=high,
        )


class _Cost(NamedTuple):
    """What one cause took from the chance to win, by the mildest measure and by the harshest."""

    least: float
    most: float

    def exceeds(self, *others: _Cost) -> bool:
        return self.least >= max(0, *(each.most for each in others)) + LEAST_COST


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
    # The parts of `decisions` that the moves account for. The rest is the estimate's own error.
    own_moves: float | None = None  # a review that was stored without it is out of date
    computer_heroes: tuple[str, ...] = ()  # at a table with people, who made the `mistakes`
    computer_moves: float = 0.0
    computer_mistakes: list[Mistake] = field(default_factory=list)
    strengths: Strengths | None = None  # unless the user named the team that played on

    HAS_WIN_RATES: ClassVar[bool] = False

    def tables(self) -> Sheet:
        parts = {
            tr("expert's chance at the start"): number(100 * self.start, ".1f"),
            **{
                tr("luck: {source}", source=tr(LUCK_NAMES[s.source])): signed_points(s.share)
                for s in self.shares[1:-1]
            },
            **{
                tr("decisions: {part}", part=name): signed_points(share)
                for name, share in self._parts_of_decisions().items()
            },
            tr("the result"): number(100 * (self.outcome == "win"), ".1f"),
        }
        lines = [{tr("from"): name, tr("points"): share} for name, share in parts.items()]
        sheet: list[Part] = [
            self.local(self.game),
            self.in_short(),
            self._summary(),
            Table(lines, 1),
            self._verdict(),
        ]
        sheet += [f"{n}. {text}" for n, text in enumerate(self.mistake_sentences(), 1)]
        return [*sheet, "", *map(Footnote, self._methods())]

    def findings(self) -> list[str]:
        return [self.in_short(), self._summary(), self._verdict()]

    def all_mistakes(self) -> list[Mistake]:
        return [*self.mistakes, *self.computer_mistakes]

    def mistake_sentences(self) -> list[str]:
        return [
            each.sentence(self.local, each.hero in self.computer_heroes)
            for each in self.all_mistakes()
        ]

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
            f"{tr(LUCK_NAMES[s.source])} {signed_points(s.share)}" for s in self.shares[1:-1]
        )
        findings = [
            self.in_short(),
            tr("{summary} The luck came from {sources}.", summary=self._summary(), sources=sources),
            self._verdict(),
        ]
        told = zip(self.all_mistakes(), self.mistake_sentences(), strict=True)
        marks = [Mark(each.turn, text, each.way) for each, text in told]
        return replay_page(played, Notes(findings, marks, self._methods()))

    def in_short(self) -> str:
        """The headline: what brought the result about, as far as all the figures bear it out."""
        own = self._own_moves()
        # The split and the rollouts each put a price on the moves, and they may disagree.
        seen = max(-own, sum(each.cost for each in self.mistakes))
        yours = _Cost(*sorted((seen, self.computer_moves - self.decisions)))
        listed = sum(each.cost for each in self.computer_mistakes)
        computers = _Cost(-self.computer_moves, max(-self.computer_moves, listed))
        sentences = []
        if self.start < LITTLE_CHANCE:
            sentences.append(tr("From the start, expert would have had little chance to win."))
        if self.outcome == "win":
            sentences += self._why_won(seen, yours, computers)
        elif self.start >= LEAST_COST or self.luck <= -LEAST_COST or self.all_mistakes():
            sentences.append(self._why_lost(yours, computers))
        return " ".join(sentences)

    def _why_won(self, seen: float, yours: _Cost, computers: _Cost) -> list[str]:
        if self.luck >= CLEARLY:
            sentences = [tr("You won, with luck on your side.")]
        elif self.luck <= -CLEARLY:
            sentences = [tr("You won, although luck was against you.")]
        else:
            sentences = [tr("You won.")]
        if seen >= CLEARLY:
            sentences.append(tr("Better moves would have made it safer."))
        elif self.mistakes:
            sentences.append(tr("Your mistakes were small."))
        elif max(yours.most, -self.decisions) < CLEARLY:
            sentences.append(tr("You played well."))
        if computers.most >= CLEARLY:
            sentences.append(tr("The computer made some costly moves."))
        return sentences

    def _why_lost(self, yours: _Cost, computers: _Cost) -> str:
        luck = _Cost(-self.luck, -self.luck)
        if luck.exceeds(yours, computers, _Cost(-self.decisions, -self.decisions)):
            return tr("Bad luck cost you more than your moves did.")
        if yours.exceeds(luck, computers):
            return tr("Your moves cost you more than luck did.")
        if computers.exceeds(luck, yours):
            return tr("The computer's moves cost you more than your own, and more than luck did.")
        if self.luck > -LEAST_COST:
            return tr("The loss was not down to luck.")
        return tr("Luck was against you, but the figures do not show that it cost you most.")

    def _own_moves(self) -> float:
        return self.decisions if self.own_moves is None else self.own_moves

    def _parts_of_decisions(self) -> dict[str, float]:
        parts = {tr("your moves"): self._own_moves()}
        if self.computer_heroes:
            parts[tr("the computer's moves")] = self.computer_moves
        if abs(error := self.decisions - sum(parts.values())) >= LEAST_SHOWN:
            parts[tr("the estimate's own error")] = error
        return parts

    def _summary(self) -> str:
        parts, decisions = self._parts_of_decisions(), signed_points(self.decisions)
        if len(parts) > 1:
            named = (f"{name} {signed_points(share)}" for name, share in parts.items())
            decisions += f" ({'; '.join(named)})"
        return tr(
            "At the start, expert would have had a chance of {start}. Luck came to "
            "{luck} points, and decisions to {decisions}.",
            start=percent(self.start),
            luck=signed_points(self.luck),
            decisions=decisions,
        )

    def _verdict(self) -> str:
        if self.mistakes and self.computer_mistakes:
            return tr("What cost most of your own mistakes, and then of the computer's:")
        if self.computer_mistakes:
            return tr("No mistake of yours is confirmed. The computer did go wrong:")
        if self.mistakes:
            return plural(
                len(self.mistakes), "The mistake that cost most:", "The mistakes that cost most:"
            )
        if not self.suspects:
            return tr("No single decision cost as much as half a point, by expert's estimate.")
        return tr("No mistake is confirmed.")

    def _methods(self) -> list[str]:
        split = tr(
            "The split goes by expert's estimate, for expert playing on. Where the table did "
            "not know which cards and tokens were used up, it is a mean over what they may be."
        )
        if not self.rows:
            return [split]
        return [
            split,
            tr(
                "Each decision that looked costly was played out {times} beside a better plan, "
                "and {policy} played on. So these costs need not add up to those of the split. "
                "A mistake is one whose 95% interval lies above zero. More {games} may confirm "
                "a small one.",
                times=counted(self.rows[0].games, "time", "times"),
                policy=policy_name(self.rows[0].policy),
                games=Option("games"),
            ),
            *([self.strengths.sentence()] if self.strengths else []),
        ]

    def _chart(self) -> Chart:
        chart, (axes,) = charts.new_chart(
            tr("The chance to win if expert plays on, turn by turn"), 3.2
        )
        chances = [*self.chances, float(self.outcome == "win")]
        axes.plot(range(self.first_turn, self.first_turn + len(chances)), chances, **charts.look(0))
        disc = {"boxstyle": "circle", "color": charts.COLOURS[1]}
        for place_in_list, each in enumerate(self.all_mistakes(), 1):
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
            if self.all_mistakes()
            else plural(1, "turn", "turns")
        )
        axes.set(xlabel=label, ylabel=tr("expert's estimate"), ylim=(-0.03, 1.05))
        axes.locator_params("x", integer=True)
        charts.as_percent(axes.yaxis)
        return chart
