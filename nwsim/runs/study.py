"""A study: one command's options, its workers, and where its games go."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nwsim.box.contents import open_box
from nwsim.errors import InputError
from nwsim.quantities import read_count
from nwsim.runs import manifests, storage
from nwsim.runs.chunks import Chunk, Played
from nwsim.runs.details import Record, details_of
from nwsim.runs.options import Options
from nwsim.runs.plan import Setup, plan_setups
from nwsim.runs.results import Results
from nwsim.runs.rows import Row, Shelf, essence
from nwsim.runs.workers import Workers

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_SEED = 0
MAX_SEED = 2**63 - 1
MAX_GAMES = 10**10
MAX_GAMES_KEPT = 10**8


def read_seed(seed: object) -> int:
    return DEFAULT_SEED if seed is None else read_count("--seed", seed, 0, MAX_SEED)


def read_games(games: object) -> int | None:
    return None if games is None else read_count("--games", games, 1, MAX_GAMES)


def chunk_of(setup: Setup, seed: int, first: int, end: int) -> Chunk:
    return Chunk(setup.box, setup.heroes, setup.team, seed, first, end - first)


class Study:
    """Use it in this order: `plan`, `begin`, `row` and `play` as needed, and `finish`."""

    def __init__(self, command: str | None, options: Options, workers: Workers) -> None:
        self.command, self.options, self.workers = command, options, workers
        self.seed, self.games = read_seed(options.get("seed")), read_games(options.get("games"))
        self.heading: Record = {}  # an experiment's name and question
        self.folder = None if (out := options.get("out")) is None else Path(out).expanduser()
        self._keeps_games = options.get("keep_games", True)
        self._shelf = Shelf() if self.folder or self._keeps_games else None
        self.plain_box = open_box(options.get("box"))  # read once, in case it is edited meanwhile
        self._analysis = ""
        self._identity: dict[str, str] = {}

    def plan(self, **overrides: Any) -> list[Setup]:
        given: dict[str, Any] = {"settings": self.options.get("set"), "box": self.plain_box}
        given |= {k: self.options.get(k) for k in ("players", "heroes", "policy", "variant")}
        return plan_setups(**given | overrides)

    def begin(self, analysis: str, setups: Sequence[Setup], **request: object) -> None:
        """`request` is whatever else decides the figures."""
        self._analysis = analysis
        if self.folder:
            asked = {"command": analysis, "seed": self.seed, "games": self.games, **request}
            self._identity = manifests.identity(asked, setups)
            storage.claim(self.folder, self._identity)

    def games_for(self, setups: Sequence[Setup], share: float = 1.0) -> int:
        """What the user asked, or else a share of the slowest policy's usual number."""
        return self.games or int(share * min(setup.team.default_games for setup in setups))

    def row(self, setup: Setup, detailed: bool = True) -> Row:
        watched = detailed and bool(self.folder or self.options.get("details"))
        return Row(setup, self._shelf, watched)

    def play(
        self, rows: Sequence[Row], goals: Sequence[int] | int, seed: int | None = None
    ) -> None:
        """Plays on until each row has its number of games."""
        goals = [goals] * len(rows) if isinstance(goals, int) else goals
        self.expect(rows, goals)
        for _ in self.stream(rows, goals, seed):
            pass

    def expect(self, rows: Sequence[Row], goals: Sequence[int]) -> None:
        if self._keeps_games and not self.folder and sum(goals) > MAX_GAMES_KEPT:
            raise InputError(
                f"{sum(goals):,} games are too many to keep a row for each; the limit is "
                f"{MAX_GAMES_KEPT:,}. Pass keep_games=False for the summary alone."
            )
        self.workers.progress.expect(sum(goals) - sum(row.tally.games for row in rows))

    def stream(
        self, rows: Sequence[Row], goals: Sequence[int], seed: int | None = None
    ) -> Iterator[tuple[Row, Played]]:
        seed = self.seed if seed is None else seed
        requests = [
            replace(chunk_of(row.setup, seed, row.tally.games, goal), watched=row.watched)
            for row, goal in zip(rows, goals, strict=True)
        ]
        for number, played in self.workers.play(requests):
            rows[number].add(played)
            yield rows[number], played

    def finish(self, rows: Sequence[Row], extras: Mapping[str, Any] | None = None) -> Results:
        details = [
            details_of(number, row.counts, row.setup.heroes, row.tally.games)
            for number, row in enumerate(rows)
            if row.counts is not None
        ]
        document = {
            "results": [row.as_json() for row in rows],
            **(extras or {}),
            **({"details": details} if self.options.get("details") else {}),
            "equal_rows": _equal_rows(rows),
            "analysis": self._analysis,
            **self.heading,
            "box": rows[0].setup.box.name,
            "assumed": list(dict.fromkeys(key for row in rows for key in row.setup.box.assumed)),
            "seed": self.seed,
            "command": self.command,
        }
        document = json.loads(json.dumps(document))  # just as it would be read back
        if self.folder:
            setups = [row.setup for row in rows]
            manifest = manifests.manifest_of(document, self._identity, setups, self.plain_box)
            storage.save(self.folder, manifest, document, details, rows)

        def games() -> "pd.DataFrame":
            from nwsim.runs.game_tables import games_frame

            if self._shelf is None:
                raise InputError("the games were not kept: run again with keep_games=True.")
            return games_frame(rows)

        return Results(document, details, games)


def _equal_rows(rows: Sequence[Row]) -> list[list[int]]:
    """The groups of rows that are the same game by construction."""
    groups: dict[object, list[int]] = {}
    for number, row in enumerate(rows):
        groups.setdefault(essence(row.setup), []).append(number)
    return [group for group in groups.values() if len(group) > 1]
