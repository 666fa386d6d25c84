import pytest
from scene import A, B, Scene

from nwsim.ai.teams import team_for
from nwsim.engine import state
from nwsim.engine.actions import FIGHT, PASS, ROLL, heal, jump, pay, strike
from nwsim.engine.state import BOOK, FANG, NIGHTWATCH, TORCH
from nwsim.games.asking import AskedTeam


def facing(*powers, **readings):
    return Scene(**readings).monster("a", *powers).place(0, "a")


def test_each_die_removes_one_token_of_its_power_and_the_fight_ends_the_turn():
    scene = facing("book", "book", "torch").begin().do(FIGHT).throw("book", "torch")
    assert (scene.tokens("a"), scene.lives, scene.game.active) == (["book"], [3, 3, 3], 1)


def test_two_like_dice_remove_two_tokens_but_not_more_than_there_are():
    assert facing("book", "book", "fang").begin().do(FIGHT).throw("book", "book").tokens("a") == [
        "fang"
    ]
    scene = facing("book", "torch").begin().do(FIGHT).throw("book", "book")
    assert (scene.tokens("a"), scene.game.tokens_left[A]) == (["torch"], 1)


def test_die_clears_all():
    scene = facing("book", "book", "torch", die_clears_all=True).begin().do(FIGHT)
    assert scene.throw("book", "sword").tokens("a") == ["torch"]


def test_a_card_removes_one_token_even_under_die_clears_all():
    scene = facing("book", "book", die_clears_all=True).give(0, "book").begin().do(FIGHT)
    assert scene.throw("sword", "sword").do(strike(BOOK, A)).tokens("a") == ["book"]


def test_a_throw_that_removes_nothing_costs_one_life():
    scene = facing("book").begin().do(FIGHT).throw("blank", "sword")
    assert (scene.tokens("a"), scene.lives) == (["book"], [2, 3, 3])


def test_removed_tokens_stay_removed_and_the_last_leaves_a_plain_space():
    scene = facing("book", "torch").place(1, "a").begin().do(FIGHT).throw("book", "sword")
    scene.do(FIGHT).throw("torch", "sword")
    assert (scene.game.face_up, scene.game.monsters_defeated) == (0, 1)
    assert scene.roll(3).go("a").is_at(2, (1, 1))


def test_a_hit_in_the_last_fight_does_not_excuse_a_miss_in_this_one():
    scene = facing("book", "torch").place(1, "a").begin().do(FIGHT).throw("book", "sword")
    assert scene.do(FIGHT).throw("book", "book").lives == [3, 2, 3]


def test_anyones_card_from_anywhere_saves_the_life_whatever_the_dice_can_show():
    scene = facing("fang", "book").give(2, "fang").with_lives(3, 3, 0).begin().do(FIGHT)
    scene.throw("sword", "sword").do(strike(FANG, A))
    assert (scene.tokens("a"), scene.lives, scene.hand(2)) == (["book"], [3, 3, 0], [])


def test_several_cards_may_follow_a_hit():
    scene = facing("fang", "book", "torch").give(0, "fang").give(1, "torch").begin().do(FIGHT)
    scene.throw("book", "sword").do(strike(TORCH, A), strike(FANG, A))
    assert scene.game.monsters_defeated == 1


def test_only_matching_cards_on_this_monster_are_offered_and_only_after_the_throw():
    scene = facing("book").monster("b", "torch").give(0, "book", "torch", "vega", "crossroad")
    scene.begin()
    assert "strike" not in scene.kinds
    scene.do(PASS, PASS, FIGHT).throw("sword", "sword")
    assert scene.legal == [PASS, strike(BOOK, A)]
    assert scene.refuses(strike(TORCH, B))


def test_the_nightwatch_card_removes_all_tokens():
    scene = facing("fang", "book", "book").give(1, "nightwatch").begin().do(FIGHT)
    scene.throw("sword", "sword").do(strike(NIGHTWATCH, A))
    assert (scene.tokens("a"), scene.game.monsters_defeated, scene.lives) == ([], 1, [3, 3, 3])


def test_a_bandage_comes_before_the_life_is_lost():
    scene = facing("book").with_lives(1, 0, 0).give(1, "bandage").begin().do(PASS, FIGHT)
    scene.throw("sword", "sword").do(heal(0))
    assert (scene.outcome, scene.lives) == (None, [1, 0, 0])


def test_a_hero_at_full_health_cannot_be_healed_ahead_of_the_loss():
    scene = facing("book").give(0, "bandage").begin().do(FIGHT).throw("sword", "sword")
    assert (scene.lives, scene.game.active) == ([2, 3, 3], 1)


def test_sharing_picks_the_hand_when_two_hold_the_card_and_cannot_back_out():
    scene = facing("book").give(0, "book").give(2, "book").begin().do(FIGHT)
    scene.throw("sword", "sword").do(strike(BOOK, A))
    assert scene.legal == [pay(0), pay(2)]
    assert (scene.do(pay(2)).hand(0), scene.hand(2)) == (["book"], [])


