"""Which conclusions survive the guesses, and which guess matters most."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.analyses.answers import Answer, Charts
from nwsim.analyses.differences import contexts, side_text
from nwsim.errors import Option
from nwsim.language import listing, msg, number, tr
from nwsim.studies.summary import Data, Labels
from nwsim.views import charts
from nwsim.views.glossary import key_in_words
from nwsim.views.rows import short_names
from nwsim.views.sheet import Footnote, Sheet, Table

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

NEARLY_ALL = 0.9
_CLAIMS = {
    "policy": msg("{one} beats {other}"),
    "variant": msg("{one} is easier than {other}"),
    "players": msg("{one} win more often than {other}"),
}
_COMPONENTS = {
    "tokens": msg("the split of the tokens"),
    "power dice": msg("the faces of the power dice"),
    "rules.step_die": msg("the faces of the step die"),
    "rules.max_lives": msg("the most lives that a hero can have"),
    "board.roads": msg("the lengths of the roads"),
    "board shape": msg("which places the roads join"),
    "board.crossroads": msg("the shapes of the tiles"),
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
        if self.component in _COMPONENTS:
            return tr(_COMPONENTS[self.component])
        return key_in_words(self.component)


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

    def tables(self) -> Sheet:
        sheet = [*super().tables(), *self.findings()]
        if self.components:
            lines = [
                {
                    tr("guess"): each.name(),
                    tr(charts.POINTS): f"±{number(100 * each.spread, '.1f')}",
                }
                for each in self.components
            ]
            sheet.append(Table(lines, 1))
        method = tr(
            "A conclusion holds if it does on {nearly_all:.0%} of the boxes. What "
            "counts as a plausible box is itself a guess.",
            nearly_all=NEARLY_ALL,
        )
        return [*sheet, Footnote(method)]

    def findings(self) -> list[str]:
        sentences = [self._what_to_check()]
        ranges = np.quantile([box.win_rates for box in self.boxes], [0.05, 0.95], axis=0).T
        for name, (low, high) in zip(short_names(self.rows), ranges, strict=True):
            sentences.append(
                tr(
                    "{name}: of {count} plausible boxes, the middle 90% give {low:.0%} "
                    "to {high:.0%}.",
                    name=name,
                    count=len(self.boxes),
                    low=low,
                    high=high,
                )
            )
        for each in sorted(self.conclusions, key=lambda each: -each.share):
            status = tr("Holds") if each.holds else tr("Depends on the box")
            sentences.append(
                tr(
                    "{status} ({share:.0%} of boxes). {claim}.",
                    status=status,
                    share=each.share,
                    claim=self._claim(each),
                )
            )
        return sentences

    def own_charts(self) -> Charts:
        found: Charts = {"components": self._component_chart} if self.components else {}
        return found | ({"conclusions": self._conclusion_chart} if self.conclusions else {})

    def _what_to_check(self) -> str:
        if not self.components:
            more = Option("boxes")
            return tr(
                "These are too few boxes to say which guess matters most: give more {more}.",
                more=more,
            )
        first, *others = (each.name() for each in self.components[:3])
        return (
            tr("Check {first} first, then {others}.", first=first, others=listing(others))
            if others
            else tr("Check {first} first.", first=first)
        )

    def _claim(self, each: Conclusion) -> str:
        winner, loser = (side_text(self.rows, n, each.by) for n in (each.row, each.baseline_row))
        claim = tr(_CLAIMS[each.by], one=winner, other=loser)
        return f"{contexts(self.rows, each.by)[each.row]}: {claim}"

    def _conclusion_chart(self) -> Chart:
        return charts.gap_chart(
            tr("Which conclusions hold, and on what share of plausible boxes"),
            [f"{self._claim(each)} ({each.share:.0%})" for each in self.conclusions],
            [(each.low, each.median, each.high) for each in self.conclusions],
            tr("{points}: the median box, and 9 in 10 boxes", points=tr(charts.POINTS)),
        )

    def _component_chart(self) -> Chart:
        names = [each.name() for each in self.components]
        chart, (axes,) = charts.new_chart(
            tr("Which guess to check first"), charts.height_for(names)
        )
        spreads = [100 * each.spread for each in self.components]
        bars = axes.barh(range(len(names)), spreads, 0.6, **charts.fill(0))
        axes.bar_label(bars, [number(each, ".1f") for each in spreads], padding=3, size=8)
        charts.list_down(axes, names)
        axes.set_xlabel(
            tr("standard deviation that it causes, in {points}", points=tr(charts.POINTS))
        )
        return chart
