"""The search among all that a family can change, for one target or for several at once.

There are too many mixes of changes to play. So it plays a sample, lets a rough model name the most
hopeful, plays those, and fits the model again. A mix must prove itself on more and more games.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from nwsim.analyses.balance.changes import Group, ability_groups, family_groups
from nwsim.analyses.balance.goals import LIKE_A_POINT, Goal, mean_rate
from nwsim.box.variants import Values, differences
from nwsim.errors import InputError
from nwsim.jit import Floats, Ints
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Study

MOST_MIXES = 120_000
# The model's measures: the log odds of a win, and the logarithms of one more than the median
# minutes, the dead spell of 9 games in 10 and, only if it has a limit, the median quiet spell.
WIN, MINUTES, DEAD, QUIET = range(4)
MISFIT = np.array([0.2, 0.04, 0.1, 0.07])  # how far off the model is, as a rule
RIDGE = 0.02

SAMPLE, SHORTLIST = 220, 15_000
HOPEFUL_ROUNDS, SETTLING_ROUNDS, SECOND_CHANCES = 32, 6, 2
PLANS_PLAYED, MIXES_PLAYED = 2, 2  # in a round; the second for each aim of the best plan
GROWTH = 4
# Limits that cannot be met are eased so many times, and at once if they are this far off, as a
# logarithm. They are eased until the model knows so many mixes that keep to them.
EASINGS, HOPELESS, ENOUGH_MIXES = 2, 0.1, 10
# Costs, where a change to the set-up costs 1.
MISSING, PER_POINT_MISSED, PER_POINT_OFF = 10.0, 1.0, 0.06
BY_NUMBER_OF_DIALS, NOTHING_SHARED = (0.0, 1.3, 2.6, 5.5), 12.0
ZIGZAG = 1.5  # for a count that goes up and then down from easy to hard
OWN_SHARE = 0.3  # of the burden of a dial's change
# Where no limit is set, games beyond these are still disliked: by so much for a logarithm. They
# may always take as long as the unchanged game.
COMFORT = {MINUTES: (45, 10.0), DEAD: (6, 1.5)}
TOO_SHORT = 0.5, 10.0  # the same for a game that is over within this share of its minutes
_MEASURES = {"max_minutes": MINUTES, "max_dead": DEAD, "max_quiet": QUIET}


class Measured(NamedTuple):
    means: Floats
    errors: Floats


def measured(row: Row, measures: int) -> Measured:
    """The first so many."""
    tally = row.tally
    assert tally.distributions
    won, lost = tally.wins + 0.5, tally.games - tally.wins + 0.5
    minutes = tally.distributions.smooth_quantile("minutes", 0.5)
    dead = tally.distributions.smooth_quantile("dead_spell", 0.9)
    quiet = tally.distributions.smooth_quantile("quiet_spell", 0.5)
    means = [math.log(won / lost), *np.log1p([minutes, dead, quiet])]
    errors = [math.sqrt(1 / won + 1 / lost), *np.array([0.5, 1.2, 0.8]) / tally.games**0.5]
    return Measured(np.array(means[:measures]), np.array(errors[:measures]))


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
        self._columns_by_group = np.ascontiguousarray(self._columns.T)
        self._sizes_by_group = np.ascontiguousarray(self.sizes.T)
        self._singles = int(self._columns.max()) + 1
        self._pairs = np.triu_indices(len(groups), 1)

    def __len__(self) -> int:
        return len(self.options)

    @staticmethod
    def burdens_of(group: Group) -> Floats:
        return np.array([0.0, *(change.burden for change in group.changes)])

    def settings(self, mix: int) -> Values:
        chosen = zip(self.groups, self.options[mix], strict=True)
        return {k: v for group, n in chosen if n for k, v in group.changes[n - 1].settings.items()}

    def estimates(self, played: Mapping[int, Measured]) -> Measured:
        """For each measure and mix. What a mix has played counts for more as its games grow."""
        mixes, singles = list(played), self._singles
        seen, noise = (np.array(each).T for each in zip(*played.values(), strict=True))
        sizes, (first, second) = self.sizes[mixes], self._pairs
        terms = np.zeros((len(mixes), singles))
        np.put_along_axis(terms, self._columns[mixes], 1, axis=1)
        terms = np.hstack([terms, sizes[:, first] * sizes[:, second]])
        means, misfits = np.zeros((len(seen), len(self)), np.float32), MISFIT[: len(seen)]
        for measure, misfit in enumerate(misfits):
            weighted = terms.T * misfit**2 / (misfit**2 + noise[measure] ** 2)
            square = weighted @ terms + RIDGE * np.eye(terms.shape[1])
            fitted = np.linalg.solve(square, weighted @ seen[measure]).astype(np.float32)
            together = np.zeros((len(self.groups),) * 2, np.float32)
            together[self._pairs] = fitted[singles:]
            every = self._sizes_by_group
            means[measure] = np.einsum("gm,gm->m", together @ every, every)
            for columns in self._columns_by_group:
                means[measure] += fitted.take(columns, mode="wrap")  # the mode with no check
        errors = np.repeat(misfits[:, None].astype(np.float32), len(self), axis=1)
        trust = errors[:, mixes] ** 2 / (errors[:, mixes] ** 2 + noise**2)
        means[:, mixes] += trust * (seen - means[:, mixes])
        errors[:, mixes] = noise * np.sqrt(trust)
        return Measured(means, errors)


def _sizes(group: Group) -> Floats:
    steps = np.array([0, *(change.steps for change in group.changes)])
    return steps / max(np.abs(steps).max(), 1)


class Aim(NamedTuple):
    """One goal, for the set-ups with one number of heroes."""

    goal: Goal
    bases: Sequence[int]


class Plan(NamedTuple):
    cost: float
    mixes: tuple[int, ...]  # one for each aim


Ranked = tuple[float, list[list[int]]]  # a cost, and for each aim the best few mixes


class _Shortlist(NamedTuple):
    """The cheapest mixes for one aim, in the order of the least that each adds to a plan."""

    mixes: Ints
    costs: Floats
    least: Floats

    @classmethod
    def of(cls, costs: Floats, burdens: Floats, aims: int) -> "_Shortlist":
        bar = np.partition(costs, last := min(SHORTLIST, len(costs)) - 1)[last]
        mixes = np.flatnonzero((costs <= bar) & np.isfinite(costs))
        least = costs[mixes] + OWN_SHARE * burdens[mixes] / aims
        order = np.argsort(least)
        return cls(mixes[order], costs[mixes[order]].astype(np.float32), least[order])


class _Sharing:
    """The mixes, in sets that differ only in some groups: the dials."""

    def __init__(self, mixes: Mixes, dials: Sequence[int], cost: float) -> None:
        keys, own = np.zeros(len(mixes), np.int64), np.zeros(len(mixes))
        for number, group in enumerate(mixes.groups):
            if number in dials:
                own += mixes.burdens_of(group)[mixes.options[:, number]]
            else:
                keys = keys * (len(group.changes) + 1) + mixes.options[:, number]
        _, firsts, sets = np.unique(keys, return_index=True, return_inverse=True)
        self._sets, self._own = sets.astype(np.int32), OWN_SHARE * own.astype(np.float32)
        self._shared = (mixes.burdens - own)[firsts].astype(np.float32) + cost
        self._cost = cost

    def best(self, shortlists: Sequence[_Shortlist], most: int, bar: float) -> Iterator[Ranked]:
        """The cheapest sets, of those that cost no more than `bar`."""
        slack = bar - self._cost - sum(each.least[0] for each in shortlists)
        if slack < 0:
            return
        totals, aims = self._shared.copy(), len(shortlists)
        for mixes, costs, least in shortlists:
            end = np.searchsorted(least, least[0] + slack, side="right")
            cheapest, near = np.full(len(totals), np.inf, np.float32), mixes[:end]
            np.minimum.at(cheapest, self._sets[near], costs[:end] + self._own[near] / aims)
            totals += cheapest
        within = np.flatnonzero(totals <= bar)
        for best in within[_smallest(totals[within], most)]:
            yield float(totals[best]), [self._best_in(best, each, aims) for each in shortlists]

    def _best_in(self, chosen: int, shortlist: _Shortlist, aims: int) -> list[int]:
        places = np.flatnonzero(self._sets[shortlist.mixes] == chosen)
        places = places[np.argsort(shortlist.mixes[places])]  # so ties fall alike on any machine
        mixes = shortlist.mixes[places]
        costs = shortlist.costs[places] + self._own[mixes] / aims
        return mixes[_smallest(costs, MIXES_PLAYED)].tolist()


def _smallest(values: Floats, most: int) -> Ints:
    bar = np.partition(values, most - 1)[most - 1] if len(values) > most else np.inf
    found = np.flatnonzero((values <= bar) & np.isfinite(values))
    return found[np.argsort(values[found], kind="stable")][:most]


class MixSearch:
    def __init__(
        self, study: Study, bases: Sequence[Setup], goals: Sequence[Goal], games: int, seed: int
    ) -> None:
        self._study, self._bases, self._games, self._seed = study, bases, games, seed
        minds_quiet = goals[0].max_quiet is not None
        self.mixes = Mixes(family_groups(bases) + (ability_groups(bases) if minds_quiet else []))
        self._measures = QUIET + minds_quiet
        sizes = [len(base.heroes) for base in bases]
        parties = [[n for n, own in enumerate(sizes) if own == size] for size in sorted(set(sizes))]
        self.aims = [Aim(goal, party) for goal in goals for party in parties]
        self._parties = len(parties)
        self.rows: list[dict[int, Row]] = [{} for _ in bases]  # by mix
        self._measured: list[dict[int, Measured]] = [{} for _ in bases]
        self._told: list[dict[int, Row]] = [{} for _ in bases]
        self._impossible: set[int] = set()
        self._sharings = list(self._ways_to_share())

    def run(self, most: int) -> Iterator[list[Plan]]:
        """Yields its best plans. Asked again, it goes on with what it has been told since.

        If they keep breaking a limit, it goes on to look for the tightest limit that can be met.
        """
        everyone, random = range(len(self._bases)), np.random.default_rng(0)
        sample = [0, *random.permutation(len(self.mixes))[:SAMPLE].tolist()]
        self._play(product(everyone, sample), min(max(self._games // 100, 20), self._games))
        for _ in range(1 + EASINGS):
            for rounds in (HOPEFUL_ROUNDS, *[HOPEFUL_ROUNDS // 3] * SECOND_CHANCES):
                yield (plans := self._best_plans(rounds, most))
                best = [
                    (aim.goal, [self._told[base][mix] for base in aim.bases])
                    for aim, mix in zip(self.aims, plans[0].mixes, strict=True)
                ]
                if not any(goal.unmet(rows) for goal, rows in best):
                    return
                goal, rows = best[0][0], [row for _, own in best for row in own]
                if max(goal.overruns(rows).values(), default=0) > HOPELESS:
                    break
            if not (broken := goal.overruns(rows)):
                return
            self._ease({name: goal.worst(rows)[name] for name in broken})

    def _best_plans(self, rounds: int, most: int) -> list[Plan]:
        for hope in np.linspace(0.8, -0.2, rounds):
            hopeful = self._ranked(float(hope), max(most, PLANS_PLAYED))
            if not self._play_more(hopeful, MIXES_PLAYED):
                break
        for _ in range(SETTLING_ROUNDS):
            if not self._play_more(self._ranked(0.0, most, only_played=True), 1):
                break
        ranked = self._ranked(0.0, most, only_played=True)
        return [Plan(cost, tuple(own[0] for own in mixes)) for cost, mixes in ranked]

    def _ease(self, reached: Mapping[str, float]) -> None:
        """Raises each of these limits to what the model deems possible, or halfway to `reached`."""
        estimates = [self.mixes.estimates(own).means for own in self._measured]
        for name, figure in reached.items():
            measure, limit = _MEASURES[name], self.aims[0].goal.limits[name]
            possible = max(
                _least(aim.goal, estimates[base], measure)
                for aim in self.aims
                for base in aim.bases
            )
            eased: Any = math.ceil(possible if limit < possible < figure else (limit + figure) / 2)
            self.aims = [Aim(replace(goal, **{name: eased}), own) for goal, own in self.aims]

    def setup(self, base: int, mix: int) -> Setup:
        """Its settings are only those that change something for these heroes."""
        plain = self._bases[base]
        changed = plain.with_settings(self.mixes.settings(mix))
        own = differences(changed.box.values, plain.box.values)
        return replace(changed, settings={**plain.settings, **own})

    def by_base(self, mixes: Sequence[int]) -> list[tuple[int, int]]:
        """A plan's set-ups with their mixes, goal by goal."""
        places = sorted(
            (number // self._parties, base, mixes[number])
            for number, aim in enumerate(self.aims)
            for base in aim.bases
        )
        return [(base, mix) for _, base, mix in places]

    def rates_tried(self) -> list[float]:
        mixes = dict.fromkeys(mix for rows in self.rows for mix in rows)
        return [mean_rate([rows[mix] for rows in self.rows if mix in rows]) for mix in mixes]

    def tell(self, base: int, mix: int, row: Row) -> None:
        """Of other games that a mix has played."""
        self._told[base][mix], self._measured[base][mix] = row, measured(row, self._measures)

    def _ways_to_share(self) -> Iterator[_Sharing]:
        groups, has_dials = self.mixes.groups, len(self.aims) > 1
        counts = [number for number, group in enumerate(groups) if group.is_count]
        for size, cost in enumerate(BY_NUMBER_OF_DIALS if has_dials else BY_NUMBER_OF_DIALS[:1]):
            yield from (_Sharing(self.mixes, dials, cost) for dials in combinations(counts, size))
        if has_dials:
            yield _Sharing(self.mixes, range(len(groups)), NOTHING_SHARED)

    def _ranked(self, hope: float, most: int, only_played: bool = False) -> list[Ranked]:
        """`hope` is how many standard errors a mix is given that has not played yet."""
        views = [self._view(base, hope, only_played) for base in range(len(self._bases))]
        costs = [
            np.max([_cost(aim.goal, *views[base], len(self.aims)) for base in aim.bases], axis=0)
            for aim in self.aims
        ]
        shortlists = [_Shortlist.of(each, self.mixes.burdens, len(costs)) for each in costs]
        best: list[Ranked] = []
        for sharing in self._sharings:
            bar = best[-1][0] if len(best) == most else math.inf
            found = [
                (cost + ZIGZAG * self._zigzags([own[0] for own in mixes]), mixes)
                for cost, mixes in sharing.best(shortlists, most, bar)
            ]
            distinct: dict[tuple[int, ...], Ranked] = {}
            for cost, mixes in sorted([*best, *found]):
                distinct.setdefault(tuple(own[0] for own in mixes), (cost, mixes))
            best = list(distinct.values())[:most]
        return best

    def _zigzags(self, mixes: Sequence[int]) -> int:
        sizes = self.mixes.sizes[mixes].reshape(-1, self._parties, len(self.mixes.groups))
        steps = np.diff(sizes, axis=0)
        return int(((steps > 0).any(axis=0) & (steps < 0).any(axis=0)).sum())

    def _view(self, base: int, hope: float, only_played: bool) -> tuple[Floats, Floats, Floats]:
        """The estimates, the benefit of the doubt that each gets, and what may not be chosen."""
        means, errors = self.mixes.estimates(self._measured[base])
        doubt = np.full(len(self.mixes), hope, np.float32)
        for mix, row in self.rows[base].items():
            # One that has played all its games must hold on fresh ones too, so it needs a margin.
            doubt[mix] = 1 if row.tally.games < self._games else -1
        errors[WIN] *= doubt
        errors[MINUTES:] *= np.where(doubt < 1, np.minimum(doubt, -1), 0)  # a limit has one side
        barred = np.full(len(self.mixes), np.inf if only_played else 0, np.float32)
        barred[list(self.rows[base])] = 0
        barred[list(self._impossible)] = np.inf
        return means, errors, barred

    def _play_more(self, ranked: Sequence[Ranked], breadth: int) -> bool:
        wanted = (
            (base, mix)
            for rank, (_, mixes) in enumerate(ranked)
            for aim, own in zip(self.aims, mixes, strict=True)
            for mix in own[: 1 if rank else breadth]
            for base in aim.bases
        )
        return self._play(wanted, max(self._games // GROWTH**2, min(self._games, 100)))

    def _play(self, wanted: Iterable[tuple[int, int]], least: int) -> bool:
        """Whether any had games left to play."""
        rows = {}
        for base, mix in wanted:
            try:
                if mix not in self.rows[base]:
                    self.rows[base][mix] = Row(self.setup(base, mix), shows_experience=True)
            except InputError:  # changes that can each be played need not go together
                self._impossible.add(mix)
                continue
            if self.rows[base][mix].tally.games < self._games:
                rows[base, mix] = self.rows[base][mix]
        goals = [min(max(GROWTH * row.tally.games, least), self._games) for row in rows.values()]
        self._study.play(list(rows.values()), goals, self._seed)
        for (base, mix), row in rows.items():
            self.tell(base, mix, row)
        return bool(rows)


def _rate(means: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(means[WIN], -20, 20)))


def _least(goal: Goal, means: Floats, measure: int) -> float:
    """How low a measure can be at this goal's win rate."""
    assert goal.target is not None
    on_target = np.sort(means[measure][np.abs(_rate(means) - goal.target) <= goal.tolerance])
    return math.expm1(on_target[:ENOUGH_MIXES][-1]) if len(on_target) else math.inf


def _cost(goal: Goal, means: Floats, doubts: Floats, barred: Floats, aims: int) -> Floats:
    assert goal.target is not None
    rate = _rate(means)
    off = 100 * np.abs(rate - goal.target)
    missed = np.maximum(off - 100 * (goal.tolerance + doubts[WIN] * rate * (1 - rate)), 0)
    cost = barred + PER_POINT_OFF * off + PER_POINT_MISSED * missed + MISSING * (missed > 0)
    for name, measure in _MEASURES.items():
        if (limit := goal.limits.get(name)) is not None:
            over = np.maximum(means[measure] - doubts[measure] - math.log1p(limit), 0)
            cost += PER_POINT_MISSED * over / LIKE_A_POINT + MISSING / 2 * (over > 0)
        elif measure in COMFORT:
            usual, dislike = COMFORT[measure]
            bar = max(math.log1p(usual), means[MINUTES, 0] if measure == MINUTES else 0)
            cost += dislike / aims * np.maximum(means[measure] - bar, 0)
    least = math.log1p(TOO_SHORT[0] * min(goal.max_minutes or math.inf, COMFORT[MINUTES][0]))
    return cost + TOO_SHORT[1] / aims * np.maximum(least - means[MINUTES], 0)
