"""What a search for house rules aims at: a win rate, within limits on length and waiting."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nwsim.analyses.requests import BalanceRequest, LevelsRequest
from nwsim.errors import Option
from nwsim.quantities import read_count, read_number
from nwsim.studies.rows import Row
from nwsim.studies.summary import Experience

DEFAULT_TOLERANCE = 0.01
SEARCH_SEED_BIT = 1 << 62  # a search plays other games than those that confirm it
MOST_DRIFT = 0.05
UNCERTAINTY = 3.0  # in standard errors
# How far over a limit, as a logarithm, counts as badly as a point of win rate.
LIKE_A_POINT = 0.05
MOST_MINUTES, MOST_TURNS = 10_000, 1000


# By its option, the figure that each limit bounds.
LIMITS: dict[str, Callable[[Experience], float]] = {
    "max_minutes": lambda felt: felt.minutes.median,
    "max_dead": lambda felt: felt.dead_spell.p90,
    "max_quiet": lambda felt: felt.quiet_spell.median,
}


def limits_of(holder: object) -> dict[str, float]:
    """Those that a goal or an answer has."""
    return {name: limit for name in LIMITS if (limit := getattr(holder, name)) is not None}


def mean_rate(rows: Sequence[Row]) -> float:
    return sum(row.tally.win_rate for row in rows) / len(rows)


def experience_of(row: Row) -> Experience:
    assert row.tally.distributions
    return row.tally.distributions.experience()


@dataclass(frozen=True)
class Goal:
    target: float | None  # None asks for equal win rates
    tolerance: float
    max_minutes: float | None = None  # of the median game
    max_dead: int | None = None  # in 9 games of 10
    max_quiet: int | None = None  # in the median game
    rate_before: float | None = None  # equal win rates must then stay within MOST_DRIFT of it

    @property
    def limits(self) -> dict[str, float]:
        """Those that are set, by their option."""
        return limits_of(self)

    def miss(self, rows: Sequence[Row]) -> float:
        """How far off the win rate of the worst player count is."""
        rates = [row.tally.win_rate for row in rows]
        if self.target is None:
            drift = 0.0 if self.rate_before is None else abs(mean_rate(rows) - self.rate_before)
            return max(max(rates) - min(rates), drift - MOST_DRIFT)
        return max(abs(rate - self.target) for rate in rates)

    def worst(self, rows: Sequence[Row]) -> dict[str, float]:
        """For each limit that is set: the figure of the worst row."""
        if not self.limits:
            return {}
        felt = [experience_of(row) for row in rows]
        return {name: max(map(LIMITS[name], felt)) for name in self.limits}

    def overruns(self, rows: Sequence[Row]) -> dict[str, float]:
        """For each limit that a row is over: by how much, as a logarithm."""
        worst = self.worst(rows)
        over = {name: math.log1p(worst[name]) - math.log1p(n) for name, n in self.limits.items()}
        return {name: amount for name, amount in over.items() if amount > 0}

    def unmet(self, rows: Sequence[Row]) -> list[str]:
        """By their options."""
        return [*(["target"] if self.miss(rows) > self.tolerance else []), *self.overruns(rows)]

    def distance(self, rows: Sequence[Row]) -> float:
        """As `miss`, but beyond the tolerance if a limit is broken."""
        over = sum(self.overruns(rows).values()) / LIKE_A_POINT / 100
        return max(self.miss(rows), self.tolerance) + over if over else self.miss(rows)

    def fails_twice(self, rows: Sequence[Row]) -> bool:
        """Such rows do not even show which limit could be met."""
        return self.miss(rows) > self.tolerance and bool(self.overruns(rows))

    def uncertainty(self, rows: Sequence[Row]) -> float:
        error = max((row.tally.interval[1] - row.tally.interval[0]) / 4 for row in rows)
        return UNCERTAINTY * error * (math.sqrt(2) if self.target is None else 1)

    def is_too_close_to_tell(self, rows: Sequence[Row]) -> bool:
        """The win rate is missed, but no 95% interval lies wholly outside the tolerance."""
        if self.unmet(rows) != ["target"]:
            return False
        if self.target is None:
            return self.miss(rows) - self.tolerance < self.uncertainty(rows) * 2 / UNCERTAINTY
        least, most = self.target - self.tolerance, self.target + self.tolerance
        return all(low <= most and high >= least for low, high in (r.tally.interval for r in rows))


def read_limits(
    request: BalanceRequest | LevelsRequest,
) -> tuple[float | None, int | None, int | None]:
    minutes, dead, quiet = request.max_minutes, request.max_dead, request.max_quiet
    return (
        None if minutes is None else read_number(Option("max_minutes"), minutes, 1, MOST_MINUTES),
        None if dead is None else read_count(Option("max_dead"), dead, 0, MOST_TURNS),
        None if quiet is None else read_count(Option("max_quiet"), quiet, 0, MOST_TURNS),
    )
