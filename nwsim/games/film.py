"""The table after every event. The engine stops only for a question or for luck, so to see a pawn
halfway down a road, its rules are run as plain Python, and watched."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from nwsim.engine import events
from nwsim.engine.driver import Driver
from nwsim.engine.events import LOG_COLUMNS, WatchedGame, tell
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.positions import Kit
from nwsim.engine.state import DEALING, STARTING_TURN, Game
from nwsim.games.events import Event, named_events
from nwsim.games.pieces import Pieces
from nwsim.jit import Ints, words_of

ROWS_A_MOVE = 4096  # more than one move can log
_LOGGED = WatchedGame.FIELDS["logged"].offset


class Frame(NamedTuple):
    event: Event
    pieces: Pieces


class Shot(NamedTuple):
    """One row of the log, and the table at that moment."""

    row: list[int]
    moves_made: int
    pieces: Pieces


class _FilmedGame(WatchedGame):
    @property
    def logged(self) -> int:
        return int(words_of(self)[_LOGGED])

    @logged.setter
    def logged(self, count: int) -> None:
        words_of(self)[_LOGGED] = count
        vars(self)["copies"].append(words_of(self)[: Game.WORDS].copy())


def shots(kit: Kit, first: Game, moves: Iterable[int]) -> Iterator[Shot]:
    """`first` waits for the first of the moves, or has yet to run on to where it does."""
    game, driver = _FilmedGame(), Driver()
    words_of(game)[: Game.WORDS] = words_of(first)
    game.log = np.zeros((ROWS_A_MOVE, LOG_COLUMNS), np.int64)
    is_waiting = first.phase not in (DEALING, STARTING_TURN)
    for made, move in enumerate(moves if is_waiting else chain([NO_MOVE], moves), is_waiting):
        words_of(game)[_LOGGED], vars(game)["copies"] = 0, []
        if move != NO_MOVE:
            tell(game, events.MOVED, game.phase, move)
        advance(game, kit.tables, driver, int(move))
        for row, words in zip(game.log[: game.logged].tolist(), vars(game)["copies"], strict=True):
            yield Shot(row, made, Pieces(kit, Game(words)))


def log_of(taken: Iterable[Shot]) -> Ints:
    return np.array([shot.row for shot in taken], np.int64).reshape(-1, LOG_COLUMNS)


def by_event(taken: Iterable[Shot]) -> Iterator[Shot]:
    """One for each of `named_events`, in which a monster comes with all its tokens."""
    held = None
    for shot in taken:
        if held and shot.row[0] not in (events.MOVED, events.TOKEN_SHOWN):
            yield held
        held = held if shot.row[0] == events.MOVED else shot
    if held:
        yield held


def frames(kit: Kit, first: Game, moves: Iterable[int]) -> list[Frame]:
    """For a few moves."""
    taken = list(shots(kit, first, moves))
    named = named_events(log_of(taken), kit.box, kit.heroes, first.turns)
    return [Frame(event, shot.pieces) for event, shot in zip(named, by_event(taken), strict=True)]
