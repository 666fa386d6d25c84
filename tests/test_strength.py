"""How well the built-in teams play where `test_policy_versions.py` does not pin their games.

Margins are four standard errors, and three where `expert` plays.
"""

import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from against_skilled import matches
from folders import EXPERIMENTS
from random_boxes import random_box
from scene import box_with, stored_boxes
from solving import solve

import nwsim
from nwsim.ai.teams import team_for
from nwsim.box.components import HEROES
from nwsim.engine.state import STALLED, WIN
from nwsim.play.chunks import Chunk, play_chunk

BOXES = Path(__file__).with_name("boxes")
# By box in experiments/tiny: its players, and the best win rate that `solve` finds.
OPTIMA = {"gate": (2, 0.7956), "ring": (2, 0.7351), "trio": (3, 0.5660)}
# It never turns a tile and spends its cards crudely.
CRUDE = "skilled/never/casual:slips=0"


def outcomes(policy, box, heroes=HEROES, games=1500):
    return play_chunk(Chunk(box, heroes, team_for(policy), 0, 0, games)).records["outcome"]


@pytest.mark.long
def test_skilled_beats_the_crude_script_on_boxes_that_it_was_never_tuned_on():
    gains = []
    for box, heroes in stored_boxes("near_standard"):
        skilled, crude = (outcomes(policy, box, heroes) for policy in ("skilled", CRUDE))
        gained = (skilled == WIN).astype(int) - (crude == WIN)
        assert gained.mean() >= -4 * gained.std() / np.sqrt(len(gained))
        assert STALLED not in skilled
        gains.append(gained.mean())
    assert np.mean(gains) > 0.04


@pytest.mark.slow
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
def test_skilled_spends_lives_that_it_has_plenty_of():
    box = nwsim.open_box(BOXES / "many_lives.toml")
    skilled, novice = (outcomes(policy, box) == WIN for policy in ("skilled", "novice"))
    assert skilled.mean() > novice.mean()


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["skilled", "family"])
def test_a_game_with_no_draws_ends(policy):
    assert STALLED not in outcomes(policy, nwsim.open_box(BOXES / "no_draws.toml"), games=400)


@pytest.mark.long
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


@pytest.mark.slow
def test_casual_gets_worse_as_it_slips_more():
    policies = [f"casual:slips={share}" for share in ("0", "10%", "0.3", "1")]
    summary = nwsim.simulate(policy=policies, players=2, games=6_000).summary
    assert all(high.ci_low > low.ci_high for high, low in pairwise(summary.itertuples()))
    with pytest.raises(nwsim.InputError, match="slips: must be a number from 0 to 1"):
        nwsim.simulate(policy="casual:slips=2")


def gains_over_skilled(games, **options):
    """By game, over all rows."""
    played = nwsim.simulate(policy=["skilled", "expert"], games=games, **options).games
    won = played.outcome == "win"
    return won[played.policy == "expert"].to_numpy(int) - won[played.policy == "skilled"].to_numpy()


def is_above_zero(gains):
    return gains.mean() > 3 * gains.std() / np.sqrt(len(gains))


@pytest.mark.long
def test_the_ladder_climbs_to_its_targets():
    """For a new version of a policy, whose games are pinned whatever they are worth."""
    ladder = ["random", "novice", "casual", "skilled"]
    summary = nwsim.simulate(policy=ladder, players=3).summary
    assert all(low.ci_high < high.ci_low for low, high in pairwise(summary.itertuples()))
    assert summary.ci_low.iloc[-1] > 0.83
    assert is_above_zero(gains_over_skilled(2000, players=3))


@pytest.mark.long
def test_expert_is_ahead_with_house_rules_abilities_and_four_heroes():
    found = list(matches(seed=1, boxes=8, games=150))
    assert np.mean([each.gain for each in found]) > 3 * np.sqrt(0.25 / (8 * 150))


@pytest.mark.long
@pytest.mark.parametrize("players", [2, 3])
def test_expert_beats_skilled_over_the_unlike_boxes_and_is_far_behind_on_none(players):
    paths = sorted(EXPERIMENTS.glob("unlike/*.toml"))
    gains = {path.stem: gains_over_skilled(200, box=path, players=players) for path in paths}
    assert [name for name in gains if is_above_zero(-gains[name])] == []
    del gains["glass"]  # its gain alone would carry the rest
    assert is_above_zero(np.concatenate(list(gains.values())))


@pytest.mark.long
def test_expert_beats_skilled_over_random_boxes_of_another_make():
    gains = [gains_over_skilled(40, box=box, heroes=team) for box, team in stored_boxes("towns")]
    assert is_above_zero(np.concatenate(gains))


@pytest.mark.long
def test_the_solver_finds_a_value_that_is_known_and_one_that_is_stored():
    # The first hero must walk onto the monster. Each has one life, so the team has two throws.
    coin = [["potion", "blank"]]
    settings = {
        "rules": {
            "lives": 1,
            "max_lives": 1,
            "opening_cards": 0,
            "step_die": [1, 1],
            "draw_on": [],
        },
        "monsters": {"cards": 1, "tokens_each": 1, "blanks_per_absent_hero": 0},
        "tokens": {"feather": 0, "blood": 0, "potion": 1, "book": 0, "torch": 0, "sword": 0},
        "heroes": {"keelin": {"dice": coin}, "vladimir": {"dice": coin}},
    }
    board = {"start": "home", "locations": ["a"], "roads": [["home", "a", 0]]}
    assert solve(box_with(settings, board), HEROES[:2]).win_rate == pytest.approx(0.75)
    gate = nwsim.open_box(EXPERIMENTS / "tiny" / "gate.toml")
    assert solve(gate, HEROES[:2]).win_rate == pytest.approx(OPTIMA["gate"][1], abs=5e-5)


@pytest.mark.long
@pytest.mark.parametrize("name", OPTIMA)
def test_no_policy_beats_the_optimum_and_expert_comes_near_it(name):
    (players, best), games = OPTIMA[name], 15_000
    box = EXPERIMENTS / "tiny" / f"{name}.toml"
    policies = ["random", "novice", "casual", "skilled", "expert"]
    rates = list(
        nwsim.simulate(box=box, players=players, policy=policies, games=games).summary.win_rate
    )
    margin = 3 * np.sqrt(best * (1 - best) / games)
    assert max(rates) < best + margin
    assert rates[-1] > best - 0.02 > rates[-2], "expert is within two points, and skilled is not"
