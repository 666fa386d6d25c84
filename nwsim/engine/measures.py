"""What is kept of each game. A measure is declared once here, and is then stored by its name.

Its mean and its column in `results.games` follow, and `views.wording.MEASURE_HEADINGS` words it.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, kernel

Reading = TypeVar("Reading", bound=Callable[[Any, Tables], int])
Writer = Callable[[Any, Tables, Ints, int], None]

MEASURE_TYPE = np.int16
_of_every_game: list[Callable[[Any, Tables], int]] = []


def measure(read: Reading) -> Reading:
    """Declares a whole number that is read off a finished game."""
    _of_every_game.append(kernel(read))
    return read


@measure
def outcome(game: Game, box: Tables) -> int:
    return game.outcome


@measure
def turns(game: Game, box: Tables) -> int:
    return game.turns - box._turns_before


@measure
def monsters_defeated(game: Game, box: Tables) -> int:
    return game.monsters_defeated


@measure
def fights(game: Game, box: Tables) -> int:
    throws = 0
    for location in range(box.locations):
        throws += game.throws_at[location]
    return throws - game.rethrows


@measure
def dead_spell(game: Game, box: Tables) -> int:
    return game.dead_spell


@measure
def quiet_spell(game: Game, box: Tables) -> int:
    return max(game.quiet_spell, game.turns - game.last_fight)


# These are shown as distributions, and have no column of their mean. Older studies lack them.
EXPERIENCE = ("fights", "dead_spell", "quiet_spell")


def record_type(names: Sequence[str]) -> np.dtype[Any]:
    """A record holds one game's measures."""
    return np.dtype([(name, MEASURE_TYPE) for name in names])


def _writer(readings: Sequence[Callable[[Any, Tables], int]]) -> Writer:
    """Compiled code cannot loop over functions, so each column's kernel calls the one before."""
    if not readings:
        return _write_nothing
    write_others, read, column = _writer(readings[:-1]), readings[-1], len(readings) - 1

    def write(game: Game, box: Tables, records: Ints, row: int) -> None:
        write_others(game, box, records, row)
        records[row, column] = read(game, box)

    return kernel(write)


@kernel
def _write_nothing(game: Game, box: Tables, records: Ints, row: int) -> None:
    pass


RECORD = record_type([read.__name__ for read in _of_every_game])
write_record = _writer(_of_every_game)
