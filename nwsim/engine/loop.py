"""The loop that plays a batch of games."""

import numpy as np
from numba import types

from nwsim.engine import state
from nwsim.engine.jit import Entry, Ints, Struct, StructType, kernel
from nwsim.engine.jit.pointers import call_at, words_at
from nwsim.engine.legality import is_legal
from nwsim.engine.luck import FIRST_POLICY_STREAM, Luck, draw_luck, game_key, seed_luck, stream_of
from nwsim.engine.machine import apply_action, apply_luck, carry_on, role_asked
from nwsim.engine.rules.setup import set_table
from nwsim.engine.seats import SEATS, Memory, Seats
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables

# What is kept of a game.
COLUMNS = ("outcome", "turns", "monsters_defeated")
OUTCOME, TURNS, MONSTERS_DEFEATED = range(len(COLUMNS))
RECORD_TYPE = np.int16
STREAM_WORD = Memory.FIELDS["_stream"].offset


class Batch(Struct):
    """Which games to play, and how far the loop has come."""

    seed: int
    first: int
    played: int
    action: int  # the illegal one, if the loop ends early
    cancelled: int  # set from another thread


@kernel
def _refresh_memories(seats: Seats, key: int) -> None:
    for seat in range(SEATS):
        words = seats.memory_words[seat]
        memory, fresh = words_at(seats.memory[seat], words), words_at(seats.fresh_memory[seat], words)
        for word in range(words):
            memory[word] = fresh[word]
        if words:
            memory[STREAM_WORD] = stream_of(key, FIRST_POLICY_STREAM + seat)


def _play_games(game: Game, box: Tables, luck: Luck, seats: Seats, batch: Batch, kept: Ints) -> None:
    while batch.played < len(kept) and not batch.cancelled:
        key = game_key(batch.seed, batch.first + batch.played)
        seed_luck(luck, key)
        _refresh_memories(seats, key)
        set_table(game, box)
        while True:
            carry_on(game, box)
            if game.phase < state.ROLLING:
                role = role_asked(game)
                action = call_at(seats.code[role], game, box, seats.memory[role])
                if not is_legal(game, box, action):
                    batch.action = action
                    return
                apply_action(game, box, action)
            elif game.phase < state.OVER:
                apply_luck(game, box, draw_luck(game, box, luck))
            else:
                break
        kept[batch.played, OUTCOME] = game.outcome
        kept[batch.played, TURNS] = game.turns
        kept[batch.played, MONSTERS_DEFEATED] = game.monsters_defeated
        batch.played += 1


play_games = Entry(
    _play_games,
    types.none(
        *(StructType(Game), TABLES, StructType(Luck), StructType(Seats), StructType(Batch)),
        types.int16[:, ::1],
    ),
)
