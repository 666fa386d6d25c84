"""Playing chunks through `joblib.Parallel`.

joblib waits in the thread that calls it, and with one job it plays there too. So a thread of ours
calls it, and the caller stays free to hear Ctrl-C or to be cancelled.
"""

import contextvars
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, wait
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from typing import Any

from joblib import Parallel, ParallelBackendBase, delayed

from nwsim.background import POLL_SECONDS, busy, started
from nwsim.engine.loop import Batch
from nwsim.errors import PolicyError, RunError
from nwsim.language import tr
from nwsim.play.backends import shares_memory
from nwsim.play.chunks import Chunk, TeamCache, Timed, play_timed
from nwsim.play.pickling import Pickler, play_pickled

MOST_UNREAD_CHUNKS_A_JOB = 20
CLOSE_SECONDS = 0.3  # for the games that are under way


class _Round:
    """One call of joblib, which would play on however many answers lie unread.

    So a round ends when its reader is `most_unread` chunks behind, and the reader starts the next.
    """

    def __init__(self, chunks: Iterator[Chunk], most_unread: int) -> None:
        self._chunks = chunks
        self._room = threading.Semaphore(most_unread)
        self._is_wanted = True
        self.team_name = ""  # of the last chunk that was handed out
        self.answers: SimpleQueue[Timed | BaseException | None] = SimpleQueue()  # None ends them

    def chunks(self) -> Iterator[Chunk]:
        while self._is_wanted and self._room.acquire(blocking=False):
            chunk = next(self._chunks, None)
            if chunk is None:
                return
            self.team_name = chunk.team.name
            yield chunk

    def read(self, check_cancelled: Callable[[], None]) -> Iterator[Timed]:
        try:
            while True:
                try:
                    answer = self.answers.get(timeout=POLL_SECONDS)
                except Empty:
                    continue
                finally:
                    check_cancelled()
                if answer is None:
                    return
                if isinstance(answer, BaseException):
                    raise answer
                self._room.release()
                yield answer
        finally:
            self._is_wanted = False


class LocalPool:
    """The threads or processes of one joblib backend, kept from one request to the next."""

    def __init__(self, backend: ParallelBackendBase, jobs: int, pickler: Pickler) -> None:
        self._jobs, self._pickler = jobs, pickler
        self._uses_threads = shares_memory(backend)
        self._context = contextvars.copy_context()
        self._teams = TeamCache()
        self._batches: dict[int, Batch] = {}  # of the chunks that threads are playing
        self._is_closed = False
        return_as = "generator" if jobs == 1 or backend.supports_return_generator else "list"
        ahead = jobs * (6 if self._uses_threads else 2)  # short chunks drain a queue quickly
        parallel = Parallel(jobs, backend, return_as=return_as, batch_size=1, pre_dispatch=ahead)
        self._parallel = parallel.__enter__()
        self._rounds: SimpleQueue[_Round | None] = SimpleQueue()
        self._caller = started(self._play_rounds)

    def play(self, chunks: Iterator[Chunk], check_cancelled: Callable[[], None]) -> Iterator[Timed]:
        for first in chunks:
            current = _Round(chain([first], chunks), MOST_UNREAD_CHUNKS_A_JOB * self._jobs)
            self._rounds.put(current)
            try:
                yield from current.read(check_cancelled)
            except BrokenExecutor:
                raise RunError(
                    tr(
                        "a worker process died. It was killed, perhaps for want of memory, "
                        "or the policy {team_name!r} crashed it.",
                        team_name=current.team_name,
                    )
                ) from None

    def close(self) -> None:
        """Gives up on all chunks, and returns soon whatever they do."""
        self._is_closed = True
        for batch in self._batches.copy().values():
            batch.cancelled = True
        self._rounds.put(None)
        ended = started(partial(self._parallel.__exit__, None, None, None))
        wait([ended, self._caller], CLOSE_SECONDS)

    def _play_rounds(self) -> None:
        while current := self._rounds.get():
            try:
                for answer in self._parallel(self._tasks(current)):
                    current.answers.put(answer)
            except BaseException as error:
                current.answers.put(error)
            current.answers.put(None)

    def _tasks(self, current: _Round) -> Iterator[Any]:
        for chunk in current.chunks():
            if self._is_closed:
                return
            if self._uses_threads:
                yield delayed(_answer)(self._context.copy().run, self._play_in_thread, chunk)
            else:
                yield delayed(_answer)(play_pickled, *self._pickler.pickled(chunk))

    def _play_in_thread(self, chunk: Chunk) -> Timed:
        batch = Batch()
        self._batches[id(batch)] = batch
        if self._is_closed:
            batch.cancelled = True
        try:
            with busy():
                return play_timed(chunk, batch, self._teams)
        finally:
            del self._batches[id(batch)]


def _answer(play: Callable[..., Timed], *arguments: object) -> Timed | PolicyError:
    """joblib would raise the error that comes first in time. We want that of the first game."""
    try:
        return play(*arguments)
    except PolicyError as error:
        return error
