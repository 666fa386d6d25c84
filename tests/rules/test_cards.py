from scene import A, B, C, D, Scene

from nwsim.engine import state
from nwsim.engine.actions import FIGHT, PASS, ROLL, discard, heal, jump, lay, pay, send
from nwsim.engine.state import BOOK, SWORD, TORCH

FULL_HAND = ("book", "book", "torch", "torch")


def test_only_a_roll_in_draw_on_draws_and_it_does_so_before_the_walk():
    scene = Scene({"rules.draw_on": [2, 5]}).begin().roll(1).go("a")
    assert scene.game.pile_size == 44
    scene.roll(5).draw("book")
    assert (scene.hand(1), scene.game.pile_size, scene.game.steps_left) == (["book"], 43, 5)


def test_a_skull_costs_a_life_is_discarded_and_the_walk_goes_on():
    scene = Scene().begin().roll(1).draw("skull")
    assert (scene.lives, scene.hand(0), scene.phase) == ([2, 3, 3], [], state.NEXT_STEP)


def test_a_skull_that_kills_ends_the_turn_before_any_card():
    scene = Scene().with_lives(1, 3, 3).give(0, "bandage").begin().do(PASS).roll(1).draw("skull")
    assert (scene.lives, scene.game.active, scene.game.moment) == ([0, 3, 3], 1, state.TURN_START)
    assert scene.is_at(0, "home")


def test_a_skull_does_nothing_to_the_dead_and_cards_may_follow():
    scene = Scene().with_lives(0, 3, 3).give(1, "bandage").begin().do(PASS, ROLL)
    scene.roll(1).draw("skull")
    assert (scene.lives, scene.game.moment) == ([0, 3, 3], state.AFTER_DRAW)
    assert heal(0) in scene.legal


def test_over_the_limit_a_hero_discards_any_of_its_own_cards_the_new_one_included():
    scene = Scene().give(0, *FULL_HAND).give(1, "potion").begin().roll(1).draw("sword")
    assert scene.legal == [discard(BOOK), discard(TORCH), discard(SWORD)]
    assert scene.refuses(PASS)
    assert scene.do(discard(SWORD)).hand(0) == list(FULL_HAND)
    assert scene.phase == state.NEXT_STEP


def test_at_the_limit_nothing_is_discarded():
    scene = Scene().give(0, *FULL_HAND[:3]).begin().roll(1).draw("sword")
    assert (len(scene.hand(0)), scene.phase) == (4, state.NEXT_STEP)


def test_a_dead_hero_discards_too_and_like_cards_need_no_question():
    scene = Scene({"rules.hand_limit": 1}).with_lives(0, 3, 3).give(0, "book").begin().do(ROLL)
    assert (scene.roll(1).draw("book").hand(0), scene.game.active) == (["book"], 1)


def test_playing_a_card_saves_the_discard():
    scene = Scene().with_lives(3, 2, 3).give(0, *FULL_HAND).begin().roll(1).draw("bandage")
    scene.do(heal(1))
    assert (scene.hand(0), scene.lives, scene.phase) == ([*FULL_HAND], [3, 3, 3], state.NEXT_STEP)


def test_a_bandage_is_offered_only_for_the_hurt_and_max_lives_is_the_cap():
    assert Scene().give(0, "bandage").begin().phase == state.ROLLING
    assert Scene().with_lives(3, 1, 0).give(0, "bandage").begin().legal == [PASS, heal(1), heal(2)]
    higher = Scene({"rules.max_lives": 4}).give(0, "bandage").begin()
    assert higher.do(heal(2)).lives == [3, 3, 4]


def test_revived_before_its_roll_a_hero_takes_a_normal_turn_in_place():
    scene = Scene().with_lives(0, 3, 3).monster("a", "book").place(0, "a").give(0, "bandage")
    assert scene.begin().do(heal(0)).options == {"ROLL", "FIGHT"}


def test_revived_after_its_roll_a_hero_does_not_walk_jump_or_fight():
    scene = Scene().with_lives(0, 3, 3).monster("a", "book").place(0, "a").give(0, "vega").begin()
    scene.do(PASS, ROLL).roll(1).draw("bandage").do(heal(0))
    assert scene.refuses(send(0, B))
    scene.do(PASS)
    assert (scene.lives, scene.game.active) == ([1, 3, 3], 1)
    assert scene.is_at(0, "a")


