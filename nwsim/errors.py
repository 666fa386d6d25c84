"""The errors that a user can cause, and help in wording them."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(ValueError):
    """A bad option, box or file. The message names the cause and what is allowed."""


class PolicyError(RuntimeError):
    """A policy raised an exception or chose an illegal action."""


class RunError(RuntimeError):
    """The machine failed a run: a full disk, a dead worker or a lost scheduler."""


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turns a failure to write to `path` into an error that names it and the cause."""
    try:
        yield
    except OSError as error:
        reason = (error.strerror or str(error)).lower().rstrip(".")
        if isinstance(error, FileNotFoundError) and not Path(path).parent.is_dir():
            reason = f"there is no folder {quote(str(Path(path).parent), 200)}"
        kind = RunError if error.errno in _NO_ROOM else InputError
        raise kind(f"cannot write {quote(os.fspath(path), 200)}: {reason}.") from None


def quote(value: object, width: int = 60) -> str:
    """A user's value for a message: on one line, short, and without control characters."""
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a huge number"
    return text if len(text) <= width else text[: width - 3] + "..."


def suggestion(word: object, known: Iterable[str]) -> str:
    """The sentence that offers the nearest valid spelling, or nothing if none is near."""
    nearest = get_close_matches(str(word).lower()[:200], list(known), n=1, cutoff=0.5)
    return f" Did you mean {quote(nearest[0])}?" if nearest else ""


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    """The message for a name that does not exist."""
    names = list(known)
    allowed = ", ".join(names) or "none"
    return f"unknown {what} {quote(word)}.{suggestion(word, names)} Allowed: {allowed}."
