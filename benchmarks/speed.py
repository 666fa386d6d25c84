"""The figures of docs/performance.md that baseline.py lacks. Keep the machine idle while it runs.

python benchmarks/speed.py [PART ...]
"""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from measuring import (
    Figure,
    rate,
    report_parts,
    seconds_and_megabytes,
    side_by_side,
    turns_a_second,
)

import nwsim
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.policy import Team
from nwsim.engine.state import ROLES
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import plan_setups

GAMES = {"novice": 30_000, "casual": 10_000, "skilled": 3_000, "expert": 150}
FIRST_USES = (
    "run --games 1",
    "run --games 1 --details",
    "run --games 1 --policy expert",
    "replay --players 3 --estimate",
)


def turns(policy: str, games: int) -> Callable[[], float]:
    return turns_a_second(nwsim.simulate, policy=policy, games=games, jobs=1)


def games_a_second(team: Team, games: int) -> Callable[[], float]:
    """Of three heroes, on one core."""
    chunk = replace(chunk_of(plan_setups(players=3)[0], 0, 0, games), team=team)
    return partial(rate, lambda: len(play_chunk(chunk).records))


def median(measure: Callable[[], float], rounds: int) -> float:
    """After one round to warm up."""
    return statistics.median([measure() for _ in range(rounds + 1)][1:])


def policies(scratch: Path) -> Iterator[Figure]:
    for policy, games in GAMES.items():
        speed = median(turns(policy, games), 5)
        played = speed / nwsim.simulate(policy=policy, games=games).summary.mean_turns.mean()
        yield Figure(f"{policy}, games a second", played, f"{speed / 1e6:.2f}M turns")
    high = games_a_second(nwsim.team("expert:effort=high"), 40)
    yield Figure("expert at high effort, games a second", median(high, 3))


def compiling(scratch: Path) -> Iterator[Figure]:
    for line in FIRST_USES:
        run = partial(seconds_and_megabytes, "-m", "nwsim", *line.split())
        (first, peak), (later, _) = (run(NWSIM_CACHE_DIR=str(scratch)) for _ in range(2))
        detail = f"{first:.1f} s in all, {peak:.0f} MB"
        yield Figure(f"compiling for `{line}`, seconds", first - later, detail)


def plugins(scratch: Path) -> Iterator[Figure]:
    def slowdown(name: str, team: Team, games: int) -> float:
        builtin = games_a_second(nwsim.team(name), GAMES[name])
        return side_by_side(builtin, games_a_second(team, games), 9)[0]

    for name in ("novice", "casual", "skilled"):
        functions = (policy.function for policy in nwsim.team(name).policies)
        plugin = compiled(nwsim.team(name, **dict(zip(ROLES, functions, strict=True))))
        assert plugin.is_compiled
        yield Figure(
            f"{name} as a plug-in, time over built in", slowdown(name, plugin, GAMES[name])
        )
    plain = nwsim.team("novice").with_each(lambda policy: replace(policy, why_plain="measured"))
    yield Figure("novice as plain Python, time over built in", slowdown("novice", plain, 200))


def pairing(scratch: Path) -> Iterator[Figure]:
    for other in ("skilled:fight_on=0.3", "skilled:life=2.5", "casual"):
        comparison = nwsim.compare("skilled", other, players=3, games=40_000)
        won = (comparison.games.outcome == "win").to_numpy(float).reshape(2, -1)
        saving = won.var(axis=1).sum() / (won[0] - won[1]).var()
        yield Figure(f"games unpaired over paired, for {other}", saving)


if __name__ == "__main__":
    report_parts(__doc__, policies, compiling, plugins, pairing)
