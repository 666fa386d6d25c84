"""How soon the app answers a move and a hint, when idle and while a search runs."""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import Figure, report

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from serving import App

MOVES = 150
SEATS = {"keelin": "person", "vladimir": "expert", "wilko": "person"}
SEARCH = {"kind": "levels", "skills": dict.fromkeys(SEATS, 0.5), "minutes": 45}


def slowest(app: App, when: str) -> Iterator[Figure]:
    rng, game, moves, hints = random.Random(0), app.begin(SEATS), [], []
    for _ in range(MOVES):
        start = time.perf_counter()
        app.call("GET", f"games/{game['name']}/hint")
        hints.append(time.perf_counter() - start)
        game = app.move(game, rng.choice(game["choices"])["moves"])
        moves.append(time.perf_counter() - start - hints[-1])
        game = app.begin(SEATS, seed=len(moves)) if game["outcome"] else game
    for name, times, most in (("move", moves, 100), ("hint", hints, 1000)):
        detail = f"median {1000 * sorted(times)[MOVES // 2]:.0f}"
        yield Figure(f"the slowest {name} {when}, in ms", 1000 * max(times), None, most, detail)


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, App(Path(folder)) as app:
        app.wait_until_warm()
        yield from slowest(app, "when idle")
        app.call("POST", "jobs", SEARCH)
        while not app.call("GET", "jobs")[-1]["games"]:
            time.sleep(0.1)
        yield from slowest(app, "during a search")
        assert app.call("GET", "jobs")[-1]["state"] == "running"


if __name__ == "__main__":
    report(figures())
