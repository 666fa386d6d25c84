"""Running totals of a set-up's games. Python's integers, so that nothing overflows."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nwsim.engine.loop import MONSTERS_DEFEATED, OUTCOME, TURNS
from nwsim.engine.state import OUTCOMES, WIN
from nwsim.jit import Ints
from nwsim.stats import wilson


@dataclass
class Tally:
    outcomes: list[int] = field(default_factory=lambda: [0] * len(OUTCOMES))
    turns: int = 0
    monsters_defeated: int = 0
    counts: Ints | None = None  # if the games are watched: the words of a `watching.Counts`

    def add(self, records: Ints, counts: Ints | None = None) -> None:
        endings = np.bincount(records[:, OUTCOME], minlength=len(OUTCOMES)).tolist()
        # One assignment, so that Ctrl-C cannot leave the totals at odds.
        self.outcomes, self.turns, self.monsters_defeated, self.counts = (
            [old + new for old, new in zip(self.outcomes, endings, strict=True)],
            self.turns + int(records[:, TURNS].sum(dtype=np.int64)),
            self.monsters_defeated + int(records[:, MONSTERS_DEFEATED].sum(dtype=np.int64)),
            counts if self.counts is None or counts is None else self.counts + counts,
        )

    def figures(self) -> dict[str, Any]:
        """As in a row of the JSON."""
        return {
            "games": self.games,
            "wins": self.wins,
            "win_rate": self.win_rate,
            "ci_low": self.interval[0],
            "ci_high": self.interval[1],
            "mean_turns": self.turns / self.games,
            "mean_monsters_defeated": self.monsters_defeated / self.games,
            "outcomes": dict(zip(OUTCOMES, self.outcomes, strict=True)),
        }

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
