"""Observers: compiled code that sees a watched game as each event is told, and takes notes.

The rules call one by its address, so a new observer does not compile them again.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, ClassVar

import numpy as np
from numba import types

from nwsim.engine import events
from nwsim.engine.events import WatchedGame
from nwsim.engine.state import MAX_HEROES
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Floats, Ints, Linked, Struct, StructType, bit, count_bits, kernel
from nwsim.jit.entries import code_address
from nwsim.jit.structs import address_of

ROWS_A_GAME = 1000  # at first; rows that are not written take no memory

Noted = tuple[Ints, Floats]  # the rows of the events, and the observer's own


class Notes(Struct):
    """Each count runs on past the end of a table that is too short."""

    events: Annotated[Ints, Linked(2, np.int32)]
    events_noted: int
    rows: Annotated[Floats, Linked(2, np.float32)]
    rows_noted: int


def observer_code(observe: Callable[[Any, Tables, Any], int], notes: type[Notes]) -> Entry:
    game = StructType(WatchedGame, writable=False)
    return Entry(observe, types.int64(game, TABLES, StructType(notes)))


class Observer(ABC):
    """It travels with a chunk, so it must pickle."""

    CODE: ClassVar[Entry]
    EVENTS: ClassVar[int]  # the set of those that it hears

    @abstractmethod
    def notes_for(self, box: Tables) -> tuple[Notes, int]:
        """Empty notes, and how many columns its own rows have."""

    def watch(self, game: WatchedGame, box: Tables, games: int, play: Callable[[], None]) -> Noted:
        """`play` plays all the games from the first, and is called again if room has run out."""
        event_rows = own_rows = games * ROWS_A_GAME
        while True:
            notes, columns = self.notes_for(box)
            notes.events = np.empty((event_rows, len(EVENT_COLUMNS)), np.int32)
            notes.rows = np.empty((own_rows, columns), np.float32)
            game.observed, game.observer = self.EVENTS, code_address(self.CODE.load())
            game.observer_notes, game.box = address_of(notes), address_of(box)
            play()
            if game.logged > len(game.log):
                game.log = np.empty((2 * game.logged, events.LOG_COLUMNS), np.int64)
            elif notes.events_noted > event_rows or notes.rows_noted > own_rows:
                event_rows, own_rows = notes.events_noted, notes.rows_noted
            else:
                return (
                    notes.events[: notes.events_noted].copy(),
                    notes.rows[: notes.rows_noted].copy(),
                )


# `space` is that of the hero in turn, and `powers` the set that a monster shows there.
EVENT_COLUMNS = ("event", "hero", "first", "second", "turn", "space", "powers")


@kernel
def latest_event(game: WatchedGame) -> int:
    event: int = game.log[game.logged - 1, 0]
    return event


@kernel
def note_event(game: WatchedGame, box: Tables, notes: Notes) -> None:
    row, space = notes.events_noted, game.position[game.active]
    notes.events_noted += 1
    if row < len(notes.events):
        for column in range(events.LOG_COLUMNS):
            notes.events[row, column] = game.log[game.logged - 1, column]
        notes.events[row, 4], notes.events[row, 5] = game.turns, space
        notes.events[row, 6] = game.powers_at[space] if space < box.locations else 0


TURN_COLUMNS = ("pile", "face_down", "monsters", "tokens", "defeated")  # then lives, then cards
_LIVES = len(TURN_COLUMNS)


def _trace(game: WatchedGame, box: Tables, notes: Notes) -> int:
    note_event(game, box, notes)
    if latest_event(game) == events.TURN_BEGAN:
        row, turns = notes.rows_noted, notes.rows
        notes.rows_noted += 1
        if row < len(turns):
            turns[row, 0], turns[row, 1] = game.pile_size, count_bits(game.face_down)
            turns[row, 2], turns[row, 3] = count_bits(game.face_up), game.tokens_showing
            turns[row, 4] = game.monsters_defeated
            for hero in range(MAX_HEROES):
                turns[row, _LIVES + hero] = game.lives[hero]
                turns[row, _LIVES + MAX_HEROES + hero] = game.hand_size[hero]
    return 0


class Tracer(Observer):
    """Notes every event, and in its own rows the table as each turn begins."""

    CODE = observer_code(_trace, Notes)
    EVENTS = ~bit(events.MOVED)

    def notes_for(self, box: Tables) -> tuple[Notes, int]:
        return Notes(), _LIVES + 2 * MAX_HEROES
