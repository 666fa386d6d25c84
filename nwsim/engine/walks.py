"""Where a walk can end, and how to get there. That is worked out once, and then looked up.

What the table holds depends on the box alone, so it outlasts a game. Each thread needs its own.
"""

from typing import Annotated

import numpy as np

from nwsim.box.components import MAX_ROADS, MAX_SPACES, MAX_WAYS
from nwsim.engine import actions
from nwsim.engine.luck import GOLDEN
from nwsim.engine.rules.walking import allowed_ways, blocking
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import (
    Inline,
    Ints,
    Struct,
    bit,
    each,
    has,
    kernel,
    lowest_bit,
    rare_kernel,
    rarely,
    signed,
    unsigned,
)
from nwsim.jit.pointers import struct_finder
from nwsim.jit.vectors import at_most

ROW_BITS, ITEM_BITS = 15, 16
ITEMS = 1 << ITEM_BITS
# The items of one walk lie together: two of its key, and then one for each end.
WHERE, IN_THE_WAY, FIRST_END = range(3)
# An end is the action that leads there, with its space and FINAL in the lowest bits. One without
# FINAL is a location on the way, and counts only with a monster on it.
FINAL, END_MASK = 1, (1 << 10) - 1
SPACE, BACK, PATH = range(3)  # the columns of a walker
# A path has its first step in the highest bits, each as its way plus 1. So paths sort as words do.
PATH_STEPS, PATH_BITS = 1 + actions.ROUTE_STEPS, 7
MOST_WALKERS = 2 * (MAX_ROADS + MAX_SPACES)  # one each way between any two neighbours
_ODD = 0x2545_F491  # spreads a set of locations over a key


class WalkTable(Struct):
    """What is not written takes no memory."""

    used: int = FIRST_END  # items; the first are no walk's, so that an empty row matches none
    rows: Annotated[Ints, Inline(1 << ROW_BITS, dtype=np.uint16)]  # by hash: where items may begin
    items: Annotated[Ints, Inline(ITEMS)]

    # Room to work out a walk.
    paths: Annotated[Ints, Inline(2 * MAX_SPACES)]  # by end: the first path there, plus 1
    arrived: Annotated[Ints, Inline(MAX_SPACES)]  # by space: the set of this step's ways back
    walkers: Annotated[Ints, Inline(2, MOST_WALKERS, 3)]  # after an even and an odd number of steps


walk_table_at = struct_finder(WalkTable)


@kernel
def ends_of(game: Game, box: Tables, table: WalkTable) -> tuple[int, int]:
    """At NEXT_STEP: the first of this walk's ends among the items, and the one after its last.

    They are in the order of their paths. So whoever takes the first of the best ends takes the same
    steps, whether it chooses once or at every fork.
    """
    space, steps = game.position[game.active], game.steps_left
    in_the_way = blocking(game, box) & at_most(box.distances[game.layout, space], steps - 1)
    back = lowest_bit(game.way_back | bit(MAX_WAYS))
    where = ((game.layout << 10 | steps) << 6 | back) << 9 | space
    mixed = unsigned(unsigned(in_the_way * _ODD + where) * unsigned(GOLDEN))
    row, items = signed(mixed >> unsigned(64 - ROW_BITS)), table.items
    start = int(table.rows[row])
    if rarely(
        (items[start + WHERE] ^ where) | (items[start + IN_THE_WAY] >> ITEM_BITS ^ in_the_way)
    ):
        start = _list_ends(game, box, table)
        table.rows[row] = start
        items[start + WHERE], items[start + IN_THE_WAY] = (
            where,
            in_the_way << ITEM_BITS | table.used,
        )
    return start + FIRST_END, items[start + IN_THE_WAY] & ITEMS - 1


@kernel
def space_of(end: int) -> int:
    return (end & END_MASK) >> 1


@kernel
def walk_of(end: int) -> int:
    """The action."""
    return end & ~END_MASK


@kernel
def can_end(game: Game, end: int) -> bool:
    return end & FINAL != 0 or has(game.face_up, space_of(end))


@rare_kernel
def _list_ends(game: Game, box: Tables, table: WalkTable) -> int:
    """Adds a walk to the table, and returns where its items begin."""
    if table.used + FIRST_END + len(table.paths) >= ITEMS:
        table.used = FIRST_END
        for row in range(len(table.rows)):
            table.rows[row] = 0
    table.used += FIRST_END
    first, count, start = table.used, 1, table.walkers[0, 0]
    start[SPACE], start[BACK], start[PATH] = game.position[game.active], game.way_back, 0
    if game.way_back != 0 and start[SPACE] < box.locations:
        _note_end(table, start[SPACE] << 1, 0)
    for step in range(game.steps_left):
        count = _take_a_step(game, box, table, step, count)
    ends, paths = table.items, table.paths
    for item in range(first, table.used):  # an insertion sort, since there are few
        end, place = int(ends[item]), item
        while place > first and paths[ends[place - 1]] > paths[end]:
            ends[place] = ends[place - 1]
            place -= 1
        ends[place] = end
    for item in range(first, table.used):
        end = ends[item]
        ends[item], paths[end] = _as_action(paths[end] - 1) | end, 0
    return first - FIRST_END


@kernel
def _take_a_step(game: Game, box: Tables, table: WalkTable, step: int, count: int) -> int:
    """Moves so many walkers on in every way, and returns how many go on. Two that meet are one."""
    walkers, onward, going_on = table.walkers[step & 1], table.walkers[~step & 1], 0
    shift = (PATH_STEPS - 1 - step) * PATH_BITS
    for walker in range(count):
        origin = walkers[walker, SPACE]
        for way in each(allowed_ways(box, game.layout, origin, walkers[walker, BACK])):
            space, back = box.neighbours[origin, way], box.way_back[origin, way]
            path = walkers[walker, PATH] | (way + 1 << shift if shift >= 0 else 0)
            must_stop = step + 1 == game.steps_left or has(blocking(game, box), min(space, 63))
            if must_stop or space < box.locations:
                _note_end(table, space << 1 | must_stop, path)
            if not must_stop and table.arrived[space] & back == 0:
                table.arrived[space] |= back
                onward[going_on, SPACE], onward[going_on, BACK] = space, back
                onward[going_on, PATH] = path
                going_on += 1
    for walker in range(going_on):
        table.arrived[onward[walker, SPACE]] = 0
    return going_on


@kernel
def _note_end(table: WalkTable, end: int, path: int) -> None:
    if table.paths[end] == 0:
        table.items[table.used] = end
        table.used += 1
        table.paths[end] = path + 1
    table.paths[end] = min(table.paths[end], path + 1)


@kernel
def _as_action(path: int) -> int:
    action = actions.STOP
    for step in range(PATH_STEPS):
        way = (path >> (PATH_STEPS - 1 - step) * PATH_BITS & bit(PATH_BITS) - 1) - 1
        if step > 0:
            action = actions.routed(action, step, way)
        elif way >= 0:
            action = actions.step(way)
        if way < 0 or (step > 0 and way >= actions.ROUTE_WAYS):
            break
    return action
