"""Following the chance to win through a game, and putting each change down to its cause.

The luck of a move is the estimate after it, less the mean over all that could have come. That is
zero on average however wrong the estimate is. The cost of a decision is the fall of the estimate,
which stays level over `expert`'s own moves.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nwsim.ai.builtin.expert.search_state import is_small
from nwsim.engine import state
from nwsim.engine.driver import Driver
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.engine.stepping import make_move
from nwsim.games.forecasts import Estimator
from nwsim.games.replay import PlayedGame

SOURCES = {
    state.ROLLING: "step_die",
    state.THROWING: "power_dice",
    state.DRAWING: "cards",
    state.TURNING_UP: "monsters",
    state.SHOWING_TOKEN: "monsters",
}
DEALS, DEALS_IF_SMALL = 1000, 100  # on a small box, each estimate is a deep search


class Decision(NamedTuple):
    """All that the team chose between one luck and the next, within a turn."""

    position: GameState
    moves: list[Move]
    cost: float


@dataclass
class Account:
    start: float
    luck: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SOURCES.values(), 0.0))
    decisions: list[Decision] = field(default_factory=list)
    chances: dict[int, float] = field(default_factory=dict)  # as each turn begins


def account_of(played: PlayedGame, check_cancelled: Callable[[], None] = lambda: None) -> Account:
    estimator, steps = Estimator(played._kit.tables), played._steps()
    position, move = next(steps)
    is_dealt = not _is_dealing(position)
    account = Account(
        estimator.chance(position.game) if is_dealt else _before_the_deal(position, estimator)
    )
    while _is_dealing(position):
        position, move = next(steps)
    chance = estimator.chance(position.game)
    account.luck["cards"] += chance - account.start
    goes_on = False
    for after, next_move in steps:
        check_cancelled()
        assert move is not None
        account.chances.setdefault(position.game.turns, chance)
        reached = estimator.chance(after.game)
        if position.is_question:
            so_far = account.decisions.pop() if goes_on else Decision(position, [], 0.0)
            account.decisions.append(
                Decision(so_far.position, [*so_far.moves, move], so_far.cost + chance - reached)
            )
        else:
            mean = sum(p * estimator.chance(position.played(m).game) for m, p in position.chances())
            account.luck[SOURCES[position.game.phase]] += reached - mean
        goes_on = position.is_question and after.game.turns == position.game.turns
        position, move, chance = after, next_move, reached
    account.chances.pop(0, None)
    return account


def _is_dealing(position: GameState) -> bool:
    return position.game.moment == state.SET_UP and position.game.phase == state.DRAWING


def _before_the_deal(position: GameState, estimator: Estimator) -> float:
    """The mean over many deals. They are the same for every game on one box."""
    box, rng, driver = position.kit.tables, np.random.default_rng(0), Driver()
    pile = np.repeat(np.arange(state.CARD_KINDS), position.game.pile)

    @cache
    def chance_after(hands: tuple[int, ...]) -> float:
        game = copy(position.game)
        for card in hands:
            make_move(game, box, driver, card)  # a game that is over ignores it
        return estimator.chance(game)

    # Deals follow each other through a shuffled pile, so every card comes about equally often.
    size = box.heroes * box.opening_cards
    deals: list[list[int]] = []
    while len(deals) < (DEALS_IF_SMALL if is_small(box) else DEALS):
        shuffled = rng.permutation(pile)[: len(pile) // size * size]
        deals += (
            np.sort(shuffled.reshape(-1, box.heroes, box.opening_cards)).reshape(-1, size).tolist()
        )
    return fmean(chance_after(tuple(deal)) for deal in deals)
