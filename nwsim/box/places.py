"""Telling which place a name means, whatever its case, spaces or accents."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from nwsim.box.components import SIDES
from nwsim.box.schema import POSITIONS, TILES
from nwsim.box.spelling import loose_name, plain_key, plain_side

Road = tuple[str, str, int]


class Names:
    """The nearest match wins, so `een` and `één` can be two places. A tie matches nothing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: dict[Callable[[str], str], dict[str, set[str]]] = {
            plain_key: {},
            loose_name: {},
        }
        for name in names:
            for spell, known in self._spellings.items():
                known.setdefault(spell(name), set()).add(name)

    def match(self, typed: str) -> str | None:
        for spell, known in self._spellings.items():
            if len(found := known.get(spell(typed), ())) == 1:
                return next(iter(found))
        return None


def places_of(values: Mapping[str, Any]) -> Names:
    start = [values["board.start"]] if "board.start" in values else []
    listed = (*values.get("board.locations", ()), *values.get("board.junctions", ()))
    return Names([*start, *listed, *_names_under(TILES, values)])


def matching_key(key: str, keys: Iterable[str]) -> str:
    """The key among `keys` for the same tile or position, or else `key` itself."""
    for table in (TILES, POSITIONS):
        if key.startswith(table):
            name = key.removeprefix(table)
            return table + (Names(_names_under(table, keys)).match(name) or name)
    return key


def position_key(key: str, places: Names) -> str:
    name = places.match(key.removeprefix(POSITIONS)) if key.startswith(POSITIONS) else None
    return POSITIONS + name if name else key


def respelt_roads(roads: Iterable[Road], places: Names) -> tuple[Road, ...]:
    return tuple((_end(one, places), _end(other, places), length) for one, other, length in roads)


def _end(typed: str, places: Names) -> str:
    """An end that is no place stays as typed, for the check of the board to name."""
    if place := places.match(typed):
        return place
    name, _, side = typed.rpartition(".")
    if plain_side(side) in SIDES and (crossroad := places.match(name)):
        return f"{crossroad}.{plain_side(side)}"
    return typed


def _names_under(table: str, keys: Iterable[str]) -> Iterable[str]:
    return (key.removeprefix(table) for key in keys if key.startswith(table))
