"""Charts of how games go, for a few rows."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from nwsim.engine.watching import CARD_COUNTS, MARGINS
from nwsim.stats import wilson
from nwsim.studies.details import length_quantile, share_of_work
from nwsim.views.charts import style
from nwsim.views.charts.style import Chart
from nwsim.views.labels import Record, base_rows, short_names

MOST_FEATURED = 6
LEAST_SHARE_RUNNING = 0.02  # the means of the few longest games are mostly noise


class Featured(NamedTuple):
    name: str
    row: Record
    detail: Record


def featured(document: Record, details: Sequence[Record]) -> list[Featured]:
    """More lines than a handful cannot be told apart: the first rows, or a spread of a sweep."""
    equal = {number: group for group in document["equal_rows"] for number in group}
    results, chosen = document["results"], dict[int, Record]()
    for detail in sorted(details, key=lambda detail: results[detail["row"]]["players"] == 1):
        chosen.setdefault(equal.get(detail["row"], [detail["row"]])[0], detail)
    distinct = sorted(chosen.values(), key=lambda detail: detail["row"])
    if document["analysis"] == "sweep" and len(distinct) > MOST_FEATURED:
        distinct = [distinct[round(n)] for n in np.linspace(0, len(distinct) - 1, MOST_FEATURED)]
    first_proposal = len(document.get("unchanged", []))
    names = short_names(base_rows(document))  # among all rows, or a lone one would lose its label
    return [
        Featured(names[detail["row"]], results[detail["row"]], detail)
        for detail in distinct[: first_proposal or MOST_FEATURED]
    ]


def _grouped_bars(axes: Axes, names: Sequence[str], series: Sequence[Sequence[float]]) -> list[Any]:
    height = 0.8 / len(series)
    handles: list[Any] = [
        axes.barh(np.arange(len(names)) - 0.4 + (n + 0.5) * height, values, height, **style.fill(n))
        for n, values in enumerate(series)
    ]
    style.list_down(axes, names)
    return handles


def losses(shown: Sequence[Featured]) -> Chart:
    causes = ["all dead, by a miss", "all dead, by a skull", "out of cards", "stalled (no loss)"]
    names, counts = [each.name for each in shown], []
    for _, row, detail in shown:
        ends, skulls = row["outcomes"], detail["deaths_by_skull"]
        counts.append([ends["all_dead"] - skulls, skulls, ends["out_of_cards"], ends["stalled"]])
    causes = causes[: 4 if any(line[3] for line in counts) else 3]
    chart, (axes,) = style.new_chart("How games are lost", style.height_for(names, 4) + 0.3)
    handles = []
    for number in range(len(causes)):
        pairs = [
            (line[number], each.row["games"]) for line, each in zip(counts, shown, strict=True)
        ]
        triples = [(wilson(*pair)[0], pair[0] / pair[1], wilson(*pair)[1]) for pair in pairs]
        places = np.arange(len(names)) + (number - (len(causes) - 1) / 2) * 0.22
        axes.barh(
            places, [rate for _, rate, _ in triples], 0.2, color=style.COLOURS[number], alpha=0.25
        )
        handles.append(style.dots(axes, places.tolist(), triples, number))
    style.list_down(axes, names)
    style.as_percent(axes.xaxis)
    axes.set_xlabel("share of all games, with its 95% interval")
    style.add_legend(axes, handles, causes)
    return chart


def lengths(shown: Sequence[Featured]) -> Chart:
    chart, (axes,) = style.new_chart("How long a game takes", 3.3)
    longest = max(length_quantile(each.detail, 0.998) for each in shown) + 1
    width, handles = 6 * math.ceil(longest / 240), []  # whole rounds, for two heroes and three
    edges = np.arange(0, longest + 2 * width, width)
    for number, (_, row, detail) in enumerate(shown):
        played = np.sum(list(detail["lengths"].values()), axis=0)
        shares = np.histogram(np.arange(len(played)), edges, weights=played)[0] / row["games"]
        handles += axes.plot(edges[:-1] + width / 2, shares, **style.look(number))
        _band(axes, edges[:-1] + width / 2, shares, row["games"], number)
    axes.set(
        xlabel="turns, of all heroes together", ylabel=f"share of games, in steps of {width} turns"
    )
    axes.set_ylim(bottom=0)
    style.as_percent(axes.yaxis)
    style.add_legend(axes, handles, [each.name for each in shown])
    return chart


def _band(axes: Axes, places: np.ndarray, shares: np.ndarray, games: int, number: int) -> None:
    low, high = np.transpose([wilson(min(share, 1) * games, games) for share in shares])
    axes.fill_between(places, low, high, color=style.look(number)["color"], alpha=0.2, linewidth=0)


def course(shown: Sequence[Featured]) -> Chart:
    chart, panels = style.new_chart("Lives and pile, in the games still going", 4.8, 2, sharex=True)
    for axes, key, label in zip(
        panels, ("lives", "pile"), ("the team's mean lives", "mean cards in the pile"), strict=True
    ):
        for number, (_, row, detail) in enumerate(shown):
            turns = sum(
                games >= LEAST_SHARE_RUNNING * row["games"] for games in detail["course"]["games"]
            )
            axes.plot(range(1, turns + 1), detail["course"][key][:turns], **style.look(number))
        axes.set_ylabel(label)
        axes.set_ylim(bottom=0)
    panels[1].set_xlabel("turn")
    style.add_legend(panels[0], list(panels[0].lines), [each.name for each in shown])
    return chart


def margins(shown: Sequence[Featured]) -> Chart:
    chart, panels = style.new_chart("How close the wins are", 4.8, 2)
    labels = {
        "wins_by_lives": "lives left, bandages in hand included",
        "wins_by_pile": "cards left in the pile",
    }
    for axes, (key, label) in zip(panels, labels.items(), strict=True):
        for number, (_, row, detail) in enumerate(shown):
            shares = np.array(detail[key]) / max(row["wins"], 1)
            axes.plot(shares, marker=style.MARKERS[number], markersize=3, **style.look(number))
            if row["wins"]:
                _band(axes, np.arange(len(shares)), shares, row["wins"], number)
        capped = any(len(each.detail[key]) == MARGINS for each in shown)
        axes.set(
            xlabel=label + " (the last point includes all above it)" * capped,
            ylabel="share of wins",
        )
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        style.as_percent(axes.yaxis)
    style.add_legend(panels[0], list(panels[0].lines), [each.name for each in shown])
    return chart


def heroes(shown: Sequence[Featured]) -> Chart:
    names = [each.name for each in shown]
    everyone = list(dict.fromkeys(hero for each in shown for hero in each.row["heroes"]))
    chart, panels = style.new_chart(
        "Each hero's part", style.height_for(names, 4) + 0.3, 1, 2, sharey=True
    )
    work = [share_of_work(each.detail) for each in shown]
    dead = [
        {hero: m["turns_dead"] / (m["turns"] or 1) for hero, m in each.detail["heroes"].items()}
        for each in shown
    ]
    for axes, shares, label in zip(
        panels,
        (work, dead),
        ("share of the tokens removed", "share of its turns begun dead"),
        strict=True,
    ):
        handles = _grouped_bars(
            axes, names, [[of.get(hero, 0) for of in shares] for hero in everyone]
        )
        axes.set_xlabel(label)
        axes.xaxis.set_major_locator(MaxNLocator(5))
        style.as_percent(axes.xaxis)
    panels[0].legend(
        handles, everyone, loc="lower left", bbox_to_anchor=(0, 1), ncols=3
    ).set_in_layout(False)
    panels[0].set_title(" \n ")  # room for the legend, which spans both panels
    return chart


def cards(shown: Sequence[Featured]) -> Chart:
    shown = shown[:2]
    names = list(shown[0].detail["cards"])
    chart, panels = style.new_chart(
        "What becomes of the cards", 5.6, 1, len(shown), sharey=True, sharex=True
    )
    chart.rows_shown = len(shown)
    for axes, (name, _, detail) in zip(panels, shown, strict=True):
        series = [[detail["cards"][card][count] for card in names] for count in CARD_COUNTS]
        handles = _grouped_bars(axes, names, series)
        axes.set(title=style.words(name), xlabel="mean a game")
    labels = ["drawn", "played", "played for another", "discarded"]
    panels[-1].legend(handles, labels, loc="upper right", fontsize=8, handlelength=1.2)
    return chart
