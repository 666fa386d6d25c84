"""What the first plan of `advise` loses against the best possible play, on a tiny box."""

import random
from collections.abc import Iterator, Sequence
from functools import reduce

from solving import Optimum

import nwsim
from nwsim.analyses.advise import AdviseAnalysis
from nwsim.analyses.requests import AdviseRequest
from nwsim.box.contents import Box
from nwsim.engine import state
from nwsim.engine.positions import GameState


def open_positions(box: Box, heroes: Sequence[str], optimum: Optimum) -> Iterator[GameState]:
    """One from each game of `casual` and `random` in turn, at which the choice matters."""
    rng = random.Random(0)
    for game in range(10**6):
        played = nwsim.replay(game, box=box, heroes=heroes, policy=("casual", "random")[game % 2])
        matter = [position for position, _ in played._steps() if _matters(position, optimum)]
        yield from rng.sample(matter, min(len(matter), 1))


def _matters(position: GameState, optimum: Optimum) -> bool:
    if position.game.phase == state.ROLLING:
        return any(
            _matters(position.played(roll), optimum)
            for roll, _ in position.chances()
            if position.played(roll).is_question
        )
    values = [optimum.value(position.played(action)) for action in position.actions()]
    return bool(values) and max(values) - min(values) > 0.001


def loss_of_advice(position: GameState, optimum: Optimum, **options: object) -> float:
    best = nwsim.advise(nwsim.Position(position), **options).as_json()["options"][0]["text"]
    plans = AdviseAnalysis(AdviseRequest(nwsim.Position(position), **options))._plans
    (plan,) = (plan for plan in plans if plan.text == best)
    ends = ((reduce(GameState.after, moves, position), chance) for moves, chance in plan.branches)
    return optimum.value(position) - sum(chance * optimum.value(end) for end, chance in ends)
