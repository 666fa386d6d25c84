"""The state of one game. It has no secrets: what is unseen is only counted."""

from typing import Annotated

import numpy as np

from nwsim.box import components as parts
from nwsim.box.abilities import EFFECTS, MOMENTS, RULEBOOK_ABILITIES
from nwsim.box.components import MAX_CARD_KINDS, MAX_CROSSROADS, MAX_LOCATIONS
from nwsim.jit import Inline, Ints, Struct, has, kernel
from nwsim.jit.pointers import struct_finder

MAX_HEROES, MAX_TURNS = parts.MAX_HEROES, parts.MAX_TURNS
POWER_KINDS = len(parts.POWERS)
FIRST_NEW_CARD = len(parts.CARDS)

# A power card has the number of its power.
FEATHER, BLOOD, FANG, POTION, BOOK, TORCH, SWORD = range(POWER_KINDS)
NIGHTWATCH, BANDAGE, CROSSROAD, VEGA, SKULL = range(POWER_KINDS, FIRST_NEW_CARD)
NO_POWER = POWER_KINDS  # a blank face of a power die
THROW_BITS = 3  # a throw is one integer, with this many bits for the power on each die
BLANK_THROW = (1 << parts.MAX_DICE * THROW_BITS) - 1

# What lies under a face-down card. The box's own kinds of monster follow.
BLANK, PLAIN_MONSTER, FIRST_KIND = range(3)
FACE_DOWN_KINDS = FIRST_KIND + parts.MAX_MONSTER_KINDS

# A box's abilities count from 0 in the order in which they fire. The rulebook's come after all.
SKULL_ABILITY = parts.MAX_ABILITIES
ABILITY_SLOTS = parts.MAX_ABILITIES + len(RULEBOOK_ABILITIES)
ON_DRAWN, ON_PLAYED, ON_ROLL, ON_REVEAL, ON_MISS, ON_WOUND, ON_DEFEAT, ON_QUIET = range(
    len(MOMENTS)
)
LIVES, STEPS, RETHROW, SHIELD, STRIKES, DRAWS, BURNS = range(len(EFFECTS))

OUTCOMES = ("win", "all_dead", "out_of_cards", "stalled")
WIN, ALL_DEAD, OUT_OF_CARDS, STALLED = range(len(OUTCOMES))

ROLES = ("movement", "crossroads", "sharing")
MOVEMENT, CROSSROADS, SHARING = range(len(ROLES))

# The phases. A game waits for a policy (a question), waits for luck, or is over.
BEGIN_TURN, WALK_OR_JUMP, NEXT_STEP = range(3)  # to movement
LAY_TILE, TURN_TILE = range(3, 5)  # to crossroads
PLAY_CARDS, HELP_FIGHT, WHO_PAYS, OVER_LIMIT, WHICH_TOKEN = range(5, 10)  # to sharing
QUESTIONS = (
    *("begin_turn", "walk_or_jump", "next_step"),
    *("lay_tile", "turn_tile"),
    *("play_cards", "help_fight", "who_pays", "over_limit", "which_token"),
)
ROLLING, DRAWING, TURNING_UP, SHOWING_TOKEN = range(10, 14)
OVER = 14  # observations show this number
# FALLING_QUIET has one outcome. It gives a turn a first pause before any ability has moved a piece.
THROWING, BURNING, FALLING_QUIET = range(15, 18)
# The game passes through these on its own.
DEALING, LAYING, STARTING_TURN, OFFERING_CARDS, OFFERING_TILES, OFFERING_MOVE = range(18, 24)
CHARGING, PLAYING, CHECKING_HAND, ARRIVING, OFFERING_HELP = range(24, 29)
FIRING, REVIVING, HAVING_ROLLED, FACING = range(29, 33)  # the last three follow abilities
WALKING, STEPPING = range(33, 35)  # the last two; STEPPING has already offered to turn a tile
_LUCK = (1 << DEALING) - (1 << ROLLING) - (1 << OVER)

# The moments at which the team may act.
SET_UP, TURN_START, AFTER_DRAW, MID_WALK, AFTER_THROW = range(5)
BEFORE_THROW, AFTER_ROLL = range(5, 7)  # only some boxes have these

# Options that a policy may forgo for good. Sharing may refuse the first two for a moment.
# Those two have the numbers of their cards, which makes "held and not refused" one operation.
JUMPING, TURNING_TILES, SENDING, WAITING = VEGA, CROSSROAD, MAX_CARD_KINDS, MAX_CARD_KINDS + 1

# The columns of `Game.firings`: the set of abilities still to fire, the effect that the first of
# them has come to, and how often that has been done; the hero or the set of monsters that it is
# for; and where the game goes on afterwards.
DUE, EFFECT, DONE, PATIENT, STRUCK, NEXT_PHASE, NEXT_MOMENT = range(7)
# The deepest: a rethrow defeats a monster, whose ability draws a card, which has an ability.
MOST_FIRINGS = 3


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
    card_kinds: int  # how many the box has

    face_down: int  # the set of locations with a card that is not yet turned up
    face_up: int  # the set of locations with a monster showing
    tokens_showing: int
    changes: int  # rises with every change to a card, a token, a life or the uses of an ability

    layout: int
    tile_turn: Annotated[Ints, Inline(MAX_CROSSROADS)]
    tile_to_lay: int

    # The turn under way.
    may_move: int  # false for a hero who was dead when it rolled
    has_died: int  # the hero in turn, in this turn
    steps_left: int
    way_back: int  # the set of the one way that leads to the space just left, or empty
    ways: int  # the set of ways that the next step may take
    route: int  # the steps that the movement policy has already chosen: see `actions`
    tokens_removed: int
    is_shielded: int  # this fight costs no life
    barred: int  # the set of heroes who may not play `barred_cards` now
    barred_cards: int
    unpaid: int  # the action that waits for a card
    payer: int
    forgone: int  # the set of options that the team's policies never make
    refused: int  # the set of options that are off at this moment
    cards_dealt: int
    has_abilities: int  # the box has some of its own, or kinds of monster
    depth: int  # how many rows of `firings` are in use

    last_fight: int  # its turn
    # Only for the measures of a game.
    dead_spell: int
    quiet_spell: int  # up to the last fight

    # Most decisions need none of what follows, so it lies apart in memory.
    hands: Annotated[Ints, Inline(MAX_HEROES, MAX_CARD_KINDS, used="heroes", columns="card_kinds")]
    held: Annotated[Ints, Inline(MAX_CARD_KINDS, used="card_kinds")]  # in all hands together
    pile: Annotated[Ints, Inline(MAX_CARD_KINDS, used="card_kinds")]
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
    rethrows: int

    # Without `has_abilities`, the rest is all nought whenever the game waits.
    spent: int  # the set of abilities with no use left
    used: Annotated[Ints, Inline(parts.MAX_ABILITIES, dtype=np.int16)]  # of those with a limit
    unseen_kinds: Annotated[Ints, Inline(parts.MAX_MONSTER_KINDS)]  # among `unseen_monsters`
    # By location: 0 for a plain monster or none, or else 1 more than the number of its kind.
    kind_at: Annotated[Ints, Inline(MAX_LOCATIONS, dtype=np.int16)]
    must_draw: int  # the roll that abilities are firing on
    firings: Annotated[Ints, Inline(MOST_FIRINGS, NEXT_MOMENT + 1)]


game_at = struct_finder(Game)


@kernel
def awaits_luck(game: Game) -> bool:
    return has(_LUCK, game.phase)