def test_a_crossroad_card_lays_a_tile_anew_but_never_as_it_lies():
    scene = Scene().give(2, "crossroad").place(1, "x").begin()
    assert scene.legal == [PASS, lay(0, 1)]
    assert scene.refuses(lay(0, 0))
    scene.do(lay(0, 1), pay(2))
    assert (scene.game.layout, scene.hand(2), scene.phase) == (1, [], state.ROLLING)


def test_a_crossroad_card_is_offered_after_a_draw():
    assert Scene().begin().roll(1).draw("crossroad").phase == state.TURN_TILE


def test_vega_goes_to_any_other_location_cleared_or_not_and_nowhere_else():
    scene = Scene().clear("a", "b").place(0, "b").give(0, "vega").begin().do(PASS)
    assert scene.legal == [ROLL, jump(A), jump(C), jump(D)]
    assert scene.refuses(jump(scene.space("home")))
    assert scene.refuses(jump(scene.space("x")))


def test_a_jump_with_anyones_card_replaces_the_roll_and_leads_straight_to_arriving():
    scene = Scene().give(2, "vega").begin().do(PASS, jump(D), pay(2))
    assert (scene.phase, scene.hand(2)) == (state.TURNING_UP, [])
    onto_monster = Scene().monster("d", "book").give(0, "vega").begin().do(PASS, jump(D), pay(0))
    assert onto_monster.phase == state.THROWING
    onto_nothing = Scene().clear("d").give(0, "vega").begin().do(PASS, jump(D), pay(0))
    assert onto_nothing.game.active == 1


def test_a_jump_after_a_draw_replaces_the_walk():
    scene = Scene().clear("d").begin().roll(1).draw("vega").do(PASS, jump(D), pay(0))
    assert scene.is_at(0, "d")
    assert scene.game.active == 1


def test_a_jump_on_anothers_card_leaves_the_drawer_to_discard():
    scene = Scene().give(0, *FULL_HAND).give(1, "vega").begin().do(PASS, ROLL).roll(1).draw("sword")
    assert scene.do(PASS, jump(D), pay(1)).phase == state.OVER_LIMIT
    assert scene.do(discard(BOOK)).phase == state.TURNING_UP


def test_a_refused_jump_is_off_for_that_moment_only():
    scene = Scene().give(1, "vega").begin().do(PASS, jump(D), PASS)
    assert (scene.phase, scene.hand(1)) == (state.ROLLING, ["vega"])
    assert jump(D) in scene.roll(1).draw("book").do(PASS).legal


def test_the_dead_do_not_jump():
    scene = Scene().with_lives(0, 0, 3).give(0, "vega").begin()
    assert scene.legal == [PASS, *(send(2, location) for location in (A, B, C, D))]
    assert scene.do(PASS).options == {"ROLL", "WAIT"}


def test_sent_to_a_face_down_card_a_heros_whole_turn_is_arriving():
    scene = Scene(may_wait=True).give(0, "vega", "vega").begin().do(send(1, D), PASS)
    assert scene.game.face_down == 0b1111
    scene.do(ROLL).roll(2).go("c").do(PASS)
    assert (scene.game.active, scene.phase) == (1, state.TURNING_UP)


def test_sent_to_a_monster_a_hero_fights_only_if_it_chooses_to():
    scene = Scene().monster("d", "book").give(0, "vega").begin().do(send(1, D)).roll(2).go("c")
    assert (scene.lives, scene.legal) == ([3, 3, 3], [ROLL, FIGHT])


def test_a_waiting_card_that_another_turned_up_leaves_a_normal_turn():
    scene = Scene().give(0, "vega").begin().do(send(1, A)).roll(2).go("a")
    scene.turn_up("book", "book", "book").throw("book", "sword")
    assert (scene.game.active, scene.legal) == (1, [ROLL, FIGHT])


def test_sent_away_again_a_hero_leaves_the_card_face_down():
    scene = Scene().clear("b").give(0, "vega", "vega").begin().do(send(1, A), send(1, B))
    scene.roll(2).go("c")
    assert (scene.game.active, scene.phase, scene.game.face_down) == (1, state.ROLLING, 0b1101)


def test_vega_is_not_offered_where_it_would_change_nothing():
    board = {"start": "home", "locations": ["a"], "roads": [["home", "a", 1]]}
    scene = Scene(board=board).monster("a", "book").give(0, "vega", "crossroad")
    assert scene.place(0, "a").place(1, "a").place(2, "a").begin().legal == [ROLL, FIGHT]
