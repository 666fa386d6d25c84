"""The checks of a diagnosis: the games that each rests on, and the limit that makes it a problem.

A check gives an excess, which is above 0 beyond its limit. All excesses share one rough scale, on
which 1 is serious, so that problems can be ranked and remedies weighed.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from nwsim.ai.policy import Team
from nwsim.ai.teams import team_for
from nwsim.analyses.diagnose.figures import Checkup, Finding, Stalling
from nwsim.box.components import HEROES
from nwsim.box.variants import Values
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.studies.experience import Estimate
from nwsim.studies.rows import Row, without_names
from nwsim.studies.running import Study

FAMILY, STRONG, DIRECT = "casual", "skilled", "nearest/skilled/skilled"
# Wider than the usual levels, so that none of those is a problem.
LEAST_RATE, MOST_RATE = 0.35, 0.9
MOST_MINUTES, MOST_DEAD, MOST_QUIET, MOST_GAP = 60, 10, 12, 0.05
# Waiting pays if strong play takes this many more turns a fight, and gains this much by it.
SLOWER, GAIN = 1.5, 0.05
RARE_WINS = 0.05  # below this rate, the length of a win does not count
LARGEST_EXCESS = 9.0

Excesses = Iterator[tuple[Estimate, tuple[int, ...]]]  # each with the rows that it is about


@dataclass(frozen=True)
class Version:
    """The rows by which one version of a box is checked. The first three lists run in step."""

    table: list[Row]
    strong: list[Row]
    direct: list[Row]  # strong play that heads straight for each fight
    teams: list[Row]  # each without one hero; none if the heroes differ only in name

    @classmethod
    def of(cls, bases: Sequence[Setup], settings: Values) -> "Version":
        """Raises InputError if these changes cannot be played."""

        def rows(setups: Iterable[Setup], team: Team | None = None) -> list[Row]:
            return [Row(replace(s, team=team or s.team), shows_experience=True) for s in setups]

        setups = [base.with_settings(settings) for base in bases]
        teams = [team.with_settings(settings) for team in teams_of(bases)]
        are_equal = len({without_names(team) for team in teams}) < 2
        strong, direct = (rows(setups, team_for(name)) for name in (STRONG, DIRECT))
        return cls(rows(setups), strong, direct, [] if are_equal else rows(teams))

    def findings(self) -> dict[str, Finding]:
        return {name: _finding(check(self)) for name, check in CHECKS.items()}

    def figures(self, findings: Mapping[str, Finding]) -> Checkup:
        groups = self.table, self.strong, self.direct, self.teams
        results, strong, direct, teams = ([row.figures() for row in rows] for rows in groups)
        return Checkup(results, strong, direct, teams, dict(findings))


def play_versions(
    study: Study, versions: Iterable[Version], games: int, strong: int, seed: int | None = None
) -> None:
    """`strong` is the number of games of strong play, which is slow."""
    goals = {
        row: max(goal, row.tally.games)
        for each in versions
        for rows, goal in (([*each.table, *each.teams], games), (each.strong + each.direct, strong))
        for row in rows
    }
    study.play(list(goals), list(goals.values()), seed)


def teams_of(bases: Sequence[Setup]) -> list[Setup]:
    """All the heroes but one, in turn. Seats are left out, or they would tell the heroes apart."""
    playing = {*HEROES, *max((base.heroes for base in bases), key=len)}
    base = bases[nearest_in_size([each.heroes for each in bases], len(playing) - 1)]
    everyone = [hero for hero in base.box.heroes if hero in playing]
    base = replace(base, team=team_for(FAMILY)) if base.team.seats else base
    # A new hero's absence adds no blanks, so beside one, no absence may.
    settings = {"monsters.blanks_per_absent_hero": 0} if len(everyone) > len(HEROES) else {}
    teams = []
    for heroes in combinations(everyone, len(everyone) - 1):
        with suppress(InputError):  # the box may be too small for those heroes
            teams.append(replace(base, players=len(heroes), heroes=heroes).with_settings(settings))
    return teams


def nearest_in_size(parties: Sequence[Sequence[str]], size: int) -> int:
    """The number of the party on whose box the teams play."""
    return min(range(len(parties)), key=lambda n: abs(len(parties[n]) - size))


def stalling_of(strong: Row, direct: Row) -> Stalling:
    busy, direct_busy = _busy(strong), _busy(direct)
    gain = strong.tally.win_rate - direct.tally.win_rate
    return Stalling(
        quiet_share=1 - busy,
        direct_quiet_share=1 - direct_busy,
        win_rate=strong.tally.win_rate,
        direct_win_rate=direct.tally.win_rate,
        is_flagged=direct_busy >= SLOWER * busy and gain >= GAIN,
        quiet_spell=_quantile(strong, "quiet_spell", 0.5).value,
    )


def _finding(excesses: Excesses) -> Finding:
    ranked = sorted(excesses, key=lambda each: -each[0].value)
    if not ranked:
        return Finding(-LARGEST_EXCESS, -LARGEST_EXCESS, -LARGEST_EXCESS, [])
    worst = (max(ends) for ends in zip(*(excess for excess, _ in ranked), strict=True))
    value, low, high = (round(min(max(end, -LARGEST_EXCESS), LARGEST_EXCESS), 4) for end in worst)
    beyond = [rows for excess, rows in ranked if round(excess.low, 4) > 0] or [ranked[0][1]]
    return Finding(value, low, high, list(dict.fromkeys(n for rows in beyond for n in rows)))


def _scaled(figure: Estimate, scale: Callable[[float], float]) -> Estimate:
    return Estimate(scale(figure.value), *sorted([scale(figure.low), scale(figure.high)]))


def _rate(row: Row) -> Estimate:
    return Estimate(row.tally.win_rate, *row.tally.interval)


def _quantile(row: Row, name: str, share: float, of_wins: bool = False) -> Estimate:
    assert row.tally.distributions
    return row.tally.distributions.estimate(name, share, of_wins=of_wins)


def _gap(higher: Row, lower: Row) -> Estimate:
    """With Newcombe's interval, from the two of Wilson."""
    one, other = _rate(higher), _rate(lower)
    gap = one.value - other.value
    down = math.hypot(one.value - one.low, other.high - other.value)
    return Estimate(
        gap, gap - down, gap + math.hypot(one.high - one.value, other.value - other.low)
    )


