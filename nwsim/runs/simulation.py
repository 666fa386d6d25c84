"""Playing set-ups for a number of games, or until their win rates are known well enough."""

from collections.abc import Sequence

from nwsim.errors import InputError
from nwsim.quantities import read_count, read_rate
from nwsim.runs.chunks import Chunk
from nwsim.runs.plan import Setup
from nwsim.runs.results import Results, Row
from nwsim.runs.workers import Workers
from nwsim.stats import games_for_width

DEFAULT_SEED = 0
MAX_SEED = 2**63 - 1
MAX_GAMES = 10**10
MAX_GAMES_KEPT = 10**8
FINEST_PRECISION = 2e-5  # what MAX_GAMES reach at any win rate
FIRST_ROUND_GAMES = 200
MOST_GROWTH = 8  # a rate from few games is a poor guide to how many are needed


def read_seed(seed: object) -> int:
    return DEFAULT_SEED if seed is None else read_count("--seed", seed, 0, MAX_SEED)


def read_games(games: object) -> int | None:
    return None if games is None else read_count("--games", games, 1, MAX_GAMES)


def run_setups(
    setups: Sequence[Setup],
    workers: Workers,
    *,
    games: object = None,
    precision: object = None,
    seed: object = None,
    keep_games: bool = False,
) -> Results:
    if games is not None and precision is not None:
        raise InputError("give --games or --precision, not both: each says when to stop.")
    count = read_games(games)
    width = None if precision is None else read_rate("--precision", precision, FINEST_PRECISION)
    results = Results([Row(setup, keep_games) for setup in setups], read_seed(seed))
    if width is None:
        _play_up_to(results, [count or setup.team.default_games for setup in setups], workers)
        return results
    while True:
        goals = [_next_goal(row, width) for row in results.rows]
        if goals == [row.tally.games for row in results.rows]:
            return results
        _play_up_to(results, goals, workers)


def check_room(rows: Sequence[Row], goals: Sequence[int]) -> None:
    kept = sum(goal for row, goal in zip(rows, goals, strict=True) if row.keeps_games)
    if kept > MAX_GAMES_KEPT:
        raise InputError(
            f"{kept:,} games are too many to keep a row for each; the limit is "
            f"{MAX_GAMES_KEPT:,}. Pass keep_games=False for the summary alone."
        )


def _play_up_to(results: Results, goals: Sequence[int], workers: Workers) -> None:
    rows = results.rows
    check_room(rows, goals)
    requests = [
        chunk_of(row.setup, results.seed, row.tally.games, goal)
        for row, goal in zip(rows, goals, strict=True)
    ]
    workers.progress.expect(sum(request.count for request in requests))
    for number, played in workers.play(requests):
        rows[number].add(played.records)


def chunk_of(setup: Setup, seed: int, first: int, end: int) -> Chunk:
    return Chunk(setup.box, setup.heroes, setup.team, seed, first, end - first)


def _next_goal(row: Row, width: float) -> int:
    """It depends on the row's own games alone, so the total is the same in any company."""
    played = row.tally.games
    if played == 0:
        return FIRST_ROUND_GAMES
    low, high = row.tally.interval
    if high - low <= width:
        return played
    needed = games_for_width(row.tally.win_rate, width)
    return min(max(needed, played + played // 100), played * MOST_GROWTH)
