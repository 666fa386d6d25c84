"""Cutting requests for games into chunks, and spreading those over the cores or a cluster."""

import multiprocessing
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self, TypeVar
from weakref import WeakKeyDictionary

from loky import cpu_count

from nwsim.ai.policy import Team
from nwsim.background import POLL_SECONDS
from nwsim.engine.state import ROLES
from nwsim.errors import Cancelled, InputError, Option
from nwsim.play.chunks import Chunk, Played, Timed, compile_for
from nwsim.play.pools import Pool
from nwsim.play.pools.cluster import Cluster
from nwsim.play.pools.parcels import Packer
from nwsim.play.pools.processes import Processes
from nwsim.play.pools.threads import Threads
from nwsim.play.progress import Progress
from nwsim.quantities import read_count

MAX_JOBS = 1024
CHUNK_SECONDS = 0.1
FIRST_CHUNK_GAMES = 50  # the most, until a team has been timed
MOST_CHUNK_GAMES = 100_000
CHUNKS_IN_FLIGHT_A_JOB = 3

SomePool = TypeVar("SomePool", bound=Pool)


class _Task(NamedTuple):
    request: int
    team: Team
    future: Future[Timed]


def read_jobs(jobs: object) -> int:
    return cpu_count() if jobs is None else read_count(Option("jobs"), jobs, 1, MAX_JOBS)


class Workers:
    def __init__(
        self,
        jobs: object = None,
        progress: Progress | None = None,
        scheduler: object = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self._cancel = cancel or threading.Event()
        self._local_jobs, self._scheduler = read_jobs(jobs), scheduler
        self.progress = progress or Progress()
        self._cluster: Cluster | None = None
        self._open_pools, self._packer = ExitStack(), Packer()
        # Weak, since a search may go through thousands of teams, each with its weights.
        self._pools: WeakKeyDictionary[Team, Pool] = WeakKeyDictionary()
        self._games_a_second: WeakKeyDictionary[Team, float] = WeakKeyDictionary()

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            cluster = Cluster(self._scheduler, CHUNKS_IN_FLIGHT_A_JOB, self._packer, self.progress)
            self._cluster = self._opened(cluster)
        return self

    def __exit__(self, *exception: object) -> None:
        self._open_pools.close()

    @property
    def jobs(self) -> int:
        """How many chunks are played at once. On a cluster it changes with the workers."""
        return self._cluster.threads if self._cluster else self._local_jobs

    def check_cancelled(self) -> None:
        if self._cancel.is_set():
            raise Cancelled

    def play(self, requests: Sequence[Chunk]) -> Iterator[tuple[int, Played]]:
        """Yields the number of a request and some of its games, all in order."""
        pools = [self._prepare(request) for request in requests]
        chunks, in_flight = self._split(requests), deque[_Task]()
        while True:
            self.check_cancelled()
            room = max(CHUNKS_IN_FLIGHT_A_JOB * self.jobs - len(in_flight), 0)
            for number, chunk in islice(chunks, room):
                in_flight.append(_Task(number, chunk.team, pools[number].submit(chunk)))
            if not in_flight:
                return
            if wait([in_flight[0].future], POLL_SECONDS).done:
                yield self._collect(in_flight.popleft())

    def _prepare(self, request: Chunk) -> Pool:
        team = request.team
        if not self._cluster:
            compile_for(request)  # once, and before any process starts
        if team not in self._pools:
            for role, policy in zip(ROLES, team.policies, strict=True):
                if policy.why_plain:
                    self.progress.notice(
                        f"The {role} policy {policy.name!r} runs as plain Python, many times "
                        f"slower, because Numba cannot compile it: {policy.why_plain}."
                    )
            self._pools[team] = self._pool_for(request)
        return self._pools[team]

    def _pool_for(self, request: Chunk) -> Pool:
        name = request.team.name
        if self._cluster:
            if reason := self._packer.why_it_cannot_travel(request):
                raise InputError(
                    f"{name!r} cannot go to the workers, as {reason}.", Option("scheduler")
                )
            return self._cluster
        if request.team.is_compiled:
            return self._threads
        if self.jobs == 1:
            return self._one_thread
        if multiprocessing.current_process().daemon:
            reason = "a worker of multiprocessing may not start processes"
        elif not (reason := self._packer.why_it_cannot_travel(request)):
            return self._processes
        self.progress.notice(f"{name!r} stays on one core, as {reason}.")
        return self._one_thread

    @cached_property
    def _threads(self) -> Pool:
        return self._opened(Threads(self.jobs))

    @cached_property
    def _one_thread(self) -> Pool:
        """Python code need not be safe for threads."""
        return self._opened(Threads(1))

    @cached_property
    def _processes(self) -> Pool:
        return self._opened(Processes(min(self.jobs, cpu_count()), self._packer))

    def _opened(self, pool: SomePool) -> SomePool:
        self._open_pools.callback(pool.close)
        return pool

    def _split(self, requests: Sequence[Chunk]) -> Iterator[tuple[int, Chunk]]:
        """Chunk sizes follow the clock. No game depends on them."""
        total = sum(request.count for request in requests)
        for number, request in enumerate(requests):
            first, untimed = request.first, 0
            while first < request.end:
                if speed := self._games_a_second.get(request.team):
                    seconds = self._cluster.chunk_seconds if self._cluster else CHUNK_SECONDS
                    fitting = min(int(speed * seconds), MOST_CHUNK_GAMES, -(-total // self.jobs))
                else:  # one game may take seconds, so start with one
                    fitting = untimed = min(untimed + 1, FIRST_CHUNK_GAMES)
                count = min(max(fitting, 1), request.end - first)
                yield number, replace(request, first=first, count=count)
                first += count

    def _collect(self, task: _Task) -> tuple[int, Played]:
        played, seconds = task.future.result()
        self._games_a_second[task.team] = len(played.records) / max(seconds, 1e-6)
        self.progress.advance(len(played.records))
        return task.request, played
