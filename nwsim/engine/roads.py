"""The ways and distances of a board, for every way in which its tiles can lie."""

import math
import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import types

from nwsim.box.board import Board
from nwsim.jit import Entry, Ints, bit, each
from nwsim.jit.vectors import LANES

UNREACHABLE = 9999


class RoadTables(NamedTuple):
    """A *way* numbers the neighbours of one space, from 0."""

    neighbours: Ints  # [space, way]: where it leads
    way_back: Ints  # [space, way]: the set of the one way that leads back from there
    crossroads_near: Ints  # [space]: the set of crossroads that it is on or beside
    exits: Ints  # [layout, space]: the set of open ways
    distances: Ints  # [layout, space, location]: the fewest steps, or UNREACHABLE
    fewest_steps: Ints  # [space, location]: the least of those over all layouts
    shortest_layout: int
    mean_distance: float


_building = threading.Lock()


def road_tables(board: Board) -> RoadTables:
    with _building:  # or every thread would build its own
        return _road_tables(board)


@lru_cache(maxsize=1)  # the distances take 105 MB at the limits
def _road_tables(board: Board) -> RoadTables:
    neighbours = np.zeros((board.spaces, max(map(len, board.neighbours))), np.int64)
    way_back = np.zeros_like(neighbours)
    for space, beside in enumerate(board.neighbours):
        neighbours[space, : len(beside)] = beside
        way_back[space, : len(beside)] = [bit(board.neighbours[n].index(space)) for n in beside]

    crossroads_near = np.zeros(board.spaces, np.int64)
    for crossroad, name in enumerate(board.crossroads):
        space = board.places.index(name)
        crossroads_near[[space, *board.neighbours[space]]] |= bit(crossroad)

    exits = _exits(board)
    shape = (board.layouts, board.spaces, len(board.locations))
    distances = np.full(math.prod(shape) + LANES, UNREACHABLE, np.int16)[:-LANES].reshape(shape)
    _measure(neighbours, exits, distances, np.empty(board.spaces, np.int64))

    between_places = distances[:, : len(board.locations) + 1]  # the start follows the locations
    shortest = int(between_places.sum(axis=(1, 2)).argmin())
    walks = between_places[shortest]
    mean_distance = float(walks[(walks > 0) & (walks < UNREACHABLE)].mean())
    fewest = distances.min(axis=0)
    return RoadTables(
        neighbours, way_back, crossroads_near, exits, distances, fewest, shortest, mean_distance
    )


def _exits(board: Board) -> Ints:
    exits = np.zeros((board.layouts, board.spaces), np.int64)
    for link in board.links:
        packed = board.open_layouts(link).to_bytes(board.layouts // 8 + 1, "little")
        is_open = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little") > 0
        for space, other in ((link.one, link.other), (link.other, link.one)):
            exits[is_open[: board.layouts], space] |= bit(board.neighbours[space].index(other))
    return exits


def _search_from_every_location(neighbours: Ints, exits: Ints, steps: Ints, queue: Ints) -> None:
    for layout in range(steps.shape[0]):
        for location in range(steps.shape[2]):
            steps[layout, location, location] = 0
            queue[0] = location
            done, queued = 0, 1
            while done < queued:
                space = queue[done]
                done += 1
                for way in each(exits[layout, space]):
                    beside = neighbours[space, way]
                    if steps[layout, beside, location] == UNREACHABLE:
                        steps[layout, beside, location] = steps[layout, space, location] + 1
                        queue[queued] = beside
                        queued += 1


_measure = Entry(
    _search_from_every_location,
    types.none(types.int64[:, ::1], types.int64[:, ::1], types.int16[:, :, ::1], types.int64[::1]),
)
