"""The language that nwsim speaks. All wording goes through `tr`, and `locale/` holds the Dutch."""

import os
import string
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any

ENGLISH, VARIABLE = "en", "NWSIM_LANG"
LANGUAGES = (ENGLISH, "nl")
LOCALE_FOLDER = Path(__file__).with_name("locale")
_spoken = ContextVar("language", default="")


def language_in(given: str) -> str | None:
    """It also takes a system's name for one, such as nl_BE.UTF-8."""
    code = given.strip().lower().replace("-", "_").partition("_")[0]
    return code if code in LANGUAGES else None


def chosen_language() -> str | None:
    """None if nobody has asked for one."""
    return _spoken.get() or language_in(os.environ.get(VARIABLE, ""))


def language() -> str:
    return chosen_language() or ENGLISH


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    """With None, it stays as it is."""
    token = _spoken.set(code or _spoken.get())
    try:
        yield
    finally:
        _spoken.reset(token)


@cache
def _catalogue(code: str) -> Mapping[Any, Any]:
    """By the English message. For a noun that is counted, both are pairs."""
    from babel.messages.pofile import read_po  # English need not wait for it

    with (LOCALE_FOLDER / f"{code}.po").open("rb") as file:
        return {each.id: each.string for each in read_po(file) if each.id and each.string}


@cache
def _marks(code: str) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord("."): get_decimal_symbol(code), ord(","): get_group_symbol(code)}


def number(value: object, spec: str = "") -> str:
    """As `format`, with the language's decimal mark."""
    text, code = format(value, spec), language()
    return text.translate(_marks(code)) if code != ENGLISH and isinstance(value, Number) else text


class _Formatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return number(value, format_spec)


def tr(message: str, /, **values: object) -> str:
    """The message in the language at hand, with its {fields} filled in."""
    if (code := language()) == ENGLISH:
        return message.format(**values) if values else message
    text = _catalogue(code).get(message, message)
    return _Formatter().vformat(text, (), values) if values else text


def msg(message: str) -> str:
    """Marks a message in a table of them, for `tr` to take later."""
    return message


def nouns(one: str, many: str) -> tuple[str, str]:
    """Marks them, for `plural` or `counted` to take later."""
    return one, many


def plural(count: int, one: str, many: str) -> str:
    code = language()
    forms = (one, many) if code == ENGLISH else _catalogue(code).get((one, many), (one, many))
    return forms[count != 1]


def counted(count: int, one: str, many: str) -> str:
    return f"{number(count, ',')} {plural(count, one, many)}"


def listing(words: Iterable[str]) -> str:
    *others, last = words
    return tr("{some} and {last}", some=", ".join(others), last=last) if others else last


def alternatives(words: Iterable[str]) -> str:
    *others, last = words
    return tr("{some} or {last}", some=", ".join(others), last=last) if others else last


class Translations(dict[str, str]):
    """For text that goes into JSON, and so must be English: what it says in the user's language."""

    def english(self, say: Callable[[], str]) -> str:
        with speaking(ENGLISH):
            text = say()
        if language() != ENGLISH:
            self[text] = say()
        return text
