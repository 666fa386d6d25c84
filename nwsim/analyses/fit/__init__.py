"""How well does this table play? The skill that best explains its moves and results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from nwsim.ai.builtin.family import with_skill
from nwsim.analyses.answers import Answer, Charts
from nwsim.analyses.fit.likelihood import (
    PLAYED_SKILLS,
    Choices,
    Results,
    choices_in,
    compile_fitting,
    fitted_skill,
)
from nwsim.analyses.fit.real_games import LoggedGames, RealGames
from nwsim.analyses.requests import FitRequest
from nwsim.box.variants import variant_for
from nwsim.errors import InputError, Option, notice
from nwsim.games.log import is_log, logged_in
from nwsim.games.records import recorded_game
from nwsim.games.replay import PlayedGame
from nwsim.jit.cache import compile_interruptibly
from nwsim.language import ENGLISH, counted, speaking, tr
from nwsim.play.setups import Setup, without_plain_box
from nwsim.quantities import listed
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.studies.summary import RowFigures
from nwsim.views import charts
from nwsim.views.names import box_name, settings_text
from nwsim.views.rows import party_text
from nwsim.views.sheet import Footnote, Sheet
from nwsim.views.wording import percent

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

SHARE_OF_USUAL_GAMES = 0.25
USUAL_PLAYERS = 3
MUCH_THAT_IS_ODD = 0.03
WIDE = 0.3


class Fit(Answer):
    skill: float
    ci_low: float
    ci_high: float
    win_rate: float  # of `family` with that skill
    records: int
    odd_share: float  # of the recorded choices: those that `family` makes at no skill
    won: int
    of: int
    is_off_the_dial: bool  # no skill wins so often, or so seldom
    records_with_computer: int = 0  # in which it played some of the heroes
    real_games: RealGames | None = None  # those of a log

    HAS_WIN_RATES: ClassVar[bool] = False

    def tables(self) -> Sheet:
        use = tr(
            "To play as this table does: {policy} {team}",
            policy=Option("policy"),
            team=with_skill(self.skill),
        )
        model = tr(
            "The skill is that of a model of people, which no real table has been checked against."
        )
        return [*self.findings(), use, "", Footnote(model)]

    def findings(self) -> list[str]:
        sentences = [
            tr(
                "The table's skill is {skill:.2f}, on a dial from 0 to 1 (95% interval: "
                "{ci_low:.2f} to {ci_high:.2f}).",
                skill=self.skill,
                ci_low=self.ci_low,
                ci_high=self.ci_high,
            ),
            tr(
                "With {party} on the box {variant}, such a table wins about {win_rate} "
                "of its games.",
                party=party_text(self.rows[0]),
                variant=self._box_text(),
                win_rate=percent(self.win_rate, 0),
            ),
        ]
        if self.records:
            sentences.append(
                tr(
                    "This rests on the moves of {games}.",
                    games=counted(self.records, "game", "games"),
                )
            )
        if self.records_with_computer:
            sentences.append(tr("The turns that the computer played do not count."))
        if self.of:
            sentences.append(
                tr(
                    "This rests on winning {won:,} of {games}.",
                    won=self.won,
                    games=counted(self.of, "game", "games"),
                )
            )
        if self.real_games:
            sentences += self.real_games.sentences()
        if self.is_off_the_dial:
            sentences.append(
                tr(
                    "No skill on the dial explains that result, so this is the nearest. "
                    "Your box or your reading of the rules may differ from this one."
                )
            )
        elif self.ci_high - self.ci_low > WIDE and not self.records:
            sentences.append(tr("Results alone say little. The record of one game says far more."))
        if self.odd_share > MUCH_THAT_IS_ODD:
            sentences.append(
                tr(
                    "Of the table's choices, {odd_share} are ones that the model never "
                    "makes, so the interval is too narrow. Check the win rate against "
                    "your own.",
                    odd_share=percent(self.odd_share, 0),
                )
            )
        return sentences

    def _box_text(self) -> str:
        row = self.rows[0]
        name = "+".join(map(box_name, dict.fromkeys([self.box, row.variant])))
        return f"{name} ({settings_text(row.set)})" if row.set else name

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        return tr("With {party}.", party=party_text(rows[0]))

    def own_charts(self) -> Charts:
        return {"skill": self._chart}

    def _chart(self) -> Chart:
        chart, (axes,) = charts.new_chart(
            tr("The table's skill, and how often each skill wins"), 3.2
        )
        skills = np.linspace(0, 1, len(self.rows))
        axes.plot(skills, [row.win_rate for row in self.rows], **charts.look(0))
        axes.axvspan(self.ci_low, self.ci_high, color=charts.COLOURS[1], alpha=0.15, linewidth=0)
        axes.plot(self.skill, self.win_rate, "o", color=charts.COLOURS[1], clip_on=False)
        axes.set(xlim=(0, 1), ylim=(0, 1), ylabel=tr("win rate"))
        axes.set_xlabel(
            tr("skill in the model; the dot is the table's, and the band its 95% interval")
        )
        charts.as_percent(axes.yaxis)
        return chart


class FitAnalysis(Analysis[FitRequest]):
    NAME, ANSWER = "fit", Fit
    TAKES_ONE_BOX = True

    def __init__(self, request: FitRequest) -> None:
        super().__init__(request)
        logs = [each for each in request.records if is_log(each)]
        records = [each for each in request.records if each not in logs]
        self._played = _without_repeats([recorded_game(each) for each in records])
        self._logged = LoggedGames(logged_in(logs))
        self._earlier = [*(played._setup for played in self._played), *self._logged.setups]
        if not (self._earlier or request.of):
            raise InputError(tr("the log has no games yet."))
        teams = [with_skill(skill) for skill in PLAYED_SKILLS.tolist()]
        self.setups = without_plain_box(self.plan(policy=teams, **self._box(), **self._party()))
        if len(self.setups) > len(teams):
            raise InputError(tr("fit takes one player count, one party and one box."))
        if self._played:
            compile_interruptibly(compile_fitting)

    def _box(self) -> dict[str, object]:
        """That of the records, unless one is given. Results and changes must fit just one."""
        request, setups = self.request, self._earlier
        if request.box or not setups:
            return {}
        on_one_box = _most_played(setups, _box_key)
        if len(on_one_box) < len(setups) and (request.of or request.variant or request.set):
            raise InputError(
                tr(
                    "the records were played on different boxes ({names}). Say with {box} "
                    "which one you mean.",
                    names="; ".join(sorted({_box_name(each) for each in setups})),
                    box=Option("box"),
                )
            )
        own = min(on_one_box, key=_box_name)
        # A variant that the games were played with is in their box already.
        variants = [v for v in listed(request.variant) if variant_for(v).name != own.variant]
        return {"box": replace(own.box, name=_box_name(own), file=""), "variant": variants}

    def _party(self) -> dict[str, object]:
        """That of the records on the box in question, unless one is given."""
        request, setups = self.request, self._earlier
        if request.players or request.heroes:
            return {}
        if not setups:
            return {"players": USUAL_PLAYERS}
        if request.box:
            setups = [each for each in setups if each.box.values == self.plain_box.values] or setups
        else:
            setups = _most_played(setups, _box_key)
        if request.of and len({frozenset(each.heroes) for each in setups}) > 1:
            raise InputError(
                tr(
                    "the records were played by different heroes. Say with {players} or {heroes} "
                    "who played the games of {of}.",
                    players=Option("players"),
                    heroes=Option("heroes"),
                    of=Option("of"),
                )
            )
        own = _most_played(setups, lambda each: f"{each.players} {each.heroes}")[0]
        return {"players": own.players, "heroes": own.heroes}

    def play(self, study: Study) -> tuple[Sequence[Row], Fit]:
        rows = [study.row(setup, detailed=False) for setup in self.setups]
        study.play(rows, self.games_for(self.setups, SHARE_OF_USUAL_GAMES))
        parts = []
        for played in self._played:
            study.workers.check_cancelled()
            parts.append(choices_in(played))
        choices = Choices.joined(parts) if parts else None
        won, of = self.request.won, self.request.of
        given = Results([row.figures() for row in rows], won, of)
        logged = self._logged.results(study, self.request.games)
        fitted, likelihoods = fitted_skill(given, logged, choices)
        return rows, Fit(
            **study.summary(rows),
            **fitted._asdict(),
            real_games=self._logged.figures(likelihoods) if logged else None,
            records=len(self._played),
            odd_share=choices.odd_share() if choices else 0.0,
            won=won,
            of=of,
            records_with_computer=sum(bool(played._computer_heroes) for played in self._played),
        )


def _most_played(setups: Sequence[Setup], key: Callable[[Setup], str]) -> list[Setup]:
    """The largest group with one key, whatever order they come in."""
    groups = groupby(sorted(setups, key=key), key)
    return max((list(group) for _, group in groups), key=len)


def _box_key(setup: Setup) -> str:
    return repr(sorted(setup.box.values.items()))


def _box_name(setup: Setup) -> str:
    with speaking(ENGLISH):  # the name goes into the JSON
        changes = f" ({settings_text(setup.settings)})" if setup.settings else ""
    return setup.variant + changes


def _without_repeats(games: Sequence[PlayedGame]) -> list[PlayedGame]:
    distinct = {played._log.tobytes(): played for played in games}
    if len(distinct) < len(games):
        notice(tr("A game that is given twice counts once."))
    return list(distinct.values())


ANALYSIS = FitAnalysis
