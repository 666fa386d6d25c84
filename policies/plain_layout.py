"""Crossroads in plain Python: lay each tile for the shortest walks from the start."""

from statistics import mean

from nwsim.policy import *


def crossroads(game, box, memory):
    if game.phase != LAY_TILE:
        return PASS

    def mean_walk(action):
        return mean(distance_if(game, box, action, box.start, n) for n in range(box.locations))

    return min(legal_actions(game, box, memory), key=mean_walk)
