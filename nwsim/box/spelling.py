"""Which spellings count as the same word."""

import re
import unicodedata

from nwsim.box.components import CARD_TABLE

# The rulebook's word for each power and card, and for an empty face.
DUTCH = {
    **{card.name: card.dutch for card in CARD_TABLE if card.dutch != card.name},
    "blank": "blanco",
    "library": "bibliotheek",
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
}
_SIDE_WORDS = {
    "n": ("north", "noord", "boven"),
    "e": ("east", "o", "oost", "rechts"),
    "s": ("south", "z", "zuid", "onder"),
    "w": ("west", "links"),
}
_SIDES = {word: side for side, words in _SIDE_WORDS.items() for word in words}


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
    letters = unicodedata.normalize("NFD", plain_key(text).replace("’", "'"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "library" if bare == DUTCH["library"] else bare


def with_dutch(words: tuple[str, ...]) -> tuple[str, ...]:
    return (*words, *(DUTCH[word] for word in words if word in DUTCH))
