"""Figures and caveats in words."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nwsim.errors import InputError, Option, unknown

LANGUAGES = ("en", "nl")
# For each measure of a game: the heading of its mean, and the decimals to show.
MEASURE_HEADINGS = {
    "turns": ("mean turns", 1),
    "monsters_defeated": ("monsters defeated", 2),
}
_PLAIN_NAMES = {"board": "the board", "rules.step_die": "the step die"}


def read_language(given: str) -> str:
    if (language := given.strip().lower()) not in LANGUAGES:
        raise InputError(unknown("language", given, LANGUAGES), Option("lang"))
    return language


def decimals_for(width: float) -> int:
    """Enough decimals of a percentage to tell the ends of an interval this wide apart."""
    return max(1, min(4, math.ceil(-math.log10(max(width, 1e-9) * 100) + 0.3)))


def percent(rate: float, decimals: int = 1) -> str:
    """Something that happened never shows as 0%, nor something that failed as 100%."""
    least = 10.0**-decimals
    if 0 < rate * 100 < least / 2:
        return f"<{least:.{decimals}f}%"
    if 0 < (1 - rate) * 100 <= least / 2:
        return f">{100 - least:.{decimals}f}%"
    return f"{rate:.{decimals}%}"


def span(low: float, high: float, decimals: int = 1) -> str:
    return f"{low * 100:.{decimals}f}-{high:.{decimals}%}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def points(rate: float) -> str:
    return "1 point" if rate == 0.01 else f"{100 * rate:g} points"


def points_with_interval(difference: float, least: float, most: float) -> str:
    decimals = decimals_for(most - least)
    value, low, high = (f"{100 * each:+.{decimals}f}" for each in (difference, least, most))
    return f"{value} points of win rate ({low} to {high})"


def duration(seconds: float) -> str:
    if seconds >= 2 * 3600:
        return f"{seconds / 3600:.0f} hours"
    return f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{max(seconds, 2):.0f} seconds"


def value_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def settings_text(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value_text(value)}" for key, value in settings.items())


def printable(text: str) -> str:
    """With control characters spelt out, so that they cannot act."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def listing(words: Iterable[str], joined_by: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {joined_by} {last}" if others else last


def assumed_line(keys: Sequence[str]) -> str:
    if not keys:
        return "No values are assumed: the box file gives all that the rulebook leaves open."
    groups: dict[str, list[str]] = {}
    for key in keys:
        table, _, rest = key.partition(".")
        if table in ("cards", "tokens") and rest:
            groups.setdefault(table, []).append(rest)
        elif table == "heroes" and rest.endswith(".dice"):
            groups.setdefault("power dice", []).append(rest.removesuffix(".dice"))
        else:
            groups[_PLAIN_NAMES.get(key, key)] = []
    parts = (f"{name} ({', '.join(items)})" if items else name for name, items in groups.items())
    return (
        f"Assumed, not from the rulebook: {listing(parts)}. "
        f"Enter your own with {Option('box')} FILE."
    )
