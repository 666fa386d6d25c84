"""Keeping to a chosen walk, for when `expert` is asked again on the way, as a plug-in's base is.

With fewer ends left, other ones would pass the rough values, and it might change its mind.
"""

from nwsim.ai.builtin.expert.positions import material_key, mixed
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine.actions import (
    PASS,
    ROUTE_BITS,
    ROUTE_SHIFT,
    ROUTE_STOP,
    ROUTE_WAYS,
    STOP,
    step,
    subject_of,
)
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import kernel


@kernel
def _pieces_key(game: Game) -> int:
    return mixed(material_key(game), game.layout)


@kernel
def note_route(game: Game, search: SearchState, walk: int) -> None:
    search._route, search._route_start = walk, game.position[game.active]
    search._route_turn, search._route_steps = game.turns, game.steps_left
    search._route_key = _pieces_key(game)


@kernel
def rest_of_route(game: Game, box: Tables, search: SearchState) -> int:
    """PASS unless the pawn has followed the noted route so far, and nothing else has changed."""
    if game.turns != search._route_turn or game.steps_left >= search._route_steps:
        return PASS
    space, way, route = search._route_start, subject_of(search._route), search._route >> ROUTE_SHIFT
    for _ in range(search._route_steps - game.steps_left):
        if not 0 <= way < ROUTE_WAYS:
            return PASS
        space = box.neighbours[space, way]
        way, route = (route & ROUTE_STOP) - 1, route >> ROUTE_BITS
    if way < 0 or space != game.position[game.active] or _pieces_key(game) != search._route_key:
        return PASS
    return STOP if way + 1 == ROUTE_STOP else step(way) | route << ROUTE_SHIFT
