"""A real Dask scheduler and workers that only this machine can reach. The tests use it too."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

PRIVATE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PATIENCE_SECONDS = 240


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.02)


class LoopbackCluster:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._started: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        from distributed import Client  # here, since importing it takes a second

        file = self._folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(file))
        try:
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
            self.client = Client(self.address, set_as_default=False)
        except BaseException:
            self.scheduler.kill()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.client.close()
        for process in self._started:
            process.kill()
            process.wait()

    def add_worker(self, *options: str) -> subprocess.Popen[bytes]:
        """Returns once it has joined."""
        before = set(self.client.nthreads())
        own = ("--no-nanny", "--nthreads", "1", "--local-directory", str(self._folder))
        worker = self._start("worker", self.address, *own, *options)
        wait_until(lambda: set(self.client.nthreads()) - before)
        return worker

    def kill_worker(self, worker: subprocess.Popen[bytes]) -> None:
        """Returns once the scheduler has noticed."""
        before = len(self.client.nthreads())
        worker.kill()
        wait_until(lambda: len(self.client.nthreads()) < before)

    def _start(self, role: str, *options: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "dask", role, *options, *PRIVATE]
        with (self._folder / f"{role}-{len(self._started)}.log").open("wb") as log:
            self._started.append(
                subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
            )
        return self._started[-1]
