"""Spaces, roads and crossroad tiles. A space is a name or (road, plain space number)."""

from collections import defaultdict
from itertools import pairwise

SIDES = "nesw"
TILE_KEY = "board.crossroads."


class Board:
    def __init__(self, values):
        self.tiles = {
            key.removeprefix(TILE_KEY): frozenset(sides)
            for key, sides in values.items()
            if key.startswith(TILE_KEY)
        }
        self.road_sides = defaultdict(set)
        # For each space: (neighbour, the crossroad sides that a step to it needs open).
        self.links = defaultdict(list)
        for road, (first, last, length) in enumerate(values["board.roads"]):
            plain = [((road, number), ()) for number in range(1, length + 1)]
            for (a, a_needs), (b, b_needs) in pairwise([self._end(first), *plain, self._end(last)]):
                self.links[a].append((b, a_needs + b_needs))
                self.links[b].append((a, a_needs + b_needs))

    def _end(self, name):
        crossroad, _, side = name.rpartition(".")
        if crossroad not in self.tiles:
            return name, ()
        self.road_sides[crossroad].add(side)
        return crossroad, ((crossroad, side),)

    def open_neighbours(self, space):
        return {
            neighbour
            for neighbour, needs in self.links[space]
            if not needs or all(side in self.tiles[crossroad] for crossroad, side in needs)
        }

    def at_crossroad(self, space):
        """On or beside one, whether or not the side between is open."""
        return space in self.tiles or any(other in self.tiles for other, _ in self.links[space])

    def open_roads(self, crossroad):
        return self.tiles[crossroad] & self.road_sides[crossroad]

    def quarter_turns(self, crossroad):
        return {
            frozenset(SIDES[(SIDES.index(side) + turns) % 4] for side in self.tiles[crossroad])
            for turns in range(4)
        }
