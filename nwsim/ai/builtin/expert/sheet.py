"""Where the numbers of one evaluation lie. Learning mirrors this layout for their slopes."""

from nwsim.ai.builtin.expert.layers import (
    MATERIAL,
    MONSTER,
    SECOND,
    SUMMARY,
    TEAM_FEATURES,
    TRUNK,
)
from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine.state import MAX_HEROES, POWER_KINDS
from nwsim.jit import kernel
from nwsim.jit.packs import PACK

UNSEEN = MAX_LOCATIONS  # one imagined monster stands for every face-down card

TEAM = 0
POWER_SUM = TEAM + TEAM_FEATURES
MONSTER_SUM = POWER_SUM + SUMMARY
POWERS_IN = TEAM + MATERIAL.inputs
POWERS_OUT = POWERS_IN + POWER_KINDS * PACK
HEROES_IN = POWERS_OUT + POWER_KINDS * SUMMARY
HERO_SIZE = 4 * PACK
STAGE_IN = HEROES_IN + MAX_HEROES * HERO_SIZE
SCRATCH = STAGE_IN + PACK
FIRST_OUT = SCRATCH + TRUNK
SECOND_OUT = FIRST_OUT + TRUNK
_MONSTERS = SECOND_OUT + SECOND.outputs
# From the start of each monster's part.
MONSTER_OUT = MONSTER.inputs
MATCHES_IN = MONSTER_OUT + MONSTER.outputs
_MONSTER_SIZE = MATCHES_IN + 2 * PACK
SIZE = _MONSTERS + (UNSEEN + 1) * _MONSTER_SIZE

# What is kept of a material: its part of the trunk, the heroes' features, and the appeals.
KEPT_HEROES = TRUNK
_KEPT_APPEALS = KEPT_HEROES + MAX_HEROES * PACK
KEPT_SIZE = _KEPT_APPEALS + (UNSEEN + 1) * MAX_HEROES * PACK


@kernel
def monster_at(monster: int) -> int:
    return _MONSTERS + monster * _MONSTER_SIZE


@kernel
def appeal_at(monster: int, hero: int) -> int:
    return _KEPT_APPEALS + (monster * MAX_HEROES + hero) * PACK
