"""The chance to win from any position, if `expert` plays on.

`expert` answers every question up to the next luck, and only there is the position weighed. So the
chance stays exactly the same over each of its own moves.

The network has learned to rank plans, on other boxes. A linear *head* turns its log odds and the
team's features into a true chance. `ai.forecasting` fits one to the box at hand, and `expert` does
not use it to play.
"""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numba import types

from nwsim.ai.builtin.expert.layers import TEAM_FEATURES, TEAM_IN
from nwsim.ai.builtin.expert.network import chance_from, describe_team, log_odds_of
from nwsim.ai.builtin.expert.positions import copy_position, material_key, play, spare_game
from nwsim.ai.builtin.expert.search import MOST_TOKENS_TRIED, best_action, look_ahead
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine import state
from nwsim.engine.luck import below, leap, list_luck, move_at
from nwsim.engine.machine import NO_MOVE
from nwsim.engine.rules.setup import hand_over
from nwsim.engine.state import BANDAGE, NIGHTWATCH, POWER_KINDS, Game
from nwsim.engine.tables import MOST_THROWS, TABLES, Tables
from nwsim.jit import (
    Entry,
    Floats,
    Inline,
    Ints,
    Struct,
    StructType,
    each,
    has,
    kernel,
    rare_kernel,
)
from nwsim.jit.pointers import struct_finder
from nwsim.jit.structs import address_of

MOST_TURNS_AHEAD = 6  # a team that may wait need never come to any luck
MONSTERS_SAMPLED = 200  # of a monster with too many tokens to try them all
LUCKS_AHEAD = 3  # how far an ending that nothing can avert is seen
HEAD_RANGE = 8.0  # in log odds; beyond it, there is nothing to fit a head to
# The head's inputs: 1, the log odds, those within the range, how far those lie from each bend,
# and the team's features.
CONSTANT, LOG_ODDS, WITHIN_RANGE, FIRST_BEND = range(4)
BENDS = (-4.0, -2.0, 0.0, 2.0, 4.0)
TEAM = FIRST_BEND + len(BENDS)
INPUTS = TEAM + TEAM_FEATURES
UNFITTED = tuple(float(item == LOG_ODDS) for item in range(INPUTS))  # leaves the odds as they are


class Forecast(Struct):
    """All that it takes to weigh positions of one box. Each thread needs its own."""

    search: int  # the address of a SearchState
    head: Annotated[Floats, Inline(INPUTS, dtype=np.float64)]
    inputs: Annotated[Floats, Inline(INPUTS, dtype=np.float64)]  # of the position last weighed
    lucks: Annotated[Ints, Inline(LUCKS_AHEAD, MOST_THROWS)]
    luck_chances: Annotated[Floats, Inline(MOST_THROWS, dtype=np.float64)]


forecast_at, search_at = struct_finder(Forecast), struct_finder(SearchState)


def forecast_for(
    box: Tables, head: Sequence[float] = UNFITTED, learned: bytes = b"", effort: int = 1
) -> Forecast:
    forecast, search = Forecast(), SearchState()
    search.effort = effort
    search._prepare(box, learned)
    vars(forecast)["kept_alive"] = search
    forecast.search, forecast.head = address_of(search), np.array(head)
    return forecast


@kernel
def _cards_left(game: Game, box: Tables, card: int) -> int:
    """That the team may yet play."""
    can_come = (box.draw_chance > 0 or game.has_abilities) and not has(box.duds, card)
    in_pile = min(game.pile[card], game.pile_size)  # a typed pile leaves unknown which cards
    return game.held[card] + (in_pile if can_come else 0)


@rare_kernel
def is_hopeless(game: Game, box: Tables) -> bool:
    """Whether some token shows that no die and no card can ever take."""
    may_revive = box.revive_after != 0 or _cards_left(game, box, BANDAGE) > 0
    for ability in range(box.abilities):
        if box.effects[ability, state.STRIKES] > 0 and not has(game.spent, ability):
            return False
        may_revive |= box.effects[ability, state.LIVES] > 0
    beyond_dice = (1 << POWER_KINDS) - 1
    for hero in range(game.heroes):
        if may_revive or game.lives[hero] > 0:
            beyond_dice &= ~box.dice_powers[hero]
    for power in each(beyond_dice):
        showing = most = 0
        for location in each(game.face_up):
            showing += game.tokens[location, power]
            most = max(most, game.tokens[location, power])
        if showing > _cards_left(game, box, power) + most * _cards_left(game, box, NIGHTWATCH):
            return True
    return False


@kernel
def is_weighed(game: Game) -> bool:
    """Whether it waits for the kind of luck before which a chance is taken."""
    is_luck = state.awaits_luck(game) and game.phase != state.SHOWING_TOKEN
    return is_luck and game.moment != state.SET_UP


