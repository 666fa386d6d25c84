"""The loop that plays a batch of games."""

from numba import types

from nwsim.engine.driver import Driver
from nwsim.engine.luck import game_key, seed_luck
from nwsim.engine.machine import run
from nwsim.engine.measures import write_record
from nwsim.engine.rules.resuming import set_position
from nwsim.engine.rules.setup import set_table
from nwsim.engine.seats import SEATS, TEAM_SEATS
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Ints, Struct, StructType, kernel
from nwsim.jit.pointers import words_at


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
