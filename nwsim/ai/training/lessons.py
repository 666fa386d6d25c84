"""Self-play. A *lesson* is a position, and a better estimate of it than the network's own.

That estimate is a TD(λ) return with most of the luck taken out: wherever it is affordable, a step
counts the mean over all that could have happened, and not what did.
"""

from typing import Annotated

import numpy as np
from numba import types

from nwsim.ai.builtin.expert.chances import list_luck
from nwsim.ai.builtin.expert.keys import material_key
from nwsim.ai.builtin.expert.mind import Mind
from nwsim.ai.builtin.expert.plans import (
    END,
    VALUE,
    drop_plans,
    list_plans,
    note_progress,
    value_of,
)
from nwsim.ai.builtin.expert.search import has_estimate, look_ahead
from nwsim.ai.builtin.expert.shortlist import shortlist
from nwsim.ai.builtin.expert.spares import (
    awaits_luck,
    borrow,
    copy_position,
    give_back,
    play,
)
from nwsim.ai.chance import random_fraction
from nwsim.engine import state
from nwsim.engine.luck import game_key
from nwsim.engine.machine import NO_MOVE
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game, game_at
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Floats, Ints, Linked, Struct, StructType, kernel, rare_kernel
from nwsim.jit.structs import WORD_BYTES

MOST_STEPS = 3000
ESTIMATE, BACKUP, KEEPS = range(3)  # of `Course.steps`
GAME_BYTES = Game.WORDS * WORD_BYTES
USUAL_NOISE, WILD_NOISE, WILD_SHARE = 0.02, 1.0, 0.04  # in log odds
ROLLS_MATTER = 4  # cards in the pile; with more, one roll hardly moves the estimate
MONSTERS_IMAGINED = 6
IDLE_KEEPS = 0.998  # of the chance to win, each turn, in a box with no clock


class Course(Struct):
    """Some games on one box, and the lessons drawn from them."""

    seed: int
    first: int
    games: int
    trace: float  # λ
    share: float  # of the positions, that become lessons

    wins: int
    lessons: int
    positions: int  # the address of room for one game for each of `targets`
    targets: Annotated[Floats, Linked(1, np.float64)]
    steps: Annotated[Floats, Linked(2, np.float64)]
    lesson_of_step: Annotated[Ints, Linked(1)]


@rare_kernel
def _let_luck_fall(spare: int, box: Tables, mind: Mind) -> None:
    """A monster comes with all its tokens."""
    while True:
        count, left, item = list_luck(game_at(spare), box, mind, 0), random_fraction(mind), 0
        while item < count - 1 and left >= mind._luck_chances[0, item]:
            left -= mind._luck_chances[0, item]
            item += 1
        play(spare, box, mind, mind._lucks[0, item])
        if game_at(spare).phase != state.SHOWING_TOKEN:
            return


@kernel
def _mean_over_luck(game: Game, box: Tables, mind: Mind) -> float:
    """Negative where that is not worth its time."""
    if game.phase == state.ROLLING and game.pile_size > ROLLS_MATTER:
        return -1.0
    mean = 0.0
    if game.phase == state.TURNING_UP:
        for _ in range(MONSTERS_IMAGINED):
            spare = borrow(game, box, mind)
            _let_luck_fall(spare, box, mind)
            mean += look_ahead(game_at(spare), box, mind, 1, 0) / MONSTERS_IMAGINED
            give_back(mind, spare)
        return mean
    for item in range(list_luck(game, box, mind, 0)):
        spare = borrow(game, box, mind)
        play(spare, box, mind, mind._lucks[0, item])
        mean += mind._luck_chances[0, item] * look_ahead(game_at(spare), box, mind, 1, 0)
        give_back(mind, spare)
    return mean


@rare_kernel
def _follow_a_plan(spare: int, box: Tables, mind: Mind) -> float:
    """Not always the best, or the others would never be learned. Returns the best one's value."""
    game = game_at(spare)
    note_progress(game, mind)
    mind._noise = WILD_NOISE if random_fraction(mind) < WILD_SHARE else USUAL_NOISE
    count = list_plans(game, box, mind, 0)
    value = mind._plan_values[0, 0, VALUE] if mind._impatience > 0 else mind._best_value
    mind._noise = mind._impatience = 0.0
    copy_position(game, game_at(mind._plans[0, 0, END]), box)
    drop_plans(mind, 0, count)
    return value


@kernel
def _step(spare: int, box: Tables, mind: Mind) -> float:
    """Moves on to the next position that has an estimate, and returns a backup for this one."""
    game = game_at(spare)
    if not awaits_luck(game):
        return _follow_a_plan(spare, box, mind)
    mean = _mean_over_luck(game, box, mind)
    _let_luck_fall(spare, box, mind)
    if has_estimate(game):
        reached = value_of(game, box, mind, material_key(game))
    else:
        reached = _follow_a_plan(spare, box, mind)
    return reached if mean < 0 else mean


@kernel
def _set_up(spare: int, box: Tables, mind: Mind) -> None:
    game = game_at(spare)
    set_table(game, box, 0)
    play(spare, box, mind, NO_MOVE)
    while game.moment == state.SET_UP and game.phase != state.OVER:
        if awaits_luck(game):
            _let_luck_fall(spare, box, mind)
        else:
            shortlist(game, box, mind, mind._options[0], True)
            play(spare, box, mind, mind._options[0, 0])


@kernel
def _play_for_lessons(spare: int, box: Tables, mind: Mind, course: Course) -> None:
    game, steps, count = game_at(spare), course.steps, 0
    while game.phase != state.OVER and count < MOST_STEPS:
        course.lesson_of_step[count] = -1
        # Fights and the end of a game hold most of the decisions that matter.
        is_routine = game.moment == state.TURN_START and game.pile_size > ROLLS_MATTER
        share = course.share if is_routine else 2 * course.share
        if random_fraction(mind) < share and course.lessons < len(course.targets):
            copy_position(game_at(course.positions + course.lessons * GAME_BYTES), game, box)
            course.lesson_of_step[count] = course.lessons
            course.lessons += 1
        turns = game.turns
        steps[count, ESTIMATE] = value_of(game, box, mind, material_key(game))
        steps[count, BACKUP] = _step(spare, box, mind)
        steps[count, KEEPS] = IDLE_KEEPS if box.draw_chance == 0 and game.turns > turns else 1.0
        count += 1
    course.wins += game.phase == state.OVER and game.outcome == state.WIN
    surprise = 0.0
    for step in range(count - 1, -1, -1):
        target = steps[step, KEEPS] * (steps[step, BACKUP] + course.trace * surprise)
        surprise = target - steps[step, ESTIMATE]
        if course.lesson_of_step[step] >= 0:
            course.targets[course.lesson_of_step[step]] = target


def _give_course(game: Game, box: Tables, mind: Mind, course: Course) -> None:
    spare = borrow(game, box, mind)
    for number in range(course.first, course.first + course.games):
        mind._stream, mind._stamp = game_key(course.seed, number), -1
        _set_up(spare, box, mind)
        _play_for_lessons(spare, box, mind, course)
    give_back(mind, spare)


give_course = Entry(
    _give_course, types.none(StructType(Game), TABLES, StructType(Mind), StructType(Course))
)
