"""The exact solver on boxes with abilities."""

import random
from itertools import combinations

import numpy as np
import pytest
from folders import TINY
from solving import Optimum, solve

import nwsim
from nwsim.box.components import HEROES
from nwsim.box.contents import lay_over
from nwsim.box.layers import settings_layer
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game

pytestmark = pytest.mark.long  # the solver compiles for each run

CHARMS = TINY / "charms.toml"
PAIR = HEROES[:2]


def charms_with(settings):
    return lay_over(nwsim.open_box(CHARMS), settings_layer(settings))


def best_chance(tokens, misses, jokers):
    """By hand: a charm, a cloak, an elixir and a life each pay for one miss, and the last loses.

    A joker takes a token, after a miss in place of that payment.
    """
    if misses == 0:
        return 0
    if tokens <= jokers:
        return 1
    after_miss = best_chance(tokens, misses - 1, jokers)
    if jokers:
        after_miss = max(after_miss, best_chance(tokens - 1, misses, jokers - 1))
    return best_chance(tokens - 1, misses, jokers) / 3 + after_miss * 2 / 3


DEALS = [hands.count("joker") for hands in combinations(["joker"] * 2 + ["other"] * 4, 2)]
BEST = np.mean([best_chance(3, 2 + 2 - jokers, jokers) for jokers in DEALS])


def test_the_optimum_with_played_cards_is_the_one_worked_out_by_hand():
    assert solve(nwsim.open_box(CHARMS), PAIR).win_rate == pytest.approx(BEST, abs=1e-8)


def test_no_team_beats_the_optimum_with_played_cards():
    teams, games = ["random", "novice", "casual", "family", "skilled", "expert"], 4000
    rates = nwsim.simulate(box=CHARMS, players=2, policy=teams, games=games).summary.win_rate
    assert rates.max() < BEST + 4 * np.sqrt(BEST * (1 - BEST) / games)


@pytest.mark.parametrize(("turns", "chance"), [(2, 0), (3, 1)])
def test_a_timer_counts_the_turns_exactly(turns, chance):
    # The first hero needs three turns of its own, so four turns pass before it arrives.
    settings = {"monsters.tokens_each": 0, "board.roads": [["home", "cave", 2]]}
    settings["abilities.dusk"] = {"when": "quiet", "turns": turns, "burn": 3}
    assert solve(charms_with(settings), PAIR).win_rate == chance


MIXES = {
    "own cards first": {"readings.rescue_self": False},
    "draws within a fight": {
        "abilities.gift": {"when": "miss", "draw": 1, "uses": 2},
        "abilities.cloak.draw": 1,
        "abilities.joker.draw": 1,
    },
    "timers": {
        "board.roads": [["home", "cave", 2]],
        "rules.step_die": [1, 2],
        "abilities.dusk": {"when": "quiet", "turns": 2, "burn": 1},
        "abilities.dawn": {"when": "quiet", "turns": 3, "lives": -1},
    },
    "rolls, kinds and skulls": {
        "rules": {"step_die": [1, 2], "draw_on": [1], "revive_after": 1},
        "cards": {"skull": 1, "charm": 0, "elixir": 0},
        "monsters": {"cards": 2, "kinds.troll": 1},
        "abilities.spark": {"when": "roll", "hero": "keelin", "burn": 1, "uses": 1},
        "abilities.tame": {"when": "miss", "monster": "troll", "shield": True, "uses": 2},
    },
}


@pytest.mark.parametrize("name", MIXES)
def test_the_solver_forgets_nothing_that_matters_and_keeps_no_counter(name):
    """In real games, which forget nothing, each value must follow from those after one move.

    A counter that was kept would leave no end to the states.
    """
    box, rng = charms_with(MIXES[name]), random.Random(0)
    optimum, kit = Optimum(box, PAIR), Kit(box, PAIR)
    assert 0 < optimum.solution.win_rate < 1
    for _ in range(40):
        set_table(game := Game(), kit.tables, 0)
        position = GameState.settling(kit, game)
        while not position.outcome:
            if position.is_question:
                afters, chances = [position.played(move) for move in position.actions()], None
                expected = max(map(optimum.value, afters))
            else:
                moves, chances = zip(*position.chances(), strict=True)
                afters = [position.played(move) for move in moves]
                expected = np.dot(chances, list(map(optimum.value, afters)))
            assert optimum.value(position) == pytest.approx(expected, abs=1e-7)
            position = rng.choices(afters, chances)[0]
