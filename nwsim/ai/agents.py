"""An agent that was trained on `VectorGames` or Gymnasium, as a policy like any other."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from nwsim.engine.legality import action_table, list_legal, number_of
from nwsim.engine.observation import observation_range, observe_pieces, observe_turn
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.errors import quote
from nwsim.jit import Entry, Ints, StructType
from nwsim.language import tr

Choose = Callable[[NDArray[np.int16], NDArray[np.bool_]], Any]
MOST_NUMBERS_NAMED = 12


def _show(game: Game, box: Tables, blocks: Ints, listed: Ints, rows: Ints, mask: Ints) -> None:
    observe_pieces(game, box, rows, 0, observe_turn(game, box, rows, 0))
    for item in range(list_legal(game, box, listed)):
        mask[number_of(blocks, listed[item])] = True


show = Entry(
    _show,
    types.none(
        *(StructType(Game, writable=False), TABLES, types.int64[:, ::1], types.int64[::1]),
        *(types.int16[:, ::1], types.boolean[::1]),
    ),
)


class Agent:
    def __init__(self, choose: Choose) -> None:
        self.choose = choose

    def __call__(self, game: Game, box: Tables, memory: Any) -> int:
        if not memory.notes:
            memory.notes.update(table=action_table(box), columns=len(observation_range(box)[0]))
        actions, blocks = memory.notes["table"]
        rows, mask = np.zeros((1, memory.notes["columns"]), np.int16), np.zeros(len(actions), bool)
        show(game, box, blocks, memory._listed, rows, mask)
        legal, answer = np.flatnonzero(mask).tolist(), self.choose(rows[0], mask)
        try:
            return int(actions[legal[legal.index(operator.index(answer))]])
        except (TypeError, ValueError):
            more = ", ..." * (len(legal) > MOST_NUMBERS_NAMED)
            raise ValueError(
                tr(
                    "the agent returned {answer}, and not a number that its mask allows: {legal}",
                    answer=quote(answer),
                    legal=", ".join(map(str, legal[:MOST_NUMBERS_NAMED])) + more,
                )
            ) from None
