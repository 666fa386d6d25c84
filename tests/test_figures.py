"""The published figures and exact values, each within four standard errors."""

import math

import numpy as np
import pytest
from folders import EXPANSIONS

import nwsim
from nwsim.box.components import CARDS, HEROES
from nwsim.box.variants import variant_for

GAMES = 1_000_000
REFERENCE_GAMES = 4_000_000
EASY = {"monsters.blanks": 13, "monsters.tokens_each": 2}


def assert_mean(values, expected, reference_games=math.inf, rounding=0.0):
    error = np.std(values) * math.sqrt(1 / len(values) + 1 / reference_games)
    assert abs(np.mean(values) - expected) <= 4 * error + rounding


def assert_rate(hits, expected, reference_games=math.inf, rounding=0.0):
    likely = max(expected, rounding)
    error = math.sqrt(likely * (1 - likely) * (1 / len(hits) + 1 / reference_games))
    assert abs(np.mean(hits) - expected) <= 4 * error + rounding


@pytest.mark.long
@pytest.mark.parametrize(
    ("players", "sharing", "settings", "win", "out_of_cards", "turns", "monsters"),
    [
        (3, "none", {}, 0.000, 0.000, 25.59, 1.792),
        (3, "selfish", {}, 0.293, 0.206, 41.99, 3.805),
        (3, "generous", {}, 1.985, 0.116, 44.64, 4.772),
        (2, "none", {}, 0.000, 0.000, 16.34, 1.209),
        (2, "selfish", {}, 0.351, 0.025, 26.10, 2.567),
        (2, "generous", {}, 0.841, 0.001, 26.56, 2.928),
        (3, "generous", EASY, 61.106, 0.318, 54.21, 5.200),
    ],
)
def test_the_baselines_match_an_independent_implementation(
    players, sharing, settings, win, out_of_cards, turns, monsters
):
    policy = f"nearest/never/{sharing}"
    games = nwsim.simulate(players=players, policy=policy, games=GAMES, set=settings).games
    assert_rate(games.outcome == "win", win / 100, REFERENCE_GAMES, 5e-6)
    assert_rate(games.outcome == "out_of_cards", out_of_cards / 100, REFERENCE_GAMES, 5e-6)
    assert_mean(games.turns, turns, REFERENCE_GAMES, 0.005)
    assert_mean(games.monsters_defeated, monsters, REFERENCE_GAMES, 0.0005)


@pytest.mark.long
@pytest.mark.parametrize(
    ("settings", "win", "turns", "fights", "dead_spell"),
    [
        ({}, 1.981, 44.62, 26.95, 5.184),
        ({"heroes.wilko.extra_lives": 2}, 3.828, 53.96, 31.29, 7.158),
        ({"rules.revive_after": 2}, 5.589, 46.35, 30.40, 1.715),
        ({"rules.duds": ["skull", "nightwatch"]}, 2.078, 45.83, 28.33, 5.058),
    ],
    ids=str,
)
def test_the_house_rules_match_an_independent_implementation(
    settings, win, turns, fights, dead_spell
):
    games = nwsim.simulate(players=3, policy="novice", games=GAMES // 2, set=settings).games
    reference = REFERENCE_GAMES // 2
    assert_rate(games.outcome == "win", win / 100, reference, 5e-6)
    assert_mean(games.turns, turns, reference, 0.005)
    assert_mean(games.fights, fights, reference, 0.005)
    assert_mean(games.dead_spell, dead_spell, reference, 0.0005)


@pytest.mark.parametrize("count", [10_000, pytest.param(GAMES // 2, marks=pytest.mark.long)])
@pytest.mark.parametrize(
    ("variants", "players", "win", "out_of_cards", "turns", "fights", "monsters"),
    [
        ("ambush", 3, 0.798, 0.011, 38.80, 23.20, 3.997),
        ("powers", 3, 4.845, 0.193, 50.87, 31.70, 6.028),
        ("trolls", 3, 3.454, 0.078, 43.16, 26.35, 4.704),
        ("nightfall", 3, 0.008, 45.667, 36.54, 23.76, 4.188),
        ("fourth", 4, 7.653, 0.393, 65.65, 35.85, 6.741),
        ("armoury", 3, 0.940, 0.048, 41.40, 25.10, 4.226),
        ("ambush+powers+trolls", 2, 2.169, 0.001, 30.30, 19.35, 3.673),
        ("ambush+powers+trolls+fourth+nightfall", 4, 0.219, 73.116, 44.47, 28.58, 5.538),
    ],
)
def test_the_abilities_match_two_independent_implementations(
    variants, players, win, out_of_cards, turns, fights, monsters, count
):
    box = nwsim.open_box()
    for name in variants.split("+"):
        box = variant_for(EXPANSIONS / f"{name}.toml").applied(box, HEROES)
    games = nwsim.simulate(box=box, players=players, policy="novice", games=count).games
    reference = REFERENCE_GAMES // 2
    assert_rate(games.outcome == "win", win / 100, reference, 5e-6)
    assert_rate(games.outcome == "out_of_cards", out_of_cards / 100, reference, 5e-6)
    assert_mean(games.turns, turns, reference, 0.005)
    assert_mean(games.fights, fights, reference, 0.005)
    assert_mean(games.monsters_defeated, monsters, reference, 0.0005)


def test_two_players_face_ten_to_thirteen_monsters_at_the_exact_odds():
    # Without tokens or draws every game is won, so the monsters defeated are the monsters dealt.
    settings = {"monsters.tokens_each": 0, "rules.draw_on": [], "cards.skull": 0}
    games = nwsim.simulate(players=2, policy="novice", games=200_000, set=settings).games
    assert (games.outcome == "win").all()
    assert games.monsters_defeated.between(10, 13).all()
    for monsters, deals in {10: 286, 11: 234, 12: 39, 13: 1}.items():
        assert_rate(games.monsters_defeated == monsters, deals / 560)


@pytest.mark.slow
def test_a_pile_of_35_lasts_216_rolls(tmp_path):
    # The only location lies behind a tile that is never turned, so every turn is one roll.
    box = tmp_path / "walled_in.toml"
    box.write_text(
        '[board]\nstart = "home"\nlocations = ["a"]\njunctions = ["j"]\n'
        'roads = [["home", "x.w", 1], ["x.e", "a", 1], ["x.n", "j", 1]]\n'
        'crossroads = { x = ["n", "s"] }'
    )
    cards = {**dict.fromkeys(CARDS, 0), "book": 44}
    games = nwsim.simulate(
        players=3, policy="novice", games=100_000, box=box, set={"cards": cards}
    ).games
    assert (games.outcome == "out_of_cards").all()
    assert_mean(games.turns, 216)
