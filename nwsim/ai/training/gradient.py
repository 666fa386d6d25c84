"""Backpropagation through `expert`'s network, and the Adam optimiser."""

import math
from typing import Annotated

import numpy as np
from numba import types

from nwsim.ai.builtin.expert import effects, layers, network, walks
from nwsim.ai.builtin.expert.layers import LEAK, SUMMARY, TRUNK, Layer, add_scaled, clear, first_row
from nwsim.ai.builtin.expert.odds import odds_at
from nwsim.ai.builtin.expert.positions import copy_position, material_key, mixed, play, spare_game
from nwsim.ai.builtin.expert.search_state import MATERIALS_KEPT, SearchState
from nwsim.engine import state
from nwsim.engine.luck import below, leap
from nwsim.engine.machine import NO_MOVE
from nwsim.engine.rules.walking import allowed_ways
from nwsim.engine.state import POWER_KINDS, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import (
    Entry,
    Floats,
    Ints,
    Linked,
    Struct,
    StructType,
    count_bits,
    each,
    kernel,
    lowest_bit,
    rare_kernel,
)
from nwsim.jit.packs import PACK, fused, if_above, pack_at, put_pack, splat, total
from nwsim.jit.pointers import struct_finder

POSITION, BOX, ODDS = range(3)  # the addresses in a row of `Optimiser.samples`
SAMPLES_A_STEP = 128
MOMENTUM, SQUARE_MOMENTUM = 0.9, 0.998
FIGHT_SHARE, FARTHEST_APART = 60, 6  # in percent and in steps, of two ends that are compared
LARGEST_ERROR = 0.05  # in log odds; a rough value that is further off counts as this
TINY = 1e-12  # keeps the averages of an idle weight clear of the slow, tiniest numbers

_tables_at = struct_finder(Tables, writable=False)


class Optimiser(Struct):
    rate: float
    steps: int
    samples_seen: int
    squared_error: float
    samples: Annotated[Ints, Linked(2)]
    targets: Annotated[Floats, Linked(1, np.float64)]
    slopes: Annotated[Floats, Linked(1, np.float32)]  # of the loss, laid out as the activations
    kept_slopes: Annotated[Floats, Linked(1, np.float32)]  # and as a kept material
    gradient: Annotated[Floats, Linked(1, np.float32)]
    mean: Annotated[Floats, Linked(1, np.float32)]  # Adam's two moving averages
    mean_square: Annotated[Floats, Linked(1, np.float32)]


@kernel
def _backprop_weights(
    optimiser: Optimiser, layer: Layer, copy: int, inputs: Floats, at: int, slopes: Floats, out: int
) -> None:
    row = first_row(layer, copy)
    for item in range(layer.inputs):
        add_scaled(optimiser.gradient, row, slopes, out, layer.outputs, inputs[at + item])
        row += layer.outputs
    add_scaled(optimiser.gradient, row, slopes, out, layer.outputs, 1.0)


@kernel
def _backprop_inputs(
    search: SearchState,
    optimiser: Optimiser,
    layer: Layer,
    copy: int,
    skip: int,
    out: int,
    slopes: Floats,
    at: int,
) -> None:
    """Adds to the slopes of all inputs but the first `skip`, which are features."""
    for item in range(skip, layer.inputs):
        row, summed = first_row(layer, copy) + item * layer.outputs, splat(0.0)
        for part in range(0, layer.outputs, PACK):
            weights = pack_at(search._weights, row + part)
            summed = fused(weights, pack_at(optimiser.slopes, out + part), summed)
        slopes[at + item] += total(summed)


@kernel
def _through_activation(slopes: Floats, at: int, values: Floats, value_at: int, count: int) -> None:
    for part in range(0, count, PACK):
        passed = if_above(pack_at(values, value_at + part), splat(0.0), splat(1.0), splat(LEAK))
        put_pack(slopes, at + part, pack_at(slopes, at + part) * passed)


@kernel
def _backprop_trunk(search: SearchState, optimiser: Optimiser, error: float) -> None:
    values, slopes, row = search._activations, optimiser.slopes, layers.OUTPUT.start
    first, second, units = layers.FIRST_OUT, layers.SECOND_OUT, layers.SECOND.outputs
    add_scaled(optimiser.gradient, row, values, second, units, error)
    optimiser.gradient[row + units] += error
    add_scaled(slopes, second, search._weights, row, units, error)
    _through_activation(slopes, second, values, second, units)
    _backprop_weights(optimiser, layers.SECOND, 0, values, first, slopes, second)
    _backprop_inputs(search, optimiser, layers.SECOND, 0, 0, second, slopes, first)
    _through_activation(slopes, first, values, first, TRUNK)
    _backprop_weights(optimiser, layers.STAGE, 0, values, layers.STAGE_IN, slopes, first)
    _backprop_weights(optimiser, layers.MATERIAL, 0, values, layers.TEAM_IN, slopes, first)
    _backprop_inputs(
        search, optimiser, layers.MATERIAL, 0, layers.TEAM_FEATURES, first, slopes, layers.TEAM_IN
    )


