"""Readers for single values. Each returns the clean value or says what is allowed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from nwsim.box.components import BLANK_FACE, MAX_ROLL, MAX_SPACES, SIDES
from nwsim.errors import InputError, quote, unknown

Reader = Callable[[object], Any]
MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Count:
    """Reads a whole number within bounds."""

    most: int
    least: int = 0

    def __call__(self, value: object) -> int:
        number = value.__index__() if hasattr(value, "__index__") else None
        if number is None or isinstance(value, bool) or not self.least <= number <= self.most:
            raise InputError(
                f"must be a whole number from {self.least:,} to {self.most:,}, not {quote(value)}."
            )
        return int(number)


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"must be true or false, not {quote(value)}.")
    return value


def name(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_NAME_LENGTH:
        raise InputError(
            f"must be a name in quotes, of 1 to {MAX_NAME_LENGTH} characters, not {quote(value)}."
        )
    return value.strip()


def one_of(what: str, known: Sequence[str]) -> Reader:
    def read(value: object) -> str:
        if not isinstance(value, str) or value not in known:
            raise InputError(unknown(what, value, known))
        return value

    return read


def list_of(what: str, read_item: Reader, least: int, most: int) -> Reader:
    def read(value: object) -> tuple[Any, ...]:
        size = f"{least} to {most}" if least < most else str(least)
        if not isinstance(value, list | tuple):
            raise InputError(f"must be a list of {size} {what} in [brackets], not {quote(value)}.")
        if not least <= len(value) <= most:
            raise InputError(f"must have {size} {what}, not {len(value)}.")
        items = []
        for number, item in enumerate(value, start=1):
            try:
                items.append(read_item(item))
            except InputError as error:
                raise InputError(f"item {number}: {error}") from None
        return tuple(items)

    return read


def step_face(value: object) -> int:
    return 0 if value == BLANK_FACE else Count(MAX_ROLL)(value)


def road(value: object) -> tuple[str, str, int]:
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise InputError(f'a road is ["from", "to", spaces in between], not {quote(value)}.')
    return name(value[0]), name(value[1]), Count(MAX_SPACES)(value[2])


def tile(value: object) -> tuple[str, ...]:
    sides: tuple[str, ...] = list_of("open sides", one_of("side", SIDES), 1, len(SIDES))(value)
    if len(set(sides)) < len(sides):
        raise InputError(f"lists a side twice: {quote(list(sides))}.")
    return sides


def coordinate(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"must be a number, not {quote(value)}.")
    if abs(value) > 1e6 or math.isnan(value):
        raise InputError(f"must lie between -1,000,000 and 1,000,000, not {quote(value)}.")
    return value
