"""Does the estimate of the chance to win come true, from any team's positions?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from rollouts import positions_from, rollouts_from

from nwsim.ai.teams import team_for
from nwsim.box.contents import Box
from nwsim.engine.state import Game
from nwsim.engine.tables import tables_for
from nwsim.games.forecasts import Estimator
from nwsim.jit import Floats

TENTHS = 10
MOVES_APART = {"novice": 25, "casual": 60, "expert": 25}


class Band(NamedTuple):
    """The positions whose estimate lies in one tenth of the scale."""

    tenth: int
    positions: int
    forecast: float  # their mean
    won: float
    error: float  # the standard error of the gap between those two


def sampled(box: Box, heroes: Sequence[str], team: str, seed: int, games: int, most: int) -> Floats:
    """Rows of an estimate, a rollout's score and a game: at most so many for each tenth."""
    tables, rng = tables_for(box, heroes), np.random.default_rng(seed)
    found = positions_from(team_for(team), tables, seed, games, MOVES_APART[team])
    estimator = Estimator(tables)
    chances = np.array([estimator.chance(Game(words)) for words in found.words])
    members = (np.flatnonzero(_tenth(chances) == tenth) for tenth in range(TENTHS))
    kept = np.concatenate([rng.permutation(each)[:most] for each in members])
    scores = rollouts_from(found.words[kept], tables, ~seed).scores
    return np.column_stack([chances[kept], scores, seed * games + found.games[kept]])


def _tenth(chances: Floats) -> Floats:
    return np.minimum(chances * TENTHS, TENTHS - 1).astype(int)


def calibration(
    tables: Sequence[tuple[Box, Sequence[str]]], team: str, games: int, most: int, jobs: int = 1
) -> list[Band]:
    """`games` and `most` are for each box. Each of those has its own seed."""
    tasks = (delayed(sampled)(*each, team, n, games, most) for n, each in enumerate(tables))
    rows = np.concatenate(Parallel(jobs, backend="threading")(tasks))
    tenths = _tenth(rows[:, 0])
    return [_band(int(tenth), *rows[tenths == tenth].T) for tenth in np.unique(tenths)]


def _band(tenth: int, chances: Floats, scores: Floats, games: Floats) -> Band:
    """Positions of one game are alike, so the error counts each game as one observation."""
    gaps = scores - chances
    by_game = np.bincount(np.unique(games, return_inverse=True)[1], gaps - gaps.mean())
    error = np.sqrt(np.square(by_game).sum()) / len(gaps)
    return Band(tenth, len(gaps), float(chances.mean()), float(scores.mean()), float(error))
