"""Variants: named changes to a box, built in or from a file, and how to write such a file."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from nwsim.box import values
from nwsim.box.abilities import ABILITIES, KINDS
from nwsim.box.contents import Box, lay_over
from nwsim.box.files import Document, read_document, shipped_document
from nwsim.box.layers import FORMAT, Layer, Shift, note_if_idle, read_layer
from nwsim.box.schema import split_party
from nwsim.box.spelling import plain_key
from nwsim.errors import InputError, Option, as_flag, quote, unknown
from nwsim.language import msg, tr
from nwsim.user_files import user_path

VariantSource = str | os.PathLike[str]
Values = Mapping[str, Any]  # of a box, by dotted key
ALL_COUNTS = (1, 2, 3, 4)


@dataclass(frozen=True)
class Change:
    """One variant, before it is combined with others."""

    layer: Layer
    description: str
    players: tuple[int, ...]

    def applies_to(self, heroes: Sequence[str]) -> bool:
        """One player and three play the same game, so what is for one is for both."""
        return len(heroes) in self.players or (len(heroes) == 3 and 1 in self.players)


@dataclass(frozen=True)
class Variant:
    changes: tuple[Change, ...]

    @property
    def name(self) -> str:
        return "+".join(change.layer.name for change in self.changes)

    def applied(self, box: Box, heroes: Sequence[str]) -> Box:
        for change in self.changes:
            if change.applies_to(heroes):
                assumed = tuple(dict.fromkeys((*box.assumed, *change.layer.assumed)))
                box = replace(lay_over(box, change.layer.for_heroes(len(heroes))), assumed=assumed)
        return box


def variant_for(source: VariantSource) -> Variant:
    """`a+b` is b laid over a."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            tr("{source} is neither a name nor a file.", source=quote(source)), Option("variant")
        )
    text = os.fspath(source).strip()
    parts = [text] if os.path.isfile(user_path(text)) else text.split("+")  # noqa: PTH113
    return Variant(tuple(_change_for(part.strip()) for part in parts))


def _change_for(text: str) -> Change:
    if plain_key(text) in builtin_changes():
        return builtin_changes()[plain_key(text)]
    path = user_path(text)
    if text and (path.suffix or len(path.parts) > 1 or os.path.isfile(path)):  # noqa: PTH113
        change = _read_change(read_document(path), str(path), path.stem)
        note_if_idle(change.layer)
        return change
    if os.path.isfile(f"{path}.toml"):  # noqa: PTH113
        hint = tr(" Did you mean {nearest}?", nearest=quote(f"{text}.toml"))
        raise InputError(tr("{path}: no such file.{hint}", path=text, hint=hint), Option("variant"))
    raise InputError(
        tr("{unknown} Or give a file.", unknown=unknown(msg("variant"), text, builtin_changes())),
        Option("variant"),
    )


def _read_change(document: Document, source: str, name: str) -> Change:
    more = {"description": values.text, "players": _player_counts}
    layer, about, problems = read_layer(document, source, name, more)
    problems.raise_any()
    return Change(layer, about.get("description", ""), about.get("players", ALL_COUNTS))


def _player_counts(given: object) -> tuple[int, ...]:
    counts = given.split(",") if isinstance(given, str) else given
    listed = counts if isinstance(counts, list | tuple) else [counts]
    return values.list_of(msg("player counts"), values.Count(4, 1), 1, 4)(listed)


@cache
def builtin_changes() -> dict[str, Change]:
    """They must suit any box, so taking out more than there is takes out all."""
    changes = {}
    for name, document in shipped_document("variants.toml").table.items():
        change = _read_change(Document(document, {}), f"variant {name}", name)
        lenient = tuple(
            (key, replace(value, stops_at_zero=True) if isinstance(value, Shift) else value)
            for key, value in change.layer.changes
        )
        changes[name] = replace(change, layer=replace(change.layer, changes=lenient))
    return changes


def differences(played: Values, own: Values) -> Values:
    """As settings to lay over `own`. Another board is there as a whole."""
    changed = {
        key: value
        for key, value in played.items()
        if not key.startswith("board.")
        and value != own.get(key, None if key.startswith((ABILITIES, KINDS)) else 0)
    }
    return changed if board_values(played) == board_values(own) else changed | board_values(played)


def board_values(values: Values) -> dict[str, Any]:
    return {"board.junctions": ()} | {k: v for k, v in values.items() if k.startswith("board.")}


def variant_text(description: str, settings: Values) -> str:
    note = tr(
        "A variant from nwsim. Play it with {flag} and this file's name.", flag=as_flag("variant")
    )
    return f"# {note}\n" + values_text({"description": description, **settings})


def values_text(values: Values) -> str:
    """A box or a variant, with a line for each dotted key."""
    entries = {"format": FORMAT, **values}.items()
    return "".join(f"{_toml_key(key)} = {_toml(value)}\n" for key, value in entries)


def _toml_key(key: str) -> str:
    party, rest = split_party(key)
    return party + ".".join(toml_key_parts(rest))


def toml_key_parts(key: str) -> list[str]:
    parts = key.split(".", 2)  # the name of a place may hold a dot
    return [part if part.isidentifier() and part.isascii() else _toml(part) for part in parts]


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # for numbers, words and lists, JSON is TOML
