"""The one style of all charts, and the kinds of chart that several analyses draw."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from nwsim.errors import InputError
from nwsim.language import ENGLISH, counted, language, msg, number, speaking, tr
from nwsim.studies.summary import RowFigures
from nwsim.user_files import PICTURE, check_output, save
from nwsim.views.wording import percent, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.ticker import Formatter

    from nwsim.views.figure import Chart

Triple = Sequence[float]  # a value in its interval: low, value, high

MOST_LINES = 100
POINTS = msg("points of win rate")
# Okabe and Ito's colours, and a shape or dash for each, so that colour never stands alone.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":")
HATCHES = ("", "///", "...", "xxx")
GREY = "#555555"
WIDTH, DOTS_AN_INCH = 8.0, 130
FORMATS = (".png", ".svg", ".pdf")

STYLE: Any = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "hatch.color": "white",
    "hatch.linewidth": 0.6,
}


def words(text: str, width: int = 36, lines: int = 4) -> str:
    """A user's text: wrapped, cut in the middle if very long, and never read as mathematics."""
    text, room = printable(text), width * lines - width // 3
    if len(text) > room:
        text = f"{text[: room // 2]}…{text[-room // 2 :]}"
    return textwrap.fill(text, width).replace("$", r"\$")


def new_chart(
    title: str, height: float, rows: int = 1, columns: int = 1, **sharing: Any
) -> tuple[Chart, list[Axes]]:
    from nwsim.views.figure import Chart

    chart = Chart(figsize=(WIDTH, height + 0.9), layout="constrained")
    chart.suptitle(words(title, 80), x=0.01, ha="left", fontweight="bold", fontsize=12)
    return chart, list(chart.subplots(rows, columns, squeeze=False, **sharing).flat)


def height_for(names: Sequence[str], series: float = 1) -> float:
    lines = max(words(name).count("\n") + 1 for name in names)
    return 1.0 + len(names) * max(0.17 * lines + 0.08, 0.11 * series + 0.1)


def list_down(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [words(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", visible=False)


def as_percent(axis: Any) -> None:
    axis.set_major_formatter(percent_ticks())


def percent_ticks() -> Formatter:
    from matplotlib.ticker import FuncFormatter

    return FuncFormatter(partial(_tick, language(), 100, "%"))  # a lambda would not pickle


def localise_ticks(chart: Chart) -> None:
    """Matplotlib takes its decimal mark from the whole process, and not from our language."""
    from matplotlib.ticker import ScalarFormatter

    for axis in (each for axes in chart.axes for each in (axes.xaxis, axes.yaxis)):
        if language() != ENGLISH and isinstance(axis.get_major_formatter(), ScalarFormatter):
            axis.set_major_formatter(partial(_tick, language(), 1, ""))


def _tick(code: str, scale: int, unit: str, value: float, place: int) -> str:
    with speaking(code):
        return number(round(scale * value, 9) + 0.0, ".6g") + unit


def look(series: int) -> dict[str, Any]:
    return {"color": COLOURS[series % len(COLOURS)], "linestyle": DASHES[series % len(DASHES)]}


def fill(series: int) -> dict[str, Any]:
    return {"facecolor": COLOURS[series % len(COLOURS)], "hatch": HATCHES[series % len(HATCHES)]}


def dots(axes: Axes, places: Sequence[float], triples: Sequence[Triple], series: int = 0) -> Any:
    errors = [
        [max(v - low, 0) for low, v, _ in triples],
        [max(high - v, 0) for _, v, high in triples],
    ]
    return axes.errorbar(
        [value for _, value, _ in triples],
        places,
        xerr=errors,
        fmt=MARKERS[series % len(MARKERS)],
        color=COLOURS[series % len(COLOURS)],
        markersize=5,
        capsize=2.5,
        linewidth=1.2,
    )


def add_legend(axes: Axes, handles: Sequence[Any], names: Sequence[str], room: int = 72) -> None:
    """Above the panel, in as many columns as fit in `room` letters."""
    if len(handles) > 1:
        longest = min(max(map(len, names)), 30)
        columns = min(len(names), max(1, room // (longest + 6)))
        texts = [" " + words(name, 30) for name in names]  # a leading _ would hide an entry
        lines = -(-len(texts) // columns) * max(text.count("\n") + 1 for text in texts)
        chart = cast("Chart", axes.figure)
        chart.set_figheight(chart.get_figheight() + 0.17 * (lines - 1))
        axes.legend(
            handles,
            texts,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=columns,
            borderaxespad=0.2,
        )


def win_rate_chart(
    title: str, names: Sequence[str], rows: Sequence[RowFigures]
) -> tuple[Chart, Axes]:
    """A line for each name, with a dot on it for each player count."""
    lines = list(dict.fromkeys(names))
    if len(lines) > MOST_LINES:
        title += tr(" (the first {most_lines} of {count})", most_lines=MOST_LINES, count=len(lines))
        lines = lines[:MOST_LINES]
    counts = sorted({row.players for row in rows})
    chart, (axes,) = new_chart(title, height_for(lines, 1.4 * len(counts)))
    handles = []
    for series, count in enumerate(counts):
        shift = (series - (len(counts) - 1) / 2) * 0.8 / len(counts)
        shown = [
            (lines.index(name) + shift, row)
            for name, row in zip(names, rows, strict=True)
            if row.players == count and name in lines
        ]
        triples = [(row.ci_low, row.win_rate, row.ci_high) for _, row in shown]
        handles.append(dots(axes, [place for place, _ in shown], triples, series))
        for place, row in shown:
            text, end = percent(row.win_rate), (row.ci_high, place)
            axes.annotate(text, end, (6, 0), textcoords="offset points", va="center", size=8)
    for line in range(0, len(lines), 2):
        axes.axhspan(line - 0.5, line + 0.5, color="#F5F5F5", zorder=0, linewidth=0)
    list_down(axes, lines)
    low, high = axes.get_xlim()
    axes.set_xlim(max(low, -0.01), high + 0.09 * (high - low))
    axes.set_xticks([tick for tick in axes.get_xticks() if max(low, 0) <= tick <= min(high, 1.001)])
    as_percent(axes.xaxis)
    axes.set_xlabel(tr("win rate, with its 95% interval"))
    add_legend(axes, handles, [counted(count, "player", "players") for count in counts])
    return chart, axes


def gap_chart(title: str, names: Sequence[str], gaps: Sequence[Triple], label: str) -> Chart:
    """Differences in win rate, which it shows in points."""
    names, gaps = names[:MOST_LINES], gaps[:MOST_LINES]
    chart, (axes,) = new_chart(title, height_for(names))
    axes.axvline(0, color=GREY, linewidth=1)
    dots(axes, range(len(names)), [[100 * each for each in gap] for gap in gaps])
    list_down(axes, names)
    axes.set_xlabel(label)
    return chart


def save_chart(chart: Chart, path: Path) -> None:
    from nwsim.views.figure import as_image

    save(path, as_image(chart, path.suffix.lower().removeprefix("."), DOTS_AN_INCH), PICTURE)


def check_chart_file(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            tr(
                "{path}: a chart's name must end in {formats}.",
                path=path,
                formats=", ".join(FORMATS),
            )
        )
    check_output(path, PICTURE)
