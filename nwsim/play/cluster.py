"""Playing on a Dask cluster. The scheduler hands the chunks of a dead worker to the others."""

import asyncio
import logging
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from dataclasses import fields
from functools import partial
from itertools import islice
from typing import Any, TypedDict

from nwsim import engine
from nwsim.ai.policy import Policy, Team
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.background import POLL_SECONDS, interruptibly, result_within, started
from nwsim.engine.measures import RECORD
from nwsim.engine.watching import SUM_NAMES
from nwsim.errors import Cancelled, InputError, Option, PolicyError, RunError, quote
from nwsim.language import tr
from nwsim.play.chunks import Chunk, Played, Timed
from nwsim.play.pickling import PickledChunk, Pickler
from nwsim.play.progress import Progress

CONNECT_SECONDS, CLOSE_SECONDS, RECOUNT_SECONDS = 5, 0.5, 1.0
LEAST_CHUNK_SECONDS = 0.5  # a task costs the scheduler, a worker and us some milliseconds each
MOST_CHUNKS_A_SECOND = 50
SMALL_TEAM_BYTES = 20_000  # up to here, sending it always is cheaper than asking
CHUNKS_IN_FLIGHT_A_THREAD = 3
CHUNK_FORMAT = 4  # rises when chunks or their answers change in more than their fields' names

Answer = tuple[str, str, Any]  # its kind, the worker's address, and what that kind carries


class Versions(TypedDict):
    """What must be the same on every worker. It travels as a plain dict, which any nwsim reads."""

    rules: int
    policies: dict[str, int]
    measures: str
    chunks: str


class Cluster:
    def __init__(self, address: object, pickler: Pickler, progress: Progress) -> None:
        if not isinstance(address, str) or not address.strip():
            raise InputError(
                tr(
                    "must be an address such as tcp://host:8786, not {address}.",
                    address=quote(address),
                ),
                Option("scheduler"),
            )
        self._address, self._progress = address.strip(), progress
        self._pickler = pickler
        self._identify, self._play_games = _worker_functions()
        self._closed = threading.Event()
        self._client: Any = None
        self.threads = 1  # of all workers together, but at least 1
        try:
            self._connect()
        except BaseException:
            self.close()
            raise
        started(self._keep_count)

    @property
    def chunk_seconds(self) -> float:
        return max(LEAST_CHUNK_SECONDS, self.threads / MOST_CHUNKS_A_SECOND)

    def play(self, chunks: Iterator[Chunk], check_cancelled: Callable[[], None]) -> Iterator[Timed]:
        in_flight: deque[Future[Timed]] = deque()
        while True:
            check_cancelled()
            room = max(CHUNKS_IN_FLIGHT_A_THREAD * self.threads - len(in_flight), 0)
            for chunk in islice(chunks, room):
                in_flight.append(started(partial(self._play, self._pickler.pickled(chunk))))
            if not in_flight:
                return
            if wait([in_flight[0]], POLL_SECONDS).done:
                yield in_flight.popleft().result()

    def close(self) -> None:
        """The scheduler drops the tasks of a client that has gone, however it went."""
        self._closed.set()
        if self._client is not None:
            wait([started(self._client.close)], CLOSE_SECONDS)

    def _connect(self) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                tr(
                    '{scheduler} needs Dask. In nwsim\'s folder, run: pip install ".[cluster]"',
                    scheduler=Option("scheduler"),
                )
            ) from None
        for logger in ("distributed.client", "distributed.batched"):
            logging.getLogger(logger).addFilter(_is_news)

        def connect() -> None:
            self._client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)

        try:
            # Dask's own limit does not cover a port that accepts and then says nothing.
            result_within(started(connect), CONNECT_SECONDS + 1)
            self._check_pythons()
            found = interruptibly(partial(self._client.run, self._identify, on_error="ignore"))
            interruptibly(self._count_threads)
        except (Cancelled, InputError):
            raise
        except Exception as error:  # a bad address or a wrong service can fail in any way
            raise InputError(
                tr(
                    "cannot reach a Dask scheduler at {address}: {error}.",
                    address=quote(self._address, 200),
                    error=str(error).rstrip(".") or tr("it does not answer"),
                ),
                Option("scheduler"),
            ) from None
        for worker, theirs in found.items():
            if theirs != installed_versions():
                raise _refusal(worker, theirs)

    def _check_pythons(self) -> None:
        """Before any code is sent: bytecode of another Python crashes whoever unpickles it."""
        versions = interruptibly(self._client.get_versions)
        workers = {
            tr("the worker {name}", name=name): each for name, each in versions["workers"].items()
        }
        ours = "{}.{}".format(*sys.version_info)
        for name, found in {tr("the scheduler"): versions["scheduler"], **workers}.items():
            if (theirs := ".".join(found["host"]["python"].split(".")[:2])) != ours:
                raise InputError(
                    tr(
                        "{name} runs Python {theirs}, and this nwsim runs Python {ours}. The "
                        "scheduler and every worker need the same.",
                        name=name,
                        theirs=theirs,
                        ours=ours,
                    ),
                    Option("scheduler"),
                )

    def _keep_count(self) -> None:
        while not self._closed.wait(RECOUNT_SECONDS):
            with suppress(Exception):  # the chunks in flight report a lost scheduler
                self._count_threads()

    def _count_threads(self) -> None:
        threads = sum(self._client.nthreads().values())
        self.threads = max(threads, 1)
        if not threads:
            self._progress.notice(
                tr("Waiting for a worker to join {address}.", address=self._address)
            )

    def _play(self, chunk: PickledChunk) -> Timed:
        is_large = len(chunk.team or b"") > SMALL_TEAM_BYTES
        kind, worker, content = self._ask(chunk._replace(team=None) if is_large else chunk)
        if kind == "no team":
            kind, worker, content = self._ask(chunk)
        match kind:
            case "played":
                return pickle.loads(content)
            case "other version":
                raise _refusal(worker, content)
            case "policy failed":
                raise pickle.loads(content)
        raise RunError(
            tr("the worker {worker} cannot play: {content}", worker=worker, content=content)
        )

    def _ask(self, chunk: PickledChunk) -> Any:
        from distributed import KilledWorker

        try:
            task = self._client.submit(self._play_games, installed_versions(), *chunk, pure=False)
            return task.result()
        except KilledWorker:
            raise RunError(
                tr(
                    "one worker after another died while playing the same games. They "
                    "may lack memory, or the policy may crash them: see their logs."
                )
            ) from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise RunError(
                    tr("the scheduler at {address} went away.", address=self._address)
                ) from None
            raise RunError(tr("the cluster failed: {error!r}", error=error)) from error


