"""How games go, beyond the win rate: in sentences, tables and charts."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nwsim.engine.watching import MARGINS
from nwsim.language import counted, msg, number, tr
from nwsim.stats import wilson
from nwsim.studies.rows import length_quantile, loss_causes, share_of_work
from nwsim.studies.summary import Detail, RowFigures
from nwsim.views import charts
from nwsim.views.experience import endings_table, experience
from nwsim.views.rows import short_names
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import card_text, heading_for, own_text, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from nwsim.views.figure import Chart

CLOSE_WIN = msg(
    "A win is close if one life was left, bandages in hand included, or the pile was empty."
)
CAUSES = {
    "miss": msg("all dead, by a miss"),
    "skull": msg("all dead, by a skull"),
    "ability": msg("all dead, by an ability"),
    "pile": msg("out of cards"),
    "no lives": msg("no lives to start with"),
    "stalled": msg("stalled (no loss)"),
}
USUAL_CAUSES = ("miss", "skull", "pile")
LEAST_SHARE_RUNNING = 0.02  # the means of the few longest games are mostly noise


def course_sentence(row: RowFigures, detail: Detail) -> str:
    causes = loss_causes(row, detail)
    if causes["no lives"]:
        return tr("every game is lost at the set-up, since the heroes start with no lives.")
    short, middle, long = (length_quantile(detail, share) for share in (0.1, 0.5, 0.9))
    text = tr(
        "a typical game takes {turns}, and 8 in 10 take {short} to {long}.",
        turns=counted(middle, "turn", "turns"),
        short=short,
        long=long,
    )
    if row.games == 1:
        text = tr("the one game took {turns}.", turns=counted(middle, "turn", "turns"))
    if row.wins:
        text += tr(
            " {close_wins} of the wins are close.",
            close_wins=percent(detail.close_wins / row.wins, 0),
        )
    del causes["stalled"]
    if lost := sum(causes.values()):
        wording = msg(
            " Of the losses, {miss} end on a miss, {skull} on a skull and {pile} on an empty pile."
        )
        if causes["ability"]:
            wording = msg(
                " Of the losses, {miss} end on a miss, {skull} on a skull, {ability} on an "
                "ability and {pile} on an empty pile."
            )
        text += tr(wording, **{cause: percent(n / lost, 0) for cause, n in causes.items()})
    return text


def details_sheet(rows: Sequence[RowFigures], details: Sequence[Detail]) -> Sheet:
    names = short_names(rows)
    sheet: list[Part] = []
    for detail in details:
        shares = share_of_work(detail)
        heroes = [
            {
                tr("hero"): own_text(hero),
                **_cells(means),
                tr("share of work"): percent(shares[hero], 0),
            }
            for hero, means in detail.heroes.items()
        ]
        sentence = course_sentence(rows[detail.row], detail)
        sheet += ["", f"{names[detail.row]}: {sentence}", *endings_table(rows[detail.row])]
        sheet.append(Table(heroes, 1))
        if drawn := {card: means for card, means in detail.cards.items() if means["drawn"]}:
            sheet.append(
                Table([{tr("card"): card_text(card), **_cells(drawn[card])} for card in drawn], 1)
            )
    return [
        *sheet,
        Footnote(
            tr(
                "The figures of heroes and cards are means a game. {close_win}",
                close_win=tr(CLOSE_WIN),
            )
        ),
    ]


def _cells(means: Mapping[str, float]) -> dict[str, str]:
    return {heading_for(name): number(mean, ".2f") for name, mean in means.items()}


class Featured(NamedTuple):
    name: str
    row: RowFigures
    detail: Detail


def _grouped_bars(axes: Axes, names: Sequence[str], series: Sequence[Sequence[float]]) -> list[Any]:
    height = 0.8 / len(series)
    handles: list[Any] = [
        axes.barh(
            np.arange(len(names)) - 0.4 + (n + 0.5) * height, values, height, **charts.fill(n)
        )
        for n, values in enumerate(series)
    ]
    charts.list_down(axes, names)
    return handles


def losses(shown: Sequence[Featured]) -> Chart:
    names, endings = [each.name for each in shown], [loss_causes(row, d) for _, row, d in shown]
    causes = [
        cause for cause in endings[0] if cause in USUAL_CAUSES or any(e[cause] for e in endings)
    ]
    counts = [[each[cause] for cause in causes] for each in endings]
    chart, (axes,) = charts.new_chart(tr("How games are lost"), charts.height_for(names, 4) + 0.3)
    handles = []
    for series in range(len(causes)):
        pairs = [(line[series], each.row.games) for line, each in zip(counts, shown, strict=True)]
        triples = [(wilson(*pair)[0], pair[0] / pair[1], wilson(*pair)[1]) for pair in pairs]
        places = np.arange(len(names)) + (series - (len(causes) - 1) / 2) * 0.88 / max(
            len(causes), 4
        )
        axes.barh(
            places, [rate for _, rate, _ in triples], 0.2, color=charts.COLOURS[series], alpha=0.25
        )
        handles.append(charts.dots(axes, places.tolist(), triples, series))
    charts.list_down(axes, names)
    charts.as_percent(axes.xaxis)
    axes.set_xlabel(tr("share of all games, with its 95% interval"))
    charts.add_legend(axes, handles, [tr(CAUSES[cause]) for cause in causes])
    return chart


def lengths(shown: Sequence[Featured]) -> Chart:
    chart, (axes,) = charts.new_chart(tr("How long a game takes"), 3.3)
    longest = max(length_quantile(each.detail, 0.998) for each in shown) + 1
    rounds = math.lcm(6, *(len(each.row.heroes) for each in shown))  # whole ones, for every party
    width, handles = rounds * math.ceil(longest / (40 * rounds)), []
    edges = np.arange(0, longest + 2 * width, width)
    for series, (_, row, detail) in enumerate(shown):
        played = np.sum(list(detail.lengths.values()), axis=0)
        shares = np.histogram(np.arange(len(played)), edges, weights=played)[0] / row.games
        handles += axes.plot(edges[:-1] + width / 2, shares, **charts.look(series))
        _band(axes, edges[:-1] + width / 2, shares, row.games, series)
    axes.set(
        xlabel=tr("turns, of all heroes together"),
        ylabel=tr("share of games, in steps of {width} turns", width=width),
    )
    axes.set_ylim(bottom=0)
    charts.as_percent(axes.yaxis)
    charts.add_legend(axes, handles, [each.name for each in shown])
    return chart


def _band(axes: Axes, places: np.ndarray, shares: np.ndarray, games: int, series: int) -> None:
    low, high = np.transpose([wilson(min(share, 1) * games, games) for share in shares])
    axes.fill_between(places, low, high, color=charts.look(series)["color"], alpha=0.2, linewidth=0)


def course(shown: Sequence[Featured]) -> Chart:
    chart, panels = charts.new_chart(
        tr("Lives and pile, in the games still going"), 6.0, 3, sharex=True
    )
    for series, (_, row, detail) in enumerate(shown):
        turns = sum(games >= LEAST_SHARE_RUNNING * row.games for games in detail.course.games)
        course = detail.course
        lines = np.divide(course.games, row.games), course.lives, course.pile
        for axes, means in zip(panels, lines, strict=True):
            axes.plot(range(1, turns + 1), means[:turns], **charts.look(series))
    labels = tr("games still going"), tr("mean lives in those"), tr("mean pile in those")
    for axes, label in zip(panels, labels, strict=True):
        axes.set_ylabel(label)
        axes.set_ylim(bottom=0)
    charts.as_percent(panels[0].yaxis)
    panels[-1].set_xlabel(tr("turn. The mean lives can rise as the weakest teams drop out."))
    charts.add_legend(panels[0], list(panels[0].lines), [each.name for each in shown])
    return chart


def margins(shown: Sequence[Featured]) -> Chart:
    chart, panels = charts.new_chart(tr("How close the wins are"), 4.8, 2)
    wins = {
        tr("lives left, bandages in hand included"): [each.detail.wins_by_lives for each in shown],
        tr("cards left in the pile"): [each.detail.wins_by_pile for each in shown],
    }
    for axes, (label, counts) in zip(panels, wins.items(), strict=True):
        for series, (_, row, _) in enumerate(shown):
            shares = np.array(counts[series]) / max(row.wins, 1)
            axes.plot(shares, marker=charts.MARKERS[series], markersize=3, **charts.look(series))
            if row.wins:
                _band(axes, np.arange(len(shares)), shares, row.wins, series)
        if MARGINS in map(len, counts):
            label += tr(" (the last point includes all above it)")
        axes.set(xlabel=label, ylabel=tr("share of wins"))
        axes.set_ylim(bottom=0)
        axes.locator_params("x", integer=True)
        charts.as_percent(axes.yaxis)
    charts.add_legend(panels[0], list(panels[0].lines), [each.name for each in shown])
    return chart


def heroes(shown: Sequence[Featured]) -> Chart:
    names = [each.name for each in shown]
    everyone = list(dict.fromkeys(hero for each in shown for hero in each.row.heroes))
    chart, panels = charts.new_chart(
        tr("Each hero's part"), charts.height_for(names, 4) + 0.3, 1, 2, sharey=True
    )
    work = [share_of_work(each.detail) for each in shown]
    dead = [
        {hero: m["turns_dead"] / (m["turns"] or 1) for hero, m in each.detail.heroes.items()}
        for each in shown
    ]
    for axes, shares, label in zip(
        panels,
        (work, dead),
        (tr("share of the tokens removed"), tr("share of its turns begun dead")),
        strict=True,
    ):
        handles = _grouped_bars(
            axes, names, [[of.get(hero, 0) for of in shares] for hero in everyone]
        )
        axes.set_xlabel(label)
        axes.locator_params("x", nbins=5)
        charts.as_percent(axes.xaxis)
    panels[0].legend(
        handles,
        [charts.words(own_text(hero), 16, 1) for hero in everyone],
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=4,
    ).set_in_layout(False)
    panels[0].set_title(" \n ")  # room for the legend, which spans both panels
    return chart


def cards(shown: Sequence[Featured]) -> Chart:
    shown = shown[:2]
    names = list(dict.fromkeys(card for each in shown for card in each.detail.cards))
    counts = list(shown[0].detail.cards[names[0]])
    chart, panels = charts.new_chart(
        tr("What becomes of the cards"),
        0.8 + 0.4 * len(names),
        1,
        len(shown),
        sharey=True,
        sharex=True,
    )
    chart.rows_shown = [each.row for each in shown]
    for axes, (name, _, detail) in zip(panels, shown, strict=True):
        series = [[detail.cards.get(card, {}).get(count, 0) for card in names] for count in counts]
        handles = _grouped_bars(axes, [*map(card_text, names)], series)
        axes.set(title=charts.words(name), xlabel=tr("mean a game"))
    labels = [
        tr("played for another") if count == "shared" else heading_for(count) for count in counts
    ]
    panels[-1].legend(handles, labels, loc="upper right", fontsize=8, handlelength=1.2)
    return chart


def charts_for(shown: Sequence[Featured]) -> list[Callable[[Sequence[Featured]], Chart]]:
    """Those that have something to show. Each goes by its name."""
    has_turns = any(each.detail.course.games for each in shown)
    has_content = {
        losses: any(each.row.wins < each.row.games for each in shown),
        experience: has_turns and any(each.detail.distributions for each in shown),
        lengths: has_turns,
        course: has_turns,
        margins: any(each.row.wins for each in shown),
        heroes: has_turns,
        cards: any(means["drawn"] for each in shown[:2] for means in each.detail.cards.values()),
    }
    return [chart for chart in has_content if has_content[chart]]
