"""The lanes of `VectorGames` that one thread steps, and a team that is asked about them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.policy import Team
from nwsim.ai.seating import Seating, compile_team
from nwsim.engine.driver import Driver
from nwsim.engine.legality import MOST_ACTIONS
from nwsim.engine.lockstep import Lanes, ask_lanes, step_lanes
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.language import tr


class Share:
    def __init__(self, lanes: Lanes, box: Tables, team: Team, own_roles: list[int]) -> None:
        self.lanes, self.box = lanes, box
        self.games = np.zeros((lanes.end - lanes.first, Game.WORDS), np.int64)
        self.first_game = Game(self.games[0])
        self._seating = Seating(team, box, len(self.games), own_roles)
        lanes.listed = np.zeros(MOST_ACTIONS, np.int64)

    def step(self) -> None:
        with self._seating.blame(partial(self.where, self._seating)):
            step_lanes(self.first_game, self.box, self._seating.driver, self.lanes)

    def where(self, seating: Seating) -> tuple[Game, Driver, str]:
        lanes = self.lanes
        row = lanes.lane - lanes.first
        which = tr(
            "seed {seed}, game {number}",
            seed=lanes.seed,
            number=lanes.game_numbers[lanes.lane],
        )
        return Game(self.games[row]), Driver(seating.drivers[row]), which

    def saved(self) -> Any:
        return self.games, self._seating.saved()

    def restore(self, saved: Any, seed: int) -> None:
        self.games[:], self.lanes.seed, self.lanes.lane = saved[0], seed, self.lanes.first
        self._seating.restore(saved[1])


class AskedLanes:
    """A whole team, seated once more at every lane."""

    def __init__(self, team: Team, shares: Sequence[Share]) -> None:
        compile_team(team)
        ask_lanes.load()
        self.team, self.is_current = team, False
        self.answers = np.full((shares[-1].lanes.end, 2), -1)
        self._seatings = {share: Seating(team, share.box, len(share.games)) for share in shares}

    def ask(self, share: Share) -> None:
        seating = self._seatings[share]
        with seating.blame(partial(share.where, seating)):
            ask_lanes(
                share.first_game, share.box, seating.driver, share.lanes, Game(), self.answers
            )

    def saved(self) -> Any:
        return (
            self.team,
            self.is_current,
            self.answers,
            [s.saved() for s in self._seatings.values()],
        )

    @classmethod
    def restored(cls, saved: Any, shares: Sequence[Share]) -> Self:
        asked = cls(compiled(saved[0]), shares)
        _, asked.is_current, asked.answers[:], seatings = saved
        for seating, each in zip(asked._seatings.values(), seatings, strict=True):
            seating.restore(each)
        return asked
