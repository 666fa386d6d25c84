"""Opening a stored study, finished or not."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from nwsim.errors import InputError
from nwsim.studies.details import Record, details_of
from nwsim.studies.documents import unfinished_document
from nwsim.studies.results import Results
from nwsim.studies.storage import files
from nwsim.studies.storage.chunk_files import ChunkFiles
from nwsim.studies.tally import Tally
from nwsim.user_files import user_path

if TYPE_CHECKING:
    import pandas as pd

UNFINISHED_NOTICE = "{folder}: this study is unfinished. These are its figures so far."
FOOTING = ("analysis", "seed", "assumed", "command", "box")  # a study without these is damaged


def load(folder: str | Path) -> Results:
    """Opens what a command stored with `--out`, or `out=`. It runs no code.

    An unfinished study gives its figures so far, with a warning.
    """
    results = open_study(user_path(folder))
    if results.unfinished:
        warnings.warn(UNFINISHED_NOTICE.format(folder=folder), stacklevel=2)
    return results


def open_study(folder: Path) -> Results:
    files.read_manifest(folder)
    if (folder / files.UNFINISHED).exists():
        outline = files.read_json(folder / files.UNFINISHED, dict)
        try:
            return _unfinished(outline, ChunkFiles(folder / files.CHUNKS))
        except (KeyError, TypeError):
            raise files.damaged(folder / files.UNFINISHED) from None
    return _finished(folder)


def _finished(folder: Path) -> Results:
    document = files.read_json(folder / files.SUMMARY, dict)
    if missing := ", ".join(sorted({"results", *FOOTING} - set(document))):
        raise InputError(f"{folder / files.SUMMARY}: damaged: it lacks {missing}.")

    def games() -> "pd.DataFrame":
        from nwsim.studies.game_tables import read_games

        try:
            return read_games(folder / files.GAMES)
        except (OSError, ValueError) as error:
            raise InputError(f"{folder / files.GAMES}: missing or damaged: {error}") from None

    return Results(document, files.read_json(folder / files.DETAILS, list), games)


def _unfinished(outline: Record, chunks: ChunkFiles) -> Results:
    """Counted from the chunks, as a killed run cannot leave a summary."""
    rows: list[Record] = []
    details, stored = [], []
    for row in outline["rows"]:
        tally, labels = Tally(), row["labels"]
        for piece in chunks.unbroken(row["series"]):
            tally.add(*chunks.read(piece)[:2])
        if not tally.games:
            continue
        if tally.counts is not None:
            details.append(details_of(len(rows), tally.counts, labels["heroes"], tally.games))
        rows.append({**labels, **tally.figures(), "arguments": row["arguments"]})
        stored.append((labels, row["series"], tally.games))

    def games() -> "pd.DataFrame":
        from nwsim.studies.game_tables import games_frame

        return games_frame((labels, chunks.records(series, n)) for labels, series, n in stored)

    footing = outline["footing"] | {key: outline["footing"][key] for key in FOOTING}
    return Results(unfinished_document(rows, footing), details, games)
