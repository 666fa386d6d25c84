"""Reading and writing the files that a user names."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from nwsim.errors import InputError, suggestion, writing

MAX_FILE_BYTES = 1_000_000


def user_path(given: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder, which PowerShell and Python leave to us."""
    return Path(os.path.expanduser(given))  # noqa: PTH111  Path.expanduser raises for ~draft.png


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.{suggestion(path, _files_like(path))}") from None
    except OSError as error:
        reason = "it is a folder" if os.path.isdir(path) else error.strerror  # noqa: PTH112
        raise InputError(f"{path}: cannot be read: {reason}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file is over 1 MB, which is more than nwsim reads.")
    return content


def _files_like(path: Path) -> list[str]:
    """Notepad may have added .txt to the name."""
    with suppress(OSError):
        beside = path.parent.iterdir()
        return [str(other) for other in beside if path.suffix in other.name and other.is_file()]
    return []


def save(path: str | os.PathLike[str], content: bytes) -> None:
    """For a picture or a page, which may replace an earlier one."""
    with writing(path):
        user_path(path).write_bytes(content)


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
    return InputError(f"{path} already exists, and is left as it is. Choose another name.")
