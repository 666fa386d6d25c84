"""Plans: all that the team can do before luck, or the next hero, has its say."""

from nwsim.ai.builtin.expert.keys import material_key, mixed, position_key
from nwsim.ai.builtin.expert.mind import FORKS, PLANS_KEPT, SEEN_KEPT, Mind
from nwsim.ai.builtin.expert.network import estimate
from nwsim.ai.builtin.expert.shortlist import shortlist, weighs_tiles
from nwsim.ai.builtin.expert.spares import borrow, give_back, play
from nwsim.ai.chance import random_fraction
from nwsim.ai.hands import worth_a_visit
from nwsim.ai.routes import steps_to_nearest
from nwsim.engine import state
from nwsim.engine.actions import WAIT
from nwsim.engine.state import CROSSROAD, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, has, kernel, rare_kernel

END, FIRST_ACTION = range(2)  # of `mind._plans`
VALUE, RANK = range(2)  # of `mind._plan_values`
_SPARE, _LEFT, _FIRST, _MATERIAL, _COUNTS = range(5)  # of `mind._forks`

MOST_POSITIONS = 1500  # a big die on a dense board has millions of walks
PATIENCE = 30  # turns in which nothing happens
WAITING_KEEPS = 0.9995  # of the chance to win; or a team might wait for ever


@kernel
def value_of(game: Game, box: Tables, mind: Mind, material: int) -> float:
    """The network's estimate, unless the game is over."""
    if game.phase == state.OVER:
        return 1.0 if game.outcome == state.WIN else 0.0
    key = position_key(game, material)
    entry = key >> 32 & len(mind._values) - 1
    if mind._value_keys[entry] != key:
        mind._value_keys[entry] = key
        mind._values[entry] = estimate(game, box, mind, material)
    return mind._values[entry]


@kernel
def share_kept(root: Game, first: int) -> float:
    """Of the value of a plan that starts with this action."""
    return WAITING_KEEPS if first == WAIT and root.lives[root.active] > 0 else 1.0


@kernel
def note_progress(game: Game, mind: Mind) -> None:
    """With no draws or with waiting, time is free, and a team has to be pushed to get on."""
    stamp = (game.pile_size << 8 | game.tokens_showing) << 8 | count_bits(game.face_down)
    if stamp != mind._stamp:
        mind._stamp, mind._stamp_turn = stamp, game.turns
    mind._impatience = max(game.turns - mind._stamp_turn - PATIENCE, 0) * 0.002


@kernel
def _progress(root: Game, end: Game, box: Tables, first: int) -> float:
    hero = root.active
    targets = end.face_down | worth_a_visit(end, hero)
    if end.phase == state.OVER:
        return 1.0 if end.outcome == state.WIN else -2.0
    if end.tokens_showing < root.tokens_showing:
        return 1.0
    if end.turns == root.turns and end.phase >= state.TURNING_UP:
        return 1.0 if has(targets, end.position[hero]) else -2.0
    steps = steps_to_nearest(box, end.layout, end.position[hero], targets)
    revived = count_bits(end.alive) > count_bits(root.alive)
    return 1.0 * revived - steps / (steps + 10) - (first == WAIT)


@kernel
def _keep(
    root: Game, box: Tables, mind: Mind, level: int, kept: int, end: int, first: int, value: float
) -> int:
    """Sorts a plan in among the best. Returns how many are kept now."""
    value *= share_kept(root, first)
    mind._best_value = max(mind._best_value, value)
    rank = value
    if mind._noise > 0:
        rank += mind._noise * value * (1 - value) * (random_fraction(mind) - random_fraction(mind))
    if mind._impatience > 0:
        rank += mind._impatience * _progress(root, game_at(end), box, first)
    plans, values, place = mind._plans, mind._plan_values, kept
    while place > 0 and values[level, place - 1, RANK] < rank:
        for column in range(2):
            plans[level, place, column] = plans[level, place - 1, column]
            values[level, place, column] = values[level, place - 1, column]
        place -= 1
    plans[level, place, END], plans[level, place, FIRST_ACTION] = end, first
    values[level, place, VALUE], values[level, place, RANK] = value, rank
    if kept < PLANS_KEPT:
        return kept + 1
    give_back(mind, plans[level, kept, END])
    return kept


