"""Other boards with the same places. By the rulebook a closed road only means a detour, so every
location stays within reach as the tiles are listed.
"""

import random
from dataclasses import replace

from nwsim.box.board import Board
from nwsim.box.components import SIDES

TILE_SHAPES = ((0, 1), (0, 2), (0, 1, 2))  # a bend, a straight and a T, by their open sides
MOST_DROPPED = 0.6  # of the roads that pass no crossroad
MOST_ADDED = 2


def with_other_tiles(board: Board, rng: random.Random) -> Board:
    for number, (name, _) in enumerate(board.tiles):
        shape, quarters = rng.choice(TILE_SHAPES), rng.randrange(len(SIDES))
        sides = tuple(side for n, side in enumerate(SIDES) if (n - quarters) % len(SIDES) in shape)
        other = replace(
            board, tiles=(*board.tiles[:number], (name, sides), *board.tiles[number + 1 :])
        )
        if board.sides_on_a_road(number).intersection(sides) and _is_connected(other):
            board = other
    return board


def reshaped(board: Board, rng: random.Random) -> Board:
    """The fewer roads are left, the more walks lead over a crossroad."""
    places, share = (board.start, *board.locations, *board.junctions), rng.uniform(0, MOST_DROPPED)
    plain = [road for road in board.roads if {*road[:2]} <= {*places}]
    for road in rng.sample(plain, round(share * len(plain))):
        fewer = replace(board, roads=tuple(each for each in board.roads if each is not road))
        board = fewer if _is_connected(fewer) else board
    for _ in range(rng.randint(0, MOST_ADDED)):
        one, other = rng.sample(places, 2)
        length = 2 * rng.choice(board.roads)[2]  # these places are seldom neighbours
        board = replace(board, roads=(*board.roads, (one, other, length)))
    return board


def _is_connected(board: Board) -> bool:
    closed = {
        f"{name}.{side}" for name, sides in board.tiles for side in SIDES if side not in sides
    }
    ends = board.road_ends
    open_roads = [{ends[a][0], ends[b][0]} for a, b, _ in board.roads if not {a, b} & closed]
    reached = {ends[board.start][0]}
    while fresh := [road for road in open_roads if road & reached and road - reached]:
        reached.update(*fresh)
    return reached >= set(range(len(board.locations)))
