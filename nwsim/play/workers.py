"""Cutting requests for games into chunks, and spreading those over the cores or a cluster."""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate, chain, groupby
from typing import Self
from weakref import WeakKeyDictionary

from joblib import ParallelBackendBase, cpu_count

from nwsim.ai.agents import Agent
from nwsim.ai.policy import Team
from nwsim.background import cancelled_by
from nwsim.engine.state import ROLES
from nwsim.errors import Cancelled, InputError, Option, quote
from nwsim.jit.cache import compile_interruptibly
from nwsim.language import tr
from nwsim.play.backends import (
    OwnProcesses,
    OwnThreads,
    active_backend,
    backend_named,
    configured_jobs,
    shares_memory,
)
from nwsim.play.chunks import Chunk, Played, compile_for
from nwsim.play.cluster import Cluster
from nwsim.play.local import LocalPool
from nwsim.play.pickling import Pickler
from nwsim.play.progress import Progress
from nwsim.quantities import whole_number

MAX_JOBS = 1024
CHUNK_SECONDS = 0.1
SHORTEST_CHUNK = 20  # so many times as short as the usual one
FIRST_CHUNK_GAMES = 50  # the most, until a team has been timed
MOST_CHUNK_GAMES = 100_000
MOST_OBSERVED_GAMES = 500  # in a chunk, whose notes are all in memory

Pool = LocalPool | Cluster


def read_jobs(jobs: object) -> int:
    """How many cores to use. As in joblib, -1 is all of them and -2 is all but one."""
    if jobs is None:
        jobs = configured_jobs()
    try:
        count = whole_number(jobs, -MAX_JOBS, MAX_JOBS)
    except InputError:
        count = 0
    if count == 0:
        raise InputError(
            tr(
                "must be a whole number from 1 to {max_jobs:,}, or -1 for all cores, not {jobs}.",
                max_jobs=MAX_JOBS,
                jobs=quote(jobs),
            ),
            Option("jobs"),
        )
    return active_backend("threading").effective_n_jobs(count)