def _is_news(record: logging.LogRecord) -> bool:
    """Dask logs tracebacks on writing to a lost scheduler, and on closing without one."""
    return not (
        record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError | OSError)
    )


def installed_versions() -> Versions:
    """Each worker is asked for its own, so keep this name here."""
    sent = [field.name for kind in (Chunk, Team, Policy) for field in fields(kind)]
    return {
        "rules": engine.RULES_VERSION,
        "policies": POLICY_VERSIONS,
        "measures": repr((RECORD.names, SUM_NAMES)),
        "chunks": repr((CHUNK_FORMAT, sent, Played._fields)),
    }


def _refusal(worker: str, theirs: Versions | None) -> InputError:
    return InputError(
        tr(
            "the worker {worker} {difference}. Install the same nwsim on every worker.",
            worker=worker,
            difference=_difference(theirs),
        ),
        Option("scheduler"),
    )


def _difference(theirs: Versions | None) -> str:
    ours = installed_versions()
    if not theirs:
        return tr("has no nwsim, or one that is too old to read this one's work")
    if theirs["rules"] != ours["rules"]:
        return tr(
            "has rules version {there}, and this nwsim has {here}",
            there=theirs["rules"],
            here=ours["rules"],
        )
    for name in sorted(ours["policies"] | theirs["policies"]):
        there, here = theirs["policies"].get(name), ours["policies"].get(name)
        if there is None:
            return tr(
                "lacks the policy {name!r}, of which this nwsim has version {here}",
                name=name,
                here=here,
            )
        if there != here:
            return tr(
                "has version {there} of the policy {name!r}, and this nwsim has {here}",
                there=there,
                name=name,
                here=here or "none",
            )
    if theirs["measures"] != ours["measures"]:
        return tr("has an nwsim that records other measures of a game")
    return tr("has an nwsim that cannot read this one's work")


def _worker_functions() -> tuple[Callable[[], Versions | None], Callable[..., Answer]]:
    """Inner functions travel as code, and these name nothing of ours until they run.

    So the scheduler needs no nwsim, and a worker without it, or with another, can say so.
    """

    def identify() -> Any:
        try:
            from nwsim.play.cluster import installed_versions
        except ImportError:
            return None
        return installed_versions()

    def play_games(expected: object, *chunk: Any) -> tuple[str, str, Any]:
        from distributed import get_worker

        address = get_worker().address
        if (found := identify()) != expected:
            return "other version", address, found
        from nwsim.play.pickling import play_pickled

        try:
            timed = play_pickled(*chunk)
        except PolicyError as error:
            return "policy failed", address, pickle.dumps(error)
        except Exception as error:
            return "failed", address, str(error) or repr(error)
        if timed is None:
            return "no team", address, None
        return "played", address, pickle.dumps(timed)

    return identify, play_games
