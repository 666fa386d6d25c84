"""How well the built-in teams play. Every margin here is at least four standard errors."""

from itertools import pairwise

import numpy as np
import pytest
from scene import box_with, stored_boxes

import nwsim
from nwsim.ai.teams import team_for
from nwsim.box.components import HEROES
from nwsim.engine.state import STALLED, WIN
from nwsim.play.chunks import Chunk, play_chunk

# It never turns a tile and spends its cards crudely, like the script behind the published figures.
CRUDE = "skilled/never/casual:slips=0"


def lower_bounds(policy, games=10_000, **options):
    summary = nwsim.simulate(policy=policy, games=games, keep_games=False, **options).summary
    return (summary.win_rate - 4 * np.sqrt(0.25 / games)).tolist()


def outcomes(policy, box, heroes=HEROES, games=1500):
    return play_chunk(Chunk(box, heroes, team_for(policy), 0, 0, games)).records["outcome"]


@pytest.mark.slow
def test_skilled_reaches_its_targets_on_the_standard_box():
    two, three = lower_bounds("skilled")
    assert two >= 0.71
    assert three >= 0.68


@pytest.mark.parametrize(
    ("setting", "published"),
    [
        ("rules.hand_limit=3", 0.627),
        ("rules.draw_on=[1,2]", 0.504),
        ("cards.bandage=4", 0.469),
        ("monsters.blanks=3", 0.862),
    ],
)
def test_skilled_beats_the_crude_scripts_published_figures(setting, published):
    assert lower_bounds("skilled", games=4000, players=3, set=setting)[0] > published


@pytest.mark.slow
def test_the_stand_in_for_the_crude_script_is_no_weaker_than_the_published_one():
    two, three = lower_bounds(CRUDE, games=40_000)
    assert two > 0.675
    assert three > 0.644


@pytest.mark.slow
def test_skilled_beats_the_crude_script_on_boxes_that_it_was_never_tuned_on():
    gains = []
    for box, heroes in stored_boxes("near_standard"):
        skilled, crude = (outcomes(policy, box, heroes) for policy in ("skilled", CRUDE))
        gained = (skilled == WIN).astype(int) - (crude == WIN)
        assert gained.mean() >= -4 * gained.std() / np.sqrt(len(gained))
        # With no draws a game can be past winning, and yet have nothing to end it.
        assert STALLED not in skilled or not box["rules.draw_on"]
        gains.append(gained.mean())
    assert np.mean(gains) > 0.04


def test_skilled_turns_tiles_and_jumps_to_reach_what_no_single_layout_does():
    board = {
        "start": "home",
        "locations": ["a", "b"],
        "roads": [["home", "x.w", 1], ["x.n", "a", 1], ["x.s", "b", 1]],
        "crossroads": {"x": ["w", "n"]},
    }
    for missing in ("cards.vega", "cards.crossroad"):
        assert (outcomes("skilled", box_with({missing: 0}, board)) == WIN).mean() > 0.9


@pytest.mark.slow
def test_the_ladder_climbs():
    summary = nwsim.simulate(policy=["random", "novice", "casual", "skilled"], players=3).summary
    assert all(low.ci_high < high.ci_low for low, high in pairwise(summary.itertuples()))


def test_casual_gets_worse_as_it_slips_more():
    policies = [f"casual:slips={share}" for share in ("0", "10%", "0.3", "1")]
    summary = nwsim.simulate(policy=policies, players=2, games=10_000).summary
    assert all(high.ci_low > low.ci_high for high, low in pairwise(summary.itertuples()))
    with pytest.raises(nwsim.InputError, match="slips: must be a number from 0 to 1"):
        nwsim.simulate(policy="casual:slips=2")
