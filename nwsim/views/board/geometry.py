"""Where every space, road and name of a board goes, for the picture and for the page alike."""

import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from nwsim.box.board import Board, board_of
from nwsim.box.contents import Box
from nwsim.box.schema import POSITIONS
from nwsim.language import language
from nwsim.views.board.naming import place_text
from nwsim.views.board.placing import DIRECTIONS, Array, place_points

# Half the width of each kind of space.
CARD, START, TILE, JUNCTION, PLAIN = 1.0, 0.85, 0.8, 0.36, 0.22
PAWN = 0.42
LEAST_STEP = 0.52
NAME_SIZE, LINE_HEIGHT, NAME_COLUMNS = 0.5, 0.6, 18
MARGIN = 0.7

_ALONG = np.linspace(0, 1, 49)
_BENDS = (0, *(side * bend for bend in (0.9, 1.7, 2.6, 3.8, 5.5) for side in (1, -1)))
_POINTS_NEAR_ENDS = 9  # as many as a straight road can have
_NAME_GAPS = (0.25, 0.45, 0.75, 1.5, 2.5)
_NAME_SIDES = (-1j, 1j, 1, -1, 1 - 1j, -1 - 1j, 1 + 1j, -1 + 1j)
CELL = 0.25
_ROW = 1 << 20  # a cell is one number: its column times this, plus its row
_AROUND = np.array([across * _ROW + up for across in (-1, 0, 1) for up in (-1, 0, 1)])


class Label(NamedTuple):
    lines: tuple[str, ...]
    centre: complex
    half: complex  # of its width and its height
    leader: tuple[complex, ...]  # a line from its place, if it could not stand beside it


@dataclass(frozen=True)
class Geometry:
    board: Board
    points: tuple[complex, ...]  # by space
    roads: tuple[Array, ...]  # each a line of points
    labels: tuple[Label, ...]  # by place
    low: complex  # two corners of all that is drawn
    high: complex

    def point_of(self, place: str) -> complex:
        return self.points[self.board.places.index(place)]


def geometry_of(box: Box) -> Geometry:
    given = ((k, v) for k, v in box.values.items() if k.startswith(POSITIONS))
    positions = tuple((key.removeprefix(POSITIONS), complex(*xy)) for key, xy in given)
    return _geometry(board_of(box.values), positions, language())


def radius_of(board: Board, space: int) -> float:
    if space <= len(board.locations):
        return CARD if space < len(board.locations) else START
    if space >= len(board.places):
        return PLAIN
    return TILE if space >= len(board.places) - len(board.tiles) else JUNCTION


@lru_cache(maxsize=8)
def _geometry(board: Board, positions: tuple[tuple[str, complex], ...], spoken: str) -> Geometry:
    """`spoken` only keeps the languages apart in the cache, since names take room."""
    draft = _Draft(board, place_points(board, dict(positions)))
    # Short roads go first, since a long one has more room to bend round the others.
    order = sorted(range(len(board.roads)), key=lambda road: board.roads[road][2])
    lines = {road: draft.add_road(road) for road in order}
    roads = tuple(lines[road] for road in sorted(lines))
    labels = tuple(draft.add_label(place) for place in range(len(board.places)))
    corners = [label.centre + side * label.half for label in labels for side in (1, -1)]
    corners += [point + side * (1 + 1j) for point in draft.points for side in (CARD, -CARD)]
    extent = np.concatenate([*roads, corners])
    low = complex(extent.real.min() - MARGIN, extent.imag.min() - MARGIN)
    high = complex(extent.real.max() + MARGIN, extent.imag.max() + MARGIN)
    return Geometry(board, tuple(draft.points.tolist()), roads, labels, low, high)


