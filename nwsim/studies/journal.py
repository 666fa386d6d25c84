"""Playing only the games that are not stored yet, and storing those.

A resumed command runs its whole analysis again, and gets the stored games as if they had just been
played. So it takes the same turns and ends with the same figures, with no state of its own to save.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nwsim.ai.plugins.reach import UNSURE
from nwsim.ai.policy import Team
from nwsim.box.components import CARDS
from nwsim.engine.watching import Sums, added
from nwsim.errors import InputError, Option
from nwsim.jit import Ints
from nwsim.language import tr
from nwsim.play.chunks import Chunk, Played
from nwsim.play.workers import Workers
from nwsim.quantities import MAX_GAMES
from nwsim.studies import format_1
from nwsim.studies.chunk_files import ChunkFiles, Piece
from nwsim.studies.experience import pace_of
from nwsim.studies.files import Outline, OutlineRow
from nwsim.studies.folder import Folder
from nwsim.studies.game_tables import Games, RowOfGames
from nwsim.studies.manifests import Plan, series_digest
from nwsim.studies.rows import Row, labels_of
from nwsim.studies.summary import Detail, Summary, to_json

# A kill loses at most this share of the time so far, within these bounds. That keeps files few.
SHARE_AT_RISK, LEAST_SECONDS, MOST_SECONDS = 0.01, 0.5, 60.0
MOST_BYTES_WAITING = 6_000_000  # what can be packed in a moment, after Ctrl-C
GAMES_CHECKED = 32


class _Stretch(NamedTuple):
    """A part of a request that is all stored in one piece, or not stored at all."""

    request: int
    series: str
    games: Chunk
    piece: Piece | None

    @property
    def is_readable(self) -> bool:
        """The details of a piece are sums, so a part of one has to be played again."""
        if self.piece is None:
            return False
        return not self.games.watched or self.games.count == self.piece.end - self.piece.first


class _Waiting(NamedTuple):
    first: int
    records: tuple[Ints, ...] = ()
    sums: Sums | None = None


class Journal:
    def __init__(self, files: ChunkFiles, workers: Workers, on_new: Callable[[], None]) -> None:
        """`on_new` is called before games are played that will be stored."""
        self._files, self._workers, self._on_new = files, workers, on_new
        self._waiting: dict[tuple[str, int], _Waiting] = {}  # by series and start of the stretch
        self._bytes_waiting = 0
        self._began = self._written = time.monotonic()
        self._checked: set[Team] = set()
        self._has_told_of_older = False
        self.doubts_plugins = False  # set if no fingerprint vouches for those that were stored

    def play(
        self, requests: Sequence[Chunk], series: Sequence[str], takes_older: Sequence[bool]
    ) -> Iterator[tuple[int, Played]]:
        """As `Workers.play`. `series` names where each request's games are stored.

        `takes_older` says for each whether games will do that were stored without their experience.
        """
        stretches = [
            stretch
            for number, asked in enumerate(zip(requests, series, takes_older, strict=True))
            for stretch in self._stretches(number, *asked)
        ]
        again = (s for s in stretches if not (s.piece or takes_older[s.request]))
        if not self._has_told_of_older and any(self._files.holds_older(s.series) for s in again):
            self._has_told_of_older = True
            self._workers.progress.notice(
                tr(
                    "Its games were stored without their minutes and spells, so they are "
                    "played again."
                )
            )
        for pair in zip(requests, series, strict=True):
            self._check_policy(*pair)
        if not all(stretch.piece for stretch in stretches):
            self._on_new()
        self._workers.progress.expect(-sum(s.games.count for s in stretches if s.is_readable))
        fresh = self._workers.play([each.games for each in stretches if not each.is_readable])
        for stretch in stretches:
            for played in self._games_of(stretch, fresh):
                yield stretch.request, played

    def flush(self) -> None:
        if self._waiting:
            self._files.write(
                (series, first, Played(np.concatenate(records), sums))
                for (series, _), (first, records, sums) in self._waiting.items()
            )
        self._waiting, self._bytes_waiting, self._written = {}, 0, time.monotonic()

    def _stretches(
        self, number: int, request: Chunk, series: str, takes_older: bool
    ) -> Iterator[_Stretch]:
        def stretch(end: int, piece: Piece | None) -> _Stretch:
            return _Stretch(number, series, replace(request, first=done, count=end - done), piece)

        done = request.first
        for piece in self._files.pieces(series, request.watched, takes_older):
            if done < piece.first < request.end:
                yield stretch(piece.first, None)
                done = piece.first
            if piece.first <= done < (end := min(piece.end, request.end)):
                yield stretch(end, piece)
                done = end
        if done < request.end:
            yield stretch(request.end, None)

    def _games_of(self, stretch: _Stretch, fresh: Iterator[tuple[int, Played]]) -> Iterator[Played]:
        games, piece = stretch.games, stretch.piece
        if piece and stretch.is_readable:
            stored = self._files.read(piece)
            records = stored.records[games.first - piece.first : games.end - piece.first]
            yield Played(records, stored.sums)
            return
        done = games.first
        while done < games.end:
            _, played = next(fresh)
            if piece is None:
                self._keep((stretch.series, games.first), done, played)
            done += len(played.records)
            yield played

    def _keep(self, stretch: tuple[str, int], first: int, played: Played) -> None:
        old = self._waiting.get(stretch, _Waiting(first))
        self._bytes_waiting += played.records.nbytes
        if played.sums is not None and old.sums is None:
            self._bytes_waiting += sum(each.nbytes for each in played.sums.values())
        records, sums = (*old.records, played.records), added(old.sums, played.sums)
        # One assignment, so that Ctrl-C cannot part the games from their sums.
        self._waiting[stretch] = _Waiting(old.first, records, sums)
        now = time.monotonic()
        seconds = min(max(SHARE_AT_RISK * (now - self._began), LEAST_SECONDS), MOST_SECONDS)
        if now - self._written >= seconds or self._bytes_waiting >= MOST_BYTES_WAITING:
            self.flush()

    def _check_policy(self, request: Chunk, series: str) -> None:
        """Where no fingerprint vouches for a plug-in, the stored games are its test."""
        team = request.team
        plugins = [policy for _, policy in team.seated() if policy.is_plugin]
        if any(policy.fingerprint.startswith(UNSURE) for policy in plugins):
            games = MAX_GAMES
        elif self.doubts_plugins and plugins:
            games = team.default_games
        else:
            games = 0 if team.is_compiled else GAMES_CHECKED
        if not games or team in self._checked:
            return
        if not (stored := list(self._files.records(self._files.unbroken(series), games))):
            return
        self._checked.add(team)
        expected = np.concatenate(stored)
        if games == MAX_GAMES:
            self._workers.progress.notice(
                tr(
                    "{team!r} may read what nwsim cannot watch, such as a file, so its "
                    "stored games are played again to check them.",
                    team=team.name,
                )
            )
        self._workers.progress.expect(len(expected))
        again = self._workers.play([replace(request, first=0, count=len(expected))])
        records = np.concatenate([each.records for _, each in again])
        if any((records[name] != expected[name]).any() for name in expected.dtype.names or ()):
            raise InputError(
                tr(
                    "the policy {team!r} now gives other figures for the stored games, "
                    "which are left as they are. It reads something that has changed, or "
                    "has luck that is not from its memory. Choose another folder.",
                    team=team.name,
                ),
                Option("out"),
            )


class Recorder:
    """What a folder adds to a study: its rows' games go there, and come back from there."""

    def __init__(self, path: Path, plan: Plan, shown: Sequence[Row], workers: Workers) -> None:
        """`shown` are the rows to show if the study is cut short. The list may yet grow."""
        self._plan, self._shown = plan, shown
        self._series: WeakKeyDictionary[Row, dict[int, str]] = WeakKeyDictionary()  # by seed
        self._alike = Counter[str]()
        self._folder = Folder(path, plan.manifest(), self._outline(), workers.progress)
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
            manifest = self._plan.manifest([(row.setup, row.tally.games) for row in rows])
            manifest["games_played"], manifest["translations"] = played, answer.translations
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

    def _outline(self) -> Outline:
        rows = [
            OutlineRow(
                labels_of(row.setup),
                row.setup.arguments,
                series,
                pace_of(row.setup.box),
                row.shows_experience,
                row.setup.box.cards[len(CARDS) :],
            )
            for row in self._shown
            if (series := self._series_shown(row))
        ]
        return Outline(rows, to_json(self._plan.header))
