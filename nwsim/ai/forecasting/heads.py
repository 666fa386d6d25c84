"""Fitting a head to positions and to how their games ended, by logistic regression."""

import numpy as np

from nwsim.ai.builtin.expert.estimate import CONSTANT, INPUTS, LOG_ODDS, UNFITTED, WITHIN_RANGE
from nwsim.jit import Floats

Head = tuple[float, ...]

# How strongly each weight is drawn to that of `UNFITTED`.
RIDGE = np.full(INPUTS, 20.0)
RIDGE[[CONSTANT, WITHIN_RANGE, LOG_ODDS]] = 0.1, 3.0, 1e9
MOST_STEPS, LEAST_STEP = 25, 1e-3


def chances_by(head: Floats | Head, inputs: Floats) -> Floats:
    return (1 + np.tanh(inputs @ head / 2)) / 2


def fitted_head(
    inputs: Floats,
    scores: Floats,
    weights: Floats | float = 1.0,
    first_guess: Head = UNFITTED,
) -> Head:
    """A score is 1 for a win and 0 for a loss, or anything with the same mean.

    This is Newton's method. It halves a step that overshoots, as those from a bad guess do.
    """
    inputs, head = inputs.astype(np.float64), np.array(first_guess)

    def loss(tried: Floats) -> float:
        log_odds = inputs @ tried
        misfit = weights * (np.logaddexp(0, log_odds) - scores * log_odds)
        return float(misfit.sum() + RIDGE @ (tried - UNFITTED) ** 2 / 2)

    for _ in range(MOST_STEPS):
        chances, before = chances_by(head, inputs), loss(head)
        slope = (weights * (scores - chances)) @ inputs - RIDGE * (head - UNFITTED)
        curvature = (inputs.T * (weights * chances * (1 - chances))) @ inputs + np.diag(RIDGE)
        step = np.linalg.solve(curvature, slope)
        while np.abs(step).max() >= LEAST_STEP and loss(head + step) > before:
            step /= 2
        head += step
        if np.abs(step).max() < LEAST_STEP:
            break
    return tuple(head.round(5).tolist())
