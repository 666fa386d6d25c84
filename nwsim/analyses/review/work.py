"""The account of a game, and rollouts of the decisions that seem to have cost most."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nwsim.ai.teams import team_for
from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.requests import ReviewRequest
from nwsim.analyses.review.account import Decision, account_of
from nwsim.analyses.review.answer import Mistake, Review, Share
from nwsim.box.starts import Branch
from nwsim.engine.moves import Move
from nwsim.errors import InputError, Option
from nwsim.games.asking import AskedTeam, plan_from
from nwsim.games.records import recorded_game
from nwsim.language import Translations, tr
from nwsim.stats import ALPHA
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import REPLAY_PAGE, check_output
from nwsim.views.replay.plans import worded
from nwsim.views.replay.story import result_text, row_text, title_of

MOST_SUSPECTS, MOST_MISTAKES = 8, 5
LEAST_COST = 0.005


class Suspect(NamedTuple):
    decision: Decision
    better: Sequence[Move]
    difference: Difference


class ReviewAnalysis(Analysis[ReviewRequest]):
    NAME, ANSWER = "review", Review

    def __init__(self, request: ReviewRequest) -> None:
        super().__init__(request)
        if request.html is not None:
            check_output(request.html, REPLAY_PAGE)
        request.game = self._played = played = recorded_game(request.game)
        own = played._setup
        self.setups = self.plan(players=own.players, heroes=own.heroes, box=own.box)
        if len(self.setups) > 1:
            raise InputError(tr("review takes one {policy}.", policy=Option("policy")))

    def play(self, study: Study) -> tuple[Sequence[Row], Review]:
        played = self._played
        account = account_of(played, study.workers.check_cancelled)
        costly = sorted(
            (d for d in account.decisions if d.cost >= LEAST_COST), key=lambda d: -d.cost
        )
        suspects = self._suspects(study, costly[:MOST_SUSPECTS])
        if suspects:
            games = self.games_for(self.setups)
            play_paired(study, [each.difference for each in suspects], games)
        confirmed = [
            _mistake(each, self.translations)
            for each in suspects
            if each.difference.interval[0] > 0
        ]
        luck = sum(account.luck.values())
        decisions = (played.outcome == "win") - account.start - luck
        rows = [row for each in suspects for row in (each.difference.baseline, each.difference.row)]
        parts = {"start": account.start, **account.luck, "decisions": decisions}
        return rows, Review(
            **study.summary(rows),
            game=self.translations.english(
                lambda: f"{title_of(played)}: {result_text(played)}. {row_text(played._setup)}."
            ),
            outcome=played.outcome,
            start=account.start,
            luck=luck,
            decisions=decisions,
            shares=[Share(*part) for part in parts.items()],
            mistakes=sorted(confirmed, key=lambda mistake: -mistake.cost)[:MOST_MISTAKES],
            suspects=len(suspects),
            first_turn=min(account.chances, default=1),
            chances=list(account.chances.values()),
        )

    def _suspects(self, study: Study, decisions: Sequence[Decision]) -> list[Suspect]:
        expert = AskedTeam(team_for("expert"), self._played._kit)

        def row(decision: Decision, moves: Sequence[Move]) -> Row:
            start = replace(decision.position.start(), branches=(Branch(tuple(moves), 1.0),))
            return study.row(replace(self.setups[0], start=start), detailed=False)

        suspects = []
        for decision in decisions:
            better, _ = plan_from(decision.position, expert)
            pair = Difference(
                row(decision, better), row(decision, decision.moves), ALPHA / len(decisions)
            )
            suspects.append(Suspect(decision, better, pair))
        return suspects


def _mistake(suspect: Suspect, texts: Translations) -> Mistake:
    position = suspect.decision.position
    better, (low, high) = worded(position, suspect.better), suspect.difference.interval
    return Mistake(
        turn=position.game.turns,
        hero=position.kit.heroes[position.game.active] if position.game.turns else None,
        played=texts.english(lambda: worded(position, suspect.decision.moves).text),
        better=texts.english(lambda: worded(position, suspect.better).text),
        cost=suspect.difference.value,
        ci_low=low,
        ci_high=high,
        estimated_cost=suspect.decision.cost,
        way=better.way,
    )


ANALYSIS = ReviewAnalysis
