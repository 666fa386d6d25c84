"""What a sweep and the details cost, over a plain run. Keep the machine idle while it runs.

python benchmarks/analysis.py
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from measuring import Figure, rate, report, side_by_side
from numba.core import event

import nwsim

VARY = {"cards.skull": range(10), "cards.bandage": range(20)}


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


if __name__ == "__main__":
    report(figures())
