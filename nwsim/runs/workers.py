"""Spreading games over the cores.

Compiled code releases the GIL, so threads do: they start at once and share one engine and one
table of distances. A team with a plain-Python policy needs processes.
"""

import signal
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any, NamedTuple, Self

import cloudpickle
from loky import ProcessPoolExecutor, cpu_count

from nwsim.ai.compiling import machine_code
from nwsim.ai.policy import Team
from nwsim.engine.loop import Batch
from nwsim.engine.state import ROLES
from nwsim.quantities import read_count
from nwsim.runs.chunks import Chunk, Played, play_chunk
from nwsim.runs.progress import Progress

MAX_JOBS = 1024
CHUNK_SECONDS = 0.1
FIRST_CHUNK_GAMES = 50
MOST_CHUNK_GAMES = 100_000
CHUNKS_IN_FLIGHT_A_JOB = 3


class _Task(NamedTuple):
    request: int
    team: Team
    batch: Batch
    future: Future[tuple[Played, float]]


def read_jobs(jobs: object) -> int:
    return cpu_count() if jobs is None else read_count("--jobs", jobs, 1, MAX_JOBS)


def _timed(chunk: Chunk, batch: Batch | None = None) -> tuple[Played, float]:
    start = time.perf_counter()
    return play_chunk(chunk, batch), time.perf_counter() - start


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    sys.stdout = sys.stderr  # a policy's prints must not spoil --json


class Workers:
    def __init__(self, jobs: object = None, progress: Progress | None = None) -> None:
        self.jobs = read_jobs(jobs)
        self.progress = progress or Progress()
        self._threads = ThreadPoolExecutor(self.jobs, "nwsim")
        self._one_thread = ThreadPoolExecutor(1, "nwsim")
        self._processes: Any = None
        self._needs_process: dict[Team, bool] = {}
        self._in_flight: deque[_Task] = deque()
        self._chunk_games: dict[Team, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for task in self._in_flight:
            task.batch.cancelled = True
        self._threads.shutdown(cancel_futures=True)
        self._one_thread.shutdown(cancel_futures=True)
        if self._processes:
            self._processes.shutdown(kill_workers=True)

    def play(self, requests: Sequence[Chunk]) -> Iterator[tuple[int, Played]]:
        """Yields the number of a request and some of its games, all in order."""
        for request in requests:
            self._prepare(request)
        for number, request in enumerate(requests):
            for chunk in self._split(request):
                self._submit(number, chunk)
                if len(self._in_flight) >= CHUNKS_IN_FLIGHT_A_JOB * self.jobs:
                    yield self._collect()
        while self._in_flight:
            yield self._collect()

    def _prepare(self, request: Chunk) -> None:
        """Compiles in the main thread, where Ctrl-C can reach it, and before any process starts."""
        team = request.team
        request.loop.load()
        if team in self._needs_process:
            return
        for _, policy in team.seated():
            if not policy.why_plain:
                machine_code(policy)
        for role, policy in zip(ROLES, team.policies, strict=True):
            if policy.why_plain:
                self.progress.notice(
                    f"The {role} policy {policy.name!r} runs as plain Python, many times slower, "
                    f"because Numba cannot compile it: {policy.why_plain}."
                )
        self._needs_process[team] = self.jobs > 1 and not team.is_compiled and self._travels(team)

    def _travels(self, team: Team) -> bool:
        try:
            cloudpickle.dumps(team)
        except Exception as error:
            self.progress.notice(
                f"{team.name!r} stays on one core, as it does not pickle: {error}."
            )
            return False
        return True

    def _submit(self, number: int, chunk: Chunk) -> None:
        batch = Batch()
        if self._needs_process[chunk.team]:
            self._processes = self._processes or ProcessPoolExecutor(
                min(self.jobs, cpu_count()), initializer=_start_process
            )
            future = self._processes.submit(_timed, chunk)
        elif chunk.team.is_compiled:
            future = self._threads.submit(_timed, chunk, batch)
        else:  # Python code need not be safe for threads
            future = self._one_thread.submit(_timed, chunk, batch)
        self._in_flight.append(_Task(number, chunk.team, batch, future))

    def _split(self, request: Chunk) -> Iterator[Chunk]:
        """Chunk sizes follow the clock. No game depends on them."""
        first, end = request.first, request.first + request.count
        while first < end:
            count = min(self._chunk_games.get(request.team, FIRST_CHUNK_GAMES), end - first)
            yield replace(request, first=first, count=count)
            first += count

    def _collect(self) -> tuple[int, Played]:
        task = self._in_flight[0]
        while not task.future.done():  # on Windows, Ctrl-C does not end a wait with no limit
            wait([task.future], timeout=0.2)
        played, seconds = task.future.result()
        records = played.records
        self._in_flight.popleft()
        fitting = int(len(records) * CHUNK_SECONDS / max(seconds, 1e-6))
        self._chunk_games[task.team] = max(1, min(fitting, MOST_CHUNK_GAMES))
        self.progress.advance(len(records))
        return task.request, played
