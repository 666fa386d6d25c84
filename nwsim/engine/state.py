"""The state of one game. It has no secrets: what is unseen is only counted."""

from typing import Annotated

from nwsim.box.components import (
    CARDS,
    HELD_CARDS,
    HEROES,
    MAX_CROSSROADS,
    MAX_DICE,
    MAX_LOCATIONS,
    POWERS,
)
from nwsim.jit import Inline, Ints, Struct
from nwsim.jit.pointers import struct_finder

MAX_HEROES = len(HEROES)
POWER_KINDS = len(POWERS)
CARD_KINDS = len(CARDS)
MAX_TURNS = 10_000

# A power card has the number of its power.
FEATHER, BLOOD, FANG, POTION, BOOK, TORCH, SWORD = range(POWER_KINDS)
NIGHTWATCH, BANDAGE, CROSSROAD, VEGA, SKULL = range(POWER_KINDS, POWER_KINDS + 5)
KEPT_IN_HAND = sum(1 << CARDS.index(card) for card in HELD_CARDS)  # a set of cards
NO_POWER = POWER_KINDS  # a blank face of a power die
THROW_BITS = 3  # a throw is one integer, with this many bits for the power on each die
BLANK_THROW = (1 << MAX_DICE * THROW_BITS) - 1

OUTCOMES = ("win", "all_dead", "out_of_cards", "stalled")
WIN, ALL_DEAD, OUT_OF_CARDS, STALLED = range(len(OUTCOMES))

ROLES = ("movement", "crossroads", "sharing")
MOVEMENT, CROSSROADS, SHARING = range(len(ROLES))

# The phases. A game waits for a policy (a question), waits for luck, or is over.
BEGIN_TURN, WALK_OR_JUMP, NEXT_STEP = range(3)  # to movement
LAY_TILE, TURN_TILE = range(3, 5)  # to crossroads
PLAY_CARDS, HELP_FIGHT, WHO_PAYS, OVER_LIMIT = range(5, 9)  # to sharing
QUESTIONS = (
    *("begin_turn", "walk_or_jump", "next_step"),
    *("lay_tile", "turn_tile"),
    *("play_cards", "help_fight", "who_pays", "over_limit"),
)
ROLLING, DRAWING, TURNING_UP, SHOWING_TOKEN, THROWING = range(9, 14)
OVER = 14
# The game passes through these on its own.
DEALING, LAYING, STARTING_TURN, OFFERING_CARDS, OFFERING_TILES, OFFERING_MOVE = range(15, 21)
CHARGING, PLAYING, CHECKING_HAND, ARRIVING, OFFERING_HELP = range(21, 26)
WALKING, STEPPING = range(26, 28)  # the last two; STEPPING has already offered to turn a tile

# The moments at which the team may act.
SET_UP, TURN_START, AFTER_DRAW, MID_WALK, AFTER_THROW = range(5)
BEFORE_THROW, AFTER_ROLL = range(5, 7)  # only some boxes have these

# Options that a policy may forgo for good. Sharing may refuse the first two for a moment.
# Those two have the numbers of their cards, which makes "held and not refused" one operation.
JUMPING, TURNING_TILES, SENDING, WAITING = VEGA, CROSSROAD, CARD_KINDS, CARD_KINDS + 1


class Game(Struct):
    """Heroes are numbered in turn order. A location's number is also that of its space.

    A field called a set holds one bit for each member: see `has` and `each`.
    """

    phase: int
    moment: int
    outcome: int
    turns: int
    heroes: int
    active: int  # the hero whose turn it is
    lives: Annotated[Ints, Inline(MAX_HEROES, used="heroes")]
    alive: int  # the set of heroes with a life left
    hurt: int  # the set of heroes below max_lives
    dead_turns: Annotated[Ints, Inline(MAX_HEROES, used="heroes")]  # its own, in a row, begun dead
    position: Annotated[Ints, Inline(MAX_HEROES, used="heroes")]

    hand_size: Annotated[Ints, Inline(MAX_HEROES, used="heroes")]
    held_kinds: int  # the set of cards in any hand
    pile_size: int
    pile_kinds: int  # the set of cards still in the pile

    face_down: int  # the set of locations with a card that is not yet turned up
    face_up: int  # the set of locations with a monster showing
    tokens_showing: int

    layout: int
    tile_turn: Annotated[Ints, Inline(MAX_CROSSROADS)]
    tile_to_lay: int

    # The turn under way.
    may_move: int  # false for a hero who was dead when it rolled
    steps_left: int
    way_back: int  # the set of the one way that leads to the space just left, or empty
    ways: int  # the set of ways that the next step may take
    tokens_removed: int
    barred: int  # the set of heroes whose cards may not take tokens now
    unpaid: int  # the action that waits for a card
    payer: int
    forgone: int  # the set of options that the team's policies never make
    refused: int  # the set of options that are off at this moment
    cards_dealt: int

    # Only for the measures of a game.
    dead_spell: int
    quiet_spell: int  # up to the last fight
    last_fight: int  # its turn

    # Most decisions need none of what follows, so it lies apart in memory.
    hands: Annotated[Ints, Inline(MAX_HEROES, CARD_KINDS, used="heroes")]
    held: Annotated[Ints, Inline(CARD_KINDS)]  # in all hands together
    pile: Annotated[Ints, Inline(CARD_KINDS)]
    can_hit: Annotated[Ints, Inline(MAX_HEROES)]  # by hero: the set of monsters its dice can hit
    monsters_found: int
    monsters_defeated: int
    unseen_monsters: int  # spares included, here and below
    unseen_blanks: int
    unseen_tokens: Annotated[Ints, Inline(POWER_KINDS)]
    unseen_token_total: int
    tokens_left: Annotated[Ints, Inline(MAX_LOCATIONS)]
    powers_at: Annotated[Ints, Inline(MAX_LOCATIONS)]  # the set of powers showing
    tokens: Annotated[Ints, Inline(MAX_LOCATIONS, POWER_KINDS + 1)]  # none has NO_POWER
    found_as: Annotated[Ints, Inline(MAX_LOCATIONS)]  # 0 for the first monster found
    throws_at: Annotated[Ints, Inline(MAX_LOCATIONS)]


game_at = struct_finder(Game)
