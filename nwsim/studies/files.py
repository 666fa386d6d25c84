"""The names of a study's files, and how each is read and written."""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from nwsim.errors import InputError, Option, quote
from nwsim.studies.summary import Json, from_json, to_json
from nwsim.user_files import replacing

T = TypeVar("T")

FORMAT, FORMATS_READ = 2, (1, 2)
MANIFEST, SUMMARY, DETAILS = "manifest.json", "summary.json", "details.json"
SPREADSHEET, GAMES = "summary.csv", "games.parquet"
UNFINISHED, CHUNKS = "unfinished.json", "chunks"
FIRST_MANIFEST = "chunks/manifest-1.json"  # of a study that began in format 1
LOCK = ".nwsim-lock"


def write_json(path: Path, content: object, indent: int | None = None) -> None:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="\n")
        json.dump(content, text, indent=indent, default=to_json)
        text.detach()


def write_json_list(path: Path, items: Iterable[object]) -> None:
    """One item at a time, so that they need not all be in memory."""
    with replacing(path) as file:
        file.write(b"[")
        for number, item in enumerate(items):
            file.write((b"," if number else b"") + msgspec.json.encode(item))
        file.write(b"]")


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
