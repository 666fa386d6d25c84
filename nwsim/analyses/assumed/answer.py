"""Which conclusions survive the guesses, and which guess matters most."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.analyses.answers import Answer, Charts
from nwsim.analyses.differences import contexts, side_text
from nwsim.analyses.sensitivity.answer import piece_name
from nwsim.errors import Option
from nwsim.studies.summary import Data, Labels
from nwsim.views import charts
from nwsim.views.glossary import key_in_words
from nwsim.views.rows import short_names
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import listing

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

NEARLY_ALL = 0.9
_VERBS = {"policy": "beats", "variant": "is easier than", "players": "win more often than"}
_COMPONENTS = {
    "tokens": "the split of the tokens",
    "power dice": "the faces of the power dice",
    "rules.step_die": "the faces of the step die",
    "rules.max_lives": "the most lives that a hero can have",
    "board.roads": "the lengths of the roads",
    "board shape": "which places the roads join",
    "board.crossroads": "the shapes of the tiles",
}


class Conclusion(Labels):
    """That this row wins more often than another. The gaps are those on the plausible boxes."""

    by: str
    beats: str
    share: float
    holds: bool
    low: float
    median: float
    high: float
    row: int
    baseline_row: int


class Component(Data):
    component: str
    spread: float

    def name(self) -> str:
        if self.component.startswith("readings."):
            return key_in_words(self.component)
        return _COMPONENTS.get(self.component, f"the number of {piece_name(self.component)}s")


class PlausibleBox(Data):
    set: dict[str, Any]
    win_rates: list[float]  # by row


class Robustness(Answer):
    conclusions: list[Conclusion]
    components: list[Component]
    boxes: list[PlausibleBox]

    def size(self) -> tuple[int, ...]:
        most, total = super().size()
        return most, len(self.boxes), total

    def tables(self, language: str = "en") -> Sheet:
        sheet = [*super().tables(), *self.findings()]
        if self.components:
            lines = [
                {"guess": each.name(), charts.POINTS: f"±{100 * each.spread:.1f}"}
                for each in self.components
            ]
            sheet.append(Table(lines, 1))
        method = (
            f"A conclusion holds if it does on {NEARLY_ALL:.0%} of the boxes. "
            "What counts as a plausible box is itself a guess."
        )
        return [*sheet, Footnote(method)]

    def findings(self) -> list[str]:
        sentences = [self._what_to_check()]
        ranges = np.quantile([box.win_rates for box in self.boxes], [0.05, 0.95], axis=0).T
        for name, (low, high) in zip(short_names(self.rows), ranges, strict=True):
            sentences.append(
                f"{name}: of {len(self.boxes)} plausible boxes, "
                f"the middle 90% give {low:.0%} to {high:.0%}."
            )
        for each in sorted(self.conclusions, key=lambda each: -each.share):
            status = "Holds" if each.holds else "Depends on the box"
            sentences.append(f"{status} ({each.share:.0%} of boxes). {self._claim(each)}.")
        return sentences

    def own_charts(self) -> Charts:
        found: Charts = {"components": self._component_chart} if self.components else {}
        return found | ({"conclusions": self._conclusion_chart} if self.conclusions else {})

    def _what_to_check(self) -> str:
        if not self.components:
            more = Option("boxes")
            return f"These are too few boxes to say which guess matters most: give more {more}."
        first, *others = (each.name() for each in self.components[:3])
        return (
            f"Check {first} first, then {listing(others)}." if others else f"Check {first} first."
        )

    def _claim(self, each: Conclusion) -> str:
        winner, loser = (side_text(self.rows, n, each.by) for n in (each.row, each.baseline_row))
        return f"{contexts(self.rows, each.by)[each.row]}: {winner} {_VERBS[each.by]} {loser}"

    def _conclusion_chart(self) -> Chart:
        return charts.gap_chart(
            "Which conclusions hold, and on what share of plausible boxes",
            [f"{self._claim(each)} ({each.share:.0%})" for each in self.conclusions],
            [(each.low, each.median, each.high) for each in self.conclusions],
            f"{charts.POINTS}: the median box, and 9 in 10 boxes",
        )

    def _component_chart(self) -> Chart:
        names = [each.name() for each in self.components]
        chart, (axes,) = charts.new_chart("Which guess to check first", charts.height_for(names))
        spreads = [100 * each.spread for each in self.components]
        bars = axes.barh(range(len(names)), spreads, 0.6, **charts.fill(0))
        axes.bar_label(bars, fmt="%.1f", padding=3, size=8)
        charts.list_down(axes, names)
        axes.set_xlabel(f"standard deviation that it causes, in {charts.POINTS}")
        return chart
