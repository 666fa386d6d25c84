"""Readers for single values. Each returns the clean value or says what is allowed."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nwsim.box.components import BLANK_FACE, MAX_CARDS, MAX_ROLL, MAX_SECONDS, MAX_SPACES, SIDES
from nwsim.box.spelling import plain_key, plain_side, plain_word, with_dutch
from nwsim.errors import InputError, quote, suggestion
from nwsim.language import msg, tr
from nwsim.quantities import whole_number

Reader = Callable[[object], Any]
MAX_NAME_LENGTH = 100
_ANSWERS = {"true": True, "yes": True, "ja": True, "false": False, "no": False, "nee": False}


class ItemError(InputError):
    """A list with bad items. It reads as the first, and holds them all."""

    def __init__(self, messages: dict[int, str], readable: tuple[Any, ...]) -> None:
        super().__init__(next(iter(messages.values())))
        self.args = messages, readable  # what unpickling calls this with
        self.messages = messages  # by the item's number, from 1
        self.readable = readable

    def __str__(self) -> str:
        return next(iter(self.messages.values()))


@dataclass(frozen=True)
class Count:
    """Reads a whole number within bounds."""

    most: int
    least: int = 0

    def __call__(self, value: object) -> int:
        if isinstance(value, str) and value.strip().startswith("+") and self.least >= 0:
            raise InputError(
                tr('must be a plain number, or relative as "+=1", not {value}.', value=quote(value))
            )
        return whole_number(value, self.least, self.most)


seconds = Count(MAX_SECONDS)


def switch(value: object) -> bool:
    if isinstance(value, str) and plain_key(value) in _ANSWERS:
        return _ANSWERS[plain_key(value)]
    if not isinstance(value, bool):
        raise InputError(
            tr("must be true or false, or yes or no, not {value}.", value=quote(value))
        )
    return value


def text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(tr("must be text in quotes, not {value}.", value=quote(value)))
    return value


def name(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_NAME_LENGTH:
        raise InputError(
            tr(
                "must be a name in quotes, of 1 to {max_name_length} characters, not {value}.",
                max_name_length=MAX_NAME_LENGTH,
                value=quote(value),
            )
        )
    return unicodedata.normalize("NFC", value.strip())


def own_name(value: object) -> str:
    """Of an ability, a hero or a kind of monster, in its one spelling."""
    typed = name(value)
    if re.search(r"[.,=]", plain_key(typed)) or not typed.isprintable():
        raise InputError(
            tr(
                "the name {name} cannot hold a full stop, a comma, = or an invisible mark.",
                name=quote(typed),
            )
        )
    return plain_key(typed)


def card_name(value: object) -> str:
    return plain_word(own_name(value))


def one_of(what: str, known: tuple[str, ...], plain: Callable[[str], str] = plain_word) -> Reader:
    def read(value: object) -> str:
        if isinstance(value, str) and plain(value) in known:
            return plain(value)
        hint = suggestion(value, with_dutch(known)) if isinstance(value, str) else ""
        raise InputError(
            tr(
                "unknown {what} {value}.{hint} Allowed: {known}.",
                what=tr(what),
                value=quote(value),
                hint=hint,
                known=", ".join(known),
            )
        )

    return read


def list_of(what: str, read_item: Reader, least: int, most: int) -> Reader:
    def read(value: object) -> tuple[Any, ...]:
        size = tr("{least} to {most}", least=least, most=most) if least < most else str(least)
        if not isinstance(value, list | tuple):
            raise InputError(
                tr(
                    "must be a list of {size} {what} in [brackets], not {value}.",
                    size=size,
                    what=tr(what),
                    value=quote(value),
                )
            )
        if not least <= len(value) <= most:
            raise InputError(
                tr(
                    "must have {size} {what}, not {count}.",
                    size=size,
                    what=tr(what),
                    count=len(value),
                )
            )
        items, messages = [], {}
        for number, item in enumerate(value, start=1):
            try:
                items.append(read_item(item))
            except InputError as error:
                messages[number] = tr("item {number}: {error}", number=number, error=error)
        if messages:
            raise ItemError(messages, tuple(items))
        return tuple(items)

    return read


def set_of(what: str, read_item: Reader, order: tuple[str, ...]) -> Reader:
    """A list in which order and repeats mean nothing. One item needs no brackets.

    What `order` lacks comes last.
    """
    read_list = list_of(what, read_item, 0, MAX_CARDS)

    def read(value: object) -> tuple[str, ...]:
        given = read_list([value] if isinstance(value, str) else value)
        return (*(item for item in order if item in given), *sorted(set(given) - set(order)))

    return read


def step_face(value: object) -> int:
    is_blank = isinstance(value, str) and plain_word(value) == BLANK_FACE
    return 0 if is_blank else Count(MAX_ROLL)(value)


def road(value: object) -> tuple[str, str, int]:
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise InputError(
            tr('a road is ["from", "to", spaces in between], not {value}.', value=quote(value))
        )
    return name(value[0]), name(value[1]), Count(MAX_SPACES)(value[2])


def tile(value: object) -> tuple[str, ...]:
    side = one_of(msg("side"), SIDES, plain_side)
    sides: tuple[str, ...] = list_of(msg("open sides"), side, 1, len(SIDES))(value)
    if len(set(sides)) < len(sides):
        raise InputError(tr("lists a side twice: {sides}.", sides=quote(list(sides))))
    return sides


def coordinate(value: object) -> float:
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]+([.,][0-9]+)?\s*", value):
        value = float(value.replace(",", "."))
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(tr("must be a number, not {value}.", value=quote(value)))
    if abs(value) > 1e6 or math.isnan(value):
        raise InputError(
            tr("must lie between -1,000,000 and 1,000,000, not {value}.", value=quote(value))
        )
    return value
