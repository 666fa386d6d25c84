"""Telling which place a name means, whatever its case, spaces or accents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from nwsim.box.board import Board
from nwsim.box.components import SIDES
from nwsim.box.schema import POSITIONS, TILES
from nwsim.box.spelling import loose_name, plain_key, plain_side
from nwsim.errors import InputError, quote, suggestion
from nwsim.language import tr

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


class Spaces:
    """Finds what a position names on a board. Each method raises InputError if it is not there."""

    def __init__(self, board: Board) -> None:
        self._board, self._places = board, Names(board.places)

    def at(self, where: str | tuple[Any, ...]) -> int:
        return self._space(where) if isinstance(where, str) else self._plain_space(*where)

    def place(self, typed: str, among: Sequence[str], what: str) -> str:
        name = self._places.match(typed)
        if name is None or name not in among:
            hint = suggestion(typed, among) or tr(
                " The box has: {among}.", among=quote(", ".join(among), 200)[1:-1]
            )
            raise InputError(
                tr(
                    "{typed} is not {what} of this board.{hint}",
                    typed=quote(typed),
                    what=what,
                    hint=hint if among else "",
                )
            )
        return name

    def _space(self, typed: str) -> int:
        crossroad, _, side = typed.rpartition(".")  # as the box's roads name an end
        if not self._places.match(typed) and crossroad and plain_side(side) in SIDES:
            typed = crossroad
        return self._board.places.index(self.place(typed, self._board.places, tr("a place")))

    def _plain_space(self, one: str, other: str, which: int, road: int = 0) -> int:
        board, first = self._board, self._space(one)
        roads = board.roads_between(first, self._space(other))
        if not roads:
            paths = (path for path in board.road_spaces if first in (path[0], path[-1]))
            ends = (board.places[path[-1] if path[0] == first else path[0]] for path in paths)
            raise InputError(
                tr(
                    "no road leads straight from {one} to {other}. Its roads lead to: {places}.",
                    one=quote(one),
                    other=quote(other),
                    places=", ".join(map(quote, dict.fromkeys(ends))),
                )
            )
        if (road or len(roads) > 1) and road not in roads:
            numbers = tr(" or ").join(map(str, roads))
            raise InputError(
                tr("add the road's number in the box as a fourth item: {numbers}.", numbers=numbers)
            )
        plain = roads[road or min(roads)][1:-1]
        if which > len(plain):
            raise InputError(
                tr(
                    "there is no plain space {which}: that road has {count}.",
                    which=which,
                    count=len(plain),
                )
            )
        return plain[which - 1]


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
