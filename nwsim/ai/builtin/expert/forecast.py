"""`expert`'s estimate of the chance to win, as each turn of a recorded game begins."""

from numba import types

from nwsim.ai.builtin.expert.keys import material_key
from nwsim.ai.builtin.expert.mind import Mind
from nwsim.ai.builtin.expert.plans import value_of
from nwsim.ai.builtin.expert.spares import borrow, give_back, play
from nwsim.engine.machine import NO_MOVE
from nwsim.engine.state import Game, game_at
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Floats, Ints, StructType


def _forecast(start: Game, box: Tables, mind: Mind, moves: Ints, by_turn: Floats) -> None:
    """`start` is the table as it is set. Every turn waits for at least one move."""
    spare, turn = borrow(start, box, mind), 0
    game = game_at(spare)
    play(spare, box, mind, NO_MOVE)
    for move in moves:
        if game.turns > turn:
            turn = game.turns
            by_turn[turn] = value_of(game, box, mind, material_key(game))
        play(spare, box, mind, move)
    give_back(mind, spare)


forecast = Entry(
    _forecast,
    types.none(StructType(Game), TABLES, StructType(Mind), types.int64[::1], types.float64[::1]),
)
