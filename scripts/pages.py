"""What the pages in results/ have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

from nwsim.analyses import analysis_named
from nwsim.analyses.answers import Answer
from nwsim.studies.summary import from_json
from nwsim.views.assumptions import assumed_in_full
from nwsim.views.wording import percent, span

Record = dict[str, Any]  # a part of what `Results.as_json()` gives
BETTER, WORSE = "better", "worse"  # verdicts in it


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, *rows]
    text = ["| " + " | ".join(map(str, line)) + " |" for line in lines]
    return "\n".join([text[0], "|---" * len(headings) + "|", *text[1:], ""])


def rate(row: Record) -> str:
    return f"{percent(row['win_rate'])} ({span(row['ci_low'], row['ci_high'])})"


def change(pair: Record) -> str:
    value, low, high = (f"{100 * pair[key]:+.1f}" for key in ("difference", "ci_low", "ci_high"))
    return f"{value} ({low} to {high})"


def caveat(document: Record) -> str:
    return (
        "**These are findings about the standard box, not about the game in the shop.** "
        f"{assumed_in_full(document['assumed'], document.get('open_readings', ()))}\n"
    )


def answer_in(document: Record) -> Answer:
    return from_json(document, analysis_named(document["analysis"]).ANSWER)
