"""What the team's lives and cards allow: helpers that the built-in policies share."""

from nwsim.box.components import MAX_LIVES
from nwsim.engine.actions import pay
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.options import cards_against, payers
from nwsim.engine.state import NIGHTWATCH, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, kernel
from nwsim.jit.vectors import above


@kernel
def weakest_heroes(game: Game, among: int) -> int:
    """The set of those that have the fewest lives."""
    fewest, heroes = MAX_LIVES, 0
    for hero in each(among):
        if game.lives[hero] < fewest:
            fewest, heroes = game.lives[hero], 0
        if game.lives[hero] == fewest:
            heroes |= bit(hero)
    return heroes


@kernel
def comes_back_soon(game: Game, box: Tables, hero: int, turns: int) -> bool:
    """Whether a dead hero will begin at most so many more turns dead."""
    if box.revive_after == 0 or game.lives[hero] > 0:
        return False
    return box.revive_after - game.dead_turns[hero] <= turns


@kernel
def fullest_payer(game: Game) -> int:
    """Pays from the fullest hand, where the card is likeliest to be lost."""
    most, payer = 0, 0
    for hero in each(payers(game, card_for(game.unpaid))):
        if game.hand_size[hero] > most:
            most, payer = game.hand_size[hero], hero
    return pay(payer)


@kernel
def is_on_last_life(game: Game) -> bool:
    """Whether the hero in turn has the team's only life."""
    return game.alive == bit(game.active) and game.lives[game.active] == 1


@kernel
def has_spare(game: Game, box: Tables, card: int) -> bool:
    """Whether playing this card would save the hero in turn a discard."""
    return game.hand_size[game.active] > box.hand_limit and game.hands[game.active, card] > 0


@kernel
def cards_after_a_miss(game: Game, box: Tables, hero: int) -> int:
    """The set of cards that may be played for a hero whose throw removed nothing."""
    cards = game.held_kinds
    if not box.rescue_self:
        for card in each(cards):
            cards &= ~((game.held[card] == game.hands[hero, card]) << card)
    return cards


@kernel
def cards_finish(game: Game, location: int) -> bool:
    """Whether the power cards in hand can take all of a monster's tokens."""
    return above(game.tokens[location], game.held) == 0


@kernel
def own_cards_finish(game: Game, location: int) -> bool:
    """Whether the hero in turn can defeat a monster from its own hand."""
    hand = game.hands[game.active]
    return hand[NIGHTWATCH] > 0 or above(game.tokens[location], hand) == 0


@kernel
def worth_a_visit(game: Game, hero: int) -> int:
    """The set of monsters that a hero's dice or anyone's cards can hurt."""
    monsters = game.can_hit[hero]
    for location in each(game.face_up & ~monsters):
        monsters |= (cards_against(game, location) != 0) << location
    return monsters
