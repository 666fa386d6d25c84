"""What is wrong with a box, what would cure it, and the measurements that show what it is like."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nwsim.ai.builtin.family import with_skill
from nwsim.ai.teams import team_for
from nwsim.analyses.diagnose.checks import DIRECT, FAMILY, stalling_of
from nwsim.analyses.diagnose.course import course_of
from nwsim.analyses.diagnose.figures import Change, Diagnosis, Worth
from nwsim.analyses.diagnose.findings import Diagnoses
from nwsim.analyses.diagnose.problems import Effort, find_problems, with_duds
from nwsim.analyses.differences import Difference, comparable_groups, play_paired
from nwsim.analyses.requests import DiagnoseRequest
from nwsim.box.components import HEROES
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
MOST_CHECKED = 10_000  # games a row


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
        self._table = (self.setups if request.policy else self.plan(usual_policy=FAMILY))[0].team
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
        answer = Diagnoses(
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
        self._add_problems(study, answer)
        return rows, answer

    def _add_problems(self, study: Study, answer: Diagnoses) -> None:
        """Those of the last version named, for the first policy named, or else for a family."""
        request, first, last = self.request, self.setups[0], self.setups[-1]
        by_heroes = {  # one player plays the games of three
            setup.heroes: number
            for number, setup in enumerate(self.setups)
            if (setup.variant, setup.team) == (last.variant, first.team)
        }
        numbers = sorted(by_heroes.values())
        bases = [replace(self.setups[number], team=self._table) for number in numbers]
        games = min(self.games_for(bases, SHARE_OF_USUAL_GAMES), request.games or MOST_CHECKED)
        effort = Effort(games, request.games or MOST_CHECKED, request.seed)
        worths = [each for each in answer.worths if each.row in numbers]
        answer.add(find_problems(study, bases, self.boxes[-1], worths, effort), numbers)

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
                stalling=stalling_of(dial[-1], direct),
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
    return (_Without(card, "card", count, other) for card, count, other in with_duds(setup))


ANALYSIS = DiagnoseAnalysis
