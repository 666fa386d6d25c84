"""The board as a graph of numbered spaces."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from nwsim.box import components as parts
from nwsim.box.components import SIDES
from nwsim.box.problems import MOST_PROBLEMS_SOUGHT, Problem, Problems
from nwsim.box.schema import POSITIONS, TILES
from nwsim.box.spelling import plain_key
from nwsim.errors import quote, suggestion
from nwsim.language import tr


class Gate(NamedTuple):
    """One side of one crossroad."""

    crossroad: int
    side: str


class Link(NamedTuple):
    """Two neighbouring spaces, and the crossroad sides that a step between them needs open."""

    one: int
    other: int
    gates: tuple[Gate, ...]


@dataclass(frozen=True)
class Board:
    """Locations are the first spaces; then come the start, junctions, crossroads and roads.

    A *layout* numbers one way for all tiles to lie. Layout 0 is the one that the box lists.
    """

    start: str
    locations: tuple[str, ...]
    junctions: tuple[str, ...]
    tiles: tuple[tuple[str, tuple[str, ...]], ...]
    roads: tuple[tuple[str, str, int], ...]

    @cached_property
    def crossroads(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.tiles)

    @cached_property
    def places(self) -> tuple[str, ...]:
        """The spaces that have a name."""
        return (*self.locations, self.start, *self.junctions, *self.crossroads)

    @cached_property
    def spaces(self) -> int:
        return len(self.places) + sum(length for _, _, length in self.roads)

    @cached_property
    def road_ends(self) -> dict[str, tuple[int, tuple[Gate, ...]]]:
        """What a road can lead to: its space, and its gate if it is a side of a crossroad."""
        first_crossroad = len(self.places) - len(self.tiles)
        ends: dict[str, tuple[int, tuple[Gate, ...]]] = {
            name: (space, ()) for space, name in enumerate(self.places[:first_crossroad])
        }
        for number, name in enumerate(self.crossroads):
            for side in SIDES:
                ends[f"{name}.{side}"] = (first_crossroad + number, (Gate(number, side),))
        return ends

    @cached_property
    def road_spaces(self) -> tuple[tuple[int, ...], ...]:
        """For each road its spaces in order, both ends included."""
        paths = []
        free = len(self.places)
        for one, other, length in self.roads:
            plain = range(free, free + length)
            paths.append((self.road_ends[one][0], *plain, self.road_ends[other][0]))
            free += length
        return tuple(paths)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        links = []
        for (one, other, length), path in zip(self.roads, self.road_spaces, strict=True):
            for number, pair in enumerate(pairwise(path)):
                first = self.road_ends[one][1] if number == 0 else ()
                last = self.road_ends[other][1] if number == length else ()
                links.append(Link(*pair, first + last))
        return tuple(links)

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        found: list[dict[int, None]] = [{} for _ in range(self.spaces)]
        for one, other, _ in self.links:
            found[one][other] = found[other][one] = None
        return tuple(tuple(spaces) for spaces in found)

    @cached_property
    def tile_turns(self) -> tuple[tuple[tuple[str, ...], ...], ...]:
        """For each tile the open sides of its turns. Turns that open the same roads count once."""
        turns = []
        for crossroad, (_, sides) in enumerate(self.tiles):
            distinct: dict[frozenset[str], tuple[str, ...]] = {}
            for quarters in range(4):
                turned = tuple(s for i, s in enumerate(SIDES) if SIDES[i - quarters] in sides)
                if opened := self.sides_on_a_road(crossroad).intersection(turned):
                    distinct.setdefault(opened, turned)
            turns.append(tuple(distinct.values()))
        return tuple(turns)

    @cached_property
    def layouts(self) -> int:
        return self.layout_stride(len(self.tiles))

    def layout_stride(self, crossroad: int) -> int:
        """What one more turn of this tile adds to the number of the layout."""
        return math.prod(len(turns) for turns in self.tile_turns[:crossroad])

    def roads_between(self, one: int, other: int) -> dict[int, tuple[int, ...]]:
        """By number from 1: the spaces of each, from `one` on."""
        return {
            number: path if path[0] == one else path[::-1]
            for number, path in enumerate(self.road_spaces, 1)
            if {path[0], path[-1]} == {one, other}
        }

    def sides_on_a_road(self, crossroad: int) -> frozenset[str]:
        gates = (gate for link in self.links for gate in link.gates)
        return frozenset(gate.side for gate in gates if gate.crossroad == crossroad)

    def open_layouts(self, link: Link) -> int:
        """The layouts in which a link is open, one bit each."""
        layouts = (1 << self.layouts) - 1
        for crossroad, side in link.gates:
            turns, stride = self.tile_turns[crossroad], self.layout_stride(crossroad)
            layouts &= sum(
                1 << layout
                for layout in range(self.layouts)
                if side in turns[layout // stride % len(turns)]
            )
        return layouts


def board_of(values: Mapping[str, Any]) -> Board:
    """The checked board among a box's values."""
    board = _listed_board(values)
    Problems([*_problems(board), *_position_problems(board, values)]).raise_any()
    return board