class _Draft:
    """Adds one thing at a time, each where it is least in the way."""

    def __init__(self, board: Board, places: Array) -> None:
        self._board, self._taken, self._near_roads = board, _CostGrid(), _CostGrid()
        self.points = np.full(board.spaces, np.inf, complex)
        self.points[: len(places)] = places
        for place, point in enumerate(places):
            self._taken.cover(_rectangle(point, radius_of(board, place) * (1 + 1j)), 20)

    def add_road(self, road: int) -> Array:
        one, *plain, other = self._board.road_spaces[road]
        line = min(
            self._lines(road), key=lambda line: self._road_cost(line, one, other, len(plain))
        )
        free = self._between(line, one, other)
        for number, space in enumerate(plain, start=1):
            self.points[space] = self._spot(free, number, len(plain))
            self._taken.cover(_rectangle(self.points[space], 0.1 + 0.1j), 6)
        self._taken.cover(_points_along(line), 2)
        self._near_roads.cover(_points_along(free), 1)
        return line

    def _lines(self, road: int) -> Iterator[Array]:
        """The curves that a road could follow, the plainest first."""
        *ends, plain = self._board.roads[road]
        (start, out), (end, back) = map(self._road_end, ends)
        needed = LEAST_STEP * (plain + 1) + 2 * CARD
        if start == end:
            reach = max(0.9 * needed, 4.5)
            for turn in np.exp(2j * np.pi * np.arange(12) / 12):
                yield _curve(start, reach * turn * (0.7 - 0.7j), reach * turn * (0.7 + 0.7j), end)
            return
        chord, gated = end - start, bool(out or back)
        reach = abs(chord) / 3 if abs(chord) > 2.1 * TILE else max(needed * 0.7, 3.5)
        arch = np.sin(np.pi * _ALONG) ** (2 if gated else 1) * 1j * chord / abs(chord)
        wide = (needed / 3, -needed / 3, needed / 2, -needed / 2) if needed > abs(chord) else ()
        for stretch in (reach, 2 * reach + 2) if gated else (reach,):
            line = _curve(start, out * stretch or chord / 3, back * stretch or -chord / 3, end)
            yield from (line + bend * arch for bend in (*_BENDS, *wide))

    def _road_end(self, name: str) -> tuple[complex, complex]:
        """Where a road ends, and the direction in which it must leave, if any."""
        space, gates = self._board.road_ends[name]
        direction = DIRECTIONS[gates[0].side] if gates else 0j
        return self.points[space] + direction * TILE, direction

    def _between(self, line: Array, one: int, other: int) -> Array:
        """The part of a road that its two ends leave in sight."""
        points = _points_along(line, 0.1)
        first, last = (np.flatnonzero(self._outside(points, end, 0)) for end in (one, other))
        seen = points[first[0] : last[-1] + 1] if first.size and last.size else points
        return seen if len(seen) > 1 else points

    def _outside(self, points: Array, place: int, margin: float) -> Array:
        offset = points - self.points[place]
        reach = np.maximum(np.abs(offset.real), np.abs(offset.imag))
        return reach > radius_of(self._board, place) + margin

    def _road_cost(self, line: Array, one: int, other: int, plain: int) -> float:
        free = self._between(line, one, other)
        cramped = max(LEAST_STEP * (plain + 1) - _length_of(free), 0)
        points = _points_along(free)
        away, in_sight = (
            self._outside(points, one, margin) & self._outside(points, other, margin)
            for margin in (0.5, -0.05)
        )
        # A road that hugs its own tile, or runs under it, would seem to leave by another side.
        hugging = max(int(np.count_nonzero(~away)) - _POINTS_NEAR_ENDS, 0)
        hugging += 4 * int(np.count_nonzero(~in_sight))
        in_the_way = self._taken.cost(points[away]) + self._near_roads.cost(points[1:-1])
        return float(50 * cramped + 8 * hugging + in_the_way + 6 * _length_of(line))

    def _spot(self, free: Array, number: int, plain: int) -> complex:
        """An even share along the road, or a little off it where two roads cross."""
        shares = (number + np.array([0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45])) / (plain + 1)
        spots = np.interp(shares, np.linspace(0, 1, len(free)), free)
        room = np.abs(spots[:, None] - self.points).min(axis=1)
        paved = np.array([self._near_roads.cost(spot) for spot in spots[:, None]])
        return complex(spots[(np.minimum(room, 2 * PLAIN + 0.05) - 0.01 * paved).argmax()])

    def add_label(self, place: int) -> Label:
        lines = tuple(textwrap.wrap(place_text(self._board.places[place]), NAME_COLUMNS))
        half = complex(max(map(_width, lines)), LINE_HEIGHT * len(lines)) / 2
        point, radius = self.points[place], radius_of(self._board, place)
        if radius > TILE:  # pawns stand on its top edge
            self._taken.cover(_rectangle(point + radius * 1j, complex(CARD, PAWN)), 10)

        def beside(gap: float, side: complex) -> complex:
            reach = half + (radius + gap) * (1 + 1j) * (0.8 if side.real and side.imag else 1)
            return complex(point + complex(side.real * reach.real, side.imag * reach.imag))

        def cost(choice: tuple[float, complex]) -> float:
            gap, side = choice
            distance = gap + abs(side)  # a corner is further off than a side
            return self._taken.cost(_rectangle(beside(gap, side), half * 0.85)) + 12 * distance

        gap, side = min(product(_NAME_GAPS, _NAME_SIDES), key=cost)
        centre = beside(gap, side)
        self._taken.cover(_rectangle(centre, half), 20)
        edge = centre - complex(side.real * half.real, side.imag * half.imag)
        return Label(lines, centre, half, (complex(point), edge) if gap > 1 else ())


def _curve(start: complex, out: complex, back: complex, end: complex) -> Array:
    t, rest = _ALONG, 1 - _ALONG
    pulls = 3 * rest * t * (rest * (start + out) + t * (end + back))
    return rest**3 * start + pulls + t**3 * end


def _width(text: str) -> float:
    """A guess that suits any font."""
    wide = (c in "mwMW@" or unicodedata.east_asian_width(c) in "WF" for c in text)
    return NAME_SIZE * (0.6 * len(text) + 0.4 * sum(wide) + 0.1 * sum(map(str.isupper, text)))


class _CostGrid:
    """A grid without bounds, of what it costs to draw over each cell."""

    def __init__(self) -> None:
        self._costs: dict[int, float] = {}

    def cover(self, points: Array, cost: float) -> None:
        """Takes the cells of these points, and those around them."""
        for cell in set((_cells(points)[:, None] + _AROUND).ravel().tolist()):
            self._costs[cell] = max(cost, self._costs.get(cell, 0))

    def cost(self, points: Array) -> float:
        return sum(self._costs.get(cell, 0) for cell in _cells(points).tolist())


def _cells(points: Array) -> Array:
    return (np.rint(points.real / CELL) * _ROW + np.rint(points.imag / CELL)).astype(np.int64)


def _rectangle(centre: complex, half: complex) -> Array:
    """Points that fill a rectangle."""
    across, up = (np.linspace(-h, h, int(2 * h / CELL) + 2) for h in (half.real, half.imag))
    return centre + (across[:, None] + 1j * up).ravel()


def _length_of(line: Array) -> float:
    return float(np.abs(np.diff(line)).sum())


def _points_along(line: Array, apart: float = CELL) -> Array:
    """Points at equal distances along a line."""
    along = np.concatenate([[0], np.abs(np.diff(line)).cumsum()])
    return np.interp(np.linspace(0, along[-1], int(along[-1] / apart) + 2), along, line)