@rare_kernel
def weigh(game: Game, box: Tables, forecast: Forecast) -> float:
    """For a position that the network knows. Unless it is 0 or 1, this fills `forecast.inputs`."""
    if game.phase == state.OVER:
        return 1.0 if game.outcome == state.WIN else 0.0
    if is_hopeless(game, box):
        return 0.0
    search, inputs = search_at(forecast.search), forecast.inputs
    if search._is_small:
        found = look_ahead(game, box, search, 0, search._budget)
        if not 0 < found < 1:
            return min(found, 1.0)
        log_odds = math.log(found / (1 - found))
    else:
        log_odds = log_odds_of(game, box, search, material_key(game))
    within = min(max(log_odds, -HEAD_RANGE), HEAD_RANGE)
    inputs[CONSTANT], inputs[LOG_ODDS], inputs[WITHIN_RANGE] = 1.0, log_odds, within
    for item in range(FIRST_BEND, TEAM):
        inputs[item] = abs(within - BENDS[item - FIRST_BEND]) / 2
    describe_team(game, box, search)
    for feature in range(TEAM_FEATURES):
        inputs[TEAM + feature] = search._activations[TEAM_IN + feature]
    corrected = 0.0
    for item in range(INPUTS):
        corrected += forecast.head[item] * inputs[item]
    return chance_from(corrected)


@rare_kernel
def _after_luck(game: Game, box: Tables, search: SearchState, luck: int) -> None:
    play(game, box, search, luck)
    if game.phase < state.ROLLING:
        play_up_to_luck(game, box, search)


@rare_kernel
def _mean_over_tokens(
    game: Game, box: Tables, forecast: Forecast, shown: int, last: int, alike: int
) -> float:
    """Tokens are shown in the order of their powers, and weighed by how many orders there are.

    `shown` have been shown so far, and `alike` of them have the `last` power.
    """
    if game.phase != state.SHOWING_TOKEN:
        return weigh(game, box, forecast)
    search = search_at(forecast.search)
    mean, trial = 0.0, spare_game(search, shown + 1)
    for power in range(last, POWER_KINDS):
        if game.unseen_tokens[power] > 0:
            same = alike + 1 if power == last else 1
            share = game.unseen_tokens[power] / game.unseen_token_total * (shown + 1) / same
            copy_position(trial, game, box)
            _after_luck(trial, box, search, power)
            mean += share * _mean_over_tokens(trial, box, forecast, shown + 1, power, same)
    return mean


@kernel
def _mean_over_sampled_tokens(game: Game, box: Tables, forecast: Forecast) -> float:
    """Every position gets the same random numbers."""
    search = search_at(forecast.search)
    mean, stream, sample = 0.0, 0, spare_game(search, 1)
    for _ in range(MONSTERS_SAMPLED):
        copy_position(sample, game, box)
        while sample.phase == state.SHOWING_TOKEN:
            stream = leap(stream, 1)
            place = below(stream, sample.unseen_token_total)
            _after_luck(sample, box, search, move_at(sample, box, state.SHOWING_TOKEN, place))
        mean += weigh(sample, box, forecast) / MONSTERS_SAMPLED
    return mean


@kernel
def play_up_to_luck(game: Game, box: Tables, search: SearchState) -> None:
    play(game, box, search, NO_MOVE)
    # The search may also be playing a real game. Its patience there must neither count nor change.
    progress_key, progress_turn = search._progress_key, search._progress_turn
    search._progress_key, last_turn = -1, game.turns + MOST_TURNS_AHEAD
    while game.phase < state.ROLLING and game.turns < last_turn:
        play(game, box, search, best_action(game, box, search))
    search._progress_key, search._progress_turn = progress_key, progress_turn


@rare_kernel
def _must_end(game: Game, box: Tables, forecast: Forecast, is_won: bool, level: int) -> bool:
    """Whether the game soon ends in this way, whatever luck brings."""
    if game.phase == state.OVER:
        return (game.outcome == state.WIN) == is_won
    if is_hopeless(game, box):
        return not is_won
    if level == LUCKS_AHEAD or game.phase < state.ROLLING:
        return False
    search = search_at(forecast.search)
    trial = spare_game(search, level + 1)
    for item in range(list_luck(game, box, forecast.lucks[level], forecast.luck_chances)):
        copy_position(trial, game, box)
        _after_luck(trial, box, search, forecast.lucks[level, item])
        if not _must_end(trial, box, forecast, is_won, level + 1):
            return False
    return True


@rare_kernel
def chance_to_win(game: Game, box: Tables, forecast: Forecast) -> float:
    """The game is not changed."""
    if game.phase == state.OVER:
        return 1.0 if game.outcome == state.WIN else 0.0
    if game.moment == state.SET_UP and game.phase != state.LAY_TILE:
        raise ValueError("there is no estimate until the opening cards are dealt")
    search = search_at(forecast.search)
    ahead = spare_game(search, 0)
    copy_position(ahead, game, box)
    hand_over(ahead, box, 0)
    play_up_to_luck(ahead, box, search)
    if not search._is_small:  # or else `weigh` looks further ahead than this
        if _must_end(ahead, box, forecast, False, 0):
            return 0.0
        if ahead.face_down == 0 and _must_end(ahead, box, forecast, True, 0):
            return 1.0
    if (
        ahead.phase == state.SHOWING_TOKEN
        and box.tokens_each - ahead.tokens_left[ahead.position[ahead.active]] > MOST_TOKENS_TRIED
    ):
        chance = _mean_over_sampled_tokens(ahead, box, forecast)
    else:
        chance = _mean_over_tokens(ahead, box, forecast, 0, 0, 0)
    return min(chance, 1.0)  # the shares of luck may add up to a hair more


def _estimate(game: Game, box: Tables, forecast: Forecast) -> float:
    return chance_to_win(game, box, forecast)


estimate_chance = Entry(
    _estimate, types.float64(StructType(Game, writable=False), TABLES, StructType(Forecast))
)
