"""Two cores over one. Keep the machine idle while it runs.

python benchmarks/cores.py
"""

from collections.abc import Iterator
from functools import partial

from measuring import Figure, rate, report, side_by_side

import nwsim


def turns_a_second(policy: str, games: int, jobs: int) -> float:
    def turns() -> float:
        results = nwsim.simulate(policy=policy, games=games, jobs=jobs, keep_games=False)
        return sum(row["games"] * row["mean_turns"] for row in results.as_json()["results"])

    return rate(turns)


def figures() -> Iterator[Figure]:
    on_cores = [partial(turns_a_second, "skilled", 25_000, jobs) for jobs in (2, 1)]
    yield Figure("two cores over one", side_by_side(*on_cores, 5)[0], 1.85)


if __name__ == "__main__":
    report(figures())
