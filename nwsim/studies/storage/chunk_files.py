"""The files that hold finished games.

Each is a ZIP archive named after its own SHA-256. A member `SERIES/FIRST-END` holds those games of
one series, and `SERIES/FIRST-END.counts` the sums behind their details.
"""

import hashlib
import io
import re
import zipfile
import zlib
from bisect import insort
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nwsim.engine.loop import COLUMNS, RECORD_TYPE
from nwsim.errors import InputError, writing
from nwsim.jit import Ints
from nwsim.play.chunks import Played
from nwsim.studies.storage.files import replacing

NAME_DIGITS = 32
FILES_HELD = 4
GAME_BYTES = 2 * len(COLUMNS)
_MEMBER = re.compile(r"([\w-]+)/(\d{1,19})-(\d{1,19})")
_UNREADABLE = (OSError, ValueError, KeyError, zipfile.BadZipFile, zlib.error)


class Piece(NamedTuple):
    """Consecutive games of one series, in one file."""

    first: int
    end: int
    file: Path
    member: str


class ChunkFiles:
    """Checks every file as it opens the folder. A damaged one counts as not there."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._pieces: dict[str, list[Piece]] = {}
        self._open = lru_cache(FILES_HELD)(_checked_archive)
        self.damaged: list[Path] = []
        for file in sorted(self._folder.glob("?" * NAME_DIGITS + ".zip")):
            try:
                self._index(file, self._open(file))
            except _UNREADABLE:
                self.damaged.append(file)

    @property
    def games(self) -> int:
        return sum(piece.end - piece.first for each in self._pieces.values() for piece in each)

    def pieces(self, series: str) -> list[Piece]:
        """In order, perhaps with gaps."""
        return self._pieces.get(series, [])

    def unbroken(self, series: str) -> Iterator[Piece]:
        """From game 0 to the first gap."""
        end = 0
        for piece in self.pieces(series):
            if piece.first == end:
                end = piece.end
                yield piece

    def records(self, series: str, games: int) -> Iterator[Ints]:
        """Those of the first so many games, or up to the first gap."""
        done = 0
        for piece in self.pieces(series):
            if piece.first <= done < (end := min(piece.end, games)):
                yield self.read(piece).records[done - piece.first : end - piece.first]
                done = end

    def read(self, piece: Piece) -> Played:
        try:
            archive = self._open(piece.file)
            planes = np.frombuffer(archive.read(piece.member), np.uint8)
            games = planes.reshape(GAME_BYTES, piece.end - piece.first).T.copy()
            records = games.view("<i2").astype(RECORD_TYPE, copy=False)
            if f"{piece.member}.counts" not in archive.NameToInfo:
                return Played(records)
            counts = np.frombuffer(archive.read(f"{piece.member}.counts"), "<i8")
            return Played(records, counts.astype(np.int64))
        except _UNREADABLE:
            raise InputError(
                f"{piece.file}: missing or damaged. The study's command plays its games again."
            ) from None

    def write(self, stretches: Iterable[tuple[str, int, Played]]) -> None:
        """One new file. Each stretch is a series, its first game, and the games from there."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for series, first, (records, counts, _) in stretches:
                member = f"{series}/{first}-{first + len(records)}"
                # Like bytes lie together, which packs far better than whole games do.
                _add(archive, member, records.astype("<i2").view(np.uint8).T.tobytes())
                if counts is not None:
                    _add(archive, f"{member}.counts", counts.astype("<i8").tobytes())
        path = self._folder / _name_of(buffer.getvalue())
        with writing(self._folder):
            self._folder.mkdir(exist_ok=True)
        with replacing(path) as file:
            file.write(buffer.getvalue())
        self._index(path, archive)

    def _index(self, file: Path, archive: zipfile.ZipFile) -> None:
        for match in filter(None, map(_MEMBER.fullmatch, archive.namelist())):
            piece = Piece(int(match[2]), int(match[3]), file, match[0])
            insort(self._pieces.setdefault(match[1], []), piece)


def _add(archive: zipfile.ZipFile, member: str, content: bytes) -> None:
    """With no date, so that a write that Ctrl-C makes us repeat gives the same file, not two."""
    archive.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def _name_of(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:NAME_DIGITS]}.zip"


def _checked_archive(file: Path) -> zipfile.ZipFile:
    content = file.read_bytes()
    if _name_of(content) != file.name:
        raise ValueError("the checksum does not match")
    return zipfile.ZipFile(io.BytesIO(content))
