"""Reading TOML as people save and type it, from a file or from the command line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from nwsim.box.problems import Problem, Problems, origin, twice
from nwsim.box.spelling import plain_key
from nwsim.box.tidying import LineError, Lines, tidy
from nwsim.errors import InputError, quote
from nwsim.language import ENGLISH, language, msg, tr
from nwsim.user_files import read_bytes

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_TEXT = msg("not plain text. Save it from a text editor such as Notepad, as UTF-8.")
# What `tomllib` says, for those who do not know TOML.
_PLAINER = {
    "Cannot declare": msg("this heading is there twice; put its keys under the first"),
    "Cannot overwrite": msg("this key already has a value"),
    "Expected newline": msg("something follows the value; a comment needs # before it"),
    "Invalid value": msg("a value is missing, or lacks its quotes"),
    "Unescaped": msg("between double quotes, write / or \\\\ for a backslash"),
    "Invalid hex": msg("between double quotes, write / or \\\\ for a backslash"),
    "Exceeds the limit": msg("a number has thousands of digits"),
}


class Document(NamedTuple):
    table: dict[str, Any]  # with the keys as they were typed
    lines: Lines
    text: str = ""


def decode(content: bytes) -> str:
    """The text that an editor saved, with every line ending in a line feed."""
    import chardet  # most runs read no file

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    if not found["encoding"] or content.startswith(b"{\\rtf"):  # WordPad and TextEdit write RTF
        raise InputError(tr(_NOT_TEXT))
    try:
        text = content.decode(found["encoding"])
    except UnicodeDecodeError:
        raise InputError(tr(_NOT_TEXT)) from None
    # Pasting leaves invisible marks anywhere, and DOS tools end a file with Ctrl-Z.
    text = re.sub("[\ufeff\u200b]", "", text).rstrip("\x1a\0")
    return re.sub("\r\r?\n|\r", "\n", text)


def read_document(path: Path) -> Document:
    return document_in(read_bytes(path), str(path))


def document_in(content: bytes, source: str) -> Document:
    try:
        return _parse(decode(content))
    except LineError as error:
        raise InputError(
            tr(
                "{origin}: not valid TOML: {error}",
                origin=origin(source, error.line),
                error=error,
            )
        ) from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def shipped_document(name: str) -> Document:
    """One of this package's own files, which are strict TOML in UTF-8."""
    return Document(tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8")), {})


def read_toml(path: Path) -> dict[str, Any]:
    """The keys are as typed, and no two of one table have the same `plain_key`."""
    table, lines, _ = read_document(path)
    Problems(_keys_spelt_twice(table, "", lines, str(path))).raise_any()
    return table


def line_of(path: Path, dotted_key: str) -> int | None:
    """The first line that gives this key or opens this table, however it is spelt there."""
    wanted = plain_key(dotted_key)
    with suppress(InputError):
        lines = read_document(path).lines
        return next((lines[key][0] for key in lines if plain_key(key) == wanted), None)
    return None


def parse_value(text: str) -> object:
    """A TOML value. Anything else stays text, since shells eat the quotes around a word."""
    try:
        table = _parse(f"value = {text}").table
    except InputError:
        return text
    return table["value"] if len(table) == 1 else text


def _parse(text: str) -> Document:
    try:
        strict, lines = tidy(text)
        return Document(_strict_table(strict), lines, text)
    except LineError as error:
        typed = text.split("\n")[error.line - 1].strip()
        curly = (
            tr(' Use straight quotes ("), not curly ones.') if re.search("[“”„‘’]", typed) else ""
        )
        shown = tr(" The line reads {typed}.", typed=quote(typed)) if typed else ""
        raise LineError(error.line, f"{error}{curly}{shown}") from None


def _strict_table(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        other = cause[:200] if language() == ENGLISH else tr("a mark is missing or misplaced")
        cause = next((tr(new) for old, new in _PLAINER.items() if cause.startswith(old)), other)
        if not place:
            raise InputError(tr("not valid TOML: {cause}.", cause=cause)) from None
        found = re.search(r"line (\d+), column \d+\)$", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise LineError(line, f"{cause}.") from None


def _keys_spelt_twice(value: object, prefix: str, lines: Lines, source: str) -> Iterator[Problem]:
    if isinstance(value, list):
        for item in value:
            yield from _keys_spelt_twice(item, prefix, lines, source)
    elif isinstance(value, dict):
        seen: dict[str, str] = {}
        for key, item in value.items():
            if (first := seen.setdefault(plain_key(key), key)) != key:
                first_line, line = (lines.get(prefix + each, (0,))[0] for each in (first, key))
                yield Problem(prefix + key, twice(prefix + first, first_line), source, line)
            yield from _keys_spelt_twice(item, f"{prefix}{key}.", lines, source)
