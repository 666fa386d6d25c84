"""Compares `expert` with `skilled` on boxes with house rules, abilities and four heroes.

python training/against_skilled.py [--seed 2027] [--boxes 40] [--games 2000]
"""

import argparse
import random
from collections.abc import Iterator
from typing import NamedTuple

from random_boxes import random_expansion

import nwsim
from nwsim.box.contents import Box

SEED, BOXES, GAMES = 2027, 40, 2000
OPEN_RATES = 0.1, 0.9  # of `skilled`; beyond them, a box leaves little to gain or to lose
CHOOSING_GAMES = 300


class Match(NamedTuple):
    """Both played the same games on one box."""

    box: Box
    heroes: tuple[str, ...]
    skilled: float  # its win rate
    gain: float  # of `expert` on that, with its 95% interval
    low: float
    high: float


def matches(
    seed: int = SEED,
    boxes: int = BOXES,
    games: int = GAMES,
    expert: str = "expert",
    jobs: int | None = None,
) -> Iterator[Match]:
    """Training draws its boxes from other seeds, which are text."""
    rng = random.Random(seed)
    while boxes:
        box, heroes = random_expansion(rng)
        options = {"box": box, "heroes": heroes, "jobs": jobs}
        # On a seed of its own, so that choosing the boxes favours neither policy.
        trial = nwsim.simulate(policy="skilled", seed=1, games=CHOOSING_GAMES, **options)
        if OPEN_RATES[0] < trial.summary.win_rate[0] < OPEN_RATES[1]:
            found = nwsim.compare("skilled", expert, games=games, **options).as_json()
            (pair,) = found["differences"]
            skilled = found["results"][pair["baseline_row"]]["win_rate"]
            yield Match(box, heroes, skilled, pair["difference"], pair["ci_low"], pair["ci_high"])
            boxes -= 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--boxes", type=int, default=BOXES)
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--expert", default="expert", help="or a tuned file")
    parser.add_argument("--jobs", type=int)
    gains = []
    for match in matches(**vars(parser.parse_args())):
        gains.append(match.gain)
        print(
            f"{len(match.heroes)} heroes, {len(match.box.abilities)} abilities, "
            f"revive_after {match.box['rules.revive_after']}: skilled {match.skilled:.1%}, "
            f"expert {match.gain:+.1%} ({match.low:+.1%} to {match.high:+.1%})",
            flush=True,
        )
    print(f"Ahead on {sum(gain > 0 for gain in gains)} of {len(gains)}; at worst {min(gains):+.1%}")


if __name__ == "__main__":
    main()
