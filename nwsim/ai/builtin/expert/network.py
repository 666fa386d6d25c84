"""`expert`'s estimate of the chance to win.

Every power and every monster goes through the same small layer, and the results are summed. Each
hero sees the monsters' appeals, weighed by how close they are. Two layers then give the output.
"""

from numba import types

from nwsim.ai.builtin.expert import effects, layers
from nwsim.ai.builtin.expert.features import describe_hero, describe_material
from nwsim.ai.builtin.expert.layers import (
    SUMMARY,
    TRUNK,
    activate,
    add_layer,
    add_rows,
    add_scaled,
    apply_layer,
    clear,
)
from nwsim.ai.builtin.expert.odds import FARTHEST, odds_at
from nwsim.ai.builtin.expert.positions import mixed
from nwsim.ai.builtin.expert.search_state import (
    HERO_VIEWS_KEPT,
    MATERIALS_KEPT,
    SEARCH_ARGUMENTS,
    SearchState,
)
from nwsim.engine import state
from nwsim.engine.roads import UNREACHABLE
from nwsim.engine.rules import options
from nwsim.engine.state import POWER_KINDS, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, each, has, kernel, rare_kernel, rarely, shared_kernel
from nwsim.jit.packs import (
    PACK,
    fused,
    greater,
    pack_at,
    put_numbers,
    put_pack,
    splat,
    total,
)

SUM_SCALE = 0.25  # keeps a sum over powers or monsters near 1
DETOUR = 12  # steps; what having to turn a tile first counts for
IN_FIGHT = layers.SEATS  # the copy of UNDERFOOT
NOTHING = -1
SUREST = 30.0  # in log odds


@kernel
def monsters_of(game: Game) -> int:
    """The set of monsters that the network sees."""
    return game.face_up | (bit(layers.UNSEEN) if game.face_down else 0)


@kernel
def monster_scale(game: Game, monster: int) -> float:
    return SUM_SCALE * (count_bits(game.face_down) if monster == layers.UNSEEN else 1)


@kernel
def monster_on(game: Game, location: int) -> int:
    return location if has(game.face_up, location) else layers.UNSEEN


@shared_kernel(types.int64(*SEARCH_ARGUMENTS))
def describe_team(game: Game, box: Tables, search: SearchState) -> int:
    return describe_material(game, box, odds_at(search._odds), search._activations)


@rare_kernel
def _weigh_fights(game: Game, box: Tables, search: SearchState, monster: int) -> None:
    """Describes the effects of each hero's fight with a monster, and adds their mean to it."""
    values, at = search._activations, layers.monster_at(monster)
    mean, share = splat(0.0), splat(1 / game.heroes)
    for hero in range(game.heroes):
        fight = at + layers.FIGHTS_IN + hero * PACK
        effects.describe_fight(game, box, hero, monster, values, fight)
        mean = fused(share, pack_at(values, fight), mean)
    source, out = at + layers.MEAN_FIGHT_IN, at + layers.MONSTER_OUT
    put_pack(values, source, mean)
    add_layer(search._weights, layers.MONSTER_EFFECTS, 0, values, source, values, out)


@shared_kernel(types.none(*SEARCH_ARGUMENTS, types.int64))
def weigh_material(game: Game, box: Tables, search: SearchState, kept: int) -> None:
    """Fills `search._materials` from `kept` on."""
    values, weights, materials = search._activations, search._weights, search._materials
    wanted, has_effects = describe_team(game, box, search), effects.has_effects(game, box)
    clear(values, layers.POWER_SUM, 2 * SUMMARY)
    for power in range(POWER_KINDS):
        out = layers.POWERS_OUT + power * SUMMARY
        apply_layer(weights, layers.POWER, 0, values, layers.POWERS_IN + power * PACK, values, out)
        activate(values, out, SUMMARY)
        add_scaled(values, layers.POWER_SUM, values, out, SUMMARY, SUM_SCALE)
    for monster in each(monsters_of(game)):
        at = layers.monster_at(monster)
        out = at + layers.MONSTER_OUT
        apply_layer(weights, layers.MONSTER, 0, values, at, values, out)
        if rarely(has_effects):
            _weigh_fights(game, box, search, monster)
        activate(values, out, SUMMARY)
        add_scaled(values, layers.MONSTER_SUM, values, out, SUMMARY, monster_scale(game, monster))
        for hero in range(game.heroes):
            match = at + layers.MATCHES_IN + hero * layers.MATCH.inputs
            appeal = kept + layers.appeal_at(monster, hero)
            apply_layer(weights, layers.MATCH, 0, values, match, materials, appeal)
            add_scaled(materials, appeal, values, out + SUMMARY, PACK, 1.0)
            if rarely(has_effects):
                fight = at + layers.FIGHTS_IN + hero * PACK
                add_layer(weights, layers.MATCH_EFFECTS, 0, values, fight, materials, appeal)
            activate(materials, appeal, PACK)
    for hero in range(game.heroes):
        describe_hero(game, box, hero, wanted, materials, kept + layers.KEPT_HEROES + hero * PACK)
    apply_layer(weights, layers.MATERIAL, 0, values, layers.TEAM_IN, materials, kept)
    if rarely(has_effects):
        add_layer(weights, layers.TEAM_EFFECTS, 0, values, layers.TEAM_EFFECTS_IN, materials, kept)


