"""What games are like, in tables, sentences and a chart."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.language import counted, msg, number, tr
from nwsim.studies.experience import MEASURES, all_games, whole_quantile
from nwsim.studies.summary import Detail, Figures, Pace, RowFigures, Spread
from nwsim.views import charts
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import percent

if TYPE_CHECKING:
    from nwsim.views.course import Featured
    from nwsim.views.figure import Chart

LONG_DEAD = 10  # own turns
MOST_BARS = 30
HEADINGS = {
    "minutes": msg("minutes"),
    "fights": msg("fights"),
    "dead_spell": msg("dead spell"),
    "quiet_spell": msg("quiet spell"),
}
DEAD_SPELL = msg("The dead spell is the most turns of its own in a row that a hero began dead.")
QUIET_SPELL = msg("The quiet spell is the most turns in a row without a fight.")


def pace_note(paces: Iterable[Pace | None]) -> str:
    known = {(pace.turn_seconds, pace.fight_seconds, pace.assumed) for pace in paces if pace}
    is_assumed = any(assumed for _, _, assumed in known)
    if len({seconds[:2] for seconds in known}) > 1:
        if is_assumed:
            return tr("Minutes rest on an assumed pace, which differs by row.")
        return tr("Minutes rest on the pace that each row's box gives.")
    turn, fight, _ = min(known)
    if is_assumed:
        return tr(
            "Minutes rest on an assumed pace: {turn} seconds a turn and {fight} more a fight.",
            turn=turn,
            fight=fight,
        )
    return tr(
        "Minutes rest on the box's pace: {turn} seconds a turn and {fight} more a fight.",
        turn=turn,
        fight=fight,
    )


def experience_notes(rows: Sequence[RowFigures]) -> Sheet:
    if not any(row.experience for row in rows):
        return []
    notes = *map(tr, (TYPICAL, DEAD_SPELL, QUIET_SPELL)), pace_note(row.pace for row in rows)
    return [Footnote(" ".join(notes))]


def pace_notes(paces: Sequence[Pace | None]) -> Sheet:
    """For what shows only the minutes and the dead spell."""
    return [Footnote(f"{tr(DEAD_SPELL)} {pace_note(paces)}")] if paces else []


def spreads_of(row: RowFigures) -> dict[str, Spread]:
    return {tr(HEADINGS[n]): getattr(row.experience, n) for n in MEASURES if row.experience}


def typical(figures: Figures | None) -> str:
    """The median, and what 9 games in 10 stay within."""
    return "-" if figures is None else f"{figures.median:.0f} ({figures.p90:.0f})"


TYPICAL = msg(
    "Of a pair such as 40 (60), the first is the median, and 9 games in 10 stay within the second."
)


def experience_table(rows: Sequence[RowFigures], names: Sequence[str]) -> Sheet:
    """A line for each row."""
    lines = [
        {" ": name} | {heading: typical(spread) for heading, spread in spreads_of(row).items()}
        for name, row in zip(names, rows, strict=True)
        if row.experience
    ]
    return [tr("What a game is like:"), Table(lines, 1)] if lines else []


def endings_table(row: RowFigures) -> Sheet:
    """One row's wins and losses apart."""
    lines = [
        {tr("a game"): heading, tr("mean"): number(spread.mean, ".1f")}
        | {tr("all games"): typical(spread)}
        | {tr("if won"): typical(spread.wins), tr("if lost"): typical(spread.losses)}
        for heading, spread in spreads_of(row).items()
    ]
    return [Table(lines, 1)] if lines else []


def experience_sentence(detail: Detail) -> str:
    spreads = detail.distributions
    minutes, most = (whole_quantile(spreads, "minutes", share) for share in (0.5, 0.9))
    fights = counted(whole_quantile(spreads, "fights", 0.5), "fight", "fights")
    quiet = counted(whole_quantile(spreads, "quiet_spell", 0.5), "turn", "turns")
    dead = all_games(spreads["dead_spell"])
    long_dead = percent(dead[LONG_DEAD:].sum() / dead.sum(), 0)
    return tr(
        "a typical game takes {minutes}, and 9 in 10 take at most {most}. It has "
        "{fights}, and goes up to {quiet} without one. In {share} of the games a "
        "hero lies dead for {turns} or more of its own turns in a row.",
        minutes=counted(minutes, "minute", "minutes"),
        most=most,
        fights=fights,
        quiet=quiet,
        share=long_dead,
        turns=LONG_DEAD,
    )


def experience(shown: Sequence[Featured]) -> Chart:
    shown = [each for each in shown if each.detail.distributions]
    chart, panels = charts.new_chart(
        tr("What a game is like"), 0.9 + 1.25 * len(shown), len(shown), len(MEASURES), sharex="col"
    )
    for column, name in enumerate(MEASURES):
        longest = max(whole_quantile(each.detail.distributions, name, 0.99) for each in shown) + 1
        step = math.ceil(longest / MOST_BARS)
        step += step % 2 if step > 1 and name != "minutes" else 0
        edges = np.arange(0, longest + step, step)
        for axes, (label, row, detail) in zip(panels[column :: len(MEASURES)], shown, strict=True):
            counts, below = detail.distributions[name], np.zeros(len(edges) - 1)
            handles: list[Any] = []
            for index, games in enumerate((counts.wins, counts.losses)):
                shares = np.histogram(range(len(games)), edges - 0.5, weights=games)[0] / row.games
                style = charts.fill(index)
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
        panels[column - len(MEASURES)].set_xlabel(tr(HEADINGS[name]))
    chart.legend(handles, [tr("wins"), tr("losses")], loc="upper right", ncols=2)
    chart.rows_shown = [each.row for each in shown]
    chart.note = pace_note(each.detail.pace for each in shown)
    return chart