@kernel
def _backprop_hero_view(
    game: Game, box: Tables, search: SearchState, optimiser: Optimiser, hero: int
) -> None:
    values, slopes, first = search._activations, optimiser.slopes, layers.FIRST_OUT
    seat, closeness = network.seat_of(game, hero), odds_at(search._odds).closeness
    at = layers.HEROES_IN + seat * layers.HERO_SIZE
    _backprop_weights(optimiser, layers.HERO, seat, values, at, slopes, first)
    _backprop_inputs(search, optimiser, layers.HERO, seat, PACK, first, slopes, at)
    of_sum = pack_at(slopes, at + PACK) * splat(network.SUM_SCALE)
    of_most, most, zero = pack_at(slopes, at + 2 * PACK), pack_at(values, at + 2 * PACK), splat(0.0)
    of_most = if_above(most, zero, of_most, zero)
    for location in each(game.face_up | game.face_down):
        appeal = layers.appeal_at(network.monster_on(game, location), hero)
        close = pack_at(closeness, network.closeness_at(game, box, game.position[hero], location))
        pull = pack_at(search._materials, appeal) * close
        of_pull = of_sum + if_above(most, pull, zero, of_most)
        of_most = if_above(most, pull, of_most, zero)  # of two that tie, only the first
        summed = fused(of_pull, close, pack_at(optimiser.kept_slopes, appeal))
        put_pack(optimiser.kept_slopes, appeal, summed)
    copy = network.underfoot_copy(game, hero)
    if copy != network.NOTHING:
        below = layers.appeal_at(network.monster_on(game, game.position[hero]), hero)
        _backprop_weights(
            optimiser, layers.UNDERFOOT, copy, search._materials, below, slopes, first
        )
        _backprop_inputs(
            search, optimiser, layers.UNDERFOOT, copy, 0, first, optimiser.kept_slopes, below
        )


@kernel
def _backprop_material(game: Game, box: Tables, search: SearchState, optimiser: Optimiser) -> None:
    values, slopes, kept_slopes = search._activations, optimiser.slopes, optimiser.kept_slopes
    for power in range(POWER_KINDS):
        out = layers.POWERS_OUT + power * SUMMARY
        add_scaled(slopes, out, slopes, layers.POWER_SUM, SUMMARY, network.SUM_SCALE)
        _through_activation(slopes, out, values, out, SUMMARY)
        _backprop_weights(
            optimiser, layers.POWER, 0, values, layers.POWERS_IN + power * PACK, slopes, out
        )
    for monster in each(network.monsters_of(game)):
        at = layers.monster_at(monster)
        out, scale = at + layers.MONSTER_OUT, network.monster_scale(game, monster)
        clear(slopes, out, layers.MONSTER.outputs)
        add_scaled(slopes, out, slopes, layers.MONSTER_SUM, SUMMARY, scale)
        _through_activation(slopes, out, values, out, SUMMARY)
        for hero in range(game.heroes):
            match = at + layers.MATCHES_IN + hero * layers.MATCH.inputs
            appeal = layers.appeal_at(monster, hero)
            _through_activation(kept_slopes, appeal, search._materials, appeal, PACK)
            _backprop_weights(optimiser, layers.MATCH, 0, values, match, kept_slopes, appeal)
            if effects.has_effects(game, box):
                fight, layer = at + layers.FIGHTS_IN + hero * PACK, layers.MATCH_EFFECTS
                _backprop_weights(optimiser, layer, 0, values, fight, kept_slopes, appeal)
            add_scaled(slopes, out + SUMMARY, kept_slopes, appeal, PACK, 1.0)
            clear(kept_slopes, appeal, PACK)
        _backprop_weights(optimiser, layers.MONSTER, 0, values, at, slopes, out)
        if effects.has_effects(game, box):
            at += layers.MEAN_FIGHT_IN
            _backprop_weights(optimiser, layers.MONSTER_EFFECTS, 0, values, at, slopes, out)


@rare_kernel
def _backprop_effects(game: Game, search: SearchState, optimiser: Optimiser) -> None:
    """Of the layers that add to the trunk."""
    values, slopes, first = search._activations, optimiser.slopes, layers.FIRST_OUT
    at = layers.TEAM_EFFECTS_IN
    _backprop_weights(optimiser, layers.TEAM_EFFECTS, 0, values, at, slopes, first)
    at = layers.STAGE_EFFECTS_IN
    _backprop_weights(optimiser, layers.STAGE_EFFECTS, 0, values, at, slopes, first)
    for hero in range(game.heroes):
        seat = network.seat_of(game, hero)
        at = layers.HEROES_IN + seat * layers.HERO_SIZE + layers.HERO_EFFECTS_IN
        _backprop_weights(optimiser, layers.HERO_EFFECTS, seat, values, at, slopes, first)


