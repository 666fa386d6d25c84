"""The folder of a study that is being played. It has one writer at a time."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from nwsim.errors import InputError, Option, writing
from nwsim.play.progress import Progress
from nwsim.studies.details import Record
from nwsim.studies.storage import files
from nwsim.studies.storage.chunk_files import ChunkFiles
from nwsim.studies.storage.mismatches import mismatches
from nwsim.studies.storage.spreadsheet import summary_csv

if TYPE_CHECKING:
    from nwsim.studies.game_tables import RowOfGames

MOST_MISMATCHES_NAMED = 8
FILE_BROWSERS_OWN = (".DS_Store", "desktop.ini", "Thumbs.db")  # the user sees an empty folder
LOCK_SECONDS = 0.5  # Windows takes a moment to drop the lock of a process that has died


class Folder:
    def __init__(self, path: Path, manifest: Record, outline: Record, progress: Progress) -> None:
        """Before any game: the folder must be new, empty, or hold this very study."""
        self.path, self._progress = path, progress
        self._marked: Record | None = None
        # The system drops this lock when the process ends, however it ends.
        self._lock = FileLock(path / files.LOCK, timeout=LOCK_SECONDS, thread_local=False)
        try:
            self._claim(manifest, outline)
            self.chunks = self._sound_chunks()
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        self._lock.release()

    def mark_unfinished(self, outline: Record) -> None:
        """Until `save`, readers take their figures from the chunks of the outline's rows."""
        if outline != self._marked:
            files.write_json(self.path / files.UNFINISHED, outline)
            self._marked = outline

    def holds_more_than(self, document: Record) -> bool:
        """Whether a longer run has finished here. Its summary is then to stay."""
        stored = self._summary()
        try:
            _check_same_figures(stored, document, self.path)
            if _size(stored) <= _size(document):
                return False
        except (KeyError, TypeError):  # the same command may mend a missing or damaged summary
            return False
        self._progress.notice(f"{self.path} keeps the figures of the longer run that it holds.")
        if self._marked:
            self._unmark()
        return True

    def save(
        self,
        manifest: Record,
        document: Record,
        details: Sequence[Record],
        games: Iterable["RowOfGames"],
    ) -> None:
        from nwsim.studies.game_tables import write_games

        with files.replacing(self.path / files.GAMES) as file:
            write_games(games, file)
        with files.replacing(self.path / files.SPREADSHEET) as file:
            file.write(summary_csv(document).encode("utf-8-sig"))
        files.write_json(self.path / files.DETAILS, details)
        files.write_json(self.path / files.SUMMARY, document, indent=1)
        files.write_json(self.path / files.MANIFEST, manifest, indent=1)
        self._unmark()

    def _unmark(self) -> None:
        with writing(self.path / files.UNFINISHED):
            (self.path / files.UNFINISHED).unlink(missing_ok=True)

    def _claim(self, manifest: Record, outline: Record) -> None:
        path = self.path
        with writing(path):
            is_ours = self._is_ours(manifest)  # before the lock puts a file in it
            path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise InputError(
                    f"another run is writing to {path}. "
                    "Wait for it to end, or choose another folder.",
                    Option("out"),
                ) from None
            if not (is_ours or self._is_ours(manifest)):
                files.write_json(path / files.MANIFEST, manifest, indent=1)
                self.mark_unfinished(outline)

    def _is_ours(self, manifest: Record) -> bool:
        """False if the folder is free. Raises if it holds anything else."""
        path = self.path
        if not path.exists():
            return False
        names = {each.name for each in path.iterdir()} if path.is_dir() else {path.name}
        if names <= {files.LOCK, files.DRAFT, *FILE_BROWSERS_OWN}:
            return False
        if files.MANIFEST not in names:
            raise InputError(
                f"{path} is not an empty folder. Choose a new or empty one.", Option("out")
            )
        stored = files.read_manifest(path)
        if "policies_version" not in stored:
            raise InputError(
                f"{path} is from an earlier nwsim, which kept no chunks to go on from. "
                "It is left as it is. Choose another folder.",
                Option("out"),
            )
        try:
            found = mismatches(stored, manifest)
        except (LookupError, TypeError, AttributeError):
            raise files.damaged(path / files.MANIFEST) from None
        if len(found) > MOST_MISMATCHES_NAMED:
            found[MOST_MISMATCHES_NAMED:] = [f"and {len(found) - MOST_MISMATCHES_NAMED} more"]
        if found:
            raise InputError(
                f"{path} holds a different study, and is left as it is. "
                "Choose another folder. What differs:" + "".join(f"\n  {each}" for each in found),
                Option("out"),
            )
        return True

    def _sound_chunks(self) -> ChunkFiles:
        chunks = ChunkFiles(self.path / files.CHUNKS)
        for file in chunks.damaged:
            self._progress.notice(f"{file} is damaged, so its games are played again.")
            with suppress(OSError):
                file.unlink()
        if chunks.games:
            self._progress.notice(f"Going on from the {chunks.games:,} games in {self.path}.")
        return chunks

    def _summary(self) -> Record:
        try:
            return files.read_json(self.path / files.SUMMARY, dict)
        except InputError:
            return {}


def _size(document: Record) -> tuple[int, int, int]:
    games = [row["games"] for row in document["results"]]
    return max(games, default=0), len(document.get("boxes", [])), sum(games)


def _check_same_figures(stored: Record, document: Record, path: Path) -> None:
    """It takes a policy that has changed unseen, and chunks that are gone, to fail this."""
    for old, new in zip(stored["results"], document["results"], strict=False):
        is_same_row = all(old[key] == new[key] for key in ("players", "set", "games"))
        if is_same_row and any(old[key] != new[key] for key in ("outcomes", "mean_turns")):
            raise InputError(
                f"{path} holds other figures for the same options, and keeps them. "
                "A policy must read something that has changed. Choose another folder.",
                Option("out"),
            )