@kernel
def kept_material(game: Game, box: Tables, search: SearchState, material: int) -> int:
    """Where in `search._materials` the material with this key lies. It is weighed if it is new."""
    entry = material & MATERIALS_KEPT - 1
    if search._material_keys[entry] != material:
        search._material_keys[entry] = material
        weigh_material(game, box, search, entry * layers.KEPT_SIZE)
    return entry * layers.KEPT_SIZE


@kernel
def closeness_at(game: Game, box: Tables, space: int, location: int) -> int:
    """Where in `Odds.closeness` the way from a space to a location is described."""
    steps = box.distances[game.layout, space, location]
    if steps == UNREACHABLE:
        steps = box.fewest_steps[space, location] + DETOUR
    return min(steps, FARTHEST) * PACK


@kernel
def seat_of(game: Game, hero: int) -> int:
    """0 for the hero in turn, 2 for the one who just moved, and 1 and 3 for those in between."""
    after = hero - game.active + (game.heroes if hero < game.active else 0)
    return 2 if after == game.heroes - 1 and after else after + (after == 2)


@kernel
def underfoot_copy(game: Game, hero: int) -> int:
    """The copy of UNDERFOOT for the card on which a hero stands, or NOTHING."""
    if not has(game.face_up | game.face_down, min(game.position[hero], 63)):
        return NOTHING
    if hero != game.active:
        return seat_of(game, hero)
    if game.phase == state.THROWING or game.phase == state.TURNING_UP:
        return IN_FIGHT
    if rarely(game.depth) and game.firings[0, state.NEXT_PHASE] == state.FACING:
        return IN_FIGHT
    return 0 if game.moment == state.TURN_START and game.phase != state.ROLLING else NOTHING


@kernel
def describe_pulls(
    game: Game, box: Tables, search: SearchState, kept: int, hero: int, space: int, at: int
) -> None:
    """Two packs: the sum and the most of the appeals, weighed by how close they are to a space."""
    closeness, summed, most = odds_at(search._odds).closeness, splat(0.0), splat(0.0)
    for location in each(game.face_up | game.face_down):
        appeal = kept + layers.appeal_at(monster_on(game, location), hero)
        close = pack_at(closeness, closeness_at(game, box, space, location))
        pull = pack_at(search._materials, appeal) * close
        summed, most = fused(pull, splat(SUM_SCALE), summed), greater(most, pull)
    put_pack(search._activations, at, summed)
    put_pack(search._activations, at + PACK, most)


@rare_kernel
def weigh_hero_view(
    game: Game, box: Tables, search: SearchState, material: int, hero: int, out: int
) -> None:
    """Puts one hero's part of the trunk in `search._hero_views`."""
    values, weights, materials = search._activations, search._weights, search._materials
    kept, views = (material & MATERIALS_KEPT - 1) * layers.KEPT_SIZE, search._hero_views
    seat = seat_of(game, hero)
    at = layers.HEROES_IN + seat * layers.HERO_SIZE
    put_pack(values, at, pack_at(materials, kept + layers.KEPT_HEROES + hero * PACK))
    describe_pulls(game, box, search, kept, hero, game.position[hero], at + PACK)
    exits = count_bits(box.exits[game.layout, game.position[hero]])
    put_numbers(values, at + 3 * PACK, (exits <= 1, exits > 2))
    # The first pack is the same wherever the hero stands.
    row, begun = layers.first_row(layers.HERO, seat), HERO_VIEWS_KEPT + seat
    if search._hero_view_keys[begun] != material + hero:
        search._hero_view_keys[begun], biases = material + hero, row + layers.HERO.inputs * TRUNK
        add_rows(weights, row, PACK, TRUNK, values, at, weights, biases, views, begun * TRUNK)
    row, rest = row + PACK * TRUNK, layers.HERO.inputs - PACK
    add_rows(weights, row, rest, TRUNK, values, at + PACK, views, begun * TRUNK, views, out)
    copy = underfoot_copy(game, hero)
    if copy != NOTHING:
        below = kept + layers.appeal_at(monster_on(game, game.position[hero]), hero)
        apply_layer(weights, layers.UNDERFOOT, copy, materials, below, values, layers.SCRATCH)
        add_scaled(views, out, values, layers.SCRATCH, TRUNK, 1.0)
    if rarely(effects.has_effects(game, box)):
        at += layers.HERO_EFFECTS_IN
        effects.describe_hero_effects(game, box, hero, values, at)
        add_layer(weights, layers.HERO_EFFECTS, seat, values, at, views, out)


