"""An experiment: a grid of players, heroes, variants and policies, and what to ask of it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from nwsim.analyses import robustness, sensitivity
from nwsim.analyses.comparison import check_comparable, comparison
from nwsim.analyses.win_rates import win_rates
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import Party, Setup
from nwsim.studies.details import Record
from nwsim.studies.options import Options
from nwsim.studies.results import Results
from nwsim.studies.study import Study

ANALYSES = ("run", "by_policy", "by_players", "by_variant", "sensitivity", "assumed")
TIMED_SECONDS, FEWEST_TIMED_GAMES, MOST_TIMED_GAMES = 0.2, 3, 100  # for each row


@dataclass(frozen=True)
class Experiment:
    heading: Record
    analysis: str
    options: Options  # the file's, and over them the caller's
    parties: Sequence[Party]

    def run(self, study: Study) -> Results:
        study.heading = self.heading
        plan = partial(study.plan, parties=self.parties)
        if self.analysis == "assumed":
            return robustness.robustness(study, plan)
        if self.analysis == "sensitivity":
            return sensitivity.sensitivity(study, plan())
        if self.analysis == "run":
            return win_rates(study, plan())
        return comparison(study, plan(), self.analysis.removeprefix("by_"))

    def estimate(self, study: Study) -> Record:
        """Times a few games of each row, and plays nothing else."""
        setups = study.plan(parties=self.parties)
        if self.analysis.startswith("by_"):
            check_comparable(setups, self.analysis.removeprefix("by_"))
        sizes = [self._size(study, setup, setups) for setup in setups]
        seconds = sum(
            rows * games * _seconds_a_game(setup)
            for setup, (rows, games) in zip(setups, sizes, strict=True)
        )
        return {
            "results": [],
            **self.heading,
            "rows": sum(rows for rows, _ in sizes),
            "games": sum(rows * games for rows, games in sizes),
            "seconds": seconds / study.workers.jobs,
            "jobs": study.workers.jobs,
        }

    def _size(self, study: Study, setup: Setup, setups: Sequence[Setup]) -> tuple[int, int]:
        """How many rows a cell of the grid leads to, and the games of each."""
        if self.analysis == "assumed":
            games = study.games_for(setups, robustness.SHARE_OF_USUAL_GAMES)
            return 1 + robustness.DEFAULT_BOXES, games
        if self.analysis == "sensitivity":
            games = study.games_for(setups, sensitivity.SHARE_OF_USUAL_GAMES)
            return 1 + len(list(sensitivity.nudges(setup))), games
        return 1, study.games_for([setup] if self.analysis == "run" else setups)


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
