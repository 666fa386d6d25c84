"""Long work. Each job has a process of its own, so that it cannot hold up a move."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import msgspec

from nwsim.app.folder import Missing
from nwsim.errors import Cancelled, InputError, RunError, notices_to
from nwsim.jit.cache import on_compile
from nwsim.language import language, speaking, tr
from nwsim.play.progress import Progress

Task = Callable[[Progress, threading.Event], Any]
Parts = Mapping[str, Callable[[], object]]
WARM_UP = "warm_up"
MOST_RUNNING, NICENESS = 4, 10


class Job(msgspec.Struct):
    number: int
    kind: str
    about: str
    state: str = "running"  # then done, failed or cancelled
    games: int = 0
    expected: int = 0
    compiling: bool = False
    result: Any = None  # or the message, if it has failed
    unready: list[str] = []  # the parts that a warm-up has yet to load


class Jobs:
    def __init__(self, root: Path) -> None:
        self._root, self._numbers, self._lock = root, count(1), threading.Lock()
        self._jobs: dict[int, tuple[Job, Connection]] = {}

    def listed(self) -> list[Job]:
        return [job for job, _ in list(self._jobs.values())]

    def warm_up(self, parts: Parts) -> None:
        """Another process compiles each part in turn, and this one then loads it from the cache."""
        self.start(WARM_UP, ", ".join(parts), partial(_compile_each, parts), parts)

    def start(self, kind: str, about: str, task: Task, parts: Parts | None = None) -> Job:
        """The same job is not started twice. A fit takes the place of an earlier one."""
        with self._lock:
            for job in self.listed():
                if job.kind == kind == "fit" and job.about != about:
                    self.cancel(job.number)
            running = [job for job in self.listed() if job.state == "running"]
            if same := [job for job in running if (job.kind, job.about) == (kind, about)]:
                return same[0]
            if sum(job.kind != WARM_UP for job in running) >= MOST_RUNNING:
                raise InputError(tr("too much is under way. Wait for it, or cancel some."))
            job = Job(next(self._numbers), kind, about, unready=list(parts or ()))
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            arguments = theirs, self._root, language(), task, kind == WARM_UP
            process = context.Process(target=_work, args=arguments, daemon=True)
            process.start()
            theirs.close()
            self._jobs[job.number] = job, ours
        lost = tr("the work has stopped unexpectedly. The terminal may say why.")
        follow = job, ours, process, parts or {}, lost
        threading.Thread(target=_follow, args=follow, daemon=True).start()
        return job

    def cancel(self, number: int) -> Job:
        if number not in self._jobs:
            raise Missing(tr("there is no such job."))
        job, pipe = self._jobs[number]
        if job.state == "running":
            job.state = "cancelled"
            with suppress(OSError):
                pipe.send(None)
        return job


def _compile_each(parts: Parts, progress: Progress, cancel: threading.Event) -> None:
    assert isinstance(progress, _Reporter)
    for number, (name, load) in enumerate(parts.items()):
        if cancel.is_set():
            raise Cancelled
        load()
        progress.send("compiled", name)
        if number == 0:  # until then nobody can play, so there is no move to give way to
            _give_way()


def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)


def _follow(job: Job, pipe: Connection, process: Any, parts: Parts, lost: str) -> None:
    ending = "failed", lost
    try:
        with pipe, suppress(EOFError, OSError):
            while True:
                match pipe.recv():
                    case "expect", games:
                        job.expected += games
                    case "advance", games:
                        job.games, job.compiling = job.games + games, False
                    case "compiling", _:
                        job.compiling = True
                    case "compiled", name:
                        parts[name]()
                        job.unready = [each for each in job.unready if each != name]
                    case state, result:
                        ending = state, result
                        break
    finally:
        if job.state == "running":
            job.result, job.state = ending[1], ending[0]
        process.join()


class _Reporter(Progress):
    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._lock = pipe, threading.Lock()

    def send(self, kind: str, value: object = None) -> None:
        with self._lock, suppress(OSError):
            self._pipe.send((kind, value))

    def compiling(self) -> None:
        self.send("compiling")

    def expect(self, games: int) -> None:
        self.send("expect", games)

    def advance(self, games: int) -> None:
        self.send("advance", games)


def _work(pipe: Connection, root: Path, spoken: str, task: Task, is_urgent: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server hears it
    os.chdir(root)
    if not is_urgent:
        _give_way()
    reporter, cancel = _Reporter(pipe), threading.Event()

    def listen() -> None:
        with suppress(EOFError, OSError):  # the server is gone
            pipe.recv()
        cancel.set()

    threading.Thread(target=listen, daemon=True).start()
    try:
        with speaking(spoken), notices_to(reporter.notice), on_compile(reporter.compiling):
            reporter.send("done", task(reporter, cancel))
    except (InputError, RunError) as error:
        reporter.send("failed", str(error))
    except Cancelled:
        reporter.send("cancelled")
