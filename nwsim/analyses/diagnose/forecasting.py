"""The playing team's own chance to win, before each piece of luck in its games.

It is made as `expert`'s is, but with a head that is fitted to how this team's games ended.
"""

from dataclasses import dataclass
from typing import Annotated

from nwsim.ai.builtin.expert.estimate import (
    INPUTS,
    UNFITTED,
    forecast_at,
    forecast_for,
    is_hopeless,
    is_weighed,
    weigh,
)
from nwsim.ai.forecasting.heads import fitted_head
from nwsim.engine import events, state
from nwsim.engine.events import WatchedGame
from nwsim.engine.observing import Notes, Observer, latest_event, note_event, observer_code
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, Inline, Ints, bit
from nwsim.jit.structs import address_of

SAMPLE_EVERY = 37  # positions in a row say little more than one of them
# A row begins with the game's number within its chunk, the turn, and the luck that is due.
GAME, TURN, PHASE, CHANCE = range(4)


class _ForecastNotes(Notes):
    forecast: int  # its address
    game: int
    lucks: int  # in this game so far
    is_sampling: int
    lives: Annotated[Ints, Inline(state.MAX_HEROES)]  # as the latest ability fired


def _forecast(game: WatchedGame, box: Tables, notes: _ForecastNotes) -> int:
    if latest_event(game) == events.FIRED:
        for hero in range(game.heroes):
            notes.lives[hero] = game.lives[hero]
        return 0
    if latest_event(game) != events.MOVED:
        note_event(game, box, notes)
        noted = notes.events_noted - 1
        if latest_event(game) == events.WOUNDED and noted < len(notes.events):
            hero = notes.events[noted, 2]  # it is noted with the lives lost, and with its own space
            notes.events[noted, 3] = notes.lives[hero] - game.lives[hero]
            notes.events[noted, 5] = game.position[hero]
        if latest_event(game) == events.ENDED:
            notes.game, notes.lucks = notes.game + 1, 0
        return 0
    if not is_weighed(game):
        return 0
    notes.lucks += 1
    if notes.is_sampling and (notes.lucks % SAMPLE_EVERY != 1 or is_hopeless(game, box)):
        return 0
    row, forecast = notes.rows_noted, forecast_at(notes.forecast)
    notes.rows_noted += 1
    if row >= len(notes.rows):
        return 0
    notes.rows[row, GAME], notes.rows[row, TURN] = notes.game, game.turns
    notes.rows[row, PHASE], notes.rows[row, CHANCE] = game.phase, weigh(game, box, forecast)
    for item in range(INPUTS if notes.is_sampling else 0):
        notes.rows[row, CHANCE + item] = forecast.inputs[item]
    return 0


@dataclass(frozen=True)
class Forecaster(Observer):
    """Notes throws, lost lives and endings. Without weights, its own rows sample the features."""

    weights: tuple[float, ...] = ()

    CODE = observer_code(_forecast, _ForecastNotes)
    EVENTS = sum(map(bit, (events.MOVED, events.THREW, events.LOST_LIFE, events.ENDED)))
    EVENTS |= bit(events.FIRED) | bit(events.WOUNDED)

    def notes_for(self, box: Tables) -> tuple[Notes, int]:
        notes, forecast = _ForecastNotes(), forecast_for(box, self.weights or UNFITTED, effort=0)
        vars(notes)["kept"] = forecast
        notes.forecast, notes.is_sampling = address_of(forecast), not self.weights
        return notes, CHANCE + (1 if self.weights else INPUTS)


def fitted_weights(features: Floats, won: Ints) -> tuple[float, ...]:
    return fitted_head(features, won.astype(float))
