"""A sheet: tables and lines of plain text, for a terminal, a notebook or a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape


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
