"""The shape of `expert`'s network: its layers, its activations and its stored weights.

All weights lie in one flat array. A layer has a row for each input, and then one of biases.
"""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine.state import MAX_HEROES, POWER_KINDS
from nwsim.jit import Floats, kernel
from nwsim.jit.packs import PACK, fused, greater, pack_at, put_pack, splat
from nwsim.jit.structs import aligned_zeros

LEAK = 0.05  # the slope of a unit below zero, which keeps it from dying
TRUNK = 4 * PACK
SUMMARY = 2 * PACK  # what one power or monster adds to the team's material
TEAM_FEATURES = 4 * PACK
SEATS = MAX_HEROES  # see `network.seat_of`


class Layer(NamedTuple):
    start: int
    inputs: int
    outputs: int  # one to four packs
    copies: int


LAYERS: dict[str, Layer] = {}


def _weights_in(layers: dict[str, Layer]) -> int:
    return sum(each.copies * (each.inputs + 1) * each.outputs for each in layers.values())


def _layer(name: str, inputs: int, outputs: int, copies: int = 1) -> Layer:
    LAYERS[name] = Layer(_weights_in(LAYERS), inputs, outputs, copies)
    return LAYERS[name]


POWER = _layer("power", PACK, SUMMARY)
MONSTER = _layer("monster", 3 * PACK, SUMMARY + PACK)
MATCH = _layer("match", 8, PACK)  # with the monster's last pack, its appeal to one hero
MATERIAL = _layer("material", TEAM_FEATURES + 2 * SUMMARY, TRUNK)
HERO = _layer("hero", 3 * PACK + 2, TRUNK, SEATS)  # a copy for each seat
UNDERFOOT = _layer("underfoot", PACK, TRUNK, SEATS + 1)  # and one for a fight that is on
STAGE = _layer("stage", 8, TRUNK)
SECOND = _layer("second", TRUNK, 2 * PACK)
OUTPUT = _layer("output", 2, PACK)  # one weight for each unit of SECOND, and the bias
# These add to the sums of the layers above, on a box that has effects.
TEAM_EFFECTS = _layer("team effects", 2 * PACK, TRUNK)
MONSTER_EFFECTS = _layer("monster effects", PACK, MONSTER.outputs)
MATCH_EFFECTS = _layer("match effects", PACK, PACK)
HERO_EFFECTS = _layer("hero effects", PACK, TRUNK, SEATS)
STAGE_EFFECTS = _layer("stage effects", 2 * PACK, TRUNK)
WALK = _layer("walk", TRUNK, 4 * PACK)  # no part of the estimate: see `walks`
WEIGHTS = _weights_in(LAYERS)

# Format 1 ends with OUTPUT. It has no fourth seat, which takes its copies from the second.
_COPIES_IN_FORMAT_1 = {HERO: [0, 1, 2, 1], UNDERFOOT: [0, 1, 2, 1, 3]}
WEIGHTS_BY_FORMAT = {1: 28_144, 2: WEIGHTS}


@kernel
def first_row(layer: Layer, copy: int) -> int:
    return layer.start + copy * (layer.inputs + 1) * layer.outputs


@kernel
def apply_layer(
    weights: Floats, layer: Layer, copy: int, source: Floats, at: int, target: Floats, to: int
) -> None:
    row, width = first_row(layer, copy), layer.outputs
    biases = row + layer.inputs * width
    if width > 2 * PACK:
        add_rows(weights, row, layer.inputs, width, source, at, weights, biases, target, to)
        return
    # The width is a constant, so the packs that it lacks compile away.
    a = pack_at(weights, biases)
    b = pack_at(weights, biases + PACK) if width > PACK else a
    c = d = splat(0.0)
    # Two rows at a time, or each sum would wait for the one before.
    for item in range(at, at + layer.inputs, 2):
        value, other = splat(source[item]), splat(source[item + 1])
        a = fused(value, pack_at(weights, row), a)
        c = fused(other, pack_at(weights, row + width), c)
        if width > PACK:
            b = fused(value, pack_at(weights, row + PACK), b)
            d = fused(other, pack_at(weights, row + width + PACK), d)
        row += 2 * width
    put_pack(target, to, a + c)
    if width > PACK:
        put_pack(target, to + PACK, b + d)


@kernel
def add_rows(
    weights: Floats, row: int, rows: int, width: int, source: Floats, at: int,
    sums: Floats, so_far: int, target: Floats, to: int,
) -> None:  # fmt: skip
    """Goes on with the sums of a layer of three or four packs."""
    a, b = pack_at(sums, so_far), pack_at(sums, so_far + PACK)
    c = pack_at(sums, so_far + 2 * PACK)
    d = pack_at(sums, so_far + 3 * PACK) if width > 3 * PACK else a
    for item in range(at, at + rows):
        value = splat(source[item])
        a = fused(value, pack_at(weights, row), a)
        b = fused(value, pack_at(weights, row + PACK), b)
        c = fused(value, pack_at(weights, row + 2 * PACK), c)
        if width > 3 * PACK:
            d = fused(value, pack_at(weights, row + 3 * PACK), d)
        row += width
    put_pack(target, to, a)
    put_pack(target, to + PACK, b)
    put_pack(target, to + 2 * PACK, c)
    if width > 3 * PACK:
        put_pack(target, to + 3 * PACK, d)


