"""What each small change is worth."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nwsim.analyses.answers import Answer, Charts, Impossible, impossible_lines
from nwsim.box.spelling import word
from nwsim.language import msg, number, plural, tr
from nwsim.studies.summary import Labels, RowFigures
from nwsim.views import charts
from nwsim.views.rows import short_names, win_rate_table
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import points_with_interval

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

MOST_PANELS = 4
# For each change: its name in a legend, and where its bar lies on the line of its key.
_BARS = {
    "more": (msg("one more"), -0.2),
    "fewer": (msg("one fewer"), 0.2),
    "flipped": (msg("reading flipped"), 0),
}


def piece_name(key: str) -> str:
    table, _, name = key.partition(".")
    return {
        "cards": tr("{kind} card", kind=word(name)),
        "tokens": tr("{kind} token", kind=word(name)),
        "rules": plural(1, "life", "lives"),
    }.get(table, name)


class Worth(Labels):
    key: str
    change: str  # "more", "fewer" or "flipped"
    games: int
    difference: float
    ci_low: float
    ci_high: float
    baseline_row: int


class Sensitivity(Answer):
    sensitivities: list[Worth]
    impossible: list[Impossible]
    base_row_count: int

    def main_rows(self) -> list[RowFigures]:
        return self.rows[: self.base_row_count]

    def tables(self) -> Sheet:
        pieces: dict[str, dict[str, str]] = {}
        readings: dict[str, dict[str, str]] = {}
        for index, name in enumerate(short_names(self.main_rows())):
            found = self._of_base(index)
            for key in self._keys_by_weight():
                if key.startswith("readings."):
                    line = readings.setdefault(
                        key, {plural(1, "reading", "readings"): self._name(key)}
                    )
                    line[name] = _cell(found.get((key, "flipped")))
                    continue
                line = pieces.setdefault(key, {tr("piece"): piece_name(key)})
                line[f"{name} +1"] = _cell(found.get((key, "more")))
                line[f"{name} -1"] = _cell(found.get((key, "fewer")))
        return [
            *win_rate_table(self.box, self.main_rows()),
            tr("The worth of each change in points of win rate, with its own 95% interval:"),
            Table([*pieces.values()], 1),
            Table([*readings.values()], 1),
            *impossible_lines(self, self.impossible),
            Footnote(tr("A token is swapped with a common one, and max_lives moves with lives.")),
        ]

    def findings(self) -> list[str]:
        sentences = super().findings()
        for index, name in enumerate(short_names(self.main_rows())):
            ranked = sorted(self._of_base(index).values(), key=lambda each: -abs(each.difference))
            piece = next(each for each in ranked if each.change != "flipped")
            reading = next(each for each in ranked if each.change == "flipped")
            kind = piece_name(piece.key)
            change = (
                tr("one {kind} more", kind=kind)
                if piece.change == "more"
                else tr("one {kind} fewer", kind=kind)
            )
            worth = points_with_interval(piece.difference, piece.ci_low, piece.ci_high)
            sentences.append(
                tr(
                    "{name}: the piece that matters most is {change}, {worth}.",
                    name=name,
                    change=change,
                    worth=worth,
                )
            )
            change = self._name(reading.key)
            worth = points_with_interval(reading.difference, reading.ci_low, reading.ci_high)
            sentences.append(
                tr(
                    "{name}: the reading that matters most is {change}, {worth}.",
                    name=name,
                    change=change,
                    worth=worth,
                )
            )
        return sentences

    def own_charts(self) -> Charts:
        return {"tornado": self._chart}

    def _name(self, key: str) -> str:
        """A piece, or a reading with the side that it was flipped to."""
        if not key.startswith("readings."):
            return piece_name(key)
        sides = {each.set[key] for each in self.sensitivities if each.key == key}
        if len(sides) > 1:
            return tr("{piece_name} flipped", piece_name=piece_name(key))
        return (
            tr("{piece_name} on", piece_name=piece_name(key))
            if True in sides
            else tr("{piece_name} off", piece_name=piece_name(key))
        )

    def _keys_by_weight(self) -> list[str]:
        weights: dict[str, float] = {}
        for each in self.sensitivities:
            weights[each.key] = max(weights.get(each.key, 0.0), abs(each.difference))
        return sorted(weights, key=lambda key: -weights[key])

    def _of_base(self, index: int) -> dict[tuple[str, str], Worth]:
        found = (each for each in self.sensitivities if each.baseline_row == index)
        return {(each.key, each.change): each for each in found}

    def _chart(self) -> Chart:
        keys, bases = self._keys_by_weight(), short_names(self.main_rows())[:MOST_PANELS]
        names = [self._name(key) for key in keys]
        height, title = charts.height_for(names) + 0.5, tr("What one small change is worth")
        chart, panels = charts.new_chart(title, height, 1, len(bases), sharey=True, sharex=True)
        for base, (axes, name) in enumerate(zip(panels, bases, strict=True)):
            found, handles = self._of_base(base), []
            for index, (change, (_, shift)) in enumerate(_BARS.items()):
                shown = {n: found[k, change] for n, k in enumerate(keys) if (k, change) in found}
                triples = [(each.ci_low, each.difference, each.ci_high) for each in shown.values()]
                low, value, high = 100 * np.reshape(triples, (-1, 3)).T
                bars = axes.barh(
                    [line + shift for line in shown],
                    value,
                    0.4,
                    xerr=[value - low, high - value],
                    error_kw={"linewidth": 0.7, "ecolor": "black"},
                    **charts.fill(index),
                )
                handles.append(bars)
            axes.axvline(0, color=charts.GREY, linewidth=1)
            charts.list_down(axes, names)
            axes.set(title=charts.words(name, 60 // len(bases)), xlabel=tr(charts.POINTS))
        labels = [tr(label) for label, _ in _BARS.values()]
        panels[-1].legend(handles, labels, loc="best", fontsize=8, handlelength=1.2)
        return chart


def _cell(worth: Worth | None) -> str:
    if worth is None:
        return "-"
    half = 50 * (worth.ci_high - worth.ci_low)
    return f"{number(100 * worth.difference, '+.1f')} ±{number(half, '.1f')}"
