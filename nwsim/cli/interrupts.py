"""Ending on Ctrl-C: once, soon, and with exit code 130."""

import _thread
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

from nwsim import background
from nwsim.cli import EXIT_INTERRUPTED

DEAF_SECONDS = 2.0  # an impatient second press must not cut short the storing of the last games
RETRY_SECONDS = 0.05

_presses: list[float] = []


@contextmanager
def hearing_ctrl_c() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # as in a background job, which is meant to ignore it
        return
    usual_hook = sys.unraisablehook

    def press_again_if_lost(lost: Any) -> None:
        """Python drops what a finaliser raises, and Ctrl-C may strike in one."""
        if isinstance(lost.exc_value, KeyboardInterrupt):
            _presses.clear()
            threading.Timer(RETRY_SECONDS, _thread.interrupt_main).start()
        else:
            usual_hook(lost)

    signal.signal(signal.SIGINT, _on_press)
    sys.unraisablehook = press_again_if_lost
    try:
        yield
    except BaseException:
        if _presses:
            end_interrupted(sys.stdout)
        raise
    finally:
        sys.unraisablehook = usual_hook
        signal.signal(signal.SIGINT, signal.SIG_IGN if _presses else signal.default_int_handler)


def _on_press(*_: object) -> None:
    if not _presses or time.monotonic() - _presses[-1] > DEAF_SECONDS:
        _presses.append(time.monotonic())
        raise KeyboardInterrupt


def is_interruption(error: BaseException) -> bool:
    """An extension module that is interrupted while it loads raises an ImportError instead."""
    return isinstance(error, KeyboardInterrupt) or bool(_presses)


def end_interrupted(output: TextIO) -> NoReturn:
    if _presses and background.is_busy():  # an ordinary exit would wait for the compiler
        for stream in (output, sys.stderr):
            with suppress(OSError):
                stream.flush()
        os._exit(EXIT_INTERRUPTED)
    sys.exit(EXIT_INTERRUPTED)
