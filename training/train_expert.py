"""Trains the weights that `expert` ships with, from nothing, and writes them into the package.

    python training/train_expert.py [--rounds 10000]

Each round plays the standard box and random ones. The weights depend on the options, but not on
the number of cores.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from random_boxes import random_box

from nwsim.ai.builtin.expert import layers
from nwsim.ai.builtin.expert.layers import SHIPPED, STORED_TYPE
from nwsim.ai.training.trainer import (
    BATCHES_A_ROUND,
    Trainer,
    TrainingBox,
    training_box,
)
from nwsim.box.components import HEROES
from nwsim.box.contents import standard_box
from nwsim.engine.tables import tables_for
from nwsim.jit import Floats

TEAMS = (HEROES, HEROES[:2])
STANDARD_BATCHES = (4, 2)  # for each of those
BOXES_AT_A_TIME = 200
NEW_BOXES_A_ROUND = 2
RATES = (1e-3, 2e-5)  # at the start and at the end
# A long trace gets learning started. A short one has less noise, which tells close plans apart.
TRACES = (0.95, 0.5)
ROUNDS_A_LINE = 250


def untrained_weights(seed: int) -> Floats:
    rng, weights = np.random.default_rng(seed), np.zeros(layers.WEIGHTS, np.float32)
    # These are added up into the trunk, so together they count as one wide layer.
    of_trunk = (layers.MATERIAL, layers.HERO, layers.UNDERFOOT, layers.STAGE)
    for layer in layers.LAYERS.values():
        shape = (layer.copies, layer.inputs + 1, layer.outputs)
        inputs = 400 if layer in of_trunk or layer is layers.OUTPUT else layer.inputs
        drawn = rng.normal(0, inputs**-0.5, shape)
        drawn[:, -1] = 0
        weights[layer.start : layer.start + drawn.size] = drawn.ravel()
    return weights


def random_training_box(rng: random.Random) -> TrainingBox:
    heroes = rng.choice(TEAMS)
    return training_box(tables_for(random_box(rng, heroes), heroes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()

    rng, rounds = random.Random(options.seed), options.rounds
    standard = []
    for heroes, batches in zip(TEAMS, STANDARD_BATCHES, strict=True):
        standard += [training_box(tables_for(standard_box(), heroes))] * batches
    boxes = [random_training_box(rng) for _ in range(BOXES_AT_A_TIME)]
    wins = np.zeros(BATCHES_A_ROUND)
    trainer = Trainer(untrained_weights(options.seed), options.seed, jobs=-1)
    for done in range(1, rounds + 1):
        boxes = boxes[NEW_BOXES_A_ROUND:] + [
            random_training_box(rng) for _ in range(NEW_BOXES_A_ROUND)
        ]
        batches = standard + rng.sample(boxes, BATCHES_A_ROUND - len(standard))
        left = 1 - done / rounds
        rate = RATES[1] + (RATES[0] - RATES[1]) * left**2
        trace = TRACES[1] + (TRACES[0] - TRACES[1]) * left**4
        wins += trainer.play_round(batches, rate, trace)
        if done % ROUNDS_A_LINE == 0 or done == rounds:
            rate_of = wins / ((done - 1) % ROUNDS_A_LINE + 1)
            three, two, others = map(np.mean, np.split(rate_of, np.cumsum(STANDARD_BATCHES)))
            print(
                f"{trainer.games:,} games, exploring: {three:.1%} with three heroes, "
                f"{two:.1%} with two, {others:.1%} on random boxes",
                flush=True,
            )
            wins[:] = 0
            np.save(options.out, trainer.weights.astype(STORED_TYPE))


if __name__ == "__main__":
    main()
