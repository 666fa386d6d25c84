"""The analysis that an experiment file asks for, and an estimate of its size."""

import time
from typing import Any

from nwsim.analyses import analysis_named
from nwsim.analyses.experiment.files import read_experiment
from nwsim.analyses.requests import (
    CompareRequest,
    ExperimentRequest,
    RunRequest,
    SensitivityRequest,
)
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import Setup
from nwsim.studies.requests import Request
from nwsim.studies.running import Analysis
from nwsim.studies.summary import Data
from nwsim.user_files import user_path

TIMED_SECONDS, FEWEST_TIMED_GAMES, MOST_TIMED_GAMES = 0.2, 3, 100  # for each row


class Estimate(Data):
    name: str | None
    question: str | None
    rows: int
    games: int
    seconds: float
    jobs: int


def analysis_in_file(request: ExperimentRequest) -> Analysis[Any]:
    file = read_experiment(user_path(request.file), request.options)
    asked: Request
    if file.analysis == "run":
        asked = RunRequest(**file.options)
    elif file.analysis.startswith("by_"):
        asked = CompareRequest(by=file.analysis.removeprefix("by_"), **file.options)
    else:
        asked = SensitivityRequest(**file.options)
        asked.analysis = file.analysis  # an experiment keeps the usual policy, also for `assumed`
    asked.name, asked.question, asked.parties = file.name, file.question, file.parties
    asked.command_line = request.command_line
    return analysis_named(asked.analysis)(asked)


def estimate(analysis: Analysis[Any], jobs: int) -> Estimate:
    """Times a few games of each set-up, and plays nothing else."""
    sizes = [(setup, *analysis.size(setup)) for setup in analysis.setups]
    return Estimate(
        name=analysis.request.name,
        question=analysis.request.question,
        rows=sum(rows for _, rows, _ in sizes),
        games=sum(rows * games for _, rows, games in sizes),
        seconds=sum(rows * games * _seconds_a_game(setup) for setup, rows, games in sizes) / jobs,
        jobs=jobs,
    )


def _seconds_a_game(setup: Setup) -> float:
    def seconds_for(games: int) -> float:
        start = time.perf_counter()
        play_chunk(chunk_of(setup, 0, 0, games))
        return time.perf_counter() - start

    seconds_for(1)  # compiles
    first = seconds_for(1)  # has the overhead of any chunk
    more = min(max(int(TIMED_SECONDS / first), FEWEST_TIMED_GAMES), MOST_TIMED_GAMES)
    together = seconds_for(1 + more)
    return max(together - first, together / 10) / more


ANALYSIS = analysis_in_file
