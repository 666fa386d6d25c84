"""Plans: all that the team can do before luck, or the next hero, has its say."""

from numba import types

from nwsim.ai.builtin.expert.network import estimate
from nwsim.ai.builtin.expert.positions import (
    copy_position,
    exchange_games,
    fork_in,
    game_of,
    material_key,
    mixed,
    plan_in,
    play,
    position_key,
)
from nwsim.ai.builtin.expert.search_state import (
    FORKS,
    PLANS_KEPT,
    SEARCH_ARGUMENTS,
    SEEN_KEPT,
    SearchState,
)
from nwsim.ai.builtin.expert.shortlist import shortlist, weighs_tiles
from nwsim.ai.hands import worth_a_visit
from nwsim.ai.helpers import random_fraction
from nwsim.ai.routes import steps_to_nearest
from nwsim.engine import state
from nwsim.engine.actions import WAIT
from nwsim.engine.state import CROSSROAD, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, has, kernel, shared_kernel

MOST_POSITIONS = 1500  # a big die on a dense board has millions of walks
PATIENCE = 30  # turns in which nothing happens
WAITING_KEEPS = 0.9995  # of the chance to win; or a team might wait for ever


@kernel
def value_of(game: Game, box: Tables, search: SearchState, material: int) -> float:
    """The network's estimate, unless the game is over."""
    if game.phase == state.OVER:
        return 1.0 if game.outcome == state.WIN else 0.0
    key = position_key(game, material)
    entry = key >> 32 & len(search._values) - 1
    if search._value_keys[entry] != key:
        search._value_keys[entry] = key
        search._values[entry] = estimate(game, box, search, material)
    return search._values[entry]


@kernel
def share_kept(root: Game, first: int) -> float:
    """Of the value of a plan that starts with this action."""
    return WAITING_KEEPS if first == WAIT and root.lives[root.active] > 0 else 1.0


@kernel
def note_progress(game: Game, search: SearchState) -> None:
    """With no draws or with waiting, time is free, and a team has to be pushed to get on."""
    key = (game.pile_size << 8 | game.tokens_showing) << 8 | count_bits(game.face_down)
    if key != search._progress_key:
        search._progress_key, search._progress_turn = key, game.turns
    search._impatience = max(game.turns - search._progress_turn - PATIENCE, 0) * 0.002


@kernel
def _progress(root: Game, end: Game, box: Tables, first: int) -> float:
    hero = root.active
    targets = end.face_down | worth_a_visit(end, hero)
    if end.phase == state.OVER:
        return 1.0 if end.outcome == state.WIN else -2.0
    if end.tokens_showing < root.tokens_showing:
        return 1.0
    if end.turns == root.turns and state.TURNING_UP <= end.phase <= state.THROWING:
        return 1.0 if has(targets, end.position[hero]) else -2.0
    steps = steps_to_nearest(box, end.layout, end.position[hero], targets)
    revived = count_bits(end.alive) > count_bits(root.alive)
    return (1.0 if revived else 0.0) - steps / (steps + 10) - (1.0 if first == WAIT else 0.0)


@kernel
def _keep(
    root: Game, box: Tables, search: SearchState, level: int, kept: int, first: int, value: float
) -> int:
    """Sorts the plan that was being tried in among the best. Returns how many are kept now."""
    value *= share_kept(root, first)
    search._best_value = max(search._best_value, value)
    plan, place, rank = plan_in(search, level, kept), kept, value
    if search._noise > 0:
        spread = search._noise * value * (1 - value)
        rank += spread * (random_fraction(search) - random_fraction(search))
    if search._impatience > 0:
        rank += search._impatience * _progress(root, game_of(plan), box, first)
    while place > 0 and plan_in(search, level, place - 1).rank < rank:
        worse = plan_in(search, level, place - 1)
        exchange_games(plan, worse)
        plan.first_action, plan.value, plan.rank = worse.first_action, worse.value, worse.rank
        plan, place = worse, place - 1
    plan.first_action, plan.value, plan.rank = first, value, rank
    return min(kept + 1, PLANS_KEPT if search._budget else 1)  # only a deeper look needs the others


