"""Walking and arriving."""

from nwsim.engine import events, state
from nwsim.engine.actions import PASS, ROUTE_BITS, ROUTE_SHIFT, ROUTE_STOP, STOP, step, subject_of
from nwsim.engine.events import tell
from nwsim.engine.rules.fights import reveal, start_fight
from nwsim.engine.rules.lives import end_if_cleared
from nwsim.engine.rules.options import can_turn_tiles, stands_on
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, has, kernel, lowest_bit, rarely


@kernel
def allowed_ways(box: Tables, layout: int, space: int, way_back: int) -> int:
    """The set of ways out of a space: not straight back, unless there is no other."""
    exits: int = box.exits[layout, space]
    onward = exits & ~way_back
    return exits if rarely(onward == 0 or box.turn_back != 0) else onward


@kernel
def blocking(game: Game, box: Tables) -> int:
    """The set of locations on which a walk must stop."""
    return game.face_down | game.face_up if box.monsters_block else game.face_down


@kernel
def may_stop(game: Game) -> bool:
    """On a monster that the walk has come to, but not on the one that it sets out from."""
    return (game.way_back != 0) & stands_on(game, game.face_up)


@kernel
def take_step(game: Game, box: Tables, way: int) -> None:
    space = game.position[game.active]
    game.position[game.active] = box.neighbours[space, way]
    game.way_back = box.way_back[space, way]
    game.steps_left -= 1
    tell(game, events.STEPPED, game.position[game.active], 0)
    if game.position[game.active] < box.locations and stands_on(game, blocking(game, box)):
        game.steps_left = 0
    game.refused = game.forgone


@kernel
def _next_on_route(game: Game, ways: int) -> int:
    """The step or STOP, or else PASS if that is not allowed, which ends the route."""
    code = game.route & ROUTE_STOP
    game.route >>= ROUTE_BITS
    if may_stop(game) if code == ROUTE_STOP else has(ways << 1, code):
        return STOP if code == ROUTE_STOP else step(code - 1)
    game.route = 0
    return PASS


@kernel
def walk(game: Game, box: Tables, skips_tiles: bool) -> None:
    """Walks on until the team has a choice or the steps run out."""
    game.moment = state.MID_WALK
    offer_tiles = game.phase == state.WALKING
    while game.steps_left > 0:
        space = game.position[game.active]
        if can_turn_tiles(game) and not skips_tiles and offer_tiles and box.crossroads_near[space]:
            game.phase = state.TURN_TILE
            return
        ways = allowed_ways(box, game.layout, space, game.way_back)
        if rarely(ways == 0):
            break
        is_choice = ways & (ways - 1) != 0 or may_stop(game)
        if rarely(game.route != 0):
            planned = _next_on_route(game, ways)
            if planned != PASS and is_choice:  # so the log is that of a policy that was asked
                tell(game, events.MOVED, state.NEXT_STEP, planned)
            if planned == STOP:
                break
            if planned != PASS:
                ways, is_choice = bit(subject_of(planned)), False
        if is_choice:
            game.ways, game.phase = ways, state.NEXT_STEP
            return
        take_step(game, box, lowest_bit(ways))
        offer_tiles = True
    game.phase = state.ARRIVING


@kernel
def answer_step(game: Game, box: Tables, action: int) -> None:
    if action == STOP:
        game.phase = state.ARRIVING
    else:
        take_step(game, box, subject_of(action))
        game.route = action >> ROUTE_SHIFT
        game.phase = state.WALKING


@kernel
def go_to(game: Game, space: int) -> None:
    """The whole walk at once."""
    game.position[game.active], game.refused, game.phase = space, game.forgone, state.ARRIVING


@kernel
def arrive(game: Game, box: Tables) -> None:
    game.steps_left = game.route = 0
    if stands_on(game, game.face_down):
        game.phase = state.TURNING_UP
    elif stands_on(game, game.face_up):
        start_fight(game, box)
    else:
        game.phase = state.STARTING_TURN


@kernel
def turn_up(game: Game, box: Tables, found: int) -> None:
    location = game.position[game.active]
    game.face_down &= ~bit(location)
    game.face_up |= (found != state.BLANK) << location
    game.changes += 1
    if rarely(found >= state.FIRST_KIND):
        game.kind_at[location] = found - state.PLAIN_MONSTER
        game.unseen_kinds[found - state.FIRST_KIND] -= 1
    tell(game, events.TURNED_UP, location, found)
    game.phase = state.STARTING_TURN
    if found == state.BLANK:
        game.unseen_blanks -= 1
        end_if_cleared(game)
        return
    game.unseen_monsters -= 1
    game.found_as[location] = game.monsters_found
    game.monsters_found += 1
    if box.tokens_each > 0:
        game.phase = state.SHOWING_TOKEN
    else:
        reveal(game, box)
