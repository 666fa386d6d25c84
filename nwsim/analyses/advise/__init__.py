"""Playing each plan out, on the same games.

Whoever plays on makes mistakes, and may make more of them after one plan than after another. So
unless the user names a team, a gap needs two witnesses. `skilled` plays first, since it is quick.
If `expert`'s estimate does not bear its gaps out, `expert` plays too, and a plan counts for what
the better of the two makes of it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from nwsim.ai.builtin.expert.search_state import slowdown_if_small
from nwsim.ai.teams import team_for
from nwsim.analyses.advise.advice import Advice, Choice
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
from nwsim.play.setups import Setup, without_plain_box
from nwsim.stats import ALPHA
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

MOST_SLOWDOWN = 4  # on a tiny box skilled is far from the best play, and expert is quick enough
SHARE_OF_USUAL_GAMES = 3.0  # of all plans together
BORNE_OUT = 0.5  # the share of a sure gap that the estimate must see as well


class Tried(NamedTuple):
    plan: Plan
    row: Row  # of the follower who made the most of it
    choice: Choice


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
        expert, is_named = (
            replace(setup, team=team_for("expert")),
            request.policy or setup.team.seats,
        )
        self._rounds = [[setup]] if is_named else [[setup], [expert, setup]]  # of followers
        if not is_named and 0 < slowdown_if_small(setup.box, setup.heroes) <= MOST_SLOWDOWN:
            self.setups, self._rounds = [expert], self._rounds[1:]
        assert setup.start
        self._start, kit = setup.start, Kit(setup.box, setup.heroes)
        self._position = position = state_of(setup.start, kit)
        if position.game.phase in (state.DRAWING, state.BURNING, state.SHOWING_TOKEN):
            raise InputError(
                tr(
                    "there is nothing to decide before the next card or token is known. "
                    'Add it to the position\'s moves, as in moves = ["{example}"].',
                    example=position.chances()[0][0],
                )
            )
        advisers = AskedTeam(expert.team, kit), AskedTeam(self.setups[0].team, kit, fast=True)
        with speaking(ENGLISH):
            self._plans = Planner(position, *advisers, Estimator(kit.tables)).plans()
        for plan in self._plans:
            self.translations.english(plan.say)

    def play(self, study: Study) -> tuple[Sequence[Row], Advice]:
        for followers in self._rounds:
            ranked = self._ranked(study, followers)
            if _is_borne_out(ranked):
                break
        rows = [each.row for each in ranked]
        return rows, Advice(
            **study.summary(rows),
            options=[each.choice for each in ranked],
            table=self._position.start().as_table(),
            stored_box=StoredBox.of(self.setups[0].box),
            followers=tuple(each.team.name for each in followers),
        )

    def _ranked(self, study: Study, followers: Sequence[Setup]) -> list[Tried]:
        plans = self._plans
        starts = [replace(self._start, branches=plan.branches, file="") for plan in plans]
        groups = [
            [study.row(replace(each, start=start), detailed=False) for each in followers]
            for start in starts
        ]
        rows = [row for group in groups for row in group]
        games = self.request.games or max(
            self.games_for(followers, SHARE_OF_USUAL_GAMES) // max(len(plans), 2), 1
        )
        alpha = ALPHA / max(len(rows) - 1, 1)
        pairs = {pair: Difference(*pair, alpha) for pair in permutations(rows, 2)}
        if pairs:
            play_paired(study, list(pairs.values()), games)
        else:
            study.play(rows, games)
        ranked = sorted(
            zip(groups, plans, strict=True),
            key=lambda pair: (-_best_of(pair[0]).tally.wins, -pair[1].estimate),
        )
        return [
            Tried(plan, _best_of(group), _choice(plan, group, ranked[0][0], pairs))
            for group, plan in ranked
        ]


def _best_of(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: row.tally.wins)


def _is_borne_out(ranked: Sequence[Tried]) -> bool:
    first = ranked[0].plan.estimate
    return all(
        first - plan.estimate >= BORNE_OUT * -choice.difference_high
        for plan, _, choice in ranked
        if choice.difference_high < 0
    )


def _choice(
    plan: Plan,
    rows: Sequence[Row],
    best: Sequence[Row],
    pairs: Mapping[tuple[Row, Row], Difference],
) -> Choice:
    """`rows` has one for each follower, and `best` has those of the best plan."""
    row, gap, low, high = _best_of(rows), 0.0, 0.0, 0.0
    if rows is not best:
        gap = pairs[row, _best_of(best)].value
        # Which follower is the better one is itself unsure, so every pair has a say.
        low, high = (
            max(min(pairs[own, other].interval[end] for other in best) for own in rows)
            for end in (0, 1)
        )
    return Choice(
        text=Translations().english(plan.say),
        win_chance=row.tally.win_rate,
        ci_low=row.tally.interval[0],
        ci_high=row.tally.interval[1],
        difference=gap,
        difference_low=low,
        difference_high=high,
        too_close_to_tell=rows is not best and high >= 0,
        moves=list(map(str, plan.moves)),
        ways=[list(way) for way in plan.ways if way],
    )


ANALYSIS = AdviseAnalysis
