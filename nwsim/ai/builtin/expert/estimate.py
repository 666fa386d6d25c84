"""The chance to win from any position, if `expert` plays on.

`expert` answers every question up to the next luck, and only there is the position weighed. So the
chance stays exactly the same over each of its own moves.

The network has learned to rank plans, and is too hopeful in some kinds of position. A linear head
corrects its log odds from the team's features. `expert` does not use the head to play.
"""

from numba import types

from nwsim.ai.builtin.expert.layers import TEAM_FEATURES, TEAM_IN
from nwsim.ai.builtin.expert.network import chance_from, describe_team, log_odds_of
from nwsim.ai.builtin.expert.plans import value_of
from nwsim.ai.builtin.expert.positions import copy_position, material_key, play, spare_game
from nwsim.ai.builtin.expert.search import MOST_TOKENS_TRIED, best_action, look_ahead
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine import state
from nwsim.engine.luck import below, leap, move_at
from nwsim.engine.machine import NO_MOVE
from nwsim.engine.rules.setup import hand_over
from nwsim.engine.state import POWER_KINDS, Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, StructType, kernel, rare_kernel

HEAD_RANGE = 8.0  # in log odds; beyond it, there was nothing to fit the head to
MOST_TURNS_AHEAD = 6  # a team that may wait need never come to any luck
MONSTERS_SAMPLED = 200  # of a monster with too many tokens to try them all


@kernel
def describe_for_head(game: Game, box: Tables, search: SearchState) -> float:
    """Returns the network's log odds, and leaves the team's features in `search._activations`."""
    log_odds = log_odds_of(game, box, search, material_key(game))
    describe_team(game, box, search)
    return log_odds


@rare_kernel
def _weigh(game: Game, box: Tables, search: SearchState) -> float:
    """For a position that the network knows."""
    if search._is_small:
        return look_ahead(game, box, search, 0, search._budget)
    if game.phase == state.OVER:
        return value_of(game, box, search, 0)
    log_odds, head = describe_for_head(game, box, search), search._head
    sure = min(max(log_odds, -HEAD_RANGE), HEAD_RANGE)
    shift = head[0] + head[1] * sure + head[2] * abs(sure)
    for feature in range(TEAM_FEATURES):
        weight = head[3 + feature] + head[3 + TEAM_FEATURES + feature] * sure
        shift += weight * search._activations[TEAM_IN + feature]
    return chance_from(log_odds + shift)


@rare_kernel
def _show_token(game: Game, box: Tables, search: SearchState, power: int) -> None:
    play(game, box, search, power)
    if game.phase < state.ROLLING:  # cards may come before the throw
        play_up_to_luck(game, box, search)


@rare_kernel
def _mean_over_tokens(
    game: Game, box: Tables, search: SearchState, shown: int, last: int, alike: int
) -> float:
    """Tokens are shown in the order of their powers, and weighed by how many orders there are.

    `shown` have been shown so far, and `alike` of them have the `last` power.
    """
    if game.phase != state.SHOWING_TOKEN:
        return _weigh(game, box, search)
    mean, trial = 0.0, spare_game(search, shown + 1)
    for power in range(last, POWER_KINDS):
        if game.unseen_tokens[power] > 0:
            same = alike + 1 if power == last else 1
            share = game.unseen_tokens[power] / game.unseen_token_total * (shown + 1) / same
            copy_position(trial, game, box)
            _show_token(trial, box, search, power)
            mean += share * _mean_over_tokens(trial, box, search, shown + 1, power, same)
    return mean


@kernel
def _mean_over_sampled_tokens(game: Game, box: Tables, search: SearchState) -> float:
    """Every position gets the same random numbers."""
    mean, stream, sample = 0.0, 0, spare_game(search, 1)
    for _ in range(MONSTERS_SAMPLED):
        copy_position(sample, game, box)
        while sample.phase == state.SHOWING_TOKEN:
            stream = leap(stream, 1)
            place = below(stream, sample.unseen_token_total)
            _show_token(sample, box, search, move_at(sample, box, state.SHOWING_TOKEN, place))
        mean += _weigh(sample, box, search) / MONSTERS_SAMPLED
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
def chance_to_win(game: Game, box: Tables, search: SearchState) -> float:
    """The game is not changed."""
    if game.phase == state.OVER:
        return 1.0 if game.outcome == state.WIN else 0.0
    if game.moment == state.SET_UP and game.phase != state.LAY_TILE:
        raise ValueError("there is no estimate until the opening cards are dealt")
    ahead = spare_game(search, 0)
    copy_position(ahead, game, box)
    hand_over(ahead, box, 0)
    play_up_to_luck(ahead, box, search)
    if (
        ahead.phase == state.SHOWING_TOKEN
        and box.tokens_each - ahead.tokens_left[ahead.position[ahead.active]] > MOST_TOKENS_TRIED
    ):
        chance = _mean_over_sampled_tokens(ahead, box, search)
    else:
        chance = _mean_over_tokens(ahead, box, search, 0, 0, 0)
    return min(chance, 1.0)  # the shares of luck may add up to a hair more


def _estimate(game: Game, box: Tables, search: SearchState) -> float:
    return chance_to_win(game, box, search)


estimate_chance = Entry(
    _estimate, types.float64(StructType(Game, writable=False), TABLES, StructType(SearchState))
)
