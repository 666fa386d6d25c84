"""The smallest changes that bring the game to a wanted difficulty."""

from collections.abc import Sequence
from dataclasses import replace

from nwsim.ai.catalogue import catalogue
from nwsim.ai.teams import team_for
from nwsim.analyses.axes import Axis, note_overruled, read_axes
from nwsim.analyses.balance import BalanceRequest
from nwsim.analyses.balance.answer import Balance, Proposal, Tried
from nwsim.analyses.balance.search import Candidate, Change, Choice, Goal, Search, mean_rate
from nwsim.box.contents import Box
from nwsim.errors import InputError, Option
from nwsim.play.setups import Setup, without_plain_box
from nwsim.quantities import listed, read_points, read_rate
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import check_free, check_writable, user_path

DEFAULT_TOLERANCE = 0.01
PROPOSALS = 5
MORE_GAMES = 4
SEARCH_GAMES, OTHER_TEAM_GAMES = 20_000, 4_000
SEARCH_SEED_BIT = 1 << 62


class BalanceAnalysis(Analysis[BalanceRequest]):
    NAME, ANSWER = "balance", Balance
    TAKES_ONE_BOX = True

    def __init__(self, request: BalanceRequest) -> None:
        super().__init__(request)
        if request.save is not None:
            check_free(path := user_path(request.save))
            check_writable(path, making_folders=True)
        self._goal, self._axes = _read_goal(request), read_axes(request.vary)
        self.setups = self._bases()
        note_overruled(self._axes, self.setups[0].settings)
        goal = self._goal
        self.choices = {"target": goal.target, "tolerance": goal.tolerance, "vary": self._axes}

    def play(self, study: Study) -> tuple[Sequence[Row], Balance]:
        bases, goal, box = self.setups, self._goal, self.setups[0].box
        games = self.request.games or min(SEARCH_GAMES, bases[0].default_games)
        before = [study.row(base, detailed=False) for base in bases]
        study.play(before, games)
        if self.request.equal and not self._axes:  # a game that nobody wins is equal too
            goal = replace(goal, rate_before=mean_rate(before))
        groups = [_changes_along(axis, box) for axis in self._axes] or _family_changes(bases)
        search = Search(study, bases, groups, goal)
        confirmed: dict[Choice, Candidate] = {}
        for found in search.run(games, self.request.seed ^ SEARCH_SEED_BIT):
            # The search picked these partly for their luck, so they now play games it never saw.
            for each in found[:PROPOSALS]:
                fresh = replace(each, rows=[study.row(row.setup) for row in each.rows])
                confirmed.setdefault(each.choice, fresh)
            best = self._confirm(study, list(confirmed.values()), goal, games)
            if goal.miss(best[0].rows) <= goal.tolerance:
                break
        others = [_rows_of_other_teams(candidate) for candidate in best]
        other_rows = [row for rows in others for row in rows]
        study.play(other_rows, [min(games, _games_for_other_team(row)) for row in other_rows])
        tried = [mean_rate(each.rows) for each in search.tried]
        rows = [row for candidate in best for row in candidate.rows]
        return rows, Balance(
            **study.summary(rows),
            candidates=[_proposal(*pair, box, goal) for pair in zip(best, others, strict=True)],
            unchanged=[row.figures() for row in before],
            target=goal.target,
            tolerance=goal.tolerance,
            reached=goal.miss(best[0].rows) <= goal.tolerance,
            too_close_to_tell=_is_near_miss(best[0], goal),
            impossible=search.impossible,
            policy=bases[0].team.name,
            tried=Tried(len(tried), min(tried), max(tried)),
        )

    def _bases(self) -> list[Setup]:
        """With a variant, the search starts from that variant."""
        policies, variants = (listed(self.request.options.get(k)) for k in ("policy", "variant"))
        if len(policies) > 1 or len(variants) > 1:
            raise InputError(
                f"balance takes one {Option('policy')} and one {Option('variant')}; "
                "combine variants as a+b."
            )
        bases = without_plain_box(self.plan(usual_policy=self.request.usual_policy))
        if self.request.equal and len({len(base.heroes) for base in bases}) < 2:
            equal, players = Option("equal"), Option("players")
            raise InputError(f"{equal} needs both two and three players: leave {players} out.")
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


def _is_near_miss(candidate: Candidate, goal: Goal) -> bool:
    return 0 < goal.miss(candidate.rows) - goal.tolerance < goal.uncertainty(candidate.rows)


def _read_goal(request: BalanceRequest) -> Goal:
    target, equal = Option("target"), Option("equal")
    if request.equal == (request.target is not None):
        raise InputError(f"give either a {target}, such as {target} 70%, or {equal}.")
    tolerance = DEFAULT_TOLERANCE if request.tolerance is None else request.tolerance
    return Goal(
        None if request.equal else read_rate(target, request.target),
        read_points(Option("tolerance"), tolerance),
    )


def _changes_along(axis: Axis, box: Box) -> list[Change]:
    now = box.values.get(axis.key)
    return [
        Change({axis.key: value}, abs(value - now) if isinstance(now, int) else 1)
        for value in axis.values
        if value != now
    ]


def _family_changes(bases: Sequence[Setup]) -> list[list[Change]]:
    """What can be changed with nothing but the pieces in the box."""
    box = bases[0].box
    ranges = {
        "cards.skull": range(box["cards.skull"]),
        "cards.bandage": range(box["cards.bandage"]),
        "monsters.tokens_each": range(1, box["monsters.tokens_each"]),
        "rules.lives": range(1, box["rules.max_lives"] + 1),
        "rules.hand_limit": range(box["rules.opening_cards"], box["rules.hand_limit"] + 3),
    }
    if any(len(base.heroes) == 2 for base in bases):
        ranges["monsters.blanks_per_absent_hero"] = range(box["monsters.blanks_per_absent_hero"])
    monsters, blanks = box["monsters.cards"], box["monsters.blanks"]
    fewer_monsters = [
        Change({"monsters.cards": monsters - count, "monsters.blanks": blanks + count}, count)
        for count in range(1, monsters * 2 // 3 + 1)
    ]
    return [
        *(_changes_along(Axis(key, tuple(values)), box) for key, values in ranges.items()),
        fewer_monsters,
    ]


def _rows_of_other_teams(candidate: Candidate) -> list[Row]:
    own = candidate.rows[0].setup.team.name
    teams = [team_for(name) for name in catalogue().teams if name != own]
    return [Row(replace(row.setup, team=team)) for team in teams for row in candidate.rows]


def _games_for_other_team(row: Row) -> int:
    """Fewer for a slow team, or this aside would take longer than the search."""
    return min(OTHER_TEAM_GAMES, max(row.setup.default_games // PROPOSALS, 1))


def _proposal(candidate: Candidate, others: Sequence[Row], box: Box, goal: Goal) -> Proposal:
    rows = candidate.rows
    return Proposal(
        set=candidate.settings,
        was={key: box.values.get(key) for key in candidate.settings},
        changes=candidate.size[0],
        win_rate=mean_rate(rows),
        miss=goal.miss(rows),
        within_tolerance=goal.miss(rows) <= goal.tolerance,
        results=[row.figures() for row in rows],
        other_policies=[row.figures() for row in others],
    )


ANALYSIS = BalanceAnalysis
