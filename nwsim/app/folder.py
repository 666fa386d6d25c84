"""The user's folder. Every file that the app reads or writes is named here."""

import hashlib
import json
import os
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from filelock import FileLock

from nwsim.analyses.answers import Answer
from nwsim.errors import InputError, quote, writing
from nwsim.language import tr
from nwsim.studies.summary import from_json, to_json
from nwsim.user_files import read_bytes, replacing

Stored = TypeVar("Stored", bound=Answer)

MOST_FILE_BYTES = 20_000_000
_NAME = re.compile(r'(?!\.)[^/\\:*?"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,100}')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)  # on Windows


class Kind(NamedTuple):
    before: str  # the name, in the file's path
    after: str


BOX, PHOTO = Kind("", ".toml"), Kind("photos/", ".jpg")
EARLIER_PHOTO = Kind("photos/earlier/", ".jpg")  # by its version
GAME, REVIEW = Kind("games/", ".json"), Kind("reviews/", ".json")
LEVELS, GUIDE = Kind("levels/", "/levels.json"), Kind("guides/", "/guide.json")
FAMILY = LOG = Kind("", ".json")


class Missing(InputError):
    """There is no such file or job."""


class Outdated(InputError):
    """The file is no longer the one that the change was made to."""


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def moment(timestamp: float | None = None) -> str:
    """In ISO 8601, and by default now."""
    when = datetime.now() if timestamp is None else datetime.fromtimestamp(timestamp)
    return when.astimezone().isoformat(timespec="seconds")


def _folded(name: str) -> str:
    """Windows and macOS tell no case apart, and macOS no two ways to write an accent."""
    return unicodedata.normalize("NFC", name).casefold()


class Folder:
    def __init__(self, path: Path) -> None:
        with writing(path):
            path.mkdir(parents=True, exist_ok=True)
        self.root, self._threads = path.resolve(), threading.RLock()
        self._servers = FileLock(self.root / ".nwsim-app-lock")

    def path(self, kind: Kind, name: str) -> Path:
        if not _NAME.fullmatch(name) or (os.name == "nt" and _DEVICE.fullmatch(name)):
            raise InputError(
                tr(
                    "{name} cannot be the name of a file. Use letters, digits and spaces.",
                    name=quote(name),
                )
            )
        path = self.root / f"{kind.before}{name}{kind.after}"
        if not Path(os.path.realpath(path)).is_relative_to(self.root):  # `resolve` fails on a loop
            raise InputError(tr("{name} is a link that leads out of the folder.", name=quote(name)))
        return path

    def existing(self, kind: Kind, name: str) -> Path:
        if not (path := self.path(kind, name)).is_file():
            raise Missing(tr("{name} is not in the folder.", name=quote(name)))
        return path

    def relative(self, kind: Kind, name: str) -> str:
        """As a command that is run in the folder names it."""
        return self.path(kind, name).relative_to(self.root).as_posix()

    def names(self, kind: Kind) -> list[str]:
        """The newest first."""
        paths = [
            path
            for path in self.root.glob(f"{kind.before}*{kind.after}")
            if path.is_file() and path.resolve().is_relative_to(self.root)
        ]
        paths.sort(key=lambda path: -path.stat().st_mtime_ns)
        texts = (path.relative_to(self.root).as_posix() for path in paths)
        names = (text.removeprefix(kind.before).removesuffix(kind.after) for text in texts)
        return [name for name in names if _NAME.fullmatch(name)]

    def free_name(self, kind: Kind, stem: str) -> str:
        names = (f"{stem}-{number}" for number in count(1))
        return next(name for name in names if not self.is_taken(kind, name))

    def is_taken(self, kind: Kind, name: str) -> bool:
        """On any system that the folder may be copied to."""
        if _DEVICE.fullmatch(name) or os.path.lexists(path := self.path(kind, name)):
            return True
        others = (_folded(other.name) for other in path.parent.glob("*"))
        return _folded(path.name) in others

    def version(self, kind: Kind, name: str) -> str:
        """A file that does not exist has the version ""."""
        if not (path := self.path(kind, name)).is_file():
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def read(self, kind: Kind, name: str) -> bytes:
        return read_bytes(self.existing(kind, name), MOST_FILE_BYTES)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Against other tabs, and against another app on the same folder."""
        with self._threads, writing(self.root), self._servers:
            yield

    def check_version(self, kind: Kind, name: str, version: str) -> None:
        if not version and _DEVICE.fullmatch(name):
            raise InputError(
                tr("Windows allows no file called {name}. Choose another name.", name=quote(name))
            )
        if not version and self.is_taken(kind, name):
            raise Outdated(tr("{name} already exists. Choose another name.", name=quote(name)))
        if version and self.version(kind, name) != version:
            raise Outdated(
                tr("{name} was changed elsewhere, so this change was not made.", name=quote(name))
            )

    def write(self, kind: Kind, name: str, content: bytes, version: str | None = None) -> str:
        """Whole or not at all. With a version, only over that one. Returns the new version."""
        path = self.path(kind, name)
        with self.locked():
            if version is not None:
                self.check_version(kind, name, version)
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(content)
        return version_of(content)


def store_answer(folder: Folder, kind: Kind, name: str, answer: Answer) -> None:
    """As JSON. Its page is made anew each time, so that no stored page ever runs."""
    folder.write(kind, name, json.dumps(to_json(answer), indent=1).encode())


def stored_answer(folder: Folder, kind: Kind, name: str, answer: type[Stored]) -> Stored:
    content = folder.read(kind, name)
    try:
        return from_json(json.loads(content), answer)
    except (ValueError, RecursionError, msgspec.ValidationError):
        reason = tr("damaged: it is not what nwsim wrote.")
        raise InputError(f"{folder.relative(kind, name)}: {reason}") from None
