"""A row: one set-up, and what is kept of its games."""

import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from nwsim.box.components import HEROES, POWERS
from nwsim.engine.loop import COLUMNS, RECORD_TYPE
from nwsim.jit import Ints
from nwsim.play.chunks import Played
from nwsim.play.setups import Setup
from nwsim.studies.options import arguments_of
from nwsim.studies.tally import Tally

SHELF_BYTES_IN_MEMORY = 32_000_000


class Shelf:
    """Holds the records of games, in a temporary file once there are many."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(SHELF_BYTES_IN_MEMORY)  # noqa: SIM115

    def put(self, records: Ints) -> tuple[int, int]:
        return self._file.seek(0, 2), self._file.write(records.tobytes())

    def get(self, start: int, size: int) -> Ints:
        self._file.seek(start)
        return np.frombuffer(self._file.read(size), RECORD_TYPE).reshape(-1, len(COLUMNS))

    def __del__(self) -> None:
        self._file.close()


class Row:
    def __init__(self, setup: Setup, shelf: Shelf | None = None, watched: bool = False) -> None:
        self.setup, self.watched = setup, watched
        self.tally = Tally()
        self._shelf = shelf
        self._places: list[tuple[int, int]] = []

    def add(self, played: Played) -> None:
        self.tally.add(played.records, played.counts)
        if self._shelf:
            self._places.append(self._shelf.put(played.records))

    def records(self) -> Iterator[Ints]:
        """Those of all its games, in order and in pieces."""
        if self._shelf:
            yield from (self._shelf.get(*place) for place in self._places)

    def as_json(self) -> dict[str, Any]:
        figures = self.tally.figures()
        return {**self.setup.labels(), **figures, "arguments": arguments_of(self.setup)}


def essence(setup: Setup) -> object:
    """Equal for two set-ups that are the same game, but for names: of heroes, powers or teams."""
    values = dict(setup.box.values)
    absent = [hero for hero in HEROES if hero not in setup.heroes]
    own = [values.pop(f"heroes.{hero}.power") for hero in (*setup.heroes, *absent)]
    order = list(dict.fromkeys([*own, *POWERS, "blank"]))
    dice = {hero: values.pop(f"heroes.{hero}.dice") for hero in HEROES}
    if not absent:
        del values["monsters.blanks_per_absent_hero"]
    return (
        (setup.team.policies, setup.team.base),
        tuple(order.index(power) for power in own),
        tuple(tuple(tuple(map(order.index, die)) for die in dice[hero]) for hero in setup.heroes),
        tuple(
            values.pop(f"{table}.{power}") for table in ("tokens", "cards") for power in order[:-1]
        ),
        tuple(sorted(values.items())),
    )
