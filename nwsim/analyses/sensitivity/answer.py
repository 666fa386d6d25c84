"""What each small change is worth."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nwsim.analyses.answers import Answer, Charts, Impossible, impossible_lines
from nwsim.studies.summary import Labels, RowFigures
from nwsim.views import charts
from nwsim.views.rows import short_names, win_rate_table
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import points_with_interval

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

MOST_PANELS = 4
# For each change: its name in a legend, and where its bar lies on the line of its key.
_BARS = {"more": ("one more", -0.2), "fewer": ("one fewer", 0.2), "flipped": ("reading flipped", 0)}


def piece_name(key: str) -> str:
    table, _, name = key.partition(".")
    return {"cards": f"{name} card", "tokens": f"{name} token", "rules": "life"}.get(table, name)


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

    def tables(self, language: str = "en") -> Sheet:
        pieces: dict[str, dict[str, str]] = {}
        readings: dict[str, dict[str, str]] = {}
        for number, name in enumerate(short_names(self.main_rows())):
            found = self._of_base(number)
            for key in self._keys_by_weight():
                if key.startswith("readings."):
                    line = readings.setdefault(key, {"reading": self._name(key)})
                    line[name] = _cell(found.get((key, "flipped")))
                    continue
                line = pieces.setdefault(key, {"piece": piece_name(key)})
                line[f"{name} +1"] = _cell(found.get((key, "more")))
                line[f"{name} -1"] = _cell(found.get((key, "fewer")))
        return [
            *win_rate_table(self.box, self.main_rows()),
            "The worth of each change in points of win rate, with its own 95% interval:",
            Table([*pieces.values()], 1),
            Table([*readings.values()], 1),
            *impossible_lines(self.impossible),
            Footnote("A token is swapped with a common one, and max_lives moves with lives."),
        ]

    def findings(self) -> list[str]:
        sentences = super().findings()
        for number, name in enumerate(short_names(self.main_rows())):
            ranked = sorted(self._of_base(number).values(), key=lambda each: -abs(each.difference))
            for kind, is_reading in (("piece", False), ("reading", True)):
                top = next(each for each in ranked if (each.change == "flipped") == is_reading)
                change = self._name(top.key)
                if not is_reading:
                    change = f"one {change} {top.change}"
                figures = points_with_interval(top.difference, top.ci_low, top.ci_high)
                sentences.append(f"{name}: the {kind} that matters most is {change}, {figures}.")
        return sentences

    def own_charts(self) -> Charts:
        return {"tornado": self._chart}

    def _name(self, key: str) -> str:
        """A piece, or a reading with the side that it was flipped to."""
        if not key.startswith("readings."):
            return piece_name(key)
        sides = {each.set[key] for each in self.sensitivities if each.key == key}
        if len(sides) > 1:
            return f"{piece_name(key)} flipped"
        return f"{piece_name(key)} {'on' if True in sides else 'off'}"

    def _keys_by_weight(self) -> list[str]:
        weights: dict[str, float] = {}
        for each in self.sensitivities:
            weights[each.key] = max(weights.get(each.key, 0.0), abs(each.difference))
        return sorted(weights, key=lambda key: -weights[key])

    def _of_base(self, number: int) -> dict[tuple[str, str], Worth]:
        found = (each for each in self.sensitivities if each.baseline_row == number)
        return {(each.key, each.change): each for each in found}

    def _chart(self) -> Chart:
        keys, bases = self._keys_by_weight(), short_names(self.main_rows())[:MOST_PANELS]
        names = [self._name(key) for key in keys]
        height, title = charts.height_for(names) + 0.5, "What one small change is worth"
        chart, panels = charts.new_chart(title, height, 1, len(bases), sharey=True, sharex=True)
        for base, (axes, name) in enumerate(zip(panels, bases, strict=True)):
            found, handles = self._of_base(base), []
            for number, (change, (_, shift)) in enumerate(_BARS.items()):
                shown = {n: found[k, change] for n, k in enumerate(keys) if (k, change) in found}
                triples = [(each.ci_low, each.difference, each.ci_high) for each in shown.values()]
                low, value, high = 100 * np.reshape(triples, (-1, 3)).T
                bars = axes.barh(
                    [line + shift for line in shown],
                    value,
                    0.4,
                    xerr=[value - low, high - value],
                    error_kw={"linewidth": 0.7, "ecolor": "black"},
                    **charts.fill(number),
                )
                handles.append(bars)
            axes.axvline(0, color=charts.GREY, linewidth=1)
            charts.list_down(axes, names)
            axes.set(title=charts.words(name, 60 // len(bases)), xlabel=charts.POINTS)
        labels = [label for label, _ in _BARS.values()]
        panels[-1].legend(handles, labels, loc="best", fontsize=8, handlelength=1.2)
        return chart


def _cell(worth: Worth | None) -> str:
    if worth is None:
        return "-"
    return f"{100 * worth.difference:+.1f} ±{50 * (worth.ci_high - worth.ci_low):.1f}"
