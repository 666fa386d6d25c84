import numpy as np
import pytest

from nwsim.stats import games_for_width, wilson
from nwsim.views.wording import percent


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0.0, 0.1611)), (29, 29, (0.8830, 1.0))],
)
def test_wilson_has_the_textbook_values_and_width_at_both_extremes(wins, games, interval):
    assert wilson(wins, games) == pytest.approx(interval, abs=5e-5)


def test_the_extremes_lie_inside_their_intervals():
    for games in (1, 3, 1000, 10**10):
        assert wilson(0, games)[0] == 0 < wilson(0, games)[1]
        assert wilson(games, games)[0] < 1 == wilson(games, games)[1]


@pytest.mark.parametrize("rate", [0.02, 0.5, 0.8])
def test_wilson_covers(rate):
    intervals = [wilson(wins, 2000) for wins in np.random.default_rng(1).binomial(2000, rate, 5000)]
    covered = np.mean([low <= rate <= high for low, high in intervals])
    assert covered == pytest.approx(0.95, abs=0.015)  # four standard errors, and discreteness


def test_games_for_width():
    assert games_for_width(0.5, 0.02) == 9600


def test_a_rare_outcome_is_never_rounded_away():
    assert [percent(rate) for rate in (0, 1e-5, 0.5, 0.99999, 1)] == [
        *("0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%")
    ]
