"""A sheet: tables and lines of plain text, and how a page, a terminal or a pipe shows it."""

import io
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape

import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from nwsim.views.wording import printable

PIPE_WIDTH = 80
GAP, EDGES = 2, 2  # the room between two columns, and at both sides together
LEAST_LABEL = 24  # a longer label may be folded


@dataclass(frozen=True)
class Table:
    rows: Sequence[Mapping[str, str]]  # by column heading
    labels: int  # how many of the first columns hold words, not figures
    key_column: str = ""  # the one to stress


@dataclass(frozen=True)
class Footnote:
    text: str


Part = Table | Footnote | str
Sheet = Sequence[Part]


def narrowed(sheet: Sheet, most: int) -> Sheet:
    """With each table of more columns cut into several, which all repeat its labels."""
    parts: list[Part] = []
    for part in sheet:
        if not isinstance(part, Table) or len(part.rows[0]) <= most:
            parts.append(part)
            continue
        headings, room = list(part.rows[0]), max(most - part.labels, 1)
        for first in range(part.labels, len(headings), room):
            kept = headings[: part.labels] + headings[first : first + room]
            parts.append(replace(part, rows=[{key: row[key] for key in kept} for row in part.rows]))
    return parts


def as_html(sheet: Sheet) -> str:
    # Jupyter would typeset what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_part, sheet))}</div>'


def _part(part: Part) -> str:
    if isinstance(part, Footnote):
        return f"<div><small>{escape(part.text)}</small></div>"
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    head = "".join(f"<th>{escape(heading)}</th>" for heading in part.rows[0])
    # A narrow page shows each cell under its own heading.
    kinds = ["label"] * part.labels + ["figure"] * (len(part.rows[0]) - part.labels)
    cells = (zip(kinds, row, row.values(), strict=True) for row in part.rows)
    cell = '<td class="{}" data-heading="{}">{}</td>'.format
    rows = ("".join(cell(*map(escape, each)) for each in row) for row in cells)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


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
