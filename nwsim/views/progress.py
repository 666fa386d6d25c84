"""The progress bar and the notice of a first compile. Neither shows in a pipe."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console

from nwsim.engine.jit.cache import on_compile
from nwsim.runs.progress import Progress

QUIET_SECONDS = 1.0
COMPILING = "Compiling the engine. This takes up to half a minute, and only the first time."


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._bar = rich.progress.Progress(
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.completed:,} of {task.total:,} games"),
            rich.progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("", total=0)
        self._total = 0
        self._show_at: float | None = None
        self._told_of_compile = False

    def compiling(self) -> None:
        if not self._told_of_compile:
            self._bar.console.print(COMPILING, style="dim", highlight=False)
        self._told_of_compile = True

    def expect(self, games: int) -> None:
        self._show_at = self._show_at or time.monotonic() + QUIET_SECONDS
        self._total += games
        self._bar.update(self._task, total=self._total)

    def advance(self, games: int) -> None:
        self._bar.advance(self._task, games)
        if self._show_at and time.monotonic() >= self._show_at:
            self._bar.start()

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield Progress()
        return
    progress = TerminalProgress()
    try:
        with on_compile(progress.compiling):
            yield progress
    finally:
        progress.close()
