"""What a `family` gets wrong, and how often. The figures are a model, and not fitted to people."""

from typing import ClassVar

from nwsim.ai.builtin.skilled.weights import Skill
from nwsim.ai.helpers import random_below
from nwsim.engine.state import Game
from nwsim.jit import bit, each, kernel

# A set of lapses lasts for one turn. Impatience comes in three parts, which add up.
IMPATIENT, RUSHING, RECKLESS, NOT_COUNTING, FORGETTING_VEGA = range(5)
FORGETTING_TILES = 5
OVERLOOKING_CARDS, HEALING_AT_ONCE, SPENDING_AT_ONCE, DISCARDING_BLINDLY = range(6, 10)
IMPATIENCE = bit(IMPATIENT) | bit(RUSHING) | bit(RECKLESS)
OF_MOVEMENT, OF_CROSSROADS, OF_SHARING = OF_ROLE = 0b11111, 1 << 5, 0b1111 << 6

# The share of turns with each lapse, at no skill at all.
AT_WORST = (0.9, 0.7, 0.5, 0.8, 0.7, 0.8, 0.5, 0.9, 0.6, 0.7)
_STEPS = 1 << 30  # in which a chance is drawn


class Family(Skill):
    skill: float = 0.5

    RANGES: ClassVar = {"skill": (0.0, 1.0)}

    _lapses: int
    _lapses_until: int  # the turn in which they are drawn anew

    @classmethod
    def _parameters(cls) -> dict[str, float]:
        return {"skill": cls.DEFAULTS["skill"]}


@kernel
def share_of_worst(skill: float) -> float:
    """The first few lapses cost most, so this curve keeps the win rate's steps about even."""
    lacking = 1 - skill
    return lacking * (0.62 + 0.38 * lacking * lacking)


@kernel
def lapses_now(game: Game, family: Family, possible: int) -> int:
    if game.turns >= family._lapses_until:
        family._lapses, family._lapses_until = 0, game.turns + 1
        share = share_of_worst(family.skill) * _STEPS
        for lapse in each(possible):
            family._lapses |= (random_below(family, _STEPS) < share * AT_WORST[lapse]) << lapse
    return family._lapses
