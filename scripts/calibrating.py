"""Does the chance to win come true, on boxes that nothing was trained or tuned on?

python scripts/calibrating.py
"""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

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
from nwsim.ai.forecasting.trials import Rollout, Trials, compile_trials
from nwsim.analyses.review.account import chance_at_start
from nwsim.box.contents import Box
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import first_game

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

from random_boxes import random_expansion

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


def unseen_boxes() -> Iterator[tuple[Box, tuple[str, ...]]]:
    rng = random.Random(BOX_SEED)
    return (random_expansion(rng) for _ in range(UNSEEN_BOXES))


def main() -> None:
    compile_trials()
    right = 0
    for number, (box, heroes) in enumerate(unseen_boxes(), 1):
        began = time.process_time()
        _fitted(Kit(box, heroes))
        seconds, found = time.process_time() - began, check(box, heroes)
        right += found.is_right
        at_start, worst = (
            f"{100 * gap.hopeful:+.1f} (standard error {100 * gap.error:.1f})"
            for gap in (found.at_start, found.worst)
        )
        print(
            f"box {number}, fitted in {seconds:.1f} s: {found.start:.1%} at the start, off by "
            f"{at_start}; the worst of {len(found.tenths)} tenths by {worst}",
            flush=True,
        )
    print(f"{right} of {UNSEEN_BOXES} are right.")


if __name__ == "__main__":
    main()
