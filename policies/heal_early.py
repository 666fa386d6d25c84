"""Sharing: is it better to heal early than to hold bandages back, as `skilled` does?"""

from nwsim.policy import *


class Caution(Memory):
    heal_at: int = 1  # try heal_early.py:heal_at=2


def sharing(game, box, memory: Caution):
    hero = weakest_hero(game)
    if game.lives[hero] <= memory.heal_at and is_legal(game, box, heal(hero)):
        return heal(hero)
    return DEFER
