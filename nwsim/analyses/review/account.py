"""Following the chance to win through a game, and putting each change down to its cause.

The luck of a move is the estimate after it, less the mean over all that could have come. That is
zero on average however wrong the estimate is. The cost of a decision is the fall of the estimate,
which stays level over `expert`'s own moves. Each estimate is a mean over what is unknown.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nwsim.ai.builtin.expert.search_state import is_small
from nwsim.engine import state
from nwsim.engine.driver import Driver
from nwsim.engine.loop import make_move
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.games.forecasts import SOURCES, Estimator
from nwsim.games.replay import PlayedGame

# How many ways the unknown is tried: at the start, and at each move after it. On a small box each
# estimate is a deep search, and there is less to guess.
GUESSES_AT_START, GUESSES, FEWER_IF_SMALL = 1000, 40, 10


class Decision(NamedTuple):
    """All that the team chose between one luck and the next, within a turn."""

    position: GameState
    moves: list[Move]
    cost: float
    is_computers: bool  # at a table with people


@dataclass
class Account:
    start: float
    luck: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SOURCES.values(), 0.0))
    decisions: list[Decision] = field(default_factory=list)
    chances: dict[int, float] = field(default_factory=dict)  # as each turn begins


def estimator_for(played: PlayedGame) -> Estimator:
    return Estimator(played._kit.tables, guesses=_guesses(played._kit.tables, GUESSES))


def account_of(played: PlayedGame, check_cancelled: Callable[[], None] = lambda: None) -> Account:
    estimator, steps = estimator_for(played), played._steps(played._open_start)
    position, move = next(steps)
    account = Account(chance_at_start(position))
    if _is_dealing(position.game):
        while _is_dealing(position.game):
            position, move = next(steps)
        account.luck["cards"] += estimator.of(position) - account.start
    chance, goes_on = estimator.of(position), False
    for after, next_move in steps:
        check_cancelled()
        assert move is not None
        account.chances.setdefault(position.game.turns, chance)
        reached = estimator.of(after)
        if position.is_question:
            if not goes_on:
                is_computers = played._is_computers_turn(position)
                account.decisions.append(Decision(position, [], 0.0, is_computers))
            so_far = account.decisions[-1]
            account.decisions[-1] = so_far._replace(
                moves=[*so_far.moves, move], cost=so_far.cost + chance - reached
            )
        elif position.game.phase != state.FALLING_QUIET:
            mean = sum(p * estimator.of(position.played(m)) for m, p in position.chances())
            account.luck[SOURCES[position.game.phase]] += reached - mean
        goes_on = position.is_question and after.game.turns == position.game.turns
        position, move, chance = after, next_move, reached
    account.chances.pop(0, None)
    return account


def _is_dealing(game: Game) -> bool:
    return game.moment == state.SET_UP and game.phase in (state.DRAWING, state.BURNING)


def _guesses(box: Tables, usual: int) -> int:
    return usual // FEWER_IF_SMALL if is_small(box) else usual


def chance_at_start(position: GameState) -> float:
    """The mean over many deals or guesses. They are the same for every game from one start."""
    box, rng, driver = position.kit.tables, np.random.default_rng(0), Driver()
    estimator = Estimator(box, guesses=_guesses(box, GUESSES_AT_START))
    if not _is_dealing(position.game):
        return estimator.of(position)
    pile = np.repeat(np.arange(position.game.card_kinds), position.game.pile)

    @cache
    def chance_after(cards: tuple[int, ...]) -> float:
        game = copy(position.game)
        for card in takewhile(lambda _: _is_dealing(game), cards):
            make_move(game, box, driver, card)
        return estimator.chance(game)

    if box.abilities:  # the order of the cards may matter, and some may burn others
        piles = (rng.permutation(pile).tolist() for _ in range(_guesses(box, GUESSES_AT_START)))
        return fmean(chance_after(tuple(each)) for each in piles)
    # Deals follow each other through a shuffled pile, so every card comes about equally often.
    size = box.heroes * box.opening_cards
    deals: list[list[int]] = []
    while len(deals) < _guesses(box, GUESSES_AT_START):
        shuffled = rng.permutation(pile)[: len(pile) // size * size]
        deals += (
            np.sort(shuffled.reshape(-1, box.heroes, box.opening_cards)).reshape(-1, size).tolist()
        )
    return fmean(chance_after(tuple(deal)) for deal in deals)
