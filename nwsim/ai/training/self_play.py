"""Self-play. A *sample* is a position, and a better estimate of it than the network's own.

That estimate is a TD(λ) return with most of the luck taken out: wherever it is affordable, a step
counts the mean over all that could have happened, and not what did.
"""

from typing import Annotated

import numpy as np
from numba import types

from nwsim.ai.builtin.expert.plans import list_plans, note_progress, value_of
from nwsim.ai.builtin.expert.positions import (
    copy_position,
    game_of,
    material_key,
    plan_in,
    play,
    spare_game,
)
from nwsim.ai.builtin.expert.search import distinct_luck, has_estimate, look_ahead
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.ai.builtin.expert.shortlist import shortlist
from nwsim.ai.helpers import random_fraction
from nwsim.engine import state
from nwsim.engine.luck import game_key
from nwsim.engine.machine import NO_MOVE
from nwsim.engine.rules.setup import set_position, set_table
from nwsim.engine.state import Game, awaits_luck, game_at
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Floats, Ints, Linked, Struct, StructType, kernel, rare_kernel
from nwsim.jit.structs import WORD_BYTES

MOST_STEPS = 3000
ESTIMATE, BACKUP, DISCOUNT = range(3)  # of `Batch.steps`
GAME_BYTES = Game.WORDS * WORD_BYTES
USUAL_NOISE, WILD_NOISE, WILD_SHARE = 0.02, 1.0, 0.04  # in log odds
ROLLS_MATTER = 4  # cards in the pile; with more, one roll hardly moves the estimate
MONSTERS_IMAGINED = 6
IDLE_DISCOUNT = 0.998  # of the chance to win, each turn, in a box with no clock


class Batch(Struct):
    """Some games on one box, and the samples drawn from them."""

    seed: int
    first: int
    games: int
    trace: float  # λ
    share: float  # of the positions, that become samples

    wins: int
    samples: int
    positions: int  # the address of room for one game for each of `targets`
    targets: Annotated[Floats, Linked(1, np.float64)]
    steps: Annotated[Floats, Linked(2, np.float64)]
    sample_of_step: Annotated[Ints, Linked(1)]


@rare_kernel
def _let_luck_fall(game: Game, box: Tables, search: SearchState) -> None:
    """A monster comes with all its tokens."""
    while True:
        count = distinct_luck(game, box, search, 0)
        left, item = random_fraction(search), 0
        while item < count - 1 and left >= search._luck_chances[0, item]:
            left -= search._luck_chances[0, item]
            item += 1
        play(game, box, search, search._lucks[0, item])
        if game.phase != state.SHOWING_TOKEN:
            return


@kernel
def mean_over_luck(game: Game, box: Tables, search: SearchState) -> float:
    """Negative where that is not worth its time."""
    if game.phase == state.ROLLING and game.pile_size > ROLLS_MATTER:
        return -1.0
    mean, trial = 0.0, spare_game(search, 0)
    if game.phase == state.TURNING_UP:
        for _ in range(MONSTERS_IMAGINED):
            copy_position(trial, game, box)
            _let_luck_fall(trial, box, search)
            mean += look_ahead(trial, box, search, 1, 0) / MONSTERS_IMAGINED
        return mean
    for item in range(distinct_luck(game, box, search, 0)):
        copy_position(trial, game, box)
        play(trial, box, search, search._lucks[0, item])
        mean += search._luck_chances[0, item] * look_ahead(trial, box, search, 1, 0)
    return mean


@rare_kernel
def _follow_a_plan(game: Game, box: Tables, search: SearchState) -> float:
    """Not always the best, or the others would never be learned. Returns the best one's value."""
    note_progress(game, search)
    search._noise = WILD_NOISE if random_fraction(search) < WILD_SHARE else USUAL_NOISE
    margin = search._margin
    if search._noise == WILD_NOISE or search._impatience > 0:
        search._margin = 0.0
    list_plans(game, box, search, 0)
    search._margin = margin
    plan = plan_in(search, 0, 0)
    value = plan.value if search._impatience > 0 else search._best_value
    search._noise = search._impatience = 0.0
    copy_position(game, game_of(plan), box)
    return value


@kernel
def _step(game: Game, box: Tables, search: SearchState) -> float:
    """Moves on to the next position that has an estimate, and returns a backup for this one."""
    if not awaits_luck(game):
        return _follow_a_plan(game, box, search)
    mean = mean_over_luck(game, box, search)
    _let_luck_fall(game, box, search)
    if has_estimate(game):
        reached = value_of(game, box, search, material_key(game))
    else:
        reached = _follow_a_plan(game, box, search)
    return reached if mean < 0 else mean


@kernel
def _set_up(game: Game, box: Tables, search: SearchState) -> None:
    if box._starts:
        set_position(game, box, 0, search._stream)
    else:
        set_table(game, box, 0)
    play(game, box, search, NO_MOVE)
    while (game.moment == state.SET_UP or not has_estimate(game)) and game.phase != state.OVER:
        if awaits_luck(game):
            _let_luck_fall(game, box, search)
        else:
            shortlist(game, box, search, 0, True)
            play(game, box, search, search._options[0, 0])


@kernel
def _play_and_sample(game: Game, box: Tables, search: SearchState, batch: Batch) -> None:
    steps, count = batch.steps, 0
    while game.phase != state.OVER and count < MOST_STEPS:
        batch.sample_of_step[count] = -1
        # Fights and the end of a game hold most of the decisions that matter.
        is_routine = game.moment == state.TURN_START and game.pile_size > ROLLS_MATTER
        share = batch.share if is_routine else 2 * batch.share
        if random_fraction(search) < share and batch.samples < len(batch.targets):
            copy_position(game_at(batch.positions + batch.samples * GAME_BYTES), game, box)
            batch.sample_of_step[count] = batch.samples
            batch.samples += 1
        turns = game.turns
        steps[count, ESTIMATE] = value_of(game, box, search, material_key(game))
        steps[count, BACKUP] = _step(game, box, search)
        steps[count, DISCOUNT] = (
            IDLE_DISCOUNT if box.draw_chance == 0 and game.turns > turns else 1.0
        )
        count += 1
    batch.wins += game.phase == state.OVER and game.outcome == state.WIN
    error = 0.0
    for step in range(count - 1, -1, -1):
        target = steps[step, DISCOUNT] * (steps[step, BACKUP] + batch.trace * error)
        error = target - steps[step, ESTIMATE]
        if batch.sample_of_step[step] >= 0:
            batch.targets[batch.sample_of_step[step]] = target


def _play_batch(game: Game, box: Tables, search: SearchState, batch: Batch) -> None:
    for number in range(batch.first, batch.first + batch.games):
        search._stream, search._progress_key = game_key(batch.seed, number), -1
        _set_up(game, box, search)
        _play_and_sample(game, box, search, batch)


play_batch = Entry(
    _play_batch, types.none(StructType(Game), TABLES, StructType(SearchState), StructType(Batch))
)