def naming_problems(values: Mapping[str, Any]) -> list[Problem]:
    """What can be said of a board even when some of its roads are missing."""
    board = _listed_board(values)
    return [*_sought(_name_problems(board)), *_position_problems(board, values)]


def _listed_board(values: Mapping[str, Any]) -> Board:
    message = tr("is missing: a [board] that gives roads replaces the whole board.")
    Problems(
        Problem(key, message, related=("board.roads",))
        for key in ("board.start", "board.locations")
        if key not in values
    ).raise_any()
    return _shared(
        Board(
            values["board.start"],
            values["board.locations"],
            values.get("board.junctions", ()),
            tuple((k.removeprefix(TILES), v) for k, v in values.items() if k.startswith(TILES)),
            values.get("board.roads", ()),
        )
    )


@lru_cache(maxsize=16)
def _shared(board: Board) -> Board:
    """Equal boards are one object, so that its properties are worked out once."""
    return board


@lru_cache(maxsize=16)
def _problems(board: Board) -> list[Problem]:
    # Each check relies on the ones before it.
    return (
        [*_size_problems(board), *_sought(_name_problems(board))]
        or _sought(_road_problems(board))
        or _sought(_reach_problems(board))
    )


def _sought(problems: Iterator[Problem]) -> list[Problem]:
    return list(islice(problems, MOST_PROBLEMS_SOUGHT))


def _position_problems(board: Board, values: Mapping[str, Any]) -> list[Problem]:
    return _sought(
        Problem(key, _unknown_place(place, board))
        for key in values
        if key.startswith(POSITIONS) and (place := key.removeprefix(POSITIONS)) not in board.places
    )


def _unknown_place(name: str, board: Board) -> str:
    """The nearest spelling helps more than a list of all places, which can be long."""
    crossroad, _, side = name.rpartition(".")
    if plain_key(crossroad) in map(plain_key, board.crossroads):
        return tr(
            "{side} is not a side of the crossroad {crossroad}. The sides are n, e, "
            "s and w, or boven, rechts, onder and links.",
            side=quote(side),
            crossroad=quote(crossroad),
        )
    known = islice(board.road_ends if "." in name else board.places, parts.MAX_SPACES)
    hint = suggestion(name, known) or tr(
        " It is not the start, a location, a junction or a crossroad."
    )
    return tr("unknown place {name}.{hint}", name=quote(name), hint=hint)


def _size_problems(board: Board) -> Iterator[Problem]:
    if (crossroads := len(board.tiles)) > parts.MAX_CROSSROADS:
        yield Problem(
            "board.crossroads",
            tr(
                "{crossroads} crossroads; the limit is {max_crossroads}.",
                crossroads=crossroads,
                max_crossroads=parts.MAX_CROSSROADS,
            ),
        )
    if board.spaces > parts.MAX_SPACES:
        yield Problem(
            "board.roads",
            tr(
                "{spaces} spaces; the limit is {max_spaces}.",
                spaces=board.spaces,
                max_spaces=parts.MAX_SPACES,
            ),
        )


