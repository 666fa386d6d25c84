"""A sheet: tables and lines of plain text, which a terminal or a notebook can each lay out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    rows: Sequence[Mapping[str, str]]  # by column heading
    labels: int  # how many of the first columns hold words, not figures
    key_column: str = ""  # the one to stress


@dataclass(frozen=True)
class Footnote:
    text: str


Sheet = Sequence[Table | Footnote | str]
