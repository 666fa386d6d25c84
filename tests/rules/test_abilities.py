"""Each moment and each effect, from a built position."""

import pytest
from scene import A, B, Scene

from nwsim.engine import state
from nwsim.engine.actions import FIGHT, PASS, ROLL, WAIT, discard, heal, strike, take
from nwsim.engine.state import BOOK, SWORD, TORCH

MISS = "fang", "fang"  # no monster below has one


def having(more=None, **abilities):
    cards = {f"cards.{each['card']}": 2 for each in abilities.values() if "card" in each}
    return Scene({"abilities": abilities, **cards, **(more or {})})


def card(when, more=None, **effects):
    return having(more, new={"card": "new", "when": when, **effects})


def fighting(scene, *tokens):
    return scene.monster("a", *tokens or ("book", "torch")).place(0, "a").begin()


def missed(scene, *tokens):
    fighting(scene, *tokens)
    while scene.phase == state.PLAY_CARDS:
        scene.do(PASS)
    return scene.do(FIGHT).throw(*MISS)


def test_a_drawn_card_acts_on_all_at_once_and_leaves_the_game():
    scene = card("drawn", lives=-2, on="all").with_lives(3, 2, 1).begin().roll(1).draw("new")
    assert (scene.lives, scene.hand(0), scene.phase) == ([1, 0, 0], [], state.NEXT_STEP)
    assert card("drawn", lives=-3, on="all").begin().roll(1).draw("new").outcome == "all_dead"


def test_a_gain_revives_and_stops_at_the_most_but_too_late_for_the_walk():
    scene = card("drawn", {"readings.dead_must_roll": True}, lives=9).with_lives(0, 3, 3)
    scene.begin().roll(1).draw("new")
    assert (scene.lives, scene.game.active, scene.is_at(0, "home")) == ([3, 3, 3], 1, True)


def test_a_drawn_card_acts_at_the_set_up_and_can_burn_the_cards_still_to_be_dealt():
    few = {f"cards.{name}": 0 for name in Scene().box.cards} | {"cards.book": 1}
    scene = card("drawn", {**few, "rules.opening_cards": 1}, burn=2).deal().draw("new")
    assert scene.burn("book", "new").outcome == "out_of_cards"


def test_a_new_card_can_be_a_dud():
    scene = card("drawn", {"rules.duds": ["new"]}, lives=-1).begin().roll(1).draw("new")
    assert scene.lives == [3, 3, 3]


def test_abilities_fire_in_alphabetical_order_and_an_idle_one_uses_up_a_use():
    gain, loss = {"when": "roll", "lives": 1, "uses": 1}, {"when": "roll", "lives": -1}
    assert having(a=gain, b=loss).begin().roll(2).lives == [2, 3, 3]
    assert having(b=gain, a=loss).begin().roll(2).lives == [3, 3, 3]
    scene = having(a=gain).with_lives(3, 1, 3).begin().roll(2).go("c")
    assert scene.game.spent == 1


def test_steps_change_the_walk_of_that_hero_only_and_the_draw_goes_by_the_face():
    paws = {"hero": "keelin", "when": "roll", "steps": 2}
    assert having(paws=paws).begin().roll(1).draw("book").game.steps_left == 3
    assert having(paws=paws).begin(1).roll(2).game.steps_left == 2
    assert having(mud={"when": "roll", "steps": -9}).begin().roll(6).game.active == 1


def test_a_hero_killed_at_its_roll_neither_draws_nor_walks():
    scene = having(pit={"when": "roll", "lives": -3}).begin().roll(1)
    assert (scene.game.active, scene.phase, scene.is_at(0, "home")) == (1, state.ROLLING, True)


def test_a_card_with_steps_is_played_after_any_roll_and_not_before():
    scene = card("played", steps=3).with_lives(2, 3, 3).give(1, "new", "bandage").begin()
    assert scene.legal == [PASS, heal(0)]
    assert scene.do(PASS).roll(2).legal == [PASS, scene.use("new")]
    assert scene.do(scene.use("new")).game.steps_left == 5


