"""Which smallest changes bring the game to a wanted difficulty?"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from nwsim.ai.catalogue import catalogue
from nwsim.ai.teams import team_for
from nwsim.analyses.answers import Impossible
from nwsim.analyses.axes import left_open, note_overruled, read_axes
from nwsim.analyses.balance.changes import ability_groups, along, as_one_variant, one_party_groups
from nwsim.analyses.balance.goals import (
    DEFAULT_TOLERANCE,
    SEARCH_SEED_BIT,
    Goal,
    mean_rate,
    read_limits,
)
from nwsim.analyses.balance.mix_search import MixSearch
from nwsim.analyses.balance.proposals import Balance, Proposal, Tried
from nwsim.analyses.balance.rule_answers import own_values, values_before
from nwsim.analyses.balance.value_search import Candidate, Search
from nwsim.analyses.requests import BalanceRequest
from nwsim.box.contents import Box
from nwsim.errors import InputError, Option
from nwsim.language import tr
from nwsim.play.setups import Setup, without_plain_box
from nwsim.quantities import listed, read_points, read_rate
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import check_free, check_writable, user_path

PROPOSALS = 5
MORE_GAMES = 4
SEARCH_GAMES, OTHER_TEAM_GAMES = 20_000, 4_000


class Found(NamedTuple):
    best: list[Candidate]
    rates_tried: list[float]
    impossible: list[Impossible]


class BalanceAnalysis(Analysis[BalanceRequest]):
    NAME, ANSWER = "balance", Balance
    TAKES_ONE_BOX = SHOWS_EXPERIENCE = True

    def __init__(self, request: BalanceRequest) -> None:
        super().__init__(request)
        if request.save is not None:
            check_free(path := user_path(request.save))
            check_writable(path, making_folders=True)
        self._goal, axes = _read_goal(request), read_axes(request.vary)
        self.setups = self._bases()
        keys = left_open((axis.key for axis in axes), self.setups)
        self._axes = [axis for axis in axes if axis.key in keys]
        if axes and not keys:
            raise InputError(tr("the position fixes all that was to vary."), Option("vary"))
        note_overruled(self._axes, self.setups[0].settings)
        goal = self._goal
        self.choices = {"target": goal.target, "tolerance": goal.tolerance, "vary": self._axes}
        self.choices = {**self.choices, **goal.limits}

    def play(self, study: Study) -> tuple[Sequence[Row], Balance]:
        bases, goal = self.setups, self._goal
        games = self.request.games or min(SEARCH_GAMES, bases[0].default_games)
        before = [study.row(base, detailed=False) for base in bases]
        study.play(before, games)
        if self.request.equal and not self._axes:  # a game that nobody wins is equal too
            goal = replace(goal, rate_before=mean_rate(before))
        search = self._search_values if self._axes or self.request.equal else self._search_family
        best, tried, impossible = search(study, goal, games)
        others = [_rows_of_other_teams(candidate) for candidate in best]
        other_rows = [row for rows in others for row in rows]
        study.play(other_rows, [min(games, _games_for_other_team(row)) for row in other_rows])
        rows = [row for candidate in best for row in candidate.rows]
        answer = Balance(
            **study.summary(rows),
            candidates=[
                _proposal(*pair, self.plain_box, goal) for pair in zip(best, others, strict=True)
            ],
            own_box=own_values(self.plain_box),
            unchanged=[row.figures() for row in before],
            target=goal.target,
            tolerance=goal.tolerance,
            reached=not goal.unmet(best[0].rows),
            too_close_to_tell=goal.is_too_close_to_tell(best[0].rows),
            impossible=impossible,
            policy=bases[0].team.name,
            tried=Tried(len(tried), min(tried), max(tried)),
            max_minutes=goal.max_minutes,
            max_dead=goal.max_dead,
            max_quiet=goal.max_quiet,
        )
        answer.count_changes()
        return rows, answer

    def _search_values(self, study: Study, goal: Goal, games: int) -> Found:
        bases = self.setups
        groups = [along(axis, bases[0].box) for axis in self._axes] or one_party_groups(bases)
        if goal.max_quiet is not None and not self._axes:
            groups += ability_groups(bases)
        search = Search(study, bases, groups, goal)
        confirmed: dict[Hashable, Candidate] = {}
        for found in search.run(games, self.request.seed ^ SEARCH_SEED_BIT):
            # The search picked these partly for their luck, so they now play games it never saw.
            for each in found[:PROPOSALS]:
                if each.choice not in confirmed:
                    fresh = [study.row(row.setup) for row in each.rows]
                    confirmed[each.choice] = replace(each, rows=fresh)
            best = self._confirm(study, list(confirmed.values()), goal, games)
            if not goal.unmet(best[0].rows):
                break
        return Found(best, [mean_rate(each.rows) for each in search.tried], search.impossible)

    def _search_family(self, study: Study, goal: Goal, games: int) -> Found:
        search = MixSearch(study, self.setups, [goal], games, self.request.seed ^ SEARCH_SEED_BIT)
        confirmed: dict[Hashable, Candidate] = {}
        for plans in search.run(PROPOSALS):
            for cost, mixes in plans:
                if mixes not in confirmed:
                    rows = [study.row(search.setup(*each)) for each in search.by_base(mixes)]
                    confirmed[mixes] = Candidate(mixes, (cost,), rows)
            best = self._confirm(study, list(confirmed.values()), goal, games)
            if not goal.unmet(best[0].rows):
                break
            for _, mixes in plans:
                for each, row in zip(search.by_base(mixes), confirmed[mixes].rows, strict=True):
                    search.tell(*each, row)
        return Found(best, search.rates_tried(), [])

    def _bases(self) -> list[Setup]:
        bases = bases_of(self, self.request.usual_policy)
        if self.request.equal and len({len(base.heroes) for base in bases}) < 2:
            equal, players = Option("equal"), Option("players")
            raise InputError(
                tr(
                    "{equal} needs two player counts, such as two and three: leave {players} out.",
                    equal=equal,
                    players=players,
                )
            )
        boxes = {len(base.heroes): base.box for base in bases}
        if any(".board." in key for key in as_one_variant(boxes, self.plain_box)):
            raise InputError(
                tr(
                    "its board is for one player count only. Give {players} to balance one.",
                    players=Option("players"),
                ),
                Option("variant"),
            )
        return bases

    def _confirm(
        self, study: Study, candidates: list[Candidate], goal: Goal, games: int
    ) -> list[Candidate]:
        """The best few. Unless the user has fixed the games, a near miss gets more of them."""
        rows = [row for candidate in candidates for row in candidate.rows]
        study.play(rows, [max(games, row.tally.games) for row in rows])
        if self.request.games is None:
            near = [row for each in candidates if _is_near_miss(each, goal) for row in each.rows]
            study.play(near, MORE_GAMES * games)
        return sorted(candidates, key=lambda candidate: candidate.rank(goal))[:PROPOSALS]


def bases_of(analysis: Analysis[Any], usual_policy: str) -> list[Setup]:
    """With a variant, a search starts from that variant."""
    policies, variants = listed(analysis.request.policy), listed(analysis.request.variant)
    if len(policies) > 1 or len(variants) > 1:
        raise InputError(
            tr(
                "{name} takes one {policy} and one {variant}; combine variants as a+b.",
                name=analysis.NAME,
                policy=Option("policy"),
                variant=Option("variant"),
            )
        )
    return without_plain_box(analysis.plan(usual_policy=usual_policy))


def _is_near_miss(candidate: Candidate, goal: Goal) -> bool:
    return 0 < goal.distance(candidate.rows) - goal.tolerance < goal.uncertainty(candidate.rows)


def _read_goal(request: BalanceRequest) -> Goal:
    target, equal = Option("target"), Option("equal")
    if request.equal == (request.target is not None):
        raise InputError(
            tr(
                "give either a {target}, such as {target} 70%, or {equal}.",
                target=target,
                equal=equal,
            )
        )
    tolerance = DEFAULT_TOLERANCE if request.tolerance is None else request.tolerance
    return Goal(
        None if request.equal else read_rate(target, request.target),
        read_points(Option("tolerance"), tolerance),
        *read_limits(request),
    )


def _rows_of_other_teams(candidate: Candidate) -> list[Row]:
    own = candidate.rows[0].setup.team.name
    teams = [team_for(name) for name in catalogue().teams if name != own]
    return [Row(replace(row.setup, team=team)) for team in teams for row in candidate.rows]


def _games_for_other_team(row: Row) -> int:
    """Fewer for a slow team, or this aside would take longer than the search."""
    return min(OTHER_TEAM_GAMES, max(row.setup.default_games // PROPOSALS, 1))


def _proposal(candidate: Candidate, others: Sequence[Row], own: Box, goal: Goal) -> Proposal:
    rows = candidate.rows
    settings = as_one_variant({len(row.setup.heroes): row.setup.box for row in rows}, own)
    return Proposal(
        set=settings,
        was=values_before(settings, own),
        changes=0,
        unmet=goal.unmet(rows),
        win_rate=mean_rate(rows),
        miss=goal.miss(rows),
        within_tolerance=goal.miss(rows) <= goal.tolerance,
        results=[row.figures() for row in rows],
        other_policies=[row.figures() for row in others],
    )


ANALYSIS = BalanceAnalysis
