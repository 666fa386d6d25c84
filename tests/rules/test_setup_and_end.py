import pytest
from scene import BOARD, Scene

from nwsim.box.components import CARDS, POWERS
from nwsim.engine import state
from nwsim.engine.actions import FIGHT, PASS, ROLL, WAIT


@pytest.mark.parametrize(
    ("heroes", "absent"),
    [
        (("keelin", "vladimir"), "fang"),
        (("wilko", "keelin"), "blood"),
        (("vladimir", "wilko"), "feather"),
    ],
)
def test_an_absent_heros_power_leaves_and_blanks_come_in(heroes, absent):
    game = Scene(heroes=heroes).deal().game
    assert game.pile[CARDS.index(absent)] == game.unseen_tokens[POWERS.index(absent)] == 0
    assert (game.pile_size, game.unseen_token_total) == (41, 39)
    assert (game.unseen_monsters, game.unseen_blanks) == (13, 3)


def test_heroes_start_on_the_start_and_draw_in_turn_order():
    scene = Scene({"rules.opening_cards": 2}).deal()
    scene.draw("book", "book", "vega", "torch", "sword", "bandage")
    assert [scene.hand(hero) for hero in range(3)] == [
        ["book", "book"],
        ["torch", "vega"],
        ["sword", "bandage"],
    ]
    assert all(scene.is_at(hero, "home") for hero in range(3))
    assert scene.lives == [3, 3, 3]


def test_opening_skulls_cost_lives_and_are_not_replaced():
    scene = Scene({"rules.opening_cards": 3}, heroes=("keelin", "wilko")).deal()
    scene.draw("skull", "skull", "skull", "skull", "book", "book")
    assert scene.lives == [0, 2]
    assert (scene.hand(0), scene.hand(1)) == ([], ["book", "book"])
    assert scene.phase == state.LAY_TILE


def test_all_can_die_before_the_first_turn():
    scene = Scene({"rules.opening_cards": 1, "rules.lives": 1}).deal().draw(*["skull"] * 3)
    assert (scene.outcome, scene.game.turns) == ("all_dead", 0)


def test_tiles_are_laid_for_free_and_then_the_first_hero_starts():
    scene = Scene().deal()
    scene.do(scene.lay(0, "n", "s"))
    assert scene.game.tile_turn[0] == 1
    assert (scene.game.active, scene.game.turns, scene.phase) == (0, 1, state.ROLLING)


def test_a_tile_never_lies_with_no_open_side_on_a_road():
    scene = Scene(board={**BOARD, "roads": [*BOARD["roads"][:5], ["c", "d", 1], ["b", "c", 1]],
                         "crossroads": {"x": ["w"]}}).deal()  # fmt: skip
    assert scene.board.tile_turns == ((("w",), ("n",), ("e",)),)
    assert scene.options == {"PASS", "lay(0, 1)", "lay(0, 2)"}


def test_a_tile_turns_but_is_never_flipped_or_reshaped():
    scene = Scene(board={**BOARD, "crossroads": {"x": ["n", "e", "w"]}})
    assert {frozenset(turn) for turn in scene.board.tile_turns[0]} == {
        frozenset(sides) for sides in ("new", "nes", "esw", "swn")
    }


def test_turns_go_round_and_count_the_dead_too():
    scene = Scene().with_lives(0, 0, 1).begin().do(WAIT, WAIT).roll(2).go("c")
    assert (scene.game.active, scene.game.turns) == (0, 4)


def test_the_last_monster_wins():
    scene = Scene().clear("b", "c", "d").monster("a", "book").place(0, "a").begin()
    scene.do(FIGHT).throw("book", "torch")
    assert (scene.outcome, scene.game.turns, scene.game.monsters_defeated) == ("win", 1, 1)


def test_a_blank_counts_until_it_is_turned_up_and_is_no_monster_defeated():
    scene = Scene({"monsters.blanks": 1}).clear("c", "d").monster("b", "book").place(0, "b").begin()
    assert scene.do(FIGHT).throw("book", "book").outcome is None
    scene.roll(2).go("a").turn_up_blank()
    assert (scene.outcome, scene.game.monsters_defeated) == ("win", 1)


def test_all_dead_ends_the_game_even_with_a_bandage_in_hand():
    scene = Scene().with_lives(1, 0, 0).give(1, "bandage").begin().do(PASS).roll(1).draw("skull")
    assert scene.outcome == "all_dead"


def test_the_last_card_is_safe_and_the_next_draw_loses():
    scene = Scene().with_pile("book").begin().roll(1).draw("book").go("a")
    assert scene.roll(2).go("c").outcome is None
    assert scene.roll(1).outcome == "out_of_cards"


def test_without_win_after_last_card_the_game_ends_before_it_takes_effect():
    scene = Scene(win_after_last_card=False).with_lives(1, 0, 0).with_pile("skull").begin()
    scene.roll(1).draw("skull")
    assert (scene.outcome, scene.lives) == ("out_of_cards", [1, 0, 0])


def test_without_win_after_last_card_the_deal_can_end_the_game():
    cards = {**dict.fromkeys(CARDS, 0), "book": 3}
    scene = Scene({"rules.opening_cards": 1, "cards": cards}, win_after_last_card=False)
    assert scene.deal().draw(*["book"] * 3).outcome == "out_of_cards"


def test_the_game_stalls_when_ten_thousand_turns_have_passed():
    scene = Scene(may_wait=True)
    scene.table.turn_number = 9_999
    assert scene.begin().do(WAIT).outcome is None
    assert (scene.do(WAIT).outcome, scene.game.turns) == ("stalled", 10_000)


def test_a_win_in_the_last_turn_is_no_stall():
    scene = Scene().clear("b", "c", "d").monster("a", "book").place(0, "a")
    scene.table.turn_number = 10_000
    assert scene.begin().do(FIGHT).throw("book", "book").outcome == "win"


def test_a_dead_hero_may_skip_its_turn_even_on_a_monster():
    scene = Scene().with_lives(0, 3, 3).monster("a", "book").place(0, "a").begin()
    assert scene.options == {"ROLL", "WAIT"}


def test_dead_must_roll():
    assert Scene(dead_must_roll=True).with_lives(0, 3, 3).begin().phase == state.ROLLING


def test_a_dead_hero_rolls_only_to_draw():
    scene = Scene().with_lives(0, 0, 3).monster("a", "book").place(0, "a").begin().do(ROLL).roll(4)
    assert scene.is_at(0, "a")
    scene.do(ROLL).roll(1).draw("book")
    assert (scene.hand(1), scene.game.active) == (["book"], 2)
    assert scene.is_at(1, "home")


def test_a_living_hero_waits_only_under_may_wait_and_never_on_a_monster():
    assert Scene().begin().phase == state.ROLLING
    assert Scene(may_wait=True).begin().options == {"ROLL", "WAIT"}
    on_monster = Scene(may_wait=True).monster("a", "book").place(0, "a").begin()
    assert on_monster.options == {"ROLL", "FIGHT"}
    assert on_monster.refuses(WAIT)
