"""Sharing, for a box with abilities: should a card that shields be kept for a troll?"""

from nwsim.policy import *

TROLL = named("troll")


def sharing(game, box, memory):
    here = game.position[game.active]
    hits_hard = monster_effect(game, box, here, ON_WOUND, LIVES) < 0
    trolls_left = 0
    for location in each(game.face_up):
        trolls_left += monster_kind(game, location) == kind_number(box, TROLL)
    for card in each(usable_cards(game, box)):
        if card_effect(game, box, card, SHIELD) and is_legal(game, box, use(card, 0)):
            if hits_hard:
                return use(card, 0)
            if trolls_left and game.lives[game.active] > 1 and not cards_against(game, here):
                return PASS
    return DEFER
