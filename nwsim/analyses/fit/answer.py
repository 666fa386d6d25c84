"""A table's skill, in words and on the dial's curve."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from nwsim.ai.builtin.family import with_skill
from nwsim.analyses.answers import Answer, Charts
from nwsim.errors import Option
from nwsim.language import counted, tr
from nwsim.studies.summary import RowFigures
from nwsim.views import charts
from nwsim.views.rows import party_text
from nwsim.views.sheet import Footnote, Sheet
from nwsim.views.wording import percent

if TYPE_CHECKING:
    from nwsim.views.figure import Chart

MUCH_THAT_IS_ODD = 0.03
WIDE = 0.3


class Fit(Answer):
    skill: float
    ci_low: float
    ci_high: float
    win_rate: float  # of `family` with that skill
    records: int
    odd_share: float  # of the recorded choices: those that `family` makes at no skill
    won: int
    of: int
    is_off_the_dial: bool  # no skill wins so often, or so seldom

    HAS_WIN_RATES: ClassVar[bool] = False

    def tables(self) -> Sheet:
        use = tr(
            "To play as this table does: {policy} {with_skill}",
            policy=Option("policy"),
            with_skill=with_skill(self.skill),
        )
        model = tr(
            "The skill is that of a model of people, which no real table has been checked against."
        )
        return [*self.findings(), use, "", Footnote(model)]

    def findings(self) -> list[str]:
        sentences = [
            tr(
                "The table's skill is {skill:.2f}, on a dial from 0 to 1 (95% interval: "
                "{ci_low:.2f} to {ci_high:.2f}).",
                skill=self.skill,
                ci_low=self.ci_low,
                ci_high=self.ci_high,
            ),
            tr(
                "With {party} on the box {variant}, such a table wins about {win_rate} "
                "of its games.",
                party=party_text(self.rows[0]),
                variant=self.rows[0].variant,
                win_rate=percent(self.win_rate, 0),
            ),
        ]
        if self.records:
            sentences.append(
                tr(
                    "This rests on the moves of {games}.",
                    games=counted(self.records, "game", "games"),
                )
            )
        if self.of:
            sentences.append(
                tr(
                    "This rests on winning {won:,} of {games}.",
                    won=self.won,
                    games=counted(self.of, "game", "games"),
                )
            )
        if self.is_off_the_dial:
            sentences.append(
                tr(
                    "No skill on the dial explains that result, so this is the nearest. "
                    "Your box or your reading of the rules may differ from this one."
                )
            )
        elif self.ci_high - self.ci_low > WIDE and not self.records:
            sentences.append(tr("Results alone say little. The record of one game says far more."))
        if self.odd_share > MUCH_THAT_IS_ODD:
            sentences.append(
                tr(
                    "Of the table's choices, {odd_share} are ones that the model never "
                    "makes, so the interval is too narrow. Check the win rate against "
                    "your own.",
                    odd_share=percent(self.odd_share, 0),
                )
            )
        return sentences

    def equal_rows_notes(self) -> list[str]:
        return []

    def about_rows(self, rows: Sequence[RowFigures]) -> str:
        return tr("With {party}.", party=party_text(rows[0]))

    def own_charts(self) -> Charts:
        return {"skill": self._chart}

    def _chart(self) -> Chart:
        chart, (axes,) = charts.new_chart(
            tr("The table's skill, and how often each skill wins"), 3.2
        )
        skills = np.linspace(0, 1, len(self.rows))
        axes.plot(skills, [row.win_rate for row in self.rows], **charts.look(0))
        axes.axvspan(self.ci_low, self.ci_high, color=charts.COLOURS[1], alpha=0.15, linewidth=0)
        axes.plot(self.skill, self.win_rate, "o", color=charts.COLOURS[1], clip_on=False)
        axes.set(xlim=(0, 1), ylim=(0, 1), ylabel=tr("win rate"))
        axes.set_xlabel(
            tr("skill in the model; the dot is the table's, and the band its 95% interval")
        )
        charts.as_percent(axes.yaxis)
        return chart
