"""The table after every event, by name.

The engine stops only for a question or for luck, so to see a pawn halfway down a road, its rules
are run as plain Python, and watched.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from nwsim.box.components import POWERS
from nwsim.engine import events
from nwsim.engine.driver import Driver
from nwsim.engine.events import LOG_COLUMNS, WatchedGame, tell
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.positions import Kit
from nwsim.engine.state import DEALING, SET_UP, STARTING_TURN, Game
from nwsim.games.events import Event, named_events
from nwsim.jit import Ints, each, words_of


class Pieces:
    def __init__(self, kit: Kit, game: Game) -> None:
        self.box, self.board, self._heroes, self.game = kit.box, kit.board, kit.heroes, game
        self._kit = kit
        self.turn, self.pile, self.is_set_up = game.turns, game.pile_size, game.moment == SET_UP

    def __reduce__(self) -> Any:
        return _from_words, (self._kit, words_of(self.game))

    @cached_property
    def active(self) -> str:
        return self._heroes[self.game.active] if self.turn else ""  # nobody, at set-up

    @cached_property
    def spaces(self) -> dict[str, int]:
        return dict(zip(self._heroes, self.game.position.tolist(), strict=True))

    @cached_property
    def lives(self) -> dict[str, int]:
        return dict(zip(self._heroes, self.game.lives.tolist(), strict=True))

    @cached_property
    def hands(self) -> dict[str, list[str]]:
        return {
            hero: _listed(self.box.cards, self.game.hands[n]) for n, hero in enumerate(self._heroes)
        }

    @cached_property
    def face_down(self) -> set[str]:
        return {self.board.locations[location] for location in each(self.game.face_down)}

    @cached_property
    def monsters(self) -> dict[str, list[str]]:
        """The tokens left, by location."""
        showing, names = each(self.game.face_up), self.board.locations
        return {names[at]: _listed(POWERS, self.game.tokens[at]) for at in showing}

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Of the monsters that have one, by location."""
        kinds = zip(self.board.locations, self.game.kind_at.tolist(), strict=False)
        return {name: self.box.monster_kinds[kind - 1] for name, kind in kinds if kind}

    @cached_property
    def tiles(self) -> dict[str, tuple[str, ...]]:
        board, turns = self.board, self.game.tile_turn.tolist()
        return {name: board.tile_turns[n][turns[n]] for n, name in enumerate(board.crossroads)}


def _from_words(kit: Kit, words: Ints) -> Pieces:
    return Pieces(kit, Game(words.copy()))


def _listed(names: Sequence[str], counts: Ints) -> list[str]:
    return [name for name, count in zip(names, counts.tolist(), strict=False) for _ in range(count)]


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
