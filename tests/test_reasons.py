"""The groups of a hint, and that the reason for its first choice is true of the game."""

import random
from collections import Counter
from functools import reduce
from itertools import pairwise

import pytest

import nwsim
from nwsim.analyses.advise.hints import LEAST_GAP, estimated, hint_for
from nwsim.analyses.advise.reasons import Why
from nwsim.engine.positions import GameState
from nwsim.games.forecasts import Estimator

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def hints():
    """At questions of real games, with each legal move as a choice."""
    found, rng = [], random.Random(0)
    for number in range(12):
        played = nwsim.replay(players=3, policy="casual", game=number)
        estimator = Estimator(played._kit.tables)
        asked = [p for p, _ in played._steps() if p.is_question and len(p.actions()) > 1]
        for position in rng.sample(asked, min(len(asked), 40)):
            candidates = [estimated(position, [move], estimator) for move in position.actions()]
            found.append((position, candidates, hint_for(position, candidates, estimator)))
    return found


def test_a_group_holds_all_that_is_near_its_first_and_claims_nothing_alone(hints):
    for _, candidates, (groups, reason) in hints:
        chances = [[candidates[n].chance for n in group] for group in groups]
        assert sorted(n for group in groups for n in group) == [*range(len(candidates))]
        assert all(group[0] - group[-1] < LEAST_GAP for group in chances)
        for better, worse in pairwise(chances):
            assert better[0] - worse[0] >= LEAST_GAP or worse[0] == 0 or better[0] == 1
        assert len(groups) > 1 or reason.why in (Why.TOO_CLOSE, Why.ALL_LOSE, Why.WINS)


def test_a_reason_is_true_after_the_first_choice_and_not_after_its_rival(hints):
    def facts(position, candidate, reason):
        after = reduce(GameState.played, candidate.moves, position)
        game, kit = after.game, after.kit
        hero = kit.heroes.index(reason.hero) if reason.hero else 0
        place = kit.board.locations.index(reason.place) if reason.place else 0
        held = game.hands[hero, kit.box.cards.index(reason.card)] if reason.card else 0
        return {
            Why.LIVES: game.lives[hero] == reason.amount,
            Why.ALIVE: game.lives[hero] > 0,
            Why.DEFEATS: game.tokens_left[place] == 0,
            Why.STRIKES: game.tokens_left[place] == reason.amount,
            Why.KEEPS: held,
            Why.KEEPS_FOR: held,
        }

    checked = Counter()
    for position, candidates, (groups, reason) in hints:
        if len(groups) > 1:
            first, rival = (facts(position, candidates[group[0]], reason) for group in groups[:2])
            if reason.why in first:
                assert first[reason.why] > rival[reason.why], reason.text()
                checked[reason.why] += 1
    assert len(checked) >= 4 and checked.total() > 20
