"""What the pages in results/ have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

from nwsim.analyses import analysis_named
from nwsim.analyses.answers import Answer
from nwsim.studies.summary import from_json
from nwsim.views.wording import percent, span

Record = dict[str, Any]  # a part of what `Results.as_json()` gives
BETTER, WORSE = "better", "worse"  # verdicts in it
Table = tuple[Sequence[str], Sequence[Sequence[object]]]  # headings and rows, for a CSV file
SEE_ASSUMPTIONS = (
    "**These are findings about the standard box, which is [partly a guess](README.md), and not "
    "about the game in the shop.**\n"
)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, *rows]
    text = ["| " + " | ".join(map(str, line)) + " |" for line in lines]
    return "\n".join([text[0], "|---" * len(headings) + "|", *text[1:], ""])


def rate(row: Record) -> str:
    return f"{percent(row['win_rate'])} ({span(row['ci_low'], row['ci_high'])})"


def points(pair: Record, sign: str = "") -> list[str]:
    """A difference and the ends of its interval."""
    return [f"{100 * pair[key]:{sign}.1f}" for key in ("difference", "ci_low", "ci_high")]


def change(pair: Record) -> str:
    value, low, high = points(pair, "+")
    return f"{value} ({low} to {high})"


def answer_in(document: Record) -> Answer:
    return from_json(document, analysis_named(document["analysis"]).ANSWER)
