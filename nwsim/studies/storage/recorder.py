"""What `--out` adds to a study: its rows' games go to the folder, and come back from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from nwsim.box.contents import Box
from nwsim.play.chunks import Chunk, Played
from nwsim.play.setups import Setup
from nwsim.play.workers import Workers
from nwsim.studies import manifests
from nwsim.studies.details import Record
from nwsim.studies.options import arguments_of
from nwsim.studies.rows import Row
from nwsim.studies.storage.folder import Folder
from nwsim.studies.storage.journal import Journal

if TYPE_CHECKING:
    from nwsim.studies.game_tables import RowOfGames


class Recorder:
    def __init__(
        self,
        path: Path,
        footing: Record,
        request: Record,
        setups: Sequence[Setup],
        plain: Box,
        shown: Sequence[Row],
        workers: Workers,
    ) -> None:
        """`shown` are the rows to show if the study is cut short. The list may yet grow."""
        self._footing, self._shown = footing, shown
        self._manifest = manifests.Manifest(footing, request, setups, plain)
        self._series: WeakKeyDictionary[Row, dict[int, str]] = WeakKeyDictionary()  # by seed
        self._alike = Counter[str]()
        self._folder = Folder(path, self._manifest.as_json(), self._outline(), workers.progress)
        self._journal = Journal(self._folder.chunks, workers, self._mark_unfinished)

    def play(self, rows: Sequence[Row], requests: Sequence[Chunk]) -> Iterator[tuple[int, Played]]:
        """As `Workers.play`, with the row that each request is for."""
        series = [self._series_of(*pair) for pair in zip(rows, requests, strict=True)]
        return self._journal.play(requests, series)

    def save(self, document: Record, details: Sequence[Record], rows: Sequence[Row]) -> None:
        self._journal.flush()
        if not self._folder.holds_more_than(document):
            self._mark_unfinished()  # the files cannot all be replaced at once
            manifest = self._manifest.as_json([(row.setup, row.tally.games) for row in rows])
            self._folder.save(manifest, document, details, self.games_of(rows))

    def games_of(self, rows: Sequence[Row]) -> Iterator["RowOfGames"]:
        for row in rows:
            series = self._series_shown(row)
            yield row.setup.labels(), self._folder.chunks.records(series, row.tally.games)

    def close(self) -> None:
        try:
            self._journal.flush()
        finally:
            self._folder.release()

    def _series_of(self, row: Row, request: Chunk) -> str:
        """Rows that play the very same games are numbered, so that each has a series of its own."""
        by_seed = self._series.setdefault(row, {})
        if request.seed not in by_seed:
            digest = manifests.digest_of_games(request)
            by_seed[request.seed] = f"{digest}-{self._alike[digest]}"
            self._alike[digest] += 1
        return by_seed[request.seed]

    def _series_shown(self, row: Row) -> str:
        by_seed = self._series.get(row, {})
        return next(iter(by_seed.values()), "")

    def _mark_unfinished(self) -> None:
        self._folder.mark_unfinished(self._outline())

    def _outline(self) -> Record:
        rows = [
            {"labels": row.setup.labels(), "arguments": arguments_of(row.setup), "series": series}
            for row in self._shown
            if (series := self._series_shown(row))
        ]
        return {"footing": self._footing, "rows": rows}
