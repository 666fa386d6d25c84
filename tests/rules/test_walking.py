from scene import BOARD, Scene

from nwsim.engine import state
from nwsim.engine.actions import PASS, ROLL, STOP, pay

BESIDE_X = (2, 1)  # the plain space between home and the crossroad


def test_a_hero_walks_the_full_roll_and_pawns_do_not_block():
    scene = Scene().clear("a").place(1, "a").begin().roll(3).go("a")
    assert scene.is_at(0, (1, 1))
    assert scene.game.active == 1


def test_the_start_costs_a_step():
    assert Scene().place(0, (0, 1)).begin().roll(2).go("c").is_at(0, BESIDE_X)


def test_the_first_step_of_a_walk_may_undo_the_last_walk():
    scene = Scene().with_lives(3, 0, 0).begin().roll(2).go("c")
    scene.do(ROLL).roll(2).do(ROLL).roll(2)
    assert scene.roll(2).go("a").is_at(0, "home")


def test_a_dead_end_turns_the_walk_back():
    assert Scene().clear("c").place(0, "x").begin().roll(3).go("c").is_at(0, (3, 1))


def test_turn_back_offers_both_ways_at_every_step():
    scene = Scene(turn_back=True).begin().roll(2).go("a")
    assert len(scene.legal) == 2
    assert scene.go("c").is_at(0, "home")


def test_a_face_down_card_stops_the_walk():
    scene = Scene().begin().roll(6).go("a")
    assert scene.is_at(0, "a")
    assert scene.phase == state.TURNING_UP


def test_a_blank_is_removed_with_its_tokens_unseen_and_ends_the_turn():
    scene = Scene({"monsters.blanks": 1}).begin().roll(6).go("a").turn_up_blank()
    assert (scene.game.unseen_token_total, scene.game.unseen_blanks) == (42, 0)
    assert (scene.game.face_down, scene.game.face_up, scene.game.active) == (0b1110, 0, 1)
    assert scene.is_at(0, "a")


def test_a_monster_shows_its_tokens_and_must_be_fought():
    scene = Scene().begin().roll(6).go("a").turn_up("book", "fang", "book")
    assert scene.tokens("a") == ["fang", "book", "book"]
    assert (scene.phase, scene.game.unseen_token_total) == (state.THROWING, 39)


def test_a_monster_without_tokens_falls_when_it_is_turned_up():
    scene = Scene({"monsters.tokens_each": 0}).begin().roll(2).go("a").turn_up()
    assert (scene.game.monsters_defeated, scene.game.active, scene.lives) == (1, 1, [3, 3, 3])


def test_a_face_up_monster_may_be_passed_or_stopped_on():
    passing = Scene().monster("a", "book").begin().roll(3).go("a").go("b")
    assert passing.is_at(0, (1, 1))
    assert passing.game.active == 1
    stopping = Scene().monster("a", "book").begin().roll(3).go("a").do(STOP)
    assert stopping.is_at(0, "a")
    assert stopping.phase == state.THROWING


def test_a_walk_that_ends_on_a_monster_is_a_fight():
    assert Scene().monster("a", "fang").begin().roll(2).go("a").phase == state.THROWING


def test_monsters_block():
    scene = Scene(monsters_block=True).monster("a", "book").begin().roll(3).go("a")
    assert scene.is_at(0, "a")
    assert scene.phase == state.THROWING


def test_a_hero_who_rolls_on_a_monster_must_leave_it():
    scene = Scene(monsters_block=True).monster("a", "book").place(0, "a").begin().do(ROLL).roll(2)
    assert scene.refuses(STOP)
    assert scene.go("c").is_at(0, "home")


def test_there_is_no_stopping_on_a_plain_space_or_a_cleared_location():
    assert Scene(turn_back=True).clear("a").begin().roll(3).go("a").go("a").refuses(STOP)


def test_a_closed_side_bars_the_step_both_ways():
    entering = Scene().clear("d").place(0, "d").begin().roll(2)
    assert entering.is_at(0, "d")
    leaving = Scene().place(0, "x").begin().roll(2)
    assert len(leaving.legal) == 2
    assert leaving.refuses(leaving.step_toward("d"))


SHUT_IN = {**BOARD, "roads": [*BOARD["roads"][:4], ["x.n", "d", 0], ["x.s", "b", 6]]}


def test_with_no_open_neighbour_a_hero_stays_and_must_fight():
    scene = Scene(board=SHUT_IN).monster("d", "book").place(0, "d").begin().do(ROLL).roll(5)
    assert scene.is_at(0, "d")
    assert scene.phase == state.THROWING


def test_a_blank_face_of_the_step_die_walks_nowhere():
    scene = Scene({"rules.step_die": ["blank", 2]}).begin().roll(0)
    assert scene.is_at(0, "home")
    assert scene.game.active == 1


TWO_TILES = {
    "start": "home",
    "locations": ["a", "b"],
    "roads": [["home", "x.w", 0], ["x.e", "y.w", 0], ["y.e", "a", 0], ["y.n", "b", 0],
              ["b", "a", 0]],
    "crossroads": {"x": ["w", "e"], "y": ["n", "s"]},
}  # fmt: skip


def test_a_step_between_two_crossroads_needs_both_sides_open():
    assert Scene(board=TWO_TILES).begin().roll(2).is_at(0, "home")
    both_open = {**TWO_TILES, "crossroads": {"x": ["w", "e"], "y": ["w", "e"]}}
    assert Scene(board=both_open).begin().roll(2).is_at(0, "y")


def test_two_roads_to_one_neighbour_are_one_step():
    board = {**BOARD, "roads": [*BOARD["roads"], ["home", "b", 0], ["b", "home", 0]]}
    assert len(Scene(board=board).begin().roll(2).legal) == 3


def test_a_tile_is_offered_on_and_beside_a_crossroad_with_steps_left():
    scene = Scene().give(1, "crossroad").begin().do(PASS).roll(3).go("c")
    for place in (BESIDE_X, "x"):
        assert scene.is_at(0, place)
        assert scene.phase == state.TURN_TILE
        scene.do(PASS)
    assert scene.is_at(0, (3, 1))  # beside it again, but with no step left
    assert scene.game.active == 1


def test_a_walk_goes_on_over_a_tile_that_was_turned_under_the_pawn():
    scene = Scene().give(1, "crossroad").begin().do(PASS).roll(4).go("c").do(PASS)
    scene.do(scene.lay(0, "n", "s"), pay(1)).go("d")
    assert scene.is_at(0, "d")
    assert scene.hand(1) == []


def test_no_other_way_is_judged_on_the_tiles_as_they_lie():
    scene = Scene().give(0, "crossroad").clear("d").place(0, "d").begin().do(PASS).roll(2).do(PASS)
    assert scene.is_at(0, "d")


def test_any_tile_may_be_turned_from_beside_any_crossroad():
    scene = Scene(board=TWO_TILES).give(0, "crossroad").begin().do(PASS).roll(2)
    assert scene.options == {"PASS", "lay(1, 1)"}  # beside x, the far tile y


def test_a_refusal_holds_for_one_step_only():
    scene = Scene().give(1, "crossroad").begin().do(PASS).roll(4).go("c")
    scene.do(scene.lay(0, "n", "s"), PASS)
    assert scene.is_at(0, "x")
    assert scene.phase == state.TURN_TILE
