"""The proposals of `balance`: in words, as a chart, and as a variant file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from nwsim.analyses.answers import Charts, Impossible, Written, impossible_lines
from nwsim.analyses.balance.changes import as_one_variant
from nwsim.analyses.balance.goals import limits_of
from nwsim.analyses.balance.rule_answers import (
    RuleAnswer,
    beyond_reach,
    by_party,
    minutes_of_a_win,
    parties_text,
    values_before,
)
from nwsim.analyses.requests import BalanceRequest, RunRequest
from nwsim.box.contents import Box, lay_over
from nwsim.box.layers import settings_layer
from nwsim.box.variants import Values, variant_text
from nwsim.errors import Option, writing
from nwsim.language import listing, msg, tr
from nwsim.studies.requests import Request
from nwsim.studies.summary import Data, Detail, RowFigures, to_json
from nwsim.user_files import free_name, user_path, write_once
from nwsim.views import charts
from nwsim.views.house_rules import HouseRule, explanations
from nwsim.views.names import box_name, policy_name, with_key
from nwsim.views.rows import party_text, shared_text
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import percent, points, span

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

PROPOSALS_SHOWN = 3
_OVER = {
    "max_minutes": msg("the games take too long"),
    "max_dead": msg("heroes lie dead too long"),
    "max_quiet": msg("too many turns pass without a fight"),
}


class Proposal(Data):
    set: Values  # all that differs from the owner's box
    was: Values
    changes: int
    win_rate: float
    miss: float
    within_tolerance: bool
    results: list[RowFigures]
    other_policies: list[RowFigures]
    unmet: list[str] = msgspec.field(default_factory=list)  # target, or a limit's option


class Tried(Data):
    candidates: int
    lowest: float
    highest: float


class Balance(RuleAnswer):
    candidates: list[Proposal]
    unchanged: list[RowFigures]
    target: float | None  # None if equal win rates were asked for
    tolerance: float
    reached: bool
    too_close_to_tell: bool
    impossible: list[Impossible]
    policy: str
    tried: Tried
    max_minutes: float | None = None
    max_dead: int | None = None
    max_quiet: int | None = None

    def rules(self, proposal: Proposal) -> dict[str, list[HouseRule]]:
        parties = dict.fromkeys(tuple(row.heroes) for row in proposal.results)
        return by_party({heroes: self.rules_of(proposal.set, heroes) for heroes in parties})

    def in_short(self, proposal: Proposal) -> str:
        return parties_text(self.rules(proposal))

    def in_full(self, proposal: Proposal) -> str:
        return " ".join([self.in_short(proposal), *self._explanations(proposal)])

    def _explanations(self, proposal: Proposal) -> list[str]:
        return explanations(rule for own in self.rules(proposal).values() for rule in own)

    def count_changes(self) -> None:
        for proposal in self.candidates:
            proposal.changes = sum(map(len, self.rules(proposal).values()))

    def _own_box_behind(self, first: Box) -> Box:
        was = settings_layer(self.candidates[0].was)
        return lay_over(first, was.for_heroes(len(self.rows[0].heroes)))

    def _set_anew(self, played: Sequence[Box], own: Box) -> None:
        boxes = iter(played)
        for proposal in self.candidates:
            by_size = {len(row.heroes): next(boxes) for row in proposal.results}
            proposal.set = to_json(as_one_variant(by_size, own))
            proposal.was = to_json(values_before(proposal.set, own))
        self.count_changes()

    def tables(self) -> Sheet:
        sheet: list[Part] = [*self.findings(), ""]
        said = self._explanations(self.candidates[0])
        for place, proposal in enumerate(self.candidates[:PROPOSALS_SHOWN], 1):
            unsaid = [text for text in self._explanations(proposal) if text not in said]
            said += unsaid
            text = " ".join([self.in_short(proposal), *unsaid])
            sheet.append(f"{place}. {text}{self._shortfall(proposal)}")
            sheet += [*filter(None, [self._lengths(proposal.results)]), self._by_policy(proposal)]
        return [*sheet, self._method()]

    def brief(self) -> Sheet:
        sheet: list[Part] = [*self.findings(), self._by_policy(self.candidates[0])]
        if len(self.candidates) > 1:
            sheet.append(
                Footnote(tr("{details} shows other proposals.", details=Option("details")))
            )
        return [*sheet, self._method(), *self.experience_notes()]

    def _by_policy(self, proposal: Proposal) -> Table:
        lines: dict[str, dict[str, str]] = {}
        for row in (*proposal.results, *proposal.other_policies):
            rate = percent(row.win_rate)
            if row.policy == self.policy:
                rate += f" ({span(row.ci_low, row.ci_high)})"
            name = with_key(policy_name(row.policy), row.policy)
            lines.setdefault(row.policy, {tr("policy"): name})[party_text(row)] = rate
        return Table([*lines.values()], 1)

    def _method(self) -> Footnote:
        text = tr(
            "Of {tried} candidates, the best played {games:,} fresh games a row.",
            tried=self.tried.candidates,
            games=self.rows[0].games,
        )
        return Footnote(text)

    def findings(self) -> list[str]:
        best, before = self.candidates[0], self.unchanged
        now = tr(
            "Assuming {policy} play, {start} gives {rates}.",
            policy=policy_name(self.policy),
            start=box_name(before[0].variant),
            rates=_rates(before),
        )
        proposal = self.in_short(best)
        if self.reached:
            lines = [tr("To reach {goal}: {proposal}", goal=self._goal(), proposal=proposal)]
        else:
            lines = [self._failure(), tr("The nearest: {proposal}", proposal=proposal)]
        gives = tr("That gives {rates}.", rates=_rates(best.results))
        lines += [
            f"{gives} {self._lengths(best.results)}".strip(),
            f"{now} {self._lengths(before)}".strip(),
            " ".join(self._explanations(best)),
        ]
        return [*filter(None, lines), *impossible_lines(self, self.impossible)]

    def _lengths(self, rows: Sequence[RowFigures]) -> str:
        """Nothing for a study that was stored without them."""
        if not (felt := [row.experience for row in rows if row.experience]):
            return ""
        text = tr(
            "The median game takes {minutes} minutes, and the median win {wins}. In 9 games of 10 "
            "the dead spell is at most {dead}.",
            wins=listing(
                "-" if win is None else f"{win:.0f}" for win in map(minutes_of_a_win, rows)
            ),
            minutes=listing(f"{each.minutes.median:.0f}" for each in felt),
            dead=listing(f"{each.dead_spell.p90:.0f}" for each in felt),
        )
        if self.max_quiet is None:
            return text
        quiet = listing(f"{each.quiet_spell.median:.0f}" for each in felt)
        return (
            f"{text} {tr('The median game goes up to {quiet} turns without a fight.', quiet=quiet)}"
        )

    def own_charts(self) -> Charts:
        return {"proposals": self._chart}

    def row_names(self) -> list[str]:
        proposals = enumerate(self.candidates, 1)
        return [
            tr("proposal {n}, {party}", n=n, party=party_text(row))
            for n, each in proposals
            for row in each.results
        ]

    def line_names(self) -> list[str]:
        return [name.partition(",")[0] for name in self.row_names()]

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        first = self.candidates[0]
        is_first = all(row in first.results for row in rows) and len(rows) < len(self.rows)
        changed = tr("Proposal 1: {text} ", text=self.in_short(first)) if is_first else ""
        return tr(
            "{changed}With {shared}.",
            changed=changed,
            shared=shared_text(rows, [*first.set, "set"]),
        )

    def pick_featured(self, details: list[Detail]) -> list[Detail]:
        return [each for each in details if each.row < len(self.unchanged)]  # the first proposal's

    def write_files(self, request: Request, unasked: bool) -> Written:
        assert isinstance(request, BalanceRequest)
        if request.save is None and not unasked:
            return Written()
        path = user_path(request.save or Path(request.out or "", "balanced.toml"))
        text = self._variant_text()
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        path = free_name(path, text)
        write_once(path, text)
        policy = request.policy or request.usual_policy
        played = {"policy": policy, "variant": str(path), "set": None}  # the file holds it all
        line = RunRequest(**request.options | played).command_line
        notices = [tr("The first proposal is in {path}. To play it:", path=path), f"  {line}"]
        return Written({"variant_file": str(path)}, notices if self.candidates[0].set else [])

    def _goal(self) -> str:
        tolerance = points(self.tolerance)
        if self.target is None:
            return tr("equal win rates, to within {tolerance}", tolerance=tolerance)
        return tr(
            "a win rate of {target:g}%, to within {tolerance}",
            target=100 * self.target,
            tolerance=tolerance,
        )

    def _failure(self) -> str:
        best, goal = self.candidates[0], self._goal()
        if self.too_close_to_tell:
            return tr(
                "Too few games to tell if {goal}, is reached: give more {games}.",
                goal=goal,
                games=Option("games"),
            )
        if broken := {name: limit for name, limit in limits_of(self).items() if name in best.unmet}:
            reason = beyond_reach(broken, best.results, best.within_tolerance)
            return tr("Not reached: {reason}", reason=reason)
        if self.target is not None and abs(best.win_rate - self.target) <= best.miss / 2:
            return tr(
                "The target, {goal}, is not reached for all player counts at once; "
                "give {players} to balance one.",
                goal=goal,
                players=Option("players"),
            )
        return tr(
            "The target, {goal}, is not reached: it is out of reach of what was tried.", goal=goal
        )

    def _shortfall(self, proposal: Proposal) -> str:
        misses = [tr(_OVER[name]) for name in proposal.unmet if name != "target"]
        if not proposal.within_tolerance:
            misses.insert(0, tr("{points:.1f} points off", points=100 * proposal.miss))
        return f" ({', '.join(misses)})" if misses else ""

    def _chart(self) -> Chart:
        named = [(tr("as it is"), row) for row in self.unchanged]
        for place, each in enumerate(self.candidates, 1):
            named += [(f"{place}. {self.in_short(each)}", row) for row in each.results]
        names, rows = zip(*named, strict=True)
        chart, axes = charts.win_rate_chart(
            tr("Proposals for {policy} play", policy=policy_name(self.policy)), names, rows
        )
        if self.target is not None:
            low, high = self.target - self.tolerance, self.target + self.tolerance
            axes.axvspan(low, high, color=charts.COLOURS[2], alpha=0.2, linewidth=0)
            left, right = axes.get_xlim()
            axes.set_xlim(min(left, low - 0.02), max(right, high + 0.02))
            axes.set_xlabel(tr("win rate, with its 95% interval; the band is the target"))
        return chart

    def _variant_text(self) -> str:
        best = self.candidates[0]
        sentences = [self.in_full(best)]
        if not self.reached:
            sentences += [self._failure(), tr("That gives {rates}.", rates=_rates(best.results))]
        return variant_text(" ".join(sentences), best.set)


def _rates(rows: Sequence[RowFigures]) -> str:
    return listing(
        tr("{rate} with {party}", rate=percent(row.win_rate), party=party_text(row, rows))
        for row in rows
    )
