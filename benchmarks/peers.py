"""How fast two other game engines play at random: OpenSpiel, and Pgx."""

import itertools
import time
from collections.abc import Callable
from functools import cache, partial

import jax
import pgx
import pgx.experimental
import pyspiel
from measuring import rate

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


def pgx_steps_a_second(lanes: int, steps: int) -> Callable[[], float]:
    """The whole loop is compiled, action sampling included, which is Pgx at its fastest."""
    game = pgx.make("2048")
    step = jax.vmap(pgx.experimental.auto_reset(game.step, game.init))

    def one_step(state, key):
        choosing, stepping = jax.random.split(key)
        actions = pgx.experimental.act_randomly(choosing, state.legal_action_mask)
        return step(state, actions, jax.random.split(stepping, lanes)), None

    start = jax.vmap(game.init)(jax.random.split(jax.random.key(0), lanes))
    play = jax.jit(
        lambda: jax.lax.scan(one_step, start, jax.random.split(jax.random.key(1), steps))
    )
    return partial(rate, lambda: jax.block_until_ready(play()) and lanes * steps)
