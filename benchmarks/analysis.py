"""What each analysis costs, over a plain run. Keep the machine idle.

python benchmarks/analysis.py
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import Figure, rate, report, seconds_of, side_by_side
from numba.core import event

import nwsim

VARY = {"cards.skull": range(10), "cards.bandage": range(20)}
POSITIONS = Path(__file__).parents[1] / "experiments" / "positions"


def turns_a_second(play: Callable[..., nwsim.Results], **options: Any) -> Callable[[], float]:
    def turns() -> float:
        rows = play(players=3, keep_games=False, **options).as_json()["results"]
        return sum(row["games"] * row["mean_turns"] for row in rows)

    return partial(rate, turns)


def figures() -> Iterator[Figure]:
    # The fastest policy, since it shows a box's overhead most.
    run = turns_a_second(nwsim.simulate, policy="novice", games=2_000_000)
    sweep = turns_a_second(nwsim.sweep, vary=VARY, policy="novice", games=10_000)
    nwsim.simulate(policy="novice", games=1)
    with event.install_recorder("numba:compile") as compiles:
        ratio = side_by_side(run, sweep, 2)[0]
    yield Figure("a sweep of 200 boxes, time a turn over one run", ratio, at_most=1.3)
    yield Figure("compiles in that sweep", len(compiles.buffer), at_most=0)

    plain, detailed = (
        turns_a_second(nwsim.simulate, games=10_000, details=on) for on in (False, True)
    )
    yield Figure("with details, time over without", side_by_side(plain, detailed, 5)[0])
    traced = partial(rate, lambda: len(_both_tables(nwsim.trace(games=10_000))))
    yield Figure(
        "a trace and both its tables, time over the games", side_by_side(plain, traced, 3)[0]
    )


def _both_tables(trace: Any) -> Any:
    """Returns that of the turns."""
    assert len(trace.events)
    return trace.turns


def commands(scratch: Path) -> Iterator[Figure]:
    """Whole commands with their default options. The set-up has the longest rollouts."""
    game, opening = scratch / "game.json", scratch / "opening.toml"
    lost = nwsim.replay(players=3, policy="casual", find="out_of_cards")
    lost.save(game)
    lost.position(1).save(opening)
    main_job = partial(seconds_of, "-m", "nwsim", "run", "--players", "2", "--games", "100000")
    for name, command, most in (
        ("advice late in a game", ("advise", POSITIONS / "last_life.toml"), 1),
        ("advice at the first turn", ("advise", opening), 1),
        ("the review of a long game", ("review", game, "--html", scratch / "review.html"), 5),
        ("a diagnosis", ("diagnose", "--html", scratch / "diagnosis.html"), 15),
    ):
        own = partial(seconds_of, "-m", "nwsim", *map(str, command))
        ratio, seconds, usual = side_by_side(own, main_job, 3)
        detail = f"{seconds:.1f} and {usual:.1f} s"
        yield Figure(f"{name}, time over the main job", ratio, at_most=most, detail=detail)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        report(chain(figures(), commands(Path(folder))))
