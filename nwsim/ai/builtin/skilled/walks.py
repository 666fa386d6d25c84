"""Where a walk from a fork can end. That is worked out once for each fork, and then looked up.

Its *stops* lie together in `Skill._stops`: the spaces on which a walk ends, and the locations that
it passes, at which it ends if a card lies there. A row of `Skill._walks` says where they are.
"""

from nwsim.ai.builtin.skilled.weights import FORKS_KEPT, STOPS_KEPT, WALKS_KEPT_BITS, Skill
from nwsim.box.components import MAX_LOCATIONS, MAX_WAYS
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, kernel, lowest_bit, rare_kernel

KEY, SPAN = range(2)
USED = 0  # the item of `_stops` that counts the others
MOST_STEPS_TRIED = 64  # for one way; a big die on a dense board has millions of walks
# A stop packs the set of locations before it, its space, the way that leads to it, and a flag.
SPACE_SHIFT, WAY_SHIFT, FINAL_SHIFT = MAX_LOCATIONS, MAX_LOCATIONS + 10, MAX_LOCATIONS + 16


@kernel
def stops_for(game: Game, box: Tables, skill: Skill) -> tuple[int, int]:
    """Where those of the choice at hand begin and end."""
    back = lowest_bit(game.way_back | bit(MAX_WAYS))  # which, with the rest, decides the ways
    space, steps = game.position[game.active], game.steps_left
    key = ((game.layout << 10 | space) << 10 | steps) << 6 | back
    # No hash: on a usual board the choices of one layout then never push each other out.
    row = (space * 8 + min(back, 7)) * 7 + steps + game.layout * 997 & bit(WALKS_KEPT_BITS) - 1
    if skill._walks[row, KEY] != key:
        _list_stops(game, box, skill, row)
        skill._walks[row, KEY] = key
    return skill._walks[row, SPAN] >> 32, skill._walks[row, SPAN] & bit(32) - 1


@rare_kernel
def _list_stops(game: Game, box: Tables, skill: Skill, row: int) -> None:
    if skill._stops[USED] + MAX_WAYS * MOST_STEPS_TRIED >= STOPS_KEPT:  # it starts afresh
        skill._stops[USED] = 0
        for other in range(len(skill._walks)):
            skill._walks[other, KEY] = 0
    start = end = skill._stops[USED] + 1
    for way in each(game.ways):
        end = _list_along(game, box, skill, way, end)
    skill._stops[USED], skill._walks[row, SPAN] = end - 1, start << 32 | end


@kernel
def _list_along(game: Game, box: Tables, skill: Skill, first: int, end: int) -> int:
    """Adds stops from `end` on, and returns where the next would go."""
    space, ways, steps = game.position[game.active], bit(first), game.steps_left
    passed, forks, has_ended = 0, 0, False
    for tried in range(MOST_STEPS_TRIED):
        way, others = lowest_bit(ways), ways & (ways - 1)
        if others != 0 and forks < FORKS_KEPT:
            skill._forks[forks, 0], skill._forks[forks, 1] = space, others
            skill._forks[forks, 2], skill._forks[forks, 3] = steps, passed
            forks += 1
        way_back, space, steps = box.way_back[space, way], box.neighbours[space, way], steps - 1
        # Where turning back is allowed, a hero can pace away any even number of steps.
        is_final = steps == 0 or (box.turn_back != 0 and steps % 2 == 0)
        is_final |= tried + 1 == MOST_STEPS_TRIED and not has_ended
        has_ended |= is_final
        if is_final or space < box.locations:
            stop = passed | space << SPACE_SHIFT | first << WAY_SHIFT
            skill._stops[end] = stop | is_final << FINAL_SHIFT
            end += 1
        if steps == 0 and forks == 0:
            break
        passed |= bit(space) if space < box.locations else 0
        if steps > 0:
            ways = box.exits[game.layout, space] & ~way_back or way_back
        else:
            forks -= 1
            space, ways = skill._forks[forks, 0], skill._forks[forks, 1]
            steps, passed = skill._forks[forks, 2], skill._forks[forks, 3]
    return end