def test_only_its_own_kind_of_monster_has_an_ability_and_the_killed_do_not_throw():
    def turned_up(kind):
        fright = {"monster": "ghost", "when": "reveal", "lives": -1}
        scene = having({"monsters.kinds.ghost": 2}, fright=fright).with_lives(1, 3, 3)
        return scene.begin().roll(2).go("a").turn_up("book", "book", "torch", kind=kind)

    assert (turned_up(None).lives[0], turned_up(None).phase) == (1, state.THROWING)
    assert (turned_up("ghost").lives[0], turned_up("ghost").game.active) == (0, 1)
    assert turned_up("ghost").game.last_fight == 0


def test_each_ability_fires_once_for_a_miss_and_a_hit_stops_the_rest():
    again, hurt = {"when": "miss", "rethrow": True}, {"when": "miss", "lives": -1}
    twice = missed(having(a=again, b=hurt)).throw(*MISS)
    assert (twice.lives[0], twice.game.active, twice.game.rethrows) == (1, 1, 1)
    hit = missed(having(a=again, b=hurt)).throw("book", "fang")
    assert (hit.lives[0], hit.tokens("a")) == (3, ["torch"])


def test_a_shield_spares_the_life_and_the_wound_and_cards_may_still_be_played():
    mist, club = {"when": "miss", "shield": True, "uses": 1}, {"when": "wound", "lives": -1}
    scene = missed(having(mist=mist, club=club).give(1, "book").place(1, "a"))
    assert scene.legal == [PASS, strike(BOOK, A)]
    assert scene.do(PASS, FIGHT).throw(*MISS).do(PASS).lives == [3, 1, 3]


def test_a_wound_fires_for_the_last_life_too():
    scene = missed(having(cure={"when": "wound", "lives": 1}).with_lives(1, 3, 3))
    assert (scene.lives, scene.game.active) == ([1, 3, 3], 1)


def test_a_defeat_fires_unless_it_ends_the_game():
    def defeat(*cleared):
        scene = having(blast={"when": "defeat", "lives": -3, "on": "all"}).clear(*cleared)
        return fighting(scene, "book").do(FIGHT).throw("book", "fang").outcome

    assert (defeat("b"), defeat("b", "c", "d")) == ("all_dead", "win")


def test_quiet_fires_after_so_many_turns_with_no_fight_and_counts_anew():
    scene = having({"readings.may_wait": True}, dusk={"when": "quiet", "turns": 2, "burn": 1})
    scene.begin()
    fired = []
    while scene.game.turns < 8:
        if scene.phase == state.FALLING_QUIET:
            fired.append(scene.game.turns)
            scene.fall_quiet().burn("bandage")
        scene.do(scene.legal[-1])
    assert fired == [3, 5, 7]


@pytest.mark.parametrize(("reading", "burnt"), [(True, 2), (False, 1)])
def test_a_burn_from_an_empty_pile_loses(reading, burnt):
    scene = having({"readings.win_after_last_card": reading}, fire={"when": "roll", "burn": burnt})
    assert scene.with_pile("skull").begin().roll(2).burn("skull").outcome == "out_of_cards"
    assert scene.lives == [3, 3, 3]


def test_draws_come_one_by_one_with_the_hand_limit_and_an_empty_pile_gives_nothing():
    scene = having({"rules.hand_limit": 1}, gift={"when": "roll", "draw": 4})
    scene.with_pile("book", "sword", "skull").begin().roll(2).draw("book", "sword")
    assert scene.legal == [discard(BOOK), discard(SWORD)]
    scene.do(discard(BOOK)).draw("skull")
    assert (scene.lives[0], scene.hand(0), scene.phase) == (2, ["sword"], state.NEXT_STEP)


