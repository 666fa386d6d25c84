"""Movement in plain Python: at a fork, take the space that has been visited least."""

from collections import Counter

from nwsim.policy import *

base = "casual"


def movement(game, box, memory):
    if game.phase != NEXT_STEP or is_legal(game, box, STOP):
        return DEFER
    visits = memory.notes.setdefault("visits", Counter())  # notes last for one game
    spaces = {action: leads_to(game, box, action) for action in legal_actions(game, box, memory)}
    choice = min(spaces, key=lambda action: (visits[spaces[action]], random_fraction(memory)))
    visits[spaces[choice]] += 1
    return choice
