"""Timing side by side. A shared machine drifts, so each ratio comes from neighbouring moments."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

import psutil


class Figure(NamedTuple):
    measure: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""


def report(figures: Iterable[Figure]) -> None:
    for measure, value, at_least, at_most, detail in figures:
        target = ""
        if at_least is not None:
            target = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
        if at_most is not None:
            target = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
        print(f"{measure:<58} {value:>7.2f}  {target:<22} {detail}", flush=True)


def rate(work: Callable[[], float]) -> float:
    """What `work` returns, a second."""
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def side_by_side(
    ours: Callable[[], float], theirs: Callable[[], float], rounds: int
) -> tuple[float, float, float]:
    """The median of the ratios, and of each side, after one round to warm up."""
    pairs = [(ours(), theirs()) for _ in range(rounds + 1)][1:]
    ratio = statistics.median(one / other for one, other in pairs)
    return ratio, *map(statistics.median, zip(*pairs, strict=True))


def seconds_of(*args: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *args], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def seconds_and_megabytes(*args: str, **environment: str) -> tuple[float, float]:
    """The peak is of the process and its children together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, *args], stdout=subprocess.DEVNULL, env={**os.environ, **environment}
    )
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, args)
    return time.perf_counter() - start, peak / 1e6
