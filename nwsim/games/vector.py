"""Many games in step, for agents that decide in batches."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nwsim.ai.catalogue import DEFAULT_TEAM
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.teams import TeamSource, role_numbers, team_for
from nwsim.box.components import POWERS
from nwsim.box.contents import Box, standard_box
from nwsim.box.layers import Settings
from nwsim.box.variants import VariantSource
from nwsim.engine import actions as kinds
from nwsim.engine import lockstep
from nwsim.engine.actions import describe, kind_of, subject_of, target_of
from nwsim.engine.legality import action_table
from nwsim.engine.lockstep import Lanes, step_lanes
from nwsim.engine.observation import observation_names
from nwsim.engine.starts import tables_from
from nwsim.engine.state import ROLES, STALLED, WIN, Game
from nwsim.errors import InputError
from nwsim.games.lanes import AskedLanes, Share
from nwsim.jit import read_only
from nwsim.language import tr
from nwsim.play.parties import Heroes
from nwsim.play.setups import BoxSource, Setup, StartSource, open_start, single_setup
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
        start: StartSource = None,
        seed: int | None = None,
        jobs: int | None = None,
    ) -> None:
        count = read_count("count", count, 1, MAX_LANES)
        options: dict[str, Any] = {
            "players": players,
            "heroes": heroes,
            "box": box,
            "variant": variant,
            "set": set,
        }
        self._seed, own_roles = read_seed(seed), role_numbers(roles)
        setup = single_setup("VectorGames", **options, policy=policy, start=start)
        threads = min(read_jobs(jobs), count // LEAST_LANES_A_THREAD)
        self._open(count, setup, own_roles, max(threads, 1) if setup.team.is_compiled else 1)

    def _open(self, count: int, setup: Setup, own_roles: list[int], threads: int) -> None:
        self.count, self._setup, self._own_roles = count, setup, own_roles
        self._tables = tables = tables_from(setup.box, setup.heroes, setup.start)
        table = action_table(tables)
        self.action_names = tuple(
            _action_name(action, setup.box, setup.heroes) for action in table.actions.tolist()
        )
        self.observation_names = observation_names(setup.box, setup.heroes)
        self.assumed = setup.box.assumed

        step_lanes.load()
        self._pool: ThreadPoolExecutor | None = None
        self._shares = []
        self._counters = numbers, streams, stamps, self._due = np.zeros((4, self.count), np.int64)
        self._observed = observed = np.zeros((self.count, len(self.observation_names)), np.int16)
        for first, end in pairwise(self.count * n // threads for n in range(threads + 1)):
            lanes = Lanes()
            lanes.first, lanes.end = first, end
            lanes.actions, lanes.blocks = table
            lanes.game_numbers, lanes.streams = numbers, streams
            lanes.observed, lanes.stamps = observed, stamps
            lanes.shows_endings, lanes.due = self._SHOWS_ENDINGS, self._due
            self._shares.append(Share(lanes, tables, setup.team, own_roles))
        self._latest: tuple[NDArray[np.bool_], NDArray[np.int64]] | None = None
        self._asked: dict[object, AskedLanes] = {}  # by the policy as it was given

    def reset(self, seed: int | None = None, *, start: StartSource = None) -> Step:
        """Starts games 0 to `count` - 1 anew, with this seed and position, or those before."""
        self._seed = self._seed if seed is None else read_seed(seed)
        self._begin_at(start)
        self._asked = {}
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
        return self._position()[1][lockstep.SUGGESTION].copy()

    def choices(self, policy: TeamSource | None = None) -> NDArray[np.int64]:
        """The action that a policy takes in each lane; by default the one that plays the rest.

        Asked at every step, it keeps its memory through each game, as it does in `simulate`.
        """
        self._position()
        if policy not in self._asked:
            team = self._setup.team if policy is None else compiled(team_for(policy))
            self._asked[policy] = AskedLanes(team, self._shares)
        asked = self._asked[policy]
        if not asked.is_current:
            self._on_all_shares(asked.ask, asked.team.is_compiled)
            asked.is_current = True
        return asked.answers[:, lockstep.ANSWER].copy()

    def close(self) -> None:
        """Ends its threads. It starts new ones if it is used again."""
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def game(self, lane: int) -> Game:
        """A lane's game with its named fields, read-only, as a policy gets it."""
        lane = read_count("lane", lane, 0, self.count - 1)
        share = next(share for share in self._shares if lane < share.lanes.end)
        return read_only(Game(share.games[lane - share.lanes.first].copy()))

    def _begin_at(self, start: StartSource) -> None:
        if (first := open_start(start)) is None:
            return
        if tuple(first.heroes) != self._setup.heroes:
            own, other = (", ".join(each.heroes) for each in (self._setup, first))
            raise InputError(
                tr(
                    "start: the position must be one of {own}, and not of {other}.",
                    own=own,
                    other=other,
                )
            )
        box, values = first.box, self._setup.box.values
        # An older saved file only names its box, and only if that is not the standard one.
        if (box and box.values != values) or (first.box_name and values == standard_box().values):
            raise InputError(
                tr(
                    "start: that position has another box than these games, and a reset "
                    "cannot change the box. Give the position as start when you make the "
                    "games."
                )
            )
        (setup := replace(self._setup, start=first)).check()
        self._setup, self._tables = setup, tables_from(setup.box, setup.heroes, first)
        for share in self._shares:
            share.box = self._tables

    def _on_all_shares(self, work: Callable[[Share], None], at_once: bool = True) -> None:
        here, others = self._shares[:1], self._shares[1:]
        if not (others and at_once):
            here, others = self._shares, []
        elif self._pool is None:
            self._pool = ThreadPoolExecutor(len(others), "nwsim")
        futures = [self._pool.submit(work, share) for share in others if self._pool]
        try:
            for share in here:
                work(share)
        finally:
            wait(futures)
        for future in futures:
            future.result()

    def __getstate__(self) -> dict[str, Any]:
        """Without any address, so a copy goes on by itself with the very same games."""
        opened = {"_tables", "_pool", "_shares", "_due"}
        state = {name: value for name, value in vars(self).items() if name not in opened}
        state["_asked"] = {key: asked.saved() for key, asked in self._asked.items()}
        return state | {"shares": [share.saved() for share in self._shares]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        setup = replace(state["_setup"], team=compiled(state["_setup"].team))
        self._open(state["count"], setup, state["_own_roles"], len(state["shares"]))
        self._counters[:], self._observed[:] = state.pop("_counters"), state.pop("_observed")
        for share, saved in zip(self._shares, state.pop("shares"), strict=True):
            share.restore(saved, state["_seed"])
        asked = {
            key: AskedLanes.restored(saved, self._shares) for key, saved in state["_asked"].items()
        }
        vars(self).update(state, _setup=setup, _asked=asked)

    def _whole_numbers(self, actions: ArrayLike) -> NDArray[np.int64]:
        chosen = np.asarray(actions)
        if chosen.shape != (self.count,) or chosen.dtype.kind not in "iu":
            wanted = (
                tr("one whole number")
                if self.count == 1
                else tr("{count} whole numbers", count=self.count)
            )
            raise InputError(
                tr(
                    "step takes {wanted}, not {dtype} of shape {shape}.",
                    wanted=wanted,
                    dtype=chosen.dtype,
                    shape=chosen.shape,
                )
            )
        return chosen.astype(np.int64)

    @staticmethod
    def _legal(masks: NDArray[np.bool_], chosen: NDArray[np.int64]) -> NDArray[np.bool_]:
        width = masks.shape[1]
        inside = chosen.view(np.uint64) < width
        return inside & masks.ravel().take(np.arange(0, masks.size, width) + chosen, mode="clip")

    def _outcomes(self) -> NDArray[np.int64]:
        """Of the games that the last step ended, and otherwise -1."""
        return self._position()[1][lockstep.ENDED]

    def _position(self) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
        if self._latest is None:
            raise InputError(tr("no games are under way: call reset() first."))
        return self._latest

    def _illegal(self, lane: int, chosen: NDArray[np.int64]) -> str:
        masks, report = self._position()
        legal = ", ".join(f"{n} ({self.action_names[n]})" for n in np.flatnonzero(masks[lane])[:8])
        return tr(
            "action {chosen} is illegal in lane {lane} (seed {seed}, game {report}), "
            "so no game has moved. Among the legal ones: {legal}.",
            chosen=chosen[lane],
            lane=lane,
            seed=self._seed,
            report=report[lockstep.GAME, lane],
            legal=legal,
        )

    def _advance(self, chosen: NDArray[np.int64], restart: bool) -> Step:
        self._latest = None  # if a policy fails, the lanes are out of step
        # New arrays every time, since callers keep them.
        observations = np.empty((self.count, len(self.observation_names)), np.int16)
        masks = np.empty((self.count, len(self.action_names)), np.bool_)
        report = np.empty((4, self.count), np.int64)
        for share in self._shares:
            lanes = share.lanes
            lanes.seed, lanes.restart = self._seed, restart
            lanes.chosen, lanes.observations, lanes.report = chosen, observations, report
            lanes.masks = masks.view(np.uint8)
        for asked in self._asked.values():
            asked.is_current = False
        self._on_all_shares(Share.step)
        masks.flags.writeable = False  # the next step is checked against it
        self._latest = masks, report
        games, roles, ended = (
            report[row].copy() for row in (lockstep.GAME, lockstep.ROLE, lockstep.ENDED)
        )
        rewards, stalled = (ended == WIN).astype(np.float32), ended == STALLED
        return Step(observations, masks, roles, games, rewards, (ended >= 0) & ~stalled, stalled)


def _action_name(action: int, box: Box, heroes: Sequence[str]) -> str:
    """As a policy would write it. Where cards can be the box's own, names replace the numbers."""
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    if not box.abilities or kind <= kinds.STEP:
        return describe(action)
    places = box.board.locations
    subjects, targets = {
        kinds.JUMP: ((), places),
        kinds.LAY: (box.board.crossroads, "0123"),
        kinds.SEND: (heroes, places),
        kinds.STRIKE: (box.cards, places),
        kinds.DISCARD: (box.cards, ()),
        kinds.USE: (box.cards, heroes),
        kinds.TAKE: (POWERS, places),
    }.get(kind, (heroes, ()))
    if kind == kinds.USE and target == 0 and not box.is_aimed(box.cards[subject]):
        targets = ()
    names = [*subjects[subject : subject + 1], *targets[target : target + 1]]
    return f"{kinds.KINDS[kind // kinds.KIND_STRIDE]}({', '.join(names)})"
