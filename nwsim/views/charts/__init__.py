"""The charts that results can give, by name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from matplotlib import rc_context

from nwsim.errors import InputError, unknown
from nwsim.views.charts import course, rates, style, sweeps
from nwsim.views.charts.style import Chart
from nwsim.views.labels import Record, analysis_of, base_rows, shared_text

_OWN_CHARTS: dict[str, list[Callable[[Record], Chart]]] = {
    "compare": [rates.differences],
    "sweep": [sweeps.sweep],
    "balance": [rates.proposals],
    "sensitivity": [rates.tornado],
    "assumed": [rates.components, rates.conclusions],
}
_DETAILED = (
    course.losses,
    course.lengths,
    course.course,
    course.margins,
    course.heroes,
    course.cards,
)


def charts_for(document: Record, details: Sequence[Record]) -> dict[str, Callable[[], Chart]]:
    """The command's own come first. The functions' names are the charts' names."""
    if not document["results"]:
        return {}
    general = [*_OWN_CHARTS.get(analysis_of(document), []), rates.win_rates]
    charts: dict[str, Callable[[], Chart]] = {
        each.__name__: partial(each, document) for each in general
    }
    for name in ("components", "conclusions"):
        if not document.get(name):
            charts.pop(name, None)
    if shown := course.featured(document, details):
        charts |= {each.__name__: partial(_of_rows, each, shown) for each in _DETAILED}
    return charts


def _of_rows(draw: Callable[[Any], Chart], shown: Sequence[course.Featured]) -> Chart:
    chart = draw(shown)
    chart.rows_shown = chart.rows_shown or len(shown)
    return chart


def draw_chart(document: Record, details: Sequence[Record], name: str | None = None) -> Chart:
    charts = charts_for(document, details)
    if not charts:
        raise InputError("there is nothing to draw: this study has no games yet.")
    if name is not None and name not in charts:
        more = "" if details else " Run with details=True for more."
        raise InputError(unknown("chart", name, charts) + more)
    with rc_context(style.STYLE):
        chart = charts[name or next(iter(charts))]()
        chart.supxlabel(
            _caption(document, chart.rows_shown), x=0.01, ha="left", fontsize=8, color=style.GREY
        )
    return chart


def _caption(document: Record, rows_shown: int | None) -> str:
    """A chart travels alone, so it carries its own caveat."""
    caption = "Unfinished. " * bool(document.get("unfinished")) + f"Box: {document['box']}."
    rows = base_rows(document)
    if shared := shared_text(rows, ["variant"] if rows[0]["variant"] == document["box"] else []):
        caption += f" With {shared}."
    if rows_shown is not None and rows_shown < len(rows):
        caption += f" This shows {rows_shown} of {len(rows)} rows."
    count = len(document["assumed"])
    caveat = f"\nNot facts about the real game: {count} of the box's values are assumed." * bool(
        count
    )
    return style.words(f"{caption} Seed {document['seed']}.", 130, 2) + caveat
