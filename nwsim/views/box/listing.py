"""A box's values as they would stand in a file, and where each came from."""

import json
import textwrap
from typing import Any

from nwsim.box.contents import STANDARD, Box
from nwsim.box.layers import line_at
from nwsim.box.problems import origin
from nwsim.box.rulebook import is_assumed, is_stated
from nwsim.box.spelling import DUTCH
from nwsim.views.sheet import Footnote, Sheet
from nwsim.views.wording import assumed_line

SOURCE_COLUMN = 38
WIDTH = 72


def box_json(box: Box) -> dict[str, Any]:
    return {
        "name": box.name,
        "values": dict(box.values),
        "sources": dict(box.sources),
        "assumed": box.assumed,
    }


def box_sheet(box: Box) -> Sheet:
    tables: dict[str, list[str]] = {}
    for key in box.values:
        table, name = _split(key)
        tables.setdefault(table, []).extend(_entry(name, box[key], _source(box, key)))
    lines = [line for table, entries in tables.items() for line in ("", f"[{table}]", *entries)]
    return [
        f"name = {toml_value(box.name)}",
        *lines,
        "",
        Footnote(f"# {assumed_line(box.assumed)}"),
    ]


def _split(key: str) -> tuple[str, str]:
    *table, name = key.split(".", 2)  # the name of a place may hold a dot
    return ".".join(table), name if name.isidentifier() and name.isascii() else toml_value(name)


def _entry(name: str, value: Any, source: str) -> list[str]:
    items = item_lines(value)
    first = f"{name} = {'[' if items else toml_value(value)}"
    rest = [*(f"  {item}" for item in items), "]"] if items else []
    return [f"{first:<{SOURCE_COLUMN}}  # {source}", *rest]


def _source(box: Box, key: str) -> str:
    if box.sources[key] != STANDARD:
        source = origin(box.sources[key], line_at(box.lines, key))
        return f"{source} (assumed)" if is_assumed(box, key) else source
    if is_assumed(box, key):
        return "assumed"
    return "rulebook" if is_stated(key) else "default reading"


def toml_value(value: Any, language: str = "en") -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(toml_value(item, language) for item in value)}]"
    return json.dumps(
        word(value, language) if isinstance(value, str) else value, ensure_ascii=False
    )


def word(english: str, language: str) -> str:
    return DUTCH.get(english, english) if language == "nl" else english


def item_lines(value: Any, language: str = "en") -> list[str]:
    """A list of lists has an item on each line, and a long list is folded. Others have none."""
    if not isinstance(value, tuple):
        return []
    items = [f"{toml_value(item, language)}," for item in value]
    if any(isinstance(item, tuple) for item in value):
        return items
    text = " ".join(items)
    return textwrap.wrap(text, WIDTH, break_on_hyphens=False) if len(text) > WIDTH else []
