"""Helpers for the sharing role."""

from nwsim.engine.actions import pay
from nwsim.engine.jit import bit, each, kernel
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.options import payers
from nwsim.engine.state import Game


@kernel
def weakest_heroes(game: Game) -> int:
    """The set of heroes with the fewest lives."""
    fewest, heroes = game.lives[0], 0
    for hero in range(game.heroes):
        if game.lives[hero] < fewest:
            fewest, heroes = game.lives[hero], 0
        if game.lives[hero] == fewest:
            heroes |= bit(hero)
    return heroes


@kernel
def fullest_payer(game: Game) -> int:
    """Pays from the fullest hand, where the card is likeliest to be lost."""
    most, payer = 0, 0
    for hero in each(payers(game, card_for(game.unpaid))):
        if game.hand_size[hero] > most:
            most, payer = game.hand_size[hero], hero
    return pay(payer)
