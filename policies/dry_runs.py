"""Tries a fight out on a spare game first, and walks away if it mostly costs a life."""

from nwsim.policy import *


class Trials(Memory):
    throws: int = 8
    most_risk: float = 0.6


def movement(game, box, memory: Trials):
    if not is_legal(game, box, FIGHT) or game.pile_size < 5:
        return DEFER
    hero, lives_lost = game.active, 0
    for _ in range(memory.throws):
        spare = imagine(game, memory)
        try_out(spare, box, memory, FIGHT)
        if spare.phase != HELP_FIGHT or not cards_against(spare, game.position[hero]):
            lives_lost += spare.tokens_removed == 0
    return ROLL if lives_lost > memory.most_risk * memory.throws else DEFER
