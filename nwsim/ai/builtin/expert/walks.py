"""Rough values for the ends of a walk, at a small part of the network's cost.

Only a pawn moves, so one layer turns the material into a price for each thing that the hero would
see from there. That layer learns to follow the rest of the network.
"""

from nwsim.ai.builtin.expert import layers
from nwsim.ai.builtin.expert.layers import TRUNK, activate, add_scaled, apply_layer, clear
from nwsim.ai.builtin.expert.network import describe_pulls, kept_material, monster_on
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import has, kernel
from nwsim.jit.packs import PACK, fused, pack_at, put_pack, splat, total

ROUGH_UNIT = 1 / 32  # in log odds; ends differ by little, and larger steps would learn noise


@kernel
def price_walks(game: Game, box: Tables, search: SearchState, material: int) -> int:
    """Returns where the material is kept, now with its prices."""
    kept, values = kept_material(game, box, search, material), search._activations
    if search._priced_keys[kept // layers.KEPT_SIZE] != material:
        search._priced_keys[kept // layers.KEPT_SIZE] = material
        clear(values, layers.WALK_IN, TRUNK)
        add_scaled(values, layers.WALK_IN, search._materials, kept, TRUNK, 1.0)
        activate(values, layers.WALK_IN, TRUNK)
        prices = kept + layers.KEPT_PRICES
        apply_layer(
            search._weights, layers.WALK, 0, values, layers.WALK_IN, search._materials, prices
        )
    return kept


@kernel
def is_fight(game: Game, space: int) -> bool:
    return has(game.face_up | game.face_down, min(space, 63))


@kernel
def rough_value(game: Game, box: Tables, search: SearchState, kept: int, space: int) -> float:
    """If the hero in turn ends its walk there. Only differences mean anything, in log odds."""
    values, materials, hero, at = search._activations, search._materials, game.active, layers.END_IN
    describe_pulls(game, box, search, kept, hero, space, at)
    appeal = fighter = splat(0.0)
    if is_fight(game, space):
        appeal = pack_at(materials, kept + layers.appeal_at(monster_on(game, space), hero))
        fighter = pack_at(materials, kept + layers.KEPT_HEROES + hero * PACK) + splat(0.25)
    put_pack(values, at + 2 * PACK, appeal)
    put_pack(values, at + 3 * PACK, fighter)
    summed = splat(0.0)
    for part in range(0, layers.WALK.outputs, PACK):
        price = pack_at(materials, kept + layers.KEPT_PRICES + part)
        summed = fused(price, pack_at(values, at + part), summed)
    return ROUGH_UNIT * total(summed)