def _odds_over(limit: float) -> Callable[[float], float]:
    def log_odds(rate: float) -> float:
        return math.log((rate + 0.002) / (1.002 - rate))

    return lambda rate: log_odds(rate) - log_odds(limit)


def _ratio_over(limit: float, weight: float) -> Callable[[float], float]:
    return lambda figure: weight * math.log((1 + figure) / (1 + limit))


def _busy(row: Row) -> float:
    """The share of its turns that have a fight."""
    assert row.tally.distributions
    turns = row.tally.totals["turns"] / row.tally.games
    return row.tally.distributions.mean("fights") / max(turns, 1)


def _too_hard(version: Version) -> Excesses:
    for n, row in enumerate(version.table):
        yield _scaled(_rate(row), lambda rate: -_odds_over(LEAST_RATE)(rate)), (n,)


def _too_easy(version: Version) -> Excesses:
    for n, row in enumerate(version.table):
        yield _scaled(_rate(row), _odds_over(MOST_RATE)), (n,)


def _too_long(version: Version) -> Excesses:
    """Quick losses can hide how long a win takes."""
    for n, row in enumerate(version.table):
        for of_wins in (False, True)[: 1 + (row.tally.win_rate >= RARE_WINS)]:
            minutes = _quantile(row, "minutes", 0.5, of_wins)
            yield _scaled(minutes, _ratio_over(MOST_MINUTES, 3)), (n,)


def _dead_time(version: Version) -> Excesses:
    for n, row in enumerate(version.table):
        yield _scaled(_quantile(row, "dead_spell", 0.9), _ratio_over(MOST_DEAD, 0.8)), (n,)


def _stalling(version: Version) -> Excesses:
    """Waiting must pay, and the waits must be long, so the least of those excesses counts."""
    for n, (strong, direct) in enumerate(zip(version.strong, version.direct, strict=True)):
        quiet = _scaled(_quantile(strong, "quiet_spell", 0.5), _ratio_over(MOST_QUIET, 0.8))
        gain = _scaled(_gap(strong, direct), lambda gap: 10 * (gap - GAIN))
        slower = 5 * math.log((_busy(direct) + 1e-9) / (SLOWER * (_busy(strong) + 1e-9)))
        yield Estimate(*(min(*ends, slower) for ends in zip(quiet, gain, strict=True))), (n,)


def _gaps(rows: Sequence[Row], pairs: Iterable[tuple[int, int]]) -> Excesses:
    """Each with the row that wins less, and then the other."""
    for pair in pairs:
        lower, higher = sorted(pair, key=lambda n: rows[n].tally.win_rate)
        gap = _gap(rows[higher], rows[lower])
        gap = gap._replace(high=max(gap.high, -gap.low))
        yield _scaled(gap, lambda each: (each - MOST_GAP) / (2 * MOST_GAP)), (lower, higher)


def _unfair_players(version: Version) -> Excesses:
    sizes = [len(row.setup.heroes) for row in version.table]
    pairs = combinations(range(len(sizes)), 2)
    return _gaps(version.table, (pair for pair in pairs if sizes[pair[0]] != sizes[pair[1]]))


def _unfair_heroes(version: Version) -> Excesses:
    return _gaps(version.teams, combinations(range(len(version.teams)), 2))


CHECKS: dict[str, Callable[[Version], Excesses]] = {
    "too_hard": _too_hard,
    "too_easy": _too_easy,
    "too_long": _too_long,
    "dead_time": _dead_time,
    "stalling": _stalling,
    "unfair_players": _unfair_players,
    "unfair_heroes": _unfair_heroes,
}
