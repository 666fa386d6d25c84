"""Setting up: the table, the opening hands and the tiles."""

from nwsim.engine import events, state
from nwsim.engine.actions import PASS, subject_of, target_of
from nwsim.engine.events import tell
from nwsim.engine.rules.cards import lay_tile
from nwsim.engine.rules.ending import end_game, set_lives
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, has, kernel, words_of

GAME_WORDS = Game.WORDS


@kernel
def set_table(game: Game, box: Tables, forgone: int) -> None:
    words = words_of(game)
    for word in range(GAME_WORDS):
        words[word] = 0
    game.heroes, game.card_kinds = box.heroes, box.card_kinds
    game.has_abilities, game.spent = box.abilities + box.monster_kinds > 0, box.never_usable
    game.forgone = forgone if box.turnable_tiles else forgone | bit(state.TURNING_TILES)
    for hero in range(box.heroes):
        set_lives(game, box, hero, box.lives + box.extra_lives[hero])
        game.position[hero] = box.start
    for card in range(box.card_kinds):
        game.pile[card] = box.cards[card]
        game.pile_size += box.cards[card]
        game.pile_kinds |= (box.cards[card] > 0) << card
    for power in range(state.POWER_KINDS):
        game.unseen_tokens[power] = box.tokens[power]
        game.unseen_token_total += box.tokens[power]
    game.unseen_monsters = box.monsters
    game.unseen_blanks = box.blanks
    for kind in range(box.monster_kinds):
        game.unseen_kinds[kind] = box.kinds[kind]
    game.face_down = bit(box.locations) - 1
    game.moment = state.SET_UP
    game.phase = state.DEALING
    if game.alive == 0:
        end_game(game, state.ALL_DEAD)
    elif game.pile_size == 0 and not box.win_after_last_card:
        end_game(game, state.OUT_OF_CARDS)


@kernel
def deal_next_card(game: Game, box: Tables) -> None:
    if game.cards_dealt < box.heroes * box.opening_cards:
        game.active = game.cards_dealt // box.opening_cards
        game.cards_dealt += 1
        game.phase = state.DRAWING
        if game.pile_size == 0:  # a card has burnt the rest
            end_game(game, state.OUT_OF_CARDS)
    else:
        game.phase = state.LAYING


@kernel
def offer_next_tile(game: Game, box: Tables) -> None:
    if game.tile_to_lay == box.crossroads or has(game.forgone, state.TURNING_TILES):
        game.active = box.heroes - 1  # so that the next hero is the first
        game.moment = state.TURN_START
        game.phase = state.STARTING_TURN
    elif has(box.turnable_tiles, game.tile_to_lay):
        game.phase = state.LAY_TILE
    else:
        game.tile_to_lay += 1


@kernel
def answer_laying(game: Game, box: Tables, action: int) -> None:
    if action != PASS:
        lay_tile(game, box, subject_of(action), target_of(action))
        tell(game, events.LAID, subject_of(action), target_of(action))
    game.tile_to_lay += 1
    game.phase = state.LAYING
