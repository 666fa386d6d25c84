"""The charts of a diagnosis. Each takes the set-ups' names, and their figures in the same order."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from nwsim.analyses.diagnose.figures import Diagnosis, Worth
from nwsim.box.contents import Box
from nwsim.box.spelling import place_word, word
from nwsim.language import number, tr
from nwsim.views import charts
from nwsim.views.board.geometry import geometry_of
from nwsim.views.wording import LUCK_NAMES, card_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from nwsim.views.figure import Chart

Names = Sequence[str]
Found = Sequence[Diagnosis]


def _panels(title: str, names: Names, height: float, **sharing: bool) -> tuple[Chart, list[Axes]]:
    columns = min(len(names), 2)
    rows = math.ceil(len(names) / columns)
    chart, panels = charts.new_chart(title, height * rows, rows, columns, **sharing)
    for axes, name in zip(panels, names, strict=False):
        axes.set_title(charts.words(name, 44, 2), loc="left")
    for axes in panels[len(names) :]:
        axes.set_visible(False)
    return chart, panels[: len(names)]


def places(names: Names, found: Found, boxes: Sequence[Box]) -> Chart:
    chart, panels = _panels(tr("Where lives are lost"), names, 3.0 if len(names) > 1 else 4.6)
    most = max(max(each.danger.by_space) for each in found) or 1
    scale = 1 if len(names) > 1 else 2.2
    for axes, each, box in zip(panels, found, boxes, strict=True):
        geometry = geometry_of(box)
        points, lives = np.array(geometry.points), np.array(each.danger.by_space)
        for road in geometry.roads:
            axes.plot(road.real, road.imag, color="#CCCCCC", linewidth=1.5, zorder=1)
        count = len(geometry.board.locations)
        sizes = scale * np.where(np.arange(len(points)) < count, 330 * min(1, 16 / count), 12)
        style = {"cmap": "YlOrRd", "vmin": 0, "vmax": most, "edgecolors": charts.GREY}
        discs = axes.scatter(points.real, points.imag, sizes, lives, linewidths=0.4, **style)  # type: ignore[arg-type]
        for name, point, lost in zip(geometry.board.locations, points, lives, strict=False):
            at, ink = (point.real, point.imag), "white" if lost > 0.6 * most else "black"
            axes.annotate(
                number(lost, ".2f"), at, ha="center", va="center", size=6.5 * scale**0.4, color=ink
            )
            axes.annotate(
                charts.words(place_word(name), 14, 1),
                at,
                (0, -10 * scale**0.5),
                textcoords="offset points",
                ha="center",
                va="top",
                size=6.5 * scale**0.4,
            )
        axes.set_aspect("equal")
        axes.margins(0.13, 0.12)
        axes.set_axis_off()
    chart.colorbar(discs, ax=panels, shrink=0.7, label=tr("lives lost there, a game"))
    return chart


def killers(names: Names, found: Found) -> Chart:
    chart, panels = _panels(tr("Which sets of tokens kill"), names, 2.5, sharex=True)
    for series, (axes, each) in enumerate(zip(panels, found, strict=True)):
        worst = each.danger.killers
        bars = axes.barh(range(len(worst)), [k.lives for k in worst], 0.6, **charts.fill(series))
        axes.bar_label(bars, [f"{k.risk:.0%}" for k in worst], padding=3, size=8)
        charts.list_down(axes, ["+".join(map(word, k.powers)) for k in worst] or [""])
        axes.margins(x=0.15)
        axes.set_xlabel(tr("lives lost, a game"))
    chart.note = tr(
        "Beside each bar is the share of the throws at such a monster that cost a life."
    )
    return chart


def worths(title: str, label: str, names: Names, found: Sequence[Worth]) -> Chart:
    """Of one piece."""
    best_first = sorted(found, key=lambda each: -each.difference / each.count)
    pieces = list(dict.fromkeys(each.piece for each in best_first))
    chart, (axes,) = charts.new_chart(title, charts.height_for(pieces, 1.2 * len(names)))
    axes.axvline(0, color=charts.GREY, linewidth=1)
    handles = []
    for series in range(len(names)):
        own = [each for each in found if each.row == series]
        shift = (series - (len(names) - 1) / 2) * 0.7 / len(names)
        triples = [np.array([w.ci_low, w.difference, w.ci_high]) * 100 / w.count for w in own]
        lines = [pieces.index(each.piece) + shift for each in own]
        handles.append(charts.dots(axes, lines, [each.tolist() for each in triples], series))
    charts.list_down(axes, [*map(card_text, pieces)])
    axes.set_xlabel(label)
    charts.add_legend(axes, handles, names)
    return chart


def tension(names: Names, found: Found) -> Chart:
    shown = [(name, each.tension) for name, each in zip(names, found, strict=True) if each.tension]
    title = tr("The team's own chance to win, through the game")
    chart, panels = _panels(title, [name for name, _ in shown], 2.7, sharey=True)
    for axes, (_, each) in zip(panels, shown, strict=True):
        for series, (name, curve) in enumerate(
            ((tr("wins"), each.in_wins), (tr("losses"), each.in_losses))
        ):
            if curve:
                stages, look = np.linspace(0, 1, len(curve[1])), charts.look(series)
                axes.plot(stages, curve[1], label=name, **look)
                low, _, high = curve
                axes.fill_between(stages, low, high, color=look["color"], alpha=0.15, linewidth=0)
        _over_the_game(axes)
    panels[0].legend()
    chart.note = tr("A line is the median game, and its band holds the middle half of the games.")
    return chart


def _over_the_game(axes: Axes) -> None:
    axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel=tr("share of the game's turns played"))
    charts.as_percent(axes.xaxis)
    charts.as_percent(axes.yaxis)


def decided(names: Names, found: Found) -> Chart:
    chart, (axes,) = charts.new_chart(tr("When games are decided"), 2.8)
    for series, each in enumerate(found):
        shares = each.tension.decided if each.tension else []
        axes.plot(np.linspace(0, 1, len(shares)), shares, **charts.look(series))
    _over_the_game(axes)
    axes.set_ylabel(tr("games decided"))
    charts.add_legend(axes, list(axes.lines), names)
    chart.note = tr("A game is decided once the chance of its real ending stays above 90%.")
    return chart


def skill(names: Names, found: Found) -> Chart:
    chart, (axes,) = charts.new_chart(tr("What skill is worth"), 2.8)
    for series, each in enumerate(found):
        skills = np.linspace(0, 1, len(each.dial))
        axes.plot(skills, each.dial, marker=charts.MARKERS[series], **charts.look(series))
    axes.set(
        ylim=(0, 1.02), xlabel=tr("the skill of family, a model of people"), ylabel=tr("win rate")
    )
    charts.as_percent(axes.yaxis)
    charts.add_legend(axes, list(axes.lines), names)
    return chart


def luck(names: Names, found: Found) -> Chart:
    shown = {name: each.luck for name, each in zip(names, found, strict=True) if each.luck}
    chart, (axes,) = charts.new_chart(
        tr("Where the luck comes from"), charts.height_for([*shown], 3)
    )
    left, handles = np.zeros(len(shown)), []
    for series, source in enumerate(LUCK_NAMES):
        shares = np.array([getattr(each, source) for each in shown.values()])
        handles.append(axes.barh(range(len(shown)), shares, 0.6, left, **charts.fill(series)))
        left = left + shares
    charts.list_down(axes, [*shown])
    axes.set(xlim=(0, 1), xlabel=tr("share of the luck"))
    charts.as_percent(axes.xaxis)
    charts.add_legend(axes, handles, [*map(tr, LUCK_NAMES.values())], 90)
    return chart


def stalling(names: Names, found: Found) -> Chart:
    height = charts.height_for(names, 4)
    chart, panels = charts.new_chart(tr("Does stalling pay?"), height, 1, 2, sharey=True)
    figures = {
        tr("turns without a fight"): [
            (f.stalling.quiet_share, f.stalling.direct_quiet_share) for f in found
        ],
        tr("win rate"): [(f.stalling.win_rate, f.stalling.direct_win_rate) for f in found],
    }
    for axes, (label, pairs) in zip(panels, figures.items(), strict=True):
        handles = []
        for series, values in enumerate(np.transpose(pairs)):
            lines = np.arange(len(names)) + 0.36 * series - 0.18
            handles.append(axes.barh(lines, values, 0.34, **charts.fill(series)))
            axes.bar_label(handles[-1], [f"{value:.0%}" for value in values], padding=3, size=8)
        charts.list_down(axes, names)
        axes.set(xlim=(0, 1.1), xlabel=label)
        charts.as_percent(axes.xaxis)
    charts.add_legend(panels[0], handles, [tr("strong play"), tr("straight at each fight")])
    return chart
