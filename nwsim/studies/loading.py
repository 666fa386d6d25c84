"""Opening a stored study, finished or not. It runs no code from the folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from nwsim.studies import files
from nwsim.studies.chunk_files import ChunkFiles
from nwsim.studies.experience import Distributions
from nwsim.studies.game_tables import Games, RowOfGames
from nwsim.studies.rows import Tally, detail_of
from nwsim.studies.running import Outcome
from nwsim.studies.summary import OF_LANGUAGE, Data, Detail, Json, Lazy, Pace, Summary, from_json


class _Named(Data):
    analysis: str


def open_study(folder: Path, answer_of: Callable[[str], type[Summary]]) -> Outcome:
    """`answer_of` gives the class of an analysis's answer, by its name."""
    manifest = files.read_manifest(folder)
    spoken = {key: manifest[key] for key in OF_LANGUAGE if key in manifest}
    del manifest  # that of a sweep is large
    if (folder / files.UNFINISHED).exists():
        outline = files.read_json(folder / files.UNFINISHED, Json)
        try:
            return _unfinished(outline, ChunkFiles(folder / files.CHUNKS))
        except (KeyError, TypeError, msgspec.ValidationError):
            raise files.damaged(folder / files.UNFINISHED) from None
    kind = answer_of(files.read_json(folder / files.SUMMARY, _Named).analysis)
    answer = msgspec.structs.replace(files.read_json(folder / files.SUMMARY, kind), **spoken)
    answer.mend(partial(_boxes_played, folder))
    return Outcome(
        answer,
        files.read_json_list(folder / files.DETAILS, Detail),
        Games(folder.absolute() / files.GAMES),
    )


def _boxes_played(folder: Path) -> list[Json]:
    manifest = files.read_manifest(folder)
    try:
        return [manifest["boxes"][row["box"]]["values"] for row in manifest["rows"]]
    except (LookupError, TypeError):
        raise files.damaged(folder / files.MANIFEST) from None


def _unfinished(outline: Json, chunks: ChunkFiles) -> Outcome:
    """Counted from the chunks, as a killed run cannot leave a summary."""
    header = outline.get("header") or outline["footing"]  # its name in format 1
    summary = from_json(header | {"results": [], "equal_rows": [], "unfinished": True}, Summary)
    tallied = []
    games: list[RowOfGames] = []
    for row in outline["rows"]:
        labels, pieces = row["labels"], chunks.unbroken(row["series"])
        pace = from_json(row["pace"], Pace) if "pace" in row else None
        tally = Tally(distributions=Distributions(pace) if pace else None)
        for played in map(chunks.read, pieces):
            tally.add(played.records, played.sums)
        if not tally.games:
            continue
        if tally.sums is not None:
            tallied.append((len(games), tally, labels["heroes"]))
        summary.rows.append(
            tally.figures(labels, row["arguments"], row.get("shows_experience", False))
        )
        games.append(RowOfGames(labels, partial(chunks.records, pieces, tally.games), pace))
    return Outcome(summary, Lazy(detail_of, tallied), Games(games))
