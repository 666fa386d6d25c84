"""A study's folder: claiming and writing it, with one writer at a time, and opening it."""

import errno
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from nwsim.box.components import CARDS
from nwsim.errors import InputError, Option, writing
from nwsim.language import tr
from nwsim.play.progress import Progress
from nwsim.studies import files
from nwsim.studies.chunk_files import ChunkFiles
from nwsim.studies.experience import Distributions
from nwsim.studies.files import Manifest, Outline
from nwsim.studies.game_tables import Games, RowOfGames
from nwsim.studies.manifests import mismatches
from nwsim.studies.rows import Tally, detail_of
from nwsim.studies.running import Outcome
from nwsim.studies.spreadsheets import as_csv
from nwsim.studies.summary import (
    OF_LANGUAGE,
    Data,
    Detail,
    Json,
    Lazy,
    RowFigures,
    Summary,
    flat_row,
    from_json,
    to_json,
)
from nwsim.user_files import DRAFT, LEDGER, Ledger, replacing, set_aside

MOST_MISMATCHES_NAMED = 8
# What file browsers and syncing programs leave in a folder that the user sees as empty.
_UNSEEN = re.compile(
    r"desktop\.ini|(eh)?thumbs\.db|icon\r|\._.*|\.(ds_store|localized|directory|dropbox|stfolder)",
    re.IGNORECASE,
)
_CANNOT_LOCK = (errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOLCK, errno.ENOSYS)
LOCK_SECONDS = 0.5  # Windows takes a moment to drop the lock of a process that has died


