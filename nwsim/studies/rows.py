"""A row: one set-up, what is kept of its games, and the figures that follow from that."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np

from nwsim.box.components import HEROES, POWERS
from nwsim.engine.measures import EXPERIENCE
from nwsim.engine.state import OUTCOMES, WIN
from nwsim.engine.watching import Sums, added, padded
from nwsim.jit import Ints
from nwsim.play.chunks import Played
from nwsim.play.setups import Setup
from nwsim.stats import wilson
from nwsim.studies.experience import Distributions, has_experience, pace_of
from nwsim.studies.summary import Course, Detail, Labels, RowFigures

STORE_BYTES_IN_MEMORY = 32_000_000
Place = tuple[int, int, np.dtype[np.void]]  # in a `RecordStore`: the start, the size and the type


@dataclass
class Tally:
    """Running totals of a row's games. Python's integers, so that nothing overflows."""

    outcomes: list[int] = field(default_factory=lambda: [0] * len(OUTCOMES))
    totals: dict[str, int] = field(default_factory=dict)  # of the other measures
    sums: Sums | None = None  # if the games are watched
    distributions: Distributions | None = None  # if they are wanted, and all games have them

    def add(self, records: Ints, sums: Sums | None = None) -> None:
        endings = np.bincount(records["outcome"], minlength=len(OUTCOMES)).tolist()
        outcomes = [old + new for old, new in zip(self.outcomes, endings, strict=True)]
        totals = {
            name: self.totals.get(name, 0) + int(records[name].sum(dtype=np.int64))
            for name in records.dtype.names or ()
            if name not in ("outcome", *EXPERIENCE)
        }
        summed = added(self.sums, sums)
        if summed:  # a sweep holds those of thousands of rows
            summed = {
                name: each.astype(np.min_scalar_type(each.max())) for name, each in summed.items()
            }
        spread = self.distributions
        spread = spread.with_games(records) if spread and has_experience(records) else None
        # One assignment, so that Ctrl-C cannot leave them at odds.
        self.outcomes, self.totals, self.sums, self.distributions = outcomes, totals, summed, spread

    def figures(
        self, labels: Labels, arguments: str | None, with_experience: bool = False
    ) -> RowFigures:
        spread = self.distributions if with_experience else None
        means = {name: total / self.games for name, total in self.totals.items()}
        return RowFigures(
            **msgspec.structs.asdict(labels),
            games=self.games,
            wins=self.wins,
            win_rate=self.win_rate,
            ci_low=self.interval[0],
            ci_high=self.interval[1],
            mean_turns=means.pop("turns"),
            mean_monsters_defeated=means.pop("monsters_defeated"),
            outcomes=dict(zip(OUTCOMES, self.outcomes, strict=True)),
            arguments=arguments,
            means=means,
            experience=spread.experience() if spread else None,
            pace=spread.pace if spread else None,
        )

    @property
    def games(self) -> int:
        return sum(self.outcomes)

    @property
    def wins(self) -> int:
        return self.outcomes[WIN]

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.wins, self.games)


class RecordStore:
    """Holds the records of games, in a temporary file once there are many."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(STORE_BYTES_IN_MEMORY)  # noqa: SIM115

    def put(self, records: Ints) -> Place:
        return self._file.seek(0, 2), self._file.write(records.tobytes()), records.dtype

    def get(self, start: int, size: int, record: np.dtype[np.void]) -> Ints:
        self._file.seek(start)
        return np.frombuffer(self._file.read(size), record)

    def __del__(self) -> None:
        self._file.close()


class Row:
    def __init__(
        self,
        setup: Setup,
        store: RecordStore | None = None,
        watched: bool = False,
        shows_experience: bool = False,
    ) -> None:
        self.setup, self.watched, self.shows_experience = setup, watched, shows_experience
        self.tally = Tally()
        if watched or shows_experience:
            self.tally.distributions = Distributions(pace_of(setup.box))
        self._store = store
        self._places: list[Place] = []

    def add(self, played: Played) -> None:
        self.tally.add(played.records, played.sums)
        if self._store:
            self._places.append(self._store.put(played.records))

    def records(self) -> Iterator[Ints]:
        """Those of all its games, in order and in pieces."""
        if self._store:
            yield from (self._store.get(*place) for place in self._places)

    def figures(self) -> RowFigures:
        return self.tally.figures(
            labels_of(self.setup), self.setup.arguments, self.shows_experience
        )


def labels_of(setup: Setup) -> Labels:
    return Labels(**setup.labels())


