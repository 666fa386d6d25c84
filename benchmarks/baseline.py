"""Today's speed beside that of the last release, which is taken from git and timed in turn.

    python benchmarks/baseline.py [WORD ...]

Each word names a measure, and by default it takes them all. Keep the machine idle.
`pgx` and `openspiel` need the extra `benchmarks`.
"""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import httpx
import psutil
from measuring import MAIN_JOB, Figure, in_turn, report, seconds_and_megabytes, side_by_side

RELEASE, ROOT = "be03ff6", Path(__file__).parents[1]
GAMES = {"novice": 20_000, "casual": 5_000, "family": 1_500, "skilled": 1_500, "expert": 50}
LANES, STEPS = 8192, 100
SERVER = """
import functools, sys, time, nwsim

def turns(policy, games, jobs):
    results = nwsim.simulate(policy=policy, games=games, jobs=jobs, keep_games=False)
    return sum(row["games"] * row["mean_turns"] for row in results.as_json()["results"])

def steps(lanes, steps):
    games = vector(lanes)
    games.reset()
    for _ in range(steps):
        games.step(games.sample())
    return lanes * steps

vector = functools.cache(nwsim.VectorGames)
for line in sys.stdin:
    start = time.perf_counter()
    print(eval(line) / (time.perf_counter() - start))
"""
PLUGIN = """
from nwsim.policy import *

def movement(game, box, memory):
    if game.phase == NEXT_STEP and game.turns > {edit}:
        try_out(imagine(game, memory), box, memory, legal_actions(game, box, memory)[0])
    return DEFER
"""


