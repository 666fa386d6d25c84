"""The smallest changes that bring the game to a wanted difficulty."""

from collections.abc import Sequence
from dataclasses import replace

from nwsim.ai.catalogue import catalogue
from nwsim.ai.teams import team_for
from nwsim.analyses.axes import Axis, Vary, read_axes
from nwsim.analyses.search import Candidate, Change, Choice, Goal, Search
from nwsim.box.contents import Box
from nwsim.errors import InputError, Option
from nwsim.play.setups import Setup, without_plain_box
from nwsim.quantities import listed, read_points, read_rate
from nwsim.studies.details import Record
from nwsim.studies.results import Results
from nwsim.studies.rows import Row
from nwsim.studies.study import Study

FAMILY_TEAM = "casual"
DEFAULT_TOLERANCE = 0.01
PROPOSALS = 5
MORE_GAMES = 4
SEARCH_GAMES, OTHER_RUNG_GAMES = 20_000, 4_000
SEARCH_SEED_BIT = 1 << 62


def balance(
    study: Study, target: object, equal: bool, vary: Vary | None, tolerance: object
) -> Results:
    goal, axes = _read_goal(target, equal, tolerance), read_axes(vary)
    bases = _bases(study, FAMILY_TEAM if not axes else None, equal)
    box = bases[0].box
    dials = [_dial(axis, box) for axis in axes] if axes else _family_dials(bases)
    study.begin("balance", bases, target=goal.target, tolerance=goal.tolerance, vary=axes)

    games = study.games or min(SEARCH_GAMES, bases[0].team.default_games)
    before = [study.row(base, detailed=False) for base in bases]
    study.play(before, games)
    if equal and not axes:  # a game that nobody wins is equal too, and is not what is meant
        goal = replace(goal, anchor=_mean_rate(before))
    search = Search(study, bases, dials, goal)
    confirmed: dict[Choice, Candidate] = {}
    for found in search.run(games, study.seed ^ SEARCH_SEED_BIT):
        # The search picked these partly for their luck, so they now play games that it never saw.
        for each in found[:PROPOSALS]:
            fresh = replace(each, rows=[study.row(row.setup) for row in each.rows])
            confirmed.setdefault(each.choice, fresh)
        proposals = _confirm(study, list(confirmed.values()), goal, games)
        if goal.miss(proposals[0].rows) <= goal.tolerance:
            break
    others = [_other_rungs(candidate) for candidate in proposals]
    rungs = [row for rows in others for row in rows]
    study.play(rungs, [min(games, _games_for_rung(row)) for row in rungs])

    tried = [_mean_rate(c.rows) for c in search.tried]
    extras = {
        "candidates": [_as_json(*pair, box, goal) for pair in zip(proposals, others, strict=True)],
        "unchanged": [row.as_json() for row in before],
        "target": goal.target,
        "tolerance": goal.tolerance,
        "reached": goal.miss(proposals[0].rows) <= goal.tolerance,
        "too_close_to_tell": _is_near_miss(proposals[0], goal),
        "impossible": search.impossible,
        "policy": bases[0].team.name,
        "tried": {"candidates": len(tried), "lowest": min(tried), "highest": max(tried)},
    }
    return study.finish([row for candidate in proposals for row in candidate.rows], extras)


def _confirm(study: Study, proposals: list[Candidate], goal: Goal, games: int) -> list[Candidate]:
    """The best few. Unless the user has fixed the games, a near miss gets more of them."""
    rows = [row for candidate in proposals for row in candidate.rows]
    study.play(rows, [max(games, row.tally.games) for row in rows])
    if study.games is None:
        near = [row for each in proposals if _is_near_miss(each, goal) for row in each.rows]
        study.play(near, MORE_GAMES * games)
    return sorted(proposals, key=lambda candidate: candidate.rank(goal))[:PROPOSALS]


def _is_near_miss(candidate: Candidate, goal: Goal) -> bool:
    return 0 < goal.miss(candidate.rows) - goal.tolerance < goal.doubt(candidate.rows)


def _mean_rate(rows: Sequence[Row]) -> float:
    return sum(row.tally.win_rate for row in rows) / len(rows)


def _read_goal(target: object, equal: bool, tolerance: object) -> Goal:
    if equal == (target is not None):
        raise InputError(
            f"give either a {Option('target')}, such as {Option('target')} 70%, or {Option('equal')}."
        )
    return Goal(
        None if equal else read_rate(Option("target"), target),
        DEFAULT_TOLERANCE if tolerance is None else read_points(Option("tolerance"), tolerance),
    )


def _bases(study: Study, usual_team: str | None, equal: bool) -> list[Setup]:
    """With a variant, the search starts from that variant."""
    policies, variants = (listed(study.options.get(key)) for key in ("policy", "variant"))
    if len(policies) > 1 or len(variants) > 1:
        raise InputError(
            f"balance takes one {Option('policy')} and one {Option('variant')}; combine variants as a+b."
        )
    bases = without_plain_box(study.plan(policy=policies or usual_team))
    if equal and len({len(base.heroes) for base in bases}) < 2:
        raise InputError(
            f"{Option('equal')} needs both two and three players: leave {Option('players')} out."
        )
    return bases


def _dial(axis: Axis, box: Box) -> list[Change]:
    now = box.values.get(axis.key)
    return [
        Change({axis.key: value}, abs(value - now) if isinstance(now, int) else 1)
        for value in axis.values
        if value != now
    ]


def _family_dials(bases: Sequence[Setup]) -> list[list[Change]]:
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
        *(_dial(Axis(key, tuple(values)), box) for key, values in ranges.items()),
        fewer_monsters,
    ]


def _other_rungs(candidate: Candidate) -> list[Row]:
    own = candidate.rows[0].setup.team.name
    teams = [team_for(name) for name in catalogue().teams if name != own]
    return [Row(replace(row.setup, team=team)) for team in teams for row in candidate.rows]


def _games_for_rung(row: Row) -> int:
    """Fewer for a slow team, or this aside would take longer than the search."""
    return min(OTHER_RUNG_GAMES, max(row.setup.team.default_games // PROPOSALS, 1))


def _as_json(candidate: Candidate, others: Sequence[Row], box: Box, goal: Goal) -> Record:
    rows = candidate.rows
    return {
        "set": candidate.settings,
        "was": {key: box.values.get(key) for key in candidate.settings},
        "changes": candidate.size[0],
        "win_rate": _mean_rate(rows),
        "miss": goal.miss(rows),
        "within_tolerance": goal.miss(rows) <= goal.tolerance,
        "results": [row.as_json() for row in rows],
        "other_policies": [row.as_json() for row in others],
    }
