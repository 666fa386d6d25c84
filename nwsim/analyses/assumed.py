"""Which conclusions survive the guesses, on many plausible boxes. `sensitivity` leads here."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from nwsim.analyses.answers import Answer, Charts
from nwsim.analyses.axes import left_open
from nwsim.analyses.differences import TRAITS, comparable_groups, contexts, label_by, side_text
from nwsim.analyses.plausible import VERSION, Guess, guesses
from nwsim.analyses.requests import SensitivityRequest
from nwsim.box.contents import lay_over
from nwsim.box.layers import settings_layer
from nwsim.errors import InputError, Option
from nwsim.jit import Floats
from nwsim.language import listing, msg, number, tr
from nwsim.play.setups import Setup
from nwsim.quantities import read_count
from nwsim.studies.files import holds_study, read_manifest
from nwsim.studies.requests import PathLike
from nwsim.studies.rows import Row, without_names
from nwsim.studies.running import Analysis, Study
from nwsim.studies.summary import Data, Labels
from nwsim.user_files import user_path
from nwsim.views import charts
from nwsim.views.names import key_in_words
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
    "board.roads": msg("the lengths of the roads"),
    "board shape": msg("which places the roads join"),
    "board.crossroads": msg("the shapes of the tiles"),
}
DEFAULT_BOXES, FEWEST_BOXES, MOST_BOXES = 100, 5, 2000
SHARE_OF_USUAL_GAMES = 0.05
MOST_TRIES = 200
VERSION_KEY = "plausible_boxes"
SPARE_BOXES = 20  # beyond one for each measure of the guesses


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
                "These are too few boxes to say which guess matters most: give more {boxes}.",
                boxes=more,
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


class AssumedAnalysis(Analysis[SensitivityRequest]):
    NAME, ANSWER = "assumed", Robustness
    TAKES_ONE_BOX = True

    def __init__(self, request: SensitivityRequest) -> None:
        super().__init__(request)
        count = DEFAULT_BOXES if request.boxes is None else request.boxes
        count = read_count(Option("boxes"), count, FEWEST_BOXES, MOST_BOXES)
        self._version = _version_in(request.out)
        self.choices = {VERSION_KEY: self._version} if self._version > 1 else {}
        self.setups = bases = self.plan()
        # What the user has set is no longer a guess, nor what a position fixes.
        first = guesses(self.plain_box, random.Random(0), self._version)
        keys = [key for each in first for key in each.settings if key not in bases[0].settings]
        self._open_keys = set(left_open(keys, bases))
        if not self._open_keys:
            raise InputError(
                tr("this box has no assumed values, so there is nothing to vary."),
                Option("assumed"),
            )
        self._teams = [each.team for each in bases if replace(each, team=bases[0].team) == bases[0]]
        self._games = self.games_for(bases, SHARE_OF_USUAL_GAMES)
        rng = random.Random(request.seed)
        self._draws = [self._draw(rng) for _ in range(count)]

    def size(self, setup: Setup) -> tuple[int, int]:
        return 1 + len(self._draws), self._games

    def play(self, study: Study) -> tuple[Sequence[Row], Robustness]:
        rows = [study.row(setup) for setup in self.setups]
        others = [[Row(setup) for setup in setups] for _, setups in self._draws]
        study.play([*rows, *(row for on_box in others for row in on_box)], self._games)
        rates = np.array([[row.tally.win_rate for row in on_box] for on_box in others])
        guessed = [each for each, _ in self._draws]
        return rows, Robustness(
            **study.summary(rows),
            conclusions=list(_conclusions(self.setups, rates)),
            components=_components(guessed, rates.mean(axis=1)),
            boxes=list(map(PlausibleBox, map(_settings_of, guessed), rates.tolist())),
        )

    def _guess(self, rng: random.Random) -> list[Guess]:
        guessed = guesses(self.plain_box, rng, self._version)
        return [each for each in guessed if self._open_keys & each.settings.keys()]

    def _draw(self, rng: random.Random) -> tuple[list[Guess], list[Setup]]:
        reason = ""
        for _ in range(MOST_TRIES):
            guessed = self._guess(rng)
            try:
                layer = replace(settings_layer(_settings_of(guessed)), source="")
                box = lay_over(self.plain_box, layer)
                return guessed, self.plan(box=box, policy=self._teams, seat=None)
            except InputError as error:
                reason = str(error)
        raise InputError(
            tr("no box near this one can be played: {reason}", reason=reason), Option("assumed")
        )


def _version_in(out: PathLike | None) -> int:
    """A stored study goes on with the boxes that it began with."""
    if out is None or not holds_study(folder := user_path(out)):
        return VERSION
    study = read_manifest(folder).get("study")
    stored = study.get("request", {}).get(VERSION_KEY, 1) if study else 1
    return stored if stored in range(1, VERSION) else VERSION


def _settings_of(guessed: Sequence[Guess]) -> dict[str, object]:
    return {key: value for guess in guessed for key, value in guess.settings.items()}


def _conclusions(setups: Sequence[Setup], rates: Floats) -> Iterator[Conclusion]:
    """Each is worded the way round in which it holds on most boxes."""
    for by in TRAITS:
        groups = comparable_groups(setups, by)
        for first, other in ((group[0], other) for group in groups for other in group[1:]):
            if without_names(setups[other]) == without_names(setups[first]):
                continue
            gaps = rates[:, other] - rates[:, first]
            rises = (gaps > 0).sum() >= (gaps < 0).sum()
            winner, loser = (other, first) if rises else (first, other)
            gaps = rates[:, winner] - rates[:, loser]
            share = float((gaps > 0).mean())
            low, median, high = np.quantile(gaps, [0.05, 0.5, 0.95]).tolist()
            yield Conclusion(
                **setups[winner].labels(),
                by=by,
                beats=label_by(setups[loser], by),
                share=share,
                holds=share >= NEARLY_ALL,
                low=low,
                median=median,
                high=high,
                row=winner,
                baseline_row=loser,
            )


def _components(draws: Sequence[Sequence[Guess]], rates: Floats) -> list[Component]:
    """The standard deviation of win rate that a linear fit puts down to each guess.

    With too few boxes the fit would rank mere noise, and there is none.
    """
    owners = np.array([guess.component for guess in draws[0] for _ in guess.measures])
    if len(draws) < len(owners) + SPARE_BOXES:
        return []
    measures = np.array([np.hstack([guess.measures for guess in guessed]) for guessed in draws])
    measures = (measures - measures.mean(axis=0)) / np.maximum(measures.std(axis=0), 1e-12)
    effects = measures * np.linalg.lstsq(measures, rates - rates.mean())[0]
    components = [
        Component(name, float(effects[:, owners == name].sum(axis=1).std()))
        for name in dict.fromkeys(owners.tolist())
    ]
    return sorted(components, key=lambda component: -component.spread)


ANALYSIS = AssumedAnalysis
