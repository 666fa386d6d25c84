"""What the analyses cost, and how soon the app answers. Keep the machine idle while it runs.

python benchmarks/analyses.py [PART ...]
"""

import random
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import MAIN_JOB, Figure, rate, report_parts, seconds_of, side_by_side, turns_a_second
from numba.core import event

import nwsim

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from serving import App

MOVES = 150
SEATS = {"keelin": "person", "vladimir": "expert", "wilko": "person"}
SEARCH = {"kind": "levels"}
VARY = {"cards.skull": range(10), "cards.bandage": range(20)}
POSITIONS = Path(__file__).parents[1] / "experiments" / "positions"


def sweeps(scratch: Path) -> Iterator[Figure]:
    # The fastest policy, since it shows a box's overhead most.
    run = turns_a_second(nwsim.simulate, players=3, policy="novice", games=2_000_000)
    sweep = turns_a_second(nwsim.sweep, players=3, vary=VARY, policy="novice", games=10_000)
    nwsim.simulate(policy="novice", games=1)
    with event.install_recorder("numba:compile") as compiles:
        ratio = side_by_side(run, sweep, 2)[0]
    yield Figure("a sweep of 200 boxes, time a turn over one run", ratio)
    yield Figure("compiles in that sweep", len(compiles.buffer))


def details(scratch: Path) -> Iterator[Figure]:
    def traced_turns() -> int:
        trace = nwsim.trace(games=10_000)
        assert len(trace.events)
        return len(trace.turns)

    plain, detailed = (
        turns_a_second(nwsim.simulate, players=3, games=10_000, details=on) for on in (False, True)
    )
    yield Figure("with details, time over without", side_by_side(plain, detailed, 5)[0])
    traced = partial(rate, traced_turns)
    yield Figure(
        "a trace and both its tables, time over the games", side_by_side(plain, traced, 3)[0]
    )


def commands(scratch: Path) -> Iterator[Figure]:
    """Whole commands with their default options. The set-up has the longest rollouts."""
    game, opening = scratch / "game.json", scratch / "opening.toml"
    lost = nwsim.replay(players=3, policy="casual", find="out_of_cards")
    lost.save(game)
    lost.position(1).save(opening)
    main_job = partial(seconds_of, "-m", "nwsim", *MAIN_JOB.split())
    for name, command in (
        ("advice late in a game", ("advise", POSITIONS / "last_life.toml")),
        ("advice at the first turn", ("advise", opening)),
        ("the review of a long game", ("review", game, "--html", scratch / "review.html")),
        ("a diagnosis", ("diagnose", "--html", scratch / "diagnosis.html")),
    ):
        own = partial(seconds_of, "-m", "nwsim", *map(str, command))
        ratio, seconds, usual = side_by_side(own, main_job, 3)
        detail = f"{seconds:.1f} and {usual:.1f} s"
        yield Figure(f"{name}, time over the main job", ratio, detail)


def slowest(app: App, when: str) -> Iterator[Figure]:
    rng, game, moves, hints = random.Random(0), app.begin(SEATS), [], []
    for _ in range(MOVES):
        start = time.perf_counter()
        app.call("GET", f"games/{game['name']}/hint")
        hints.append(time.perf_counter() - start)
        game = app.move(game, rng.choice(game["choices"])["moves"])
        moves.append(time.perf_counter() - start - hints[-1])
        game = app.begin(SEATS, seed=len(moves)) if game["outcome"] else game
    for name, times in (("move", moves), ("hint", hints)):
        detail = f"median {1000 * sorted(times)[MOVES // 2]:.0f}"
        yield Figure(f"the slowest {name} {when}, in ms", 1000 * max(times), detail)


def answers(scratch: Path) -> Iterator[Figure]:
    with App(scratch) as app:
        app.wait_until_warm()
        yield from slowest(app, "when idle")
        app.call("POST", "jobs", SEARCH)
        while not app.call("GET", "jobs")[-1]["games"]:
            time.sleep(0.1)
        yield from slowest(app, "during a search")
        assert app.call("GET", "jobs")[-1]["state"] == "running"


if __name__ == "__main__":
    report_parts(__doc__, sweeps, details, commands, answers)
