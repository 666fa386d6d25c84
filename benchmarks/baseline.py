"""Today's speed over that of the last release, which is taken from git and timed in turn.

    python benchmarks/baseline.py [WORD ...]

With words, it takes only the measures that have one of them in their name. Keep the machine idle.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from measuring import FIRST_USES, MAIN_JOB, Figure, report, side_by_side

RELEASE, ROOT = "be03ff6", Path(__file__).parents[1]
GAMES = {"novice": 20_000, "casual": 5_000, "family": 1_500, "skilled": 1_500, "expert": 50}
SERVER = """
import sys, time, nwsim
for line in sys.stdin:
    policy, games = line.split()
    start = time.perf_counter()
    rows = nwsim.simulate(policy=policy, games=games, jobs=1, keep_games=False).as_json()["results"]
    seconds = time.perf_counter() - start
    turns = sum(row["games"] * row["mean_turns"] for row in rows)
    print(turns / seconds)
"""
PLUGIN = """
from nwsim.policy import *

def movement(game, box, memory):
    if game.phase == NEXT_STEP and game.turns > {edit}:
        try_out(imagine(game, memory), box, memory, legal_actions(game, box, memory)[0])
    return DEFER
"""


class Version:
    def __init__(self, source: Path, folder: Path) -> None:
        folder.mkdir()
        self._folder, self._edits = folder, 0
        self._environment = {**os.environ, "PYTHONPATH": str(source), "PYTHONUNBUFFERED": "1"}
        self._environment["NWSIM_CACHE_DIR"] = os.environ.get("NWSIM_CACHE_DIR", str(folder))
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self._server = subprocess.Popen(
            [sys.executable, "-c", SERVER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,
            env=self._environment,
        )

    def seconds(self, line: str, **environment: str) -> float:
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "nwsim", *line.split()],
            check=True,
            capture_output=True,
            cwd=self._folder,
            env=self._environment | environment,
        )
        return time.perf_counter() - start

    def turns_a_second(self, policy: str, games: int) -> float:
        """On one core."""
        print(policy, games, file=self._server.stdin, flush=True)
        return float(self._server.stdout.readline())

    def first_uses(self) -> list[float]:
        """The seconds of compiling for each, one after the other on an empty cache."""
        with tempfile.TemporaryDirectory() as cache:
            timed = partial(self.seconds, NWSIM_CACHE_DIR=cache)
            return [timed(line) - timed(line) for line in FIRST_USES]

    def edited_plugin(self) -> float:
        self._edits += 1
        text = PLUGIN.format(edit=time.time_ns() + self._edits)
        (self._folder / "idea.py").write_text(text)
        return self.seconds("run --games 1 --policy idea.py")

    def close(self) -> None:
        self._server.communicate()


def figures(new: Version, old: Version, wanted: Callable[[str], bool]) -> Iterator[Figure]:
    def timed(name: str, work: Callable[[Version], float], rounds: int) -> Figure:
        ratio, then, now = side_by_side(partial(work, old), partial(work, new), rounds)
        return Figure(name, ratio, f"{then:.2f} s, now {now:.2f} s")

    for policy, games in GAMES.items():
        if wanted(policy):
            speeds = (partial(version.turns_a_second, policy, games) for version in (new, old))
            ratio, now, then = side_by_side(*speeds, 15)
            detail = f"{then / 1e6:.2f}M turns, now {now / 1e6:.2f}M"
            yield Figure(f"{policy}, turns on one core", ratio, detail)
    for line, rounds in ((MAIN_JOB, 3), ("run --games 1", 5), ("sensitivity", 1)):
        if wanted(line):
            yield timed(line, lambda version, line=line: version.seconds(line), rounds)
    if wanted("plug-in"):
        yield timed("a plug-in with try_out, after an edit", Version.edited_plugin, 1)
    if wanted("first uses"):
        then, now = old.first_uses(), new.first_uses()
        detail = ", now ".join(" + ".join(f"{each:.1f}" for each in it) for it in (then, now))
        yield Figure("compiling for the first uses", sum(then) / sum(now), f"{detail} s")


def main() -> None:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "old", filter="data")
        new, old = Version(ROOT, folder / "new-runs"), Version(folder / "old", folder / "old-runs")
        report(figures(new, old, lambda name: any(w in name for w in sys.argv[1:] or [""])))
        new.close()
        old.close()


if __name__ == "__main__":
    main()
