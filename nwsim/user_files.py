"""Reading and writing the files that a user names.

There is one rule for replacing a file: nwsim wrote it, can make it again, and finds it unchanged.
Such a file carries a *seal*, a digest of all the rest of it, which `save` adds and checks. What is
meant to be edited, or cannot be made again, gets no seal, and so is never replaced. Files that have
no room for a seal are entered in a `Ledger`. A command checks its outputs before it plays.
"""

import errno
import hashlib
import os
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nwsim.errors import InputError, notice, reason_for, suggestion, writing
from nwsim.language import msg, tr

MAX_FILE_BYTES = 1_000_000
MOST_BYTES_SEALED = 200_000_000
DRAFT, LEDGER = ".nwsim-draft", ".nwsim-written"
RENAME_PAUSES = (0.05, 0.1, 0.2, 0.4)
_SEAL = re.compile(rb"nwsim-([a-z]+)-[0-9a-f]{32}")


class FileKind(NamedTuple):
    """A kind of output. It replaces only its own kind, since another is likely a slip."""

    mark: bytes  # in its seal
    name: str  # as in "it is not a replay from nwsim"


REPLAY_PAGE = FileKind(b"replay", msg("a replay from nwsim"))
REPORT_PAGE = FileKind(b"report", msg("a report from nwsim"))
DIAGNOSIS_PAGE = FileKind(b"diagnosis", msg("a diagnosis from nwsim"))
SHEET_PAGE = FileKind(b"sheet", msg("a sheet from nwsim"))
GUIDE_PAGE = FileKind(b"guide", msg("a guide from nwsim"))
PICTURE = FileKind(b"picture", msg("a picture from nwsim"))
POSITION = FileKind(b"position", msg("a position from nwsim"))
GAME_RECORD = FileKind(b"game", msg("a simulated game from nwsim"))


