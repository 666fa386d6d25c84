"""What `expert` makes of a position, whoever has played up to it."""

from statistics import fmean

from nwsim.ai.builtin.expert.estimate import estimate_chance
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine.positions import GameState
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables

SETTLINGS = 6


class Estimator:
    """The chance to win if `expert` plays on. Each thread needs its own."""

    def __init__(self, tables: Tables, learned: bytes = b"") -> None:
        self._tables, self._search = tables, SearchState()
        self._search._prepare(tables, learned)
        self._known: dict[GameState, float] = {}

    def chance(self, game: Game) -> float:
        """For any game that is paused or over. While the opening cards are dealt, it raises."""
        return float(estimate_chance(game, self._tables, self._search))

    def of(self, position: GameState) -> float:
        """The mean over a few ways in which what is unknown may be."""
        if position not in self._known:
            games = map(position.settled, range(SETTLINGS))
            self._known[position] = fmean(map(self.chance, games))
        return self._known[position]
