"""Looking ahead, as far as effort goes: the best plan at a choice, and the mean over all luck."""

from numba import types

from nwsim.ai.builtin.expert.plans import list_plans, note_progress, share_kept, value_of
from nwsim.ai.builtin.expert.positions import (
    copy_position,
    game_of,
    material_key,
    mixed,
    plan_in,
    play,
    position_key,
)
from nwsim.ai.builtin.expert.search_state import LEVELS, SEARCH_ARGUMENTS, SearchState
from nwsim.ai.builtin.expert.shortlist import shortlist
from nwsim.engine import state
from nwsim.engine.actions import without_route
from nwsim.engine.luck import add_chance, list_luck
from nwsim.engine.rules.fights import power_on
from nwsim.engine.state import NO_POWER, POWER_KINDS, THROW_BITS, Game, awaits_luck
from nwsim.engine.tables import Tables
from nwsim.jit import each, kernel, rare_kernel, shared_kernel

MOST_TOKENS_TRIED = 4
# The budget that it takes to look past each.
THROW_COST, DRAW_COST, ROLL_COST, NEVER = 6, 7, 8, 999
ROOT_2 = 2**0.5
LEAST_DOUBT = 0.0004  # in log odds, with no budget


@kernel
def _without_misses(game: Game, box: Tables, throw: int) -> int:
    """One throw for all that remove the same tokens."""
    location, dice = game.position[game.active], box.dice[game.active]
    hits = kept = 0
    for power in each(game.powers_at[location]):
        shown = 0
        for die in range(dice):
            shown += power_on(throw, die) == power
        for _ in range(min(shown, game.tokens[location, power])):
            kept |= power << hits * THROW_BITS
            hits += 1
    for die in range(hits, dice):
        kept |= NO_POWER << die * THROW_BITS
    return kept


@rare_kernel
def distinct_luck(game: Game, box: Tables, search: SearchState, level: int) -> int:
    """Fills a level of `search._lucks` and `search._luck_chances`, and returns how many."""
    moves, chances = search._lucks[level], search._luck_chances[level]
    listed = list_luck(game, box, moves, chances)
    if game.phase != state.THROWING:
        return listed
    count = 0
    for item in range(listed):
        throw = _without_misses(game, box, moves[item])
        count = add_chance(moves, chances, count, throw, chances[item])
    return count


@kernel
def has_estimate(game: Game) -> bool:
    """Whether the network knows this kind of position: luck, a turn's start, or a card drawn."""
    if game.phase >= state.ROLLING:
        return game.phase != state.SHOWING_TOKEN
    return game.moment == state.TURN_START or game.moment == state.AFTER_DRAW


@kernel
def _steps_in(ratio: float) -> int:
    """The budget that is spent when effort is divided by this ratio. See `SearchState._budget`."""
    steps = 1
    while ratio > 1.2 * ROOT_2:
        ratio, steps = ratio / ROOT_2, steps + 1
    return steps


@kernel
def _cost(game: Game, box: Tables) -> int:
    if game.phase == state.THROWING:
        return THROW_COST
    if game.phase == state.DRAWING:
        return DRAW_COST
    if game.phase != state.TURNING_UP:
        return ROLL_COST
    if box.tokens_each > MOST_TOKENS_TRIED:
        return NEVER
    kinds = 0
    for power in range(POWER_KINDS):
        kinds += game.unseen_tokens[power] > 0
    return max(box.tokens_each * _steps_in(kinds), THROW_COST)


@kernel
def _contenders(search: SearchState, level: int, count: int, budget: int) -> int:
    """How many plans come so near the best that the network may have their order wrong."""
    best = plan_in(search, level, 0).value
    doubt = LEAST_DOUBT * (1 << budget // 2) * best * (1 - best)
    while plan_in(search, level, count - 1).value < best - doubt:
        count -= 1
    return count


@shared_kernel(types.float64(*SEARCH_ARGUMENTS, types.int64, types.int64))
def look_ahead(game: Game, box: Tables, search: SearchState, level: int, budget: int) -> float:
    """The chance to win from any position after set-up."""
    may_stop, material = has_estimate(game), material_key(game)
    if game.phase == state.OVER or (may_stop and budget < _cost(game, box)):
        return value_of(game, box, search, material)
    near_the_limit = max(game.turns + LEVELS - state.MAX_TURNS, 0)
    key = mixed(position_key(game, material), near_the_limit << 8 | budget)
    for hero in range(game.heroes if box.revive_after else 0):
        key = mixed(key, game.dead_turns[hero])
    entry = key >> 32 & len(search._values) - 1
    if may_stop and search._value_keys[entry] == key:
        return search._values[entry]
    value = 0.0
    if awaits_luck(game):
        trial = game_of(plan_in(search, level, 0))  # a level of luck has no plans
        for item in range(distinct_luck(game, box, search, level)):
            chance = search._luck_chances[level, item]
            copy_position(trial, game, box)
            play(trial, box, search, search._lucks[level, item])
            left = budget - _steps_in(1 / chance)
            value += chance * look_ahead(trial, box, search, level + 1, left)
    else:
        count = list_plans(game, box, search, level)
        contenders = _contenders(search, level, count, budget) if budget >= THROW_COST else 0
        value = 0.0 if contenders else plan_in(search, level, 0).value
        for place in range(contenders):
            plan = plan_in(search, level, place)
            end = game_of(plan)
            spent = 0 if contenders == 1 and awaits_luck(end) else _steps_in(contenders)
            kept = share_kept(game, plan.first_action)
            value = max(value, kept * look_ahead(end, box, search, level + 1, budget - spent))
    if may_stop:  # the key leaves out details of the moments in between
        search._value_keys[entry], search._values[entry] = key, value
    return value


@shared_kernel(types.int64(*SEARCH_ARGUMENTS))
def best_action(game: Game, box: Tables, search: SearchState) -> int:
    if shortlist(game, box, search, 0, True) == 1:
        return search._options[0, 0]
    note_progress(game, search)
    count = list_plans(game, box, search, 0)
    choice = plan_in(search, 0, 0).first_action
    if search._budget >= THROW_COST and search._impatience == 0:
        contenders, disputed, best = _contenders(search, 0, count, search._budget), False, -1.0
        for place in range(contenders):
            other = plan_in(search, 0, place).first_action
            disputed |= without_route(other) != without_route(choice)
        if not disputed:
            contenders = 0
        for place in range(contenders):
            plan = plan_in(search, 0, place)
            value = look_ahead(game_of(plan), box, search, 1, search._budget)
            value *= share_kept(game, plan.first_action)
            if value > best:
                best, choice = value, plan.first_action
    # With more effort, or pushed to get on, it may think otherwise at the next fork.
    return choice if search._budget == 0 and search._impatience == 0 else without_route(choice)