def user_path(given: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder, which PowerShell and Python leave to us."""
    return Path(os.path.expanduser(given))  # noqa: PTH111  Path.expanduser raises for ~draft.png


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except FileNotFoundError:
        raise InputError(
            tr("{path}: no such file.{hint}", path=path, hint=suggestion(path, _files_like(path)))
        ) from None
    except OSError as error:
        reason = tr("it is a folder") if os.path.isdir(path) else reason_for(error)  # noqa: PTH112
        raise InputError(
            tr("{path}: cannot be read: {reason}.", path=path, reason=reason)
        ) from None
    if len(content) > most:
        raise InputError(
            tr(
                "{path}: the file is over {most} MB, which is more than nwsim reads.",
                path=path,
                most=most // 10**6,
            )
        )
    return content


def _files_like(path: Path) -> list[str]:
    """Notepad may have added .txt to the name."""
    with suppress(OSError):
        beside = path.parent.iterdir()
        return [str(other) for other in beside if path.suffix in other.name and other.is_file()]
    return []


def _sealed(content: bytes, kind: FileKind) -> bytes:
    digest = hashlib.sha256(content).hexdigest()[:32].encode()
    place, stamp = _stamp(content, b"nwsim-%s-%s" % (kind.mark, digest))
    return content[:place] + stamp + content[place:]


def _stamp(content: bytes, seal: bytes) -> tuple[int, bytes]:
    """Where and how a seal goes in this format, so that no reader minds it."""
    if content.startswith(b"\x89PNG"):
        text = b"Comment\0" + seal
        chunk = len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
        return content.rfind(b"IEND") - 4, chunk
    if content.startswith(b"%PDF"):
        return content.rfind(b"startxref"), b"%% %s\n" % seal
    if content.lstrip().startswith(b"<"):
        return content.rfind(b"</"), b"<!-- %s -->\n" % seal
    if content.startswith(b"{"):
        return len(content[: content.rfind(b"}")].rstrip()), b',\n "seal": "%s"' % seal
    return len(content), b"\n# %s\n" % seal


def seal_in(content: bytes) -> re.Match[bytes] | None:
    """It stands near the end, after any text of the user's."""
    return max(_SEAL.finditer(content), key=re.Match.start, default=None)


def _check_replaceable(path: Path, content: bytes, kind: FileKind) -> None:
    seal = seal_in(content)
    if not seal or seal[1] != kind.mark:
        raise InputError(
            tr(
                "{path} is not {kind} that can be made again, and is left as it is. Choose "
                "another name, or move that file.",
                path=path,
                kind=tr(kind.name),
            )
        )
    if _sealed(content.replace(_stamp(content, seal[0])[1], b""), kind) != content:
        raise _changed(path)


def _changed(path: Path) -> InputError:
    return InputError(
        tr(
            "{path} was changed after nwsim wrote it, and is left as it is. Choose another "
            "name, or move that file.",
            path=path,
        )
    )


def check_output(given: str | os.PathLike[str], kind: FileKind, new: bytes = b"") -> None:
    """Raises unless `save` may write there. A file that is empty, or just `new`, loses nothing."""
    path = user_path(given)
    with writing(path):
        if _is_stream(path):
            return
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, tr("it is a folder"))
        if path.exists():
            with path.open("r+b") as file:  # which fails if it is read-only
                content = file.read(MOST_BYTES_SEALED)
            if content not in (b"", new):
                _check_replaceable(path, content, kind)
    check_writable(path)


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout, where there is nothing to lose or to replace."""
    return path.is_char_device() or path.is_fifo()


def check_writable(path: Path, making_folders: bool = False) -> None:
    """Only trying tells whether a folder takes a file."""
    with writing(path):
        first_new = Path(os.path.realpath(path))
        while making_folders and not first_new.parent.exists() and first_new.parent.name:
            first_new = first_new.parent
        draft = _own_draft(first_new)
        draft.touch()
        draft.unlink()


def _own_draft(path: Path) -> Path:
    return path.parent / f"{DRAFT}-{os.urandom(4).hex()}"


def save(
    given: str | os.PathLike[str], content: bytes, kind: FileKind, can_make_again: bool = True
) -> None:
    check_output(given, kind, content)
    content = _sealed(content, kind) if can_make_again else content
    path = user_path(given)
    with writing(path):
        if _is_stream(path):
            path.write_bytes(content)
            return
        target = path.resolve() if path.is_symlink() else path
        draft = _own_draft(target)
        with replacing(target, draft) as file:
            with suppress(OSError):  # there is no earlier file, or the drive has no modes
                draft.chmod(target.stat().st_mode)
            file.write(content)


@contextmanager
def replacing(path: Path, draft: Path | None = None) -> Iterator[BinaryIO]:
    """Whatever goes wrong, `path` is whole: the old or the new.

    The usual draft needs a lock on the folder. It has one name, so killed runs leave at most one.
    """
    draft = draft or path.with_name(DRAFT)
    with writing(path):
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _rename(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _rename(draft: Path, path: Path) -> None:
    """Windows refuses while either is open, as it briefly is in a report or a virus scan."""
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    try:
        draft.replace(path)
    except PermissionError as error:
        raise PermissionError(
            error.errno, tr("{reason}; close it if it is open", reason=reason_for(error))
        ) from None


class Ledger:
    """The digests of what nwsim has written in a folder that it holds the lock of."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LEDGER

    def is_changed(self, path: Path) -> bool:
        with writing(path):
            is_judged = self.path.exists() and path.is_file() and path.stat().st_size
            return bool(is_judged) and _digest_line(path) not in self.path.read_bytes()

    def check(self, path: Path) -> None:
        if self.is_changed(path):
            raise _changed(path)

    def enter(self, *paths: Path) -> None:
        with writing(self.path), self.path.open("a+b") as file:
            file.seek(0)
            known = file.read()
            file.write(b"".join(line for line in map(_digest_line, paths) if line not in known))
            file.flush()
            os.fsync(file.fileno())

    @contextmanager
    def replacing(self, path: Path) -> Iterator[BinaryIO]:
        """The entry comes first, so that a killed run leaves nothing that looks changed."""
        if self.is_changed(path):
            set_aside(path)
        with replacing(path) as file:
            yield file
            file.flush()
            self.enter(Path(file.name))


def _digest_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode() + b"\n"


def set_aside(path: Path) -> None:
    """For what is in the way of a study's own files, and may hold someone's work."""
    kept = free_name(path.with_stem(f"{path.stem}-earlier"))
    with writing(path):
        path.rename(kept)
    notice(tr("{path} may hold changes of yours, so it is kept as {kept}.", path=path, kept=kept))


def check_free(path: Path) -> None:
    if os.path.lexists(path):
        raise _taken(path)


def write_new(path: Path, text: str) -> None:
    """It never overwrites, and a failure leaves no half file to take up the name."""
    with writing(path):
        try:
            file = path.open("x", encoding="utf-8")
        except FileExistsError:
            raise _taken(path) from None
        try:
            with file:
                file.write(text)
        except BaseException:
            path.unlink()
            raise


def write_once(path: Path, text: str) -> None:
    """As `write_new`, but a file that has this very text will do."""
    if not _holds(path, text):
        write_new(path, text)


def free_name(path: Path, text: str | None = None) -> Path:
    """The first of name, name-2, name-3 and so on that is free, or that has this very text."""
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name) or _holds(name, text))


def _holds(path: Path, text: str | None) -> bool:
    with suppress(OSError, UnicodeError):
        return path.read_text(encoding="utf-8") == text
    return False


def _taken(path: Path) -> InputError:
    return InputError(
        tr("{path} already exists, and is left as it is. Choose another name.", path=path)
    )
