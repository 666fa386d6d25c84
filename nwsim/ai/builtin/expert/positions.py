"""Scratch copies of a game, on which `expert` tries moves out, and 64-bit keys for its caches.

A scratch game is passed around by its address.
"""

from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine import state
from nwsim.engine.driver import driver_at
from nwsim.engine.luck import GOLDEN, scramble
from nwsim.engine.machine import advance
from nwsim.engine.state import CARD_KINDS, POWER_KINDS, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, each, kernel, words_of
from nwsim.jit.pointers import copy_words
from nwsim.jit.vectors import FIRST_FEW, low_bytes

_ODD = GOLDEN - 2**64  # as a signed number
_HANDS, _PILE, _UNSEEN, _TOKENS, _LIVES, _POSITION = (
    Game.FIELDS[name].offset
    for name in ("hands", "pile", "unseen_tokens", "tokens", "lives", "position")
)


@kernel
def copy_position(target: Game, game: Game, box: Tables) -> None:
    """What follows the tokens only keys the real dice, so it stays behind."""
    copy_words(target, game, _TOKENS + box.locations * (POWER_KINDS + 1))


@kernel
def copy_to_scratch(game: Game, box: Tables, search: SearchState) -> int:
    """The address of a copy."""
    scratch = search._free[search._taken]
    search._taken += 1
    copy_position(game_at(scratch), game, box)
    return scratch


@kernel
def release(search: SearchState, scratch: int) -> None:
    search._taken -= 1
    search._free[search._taken] = scratch


@kernel
def play(scratch: int, box: Tables, search: SearchState, move: int) -> None:
    advance(game_at(scratch), box, driver_at(search._driver), move)


@kernel
def awaits_luck(game: Game) -> bool:
    return state.ROLLING <= game.phase <= state.THROWING


@kernel
def mixed(key: int, number: int) -> int:
    key = (key ^ number) * _ODD
    return key ^ key >> 29


@kernel
def material_key(game: Game) -> int:
    """Equal for positions that differ only in the pawns' places and the turn under way.

    The limits of a box keep each count below 256.
    """
    words = words_of(game)
    key = mixed(game.face_down, game.layout << 32 | game.unseen_monsters << 48)
    key = mixed(key, low_bytes(words, _LIVES) & 0xFFFFFF | game.unseen_blanks << 32)
    key = _with_counts(key, words, _HANDS, state.MAX_HEROES * CARD_KINDS)
    key = _with_counts(key, words, _PILE, CARD_KINDS)
    key = mixed(key, low_bytes(words, _UNSEEN))
    for location in each(game.face_up):
        key = mixed(key, low_bytes(words, _TOKENS + location * (POWER_KINDS + 1)) | location << 56)
    return scramble(key)


@kernel
def _with_counts(key: int, words: Ints, start: int, count: int) -> int:
    for item in range(0, count, FIRST_FEW):
        key = mixed(key, low_bytes(words, start + min(item, count - FIRST_FEW)))
    return key


@kernel
def turn_key(game: Game, material: int) -> int:
    words = words_of(game)
    pawns = words[_POSITION] | words[_POSITION + 1] << 10 | words[_POSITION + 2] << 20
    turn = game.active | game.phase << 2 | game.moment << 7 | game.steps_left << 10
    turn |= (game.may_move != 0) << 17 | (game.tokens_removed > 0) << 18
    turn |= (game.barred != 0) << 19
    return mixed(material, pawns | turn << 30)


@kernel
def position_key(game: Game, material: int) -> int:
    return mixed(turn_key(game, material), game.refused)
