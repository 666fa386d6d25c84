"""The files that hold finished games.

Each is a ZIP archive named after its own SHA-256. A folder `SERIES/FIRST-END` in it holds those
games of one series: a NumPy file for each measure, and `sums.json` for the details.
Everything goes by name, so a file stays readable when the engine gains a measure or a sum.
"""

import hashlib
import io
import json
import re
import zipfile
import zlib
from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nwsim.engine.measures import EXPERIENCE, RECORD, record_type
from nwsim.engine.watching import RARE_SUMS, SUM_NAMES
from nwsim.errors import InputError, writing
from nwsim.jit import Ints
from nwsim.language import tr
from nwsim.play.chunks import Played
from nwsim.studies import format_1
from nwsim.user_files import replacing

NAME_DIGITS = 32
FILES_HELD = 4
SUMS = "sums.json"
WATCHED_NAMES = (*(RECORD.names or ()), *SUM_NAMES)
_MEMBER = re.compile(r"([\w-]+)/(\d{1,19})-(\d{1,19})(?:/([\w.]+))?")
_UNREADABLE = (OSError, ValueError, KeyError, zipfile.BadZipFile, zlib.error)


class Piece(NamedTuple):
    """Consecutive games of one series, in one file."""

    first: int
    end: int
    file: Path
    member: str
    measures: tuple[str, ...]  # empty in format 1
    names: frozenset[str]  # of its measures and its sums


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

    def pieces(self, series: str, watched: bool, takes_older: bool = False) -> list[Piece]:
        """Those that hold just what playing gives today, in order and perhaps with gaps.

        With `takes_older`, also those from before the experience was measured, unless their games
        have been played again since.
        """
        names = _name_set(*WATCHED_NAMES) if watched else _name_set(*RECORD.names or ())
        stored = self._pieces.get(series, [])
        if not takes_older or any(p.names == names and p.first == 0 for p in stored):
            return [piece for piece in stored if piece.names == names]
        return [piece for piece in stored if piece.names.union(EXPERIENCE) == names]

    def holds_older(self, series: str) -> bool:
        return any(not piece.names.issuperset(EXPERIENCE) for piece in self._pieces.get(series, []))

    def unbroken(self, series: str) -> list[Piece]:
        """From game 0 to the first gap. If they differ in their measures, the longest such run."""
        runs: dict[tuple[frozenset[str], int], list[Piece]] = {}  # by its measures and its end
        for piece in self._pieces.get(series, []):
            names = piece.names.union(EXPERIENCE)
            if piece.first == 0 or (names, piece.first) in runs:
                runs[names, piece.end] = [*runs.get((names, piece.first), []), piece]
        return max(runs.values(), key=lambda run: run[-1].end, default=[])

    def records(self, pieces: Sequence[Piece], games: int) -> Iterator[Ints]:
        """Of the first so many games or up to the first gap, in the measures that all have."""
        done, kinds = 0, {piece.names for piece in pieces}
        for piece in pieces:
            if piece.first <= done < (end := min(piece.end, games)):
                records = self.read(piece, with_sums=False).records
                shared = [n for n in records.dtype.names or () if all(n in kind for kind in kinds)]
                yield records[shared][done - piece.first : end - piece.first].astype(
                    record_type(shared)
                )
                done = end

    def read(self, piece: Piece, with_sums: bool = True) -> Played:
        try:
            archive = self._open(piece.file)
            if not piece.measures:
                return format_1.read(archive, piece.member)
            records = np.zeros(piece.end - piece.first, record_type(piece.measures))
            for name in piece.measures:
                records[name] = np.load(io.BytesIO(archive.read(f"{piece.member}/{name}.npy")))
            sums = _sums_in(archive, piece.member) if with_sums else {}
            return Played(records, {name: np.array(each) for name, each in sums.items()} or None)
        except _UNREADABLE:
            raise InputError(
                tr(
                    "{file}: missing or damaged. The study's command plays its games again.",
                    file=piece.file,
                )
            ) from None

    def write(self, stretches: Iterable[tuple[str, int, Played]]) -> None:
        """One new file. Each stretch is a series, its first game, and the games from there."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for series, first, played in stretches:
                records, sums = played.records, played.sums
                member = f"{series}/{first}-{first + len(records)}"
                for name in records.dtype.names or ():
                    _add(archive, f"{member}/{name}.npy", _as_npy(records[name]))
                if sums is not None:
                    lists = {name: each.tolist() for name, each in sums.items()}
                    _add(archive, f"{member}/{SUMS}", json.dumps(lists, separators=(",", ":")))
        path = self._folder / _name_of(buffer.getvalue())
        with writing(self._folder):
            self._folder.mkdir(exist_ok=True)
        with replacing(path) as file:
            file.write(buffer.getvalue())
        self._index(path, zipfile.ZipFile(buffer))

    def _index(self, file: Path, archive: zipfile.ZipFile) -> None:
        found: dict[tuple[str, str, str], list[str]] = {}
        for match in filter(None, map(_MEMBER.fullmatch, archive.namelist())):
            found.setdefault((match[1], match[2], match[3]), []).append(match[4] or "")
        for (series, first, end), parts in found.items():
            member = f"{series}/{first}-{end}"
            measures = _measures_in(*parts)
            if measures:
                names = _name_set(*measures, *_sums_in(archive, member))
            else:
                names = _name_set(*format_1.names_in(archive, member))
            piece = Piece(int(first), int(end), file, member, measures, names)
            insort(self._pieces.setdefault(series, []), piece)


@cache
def _measures_in(*parts: str) -> tuple[str, ...]:
    return tuple(part.removesuffix(".npy") for part in parts if part.endswith(".npy"))


@cache
def _name_set(*names: str) -> frozenset[str]:
    """One set for all pieces alike, since there may be a great many."""
    return frozenset(names).difference(RARE_SUMS)


def _sums_in(archive: zipfile.ZipFile, member: str) -> dict[str, list[int]]:
    name = f"{member}/{SUMS}"
    return json.loads(archive.read(name)) if name in archive.NameToInfo else {}


def _as_npy(column: Ints) -> bytes:
    """In single bytes if it fits, which packs far better."""
    fits = column.min() >= 0 and column.max() <= np.iinfo(np.uint8).max
    content = io.BytesIO()
    np.save(content, column.astype(np.uint8) if fits else column)
    return content.getvalue()


def _add(archive: zipfile.ZipFile, member: str, content: bytes | str) -> None:
    """With no date, so that a write that Ctrl-C makes us repeat gives the same file, not two."""
    archive.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def _name_of(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:NAME_DIGITS]}.zip"


def _checked_archive(file: Path) -> zipfile.ZipFile:
    content = file.read_bytes()
    if _name_of(content) != file.name:
        raise ValueError("the checksum does not match")
    return zipfile.ZipFile(io.BytesIO(content))
