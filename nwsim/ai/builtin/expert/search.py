"""Looking ahead, as far as effort goes: the best plan at a choice, and the mean over all luck."""

from nwsim.ai.builtin.expert.chances import list_luck
from nwsim.ai.builtin.expert.keys import material_key, mixed, position_key
from nwsim.ai.builtin.expert.mind import LEVELS, Mind
from nwsim.ai.builtin.expert.plans import (
    END,
    FIRST_ACTION,
    VALUE,
    drop_plans,
    list_plans,
    note_progress,
    share_kept,
    value_of,
)
from nwsim.ai.builtin.expert.shortlist import shortlist
from nwsim.ai.builtin.expert.spares import awaits_luck, borrow, give_back, play
from nwsim.engine import state
from nwsim.engine.state import POWER_KINDS, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import kernel, rare_kernel

MOST_TOKENS_TRIED = 4
# The reach that it takes to look past each.
THROW_PRICE, DRAW_PRICE, ROLL_PRICE, NEVER = 6, 7, 8, 999
ROOT_2 = 2**0.5
LEAST_DOUBT = 0.0004  # in log odds, with no reach


@kernel
def has_estimate(game: Game) -> bool:
    """Whether the network knows this kind of position: luck, a turn's start, or a card drawn."""
    if game.phase >= state.ROLLING:
        return game.phase != state.SHOWING_TOKEN
    return game.moment == state.TURN_START or game.moment == state.AFTER_DRAW


@kernel
def _steps_in(ratio: float) -> int:
    """The reach that is spent when effort is divided by this ratio. See `Mind._reach`."""
    steps = 1
    while ratio > 1.2 * ROOT_2:
        ratio, steps = ratio / ROOT_2, steps + 1
    return steps


@kernel
def _price(game: Game, box: Tables) -> int:
    if game.phase == state.THROWING:
        return THROW_PRICE
    if game.phase == state.DRAWING:
        return DRAW_PRICE
    if game.phase != state.TURNING_UP:
        return ROLL_PRICE
    if box.tokens_each > MOST_TOKENS_TRIED:
        return NEVER
    kinds = 0
    for power in range(POWER_KINDS):
        kinds += game.unseen_tokens[power] > 0
    return max(box.tokens_each * _steps_in(kinds), THROW_PRICE)


@kernel
def _contenders(mind: Mind, level: int, count: int, reach: int) -> int:
    """How many plans come so near the best that the network may have their order wrong."""
    best = mind._plan_values[level, 0, VALUE]
    doubt = LEAST_DOUBT * (1 << reach // 2) * best * (1 - best)
    while mind._plan_values[level, count - 1, VALUE] < best - doubt:
        count -= 1
    return count


@rare_kernel
def look_ahead(game: Game, box: Tables, mind: Mind, level: int, reach: int) -> float:
    """The chance to win from any position after set-up."""
    may_stop, material = has_estimate(game), material_key(game)
    if game.phase == state.OVER or (may_stop and reach < _price(game, box)):
        return value_of(game, box, mind, material)
    near_the_limit = max(game.turns + LEVELS - state.MAX_TURNS, 0)
    key = mixed(position_key(game, material), near_the_limit << 8 | reach)
    entry = key >> 32 & len(mind._values) - 1
    if may_stop and mind._value_keys[entry] == key:
        return mind._values[entry]
    value = 0.0
    if awaits_luck(game):
        for item in range(list_luck(game, box, mind, level)):
            spare, chance = borrow(game, box, mind), mind._luck_chances[level, item]
            play(spare, box, mind, mind._lucks[level, item])
            left = reach - _steps_in(1 / chance)
            value += chance * look_ahead(game_at(spare), box, mind, level + 1, left)
            give_back(mind, spare)
    else:
        count = list_plans(game, box, mind, level)
        contenders = _contenders(mind, level, count, reach) if reach >= THROW_PRICE else 0
        value = 0.0 if contenders else mind._plan_values[level, 0, VALUE]
        for plan in range(contenders):
            end = game_at(mind._plans[level, plan, END])
            spent = 0 if contenders == 1 and awaits_luck(end) else _steps_in(contenders)
            kept = share_kept(game, mind._plans[level, plan, FIRST_ACTION])
            value = max(value, kept * look_ahead(end, box, mind, level + 1, reach - spent))
        drop_plans(mind, level, count)
    if may_stop:  # the key leaves out details of the moments in between
        mind._value_keys[entry], mind._values[entry] = key, value
    return value


@kernel
def best_action(game: Game, box: Tables, mind: Mind) -> int:
    if shortlist(game, box, mind, mind._options[0], True) == 1:
        return mind._options[0, 0]
    note_progress(game, mind)
    count = list_plans(game, box, mind, 0)
    choice = mind._plans[0, 0, FIRST_ACTION]
    if mind._reach >= THROW_PRICE and mind._impatience == 0:
        contenders, disputed, best = _contenders(mind, 0, count, mind._reach), False, -1.0
        for plan in range(contenders):
            disputed |= mind._plans[0, plan, FIRST_ACTION] != choice
        for plan in range(contenders if disputed else 0):
            value = look_ahead(game_at(mind._plans[0, plan, END]), box, mind, 1, mind._reach)
            value *= share_kept(game, mind._plans[0, plan, FIRST_ACTION])
            if value > best:
                best, choice = value, mind._plans[0, plan, FIRST_ACTION]
    drop_plans(mind, 0, count)
    return choice
