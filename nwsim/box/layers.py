"""A layer: the values that one file or option lays over a box."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from nwsim.box import schema, values
from nwsim.box.files import Document, parse_value, read_document
from nwsim.box.problems import MOST_PROBLEMS_SOUGHT, Problem, Problems, twice
from nwsim.box.spelling import plain_key
from nwsim.box.tidying import Lines
from nwsim.errors import InputError, Option, as_flag, notice, quote
from nwsim.language import msg, tr

FORMAT = 1
NAMING_KEYS = ("board.locations", "board.junctions", "board.roads")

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
    lines: Lines = field(default_factory=dict, compare=False)

    def for_heroes(self, count: int) -> "Layer":
        """Its changes for that many come last, and those for another number are left out."""
        own = schema.PARTIES[count]
        shared = [change for change in self.changes if not schema.split_party(change[0])[0]]
        changes = [(k.removeprefix(own), value) for k, value in self.changes if k.startswith(own)]
        lines = {key.removeprefix(own): found for key, found in self.lines.items()}
        return replace(self, changes=(*shared, *changes), lines=lines)


class ReadLayer(NamedTuple):
    """As much of a document as could be read, and what is wrong with the rest."""

    layer: Layer
    about: Mapping[str, Any]  # the keys that describe the file, and are no values of a box
    problems: Problems


def file_layer(path: Path) -> Layer:
    layer, _, problems = read_layer(read_document(path), str(path), path.stem)
    problems.raise_any()
    note_if_idle(layer)
    return layer


def note_if_idle(layer: Layer) -> None:
    if not layer.changes:
        notice(tr("{source} sets no values, so it changes nothing.", source=layer.source))


def read_layer(
    document: Document, source: str, name: str, more: Mapping[str, values.Reader] | None = None
) -> ReadLayer:
    """`more` has the readers of any further keys that this kind of file has at its top."""
    top = {"format": read_format, "name": values.name, "assumed": _assumed, **(more or {})}
    pairs = list(_flatten(document.table))
    reader = _PairReader(source, document.lines, top)
    reader.read(_once_each(pairs, reader))
    # The keys of another format would only add noise.
    Problems(problem for problem in reader.problems if problem.key == "format").raise_any()
    about = {key: value for key, value in reader.changes if key in top}
    layer = Layer(
        source,
        tuple(change for change in reader.changes if change[0] not in top),
        about.get("name", name),
        about.get("assumed", ()),
        any(schema.proper_key(typed) == "board.roads" for typed, _ in pairs),
        reader.lines,
    )
    return ReadLayer(layer, about, reader.problems)


COMMAND_LINE = as_flag("set")  # as a source, it stands in JSON


def settings_layer(settings: Settings, source: str = COMMAND_LINE) -> Layer:
    """From `KEY=VALUE` texts, or from a mapping in which "+=N" and "-=N" are relative."""
    reader = _PairReader(source, {}, {})
    if isinstance(settings, Mapping):
        reader.read(_once_each(dict(_flatten(settings)).items(), reader))
    else:
        texts = [settings] if isinstance(settings, str) else settings
        reader.read(pair for text in texts for pair in _flatten(_split_setting(text)))
    reader.problems.raise_any()
    is_whole_board = {"board.start", *NAMING_KEYS} <= {key for key, _ in reader.changes}
    return Layer(source, tuple(reader.changes), replaces_board=is_whole_board)


@dataclass
class _PairReader:
    """Reads keys as typed with their values, and goes on past a bad one."""

    source: str
    typed_lines: Lines
    top: Mapping[str, values.Reader]
    changes: list[tuple[str, Any]] = field(default_factory=list)
    lines: dict[str, tuple[int, ...]] = field(default_factory=dict)
    problems: Problems = field(default_factory=Problems)

    def read(self, pairs: Iterable[tuple[str, object]]) -> None:
        for typed, value in pairs:
            if len(self.problems) >= MOST_PROBLEMS_SOUGHT:
                return
            key = schema.proper_key(typed)
            self.lines[key] = self.typed_lines.get(typed, ())
            try:
                read = self.top[key](value) if key in self.top else _read_change(key, value)
                self.changes.append((key, read))
            except values.ItemError as error:
                self.note_items(typed, key, error)
            except InputError as error:
                self.note(typed, str(error))

    def note_items(self, typed: str, key: str, error: values.ItemError) -> None:
        for item, message in error.messages.items():
            self.note(typed, message, item)
        if key in NAMING_KEYS:  # what is left can still be searched for misspelt places
            self.changes.append((key, error.readable))
            lines = enumerate(self.lines[key])
            self.lines[key] = tuple(line for item, line in lines if item not in error.messages)

    def note(self, typed: str, message: str, item: int = 0) -> None:
        key = schema.proper_key(typed)
        shown = key if key == "format" else typed  # the user must find it in the file
        problem = Problem(shown, message, self.source, self.line(typed, item), item, (key,))
        self.problems.append(problem)

    def line(self, typed: str, item: int = 0) -> int:
        return line_at(self.typed_lines, typed, item)


def line_at(lines: Lines, key: str, item: int = 0) -> int:
    found = lines.get(key) or (0,)
    return found[item] if item < len(found) else found[0]


def _once_each(
    pairs: Iterable[tuple[str, object]], reader: _PairReader
) -> Iterator[tuple[str, object]]:
    seen: dict[str, str] = {}
    for typed, value in pairs:
        key = plain_key(schema.proper_key(typed))
        if key in seen:
            reader.note(typed, twice(seen[key], reader.line(seen[key])))
        else:
            seen[key] = typed
            yield typed, value


def _split_setting(text: str) -> dict[str, object]:
    match = re.fullmatch(r"([^=]+?)([+-]?)=(.*)", str(text), re.DOTALL)
    if not match:
        raise InputError(
            tr(
                "{text} must be KEY=VALUE, KEY+=N or KEY-=N, as in cards.skull=2.", text=quote(text)
            ),
            Option("set"),
        )
    key, sign, value = (part.strip() for part in match.groups())
    return {key: f"{sign}={value}" if sign else parse_value(value)}


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and schema.is_table(schema.proper_key(f"{prefix}{key}")):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


_parse_amount = lru_cache(maxsize=100)(parse_value)  # a search shifts by the same few


def _read_change(key: str, value: object) -> Any:
    reader = schema.reader_of(key)
    if isinstance(value, Mapping) and key == schema.own_table(key) and key not in schema.READERS:
        raise InputError(
            tr("takes only a count. What a card or a monster does goes under [abilities.NAME].")
        )
    if not (isinstance(value, str) and value.strip().startswith(("+=", "-="))):
        return reader(value)
    if not isinstance(reader, values.Count):
        raise InputError(tr("is not a count, so it takes = and not += or -=."))
    sign, _, number = value.strip().partition("=")
    amount = reader(_parse_amount(number))
    return Shift(amount if sign == "+" else -amount)


def read_format(number: object) -> int:
    try:
        return values.Count(FORMAT, FORMAT)(number)
    except InputError:
        raise InputError(
            tr(
                "this nwsim reads format {format}, not {number}.",
                format=FORMAT,
                number=quote(number),
            )
        ) from None


def _assumed(keys: object) -> tuple[str, ...]:
    return values.list_of(msg("keys"), _assumed_key, 0, 1000)(keys)


def _assumed_key(value: object) -> str:
    key = schema.proper_key(values.name(value))
    if not schema.is_table(key):
        schema.reader_of(key)
    return key
