"""Scratch copies of a game, on which `expert` tries moves out, and 64-bit keys for its caches."""

from nwsim.ai.builtin.expert.search_state import PLANS_A_LEVEL, Fork, Plan, Scratch, SearchState
from nwsim.box.components import MAX_CARD_KINDS
from nwsim.engine.driver import driver_at
from nwsim.engine.luck import GOLDEN, scramble
from nwsim.engine.machine import advance
from nwsim.engine.rules.triggers import quiet_turns
from nwsim.engine.state import FIRST_NEW_CARD, POWER_KINDS, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, kernel, words_of
from nwsim.jit.kernels import inferred_kernel
from nwsim.jit.pointers import copy_words, nth, struct_finder
from nwsim.jit.vectors import FIRST_FEW, low_bytes

_ODD = GOLDEN - 2**64  # as a signed number
_HANDS, _PILE, _UNSEEN, _TOKENS, _LIVES, _POSITION = (
    Game.FIELDS[name].offset
    for name in ("hands", "pile", "unseen_tokens", "tokens", "lives", "position")
)
_SPENT, _MUST_DRAW, _END = Game.FIELDS["spent"].offset, Game.FIELDS["must_draw"].offset, Game.WORDS
_plan_at, _fork_at, _scratch_at = struct_finder(Plan), struct_finder(Fork), struct_finder(Scratch)


@kernel
def copy_position(target: Game, game: Game, box: Tables) -> None:
    """Without abilities, what follows the tokens only keys the real dice, so it stays behind."""
    if game.has_abilities or target.has_abilities:
        copy_words(target, game, _END)
    else:
        copy_words(target, game, _TOKENS + box.locations * (POWER_KINDS + 1))


@inferred_kernel
def plan_in(search: SearchState, level: int, place: int) -> Plan:
    return nth(_plan_at(search._plans), level * PLANS_A_LEVEL + place)


@inferred_kernel
def fork_in(search: SearchState, depth: int) -> Fork:
    return nth(_fork_at(search._forks), depth)


@inferred_kernel
def spare_game(search: SearchState, number: int) -> Game:
    """One that the search itself leaves alone."""
    return game_at(nth(_scratch_at(search._spares), number)._game)


@inferred_kernel
def game_of(owner: Scratch) -> Game:
    return game_at(owner._game)


@kernel
def exchange_games(one: Scratch, other: Scratch) -> None:
    one._game, other._game = other._game, one._game


@kernel
def play(game: Game, box: Tables, search: SearchState, move: int) -> None:
    advance(game, box, driver_at(search._driver), move)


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
    key = mixed(key, low_bytes(words, _LIVES) & 0xFFFF_FFFF | game.unseen_blanks << 32)
    for hero in range(game.heroes):
        key = _with_cards(key, game, _HANDS + hero * MAX_CARD_KINDS)
    key = _with_cards(key, game, _PILE)
    if game.has_abilities:
        for word in range(_SPENT, _END if game.depth > 0 else _MUST_DRAW):
            key = mixed(key, words[word])
    key = mixed(key, low_bytes(words, _UNSEEN))
    for location in each(game.face_up):
        key = mixed(key, low_bytes(words, _TOKENS + location * (POWER_KINDS + 1)) | location << 56)
    return scramble(key)


@kernel
def _with_cards(key: int, game: Game, start: int) -> int:
    words = words_of(game)
    key = mixed(mixed(key, low_bytes(words, start)), low_bytes(words, start + FIRST_FEW))
    if game.card_kinds > FIRST_NEW_CARD:
        key = mixed(key, low_bytes(words, start + 2 * FIRST_FEW))
    return key


@kernel
def turn_key(game: Game, material: int) -> int:
    words = words_of(game)
    pawns = words[_POSITION] | words[_POSITION + 1] << 10 | words[_POSITION + 2] << 20
    pawns |= words[_POSITION + 3] << 30
    turn = game.active | game.phase << 2 | game.moment << 7 | game.steps_left << 13
    turn |= (game.may_move != 0) << 10 | (game.tokens_removed > 0) << 11 | (game.barred != 0) << 12
    if game.has_abilities:
        material = mixed(material, quiet_turns(game) << 2 | game.is_shielded << 1 | game.has_died)
    for hero in each(bit(game.heroes) - 1 & ~game.alive):
        material = mixed(material, game.dead_turns[hero] + 1)
    return mixed(material, pawns | turn << 40)


@kernel
def position_key(game: Game, material: int) -> int:
    return mixed(turn_key(game, material), game.refused)
