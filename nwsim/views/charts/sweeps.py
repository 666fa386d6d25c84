"""A sweep as lines, or as heat maps."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from nwsim.views.charts import style
from nwsim.views.charts.style import Chart
from nwsim.views.labels import Record
from nwsim.views.sweep import Panel, axis_texts, panels

MOST_PANELS = 12
MOST_TICKS = 16
MOST_CELLS_ANNOTATED = 12  # along a side


def sweep(document: Record) -> Chart:
    found = panels(document)
    title = f"The win rate by {' and '.join(document['vary'])}"
    title += f" (the first {MOST_PANELS} of {len(found)} set-ups)" * (len(found) > MOST_PANELS)
    draw = _lines if len(document["vary"]) == 1 else _heat_maps
    return draw(document, title, found[:MOST_PANELS])


def _ticks(texts: list[str]) -> tuple[range, list[str]]:
    stride = math.ceil(len(texts) / MOST_TICKS)
    return range(0, len(texts), stride), [style.words(text, 12) for text in texts[::stride]]


def _lines(document: Record, title: str, found: list[Panel]) -> Chart:
    (texts,), (values,), handles = axis_texts(document), document["vary"].values(), []
    is_count = all(type(value) is int for value in values)
    places = np.array(values if is_count else range(len(values)))
    order = places.argsort()
    chart, (axes,) = style.new_chart(title, 3.6 + 0.1 * len(found))
    for number, panel in enumerate(found):
        low, rate, high = (
            np.array([panel.cells[text,].get(key, np.nan) for text in texts])[order]
            for key in ("ci_low", "win_rate", "ci_high")
        )
        look = style.look(number)
        look["marker"] = style.MARKERS[number % len(style.MARKERS)]
        errors = np.abs([rate - low, high - rate])
        handles.append(axes.errorbar(places[order], rate, errors, markersize=4, capsize=2, **look))
        for place in places[order][np.isnan(rate)]:
            where = axes.get_xaxis_transform()
            axes.text(
                place,
                0.03,
                "impossible",
                rotation=90,
                ha="center",
                transform=where,
                color=style.GREY,
            )
    ticks, names = _ticks([texts[n] for n in order])
    axes.set_xticks(places[order][ticks], names)
    axes.set_xlim(places.min() - 0.5, places.max() + 0.5)
    axes.set(
        xlabel=style.words(next(iter(document["vary"])), 80),
        ylabel="win rate, with its 95% interval",
    )
    style.as_percent(axes.yaxis)
    style.add_legend(axes, handles, [panel.name for panel in found])
    return chart


def _heat_maps(document: Record, title: str, found: list[Panel]) -> Chart:
    columns = min(len(found), 2)
    rows = math.ceil(len(found) / columns)
    chart, grid = style.new_chart(title, 3.4 * rows, rows, columns)
    rates = [row["win_rate"] for row in document["results"]]
    scale = min(rates), max(max(rates), min(rates) + 0.01)
    for axes, panel in zip(grid, found, strict=False):
        _heat_map(axes, document, panel, scale)
    for axes in grid[len(found) :]:
        axes.set_visible(False)
    label = "win rate; × is impossible" if document["impossible"] else "win rate"
    chart.colorbar(
        grid[0].images[0],
        ax=grid,
        format=PercentFormatter(1, 0 if scale[1] - scale[0] > 0.2 else 1),
        label=label,
        aspect=25 * rows,
    )
    return chart


def _heat_map(axes: Axes, document: Record, panel: Panel, scale: tuple[float, float]) -> None:
    down, across = axis_texts(document)
    rates = np.array([[panel.cells[y, x].get("win_rate", np.nan) for x in across] for y in down])
    axes.imshow(rates, "cividis", vmin=scale[0], vmax=scale[1], origin="lower", aspect="auto")
    for (y, x), rate in np.ndenumerate(rates):
        if np.isnan(rate):
            axes.text(x, y, "×", ha="center", va="center", color=style.GREY)
        elif max(rates.shape) <= MOST_CELLS_ANNOTATED:
            ink = "black" if rate > sum(scale) / 2 else "white"
            axes.text(x, y, f"{100 * rate:.0f}", ha="center", va="center", color=ink, size=8)
    axes.set_yticks(*_ticks(down))
    axes.set_xticks(*_ticks(across))
    keys = [style.words(key) for key in document["vary"]]
    axes.set(title=style.words(panel.name), ylabel=keys[0], xlabel=keys[1])
    axes.grid(visible=False)
