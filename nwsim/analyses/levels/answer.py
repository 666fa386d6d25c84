"""The levels: in words, as a table and as a chart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from nwsim.analyses.answers import Answer, Charts, Written
from nwsim.analyses.balance.answer import binding
from nwsim.analyses.balance.changes import in_common
from nwsim.analyses.requests import LevelsRequest
from nwsim.errors import Option
from nwsim.language import msg, number, tr
from nwsim.studies.requests import Request
from nwsim.studies.summary import Data, Experience, RowFigures
from nwsim.user_files import SHEET_PAGE, save
from nwsim.views import charts
from nwsim.views.box.variant_files import variant_text
from nwsim.views.experience import pace_notes
from nwsim.views.house_rules import house_rules
from nwsim.views.rows import party_text, shared_text
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import percent, points, sentence, span

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

NAMES = (msg("easy"), msg("normal"), msg("hard"))


class Level(Data):
    name: str
    target: float
    players: int
    set: dict[str, Any]  # all that differs from the box
    was: dict[str, Any]
    reached: bool
    unmet: list[str]  # target, max_minutes or max_dead
    results: list[RowFigures]  # one row
    other_policies: list[RowFigures]  # a weaker table, and a stronger one if there is any

    @property
    def title(self) -> str:
        return f"{tr(self.name)}, {party_text(self.results[0])}"

    @property
    def experience(self) -> Experience:
        assert self.results[0].experience
        return self.results[0].experience

    def as_variant(self) -> str:
        return variant_text(sentence(f"{self.title}: {house_rules(self.set, self.was)}"), self.set)


class Levels(Answer):
    levels: list[Level]
    tolerance: float
    max_minutes: float
    max_dead: int
    policy: str
    candidates_tried: int

    def shared(self) -> dict[str, Any]:
        """The values that all levels have in common."""
        return in_common([level.set for level in self.levels])

    def own(self, level: Level) -> dict[str, Any]:
        shared = self.shared()
        return {key: value for key, value in level.set.items() if key not in shared}

    def findings(self) -> list[str]:
        sentences = [
            tr("Levels for {box}, assuming {policy} play.", box=self.box, policy=self.policy)
        ]
        if shared := self.shared():
            rules = house_rules(shared, self.levels[0].was)
            sentences.append(tr("At every level: {rules}.", rules=rules))
        for level in self.levels:
            own = self.own(level)
            rules = house_rules(own, level.was) if own or not shared else tr("nothing more")
            sentences.append(sentence(f"{level.title}: {rules}"))
        return sentences + self.failures()

    def failures(self) -> list[str]:
        reasons: dict[str, list[str]] = {}
        for level in (level for level in self.levels if not level.reached):
            if limits := [name for name in level.unmet if name != "target"]:
                reason = binding(limits, self.max_minutes, self.max_dead)
            else:
                reason = tr(
                    "no rules were found within {tolerance} of the target.",
                    tolerance=points(self.tolerance),
                )
            reasons.setdefault(reason, []).append(level.title)
        return [
            tr(
                "Not reached for {levels}: {reason} The nearest is shown.",
                levels="; ".join(titles),
                reason=reason,
            )
            for reason, titles in reasons.items()
        ]

    def tables(self) -> Sheet:
        lines = []
        for level in self.levels:
            row, others = level.results[0], [percent(r.win_rate, 0) for r in level.other_policies]
            lines.append(
                {
                    tr("level"): tr(level.name) + ("" if level.reached else " *"),
                    tr("players"): str(level.players),
                    tr("target"): f"{number(100 * level.target, 'g')}%",
                    tr("win rate"): percent(row.win_rate),
                    tr("95% interval"): span(row.ci_low, row.ci_high),
                    tr("median minutes"): f"{level.experience.minutes.median:.0f}",
                    tr("dead spell"): f"{level.experience.dead_spell.p90:.0f}",
                    tr("weaker table"): others[0],
                    tr("stronger table"): others[1] if others[1:] else "-",
                }
            )
        method = tr(
            "Of {tried} sets of rules, the chosen ones played {games:,} fresh games each. "
            "The other tables are families with 0.2 less and more skill than one that wins as "
            "often. The dead spell holds for 9 games in 10.",
            tried=self.candidates_tried,
            games=self.rows[0].games,
        )
        star = [Footnote(tr("* Not reached."))] if self.failures() else []
        return [*self.findings(), Table(lines, 2, tr("win rate")), *star, Footnote(method)]

    def experience_notes(self) -> Sheet:
        return (
            super().experience_notes() if self.details else pace_notes([r.pace for r in self.rows])
        )

    def row_names(self) -> list[str]:
        return [level.title for level in self.levels]

    def line_names(self) -> list[str]:
        return [tr(level.name) for level in self.levels]

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        return tr("With {shared}.", shared=shared_text(rows, ["set"]))

    def own_charts(self) -> Charts:
        return {"levels": self._chart}

    def write_files(self, request: Request, unasked: bool) -> Written:
        from nwsim.analyses.levels.sheet import sheet_page

        assert isinstance(request, LevelsRequest)
        if request.sheet is None:
            hint = tr("For a page to print, add {sheet} rules.html.", sheet=Option("sheet"))
            return Written(notices=[hint])
        save(request.sheet, sheet_page(self).encode(errors="backslashreplace"), SHEET_PAGE)
        notice = tr("Wrote {file}. Open it in a browser, and print it.", file=request.sheet)
        return Written({"sheet": str(request.sheet)}, [notice])

    def _chart(self) -> Chart:
        chart, (axes,) = charts.new_chart(tr("The levels"), charts.height_for(self.row_names(), 2))
        tables = [(level.results[0], *level.other_policies) for level in self.levels]
        names, handles = [self.policy, tr("weaker table"), tr("stronger table")], []
        for kind in range(len(names)):
            shown = {line: rows[kind] for line, rows in enumerate(tables) if kind < len(rows)}
            triples = [(row.ci_low, row.win_rate, row.ci_high) for row in shown.values()]
            handles.append(charts.dots(axes, list(shown), triples, kind))
        for line, level in enumerate(self.levels):
            low, width = level.target - self.tolerance, 2 * self.tolerance
            axes.barh(line, width, 0.7, low, color=charts.GREY, alpha=0.2, linewidth=0)
        charts.list_down(axes, self.row_names())
        charts.as_percent(axes.xaxis)
        axes.set_xlim(0, 1)
        axes.set_xlabel(tr("win rate, with its 95% interval; the band is the target"))
        charts.add_legend(axes, handles, names)
        return chart
