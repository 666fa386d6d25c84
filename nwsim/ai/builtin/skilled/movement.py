"""Where `skilled` goes, and whether it fights."""

from nwsim.ai.builtin.skilled import judgement
from nwsim.ai.builtin.skilled.judgement import USELESS, appeal_of, hurry_of, rolls_for
from nwsim.ai.builtin.skilled.weights import FORKS_KEPT, Skill
from nwsim.ai.catalogue import builtin
from nwsim.ai.hands import has_spare
from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine import state
from nwsim.engine.actions import FIGHT, PASS, ROLL, STOP, WAIT, jump, step
from nwsim.engine.rules import options
from nwsim.engine.rules.walking import blocking, may_stop
from nwsim.engine.state import VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, has, kernel, lowest_bit

HOPELESS = -1e9
MOST_STEPS_TRIED = 64  # for one way; a big die on a dense board has millions of walks
IDLE_PULL = 0.01  # with nothing worth a fight, it drifts toward the least bad one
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
def choose_goals(game: Game, box: Tables, skill: Skill) -> None:
    """Notes the two best locations from where the hero stands."""
    judgement.note_appeals(game, box, skill, game.active)
    # The score and the location share one integer, so that min and max sort them without a branch.
    best = second = -1 << 60
    for location in each(game.face_down | game.face_up):
        score = _prospect(game, box, skill, game.position[game.active], location)
        ranked = int(score * 1024) * MAX_LOCATIONS + location
        best, second = max(best, ranked), max(second, min(best, ranked))
    skill._goal = best % MAX_LOCATIONS
    skill._second_goal = second % MAX_LOCATIONS if second > -1 << 60 else skill._goal
    skill._goals_turn = game.turns


@kernel
def _prospect(game: Game, box: Tables, skill: Skill, space: int, location: int) -> float:
    """What a location promises a hero on a space, less the walk there."""
    rolls = rolls_for(box, box.distances[game.layout, space, location])
    prospect: float = (
        appeal_of(skill, game.active, location) + skill.walk_delay - abs(skill.walk_roll) * rolls
    )
    return prospect


@kernel
def _end_score(game: Game, box: Tables, skill: Skill, space: int) -> float:
    """The worth of ending a walk on a space."""
    if space < box.locations and has(game.face_down | game.face_up, space):
        return appeal_of(skill, game.active, space)
    prospect = max(
        _prospect(game, box, skill, space, skill._goal),
        _prospect(game, box, skill, space, skill._second_goal),
    )
    # A walk toward a goal never scores below standing idle, or a far goal would not draw at all.
    return max(prospect, skill.walk_idle + IDLE_PULL * max(prospect, USELESS))


@kernel
def _choose_step(game: Game, box: Tables, skill: Skill) -> int:
    if skill._goals_turn != game.turns:
        choose_goals(game, box, skill)
    best, choice = HOPELESS, STOP
    if may_stop(game):
        best = appeal_of(skill, game.active, game.position[game.active])
    for way in each(game.ways):
        score = _best_walk(game, box, skill, way)
        if score > best:
            best, choice = score, step(way)
    return choice


@kernel
def _best_walk(game: Game, box: Tables, skill: Skill, way: int) -> float:
    """The best end of all walks that start along a way. `_forks` holds the ways still to try."""
    space, ways, steps = game.position[game.active], bit(way), game.steps_left
    best, forks, must_stop = HOPELESS, 0, blocking(game, box)
    for _ in range(MOST_STEPS_TRIED):
        way, others = lowest_bit(ways), ways & (ways - 1)
        skill._forks[forks, 0], skill._forks[forks, 1] = space, others
        skill._forks[forks, 2] = steps
        forks += (others != 0) & (forks < FORKS_KEPT - 1)  # a branch here would often be misjudged
        way_back, space = box.way_back[space, way], box.neighbours[space, way]
        on_card = bit(min(space, box.locations))
        steps = 0 if on_card & must_stop else steps - 1
        # Where turning back is allowed, a hero can pace away any even number of steps.
        if steps == 0 or on_card & game.face_up or (box.turn_back and steps % 2 == 0):
            best = max(best, _end_score(game, box, skill, space))
        if steps > 0:
            ways = box.exits[game.layout, space] & ~way_back or way_back
        elif forks > 0:
            forks -= 1
            space, ways = skill._forks[forks, 0], skill._forks[forks, 1]
            steps = skill._forks[forks, 2]
        else:
            return best
    return best if best > HOPELESS else _end_score(game, box, skill, space)


@kernel
def _jump_worth_making(game: Game, box: Tables, skill: Skill, hurry: float) -> int:
    """A location, or -1."""
    free = has_spare(game, box, VEGA)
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
