"""A guide for the table: the few tips that help it most, in the order in which to learn them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from nwsim.ai.teams import with_seats
from nwsim.ai.tips import TIPS, WAITING_TIPS, tips_of, with_tips
from nwsim.analyses.answers import Charts, Written
from nwsim.analyses.balance import bases_of
from nwsim.analyses.balance.goals import SEARCH_SEED_BIT
from nwsim.analyses.balance.rule_answers import OnOwnBox, experience_of, own_values
from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.levels.sheet import caveat
from nwsim.analyses.requests import GuideRequest
from nwsim.box.variants import Values, differences
from nwsim.errors import InputError, Option
from nwsim.language import counted, listing, tr
from nwsim.play.setups import Setup
from nwsim.studies.requests import Request
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.studies.summary import Data, RowFigures
from nwsim.user_files import GUIDE_PAGE, check_output, save
from nwsim.views import charts
from nwsim.views.experience import pace_note
from nwsim.views.house_rules import explanations, phrases
from nwsim.views.names import box_name, policy_name
from nwsim.views.pages import render
from nwsim.views.rows import shared_text
from nwsim.views.sheet import Footnote, Sheet, Table
from nwsim.views.tips import TIP_WORDS
from nwsim.views.wording import hero_text, percent, span

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

MOST_TIPS, MOST_GAMES = 5, 20_000
SHARE_IN_SEARCH = 0.4  # of the games that confirm a tip
MINUTE_COST = 0.002  # of win rate: a tip that adds 10 minutes must gain more than 2 points
LEAST_WORTH = 0.01  # a tip that gains less is not worth learning
LETTERS = 1_400  # of tips and notes, which the page holds at full size


class Tip(Data):
    """Its figures are those of the table with this tip and all before it."""

    name: str
    text: str
    policy: str
    win_rate: float
    ci_low: float
    ci_high: float
    minutes: float  # the median


class Guide(OnOwnBox):
    """The first row is the table as it plays now, and each tip adds one."""

    tips: list[Tip]
    set: Values  # all that differs from the owner's box
    tips_tried: int

    def table_text(self) -> str:
        row = self.rows[0]
        return tr(
            "Tips for {players} with the box {box}, if the table plays as {policy}.",
            players=f"{counted(row.players, 'player', 'players')} "
            f"({listing(map(hero_text, row.heroes))})",
            box=box_name(self.box),
            policy=policy_name(row.policy),
        )

    def notes(self) -> list[str]:
        """How the game that was played differs from the owner's box, and what that box adds."""
        rules = self.rules_of(self.set, self.rows[0].heroes)
        played = [tr("These house rules were played: {rules}.", rules=phrases(rules))]
        own = [tr("In your box, {name}: {text}", name=n, text=t) for n, t in self.own_additions()]
        return [*(played if rules else []), *explanations(rules), *own]

    def verdict(self) -> str:
        before, after = self.rows[0], self.rows[-1]
        if not self.tips:
            return tr(
                "None of the {tried} tips clearly helps this table by enough for the time that it "
                "costs. It wins {rate} of its games.",
                tried=self.tips_tried,
                rate=percent(before.win_rate, 0),
            )
        return tr(
            "With {tips}, followed every time, the team goes from winning {before} of its games "
            "to {after}, and the median game from {short:.0f} minutes to {long:.0f}.",
            tips=counted(len(self.tips), "tip", "tips"),
            before=percent(before.win_rate, 0),
            after=percent(after.win_rate, 0),
            short=_minutes(before),
            long=_minutes(after),
        )

    def findings(self) -> list[str]:
        tips = [f"{n}. {tr(tip.text)}" for n, tip in enumerate(self.tips, 1)]
        return [self.table_text(), *self.notes(), self.verdict(), *tips]

    def tables(self) -> Sheet:
        lines = [
            {
                tr("tips"): name,
                tr("win rate"): percent(row.win_rate),
                tr("95% interval"): span(row.ci_low, row.ci_high),
                tr("minutes"): f"{_minutes(row):.0f}",
            }
            for name, row in zip(self.row_names(), self.rows, strict=True)
        ]
        method = tr(
            "Each row has the tips above it too, and {games:,} games that played no part in "
            "picking them. The minutes are medians.",
            games=self.rows[0].games,
        )
        table: Sheet = [Table(lines, 1, tr("win rate")), Footnote(method)] if self.tips else []
        return [*self.findings(), *table]

    def experience_notes(self) -> Sheet:
        return [Footnote(pace_note(row.pace for row in self.rows))]

    def row_names(self) -> list[str]:
        titles = (f"{n}. {tr(TIP_WORDS[tip.name].title)}" for n, tip in enumerate(self.tips, 1))
        return [tr("no tips"), *titles]

    line_names = row_names

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        return tr("With {shared}.", shared=shared_text(self.rows[:1]))

    def own_charts(self) -> Charts:
        return {"tips": self._chart}

    def _chart(self) -> Chart:
        title = tr("How often the team wins, with each tip and those above it")
        return charts.win_rate_chart(title, self.row_names(), self.rows)[0]

    def write_files(self, request: Request, unasked: bool) -> Written:
        assert isinstance(request, GuideRequest)
        if request.sheet is None:
            hint = tr("For a page to print, add {sheet} guide.html.", sheet=Option("sheet"))
            return Written(notices=[hint])
        save(request.sheet, guide_page(self).encode(errors="backslashreplace"), GUIDE_PAGE)
        notice = tr("Wrote {file}. Open it in a browser, and print it.", file=request.sheet)
        return Written({"sheet": str(request.sheet)}, [notice])