def test_a_played_card_needs_a_hero_for_whom_it_changes_something():
    one = card("played", lives=2).with_lives(3, 0, 2).give(0, "new").begin()
    assert one.legal == [PASS, one.use("new", 1), one.use("new", 2)]
    assert one.do(one.use("new", 1)).lives == [3, 2, 2]
    assert card("played", lives=1, on="all").give(0, "new").begin().phase == state.ROLLING


@pytest.mark.parametrize("effect", ["rethrow", "shield"])
def test_a_rethrow_or_a_shield_is_played_only_after_a_throw_that_removed_nothing(effect):
    scene = missed(card("played", **{effect: True}).give(1, "new"))
    assert scene.legal == [PASS, scene.use("new")]
    scene.do(scene.use("new"))
    assert scene.phase == (state.THROWING if effect == "rethrow" else state.ROLLING)
    assert scene.lives == [3, 3, 3]
    hit = fighting(card("played", **{effect: True}).give(1, "new")).do(FIGHT).throw("book", "fang")
    assert hit.game.active == 1


def test_the_team_chooses_the_tokens_of_a_strike_where_that_matters():
    scene = missed(card("played", strike=2).give(1, "new"), "book", "torch", "torch")
    assert scene.do(scene.use("new")).legal == [take(BOOK, A), take(TORCH, A)]
    assert scene.do(take(BOOK, A)).tokens("a") == ["torch"]
    assert (scene.lives[0], scene.game.active) == (3, 1)


def test_the_readings_treat_a_strike_as_a_power_card():
    own = fighting(card("played", {"readings.rescue_self": False}, strike=1).give(0, "new"))
    assert own.do(FIGHT).legal == [PASS, own.use("new")]
    assert own.do(PASS).throw(*MISS).lives[0] == 2
    far = card("played", {"readings.cards_outside_fights": True}, strike=2).give(2, "new")
    far.monster("a", "book").monster("b", "torch").begin().do(far.use("new"))
    assert far.legal == [take(BOOK, A), take(TORCH, B)]
    assert (far.do(take(TORCH, B)).tokens("a"), far.game.monsters_defeated) == (["book"], 1)


def test_abilities_go_three_deep_and_come_back():
    scene = having(
        again={"when": "miss", "rethrow": True, "burn": 1},
        loot={"when": "defeat", "draw": 1},
        trap={"card": "trap", "when": "drawn", "burn": 1},
    )
    missed(scene, "book").throw("book", "fang").draw("trap")
    assert scene.game.depth == state.MOST_FIRINGS
    assert (scene.burn("vega", "vega").game.depth, scene.game.active) == (0, 1)


def test_a_hero_who_kills_itself_with_a_card_does_nothing_more():
    scene = card("played", lives=-3).give(0, "new").begin()
    assert scene.do(scene.use("new", 0)).game.active == 1
    assert ROLL not in scene.position.moves


def test_a_hero_who_dies_waiting_on_a_face_down_card_does_not_turn_it_up():
    assert Scene().place(0, "a").begin().phase == state.TURNING_UP
    assert ROLL in Scene().place(0, "a").with_lives(0, 3, 3).begin().legal


def test_a_card_whose_strike_is_used_up_does_not_come_before_the_throw():
    scene = having(
        {"readings.rescue_self": False},
        blow={"card": "new", "when": "played", "strike": 1, "uses": 0},
        balm={"card": "new", "when": "played", "lives": 1},
    )
    assert fighting(scene.with_lives(1, 3, 3).give(0, "new")).do(FIGHT).phase == state.THROWING


def test_a_hero_healed_and_killed_as_it_is_due_back_has_begun_that_turn_dead():
    scene = having(
        {"rules.revive_after": 1, "readings.may_wait": True},
        ebb={"when": "quiet", "turns": 3, "lives": 1},
        flow={"when": "quiet", "turns": 3, "lives": -1},
    )
    scene.with_lives(0, 3, 3).begin().do(WAIT, WAIT, WAIT).fall_quiet()
    assert (scene.lives[0], scene.game.active, scene.game.dead_spell) == (0, 1, 2)
