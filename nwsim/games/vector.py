"""Many games in step, for agents that decide in batches."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nwsim.ai.catalogue import DEFAULT_TEAM
from nwsim.ai.policy import Team
from nwsim.ai.seating import Seating
from nwsim.ai.teams import TeamSource
from nwsim.box.board import board_of
from nwsim.box.layers import Settings
from nwsim.box.variants import VariantSource
from nwsim.engine import lockstep
from nwsim.engine.actions import describe
from nwsim.engine.driver import Driver
from nwsim.engine.legality import MOST_ACTIONS, action_table
from nwsim.engine.lockstep import Lanes, step_lanes
from nwsim.engine.observation import observation_names
from nwsim.engine.state import ROLES, STALLED, WIN, Game
from nwsim.engine.tables import Tables, tables_for
from nwsim.errors import InputError, unknown
from nwsim.jit import read_only
from nwsim.play.setups import BoxSource, Heroes, plan_setups, without_plain_box
from nwsim.play.workers import read_jobs
from nwsim.quantities import read_count, read_seed

MAX_LANES = 1_000_000
LEAST_LANES_A_THREAD = 512  # fewer are done before another thread wakes


class Step(NamedTuple):
    """One row for each lane. Where a game has just ended, the first four show the next game."""

    observations: NDArray[np.int16]
    masks: NDArray[np.bool_]  # the legal actions
    roles: NDArray[np.int64]  # who is asked: 0 movement, 1 crossroads, 2 sharing, -1 nobody
    games: NDArray[np.int64]  # the game's number, as `simulate` counts with this seed
    rewards: NDArray[np.float32]  # 1 for the step that won, otherwise 0
    terminated: NDArray[np.bool_]  # the step won or lost a game
    truncated: NDArray[np.bool_]  # the game stalled


class _Share:
    """The lanes that one thread steps."""

    def __init__(self, lanes: Lanes, box: Tables, team: Team, own_roles: list[int]) -> None:
        self.lanes, self._box = lanes, box
        self.games = np.zeros((lanes.end - lanes.first, Game.WORDS), np.int64)
        self._first_game = Game(self.games[0])
        self._seating = Seating(team, box, len(self.games), own_roles)
        lanes.listed = np.zeros(MOST_ACTIONS, np.int64)

    def step(self) -> None:
        with self._seating.blame(self._where):
            step_lanes(self._first_game, self._box, self._seating.driver, self.lanes)

    def _where(self) -> tuple[Game, Driver, str]:
        lanes = self.lanes
        row = lanes.lane - lanes.first
        which = f"seed {lanes.seed}, game {lanes.game_numbers[lanes.lane]}"
        return Game(self.games[row]), Driver(self._seating.drivers[row]), which


class VectorGames:
    """Steps many games at once. The caller plays `roles`, and `policy` plays the others.

    `action_names` and `observation_names` say what the columns of the arrays are.
    The other arguments are those of `simulate`, for one player count.
    """

    _SHOWS_ENDINGS = False

    def __init__(
        self,
        count: int,
        *,
        roles: str | Iterable[str] = ROLES,
        policy: TeamSource = DEFAULT_TEAM,
        players: int | None = None,
        heroes: Heroes = None,
        box: BoxSource = None,
        variant: VariantSource | None = None,
        set: Settings | None = None,
        seed: int | None = None,
        jobs: int | None = None,
    ) -> None:
        self.count = read_count("count", count, 1, MAX_LANES)
        self._seed = read_seed(seed)
        own_roles = _role_numbers(roles)
        players = 3 if players is None and not heroes else players
        setups = without_plain_box(plan_setups(players, heroes, policy, box, set, variant))
        if len(setups) != 1:
            raise InputError(
                "VectorGames plays one player count, one party, one box and one policy."
            )
        (setup,) = setups
        self._tables = tables = tables_for(setup.box, setup.heroes)
        table = action_table(tables)
        self.action_names = tuple(map(describe, table.actions.tolist()))
        self.observation_names = observation_names(board_of(setup.box.values), setup.heroes)
        self.assumed = setup.box.assumed

        step_lanes.load()
        threads = min(read_jobs(jobs), self.count // LEAST_LANES_A_THREAD)
        threads = max(threads, 1) if setup.team.is_compiled else 1
        self._pool = ThreadPoolExecutor(threads, "nwsim")
        self._shares = []
        numbers, streams, stamps, self._due = np.zeros((4, self.count), np.int64)
        observed = np.zeros((self.count, len(self.observation_names)), np.int16)
        for first, end in pairwise(self.count * n // threads for n in range(threads + 1)):
            lanes = Lanes()
            lanes.first, lanes.end = first, end
            lanes.actions, lanes.blocks = table
            lanes.game_numbers, lanes.streams = numbers, streams
            lanes.observed, lanes.stamps = observed, stamps
            lanes.shows_endings, lanes.due = self._SHOWS_ENDINGS, self._due
            self._shares.append(_Share(lanes, tables, setup.team, own_roles))
        self._latest: tuple[NDArray[np.bool_], NDArray[np.int64]] | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Starts games 0 to `count` - 1 anew, with this seed or the one before."""
        self._seed = self._seed if seed is None else read_seed(seed)
        return self._advance(np.zeros(self.count, np.int64), restart=True)

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action number for each lane. If any is illegal, no game moves."""
        masks, chosen = self._position()[0], self._whole_numbers(actions)
        legal = self._legal(masks, chosen)
        if not legal.all():
            raise InputError(self._illegal(int(legal.argmin()), chosen))
        return self._advance(chosen, restart=False)

    def sample(self) -> NDArray[np.int64]:
        """A seeded, uniformly random legal action for each lane; the same until the next step."""
        return self._position()[1][:, lockstep.SUGGESTION].copy()

    def game(self, lane: int) -> Game:
        """A lane's game with its named fields, read-only, as a policy gets it."""
        lane = read_count("lane", lane, 0, self.count - 1)
        share = next(share for share in self._shares if lane < share.lanes.end)
        return read_only(Game(share.games[lane - share.lanes.first].copy()))

    def _whole_numbers(self, actions: ArrayLike) -> NDArray[np.int64]:
        chosen = np.asarray(actions)
        if chosen.shape != (self.count,) or chosen.dtype.kind not in "iu":
            wanted = "one whole number" if self.count == 1 else f"{self.count} whole numbers"
            raise InputError(f"step takes {wanted}, not {chosen.dtype} of shape {chosen.shape}.")
        return chosen.astype(np.int64)

    @staticmethod
    def _legal(masks: NDArray[np.bool_], chosen: NDArray[np.int64]) -> NDArray[np.bool_]:
        width = masks.shape[1]
        inside = chosen.view(np.uint64) < width
        return inside & masks.ravel().take(np.arange(0, masks.size, width) + chosen, mode="clip")

    def _outcomes(self) -> NDArray[np.int64]:
        """Of the games that the last step ended, and otherwise -1."""
        return self._position()[1][:, lockstep.ENDED]

    def _position(self) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
        if self._latest is None:
            raise InputError("no games are under way: call reset() first.")
        return self._latest

    def _illegal(self, lane: int, chosen: NDArray[np.int64]) -> str:
        masks, report = self._position()
        legal = ", ".join(f"{n} ({self.action_names[n]})" for n in np.flatnonzero(masks[lane])[:8])
        return (
            f"action {chosen[lane]} is illegal in lane {lane} (seed {self._seed}, game "
            f"{report[lane, lockstep.GAME]}), so no game has moved. Among the legal ones: {legal}."
        )

    def _advance(self, chosen: NDArray[np.int64], restart: bool) -> Step:
        self._latest = None  # if a policy fails, the lanes are out of step
        # New arrays every time, since callers keep them.
        observations = np.empty((self.count, len(self.observation_names)), np.int16)
        masks = np.empty((self.count, len(self.action_names)), np.bool_)
        report = np.empty((self.count, 4), np.int64)
        for share in self._shares:
            lanes = share.lanes
            lanes.seed, lanes.restart = self._seed, restart
            lanes.chosen, lanes.observations, lanes.report = chosen, observations, report
            lanes.masks = masks.view(np.uint8)
        others = [self._pool.submit(share.step) for share in self._shares[1:]]
        try:
            self._shares[0].step()
        finally:
            wait(others)
        for other in others:
            other.result()
        masks.flags.writeable = False  # the next step is checked against it
        self._latest = masks, report
        games, roles, ended = (
            report[:, c].copy() for c in (lockstep.GAME, lockstep.ROLE, lockstep.ENDED)
        )
        rewards, stalled = (ended == WIN).astype(np.float32), ended == STALLED
        return Step(observations, masks, roles, games, rewards, (ended >= 0) & ~stalled, stalled)


def _role_numbers(roles: str | Iterable[str]) -> list[int]:
    names = [roles] if isinstance(roles, str) else list(roles)
    for name in names:
        if name not in ROLES:
            raise InputError(f"roles: {unknown('role', name, ROLES)}")
    return [ROLES.index(name) for name in names]