class Version:
    """It uses the usual cache of compiled code, unless a measure needs an empty one."""

    def __init__(self, source: Path, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        self._environment = {**os.environ, "PYTHONPATH": str(source), "PYTHONUNBUFFERED": "1"}
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.seconds("run --games 1")

    def _start(self, *arguments: str, **environment: str) -> psutil.Popen:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        environment = self._environment | environment
        return psutil.Popen(
            [sys.executable, *arguments], cwd=self._folder, env=environment, **pipes
        )

    @cached_property
    def _server(self) -> psutil.Popen:
        return self._start("-c", SERVER)  # it ends with its input

    def _rate(self, call: str) -> float:
        print(call, file=self._server.stdin, flush=True)
        return float(self._server.stdout.readline())

    def turns_a_second(self, policy: str, games: int, jobs: int = 1) -> float:
        return self._rate(f"turns({policy!r}, {games}, {jobs})")

    def steps_a_second(self) -> float:
        return self._rate(f"steps({LANES}, {3 * STEPS})")

    def seconds(self, line: str, **environment: str) -> float:
        start = time.perf_counter()
        process = self._start("-m", "nwsim", *line.split(), **environment)
        process.communicate()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, line)
        return time.perf_counter() - start

    def first_run(self) -> float:
        with tempfile.TemporaryDirectory() as cache:
            return self.seconds("run --games 1", NWSIM_CACHE_DIR=cache)

    def first_move(self) -> float:
        """From `nwsim app` on an empty cache, for two people who wait as the page does."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            start, line = time.perf_counter(), "-m nwsim app --port 0 --no-browser"
            app = self._start(*line.split(), f"{empty}/files", NWSIM_CACHE_DIR=empty)
            try:
                _make_a_move(app.stdout.readline().strip())
                return time.perf_counter() - start
            finally:
                for process in [*app.children(), app]:  # they would go on compiling
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                app.communicate()

    def edited_plugin(self) -> float:
        (self._folder / "idea.py").write_text(PLUGIN.format(edit=time.time_ns()))
        return self.seconds("run --games 1 --policy idea.py")


def _make_a_move(address: str) -> None:
    def is_awaited(job: dict) -> bool:  # the release has one job for all parts
        return job["state"] == "running" and "person" in job.get("unready", ["person"])

    with httpx.Client(base_url=f"{address}api", timeout=300, trust_env=False) as page:
        while any(map(is_awaited, page.get("jobs").json())):
            time.sleep(0.2)
        seats = {"keelin": "person", "wilko": "person"}
        game = page.post("games", json={"seats": seats}).raise_for_status().json()
        move = {"version": game["version"], "moves": game["choices"][0]["moves"]}
        page.post(f"games/{game['name']}", json=move).raise_for_status()


def timed(
    name: str, work: Callable[[Version], float], rounds: int, new: Version, old: Version
) -> Iterator[Figure]:
    ratio, then, now = in_turn(partial(work, old), partial(work, new), rounds)
    yield Figure(name, ratio, f"{then:.2f} s, now {now:.2f} s")


def command(line: str, rounds: int, new: Version, old: Version) -> Iterator[Figure]:
    yield from timed(line, lambda version: version.seconds(line), rounds, new, old)


def levels(new: Version, old: Version) -> Iterator[Figure]:
    for version in (new, old):
        version.seconds("run --games 1 --policy casual --policy family --policy novice")
    yield from command("levels", 1, new, old)


def plugin(new: Version, old: Version) -> Iterator[Figure]:
    for version in (new, old):
        version.edited_plugin()
    yield from timed("a plug-in with try_out, after an edit", Version.edited_plugin, 1, new, old)


def policy(name: str, new: Version, old: Version) -> Iterator[Figure]:
    speeds = (partial(version.turns_a_second, name, GAMES[name]) for version in (new, old))
    ratio, now, then = side_by_side(*speeds, 11)
    detail = f"{then / 1e6:.2f}M turns, now {now / 1e6:.2f}M"
    yield Figure(f"{name}, turns on one core", ratio, detail)


def cores(new: Version, old: Version) -> Iterator[Figure]:
    new.turns_a_second("skilled", 1)
    speeds = (partial(new.turns_a_second, "skilled", 25_000, jobs) for jobs in (2, 1))
    yield Figure("two cores over one", in_turn(*speeds, 3)[0])


def memory(new: Version, old: Version) -> Iterator[Figure]:
    def peak(line: str, **environment: str) -> Figure:
        megabytes = seconds_and_megabytes("-m", "nwsim", *line.split(), **environment)[1]
        return Figure(f"peak MB of `{line}`", megabytes, "an empty cache" if environment else "")

    with tempfile.TemporaryDirectory() as cache:
        yield peak(MAIN_JOB, NWSIM_CACHE_DIR=cache)
    yield peak(MAIN_JOB)
    yield peak("run --policy novice --games 1000000")


def pgx(new: Version, old: Version) -> Iterator[Figure]:
    from peers import pgx_steps_a_second

    measures = new.steps_a_second, old.steps_a_second, pgx_steps_a_second(LANES, STEPS)
    rounds = [[measure() for measure in measures] for _ in range(6)][1:]
    now, then = (statistics.median(each[n] / each[-1] for each in rounds) for n in (0, 1))
    steps = statistics.median(each[0] for each in rounds) / 1e6
    yield Figure("VectorGames, over Pgx's 2048", now, f"{steps:.1f}M steps; {then:.2f} before")


def openspiel(new: Version, old: Version) -> Iterator[Figure]:
    from peers import bot_loop, rollout_loop

    for team in ("novice", "skilled"):
        for name, peer in (("bot loop", bot_loop), ("rollout loop", rollout_loop)):
            ratio, ours, theirs = side_by_side(
                partial(new.turns_a_second, team, GAMES[team]), peer, 9
            )
            detail = f"{ours / 1e6:.1f}M turns, {theirs / 1e6:.1f}M decisions"
            yield Figure(f"{team} on one core, over OpenSpiel's {name}", ratio, detail)


MEASURES = {
    "main": partial(command, MAIN_JOB, 3),
    "start": partial(command, "run --games 1", 9),
    **{name: partial(policy, name) for name in GAMES},
    "sensitivity": partial(command, "sensitivity", 1),
    "first": partial(timed, "the first run on an empty cache", Version.first_run, 1),
    "app": partial(timed, "the app's first move on an empty cache", Version.first_move, 1),
    **{each.__name__: each for each in (levels, plugin, cores, memory, pgx, openspiel)},
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(MEASURES):
        sys.exit(f"Unknown: {', '.join(unknown)}. The words are {', '.join(MEASURES)}.")
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "old", filter="data")
        new, old = Version(ROOT, folder / "new-runs"), Version(folder / "old", folder / "old-runs")
        for word in sys.argv[1:] or MEASURES:
            report(MEASURES[word](new, old))


if __name__ == "__main__":
    main()
