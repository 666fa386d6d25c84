"""Finding the way: helpers for the movement and crossroads roles."""

from nwsim.engine.actions import PASS, lay
from nwsim.engine.roads import UNREACHABLE
from nwsim.engine.rules.cards import layout_with
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, kernel
from nwsim.jit.vectors import least_among


@kernel
def steps_to_nearest(box: Tables, layout: int, space: int, locations: int) -> int:
    return least_among(box.distances[layout, space], locations, UNREACHABLE)


@kernel
def is_cut_off(game: Game, box: Tables) -> bool:
    """Whether the tiles keep the hero in turn from a location that is still to clear."""
    for location in each(game.face_down | game.face_up):
        if box.distances[game.layout, game.position[game.active], location] == UNREACHABLE:
            return True
    return False


@kernel
def ways_toward(game: Game, box: Tables, locations: int) -> int:
    """The set of allowed ways that lead closest to any of a set of locations."""
    fewest, best = UNREACHABLE, 0
    for way in each(game.ways):
        space = box.neighbours[game.position[game.active], way]
        steps = steps_to_nearest(box, game.layout, space, locations)
        best = (0 if steps < fewest else best) | (bit(way) if steps <= fewest else 0)
        fewest = min(fewest, steps)
    return best


@kernel
def turn_in(box: Tables, layout: int, crossroad: int) -> int:
    """How a tile lies in a layout."""
    return layout // box.layout_stride[crossroad] % box.tile_turns[crossroad]


@kernel
def lay_shortest(game: Game, box: Tables) -> int:
    """The answer at set-up that leads to the layout with the shortest walks."""
    turn = turn_in(box, box.shortest_layout, game.tile_to_lay)
    return lay(game.tile_to_lay, turn) if turn else PASS


@kernel
def turn_that_shortens(
    game: Game, box: Tables, crossroads: int, locations: int, least_gain: float
) -> int:
    """The turn of one of these tiles that saves the hero most steps, if it saves enough."""
    space = game.position[game.active]
    most, choice = steps_to_nearest(box, game.layout, space, locations) - least_gain, PASS
    for crossroad in each(crossroads):
        for turn in range(box.tile_turns[crossroad]):
            steps = steps_to_nearest(box, layout_with(game, box, crossroad, turn), space, locations)
            if steps <= most:
                most, choice = steps - 1, lay(crossroad, turn)
    return choice
