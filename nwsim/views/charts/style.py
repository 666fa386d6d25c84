"""The one style of all charts. It is set per figure, and leaves matplotlib's settings alone."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nwsim.errors import InputError, writing
from nwsim.views.wording import printable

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


class Chart(Figure):
    """A figure that a notebook shows without pyplot."""

    rows_shown: int | None = None  # if it has room for only some

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=90)
        return picture.getvalue()


def words(text: str, width: int = 36, lines: int = 4) -> str:
    """A user's text: wrapped, cut in the middle if very long, and never read as mathematics."""
    text, room = printable(text), width * lines - width // 3
    if len(text) > room:
        text = f"{text[: room // 2]}…{text[-room // 2 :]}"
    return textwrap.fill(text, width).replace("$", r"\$")


def new_chart(
    title: str, height: float, rows: int = 1, columns: int = 1, **sharing: Any
) -> tuple[Chart, list[Axes]]:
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
    axis.set_major_formatter(lambda rate, _: f"{100 * rate:.6g}%")


def look(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": DASHES[number % len(DASHES)]}


def fill(number: int) -> dict[str, Any]:
    return {"facecolor": COLOURS[number % len(COLOURS)], "hatch": HATCHES[number % len(HATCHES)]}


def dots(
    axes: Axes, places: Sequence[float], triples: Sequence[Sequence[float]], number: int = 0
) -> Any:
    """Values with their intervals, each given as (low, value, high)."""
    errors = [
        [max(v - low, 0) for low, v, _ in triples],
        [max(high - v, 0) for _, v, high in triples],
    ]
    return axes.errorbar(
        [value for _, value, _ in triples],
        places,
        xerr=errors,
        fmt=MARKERS[number % len(MARKERS)],
        color=COLOURS[number % len(COLOURS)],
        markersize=5,
        capsize=2.5,
        linewidth=1.2,
    )


def add_legend(axes: Axes, handles: Sequence[Any], names: Sequence[str]) -> None:
    """Above the panel, in as many columns as fit."""
    if len(handles) > 1:
        longest = min(max(map(len, names)), 30)
        columns = min(len(names), max(1, 72 // (longest + 6)))
        texts = [" " + words(name, 30) for name in names]  # a leading _ would hide an entry
        lines = -(-len(texts) // columns) * max(text.count("\n") + 1 for text in texts)
        chart = cast(Figure, axes.figure)
        chart.set_figheight(chart.get_figheight() + 0.17 * (lines - 1))
        axes.legend(
            handles,
            texts,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=columns,
            borderaxespad=0.2,
        )


def save_chart(chart: Figure, path: Path) -> None:
    check_format(path)
    suffix = path.suffix.lower()
    same_bytes_every_time = rc_context({"svg.hashsalt": "nwsim"})
    with writing(path), same_bytes_every_time, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it shows as a box, plainly enough
        chart.savefig(path, dpi=DOTS_AN_INCH, metadata={"Date": None} if suffix == ".svg" else None)


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a chart's name must end in {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
