"""Fits the weights of `skilled` with CMA-ES, and writes them into its source.

    python training/train_skilled.py [--generations 100] [--sigma 0.2]

Each generation plays new seeds, on the standard box and on new random and plausible boxes.
"""

import argparse
import random
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cma
import numpy as np
from random_boxes import plausible_box, random_box

import nwsim
from nwsim.ai.builtin.skilled import weights
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, standard_box
from nwsim.engine.state import WIN
from nwsim.play.chunks import Chunk, play_chunk

NAMES = list(weights.Skill.DEFAULTS)
TEAMS = (HEROES, HEROES[:2])
RANDOM_BOXES = 8
FIRST_SEED = 1_000_000  # far from the seeds that figures are measured on


def wins(box: Box, heroes: tuple[str, ...], seed: int, games: int, vector: np.ndarray) -> int:
    team = nwsim.team("skilled", parameters=dict(zip(NAMES, vector, strict=True)))
    return int(
        (play_chunk(Chunk(box, heroes, team, seed, 0, games)).records["outcome"] == WIN).sum()
    )


def write_weights(vector: np.ndarray) -> None:
    path = Path(weights.__file__)
    source = path.read_text(encoding="utf-8")
    for name, value in zip(NAMES, vector, strict=True):
        source = re.sub(rf"(?m)^(    {name}: float = )\S+", rf"\g<1>{value:.2f}", source)
    path.write_text(source, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--sigma", type=float, default=0.2)
    parser.add_argument("--games", type=int, default=1000, help="for each standard team")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    settings = {"popsize": 24, "CMA_diagonal": True, "seed": options.seed, "verbose": -9}
    search = cma.CMAEvolutionStrategy([*weights.Skill.DEFAULTS.values()], options.sigma, settings)
    rng = random.Random(options.seed)
    with ThreadPoolExecutor() as pool:
        for generation in range(options.generations):
            seed = FIRST_SEED * options.seed + generation
            trials = [(standard_box(), heroes, seed, options.games) for heroes in TEAMS]
            for heroes in TEAMS * (RANDOM_BOXES // 2):
                trials.append((random_box(rng, heroes), heroes, seed, options.games // 8))
            for heroes in TEAMS:
                trials.append((plausible_box(rng, heroes), heroes, seed, options.games // 4))
            vectors = search.ask()
            won = np.array([list(pool.map(partial(wins, *trial), vectors)) for trial in trials])
            search.tell(vectors, (-won.sum(axis=0)).tolist())
            three, two = won[:2].mean(axis=1) / options.games
            print(f"{generation}: {three:.1%} with three heroes, {two:.1%} with two", flush=True)
    write_weights(search.mean)


if __name__ == "__main__":
    main()
