"""Backpropagation through `expert`'s network, and the Adam optimiser."""

import math
from typing import Annotated

import numpy as np
from numba import types

from nwsim.ai.builtin.expert import layers, network, sheet
from nwsim.ai.builtin.expert.keys import mixed
from nwsim.ai.builtin.expert.layers import LEAK, SUMMARY, TRUNK, Layer, add_scaled, clear, first_row
from nwsim.ai.builtin.expert.mind import MATERIALS_KEPT, Mind
from nwsim.ai.builtin.expert.odds import odds_at
from nwsim.engine.state import POWER_KINDS, Game, game_at
from nwsim.engine.tables import Tables
from nwsim.jit import Entry, Floats, Ints, Linked, Struct, StructType, each, kernel
from nwsim.jit.packs import PACK, fused, if_above, pack_at, put_pack, splat, total
from nwsim.jit.pointers import struct_finder

POSITION, BOX, ODDS = range(3)  # the addresses in a row of `Pupil.lessons`
LESSONS_A_STEP = 128
MOMENTUM, SCALE_MOMENTUM = 0.9, 0.998
TINY = 1e-12  # keeps the averages of an idle weight clear of the slow, tiniest numbers

_tables_at = struct_finder(Tables, writable=False)


class Pupil(Struct):
    rate: float
    steps: int
    taught: int
    squared_error: float
    lessons: Annotated[Ints, Linked(2)]
    targets: Annotated[Floats, Linked(1, np.float64)]
    slopes: Annotated[Floats, Linked(1, np.float32)]  # of the loss, laid out as the sheet
    kept_slopes: Annotated[Floats, Linked(1, np.float32)]  # and as a kept material
    gradient: Annotated[Floats, Linked(1, np.float32)]
    drift: Annotated[Floats, Linked(1, np.float32)]  # Adam's two moving averages
    scale: Annotated[Floats, Linked(1, np.float32)]


@kernel
def _blame_weights(
    pupil: Pupil, layer: Layer, copy: int, inputs: Floats, at: int, slopes: Floats, out: int
) -> None:
    row = first_row(layer, copy)
    for item in range(layer.inputs):
        add_scaled(pupil.gradient, row, slopes, out, layer.outputs, inputs[at + item])
        row += layer.outputs
    add_scaled(pupil.gradient, row, slopes, out, layer.outputs, 1.0)


@kernel
def _blame_inputs(
    mind: Mind, pupil: Pupil, layer: Layer, copy: int, skip: int, out: int, slopes: Floats, at: int
) -> None:
    """Adds to the slopes of all inputs but the first `skip`, which are features."""
    for item in range(skip, layer.inputs):
        row, summed = first_row(layer, copy) + item * layer.outputs, splat(0.0)
        for part in range(0, layer.outputs, PACK):
            weights = pack_at(mind._weights, row + part)
            summed = fused(weights, pack_at(pupil.slopes, out + part), summed)
        slopes[at + item] += total(summed)


@kernel
def _through_activation(slopes: Floats, at: int, values: Floats, value_at: int, count: int) -> None:
    for part in range(0, count, PACK):
        passed = if_above(pack_at(values, value_at + part), splat(0.0), splat(1.0), splat(LEAK))
        put_pack(slopes, at + part, pack_at(slopes, at + part) * passed)


@kernel
def _blame_trunk(mind: Mind, pupil: Pupil, error: float) -> None:
    values, slopes, row = mind._sheet, pupil.slopes, layers.VERDICT.start
    first, second, units = sheet.FIRST_OUT, sheet.SECOND_OUT, layers.SECOND.outputs
    add_scaled(pupil.gradient, row, values, second, units, error)
    pupil.gradient[row + units] += error
    add_scaled(slopes, second, mind._weights, row, units, error)
    _through_activation(slopes, second, values, second, units)
    _blame_weights(pupil, layers.SECOND, 0, values, first, slopes, second)
    _blame_inputs(mind, pupil, layers.SECOND, 0, 0, second, slopes, first)
    _through_activation(slopes, first, values, first, TRUNK)
    _blame_weights(pupil, layers.STAGE, 0, values, sheet.STAGE_IN, slopes, first)
    _blame_weights(pupil, layers.MATERIAL, 0, values, sheet.TEAM, slopes, first)
    _blame_inputs(mind, pupil, layers.MATERIAL, 0, layers.TEAM_FEATURES, first, slopes, sheet.TEAM)


