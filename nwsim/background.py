"""Work in other threads, so that the main one stays free to hear Ctrl-C.

Python handles a signal only between bytecodes, and the compiler or a game may stay in machine code
for seconds, or for ever. A thread that is given up on keeps its frames, and so all that it uses.
"""

import contextvars
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from nwsim.errors import Cancelled

T = TypeVar("T")

POLL_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait with no limit

_running: set[object] = set()
_cancel = contextvars.ContextVar[threading.Event | None]("cancel", default=None)


def is_busy() -> bool:
    return bool(_running)


@contextmanager
def busy() -> Iterator[None]:
    token = object()
    _running.add(token)
    try:
        yield
    finally:
        _running.discard(token)


@contextmanager
def cancelled_by(event: threading.Event | None) -> Iterator[None]:
    """Once `event` is set, this thread's waits for other threads raise Cancelled."""
    token = _cancel.set(event)
    try:
        yield
    finally:
        _cancel.reset(token)


def _fulfil(future: Future[T], work: Callable[[], T]) -> None:
    try:
        with busy(), cancelled_by(None):
            result = work()
    except BaseException as error:
        future.set_exception(error)
    else:
        future.set_result(result)


def started(work: Callable[[], T], daemon: bool = True) -> Future[T]:
    """Calls `work` in a new thread, in a copy of the caller's context."""
    future: Future[T] = Future()
    run = contextvars.copy_context().run
    threading.Thread(target=run, args=(_fulfil, future, work), name="nwsim", daemon=daemon).start()
    return future


def result_within(future: Future[T], seconds: float) -> T:
    """Raises TimeoutError if it takes longer."""
    deadline, cancel = time.monotonic() + seconds, _cancel.get()
    while not future.done() and time.monotonic() < deadline:
        if cancel and cancel.is_set():
            raise Cancelled
        wait([future], POLL_SECONDS)
    return future.result(timeout=0)


def interruptibly(
    work: Callable[[], T], give_up: Callable[[], None] = lambda: None, daemon: bool = True
) -> T:
    """Calls `work`. Ctrl-C or cancelling raises at once, while `work` runs on.

    Any failure calls `give_up`.
    """
    if threading.current_thread() is not threading.main_thread() and not _cancel.get():
        return work()
    try:
        return result_within(started(work, daemon), math.inf)
    except BaseException:
        give_up()
        raise
