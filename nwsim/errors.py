"""The errors that a user can cause, and help in wording them."""

import errno
import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Self

from nwsim.language import ENGLISH, language, msg, tr

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def as_flag(keyword: str) -> str:
    return "--" + ("from" if keyword == "start" else keyword.replace("_", "-"))


_spelling: ContextVar[Callable[[str], str]] = ContextVar("spelling", default=as_flag)


class Option(str):
    """An option, by its Python keyword. As text, it is what the front end at work calls it."""

    keyword: str

    def __new__(cls, keyword: str) -> Self:
        spelt = super().__new__(cls, _spelling.get()(keyword))
        spelt.keyword = keyword
        return spelt

    def __getnewargs__(self) -> tuple[str]:
        return (self.keyword,)


@contextmanager
def options_spelt_by(spell: Callable[[str], str]) -> Iterator[None]:
    """For a front end that has its own names for the options, such as the labels of a form."""
    token = _spelling.set(spell)
    try:
        yield
    finally:
        _spelling.reset(token)


_listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=warnings.warn)


def notice(text: str) -> None:
    """Says that some input has no effect, or not the one that the user may expect."""
    _listener.get()(text)


@contextmanager
def notices_to(listener: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class InputError(ValueError):
    """A bad option, box or file. The message names the cause and what is allowed."""

    def __init__(self, reason: object = "", about: str = "", /) -> None:
        super().__init__(f"{about}: {reason}" if about else reason)
        self.reason = str(reason)
        self.option = about.keyword if isinstance(about, Option) else None


class PolicyError(RuntimeError):
    """A policy raised an exception or chose an illegal action."""

    replay: Any = None  # from `nwsim.replay`: the game up to the failure
    _failure: Any = None  # see play.chunks


class RunError(RuntimeError):
    """The machine failed a run: a full disk, a dead worker or a lost scheduler."""


class Cancelled(Exception):
    """The caller has set its `cancel` event."""


_USUAL_FAILURES = {
    errno.EACCES: msg("permission denied"),
    errno.EPERM: msg("operation not permitted"),
    errno.ENOENT: msg("no such file or directory"),
    errno.EEXIST: msg("file exists"),
    errno.EISDIR: msg("is a directory"),
    errno.ENOSPC: msg("no space left on device"),
    errno.EDQUOT: msg("disk quota exceeded"),
    errno.EFBIG: msg("file too large"),
    errno.EROFS: msg("read-only file system"),
    errno.ENOTDIR: msg("not a directory"),
    errno.ENAMETOOLONG: msg("file name too long"),
    errno.EINVAL: msg("invalid argument"),
    errno.EIO: msg("input/output error"),
}


def reason_for(error: Exception) -> str:
    """Why the system or a library could not read or write something, in the user's language.

    They speak only English, so in another language we say what we can tell from the error.
    """
    if isinstance(error, OSError) and error.errno:
        usual = _USUAL_FAILURES.get(error.errno)
        reason = (error.strerror or str(error)).rstrip(".")
        if language() == ENGLISH or (usual and reason.startswith(tr(usual))):  # worded by us
            return reason.lower()
        code = errno.errorcode.get(error.errno, error.errno)
        return tr(usual) if usual else tr("the system reports the error {code}", code=code)
    if language() == ENGLISH:
        return str(error).rstrip(".")
    if isinstance(error, json.JSONDecodeError):
        return tr("it cannot be read from line {line} on", line=error.lineno)
    return tr("it is not what nwsim wrote")


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turns a failure to write to `path` into an error that names it and the cause."""
    try:
        yield
    except OSError as error:
        reason = reason_for(error)
        if isinstance(error, FileNotFoundError) and not Path(path).parent.is_dir():
            reason = tr("there is no folder {parent}", parent=quote(str(Path(path).parent), 200))
        kind = RunError if error.errno in NO_ROOM else InputError
        raise kind(
            tr("cannot write {path}: {reason}.", path=quote(os.fspath(path), 200), reason=reason)
        ) from None


def quote(value: object, width: int = 60) -> str:
    """A user's value for a message: on one line, short, and without control characters."""
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return tr("a huge number")
    return text if len(text) <= width else text[: width - 3] + "..."


NEAR = 0.6  # a word that is less like a valid one is no slip of the pen


def suggestion(word: object, known: Iterable[str]) -> str:
    """The sentence that offers the nearest valid spelling, or nothing if none is near."""
    typed = str(word).lower()[:200]
    likeness, nearest = max(((_likeness(typed, name), name) for name in known), default=(0, ""))
    return tr(" Did you mean {nearest}?", nearest=quote(nearest)) if likeness >= NEAR else ""


def _likeness(typed: str, name: str) -> float:
    """From 0 to 1. The tables that two dotted keys share do not make them alike."""
    ours, theirs = typed.split("."), name.lower().split(".")
    if ours[:-1][: len(theirs)] == theirs:  # the table that the key is already in
        return 0
    while len(ours) > 1 and len(theirs) > 1 and ours[0] == theirs[0]:
        ours, theirs = ours[1:], theirs[1:]
    return SequenceMatcher(None, ".".join(theirs), ".".join(ours)).ratio()


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    """The message for a name that does not exist."""
    names = list(known)
    allowed = ", ".join(names) or tr("none")
    return tr(
        "unknown {what} {word}.{hint} Allowed: {allowed}.",
        what=tr(what),
        word=quote(word),
        hint=suggestion(word, names),
        allowed=allowed,
    )
