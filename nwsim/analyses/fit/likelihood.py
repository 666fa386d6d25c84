"""How likely each skill makes the moves of recorded games, and the results of others.

Given its lapses, `family` leaves nothing to chance. So the chance of what one role did in one turn
is that of all the sets of lapses which lead to just those moves.

People also make choices that no set of lapses leads to. If `expert`'s estimate finds such an odd
choice clearly worse than that of `skilled`, it counts as a turn with a lapse.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from nwsim.ai.builtin.family import AT_WORST, OF_ROLE, Family, share_of_worst
from nwsim.ai.seating import Seating, compile_team
from nwsim.ai.teams import builtin_team
from nwsim.engine.driver import ROLE_COUNT, Driver, role_for
from nwsim.engine.loop import answer_in_copy, refresh
from nwsim.engine.positions import GameState
from nwsim.engine.state import MAX_TURNS, Game, game_at
from nwsim.engine.tables import TABLES, Tables
from nwsim.games.forecasts import Estimator
from nwsim.games.replay import PlayedGame
from nwsim.jit import Entry, Floats, Ints, StructType, count_bits, each, lowest_bit
from nwsim.jit.pointers import struct_finder
from nwsim.jit.structs import address_of
from nwsim.stats import ALPHA, z_score
from nwsim.studies.summary import RowFigures

SKILLS = np.linspace(0, 1, 101)
PLAYED_SKILLS = SKILLS[::10].round(1)
SETS = 1 << max(map(count_bits, OF_ROLE))  # of the lapses of one role
# People do much that the model never does. These are the shares of such turns that are tried.
ODD_SHARES = np.geomspace(1e-4, 0.95, 40)
# What a choice divides the odds of winning by. 1 in 20 of `expert`'s odd choices looks so bad.
CLEARLY_WORSE = 1.01
_family_at = struct_finder(Family)


def _answer_all(games: Ints, box: Tables, driver: Driver, copy: Game, answers: Ints) -> None:
    for lapsed in range(SETS):
        refresh(driver, 0, 0)
        for role in range(ROLE_COUNT):
            family = _family_at(driver.memory[role])
            family._lapses = lapsed << lowest_bit(OF_ROLE[role]) & OF_ROLE[role]
            family._lapses_until = MAX_TURNS + 1
        for number in range(len(games)):
            answer_in_copy(game_at(games[number]), box, driver, copy)
            answers[number, lapsed] = driver.move


answer_all = Entry(
    _answer_all,
    types.none(types.int64[::1], TABLES, StructType(Driver), StructType(Game), types.int64[:, ::1]),
)


class Choices(NamedTuple):
    """An item for all that one role chose in one turn."""

    roles: Ints
    fits: Ints  # by set of lapses: whether it leads to those moves
    by_luck: Floats  # the chance that random moves are those
    is_costly: NDArray[
        np.bool_
    ]  # it fits no set, and is clearly worse than playing without a lapse

    @classmethod
    def joined(cls, parts: Sequence["Choices"]) -> "Choices":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def odd_share(self) -> float:
        return float((~self.fits.any(axis=1)).sum()) / max(len(self.fits), 1)


class Fitted(NamedTuple):
    skill: float
    ci_low: float
    ci_high: float
    win_rate: float
    is_off_the_dial: bool


def compile_fitting() -> None:
    compile_team(builtin_team("family"))
    answer_all.load()


def choices_in(played: PlayedGame) -> Choices:
    asked = [
        (position, move)
        for position, move in played._steps()
        if move is not None and position.is_question and not played._is_computers_turn(position)
    ]
    tables, answers = played._kit.tables, np.zeros((len(asked), SETS), np.int64)
    seating = Seating(builtin_team("family"), tables)
    addresses = np.array([address_of(position.game) for position, _ in asked], np.int64)
    answer_all(addresses, tables, seating.driver, Game(), answers)
    keys = [
        position.game.turns * ROLE_COUNT + role_for(position.game.phase) for position, _ in asked
    ]
    distinct, item = np.unique(np.array(keys, np.int64), return_inverse=True)
    fits, by_luck = np.ones((len(distinct), SETS), bool), np.ones(len(distinct))
    np.logical_and.at(fits, item, answers == np.array([move for _, move in asked]).reshape(-1, 1))
    np.divide.at(by_luck, item, [len(position.actions()) for position, _ in asked])
    estimator, worse_by = Estimator(tables), np.ones(len(distinct))
    for number in np.flatnonzero(~fits[item].any(axis=1)):
        position, move = asked[number]
        flawless = position.named(int(answers[number, 0]))
        odds = [_odds(position.played(each), estimator) for each in (flawless, move)]
        worse_by[item[number]] *= odds[0] / odds[1]
    return Choices(distinct % ROLE_COUNT, fits, by_luck, worse_by > CLEARLY_WORSE)


def _odds(position: GameState, estimator: Estimator) -> float:
    chance = min(max(estimator.of(position), 1e-4), 1 - 1e-4)
    return chance / (1 - chance)


class Results(NamedTuple):
    """The games that a table has won on one box, and what each of `PLAYED_SKILLS` wins there."""

    dial: Sequence[RowFigures]
    won: int
    of: int

    def rates(self) -> Floats:
        """For each of `SKILLS`: the win rate, between the ends of its interval."""
        columns = np.transpose([(row.ci_low, row.win_rate, row.ci_high) for row in self.dial])
        # More skill never wins less, so any dip is luck.
        rising = np.maximum.accumulate(columns, axis=1)
        return np.array([np.interp(SKILLS, PLAYED_SKILLS, column) for column in rising])


def fitted_skill(
    given: Results, logged: Sequence[Results], choices: Choices | None
) -> tuple[Fitted, Floats]:
    """And each skill's share of the likelihood. The win rate is that on `given`'s box."""
    results = [given, *logged]
    won, of = sum(each.won for each in results), sum(each.of for each in results)
    scores = np.sum([_log_chance(each.won, each.of, each.rates()[1]) for each in results], axis=0)
    # Wins on several boxes vary less than they would at the mean rate, so the interval still holds.
    low, _, high = np.sum([each.of * each.rates() for each in results], axis=0) / max(of, 1)
    if choices:
        scores = scores + _log_likelihoods(choices, SKILLS)
        fitting = scores >= scores.max() - z_score() ** 2 / 2
    else:
        fitting = np.minimum(_at_least(won, of, high), _at_least(of - won, of, 1 - low)) > ALPHA / 2
    best, shares = np.flatnonzero(scores >= scores.max() - 1e-9), np.exp(scores - scores.max())
    shares /= shares.sum()
    # A log begins with one game, whose likeliest skill is at an end of the dial.
    middle = round(shares @ np.arange(len(SKILLS))) if logged else best[len(best) // 2]
    inside = np.flatnonzero(fitting)
    first, last = inside.min(initial=middle), inside.max(initial=middle)
    # Rounded outward, as the true limit lies somewhere before the next skill that was tried.
    ends = max(first - 1, 0), min(last + 1, len(SKILLS) - 1)
    skill, ci_low, ci_high = (round(float(SKILLS[each]), 2) for each in (middle, *ends))
    rate = float(given.rates()[1, middle])
    return Fitted(skill, ci_low, ci_high, rate, is_off_the_dial=not len(inside)), shares


def _log_likelihoods(choices: Choices, skills: Floats) -> Floats:
    """Each with the share of odd turns that suits it best, role by role."""
    total = np.zeros(len(skills))
    for role, possible in enumerate(OF_ROLE):
        chances, is_its = _chances_of_sets(possible, skills), choices.roles == role
        any_lapse = np.maximum(1 - chances[0], ODD_SHARES[0])
        total += (is_its & choices.is_costly).sum() * np.log(any_lapse)
        own = np.column_stack([choices.fits[:, : len(chances)], choices.by_luck])
        kinds, counts = np.unique(own[is_its & ~choices.is_costly], axis=0, return_counts=True)
        by_model, by_luck = kinds[:, :-1] @ chances, kinds[:, -1:]
        total += np.max(
            [counts @ np.log((1 - odd) * by_model + odd * by_luck) for odd in ODD_SHARES], axis=0
        )
    return total


def _chances_of_sets(possible: int, skills: Floats) -> Floats:
    chances = np.ones((1, len(skills)))
    for lapse in each(possible):
        lapsing = np.array([share_of_worst(skill) for skill in skills]) * AT_WORST[lapse]
        chances = np.concatenate([chances * (1 - lapsing), chances * lapsing])
    return chances


def _log_chance(won: Floats | int, of: int, rates: Floats) -> Floats:
    """Of one order in which those games may have been won."""
    rates = np.clip(rates, 1e-9, 1 - 1e-9)
    return won * np.log(rates) + (of - won) * np.log1p(-rates)


def _at_least(won: int, of: int, rates: Floats) -> Floats:
    """The chance of so many wins or more, at each rate."""
    counts = np.arange(won, of + 1)
    orders = [math.lgamma(of + 1) - math.lgamma(n + 1) - math.lgamma(of - n + 1) for n in counts]
    return np.array([np.exp(orders + _log_chance(counts, of, rate)).sum() for rate in rates])
