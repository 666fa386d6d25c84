"""The names of a study's files, and how each is read and written."""

import io
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NotRequired, TypedDict, TypeVar, cast

import msgspec

from nwsim.box.starts import StartTable
from nwsim.box.stored import damage
from nwsim.errors import InputError, Option, quote, reason_for
from nwsim.language import tr
from nwsim.studies.summary import Data, Json, Labels, Lazy, Pace, from_json, to_json

T = TypeVar("T")

FORMAT, FORMATS_READ = 2, (1, 2)
MANIFEST, SUMMARY, DETAILS = "manifest.json", "summary.json", "details.json"
SPREADSHEET, GAMES = "summary.csv", "games.parquet"
UNFINISHED, CHUNKS = "unfinished.json", "chunks"
FIRST_MANIFEST = "chunks/manifest-1.json"  # of a study that began in format 1
REPORT, CHARTS = "report.html", "charts"
LOCK = ".nwsim-lock"
# The reports of format 1 did not name their generator, and only they had this policy.
_REPORT_MARKS = (b'content="nwsim report"', b"'none'; img-src data:; style-src 'unsafe-inline'")


class ManifestRow(TypedDict):
    players: int
    heroes: list[str]
    variant: str
    box: int  # among the manifest's boxes
    policy: int
    games: NotRequired[int]


class ManifestBox(TypedDict):
    name: str
    assumed: list[str]
    values: Json


class Asked(TypedDict):
    analysis: str
    request: Json
    rows: list[ManifestRow]


class Manifest(TypedDict):
    """All that is needed to play a study again. `study` was asked, and led to the `rows`."""

    format: int
    rules_version: int
    policies_version: str
    nwsim_version: str
    command: str | None
    seed: int
    language: str
    study: Asked
    assumed: Json
    position: NotRequired[StartTable]
    rows: list[ManifestRow]
    policies: list[Json]
    boxes: Sequence[ManifestBox]
    games_played: NotRequired[int]
    translations: NotRequired[dict[str, str]]


class OutlineRow(Data):
    labels: Labels
    arguments: str | None
    series: str
    pace: Pace | None = None
    shows_experience: bool = False
    new_cards: tuple[str, ...] = ()


class Outline(Data):
    """What `UNFINISHED` holds: where to find the games so far."""

    rows: list[OutlineRow]
    header: Json | None = None  # a `Summary` with no rows
    footing: Json | None = None  # its name in format 1


def write_json(file: BinaryIO, content: object, indent: int | None = None) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="\n")
    json.dump(content, text, indent=indent, default=to_json)
    text.detach()


def write_json_list(file: BinaryIO, items: Iterable[object]) -> None:
    """One item at a time, so that they need not all be in memory."""
    file.write(b"[")
    for number, item in enumerate(items):
        file.write((b"," if number else b"") + msgspec.json.encode(item))
    file.write(b"]")


def write_manifest(file: BinaryIO, manifest: Manifest) -> None:
    """The boxes come last, one to a line, as there may be thousands."""
    rest = {key: value for key, value in manifest.items() if key != "boxes"}
    file.writelines(map(str.encode, json.JSONEncoder(indent=1).iterencode(rest)))
    file.seek(-len("\n}"), io.SEEK_CUR)
    file.write(b',\n "boxes": [')
    for number, box in enumerate(manifest["boxes"]):
        text = json.dumps(box, separators=(",", ":"))
        file.write(f"{',' if number else ''}\n  {text}".encode())
    file.write(b"\n ]\n}")


def read_json(path: Path, kind: type[T], hook: Callable[[Json], Json] | None = None) -> T:
    with _reading(path):
        return from_json(json.loads(path.read_text("utf-8-sig"), object_hook=hook), kind)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        raise InputError(damage(error), str(path)) from None
    except (OSError, ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            tr("{path}: missing or damaged: {error}.", path=path, error=reason_for(error))
        ) from None


def read_json_list(path: Path, kind: type[T]) -> Sequence[T]:
    """Every item is checked now, but kept as text, which takes a tenth of the memory."""
    with _reading(path):
        texts = msgspec.json.decode(path.read_bytes(), type=list[msgspec.Raw])
        items = Lazy(partial(_decoded, kind), [*map(bytes, texts)])
        deque(items, maxlen=0)
    return items


def _decoded(kind: type[T], text: bytes) -> T:
    return msgspec.json.decode(text, type=kind)


def damaged(path: Path) -> InputError:
    return InputError(tr("{path}: damaged: it is not what nwsim wrote.", path=path))


def holds_study(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def holds_report(folder: Path) -> bool:
    with suppress(OSError), (folder / REPORT).open("rb") as file:
        head = file.read(1000)
        return any(mark in head for mark in _REPORT_MARKS)
    return False


def read_manifest(folder: Path, name: str = MANIFEST) -> Manifest:
    """Only its format is checked, since the first studies lack keys that going on needs."""
    if not holds_study(folder):
        raise InputError(
            tr(
                "{folder}: no stored study here. Make one with nwsim run {out} DIR.",
                folder=folder,
                out=Option("out"),
            )
        )
    manifest = read_json(folder / name, Json, partial(_sharing_lists, {}))
    if (version := manifest.get("format")) not in FORMATS_READ:
        raise InputError(
            tr(
                "{folder}: this nwsim reads formats 1 and 2, not {version}.",
                folder=folder,
                version=quote(version),
            )
        )
    return cast(Manifest, manifest)


def _sharing_lists(seen: dict[str, object], table: Json) -> Json:
    """The boxes of a sweep repeat their roads and dice, which would take most of the memory."""
    return {k: seen.setdefault(repr(v), v) if type(v) is list else v for k, v in table.items()}
