"""What `expert` works out from a box before it plays: the odds of its dice and of its walks."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from nwsim.engine.tables import POWER_SETS, Tables
from nwsim.jit import Floats, Inline, Linked, Struct, bit, each
from nwsim.jit.packs import PACK
from nwsim.jit.pointers import struct_finder

FARTHEST = 127
LEAST_HIT = 0.08  # a token that no die shows would cost lives without end
PATIENCES = (0.3, 0.3, 0.55, 0.55, 0.55, 0.75, 0.75, 0.75, 0.9, 0.9, 0.97)


class Odds(Struct):
    closeness: Annotated[Floats, Linked(1, np.float32)]  # a pack for each distance
    # By set of powers: the best hero's chance of a hit, and roughly the lives that the dice alone
    # would cost against one token of each.
    best_hit: Annotated[Floats, Inline(POWER_SETS, dtype=np.float64)]
    cost: Annotated[Floats, Inline(POWER_SETS, dtype=np.float64)]


odds_at = struct_finder(Odds, writable=False)


def odds_for(box: Tables) -> Odds:
    odds = Odds()
    odds.closeness = _closeness(tuple(box.step_die.tolist()))
    odds.best_hit = box.hit_chances.max(axis=0)
    odds.cost = _costs(tuple(odds.best_hit.tolist()))
    return odds


@lru_cache(maxsize=32)
def _closeness(die: tuple[int, ...]) -> Floats:
    """By distance: the chance that one roll gets there or lands there, and discounts."""
    table = np.ones((FARTHEST + 1, PACK))
    reach, land, discounts = slice(0, 3), slice(3, 5), slice(5, PACK)
    table[0, reach] = table[0, land] = 0
    patience = np.array(PATIENCES)
    for steps in range(1, FARTHEST + 1):
        table[steps, reach] = sum(roll >= steps for roll in die) / len(die)
        table[steps, land] = die.count(steps) / len(die) * 3
        onward = sum(table[max(steps - roll, 0), discounts] for roll in die if roll) / len(die)
        table[steps, discounts] = patience * onward / (1 - patience * die.count(0) / len(die))
    table[table < 1e-6] = 0  # processors are slow with the tiniest numbers
    return table.astype(np.float32).ravel()


@lru_cache(maxsize=32)
def _costs(best_hit: tuple[float, ...]) -> Floats:
    costs = np.zeros(POWER_SETS)
    for powers in range(1, POWER_SETS):
        all_shares = onward = 0.0
        for power in each(powers):
            share = best_hit[bit(power)] + 1e-3
            all_shares += share
            onward += share * costs[powers & ~bit(power)]
        costs[powers] = 1 / max(best_hit[powers], LEAST_HIT) - 1 + onward / all_shares
    return costs
