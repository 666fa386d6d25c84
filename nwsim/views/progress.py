"""The progress bar and the notice of a first compile. Neither shows in a pipe."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from rich.console import Console

from nwsim.errors import notices_to
from nwsim.jit.cache import on_compile
from nwsim.language import msg, tr
from nwsim.play.progress import Progress
from nwsim.views.sheet import literal

QUIET_SECONDS = 1.0
COMPILING = msg("Compiling. This can take a minute or so, but only the first time.")


class Notices(Progress):
    """For pipes and notebooks."""

    def __init__(self) -> None:
        self._told: set[str] = set()
        self._console = Console(stderr=True, force_jupyter=False)

    def notice(self, text: str) -> None:
        if text not in self._told:
            self._console.print(literal(text, "dim"), soft_wrap=True)
        self._told.add(text)

    def close(self) -> None:
        pass


class TerminalProgress(Notices):
    def __init__(self) -> None:
        import rich.progress

        super().__init__()
        self._bar = rich.progress.Progress(
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.fields[words]}"),
            rich.progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("", total=0, words="")
        self._total = self._done = 0
        self._show_at: float | None = None

    def compiling(self) -> None:
        self.notice(tr(COMPILING))

    def expect(self, games: int) -> None:
        self._total += games
        self._bar.update(self._task, total=self._total)

    def advance(self, games: int) -> None:
        self._done += games
        words = tr("{done:,} of {total:,} games", done=self._done, total=self._total)
        self._bar.update(self._task, completed=self._done, words=words)
        self._show_at = self._show_at or time.monotonic() + QUIET_SECONDS
        if time.monotonic() >= self._show_at:
            self._bar.start()

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


@contextmanager
def shown_progress() -> Iterator[Progress]:
    is_terminal = bool(sys.stderr and sys.stderr.isatty())
    progress = TerminalProgress() if is_terminal else Notices()
    with closing(progress), on_compile(progress.compiling), notices_to(progress.notice):
        yield progress
