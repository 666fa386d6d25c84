"""Setting rows against each other: which differ in one trait, and their paired difference."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from nwsim.engine.state import WIN
from nwsim.play.setups import Setup
from nwsim.stats import ALPHA, paired_interval
from nwsim.studies.rows import Row
from nwsim.studies.running import Study
from nwsim.studies.summary import RowFigures
from nwsim.views.names import box_name, policy_name
from nwsim.views.rows import party_text, short_names

EXAMPLES_KEPT = 3
MOST_GAMES_HELD = 20_000_000  # of all rows together, a byte each

BETTER, WORSE, EQUAL, UNDECIDED = "better", "worse", "equal", "undecided"

# What rows can be compared by, and the labels that go with each.
TRAITS = {"policy": ("policy",), "players": ("players", "heroes"), "variant": ("variant", "set")}


def comparable_groups(setups: Sequence[Setup], by: str) -> list[list[int]]:
    """The numbers of the set-ups, in groups that differ only in `by`."""
    groups: dict[object, list[int]] = {}
    for number, setup in enumerate(setups):
        party = setup.players, setup.heroes
        traits = {"policy": setup.team, "players": party, "variant": setup.sources}
        del traits[by]
        groups.setdefault(tuple(traits.values()), []).append(number)
    return [group for group in groups.values() if len(group) > 1]


def label_by(setup: Setup, by: str) -> str:
    if by == "players":
        return f"{setup.players}:{','.join(setup.heroes)}"
    return setup.team.name if by == "policy" else setup.variant


def side_text(rows: Sequence[RowFigures], number: int, by: str) -> str:
    if by == "players":
        return party_text(rows[number], rows)
    return policy_name(rows[number].policy) if by == "policy" else box_name(rows[number].variant)


def contexts(rows: Sequence[RowFigures], by: str) -> list[str]:
    """For each row, what stays the same in a comparison by this trait."""
    return short_names(rows, TRAITS[by])


class Gap(TypedDict):
    """The fields that every answer gives a difference."""

    difference: float
    ci_low: float
    ci_high: float


@dataclass
class Disagreements:
    """The games that one side won and the other did not."""

    count: int = 0
    examples: list[int] = field(default_factory=list)

    def add(self, happened: NDArray[np.bool_], first: int) -> None:
        numbers = first + np.flatnonzero(happened)
        self.count += len(numbers)
        self.examples += numbers[: EXAMPLES_KEPT - len(self.examples)].tolist()


@dataclass
class Difference:
    row: Row
    baseline: Row
    alpha: float = ALPHA  # the chance that the interval may miss
    gains: Disagreements = field(default_factory=Disagreements)
    losses: Disagreements = field(default_factory=Disagreements)

    @property
    def games(self) -> int:
        return self.row.tally.games

    @property
    def value(self) -> float:
        return (self.gains.count - self.losses.count) / self.games

    @property
    def interval(self) -> tuple[float, float]:
        return paired_interval(self.gains.count, self.losses.count, self.games, self.alpha)

    def gap(self) -> Gap:
        low, high = self.interval
        return {"difference": self.value, "ci_low": low, "ci_high": high}

    def verdict(self, margin: float) -> str:
        low, high = self.interval
        if low > 0 or high < 0:
            return BETTER if low > 0 else WORSE
        return EQUAL if max(-low, high) < margin else UNDECIDED


def play_paired(
    study: Study, differences: Sequence[Difference], goal: int, seed: int | None = None
) -> None:
    """Plays on until each has `goal` games. All must have played equally many so far."""
    rows = list(dict.fromkeys(row for each in differences for row in (each.baseline, each.row)))
    study.expect(rows, [goal] * len(rows))
    stride = max(MOST_GAMES_HELD // len(rows), 1)
    for first in range(rows[0].tally.games, goal, stride):
        parts: dict[Row, list[NDArray[np.bool_]]] = {row: [] for row in rows}
        for row, played in study.stream(rows, [min(first + stride, goal)] * len(rows), seed):
            parts[row].append(played.records["outcome"] == WIN)
        won = {row: np.concatenate(parts.pop(row)) for row in rows}
        for each in differences:
            each.gains.add(won[each.row] & ~won[each.baseline], first)
            each.losses.add(won[each.baseline] & ~won[each.row], first)
