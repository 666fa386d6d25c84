"""The best possible win rate of a tiny box, by dynamic programming over the engine's own states.

Every legal action and every outcome of luck is followed, with nothing taken from `expert`.
"""

import math
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from numba import njit

from nwsim.box.components import MAX_CARD_KINDS
from nwsim.box.contents import Box
from nwsim.engine import state
from nwsim.engine.driver import Driver
from nwsim.engine.legality import MOST_ACTIONS, list_legal
from nwsim.engine.luck import list_luck, scramble
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.positions import GameState
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import MOST_THROWS, Tables, tables_for
from nwsim.jit import Floats, Ints, words_of

MOST_STATES = 3_000_000
TOLERANCE = 1e-10
LOST, WON, START = range(3)  # the first three states
CHOICE = -1.0  # in place of the chance of a move


class Solution(NamedTuple):
    win_rate: float
    states: int


class Optimum:
    """The limit of 10,000 turns is left out, which can only raise the values."""

    def __init__(self, box: Box, heroes: Sequence[str]) -> None:
        tables, game = tables_for(box, heroes), Game()
        set_table(game, tables, 0)
        self._kept = _kept_words(tables)
        timers = [ability.turns for ability in box.abilities if ability.when == "quiet"]
        self._period = math.lcm(*timers) if timers else 0
        *graph, self._numbers = _explore(game, tables, Driver(), self._kept, self._period)
        self._values = _best_values(*graph)
        self.solution = Solution(self._values[START], len(self._values))

    def value(self, position: GameState) -> float:
        """The best chance to win from a position that leaves nothing unknown."""
        if position.outcome:
            return float(position.outcome == "win")
        return self._values[self._numbers[_key(copy(position.game), self._kept, self._period)]]


def solve(box: Box, heroes: Sequence[str]) -> Solution:
    return Optimum(box, heroes).solution


def _kept_words(box: Tables) -> Ints:
    """Those of a game, but for the counters that no rule reads and the room for a larger box."""
    marks = Game()
    words_of(marks)[:] = 1
    marks.heroes, marks.card_kinds = state.MAX_HEROES, MAX_CARD_KINDS
    marks.changes = marks.rethrows = marks.monsters_found = marks.monsters_defeated = 0
    marks.dead_spell = marks.quiet_spell = 0
    marks.hands[box.heroes :] = marks.hands[:, box.card_kinds :] = 0
    marks.dead_turns[:] = box.revive_after > 0
    marks.found_as[:] = marks.throws_at[:] = 0
    for by_location in (marks.tokens_left, marks.powers_at, marks.tokens):
        by_location[box.locations :] = 0
    return np.flatnonzero(words_of(marks))


@njit
def _list_moves(game: Game, box: Tables, moves: Ints, chances: Floats) -> int:
    if state.awaits_luck(game):
        return list_luck(game, box, moves, chances)
    count = list_legal(game, box, moves)
    chances[:count] = CHOICE
    return count


@njit
def _forget_the_past(game: Game, period: int) -> None:
    """Clears what is left of earlier moves, so that equal positions meet.

    The `quiet` abilities repeat after `period` turns with no fight; it is 0 if there are none.
    """
    since_fight = game.turns - game.last_fight
    if since_fight > period + 1:  # the turn under way is not yet one of the quiet ones
        since_fight = (since_fight - 2) % max(period, 1) + 2
    game.turns, game.last_fight = since_fight if period else 0, 0
    game.payer = 0
    if game.moment != state.SET_UP:
        game.cards_dealt = game.tile_to_lay = 0
    if game.face_down == 0 and game.phase != state.SHOWING_TOKEN:
        game.unseen_tokens[:] = 0
        game.unseen_kinds[:] = 0
        game.unseen_monsters = game.unseen_blanks = 0
    if game.phase != state.WHO_PAYS:
        game.unpaid = 0
    if game.phase != state.NEXT_STEP:
        game.ways = 0
    if game.moment != state.MID_WALK or game.steps_left == 0:
        game.way_back = 0
    if game.barred == 0:
        game.barred_cards = 0
    # An ability that draws has a moment of its own, within the one that it fired at.
    moment = game.firings[0, state.NEXT_MOMENT] if game.depth > 0 else game.moment
    in_fight = moment == state.BEFORE_THROW or moment == state.AFTER_THROW
    game.tokens_removed = in_fight and game.tokens_removed > 0
    game.is_shielded = in_fight and game.is_shielded != 0
    if game.firings[0, state.NEXT_PHASE] != state.HAVING_ROLLED:
        game.must_draw = 0
        if moment == state.TURN_START:
            game.steps_left = 0  # left by a hero who died before it walked


@njit
def _key(game: Game, kept: Ints, period: int) -> int:
    _forget_the_past(game, period)
    words, key = words_of(game), 0
    for word in kept:
        key += scramble(words[word] ^ scramble(word + 1))
    return key


@njit
def _explore(
    game: Game, box: Tables, driver: Driver, kept: Ints, period: int
) -> tuple[Ints, Ints, Floats, dict[int, int]]:
    """For each state where its moves begin; for each move where it leads, and its chance.

    The last has the number of each state, by its key.
    """
    words, room = words_of(game), max(MOST_ACTIONS, MOST_THROWS)
    moves, odds = np.zeros(room, np.int64), np.zeros(room)
    first_move, leads_to, chances = [0, 0, 0], [0][:0], [0.0][:0]
    advance(game, box, driver, NO_MOVE)
    waiting = {START: words[kept]}
    # By a 64-bit hash: the chance of a clash is below one in a million.
    numbers = {_key(game, kept, period): START}
    while waiting:
        stored = waiting.pop(len(first_move) - 1)
        for place, word in enumerate(kept):
            words[word] = stored[place]
        for item in range(_list_moves(game, box, moves, odds)):
            for place, word in enumerate(kept):
                words[word] = stored[place]
            advance(game, box, driver, moves[item])
            assert not driver.illegal
            chances.append(odds[item])
            if game.phase == state.OVER:
                leads_to.append(WON if game.outcome == state.WIN else LOST)
                continue
            key = _key(game, kept, period)
            if key not in numbers:
                number = START + len(numbers)
                numbers[key], waiting[number] = number, words[kept]
            leads_to.append(numbers[key])
        first_move.append(len(leads_to))
        if len(numbers) > MOST_STATES:
            raise ValueError("the box has too many states to solve")
    return np.array(first_move), np.array(leads_to), np.array(chances), numbers


@njit
def _best_values(first_move: Ints, leads_to: Ints, chances: Floats) -> Floats:
    """Value iteration from zero, so that going round for ever counts as no win."""
    values = np.zeros(len(first_move) - 1)
    values[WON], change = 1.0, 1.0
    while change > TOLERANCE:
        change = 0.0
        for number in range(len(values) - 1, WON, -1):
            value = 0.0
            for move in range(first_move[number], first_move[number + 1]):
                after = values[leads_to[move]]
                value = (
                    max(value, after) if chances[move] == CHOICE else value + chances[move] * after
                )
            change, values[number] = max(change, value - values[number]), value
    return values
