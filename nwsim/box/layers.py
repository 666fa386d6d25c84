"""A layer: the values that one file or option lays over a box."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nwsim.box import schema, values
from nwsim.box.files import parse_value, read_toml
from nwsim.box.problems import Problem, Problems
from nwsim.errors import InputError, quote

FORMAT = 1

Settings = Mapping[str, object] | Iterable[str] | str


@dataclass(frozen=True)
class Shift:
    """A change to a count, relative to the box below."""

    by: int
    stops_at_zero: bool = False


@dataclass(frozen=True)
class Layer:
    source: str
    changes: tuple[tuple[str, Any], ...]  # in order: a key may be shifted more than once
    name: str = ""
    assumed: tuple[str, ...] = ()
    replaces_board: bool = False


def file_layer(path: Path) -> Layer:
    return document_layer(read_toml(path), str(path), path.stem)


def document_layer(document: Mapping[str, object], source: str, name: str) -> Layer:
    document = dict(document)
    problems = Problems()
    assumed: tuple[str, ...] = ()
    with problems.noting("format", source):
        _check_format(document.pop("format", FORMAT))
    problems.raise_any()  # the keys of another format would only add noise
    with problems.noting("name", source):
        name = values.name(document.pop("name", name))
    with problems.noting("assumed", source):
        assumed = values.list_of("keys", _assumed_key, 0, 1000)(document.pop("assumed", []))
    changes = _read_changes(_flatten(document), source, problems)
    problems.raise_any()
    return Layer(source, changes, name, assumed, "board.roads" in dict(changes))


def settings_layer(settings: Settings, source: str = "--set") -> Layer:
    """From `KEY=VALUE` texts, or from a mapping in which "+=N" and "-=N" are relative."""
    if isinstance(settings, Mapping):
        pairs = list(_flatten(settings))
    else:
        texts = [settings] if isinstance(settings, str) else settings
        pairs = [pair for text in texts for pair in _flatten(_split_setting(text))]
    problems = Problems()
    changes = _read_changes(pairs, source, problems)
    problems.raise_any()
    return Layer(source, changes)


def _split_setting(text: str) -> dict[str, object]:
    match = re.fullmatch(r"([^=]+?)([+-]?)=(.*)", str(text), re.DOTALL)
    if not match:
        raise InputError(
            f"--set: {quote(text)} must be KEY=VALUE, KEY+=N or KEY-=N, as in cards.skull=2."
        )
    key, sign, value = (part.strip() for part in match.groups())
    return {key: f"{sign}={value}" if sign else parse_value(value)}


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and f"{prefix}{key}" in schema.TABLES:
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _read_changes(
    pairs: Iterable[tuple[str, object]], source: str, problems: Problems
) -> tuple[tuple[str, Any], ...]:
    changes = []
    for key, value in pairs:
        try:
            changes.append((key, _read_change(key, value)))
        except InputError as error:
            problems.append(Problem(key, str(error), source))
    return tuple(changes)


def _read_change(key: str, value: object) -> Any:
    reader = schema.reader_of(key)
    if not (isinstance(value, str) and value.startswith(("+=", "-="))):
        return reader(value)
    if not isinstance(reader, values.Count):
        raise InputError("is not a count, so it takes = and not += or -=.")
    amount = reader(parse_value(value[2:]))
    return Shift(amount if value[0] == "+" else -amount)


def _check_format(number: object) -> None:
    if number != FORMAT or isinstance(number, bool):
        raise InputError(f"this nwsim reads format {FORMAT}, not {quote(number)}.")


def _assumed_key(value: object) -> str:
    key = values.name(value)
    if key not in schema.TABLES:
        schema.reader_of(key)
    return key
