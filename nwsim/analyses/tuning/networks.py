"""Training `expert` further, on the boxes that it is to play."""

from collections.abc import Sequence

from nwsim.ai.builtin.expert.weights import as_bytes, weights_from
from nwsim.ai.training.trainer import COURSES_A_ROUND, Trainer, setting_for
from nwsim.background import DaemonPool
from nwsim.engine.tables import tables_for
from nwsim.play.setups import Setup
from nwsim.play.workers import read_jobs
from nwsim.studies.study import Study

USUAL_BUDGET = 30_000
RATES = (3e-4, 2e-5)  # at the start and at the end
TRACE = 0.7


def train(study: Study, setups: Sequence[Setup], budget: int, seed: int) -> tuple[bytes, int]:
    """Returns the weights, and the games played.

    It runs on this machine, also with a cluster: each round needs the one before.
    """
    settings = [setting_for(tables_for(setup.box, setup.heroes)) for setup in setups]
    courses = [settings[course % len(settings)] for course in range(COURSES_A_ROUND)]
    games = sum(course.games for course in courses)
    rounds, progress = max(budget // games, 2), study.workers.progress
    if study.folder:
        progress.notice("Training is not stored: each run of this command trains from the start.")
    pool = DaemonPool(read_jobs(study.options.get("jobs")))
    try:
        trainer = Trainer(weights_from(setups[0].team.learned), seed, pool)
        progress.expect(rounds * games)
        for done in range(rounds):
            rate = RATES[1] + (RATES[0] - RATES[1]) * (1 - done / rounds) ** 2
            trainer.play_round(courses, rate, TRACE)
            progress.advance(games)
    finally:
        pool.close()
    return as_bytes(trainer.weights), trainer.games
