"""A diagnosis: its findings by topic, each with a chart, and the page that holds them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from nwsim.analyses.answers import Answer, Charts, Written
from nwsim.analyses.diagnose import drawing, sentences
from nwsim.analyses.diagnose.figures import Change, Diagnosis, Worth
from nwsim.analyses.requests import DiagnoseRequest
from nwsim.box.board import board_of
from nwsim.box.stored import StoredBox
from nwsim.language import counted, tr
from nwsim.studies.requests import Request
from nwsim.user_files import DIAGNOSIS_PAGE, save
from nwsim.views.assumptions import assumed_in_full
from nwsim.views.experience import experience_notes, experience_table
from nwsim.views.glossary import key_in_words, value_in_words
from nwsim.views.names import box_name
from nwsim.views.rows import shared_text, short_names
from nwsim.views.sheet import Footnote, Part, Sheet, Table
from nwsim.views.wording import percent, points_with_interval, span

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

USUAL_PAGE = "diagnosis.html"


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

    def tables(self) -> Sheet:
        sheet: list[Part] = [*self._figures()]
        for topic in self.topics():
            sheet += [topic.heading, *(f"- {finding}" for finding in topic.findings), ""]
        return [*sheet, *map(Footnote, self._methods())]

    def findings(self) -> list[str]:
        return [*self._win_rates(), *(text for each in self.topics() for text in each.findings)]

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
            shared=shared_text(self.rows, ["variant"]),
            games=counted(self.rows[0].games, "game", "games"),
            topics=[
                (t, embedded(self.draw([], t.name)) if t.name in drawn else "") for t in topics
            ],
            tables=tables_html([*self._figures(), *experience_notes(self.rows)]),
            methods=[*self.equal_rows_notes(), *self._methods()],
            assumed_line=assumed_in_full(self.assumed, self.open_readings),
        )

    def _figures(self) -> Sheet:
        return [
            *super().tables(),
            *experience_table(self.rows, self.row_names()),
            *self._what_differs(),
        ]

    def _win_rates(self) -> list[str]:
        names = self.row_names()
        texts = [
            tr(
                "{name}: the team wins {win_rate} of its games ({interval}).",
                name=name,
                win_rate=percent(row.win_rate),
                interval=span(row.ci_low, row.ci_high),
            )
            for name, row in zip(names, self.rows, strict=True)
        ]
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
                    cells = [value_in_words(value) for value in given]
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
            each(lambda one: sentences.on_places(one, board_of(boxes[one.row].values))),
            partial(drawing.places, names, found, boxes),
        )
        yield Topic(
            "killers", tr("Which tokens kill"), each(sentences.on_killers), chart(drawing.killers)
        )
        yield Topic(
            "hero_worth",
            tr("What each hero is worth"),
            each(lambda one: sentences.on_heroes(worths("hero", one.row))),
            worth_chart(
                "hero",
                tr("What each hero is worth"),
                tr("points of win rate, with the 95% interval"),
            ),
        )
        yield Topic(
            "card_worth",
            tr("What each card is worth, against a dud"),
            each(lambda one: sentences.on_cards(worths("card", one.row))),
            worth_chart(
                "card",
                tr("What each card is worth, against a dud"),
                tr("points of win rate for one card, with the 95% interval"),
            ),
        )
        yield Topic(
            "tension",
            tr("Tension"),
            each(sentences.on_tension),
            chart(drawing.tension, has_chances),
        )
        yield Topic(
            "decided",
            tr("When games are decided"),
            each(sentences.on_deciding),
            chart(drawing.decided, has_chances),
        )
        yield Topic(
            "skill", tr("Luck against skill"), each_box(sentences.on_skill), chart(drawing.skill)
        )
        yield Topic(
            "luck",
            tr("Where the luck comes from"),
            each(sentences.on_luck),
            chart(drawing.luck, has_chances),
        )
        yield Topic(
            "stalling", tr("Stalling"), each_box(sentences.on_stalling), chart(drawing.stalling)
        )

    def _methods(self) -> list[str]:
        notes = [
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
                    "off by {errors:.1f} points on average. A team's own slips count "
                    "with the luck that came just before them.",
                    errors=100 * max(errors),
                )
            )
        return notes


def _board_in(values: dict[str, object]) -> object:
    return {key: value for key, value in values.items() if key.startswith("board.")}


def _lettered(things: Sequence[object]) -> list[str]:
    """Equal things get the same letter."""
    distinct = [thing for n, thing in enumerate(things) if thing not in things[:n]]
    return [chr(ord("A") + distinct.index(thing)) for thing in things]
