"""A chunk: consecutive games of one set-up. It is the unit of work, and can be pickled."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nwsim.ai.policy import Team
from nwsim.ai.seating import Seating, compile_team
from nwsim.background import interruptibly
from nwsim.box.contents import Box
from nwsim.box.starts import Start
from nwsim.engine.driver import Driver
from nwsim.engine.events import LOG_COLUMNS, WatchedGame
from nwsim.engine.loop import Batch, play_games
from nwsim.engine.measures import MEASURE_TYPE, RECORD
from nwsim.engine.observing import Noted, Observer
from nwsim.engine.starts import tables_from
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.engine.watching import Counts, Sums, sums_of, watch_games
from nwsim.errors import PolicyError
from nwsim.jit import Entry, Ints, signed
from nwsim.language import tr
from nwsim.play.setups import Setup

USUAL_LOG_ROWS, LONE_LOG_ROWS = 1 << 14, 1 << 22  # rows that are not written take no memory


@dataclass(frozen=True)
class Chunk:
    box: Box
    heroes: tuple[str, ...]
    team: Team
    seed: int
    first: int
    count: int
    watched: bool = False
    start: Start | None = None
    observer: Observer | None = None

    def observed(self, observer: Observer) -> "Chunk":
        return replace(self, watched=True, observer=observer)

    @property
    def end(self) -> int:
        return self.first + self.count

    @property
    def loop(self) -> Entry:
        return watch_games if self.watched else play_games


def chunk_of(setup: Setup, seed: int, first: int, end: int) -> Chunk:
    return Chunk(setup.box, setup.heroes, setup.team, seed, first, end - first, start=setup.start)


class Played(NamedTuple):
    records: Ints  # one for each game, with a field for each measure
    sums: Sums | None = None  # if watched
    log: Ints | None = None  # if watched: the last game's
    noted: Noted | None = None  # if observed


class Failure(NamedTuple):
    """The game in which a policy has failed."""

    games: Chunk  # it is the first of these, and the team is there by name only
    question: int
    log: Ints | None  # if watched


Timed = tuple[Played, float]  # with the seconds that it took


class TeamCache(threading.local):
    """Keeps each thread's team seated between chunks, with the positions that it has searched."""

    _last: tuple[Chunk, Tables, Seating] | None = None

    @contextmanager
    def seated(self, chunk: Chunk) -> Iterator[tuple[Tables, Seating]]:
        kept, self._last = self._last, None  # after an error, it starts afresh
        if kept and _go_together(kept[0], chunk):
            _, tables, seating = kept
        else:
            del kept  # or two boxes' tables would be in memory at once
            tables = tables_from(chunk.box, chunk.heroes, chunk.start)
            seating = Seating(chunk.team, tables)
        yield tables, seating
        self._last = chunk, tables, seating


def _go_together(one: Chunk, other: Chunk) -> bool:
    is_same_table = one.box is other.box and one.start is other.start
    return is_same_table and one.team is other.team and one.heroes == other.heroes


def compile_for(chunk: Chunk) -> None:
    chunk.loop.load()
    compile_team(chunk.team)
    if chunk.observer:
        chunk.observer.CODE.load()


def play_chunk(chunk: Chunk, batch: Batch | None = None) -> Played:
    """Another thread can cancel it through `batch`."""
    return play_timed(chunk, batch)[0]


def play_timed(chunk: Chunk, batch: Batch | None = None, teams: TeamCache | None = None) -> Timed:
    batch = batch or Batch()

    def play() -> Played:
        with (teams or TeamCache()).seated(chunk) as (tables, seating):
            return _play(chunk, batch, tables, seating)

    compile_for(chunk)  # or a failure to compile would be blamed on a policy
    start = time.perf_counter()
    played = interruptibly(play, lambda: setattr(batch, "cancelled", True))
    return played, time.perf_counter() - start


def _play(chunk: Chunk, batch: Batch, tables: Tables, seating: Seating) -> Played:
    batch.seed, batch.first = signed(chunk.seed), chunk.first
    records = np.zeros(chunk.count, RECORD)
    columns = records.view(MEASURE_TYPE).reshape(chunk.count, -1)
    game = WatchedGame() if chunk.watched else Game()

    def play(*more: object) -> None:
        try:
            with seating.blame(where):
                chunk.loop(game, tables, seating.driver, batch, columns, *more)
        except PolicyError as error:
            log = game.log[: game.logged].copy() if isinstance(game, WatchedGame) else None
            failed = replace(
                chunk,
                team=Team(chunk.team.name, (), argument=chunk.team.argument),
                first=chunk.first + batch.played,
            )
            error._failure = Failure(failed, game.phase, log)
            raise

    def where() -> tuple[Game, Driver, str]:
        return (
            game,
            seating.driver,
            tr("seed {seed}, game {first}", seed=chunk.seed, first=chunk.first + batch.played),
        )

    if not isinstance(game, WatchedGame):
        play()
        return Played(records[: batch.played])
    counts = Counts()
    # A lone game is that of a replay, which needs its whole log even if a policy fails.
    game.log = np.empty(
        (LONE_LOG_ROWS if chunk.count == 1 else USUAL_LOG_ROWS, LOG_COLUMNS), np.int64
    )
    if chunk.observer:

        def play_all() -> None:
            batch.played = 0
            play(counts)

        noted = chunk.observer.watch(game, tables, chunk.count, play_all)
        return Played(records[: batch.played], noted=noted)
    play(counts)
    while game.logged > len(game.log):
        game.log = np.empty((2 * game.logged, LOG_COLUMNS), np.int64)
        play(counts)
    return Played(records[: batch.played], sums_of(counts), game.log[: game.logged].copy())