@rare_kernel
def _weigh_stage_effects(game: Game, box: Tables, search: SearchState) -> None:
    values, at, hero = search._activations, layers.STAGE_EFFECTS_IN, game.active
    clear(values, at, PACK)
    if underfoot_copy(game, hero) == IN_FIGHT:
        effects.describe_fight(game, box, hero, monster_on(game, game.position[hero]), values, at)
    effects.describe_turn_effects(game, box, values, at + PACK)
    add_layer(search._weights, layers.STAGE_EFFECTS, 0, values, at, values, layers.FIRST_OUT)


@kernel
def _weigh_stage(game: Game, box: Tables, search: SearchState) -> None:
    """How far the turn has come. A roll with no alternative is the same as the turn's start."""
    values, weights, stage = search._activations, search._weights, layers.STAGE
    rolling, drew = game.phase == state.ROLLING, game.moment == state.AFTER_DRAW
    put_numbers(values, layers.STAGE_IN, (
        rolling & options.can_fight(game), rolling & options.can_jump(game, box),
        rolling & options.can_wait(game, box), game.phase == state.THROWING,
        game.phase == state.TURNING_UP, game.phase == state.DRAWING, drew,
        drew * min(game.steps_left * box.rolls_a_step, 2.0),
    ))  # fmt: skip
    # Most walks end at the start of a turn, where all of these are nought.
    is_under_way = drew | state.awaits_luck(game)
    rows, biases = stage.inputs * is_under_way, stage.start + stage.inputs * TRUNK
    at, to = layers.STAGE_IN, layers.FIRST_OUT
    add_rows(weights, stage.start, rows, TRUNK, values, at, weights, biases, values, to)
    if rarely(effects.has_effects(game, box)):
        _weigh_stage_effects(game, box, search)


@shared_kernel(types.float64(*SEARCH_ARGUMENTS, types.int64))
def log_odds_of(game: Game, box: Tables, search: SearchState, material: int) -> float:
    """For a position at which a plan ends: see `plans`. `material` is its key."""
    values, weights = search._activations, search._weights
    kept = kept_material(game, box, search, material)
    _weigh_stage(game, box, search)
    add_scaled(values, layers.FIRST_OUT, search._materials, kept, TRUNK, 1.0)
    for hero in range(game.heroes):
        view = (underfoot_copy(game, hero) + 1) << 4 | seat_of(game, hero) << 2 | hero
        view |= game.dead_turns[hero] * (box.revive_after != 0) << 18
        key = mixed(material, game.position[hero] << 8 | view)
        entry = key >> 32 & HERO_VIEWS_KEPT - 1
        if search._hero_view_keys[entry] != key:
            search._hero_view_keys[entry] = key
            weigh_hero_view(game, box, search, material, hero, entry * TRUNK)
        add_scaled(values, layers.FIRST_OUT, search._hero_views, entry * TRUNK, TRUNK, 1.0)
    activate(values, layers.FIRST_OUT, TRUNK)
    apply_layer(weights, layers.SECOND, 0, values, layers.FIRST_OUT, values, layers.SECOND_OUT)
    activate(values, layers.SECOND_OUT, layers.SECOND.outputs)
    row = layers.OUTPUT.start
    output = pack_at(weights, row + 2 * PACK)
    for part in range(0, layers.SECOND.outputs, PACK):
        unit = pack_at(values, layers.SECOND_OUT + part)
        output = fused(unit, pack_at(weights, row + part), output)
    return total(output)


@kernel
def estimate(game: Game, box: Tables, search: SearchState, material: int) -> float:
    return chance_from(log_odds_of(game, box, search, material))


@kernel
def chance_from(log_odds: float) -> float:
    """The logistic function by squaring, since the last bit of `exp` differs between systems."""
    small = min(abs(log_odds), SUREST) / 32
    odds = 1 + small * (1 + small * (0.5 + small * (1 / 6)))
    for _ in range(5):
        odds *= odds
    return (odds if log_odds > 0 else 1.0) / (odds + 1)
