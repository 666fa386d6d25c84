"""Fitting a policy to a box, and confirming the gain on games that the fit never saw."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np

from nwsim.ai.builtin.expert.layers import as_bytes, weights_from
from nwsim.ai.parameters import with_parameters
from nwsim.ai.policy import Team
from nwsim.ai.teams import learns, with_learned
from nwsim.ai.training.trainer import BATCHES_A_ROUND, Trainer, training_box
from nwsim.ai.tuned_files import SUFFIX, TunedFile, is_tuned_file
from nwsim.analyses.compare import Comparison, pair_of, paired
from nwsim.analyses.differences import BETTER, WORSE, play_paired
from nwsim.analyses.requests import CompareRequest, TuneRequest
from nwsim.command_lines import shell_word
from nwsim.engine.starts import tables_from
from nwsim.errors import InputError, Option, quote
from nwsim.language import tr
from nwsim.play.setups import Setup, without_plain_box
from nwsim.play.workers import read_jobs
from nwsim.quantities import MAX_GAMES, MAX_SEED, read_count
from nwsim.studies.files import holds_study
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import check_free, check_writable, free_name, user_path, write_once
from nwsim.views.sheet import Sheet

USUAL_FILE = f"tuned{SUFFIX}"
FIRST_TRAINING_SEED = 2**62  # far from any that a user would confirm on
LEAST_BUDGET = 100
SMALL_SHARE = 0.1  # of the usual budget
CONFIRMING_SHARE = 2.5  # of the policy's usual number of games, since gains are small
USUAL_BUDGETS = 100  # times the policy's usual number of games
POPULATION = 24
GAMES_A_TRIAL, FEWEST_GENERATIONS, MOST_GENERATIONS = 1000, 15, 300
FIRST_STEP = 0.2  # of a parameter's range, or else of its size

USUAL_TRAINING_BUDGET = 30_000
RATES = (3e-4, 2e-5)  # at the start and at the end
TRACE = 0.7


class Tuning(Comparison):
    budget: int  # the games that were tuned on: whole generations or rounds
    parameters: dict[str, int | float]  # those that were fitted
    file: str

    def tables(self) -> Sheet:
        return [
            *super().tables(),
            "",
            tr(
                "Tuned on {budget:,} other games. {advice}",
                budget=self.budget,
                advice=self._advice(),
            ),
        ]

    def can_play_until_decided(self) -> bool:
        return False

    def _advice(self) -> str:
        found, file = {pair.verdict for pair in self.differences}, shell_word(self.file)
        larger = tr("a larger {budget}", budget=Option("budget"))
        if self.is_same_game(self.differences[0]):
            return tr("They led to no change, so {file} plays as the original does.", file=file)
        if WORSE in found:
            return tr(
                "{file} is worse in some row: delete it, and try {larger}.",
                file=file,
                larger=larger,
            )
        if BETTER in found:
            extent = "" if found == {BETTER} else tr(" for some of the rows")
            return tr(
                "The gain is confirmed{extent}. To play it: {policy} {file}",
                extent=extent,
                policy=Option("policy"),
                file=file,
            )
        return tr(
            "No gain is confirmed for {file}. Try {larger}, or more {games}.",
            file=file,
            larger=larger,
            games=Option("games"),
        )


class TuneAnalysis(Analysis[TuneRequest]):
    NAME, ANSWER = "tune", Tuning
    TAKES_ONE_BOX = True

    def __init__(self, request: TuneRequest) -> None:
        super().__init__(request)
        self._path = _checked_path(request)
        self.setups = without_plain_box(self.plan())
        self._team = team = self._only_team()
        self._source = TunedFile.of(team.argument, self._path)
        self._parameters = parameters_of(team)
        if self._parameters:
            import_cma()
            self._usual_budget = USUAL_BUDGETS * team.default_games
        elif any(learns(policy) for _, policy in team.seated()):
            self._usual_budget = USUAL_TRAINING_BUDGET
        else:
            raise InputError(
                tr(
                    "{team} has no parameters to tune. Give a plug-in a Memory with numbers in it.",
                    team=team.name,
                )
            )
        self._budget = self._usual_budget
        if request.budget is not None:
            self._budget = read_count(Option("budget"), request.budget, LEAST_BUDGET, MAX_GAMES)
        self.choices = {"budget": self._budget}

    def play(self, study: Study) -> tuple[Sequence[Row], Tuning]:
        team, fitted, played = self._fit(study)
        file = self._save(team, fitted)  # first, so that stopping what follows loses nothing
        team = replace(team, name=file, argument=file)
        rows = [
            study.row(each) for setup in self.setups for each in (setup, replace(setup, team=team))
        ]
        differences = [each for group in paired(rows, "policy") for each in group]
        play_paired(study, differences, self.games_for(self.setups, CONFIRMING_SHARE))
        return rows, Tuning(
            **study.summary(rows),
            differences=[
                pair_of(each, rows, "policy", CompareRequest.margin) for each in differences
            ],
            by="policy",
            margin=CompareRequest.margin,
            until_decided=False,
            budget=played,
            parameters=fitted,
            file=file,
        )

    def _only_team(self) -> Team:
        first = self.setups[0]
        if not first.team.argument:
            raise InputError(
                tr("tune takes a policy's name or file, which the saved file must name.")
            )
        if any(setup.team != first.team for setup in self.setups):
            raise InputError(
                tr(
                    "tune takes one policy, as in: nwsim tune skilled {box} my_box.toml",
                    box=Option("box"),
                )
            )
        if any(setup.sources != first.sources for setup in self.setups):
            raise InputError(
                tr("tune takes one {variant}; combine variants as a+b.", variant=Option("variant"))
            )
        return first.team

    def _fit(self, study: Study) -> tuple[Team, dict[str, float], int]:
        """The tuned team, its fitted parameters, and the games that this took."""
        seed = (self.request.seed + FIRST_TRAINING_SEED) % (MAX_SEED + 1)
        if self._budget < SMALL_SHARE * self._usual_budget:
            study.progress.notice(
                tr(
                    "So small a {budget} may make {team} worse. Its usual one is {usual_budget:,}.",
                    budget=Option("budget"),
                    team=self._team.name,
                    usual_budget=self._usual_budget,
                )
            )
        if self._parameters:
            fitted, played = fit(study, self.setups, self._parameters, self._budget, seed)
            return with_parameters(self._team, fitted), fitted, played
        weights, played = train(study, self.setups, self._budget, seed, self.request.jobs)
        return with_learned(self._team, weights), {}, played

    def _save(self, team: Team, fitted: dict[str, float]) -> str:
        file = TunedFile(self._source.policy, {**self._source.parameters, **fitted}, team.learned)
        labels = (setup.labels() for setup in self.setups)
        text = file.as_text([{k: v for k, v in each.items() if k != "policy"} for each in labels])
        path = free_name(self._path, text)
        write_once(path, text)
        return str(path)


def _checked_path(request: TuneRequest) -> Path:
    """Before any game. A study that goes on may have written its file already."""
    save, out = request.save, request.out
    path = user_path(USUAL_FILE if save is None else save)
    if not is_tuned_file(path.name):
        raise InputError(
            tr("{path} must end in {suffix}.", path=quote(str(path)), suffix=SUFFIX), Option("save")
        )
    if save is not None and (out is None or not holds_study(user_path(out))):
        check_free(path)
    check_writable(path)
    return path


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


ANALYSIS = TuneAnalysis
