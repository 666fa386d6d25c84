"""How a worker process starts. It imports nothing slow, so that it is soon deaf to Ctrl-C."""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any


def start_child(lifeline: Any) -> None:
    """`lifeline` is the far end of a pipe that the parent holds and never writes to."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    sys.stdout = sys.stderr  # a policy's prints must not spoil --json
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)
