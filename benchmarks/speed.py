"""The figures of docs/performance.md. Keep the machine idle while it runs.

    python benchmarks/speed.py [PART ...]

The part `peers` needs the extra `benchmarks`.
"""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from measuring import (
    FIRST_USES,
    MAIN_JOB,
    Figure,
    rate,
    report_parts,
    seconds_and_megabytes,
    seconds_of,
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
LANES, STEPS = 8192, 100


def turns(policy: str, games: int, jobs: int = 1) -> Callable[[], float]:
    return turns_a_second(nwsim.simulate, policy=policy, games=games, jobs=jobs)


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
    on_cores = [turns("skilled", 25_000, jobs) for jobs in (2, 1)]
    yield Figure("two cores over one", side_by_side(*on_cores, 3)[0])


def commands(scratch: Path) -> Iterator[Figure]:
    for line in FIRST_USES:
        run = partial(seconds_and_megabytes, "-m", "nwsim", *line.split())
        (first, peak), (later, _) = (run(NWSIM_CACHE_DIR=str(scratch)) for _ in range(2))
        detail = f"{first:.1f} s in all, {peak:.0f} MB"
        yield Figure(f"compiling for `{line}`, seconds", first - later, detail)
    for line in ("run --games 1", MAIN_JOB):
        seconds = median(partial(seconds_of, "-m", "nwsim", *line.split()), 3)
        yield Figure(f"`{line}`, seconds", seconds)
    for games in (50_000, 5_000_000):
        line = f"run --policy novice --games {games}"
        peak = seconds_and_megabytes("-m", "nwsim", *line.split())[1]
        yield Figure(f"peak memory at {2 * games:,} games, MB", peak)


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


def peers(scratch: Path) -> Iterator[Figure]:
    from peers import bot_loop, pgx_steps_a_second, rollout_loop

    for policy in ("novice", "skilled"):
        for name, peer in (("bot loop", bot_loop), ("rollout loop", rollout_loop)):
            ratio, ours, theirs = side_by_side(turns(policy, GAMES[policy]), peer, 15)
            detail = f"{ours / 1e6:.1f}M turns, {theirs / 1e6:.1f}M decisions"
            yield Figure(f"{policy} on one core, over OpenSpiel's {name}", ratio, detail)
    games = nwsim.VectorGames(LANES)

    def steps() -> int:
        games.reset()
        for _ in range(STEPS * 3):
            games.step(games.sample())
        return LANES * STEPS * 3

    ratio, ours, theirs = side_by_side(partial(rate, steps), pgx_steps_a_second(LANES, STEPS), 7)
    detail = f"{ours / 1e6:.1f}M and {theirs / 1e6:.1f}M steps"
    yield Figure("VectorGames, over Pgx's 2048", ratio, detail)


if __name__ == "__main__":
    report_parts(__doc__, policies, commands, plugins, pairing, peers)
