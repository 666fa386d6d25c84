"""The ways in from Python: playing a batch of games, making one move, and asking a team."""

from numba import types

from nwsim.engine.actions import without_route
from nwsim.engine.driver import SEATS, TEAM_SEATS, Driver, end_silences, next_action
from nwsim.engine.legality import answers, list_legal
from nwsim.engine.luck import game_key, seed_luck
from nwsim.engine.machine import advance, run
from nwsim.engine.measures import write_record
from nwsim.engine.rules.options import idle_answer, is_spared
from nwsim.engine.rules.setup import GAME_WORDS, draw_unknowns, set_position, set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Ints, Struct, StructType, kernel
from nwsim.jit.pointers import copy_words, words_at


class Batch(Struct):
    """Which games to play, and how far the loop has come."""

    seed: int
    first: int
    played: int
    cancelled: int  # set from another thread


@kernel
def refresh(driver: Driver, seed: int, number: int) -> None:
    """Leaves nothing of the game before in the luck or in a policy's memory."""
    seed_luck(driver.streams, game_key(seed, number))
    end_silences(driver)
    for seat in range(SEATS if driver.is_mixed else TEAM_SEATS):
        words = driver.memory_words[seat]
        memory = words_at(driver.memory[seat], words)
        fresh = words_at(driver.fresh_memory[seat], words)
        for word in range(words):
            memory[word] = fresh[word]


@kernel
def start_game(game: Game, box: Tables, driver: Driver, seed: int, number: int) -> None:
    refresh(driver, seed, number)
    if box._starts:
        set_position(game, box, driver.forgone, game_key(seed, number))
    else:
        set_table(game, box, driver.forgone)


@kernel
def play_next(game: Game, box: Tables, driver: Driver, batch: Batch, games: int) -> bool:
    """Plays the batch's next game. False if there is none, or it was not finished."""
    if batch.played == games or batch.cancelled:
        return False
    start_game(game, box, driver, batch.seed, batch.first + batch.played)
    run(game, box, driver)
    return not driver.paused


def _play_games(game: Game, box: Tables, driver: Driver, batch: Batch, records: Ints) -> None:
    while play_next(game, box, driver, batch, len(records)):
        write_record(game, box, records, batch.played)
        batch.played += 1


play_games = Entry(
    _play_games,
    types.none(
        StructType(Game), TABLES, StructType(Driver), StructType(Batch), types.int16[:, ::1]
    ),
)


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
        driver.move = without_route(driver.move)
        end_silences(driver)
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
