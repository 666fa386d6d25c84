"""What `expert` makes of a position, whoever has played up to it."""

from statistics import fmean

from nwsim.ai.builtin.expert.estimate import estimate_chance
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine import state
from nwsim.engine.positions import GameState
from nwsim.engine.starts import unknowns_in
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables

# What a change in the estimate is put down to, by the phase in which luck falls.
SOURCES = {
    state.ROLLING: "step_die",
    state.THROWING: "power_dice",
    state.DRAWING: "cards",
    state.BURNING: "cards",
    state.TURNING_UP: "monsters",
    state.SHOWING_TOKEN: "monsters",
}


class Estimator:
    """The chance to win if `expert` plays on. Each thread needs its own."""

    def __init__(self, tables: Tables, learned: bytes = b"", guesses: int = 6) -> None:
        self._tables, self._search, self._guesses = tables, SearchState(), guesses
        self._search._prepare(tables, learned)
        self._known: dict[bytes, float] = {}

    def chance(self, game: Game) -> float:
        """For any game that is paused or over. While the opening cards are dealt, it raises."""
        return float(estimate_chance(game, self._tables, self._search))

    def of(self, position: GameState) -> float:
        """The mean over some guesses at what the position leaves unknown."""
        position = position.past_quiet()  # that is no luck, and must not look like it
        if position.key not in self._known:
            guesses = range(self._guesses if any(unknowns_in(position)) else 1)
            self._known[position.key] = fmean(self.chance(position.settled(n)) for n in guesses)
        return self._known[position.key]