@kernel
def add_layer(
    weights: Floats, layer: Layer, copy: int, values: Floats, at: int, target: Floats, to: int
) -> None:
    apply_layer(weights, layer, copy, values, at, values, SCRATCH)
    add_scaled(target, to, values, SCRATCH, layer.outputs, 1.0)


@kernel
def activate(values: Floats, at: int, count: int) -> None:
    """One to four packs. Here and below the count is a constant, and a loop would be slower."""
    _activate_pack(values, at)
    if count > PACK:
        _activate_pack(values, at + PACK)
    if count > 2 * PACK:
        _activate_pack(values, at + 2 * PACK)
    if count > 3 * PACK:
        _activate_pack(values, at + 3 * PACK)


@kernel
def _activate_pack(values: Floats, at: int) -> None:
    pack = pack_at(values, at)
    # Without the nought, LLVM makes this a masked store, which is very slow on AMD.
    put_pack(values, at, greater(pack, pack * splat(LEAK)) + splat(0.0))


@kernel
def add_scaled(target: Floats, to: int, source: Floats, at: int, count: int, scale: float) -> None:
    _add_pack(target, to, source, at, scale)
    if count > PACK:
        _add_pack(target, to + PACK, source, at + PACK, scale)
    if count > 2 * PACK:
        _add_pack(target, to + 2 * PACK, source, at + 2 * PACK, scale)
    if count > 3 * PACK:
        _add_pack(target, to + 3 * PACK, source, at + 3 * PACK, scale)


@kernel
def _add_pack(target: Floats, to: int, source: Floats, at: int, scale: float) -> None:
    put_pack(target, to, fused(splat(scale), pack_at(source, at), pack_at(target, to)))


@kernel
def clear(values: Floats, at: int, count: int) -> None:
    for start in range(at, at + count, PACK):
        put_pack(values, start, splat(0.0))


# Where the activations of one evaluation lie. Training lays their slopes out in the same way.
UNSEEN = MAX_LOCATIONS  # one imagined monster stands for every face-down card

TEAM_IN = 0
POWER_SUM = TEAM_IN + TEAM_FEATURES
MONSTER_SUM = POWER_SUM + SUMMARY
POWERS_IN = TEAM_IN + MATERIAL.inputs
POWERS_OUT = POWERS_IN + POWER_KINDS * PACK
HEROES_IN = POWERS_OUT + POWER_KINDS * SUMMARY
HERO_EFFECTS_IN, HERO_SIZE = 4 * PACK, 5 * PACK  # from the start of each seat's part
STAGE_IN = HEROES_IN + SEATS * HERO_SIZE
TEAM_EFFECTS_IN = STAGE_IN + PACK
STAGE_EFFECTS_IN = TEAM_EFFECTS_IN + TEAM_EFFECTS.inputs
WALK_IN = STAGE_EFFECTS_IN + STAGE_EFFECTS.inputs
END_IN = WALK_IN + WALK.inputs
SCRATCH = END_IN + WALK.outputs
FIRST_OUT = SCRATCH + TRUNK
SECOND_OUT = FIRST_OUT + TRUNK
_MONSTERS = SECOND_OUT + SECOND.outputs
# From the start of each monster's part.
MONSTER_OUT = MONSTER.inputs
MATCHES_IN = MONSTER_OUT + MONSTER.outputs
FIGHTS_IN = MATCHES_IN + 2 * PACK  # the effects for each hero, and then their mean
MEAN_FIGHT_IN = FIGHTS_IN + MAX_HEROES * PACK
_MONSTER_SIZE = MEAN_FIGHT_IN + PACK
ACTIVATIONS = _MONSTERS + (UNSEEN + 1) * _MONSTER_SIZE

# What is kept of a material: its part of the trunk, the prices for a walk, the heroes' features,
# and the appeals.
KEPT_PRICES = TRUNK
KEPT_HEROES = KEPT_PRICES + WALK.outputs
_KEPT_APPEALS = KEPT_HEROES + MAX_HEROES * PACK
KEPT_SIZE = _KEPT_APPEALS + (UNSEEN + 1) * MAX_HEROES * PACK


@kernel
def monster_at(monster: int) -> int:
    return _MONSTERS + monster * _MONSTER_SIZE


@kernel
def appeal_at(monster: int, hero: int) -> int:
    return _KEPT_APPEALS + (monster * MAX_HEROES + hero) * PACK


# Weights are stored as little-endian single-precision numbers, and nothing else.
SHIPPED = Path(__file__).with_name("weights.npy")
STORED_TYPE = np.dtype("<f4")


@lru_cache(maxsize=8)
def weights_from(learned: bytes) -> Floats:
    """With no bytes, those that ship in the package."""
    stored = np.frombuffer(learned, STORED_TYPE) if learned else np.load(SHIPPED)
    weights = aligned_zeros(WEIGHTS)
    if len(stored) == WEIGHTS:
        weights[:] = stored
        return weights
    for layer in (each for each in LAYERS.values() if each.start <= OUTPUT.start):
        copies, size = _COPIES_IN_FORMAT_1.get(layer, [0]), (layer.inputs + 1) * layer.outputs
        own, stored = np.split(stored, [(max(copies) + 1) * size])
        weights[layer.start :][: layer.copies * size] = own.reshape(-1, size)[copies].ravel()
    return weights


def prices_walks(weights: Floats) -> bool:
    """Those of format 1 do not."""
    return bool(weights[WALK.start :].any())


def as_bytes(weights: Floats) -> bytes:
    return weights.astype(STORED_TYPE).tobytes()
