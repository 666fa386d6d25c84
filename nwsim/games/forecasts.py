"""What `expert` makes of a position, whoever has played up to it."""

from functools import cached_property
from statistics import fmean

from nwsim.ai.builtin.expert.estimate import Forecast, estimate_chance, forecast_for
from nwsim.ai.forecasting import fit_for
from nwsim.ai.forecasting.fitting import Fit
from nwsim.engine import state
from nwsim.engine.positions import GameState
from nwsim.engine.starts import unknowns_in
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.play.workers import Workers

# What a change in the estimate is put down to, by the phase in which luck falls.
SOURCES = {
    state.ROLLING: "step_die",
    state.THROWING: "power_dice",
    state.DRAWING: "cards",
    state.BURNING: "cards",
    state.TURNING_UP: "monsters",
    state.SHOWING_TOKEN: "monsters",
}


def fit_with(workers: Workers, tables: Tables, learned: bytes = b"") -> Fit:
    """If the box has no fit yet, its games count as progress, and can be cancelled."""
    progress, expected, done = workers.progress, 0, 0

    def report(games: int, share: float) -> None:
        nonlocal expected, done
        workers.check_cancelled()
        if games > done:
            progress.expect((likely := round(games / share)) - expected)
            progress.advance(games - done)
            expected, done = likely, games

    fit = fit_for(tables, learned, progress.notice, report)
    if expected != done:  # it was sure enough sooner
        progress.expect(done - expected)
    return fit


class Estimator:
    """The chance to win if `expert` plays on. Each thread needs its own."""

    def __init__(self, tables: Tables, learned: bytes = b"", guesses: int = 6) -> None:
        self._tables, self._learned, self._guesses = tables, learned, guesses
        self._known: dict[bytes, float] = {}

    @cached_property
    def _forecast(self) -> Forecast:
        return forecast_for(self._tables, fit_for(self._tables, self._learned).head, self._learned)

    def chance(self, game: Game) -> float:
        """For any game that is paused or over. While the opening cards are dealt, it raises."""
        return float(estimate_chance(game, self._tables, self._forecast))

    def of(self, position: GameState) -> float:
        """The mean over some guesses at what the position leaves unknown."""
        position = position.past_quiet()  # that is no luck, and must not look like it
        if position.key not in self._known:
            is_open = any(unknowns_in(position))
            guesses = range(self._guesses if is_open else 1)
            chances = [self.chance(position.settled(n)) for n in guesses]
            if is_open and fmean(chances) in (0, 1):  # certain only if it holds whatever is left
                chances.append(self.chance(position.game))
            self._known[position.key] = fmean(chances)
        return self._known[position.key]
