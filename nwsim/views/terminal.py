"""Sheets in a terminal or a pipe."""

import io
import math
import sys
from collections.abc import Callable, Sequence

import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from nwsim.views.sheet import Footnote, Sheet, Table, narrowed
from nwsim.views.wording import printable

PIPE_WIDTH = 80
GAP, EDGES = 2, 2  # the room between two columns, and at both sides together
LEAST_LABEL = 24  # a longer label may be folded


def literal(text: str, style: str = "") -> Text:
    """A user's text, with neither markup nor escape sequences left to act."""
    return Text(printable(text), style)


def print_sheet(sheet: Sheet, console: Console | None = None) -> None:
    console = console or Console()
    for part in sheet:
        if isinstance(part, Table):
            _print_table(part, console)
        else:
            text = literal(part.text, "dim") if isinstance(part, Footnote) else literal(part)
            console.print(text, soft_wrap=not console.is_terminal)


def as_text(sheet: Sheet) -> str:
    """In characters that `print` can show."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    buffer = io.TextIOWrapper(io.BytesIO(), encoding, errors="replace", newline="\n")
    print_sheet(sheet, Console(file=buffer, force_jupyter=False, force_terminal=False))
    buffer.seek(0)
    return buffer.read().rstrip()


def _print_table(table: Table, console: Console) -> None:
    """A figure is never cut short. What does not fit goes in a second table."""
    usual = console.width
    room = usual if console.is_terminal else PIPE_WIDTH
    for most in range(len(table.rows[0]), table.labels - 1, -1):
        parts = [part for part in narrowed([table], most) if isinstance(part, Table)]
        if all(_width(_columns(part, room)) <= room for part in parts):
            break
    if len(parts) > 1:  # as many tables, of more equal widths
        figures = len(table.rows[0]) - table.labels
        even = narrowed([table], table.labels + math.ceil(figures / len(parts)))
        if all(isinstance(p, Table) and _width(_columns(p, room)) <= room for p in even):
            parts = [part for part in even if isinstance(part, Table)]
    for part in parts:
        widths = _columns(part, room)
        console.width = max(room, _width(widths))
        console.print(_grid(part, widths))
    console.width = usual


def _width(columns: Sequence[int]) -> int:
    return sum(columns) + GAP * (len(columns) - 1) + EDGES


def _columns(table: Table, room: int) -> list[int]:
    """A heading that is wider than its column takes more lines."""
    headings = list(table.rows[0])
    cells = [max(cell_len(printable(row[heading])) for row in table.rows) for heading in headings]

    def widths(lines_of: Callable[[str], list[str]]) -> list[int]:
        pairs = zip(headings, cells, strict=True)
        return [max(cell, 1, *map(cell_len, lines_of(printable(h)))) for h, cell in pairs]

    found = widths(lambda heading: heading.rsplit(" ", 1))
    if _width(found) > room:
        found = widths(str.split)
    least = min(LEAST_LABEL, room // (table.labels + 1))
    while _width(found) > room and max(labels := found[: table.labels], default=0) > least:
        found[labels.index(max(labels))] -= 1
    return found


def _grid(table: Table, widths: Sequence[int]) -> rich.table.Table:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for number, (heading, width) in enumerate(zip(table.rows[0], widths, strict=True)):
        grid.add_column(
            literal(heading),
            justify="left" if number < table.labels else "right",
            style="bold" if heading == table.key_column else "",
            width=width,
            overflow="fold",
        )
    for row in table.rows:
        grid.add_row(*map(literal, row.values()))
    return grid
