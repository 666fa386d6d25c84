"""Charts of win rates, and of differences between them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from nwsim.views import comparison, sensitivity
from nwsim.views.balance import proposal_text
from nwsim.views.charts import style
from nwsim.views.charts.style import Chart
from nwsim.views.labels import Record, base_rows, players_text, short_names
from nwsim.views.wording import percent

MOST_LINES = 100
MOST_PANELS = 4
POINTS = "points of win rate"


def _triple(figures: Record, value: str, scale: float = 1) -> list[float]:
    return [scale * figures[key] for key in ("ci_low", value, "ci_high")]


def _rates_by_players(
    title: str, names: Sequence[str], rows: Sequence[Record]
) -> tuple[Chart, Axes]:
    lines = list(dict.fromkeys(names))
    if len(lines) > MOST_LINES:
        title += f" (the first {MOST_LINES} of {len(lines)})"
        lines = lines[:MOST_LINES]
    counts = sorted({row["players"] for row in rows})
    chart, (axes,) = style.new_chart(title, style.height_for(lines, 1.4 * len(counts)))
    handles = []
    for number, count in enumerate(counts):
        shown = [
            (n, r) for n, r in zip(names, rows, strict=True) if r["players"] == count and n in lines
        ]
        shift = (number - (len(counts) - 1) / 2) * 0.8 / len(counts)
        places = [lines.index(name) + shift for name, _ in shown]
        handles.append(style.dots(axes, places, [_triple(r, "win_rate") for _, r in shown], number))
        for place, (_, row) in zip(places, shown, strict=True):
            text, end = percent(row["win_rate"]), (row["ci_high"], place)
            axes.annotate(text, end, (6, 0), textcoords="offset points", va="center", size=8)
    for line in range(0, len(lines), 2):
        axes.axhspan(line - 0.5, line + 0.5, color="#F5F5F5", zorder=0, linewidth=0)
    style.list_down(axes, lines)
    low, high = axes.get_xlim()
    axes.set_xlim(max(low, -0.01), high + 0.09 * (high - low))
    axes.set_xticks([tick for tick in axes.get_xticks() if max(low, 0) <= tick <= min(high, 1.001)])
    style.as_percent(axes.xaxis)
    axes.set_xlabel("win rate, with its 95% interval")
    style.add_legend(axes, handles, [players_text(count) for count in counts])
    return chart, axes


def win_rates(document: Record) -> Chart:
    rows = base_rows(document)
    return _rates_by_players("How often the team wins", short_names(rows, ["players"]), rows)[0]


def proposals(document: Record) -> Chart:
    named = [("as it is", row) for row in document["unchanged"]]
    for number, each in enumerate(document["candidates"], 1):
        named += [
            (f"{number}. {proposal_text(each).split(' (')[0]}", row) for row in each["results"]
        ]
    names, rows = zip(*named, strict=True)
    chart, axes = _rates_by_players(f"Proposals for {document['policy']} play", names, rows)
    if (target := document["target"]) is not None:
        band = target - document["tolerance"], target + document["tolerance"]
        axes.axvspan(*band, color=style.COLOURS[2], alpha=0.2, linewidth=0)
        axes.set_xlim(
            min(axes.get_xlim()[0], band[0] - 0.02), max(axes.get_xlim()[1], band[1] + 0.02)
        )
        axes.set_xlabel("win rate, with its 95% interval; the band is the target")
    return chart


def _gaps(
    title: str, names: Sequence[str], triples: Sequence[Sequence[float]], label: str
) -> Chart:
    names, triples = names[:MOST_LINES], triples[:MOST_LINES]
    chart, (axes,) = style.new_chart(title, style.height_for(names))
    axes.axvline(0, color=style.GREY, linewidth=1)
    style.dots(axes, range(len(names)), triples)
    style.list_down(axes, names)
    axes.set_xlabel(label)
    return chart


def differences(document: Record) -> Chart:
    by = document["by"]
    pairs = sorted(
        document["differences"], key=lambda pair: (pair["baseline_row"], -pair["difference"])
    )
    context = comparison.contexts(document, by)
    sides = [comparison.sides(document, pair, by) for pair in pairs]
    names = [f"{context[pair['row']]}: {one}" for pair, (one, _) in zip(pairs, sides, strict=True)]
    triples = [_triple(pair, "difference", 100) for pair in pairs]
    label = f"{POINTS}; the 95% intervals hold together"
    return _gaps(f"The difference from {sides[0][1]}", names, triples, label)


def conclusions(document: Record) -> Chart:
    found = document["conclusions"]
    names = [f"{sensitivity.claim_text(document, each)} ({each['share']:.0%})" for each in found]
    triples = [[100 * each[key] for key in ("low", "median", "high")] for each in found]
    title = "Which conclusions hold, and on what share of plausible boxes"
    return _gaps(title, names, triples, f"{POINTS}: the median box, and 9 in 10 boxes")


def components(document: Record) -> Chart:
    names = [sensitivity.component_name(each["component"]) for each in document["components"]]
    chart, (axes,) = style.new_chart("Which guess to check first", style.height_for(names))
    spreads = [100 * each["spread"] for each in document["components"]]
    axes.bar_label(
        axes.barh(range(len(names)), spreads, 0.6, **style.fill(0)), fmt="%.1f", padding=3, size=8
    )
    style.list_down(axes, names)
    axes.set_xlabel(f"standard deviation that it causes, in {POINTS}")
    return chart


def tornado(document: Record) -> Chart:
    keys, bases = sensitivity.by_weight(document), short_names(base_rows(document))[:MOST_PANELS]
    names = [sensitivity.change_name(document, key) for key in keys]
    chart, panels = style.new_chart(
        "What one small change is worth",
        style.height_for(names) + 0.5,
        1,
        len(bases),
        sharey=True,
        sharex=True,
    )
    changes = {"more": "one more", "fewer": "one fewer", "flipped": "reading flipped"}
    for base, (axes, name) in enumerate(zip(panels, bases, strict=True)):
        found, handles = sensitivity.of_base(document, base), []
        for number, (change, shift) in enumerate(zip(changes, (-0.2, 0.2, 0), strict=True)):
            shown = [
                (n + shift, found[k, change]) for n, k in enumerate(keys) if (k, change) in found
            ]
            low, value, high = np.reshape(
                [_triple(f, "difference", 100) for _, f in shown], (-1, 3)
            ).T
            bars = axes.barh(
                [place for place, _ in shown], value, 0.4, xerr=[value - low, high - value],
                error_kw={"linewidth": 0.7, "ecolor": "black"}, **style.fill(number),
            )  # fmt: skip
            handles.append(bars)
        axes.axvline(0, color=style.GREY, linewidth=1)
        style.list_down(axes, names)
        axes.set_title(style.words(name, 60 // len(bases)))
        axes.set_xlabel(POINTS)
    panels[-1].legend(handles, changes.values(), loc="best", fontsize=8, handlelength=1.2)
    return chart