class Folder:
    def __init__(
        self, path: Path, manifest: Manifest, outline: Outline, progress: Progress
    ) -> None:
        """Before any game: the folder must be new, empty, or hold this very study."""
        self.path, self._progress = path, progress
        self._marked: Outline | None = None
        self._manifest, self._ledger = manifest, Ledger(path)
        self.format_1: Manifest | None = None  # the manifest that it began with, if of that format
        self.is_upgraded = True
        # The system drops this lock when the process ends, however it ends.
        self._lock = FileLock(path / files.LOCK, timeout=LOCK_SECONDS, thread_local=False)
        try:
            if self._claim(manifest, outline):
                self._ledger.check(path / files.SPREADSHEET)
                self._read_format_1()
            self.chunks = self._sound_chunks()
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        self._lock.release()

    def mark_unfinished(self, outline: Outline) -> None:
        """Until `save`, readers take their figures from the chunks of the outline's rows."""
        if not self.is_upgraded:
            self._upgrade()
        if outline != self._marked:
            with replacing(self.path / files.UNFINISHED) as file:
                files.write_json(file, outline)
            self._marked = outline

    def holds_more_than(self, answer: Summary) -> bool:
        """Whether a longer run has finished here. Its summary is then to stay."""
        try:
            stored = files.read_json(self.path / files.SUMMARY, type(answer))
        except InputError:  # the same command may mend a missing or damaged summary
            return False
        _check_same_figures(stored, answer, self.path)
        if stored.size() <= answer.size():
            return False
        self._progress.notice(
            tr("{path} keeps the figures of the longer run that it holds.", path=self.path)
        )
        if self._marked:
            self._unmark()
        return True

    def save(
        self, manifest: Manifest, answer: Summary, details: Sequence[Detail], games: Games
    ) -> None:
        path, ledger = self.path, self._ledger
        spreadsheet = summary_csv(answer)
        if not ledger.path.exists():
            self._begin_ledger(spreadsheet)
        with ledger.replacing(path / files.SPREADSHEET) as file:
            file.write(spreadsheet)
        with ledger.replacing(path / files.DETAILS) as file:
            files.write_json_list(file, details)
        with ledger.replacing(path / files.SUMMARY) as file:
            files.write_json(file, answer.as_json(), indent=1)
        with ledger.replacing(path / files.GAMES) as file:  # late, as PyArrow keeps its memory
            games.write(file)
        with ledger.replacing(path / files.MANIFEST) as file:
            files.write_manifest(file, manifest)
        self._unmark()

    def _begin_ledger(self, spreadsheet: bytes) -> None:
        """An older study has none. Of its files, it is the spreadsheet that people work in."""
        with writing(sheet := self.path / files.SPREADSHEET):
            if sheet.is_file() and sheet.read_bytes() != spreadsheet:
                set_aside(sheet)
        names = files.SPREADSHEET, files.DETAILS, files.SUMMARY, files.GAMES, files.MANIFEST
        self._ledger.enter(*(path for name in names if (path := self.path / name).is_file()))

    def _read_format_1(self) -> None:
        stored = files.read_manifest(self.path)
        if stored["format"] == 1:
            self.format_1, self.is_upgraded = stored, False
        elif (self.path / files.FIRST_MANIFEST).exists():
            self.format_1 = files.read_manifest(self.path, files.FIRST_MANIFEST)

    def _upgrade(self) -> None:
        """Before anything of format 2 is written. The old manifest still names the series."""
        with writing(self.path):
            (self.path / files.CHUNKS).mkdir(exist_ok=True)
        with replacing(self.path / files.FIRST_MANIFEST) as file:
            files.write_json(file, self.format_1)
        with replacing(self.path / files.MANIFEST) as file:
            files.write_manifest(file, self._manifest)
        self.is_upgraded = True

    def _unmark(self) -> None:
        with writing(self.path / files.UNFINISHED):
            (self.path / files.UNFINISHED).unlink(missing_ok=True)

    def _claim(self, manifest: Manifest, outline: Outline) -> bool:
        """Whether it held the study already."""
        path = self.path
        with writing(path):
            is_ours = self._is_ours(manifest)  # before the lock puts a file in it
            path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise InputError(
                    tr(
                        "another run is writing to {path}. Wait for it to end, or choose "
                        "another folder.",
                        path=path,
                    ),
                    Option("out"),
                ) from None
            except (OSError, NotImplementedError) as error:
                if getattr(error, "errno", errno.ENOSYS) not in _CANNOT_LOCK:
                    raise
                raise InputError(
                    tr(
                        "the drive that holds {path} cannot lock files, so two runs could "
                        "spoil one study there. Store it on another drive, and copy it "
                        "afterwards.",
                        path=path,
                    ),
                    Option("out"),
                ) from None
            if is_ours or self._is_ours(manifest):
                return True
            with replacing(path / files.MANIFEST) as file:
                files.write_manifest(file, manifest)
            self.mark_unfinished(outline)
        return False

    def _is_ours(self, manifest: Manifest) -> bool:
        """False if the folder is free. Raises if it holds anything else."""
        path = self.path
        if not path.exists():
            return False
        names = {each.name for each in path.iterdir()} if path.is_dir() else {path.name}
        if path.is_dir() and all(map(_UNSEEN.fullmatch, names - {files.LOCK, DRAFT, LEDGER})):
            return False
        if files.MANIFEST not in names:
            raise InputError(
                tr("{path} is not an empty folder. Choose a new or empty one.", path=path),
                Option("out"),
            )
        stored = files.read_manifest(path)
        if "policies_version" not in stored:
            raise InputError(
                tr(
                    "{path} is from an earlier nwsim, which kept no chunks to go on "
                    "from. It is left as it is. Choose another folder.",
                    path=path,
                ),
                Option("out"),
            )
        try:
            found = mismatches(stored, manifest)
        except (LookupError, TypeError, AttributeError):
            raise files.damaged(path / files.MANIFEST) from None
        if len(found) > MOST_MISMATCHES_NAMED:
            found[MOST_MISMATCHES_NAMED:] = [
                tr("and {count} more", count=len(found) - MOST_MISMATCHES_NAMED)
            ]
        if found:
            raise InputError(
                tr(
                    "{path} holds a different study, and is left as it is. Choose "
                    "another folder. What differs:",
                    path=path,
                )
                + "".join(f"\n  {each}" for each in found),
                Option("out"),
            )
        return True

    def _sound_chunks(self) -> ChunkFiles:
        chunks = ChunkFiles(self.path / files.CHUNKS)
        for file in chunks.damaged:
            self._progress.notice(
                tr("{file} is damaged, so its games are played again.", file=file)
            )
            with suppress(OSError):
                file.unlink()
        if chunks.games:
            self._progress.notice(
                tr(
                    "Going on from the {games:,} games in {path}.",
                    games=chunks.games,
                    path=self.path,
                )
            )
        return chunks


