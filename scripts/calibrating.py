"""Does the chance to win come true, on boxes that nothing was trained or tuned on?"""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from random_boxes import random_expansion

from nwsim.ai.builtin.expert.estimate import forecast_for
from nwsim.ai.forecasting import fit_for
from nwsim.ai.forecasting.fitting import (
    Fit,
    Samples,
    gaps_by_tenth,
    play_round,
    share_of_luck,
    win_rate_in,
)
from nwsim.ai.forecasting.trials import Rollout, Trials
from nwsim.analyses.review.account import chance_at_start
from nwsim.box.contents import Box
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import first_game

UNSEEN_BOXES, BOX_SEED, GAME_SEED = 20, 48_271, 5
START_WITHIN, TENTH_WITHIN = 0.04, 0.06
FEWEST_GAMES = 50  # that come to a tenth; with fewer, its gap is mostly noise
MOST_ROUNDS, SURE_START, SURE_TENTH = 7, 0.01, 0.018  # the last two are standard errors


class Gap(NamedTuple):
    games: int
    hopeful: float  # the chance, less what was won
    error: float  # its standard error


class Check(NamedTuple):
    heroes: int
    start: float  # the chance that a review gives
    at_start: Gap
    tenths: dict[int, Gap]

    @property
    def worst(self) -> Gap:
        return max(self.tenths.values(), key=lambda gap: abs(gap.hopeful), default=Gap(0, 0, 0))

    @property
    def is_right(self) -> bool:
        return (
            abs(self.at_start.hopeful) <= START_WITHIN and abs(self.worst.hopeful) <= TENTH_WITHIN
        )


def _fitted(kit: Kit) -> Fit:
    return fit_for(kit.tables, announce=lambda text: None)


def check(box: Box, heroes: Sequence[str], most_rounds: int = MOST_ROUNDS) -> Check:
    """`expert` plays fresh games, from the set-up and from the positions of weaker teams."""
    kit = Kit(box, heroes)
    head = _fitted(kit).head
    trials = Trials(kit.tables, forecast_for(kit.tables, head), GAME_SEED)
    start = chance_at_start(GameState.settling(kit, first_game(None, kit)))
    whole: list[Rollout] = []
    others: list[Rollout] = []
    for rounds in range(1, most_rounds + 1):
        new_whole, new_others = play_round(trials, lambda: None)
        whole, others = whole + new_whole, others + new_others
        seen, (won, error) = Samples.of(whole + others), win_rate_in(whole)
        scores = seen.won - share_of_luck(seen.won - seen.chances, seen.luck) * seen.luck
        gaps = gaps_by_tenth(seen.chances, scores, seen.game)
        tenths = {tenth: Gap(*gap) for tenth, *gap in gaps if gap[0] >= FEWEST_GAMES}
        is_sure = error <= SURE_START and all(gap.error <= SURE_TENTH for gap in tenths.values())
        if is_sure and rounds > 1:
            break
    return Check(len(heroes), start, Gap(len(whole), start - won, error), tenths)


def checks() -> list[Any]:
    """Of each unseen box, as JSON takes it."""
    rng = random.Random(BOX_SEED)
    return [check(*random_expansion(rng)) for _ in range(UNSEEN_BOXES)]


def check_in(stored: Any) -> Check:
    heroes, start, at_start, tenths = stored
    return Check(heroes, start, Gap(*at_start), {int(n): Gap(*gap) for n, gap in tenths.items()})
