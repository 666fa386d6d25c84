"""A chunk: consecutive games of one set-up. It is the unit of work, and can be pickled."""

from dataclasses import dataclass

import numpy as np

from nwsim.ai.policy import Team
from nwsim.ai.seating import Seating
from nwsim.box.contents import Box
from nwsim.engine.driver import Driver
from nwsim.engine.jit import Ints, signed
from nwsim.engine.loop import COLUMNS, RECORD_TYPE, Batch, play_games
from nwsim.engine.state import Game
from nwsim.engine.tables import tables_for


@dataclass(frozen=True)
class Chunk:
    box: Box
    heroes: tuple[str, ...]
    team: Team
    seed: int
    first: int
    count: int


def play_chunk(chunk: Chunk, batch: Batch | None = None) -> Ints:
    """One row of `loop.COLUMNS` for each game. Another thread can cancel through `batch`."""
    batch = batch or Batch()
    play_games.load()  # or a failure to compile would be blamed on a policy
    batch.seed, batch.first = signed(chunk.seed), chunk.first
    records = np.zeros((chunk.count, len(COLUMNS)), RECORD_TYPE)
    game, tables = Game(), tables_for(chunk.box, chunk.heroes)
    seating = Seating(chunk.team, tables)

    def where() -> tuple[Game, Driver, str]:
        return game, seating.driver, f"seed {chunk.seed}, game {chunk.first + batch.played}"

    with seating.blame(where):
        play_games(game, tables, seating.driver, batch, records)
    return records[: batch.played]