def _check_same_figures(stored: Summary, answer: Summary, path: Path) -> None:
    """It takes a policy that has changed unseen, and chunks that are gone, to fail this."""
    for old, new in zip(stored.rows, answer.rows, strict=False):
        is_same_row = (old.players, old.set, old.games) == (new.players, new.set, new.games)
        if is_same_row and (old.outcomes, old.mean_turns) != (new.outcomes, new.mean_turns):
            raise InputError(
                tr(
                    "{path} holds other figures for the same options, and keeps them. A "
                    "policy must read something that has changed. Choose another folder.",
                    path=path,
                ),
                Option("out"),
            )


def summary_csv(summary: Summary) -> bytes:
    def flat(row: RowFigures) -> Json:
        settings = json.dumps(row.set, ensure_ascii=False)
        return flat_row(to_json(row)) | {"set": settings, "assumed": " ".join(summary.assumed)}

    return as_csv(Lazy(flat, summary.rows))


class _Named(Data):
    analysis: str


def open_study(folder: Path, answer_of: Callable[[str], type[Summary]]) -> Outcome:
    """`answer_of` gives the class of an analysis's answer, by its name. It runs no code."""
    manifest = files.read_manifest(folder)
    spoken = {key: value for key, value in manifest.items() if key in OF_LANGUAGE}
    del manifest  # that of a sweep is large
    if (folder / files.UNFINISHED).exists():
        outline = files.read_json(folder / files.UNFINISHED, Outline)
        try:
            return _unfinished(outline, ChunkFiles(folder / files.CHUNKS))
        except (KeyError, msgspec.ValidationError):
            raise files.damaged(folder / files.UNFINISHED) from None
    kind = answer_of(files.read_json(folder / files.SUMMARY, _Named).analysis)
    answer = msgspec.structs.replace(files.read_json(folder / files.SUMMARY, kind), **spoken)
    answer.mend(partial(_boxes_played, folder))
    return Outcome(
        answer,
        files.read_json_list(folder / files.DETAILS, Detail),
        Games(folder.absolute() / files.GAMES),
    )


def _boxes_played(folder: Path) -> list[Json]:
    manifest = files.read_manifest(folder)
    try:
        return [manifest["boxes"][row["box"]]["values"] for row in manifest["rows"]]
    except (LookupError, TypeError):
        raise files.damaged(folder / files.MANIFEST) from None


def _unfinished(outline: Outline, chunks: ChunkFiles) -> Outcome:
    """Counted from the chunks, as a killed run cannot leave a summary."""
    header = outline.header or outline.footing or {}
    summary = from_json(header | {"results": [], "equal_rows": [], "unfinished": True}, Summary)
    tallied = []
    games: list[RowOfGames] = []
    for row in outline.rows:
        labels, pace, pieces = row.labels, row.pace, chunks.unbroken(row.series)
        tally = Tally(distributions=Distributions(pace) if pace else None)
        for played in map(chunks.read, pieces):
            tally.add(played.records, played.sums)
        if not tally.games:
            continue
        if tally.sums is not None:
            tallied.append((len(games), tally, labels.heroes, (*CARDS, *row.new_cards)))
        summary.rows.append(tally.figures(labels, row.arguments, row.shows_experience))
        games.append(RowOfGames(labels, partial(chunks.records, pieces, tally.games), pace))
    return Outcome(summary, Lazy(detail_of, tallied), Games(games))
