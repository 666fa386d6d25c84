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
STEPPING_STONES = 6
LEEWAY = 0.05
DOUBT = 3.0  # in standard errors


class Change(NamedTuple):
    """One change, to one key or to a few that belong together."""

    settings: Mapping[str, Any]
    size: int


Choice = frozenset[tuple[int, int]]  # of (dial, option); the dials left out stay as they are


@dataclass(frozen=True)
class Goal:
    target: float | None  # None asks for equal win rates
    tolerance: float
    anchor: float | None = None  # equal win rates must then stay within LEEWAY of this one

    def miss(self, rows: Sequence[Row]) -> float:
        """How far off the worst player count is."""
        rates = [row.tally.win_rate for row in rows]
        if self.target is None:
            drift = 0.0 if self.anchor is None else abs(sum(rates) / len(rates) - self.anchor)
            return max(max(rates) - min(rates), drift - LEEWAY)
        return max(abs(rate - self.target) for rate in rates)

    def doubt(self, rows: Sequence[Row]) -> float:
        error = max((row.tally.interval[1] - row.tally.interval[0]) / 4 for row in rows)
        return DOUBT * error * (math.sqrt(2) if self.target is None else 1)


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
        self, study: Study, bases: Sequence[Setup], dials: Sequence[Sequence[Change]], goal: Goal
    ) -> None:
        self._study, self._bases, self._dials, self._goal = study, bases, dials, goal
        self._seen: set[Choice] = set()
        self.impossible: list[Impossible] = []
        self.tried: list[Candidate] = []

    def run(self, games: int, seed: int) -> Iterator[list[Candidate]]:
        """Yields its candidates, best first, whenever the best seems good enough, and at the end.

        Asked for more, it goes on to larger changes. It assumes no direction for any dial.
        """
        goal, best, miss = self._goal, self._candidates([frozenset()]), math.inf
        for changes in range(1, len(self._dials) + 1):
            choices = list(islice(self._with_changes(changes), MOST_AT_ONCE + 1))
            if is_local := len(choices) > MOST_AT_ONCE:
                choices = list(self._near(best[:STEPPING_STONES]))
            best = self._race([*best, *self._candidates(choices)], games, seed)
            before, miss = miss, goal.miss(best[0].rows)
            if miss <= goal.tolerance:
                yield best
                best, miss = best[1:] or best, math.inf  # its luck did not hold
            elif is_local and before - miss < goal.doubt(best[0].rows):
                break
        yield best

    def _with_changes(self, changes: int) -> Iterator[Choice]:
        for dials in combinations(range(len(self._dials)), changes):
            for options in product(*(range(len(self._dials[dial])) for dial in dials)):
                yield frozenset(zip(dials, options, strict=True))

    def _near(self, candidates: Sequence[Candidate]) -> Iterator[Choice]:
        for kept in (candidate.choice for candidate in candidates):
            for dial, options in enumerate(self._dials):
                rest = frozenset(pair for pair in kept if pair[0] != dial)
                yield from (rest | {(dial, option)} for option in range(len(options)))

    def _candidates(self, choices: Iterable[Choice]) -> list[Candidate]:
        fresh = []
        for choice in choices:
            if choice in self._seen:
                continue
            self._seen.add(choice)
            options = [self._dials[dial][option] for dial, option in sorted(choice)]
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
            bar = max(goal.tolerance, min(goal.miss(c.rows) + goal.doubt(c.rows) for c in racing))
            racing.sort(key=lambda c: (goal.miss(c.rows) - goal.doubt(c.rows), c.size))
            hopeful = [c for c in racing if goal.miss(c.rows) - goal.doubt(c.rows) <= bar]
            hopeful = hopeful[: max(FEWEST_RACING, len(racing) // 2)]
            dropped, racing = racing[len(hopeful) :] + dropped, hopeful
            games *= 2
        return sorted(racing, key=lambda c: c.rank(goal)) + dropped[:STEPPING_STONES]
