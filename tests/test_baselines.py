"""The fixed policies, at the decisions that their averages would not notice."""

from collections import Counter

import numpy as np
import pytest
from scene import A, Scene

from nwsim.ai.builtin.baselines import generous, nearest, none, selfish, uniform
from nwsim.engine.actions import FIGHT, PASS, ROLL, STOP, discard, heal, jump, pay, strike
from nwsim.engine.driver import Memory
from nwsim.engine.legality import MOST_ACTIONS
from nwsim.engine.state import BOOK, NIGHTWATCH, TORCH

DRAWS = 2000
TOLERANCE = 0.045  # four standard errors at worst


def shares(policy, scene):
    memory = Memory()
    memory._listed = np.zeros(MOST_ACTIONS, np.int64)
    counts = Counter(policy(scene.game, scene.tables, memory) for _ in range(DRAWS))
    return pytest.approx({action: n / DRAWS for action, n in counts.items()}, abs=TOLERANCE)


def missing(scene):
    return scene.monster("a", "book", "torch").place(0, "a").begin().do(FIGHT).throw("fang", "fang")


def test_random_is_uniform_among_the_legal_actions():
    scene = Scene().give(0, "vega").begin().do(PASS)
    assert shares(uniform, scene) == dict.fromkeys(scene.legal, 1 / 5)


def test_nearest_fights_and_stops_only_on_what_its_dice_can_hit():
    for token, at_start, in_passing in (("book", FIGHT, True), ("fang", ROLL, False)):
        assert shares(nearest, Scene().monster("a", token).place(0, "a").begin()) == {at_start: 1}
        walking = Scene().monster("a", token).begin().roll(3).go("a")
        assert shares(nearest, walking) == {STOP if in_passing else walking.step_toward("b"): 1}


def test_nearest_breaks_ties_at_random_and_no_reachable_target_is_a_tie():
    for cleared in (["a", "d"], ["a", "b", "c"]):
        scene = Scene().clear(*cleared).begin().roll(2)
        assert shares(nearest, scene) == dict.fromkeys(scene.legal, 0.5)


def test_generous_heals_the_weakest_at_a_turns_start_only():
    scene = Scene().with_lives(2, 1, 1).give(0, "bandage").begin()
    assert shares(generous, scene) == {heal(1): 0.5, heal(2): 0.5}
    assert shares(generous, scene.do(PASS).roll(1).draw("book")) == {PASS: 1}


def test_generous_makes_each_physical_card_equally_likely():
    scene = missing(Scene().give(0, "book", "nightwatch").give(1, "book", "book", "torch"))
    assert shares(generous, scene) == {strike(BOOK, A): 0.75, strike(TORCH, A): 0.25}
    assert shares(generous, scene.do(strike(BOOK, A))) == {pay(0): 1 / 3, pay(1): 2 / 3}
    assert shares(generous, scene.do(pay(0))) == {PASS: 1}


def test_the_nightwatch_card_is_the_last_resort_and_selfish_uses_only_its_own():
    scene = missing(Scene().give(1, "nightwatch"))
    assert shares(generous, scene) == {strike(NIGHTWATCH, A): 1}
    assert shares(selfish, scene) == {PASS: 1}
    own = missing(Scene().give(0, "nightwatch").give(1, "book"))
    assert shares(selfish, own) == {strike(NIGHTWATCH, A): 1}


def test_selfish_heals_only_itself_from_its_own_hand_dead_or_alive():
    assert shares(selfish, Scene().with_lives(0, 1, 3).give(0, "bandage").begin()) == {heal(0): 1}
    assert shares(selfish, Scene().with_lives(3, 1, 3).give(0, "bandage").begin()) == {PASS: 1}
    assert shares(selfish, Scene().with_lives(1, 3, 3).give(1, "bandage").begin()) == {PASS: 1}


@pytest.mark.parametrize(
    ("policy", "holder", "answer"),
    [(none, 0, PASS), (selfish, 0, pay(0)), (selfish, 1, PASS), (generous, 1, pay(1))],
)
def test_who_pays_for_a_jump(policy, holder, answer):
    assert shares(policy, Scene().give(holder, "vega").begin().do(PASS, jump(A))) == {answer: 1}


@pytest.mark.parametrize("policy", [none, selfish, generous])
def test_a_discard_is_a_random_physical_card(policy):
    scene = Scene().give(0, *["book"] * 3, "torch").begin().roll(1).draw("book")
    assert shares(policy, scene) == {discard(BOOK): 0.8, discard(TORCH): 0.2}
