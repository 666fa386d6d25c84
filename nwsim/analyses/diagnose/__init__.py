"""The games behind a diagnosis: each set-up, the same without one piece, and other teams on it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nwsim.ai.builtin.family import with_skill
from nwsim.ai.teams import team_for
from nwsim.analyses.diagnose.course import course_of
from nwsim.analyses.diagnose.figures import Change, Diagnosis, Stalling, Worth
from nwsim.analyses.diagnose.findings import Diagnoses
from nwsim.analyses.differences import Difference, comparable_groups, play_paired
from nwsim.analyses.requests import DiagnoseRequest
from nwsim.box.components import HEROES
from nwsim.box.contents import supply_for
from nwsim.box.stored import StoredBox
from nwsim.errors import InputError, Option
from nwsim.language import tr
from nwsim.play.setups import Setup
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import DIAGNOSIS_PAGE, check_output

MOST_SETUPS = 6  # more cannot be told apart in a chart
SHARE_OF_USUAL_GAMES = 0.5
MOST_FITTED_ON, MOST_FOLLOWED = 10_000, 3000
DIAL = (0, 0.25, 0.5, 0.75, 1)  # its last plays as `skilled` does
DIRECT = "nearest/skilled/skilled"
# Stalling is flagged if strong play takes this many more turns a fight, and gains this much by it.
SLOWER, GAIN = 1.5, 0.05


class _Without(NamedTuple):
    piece: str
    kind: str
    pieces: int
    setup: Setup
    instead: str | None = None


class DiagnoseAnalysis(Analysis[DiagnoseRequest]):
    NAME, ANSWER = "diagnose", Diagnoses
    SHOWS_EXPERIENCE = True

    def __init__(self, request: DiagnoseRequest) -> None:
        super().__init__(request)
        if request.html is not None:
            check_output(request.html, DIAGNOSIS_PAGE)
        self.setups = self.plan()
        if len(self.setups) > MOST_SETUPS:
            raise InputError(
                tr(
                    "that makes {count} set-ups, and a diagnosis shows {most_setups} at "
                    "most. Name one count with {players}, or fewer versions.",
                    count=len(self.setups),
                    most_setups=MOST_SETUPS,
                    players=Option("players"),
                )
            )
        self._teams = [team_for(name) for name in (*map(with_skill, DIAL), DIRECT)]

    def play(self, study: Study) -> tuple[Sequence[Row], Diagnoses]:
        games = self.games_for(self.setups, SHARE_OF_USUAL_GAMES)
        rows = [study.row(setup) for setup in self.setups]
        lacking = [
            (number, each, Difference(row, Row(each.setup)))
            for number, row in enumerate(rows)
            for each in (*_without_heroes(row.setup), *_without_cards(row.setup))
        ]
        versions = {
            (other, first): Difference(rows[other], rows[first])
            for first, *others in comparable_groups(self.setups, "variant")
            for other in others
        }
        pairs = [*(pair for _, _, pair in lacking), *versions.values()]
        play_paired(study, [*pairs, *(Difference(row, row) for row in rows)], games)
        return rows, Diagnoses(
            **study.summary(rows),
            diagnoses=list(self._diagnoses(study, games)),
            worths=[
                Worth(
                    **rows[number].setup.labels(),
                    **pair.gap(),
                    row=number,
                    piece=each.piece,
                    kind=each.kind,
                    count=each.pieces,
                    instead=each.instead,
                )
                for number, each, pair in lacking
            ],
            changes=[
                Change(**pair.row.setup.labels(), **pair.gap(), row=other, baseline_row=first)
                for (other, first), pair in versions.items()
            ],
            boxes=[StoredBox.of(setup.box) for setup in self.setups],
        )

    def _diagnoses(self, study: Study, games: int) -> Iterator[Diagnosis]:
        others = [
            [Row(replace(setup, team=team), shows_experience=True) for team in self._teams]
            for setup in self.setups
        ]
        usual = self.games_for([others[0][0].setup], SHARE_OF_USUAL_GAMES / 2)
        study.play([row for rows in others for row in rows], usual)
        fitted_on, followed = min(games, MOST_FITTED_ON), min(games, MOST_FOLLOWED)
        study.progress.expect(len(self.setups) * (fitted_on + followed))
        for number, (setup, (*dial, direct)) in enumerate(zip(self.setups, others, strict=True)):
            course = course_of(setup, study.workers, self.request.seed, fitted_on, followed)
            rates = np.array([row.tally.win_rate for row in dial])
            yield Diagnosis(
                **setup.labels(),
                **course._asdict(),
                row=number,
                dial=rates.tolist(),
                skill_share=float(rates.var() / max(rates.mean() * (1 - rates.mean()), 1e-9)),
                stalling=_stalling(dial[-1], direct),
            )


def _without_heroes(setup: Setup) -> Iterator[_Without]:
    """It makes way for a hero who does not play, or else stays away, with no blanks for it."""
    absent = [hero for hero in HEROES if hero not in setup.heroes]
    for hero in setup.heroes:
        party = tuple(h if h != hero else absent[0] for h in setup.heroes if h != hero or absent)
        with suppress(InputError):  # the box may be too small for those heroes
            settings = {} if absent else {"monsters.blanks_per_absent_hero": 0}
            other = replace(setup, players=len(party), heroes=party).with_settings(settings)
            yield _Without(hero, "hero", 1, other, absent[0] if absent else None)


def _without_cards(setup: Setup) -> Iterator[_Without]:
    duds = setup.box["rules.duds"]
    for card, count in zip(setup.box.cards, supply_for(setup.box, setup.heroes).cards, strict=True):
        if count and card not in duds:
            yield _Without(card, "card", count, setup.with_settings({"rules.duds": [*duds, card]}))


def _stalling(strong: Row, direct: Row) -> Stalling:
    def share_with_a_fight(row: Row) -> float:
        figures = row.figures()
        assert figures.experience
        return figures.experience.fights.mean / max(figures.mean_turns, 1)

    busy, direct_busy = share_with_a_fight(strong), share_with_a_fight(direct)
    gain = strong.tally.win_rate - direct.tally.win_rate
    return Stalling(
        quiet_share=1 - busy,
        direct_quiet_share=1 - direct_busy,
        win_rate=strong.tally.win_rate,
        direct_win_rate=direct.tally.win_rate,
        is_flagged=direct_busy >= SLOWER * busy and gain >= GAIN,
    )


ANALYSIS = DiagnoseAnalysis
