"""Fitting the chance to win to one box, in rounds of trial games, until it is sure enough."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from nwsim.ai.builtin.expert.estimate import INPUTS, UNFITTED, forecast_for
from nwsim.ai.forecasting.heads import Head, chances_by, fitted_head
from nwsim.ai.forecasting.trials import TENTHS, Rollout, Trials
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, Ints

SEED = 2**61  # far from those that people type
ROUND_WORK = 100_000  # about a tenth of the time of 100,000 games of `skilled`
FEWEST_ROUNDS, MOST_ROUNDS = 2, 10
SET_UP_SHARE, FINDING_SHARE = 0.35, 0.12  # of a round; the rest plays on from what was found
FIRST_COUNTS = 4  # for so many later positions: people's positions are not like expert's own
# The standard errors at which it stops: of the chance at the start, and of one tenth of the scale.
SURE_START, SURE_TENTH = 0.008, 0.015
FEWEST_GAMES = 20  # for a standard error to mean anything
MOST_RIVAL_GAMES = 6000

# Hears of the games so far, and of their share of the most work that a fit may take.
Report = Callable[[int, float], None]


class Fit(msgspec.Struct, frozen=True):
    head: Head
    expert_wins: float  # the win rates of the trial games
    skilled_wins: float


class Samples(NamedTuple):
    """An item for each position of some rollouts whose chance is neither 0 nor 1."""

    game: Ints
    is_first: Ints
    won: Floats
    chances: Floats
    inputs: Floats
    luck: Floats

    @classmethod
    def of(cls, rollouts: Sequence[Rollout]) -> "Samples":
        none = np.zeros(0)
        parts = [cls(none.astype(int), none.astype(bool), none, none, np.zeros((0, INPUTS)), none)]
        for number, each in enumerate(rollouts):
            ones = np.ones(len(each.luck), int)
            game, is_first, won = number * ones, ones.cumsum() == 1, each.won * ones
            parts.append(cls(game, is_first, won, each.chances, each.inputs, each.luck))
        whole = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return cls(*(column[(whole.chances > 0) & (whole.chances < 1)] for column in whole))


def share_of_luck(surprises: Floats, luck: Floats) -> float:
    """How much of the luck to take out of the results. It is less where the chances are poor."""
    return float(np.clip(surprises @ luck / max(luck @ luck, 1e-12), 0, 1))


def win_rate_in(rollouts: Sequence[Rollout]) -> tuple[float, float]:
    """With its standard error."""
    won, luck = np.array([(each.won, each.luck_in_all) for each in rollouts]).T
    scores = won - share_of_luck(won - won.mean(), luck) * luck
    return float(np.clip(scores.mean(), 0, 1)), float(scores.std() / np.sqrt(len(scores)))


def gaps_by_tenth(
    chances: Floats, scores: Floats, games: Ints
) -> Iterator[tuple[int, int, float, float]]:
    """Each tenth, its games, by how much the chances are too hopeful, and the standard error.

    Positions of one game are alike, so the error counts each game as one observation.
    """
    tenths = np.minimum(chances * TENTHS, TENTHS - 1).astype(int)
    for tenth in np.unique(tenths).tolist():
        gaps, game = (chances - scores)[tenths == tenth], games[tenths == tenth]
        by_game = np.bincount(np.unique(game, return_inverse=True)[1], gaps - gaps.mean())
        yield tenth, len(by_game), float(gaps.mean()), float(np.linalg.norm(by_game) / len(gaps))


def play_round(trials: Trials, check: Callable[[], None]) -> tuple[list[Rollout], list[Rollout]]:
    """Games from the set-up, and games from other teams' positions."""
    whole, others, began = [], [], trials.work
    while trials.work < began + SET_UP_SHARE * ROUND_WORK:
        check()
        whole.append(trials.from_set_up())
    for game in trials.spread_positions(FINDING_SHARE * ROUND_WORK):
        check()
        others.append(trials.from_position(game))
        if trials.work >= began + ROUND_WORK:
            break
    return whole, others


def fit_to(box: Tables, learned: bytes, report: Report) -> Fit:
    trials, head = Trials(box, forecast_for(box, UNFITTED, learned), SEED), UNFITTED
    whole: list[Rollout] = []
    others: list[Rollout] = []

    def check() -> None:
        report(trials.games, min(trials.work / ROUND_WORK / MOST_ROUNDS, 1.0))

    for rounds in range(1, MOST_ROUNDS + 1):
        new_whole, new_others = play_round(trials, check)
        whole, others = whole + new_whole, others + new_others
        head, is_sure = _improved(head, Samples.of(whole + others))
        trials.forecast.head = np.array(head)
        wins, error = win_rate_in(whole)
        is_sure &= error <= SURE_START and len(whole) >= FEWEST_GAMES
        if (is_sure and rounds >= FEWEST_ROUNDS) or trials.work >= MOST_ROUNDS * ROUND_WORK:
            break
    check()
    return Fit(head, round(wins, 4), round(_skilled_against(wins, trials), 4))


def _improved(head: Head, seen: Samples) -> tuple[Head, bool]:
    """And whether every tenth is sure enough."""
    weights = np.where(seen.is_first, FIRST_COUNTS, 1.0)
    if head == UNFITTED:  # its surprises would be mostly its own error
        head = fitted_head(seen.inputs, seen.won, weights)
    surprises = seen.won - chances_by(head, seen.inputs)
    scores = seen.won - share_of_luck(surprises, seen.luck) * seen.luck
    head = fitted_head(seen.inputs, scores, weights, head)
    tenths = gaps_by_tenth(chances_by(head, seen.inputs), scores, seen.game)
    return head, all(error <= SURE_TENTH for _, games, _, error in tenths if games >= FEWEST_GAMES)


def _skilled_against(rate: float, trials: Trials) -> float:
    """Its win rate. While that is within three standard errors of this one, it plays on."""
    end = trials.work + ROUND_WORK
    while True:
        trials.position_of("skilled")
        games = trials.played["skilled"]
        own = trials.won["skilled"] / games
        is_apart = games >= 1000 and (own - rate) ** 2 >= 9 * own * (1 - own) / games
        if is_apart or games >= MOST_RIVAL_GAMES or trials.work >= end:
            return own
