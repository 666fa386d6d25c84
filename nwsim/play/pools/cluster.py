"""Playing on a Dask cluster. The scheduler hands the chunks of a dead worker to the others."""

import asyncio
import logging
import pickle
import threading
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any

from nwsim.background import DaemonPool, interruptibly, result_within, started
from nwsim.errors import InputError, Option, PolicyError, RunError, quote
from nwsim.play.chunks import Chunk, Timed
from nwsim.play.pools.errands import errands
from nwsim.play.pools.parcels import Packer, Parcel
from nwsim.play.progress import Progress
from nwsim.play.versions import versions

CONNECT_SECONDS, CLOSE_SECONDS, HEAD_COUNT_SECONDS = 5, 0.5, 1.0
LEAST_CHUNK_SECONDS = 0.5  # a task costs the scheduler, a worker and us some milliseconds each
MOST_CHUNKS_A_SECOND = 50
SMALL_TEAM_BYTES = 20_000  # up to here, sending it always is cheaper than asking
NO_EXTRA = f'{Option("scheduler")} needs Dask. In nwsim\'s folder, run: pip install ".[cluster]"'


class Cluster:
    def __init__(
        self, address: object, chunks_a_thread: int, packer: Packer, progress: Progress
    ) -> None:
        if not isinstance(address, str) or not address.strip():
            raise InputError(
                f"must be an address such as tcp://host:8786, not {quote(address)}.",
                Option("scheduler"),
            )
        self._address, self._progress = address.strip(), progress
        self._chunks_a_thread, self._packer = chunks_a_thread, packer
        self._identify, self._play_games = errands()
        self._couriers = DaemonPool(0)  # each sees one chunk through
        self._closed = threading.Event()
        self._client: Any = None
        self.threads = 1  # of all workers together, but at least 1
        try:
            self._connect()
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._keep_count, name="nwsim", daemon=True).start()

    @property
    def chunk_seconds(self) -> float:
        return max(LEAST_CHUNK_SECONDS, self.threads / MOST_CHUNKS_A_SECOND)

    def submit(self, chunk: Chunk) -> Future[Timed]:
        self._couriers.size = self._chunks_a_thread * self.threads
        return self._couriers.submit(partial(self._play, self._packer.packed(chunk)))

    def close(self) -> None:
        """The scheduler drops the tasks of a client that has gone, however it went."""
        self._closed.set()
        self._couriers.close()
        if self._client is not None:
            wait([started(self._client.close)], CLOSE_SECONDS)

    def _connect(self) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(NO_EXTRA) from None
        for logger in ("distributed.client", "distributed.batched"):
            logging.getLogger(logger).addFilter(_is_news)

        def connect() -> None:
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)

        try:
            # Dask's own limit does not cover a port that accepts and then says nothing.
            result_within(started(connect), CONNECT_SECONDS + 1)
            found = interruptibly(partial(self._client.run, self._identify, on_error="ignore"))
            interruptibly(self._count_heads)
        except Exception as error:  # a bad address or a wrong service can fail in any way
            raise InputError(
                f"cannot reach a Dask scheduler at {quote(self._address, 200)}: "
                f"{str(error).rstrip('.') or 'it does not answer'}.",
                Option("scheduler"),
            ) from None
        for worker, theirs in found.items():
            if theirs != versions():
                raise _stranger(worker, theirs)

    def _keep_count(self) -> None:
        while not self._closed.wait(HEAD_COUNT_SECONDS):
            with suppress(Exception):  # the chunks in flight report a lost scheduler
                self._count_heads()

    def _count_heads(self) -> None:
        threads = sum(self._client.nthreads().values())
        self.threads = max(threads, 1)
        if not threads:
            self._progress.notice(f"Waiting for a worker to join {self._address}.")

    def _play(self, parcel: Parcel) -> Timed:
        is_large = len(parcel.team or b"") > SMALL_TEAM_BYTES
        kind, worker, content = self._ask(parcel._replace(team=None) if is_large else parcel)
        if kind == "no team":
            kind, worker, content = self._ask(parcel)
        match kind:
            case "played":
                return pickle.loads(content)
            case "stranger":
                raise _stranger(worker, content)
            case "policy failed":
                raise PolicyError(content)
        raise RunError(f"the worker {worker} cannot play: {content}")

    def _ask(self, parcel: Parcel) -> Any:
        from distributed import KilledWorker

        try:
            return self._client.submit(self._play_games, versions(), *parcel, pure=False).result()
        except KilledWorker:
            raise RunError(
                "one worker after another died while playing the same games. "
                "They may lack memory, or the policy may crash them: see their logs."
            ) from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise RunError(f"the scheduler at {self._address} went away.") from None
            raise RunError(f"the cluster failed: {error!r}") from error


def _is_news(record: logging.LogRecord) -> bool:
    """Dask logs tracebacks on writing to a lost scheduler, and on closing without one."""
    return not (
        record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError | OSError)
    )


def _stranger(worker: str, theirs: dict[str, object]) -> InputError:
    ours = versions()
    name = next((name for name in ours if theirs.get(name) != ours[name]), "")
    has = "has no nwsim, or one that is too old"
    if name in theirs:
        has = f"has {name.replace('_', ' ')} {theirs[name]}, and this nwsim has {ours[name]}"
    return InputError(
        f"the worker {worker} {has}. Install the same nwsim on every worker.", Option("scheduler")
    )
