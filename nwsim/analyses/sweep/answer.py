"""A sweep: a table and lines for one key, and a grid and heat maps for two."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nwsim.analyses.answers import MOST_FEATURED, Answer, Charts, Impossible, impossible_lines
from nwsim.jit import Floats
from nwsim.language import listing, tr
from nwsim.studies.summary import Detail, Labels, RowFigures
from nwsim.views import charts
from nwsim.views.experience import HEADINGS, experience_table, pace_note
from nwsim.views.rows import shared_text, short_names, win_rate_table
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import percent, settings_text, value_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from nwsim.views.figure import Chart

MOST_PANELS = 12
MOST_TICKS = 16
MOST_CELLS_ANNOTATED = 12  # along a side


class Panel(NamedTuple):
    """One player count, variant and policy."""

    name: str
    cells: dict[tuple[str, ...], RowFigures]  # those that can be played, by their values as text

    def triple(self, *place: str) -> charts.Triple:
        row = self.cells.get(place)
        return (row.ci_low, row.win_rate, row.ci_high) if row else [math.nan] * 3


class Sweep(Answer):
    vary: dict[str, list[Any]]
    impossible: list[Impossible]

    def tables(self) -> Sheet:
        keys = list(self.vary)
        if len(keys) == 1:
            return [
                *win_rate_table(self.box, self.rows, keys),
                *experience_table(self.rows, self.row_names()),
                *impossible_lines(self, self.impossible),
            ]
        down, across = self._axis_texts()

        def grid(texts: dict[tuple[str, ...], str]) -> Table:
            lines = [
                {" ": y} | {x: texts.get((y, x), tr("impossible")) for x in across} for y in down
            ]
            return Table(lines, 1)

        sheet: list[Part] = [
            tr("Win rates. Down: {keys}. Across: {keys2}.", keys=keys[0], keys2=keys[1]),
            "",
        ]
        for name, cells in self._panels():
            sheet += [name, grid({place: percent(row.win_rate) for place, row in cells.items()})]
            if felt := {place: row.experience for place, row in cells.items() if row.experience}:
                texts = {
                    p: f"{e.minutes.median:.0f}, {e.dead_spell.p90:.0f}" for p, e in felt.items()
                }
                sheet += [
                    tr("The median minutes, and the most dead spell in 9 games of 10:"),
                    grid(texts),
                ]
        widest = 100 * max(row.ci_high - row.ci_low for row in self.rows) / 2
        shared = shared_text(self.rows, keys)
        note = Footnote(
            tr(
                "With {shared}. Each 95% interval is within {widest:.1f} points.",
                shared=shared,
                widest=widest,
            )
        )
        return [*sheet, *impossible_lines(self, self.impossible), note]

    def findings(self) -> list[str]:
        def at(row: RowFigures) -> str:
            values = settings_text({key: row.set[key] for key in self.vary})
            return tr("{win_rate} at {values}", win_rate=percent(row.win_rate), values=values)

        sentences = []
        for name, cells in self._panels():
            if cells:
                low, high = (pick(cells.values(), key=lambda r: r.win_rate) for pick in (min, max))
                sentences.append(
                    tr(
                        "{name}: the win rate runs from {at} to {at2}.",
                        name=name,
                        at=at(low),
                        at2=at(high),
                    )
                )
        return sentences + impossible_lines(self, self.impossible)

    def own_charts(self) -> Charts:
        found: Charts = {"sweep": self._chart}
        if len(self.vary) == 1 and all(row.experience for row in self.rows):
            found["sweep_experience"] = self._experience_chart
        return found

    def pick_featured(self, details: list[Detail]) -> list[Detail]:
        spread = np.linspace(0, len(details) - 1, min(len(details), MOST_FEATURED))
        return [details[round(number)] for number in spread]

    def _panels(self) -> list[Panel]:
        cells: list[Labels] = [*self.rows, *self.impossible]
        found: dict[str, Panel] = {}
        for name, cell in zip(short_names(cells, self.vary), cells, strict=True):
            panel = found.setdefault(name, Panel(name, {}))
            if isinstance(cell, RowFigures):
                panel.cells[tuple(value_text(cell.set[key]) for key in self.vary)] = cell
        return list(found.values())

    def _axis_texts(self) -> list[list[str]]:
        return [[value_text(value) for value in values] for values in self.vary.values()]

    def _chart(self) -> Chart:
        panels, title = self._panels(), tr("The win rate by {vary}", vary=listing(self.vary))
        if len(panels) > MOST_PANELS:
            title += tr(
                " (the first {most_panels} of {count} set-ups)",
                most_panels=MOST_PANELS,
                count=len(panels),
            )
        draw = self._lines if len(self.vary) == 1 else self._heat_maps
        return draw(title, panels[:MOST_PANELS])

    def _places(self) -> tuple[Floats, list[str]]:
        """Where the values of a lone key lie along an axis, and their texts."""
        (values,) = self.vary.values()
        if all(type(value) in (int, float) for value in values):
            return np.array(sorted(values)), [value_text(value) for value in sorted(values)]
        return np.arange(len(values)), [value_text(value) for value in values]

    def _label_places(self, axes: Axes, most_ticks: int = MOST_TICKS) -> None:
        (key,), (places, texts) = self.vary, self._places()
        ticks, names = _ticks(texts, most_ticks)
        axes.set_xticks(places[ticks], names)
        margin = np.diff(places).min() / 2 if len(places) > 1 else 0.5
        axes.set_xlim(places.min() - margin, places.max() + margin)
        axes.set_xlabel(charts.words(key, 80))

    def _experience_chart(self) -> Chart:
        panels, (places, texts) = self._panels()[:MOST_FEATURED], self._places()
        title = tr("What a game is like, by {next}", next=next(iter(self.vary)))
        chart, grid = charts.new_chart(title, 5.2, 2, 2)
        for axes, (measure, heading) in zip(grid, HEADINGS.items(), strict=True):
            for number, panel in enumerate(panels):
                rows = [panel.cells.get((text,)) for text in texts]
                spreads = [row and getattr(row.experience, measure) for row in rows]
                median, most = np.transpose(
                    [(s.median, s.p90) if s else [math.nan] * 2 for s in spreads]
                )
                look = charts.look(number)
                axes.plot(places, median, marker=charts.MARKERS[number], markersize=3, **look)
                axes.fill_between(
                    places, median, most, color=look["color"], alpha=0.12, linewidth=0
                )
            self._label_places(axes, MOST_TICKS // 2)
            axes.set_ylabel(tr(heading))
            axes.set_ylim(bottom=0)
        charts.add_legend(grid[0], list(grid[0].lines), [panel.name for panel in panels], 36)
        chart.note = tr(
            "A line is the median game, and its band reaches to the most in 9 games "
            "of 10. {pace_note}",
            pace_note=pace_note(row.pace for row in self.rows),
        )
        return chart

    def _lines(self, title: str, panels: list[Panel]) -> Chart:
        (places, texts), handles = self._places(), []
        chart, (axes,) = charts.new_chart(title, 3.6 + 0.1 * len(panels))
        upright: Any = {"rotation": 90, "ha": "center", "transform": axes.get_xaxis_transform()}
        for number, panel in enumerate(panels):
            low, rate, high = np.transpose([panel.triple(text) for text in texts])
            look = charts.look(number)
            look["marker"] = charts.MARKERS[number % len(charts.MARKERS)]
            errors = np.abs([rate - low, high - rate])
            handles.append(axes.errorbar(places, rate, errors, markersize=4, capsize=2, **look))
            for place in places[np.isnan(rate)]:
                axes.text(place, 0.03, tr("impossible"), color=charts.GREY, **upright)
        self._label_places(axes)
        axes.set_ylabel(tr("win rate, with its 95% interval"))
        charts.as_percent(axes.yaxis)
        charts.add_legend(axes, handles, [panel.name for panel in panels])
        return chart

    def _heat_maps(self, title: str, panels: list[Panel]) -> Chart:
        columns = min(len(panels), 2)
        rows = math.ceil(len(panels) / columns)
        chart, grid = charts.new_chart(title, 3.4 * rows, rows, columns)
        rates = [row.win_rate for row in self.rows]
        scale = min(rates), max(max(rates), min(rates) + 0.01)
        for axes, panel in zip(grid, panels, strict=False):
            self._heat_map(axes, panel, scale)
        for axes in grid[len(panels) :]:
            axes.set_visible(False)
        chart.colorbar(
            grid[0].images[0],
            ax=grid,
            format=charts.percent_ticks(),
            label=tr("win rate; × is impossible") if self.impossible else tr("win rate"),
            aspect=25 * rows,
        )
        return chart

    def _heat_map(self, axes: Axes, panel: Panel, scale: tuple[float, float]) -> None:
        down, across = self._axis_texts()
        rates = np.array([[panel.triple(y, x)[1] for x in across] for y in down])
        axes.imshow(rates, "cividis", vmin=scale[0], vmax=scale[1], origin="lower", aspect="auto")
        for (y, x), rate in np.ndenumerate(rates):
            if np.isnan(rate):
                axes.text(x, y, "×", ha="center", va="center", color=charts.GREY)
            elif max(rates.shape) <= MOST_CELLS_ANNOTATED:
                ink = "black" if rate > sum(scale) / 2 else "white"
                axes.text(x, y, f"{100 * rate:.0f}", ha="center", va="center", color=ink, size=8)
        axes.set_yticks(*_ticks(down))
        axes.set_xticks(*_ticks(across))
        keys = [charts.words(key) for key in self.vary]
        axes.set(title=charts.words(panel.name), ylabel=keys[0], xlabel=keys[1])
        axes.grid(visible=False)


def _ticks(texts: list[str], most: int = MOST_TICKS) -> tuple[range, list[str]]:
    stride = math.ceil(len(texts) / most)
    return range(0, len(texts), stride), [charts.words(text, 12) for text in texts[::stride]]
