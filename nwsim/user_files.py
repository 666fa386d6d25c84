"""Reading and writing the files that a user names.

An output either needs a free name (`write_new`), or replaces only an earlier file of its own kind
(`save`). A command checks it before it plays, with `check_free` or `check_output`.
"""

import errno
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nwsim.errors import InputError, reason_for, suggestion, writing
from nwsim.language import msg, tr

MAX_FILE_BYTES = 1_000_000
MOST_BYTES_RECOGNISED = 20_000_000
DRAFT = ".nwsim-draft"
RENAME_PAUSES = (0.05, 0.1, 0.2, 0.4)


class FileKind(NamedTuple):
    """A kind of output. `recognises` may fail to parse a file or to find a key: that means no."""

    name: str  # as in "it is not a replay page"
    recognises: Callable[[bytes], bool]


def page_kind(name: str, title: str, *older_marks: bytes) -> FileKind:
    """A page names its kind as its generator. Those of the first release have only older marks."""
    marks = (f'<meta name="generator" content="nwsim {name}">'.encode(), *older_marks)
    return FileKind(title, lambda page: any(m in page[:1000] for m in marks))


REPLAY_PAGE = page_kind(
    "replay",
    msg("a replay from nwsim"),
    b"'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'",
)
REPORT_PAGE = page_kind(
    "report", msg("a report from nwsim"), b"'none'; img-src data:; style-src 'unsafe-inline'"
)
DIAGNOSIS_PAGE = page_kind("diagnosis", msg("a diagnosis from nwsim"))
SHEET_PAGE = page_kind("sheet", msg("a sheet from nwsim"))
# A photo of the board may well be called board.png, but no camera signs as Matplotlib.
PICTURE = FileKind(
    msg("a picture from nwsim"), lambda picture: b"https://matplotlib.org" in picture
)
POSITION_MARK = "# A position of Nachtwacht, saved by nwsim."
POSITION = FileKind(
    msg("a position from nwsim"), lambda text: text.startswith(POSITION_MARK.encode())
)
GAME_RECORD = FileKind(msg("a game record"), lambda text: b'"nwsim": "game"' in text[:100])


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


def check_output(given: str | os.PathLike[str], kind: FileKind) -> None:
    """Raises unless `save` may write there. It changes nothing."""
    path = user_path(given)
    with writing(path):
        if _is_stream(path):
            return
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, tr("it is a folder"))
        if path.exists():
            with path.open("r+b") as file:  # which fails if it is read-only
                content = file.read(MOST_BYTES_RECOGNISED)
            if content and not _is_of(kind, content):
                raise InputError(
                    tr(
                        "{path} is not {kind}, and is left as it is. Choose another name.",
                        path=path,
                        kind=tr(kind.name),
                    )
                )
    check_writable(path)


def _is_of(kind: FileKind, content: bytes) -> bool:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return kind.recognises(content)
    return False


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


def save(given: str | os.PathLike[str], content: bytes, kind: FileKind) -> None:
    """It replaces only an empty file, or one of the same kind."""
    check_output(given, kind)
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
            error.errno, tr("{strerror}; close it if it is open", strerror=error.strerror)
        ) from None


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
