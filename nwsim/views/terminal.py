"""Sheets in a terminal or a pipe."""

import io
import sys

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import printable

UNLIMITED_WIDTH = 10_000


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
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    least = 0
    for number, heading in enumerate(table.rows[0]):
        widest, is_label = max(len(row[heading]) for row in table.rows), number < table.labels
        # A heading wider than its column takes two lines.
        lines = [heading] if len(heading) <= widest else heading.rsplit(" ", 1)
        grid.add_column(
            literal("\n".join(lines)),
            justify="left" if is_label else "right",
            style="bold" if heading == table.key_column else "",
            no_wrap=not is_label or widest <= len(heading),
            overflow="fold",
        )
        least += 2 + max(min(widest, 10) if is_label else widest, *map(len, lines))
    for row in table.rows:
        grid.add_row(*map(literal, row.values()))
    # A figure is never cut short: if folding the labels is not enough, the terminal wraps the line.
    usual = console.width
    console.width = max(usual, least) if console.is_terminal else UNLIMITED_WIDTH
    console.print(grid)
    console.width = usual
