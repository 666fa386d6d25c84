"""Fits the head that turns the network's output into an honest chance to win. See README.md."""

import random
from collections import Counter
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numba import types
from rollouts import plausible_box, positions_from, rollouts_from

from nwsim.ai.builtin.expert import layers
from nwsim.ai.builtin.expert.estimate import HEAD_RANGE, describe_for_head, play_up_to_luck
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.ai.teams import team_for
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, standard_box
from nwsim.engine import state
from nwsim.engine.rules.setup import hand_over
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables, tables_for
from nwsim.jit import Entry, Floats, StructType

SEED = 2**61  # far from any that the published check uses
# By team: the games in a batch, and how far apart its positions are taken, in moves.
TEAMS = {"novice": (1500, 40), "casual": (150, 80), "expert": (60, 60)}
MOST_A_TENTH = 30  # for a team in a batch, or the few hopeless positions would count for nothing
STANDARD_BATCHES, PLAUSIBLE_BATCHES = 100, 160
RIDGE, NEWTON_STEPS = 2.0, 10


class Samples(NamedTuple):
    log_odds: Floats  # the network's
    features: Floats
    scores: Floats  # of a rollout from each


def _describe(game: Game, box: Tables, search: SearchState) -> float:
    """Plays on to where the estimate is taken. NaN if the network is not asked there."""
    hand_over(game, box, 0)
    play_up_to_luck(game, box, search)
    if game.phase == state.OVER or game.phase == state.SHOWING_TOKEN:
        return np.nan
    return describe_for_head(game, box, search)


describe = Entry(_describe, types.float64(StructType(Game), TABLES, StructType(SearchState)))


def batch(box: Box, heroes: tuple[str, ...], seed: int) -> Samples:
    tables, search = tables_for(box, heroes), SearchState()
    search._prepare(tables, b"")
    rng, kept = np.random.default_rng(seed), []
    for name, size in TEAMS.items():
        counts = Counter[int]()
        for words in rng.permutation(positions_from(team_for(name), tables, seed, *size).words):
            log_odds = describe(Game(words), tables, search)
            if np.isnan(log_odds):
                continue
            counts[tenth := min(int(10 / (1 + np.exp(-log_odds))), 9)] += 1
            if counts[tenth] <= MOST_A_TENTH:
                features = search._activations[layers.TEAM_IN :][: layers.TEAM_FEATURES]
                kept.append((log_odds, features.copy(), words.copy()))
    all_odds, all_features, positions = map(np.array, zip(*kept, strict=True))
    return Samples(all_odds, all_features, rollouts_from(positions, tables, ~seed).scores)


def batches() -> list[Samples]:
    describe.load()
    rng, tasks = random.Random(SEED), []
    for number in range(STANDARD_BATCHES + PLAUSIBLE_BATCHES):
        heroes = HEROES[: 2 + number % 2]
        box = standard_box() if number < STANDARD_BATCHES else plausible_box(rng, heroes)
        tasks.append(delayed(batch)(box, heroes, SEED + number))
    return Parallel(-1, backend="threading")(tasks)


def fitted(samples: Samples) -> Floats:
    """Logistic regression with a ridge, on top of the network's log odds."""
    sure = np.clip(samples.log_odds, -HEAD_RANGE, HEAD_RANGE)[:, None]
    inputs = np.hstack([sure**0, sure, abs(sure), samples.features, samples.features * sure])
    head = np.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-samples.log_odds - inputs @ head))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + RIDGE * np.eye(len(head))
        head += np.linalg.solve(curvature, inputs.T @ (samples.scores - chances) - RIDGE * head)
    return head


def write_head(found: list[Samples]) -> None:
    samples = Samples(*map(np.concatenate, zip(*found, strict=True)))
    np.save(layers.SHIPPED_HEAD, fitted(samples).astype(layers.STORED_TYPE))
    print(f"Fitted to {len(samples.scores):,} positions.")


if __name__ == "__main__":
    write_head(batches())