def guide_page(guide: Guide) -> str:
    notes = guide.notes()
    letters = sum(map(len, [*notes, *(tr(tip.text) for tip in guide.tips)]))
    return render(
        "guide.html",
        guide=guide,
        words=[TIP_WORDS[tip.name] for tip in guide.tips],
        outlooks=[(row.win_rate, percent(row.win_rate, 0), _minutes(row)) for row in guide.rows],
        notes=notes,
        scale=(LETTERS / max(letters, LETTERS)) ** 0.4,
        caveat=caveat(guide),
    )


def _minutes(row: RowFigures) -> float:
    return experience_of(row).minutes.median


class GuideAnalysis(Analysis[GuideRequest]):
    NAME, ANSWER = "guide", Guide
    TAKES_ONE_BOX = SHOWS_EXPERIENCE = True

    def __init__(self, request: GuideRequest) -> None:
        super().__init__(request)
        if request.sheet is not None:
            check_output(request.sheet, GUIDE_PAGE)
        self.setups = bases_of(self, "casual")
        if len(self.setups) > 1:
            raise InputError(tr("a guide is for one party at a time."), Option("players"))
        table = self.setups[0]
        _with(table, TIPS)  # refuses a plug-in before anything is played
        # With no roll that draws, waiting for a card would never end.
        draws = set(table.box["rules.draw_on"]) & set(table.box["rules.step_die"])
        known = [*tips_of(table.team), *(() if draws else WAITING_TIPS)]
        self._tips = [name for name in TIPS if name not in known]

    def play(self, study: Study) -> tuple[Sequence[Row], Guide]:
        table = self.setups[0]
        games = self.request.games or min(MOST_GAMES, table.default_games)
        picked = self._pick(study, max(int(SHARE_IN_SEARCH * games), 1))
        rows = [study.row(_with(table, picked[:count])) for count in range(len(picked) + 1)]
        steps = [Difference(after, before) for before, after in pairwise(rows)]
        if steps:
            play_paired(study, steps, games)
        study.play(rows, games)
        # A tip was picked partly for its luck, so it stays only if fresh games bear it out.
        shown = next((n for n, step in enumerate(steps) if step.interval[0] <= 0), len(steps))
        rows = rows[: shown + 1]
        return rows, Guide(
            **study.summary(rows),
            tips=[_tip(name, row) for name, row in zip(picked, rows[1:], strict=False)],
            set=differences(table.box.values, self.plain_box.values),
            tips_tried=len(self._tips),
            own_box=own_values(self.plain_box),
        )

    def _pick(self, study: Study, games: int) -> list[str]:
        """Each time, the tip that adds most to those before it."""
        picked = list[str]()
        while len(picked) < min(MOST_TIPS, len(self._tips)):
            before = Row(_with(self.setups[0], picked), shows_experience=True)
            steps = {
                name: Difference(Row(_with(before.setup, [name]), shows_experience=True), before)
                for name in self._tips
                if name not in picked
            }
            play_paired(study, [*steps.values()], games, self.request.seed ^ SEARCH_SEED_BIT)
            worths = {name: _worth(step) for name, step in steps.items() if step.interval[0] > 0}
            if max(worths.values(), default=0) < LEAST_WORTH:
                break
            picked.append(max(worths, key=lambda name: worths[name]))
        return picked


def _with(table: Setup, tips: Sequence[str]) -> Setup:
    team = table.team
    plain = replace(team, name=team.argument or team.name, seats=()) if team.seats else team
    return replace(table, team=with_seats(with_tips(plain, tips), dict(team.seats), table.heroes))


def _worth(step: Difference) -> float:
    after, before = (experience_of(row.figures()).minutes.mean for row in (step.row, step.baseline))
    return step.value - MINUTE_COST * (after - before)


def _tip(name: str, row: Row) -> Tip:
    figures, team = row.figures(), row.setup.team
    rates = figures.win_rate, figures.ci_low, figures.ci_high
    return Tip(name, TIP_WORDS[name].text, team.argument or team.name, *rates, _minutes(figures))


ANALYSIS = GuideAnalysis
