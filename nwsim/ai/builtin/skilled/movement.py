"""Where `skilled` goes, and whether it fights."""

from nwsim.ai.builtin.skilled import judgement, walks
from nwsim.ai.builtin.skilled.judgement import (
    MOST_APPEAL,
    UNITS,
    appeal_of,
    hurry_of,
    rolls_for,
)
from nwsim.ai.builtin.skilled.weights import Skill
from nwsim.ai.catalogue import builtin
from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine import state
from nwsim.engine.actions import FIGHT, PASS, ROLL, STOP, WAIT, jump, step
from nwsim.engine.rules import options
from nwsim.engine.rules.walking import blocking, may_stop
from nwsim.engine.state import VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, has, kernel
from nwsim.jit.vectors import fill, least_among, least_sum, lower_to

ZERO_APPEAL = int(MOST_APPEAL * UNITS)  # as a dislike
FAR, MOST_STEP_COST, NOWHERE = 100, 400, 65_000  # so that every dislike fits 16 bits
ENDS_FREE = MAX_LOCATIONS  # in a set of cards: the walk can also end on no card
IDLE_PULL_BITS = 6  # with nothing worth a fight, it drifts toward the least bad one
PATIENT_TURNS, IMPATIENCE = 100, 2 * ZERO_APPEAL  # worse than any fight
CONSIDER_JUMP_HURRY = 0.6  # below this no jump pays, and scoring them takes time


@builtin("skilled", "movement", games=20_000)
@kernel
def movement(game: Game, box: Tables, memory: Skill) -> int:
    """Takes likely hits, walks safe roads until a card comes, and hurries as the pile thins."""
    if game.phase == state.NEXT_STEP:
        return _choose_step(game, box, memory)
    hero, hurry = game.active, hurry_of(game, box, memory)
    if game.lives[hero] == 0:
        spare_the_pile = hurry > memory.dead_roll or game.pile_size + box.win_after_last_card <= 1
        return _wait_or_roll(game, box, spare_the_pile)
    if game.phase == state.BEGIN_TURN and options.can_fight(game):
        judgement.note_appeals(game, box, memory, hero)
        if appeal_of(memory, hero, game.position[hero]) + memory.fight_on > 0:
            return FIGHT
    if options.can_jump(game, box):
        location = _jump_worth_making(game, box, memory, hurry)
        if location >= 0:
            return jump(location)
    if game.phase == state.WALK_OR_JUMP:
        return PASS
    idle = game.face_down | game.can_hit[hero] == 0 and hurry > memory.dead_roll
    return _wait_or_roll(game, box, idle)


@kernel
def _wait_or_roll(game: Game, box: Tables, rather_wait: bool) -> int:
    targets = game.face_down
    for hero in each(game.alive):
        targets |= game.can_hit[hero]
    # With no target for anyone only a new card can help, and waiting would stall the game.
    return WAIT if rather_wait and targets != 0 and options.can_wait(game, box) else ROLL


@kernel
def step_cost(box: Tables, skill: Skill) -> int:
    """As a dislike."""
    return min(int(abs(skill.walk_roll) * box.rolls_a_step * UNITS + 0.5), MOST_STEP_COST)


@kernel
def goal_of(game: Game, box: Tables, skill: Skill) -> int:
    """The location that promises most, less the walk there."""
    judgement.note_appeals(game, box, skill, game.active)
    least, cost = NOWHERE * MAX_LOCATIONS, step_cost(box, skill)
    for location in each(game.face_down | game.face_up):
        steps = min(int(box.distances[game.layout, game.position[game.active], location]), FAR)
        dislike = int(skill._dislike[game.active, location]) + cost * steps
        least = min(least, dislike * MAX_LOCATIONS + location)
    return least % MAX_LOCATIONS


@kernel
def _choose_step(game: Game, box: Tables, skill: Skill) -> int:
    judgement.note_appeals(game, box, skill, game.active)
    _look_along_the_ways(game, box, skill)
    dislikes, cost = skill._dislike[game.active], step_cost(box, skill)
    delay = int(-skill.walk_delay * UNITS)
    idle = int((MOST_APPEAL + skill._eagerness - skill.walk_idle) * UNITS)
    # With no card to wait for, and its goal behind a monster that blocks, it could pace for ever.
    pacing = IMPATIENCE * (box.draw_chance == 0) * (game.turns - game.last_fight > PATIENT_TURNS)
    # A choice and its dislike share one integer, so that min picks it without a branch.
    least = int(dislikes[game.position[game.active]]) << 8 if may_stop(game) else NOWHERE << 9
    for way in each(game.ways):
        met, cards = skill._cards_met[way], game.face_down | game.face_up
        walking = least_sum(dislikes, skill._nearest[way], cost, cards, NOWHERE) + delay
        # A walk toward a goal is never worse than standing idle, or a far goal would not draw.
        walking = min(walking, idle + (walking - ZERO_APPEAL >> IDLE_PULL_BITS))
        walking += pacing + NOWHERE * (not has(met, ENDS_FREE))
        least = min(least, min(least_among(dislikes, met & cards, NOWHERE), walking) << 8 | way + 1)
    return step((least & 255) - 1) if least & 255 else STOP


@kernel
def _look_along_the_ways(game: Game, box: Tables, skill: Skill) -> None:
    """Notes for each way the cards on which a walk can end, and how near the other ends are to
    each location. It has no branches, since those would often be misjudged."""
    first, end = walks.stops_for(game, box, skill)
    # In locals, or each store would make the compiler fetch their addresses again.
    nearest, cards_met, stops = skill._nearest, skill._cards_met, skill._stops
    must_stop, cards = blocking(game, box), game.face_down | game.face_up
    distances = box.distances[game.layout]
    for way in each(game.ways):
        fill(nearest[way], FAR)
        cards_met[way] = 0
    for item in range(first, end):
        stop = stops[item]
        space, way = stop >> walks.SPACE_SHIFT & 1023, stop >> walks.WAY_SHIFT & 63
        is_open, card = stop & must_stop == 0, cards & bit(min(space, ENDS_FREE))
        is_free = is_open & (card == 0) & has(stop, walks.FINAL_SHIFT)
        cards_met[way] |= card * is_open | is_free << ENDS_FREE
        lower_to(nearest[way], distances[space], FAR * (not is_free))


@kernel
def _jump_worth_making(game: Game, box: Tables, skill: Skill, hurry: float) -> int:
    """A location, or -1."""
    free = judgement.is_spare(game, box, VEGA)
    if not free and hurry < CONSIDER_JUMP_HURRY:
        return -1
    judgement.note_appeals(game, box, skill, game.active)
    space = game.position[game.active]
    best, choice = 0.0, -1
    for location in each(
        (game.face_down | game.face_up) & options.jump_targets(game, box, game.active)
    ):
        appeal = appeal_of(skill, game.active, location)
        rolls_saved = rolls_for(box, min(box.distances[game.layout, space, location], 99))
        score = skill.jump_appeal * appeal + skill.jump_hurry * hurry * rolls_saved
        score += skill.jump_free if free else skill.jump
        if appeal > 0 and score > best:
            best, choice = score, location
    return choice
