"""Timing side by side. A shared machine drifts, so each ratio comes from neighbouring moments."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import psutil

import nwsim

MAIN_JOB = "run --players 2 --games 100000"


class Figure(NamedTuple):
    measure: str
    value: float
    detail: str = ""


def report(figures: Iterable[Figure]) -> None:
    for measure, value, detail in figures:
        print(f"{measure:<58} {value:>10,.2f}  {detail}", flush=True)


def report_parts(description: str, *parts: Callable[[Path], Iterable[Figure]]) -> None:
    """A benchmark's command line, which names parts. Each part gets an empty folder."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(named)}; by default all")
    asked = parser.parse_args().parts
    if unknown := set(asked) - set(named):
        parser.error(f"unknown part: {', '.join(unknown)}")
    for name in asked or named:
        with tempfile.TemporaryDirectory() as scratch:
            report(named[name](Path(scratch)))


def rate(work: Callable[[], float]) -> float:
    """What `work` returns, a second."""
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def turns_a_second(play: Callable[..., nwsim.Results], **options: object) -> Callable[[], float]:
    def turns() -> float:
        rows = play(keep_games=False, **options).as_json()["results"]
        return sum(row["games"] * row["mean_turns"] for row in rows)

    return lambda: rate(turns)


def side_by_side(
    ours: Callable[[], float], theirs: Callable[[], float], rounds: int
) -> tuple[float, float, float]:
    """As `in_turn`, after one round to warm up."""
    in_turn(ours, theirs, 1)
    return in_turn(ours, theirs, rounds)


def in_turn(
    ours: Callable[[], float], theirs: Callable[[], float], rounds: int
) -> tuple[float, float, float]:
    """The median of the ratios, and of each side."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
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
