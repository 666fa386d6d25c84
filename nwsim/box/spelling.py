"""Which spellings count as the same word."""

import re
import unicodedata
from functools import lru_cache

from nwsim.language import ENGLISH, language

# The rulebook's word for each power and card, and for an empty face.
DUTCH = {
    **{"feather": "veer", "blood": "bloed", "fang": "tand", "potion": "toverdrank", "book": "boek"},
    **{"torch": "fakkel", "sword": "zwaard", "nightwatch": "nachtwachtsymbool"},
    **{"bandage": "verbandkist", "crossroad": "kruispunt", "skull": "doodshoofd"},
    "blank": "blanco",
    "library": "bibliotheek",
}
# The places of the standard board. Only the library is in the rulebook.
_DUTCH_PLACES = {
    **{"graveyard": "kerkhof", "church": "kerk", "tower": "toren", "forest": "bos"},
    **{"manor": "landhuis", "farm": "boerderij", "lake": "meer", "harbour": "haven"},
    **{"inn": "herberg", "ruins": "ruïne", "mill": "molen", "well": "waterput", "market": "markt"},
    **{"north": "noord", "east": "oost", "south": "zuid", "library": "bibliotheek"},
}
_ENGLISH = {
    **{dutch: english for english, dutch in DUTCH.items()},
    "nachtwacht": "nightwatch",
    "leeg": "blank",
    "stapsteen": "step_die",
    "krachtstenen": "dice",
    "krachtkaartjes": "tokens",
    "kanskaarten": "cards",
    "locaties": "locations",
    "kruispunten": "crossroads",
    "twee_spelers": "two_players",
    "drie_spelers": "three_players",
    "vier_spelers": "four_players",
}
_SIDE_WORDS = {
    "n": ("north", "noord", "boven"),
    "e": ("east", "o", "oost", "rechts"),
    "s": ("south", "z", "zuid", "onder"),
    "w": ("west", "links"),
}
_SIDES = {each: side for side, words in _SIDE_WORDS.items() for each in words}


@lru_cache(maxsize=1000)  # a search sets the same few keys thousands of times
def plain_key(text: str) -> str:
    """The one spelling of a key or a word: ` Hand-Limit` and `hand limit` give `hand_limit`."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return ".".join(re.sub(r"[\s_\-‐–]+", "_", part.strip()) for part in folded.split("."))


def plain_word(text: str) -> str:
    """As `plain_key`, and in English if it is one of the rulebook's words."""
    plain = plain_key(text)
    return _ENGLISH.get(plain, plain)


def plain_side(text: str) -> str:
    plain = plain_key(text)
    return _SIDES.get(plain, plain)


def loose_name(text: str) -> str:
    """What is left of a place's name without its accents, to match it when nothing else does."""
    return _ENGLISH_PLACES.get(bare := _bare(text), bare)


def _bare(text: str) -> str:
    letters = unicodedata.normalize("NFD", plain_key(text).replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_ENGLISH_PLACES = {_bare(dutch): english for english, dutch in _DUTCH_PLACES.items()}


def word(english: str) -> str:
    """A card, a power or a face in the language at hand. A file may use either word."""
    return english if language() == ENGLISH else DUTCH.get(english, english)


def place_word(name: str) -> str:
    """The same for the places of the standard board. Any other name stays as it is."""
    return name if language() == ENGLISH else _DUTCH_PLACES.get(name, name)


def with_dutch(words: tuple[str, ...]) -> tuple[str, ...]:
    return (*words, *(DUTCH[each] for each in words if each in DUTCH))
