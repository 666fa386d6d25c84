"""The win rate for every value of one key, or for every pair of values of two."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nwsim.ai.catalogue import DEFAULT_TEAM, catalogue
from nwsim.ai.parameters import with_varied
from nwsim.ai.teams import team_for
from nwsim.analyses.answers import MOST_FEATURED, Answer, Charts, Impossible, impossible_lines
from nwsim.analyses.axes import note_overruled, parameters_in, read_axes
from nwsim.analyses.requests import SweepRequest
from nwsim.box.schema import own_table
from nwsim.errors import InputError, Option
from nwsim.jit import Floats
from nwsim.language import listing, tr
from nwsim.play.setups import PARAMETER, Setup, of_the_box
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.studies.summary import Detail, Labels, RowFigures
from nwsim.views import charts
from nwsim.views.experience import HEADINGS, experience_table, pace_note
from nwsim.views.names import key_name, settings_text, value_name
from nwsim.views.rows import shared_text, short_names, win_rate_table
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from nwsim.views.figure import Chart

MOST_PANELS, MOST_PANELS_IN_WORDS = 12, 4
MOST_TICKS = 16
MOST_CELLS_ANNOTATED = 12  # along a side
MOST_ROWS = 10_000
SHARE_OF_USUAL_GAMES = 0.25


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
            tr(
                "Win rates. Down: {down}. Across: {across}.",
                down=key_name(keys[0]),
                across=key_name(keys[1]),
            ),
            "",
        ]
        for name, cells in self._panels():
            sheet += [name, grid({place: percent(row.win_rate) for place, row in cells.items()})]
            if felt := {place: row.experience for place, row in cells.items() if row.experience}:
                texts = {
                    p: f"{e.minutes.median:.0f} / {e.dead_spell.p90:.0f}" for p, e in felt.items()
                }
                sheet += [
                    tr("The median minutes / the longest dead spell in 9 games of 10:"),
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

    def brief(self) -> Sheet:
        ranges = self._ranges()
        return [*([*ranges, ""] if len(ranges) <= MOST_PANELS_IN_WORDS else []), *super().brief()]

    def findings(self) -> list[str]:
        return self._ranges() + impossible_lines(self, self.impossible)

    def _ranges(self) -> list[str]:
        def at(row: RowFigures) -> str:
            values = settings_text({key: row.set[key] for key in self.vary if key in row.set})
            return tr("{win_rate} at {values}", win_rate=percent(row.win_rate), values=values)

        sentences = []
        for name, cells in self._panels():
            rows = list(cells.values())
            if rows and self.vary.keys().isdisjoint(rows[0].set):
                text = tr(
                    "{name}: the win rate is {win_rate}. This box does not have what is varied.",
                    name=name,
                    win_rate=percent(rows[0].win_rate),
                )
                sentences.append(text)
            elif rows:
                low, high = (pick(rows, key=lambda r: r.win_rate) for pick in (min, max))
                sentences.append(
                    tr(
                        "{name}: the win rate runs from {lowest} to {highest}.",
                        name=name,
                        lowest=at(low),
                        highest=at(high),
                    )
                )
        return sentences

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
                # A box that lacks a key is the same game for all its values.
                own = ([cell.set[key]] if key in cell.set else self.vary[key] for key in self.vary)
                for place in product(*own):
                    panel.cells[tuple(map(value_name, place))] = cell
        return list(found.values())

    def _axis_texts(self) -> list[list[str]]:
        return [[value_name(value) for value in values] for values in self.vary.values()]

    def _chart(self) -> Chart:
        panels, title = (
            self._panels(),
            tr("The win rate by {vary}", vary=listing(map(key_name, self.vary))),
        )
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
            return np.array(sorted(values)), [value_name(value) for value in sorted(values)]
        return np.arange(len(values)), [value_name(value) for value in values]

    def _label_places(self, axes: Axes, most_ticks: int = MOST_TICKS) -> None:
        (key,), (places, texts) = self.vary, self._places()
        ticks, names = _ticks(texts, most_ticks)
        axes.set_xticks(places[ticks], names)
        margin = np.diff(places).min() / 2 if len(places) > 1 else 0.5
        axes.set_xlim(places.min() - margin, places.max() + margin)
        axes.set_xlabel(charts.words(key_name(key), 80))

    def _experience_chart(self) -> Chart:
        panels, (places, texts) = self._panels()[:MOST_FEATURED], self._places()
        title = tr("What a game is like, by {key}", key=key_name(next(iter(self.vary))))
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
        keys = [charts.words(key_name(key)) for key in self.vary]
        axes.set(title=charts.words(panel.name), ylabel=keys[0], xlabel=keys[1])
        axes.grid(visible=False)


def _ticks(texts: list[str], most: int = MOST_TICKS) -> tuple[range, list[str]]:
    stride = math.ceil(len(texts) / most)
    return range(0, len(texts), stride), [charts.words(text, 12) for text in texts[::stride]]


class SweepAnalysis(Analysis[SweepRequest]):
    NAME, ANSWER = "sweep", Sweep
    SHOWS_EXPERIENCE = True

    def __init__(self, request: SweepRequest) -> None:
        super().__init__(request)
        # A cell may mend what the plain box lacks, so that is not checked.
        bases = self.plan(checked=False, usual_policy=_team_with(parameters_in(request.vary)))
        axes, vary = read_axes(request.vary, [base.team for base in bases]), Option("vary")
        if len(axes) not in (1, 2):
            raise InputError(
                tr("a sweep takes {vary} once or twice, as in {vary} cards.skull=0..6.", vary=vary)
            )
        self._vary = {key: list(values) for key, values in axes}
        cells = list(product(*self._vary.values()))
        note_overruled(axes, bases[0].settings)
        if len(bases) * len(cells) > MOST_ROWS:
            raise InputError(
                tr(
                    "{count:,} rows; the limit is {most_rows:,}.",
                    count=len(bases) * len(cells),
                    most_rows=MOST_ROWS,
                ),
                vary,
            )
        setups: list[Setup] = []
        self._impossible: list[Impossible] = []
        for base, settings in ((one, each) for one in bases for each in self._cells_for(one)):
            try:
                setups.append(_varied(base, settings))
            except InputError:
                self._impossible.append(Impossible.of(base, settings, self.translations))
        if not setups:
            reason = self.translations.get(english := self._impossible[0].reason, english)
            raise InputError(
                tr("no cell of the sweep can be played. The first: {reason}", reason=reason)
            )
        self.setups, self.choices = setups, {"vary": axes}

    def _cells_for(self, base: Setup) -> Iterator[dict[str, Any]]:
        """Without the keys that only another row's box has."""
        own = {k: values for k, values in self._vary.items() if own_table(k) not in base.elsewhere}
        return (dict(zip(own, cell, strict=True)) for cell in product(*own.values()))

    def play(self, study: Study) -> tuple[Sequence[Row], Sweep]:
        rows = [study.row(setup) for setup in self.setups]
        study.play(rows, [self.games_for([setup], SHARE_OF_USUAL_GAMES) for setup in self.setups])
        return rows, Sweep(**study.summary(rows), vary=self._vary, impossible=self._impossible)


def _team_with(parameters: Sequence[str]) -> str:
    """The built-in that has these, for when no policy is given."""
    fitting = (
        name
        for name in (DEFAULT_TEAM, *catalogue().teams)
        if set(parameters) <= {key for each in team_for(name).policies for key in each.defaults}
    )
    return next(fitting, DEFAULT_TEAM)


def _varied(base: Setup, settings: Mapping[str, Any]) -> Setup:
    setup = base.with_settings(of_the_box(settings))
    for key in (key for key in settings if key.startswith(PARAMETER)):
        team = with_varied(setup.team, key.removeprefix(PARAMETER), settings[key])
        setup = replace(setup, team=team, settings={**setup.settings, key: settings[key]})
    return setup


ANALYSIS = SweepAnalysis
