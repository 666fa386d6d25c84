"""Where `skilled` goes, and whether it fights."""

from nwsim.ai.builtin.skilled import judgement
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
from nwsim.engine import silence, state
from nwsim.engine.actions import FIGHT, PASS, ROLL, WAIT, jump
from nwsim.engine.rules import options
from nwsim.engine.state import VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.engine.walks import (
    FINAL,
    ITEM_BITS,
    PATH_STEPS,
    ends_of,
    space_of,
    walk_of,
    walk_table_at,
)
from nwsim.jit import bit, each, has, kernel
from nwsim.jit.vectors import least_sum

ZERO_APPEAL = int(MOST_APPEAL * UNITS)  # as a dislike
FAR, MOST_STEP_COST, NOWHERE = 100, 400, 65_000  # so that every dislike fits 16 bits
IDLE_PULL_BITS = 6  # with nothing worth a fight, it drifts toward the least bad one
PATIENT_TURNS, IMPATIENCE = 100, 2 * ZERO_APPEAL  # worse than any fight
CONSIDER_JUMP_HURRY = 0.6  # below this no jump pays, and scoring them takes time


@builtin("skilled", "movement", games=20_000)
@kernel
def movement(game: Game, box: Tables, memory: Skill) -> int:
    """Takes likely hits, walks safe roads until a card comes, and hurries as the pile thins."""
    if game.phase == state.NEXT_STEP:
        return _best_walk(game, box, memory)
    hero, hurry = game.active, hurry_of(game, box, memory)
    calm = min(CONSIDER_JUMP_HURRY, memory.dead_roll)
    if hurry < calm and game.pile_size > 1:
        silent_while_calm(game, box, memory, calm)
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
def silent_while_calm(game: Game, box: Tables, skill: Skill, hurry: float) -> None:
    """For as long as the team's hurry, which is now below this, is sure to stay so."""
    if box.draw_chance == 0:
        return
    # From this turn on, the limit on turns would press harder than the pile.
    late = max(state.MAX_TURNS - int(4 * (game.pile_size + 1) / box.draw_chance) - 1, 0)
    pile = max(int(judgement.most_draws_needed(game, box, skill) / hurry) + 1, 1)
    if game.pile_size > pile and not game.has_abilities:
        skill._silence = silence.until(pile, -1, late, -1)
    else:
        skill._silence = silence.until(-1, -1, late, game.changes)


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
def _best_walk(game: Game, box: Tables, skill: Skill) -> int:
    judgement.note_appeals(game, box, skill, game.active)
    table = walk_table_at(skill._walks)
    first, end = ends_of(game, box, table)
    dislikes, cost = skill._dislike[game.active], step_cost(box, skill)
    distances, cards, ends = (
        box.distances[game.layout],
        game.face_down | game.face_up,
        table.items,
    )
    delay = int(-skill.walk_delay * UNITS)
    idle = int((MOST_APPEAL + skill._eagerness - skill.walk_idle) * UNITS)
    # With no card to wait for, and its goal behind a monster that blocks, it could pace for ever.
    pacing = IMPATIENCE * (box.draw_chance == 0) * (game.turns - game.last_fight > PATIENT_TURNS)
    # An end and its dislike share one integer, so that min picks it without a branch.
    least = NOWHERE << ITEM_BITS + 2
    for item in range(first, end):
        space = space_of(ends[item])
        walking = least_sum(dislikes, distances[space], FAR, cost, cards, NOWHERE) + delay
        # A walk toward a goal is never worse than standing idle, or a far goal would not draw.
        walking = min(walking, idle + (walking - ZERO_APPEAL >> IDLE_PULL_BITS)) + pacing
        walking += NOWHERE * (ends[item] & FINAL == 0)
        fighting = int(dislikes[space & MAX_LOCATIONS - 1])
        dislike = walking + (fighting - walking) * has(cards, min(space, MAX_LOCATIONS))
        least = min(least, dislike << ITEM_BITS | item)
    best = ends[least & bit(ITEM_BITS) - 1]
    # Beyond the steps of one route, a tie may yet fall otherwise.
    skill._walk_end = space_of(best) if game.steps_left <= PATH_STEPS else -1
    return walk_of(best)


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
