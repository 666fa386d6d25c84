"""Each of the rulebook's kinds of card has its rule and its wording."""

from dataclasses import replace

import pytest

import nwsim
from nwsim.box.components import CARDS, HEROES
from nwsim.box.contents import lay_over, standard_box, supply_for
from nwsim.box.layers import settings_layer
from nwsim.engine import actions, events, state
from nwsim.engine.rules.cards import card_for, play_card, take_card
from nwsim.engine.rules.setup import set_table
from nwsim.engine.tables import tables_for
from nwsim.language import speaking
from nwsim.views.house_rules import house_rules

PLAYS = {
    "bandage": {actions.HEAL},
    "crossroad": {actions.LAY},
    "vega": {actions.JUMP, actions.SEND},
    "skull": set(),
}
each_card = pytest.mark.parametrize("card", CARDS)


@each_card
def test_a_card_is_drawn_played_in_each_of_its_ways_and_told(card):
    # With no other kind in the pile, it is this one that must make the engine ask.
    pile = {"cards": {**dict.fromkeys(CARDS, 0), card: 30}, "rules.opening_cards": 1}
    drawn, played = set(), set()
    for game in range(3):
        replay = nwsim.replay(game, players=3, policy="random", set=pile)
        log = replay._log.tolist()
        drawn |= {first for event, _, first, _ in log if event == events.DREW}
        plays = [action for event, _, _, action in log if event == events.PLAYED]
        played |= {actions.kind_of(action) for action in plays}
        assert {card_for(action) for action in plays} <= drawn
        assert repr(replay).count(f" plays a {card}") == len(plays)
    assert drawn == {CARDS.index(card)}
    assert played == PLAYS.get(card, {actions.STRIKE})


@each_card
@pytest.mark.parametrize(("language", "verb"), [("en", "add two "), ("nl", "voeg twee ")])
def test_a_card_has_words_in_house_rules(card, language, verb):
    key, values = f"cards.{card}", standard_box().values
    with speaking(language):
        (rule,) = house_rules({**values, key: 3}, {**values, key: 1})
    assert rule.text.startswith(verb)


def test_an_action_that_plays_no_card_has_no_cost_and_no_effect():
    tables, game = tables_for(standard_box(), HEROES), state.Game()
    set_table(game, tables, 0)
    take_card(game, 0, state.VEGA)
    game.unpaid = actions.step(0)
    with pytest.raises(ValueError, match="costs no card"):
        play_card(game, tables)
    assert game.held[state.VEGA] == 1


def test_a_box_has_none_of_a_card_that_it_does_not_list():
    values = {key: value for key, value in standard_box().values.items() if key != "cards.vega"}
    box = replace(standard_box(), values=values)
    assert box["cards.vega"] == supply_for(box, HEROES).cards[state.VEGA] == 0
    assert lay_over(box, settings_layer("cards.vega+=2"))["cards.vega"] == 2


def test_the_public_numbers_of_cards_and_actions_stay():
    named = [state.SWORD, state.NIGHTWATCH, state.BANDAGE, state.CROSSROAD, state.VEGA, state.SKULL]
    assert named == [6, 7, 8, 9, 10, 11]
    assert CARDS[6:12] == ("sword", "nightwatch", "bandage", "crossroad", "vega", "skull")
    assert [actions.DISCARD, actions.DEFER] == [13 << 24, 14 << 24]
