"""Watching `expert` play: what it tends to do, and how its forecasts come true."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nwsim.box.components import POWERS
from nwsim.engine.state import WIN
from nwsim.games.events import Event, named_events
from nwsim.games.forecasts import Forecaster
from nwsim.games.pieces import Pieces
from nwsim.jit import Floats, Ints
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import Setup

EDGES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.97, 1.0)
LATE = 10  # cards in the pile


class Band(NamedTuple):
    """The turns whose forecast lay between two edges."""

    low: float
    high: float
    turns: int
    forecast: float  # their mean
    won: float
    error: float  # the largest standard error that `won` can have if the forecasts are right


def watched_games(setup: Setup, seed: int, games: int) -> Iterator[tuple[Ints, bool]]:
    """The log of each, and whether it was won."""
    for game in range(games):
        played = play_chunk(replace(chunk_of(setup, seed, game, game + 1), watched=True))
        yield played.log, played.records["outcome"][0] == WIN


def calibration(setup: Setup, seed: int, games: int) -> list[Band]:
    forecaster, bands = Forecaster(setup), len(EDGES) - 1
    turns, forecasts, wins = np.zeros((3, games, bands))
    for game, (log, won) in enumerate(watched_games(setup, seed, games)):
        chances = forecaster.win_chances(log)
        band = np.digitize(chances, EDGES[1:-1])
        turns[game] = np.bincount(band, minlength=bands)
        forecasts[game] = np.bincount(band, chances, minlength=bands)
        wins[game] = won * turns[game]
    return [
        _band(EDGES[n], EDGES[n + 1], turns[:, n], forecasts[:, n], wins[:, n])
        for n in range(bands)
        if turns[:, n].any()
    ]


def _band(low: float, high: float, turns: Floats, forecasts: Floats, wins: Floats) -> Band:
    total = turns.sum()
    # As if all turns of a game stood or fell together. The spread of the wins themselves would
    # make a band without any look certain.
    error = np.sqrt((forecasts * (turns - forecasts)).sum()) / total
    return Band(low, high, int(total), forecasts.sum() / total, wins.sum() / total, error)


class Tendencies:
    """Counts of what a team does, each under a name such as ("bandage", "needed")."""

    def __init__(self, setup: Setup, seed: int, games: int) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        self.left_by_pile: dict[int, list[int]] = defaultdict(list)  # locations, in games won
        for log, won in watched_games(setup, seed, games):
            pieces, self._missed = Pieces(setup.box, setup.heroes), False
            for event in named_events(log, setup.box, setup.heroes):
                self._note(event, pieces)
                pieces.apply(event)
                if won and event["type"] == "draw":
                    left = len(pieces.face_down) + len(pieces.monsters)
                    self.left_by_pile[pieces.pile].append(left)

    def share(self, what: str, *kinds: str) -> float:
        everything = sum(count for (name, _), count in self.counts.items() if name == what)
        return sum(self.counts[what, kind] for kind in kinds) / everything

    def _note(self, event: Event, pieces: Pieces) -> None:
        kind, card = event["type"], event.get("card")
        if kind == "throw":
            tokens = pieces.monsters[event["location"]]
            self._missed = not set(tokens) & set(event["faces"])
            if len(tokens) == 1:
                is_covered = any(tokens[0] in hand for hand in pieces.hands.values())
                when = "late" if pieces.pile <= LATE else "early"
                self.counts[
                    f"{when} throw at a last token", "covered" if is_covered else "other"
                ] += 1
        elif kind == "discard":
            self.counts["discard", "power" if card in POWERS else card] += 1
        elif kind == "play" and card == "bandage":
            is_spare = len(pieces.hands[event["holder"]]) > pieces.box["rules.hand_limit"]
            is_needed = pieces.lives[event["hero"]] == 0 or sum(pieces.lives.values()) == 1
            if is_spare:
                self.counts[card, "spare"] += 1
            else:
                self.counts[card, "needed" if is_needed else "other"] += 1
        elif kind == "play" and card in POWERS:
            self.counts["power card", "after a miss" if self._missed else "other"] += 1
            self._missed = False
        elif kind == "play" and card == "nightwatch":
            self.counts[card, f"on {len(pieces.monsters[event['location']])}"] += 1
            self.counts["nightwatch moment", "late" if pieces.pile <= LATE else "early"] += 1
