"""A joblib backend with worker processes of its own.

joblib's `loky` backend shares one set of processes among all its callers. To end a policy that
never answers we must kill ours, and that would break every other run in the program.
"""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from multiprocessing import Pipe, resource_tracker
from typing import Any

from joblib import ParallelBackendBase
from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.backend.context import LokyContext
from joblib.externals.loky.backend.process import LokyProcess


class _Worker(LokyProcess):  # type: ignore[misc]
    def start(self) -> None:
        """It inherits a deafness to Ctrl-C, which would else print a traceback as it loads."""
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # starting this would undo the next line
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        super().start()

    def kill(self) -> None:
        """Without psutil and pgrep, loky calls this, though its own processes cannot do it."""
        self.terminate()


class _Context(LokyContext):  # type: ignore[misc]
    Process = _Worker


class OwnProcesses(ParallelBackendBase):  # type: ignore[misc]
    """Call joblib from another thread than the main one, which must go on hearing Ctrl-C."""

    supports_retrieve_callback = True

    def __init__(self, count: int) -> None:
        super().__init__()
        warnings.filterwarnings("ignore", "Failed to kill subprocesses")  # see `_Worker.kill`
        self._count = count
        self._to_close = ExitStack()
        reader, _ = map(self._to_close.enter_context, Pipe(duplex=False))
        self._executor = ProcessPoolExecutor(
            count, context=_Context(), initializer=_start_worker, initargs=(reader,)
        )
        self._to_close.callback(self._executor.shutdown, kill_workers=True)
        self._submitting = threading.Lock()
        self._last: Future[Any] | None = None
        self._is_closed = False

    def effective_n_jobs(self, n_jobs: int) -> int:
        return self._count

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Future[Any]:
        with self._submitting:
            if self._is_closed:
                return Future()
            future: Future[Any] = self._executor.submit(func)
            self._last = future
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()

    def terminate(self) -> None:
        with self._submitting:
            self._is_closed = True
        # loky fails if it is to kill its workers before it has queued every task.
        while self._last and not (self._last.running() or self._last.done()):
            time.sleep(0.001)
        self._to_close.close()


def _start_worker(pipe: Any) -> None:
    """The parent holds the other end of `pipe`, and never writes to it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    sys.stdout = sys.stderr  # a policy's prints must not spoil the JSON
    threading.Thread(target=_end_with_parent, args=(pipe,), daemon=True).start()


def _end_with_parent(pipe: Any) -> None:
    with suppress(EOFError, OSError):
        pipe.recv_bytes()
    os._exit(1)
