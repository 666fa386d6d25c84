"""Looking ahead, as far as effort goes: the best plan at a choice, and the mean over all luck."""

from nwsim.ai.builtin.expert.chances import list_luck
from nwsim.ai.builtin.expert.keys import material_key, mixed, position_key
from nwsim.ai.builtin.expert.mind import LEVELS, VALUES_KEPT, Mind
from nwsim.ai.builtin.expert.plans import (
    END,
    FIRST_ACTION,
    VALUE,
    drop_plans,
    list_plans,
    note_progress,
    value_of,
)
from nwsim.ai.builtin.expert.shortlist import shortlist
from nwsim.ai.builtin.expert.spares import awaits_luck, borrow, give_back, play
from nwsim.engine import state
from nwsim.engine.jit import kernel, rare_kernel
from nwsim.engine.state import POWER_KINDS, Game, game_at
from nwsim.engine.tables import Tables

MOST_TOKENS_TRIED = 4
DEEPEST = LEVELS - MOST_TOKENS_TRIED - 4
# About how many positions it takes to look past each.
THROW_PRICE, DRAW_PRICE, ROLL_PRICE = 8, 12, 16


@kernel
def has_estimate(game: Game) -> bool:
    """Whether the network knows this kind of position: luck, a turn's start, or a card drawn."""
    if game.phase >= state.ROLLING:
        return game.phase != state.SHOWING_TOKEN
    return game.moment == state.TURN_START or game.moment == state.AFTER_DRAW


@kernel
def _price(game: Game, box: Tables) -> float:
    if game.phase == state.THROWING:
        return THROW_PRICE
    if game.phase == state.DRAWING:
        return DRAW_PRICE
    if game.phase != state.TURNING_UP:
        return ROLL_PRICE
    if box.tokens_each > MOST_TOKENS_TRIED:
        return 1e9
    kinds, price = 0, 1
    for power in range(POWER_KINDS):
        kinds += game.unseen_tokens[power] > 0
    for _ in range(box.tokens_each):
        price *= kinds
    return max(price, THROW_PRICE)


@kernel
def _contenders(mind: Mind, level: int, count: int, doubt: float) -> int:
    """How many plans come so near the best that the network may have their order wrong."""
    best = mind._plan_values[level, 0, VALUE]
    while mind._plan_values[level, count - 1, VALUE] < best - doubt * best * (1 - best):
        count -= 1
    return count


@rare_kernel
def look_ahead(game: Game, box: Tables, mind: Mind, level: int, effort: float) -> float:
    """The chance to win from any position after set-up."""
    may_stop = has_estimate(game)
    if game.phase == state.OVER or (may_stop and (effort < _price(game, box) or level > DEEPEST)):
        return value_of(game, box, mind, material_key(game))
    value = 0.0
    if awaits_luck(game):
        for item in range(list_luck(game, box, mind, level)):
            spare, chance = borrow(game, box, mind), mind._luck_chances[level, item]
            play(spare, box, mind, mind._lucks[level, item])
            share = effort * min(chance, 0.8)
            value += chance * look_ahead(game_at(spare), box, mind, level + 1, share)
            give_back(mind, spare)
        return value
    count = list_plans(game, box, mind, level)
    if effort < THROW_PRICE:
        value = mind._plan_values[level, 0, VALUE]
    else:
        contenders = _contenders(mind, level, count, mind.inner_doubt)
        for plan in range(contenders):
            end = game_at(mind._plans[level, plan, END])
            share = (
                effort
                if may_stop and contenders == 1 and awaits_luck(end)
                else 0.9 * effort / contenders
            )
            value = max(value, look_ahead(end, box, mind, level + 1, share))
    drop_plans(mind, level, count)
    return value


@kernel
def _second_look(game: Game, box: Tables, mind: Mind) -> float:
    """Remembered, since the forks of one walk ask about the same ends."""
    key = mixed(position_key(game, material_key(game)), mind.effort)
    entry = key >> 32 & VALUES_KEPT - 1
    if mind._value_keys[entry] != key:
        value = look_ahead(game, box, mind, 1, mind.effort)
        mind._value_keys[entry], mind._values[entry] = key, value
    return mind._values[entry]


@kernel
def best_action(game: Game, box: Tables, mind: Mind) -> int:
    if shortlist(game, box, mind, mind._options[0], True) == 1:
        return mind._options[0, 0]
    note_progress(game, mind)
    count = list_plans(game, box, mind, 0)
    choice = mind._plans[0, 0, FIRST_ACTION]
    if mind.effort > 0 and mind._impatience == 0:
        contenders, disputed, best = _contenders(mind, 0, count, mind.doubt), False, -1.0
        for plan in range(contenders):
            disputed |= mind._plans[0, plan, FIRST_ACTION] != choice
        for plan in range(contenders if disputed else 0):
            value = _second_look(game_at(mind._plans[0, plan, END]), box, mind)
            if value > best:
                best, choice = value, mind._plans[0, plan, FIRST_ACTION]
    drop_plans(mind, 0, count)
    return choice
