"""Fitting a script's parameters with CMA-ES, and training `expert` further by self-play."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType
from typing import NamedTuple

import numpy as np

from nwsim.ai.builtin.expert.layers import as_bytes, weights_from
from nwsim.ai.parameters import with_parameters
from nwsim.ai.policy import Team
from nwsim.ai.teams import learns
from nwsim.ai.training.trainer import BATCHES_A_ROUND, Trainer, training_box
from nwsim.engine.starts import tables_from
from nwsim.errors import InputError
from nwsim.language import tr
from nwsim.play.setups import Setup
from nwsim.play.workers import read_jobs
from nwsim.quantities import MAX_SEED
from nwsim.studies.rows import Row
from nwsim.studies.running import Study

USUAL_BUDGETS = 100  # times the policy's usual number of games
POPULATION = 24
GAMES_A_TRIAL, FEWEST_GENERATIONS, MOST_GENERATIONS = 1000, 15, 300
FIRST_STEP = 0.2  # of a parameter's range, or else of its size

USUAL_TRAINING_BUDGET = 30_000
RATES = (3e-4, 2e-5)  # at the start and at the end
TRACE = 0.7


class Parameter(NamedTuple):
    name: str
    start: float
    least: float
    most: float
    is_whole: bool

    @property
    def step(self) -> float:
        span = self.most - self.least
        size = span if math.isfinite(span) else max(abs(self.start), 1.0)
        return max(FIRST_STEP * size, 1.0) if self.is_whole else FIRST_STEP * size

    def at(self, steps: float) -> float:
        value = min(max(self.start + float(steps) * self.step, self.least), self.most)
        return round(value) if self.is_whole else float(f"{value:.4g}")


def parameters_of(team: Team) -> list[Parameter]:
    """A plug-in's own parameters if it has any, and otherwise those of the scripts in the team."""
    policies = [policy for _, policy in team.seated() if policy.defaults and not learns(policy)]
    parameters = {}
    for policy in [each for each in policies if each.is_plugin] or policies:
        for name, start in (policy.defaults | dict(policy.parameters)).items():
            is_switch = isinstance(policy.defaults[name], bool)
            bounds = policy.memory.RANGES.get(name, (0, 1) if is_switch else (-math.inf, math.inf))
            is_whole = policy.memory.FIELDS[name].kind is int
            parameters[name] = Parameter(name, start, *bounds, is_whole)
    return list(parameters.values())


def import_cma() -> ModuleType:
    try:
        with warnings.catch_warnings():  # about plotting, which is not used
            warnings.simplefilter("ignore")
            import cma
    except ModuleNotFoundError:
        raise InputError(
            tr('tuning a script needs the library cma. In a clone of nwsim: pip install ".[tune]"')
        ) from None
    return cma


def fit(
    study: Study, setups: Sequence[Setup], parameters: Sequence[Parameter], budget: int, seed: int
) -> tuple[dict[str, float], int]:
    """Returns the values, and the games played.

    Within a generation all play the same games, and each generation plays new ones.
    """
    trials = POPULATION * len(setups)
    generations = min(max(budget // (trials * GAMES_A_TRIAL), FEWEST_GENERATIONS), MOST_GENERATIONS)
    games = max(budget // (trials * generations), 1)
    rng = np.random.default_rng(seed)
    options = {
        "popsize": POPULATION,
        "CMA_diagonal": True,
        "verbose": -9,
        "seed": math.nan,  # with `randn`, this leaves NumPy's global generator alone
        "randn": lambda *shape: rng.standard_normal(shape),
    }
    # The library needs two dimensions, so one parameter gets an idle twin.
    search = import_cma().CMAEvolutionStrategy([0.0] * max(len(parameters), 2), 1.0, options)

    def values(vector: Sequence[float]) -> dict[str, float]:
        return {
            parameter.name: parameter.at(steps)
            for parameter, steps in zip(parameters, vector, strict=False)
        }

    study.progress.expect(generations * trials * games)
    for generation in range(generations):
        vectors = search.ask()
        teams = [with_parameters(setups[0].team, values(vector)) for vector in vectors]
        rows = [Row(replace(setup, team=team)) for team in teams for setup in setups]
        for _ in study.stream(rows, [games] * len(rows), (seed + generation) % (MAX_SEED + 1)):
            pass
        wins = np.reshape([row.tally.wins for row in rows], (POPULATION, -1)).sum(axis=1)
        # A tie goes to the smaller change, so a parameter that does nothing stays near its start.
        changes = np.square(vectors).sum(axis=1)
        search.tell(vectors, (changes / (1 + changes.max()) - wins).tolist())
    return values(search.mean), generations * trials * games


def train(
    study: Study, setups: Sequence[Setup], budget: int, seed: int, jobs: object
) -> tuple[bytes, int]:
    """Returns the weights, and the games played.

    It runs on this machine, also with a cluster: each round needs the one before.
    """
    boxes = [training_box(tables_from(setup.box, setup.heroes, setup.start)) for setup in setups]
    batches = [boxes[batch % len(boxes)] for batch in range(BATCHES_A_ROUND)]
    games = sum(batch.games for batch in batches)
    rounds, progress = max(budget // games, 2), study.progress
    if study.folder:
        progress.notice(
            tr("Training is not stored: each run of this command trains from the start.")
        )
    trainer = Trainer(weights_from(setups[0].team.learned), seed, read_jobs(jobs))
    progress.expect(rounds * games)
    for done in range(rounds):
        rate = RATES[1] + (RATES[0] - RATES[1]) * (1 - done / rounds) ** 2
        study.workers.check_cancelled()
        trainer.play_round(batches, rate, TRACE)
        progress.advance(games)
    return as_bytes(trainer.weights), trainer.games
