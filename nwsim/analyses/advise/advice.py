"""The plans, best first: in words, in a chart, and the best on the board."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar

from nwsim.analyses.answers import Answer, Charts
from nwsim.analyses.followers import Strengths
from nwsim.box.files import Document
from nwsim.box.start_files import start_in
from nwsim.box.starts import Start, StartTable
from nwsim.box.stored import StoredBox
from nwsim.engine.positions import Kit
from nwsim.engine.starts import state_of
from nwsim.errors import Option
from nwsim.games.film import Pieces
from nwsim.language import counted, listing, tr
from nwsim.studies.summary import Data
from nwsim.views import charts
from nwsim.views.names import policy_name
from nwsim.views.rows import shared_text
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import hero_text, percent, span

if TYPE_CHECKING:
    from nwsim.views.figure import Chart


class Choice(Data):
    text: str
    win_chance: float
    ci_low: float
    ci_high: float
    difference: float  # from the best, game by game
    difference_low: float
    difference_high: float
    too_close_to_tell: bool  # from the best
    moves: list[str]  # up to the next luck
    ways: list[list[int]]  # the spaces to draw
    group: int | None = None  # from 1; a plan cannot be told from the first of its group


class Advice(Answer):
    options: list[Choice]
    table: StartTable
    stored_box: StoredBox
    followers: tuple[str, ...] = ()  # the teams that played on
    strengths: Strengths | None = None  # if those chose the one team that played on
    reason: str = ""  # for the first plan

    HAS_WIN_RATES: ClassVar[bool] = False

    def tables(self) -> Sheet:
        lines = [
            {
                " ": f"{rank}.",
                tr("plan"): self.local(each.text),
                tr("chance to win"): percent(each.win_chance),
                tr("95% interval"): span(each.ci_low, each.ci_high),
                tr("points behind"): _behind(each) if rank > 1 else "",
            }
            for rank, each in enumerate(self.options, 1)
        ]
        row = self.rows[0]
        method = tr(
            "Each plan was played out {times} with the same luck, and {policy} "
            "played on. That makes the gaps surer than the chances. {chart} FILE "
            "draws the best plan.",
            times=counted(row.games, "time", "times"),
            policy=self._follower(),
            chart=Option("chart"),
        )
        notes = [method, *([self.strengths.sentence()] if self.strengths else [])]
        return [*self.findings(), Table(lines, 2, tr("chance to win")), *map(Footnote, notes)]

    def _start(self) -> Start:
        return start_in(Document(self.table, {}), tr("the position"))

    def _follower(self) -> str:
        if len(self.followers) < 2:
            return policy_name(self.rows[0].policy)
        return tr("the better of {policies}", policies=listing(map(policy_name, self.followers)))

    def findings(self) -> list[str]:
        start = self._start()
        typed = self.position.turn if self.position else start.turn
        has_ended = typed != start.turn and typed in start.heroes
        ended = (
            [tr("What has happened so far ends {hero}'s turn.", hero=hero_text(typed))]
            if has_ended
            else []
        )
        return [*ended, *self._verdict()]

    def _verdict(self) -> list[str]:
        best, *others = self.options
        start = self._start()
        hero = hero_text(start.turn) if start.turn in start.heroes else tr("the team")
        plan = self.local(best.text)
        chance = tr(
            "The chance to win is then {win_chance}, if {policy} plays on.",
            win_chance=percent(best.win_chance),
            policy=policy_name(self.rows[0].policy),
        )
        if not others:
            return [
                tr(
                    "{hero} has only one plan: {plan}. {chance}",
                    hero=hero[0].upper() + hero[1:],
                    plan=plan,
                    chance=chance,
                )
            ]
        if not best.win_chance:
            return [
                tr(
                    "No plan won a game, so none is best. More {games} may tell.",
                    games=Option("games"),
                )
            ]
        sentences = [tr("Best for {hero}: {plan}. {chance}", hero=hero, plan=plan, chance=chance)]
        if self.reason:
            sentences.append(tr("Why: {reason}", reason=self.local(self.reason)))
        if close := [str(n) for n, each in enumerate(others, 2) if each.too_close_to_tell]:
            most = math.ceil(1000 * max(each.difference_high for each in others)) / 10
            sentences.append(
                tr(
                    "Plans {plans} are too close to tell apart: taking the first costs "
                    "at most {most:.1f} points. More {games} may tell.",
                    plans=listing(["1", *close]),
                    most=most,
                    games=Option("games"),
                )
            )
        return sentences

    def own_charts(self) -> Charts:
        return {"board": self._board, "options": self._chart}

    def _board(self) -> Chart:
        from nwsim.views.board.picture import position_figure

        start = self._start()
        position = state_of(start, Kit(self.stored_box.opened(), list(start.heroes)))
        ways = self.options[0].ways
        notes = [*self.findings(), *([tr("Green shows where it leads.")] if ways else [])]
        notes.append(tr("With {shared}.", shared=shared_text(self.rows)))
        return position_figure(
            Pieces(position.kit, position.game), tr("Advice"), [*notes, ""], ways
        )

    def _chart(self) -> Chart:
        return charts.gap_chart(
            tr(
                "How far each plan is behind the best, if {policy} plays on",
                policy=self._follower(),
            ),
            [f"{self.local(each.text)} ({percent(each.win_chance)})" for each in self.options],
            [(each.difference_low, each.difference, each.difference_high) for each in self.options],
            tr("{points}; the 95% intervals hold together", points=tr(charts.POINTS)),
        )


def _behind(choice: Choice) -> str:
    gaps = choice.difference, choice.difference_high, choice.difference_low
    gap, low, high = (round(-100 * gap, 1) + 0.0 for gap in gaps)
    return tr("{gap:.1f} ({low:.1f} to {high:.1f})", gap=gap, low=low, high=high)
