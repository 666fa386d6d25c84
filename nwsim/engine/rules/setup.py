"""How a game begins: at the set-up, or at a position.

Nobody at a table remembers all that has been used. So the counts of a position may hold more cards
and tokens than can be left, and the surplus is taken out at random for each game.
"""

from nwsim.engine import events, state
from nwsim.engine.actions import PASS, subject_of, target_of
from nwsim.engine.events import tell
from nwsim.engine.luck import below, leap, move_at, stream_of
from nwsim.engine.rules.cards import lay_tile
from nwsim.engine.rules.lives import end_game, set_lives
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, has, kernel, rare_kernel, words_of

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


CHOICE_STREAM, CARD_STREAM, MONSTER_STREAM, TOKEN_STREAM = range(50, 54)
ODDS_STEPS = 1 << 31


@rare_kernel
def set_position(game: Game, box: Tables, forgone: int, key: int) -> None:
    """`key` is that of the game."""
    luck, chosen = below(stream_of(key, CHOICE_STREAM), ODDS_STEPS) / ODDS_STEPS, 0
    while chosen < box._starts - 1 and luck >= box._first_odds[chosen]:
        chosen += 1
    words = words_of(game)
    for word in range(GAME_WORDS):
        words[word] = box._first_games[chosen, word]
    draw_unknowns(game, box, key)
    announce_turn(game)
    hand_over(game, box, forgone)


@kernel
def announce_turn(game: Game) -> None:
    """So that a log begins as any other."""
    if game.turns > 0:
        tell(game, events.TURN_BEGAN, 0, 0)
    if game.phase == state.SHOWING_TOKEN:
        location = game.position[game.active]
        tell(game, events.TURNED_UP, location, state.PLAIN_MONSTER + game.kind_at[location])


@kernel
def hand_over(game: Game, box: Tables, forgone: int) -> None:
    """Leaves a game to a team that forgoes other options, and so may have no choice left."""
    game.refused &= ~game.forgone
    game.forgone = forgone if box.turnable_tiles else forgone | bit(state.TURNING_TILES)
    game.refused |= game.forgone
    if game.phase == state.PLAY_CARDS:
        game.phase = state.OFFERING_CARDS
    elif game.phase == state.TURN_TILE:
        game.phase = state.OFFERING_TILES
    elif game.phase == state.LAY_TILE:
        game.phase = state.LAYING
    elif game.phase == state.BEGIN_TURN or game.phase == state.WALK_OR_JUMP:
        game.phase = state.OFFERING_MOVE


@kernel
def surplus_cards(game: Game) -> int:
    counted = 0
    for card in range(game.card_kinds):
        counted += game.pile[card]
    return counted - game.pile_size


@kernel
def surplus_monster_cards(game: Game, box: Tables) -> int:
    spares = box.monsters + box.blanks - box.locations
    return game.unseen_monsters + game.unseen_blanks - spares - count_bits(game.face_down)


@kernel
def surplus_tokens(game: Game, box: Tables) -> int:
    shown = game.monsters_found * box.tokens_each
    if game.phase == state.SHOWING_TOKEN:
        shown -= box.tokens_each - game.tokens_left[game.position[game.active]]
    for power in range(state.POWER_KINDS):
        shown -= box.tokens[power] - game.unseen_tokens[power]
    return shown


@kernel
def draw_unknowns(game: Game, box: Tables, key: int) -> None:
    stream = stream_of(key, CARD_STREAM)
    for left in range(surplus_cards(game), 0, -1):
        card = move_at(game, box, state.DRAWING, below(leap(stream, left), game.pile_size + left))
        game.pile[card] -= 1
        game.pile_kinds &= ~((game.pile[card] == 0) << card)
    stream = stream_of(key, MONSTER_STREAM)
    for left in range(surplus_monster_cards(game, box), 0, -1):
        cards = game.unseen_monsters + game.unseen_blanks
        found = move_at(game, box, state.TURNING_UP, below(leap(stream, left), cards))
        if found >= state.FIRST_KIND:
            game.unseen_kinds[found - state.FIRST_KIND] -= 1
        if found != state.BLANK:
            game.unseen_monsters -= 1
            game.monsters_found += 1
            game.monsters_defeated += 1
        else:
            game.unseen_blanks -= 1
    stream = stream_of(key, TOKEN_STREAM)
    for left in range(surplus_tokens(game, box), 0, -1):
        place = below(leap(stream, left), game.unseen_token_total)
        power = move_at(game, box, state.SHOWING_TOKEN, place)
        game.unseen_tokens[power] -= 1
        game.unseen_token_total -= 1
