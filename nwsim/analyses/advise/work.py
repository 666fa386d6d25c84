"""Playing each plan out, on the same games."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from nwsim.ai.builtin.expert.search_state import slowdown_if_small
from nwsim.ai.teams import team_for
from nwsim.analyses.advise.answer import Advice, Choice
from nwsim.analyses.advise.plans import Plan, Planner
from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.requests import AdviseRequest
from nwsim.box.stored import StoredBox
from nwsim.engine import state
from nwsim.engine.positions import Kit
from nwsim.engine.starts import state_of
from nwsim.errors import InputError, Option
from nwsim.games.asking import AskedTeam
from nwsim.games.forecasts import Estimator
from nwsim.language import ENGLISH, Translations, speaking, tr
from nwsim.play.setups import without_plain_box
from nwsim.stats import ALPHA
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

MOST_SLOWDOWN = 4  # on a tiny box skilled is far from the best play, and expert is quick enough
SHARE_OF_USUAL_GAMES = 3.0  # of all plans together


class AdviseAnalysis(Analysis[AdviseRequest]):
    NAME, ANSWER = "advise", Advice
    TAKES_ONE_BOX = True

    def __init__(self, request: AdviseRequest) -> None:
        super().__init__(request)
        self.setups = setup, *others = without_plain_box(self.plan())
        if others or not setup.start:
            raise InputError(
                tr(
                    "advise takes one position, one {policy} and one {variant}.",
                    policy=Option("policy"),
                    variant=Option("variant"),
                )
            )
        slowdown = slowdown_if_small(setup.box, setup.heroes)
        if (
            not (request.options.get("policy") or setup.team.seats)
            and 0 < slowdown <= MOST_SLOWDOWN
        ):
            self.setups = (setup,) = without_plain_box(self.plan(policy="expert"))
        assert setup.start
        self._start, kit = setup.start, Kit(setup.box, setup.heroes)
        self._position = position = state_of(setup.start, kit)
        if position.game.phase in (state.DRAWING, state.SHOWING_TOKEN):
            raise InputError(
                tr(
                    "there is nothing to decide before the next card or token is known. "
                    'Add it to the position\'s moves, as in moves = ["{chances}"].',
                    chances=position.chances()[0][0],
                )
            )
        expert, team = AskedTeam(team_for("expert"), kit), AskedTeam(setup.team, kit, fast=True)
        with speaking(ENGLISH):
            self._plans = Planner(position, expert, team, Estimator(kit.tables)).plans()
        for plan in self._plans:
            self.translations.english(plan.say)

    def play(self, study: Study) -> tuple[Sequence[Row], Advice]:
        (setup,), plans = self.setups, self._plans
        rows = [
            study.row(
                replace(setup, start=replace(self._start, branches=p.branches, file="")),
                detailed=False,
            )
            for p in plans
        ]
        games = self.request.games or max(
            self.games_for([setup], SHARE_OF_USUAL_GAMES) // max(len(rows), 2), 1
        )
        pairs = [Difference(*pair, ALPHA / max(len(rows) - 1, 1)) for pair in combinations(rows, 2)]
        if pairs:
            play_paired(study, pairs, games)
        else:
            study.play(rows, games)
        ranked = sorted(
            zip(rows, plans, strict=True), key=lambda pair: (-pair[0].tally.wins, -pair[1].estimate)
        )
        rows = [row for row, _ in ranked]
        return rows, Advice(
            **study.summary(rows),
            options=[_choice(row, plan, rows[0], pairs) for row, plan in ranked],
            table=self._position.start().as_table(),
            stored_box=StoredBox.of(setup.box),
        )


def _choice(row: Row, plan: Plan, best: Row, pairs: Sequence[Difference]) -> Choice:
    gap = low = high = 0.0
    for pair in (pair for pair in pairs if {pair.row, pair.baseline} == {row, best}):
        sign = 1 if pair.baseline is best else -1
        gap, (low, high) = sign * pair.value, sorted(sign * end for end in pair.interval)
    return Choice(
        text=Translations().english(plan.say),
        win_chance=row.tally.win_rate,
        ci_low=row.tally.interval[0],
        ci_high=row.tally.interval[1],
        difference=gap,
        difference_low=low,
        difference_high=high,
        too_close_to_tell=row is not best and high >= 0,
        moves=list(map(str, plan.moves)),
        ways=[list(way) for way in plan.ways if way],
    )


ANALYSIS = AdviseAnalysis
