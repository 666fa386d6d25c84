"""Movement: go only for face-down cards, good odds, and monsters that a card in hand matches."""

from nwsim.policy import *

crossroads = "once"
sharing = "generous"


class Odds(Memory):
    good_odds: float = 0.5
    thin_pile: int = 6


def targets(game, box, memory):
    least = memory.good_odds if game.pile_size > memory.thin_pile else 0.01
    found = game.face_down
    for monster in each(game.face_up):
        if hit_chance(game, box, game.active, monster) >= least or cards_against(game, monster):
            found |= only(monster)
    return found


@forgoes(JUMP, WAIT)
def movement(game, box, memory: Odds):
    wanted = targets(game, box, memory)
    attack = FIGHT if game.phase == BEGIN_TURN else STOP
    if has(wanted, game.position[game.active]) and is_legal(game, box, attack):
        return attack
    return ROLL if game.phase == BEGIN_TURN else step_toward(game, box, wanted)
