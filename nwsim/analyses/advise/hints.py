"""A hint: the choices in groups that cannot be told apart, and a reason for the first."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from nwsim.analyses.advise.reasons import Candidate, Reason, reason_for
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.games.forecasts import Estimator

LEAST_GAP = 0.01  # two estimates that are nearer than this may well be in the wrong order


class Hint(NamedTuple):
    groups: list[list[int]]  # the numbers of the candidates; the best come first
    reason: Reason


def estimated(position: GameState, moves: Sequence[Move], estimator: Estimator) -> Candidate:
    return Candidate(moves, estimator.of(reduce(GameState.played, moves, position)))


def hint_for(
    position: GameState,
    candidates: Sequence[Candidate],
    estimator: Estimator,
    is_behind: Callable[[int, int], bool] | None = None,
) -> Hint:
    """A group is the best that is left, and all that are not surely behind that one.

    `is_behind` takes the number of a candidate and that of a better one. Without it, the chances
    are taken for estimates.
    """

    def by_estimate(worse: int, better: int) -> bool:
        low, high = candidates[worse].chance, candidates[better].chance
        return high - low >= LEAST_GAP or (low < high and (low == 0 or high == 1))

    is_behind = is_behind or by_estimate
    left, groups = sorted(range(len(candidates)), key=lambda n: -candidates[n].chance), []
    while left:
        first, *others = left
        left = [number for number in others if is_behind(number, first)]
        groups.append([first, *(number for number in others if number not in left)])
    ranked = [[candidates[number] for number in group] for group in groups]
    return Hint(groups, reason_for(position, ranked, estimator))
