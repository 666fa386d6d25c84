"""Playing in threads. Compiled code releases the GIL, and they share one engine and its tables."""

from concurrent.futures import Future, wait
from functools import partial

from nwsim.background import DaemonPool
from nwsim.engine.loop import Batch
from nwsim.play.chunks import Chunk, TeamCache, Timed, play_timed

GRACE_SECONDS = 0.2  # for the games that are under way


class Threads:
    def __init__(self, count: int) -> None:
        self._pool = DaemonPool(count)
        self._teams = TeamCache()
        self._batches: dict[Future[Timed], Batch] = {}

    def submit(self, chunk: Chunk) -> Future[Timed]:
        batch = Batch()
        future = self._pool.submit(partial(play_timed, chunk, batch, self._teams))
        self._batches[future] = batch
        future.add_done_callback(self._batches.pop)
        return future

    def close(self) -> None:
        unfinished = self._batches.copy()
        for batch in unfinished.values():
            batch.cancelled = True
        self._pool.close()
        wait([future for future in unfinished if not future.cancel()], GRACE_SECONDS)
