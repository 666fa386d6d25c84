"""What plug-ins cost, what pairing saves, and the batch API beside Pgx. Keep the machine idle.

pip install -e ".[benchmarks]"
python benchmarks/plugins_and_batches.py
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import jax
import pgx
import pgx.experimental
from measuring import Figure, rate, report, side_by_side

import nwsim
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.policy import Team
from nwsim.engine.state import ROLES
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import plan_setups

LANES, STEPS = 8192, 100


def games_a_second(team: Team, games: int) -> Callable[[], float]:
    chunk = replace(chunk_of(plan_setups(players=3)[0], 0, 0, games), team=team)
    return partial(rate, lambda: len(play_chunk(chunk).records))


def plugin_figures() -> Iterator[Figure]:
    for name, games in (("novice", 30_000), ("casual", 10_000), ("skilled", 3_000)):
        builtin = nwsim.team(name)
        functions = dict(zip(ROLES, (policy.function for policy in builtin.policies), strict=True))
        plugin = compiled(nwsim.team(name, **functions))
        assert plugin.is_compiled
        ratio = side_by_side(games_a_second(builtin, games), games_a_second(plugin, games), 11)[0]
        yield Figure(f"{name} as a plug-in, time over built in", ratio, at_most=1.2)
    plain = nwsim.team("novice").with_each(lambda policy: replace(policy, why_plain="measured"))
    ratio = side_by_side(
        games_a_second(nwsim.team("novice"), 30_000), games_a_second(plain, 200), 5
    )
    yield Figure("novice as plain Python, time over built in", ratio[0])


def pairing_figures() -> Iterator[Figure]:
    for other, target in (("skilled:fight_on=0.3", 2), ("skilled:life=2.5", 2), ("casual", None)):
        comparison = nwsim.compare("skilled", other, players=3, games=40_000)
        won = (comparison.games.outcome == "win").to_numpy(float).reshape(2, -1)
        saving = won.var(axis=1).sum() / (won[0] - won[1]).var()
        yield Figure(f"games unpaired over paired, for {other}", saving, target)


def pgx_steps_a_second() -> Callable[[], float]:
    """The whole loop is compiled, action sampling included, which is Pgx at its fastest."""
    game = pgx.make("2048")
    step = jax.vmap(pgx.experimental.auto_reset(game.step, game.init))

    def one_step(state, key):
        choosing, stepping = jax.random.split(key)
        actions = pgx.experimental.act_randomly(choosing, state.legal_action_mask)
        return step(state, actions, jax.random.split(stepping, LANES)), None

    start = jax.vmap(game.init)(jax.random.split(jax.random.key(0), LANES))
    play = jax.jit(
        lambda: jax.lax.scan(one_step, start, jax.random.split(jax.random.key(1), STEPS))
    )
    return partial(rate, lambda: jax.block_until_ready(play()) and LANES * STEPS)


def our_steps_a_second() -> Callable[[], float]:
    games = nwsim.VectorGames(LANES)

    def play() -> int:
        games.reset()
        for _ in range(STEPS * 3):
            games.step(games.sample())
        return LANES * STEPS * 3

    return partial(rate, play)


def batch_figures() -> Iterator[Figure]:
    ratio, steps, theirs = side_by_side(our_steps_a_second(), pgx_steps_a_second(), 7)
    detail = f"{steps / 1e6:.1f}M and {theirs / 1e6:.1f}M steps"
    yield Figure("batch steps, over Pgx's 2048", ratio, 5, detail=detail)


if __name__ == "__main__":
    report(plugin_figures())
    report(pairing_figures())
    report(batch_figures())
