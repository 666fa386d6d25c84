"""A study: one command's options, its workers, and where its games go."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from nwsim.box.contents import open_box
from nwsim.errors import InputError, RunError
from nwsim.play.chunks import Chunk, Played, chunk_of
from nwsim.play.setups import Setup, plan_setups
from nwsim.play.workers import Workers
from nwsim.quantities import read_games, read_seed
from nwsim.studies import documents
from nwsim.studies.details import Record
from nwsim.studies.options import Options
from nwsim.studies.results import Results
from nwsim.studies.rows import Row, Shelf
from nwsim.user_files import user_path

if TYPE_CHECKING:
    import pandas as pd

    from nwsim.studies.storage.recorder import Recorder

MAX_GAMES_KEPT = 10**8
FIRST_ROUND_SHARE = 0.25  # of a team's usual number of games


class Study:
    """Use it in this order: `plan`, `begin`, `row` and `play` as needed, and `finish`.

    As a context manager it stores what was played however the block ends, and a KeyboardInterrupt
    leaves it with the document so far as its `figures_so_far`.
    """

    def __init__(self, command: str | None, options: Options, workers: Workers) -> None:
        self.command, self.options, self.workers = command, options, workers
        self.seed, self.games = read_seed(options.get("seed")), read_games(options.get("games"))
        self.heading: Record = {}  # an experiment's name and question
        self.folder = None if (out := options.get("out")) is None else user_path(out)
        self._keeps_games = options.get("keep_games", True)
        self._shelf = Shelf() if self._keeps_games and not self.folder else None
        self.plain_box = open_box(options.get("box"))  # read once, in case it is edited meanwhile
        self._footing: Record = {}
        self._shown: list[Row] = []
        self._recorder: Recorder | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, KeyboardInterrupt) and self._footing:
            results = [row.as_json() for row in self._shown if row.tally.games]
            vars(error)["figures_so_far"] = documents.unfinished_document(results, self._footing)
        if self._recorder is None:
            return
        try:
            self._recorder.close()
        except (InputError, RunError) as failure:
            if error is None:
                raise
            if not isinstance(error, RunError):  # the first error is the one to raise
                self.workers.progress.notice(f"The last games are not stored: {failure}")
        if isinstance(error, RunError):
            error.args = (f"{error} The same command goes on from what {self.folder} holds.",)

    def plan(self, **overrides: Any) -> list[Setup]:
        given: dict[str, Any] = {"settings": self.options.get("set"), "box": self.plain_box}
        given |= {k: self.options.get(k) for k in ("players", "heroes", "policy", "variant")}
        return plan_setups(**given | overrides)

    def begin(self, analysis: str, setups: Sequence[Setup], **request: object) -> None:
        """`request` is whatever else decides the figures, apart from how long it plays."""
        self._footing = {
            "analysis": analysis,
            **self.heading,
            **documents.about_boxes(setups),
            "seed": self.seed,
            "command": self.command,
        }
        if self.folder:
            from nwsim.studies.storage.recorder import Recorder

            asked = self._footing, request, setups, self.plain_box
            self._recorder = Recorder(self.folder, *asked, self._shown, self.workers)

    def games_for(self, setups: Sequence[Setup], share: float = 1.0) -> int:
        """What the user asked, or else a share of the slowest policy's usual number."""
        return self.games or int(share * min(setup.team.default_games for setup in setups))

    def row(self, setup: Setup, detailed: bool = True) -> Row:
        """One that is shown if the study is cut short. For trial games, make a plain `Row`."""
        watched = detailed and bool(self.folder or self.options.get("details"))
        self._shown.append(Row(setup, self._shelf, watched))
        return self._shown[-1]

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
        """Each row's games come in order, and the rows take turns."""
        turns = list(_in_rounds(rows, goals, self.seed if seed is None else seed))
        owners, requests = [row for row, _ in turns], [request for _, request in turns]
        play = partial(self._recorder.play, owners) if self._recorder else self.workers.play
        for number, played in play(requests):
            owners[number].add(played)
            yield owners[number], played

    def finish(self, rows: Sequence[Row], extras: Mapping[str, Any] | None = None) -> Results:
        details = documents.details_of_rows(rows)
        extras = {**(extras or {}), **({"details": details} if self.options.get("details") else {})}
        self._footing |= documents.about_boxes([row.setup for row in rows])
        document = documents.finished_document(rows, extras, self._footing)
        if recorder := self._recorder:
            recorder.save(document, details, rows)
            recorder.close()

        def games() -> "pd.DataFrame":
            from nwsim.studies.game_tables import games_frame

            if recorder:
                return games_frame(recorder.games_of(rows))
            if self._shelf is None:
                raise InputError("the games were not kept: run again with keep_games=True.")
            return games_frame((row.setup.labels(), row.records()) for row in rows)

        return Results(document, details, games)


def _in_rounds(rows: Sequence[Row], goals: Sequence[int], seed: int) -> Iterator[tuple[Row, Chunk]]:
    """Each round doubles the games of every row, so that a run cut short has figures for all."""
    behind = [(row, row.tally.games, goal) for row, goal in zip(rows, goals, strict=True)]
    share = FIRST_ROUND_SHARE
    while behind := [(row, done, goal) for row, done, goal in behind if done < goal]:
        for number, (row, done, goal) in enumerate(behind):
            if done < (end := min(int(share * row.setup.team.default_games), goal)):
                yield row, replace(chunk_of(row.setup, seed, done, end), watched=row.watched)
                behind[number] = row, end, goal
        share *= 2
