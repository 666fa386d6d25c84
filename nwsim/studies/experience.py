"""What games are like: their minutes, fights and spells, as distributions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from nwsim.box.checking import is_guess
from nwsim.box.components import PACE
from nwsim.box.contents import Box
from nwsim.engine import state
from nwsim.engine.measures import EXPERIENCE
from nwsim.jit import Floats, Ints
from nwsim.stats import ALPHA, z_score
from nwsim.studies.summary import ByEnding, Experience, Figures, Pace, Spread

MEASURES = ("minutes", *EXPERIENCE)
LONGEST_COUNTED = 1000  # in a `ByEnding`
_WON, _LOST, _STALLED = range(3)
_ENDINGS = np.array(
    [{state.WIN: _WON, state.STALLED: _STALLED}.get(n, _LOST) for n in range(len(state.OUTCOMES))]
)
_VALUE_BITS = 26
FEWEST_OF_AN_ENDING = 5


class Estimate(NamedTuple):
    """A figure, and the ends of its interval."""

    value: float
    low: float
    high: float


def pace_of(box: Box) -> Pace:
    turn, fight = (box[key] for key in PACE)
    return Pace(turn, fight, any(is_guess(box, key) for key in PACE))


def has_experience(records: Ints) -> bool:
    return set(EXPERIENCE) <= set(records.dtype.names or ())


def seconds_of(records: Ints, pace: Pace) -> Ints:
    turns, fights = records["turns"].astype(np.int64), records["fights"].astype(np.int64)
    return turns * pace.turn_seconds + fights * pace.fight_seconds


@dataclass(frozen=True)
class Distributions:
    """How many games had each value of each measure, by ending. Minutes are counted in seconds.

    Only the values that occur take room, since a sweep holds those of thousands of rows.
    """

    pace: Pace
    keys: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))  # measure, ending, value
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.uint8))

    def with_games(self, records: Ints) -> "Distributions":
        columns = [seconds_of(records, self.pace), *(records[name] for name in EXPERIENCE)]
        endings = _ENDINGS[records["outcome"]]
        fresh = [(4 * n + endings) << _VALUE_BITS | column for n, column in enumerate(columns)]
        new_keys, new_counts = np.unique(
            np.concatenate(fresh).astype(np.uint32), return_counts=True
        )
        keys, places = np.unique(np.concatenate([self.keys, new_keys]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([self.counts, new_counts])).astype(np.int64)
        return Distributions(self.pace, keys, counts.astype(np.min_scalar_type(counts.max())))

    def experience(self) -> Experience:
        def spread(name: str) -> Spread:
            every = _figures(*self._of(name, _WON, _LOST, _STALLED))
            assert every
            wins, losses = (_figures(*self._of(name, ending)) for ending in (_WON, _LOST))
            return Spread(every.mean, every.median, every.p90, wins, losses)

        return Experience(*map(spread, MEASURES))

    def mean(self, name: str) -> float:
        values, counts = self._of(name, _WON, _LOST, _STALLED)
        return float(values @ counts / counts.sum())

    def estimate(
        self, name: str, share: float, alpha: float = ALPHA, of_wins: bool = False
    ) -> Estimate:
        """A quantile. Its interval lies between two ranks, so it assumes no distribution."""
        values, counts = self._of(name, *([_WON] if of_wins else [_WON, _LOST, _STALLED]))
        games = int(counts.sum())
        reach = z_score(alpha) * math.sqrt(share * (1 - share) / games) + 0.5 / games
        low, high = share - reach, share + reach
        return Estimate(
            quantile(values, counts, share),
            quantile(values, counts, low) if low > 0 else 0.0,
            quantile(values, counts, high) if high <= 1 else math.inf,
        )

    def minutes_if(self, won: bool) -> tuple[Floats, Ints]:
        """Values and counts of the games that ended so, or of all if there are hardly any."""
        values, counts = self._of("minutes", _WON if won else _LOST)
        if counts.sum() < FEWEST_OF_AN_ENDING:
            return self._of("minutes", _WON, _LOST, _STALLED)
        return values, counts

    def smooth_quantile(self, name: str, share: float) -> float:
        """It moves with every game, and rounds up to the true one."""
        values, counts = self._of(name, _WON, _LOST, _STALLED)
        found = quantile(values, counts, share)
        beyond = counts[values <= found].sum() - share * counts.sum()
        step = 1 / 60 if name == "minutes" else 1
        return max(found - step * beyond / counts[values == found].sum(), 0.0)

    def by_ending(self) -> dict[str, ByEnding]:
        def counted(name: str, ending: int) -> list[int]:
            values, counts = self._of(name, ending)
            whole = np.minimum(np.floor(values + 0.5), LONGEST_COUNTED).astype(np.int64)
            return np.bincount(whole, counts).astype(np.int64).tolist()

        return {
            name: ByEnding(*(counted(name, ending) for ending in (_WON, _LOST, _STALLED)))
            for name in MEASURES
        }

    def _of(self, name: str, *endings: int) -> tuple[Floats, Ints]:
        """The values in order, and how many games had each."""
        groups = [4 * MEASURES.index(name) + ending for ending in endings]
        chosen = np.isin(self.keys >> _VALUE_BITS, groups)
        values = self.keys[chosen] & (1 << _VALUE_BITS) - 1
        order = np.argsort(values, kind="stable")
        scale = 60 if name == "minutes" else 1
        return values[order] / scale, self.counts[chosen][order].astype(np.int64)


def quantile(values: Any, counts: Any, share: float) -> float:
    """The least value that at least this share of the games stay within."""
    reached = np.cumsum(counts)
    return float(values[np.searchsorted(reached, share * reached[-1] - 1e-9)])


def _figures(values: Floats, counts: Ints) -> Figures | None:
    if not len(values):
        return None
    mean = float((values * counts).sum() / counts.sum())
    median, p90 = (quantile(values, counts, share) for share in (0.5, 0.9))
    return Figures(round(mean, 6), round(median, 4), round(p90, 4))


def all_games(counts: ByEnding) -> Ints:
    """By value from 0."""
    total = np.zeros(max(len(counts.wins), len(counts.losses), len(counts.stalled)), np.int64)
    for part in (counts.wins, counts.losses, counts.stalled):
        total[: len(part)] += np.array(part, np.int64)
    return total


def whole_quantile(distributions: Mapping[str, ByEnding], name: str, share: float) -> int:
    counts = all_games(distributions[name])
    return int(quantile(range(len(counts)), counts, share))
