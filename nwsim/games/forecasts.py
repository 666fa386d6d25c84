"""What `expert` makes of a game that was played, by any team."""

import numpy as np

from nwsim.ai.builtin.expert.estimate import estimate_chance
from nwsim.ai.builtin.expert.search import forecast
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine import events
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables, tables_for
from nwsim.jit import Floats, Ints
from nwsim.play.setups import Setup

# The network learns from the plan that it rates best, whose error is more often up than down. So
# its odds are too high. With new weights, fit this again: see training/README.md.
ODDS_KEPT = 0.8


class Estimator:
    """The chance to win if `expert` plays on. Each thread needs its own."""

    def __init__(self, tables: Tables, learned: bytes = b"") -> None:
        self._tables, self._search = tables, SearchState()
        self._search._prepare(tables, learned)

    def chance(self, game: Game) -> float:
        """For any game that is paused or over. While the opening cards are dealt, it raises."""
        return float(estimate_chance(game, self._tables, self._search))


class Forecaster:
    """It uses the team's own weights if it has been tuned."""

    def __init__(self, setup: Setup) -> None:
        self._box, self._search, self._start = (
            tables_for(setup.box, setup.heroes),
            SearchState(),
            Game(),
        )
        self._search._prepare(self._box, setup.team.learned)
        set_table(self._start, self._box, setup.team.forgone)

    def win_chances(self, log: Ints) -> Floats:
        """As each turn begins, from the first, if `expert` were to play on."""
        by_turn = np.zeros(np.count_nonzero(log[:, 0] == events.TURN_BEGAN) + 1)
        moves = np.ascontiguousarray(log[log[:, 0] == events.MOVED, 3])
        forecast(self._start, self._box, self._search, moves, by_turn)
        kept = by_turn[1:] * ODDS_KEPT
        return kept / (kept + 1 - by_turn[1:])