def _name_problems(board: Board) -> Iterator[Problem]:
    sides = (f"{name}.{side}" for name in board.crossroads for side in SIDES)
    names = (*board.places, *sides)
    times = Counter(map(plain_key, names))
    for plain, name in {plain_key(name): name for name in names}.items():
        if times[plain] > 1:
            key = "board.junctions" if name in board.junctions else "board.locations"
            message = tr(
                "{name} names {times} places; each needs its own name.",
                name=quote(name),
                times=times[plain],
            )
            yield Problem(key, message, related=("board",))
    yield from _road_end_problems(board)


def _road_end_problems(board: Board) -> Iterator[Problem]:
    taken = Counter[str]()
    for item, end in _road_ends(board):
        taken[end] += 1
        if end in board.crossroads:
            message = tr(
                "{end} is a crossroad: name a side, as {example}.",
                end=quote(end),
                example=quote(end + ".n"),
            )
            yield Problem("board.roads", message, item=item)
        elif end not in board.road_ends:
            message = _unknown_place(end, board)
            yield Problem("board.roads", message, item=item, related=("board",))
        elif taken[end] > 1 and board.road_ends[end][1]:
            message = tr(
                "{taken} roads end on {end}; a side takes one.", taken=taken[end], end=quote(end)
            )
            tile = quote(end.rpartition(".")[0])
            plain = tr("Two roads end on the same side of {tile}. Give each its own.", tile=tile)
            yield Problem("board.roads", message, item=item, plain=plain)


def _road_ends(board: Board) -> Iterator[tuple[int, str]]:
    """Each with the number of its road, from 1."""
    return ((item, end) for item, road in enumerate(board.roads, start=1) for end in road[:2])


def _road_problems(board: Board) -> Iterator[Problem]:
    for item, path in enumerate(board.road_spaces, start=1):
        if path[0] == path[1]:
            place = quote(board.places[path[0]])
            message = tr("a road from {place} to itself needs a space in between.", place=place)
            yield Problem("board.roads", message, item=item)
    for place, neighbours in zip(board.places, board.neighbours, strict=False):
        if len(neighbours) > parts.MAX_WAYS:
            yield Problem(
                "board.roads",
                tr(
                    "{count} roads meet at {place}; the limit is {max_ways}.",
                    count=len(neighbours),
                    place=quote(place),
                    max_ways=parts.MAX_WAYS,
                ),
            )
    for crossroad, (name, sides) in enumerate(board.tiles):
        on_a_road = board.sides_on_a_road(crossroad)
        if not on_a_road.intersection(sides):
            roads = ", ".join(side for side in SIDES if side in on_a_road) or tr("none")
            yield Problem(
                TILES + name,
                tr("needs an open side on a road. Sides with a road: {roads}.", roads=roads),
                plain=tr("{tile} needs a road to one of its open sides.", tile=quote(name)),
            )


def _reach_problems(board: Board) -> Iterator[Problem]:
    # Floods all layouts at once: a space holds the layouts in which it can be reached.
    ways: list[list[tuple[int, int]]] = [[] for _ in range(board.spaces)]
    for link in board.links:
        layouts = board.open_layouts(link)
        ways[link.one].append((link.other, layouts))
        ways[link.other].append((link.one, layouts))
    start = board.places.index(board.start)
    reached = [0] * board.spaces
    reached[start] = (1 << board.layouts) - 1
    frontier = [start]
    for space in frontier:
        for neighbour, layouts in ways[space]:
            if fresh := reached[space] & layouts & ~reached[neighbour]:
                reached[neighbour] |= fresh
                frontier.append(neighbour)
    if cut_off := [quote(name) for space, name in enumerate(board.locations) if not reached[space]]:
        yield Problem(
            "board.roads",
            tr(
                "no laying of the tiles can reach {cut_off} from {start}. Every location "
                "needs a way from the start.",
                cut_off=", ".join(cut_off),
                start=quote(board.start),
            ),
            related=("board",),
            plain=tr(
                "There is no way yet from {start} to {cut_off}, however the tiles lie.",
                cut_off=", ".join(cut_off),
                start=quote(board.start),
            ),
        )
