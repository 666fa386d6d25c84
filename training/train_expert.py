"""Trains the weights that `expert` ships with, and writes them into the package.

    python training/train_expert.py [--start FILE] [--rounds 10000] [--checkpoint FILE]

Each round plays the standard box and random ones. The weights depend on the options, but not on
the number of cores, nor on how often it was stopped.
"""

import argparse
import random
from functools import lru_cache
from pathlib import Path

import numpy as np
from random_boxes import USUAL_LOCATIONS, random_box, random_expansion

from nwsim.ai.builtin.expert import layers
from nwsim.ai.builtin.expert.layers import SHIPPED, STORED_TYPE, as_bytes, weights_from
from nwsim.ai.teams import team_for
from nwsim.ai.training.trainer import Trainer, TrainingBox, training_box
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, standard_box
from nwsim.engine.state import WIN
from nwsim.engine.tables import tables_for
from nwsim.jit import Floats
from nwsim.play.chunks import Chunk, play_chunk

TEAMS = (HEROES, HEROES[:2])
BATCHES = {"three heroes": 3, "two heroes": 3, "random boxes": 3, "expansions": 15}  # in a round
BOXES_AT_A_TIME = 150  # of each kind
NEW_EXPANSIONS_A_ROUND, TRIAL_GAMES = 1, 24
USUAL_KEPT = 0.2  # of the expansions with a usual board, since large ones are rare and hard
LAST_RATE = 2e-5
# A long trace gets learning started. A short one has less noise, which tells close plans apart.
LAST_TRACE = 0.5
ROUNDS_A_LINE = 100


def untrained_weights(seed: int) -> Floats:
    rng, weights = np.random.default_rng(seed), np.zeros(layers.WEIGHTS, np.float32)
    # These are added up into the trunk, so together they count as one wide layer.
    of_trunk = (layers.MATERIAL, layers.HERO, layers.UNDERFOOT, layers.STAGE)
    for layer in (each for each in layers.LAYERS.values() if each.start <= layers.OUTPUT.start):
        shape = (layer.copies, layer.inputs + 1, layer.outputs)
        inputs = 400 if layer in of_trunk or layer is layers.OUTPUT else layer.inputs
        drawn = rng.normal(0, inputs**-0.5, shape)
        drawn[:, -1] = 0
        weights[layer.start : layer.start + drawn.size] = drawn.ravel()
    return weights


@lru_cache(maxsize=5 * BOXES_AT_A_TIME)
def numbered_box(seed: int, is_expansion: bool, number: int) -> TrainingBox:
    rng = random.Random(f"{seed} {is_expansion} {number}")
    while True:
        heroes = rng.choice(TEAMS)
        box, heroes = random_expansion(rng) if is_expansion else (random_box(rng, heroes), heroes)
        is_large = len(box["board.locations"]) > USUAL_LOCATIONS
        if not is_expansion or ((is_large or rng.random() < USUAL_KEPT) and is_open(box, heroes)):
            return training_box(tables_for(box, heroes))


def is_open(box: Box, heroes: tuple[str, ...]) -> bool:
    """A box that is always won, or never, teaches little."""
    records = play_chunk(Chunk(box, heroes, team_for("skilled"), 0, 0, TRIAL_GAMES)).records
    return bool(0 < (records["outcome"] == WIN).sum() < TRIAL_GAMES)


def random_batches(seed: int, done: int) -> list[TrainingBox]:
    """From boxes of which a few are replaced in each round, since making one takes time."""
    rng = random.Random(f"{seed} {done}")
    kinds = (False, done // 2, "random boxes"), (True, done * NEW_EXPANSIONS_A_ROUND, "expansions")
    return [
        numbered_box(seed, is_expansion, first + number)
        for is_expansion, first, name in kinds
        for number in rng.sample(range(BOXES_AT_A_TIME), BATCHES[name])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--start", type=Path, help="weights to go on from, and not from nothing")
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--rate", type=float, default=1e-3, help="of learning, at the start")
    parser.add_argument("--trace", type=float, default=0.95, help="λ, at the start")
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--checkpoint", type=Path, help="the same command goes on from this file")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()

    seed, rounds, sizes = options.seed, options.rounds, list(BATCHES.values())
    standard = []
    for heroes, batches in zip(TEAMS, sizes, strict=False):
        standard += [training_box(tables_for(standard_box(), heroes))] * batches
    start = np.load(options.start) if options.start else untrained_weights(seed)
    trainer = Trainer(weights_from(as_bytes(start)), seed, options.jobs, options.checkpoint)
    wins = []
    for done in range(trainer.rounds + 1, rounds + 1):
        left = 1 - done / rounds
        rate = LAST_RATE + (options.rate - LAST_RATE) * left**2
        trace = LAST_TRACE + (options.trace - LAST_TRACE) * left**4
        wins.append(trainer.play_round(standard + random_batches(seed, done), rate, trace))
        if done % ROUNDS_A_LINE == 0 or done == rounds:
            parts = zip(BATCHES, np.split(np.mean(wins, 0), np.cumsum(sizes)), strict=False)
            rates = ", ".join(f"{name} {part.mean():.1%}" for name, part in parts)
            print(f"{trainer.games:,} games. Won while exploring: {rates}", flush=True)
            wins.clear()
    np.save(options.out, trainer.weights.astype(STORED_TYPE))


if __name__ == "__main__":
    main()
