"""What every answer can do. An analysis overrides what it shows differently."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from nwsim.box.starts import SET_UP
from nwsim.command_lines import flags_for
from nwsim.errors import InputError, Option, unknown
from nwsim.language import Translations, counted, listing, msg, nouns, tr
from nwsim.play.setups import Setup, of_the_box
from nwsim.studies.expectations import FAILS, Expectation
from nwsim.studies.requests import Request
from nwsim.studies.summary import Detail, Labels, RowFigures, Summary
from nwsim.views import charts
from nwsim.views.assumptions import assumed_line
from nwsim.views.course import Featured, charts_for, details_sheet
from nwsim.views.expectations import verdict_sentences
from nwsim.views.experience import experience_notes
from nwsim.views.names import box_name, settings_text
from nwsim.views.rows import shared_text, short_names, win_rate_sentence, win_rate_table
from nwsim.views.sheet import Footnote, Part, Sheet

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

Charts = dict[str, Callable[[], "Chart"]]

MOST_ROWS_IN_WORDS = 12
MOST_EQUAL_GROUPS = 4
MOST_FEATURED = 6  # more lines than this cannot be told apart
MOST_ROWS_SO_FAR = 100  # laying out thousands takes longer than Ctrl-C may
MOST_REASONS_SHOWN = 12


class Written(NamedTuple):
    """What there is to say about the files that an answer has written."""

    keys: Mapping[str, object] = {}  # for the JSON
    notices: Sequence[str] = ()


class Answer(Summary, kw_only=True):
    """As it stands, the answer of `run`, and that of any study that was cut short."""

    # Its rows differ in their labels, so a chart or a note can name them.
    HAS_WIN_RATES: ClassVar[bool] = True

    expectations: list[Expectation] | None = None  # if an experiment states any

    def tables(self) -> Sheet:
        return win_rate_table(self.box, self.rows) if self.rows else []

    def brief(self) -> Sheet:
        """What is printed without the details. With them, and in a report, `tables` stand there."""
        # Expectations make the rows keep their experience, which these tables do not show.
        return [*self.tables(), *([] if self.expectations else self.experience_notes())]

    def findings(self) -> list[str]:
        """The sentences that sum it up."""
        rows = self.main_rows()
        named = sorted(
            zip(short_names(rows), rows, strict=True), key=lambda p: self._is_plain(p[1])
        )
        if len(rows) > MOST_ROWS_IN_WORDS:
            low, high = (pick(named, key=lambda pair: pair[1].win_rate) for pick in (min, max))
            named = [
                (tr("The lowest of {count} rows, {low}", count=len(rows), low=low[0]), low[1]),
                (tr("The highest, {high}", high=high[0]), high[1]),
            ]
        return [*self._verdicts_on_bands(), *(win_rate_sentence(*each) for each in named)]

    def own_charts(self) -> Charts:
        """By name, the main one first."""
        return {}

    def main_rows(self) -> list[RowFigures]:
        """The first rows, if the others are only a means to the answer."""
        return self.rows

    def row_names(self) -> list[str]:
        return short_names(self.main_rows())

    def line_names(self) -> list[str]:
        """As `row_names`, for a chart that shows the player counts side by side."""
        return short_names(self.main_rows(), ["players"])

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        """For the caption of a chart of just these rows: what they share."""
        without = ["variant"] if all(map(self._is_plain, rows)) else []
        return tr("With {shared}.", shared=shared) if (shared := shared_text(rows, without)) else ""

    def pick_featured(self, details: list[Detail]) -> list[Detail]:
        """Those to show in the charts of how games go."""
        return details[:MOST_FEATURED]

    def experience_notes(self) -> Sheet:
        """What follows the tables."""
        return experience_notes(self.main_rows())

    def games_to_watch(self) -> dict[str, list[str]]:
        """Commands for replays, under their headings."""
        return {}

    def write_files(self, request: Request, unasked: bool) -> Written:
        """With `unasked`, also those that the request does not name."""
        return Written()

    # An analysis has no need to change what follows.

    def sheet(self) -> Sheet:
        sheet: list[Part] = [self.question, ""] if self.question else []
        sheet += [*self._verdicts_on_bands(), ""] if self.expectations else []
        if self.details is None and not self.unfinished:
            sheet += self.brief()
        else:
            sheet += self._so_far() if self.unfinished else self.tables()
            sheet += [] if self.details is None else details_sheet(self.rows, self.details)
            sheet += self.experience_notes()
        notes = [
            *self.equal_rows_notes(),
            *self.position_notes(),
            tr("Seed {seed}.", seed=self.seed),
            assumed_line(self.assumed, self.open_readings, self.box),
        ]
        return [*sheet, *map(Footnote, notes)]

    @property
    def fails_a_band(self) -> bool:
        return any(each.verdict == FAILS for each in self.expectations or ())

    def _verdicts_on_bands(self) -> list[str]:
        return verdict_sentences(self.expectations, self.rows) if self.expectations else []

    def unfinished_line(self) -> str:
        if not (games := sum(row.games for row in self.rows)):
            return tr("Unfinished: there are no games to show yet.")
        return tr(
            "Unfinished: these are the figures of {games} so far.",
            games=counted(games, "game", "games"),
        )

    def _so_far(self) -> Sheet:
        sheet: list[Part] = [self.unfinished_line(), ""]
        if self.rows:
            sheet += win_rate_table(self.box, self.rows[:MOST_ROWS_SO_FAR])
        if len(self.rows) > MOST_ROWS_SO_FAR:
            sheet.append(
                Footnote(
                    tr(
                        "These are the first {most_rows_so_far} of {count:,} rows.",
                        most_rows_so_far=MOST_ROWS_SO_FAR,
                        count=len(self.rows),
                    )
                )
            )
        return sheet

    def equal_rows_notes(self) -> list[str]:
        if not self.HAS_WIN_RATES:
            return []
        rows, notes = self.main_rows(), []
        names = short_names(rows)
        dice_are_assumed = any(key.endswith(".dice") for key in self.assumed)
        dice = tr("the assumed dice") if dice_are_assumed else tr("these dice")
        for group in self.equal_rows:
            members = {number: rows[number] for number in group if number < len(rows)}
            if {1, 3} <= {row.players for row in members.values()}:
                notes.append(
                    tr(
                        "One player and three are equal by construction: one plays all three "
                        "heroes."
                    )
                )
            if len({tuple(row.heroes) for row in members.values()}) > 1:
                notes.append(
                    tr(
                        "The heroes are equal by construction: on {dice} they differ only in name.",
                        dice=dice,
                    )
                )
            if len({(row.variant, str(row.set)) for row in members.values()}) > 1:
                notes.append(
                    tr(
                        "Equal by construction: {members}.",
                        members=listing(f"[{names[n]}]" for n in members),
                    )
                )
        return list(dict.fromkeys(notes))[:MOST_EQUAL_GROUPS]

    def position_notes(self) -> list[str]:
        if not (note := self.position):
            return []
        counts = note.unknown_cards, note.unknown_monster_cards, note.unknown_tokens
        kinds = (
            nouns("card", "cards"),
            nouns("monster card", "monster cards"),
            nouns("token", "tokens"),
        )
        sentences = [
            tr(
                "Every game begins at {start}, and its turns count from there.",
                start=self._start_text(),
            )
        ]
        if gone := [counted(n, *kind) for n, kind in zip(counts, kinds, strict=True) if n]:
            sentences.append(
                tr(
                    "It leaves unknown which {gone} are used up: that is drawn for each game.",
                    gone=listing(gone),
                )
            )
        if not note.pile_is_given and note.turn != SET_UP:
            sentences.append(
                tr("It gives no pile, so every card that is in no hand is in the pile.")
            )
        return [" ".join(sentences)]

    def _start_text(self) -> str:
        file = self.position and self.position.file
        return tr("the position in {file}", file=file) if file else tr("the given position")

    def replay_command(self, row: RowFigures, **which: object) -> str:
        flags = " ".join(flags_for({"seed": self.seed, **which}))
        return f"nwsim replay {flags} {row.arguments}"

    def featured(self, details: Sequence[Detail]) -> list[Featured]:
        """Of rows that are equal by construction it takes one, and not that of a lone player."""
        first_equal = {number: group[0] for group in self.equal_rows for number in group}
        distinct: dict[int, Detail] = {}
        for detail in sorted(details, key=lambda detail: self.rows[detail.row].players == 1):
            distinct.setdefault(first_equal.get(detail.row, detail.row), detail)
        in_order = sorted(
            distinct.values(), key=lambda d: (self._is_plain(self.rows[d.row]), d.row)
        )
        names = self.row_names()  # among all rows, or a lone one would lose its label
        return [Featured(names[d.row], self.rows[d.row], d) for d in self.pick_featured(in_order)]

    def _is_plain(self, row: RowFigures) -> bool:
        """Whoever names a variant wants to hear of that first, and then of the plain box."""
        return row.variant == self.box

    def charts(self, details: Sequence[Detail]) -> Charts:
        found = self.own_charts()
        if self.rows and self.HAS_WIN_RATES:
            found["win_rates"] = self._win_rate_chart
        shown = self.featured(details)
        return found | {each.__name__: partial(_of_rows, each, shown) for each in charts_for(shown)}

    def draw(self, details: Sequence[Detail], name: str | None = None) -> Chart:
        from nwsim.views.figure import drawing

        if not (found := self.charts(details)):
            raise InputError(tr("there is nothing to draw: this study has no games yet."))
        if name is not None and name not in found:
            more = "" if details else tr(" Run with details=True for more.")
            raise InputError(unknown(msg("chart"), name, found) + more)
        with drawing(charts.STYLE):
            chart = found[name or next(iter(found))]()
            charts.localise_ticks(chart)
            if not chart.has_caption:
                caption = self._caption(
                    chart.rows_shown or self.main_rows(), chart.rows_shown is not None
                )
                if chart.note:
                    caption = f"{charts.words(chart.note, 130, 2)}\n{caption}"
                chart.supxlabel(caption, x=0.01, ha="left", fontsize=8, color=charts.GREY)
        return chart

    def _win_rate_chart(self) -> Chart:
        rows = self.main_rows()
        names = self.line_names()
        return charts.win_rate_chart(tr("How often the team wins"), names, rows)[0]

    def _caption(self, rows: Sequence[RowFigures], are_picked: bool) -> str:
        """A chart travels alone, so it carries its own caveat."""
        sentences = [tr("Unfinished.")] if self.unfinished else []
        sentences += filter(
            None, [tr("Box: {box}.", box=box_name(self.box)), self.about_rows(rows)]
        )
        if self.position:
            sentences.append(tr("From {start}.", start=self._start_text()))
        if are_picked and len(rows) < len(self.main_rows()):
            sentences.append(
                tr(
                    "This shows {count} of {total} rows.",
                    count=len(rows),
                    total=len(self.main_rows()),
                )
            )
        caption = charts.words(" ".join([*sentences, tr("Seed {seed}.", seed=self.seed)]), 130, 2)
        if count := len(self.assumed):
            caption += "\n" + tr(
                "Not facts about the real game: {count} of the box's values are assumed.",
                count=count,
            )
        return caption


def _of_rows(draw: Callable[[Sequence[Featured]], Chart], shown: Sequence[Featured]) -> Chart:
    chart = draw(shown)
    chart.rows_shown = chart.rows_shown or [each.row for each in shown]
    return chart


class Impossible(Labels):
    """A set-up that an analysis wanted to try, and that cannot be played."""

    reason: str

    @classmethod
    def of(cls, base: Setup, settings: Mapping[str, Any], translations: Translations) -> Impossible:
        def reason() -> str:
            try:
                base.with_settings(of_the_box(settings))
            except InputError as error:
                return str(error).replace("\n", " ")
            return ""

        labels = replace(base, settings={**base.settings, **settings}).labels()
        return cls(**labels, reason=translations.english(reason))


def impossible_lines(answer: Summary, impossible: Sequence[Impossible]) -> list[str]:
    places: dict[str, dict[str, None]] = {}
    for each in impossible:
        places.setdefault(answer.local(each.reason), {})[settings_text(each.set)] = None
    lines = []
    for reason, (first, *others) in places.items():
        where = tr("{first} and {count} more", first=first, count=len(others)) if others else first
        lines.append(tr("Impossible: {where}: {reason}", where=where, reason=reason))
    if (more := len(lines) - MOST_REASONS_SHOWN) > 0:
        lines[MOST_REASONS_SHOWN:] = [
            tr("... and {more} more reasons; see {json}.", more=more, json=Option("json"))
        ]
    return lines