def test_without_rescue_self_own_cards_are_barred_for_the_rest_of_a_missed_fight():
    scene = facing("book", "torch", rescue_self=False).give(0, "book", "torch", "nightwatch")
    scene.give(1, "book").begin().do(FIGHT, PASS).throw("sword", "sword")
    assert scene.legal == [PASS, strike(BOOK, A)]
    scene.do(strike(BOOK, A))
    assert (scene.hand(1), scene.tokens("a"), scene.game.active) == ([], ["torch"], 1)


def test_without_rescue_self_own_cards_work_after_a_hit_and_own_bandages_always():
    hit = facing("book", "torch", rescue_self=False).give(0, "torch").begin().do(FIGHT, PASS)
    assert strike(TORCH, A) in hit.throw("book", "sword").legal
    miss = facing("book", rescue_self=False).with_lives(1, 3, 3).give(0, "bandage", "book")
    assert miss.begin().do(PASS, FIGHT, PASS).throw("sword", "sword").legal == [PASS, heal(0)]


def test_without_rescue_self_only_the_fighters_own_cards_come_before_the_throw():
    scene = facing("book", "torch", rescue_self=False).with_lives(2, 3, 3)
    scene.give(0, "book", "bandage").give(1, "book", "torch").begin().do(PASS, FIGHT)
    assert scene.legal == [PASS, strike(BOOK, A)]
    scene.do(strike(BOOK, A)).throw("sword", "sword").do(PASS)
    assert (scene.hand(1), scene.tokens("a")) == (["book", "torch"], ["torch"])
    assert scene.lives == [2, 3, 3]  # the card's token was removed in that fight


def test_a_monster_that_falls_before_the_throw_is_not_thrown_at():
    scene = facing("book", rescue_self=False).give(0, "book").begin().do(FIGHT, strike(BOOK, A))
    assert (scene.game.monsters_defeated, scene.game.active) == (1, 1)
    assert not scene.game.throws_at.any()


def test_with_rescue_self_the_throw_comes_first():
    assert facing("book").give(0, "book").begin().do(FIGHT).phase == state.THROWING


@pytest.mark.parametrize("team", ["casual", "skilled", "expert"])
def test_a_hero_who_could_only_die_plays_its_own_card_first(team):
    others = 0 if team == "expert" else 3  # or it would win this small game either way
    scene = facing("blood", rescue_self=False).with_lives(1, others, others)
    scene.give(0, "blood", "nightwatch").begin().do(FIGHT)
    asked = AskedTeam(team_for(team + ":slips=0" * (team == "casual")), scene.kit)
    assert asked(scene.position) in scene.legal[1:]


@pytest.mark.parametrize("sharing", ["none", "selfish", "generous"])
def test_no_baseline_plays_a_card_before_the_throw(sharing):
    scene = facing("blood", rescue_self=False).give(0, "blood").begin().do(FIGHT)
    assert AskedTeam(team_for(f"nearest/never/{sharing}"), scene.kit)(scene.position) == PASS


@pytest.mark.parametrize("reading", [False, True])
def test_vega_replaces_the_walk_after_a_roll_with_no_draw_only_under_its_reading(reading):
    scene = Scene(jump_after_roll=reading).give(0, "vega").begin().do(PASS, ROLL).roll(2)
    assert (jump(B) in scene.legal) == reading
    if reading:
        assert scene.do(jump(B), pay(0)).phase == state.TURNING_UP
        assert scene.is_at(0, "b")


def test_the_bar_is_lifted_for_the_next_fighter():
    scene = facing("book", "torch", rescue_self=False).place(1, "a").give(1, "torch").begin()
    scene.do(FIGHT).throw("sword", "sword").do(PASS, FIGHT, PASS).throw("book", "sword")
    assert strike(TORCH, A) in scene.legal


def test_cards_outside_fights_work_on_any_monster_at_a_turns_start_and_after_a_draw():
    scene = Scene(cards_outside_fights=True).monster("b", "book", "torch").give(2, "book").begin()
    scene.do(strike(BOOK, B)).roll(1).draw("torch").do(strike(TORCH, B))
    assert (scene.game.monsters_defeated, scene.phase) == (1, state.NEXT_STEP)


def test_a_card_outside_a_fight_can_win():
    scene = facing("book", cards_outside_fights=True).clear("b", "c", "d").give(1, "nightwatch")
    assert scene.begin().do(strike(NIGHTWATCH, A)).outcome == "win"


def test_a_card_outside_a_fight_is_no_removal_in_the_fight_that_follows():
    scene = facing("book", "torch", cards_outside_fights=True).give(0, "book").begin()
    assert scene.do(strike(BOOK, A), FIGHT).throw("sword", "sword").lives == [2, 3, 3]
