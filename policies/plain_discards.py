"""Sharing in plain Python: discard by a fixed table of what each card is worth."""

from nwsim.policy import *

WORTH = {CROSSROAD: 0, VEGA: 1, BANDAGE: 3, NIGHTWATCH: 4}  # a power card is worth 2


def sharing(game, box, memory):
    if game.phase != OVER_LIMIT:
        return DEFER
    return min(legal_actions(game, box, memory), key=lambda a: WORTH.get(subject_of(a), 2))
