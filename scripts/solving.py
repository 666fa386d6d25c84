"""The best possible win rate of a tiny box, by dynamic programming over the engine's own states.

Every legal action and every outcome of luck is followed, with nothing taken from `expert`.
"""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from itertools import product
from typing import NamedTuple

import numpy as np
from numba import njit

from nwsim.box.contents import Box
from nwsim.engine import state
from nwsim.engine.driver import Driver
from nwsim.engine.legality import MOST_ACTIONS, list_legal
from nwsim.engine.luck import scramble
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.positions import GameState
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables, tables_for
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
        *graph, self._numbers = _explore(game, tables, Driver(), self._kept, *_throws(tables))
        self._values = _best_values(*graph)
        self.solution = Solution(self._values[START], len(self._values))

    def value(self, position: GameState) -> float:
        """The best chance to win from a position that leaves nothing unknown."""
        if position.outcome:
            return float(position.outcome == "win")
        return self._values[self._numbers[_key(copy(position.game), self._kept)]]


def solve(box: Box, heroes: Sequence[str]) -> Solution:
    return Optimum(box, heroes).solution


def _kept_words(box: Tables) -> Ints:
    """Those of a game, but for the counters that no rule reads and the room for a larger box."""
    marks = Game()
    words_of(marks)[:] = 1
    marks.heroes = state.MAX_HEROES
    marks.turns = marks.monsters_found = marks.monsters_defeated = 0
    marks.dead_spell = marks.quiet_spell = marks.last_fight = 0
    marks.dead_turns[:] = box.revive_after > 0
    marks.found_as[:] = marks.throws_at[:] = 0
    for by_location in (marks.tokens_left, marks.powers_at, marks.tokens):
        by_location[box.locations :] = 0
    return np.flatnonzero(words_of(marks))


def _throws(box: Tables) -> tuple[Ints, Floats]:
    """By hero: every throw of its dice, and its chance."""
    counted = []
    for hero in range(box.heroes):
        dice = [
            box.power_dice[hero, die, : box.die_faces[hero, die]] for die in range(box.dice[hero])
        ]
        shifts = state.THROW_BITS * np.arange(len(dice))
        counted.append(Counter(int((np.array(faces) << shifts).sum()) for faces in product(*dice)))
    throws = np.zeros((box.heroes, max(map(len, counted))), np.int64)
    chances = np.zeros(throws.shape)
    for hero, counts in enumerate(counted):
        throws[hero, : len(counts)] = list(counts)
        chances[hero, : len(counts)] = np.array(list(counts.values())) / counts.total()
    return throws, chances


@njit
def _moves(
    game: Game, box: Tables, throws: Ints, throw_chances: Floats, listed: Ints
) -> tuple[Ints, Floats]:
    if game.phase < state.ROLLING:
        count = list_legal(game, box, listed)
        return listed[:count], np.full(count, CHOICE)
    if game.phase == state.THROWING:
        return throws[game.active], throw_chances[game.active]
    if game.phase == state.ROLLING:
        counts = np.ones(box.step_faces)
    elif game.phase == state.DRAWING:
        counts = game.pile * 1.0
    elif game.phase == state.SHOWING_TOKEN:
        counts = game.unseen_tokens * 1.0
    else:
        counts = np.array([game.unseen_blanks * 1.0, game.unseen_monsters * 1.0])
    return np.arange(len(counts)), counts / counts.sum()


@njit
def _forget_the_past(game: Game) -> None:
    """Clears what is left of earlier moves, so that equal positions meet."""
    game.payer = 0
    if game.moment != state.SET_UP:
        game.cards_dealt = game.tile_to_lay = 0
    if game.face_down == 0 and game.phase != state.SHOWING_TOKEN:
        game.unseen_tokens[:] = 0
        game.unseen_monsters = game.unseen_blanks = 0
    if game.phase != state.WHO_PAYS:
        game.unpaid = 0
    if game.phase != state.NEXT_STEP:
        game.ways = 0
    if game.moment != state.MID_WALK or game.steps_left == 0:
        game.way_back = 0
    game.tokens_removed = game.moment == state.AFTER_THROW and game.tokens_removed > 0


@njit
def _key(game: Game, kept: Ints) -> int:
    _forget_the_past(game)
    words, key = words_of(game), 0
    for word in kept:
        key += scramble(words[word] << 12 | word)
    return key


@njit
def _explore(
    game: Game, box: Tables, driver: Driver, kept: Ints, throws: Ints, throw_chances: Floats
) -> tuple[Ints, Ints, Floats, dict[int, int]]:
    """For each state where its moves begin; for each move where it leads, and its chance.

    The last has the number of each state, by its key.
    """
    words, listed = words_of(game), np.zeros(MOST_ACTIONS, np.int64)
    first_move, leads_to, chances = [0, 0, 0], [0][:0], [0.0][:0]
    advance(game, box, driver, NO_MOVE)
    waiting = {START: words[kept].astype(np.int32)}
    # By a 64-bit hash: the chance of a clash is below one in a million.
    numbers = {_key(game, kept): START}
    while waiting:
        stored = waiting.pop(len(first_move) - 1)
        for place, word in enumerate(kept):
            words[word] = stored[place]
        moves, odds = _moves(game, box, throws, throw_chances, listed)
        for item in np.flatnonzero(odds):
            for place, word in enumerate(kept):
                words[word] = stored[place]
            game.turns = 0
            advance(game, box, driver, moves[item])
            assert not driver.illegal
            chances.append(odds[item])
            if game.phase == state.OVER:
                leads_to.append(WON if game.outcome == state.WIN else LOST)
                continue
            key = _key(game, kept)
            if key not in numbers:
                number = START + len(numbers)
                numbers[key], waiting[number] = number, words[kept].astype(np.int32)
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