@kernel
def _is_new(game: Game, box: Tables, mind: Mind, material: int, ends: bool) -> bool:
    """Whether no other order of the same actions has led here in this listing."""
    key = mixed(position_key(game, material), mind._seen[SEEN_KEPT])
    if not ends:
        key = mixed(key, game.unpaid if game.phase == state.WHO_PAYS else 0)
        key = mixed(key, game.way_back != 0 if box.turn_back else game.way_back)
    for entry in range(key >> 32, (key >> 32) + SEEN_KEPT):
        found = mind._seen[entry & SEEN_KEPT - 1]
        if (found ^ mind._seen[SEEN_KEPT]) & 0xFFFFF:  # left over from an earlier listing
            mind._seen[entry & SEEN_KEPT - 1] = key << 20 | mind._seen[SEEN_KEPT] & 0xFFFFF
            return True
        if found >> 20 == key << 20 >> 20:
            break
    return False


@kernel
def _cards_and_lives(game: Game) -> int:
    """Without luck, the material cannot change unless this does. It is quicker than a key."""
    counts = 0
    for hero in range(game.heroes):
        counts += game.hand_size[hero] << 16 | game.lives[hero]
    return counts


@kernel
def _begin_listing(mind: Mind) -> None:
    mind._best_value = 0.0
    mind._seen[SEEN_KEPT] += 1
    if mind._seen[SEEN_KEPT] > 0xFFFFF:
        for entry in range(SEEN_KEPT):
            mind._seen[entry] = 0
        mind._seen[SEEN_KEPT] = 1


@rare_kernel
def list_plans(root: Game, box: Tables, mind: Mind, level: int) -> int:
    """Keeps the best plans in a level of `mind._plans`, in order, and returns how many.

    The caller gives their spare games back.
    """
    _begin_listing(mind)
    forks, listed = mind._forks, mind._options
    spare, first, depth, kept, tried = borrow(root, box, mind), 0, 0, 0, 0
    material = counts = -1
    if not weighs_tiles(root, box, mind):  # the rules then skip those questions
        game_at(spare).forgone |= bit(state.TURNING_TILES)
        game_at(spare).refused |= bit(state.TURNING_TILES)
    while True:
        game = game_at(spare)
        ends = game.phase >= state.ROLLING or game.turns != root.turns
        may_turn = game.held[CROSSROAD] == root.held[CROSSROAD]  # once a plan is enough
        count = 0 if ends else shortlist(game, box, mind, listed[depth], may_turn)
        if count == 1 or (count > 1 and (depth == FORKS - 1 or (tried > MOST_POSITIONS))):
            first = first or listed[depth, 0]
            play(spare, box, mind, listed[depth, 0])
            continue
        tried += 1
        if _cards_and_lives(game) != counts:
            material, counts = material_key(game), _cards_and_lives(game)
        if tried <= MOST_POSITIONS and not _is_new(game, box, mind, material, ends):
            give_back(mind, spare)
        elif ends:
            value = value_of(game, box, mind, material)
            kept = _keep(root, box, mind, level, kept, spare, first, value)
        else:
            forks[depth, _SPARE], forks[depth, _LEFT], forks[depth, _FIRST] = spare, count, first
            forks[depth, _MATERIAL], forks[depth, _COUNTS] = material, counts
            depth += 1
        if depth == 0:
            return kept
        # The last option takes over the fork's own game.
        fork = depth - 1
        forks[fork, _LEFT] -= 1
        spare, action = forks[fork, _SPARE], listed[fork, forks[fork, _LEFT]]
        if forks[fork, _LEFT] > 0:
            spare = borrow(game_at(spare), box, mind)
        else:
            depth -= 1
        first = forks[fork, _FIRST] or action
        material, counts = forks[fork, _MATERIAL], forks[fork, _COUNTS]
        play(spare, box, mind, action)


@kernel
def drop_plans(mind: Mind, level: int, count: int) -> None:
    for plan in range(count):
        give_back(mind, mind._plans[level, plan, END])
