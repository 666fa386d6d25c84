"""Counts, rates and lists, as people type them."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import Any

from nwsim.errors import InputError, Option, quote, unknown
from nwsim.language import LANGUAGES, language_in, msg, tr

DEFAULT_SEED = 0
MAX_SEED = 2**63 - 1
MAX_GAMES = 10**10


def listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def read_seed(seed: object) -> int:
    return DEFAULT_SEED if seed is None else read_count(Option("seed"), seed, 0, MAX_SEED)


def read_language(given: object) -> str | None:
    if given is not None and not language_in(str(given)):
        raise InputError(unknown(msg("language"), given, LANGUAGES), Option("lang"))
    return language_in(str(given))


def read_games(games: object) -> int | None:
    return None if games is None else read_count(Option("games"), games, 1, MAX_GAMES)


def read_count(option: str, given: object, least: int, most: int) -> int:
    """Takes 100000, 100_000 and 1e5."""
    try:
        return whole_number(given, least, most)
    except InputError as error:
        raise InputError(str(error), option) from None


def whole_number(given: object, least: int, most: int) -> int:
    """As `read_count`, for a caller that names the place itself."""
    if isinstance(given, str) and re.fullmatch(r"\s*[1-9]\d{0,2}([.,]\d{3}){1,9}\s*", given):
        plain = re.sub(r"\D", "", given)
        raise InputError(
            tr(
                "in {given} the mark may be a decimal one or not. Write it without, as in {plain}.",
                given=quote(given),
                plain=plain,
            )
        )
    # A comma is a decimal one only before a nought: 2,3 is more likely a list.
    number = _decimal(re.sub(r",00?\s*$", "", given) if isinstance(given, str) else given)
    if number is None or not least <= number <= most or number != number.to_integral_value():
        raise InputError(
            tr(
                "must be a whole number from {least:,} to {most:,}, not {given}.",
                least=least,
                most=most,
                given=quote(given),
            )
        )
    return int(number)


def read_rate(option: str, given: object, least: float = 0.0, most: float = 1.0) -> float:
    """Takes 70%, 0.7 and 0,7."""
    rate = _fraction(given)
    if rate is not None and least <= rate <= most:
        return rate
    forgot_sign = rate is not None and "%" not in str(given) and least <= rate / 100 <= most
    raise InputError(
        tr(
            "must be a percentage or a fraction from {least:g}% to {most:g}%, not {given}.",
            least=least * 100,
            most=most * 100,
            given=quote(given),
        )
        + (tr(" Did you mean {rate:g}%?", rate=rate) if forgot_sign else ""),
        option,
    )


def read_points(option: str, given: object, least: float = 0.0) -> float:
    """A small rate. A bare 1 or 0.5 is meant as points, so it is refused and not taken as 100%."""
    return read_rate(option, given, least, 1.0 if "%" in str(given) else 0.45)


def read_number(option: str, given: object, least: float, most: float) -> float:
    number = _fraction(given)
    if number is None or not least <= number <= most:
        bounds = (
            tr(" from {least:g} to {most:g}", least=least, most=most)
            if math.isfinite(most - least)
            else ""
        )
        raise InputError(
            tr("must be a number{bounds}, not {given}.", bounds=bounds, given=quote(given)), option
        )
    return number


def _fraction(given: object) -> float | None:
    text = given.strip().replace(",", ".") if isinstance(given, str) else given
    is_percentage = isinstance(text, str) and text.endswith("%")
    number = _decimal(str(text)[:-1] if is_percentage else text)
    if number is None or abs(number.adjusted()) > 300:
        return None
    return float(number / 100 if is_percentage else number)


def _decimal(given: object) -> Decimal | None:
    try:
        number = Decimal(str(given))
    except (InvalidOperation, ValueError):
        return None
    return number if number.is_finite() else None
