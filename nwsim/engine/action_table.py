"""A fixed numbering of all the actions of a box, for masks and for agents that choose by number."""

from typing import NamedTuple

import numpy as np

from nwsim.box.components import SIDES
from nwsim.engine import actions, state
from nwsim.engine.actions import KIND_STRIDE, kind_of, subject_of, target_of
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, kernel

FIRST_NUMBER, TARGETS = range(2)


class ActionTable(NamedTuple):
    actions: Ints  # by number
    blocks: Ints  # by kind: its FIRST_NUMBER, and how many TARGETS each subject has


def action_table(box: Tables) -> ActionTable:
    subjects_and_targets = {
        actions.STEP: (box.neighbours.shape[1], 1),
        actions.JUMP: (1, box.locations),
        actions.LAY: (box.crossroads, len(SIDES)),
        actions.HEAL: (box.heroes, 1),
        actions.SEND: (box.heroes, box.locations),
        actions.STRIKE: (state.NIGHTWATCH + 1, box.locations),
        actions.PAY: (box.heroes, 1),
        actions.DISCARD: (state.SKULL, 1),
    }
    listed: list[int] = []
    blocks = np.zeros((len(actions.KINDS), 2), np.int64)
    for kind in range(actions.PASS, actions.DEFER, KIND_STRIDE):
        subjects, targets = subjects_and_targets.get(kind, (1, 1))
        blocks[kind // KIND_STRIDE] = len(listed), targets
        listed += [actions.pack(kind, s, t) for s in range(subjects) for t in range(targets)]
    return ActionTable(np.array(listed), blocks)


@kernel
def number_of(blocks: Ints, action: int) -> int:
    kind = kind_of(action) // KIND_STRIDE
    return (
        blocks[kind, FIRST_NUMBER] + subject_of(action) * blocks[kind, TARGETS] + target_of(action)
    )
