"""Where a walk can end or halt, from the engine's table, with every step that a record needs."""

from collections.abc import Iterator
from copy import copy

import numpy as np

from nwsim.engine import state
from nwsim.engine.actions import PASS, without_route
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.engine.walks import FINAL, WalkTable, can_end, ends_of, space_of, walk_of
from nwsim.jit import has

Walked = tuple[GameState, tuple[Move, ...]]


def is_walking(position: GameState) -> bool:
    game = position.game
    return game.moment == state.MID_WALK and game.phase in (state.NEXT_STEP, state.TURN_TILE)


class Walks:
    def __init__(self, start: GameState) -> None:
        self._start, self._table = start, WalkTable()

    def ends(self) -> Iterator[Walked]:
        """A hero who is shut in ends where it stands."""
        game = self._start.game
        for space in self._first_steps(self._start, 0) or [int(game.position[game.active])]:
            yield self._walked(space, 0)

    def halts(self) -> Iterator[Walked]:
        """Each space further on at which a tile can be turned, by the shortest way there."""
        start, found = self._start, set[int]()
        if not has(start.game.held_kinds, state.CROSSROAD):
            return
        for spare in range(start.game.steps_left - 1, 0, -1):
            for space in self._first_steps(start, spare):
                if start.kit.tables.crossroads_near[space] and space not in found:
                    halted, moves = self._walked(space, spare)
                    if self._goes_on(halted):
                        found.add(space)
                        yield halted, moves

    def _first_steps(self, position: GameState, spare: int) -> dict[int, int]:
        """By each space that the hero can come to with so many steps to spare."""
        game = copy(position.game)
        game.steps_left -= spare
        with np.errstate(over="ignore"):  # the table's hash wraps round
            first, last = ends_of(game, position.kit.tables, self._table)
        return {
            space_of(end): without_route(walk_of(end))
            for end in reversed(self._table.items[first:last].tolist())
            if (end & FINAL if spare else can_end(game, end))
        }

    def _walked(self, space: int, spare: int) -> Walked:
        position, moves = self._start, list[Move]()
        while self._goes_on(position) and position.game.steps_left > spare:
            is_fork = position.game.phase == state.NEXT_STEP
            action = self._first_steps(position, spare)[space] if is_fork else PASS
            moves.append(position.named(action))
            position = position.played(moves[-1])
        return position, tuple(moves)

    def _goes_on(self, position: GameState) -> bool:
        return position.game.turns == self._start.game.turns and is_walking(position)
