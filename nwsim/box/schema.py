"""Every dotted key of a box, with the reader of its value."""

import unicodedata

from nwsim.box import components as parts
from nwsim.box import values
from nwsim.box.spelling import DUTCH, plain_word
from nwsim.box.values import Count, Reader, list_of, one_of
from nwsim.errors import InputError, Option, quote, suggestion

TILES = "board.crossroads."
POSITIONS = "board.positions."

_power_die = list_of("faces", one_of("face", parts.FACES), parts.MIN_FACES, parts.MAX_FACES)
_HERO_READERS = {
    "power": one_of("power", parts.POWERS),
    "dice": list_of("dice", _power_die, 1, parts.MAX_DICE),
}

READERS: dict[str, Reader] = {
    "rules.lives": Count(parts.MAX_LIVES),
    "rules.max_lives": Count(parts.MAX_LIVES),
    "rules.opening_cards": Count(parts.MAX_CARDS),
    "rules.hand_limit": Count(parts.MAX_CARDS),
    "rules.step_die": list_of("faces", values.step_face, parts.MIN_FACES, parts.MAX_FACES),
    "rules.draw_on": list_of("rolls", values.step_face, 0, parts.MAX_FACES),
    "rules.duds": values.set_of("cards", one_of("card", parts.CARDS), parts.CARDS),
    **dict.fromkeys(parts.PACE, values.seconds),
    **{f"readings.{reading}": values.switch for reading in parts.READINGS},
    "monsters.cards": Count(parts.MAX_CARDS),
    "monsters.tokens_each": Count(parts.MAX_TOKENS),
    "monsters.blanks": Count(parts.MAX_CARDS),
    "monsters.blanks_per_absent_hero": Count(parts.MAX_CARDS),
    **{
        f"heroes.{hero}.{key}": reader
        for hero in parts.HEROES
        for key, reader in _HERO_READERS.items()
    },
    **{f"tokens.{power}": Count(parts.MAX_TOKENS) for power in parts.POWERS},
    **{f"cards.{card}": Count(parts.MAX_CARDS) for card in parts.CARDS},
    "board.start": values.name,
    "board.locations": list_of("locations", values.name, 1, parts.MAX_LOCATIONS),
    "board.junctions": list_of("junctions", values.name, 0, parts.MAX_SPACES),
    "board.roads": list_of("roads", values.road, 1, 4 * parts.MAX_SPACES),
}

# Tables whose keys are the user's own names for places.
_NAMED_READERS: dict[str, Reader] = {
    TILES: values.tile,
    POSITIONS: list_of("numbers", values.coordinate, 2, 2),
}
_ALL_KEYS = [*READERS, *(prefix + "NAME" for prefix in _NAMED_READERS)]
TABLES = {key[:end] for key in _ALL_KEYS for end, char in enumerate(key) if char == "."}
_DUTCH_KEYS = [
    f"{table}.{dutch}"
    for table in ("cards", "tokens")
    for word, dutch in DUTCH.items()
    if f"{table}.{word}" in READERS
]


def proper_key(typed: str) -> str:
    """A key in this table's spelling. The name of a place in it stays the user's own."""
    words = typed.split(".", 2)
    table = "".join(f"{plain_word(word)}." for word in words[:2])
    if table in _NAMED_READERS and len(words) == 3:
        return table + unicodedata.normalize("NFC", words[2].strip())
    return ".".join(map(plain_word, typed.split(".")))


def reader_of(key: str) -> Reader:
    if key in READERS:
        return READERS[key]
    for prefix, reader in _NAMED_READERS.items():
        if key.startswith(prefix) and key != prefix:
            return reader
    if key in TABLES:
        raise InputError(f"is a table, not one value. Its keys: {_keys_in(key)}.")
    raise InputError(_unknown_key(key))


def _keys_in(table: str) -> str:
    prefix = f"{table}." if table else ""
    below = (key.removeprefix(prefix) for key in _ALL_KEYS if key.startswith(prefix))
    return ", ".join(dict.fromkeys(key.split(".")[0] for key in below))


def _unknown_key(key: str) -> str:
    if key in ("description", "players"):
        return (
            f"belongs in a variant file: give this file to {Option('variant')}, "
            f"not to {Option('box')}."
        )
    table = max((table for table in TABLES if key.startswith(table + ".")), key=len, default="")
    # A right word in the wrong table, or in none, is the likeliest slip.
    misplaced = [known for known in READERS if known.endswith("." + key.rpartition(".")[2])]
    if len(misplaced) == 1:
        hint = f" Did you mean {quote(misplaced[0])}?"
    else:
        hint = suggestion(key, [*READERS, *sorted(TABLES), *_DUTCH_KEYS])
    place = f"in [{table}]" if table else "tables"
    return f"unknown key.{hint} Allowed {place}: {_keys_in(table)}."
