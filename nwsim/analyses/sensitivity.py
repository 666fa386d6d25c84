"""What one more and one fewer of each piece is worth, and the other side of each reading."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nwsim.analyses.answers import Answer, Charts, Impossible, impossible_lines
from nwsim.analyses.axes import left_open
from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.requests import SensitivityRequest
from nwsim.box.abilities import ABILITIES, EFFECTS, KINDS
from nwsim.box.components import HEROES, POWERS, READINGS
from nwsim.box.schema import own_table
from nwsim.errors import InputError
from nwsim.language import msg, number, plural, tr
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.studies.summary import Labels, RowFigures
from nwsim.views import charts
from nwsim.views.readings import reading_in_words
from nwsim.views.rows import short_names, win_rate_table
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import card_text, own_text, points_with_interval

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

SHARE_OF_USUAL_GAMES = 0.5
MOST_PANELS, MOST_INCHES_A_LINE = 4, 0.42
_PIECES = ("cards.", "tokens.", "rules.", KINDS)
# For each change: its name in a legend, and where its bar lies on the line of its key.
_BARS = {
    "more": (msg("one more"), -0.2),
    "fewer": (msg("one fewer"), 0.2),
    "flipped": (msg("reading flipped"), 0),
    "off": (msg("ability switched off"), 0),
}


def _piece_name(key: str) -> str:
    table, _, name = key.partition(".")
    if key.startswith(KINDS):
        return tr("monster of the kind {kind}", kind=own_text(key.removeprefix(KINDS)))
    if key.startswith(ABILITIES):  # the whole of one, or one of its numbers
        return tr("ability {name}", name=own_text(name).replace(".", ": "))
    if table == "rules":
        return plural(1, "life", "lives")
    return tr(msg("{kind} card") if table == "cards" else msg("{kind} token"), kind=card_text(name))


class Worth(Labels):
    key: str
    change: str  # "more", "fewer", "flipped" or "off"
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
        abilities: dict[str, dict[str, str]] = {}
        for index, name in enumerate(short_names(self.main_rows())):
            found = self._of_base(index)
            for key in self._keys_by_weight():
                if key.startswith("readings."):
                    line = readings.setdefault(
                        key, {plural(1, "reading", "readings"): self._name(key)}
                    )
                    line[name] = _cell(found.get((key, "flipped")))
                    continue
                if own_table(key) == key and key.startswith(ABILITIES):
                    line = abilities.setdefault(key, {tr("switched off"): _piece_name(key)})
                    line[name] = _cell(found.get((key, "off")))
                    continue
                line = pieces.setdefault(key, {tr("piece"): _piece_name(key)})
                line[f"{name} +1"] = _cell(found.get((key, "more")))
                line[f"{name} -1"] = _cell(found.get((key, "fewer")))
        swaps = tr(
            "A token is swapped with a common one. The most lives that a hero can have move "
            "with the lives at the start."
        )
        if abilities:
            swaps += " " + tr(
                "An ability's numbers keep their sign: one more makes lives = -1 into 0."
            )
        return [
            *win_rate_table(self.box, self.main_rows()),
            tr("The worth of each change in points of win rate, with its own 95% interval:"),
            *(Table([*lines.values()], 1) for lines in (pieces, abilities, readings) if lines),
            *impossible_lines(self, self.impossible),
            *([Footnote(swaps)] if pieces else []),
        ]

    def brief(self) -> Sheet:
        lead = [*self._weightiest_of_each(), ""] if self.base_row_count <= MOST_PANELS else []
        return [*lead, *super().brief()]

    def findings(self) -> list[str]:
        return super().findings() + self._weightiest_of_each()

    def _weightiest_of_each(self) -> list[str]:
        sentences = []
        for index, name in enumerate(short_names(self.main_rows())):
            ranked = sorted(self._of_base(index).values(), key=lambda each: -abs(each.difference))
            pieces = [each for each in ranked if each.key.startswith(_PIECES)]
            abilities = [each for each in ranked if each.change == "off"]
            readings = [each for each in ranked if each.change == "flipped"]
            sorts = (pieces, abilities, readings)
            sentences += [self._weightiest(name, each[0]) for each in sorts if each]
        return sentences

    def _weightiest(self, name: str, found: Worth) -> str:
        worth = points_with_interval(found.difference, found.ci_low, found.ci_high)
        if found.change == "flipped":
            sentence = msg('{name}: the reading that matters most is "{change}", {worth}.')
            change = self._name(found.key)
        elif found.change == "off":
            sentence = msg(
                "{name}: the ability that matters most is {change}: without it, {worth}."
            )
            change = own_text(found.key.removeprefix(ABILITIES))
        else:
            sentence = msg("{name}: the piece that matters most is {change}, {worth}.")
            wording = msg("one {kind} more") if found.change == "more" else msg("one {kind} fewer")
            change = tr(wording, kind=_piece_name(found.key))
        return tr(sentence, name=name, change=change, worth=worth)

    def own_charts(self) -> Charts:
        return {"tornado": self._chart}

    def _name(self, key: str) -> str:
        """A piece, or a reading with the side that it was flipped to."""
        if not key.startswith("readings."):
            return _piece_name(key)
        side, *others = {bool(each.set[key]) for each in self.sensitivities if each.key == key}
        if others:  # the boxes differ in it
            return tr("whether {reading}", reading=reading_in_words(key, True))
        return reading_in_words(key, side)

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
        height = min(charts.height_for(names), 1 + MOST_INCHES_A_LINE * len(names)) + 0.5
        title = tr("What one small change is worth")
        chart, panels = charts.new_chart(title, height, 1, len(bases), sharey=True, sharex=True)
        handles: dict[str, Any] = {}  # by label, from whichever panel has such a bar
        for base, (axes, name) in enumerate(zip(panels, bases, strict=True)):
            found = self._of_base(base)
            for index, (change, (label, shift)) in enumerate(_BARS.items()):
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
                handles |= {tr(label): bars} if shown else {}
            axes.axvline(0, color=charts.GREY, linewidth=1)
            charts.list_down(axes, names)
            axes.set(title=charts.words(name, 60 // len(bases)), xlabel=tr(charts.POINTS))
        panels[-1].legend(handles.values(), handles, loc="best", fontsize=8, handlelength=1.2)
        return chart


def _cell(worth: Worth | None) -> str:
    if worth is None:
        return "-"
    half = 50 * (worth.ci_high - worth.ci_low)
    return f"{number(100 * worth.difference, '+.1f')} ±{number(half, '.1f')}"


class SmallChange(NamedTuple):
    key: str
    change: str  # "more", "fewer", "flipped" or "off"
    settings: dict[str, int]


class SensitivityAnalysis(Analysis[SensitivityRequest]):
    NAME, ANSWER = "sensitivity", Sensitivity

    def __init__(self, request: SensitivityRequest) -> None:
        super().__init__(request)
        self.setups = self.plan()
        self._games = self.games_for(self.setups, SHARE_OF_USUAL_GAMES)
        keys = (small.key for setup in self.setups for small in small_changes(setup))
        self._open_keys = left_open(keys, self.setups)

    def _changes(self, setup: Setup) -> list[SmallChange]:
        return [small for small in small_changes(setup) if small.key in self._open_keys]

    def size(self, setup: Setup) -> tuple[int, int]:
        return 1 + len(self._changes(setup)), self._games

    def play(self, study: Study) -> tuple[Sequence[Row], Sensitivity]:
        bases = [study.row(setup) for setup in self.setups]
        tried, impossible = [], []
        for base in bases:
            for small in self._changes(base.setup):
                try:
                    row = study.row(base.setup.with_settings(small.settings), detailed=False)
                except InputError:
                    impossible.append(Impossible.of(base.setup, small.settings, self.translations))
                else:
                    tried.append((small, Difference(row, base)))
        play_paired(study, [pair for _, pair in tried], self._games)
        worths = [
            Worth(
                **pair.row.setup.labels(),
                key=small.key,
                change=small.change,
                games=pair.games,
                **pair.gap(),
                baseline_row=bases.index(pair.baseline),
            )
            for small, pair in tried
        ]
        rows = [*bases, *(pair.row for _, pair in tried)]
        return rows, Sensitivity(
            **study.summary(rows),
            sensitivities=worths,
            impossible=impossible,
            base_row_count=len(bases),
        )


def small_changes(setup: Setup) -> Iterator[SmallChange]:
    box = setup.box
    own = {hero: box[f"heroes.{hero}.power"] for hero in HEROES}
    absent = {power for hero, power in own.items() if hero not in setup.heroes}
    common = [f"tokens.{power}" for power in POWERS if power not in own.values()]
    abilities = [each for each in box.abilities if each.hero in ("", *setup.heroes)]
    counts = [
        *(f"cards.{card}" for card in box.cards if card not in absent),
        *(KINDS + kind for kind in box.monster_kinds),
        *(
            f"{ABILITIES}{each.name}.{field}"
            for each in abilities
            for field in (*EFFECTS, "turns", "uses")
            if type(size := getattr(each, field)) is int and size
        ),
    ]
    for change, by in (("more", 1), ("fewer", -1)):
        for key in counts:
            yield SmallChange(key, change, {key: box[key] + by})
        for key in (f"tokens.{power}" for power in POWERS if power not in absent):
            # Every location needs its tokens, so the swap is with the common power that evens out.
            partner = max((other for other in common if other != key), key=lambda k: by * box[k])
            yield SmallChange(key, change, {key: box[key] + by, partner: box[partner] - by})
        lives = {key: box[key] + by for key in ("rules.lives", "rules.max_lives")}
        yield SmallChange("rules.lives", change, lives)
    for key in (f"readings.{reading}" for reading in READINGS):
        yield SmallChange(key, "flipped", {key: not box[key]})
    for table in (ABILITIES + each.name for each in abilities if each.uses != 0):
        yield SmallChange(table, "off", {f"{table}.uses": 0})


ANALYSIS = SensitivityAnalysis
