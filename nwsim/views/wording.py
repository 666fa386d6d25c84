"""Figures and names in words."""

import json
import math

from nwsim.box.spelling import word
from nwsim.language import msg, number, plural, tr

# For each measure of a game: the heading of its mean, and the decimals to show.
MEASURE_HEADINGS = {
    "turns": (msg("mean turns"), 1),
    "monsters_defeated": (msg("monsters defeated"), 2),
}
ROLE_NAMES = {
    "movement": msg("movement"),
    "crossroads": msg("crossroads"),
    "sharing": msg("sharing"),
}
LUCK_NAMES = {
    "step_die": msg("the step die"),
    "power_dice": msg("the power dice"),
    "cards": msg("the cards"),
    "monsters": msg("the monsters"),
}
_HEADINGS = {
    "Box": msg("Box"),
    **{"players": msg("players"), "heroes": msg("heroes"), "variant": msg("variant")},
    **{"set": msg("set"), "policy": msg("policy"), "games": msg("games")},
    **{"all_dead": msg("all dead"), "out_of_cards": msg("out of cards"), "stalled": msg("stalled")},
    **{"turns": msg("turns"), "turns_dead": msg("turns dead"), "fights": msg("fights")},
    **{"tokens_by_dice": msg("tokens by dice"), "tokens_by_cards": msg("tokens by cards")},
    **{"lives_to_misses": msg("lives to misses"), "lives_to_skulls": msg("lives to skulls")},
    "lives_to_abilities": msg("lives to abilities"),
    **{"drawn": msg("drawn"), "played": msg("played"), "shared": msg("shared")},
    "discarded": msg("discarded"),
}
_NUMBERS = (
    *(msg("zero"), msg("one"), msg("two"), msg("three"), msg("four")),
    *(msg("five"), msg("six"), msg("seven"), msg("eight"), msg("nine")),
)


def in_words(count: int) -> str:
    return tr(_NUMBERS[count]) if count < len(_NUMBERS) else str(count)


def spelt(count: int, names: tuple[str, str]) -> str:
    return f"{in_words(count)} {plural(count, *names)}"


def own_text(name: str) -> str:
    """A name of the box's own, which is kept with _ for its spaces."""
    return name.replace("_", " ")


def hero_text(hero: str) -> str:
    return " ".join(part.capitalize() for part in hero.split("_"))


def card_text(card: str) -> str:
    return own_text(word(card))


def decimals_for(width: float) -> int:
    """Enough decimals of a percentage to tell the ends of an interval this wide apart."""
    return max(1, min(4, math.ceil(-math.log10(max(width, 1e-9) * 100) + 0.3)))


def percent(rate: float, decimals: int = 1) -> str:
    """Something that happened never shows as 0%, nor something that failed as 100%."""
    least = 10.0**-decimals
    if 0 < rate * 100 < least / 2:
        return "<" + number(least / 100, f".{decimals}%")
    if 0 < (1 - rate) * 100 <= least / 2:
        return ">" + number(1 - least / 100, f".{decimals}%")
    return number(rate, f".{decimals}%")


def span(low: float, high: float, decimals: int = 1) -> str:
    return number(low * 100, f".{decimals}f") + "-" + number(high, f".{decimals}%")


def points(rate: float) -> str:
    return tr("1 point") if rate == 0.01 else tr("{points:g} points", points=100 * rate)


def points_with_interval(difference: float, least: float, most: float) -> str:
    decimals = decimals_for(most - least)
    value, low, high = (number(100 * each, f"+.{decimals}f") for each in (difference, least, most))
    return tr("{value} points of win rate ({low} to {high})", value=value, low=low, high=high)


def signed_points(difference: float) -> str:
    return number(round(100 * difference, 1) + 0.0, "+.1f")


def heading_for(key: str) -> str:
    """For a key of the JSON."""
    return tr(_HEADINGS[key]) if key in _HEADINGS else key.replace("_", " ")


def duration(seconds: float) -> str:
    if seconds >= 2 * 3600:
        return tr("{hours:.0f} hours", hours=seconds / 3600)
    return (
        tr("{minutes:.0f} minutes", minutes=seconds / 60)
        if seconds >= 120
        else tr("{seconds:.0f} seconds", seconds=max(seconds, 2))
    )


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def value_text(value: object) -> str:
    if isinstance(value, float):
        return number(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def printable(text: str) -> str:
    """With control characters spelt out, so that they cannot act."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
