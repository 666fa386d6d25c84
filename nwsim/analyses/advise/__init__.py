"""Playing each plan out, on the same games.

Unless the user names a team, the stronger one on this box plays on. It makes mistakes too, and may
make more of them after one plan than after another. So a gap needs two witnesses. If `expert`'s
estimate does not bear the gaps out, both teams play, and a plan counts for what the better of the
two makes of it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from nwsim.ai.teams import team_for
from nwsim.analyses.advise.advice import Advice, Choice
from nwsim.analyses.advise.hints import hint_for
from nwsim.analyses.advise.plans import Plan, Planner
from nwsim.analyses.advise.reasons import Candidate, Reason
from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.followers import experts_games, follower_for, with_expert
from nwsim.analyses.requests import AdviseRequest
from nwsim.box.stored import StoredBox
from nwsim.engine import state
from nwsim.engine.positions import Kit
from nwsim.engine.starts import state_of
from nwsim.errors import InputError, Option
from nwsim.games.asking import AskedTeam
from nwsim.games.forecasts import Estimator, fit_with
from nwsim.language import ENGLISH, Translations, speaking, tr
from nwsim.play.setups import Setup, without_plain_box
from nwsim.stats import ALPHA
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study

SHARE_OF_USUAL_GAMES = 3.0  # of all plans together
BORNE_OUT = 0.5  # the share of a sure gap that the estimate must see as well

Pairs = Mapping[tuple[Row, Row], Difference]


class Tried(NamedTuple):
    plan: Plan
    row: Row  # of the follower who made the most of it
    choice: Choice


class Ranking(NamedTuple):
    tried: list[Tried]  # the best first
    reason: Reason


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
        self._advisers = AskedTeam(team_for("expert"), kit), AskedTeam(setup.team, kit, fast=True)
        self._estimator = Estimator(kit.tables)

    @cached_property
    def _plans(self) -> list[Plan]:
        with speaking(ENGLISH):
            return Planner(self._position, *self._advisers, self._estimator).plans()

    def play(self, study: Study) -> tuple[Sequence[Row], Advice]:
        setup, asked, position = self.setups[0], self.request.games, self._position
        fit, strengths = fit_with(study.workers, position.kit.tables), None
        for plan in self._plans:
            self.translations.english(plan.say)
        plans = max(len(self._plans), 2)
        games = asked or max(self.games_for([setup], SHARE_OF_USUAL_GAMES) // plans, 1)
        rounds = [([setup], games)]
        if not (self.request.policy or setup.team.seats):
            affordable = experts_games(setup, [position] * plans, SHARE_OF_USUAL_GAMES)
            first, first_games, strengths = follower_for(setup, fit, affordable, games, asked)
            both = [with_expert(setup), setup]
            rounds = [([first], first_games), (both, asked or min(affordable, games))]
        for followers, games in rounds:
            ranked, reason = self._ranked(study, followers, games)
            if _is_borne_out(ranked):
                break
        rows = [each.row for each in ranked]
        said = "" if reason.only_repeats_figures else self.translations.english(reason.text)
        return rows, Advice(
            **study.summary(rows),
            options=[each.choice for each in ranked],
            table=position.start().as_table(),
            stored_box=StoredBox.of(setup.box),
            followers=tuple(each.team.name for each in followers),
            strengths=strengths if len(followers) == 1 else None,
            reason=said,
        )

    def _ranked(self, study: Study, followers: Sequence[Setup], games: int) -> Ranking:
        plans = sorted(self._plans, key=lambda plan: -plan.estimate)  # that settles a tie
        starts = [replace(self._start, branches=plan.branches, file="") for plan in plans]
        played = [
            [study.row(replace(each, start=start), detailed=False) for each in followers]
            for start in starts
        ]
        rows = [row for own in played for row in own]
        alpha = ALPHA / max(len(rows) - 1, 1)
        pairs = {pair: Difference(*pair, alpha) for pair in permutations(rows, 2)}
        if pairs:
            play_paired(study, list(pairs.values()), games)
        else:
            study.play(rows, games)
        candidates = [
            Candidate(plan.moves, _best_of(own).tally.win_rate, plan.if_missed)
            for plan, own in zip(plans, played, strict=True)
        ]
        groups, reason = hint_for(
            self._position,
            candidates,
            self._estimator,
            lambda worse, better: _gap(played[worse], played[better], pairs)[2] < 0,
        )
        group_of = {number: rank for rank, group in enumerate(groups, 1) for number in group}
        best = played[groups[0][0]]
        tried = [
            Tried(
                plans[n],
                _best_of(played[n]),
                _choice(plans[n], played[n], best, pairs, group_of[n]),
            )
            for n in sorted(range(len(plans)), key=lambda n: -candidates[n].chance)
        ]
        return Ranking(tried, reason)


def _best_of(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: row.tally.wins)


def _is_borne_out(ranked: Sequence[Tried]) -> bool:
    first = ranked[0].plan.estimate
    return all(
        first - plan.estimate >= BORNE_OUT * -choice.difference_high
        for plan, _, choice in ranked
        if choice.difference_high < 0
    )


def _gap(rows: Sequence[Row], better: Sequence[Row], pairs: Pairs) -> tuple[float, float, float]:
    """Between two plans, with its interval. Each has a row for each follower."""
    # Which follower is the better one is itself unsure, so every pair has a say.
    low, high = (
        max(min(pairs[own, other].interval[end] for other in better) for own in rows)
        for end in (0, 1)
    )
    return pairs[_best_of(rows), _best_of(better)].value, low, high


def _choice(
    plan: Plan, rows: Sequence[Row], best: Sequence[Row], pairs: Pairs, group: int
) -> Choice:
    row, (gap, low, high) = (
        _best_of(rows),
        (0.0, 0.0, 0.0) if rows is best else _gap(rows, best, pairs),
    )
    return Choice(
        text=Translations().english(plan.say),
        win_chance=row.tally.win_rate,
        ci_low=row.tally.interval[0],
        ci_high=row.tally.interval[1],
        difference=gap,
        difference_low=low,
        difference_high=high,
        too_close_to_tell=rows is not best and group == 1,
        moves=list(map(str, plan.moves)),
        ways=[list(way) for way in plan.ways if way],
        group=group,
    )


ANALYSIS = AdviseAnalysis
