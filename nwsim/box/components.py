"""The names of the game's components, and the largest box that the engine takes."""

HEROES = ("keelin", "vladimir", "wilko")
POWERS = ("feather", "blood", "fang", "potion", "book", "torch", "sword")
CARDS = (*POWERS, "nightwatch", "bandage", "crossroad", "vega", "skull")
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
)

MAX_LOCATIONS = 32
MAX_CROSSROADS = 6
MAX_SPACES = 400
MAX_CARDS = 250
MAX_TOKENS = 250
MAX_LIVES = 250
MAX_ROLL = 100
MIN_FACES = 2
MAX_FACES = 20
MAX_DICE = 4
MAX_WAYS = 62  # the ways out of a space are the bits of one integer
