"""Running totals of a set-up's games. Python's integers, so that nothing overflows."""

from dataclasses import dataclass, field

import numpy as np

from nwsim.engine.jit import Ints
from nwsim.engine.loop import MONSTERS_DEFEATED, OUTCOME, TURNS
from nwsim.engine.state import OUTCOMES, WIN
from nwsim.stats import wilson


@dataclass
class Tally:
    outcomes: list[int] = field(default_factory=lambda: [0] * len(OUTCOMES))
    turns: int = 0
    monsters_defeated: int = 0

    def add(self, records: Ints) -> None:
        for outcome, count in enumerate(np.bincount(records[:, OUTCOME]).tolist()):
            self.outcomes[outcome] += count
        self.turns += int(records[:, TURNS].sum(dtype=np.int64))
        self.monsters_defeated += int(records[:, MONSTERS_DEFEATED].sum(dtype=np.int64))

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
