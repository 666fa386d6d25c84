"""A sheet: tables and lines of plain text, for a terminal, a notebook or a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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


def as_html(sheet: Sheet) -> str:
    # Jupyter would typeset what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_part, sheet))}</div>'


def _part(part: Part) -> str:
    if isinstance(part, Footnote):
        return f"<div><small>{escape(part.text)}</small></div>"
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"
    head = "".join(f"<th>{escape(heading)}</th>" for heading in part.rows[0])
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row.values()) for row in part.rows)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
