"""The account of a game, and rollouts of the decisions that seem to have cost most."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nwsim.ai.teams import team_for
from nwsim.analyses.differences import Difference, play_paired
from nwsim.analyses.followers import experts_games, follower_for
from nwsim.analyses.requests import ReviewRequest
from nwsim.analyses.review.account import Decision, account_of, estimator_for
from nwsim.analyses.review.findings import LEAST_COST, Mistake, Review, Share
from nwsim.box.starts import Branch
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.engine.starts import unknowns_in
from nwsim.errors import InputError, Option
from nwsim.games.asking import AskedTeam, plan_from
from nwsim.games.forecasts import fit_with
from nwsim.games.records import recorded_game
from nwsim.language import Translations, tr
from nwsim.play.setups import Setup
from nwsim.stats import ALPHA
from nwsim.studies.rows import Row
from nwsim.studies.running import Analysis, Study
from nwsim.user_files import REPLAY_PAGE, check_output
from nwsim.views.replay.plans import worded
from nwsim.views.replay.story import result_text, row_text, title_of

MOST_SUSPECTS, MOST_OF_COMPUTER, MOST_MISTAKES = 8, 3, 5
SHARE_OF_USUAL_GAMES = 8.0  # of `expert`'s, for all suspects together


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
        fit = fit_with(study.workers, played._kit.tables)
        account = account_of(played, study.workers.check_cancelled)
        own = [each for each in account.decisions if not each.is_computers]
        computers = [each for each in account.decisions if each.is_computers]
        # Each side has its own places on the list, so that neither pushes the other off.
        costly = [*_costliest(own, MOST_SUSPECTS), *_costliest(computers, MOST_OF_COMPUTER)]
        setup, games, strengths = self.setups[0], self.games_for(self.setups), None
        if costly and not (self.request.policy or setup.team.seats):
            starts = 2 * [each.position for each in costly]
            affordable = experts_games(setup, starts, SHARE_OF_USUAL_GAMES)
            setup, games, strengths = follower_for(
                setup, fit, affordable, games, self.request.games
            )
        suspects = self._suspects(study, costly, setup)
        if suspects:
            play_paired(study, [each.difference for each in suspects], games)
        confirmed = sorted(
            (each for each in suspects if each.difference.interval[0] > 0),
            key=lambda each: -each.difference.value,
        )

        def mistakes(is_computers: bool) -> list[Mistake]:
            side = [each for each in confirmed if each.decision.is_computers == is_computers]
            return [_mistake(each, self.translations) for each in side[:MOST_MISTAKES]]

        luck = sum(account.luck.values())
        decisions = (played.outcome == "win") - account.start - luck
        falls = [max(sum(each.cost for each in side), 0.0) for side in (own, computers)]
        scale = min(max(-decisions, 0.0) / (sum(falls) or 1.0), 1.0)
        listed = [mistakes(is_computers=False), mistakes(is_computers=True)]
        # The estimate often wins back what it fell over a move. So the falls only share out
        # `decisions`, except where the rollouts confirm them.
        own_moves, computer_moves = (
            -max(scale * fall, sum(each.estimated_cost for each in side))
            for fall, side in zip(falls, listed, strict=True)
        )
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
            mistakes=listed[0],
            suspects=len(suspects),
            first_turn=min(account.chances, default=1),
            chances=list(account.chances.values()),
            own_moves=own_moves,
            computer_heroes=played._computer_heroes,
            computer_moves=computer_moves,
            computer_mistakes=listed[1],
            strengths=strengths,
        )

    def _suspects(
        self, study: Study, decisions: Sequence[Decision], follower: Setup
    ) -> list[Suspect]:
        expert = AskedTeam(team_for("expert"), self._played._kit)
        estimator = estimator_for(self._played)

        def best_move(position: GameState) -> Move:
            """`expert` chooses for one guess at what is unknown, and the mean may overrule it."""
            chosen = expert(position)
            if not any(unknowns_in(position)):
                return chosen
            worth = {move: estimator.of(position.played(move)) for move in position.actions()}
            worth[chosen] += LEAST_COST / 5
            return max(worth, key=worth.__getitem__)

        def row(decision: Decision, moves: Sequence[Move]) -> Row:
            start = replace(decision.position.start(), branches=(Branch(tuple(moves), 1.0),))
            return study.row(replace(follower, start=start), detailed=False)

        suspects = []
        for decision in decisions:
            study.workers.check_cancelled()
            better, _ = plan_from(decision.position, best_move)
            pair = Difference(
                row(decision, better), row(decision, decision.moves), ALPHA / len(decisions)
            )
            suspects.append(Suspect(decision, better, pair))
        return suspects


def _costliest(decisions: Sequence[Decision], most: int) -> list[Decision]:
    costly = (each for each in decisions if each.cost >= LEAST_COST)
    return sorted(costly, key=lambda each: -each.cost)[:most]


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
