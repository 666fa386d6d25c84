"""Every dotted key of a box, with the reader of its value."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache

from nwsim.box import abilities, values
from nwsim.box import components as parts
from nwsim.box.abilities import ABILITIES, KINDS
from nwsim.box.spelling import DUTCH, plain_key, plain_word, with_dutch
from nwsim.box.values import Count, Reader, list_of, one_of
from nwsim.errors import InputError, Option, quote, suggestion
from nwsim.language import msg, tr

ALIKE = 0.75  # a new hero's name that is this much like one of the rulebook's is a slip
TILES = "board.crossroads."
POSITIONS = "board.positions."
# In a variant or a setting, these begin a key that holds for so many heroes only.
PARTIES = {2: "two_players.", 3: "three_players.", 4: "four_players."}

_power_die = list_of(
    msg("faces"), one_of(msg("face"), parts.FACES), parts.MIN_FACES, parts.MAX_FACES
)
_HERO_READERS: dict[str, Reader] = {
    "power": one_of(msg("power"), parts.POWERS),
    "extra_lives": Count(parts.MAX_LIVES),
    "dice": list_of(msg("dice"), _power_die, 1, parts.MAX_DICE),
}

READERS: dict[str, Reader] = {
    "rules.lives": Count(parts.MAX_LIVES),
    "rules.max_lives": Count(parts.MAX_LIVES),
    "rules.opening_cards": Count(parts.MAX_CARDS),
    "rules.hand_limit": Count(parts.MAX_CARDS),
    "rules.step_die": list_of(msg("faces"), values.step_face, parts.MIN_FACES, parts.MAX_FACES),
    "rules.draw_on": list_of(msg("rolls"), values.step_face, 0, parts.MAX_FACES),
    "rules.duds": values.set_of(msg("cards"), values.card_name, parts.CARDS),
    "rules.revive_after": Count(parts.MAX_LIVES),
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
    "board.locations": list_of(msg("locations"), values.name, 1, parts.MAX_LOCATIONS),
    "board.junctions": list_of(msg("junctions"), values.name, 0, parts.MAX_SPACES),
    "board.roads": list_of(msg("roads"), values.road, 1, parts.MAX_ROADS),
}

# Tables whose keys are the user's own names for places.
_NAMED_READERS: dict[str, Reader] = {
    TILES: values.tile,
    POSITIONS: list_of(msg("numbers"), values.coordinate, 2, 2),
}
# Keys with the user's own name for a card, a kind of monster, a hero or an ability in them.
_OWN_READERS: dict[str, Reader] = {
    "cards.NAME": Count(parts.MAX_CARDS),
    f"{KINDS}NAME": Count(parts.MAX_CARDS),
    **{f"heroes.NAME.{key}": reader for key, reader in _HERO_READERS.items()},
    **{f"{ABILITIES}NAME.{key}": reader for key, reader in abilities.READERS.items()},
}
_OWN_NAME = re.compile(r"(cards|monsters\.kinds|heroes|abilities)\.([^.]*)(.*)", re.DOTALL)
_ALL_KEYS = [*READERS, *(prefix + "NAME" for prefix in _NAMED_READERS), *_OWN_READERS]
TABLES = {key[:end] for key in _ALL_KEYS for end, char in enumerate(key) if char == "."}
_DUTCH_KEYS = [
    f"{table}.{dutch}"
    for table in ("cards", "tokens")
    for word, dutch in DUTCH.items()
    if f"{table}.{word}" in READERS
]


def split_party(key: str) -> tuple[str, str]:
    """One of `PARTIES` or nothing, and the rest."""
    first, _, rest = key.partition(".")
    party = f"{plain_word(first)}."
    return (party, rest) if party in PARTIES.values() else ("", key)


@lru_cache(maxsize=1000)
def proper_key(typed: str) -> str:
    """A key in this table's spelling. The name of a place in it stays the user's own."""
    party, typed = split_party(typed)
    return party + _proper_key(typed)


def is_table(key: str) -> bool:
    party, rest = split_party(key)
    return _with_any_name(rest) in TABLES or bool(party and not rest)


def _with_any_name(key: str) -> str:
    return _OWN_NAME.sub(r"\1.NAME\3", key) if _OWN_NAME.match(key) else key


def _proper_key(typed: str) -> str:
    words = typed.split(".", 2)
    table = "".join(f"{plain_word(word)}." for word in words[:2])
    if table in _NAMED_READERS and len(words) == 3:
        return table + unicodedata.normalize("NFC", words[2].strip())
    key = ".".join(map(plain_word, typed.split(".")))
    if (own := _OWN_NAME.match(key)) and own[1] != "cards":  # an ability may be called "veer"
        return f"{own[1]}.{plain_key(typed.split('.')[own[1].count('.') + 1])}{own[3]}"
    return key


def reader_of(key: str) -> Reader:
    party, key = split_party(key)
    if party and key.startswith("board"):
        raise InputError(tr("the board is the same for any number of players."))
    if key in READERS:
        return READERS[key]
    for prefix, reader in _NAMED_READERS.items():
        if key.startswith(prefix) and key != prefix:
            return reader
    if (own := _OWN_NAME.match(key)) and not own[2].endswith(("_", "+")):  # as in skull -= 2
        values.own_name(own[2])
        if own[1] == "heroes" and own[2] not in parts.HEROES:
            _check_new_hero(own[2])
        if (key := _with_any_name(key)) in _OWN_READERS:
            return _OWN_READERS[key]
    if key in TABLES:
        raise InputError(tr("is a table, not one value. Its keys: {keys}.", keys=_keys_in(key)))
    raise InputError(_unknown_key(key))


def _check_new_hero(name: str) -> None:
    if name == "all" or get_close_matches(name, parts.HEROES, cutoff=ALIKE):
        text = tr(
            "unknown key.{hint} A new hero needs a name that is less easily mistaken.",
            hint=suggestion(f"heroes.{name}", [f"heroes.{hero}" for hero in parts.HEROES]),
        )
        raise InputError(text)


def own_table(key: str) -> str:
    """As far as the name of the card, the kind of monster, the hero or the ability, if any."""
    own = _OWN_NAME.match(key)
    return f"{own[1]}.{own[2]}" if own else ""


def unknown_card(key: str, cards: Sequence[str]) -> str:
    keys = [f"cards.{card}" for card in with_dutch(tuple(cards))]
    return tr(
        "unknown key.{hint} The box has these cards: {cards}. A new one needs an ability that "
        "names it as its card.",
        hint=suggestion(key, keys),
        cards=", ".join(cards),
    )


def _keys_in(table: str) -> str:
    prefix = f"{table}." if table else ""
    below = (key.removeprefix(prefix) for key in _ALL_KEYS if key.startswith(prefix))
    return ", ".join(dict.fromkeys(key.split(".")[0] for key in below))


def _unknown_key(key: str) -> str:
    if key in ("description", "players"):
        return tr(
            "belongs in a variant file: give this file to {variant}, not to {box}.",
            variant=Option("variant"),
            box=Option("box"),
        )
    table = max((table for table in TABLES if key.startswith(table + ".")), key=len, default="")
    # A right word in the wrong table, or in none, is the likeliest slip.
    misplaced = [known for known in READERS if known.endswith("." + key.rpartition(".")[2])]
    if len(misplaced) == 1 and not key.startswith(ABILITIES):
        hint = tr(" Did you mean {misplaced}?", misplaced=quote(misplaced[0]))
    else:
        hint = suggestion(key, [*READERS, *_OWN_READERS, *sorted(TABLES), *_DUTCH_KEYS])
    if table == "monsters" and not hint:
        hint = tr(" Did you mean {misplaced}?", misplaced=quote(KINDS + key.partition(".")[2]))
    place = tr("in [{table}]", table=table) if table else tr("tables")
    return tr(
        "unknown key.{hint} Allowed {place}: {keys}.",
        hint=hint,
        place=place,
        keys=_keys_in(table),
    )
