"""The names of a study's files, and how each is read or replaced whole."""

import io
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from nwsim.errors import InputError, Option, quote, writing
from nwsim.studies.summary import Json, from_json, to_json

T = TypeVar("T")

FORMAT, FORMATS_READ = 2, (1, 2)
MANIFEST, SUMMARY, DETAILS = "manifest.json", "summary.json", "details.json"
SPREADSHEET, GAMES = "summary.csv", "games.parquet"
UNFINISHED, CHUNKS = "unfinished.json", "chunks"
FIRST_MANIFEST = "chunks/manifest-1.json"  # of a study that began in format 1
LOCK, DRAFT = ".nwsim-lock", ".nwsim-draft"

RENAME_PAUSES = (0.05, 0.1, 0.2, 0.4)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Whatever goes wrong, `path` is whole: the old or the new. It needs the folder's lock."""
    draft = path.with_name(DRAFT)  # always the same, so that killed runs leave at most one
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
        raise PermissionError(error.errno, f"{error.strerror}; close it if it is open") from None


def write_json(path: Path, content: object, indent: int | None = None) -> None:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="\n")
        json.dump(content, text, indent=indent, default=to_json)
        text.detach()


def read_json(path: Path, kind: type[T]) -> T:
    try:
        return from_json(json.loads(path.read_bytes()), kind)
    except msgspec.ValidationError as error:
        reason = str(error).replace("Object missing required field", "it lacks")
        raise InputError(f"{path}: damaged: {reason}.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: missing or damaged: {error}.") from None


def damaged(path: Path) -> InputError:
    return InputError(f"{path}: damaged: it is not what nwsim wrote.")


def holds_study(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> Json:
    if not holds_study(folder):
        raise InputError(
            f"{folder}: no stored study here. Make one with nwsim run {Option('out')} DIR."
        )
    manifest = read_json(folder / MANIFEST, Json)
    if (version := manifest.get("format")) not in FORMATS_READ:
        raise InputError(f"{folder}: this nwsim reads formats 1 and 2, not {quote(version)}.")
    return manifest
