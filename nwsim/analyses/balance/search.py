"""The search behind `balance`: fewest changes first, most games for the likeliest candidates."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from nwsim.analyses.answers import Impossible
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Study

FIRST_ROUND_GAMES = 150
MOST_AT_ONCE = 600  # candidates with one number of changes; beyond it, only those near the best
FEWEST_RACING = 12
RUNNERS_UP = 6
MOST_DRIFT = 0.05
UNCERTAINTY = 3.0  # in standard errors


class Change(NamedTuple):
    """One change, to one key or to a few that belong together."""

    settings: Mapping[str, Any]
    size: int


Group = Sequence[Change]  # changes that exclude each other, such as the values of one key
Choice = frozenset[tuple[int, int]]  # of (group, option); the groups left out change nothing


def mean_rate(rows: Sequence[Row]) -> float:
    return sum(row.tally.win_rate for row in rows) / len(rows)


@dataclass(frozen=True)
class Goal:
    target: float | None  # None asks for equal win rates
    tolerance: float
    rate_before: float | None = None  # equal win rates must then stay within MOST_DRIFT of it

    def miss(self, rows: Sequence[Row]) -> float:
        """How far off the worst player count is."""
        rates = [row.tally.win_rate for row in rows]
        if self.target is None:
            drift = 0.0 if self.rate_before is None else abs(mean_rate(rows) - self.rate_before)
            return max(max(rates) - min(rates), drift - MOST_DRIFT)
        return max(abs(rate - self.target) for rate in rates)

    def uncertainty(self, rows: Sequence[Row]) -> float:
        error = max((row.tally.interval[1] - row.tally.interval[0]) / 4 for row in rows)
        return UNCERTAINTY * error * (math.sqrt(2) if self.target is None else 1)


@dataclass(eq=False)
class Candidate:
    choice: Choice
    settings: dict[str, Any]
    size: tuple[int, int]  # how many changes, and how large together
    rows: list[Row]

    def rank(self, goal: Goal) -> tuple[object, ...]:
        """The smallest of those within the tolerance come first, and then the nearest."""
        miss = goal.miss(self.rows)
        return (0, self.size, miss) if miss <= goal.tolerance else (1, miss, self.size)


class Search:
    def __init__(
        self, study: Study, bases: Sequence[Setup], groups: Sequence[Group], goal: Goal
    ) -> None:
        self._study, self._bases, self._groups, self._goal = study, bases, groups, goal
        self._seen: set[Choice] = set()
        self.impossible: list[Impossible] = []
        self.tried: list[Candidate] = []

    def run(self, games: int, seed: int) -> Iterator[list[Candidate]]:
        """Yields its candidates, best first, whenever the best seems good enough, and at the end.

        Asked for more, it goes on to larger changes. It assumes no direction for any group.
        """
        goal, best, miss = self._goal, self._candidates([frozenset()]), math.inf
        for changes in range(1, len(self._groups) + 1):
            choices = list(islice(self._with_changes(changes), MOST_AT_ONCE + 1))
            if is_local := len(choices) > MOST_AT_ONCE:
                choices = list(self._near(best[:RUNNERS_UP]))
            best = self._race([*best, *self._candidates(choices)], games, seed)
            before, miss = miss, goal.miss(best[0].rows)
            if miss <= goal.tolerance:
                yield best
                best, miss = best[1:] or best, math.inf  # its luck did not hold
            elif is_local and before - miss < goal.uncertainty(best[0].rows):
                break
        yield best

    def _with_changes(self, changes: int) -> Iterator[Choice]:
        for groups in combinations(range(len(self._groups)), changes):
            for options in product(*(range(len(self._groups[group])) for group in groups)):
                yield frozenset(zip(groups, options, strict=True))

    def _near(self, candidates: Sequence[Candidate]) -> Iterator[Choice]:
        for kept in (candidate.choice for candidate in candidates):
            for group, options in enumerate(self._groups):
                rest = frozenset(pair for pair in kept if pair[0] != group)
                yield from (rest | {(group, option)} for option in range(len(options)))

    def _candidates(self, choices: Iterable[Choice]) -> list[Candidate]:
        fresh = []
        for choice in choices:
            if choice in self._seen:
                continue
            self._seen.add(choice)
            options = [self._groups[group][option] for group, option in sorted(choice)]
            settings = {key: value for option in options for key, value in option.settings.items()}
            try:
                rows = [Row(base.with_settings(settings)) for base in self._bases]
            except InputError as error:
                self.impossible.append(Impossible.of(self._bases[0], settings, error))
                continue
            size = len(options), sum(option.size for option in options)
            fresh.append(Candidate(choice, settings, size, rows))
        self.tried += fresh
        return fresh

    def _race(self, racing: list[Candidate], most_games: int, seed: int) -> list[Candidate]:
        """Doubles the games of those that may yet be best. At most half go on each time."""
        goal, games, dropped = self._goal, FIRST_ROUND_GAMES, list[Candidate]()
        while racing:
            games = min(games, most_games)
            rows = [row for candidate in racing for row in candidate.rows]
            self._study.play(rows, [max(games, row.tally.games) for row in rows], seed)
            if games == most_games:
                break
            at_best = {c: goal.miss(c.rows) - goal.uncertainty(c.rows) for c in racing}
            at_worst = [goal.miss(c.rows) + goal.uncertainty(c.rows) for c in racing]
            bar = max(goal.tolerance, min(at_worst))
            racing.sort(key=lambda c: (at_best[c], c.size))
            hopeful = [c for c in racing if at_best[c] <= bar]
            hopeful = hopeful[: max(FEWEST_RACING, len(racing) // 2)]
            dropped, racing = racing[len(hopeful) :] + dropped, hopeful
            games *= 2
        return sorted(racing, key=lambda c: c.rank(goal)) + dropped[:RUNNERS_UP]
