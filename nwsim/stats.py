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


def paired_interval(
    gains: int, losses: int, games: int, alpha: float = ALPHA
) -> tuple[float, float]:
    """Tango's score interval for a difference of two rates that were measured on the same games.

    `gains` are the games that only the one won, and `losses` those that only the other did.
    Like Wilson's, it keeps its width when there are none.
    """
    return -_upper_limit(losses, gains, games, alpha), _upper_limit(gains, losses, games, alpha)


def _upper_limit(gains: int, losses: int, games: int, alpha: float) -> float:
    z = z_score(alpha)
    low, high = (gains - losses) / games, 1.0
    for _ in range(60):
        difference = (low + high) / 2
        # The likeliest rate of losses, if this were the difference, is the root of a quadratic.
        linear = (2 * games - gains + losses) * difference - gains - losses
        constant = -losses * difference * (1 - difference)
        root = math.sqrt(max(linear**2 - 8 * games * constant, 0.0))
        loss_rate = (root - linear) / (4 * games)
        variance = games * (2 * loss_rate + difference * (1 - difference))
        if games * difference - (gains - losses) < z * math.sqrt(max(variance, 0.0)):
            low = difference
        else:
            high = difference
    return high


def share_of_look(look: int) -> float:
    """The part of the error rate that a look at the data may spend, counting from 0.

    All shares add up to 1, so the intervals of any number of looks hold together.
    """
    return 4 / ((look + 4) * (look + 5))
