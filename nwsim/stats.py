"""Intervals and tests."""

import math
from bisect import bisect_left
from statistics import NormalDist

ALPHA = 0.05


def z_score(alpha: float = ALPHA) -> float:
    """How many standard errors leave `alpha` in the two tails together."""
    return NormalDist().inv_cdf(1 - alpha / 2)


def wilson(wins: float, games: int, alpha: float = ALPHA) -> tuple[float, float]:
    """Wilson's score interval for a rate. It keeps its width at no wins and at all wins."""
    spread = z_score(alpha) ** 2
    centre = (wins + spread / 2) / (games + spread)
    half = math.sqrt(spread * (wins * (games - wins) / games + spread / 4)) / (games + spread)
    return (0.0 if wins == 0 else centre - half), (1.0 if wins == games else centre + half)


def games_for_width(rate: float, width: float) -> int:
    """The fewest games at this rate whose Wilson interval is no wider than `width`."""

    def narrow_enough(games: int) -> bool:
        low, high = wilson(rate * games, games)
        return high - low <= width

    return 1 + bisect_left(range(1, 2**53), True, key=narrow_enough)
