"""Random boards of several shapes. A network that has seen only rings gets lost in dead ends."""

import random
from itertools import pairwise

from nwsim.box.components import SIDES
from nwsim.box.layers import Layer, settings_layer

START = "start"
TILES = (["n", "e"], ["n", "s"], ["n", "e", "s"])

Ends = list[tuple[str, str]]


def random_board(rng: random.Random, size: int) -> Layer:
    locations = [f"place{number}" for number in range(size)]
    junctions = [f"fork{number}" for number in range(rng.choice([0, rng.randint(0, size // 3)]))]
    shape = rng.choice([_ring, _tree, _web])
    ends = shape(rng, locations, junctions)
    values: dict[str, object] = {
        "board.start": START,
        "board.locations": locations,
        "board.junctions": junctions,
    }
    for tile in "xyz"[: rng.choice([0, rng.randint(0, min(3, size - 1))])]:
        places = [START, *rng.sample(locations, min(3, size))]
        ends += [(f"{tile}.{side}", place) for side, place in zip(SIDES, places, strict=False)]
        values[f"board.crossroads.{tile}"] = rng.choice(TILES)
    longest = rng.randint(1, 4 if size < 5 else 6)
    shortest = rng.choice([0, longest // 2])
    values["board.roads"] = [[*pair, rng.randint(shortest, longest)] for pair in ends]
    return Layer("random", settings_layer(values).changes, replaces_board=True)


def _ring(rng: random.Random, locations: list[str], junctions: list[str]) -> Ends:
    """Or a line, with spokes to the start."""
    places = rng.sample(locations + junctions, len(locations + junctions))
    is_closed = len(places) > 2 and rng.random() < 0.8
    spokes = rng.sample(places, min(len(places), rng.randint(1, 3)))
    return [*pairwise(places + places[:is_closed]), *((START, place) for place in spokes)]


def _tree(rng: random.Random, locations: list[str], junctions: list[str]) -> Ends:
    """From long branches to dead ends that all leave from a few hubs."""
    to_hubs = rng.choice([0, 0.5, 1])
    hubs, joined, ends = [START], [START], []
    for place in junctions + locations:
        ends.append((rng.choice(hubs if rng.random() < to_hubs else joined), place))
        joined.append(place)
        hubs += [place] * (place in junctions)
    return ends


def _web(rng: random.Random, locations: list[str], junctions: list[str]) -> Ends:
    """A tree with short cuts."""
    ends = _tree(rng, locations, junctions)
    for _ in range(rng.randint(1, len(locations))):
        one, other = rng.sample([START, *locations, *junctions], 2)
        if (one, other) not in ends and (other, one) not in ends:
            ends.append((one, other))
    return ends
