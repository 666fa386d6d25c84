"""Training `expert` further, on the boxes that it is to play."""

from collections.abc import Sequence

from nwsim.ai.builtin.expert.layers import as_bytes, weights_from
from nwsim.ai.training.trainer import BATCHES_A_ROUND, Trainer, training_box
from nwsim.engine.tables import tables_for
from nwsim.play.setups import Setup
from nwsim.play.workers import read_jobs
from nwsim.studies.running import Study

USUAL_BUDGET = 30_000
RATES = (3e-4, 2e-5)  # at the start and at the end
TRACE = 0.7


def train(
    study: Study, setups: Sequence[Setup], budget: int, seed: int, jobs: object
) -> tuple[bytes, int]:
    """Returns the weights, and the games played.

    It runs on this machine, also with a cluster: each round needs the one before.
    """
    boxes = [training_box(tables_for(setup.box, setup.heroes)) for setup in setups]
    batches = [boxes[batch % len(boxes)] for batch in range(BATCHES_A_ROUND)]
    games = sum(batch.games for batch in batches)
    rounds, progress = max(budget // games, 2), study.progress
    if study.folder:
        progress.notice("Training is not stored: each run of this command trains from the start.")
    trainer = Trainer(weights_from(setups[0].team.learned), seed, read_jobs(jobs))
    progress.expect(rounds * games)
    for done in range(rounds):
        rate = RATES[1] + (RATES[0] - RATES[1]) * (1 - done / rounds) ** 2
        study.workers.check_cancelled()
        trainer.play_round(batches, rate, TRACE)
        progress.advance(games)
    return as_bytes(trainer.weights), trainer.games
