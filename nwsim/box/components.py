"""The rulebook's components, and the largest box that can be played."""

# A card's number is its place here, and is public. A box's own cards follow.
CARDS = (
    *("feather", "blood", "fang", "potion", "book", "torch", "sword"),
    *("nightwatch", "bandage", "crossroad", "vega", "skull"),
)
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

MAX_HEROES = 4  # in play
MAX_CARD_KINDS = 24
MAX_MONSTER_KINDS = 8
MAX_ABILITIES = 32
MAX_LOCATIONS = 32
MAX_CROSSROADS = 6
MAX_SPACES = 400
MAX_ROADS = 4 * MAX_SPACES
MAX_CARDS = 250
MAX_TOKENS = 250
MAX_LIVES = 250
MAX_ROLL = 100
MAX_WALK = 1000  # steps, however many abilities add to a roll
MAX_TURNS = 10_000
MAX_SECONDS = 600
MIN_FACES = 2
MAX_FACES = 20
MAX_DICE = 4
MAX_WAYS = 62  # the ways out of a space are the bits of one integer
