"""What games are like, in tables, sentences and a chart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.studies.experience import MEASURES, all_games, whole_quantile
from nwsim.studies.summary import Detail, Figures, Pace, RowFigures, Spread
from nwsim.views import charts
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import counted, percent

if TYPE_CHECKING:
    from nwsim.views.course_charts import Featured
    from nwsim.views.figure import Chart

LONG_DEAD = 10  # own turns
MOST_BARS = 30
HEADINGS = {
    "minutes": "minutes",
    "fights": "fights",
    "dead_spell": "dead spell",
    "quiet_spell": "quiet spell",
}
SPELLS = (
    "The dead spell is the most turns of its own in a row that a hero began dead. "
    "The quiet spell is the most turns in a row without a fight."
)


def pace_note(paces: Iterable[Pace | None]) -> str:
    known = {(pace.turn_seconds, pace.fight_seconds, pace.assumed) for pace in paces if pace}
    is_assumed = any(assumed for _, _, assumed in known)
    if len({seconds[:2] for seconds in known}) > 1:
        if is_assumed:
            return "Minutes rest on an assumed pace, which differs by row."
        return "Minutes rest on the pace that each row's box gives."
    turn, fight, _ = min(known)
    if is_assumed:
        return f"Minutes rest on an assumed pace: {turn} seconds a turn and {fight} more a fight."
    return f"Minutes rest on the box's pace: {turn} seconds a turn and {fight} more a fight."


def experience_notes(rows: Sequence[RowFigures]) -> Sheet:
    if not any(row.experience for row in rows):
        return []
    return [Footnote(f"{TYPICAL} {SPELLS} {pace_note(row.pace for row in rows)}")]


def spreads_of(row: RowFigures) -> dict[str, Spread]:
    return {HEADINGS[n]: getattr(row.experience, n) for n in MEASURES if row.experience}


def typical(figures: Figures | None) -> str:
    """The median, and what 9 games in 10 stay within."""
    return "-" if figures is None else f"{figures.median:.0f} ({figures.p90:.0f})"


TYPICAL = (
    "Of a pair such as 40 (60), the first is the median, and 9 games in 10 stay within the second."
)


def experience_table(rows: Sequence[RowFigures], names: Sequence[str]) -> Sheet:
    """A line for each row."""
    lines = [
        {" ": name} | {heading: typical(spread) for heading, spread in spreads_of(row).items()}
        for name, row in zip(names, rows, strict=True)
        if row.experience
    ]
    return ["What a game is like:", Table(lines, 1)] if lines else []


def endings_table(row: RowFigures) -> Sheet:
    """One row's wins and losses apart."""
    lines = [
        {"a game": heading, "mean": f"{spread.mean:.1f}"}
        | {"all games": typical(spread)}
        | {"if won": typical(spread.wins), "if lost": typical(spread.losses)}
        for heading, spread in spreads_of(row).items()
    ]
    return [Table(lines, 1)] if lines else []


def experience_sentence(detail: Detail) -> str:
    spreads = detail.distributions
    minutes, most = (whole_quantile(spreads, "minutes", share) for share in (0.5, 0.9))
    fights = counted(whole_quantile(spreads, "fights", 0.5), "fight")
    quiet = counted(whole_quantile(spreads, "quiet_spell", 0.5), "turn")
    dead = all_games(spreads["dead_spell"])
    long_dead = percent(dead[LONG_DEAD:].sum() / dead.sum(), 0)
    return (
        f"a typical game takes {counted(minutes, 'minute')}, and 9 in 10 take at most {most}. "
        f"It has {fights}, and goes up to {quiet} without one. In {long_dead} of the games a "
        f"hero lies dead for {LONG_DEAD} or more of its own turns in a row."
    )


def experience(shown: Sequence[Featured]) -> Chart:
    shown = [each for each in shown if each.detail.distributions]
    chart, panels = charts.new_chart(
        "What a game is like", 0.9 + 1.25 * len(shown), len(shown), len(MEASURES), sharex="col"
    )
    for column, name in enumerate(MEASURES):
        longest = max(whole_quantile(each.detail.distributions, name, 0.99) for each in shown) + 1
        step = math.ceil(longest / MOST_BARS)
        step += step % 2 if step > 1 and name != "minutes" else 0
        edges = np.arange(0, longest + step, step)
        for axes, (label, row, detail) in zip(panels[column :: len(MEASURES)], shown, strict=True):
            counts, below = detail.distributions[name], np.zeros(len(edges) - 1)
            handles: list[Any] = []
            for number, games in enumerate((counts.wins, counts.losses)):
                shares = np.histogram(range(len(games)), edges - 0.5, weights=games)[0] / row.games
                style = charts.fill(number)
                handles.append(
                    axes.bar(edges[:-1] - 0.5, shares, step, below, align="edge", **style)
                )
                below = below + shares
            axes.set_yticks([])
            axes.spines["left"].set_visible(False)
            axes.locator_params("x", nbins=4, integer=True)
            axes.tick_params(labelbottom=True, labelsize=8)
            if column == 0:
                axes.set_title(charts.words(label, 70, 1), loc="left", size=9).set_in_layout(False)
                panels[panels.index(axes) + 1].set_title(" ", size=9)  # room for that title
        panels[column - len(MEASURES)].set_xlabel(HEADINGS[name])
    chart.legend(handles, ["wins", "losses"], loc="upper right", ncols=2)
    chart.rows_shown = [each.row for each in shown]
    chart.note = pace_note(each.detail.pace for each in shown)
    return chart
