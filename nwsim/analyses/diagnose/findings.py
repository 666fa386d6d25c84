"""A diagnosis: its problems, then its measurements by topic, and the page that holds them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from nwsim.analyses.answers import Answer, Charts, Written
from nwsim.analyses.diagnose import drawing
from nwsim.analyses.diagnose.checks import MOST_QUIET
from nwsim.analyses.diagnose.figures import Change, Checkup, Diagnosis, Problem, Worth
from nwsim.analyses.diagnose.heroes import Member, how_they_differ
from nwsim.analyses.diagnose.problems import Found
from nwsim.analyses.diagnose.wording import Wording
from nwsim.analyses.requests import DiagnoseRequest
from nwsim.box.board import Board, board_of
from nwsim.box.contents import Box
from nwsim.box.spelling import place_word, word
from nwsim.box.stored import StoredBox
from nwsim.errors import Option
from nwsim.language import ENGLISH, counted, listing, msg, speaking, tr
from nwsim.studies.requests import Request
from nwsim.user_files import DIAGNOSIS_PAGE, save
from nwsim.views.abilities import additions_in
from nwsim.views.assumptions import assumed_in_full, readings_played
from nwsim.views.experience import experience_notes, experience_table
from nwsim.views.names import box_name, key_in_words, value_in_words
from nwsim.views.rows import shared_text, short_names, win_rate_sentence
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import (
    LUCK_NAMES,
    card_text,
    hero_text,
    percent,
    points_with_interval,
    signed_points,
)

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

USUAL_PAGE = "diagnosis.html"
UNEVEN = 1.5  # times the mean location's lives
_ALIKE = msg("too few games end the other way to follow the team's chance.")


class Topic(NamedTuple):
    name: str  # of its chart
    heading: str
    findings: list[str]
    draw: Callable[[], Chart] | None


class Diagnoses(Answer):
    diagnoses: list[Diagnosis]
    worths: list[Worth]
    changes: list[Change]
    boxes: list[StoredBox]  # by row
    # An older study has only the measurements.
    problems: list[Problem] | None = None
    checkup: Checkup | None = None
    checked_rows: list[int] = msgspec.field(default_factory=list)  # whose boxes the checkup played
    remedies_tried: int = 0

    def add(self, found: Found, rows: list[int]) -> None:
        self.problems, self.checkup, self.remedies_tried = found
        self.checked_rows = rows
        words = self.wording()
        assert words
        with speaking(ENGLISH):  # the JSON is the same in any language
            for problem in found.problems:
                problem.text = words.problem_text(problem)
                if problem.remedy:
                    problem.remedy.text = words.remedy_text(problem, problem.remedy)

    def wording(self) -> Wording | None:
        if self.problems is None or self.checkup is None:
            return None
        boxes = [self.boxes[row].opened() for row in self.checked_rows]
        return Wording(self.problems, self.checkup, boxes, self.remedies_tried)

    def brief(self) -> Sheet:
        if not (words := self.wording()):
            return super().brief()
        is_comparison = len({(row.variant, row.policy) for row in self.rows}) > 1
        rates = [*self._win_rates(), ""] if is_comparison else []
        more = tr(
            "The measurements are on the page, and {details} prints them.",
            details=Option("details"),
        )
        return [*_lead(words), *rates, Footnote(more)]

    def tables(self) -> Sheet:
        words = self.wording()
        sheet: list[Part] = [*_lead(words), ""] if words else []
        sheet += self._figures()
        for topic in self.topics():
            sheet += [topic.heading, *(f"- {finding}" for finding in topic.findings), ""]
        return [*sheet, *map(Footnote, self._methods())]

    def findings(self) -> list[str]:
        measured = [*self._win_rates(), *(text for each in self.topics() for text in each.findings)]
        if not (words := self.wording()):
            return measured
        problems = [" ".join(advice).strip() for advice in words.advice()]
        return [*(problems or [words.heading()]), *words.others(), *measured]

    def own_charts(self) -> Charts:
        return {topic.name: topic.draw for topic in self.topics() if topic.draw}

    def write_files(self, request: Request, unasked: bool) -> Written:
        assert isinstance(request, DiagnoseRequest)
        if request.html is None and not unasked:
            return Written()
        path = request.html or USUAL_PAGE
        save(path, self._page().encode(errors="backslashreplace"), DIAGNOSIS_PAGE)
        return Written(
            {"page": str(path)}, [tr("Wrote {path}, with a chart for each finding.", path=path)]
        )

    def _page(self) -> str:
        from nwsim.views.pages import embedded, render, tables_html

        topics = [Topic("win_rates", tr("How often the team wins"), self._win_rates(), None)]
        topics += self.topics()
        drawn = self.charts([])
        return render(
            "diagnosis.html",
            answer=self,
            words=(words := self.wording()),
            overview=tables_html(words.table()) if words else "",
            shared=shared_text(self.rows, ["variant"]),
            games=counted(self.rows[0].games, "game", "games"),
            topics=[
                (t, embedded(self.draw([], t.name)) if t.name in drawn else "") for t in topics
            ],
            tables=tables_html([*self._figures(), *experience_notes(self.rows)]),
            methods=[*self.equal_rows_notes(), *self._methods()],
            assumed_line=assumed_in_full(self.assumed, self.open_readings),
            readings=readings_played(self.open_readings, [box.values for box in self.boxes]),
        )

    def _figures(self) -> Sheet:
        return [
            *super().tables(),
            *experience_table(self.rows, self.row_names()),
            *self._what_differs(),
            *(f"{term}: {text}" for term, text in additions_in([box.values for box in self.boxes])),
        ]

    def _win_rates(self) -> list[str]:
        texts = [*map(win_rate_sentence, self.row_names(), self.rows)]
        for each in self.changes:
            gap = points_with_interval(each.difference, each.ci_low, each.ci_high)
            texts[each.row] += tr(
                " Against {variant}, that is {gap}.",
                variant=box_name(self.rows[each.baseline_row].variant),
                gap=gap,
            )
        return texts

    def _what_differs(self) -> Sheet:
        """Between the versions, as the first party plays them."""
        first = self.rows[0]
        versions = {
            box_name(row.variant): box.values
            for row, box in zip(self.rows, self.boxes, strict=True)
            if (row.players, row.heroes) == (first.players, first.heroes)
        }
        lines: dict[str, dict[str, str]] = {}
        for key in dict.fromkeys(key for values in versions.values() for key in values):
            given = [values.get(key) for values in versions.values()]
            if any(value != given[0] for value in given):
                if key.startswith("board."):
                    key, cells = "board", _lettered([_board_in(v) for v in versions.values()])
                else:
                    cells = ["-" if value is None else value_in_words(value) for value in given]
                lines[key] = {" ": key_in_words(key), **dict(zip(versions, cells, strict=True))}
        return (
            [tr("What differs between the versions:"), Table([*lines.values()], 1)] if lines else []
        )

    def topics(self) -> Iterator[Topic]:
        names, found = self.row_names(), self.diagnoses
        boxes = [box.opened() for box in self.boxes]

        def each(say: Callable[[Diagnosis], str]) -> list[str]:
            return [f"{name}: {say(one)}" for name, one in zip(names, found, strict=True)]

        def each_box(say: Callable[[Diagnosis], str]) -> list[str]:
            """For what is measured with other policies, and so is the same for every team."""
            by_name = dict(zip(short_names(self.rows, without=["policy"]), found, strict=True))
            return [f"{name}: {say(one)}" for name, one in by_name.items()]

        def worths(kind: str, row: int | None = None) -> list[Worth]:
            return [w for w in self.worths if w.kind == kind and row in (None, w.row)]

        def chart(
            draw: Callable[..., Chart], has_content: object = True
        ) -> Callable[[], Chart] | None:
            return partial(draw, names, found) if has_content else None

        def worth_chart(kind: str, title: str, label: str) -> Callable[[], Chart] | None:
            return (
                partial(drawing.worths, title, label, names, worths(kind)) if worths(kind) else None
            )

        has_chances = any(one.tension for one in found)
        yield Topic(
            "places",
            tr("Where lives are lost"),
            each(lambda one: _on_places(one, board_of(boxes[one.row].values))),
            partial(drawing.places, names, found, boxes),
        )
        yield Topic("killers", tr("Which tokens kill"), each(_on_killers), chart(drawing.killers))
        yield Topic(
            "hero_worth",
            tr("What each hero is worth"),
            each(lambda one: _on_heroes(worths("hero", one.row), boxes[one.row])),
            worth_chart(
                "hero",
                tr("What each hero is worth"),
                tr("points of win rate, with the 95% interval"),
            ),
        )
        yield Topic(
            "card_worth",
            tr("What each card is worth, against a dud"),
            each(lambda one: _on_cards(worths("card", one.row))),
            worth_chart(
                "card",
                tr("What each card is worth, against a dud"),
                tr("points of win rate for one card, with the 95% interval"),
            ),
        )
        yield Topic(
            "tension",
            tr("Tension"),
            each(_on_tension),
            chart(drawing.tension, has_chances),
        )
        yield Topic(
            "decided",
            tr("When games are decided"),
            each(_on_deciding),
            chart(drawing.decided, has_chances),
        )
        yield Topic("skill", tr("Luck against skill"), each_box(_on_skill), chart(drawing.skill))
        yield Topic(
            "luck",
            tr("Where the luck comes from"),
            each(_on_luck),
            chart(drawing.luck, has_chances),
        )
        yield Topic("stalling", tr("Stalling"), each_box(_on_stalling), chart(drawing.stalling))

    def _methods(self) -> list[str]:
        words = self.wording()
        notes = [
            *(words.methods() if words else ()),
            tr(
                "A dud leaves the game as it is drawn, so the pile runs out as fast. One "
                "card's worth is that of all cards of its kind, divided by their number."
            ),
            tr("Skill is that of family, which is a model of people. Strong play is skilled's."),
        ]
        if errors := [one.tension.forecast_error for one in self.diagnoses if one.tension]:
            notes.append(
                tr(
                    "The team's chance is fitted to its own games. On fresh games it is "
                    "off by {error:.1f} points on average. A team's own slips count "
                    "with the luck that came just before them.",
                    error=100 * max(errors),
                )
            )
        return notes


def _lead(words: Wording) -> Sheet:
    sheet: list[Part] = [words.heading(), ""]
    for number, (problem, *remedy) in enumerate(words.advice(), 1):
        sheet += [f"{number}. {problem}", *(f"   {text}" for text in remedy if text), ""]
    sheet += [*others, ""] if (others := words.others()) else []
    notes = " ".join(words.rule_notes()), words.table_note()
    return [*sheet, *words.table(), *map(Footnote, filter(None, notes))]


def _board_in(values: dict[str, object]) -> object:
    return {key: value for key, value in values.items() if key.startswith("board.")}


def _lettered(things: Sequence[object]) -> list[str]:
    """Equal things get the same letter."""
    distinct = [thing for n, thing in enumerate(things) if thing not in things[:n]]
    return [chr(ord("A") + distinct.index(thing)) for thing in things]


def _on_places(found: Diagnosis, board: Board) -> str:
    danger, lives = found.danger, found.danger.by_space[: len(board.locations)]
    text = tr(
        msg(
            "a game costs {to_misses:.1f} lives to misses, {to_skulls:.1f} to skulls and "
            "{to_abilities:.1f} to abilities."
        )
        if danger.to_abilities
        else msg("a game costs {to_misses:.1f} lives to misses and {to_skulls:.1f} to skulls."),
        to_abilities=danger.to_abilities,
        to_misses=danger.to_misses,
        to_skulls=danger.to_skulls,
    )
    if not any(lives):
        return text
    most, name = max(zip(lives, board.locations, strict=True))
    if most > UNEVEN * sum(lives) / len(lives):
        return tr(
            "{text} The worst place is {name}, with {most:.2f} lives a game.",
            text=text,
            name=place_word(name),
            most=most,
        )
    return tr(
        "{text} No location stands out: they cost {least:.2f} to {most:.2f} lives each.",
        text=text,
        least=min(lives),
        most=most,
    )


def _on_killers(found: Diagnosis) -> str:
    if not found.danger.killers:
        return tr("no miss ever costs a life.")
    worst, share = found.danger.killers[0], found.danger.to_one_power / found.danger.to_misses
    return tr(
        "{share} of the lives lost to misses go to monsters that have one kind of "
        "token left. The worst set is {powers}, at which {risk} of the throws cost a "
        "life.",
        share=percent(share, 0),
        powers=listing(map(word, worst.powers)),
        risk=percent(worst.risk, 0),
    )


def _on_heroes(worths: Sequence[Worth], box: Box) -> str:
    if not worths:
        return tr("the box cannot be played without any one of these heroes.")
    gaps = listing(f"{hero_text(each.piece)} {signed_points(each.difference)}" for each in worths)
    if other := worths[0].instead:
        text = msg("in points of win rate, each hero adds this over {other} in its seat: {gaps}.")
    else:
        text = msg("in points of win rate, each hero adds this to the others: {gaps}.")
    sentences = [tr(text, other=hero_text(other or ""), gaps=gaps)]
    least, most = (pick(worths, key=lambda each: each.difference) for pick in (min, max))
    if least.ci_high < most.ci_low:
        sentences += how_they_differ(box, *(Member(w.piece, w.heroes) for w in (most, least)))
    return " ".join(sentences)


def _on_cards(worths: Sequence[Worth]) -> str:
    if not worths:
        return tr("no card does anything.")
    ranked = sorted(worths, key=lambda each: -each.difference / each.count)
    best, worst = ranked[0], ranked[-1]
    sentences = [
        tr(
            "one {best} card is worth most, {most} points of win rate, and one "
            "{worst} card least, {least}.",
            best=card_text(best.piece),
            most=signed_points(best.difference / best.count),
            worst=card_text(worst.piece),
            least=signed_points(worst.difference / worst.count),
        )
    ]
    if idle := [card_text(each.piece) for each in ranked if each.ci_low <= 0 <= each.ci_high]:
        sentences.append(tr("These games cannot tell a dud from: {idle}.", idle=listing(idle)))
    return " ".join(sentences)


def _on_tension(found: Diagnosis) -> str:
    if not (tension := found.tension):
        return tr(_ALIKE)
    return tr(
        "the team starts with a chance of {start}. In {comebacks} of its wins it "
        "comes back from under half of that.",
        start=percent(tension.start, 0),
        comebacks=percent(tension.comebacks, 0),
    )


def _on_deciding(found: Diagnosis) -> str:
    if not (tension := found.tension):
        return tr(_ALIKE)
    halfway = tension.decided[len(tension.decided) // 2]
    return tr(
        "the median game is decided after {median_decided} of its turns, and "
        "{halfway} of the games are decided by halfway.",
        median_decided=percent(tension.median_decided, 0),
        halfway=percent(halfway, 0),
    )


def _on_skill(found: Diagnosis) -> str:
    return tr(
        "from no skill to all, the win rate goes from {lowest} to {highest}. Among "
        "tables of all skills, skill explains {skill_share} of who wins, and luck "
        "the rest.",
        lowest=percent(found.dial[0], 0),
        highest=percent(found.dial[-1], 0),
        skill_share=percent(found.skill_share, 0),
    )


def _on_luck(found: Diagnosis) -> str:
    if not found.luck:
        return tr(_ALIKE)
    shares = sorted(((getattr(found.luck, key), name) for key, name in LUCK_NAMES.items()))[::-1]
    parts = (f"{tr(name)} ({percent(share, 0)})" for share, name in shares)
    return tr("the luck comes from {parts}.", parts=listing(parts))


def _on_stalling(found: Diagnosis) -> str:
    each = found.stalling
    figures = tr(
        "Strong play has no fight in {quiet_share} of its turns, and wins "
        "{win_rate}. Heading straight for each fight, it has none in "
        "{direct_quiet_share}, and wins {direct_win_rate}.",
        quiet_share=percent(each.quiet_share, 0),
        win_rate=percent(each.win_rate, 0),
        direct_quiet_share=percent(each.direct_quiet_share, 0),
        direct_win_rate=percent(each.direct_win_rate, 0),
    )
    if each.is_flagged and each.quiet_spell is not None and each.quiet_spell <= MOST_QUIET:
        return tr("waiting pays, but the waits are short. {figures}", figures=figures)
    if each.is_flagged:
        return tr(
            "stalling pays: it is best to pace safe roads until cards come. {figures}",
            figures=figures,
        )
    return tr("stalling is no problem here. {figures}", figures=figures)
