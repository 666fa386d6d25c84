"""What a folder adds to a study: its rows' games go there, and come back from there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec

from nwsim.play.chunks import Chunk, Played
from nwsim.play.workers import Workers
from nwsim.studies import format_1
from nwsim.studies.chunk_files import Piece
from nwsim.studies.experience import pace_of
from nwsim.studies.folder import Folder
from nwsim.studies.game_tables import Games, RowOfGames
from nwsim.studies.journal import Journal
from nwsim.studies.manifests import Manifest as Manifest
from nwsim.studies.manifests import series_digest
from nwsim.studies.rows import Row
from nwsim.studies.summary import Detail, Json, Summary, to_json


class Recorder:
    def __init__(
        self, path: Path, manifest: Manifest, shown: Sequence[Row], workers: Workers
    ) -> None:
        """`shown` are the rows to show if the study is cut short. The list may yet grow."""
        self._manifest, self._shown = manifest, shown
        self._series: WeakKeyDictionary[Row, dict[int, str]] = WeakKeyDictionary()  # by seed
        self._alike = Counter[str]()
        self._folder = Folder(path, manifest.as_json(), self._outline(), workers.progress)
        self._journal = Journal(self._folder.chunks, workers, self._mark_unfinished)
        self._journal.doubts_plugins = self._folder.format_1 is not None

    def play(self, rows: Sequence[Row], requests: Sequence[Chunk]) -> Iterator[tuple[int, Played]]:
        """As `Workers.play`, with the row that each request is for."""
        series = [self._series_of(*pair) for pair in zip(rows, requests, strict=True)]
        takes_older = [not row.shows_experience for row in rows]
        return self._journal.play(requests, series, takes_older)

    def save(
        self, answer: Summary, details: Sequence[Detail], rows: Sequence[Row], played: int
    ) -> Games:
        self._journal.flush()
        read = self._folder.chunks.records
        games = Games(
            [RowOfGames.of(r.setup, partial(read, self._pieces_of(r), r.tally.games)) for r in rows]
        )
        if not self._folder.holds_more_than(answer):
            self._mark_unfinished()  # the files cannot all be replaced at once
            manifest = self._manifest.as_json([(row.setup, row.tally.games) for row in rows])
            manifest |= {"games_played": played, "translations": answer.translations}
            self._folder.save(manifest, answer, details, games)
        return games

    def close(self) -> None:
        try:
            self._journal.flush()
        finally:
            self._folder.release()

    def _pieces_of(self, row: Row) -> list[Piece]:
        series = self._series_shown(row)
        return self._folder.chunks.pieces(series, row.watched, not row.shows_experience)

    def _series_of(self, row: Row, request: Chunk) -> str:
        """Rows that play the very same games are numbered, so that each has a series of its own."""
        by_seed = self._series.setdefault(row, {})
        if request.seed not in by_seed:
            old = self._folder.format_1
            digest = format_1.series_digest(request, old) if old else series_digest(request)
            by_seed[request.seed] = f"{digest}-{self._alike[digest]}"
            self._alike[digest] += 1
        return by_seed[request.seed]

    def _series_shown(self, row: Row) -> str:
        by_seed = self._series.get(row, {})
        return next(iter(by_seed.values()), "")

    def _mark_unfinished(self) -> None:
        self._folder.mark_unfinished(self._outline())

    def _outline(self) -> Json:
        rows = [
            {"labels": row.setup.labels(), "arguments": row.setup.arguments, "series": series}
            | {"pace": msgspec.to_builtins(pace_of(row.setup.box))}
            | {"shows_experience": row.shows_experience}
            for row in self._shown
            if (series := self._series_shown(row))
        ]
        return {"header": to_json(self._manifest.header), "rows": rows}