class Workers:
    """Follows the `joblib.parallel_config` of the thread that makes it."""

    def __init__(
        self,
        jobs: object = None,
        progress: Progress | None = None,
        scheduler: object = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self._local_jobs, self._scheduler = read_jobs(jobs), scheduler
        self.progress = progress or Progress()
        self._cancel = cancel or threading.Event()
        self._compiled_backend = active_backend("threading")
        self._plain_backend = active_backend("loky")
        self._cluster: Cluster | None = None
        self._open_pools, self._pickler = ExitStack(), Pickler()
        self._compiled_loops: set[object] = set()
        # Weak, since a search may go through thousands of teams, each with its weights.
        self._pools: WeakKeyDictionary[Team, Pool] = WeakKeyDictionary()
        self._games_a_second: WeakKeyDictionary[Team, float] = WeakKeyDictionary()

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            with cancelled_by(self._cancel):
                self._cluster = Cluster(self._scheduler, self._pickler, self.progress)
            self._open_pools.callback(self._cluster.close)
        return self

    def __exit__(self, *exception: object) -> None:
        self._open_pools.close()

    @property
    def jobs(self) -> int:
        """How many chunks are played at once. On a cluster it changes with the workers."""
        return self._cluster.threads if self._cluster else self._local_jobs

    def check_cancelled(self) -> None:
        """If the caller has cancelled, stops the games under way and raises Cancelled."""
        if self._cancel.is_set():
            self._open_pools.close()
            raise Cancelled

    def play(self, requests: Sequence[Chunk]) -> Iterator[tuple[int, Played]]:
        """Yields the number of a request and some of its games, all in order."""
        self.check_cancelled()
        self._prepare(requests)
        ends = list(accumulate(request.count for request in requests))
        for pool, group in groupby(enumerate(requests), lambda pair: self._pools[pair[1].team]):
            numbered = list(group)
            chunks = chain.from_iterable(
                self._split(request, ends[-1] - ends[number]) for number, request in numbered
            )
            answers = pool.play(chunks, self.check_cancelled)
            for number, request in numbered:
                left = request.count
                while left > 0:
                    played, seconds = next(answers)
                    games = len(played.records)
                    self._games_a_second[request.team] = games / max(seconds, 1e-6)
                    self.progress.advance(games)
                    left -= games
                    yield number, played

    def _prepare(self, requests: Sequence[Chunk]) -> None:
        for request in requests:
            is_new_team = request.team not in self._pools
            code = request.loop, type(request.observer)
            if not self._cluster and (is_new_team or code not in self._compiled_loops):
                with cancelled_by(self._cancel):  # once, and before any process starts
                    compile_interruptibly(partial(compile_for, request))
                self._compiled_loops.add(code)
            if is_new_team:
                self._warn_of_plain_python(request.team)
                self._pools[request.team] = self._pool_for(request)

    def _warn_of_plain_python(self, team: Team) -> None:
        for seat, policy in team.seated():
            if policy.why_plain and not isinstance(policy.function, Agent):
                role = ROLES[seat % len(ROLES)]
                self.progress.notice(
                    tr(
                        "The {role} policy {policy!r} runs as plain Python, many times "
                        "slower, because Numba cannot compile it: {reason}.",
                        role=role,
                        policy=policy.name,
                        reason=policy.why_plain,
                    )
                )

    def _pool_for(self, request: Chunk) -> Pool:
        team = request.team
        if self._cluster:
            if reason := self._pickler.why_it_fails(request):
                raise InputError(
                    tr(
                        "{team!r} cannot go to the workers, as {reason}.",
                        team=team.name,
                        reason=reason,
                    ),
                    Option("scheduler"),
                )
            return self._cluster
        if self.jobs == 1:
            return self._one_thread
        if team.is_compiled and shares_memory(self._compiled_backend):
            return self._threads
        if shares_memory(self._plain_backend):
            reason = tr("joblib is set to threads, and plain Python need not be safe for them")
        else:
            reason = self._pickler.why_it_fails(request)
        if not reason:
            return self._processes
        self.progress.notice(
            tr("{team!r} stays on one core, as {reason}.", team=team.name, reason=reason)
        )
        return self._one_thread

    @cached_property
    def _one_thread(self) -> Pool:
        return self._open(backend_named("sequential"), 1)

    @cached_property
    def _threads(self) -> Pool:
        if type(self._compiled_backend) is not type(backend_named("threading")):
            return self._open(self._compiled_backend, self.jobs)
        return self._open(OwnThreads(self.jobs), self.jobs)

    @cached_property
    def _processes(self) -> Pool:
        if type(self._plain_backend) is not type(backend_named("loky")):
            return self._open(self._plain_backend, self.jobs)
        count = min(self.jobs, max(cpu_count(), 2))  # with one, joblib would start no process
        return self._open(OwnProcesses(count), count)

    def _open(self, backend: ParallelBackendBase, jobs: int) -> Pool:
        pool = LocalPool(backend, jobs, self._pickler)
        self._open_pools.callback(pool.close)
        return pool

    def _split(self, request: Chunk, later: int) -> Iterator[Chunk]:
        """Chunk sizes follow the clock. No game depends on them.

        They shrink towards the last of the `later` games, so that all jobs end together.
        """
        first, untimed = request.first, 0
        while first < request.end:
            if speed := self._games_a_second.get(request.team):
                seconds = self._cluster.chunk_seconds if self._cluster else CHUNK_SECONDS
                share = (request.end - first + later) / self.jobs
                seconds = min(seconds, max(share / speed, seconds / SHORTEST_CHUNK))
                fitting = min(math.ceil(speed * seconds), MOST_CHUNK_GAMES)
            else:  # one game may take seconds, so start with one
                fitting = untimed = min(untimed + 1, FIRST_CHUNK_GAMES)
            if request.observer:
                fitting = min(fitting, MOST_OBSERVED_GAMES)
            count = min(max(fitting, 1), request.end - first)
            yield replace(request, first=first, count=count)
            first += count
