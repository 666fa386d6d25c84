"""A study's folder. Its files are JSON, CSV and Parquet, and opening them runs no code."""

import csv
import io
import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nwsim.errors import InputError, quote, writing
from nwsim.runs.details import Record
from nwsim.runs.manifests import FORMAT
from nwsim.runs.results import Results, flat_row
from nwsim.runs.rows import Row

if TYPE_CHECKING:
    import pandas as pd

MANIFEST, SUMMARY, DETAILS, GAMES = "manifest.json", "summary.json", "details.json", "games.parquet"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def claim(folder: Path, study: Mapping[str, str]) -> None:
    """Before any game: the folder must be new, empty, or hold this very study."""
    with writing(folder):
        if (folder / MANIFEST).exists():
            stored = _read_json(folder / MANIFEST, dict).get("study", {})
            differing = [
                part for part in {**study, **stored} if study.get(part) != stored.get(part)
            ]
            if differing:
                raise InputError(
                    f"--out: {folder} holds a different study, and is left as it is. "
                    f"What differs: {', '.join(differing)}. Choose another folder."
                )
        elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"--out: {folder} is not an empty folder. Choose a new or empty one.")
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def save(
    folder: Path, manifest: Record, document: Record, details: Sequence[Record], rows: Sequence[Row]
) -> None:
    from nwsim.runs.game_tables import write_games

    claim(folder, manifest["study"])  # another run may have taken it meanwhile
    if _holds_other_figures(folder, document):
        raise InputError(
            f"--out: {folder} holds other figures for the same options, and is left as it is. "
            "A policy must read something that has changed. Choose another folder."
        )
    with writing(folder), tempfile.TemporaryDirectory(dir=folder) as name:
        draft = Path(name)
        write_games(rows, draft / GAMES)
        (draft / "summary.csv").write_bytes(summary_csv(document).encode("utf-8-sig"))
        (draft / DETAILS).write_text(json.dumps(details), encoding="utf-8")
        for file, content in ((SUMMARY, document), (MANIFEST, manifest)):
            (draft / file).write_text(json.dumps(content, indent=1), encoding="utf-8")
        # The manifest goes first, so that the same command can finish what a crash cut short.
        for path in sorted(draft.iterdir(), key=lambda path: path.name != MANIFEST):
            path.replace(folder / path.name)


def _holds_other_figures(folder: Path, document: Record) -> bool:
    try:
        stored = _read_json(folder / SUMMARY, dict).get("results", [])
    except InputError:  # the same command may mend a missing or damaged summary
        return False
    return any(
        old.get(figure) != new[figure]
        for old, new in zip(stored, document["results"], strict=False)
        for figure in ("outcomes", "mean_turns")
    )


def summary_csv(document: Record) -> str:
    rows = [
        {**flat_row(row), "set": json.dumps(row["set"], ensure_ascii=False)}
        for row in document["results"]
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*rows[0], "assumed"], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        row["assumed"] = " ".join(document["assumed"])
        writer.writerow({key: _cell(value) for key, value in row.items()})
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def read_manifest(folder: Path) -> Record:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder}: no stored study here. Make one with nwsim run --out DIR.")
    manifest = _read_json(folder / MANIFEST, dict)
    if (version := manifest.get("format")) != FORMAT:
        raise InputError(f"{folder}: this nwsim reads format {FORMAT}, not {quote(version)}.")
    return manifest


def load(folder: str | Path) -> Results:
    """Opens what a command stored with `--out`, or `out=`. It runs no code."""
    path = Path(folder).expanduser()
    read_manifest(path)
    document = _read_json(path / SUMMARY, dict)
    if missing := {"analysis", "results", "seed", "assumed", "command", "box"} - set(document):
        raise InputError(f"{path / SUMMARY}: damaged: it lacks {', '.join(sorted(missing))}.")

    def games() -> "pd.DataFrame":
        from nwsim.runs.game_tables import read_games

        try:
            return read_games(path / GAMES)
        except (OSError, ValueError) as error:
            raise InputError(f"{path / GAMES}: missing or damaged: {error}") from None

    return Results(document, _read_json(path / DETAILS, list), games)


def _read_json(path: Path, kind: type) -> Any:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: missing or damaged: {error}.") from None
    if not isinstance(content, kind):
        raise InputError(f"{path}: damaged: it is not what nwsim wrote.")
    return content
