"""Changes to a box, as a variant file."""

import json
from collections.abc import Mapping
from typing import Any

from nwsim.box.layers import FORMAT
from nwsim.box.schema import split_party
from nwsim.errors import as_flag
from nwsim.language import tr


def variant_text(description: str, settings: Mapping[str, Any]) -> str:
    note = tr(
        "A variant from nwsim. Play it with {flag} and this file's name.", flag=as_flag("variant")
    )
    return f"# {note}\n" + values_text({"description": description, **settings})


def values_text(values: Mapping[str, Any]) -> str:
    """A box or a variant, with a line for each dotted key."""
    entries = {"format": FORMAT, **values}.items()
    return "".join(f"{_toml_key(key)} = {_toml(value)}\n" for key, value in entries)


def _toml_key(key: str) -> str:
    party, rest = split_party(key)
    parts = rest.split(".", 2)  # the name of a place may hold a dot
    return party + ".".join(p if p.isidentifier() and p.isascii() else _toml(p) for p in parts)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # for numbers, words and lists, JSON is TOML
