"""The table with a row for each game. PyArrow is slow to load, so only its users here do that."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np

from nwsim.engine.measures import RECORD
from nwsim.engine.state import OUTCOMES
from nwsim.errors import InputError, reason_for
from nwsim.jit import Ints
from nwsim.language import tr
from nwsim.play.setups import Setup
from nwsim.studies.experience import has_experience, pace_of, seconds_of
from nwsim.studies.rows import labels_of
from nwsim.studies.summary import Labels, Pace, flat_row, to_json

if TYPE_CHECKING:
    import pandas as pd


GAMES_A_GROUP, ROWS_A_GROUP = 250_000, 200
_LABELS = ("heroes", "variant", "policy")


class RowOfGames(NamedTuple):
    labels: Labels
    pieces: Callable[[], Iterable[Ints]]  # of its records
    pace: Pace | None  # None in a study that is older than it

    @classmethod
    def of(cls, setup: Setup, pieces: Callable[[], Iterable[Ints]]) -> "RowOfGames":
        return cls(labels_of(setup), pieces, pace_of(setup.box))


class Games:
    """The games of a study's rows, which are read only when they are asked for."""

    def __init__(self, source: Sequence[RowOfGames] | Path | bytes) -> None:
        """`source` is the rows, or a Parquet file, or the content of one."""
        self._source = source

    def __reduce__(self) -> tuple[type["Games"], tuple[Path | bytes]]:
        """A pickle holds the games themselves, since a temporary file or folder may go."""
        content = io.BytesIO()
        self.write(content)
        return Games, (content.getvalue(),)

    def frame(self) -> "pd.DataFrame":
        import pyarrow as pa

        schema, batches = self._batches()
        frame: pd.DataFrame = pa.Table.from_batches(batches, schema).to_pandas()
        frame["outcome"] = frame["outcome"].cat.set_categories(OUTCOMES)
        return frame

    def write(self, file: BinaryIO) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        schema, batches = self._batches()
        with pq.ParquetWriter(
            file,
            schema,
            compression="zstd",
            use_dictionary=[name for name in schema.names if name != "game"],
            column_encoding={"game": "DELTA_BINARY_PACKED"},  # counting up takes next to nothing
        ) as writer:
            for group in _joined(batches):
                writer.write_table(pa.Table.from_batches(group).combine_chunks())

    def _batches(self) -> tuple[Any, Iterable[Any]]:
        import pyarrow.parquet as pq

        source = self._source
        if not isinstance(source, Path | bytes):
            schema = _schema(source)
            return schema, _batches(source, schema)
        try:
            with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
                table = pq.read_table(file)
        except (OSError, ValueError) as error:
            raise InputError(
                tr(
                    "{source!s:.500}: missing or damaged: {error}",
                    source=source,
                    error=reason_for(error),
                )
            ) from None
        return table.schema, table.to_batches()


def _schema(rows: Sequence[RowOfGames]) -> Any:
    """Every number is 64 bits wide, so that a user's sums do not overflow."""
    import pyarrow as pa

    first_pieces = (next(iter(pieces()), None) for _, pieces, _ in rows)
    records = {piece.dtype: None for piece in first_pieces if piece is not None} or [RECORD]
    measures = dict.fromkeys(name for record in records for name in record.names or ())
    word = pa.dictionary(pa.int32(), pa.string())
    names = ("row", "players", *_LABELS, "game", *measures)
    kinds = {name: word if name in (*_LABELS, "outcome") else pa.int64() for name in names}
    return pa.schema(kinds | ({"minutes": pa.float64()} if "fights" in measures else {}))


def _batches(rows: Iterable[RowOfGames], schema: Any) -> Iterator[Any]:
    import pyarrow as pa

    for number, (given, pieces, pace) in enumerate(rows):
        labels, first = flat_row(to_json(given)), 0
        for records in _regrouped(pieces()):
            count, zeros = len(records), np.zeros(len(records), np.int32)
            numbers = {name: records[name] for name in records.dtype.names or ()} | {
                "row": zeros + number,
                "players": zeros + labels["players"],
                "game": np.arange(first, first + count),
            }
            columns = {name: _column(each.astype(np.int64)) for name, each in numbers.items()}
            columns |= {name: _words(zeros, [labels[name]]) for name in _LABELS}
            columns["outcome"] = _words(zeros + records["outcome"], OUTCOMES)
            if pace and has_experience(records):
                columns["minutes"] = _column(seconds_of(records, pace) / 60)
            # A row that was not watched, or is from an older study, has fewer measures.
            filled = [columns.get(f.name) or pa.nulls(count, f.type) for f in schema]
            yield pa.record_batch(filled, schema=schema)
            first += count


def _column(numbers: Ints) -> Any:
    """From the buffer, since `pyarrow.array` loads pandas, which takes 40 MB."""
    import pyarrow as pa

    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [None, pa.py_buffer(numbers)])


def _words(indices: Ints, words: Sequence[str]) -> Any:
    import pyarrow as pa

    texts = [word.encode(errors="backslashreplace") for word in words]
    starts = pa.py_buffer(np.cumsum([0, *map(len, texts)], dtype=np.int32))
    dictionary = pa.StringArray.from_buffers(len(texts), starts, pa.py_buffer(b"".join(texts)))
    return pa.DictionaryArray.from_arrays(_column(indices.astype(np.int32)), dictionary)


def _joined(batches: Iterable[Any]) -> Iterator[list[Any]]:
    """Each group in the file costs kilobytes, so short rows share one."""
    group: list[Any] = []
    games = 0
    for batch in batches:
        if group and (games + len(batch) > GAMES_A_GROUP or len(group) == ROWS_A_GROUP):
            yield group
            group, games = [], 0
        group.append(batch)
        games += len(batch)
    if group:
        yield group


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
