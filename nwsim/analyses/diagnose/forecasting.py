"""The playing team's own chance to win, before each piece of luck in its games.

`expert`'s network sums a position up. A logistic regression, fitted to how the team's own games
ended, turns that and the position's features into the chance of this team.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from nwsim.ai.builtin.expert.estimate import HEAD_RANGE, describe_for_head
from nwsim.ai.builtin.expert.layers import TEAM_FEATURES, TEAM_IN
from nwsim.ai.builtin.expert.network import chance_from
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine import events, state
from nwsim.engine.events import WatchedGame
from nwsim.engine.observing import Notes, Observer, latest_event, note_event, observer_code
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, Inline, Ints, bit
from nwsim.jit.pointers import struct_finder
from nwsim.jit.structs import address_of

FEATURES = 3 + TEAM_FEATURES
SAMPLE_EVERY = 37  # positions in a row say little more than one of them
RIDGE, STEPS = 3.0, 12
# A row begins with the game's number within its chunk, the turn, and the luck that is due.
GAME, TURN, PHASE, CHANCE = range(4)
_search_at = struct_finder(SearchState)


class _ForecastNotes(Notes):
    search: int  # its address
    game: int
    lucks: int  # in this game so far
    is_sampling: int
    lives: Annotated[Ints, Inline(state.MAX_HEROES)]  # as the latest ability fired
    weights: Annotated[Floats, Inline(FEATURES, dtype=np.float64)]
    features: Annotated[Floats, Inline(FEATURES, dtype=np.float64)]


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
    is_known = game.phase >= state.ROLLING and game.phase != state.SHOWING_TOKEN
    if not is_known or game.moment == state.SET_UP:
        return 0
    notes.lucks += 1
    if notes.is_sampling and notes.lucks % SAMPLE_EVERY != 1:
        return 0
    row, search, features = notes.rows_noted, _search_at(notes.search), notes.features
    notes.rows_noted += 1
    if row >= len(notes.rows):
        return 0
    log_odds = min(max(describe_for_head(game, box, search), -HEAD_RANGE), HEAD_RANGE)
    features[0], features[1], features[2] = 1.0, log_odds, abs(log_odds)
    for feature in range(TEAM_FEATURES):
        features[3 + feature] = search._activations[TEAM_IN + feature]
    notes.rows[row, GAME], notes.rows[row, TURN] = notes.game, game.turns
    notes.rows[row, PHASE], own = game.phase, 0.0
    for feature in range(FEATURES):
        own += notes.weights[feature] * features[feature]
        if notes.is_sampling:
            notes.rows[row, CHANCE + feature] = features[feature]
    if not notes.is_sampling:
        notes.rows[row, CHANCE] = chance_from(own)
    return 0


@dataclass(frozen=True)
class Forecaster(Observer):
    """Notes throws, lost lives and endings. Without weights, its own rows sample the features."""

    weights: tuple[float, ...] = ()

    CODE = observer_code(_forecast, _ForecastNotes)
    EVENTS = sum(map(bit, (events.MOVED, events.THREW, events.LOST_LIFE, events.ENDED)))
    EVENTS |= bit(events.FIRED) | bit(events.WOUNDED)

    def notes_for(self, box: Tables) -> tuple[Notes, int]:
        notes, search = _ForecastNotes(), SearchState()
        search.effort = 0
        search._prepare(box, b"")
        vars(notes)["kept"] = search
        notes.search, notes.is_sampling = address_of(search), not self.weights
        notes.weights[: len(self.weights)] = self.weights
        return notes, CHANCE + (1 if self.weights else FEATURES)


def fitted_weights(features: Floats, won: Ints) -> tuple[float, ...]:
    """Logistic regression by Newton's method, with a ridge on all but the constant."""
    features, weights = features.astype(np.float64), np.zeros(FEATURES)
    ridge = np.diag([1e-3] + [RIDGE] * (FEATURES - 1))
    for _ in range(STEPS):
        chances = (1 + np.tanh(features @ weights / 2)) / 2
        slope = features.T @ (won - chances) - ridge @ weights
        step = np.linalg.solve((features.T * (chances * (1 - chances))) @ features + ridge, slope)
        weights += step
        if np.abs(step).max() < 1e-3:
            break
    return tuple(weights.round(6).tolist())
