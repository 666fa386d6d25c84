"""Driving one game from outside: making a move in it, asking a team about it, playing it out."""

from numba import types

from nwsim.engine.driver import Driver, next_action
from nwsim.engine.legality import answers, list_legal
from nwsim.engine.loop import refresh
from nwsim.engine.machine import advance
from nwsim.engine.rules.options import idle_answer, is_spared
from nwsim.engine.rules.resuming import draw_unknowns
from nwsim.engine.rules.setup import GAME_WORDS
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Ints, StructType, kernel
from nwsim.jit.pointers import copy_words

_GAME, _FIXED_GAME = StructType(Game), StructType(Game, writable=False)
_DRIVER = StructType(Driver)


@kernel
def answer_in_copy(game: Game, box: Tables, driver: Driver, copy: Game) -> None:
    """Leaves the seated team's answer in `driver.move`, unplayed. `copy` is what it was shown."""
    copy_words(copy, game, GAME_WORDS)
    copy.forgone |= driver.forgone
    copy.refused |= driver.forgone
    if is_spared(copy, box):
        driver.move = idle_answer(copy.phase)
    else:
        next_action(copy, box, driver, copy.phase)
    driver.illegal = not answers(copy, box, copy.phase, driver.move)


def _answer(game: Game, box: Tables, driver: Driver, copy: Game, seed: int) -> None:
    refresh(driver, seed, 0)
    answer_in_copy(game, box, driver, copy)


answer_afresh = Entry(_answer, types.none(_GAME, TABLES, _DRIVER, _GAME, types.int64))


def _make_move(game: Game, box: Tables, driver: Driver, move: int) -> None:
    advance(game, box, driver, move)


make_move = Entry(_make_move, types.none(_GAME, TABLES, _DRIVER, types.int64))


def _list_actions(game: Game, box: Tables, listed: Ints) -> int:
    return list_legal(game, box, listed)


list_actions = Entry(_list_actions, types.int64(_FIXED_GAME, TABLES, types.int64[::1]))


def _settle(game: Game, box: Tables, key: int) -> None:
    draw_unknowns(game, box, key)


settle = Entry(_settle, types.none(_GAME, TABLES, types.int64))
