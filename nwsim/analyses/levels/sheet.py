"""The levels as they are shown: in words, as a table and a chart, and as a page for the box."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from nwsim.analyses.answers import Charts, Written
from nwsim.analyses.balance.goals import limits_of
from nwsim.analyses.balance.rule_answers import (
    RuleAnswer,
    beyond_reach,
    experience_of,
    limits_kept,
    limits_text,
    minutes_of_a_win,
    values_before,
)
from nwsim.analyses.requests import LevelsRequest
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.box.variants import Values, board_values, differences, variant_text
from nwsim.errors import Option
from nwsim.language import alternatives, listing, msg, number, plural, tr
from nwsim.studies.requests import Request
from nwsim.studies.summary import Data, Experience, RowFigures, Summary, to_json
from nwsim.user_files import SHEET_PAGE, save
from nwsim.views import charts
from nwsim.views.house_rules import HouseRule, explanations, in_common, in_full, phrases
from nwsim.views.names import box_name, policy_name
from nwsim.views.pages import render
from nwsim.views.rows import party_text, shared_text
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.wording import hero_text, percent, points, sentence, span

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

NAMES = (msg("easy"), msg("normal"), msg("hard"))
# At full size: the lines of text that the page holds, and the letters that go across it.
LINES, LETTERS = 50, 80
Heroes = tuple[str, ...]


class Level(Data):
    name: str
    target: float
    players: int
    set: Values  # all that differs from the owner's box
    was: Values
    reached: bool
    unmet: list[str]  # target, or a limit's option
    results: list[RowFigures]  # one row
    other_policies: list[RowFigures]  # a weaker table, and a stronger one if there is any

    @property
    def title(self) -> str:
        return f"{tr(self.name)}, {party_text(self.results[0])}"

    @property
    def experience(self) -> Experience:
        return experience_of(self.results[0])


class Levels(RuleAnswer):
    levels: list[Level]
    tolerance: float
    max_minutes: float
    max_dead: int
    policy: str
    candidates_tried: int
    max_quiet: int | None = None

    def rules(self, level: Level) -> list[HouseRule]:
        return self.rules_of(level.set, level.results[0].heroes)

    def shared_and_own(self) -> tuple[list[HouseRule], list[list[HouseRule]]]:
        """The rules that all levels have in common, and the others of each."""
        games = [*map(self.rules, self.levels)]
        shared = in_common(games)
        return shared, [[rule for rule in rules if rule not in shared] for rules in games]

    def notes(self) -> dict[str, str]:
        """What follows from the rules, and what the box adds, each once and with its picture."""
        shared, own = self.shared_and_own()
        every = [rule for rules in (shared, *own) for rule in rules]
        notes = {text: rule.picture for rule in every for text in rule.follows}
        for name, text in self.own_additions():
            notes[tr("In your box, {name}: {text}", name=name, text=text)] = "star"
        return notes

    def as_variant(self, level: Level) -> str:
        return variant_text(f"{sentence(level.title)} {in_full(self.rules(level))}", level.set)

    def _own_box_behind(self, first: Box) -> Box:
        """Whether a variant changed the board is not known, so the played one will be said."""
        row, was = self.rows[0], self.levels[0].was
        if row.variant != self.box or any(key.startswith("board.") for key in row.set):
            was = {**was, **board_values(standard_box().values)}
        return lay_over(first, settings_layer(was))

    def _set_anew(self, played: Sequence[Box], own: Box) -> None:
        for level, box in zip(self.levels, played, strict=True):
            level.set = to_json(differences(box.values, own.values))
            level.was = to_json(values_before(level.set, own))

    def findings(self) -> list[str]:
        return [*self._in_short(), *self._small_print()]

    def _in_short(self) -> list[str]:
        shared, own = self.shared_and_own()
        sentences = [
            *self.failures(),
            tr(
                "Levels for {box}, assuming {policy} play.",
                box=box_name(self.box),
                policy=policy_name(self.policy),
            ),
        ]
        if shared:
            sentences.append(tr("At every level: {rules}.", rules=phrases(shared)))
        for level, rules in zip(self.levels, own, strict=True):
            said = phrases(rules) if rules or not shared else tr("nothing more")
            sentences.append(sentence(f"{level.title}: {said}"))
        return sentences

    def _small_print(self) -> list[str]:
        shared, own = self.shared_and_own()
        return [*explanations(rule for rules in (shared, *own) for rule in rules), self.bounds()]

    def limits_met(self) -> dict[str, float]:
        """Those that were asked for, or else the tightest that these levels keep to."""
        kept = limits_kept([level.results[0] for level in self.levels])
        broken = self._broken_limits()
        return {name: kept[name] if name in broken else n for name, n in limits_of(self).items()}

    def bounds(self) -> str:
        limits = self.limits_met()
        text = tr("At each level, {limits}.", limits=limits_text(limits))
        if any((minutes_of_a_win(row) or 0) > limits["max_minutes"] for row in self.rows):
            return f"{text} {tr('Lost games can be short, so a win may take longer than that.')}"
        return text

    def _broken_limits(self) -> dict[str, float]:
        unmet = {name for level in self.levels for name in level.unmet}
        return {name: limit for name, limit in limits_of(self).items() if name in unmet}

    def failures(self) -> list[str]:
        def not_reached(levels: Sequence[Level], reason: str) -> str:
            if len(levels) == len(self.levels):
                return tr("Not reached: {reason}", reason=reason)
            titles = "; ".join(level.title for level in levels)
            return tr("Not reached for {levels}: {reason}", levels=titles, reason=reason)

        failures, off = [], [level for level in self.levels if "target" in level.unmet]
        if broken := self._broken_limits():
            over = [level for level in self.levels if broken.keys() & level.unmet]
            rows = [level.results[0] for level in self.levels]
            failures.append(not_reached(over, beyond_reach(broken, rows, on_target=not off)))
        if off:
            reason = tr(
                "no rules were found within {tolerance} of the win rate wanted. "
                "The nearest are shown.",
                tolerance=points(self.tolerance),
            )
            failures.append(not_reached(off, reason))
        return failures

    def tables(self) -> Sheet:
        method = tr(
            "Of {tried} sets of rules, the chosen ones played {games:,} fresh games each. "
            "The other tables are families with 0.2 less and more skill than one that wins as "
            "often. The minutes are medians, of all games and of the wins. The dead spell "
            "holds for 9 games in 10.",
            tried=self.candidates_tried,
            games=self.rows[0].games,
        )
        star = [Footnote(tr("* Not reached."))] if self.failures() else []
        return [*self._in_short(), self._table(), *star, *self._small_print(), Footnote(method)]

    def _table(self) -> Table:
        lines = []
        for level in self.levels:
            row, others = level.results[0], [percent(r.win_rate, 0) for r in level.other_policies]
            win = "-" if (minutes := minutes_of_a_win(row)) is None else f"{minutes:.0f}"
            quiet = {tr("quiet spell"): f"{level.experience.quiet_spell.median:.0f}"}
            lines.append(
                {
                    tr("level"): tr(level.name) + ("" if level.reached else " *"),
                    tr("players"): str(level.players),
                    tr("target"): f"{number(100 * level.target, 'g')}%",
                    tr("win rate"): percent(row.win_rate),
                    tr("95% interval"): span(row.ci_low, row.ci_high),
                    tr("minutes all/won"): f"{level.experience.minutes.median:.0f}/{win}",
                    tr("dead spell"): f"{level.experience.dead_spell.p90:.0f}",
                    **({} if self.max_quiet is None else quiet),
                    tr("weaker table"): others[0],
                    tr("stronger table"): others[1] if others[1:] else "-",
                }
            )
        return Table(lines, 2, tr("win rate"))

    def row_names(self) -> list[str]:
        return [level.title for level in self.levels]

    def line_names(self) -> list[str]:
        return [tr(level.name) for level in self.levels]

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        return tr("With {shared}.", shared=shared_text(rows, ["set"]))

    def own_charts(self) -> Charts:
        return {"levels": self._chart}

    def write_files(self, request: Request, unasked: bool) -> Written:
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
        names, handles = [policy_name(self.policy), tr("weaker table"), tr("stronger table")], []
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


class Cell(NamedTuple):
    rules: list[HouseRule]
    tenths_won: int
    minutes: int | None  # of a win


def sheet_page(answer: Levels) -> str:
    shared, own = answer.shared_and_own()
    parties, failures = _parties(answer, own), answer.failures()
    notes = answer.notes()
    scale = 1.0
    while scale * _lines(shared, parties, [*failures, *notes], LETTERS / scale) > LINES:
        scale *= 0.98
    return render(
        "sheet.html",
        failures=failures,
        shared=shared,
        names=[tr(name).capitalize() for name in NAMES],
        parties=parties,
        notes=notes,
        scale=scale,
        bounds=answer.bounds(),
        caveat=caveat(answer),
    )


def _lines(
    shared: Sequence[HouseRule],
    parties: Mapping[str, list[Cell]],
    notes: Iterable[str],
    wide: float,
) -> float:
    """How many lines the page takes at most, if so many letters go across it."""

    def wrapped(text: str, share: float) -> int:
        return math.ceil(len(text) / (share * wide))

    def cell(rules: Iterable[HouseRule]) -> float:
        return 6.5 + sum(2 + wrapped(rule.instruction, 0.27) for rule in rules)

    header, heading = 4, 2.5
    always = sum(max(wrapped(rule.instruction, 0.28), 2) + 0.4 for rule in shared) / 1.5
    levels = sum(heading + max(cell(each.rules) for each in cells) for cells in parties.values())
    explained = sum(0.4 + wrapped(note, 1.05) * 0.9 for note in notes)
    return header + (heading + 1 + always) + levels + (heading + explained)


def _parties(answer: Levels, own: Sequence[list[HouseRule]]) -> dict[str, list[Cell]]:
    """One player plays all three heroes, so those levels are the ones for three."""
    by_heroes: dict[Heroes, dict[str, Cell]] = {}
    counts: dict[Heroes, set[int]] = {}
    for level, rules in zip(answer.levels, own, strict=True):
        row = level.results[0]
        heroes, win = tuple(row.heroes), minutes_of_a_win(row)
        minutes = None if win is None else max(5 * round(win / 5), 5)
        by_heroes.setdefault(heroes, {})[level.name] = Cell(
            rules, round(10 * row.win_rate), minutes
        )
        counts.setdefault(heroes, set()).add(level.players)
    return {
        _party(sorted(counts[heroes]), heroes): list(by_heroes[heroes].values())
        for heroes in sorted(by_heroes, key=len)
    }


def _party(counts: list[int], heroes: Heroes) -> str:
    players = f"{alternatives(map(str, counts))} {plural(counts[-1], 'player', 'players')}"
    return players if heroes == HEROES else f"{players}: {listing(map(hero_text, heroes))}"


def caveat(answer: Summary) -> str:
    guesses = [tr("how well you play")]
    if any(row.pace and row.pace.assumed for row in answer.rows):
        guesses.append(tr("how fast"))
    if answer.open_readings:
        guesses.append(tr("how you read some rules"))
    tables = {key.partition(".")[0] for key in answer.assumed}
    for found, guess in (
        (tables & {"board"}, msg("the board")),
        (tables & {"heroes", "rules"}, msg("the dice")),
        (tables & {"cards", "tokens", "monsters"}, msg("the cards")),
    ):
        guesses += [tr(guess)] if found else []
    return tr("Worked out by a computer. Assumed: {guesses}.", guesses=listing(guesses))