def equal_rows(rows: Sequence[Row]) -> list[list[int]]:
    """The keys are large, so they are kept only for the rows whose hashes meet."""
    hashes = [hash(without_names(row.setup)) for row in rows]
    times, groups = Counter(hashes), dict[object, list[int]]()
    for number, row in enumerate(rows):
        if times[hashes[number]] > 1:
            groups.setdefault(without_names(row.setup), []).append(number)
    return [group for group in groups.values() if len(group) > 1]


def without_names(setup: Setup) -> object:
    """Equal for two set-ups that are the same game, but for names: of heroes, powers or teams."""
    values = dict(setup.box.values)
    absent = [hero for hero in HEROES if hero not in setup.heroes]
    everyone = setup.box.heroes
    own = [values.pop(f"heroes.{h}.power") for h in (*setup.heroes, *absent) if h in HEROES]
    order = list(dict.fromkeys([*own, *POWERS, "blank"]))
    dice = {hero: values.pop(f"heroes.{hero}.dice") for hero in everyone}
    extra_lives = {hero: values.pop(f"heroes.{hero}.extra_lives", 0) for hero in everyone}
    is_named = any(each.hero for each in setup.box.abilities) or everyone != HEROES
    if not absent:
        del values["monsters.blanks_per_absent_hero"]
    return (
        is_named and setup.heroes,
        tuple(map(setup.team.of, setup.heroes)),
        tuple(extra_lives[hero] for hero in setup.heroes),
        tuple(order.index(power) for power in own),
        tuple(tuple(tuple(map(order.index, die)) for die in dice[hero]) for hero in setup.heroes),
        tuple(
            values.pop(f"{table}.{power}") for table in ("tokens", "cards") for power in order[:-1]
        ),
        tuple(sorted(values.items())),
        setup.start and (setup.start.identity(), *own),  # a position names its powers
    )


def detail_of(tallied: tuple[int, Tally, Sequence[str], Sequence[str]]) -> Detail:
    """From a row's number, the tally of its watched games, its heroes and its cards."""
    row, tally, heroes, cards = tallied
    sums, games, spread = tally.sums or {}, tally.games, tally.distributions

    def by_turn(name: str) -> list[float]:
        return (padded(sums[name], 1 + len(running))[1:] / running).round(3).tolist()

    running = sums["course_games"][1:]
    return Detail(
        row=row,
        close_wins=sums["close_wins"].item(),
        deaths_by_skull=sums["deaths_by_skull"].item(),
        deaths_by_ability=int(np.sum(sums.get("deaths_by_ability", 0))),
        cards=_means(sums, "card_", cards, games),
        heroes=_means(sums, "hero_", heroes, games),
        course=Course(running.tolist(), by_turn("course_lives"), by_turn("course_pile")),
        lengths=dict(zip(OUTCOMES, sums["lengths"].T.tolist(), strict=True)),
        wins_by_lives=np.trim_zeros(sums["wins_by_lives"], "b").tolist(),
        wins_by_pile=np.trim_zeros(sums["wins_by_pile"], "b").tolist(),
        distributions=spread.by_ending() if spread else {},
        pace=spread.pace if spread else None,
    )


def _means(
    sums: Sums, prefix: str, names: Sequence[str], games: int
) -> dict[str, dict[str, float]]:
    columns = {
        name.removeprefix(prefix): (padded(totals, len(names)) / games).tolist()
        for name, totals in sums.items()
        if name.startswith(prefix)
    }
    return {
        name: {column: means[number] for column, means in columns.items()}
        for number, name in enumerate(names)
    }


def loss_causes(row: RowFigures, detail: Detail) -> dict[str, int]:
    """How many games did not end in a win, by cause."""
    others = row.outcomes["all_dead"] - detail.deaths_by_skull - detail.deaths_by_ability
    has_missed = any(means["lives_to_misses"] for means in detail.heroes.values())
    return {
        "miss": others if has_missed else 0,
        "skull": detail.deaths_by_skull,
        "ability": detail.deaths_by_ability,
        "pile": row.outcomes["out_of_cards"],
        "no lives": 0 if has_missed else others,
        "stalled": row.outcomes["stalled"],
    }


def share_of_work(detail: Detail) -> dict[str, float]:
    """Each hero's part of the tokens removed, by its dice and by cards from its hand."""
    work = {
        hero: means["tokens_by_dice"] + means["tokens_by_cards"]
        for hero, means in detail.heroes.items()
    }
    return {hero: tokens / (sum(work.values()) or 1) for hero, tokens in work.items()}


def length_quantile(detail: Detail, share: float) -> int:
    played = np.cumsum(np.sum(list(detail.lengths.values()), axis=0))
    return int(np.searchsorted(played, share * played[-1]))
