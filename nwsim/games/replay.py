"""One game of a run, played once more with its log on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nwsim.ai.policy import Policy, Team
from nwsim.box.spelling import plain_key
from nwsim.engine.actions import DEFER
from nwsim.engine.state import OUTCOMES
from nwsim.errors import InputError, Option, unknown
from nwsim.games.events import Event, named_events
from nwsim.games.forecasts import Forecaster
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import Setup
from nwsim.play.workers import Workers
from nwsim.quantities import MAX_GAMES, read_count


class NoSuchGame(LookupError):
    """None of the games searched ended in the way that was asked for."""


def read_game(game: object, games: int | None) -> int:
    number = 0 if game is None else read_count(Option("game"), game, 0, MAX_GAMES - 1)
    if games is not None and number >= games:
        raise InputError(
            f"a run of {Option('games')} {games} has no game {number}. "
            f"Games count from 0, so its last is {games - 1}.",
            Option("game"),
        )
    return number


def read_outcome(outcome: object) -> str:
    name = plain_key(str(outcome))
    if name not in OUTCOMES:
        raise InputError(unknown("outcome", outcome, OUTCOMES), Option("find"))
    return name


def find_game(setup: Setup, workers: Workers, seed: int, outcome: str, games: range) -> int:
    """The first of these games to end in this way."""
    workers.progress.expect(len(games))
    first = games.start
    for _, played in workers.play([chunk_of(setup, seed, games.start, games.stop)]):
        found = np.flatnonzero(played.records["outcome"] == OUTCOMES.index(outcome))
        if found.size:
            return first + int(found[0])
        first += len(played.records)
    raise NoSuchGame(
        f"none of games {games.start:,} to {games.stop - 1:,} of seed {seed} ends in {outcome!r}. "
        f"Search further with a larger {Option('games')}, or try another {Option('policy')} or box."
    )


class PlayedGame:
    def __init__(self, setup: Setup, seed: int, game: int, estimate: bool = False) -> None:
        log = play_chunk(replace(chunk_of(setup, seed, game, game + 1), watched=True)).log
        assert log is not None
        self._setup, self._log = setup, log
        self.seed, self.game, self.assumed = seed, game, setup.box.assumed
        self.events: list[Event] = named_events(log, setup.box, setup.heroes)
        self.outcome: str = self.events[-1]["outcome"]
        if estimate:
            turns = (event for event in self.events if event["type"] == "turn")
            for event, chance in zip(turns, Forecaster(setup).win_chances(log), strict=True):
                event["win_chance"] = float(chance)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no code. Of the team it needs only the name and the options forgone."""
        team = self._setup.team
        policies = tuple(
            Policy(each.name, _NoCode(team.forgone_by(role)), each.games)
            for role, each in enumerate(team.policies)
        )
        return vars(self) | {"_setup": replace(self._setup, team=Team(team.name, policies))}


@dataclass(frozen=True)
class _NoCode:
    forgone: int

    def __call__(self, game: object, box: object, memory: object) -> int:
        return DEFER
