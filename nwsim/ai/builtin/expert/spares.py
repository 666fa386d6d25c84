"""Spare games, on which `expert` tries moves out. They are passed around by address."""

from nwsim.ai.builtin.expert.mind import Mind
from nwsim.engine import state
from nwsim.engine.driver import driver_at
from nwsim.engine.machine import advance
from nwsim.engine.state import POWER_KINDS, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import kernel
from nwsim.jit.pointers import copy_words

_TOKENS = Game.FIELDS["tokens"].offset


@kernel
def copy_position(target: Game, game: Game, box: Tables) -> None:
    """What follows the tokens only keys the real dice, so it stays behind."""
    copy_words(target, game, _TOKENS + box.locations * (POWER_KINDS + 1))


@kernel
def borrow(game: Game, box: Tables, mind: Mind) -> int:
    """The address of a copy."""
    spare = mind._free[mind._taken]
    mind._taken += 1
    copy_position(game_at(spare), game, box)
    return spare


@kernel
def give_back(mind: Mind, spare: int) -> None:
    mind._taken -= 1
    mind._free[mind._taken] = spare


@kernel
def play(spare: int, box: Tables, mind: Mind, move: int) -> None:
    advance(game_at(spare), box, driver_at(mind._driver), move)


@kernel
def awaits_luck(game: Game) -> bool:
    return state.ROLLING <= game.phase <= state.THROWING