@kernel
def _is_new(game: Game, box: Tables, search: SearchState, material: int, ends: bool) -> bool:
    """Whether no other order of the same actions has led here in this listing."""
    key = mixed(position_key(game, material), search._seen[SEEN_KEPT])
    if not ends:
        key = mixed(key, game.unpaid if game.phase == state.WHO_PAYS else 0)
        key = mixed(key, game.way_back != 0 if box.turn_back else game.way_back)
    for entry in range(key >> 32, (key >> 32) + SEEN_KEPT):
        found = search._seen[entry & SEEN_KEPT - 1]
        if (found ^ search._seen[SEEN_KEPT]) & 0xFFFFF:  # left over from an earlier listing
            search._seen[entry & SEEN_KEPT - 1] = key << 20 | search._seen[SEEN_KEPT] & 0xFFFFF
            return True
        if found >> 20 == key << 20 >> 20:
            break
    return False


@kernel
def _cards_and_lives(game: Game) -> int:
    """Without luck or abilities, the material changes only if this does. A key takes longer."""
    counts = 0
    for hero in range(game.heroes):
        counts += game.hand_size[hero] << 16 | game.lives[hero]
    return counts


@kernel
def _begin_listing(search: SearchState) -> None:
    search._best_value = 0.0
    search._seen[SEEN_KEPT] += 1
    if search._seen[SEEN_KEPT] > 0xFFFFF:
        for entry in range(SEEN_KEPT):
            search._seen[entry] = 0
        search._seen[SEEN_KEPT] = 1


@shared_kernel(types.int64(*SEARCH_ARGUMENTS, types.int64))
def list_plans(root: Game, box: Tables, search: SearchState, level: int) -> int:
    """Keeps the best plans of this level, in order, and returns how many."""
    _begin_listing(search)
    listed, game = search._options, game_of(plan_in(search, level, 0))
    first = depth = kept = tried = 0
    material = counts = -1
    copy_position(game, root, box)
    if not weighs_tiles(root, box, search):  # the rules then skip the questions on tiles
        game.forgone |= bit(state.TURNING_TILES)
        game.refused |= bit(state.TURNING_TILES)
    while True:
        if game.phase == state.THROWING and game.tokens_removed > 0 and search._budget == 0:
            # The network takes every throw for a risk. This one is none, so count on a miss.
            play(game, box, search, state.BLANK_THROW)
        if game.phase == state.FALLING_QUIET:  # no luck decides what a timer does
            play(game, box, search, 0)
            continue
        ends = game.phase >= state.ROLLING or game.turns != root.turns
        may_turn = game.held[CROSSROAD] == root.held[CROSSROAD]  # once a plan is enough
        count = 0 if ends else shortlist(game, box, search, depth, may_turn)
        if count == 1 or (count > 1 and (depth == FORKS - 1 or (tried > MOST_POSITIONS))):
            first = first or listed[depth, 0]
            play(game, box, search, listed[depth, 0])
            continue

        tried += 1
        if _cards_and_lives(game) != counts or game.has_abilities:
            material, counts = material_key(game), _cards_and_lives(game)
        is_new = tried > MOST_POSITIONS or _is_new(game, box, search, material, ends)
        if is_new and ends:
            value = value_of(game, box, search, material)
            kept = _keep(root, box, search, level, kept, first, value)
        elif is_new:
            fork = fork_in(search, depth)
            exchange_games(fork, plan_in(search, level, kept))
            fork.first_action, fork.options_left = first, count
            fork.material, fork.counts = material, counts
            depth += 1
        if depth == 0:
            return kept

        plan, fork = plan_in(search, level, kept), fork_in(search, depth - 1)
        fork.options_left -= 1
        action = listed[depth - 1, fork.options_left]
        if fork.options_left > 0:
            copy_position(game_of(plan), game_of(fork), box)
        else:  # the last option takes over the fork's own game
            exchange_games(plan, fork)
            depth -= 1
        game, first = game_of(plan), fork.first_action or action
        material, counts = fork.material, fork.counts
        play(game, box, search, action)
