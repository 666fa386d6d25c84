"""A policy's spare game, on which it can try moves out. Its luck is the policy's own."""

from nwsim.ai.chance import random_below
from nwsim.engine.driver import driver_at
from nwsim.engine.luck import seed_luck
from nwsim.engine.machine import advance
from nwsim.engine.seats import Memory
from nwsim.engine.state import OVER, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import kernel, words_of
from nwsim.jit.kernels import inferred_kernel

GAME_WORDS = Game.WORDS


@inferred_kernel
def imagine(game: Game, memory: Memory) -> Game:
    """A copy of a game, with new luck ahead. Each call overwrites the one spare game."""
    spare = game_at(memory._spare)
    source, target = words_of(game), words_of(spare)
    for word in range(GAME_WORDS):
        target[word] = source[word]
    driver = driver_at(memory._spare_driver)
    driver.has_luck = True
    seed_luck(driver.streams, random_below(memory, 1 << 31) << 31 | random_below(memory, 1 << 31))
    return spare


@kernel
def try_out(spare: Game, box: Tables, memory: Memory, action: int) -> None:
    """Plays an action in the spare game, and lets luck fall until the next question or the end."""
    driver = driver_at(memory._spare_driver)
    if spare.phase == OVER:
        raise ValueError("try_out: the spare game is over")
    advance(spare, box, driver, max(action, 0))
    if driver.illegal:
        raise ValueError("try_out: the action is illegal in the spare game")
