"""A box's values as they would stand in a file, and the list of built-in variants."""

import json
import textwrap
from collections.abc import Callable
from typing import Any

from nwsim.box.abilities import ABILITIES, KINDS
from nwsim.box.checking import is_assumed, is_stated
from nwsim.box.components import HOUSE_RULES, PACE
from nwsim.box.contents import STANDARD, Box
from nwsim.box.layers import Shift, line_at
from nwsim.box.problems import origin
from nwsim.box.schema import own_table
from nwsim.box.variants import builtin_changes, toml_key_parts
from nwsim.errors import Option
from nwsim.language import tr
from nwsim.views.abilities import additions
from nwsim.views.assumptions import assumed_in_full
from nwsim.views.sheet import Footnote, Sheet

SOURCE_COLUMN = 38
WIDTH = 72


def box_json(box: Box) -> dict[str, Any]:
    return {
        "name": box.name,
        "values": dict(box.values),
        "sources": dict(box.sources),
        "assumed": box.assumed,
        "unanswered": box.unanswered,
    }


def box_sheet(box: Box) -> Sheet:
    tables: dict[str, list[str]] = {}
    said = additions(box.values)
    for key in box.values:
        *table, name = toml_key_parts(key)
        first, *rest = entry_lines(name, box[key])
        entries = tables.setdefault(".".join(table), [])
        if key.startswith((ABILITIES, "heroes.", KINDS)):
            entries += _comment(said.pop(own_table(key), ""))
        entries += [f"{first:<{SOURCE_COLUMN}}  # {_source(box, key)}", *rest]
    lines = [line for title, entries in tables.items() for line in ("", f"[{title}]", *entries)]
    return [
        f"name = {toml_value(box.name)}",
        *lines,
        "",
        Footnote(f"# {assumed_in_full(box.assumed, box.open_readings)}"),
    ]


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, WIDTH)]


def _source(box: Box, key: str) -> str:
    if box.sources[key] != STANDARD:
        source = origin(box.sources[key], line_at(box.lines, key))
        return f"{source} (assumed)" if is_assumed(box, key) else source
    if is_assumed(box, key) or key in PACE:
        return tr("assumed")
    if key in HOUSE_RULES:
        return tr("house rule, off")
    return tr("rulebook") if is_stated(key) else tr("default reading, open")


def toml_value(value: Any, spell: Callable[[str], str] = str) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(toml_value(item, spell) for item in value)}]"
    return json.dumps(spell(value) if isinstance(value, str) else value, ensure_ascii=False)


def entry_lines(name: str, value: Any, spell: Callable[[str], str] = str) -> list[str]:
    """`name = value`. A list of lists has an item on each line, and a long list is folded."""
    if isinstance(value, tuple):
        items = [f"{toml_value(item, spell)}," for item in value]
        is_nested = any(isinstance(item, tuple) for item in value)
        if not is_nested:
            items = textwrap.wrap(" ".join(items), WIDTH, break_on_hyphens=False)
        if is_nested or len(items) > 1:
            return [f"{name} = [", *(f"  {item}" for item in items), "]"]
    return [f"{name} = {toml_value(value, spell)}"]


def variants_json() -> dict[str, object]:
    return {
        "variants": [
            {
                "name": name,
                "description": change.description,
                "players": list(change.players),
                "set": {key: _written(value) for key, value in change.layer.changes},
            }
            for name, change in builtin_changes().items()
        ]
    }


def _written(value: object) -> object:
    if not isinstance(value, Shift):
        return value
    return f"-={-value.by}" if value.by < 0 else f"+={value.by}"


def variants_sheet() -> Sheet:
    variant = Option("variant")
    width = max(map(len, builtin_changes()))
    return [
        *(
            f"{name:<{width}}  {tr(change.description)}"
            for name, change in builtin_changes().items()
        ),
        "",
        Footnote(
            tr(
                "Play one with {variant} NAME, or combine them, as in {variant} easy+may_wait.",
                variant=variant,
            )
        ),
    ]
