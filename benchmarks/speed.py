"""Speed and memory of `nwsim run`, beside OpenSpiel. Keep the machine idle while it runs.

pip install -e ".[benchmarks]"
python benchmarks/speed.py
"""

import itertools
import tempfile
import time
from collections.abc import Iterator
from functools import cache, partial

import cores
import pyspiel
from cores import turns_a_second
from measuring import Figure, rate, report, seconds_and_megabytes, seconds_of, side_by_side

PIG = pyspiel.load_game("pig")
PEER_GAMES = 10_000
seeds = itertools.count()


def play_pig(games: int) -> tuple[float, int]:
    """Seconds inside OpenSpiel's C++ loop for two random bots, and the decisions made there."""
    bots = [pyspiel.make_uniform_random_bot(player, next(seeds)) for player in range(2)]
    states = [PIG.new_initial_state() for _ in range(games)]
    start = time.perf_counter()
    for state in states:
        pyspiel.evaluate_bots(state, bots, next(seeds))
    seconds = time.perf_counter() - start
    return seconds, sum(move.player >= 0 for state in states for move in state.full_history())


def bot_loop() -> float:
    seconds, decisions = play_pig(PEER_GAMES // 4)
    return decisions / seconds


@cache
def decisions_a_game() -> float:
    return play_pig(PEER_GAMES)[1] / PEER_GAMES


def rollout_loop() -> float:
    """OpenSpiel's barest random play: the rollouts of its tree search, which call no bots."""
    evaluator = pyspiel.RandomRolloutEvaluator(PEER_GAMES, next(seeds))
    search = pyspiel.MCTSBot(PIG, evaluator, 2.0, 1, 100, False, 0, False)  # one evaluation
    decisions = PEER_GAMES * decisions_a_game()
    return rate(lambda: search.mcts_search(PIG.new_initial_state()).explore_count * decisions)


def figures() -> Iterator[Figure]:
    peers = ("bot loop", bot_loop), ("rollout loop", rollout_loop)
    for policy, games, targets in (("novice", 60_000, (1.4, 1.25)), ("skilled", 3_000, (0.3, 0.3))):
        for (name, peer), target in zip(peers, targets, strict=True):
            ratio, ours, theirs = side_by_side(partial(turns_a_second, policy, games, 1), peer, 15)
            detail = f"{ours / 1e6:.1f}M turns, {theirs / 1e6:.1f}M decisions"
            yield Figure(f"{policy} on one core, over the {name}", ratio, target, detail=detail)

    yield from cores.figures()

    one_game = ("-m", "nwsim", "run", "--games", "1")
    imports = partial(seconds_of, "-c", "import numba, pandas")
    ratio, ours, theirs = side_by_side(partial(seconds_of, *one_game), imports, 7)
    yield Figure("a warm start, over importing numba and pandas", ratio, None, 2.5, f"{ours:.2f} s")

    with tempfile.TemporaryDirectory() as empty:
        seconds, megabytes = seconds_and_megabytes(*one_game, NWSIM_CACHE_DIR=empty)
    yield Figure("the first run, in seconds", seconds, at_most=30)
    yield Figure("peak memory of the first run, in MB", megabytes, at_most=400)
    for games in (50_000, 5_000_000):
        run = ("-m", "nwsim", "run", "--policy", "novice", "--games", str(games))
        megabytes = seconds_and_megabytes(*run)[1]
        yield Figure(f"peak memory at {2 * games:,} games, in MB", megabytes, at_most=400)


if __name__ == "__main__":
    report(figures())
