"""How `skilled` lays and turns the tiles."""

from nwsim.ai.builtin.skilled import movement
from nwsim.ai.builtin.skilled.judgement import appeal_of, hurry_of
from nwsim.ai.builtin.skilled.weights import Skill
from nwsim.ai.catalogue import builtin
from nwsim.ai.hands import has_spare
from nwsim.ai.routes import lay_shortest, steps_to_nearest, turn_in, turn_that_shortens
from nwsim.engine import silence, state
from nwsim.engine.actions import PASS, lay, subject_of, target_of
from nwsim.engine.driver import Memory
from nwsim.engine.roads import UNREACHABLE
from nwsim.engine.rules.cards import layout_with
from nwsim.engine.state import CROSSROAD, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, kernel, rare_kernel
from nwsim.jit.vectors import at_most


@builtin("skilled", "crossroads", games=20_000)
@kernel
def crossroads(game: Game, box: Tables, memory: Skill) -> int:
    """Lays the shortest roads, and turns a tile for a short cut when pressed or shut in."""
    if game.phase == state.LAY_TILE:
        return lay_shortest(game, box)
    space, remaining = game.position[game.active], game.face_down | game.face_up
    if game.moment == state.MID_WALK:
        hurry = hurry_of(game, box, memory)
        if hurry < memory.turn_hurry:
            movement.silent_while_calm(game, box, memory, memory.turn_hurry)
        return _short_cut(game, box, memory) if hurry > memory.turn_hurry else PASS
    if has_spare(game, box, CROSSROAD) and hurry_of(game, box, memory) > memory.turn_spare_hurry:
        return _best_turn_for_all(game, box, remaining)
    if steps_to_nearest(box, game.layout, space, remaining) == UNREACHABLE:
        return _open_a_way(game, box, space, remaining)
    if _all_is_open(game, box):
        memory._silence = silence.FOR_EVER
    return PASS


@kernel
def _all_is_open(game: Game, box: Tables) -> bool:
    """Whether every hero can reach every location. No walk or jump changes that."""
    for hero in range(game.heroes):
        reached = at_most(box.distances[game.layout, game.position[hero]], UNREACHABLE - 1)
        if bit(box.locations) - 1 & ~reached:
            return False
    return True


@builtin("once", "crossroads")
def once(game: Game, box: Tables, memory: Memory) -> int:
    """Lays the shortest roads at set-up, and never turns a tile after that."""
    return lay_shortest(game, box) if game.phase == state.LAY_TILE else PASS


@rare_kernel
def _short_cut(game: Game, box: Tables, skill: Skill) -> int:
    """The turn of a tile at hand that saves most steps to where the hero wants to go."""
    goal = movement.goal_of(game, box, skill)
    if appeal_of(skill, game.active, goal) < skill.turn_appeal:
        return PASS
    wanted = bit(goal)
    for location in each(game.face_down | game.face_up):
        wanted |= (
            appeal_of(skill, game.active, location) >= appeal_of(skill, game.active, goal)
        ) << location
    beside = box.crossroads_near[game.position[game.active]]
    action = turn_that_shortens(
        game, box, beside, wanted, max(skill.turn_gain * box.mean_roll, 1.0)
    )
    return action if action == PASS or not _shuts_out(game, box, action) else PASS


@kernel
def _shuts_out(game: Game, box: Tables, action: int) -> bool:
    """Whether it would close the way to a location, with no card left to open it again."""
    layout = layout_with(game, box, subject_of(action), target_of(action))
    for location in each(game.face_down | game.face_up if game.held[CROSSROAD] == 1 else 0):
        if box.distances[layout, game.position[game.active], location] == UNREACHABLE:
            return True
    return False


@kernel
def _best_turn_for_all(game: Game, box: Tables, remaining: int) -> int:
    least, choice = _total_distance(game, box, game.layout, remaining), PASS
    for crossroad in each(box.turnable_tiles):
        for turn in range(box.tile_turns[crossroad]):
            total = _total_distance(game, box, layout_with(game, box, crossroad, turn), remaining)
            if total < least:
                least, choice = total, lay(crossroad, turn)
    return choice


@kernel
def _total_distance(game: Game, box: Tables, layout: int, remaining: int) -> int:
    total = 0
    for location in each(remaining):
        for hero in range(game.heroes):
            total += int(box.distances[layout, game.position[hero], location])
    return total


@kernel
def _open_a_way(game: Game, box: Tables, space: int, remaining: int) -> int:
    """The first of the fewest turns that reach a location, if the team can pay for them all."""
    fewest, choice = game.held[CROSSROAD] + 1, PASS
    for layout in range(len(box.exits)):
        if steps_to_nearest(box, layout, space, remaining) == UNREACHABLE:
            continue
        turns, action = 0, PASS
        for crossroad in range(box.crossroads):
            if turn_in(box, layout, crossroad) != game.tile_turn[crossroad]:
                turns, action = turns + 1, lay(crossroad, turn_in(box, layout, crossroad))
        if turns < fewest:
            fewest, choice = turns, action
    return choice
