"""Spreading games over the cores.

Compiled code releases the GIL, so threads do: they start at once and share one engine and one
table of distances.
"""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import NamedTuple, Self

from joblib import cpu_count

from nwsim.ai.policy import Team
from nwsim.ai.seating import entry_of
from nwsim.engine.jit import Ints
from nwsim.engine.loop import Batch, play_games
from nwsim.quantities import read_count
from nwsim.runs.chunks import Chunk, play_chunk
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
    future: Future[tuple[Ints, float]]


def _timed(chunk: Chunk, batch: Batch) -> tuple[Ints, float]:
    start = time.perf_counter()
    return play_chunk(chunk, batch), time.perf_counter() - start


class Workers:
    def __init__(self, jobs: object = None, progress: Progress | None = None) -> None:
        self.jobs = cpu_count() if jobs is None else read_count("--jobs", jobs, 1, MAX_JOBS)
        self.progress = progress or Progress()
        self._threads = ThreadPoolExecutor(self.jobs, "nwsim")
        self._in_flight: deque[_Task] = deque()
        self._chunk_games: dict[Team, int] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for task in self._in_flight:
            task.batch.cancelled = True
        self._threads.shutdown(cancel_futures=True)

    def play(self, requests: Sequence[Chunk]) -> Iterator[tuple[int, Ints]]:
        """Yields the number of a request and some of its games' records, all in order."""
        _compile({request.team for request in requests})
        self.progress.expect(sum(request.count for request in requests))
        for number, request in enumerate(requests):
            for chunk in self._split(request):
                batch = Batch()
                future = self._threads.submit(_timed, chunk, batch)
                self._in_flight.append(_Task(number, chunk.team, batch, future))
                if len(self._in_flight) >= CHUNKS_IN_FLIGHT_A_JOB * self.jobs:
                    yield self._collect()
        while self._in_flight:
            yield self._collect()

    def _split(self, request: Chunk) -> Iterator[Chunk]:
        """Chunk sizes follow the clock. No game depends on them."""
        first, end = request.first, request.first + request.count
        while first < end:
            count = min(self._chunk_games.get(request.team, FIRST_CHUNK_GAMES), end - first)
            yield replace(request, first=first, count=count)
            first += count

    def _collect(self) -> tuple[int, Ints]:
        task = self._in_flight[0]
        while not task.future.done():  # on Windows, Ctrl-C does not end a wait with no limit
            wait([task.future], timeout=0.2)
        records, seconds = task.future.result()
        self._in_flight.popleft()
        fitting = int(len(records) * CHUNK_SECONDS / max(seconds, 1e-6))
        self._chunk_games[task.team] = max(1, min(fitting, MOST_CHUNK_GAMES))
        self.progress.advance(len(records))
        return task.request, records


def _compile(teams: Iterable[Team]) -> None:
    """In the main thread, where Ctrl-C can reach it."""
    play_games.load()
    for team in teams:
        for policy in team.policies:
            entry_of(policy).load()
