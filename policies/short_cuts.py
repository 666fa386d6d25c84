"""Crossroads: turn a tile whenever that brings the hero in turn nearer to its nearest card."""

from nwsim.policy import *


class Thrift(Memory):
    least_gain: int = 3
    turned_in: int  # no default, so a note and not a parameter: the last turn with a turning


def crossroads(game, box, memory: Thrift):
    if game.phase == LAY_TILE:
        return DEFER
    here = game.position[game.active]
    goal = nearest(game, box, here, game.face_down | game.face_up)
    for action in legal_actions(game, box, memory):
        gain = distance(game, box, here, goal) - distance_if(game, box, action, here, goal)
        if gain >= memory.least_gain and memory.turned_in != game.turns:
            memory.turned_in = game.turns
            return action
    return PASS
