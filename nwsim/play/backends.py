"""Which joblib backend the user has chosen, and ours that stand in for two of joblib's own."""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any

import cloudpickle
from joblib import ParallelBackendBase, parallel_config

from nwsim.background import started

Task = Callable[[], Any]

_WORKER = "import sys; sys.path[:] = sys.argv[1:]; import nwsim.play.backends as b; b.serve()"


def backend_named(name: str) -> ParallelBackendBase:
    with parallel_config(name) as config:
        return config["backend"]


def active_backend(usual: str) -> ParallelBackendBase:
    """The one that this thread's `parallel_config` asks for, or else the one named `usual`."""
    with parallel_config() as config:
        backend = config["backend"]
    if not isinstance(backend, ParallelBackendBase):
        backend = backend_named("threading" if config["prefer"] == "threads" else usual)
    if config["require"] == "sharedmem" and not shares_memory(backend):
        return backend_named("threading")
    return backend


def configured_jobs() -> int:
    """All cores, unless `parallel_config` says otherwise or a joblib worker has taken them."""
    with parallel_config() as config:
        if isinstance(config["n_jobs"], int):
            return config["n_jobs"]
    return 1 if active_backend("threading").nesting_level else -1


def shares_memory(backend: ParallelBackendBase) -> bool:
    return getattr(backend, "supports_sharedmem", False)


class OwnThreads(ParallelBackendBase):  # type: ignore[misc]
    """It waits for each answer, where `threading` has joblib look for one every 10 ms.

    A search asks for a few milliseconds of games at a time, and would mostly wait. The threads are
    daemons, unlike an executor's, so that a policy that never answers cannot hold up the exit.
    """

    supports_return_generator = True
    supports_sharedmem = True

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count = count
        self._queue: SimpleQueue[tuple[Task, Task, Future[Any]] | None] = SimpleQueue()
        self._unanswered: set[Future[Any]] = set()
        self._is_closed = False
        for _ in range(count):
            self._start_worker()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return self._count

    def submit(self, func: Task, callback: Task) -> Future[Any]:
        future: Future[Any] = Future()
        self._unanswered.add(future)
        future.add_done_callback(self._unanswered.discard)
        if self._is_closed:
            future.cancel()
        self._queue.put((func, callback, future))
        return future

    def retrieve_result(self, out: Future[Any], timeout: float | None = None) -> Any:
        return out.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        for future in self._unanswered.copy():
            future.cancel()

    def terminate(self) -> None:
        self._is_closed = True
        self.abort_everything()
        for _ in range(self._count):
            self._queue.put(None)

    def _start_worker(self) -> None:
        started(partial(self._work, lambda task: task()))

    def _work(self, run: Callable[[Task], Any]) -> None:
        for task, callback, future in iter(self._queue.get, None):
            if future.cancelled():
                continue
            try:
                answer = partial(future.set_result, run(task))
            except BaseException as error:
                answer = partial(future.set_exception, error)
            if not future.cancelled():
                callback()  # first, or joblib would sleep on an answer that it has not counted
            with suppress(InvalidStateError):
                answer()


class OwnProcesses(OwnThreads):
    """Each thread hands its tasks to a process of its own.

    `loky` shares one set of processes among all its callers. To end a policy that never answers we
    must kill ours, and that would break every other run in the program. Those of `multiprocessing`
    would run the user's script again.
    """

    supports_sharedmem = False

    def __init__(self, count: int) -> None:
        self._processes: list[subprocess.Popen[bytes]] = []
        super().__init__(count)

    def terminate(self) -> None:
        super().terminate()
        for process in self._processes:
            process.kill()

    def _start_worker(self) -> None:
        # In a group of its own it does not hear Ctrl-C, which would print a traceback.
        process = subprocess.Popen(
            [sys.executable, "-c", _WORKER, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._processes.append(process)

        def work() -> None:
            with process:
                self._work(partial(_ask, process))

        started(work)


def _ask(process: subprocess.Popen[bytes], task: Task) -> Any:
    assert process.stdin and process.stdout
    try:
        _send(pickle.dumps(task), process.stdin)
        result, error = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise BrokenExecutor from None
    if error:
        raise error
    return result


def _send(message: object, pipe: IO[bytes]) -> None:
    cloudpickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """The life of a worker process. It ends with its parent, even in the middle of a task."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a policy's prints must spoil neither the answers nor the JSON
    sys.stdout = sys.stderr
    tasks: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                tasks.put(pickle.load(questions))
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(OSError):  # the parent has gone
        while True:
            _send(_outcome(tasks.get()), answers)
    os._exit(1)


def _outcome(task: bytes) -> tuple[Any, BaseException | None]:
    try:
        return pickle.loads(task)(), None
    except BaseException as error:
        error.add_note(traceback.format_exc())
        return None, error
