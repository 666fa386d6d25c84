"""The search among given values: fewest changes first, most games for the likeliest candidates."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import cast

from nwsim.analyses.answers import Impossible
from nwsim.analyses.balance.changes import Group
from nwsim.analyses.balance.goals import Goal
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Study

FIRST_ROUND_GAMES = 150
MOST_AT_ONCE = 600  # candidates with one number of changes; beyond it, only those near the best
FEWEST_RACING = 12
RUNNERS_UP = 6

Choice = frozenset[tuple[int, int]]  # of (group, option); the groups left out change nothing


@dataclass(eq=False)
class Candidate:
    choice: Hashable
    size: tuple[float, ...]  # the smaller the better
    rows: list[Row]

    def rank(self, goal: Goal) -> tuple[object, ...]:
        """The smallest of those within the tolerance come first, and then the nearest."""
        miss = goal.distance(self.rows)
        return (
            (0, self.size, miss)
            if miss <= goal.tolerance
            else (1, goal.fails_twice(self.rows), miss, self.size)
        )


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
            before, miss = miss, goal.distance(best[0].rows)
            if miss <= goal.tolerance:
                yield best
                best, miss = best[1:] or best, math.inf  # its luck did not hold
            elif is_local and before - miss < goal.uncertainty(best[0].rows):
                break
        yield best

    def _with_changes(self, changes: int) -> Iterator[Choice]:
        for groups in combinations(range(len(self._groups)), changes):
            for options in product(*(range(len(self._groups[group].changes)) for group in groups)):
                yield frozenset(zip(groups, options, strict=True))

    def _near(self, candidates: Sequence[Candidate]) -> Iterator[Choice]:
        for kept in (cast(Choice, candidate.choice) for candidate in candidates):
            for group, options in enumerate(self._groups):
                rest = frozenset(pair for pair in kept if pair[0] != group)
                yield from (rest | {(group, option)} for option in range(len(options.changes)))

    def _candidates(self, choices: Iterable[Choice]) -> list[Candidate]:
        fresh = []
        for choice in choices:
            if choice in self._seen:
                continue
            self._seen.add(choice)
            options = [self._groups[group].changes[option] for group, option in sorted(choice)]
            settings = {key: value for option in options for key, value in option.settings.items()}
            try:
                setups = [base.with_settings(settings) for base in self._bases]
            except InputError:
                texts = self._study.translations
                self.impossible.append(Impossible.of(self._bases[0], settings, texts))
                continue
            size = len(options), sum(option.burden for option in options)
            rows = [Row(setup, shows_experience=bool(self._goal.limits)) for setup in setups]
            fresh.append(Candidate(choice, size, rows))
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
            at_best = {c: goal.distance(c.rows) - goal.uncertainty(c.rows) for c in racing}
            at_worst = [goal.distance(c.rows) + goal.uncertainty(c.rows) for c in racing]
            bar = max(goal.tolerance, min(at_worst))
            racing.sort(key=lambda c: (at_best[c], c.size))
            hopeful = [c for c in racing if at_best[c] <= bar]
            hopeful = hopeful[: max(FEWEST_RACING, len(racing) // 2)]
            dropped, racing = racing[len(hopeful) :] + dropped, hopeful
            games *= 2
        return sorted(racing, key=lambda c: c.rank(goal)) + dropped[:RUNNERS_UP]
