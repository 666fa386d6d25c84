"""Work in other threads, so that the main one stays free to hear Ctrl-C.

Python handles a signal only between bytecodes, and the compiler or a game may stay in machine code
for seconds, or for ever. A thread that is given up on keeps its frames, and so all that it uses.
"""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait with no limit

_running: set[Future[Any]] = set()


def is_busy() -> bool:
    return bool(_running)


def _fulfil(future: Future[T], work: Callable[[], T]) -> None:
    if not future.set_running_or_notify_cancel():
        return
    _running.add(future)
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)
    finally:
        _running.discard(future)


def started(work: Callable[[], T], daemon: bool = True) -> Future[T]:
    future: Future[T] = Future()
    threading.Thread(target=_fulfil, args=(future, work), name="nwsim", daemon=daemon).start()
    return future


def result_within(future: Future[T], seconds: float) -> T:
    """Raises TimeoutError if it takes longer."""
    deadline = time.monotonic() + seconds
    while not future.done() and time.monotonic() < deadline:
        wait([future], POLL_SECONDS)
    return future.result(timeout=0)


def interruptibly(
    work: Callable[[], T], give_up: Callable[[], None] = lambda: None, daemon: bool = True
) -> T:
    """Calls `work`. Ctrl-C raises at once, while `work` runs on. Any failure calls `give_up`."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    try:
        return result_within(started(work, daemon), math.inf)
    except BaseException:
        give_up()
        raise


class DaemonPool:
    """Unlike with `ThreadPoolExecutor`, Python does not wait for these threads when it exits."""

    def __init__(self, size: int) -> None:
        self.size = size  # may be raised at any time
        self._threads = 0
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._queue.put((future, work))
        if self._threads < self.size:
            self._threads += 1
            threading.Thread(target=self._serve, name="nwsim", daemon=True).start()
        return future

    def close(self) -> None:
        """Each thread ends once the queue is empty."""
        for _ in range(self._threads):
            self._queue.put(None)
        self._threads = 0

    def _serve(self) -> None:
        while task := self._queue.get():
            _fulfil(*task)
