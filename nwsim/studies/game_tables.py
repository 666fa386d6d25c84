"""The table with a row for each game."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from nwsim.engine.loop import MONSTERS_DEFEATED, OUTCOME, TURNS
from nwsim.engine.state import OUTCOMES
from nwsim.jit import Ints
from nwsim.studies.details import Record
from nwsim.studies.results import flat_row

RowOfGames = tuple[Record, Iterable[Ints]]  # its labels, and its records in order and in pieces

_WORD = pa.dictionary(pa.int32(), pa.string())
_LABELS = ("heroes", "variant", "policy")
# Every number is 64 bits wide, so that a user's sums do not overflow.
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("row", "players"), pa.int64()),
        **dict.fromkeys(_LABELS, _WORD),
        "game": pa.int64(),
        "outcome": _WORD,
        **dict.fromkeys(("turns", "monsters_defeated"), pa.int64()),
    }
)
GAMES_A_GROUP = 250_000


def games_frame(rows: Iterable[RowOfGames]) -> pd.DataFrame:
    return _as_frame(pa.Table.from_batches(_batches(rows), SCHEMA))


def write_games(rows: Iterable[RowOfGames], file: BinaryIO) -> None:
    with pq.ParquetWriter(
        file,
        SCHEMA,
        compression="zstd",
        use_dictionary=[name for name in SCHEMA.names if name != "game"],
        column_encoding={"game": "DELTA_BINARY_PACKED"},  # counting up then takes next to nothing
    ) as writer:
        for batch in _batches(rows):
            writer.write_batch(batch)


def read_games(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        return _as_frame(pq.read_table(file))


def _as_frame(table: pa.Table) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas()
    frame["outcome"] = frame["outcome"].cat.set_categories(OUTCOMES)
    return frame


def _batches(rows: Iterable[RowOfGames]) -> Iterator[pa.RecordBatch]:
    for number, (given, pieces) in enumerate(rows):
        labels, first = flat_row(given), 0
        for records in _regrouped(pieces):
            same = np.zeros(len(records), np.int32)
            columns = [
                *(same + np.int64(value) for value in (number, labels["players"])),
                *(pa.DictionaryArray.from_arrays(same, [labels[name]]) for name in _LABELS),
                np.arange(first, first + len(records)),
                pa.DictionaryArray.from_arrays(same + records[:, OUTCOME], OUTCOMES),
                *(records[:, column].astype(np.int64) for column in (TURNS, MONSTERS_DEFEATED)),
            ]
            yield pa.record_batch(columns, schema=SCHEMA)
            first += len(records)


def _regrouped(pieces: Iterable[Ints]) -> Iterator[Ints]:
    """In groups of one size, so that the file does not show how the games were chunked."""
    waiting: list[Ints] = []
    room = GAMES_A_GROUP
    for piece in pieces:
        while len(piece) >= room:
            yield np.concatenate([*waiting, piece[:room]])
            waiting, piece, room = [], piece[room:], GAMES_A_GROUP
        waiting.append(piece)
        room -= len(piece)
    if room < GAMES_A_GROUP:
        yield np.concatenate(waiting)
