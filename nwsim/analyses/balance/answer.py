"""The proposals of `balance`: in words, as a chart, and as a variant file."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nwsim.analyses.answers import Answer, Charts, Impossible, Written, impossible_lines
from nwsim.analyses.balance import USUAL_FILE, BalanceRequest
from nwsim.box.layers import FORMAT
from nwsim.command_lines import command_line
from nwsim.errors import Option, as_flag, writing
from nwsim.quantities import listed
from nwsim.studies.requests import Request
from nwsim.studies.summary import Data, Detail, RowFigures
from nwsim.user_files import free_name, user_path, write_once
from nwsim.views import charts
from nwsim.views.house_rules import house_rules
from nwsim.views.rows import party_text, shared_text
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import LANGUAGES, counted, listing, percent, points, span

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

PROPOSALS_SHOWN = 3

# Each in English and in Dutch.
_SENTENCES = {
    "before": (
        "Assuming {policy} play, {start} gives {rates}.",
        "Met de speelstijl {policy} wint {start} nu {rates}.",
    ),
    "target": (
        "a win rate of {target:g}%, to within {tolerance}",
        "{target:g}% winst, op {gap:g} procentpunt na",
    ),
    "equal": (
        "equal win rates, to within {tolerance}",
        "gelijke winstkansen, op {gap:g} procentpunt na",
    ),
    "proposal": ("{rules}. That gives {rates}.", "{rules}. Dan win je {rates}."),
    "reached": ("To reach {goal}: {proposal}", "Voor {goal}: {proposal}"),
    "unsure": (
        "Too few games to tell if {goal}, is reached: give more {games}. The nearest: {proposal}",
        "Te weinig spellen om te zien of {goal}, lukt: geef meer {games}. "
        "Het dichtstbij: {proposal}",
    ),
    "not for all": (
        "The target, {goal}, is out of reach for all player counts at once; give {players} to "
        "balance one. The nearest: {proposal}",
        "Het doel, {goal}, lukt niet voor twee en drie spelers tegelijk; kies één aantal met "
        "{players}. Het dichtstbij: {proposal}",
    ),
    "not equal": (
        "The target, {goal}, is out of reach. The nearest: {proposal} Extra blanks may do it: "
        "{vary} monsters.blanks_per_absent_hero=0..12.",
        "Het doel, {goal}, is onbereikbaar. Het dichtstbij: {proposal} Extra blanco monsterkaarten "
        "kunnen helpen: {vary} monsters.blanks_per_absent_hero=0..12.",
    ),
    "not reached": (
        "The target, {goal}, is out of reach of what was tried. The nearest: {proposal}",
        "Het doel, {goal}, is met deze aanpassingen onbereikbaar. Het dichtstbij: {proposal}",
    ),
}


class Proposal(Data):
    set: dict[str, Any]
    was: dict[str, Any]
    changes: int
    win_rate: float
    miss: float
    within_tolerance: bool
    results: list[RowFigures]
    other_policies: list[RowFigures]

    def text(self, language: str = "en") -> str:
        return house_rules(self.set, self.was, language)


class Tried(Data):
    candidates: int
    lowest: float
    highest: float


class Balance(Answer):
    candidates: list[Proposal]
    unchanged: list[RowFigures]
    target: float | None  # None if equal win rates were asked for
    tolerance: float
    reached: bool
    too_close_to_tell: bool
    impossible: list[Impossible]
    policy: str
    tried: Tried

    def tables(self, language: str = "en") -> Sheet:
        sheet: list[Part] = [*self.findings(language), ""]
        for number, proposal in enumerate(self.candidates[:PROPOSALS_SHOWN], 1):
            lines: dict[str, dict[str, str]] = {}
            for row in (*proposal.results, *proposal.other_policies):
                rate = percent(row.win_rate)
                if row.policy == self.policy:
                    rate += f" ({span(row.ci_low, row.ci_high)})"
                line = lines.setdefault(row.policy, {"policy": row.policy})
                line[party_text(row)] = f"{rate}, {row.mean_turns:3.0f} turns"
            near = "" if proposal.within_tolerance else f" ({100 * proposal.miss:.1f} points off)"
            sheet += [f"{number}. {proposal.text(language)}{near}", Table([*lines.values()], 1)]
        games, tried = self.rows[0].games, self.tried.candidates
        method = f"Of {tried} candidates, the best played {games:,} fresh games a row."
        return [*sheet, Footnote(method)]

    def findings(self, language: str = "en") -> list[str]:
        def say(sentence: str, **parts: object) -> str:
            options = {name: Option(name) for name in ("games", "players", "vary")}
            return _SENTENCES[sentence][LANGUAGES.index(language)].format(**parts, **options)

        best, before = self.candidates[0], self.unchanged
        goal = say(
            "equal" if self.target is None else "target",
            target=100 * (self.target or 0),
            tolerance=points(self.tolerance),
            gap=100 * self.tolerance,
        )
        proposal = say("proposal", rules=best.text(language), rates=_rates(best.results, language))
        start = before[0].variant
        return [
            say("before", policy=self.policy, start=start, rates=_rates(before, language)),
            say(self._outcome(), goal=goal, proposal=proposal),
            *impossible_lines(self.impossible),
        ]

    def own_charts(self) -> Charts:
        return {"proposals": self._chart}

    def row_names(self) -> list[str]:
        proposals = enumerate(self.candidates, 1)
        return [f"proposal {n}, {party_text(row)}" for n, each in proposals for row in each.results]

    def line_names(self) -> list[str]:
        return [name.partition(",")[0] for name in self.row_names()]

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        first = self.candidates[0]
        is_first = all(row in first.results for row in rows) and len(rows) < len(self.rows)
        changed = f"Changed by proposal 1: {first.text()}. " if is_first else ""
        return f"{changed}With {shared_text(rows, [*first.set, 'set'])}."

    def pick_featured(self, details: list[Detail]) -> list[Detail]:
        return [each for each in details if each.row < len(self.unchanged)]  # the first proposal's

    def write_files(self, request: Request, unasked: bool) -> Written:
        assert isinstance(request, BalanceRequest)
        if request.save is None and not unasked:
            return Written()
        path = user_path(request.save or Path(request.options.get("out") or "", USUAL_FILE))
        text = self._variant_text(request.language)
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        path = free_name(path, text)
        write_once(path, text)
        variant = "+".join(map(str, [*listed(request.options.get("variant")), path]))
        policy = request.options.get("policy") or request.usual_policy
        line = command_line("run", {**request.options, "policy": policy, "variant": variant})
        notices = [f"The first proposal is in {path}. To play it:", f"  {line}"]
        return Written({"variant_file": str(path)}, notices if self.candidates[0].set else [])

    def _outcome(self) -> str:
        best = self.candidates[0]
        if self.reached or self.too_close_to_tell:
            return "reached" if self.reached else "unsure"
        if self.target is None:
            return "not equal"
        return "not for all" if abs(best.win_rate - self.target) <= best.miss / 2 else "not reached"

    def _chart(self) -> Chart:
        named = [("as it is", row) for row in self.unchanged]
        for number, each in enumerate(self.candidates, 1):
            named += [(f"{number}. {each.text().split(' (')[0]}", row) for row in each.results]
        names, rows = zip(*named, strict=True)
        chart, axes = charts.win_rate_chart(f"Proposals for {self.policy} play", names, rows)
        if self.target is not None:
            low, high = self.target - self.tolerance, self.target + self.tolerance
            axes.axvspan(low, high, color=charts.COLOURS[2], alpha=0.2, linewidth=0)
            left, right = axes.get_xlim()
            axes.set_xlim(min(left, low - 0.02), max(right, high + 0.02))
            axes.set_xlabel("win rate, with its 95% interval; the band is the target")
        return chart

    def _variant_text(self, language: str) -> str:
        best = self.candidates[0]
        words, variant = best.text(language), as_flag("variant")
        values = {"format": FORMAT, "description": f"{words[0].upper()}{words[1:]}."} | best.set
        lines = [
            f"# A variant from nwsim balance. Play it with {variant} and this file's name.",
            *(f"{_toml_key(key)} = {_toml(value)}" for key, value in values.items()),
        ]
        return "\n".join(lines) + "\n"


def _rates(rows: Sequence[RowFigures], language: str) -> str:
    if language == "nl":
        rates = (f"{percent(row.win_rate)} met {counted(row.players, 'speler')}" for row in rows)
        return " en ".join(rates)
    return listing(f"{percent(row.win_rate)} with {party_text(row, rows)}" for row in rows)


def _toml_key(key: str) -> str:
    parts = key.split(".", 2)
    return ".".join(
        part if part.isidentifier() and part.isascii() else _toml(part) for part in parts
    )


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # for numbers, words and lists, JSON is TOML
