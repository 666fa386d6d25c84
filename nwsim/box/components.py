"""The game's components, with the table of card kinds, and the largest box that can be played."""

from typing import Literal, NamedTuple


class Play(NamedTuple):
    """A kind of action that costs a card, and what such an action names."""

    action: str
    subject: Literal["hero", "card", "crossroad"] | None = None
    target: Literal["location", "turn"] | None = None


class CardKind(NamedTuple):
    name: str
    dutch: str  # the rulebook's word, which a box file may use too
    plays: tuple[Play, ...]  # a card with none is never held: it acts when it is drawn


_STRIKE = (Play("strike", "card", "location"),)
# A card's number is its place here, and is public, so a new kind goes at the end.
CARD_TABLE = (
    CardKind("feather", "veer", _STRIKE),
    CardKind("blood", "bloed", _STRIKE),
    CardKind("fang", "tand", _STRIKE),
    CardKind("potion", "toverdrank", _STRIKE),
    CardKind("book", "boek", _STRIKE),
    CardKind("torch", "fakkel", _STRIKE),
    CardKind("sword", "zwaard", _STRIKE),
    CardKind("nightwatch", "nachtwachtsymbool", _STRIKE),
    CardKind("bandage", "verbandkist", (Play("heal", "hero"),)),
    CardKind("crossroad", "kruispunt", (Play("lay", "crossroad", "turn"),)),
    CardKind("vega", "vega", (Play("jump", None, "location"), Play("send", "hero", "location"))),
    CardKind("skull", "doodshoofd", ()),
)
CARDS = tuple(card.name for card in CARD_TABLE)
HELD_CARDS = tuple(card.name for card in CARD_TABLE if card.plays)
POWERS = CARDS[: CARDS.index("nightwatch")]
HEROES = ("keelin", "vladimir", "wilko")
BLANK_FACE = "blank"
FACES = (*POWERS, BLANK_FACE)
SIDES = ("n", "e", "s", "w")
READINGS = (
    "die_clears_all",
    "monsters_block",
    "turn_back",
    "may_wait",
    "dead_must_roll",
    "cards_outside_fights",
    "rescue_self",
    "win_after_last_card",
    "jump_after_roll",
)

HOUSE_RULES = ("rules.duds", "rules.revive_after", *(f"heroes.{h}.extra_lives" for h in HEROES))
PACE = ("pace.turn_seconds", "pace.fight_seconds")

MAX_LOCATIONS = 32
MAX_CROSSROADS = 6
MAX_SPACES = 400
MAX_CARDS = 250
MAX_TOKENS = 250
MAX_LIVES = 250
MAX_ROLL = 100
MAX_SECONDS = 600
MIN_FACES = 2
MAX_FACES = 20
MAX_DICE = 4
MAX_WAYS = 62  # the ways out of a space are the bits of one integer