@kernel
def _any_of(members: int, stream: int) -> int:
    for _ in range(below(stream, count_bits(members))):
        members &= members - 1
    return lowest_bit(members)


@kernel
def _space_near(game: Game, box: Tables, space: int, stream: int) -> int:
    back = 0
    for step in range(1 + below(stream, FARTHEST_APART)):
        ways = allowed_ways(box, game.layout, space, back)
        if ways:
            way = _any_of(ways, leap(stream, 1 + step))
            space, back = box.neighbours[space, way], box.way_back[space, way]
    return space


@rare_kernel
def _walks_to(end: Game, game: Game, box: Tables, search: SearchState, space: int) -> bool:
    """Makes `end` the game after that walk. Returns whether that is all that has happened."""
    copy_position(end, game, box)
    end.position[end.active], end.phase, end.moment = space, state.ARRIVING, state.MID_WALK
    play(end, box, search, NO_MOVE)
    is_settled = end.phase >= state.ROLLING or end.turns > game.turns
    return is_settled and end.phase != state.OVER and material_key(end) == material_key(game)


@rare_kernel
def _add_walk_gradient(
    game: Game, box: Tables, search: SearchState, optimiser: Optimiser, key: int
) -> None:
    """Holds the rough values of two ends that lie close together against the network's own."""
    one = below(leap(key, 1), box.spaces)
    if below(leap(key, 2), 100) < FIGHT_SHARE:
        one = _any_of(game.face_up | game.face_down, leap(key, 3))
    other, end = _space_near(game, box, one, leap(key, 4)), spare_game(search, 0)
    kept, error = walks.price_walks(game, box, search, key), 0.0
    values, slopes, at = search._activations, optimiser.slopes, layers.END_IN
    for space, sign in ((one, 1.0), (other, -1.0)):
        if not _walks_to(end, game, box, search, space):
            return
        rough = walks.rough_value(game, box, search, kept, space)
        add_scaled(slopes, at, values, at, layers.WALK.outputs, sign)
        exact = network.log_odds_of(end, box, search, key)
        error += sign * (rough - exact)
    error = min(max(error / LARGEST_ERROR, -1.0), 1.0)
    clear(slopes, layers.SCRATCH, layers.WALK.outputs)
    add_scaled(slopes, layers.SCRATCH, slopes, at, layers.WALK.outputs, error)
    _backprop_weights(optimiser, layers.WALK, 0, values, layers.WALK_IN, slopes, layers.SCRATCH)


@kernel
def _add_gradient(
    game: Game, box: Tables, search: SearchState, optimiser: Optimiser, target: float
) -> None:
    """Of the cross-entropy."""
    optimiser.samples_seen += 1
    # A key that is new, and lies in the first entry, leaves all that the way back needs.
    key = mixed(optimiser.samples_seen, 0) * MATERIALS_KEPT
    error = network.estimate(game, box, search, key) - target
    optimiser.squared_error += error * error
    clear(optimiser.slopes, 0, layers.SECOND_OUT + layers.SECOND.outputs)
    _backprop_trunk(search, optimiser, error)
    for hero in range(game.heroes):
        _backprop_hero_view(game, box, search, optimiser, hero)
    _backprop_material(game, box, search, optimiser)
    if effects.has_effects(game, box):
        _backprop_effects(game, search, optimiser)
    if game.moment == state.TURN_START and game.depth == 0 and game.lives[game.active] > 0:
        _add_walk_gradient(game, box, search, optimiser, key)


@kernel
def _take_step(search: SearchState, optimiser: Optimiser) -> None:
    optimiser.steps += 1
    single = np.float32
    warm_up = min(optimiser.steps / 1000, 1.0)  # until the averages have settled
    rate = single(optimiser.rate * warm_up)
    weights, gradient = search._weights, optimiser.gradient
    means, squares = optimiser.mean, optimiser.mean_square
    for item in range(layers.WEIGHTS):
        slope = gradient[item] + single(TINY)
        mean = means[item] + single(1 - MOMENTUM) * (slope - means[item])
        square = squares[item] + single(1 - SQUARE_MOMENTUM) * (slope * slope - squares[item])
        weights[item] -= rate * mean / (math.sqrt(square) + single(1e-4))
        means[item], squares[item], gradient[item] = mean, square, 0


def _learn(search: SearchState, optimiser: Optimiser) -> None:
    """Samples too few to fill a step stay in `optimiser.gradient`."""
    for sample in range(len(optimiser.samples)):
        game = game_at(optimiser.samples[sample, POSITION])
        box = _tables_at(optimiser.samples[sample, BOX])
        search._odds = optimiser.samples[sample, ODDS]
        _add_gradient(game, box, search, optimiser, optimiser.targets[sample])
        if optimiser.samples_seen % SAMPLES_A_STEP == 0:
            _take_step(search, optimiser)


learn = Entry(_learn, types.none(StructType(SearchState), StructType(Optimiser)))