@kernel
def _blame_outlook(game: Game, box: Tables, mind: Mind, pupil: Pupil, hero: int) -> None:
    values, slopes, first = mind._sheet, pupil.slopes, sheet.FIRST_OUT
    seat, closeness = network.seat_of(game, hero), odds_at(mind._odds).closeness
    at = sheet.HEROES_IN + seat * sheet.HERO_SIZE
    _blame_weights(pupil, layers.HERO, seat, values, at, slopes, first)
    _blame_inputs(mind, pupil, layers.HERO, seat, PACK, first, slopes, at)
    of_sum = pack_at(slopes, at + PACK) * splat(network.SUM_SCALE)
    of_most, most, zero = pack_at(slopes, at + 2 * PACK), pack_at(values, at + 2 * PACK), splat(0.0)
    of_most = if_above(most, zero, of_most, zero)
    for location in each(game.face_up | game.face_down):
        appeal = sheet.appeal_at(network.monster_on(game, location), hero)
        close = pack_at(closeness, network.closeness_at(game, box, hero, location))
        pull = pack_at(mind._materials, appeal) * close
        of_pull = of_sum + if_above(most, pull, zero, of_most)
        of_most = if_above(most, pull, of_most, zero)  # of two that tie, only the first
        put_pack(
            pupil.kept_slopes, appeal, fused(of_pull, close, pack_at(pupil.kept_slopes, appeal))
        )
    copy = network.underfoot_copy(game, hero)
    if copy != network.NOTHING:
        below = sheet.appeal_at(network.monster_on(game, game.position[hero]), hero)
        _blame_weights(pupil, layers.UNDERFOOT, copy, mind._materials, below, slopes, first)
        _blame_inputs(mind, pupil, layers.UNDERFOOT, copy, 0, first, pupil.kept_slopes, below)


@kernel
def _blame_material(game: Game, mind: Mind, pupil: Pupil) -> None:
    values, slopes, kept_slopes = mind._sheet, pupil.slopes, pupil.kept_slopes
    for power in range(POWER_KINDS):
        out = sheet.POWERS_OUT + power * SUMMARY
        add_scaled(slopes, out, slopes, sheet.POWER_SUM, SUMMARY, network.SUM_SCALE)
        _through_activation(slopes, out, values, out, SUMMARY)
        _blame_weights(pupil, layers.POWER, 0, values, sheet.POWERS_IN + power * PACK, slopes, out)
    for monster in each(network.monsters_of(game)):
        at = sheet.monster_at(monster)
        out, scale = at + sheet.MONSTER_OUT, network.monster_scale(game, monster)
        clear(slopes, out, layers.MONSTER.outputs)
        add_scaled(slopes, out, slopes, sheet.MONSTER_SUM, SUMMARY, scale)
        _through_activation(slopes, out, values, out, SUMMARY)
        for hero in range(game.heroes):
            match = at + sheet.MATCHES_IN + hero * layers.MATCH.inputs
            appeal = sheet.appeal_at(monster, hero)
            _through_activation(kept_slopes, appeal, mind._materials, appeal, PACK)
            _blame_weights(pupil, layers.MATCH, 0, values, match, kept_slopes, appeal)
            add_scaled(slopes, out + SUMMARY, kept_slopes, appeal, PACK, 1.0)
            clear(kept_slopes, appeal, PACK)
        _blame_weights(pupil, layers.MONSTER, 0, values, at, slopes, out)


@kernel
def _add_gradient(game: Game, box: Tables, mind: Mind, pupil: Pupil, target: float) -> None:
    """Of the cross-entropy."""
    pupil.taught += 1
    # A key that is new, and lies in the first entry, leaves all that the way back needs.
    error = network.estimate(game, box, mind, mixed(pupil.taught, 0) * MATERIALS_KEPT) - target
    pupil.squared_error += error * error
    clear(pupil.slopes, 0, sheet.SECOND_OUT + layers.SECOND.outputs)
    _blame_trunk(mind, pupil, error)
    for hero in range(game.heroes):
        _blame_outlook(game, box, mind, pupil, hero)
    _blame_material(game, mind, pupil)


@kernel
def _take_step(mind: Mind, pupil: Pupil) -> None:
    pupil.steps += 1
    single = np.float32
    rate = single(pupil.rate * min(pupil.steps / 1000, 1.0))  # until the averages have settled
    weights, gradient, drifts, scales = mind._weights, pupil.gradient, pupil.drift, pupil.scale
    for item in range(layers.WEIGHTS):
        slope = gradient[item] + single(TINY)
        drift = drifts[item] + single(1 - MOMENTUM) * (slope - drifts[item])
        scale = scales[item] + single(1 - SCALE_MOMENTUM) * (slope * slope - scales[item])
        weights[item] -= rate * drift / (math.sqrt(scale) + single(1e-4))
        drifts[item], scales[item], gradient[item] = drift, scale, 0


def _learn(mind: Mind, pupil: Pupil) -> None:
    """Lessons too few to fill a step stay in `pupil.gradient`."""
    for lesson in range(len(pupil.lessons)):
        game, box = game_at(pupil.lessons[lesson, POSITION]), _tables_at(pupil.lessons[lesson, BOX])
        mind._odds = pupil.lessons[lesson, ODDS]
        _add_gradient(game, box, mind, pupil, pupil.targets[lesson])
        if pupil.taught % LESSONS_A_STEP == 0:
            _take_step(mind, pupil)


learn = Entry(_learn, types.none(StructType(Mind), StructType(Pupil)))
