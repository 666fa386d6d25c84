"""A rough model of what any mix of changes does, fitted to the mixes that have been played.

Its three measures are the log odds of a win, and the logarithms of one more than the median
minutes and than the dead spell of 9 games in 10. It only says what is worth playing.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nwsim.analyses.balance.changes import Group
from nwsim.jit import Floats
from nwsim.studies.rows import Row

MOST_MIXES = 120_000
WIN, MINUTES, DEAD = range(3)
MISFIT = np.array([0.2, 0.04, 0.1])  # how far off it is, as a rule
RIDGE = 0.02


class Measured(NamedTuple):
    means: Floats
    errors: Floats


def measured(row: Row) -> Measured:
    tally = row.tally
    assert tally.distributions
    won, lost = tally.wins + 0.5, tally.games - tally.wins + 0.5
    minutes = tally.distributions.smooth_quantile("minutes", 0.5)
    dead = tally.distributions.smooth_quantile("dead_spell", 0.9)
    errors = math.sqrt(1 / won + 1 / lost), 0.5 / tally.games**0.5, 1.2 / tally.games**0.5
    return Measured(np.array([math.log(won / lost), *np.log1p([minutes, dead])]), np.array(errors))


class Mixes:
    """Those that are easiest to remember, the easiest first. Each has a number."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = groups
        # For each mix and group: which change, counted from 1. Nought changes nothing.
        options, burdens = np.zeros((1, 0), np.int8), np.zeros(1)
        for group in groups:
            added = (burdens[:, None] + self.burdens_of(group)).ravel()
            kept = np.argsort(added, kind="stable")[:MOST_MIXES]
            earlier, option = np.divmod(kept, len(group.changes) + 1)
            options = np.column_stack([options[earlier], option.astype(np.int8)])
            burdens = added[kept]
        self.options, self.burdens = options, burdens
        self.sizes = np.column_stack(
            [_sizes(group)[options[:, n]] for n, group in enumerate(groups)]
        ).astype(np.float32)
        self._columns = options + np.cumsum([0, *(len(g.changes) + 1 for g in groups[:-1])])
        self._pairs = np.triu_indices(len(groups), 1)

    def __len__(self) -> int:
        return len(self.options)

    @staticmethod
    def burdens_of(group: Group) -> Floats:
        return np.array([0.0, *(change.burden for change in group.changes)])

    def settings(self, mix: int) -> dict[str, Any]:
        chosen = zip(self.groups, self.options[mix], strict=True)
        return {k: v for group, n in chosen if n for k, v in group.changes[n - 1].settings.items()}

    def estimates(self, played: Mapping[int, Measured]) -> Measured:
        """For each measure and mix. What a mix has played counts for more as its games grow."""
        mixes, singles = list(played), int(self._columns.max()) + 1
        seen, noise = (np.array(each).T for each in zip(*played.values(), strict=True))
        sizes, (first, second) = self.sizes[mixes], self._pairs
        terms = np.zeros((len(mixes), singles))
        np.put_along_axis(terms, self._columns[mixes], 1, axis=1)
        terms = np.hstack([terms, sizes[:, first] * sizes[:, second]])
        means = np.zeros((len(MISFIT), len(self)), np.float32)
        for measure, misfit in enumerate(MISFIT):
            weighted = terms.T * misfit**2 / (misfit**2 + noise[measure] ** 2)
            square = weighted @ terms + RIDGE * np.eye(terms.shape[1])
            fitted = np.linalg.solve(square, weighted @ seen[measure]).astype(np.float32)
            together = np.zeros((len(self.groups),) * 2, np.float32)
            together[self._pairs] = fitted[singles:]
            means[measure] = fitted[self._columns].sum(axis=1)
            means[measure] += np.einsum("mg,mg->m", self.sizes @ together, self.sizes)
        errors = np.repeat(MISFIT[:, None], len(self), axis=1).astype(np.float32)
        trust = errors[:, mixes] ** 2 / (errors[:, mixes] ** 2 + noise**2)
        means[:, mixes] += trust * (seen - means[:, mixes])
        errors[:, mixes] = noise * np.sqrt(trust)
        return Measured(means, errors)


def _sizes(group: Group) -> Floats:
    steps = np.array([0, *(change.steps for change in group.changes)])
    return steps / max(np.abs(steps).max(), 1)
