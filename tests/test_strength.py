"""How well the built-in teams play. Every margin here is at least four standard errors."""

import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from random_boxes import random_box
from scene import box_with, stored_boxes

import nwsim
from nwsim.ai.teams import team_for
from nwsim.box.components import HEROES
from nwsim.engine.state import STALLED, WIN
from nwsim.play.chunks import Chunk, play_chunk

BOXES = Path(__file__).with_name("boxes")
# It never turns a tile and spends its cards crudely, like the script behind the published figures.
CRUDE = "skilled/never/casual:slips=0"


def lower_bounds(policy, games=10_000, **options):
    summary = nwsim.simulate(policy=policy, games=games, keep_games=False, **options).summary
    return (summary.win_rate - 4 * np.sqrt(0.25 / games)).tolist()


def outcomes(policy, box, heroes=HEROES, games=1500):
    return play_chunk(Chunk(box, heroes, team_for(policy), 0, 0, games)).records["outcome"]


@pytest.mark.slow
def test_skilled_reaches_its_targets_on_the_standard_box():
    two, three = lower_bounds("skilled", games=40_000)
    assert min(two, three) >= 0.83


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
        assert STALLED not in skilled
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


@pytest.mark.slow
def test_skilled_turns_tiles_better_than_chance_does():
    found = nwsim.compare("skilled", "skilled/random/skilled", games=100_000, players=2)
    assert found.differences.ci_high[0] < 0


def test_skilled_spends_lives_that_it_has_plenty_of():
    box = nwsim.open_box(BOXES / "many_lives.toml")
    skilled, novice = (outcomes(policy, box) == WIN for policy in ("skilled", "novice"))
    assert skilled.mean() > novice.mean()


@pytest.mark.parametrize("policy", ["skilled", "family"])
def test_a_game_with_no_draws_ends(policy):
    assert STALLED not in outcomes(policy, nwsim.open_box(BOXES / "no_draws.toml"), games=400)


@pytest.mark.slow
def test_on_odd_boxes_no_rung_falls_below_a_lower_one_and_no_role_below_random():
    rng, games = random.Random(17), 400
    roles = ["random/skilled/skilled", "skilled/random/skilled", "skilled/skilled/random"]
    pairs = [*pairwise(["random", "novice", "casual", "skilled"]), *((r, "skilled") for r in roles)]
    for number in range(60):
        box = random_box(rng, heroes := HEROES[: 2 + number % 2])
        teams = {team for pair in pairs for team in pair}
        rates = {team: (outcomes(team, box, heroes, games) == WIN).mean() for team in teams}
        for lower, higher in pairs:
            assert rates[higher] > rates[lower] - 4 * np.sqrt(0.5 / games), (number, lower, higher)


def test_casual_gets_worse_as_it_slips_more():
    policies = [f"casual:slips={share}" for share in ("0", "10%", "0.3", "1")]
    summary = nwsim.simulate(policy=policies, players=2, games=10_000).summary
    assert all(high.ci_low > low.ci_high for high, low in pairwise(summary.itertuples()))
    with pytest.raises(nwsim.InputError, match="slips: must be a number from 0 to 1"):
        nwsim.simulate(policy="casual:slips=2")
