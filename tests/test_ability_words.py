"""Abilities as sentences, and games with abilities as stories and pages."""

import re
from dataclasses import replace

import pytest
from folders import EXPANSIONS

import nwsim
from nwsim.box.abilities import EFFECTS, MOMENTS, READERS, Ability
from nwsim.box.contents import standard_box
from nwsim.box.variants import variant_for
from nwsim.engine import state
from nwsim.language import LANGUAGES, speaking
from nwsim.views import abilities as words
from nwsim.views.board.shapes import pawns_of
from nwsim.views.replay import story
from nwsim.views.replay.page import replay_page
from nwsim.views.replay.plans import worded

EVERYTHING = "+".join(map(str, sorted(EXPANSIONS.glob("*.toml"))))
ODD = "<b>$x^{0}$[red]&"


def told(settings, games=1, **options):
    options = {"players": 3, "policy": "random", "set": settings, **options}
    return "\n".join(repr(nwsim.replay(game, **options)) for game in range(games))


def test_every_moment_effect_key_question_and_luck_has_words():
    assert list(words.MOMENT_WORDS) == list(MOMENTS)
    assert list(words.EFFECT_WORDS) == list(EFFECTS)
    assert len({words.ability_key_text("x", key) for key in READERS}) == len(READERS)
    waits = set(range(state.DEALING)) - {state.OVER}
    assert {*story._QUESTIONS, *story._LUCK} == waits


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_two_abilities_have_the_same_sentence(code):
    abilities = [
        Ability("x", when, turns=2 * (when == "quiet"), uses=uses, **{effect: size}, **owned)
        for effect, form in EFFECTS.items()
        for size in {"lives": (-2, -1, 1), "steps": (-1, 1), "rethrow": [1], "shield": [1]}.get(
            effect, (1, 2)
        )
        for when in form.moments
        for owned in ({} if each == "game" else {each: "imp"} for each in MOMENTS[when])
        for uses in (None, 0, 1, 2)
    ]
    abilities += [replace(each, on="all") for each in abilities if each.lives]
    with speaking(code):
        said = {words.ability_phrase(each) for each in abilities}
    assert len(said) == len(abilities)
    assert all(text[0].isupper() and not re.search("[{}]", text) for text in said)


def test_the_examples_read_plainly():
    box = variant_for(EVERYTHING).applied(standard_box(), ("keelin", "wilko"))
    said = words.ability_sentences(box.abilities)
    assert said["ambush"] == "When a hero draws the ambush card, every hero loses one life."
    assert said["club"] == (
        "After a hero has lost a life for a miss against a monster of the kind troll, "
        "that hero loses one life more."
    )
    with speaking("nl"):
        assert words.ability_sentences(box.abilities)["mist"] == (
            "Als Vladimir tegen een monster vecht en de worp geen krachtkaartje weghaalt, "
            "kost het gevecht geen leven, maar alleen de eerste twee keer in een spel."
        )


def test_a_cards_other_ability_settles_when_it_is_played():
    both = [Ability("a", "played", "c", lives=1), Ability("b", "played", "c", shield=True)]
    assert "after a throw" in words.ability_sentences(both)["a"]


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_ability_that_fires_is_told(code):
    seen = set()
    for game in range(3):
        replay = nwsim.replay(game, players=4, policy="random", variant=EVERYTHING)
        seen |= {event["type"] for event in replay.events}
        with speaking(code):
            text = story.story_text(replay)
        fired = sum(event["type"] == "ability" for event in replay.events)
        assert len(re.findall("By the ability|Door de vaardigheid", text)) == fired
        assert "second_arrow" not in text
    assert {"ability", "burn", "rethrow", "gain_life"} <= seen


def test_a_walk_that_an_ability_cuts_to_nothing_is_not_called_shut_in():
    text = told({"abilities.mud": {"when": "roll", "steps": -9}, "rules.draw_on": [1, 2, 3]})
    assert "the walk is nine steps shorter" in text
    assert "shut in" not in text


def test_the_dice_and_the_card_each_get_their_own_tokens():
    lucky = {"card": "lucky", "when": "played", "rethrow": True, "strike": 1}
    text = told({"abilities.lucky": lucky, "cards.lucky": 60}, games=4)
    assert re.search(r"now throws [^:]*\.\n  The dice take .*\n  The card takes \w+;", text)
    assert not re.search(r"now throws .*no die matches\.\n  The dice take", text)


def test_names_stay_text_on_the_page():
    dice = standard_box()["heroes.wilko.dice"]
    settings = {
        **{"heroes": {ODD: {"dice": dice}}, "monsters": {"kinds": {ODD: 13}}, "cards": {ODD: 20}},
        "abilities": {ODD: {"card": ODD, "when": "played", "lives": 1}},
    }
    replay = nwsim.replay(0, players=4, policy="random", set=settings)
    assert f"draws the {ODD} card" in repr(replay)
    page = replay_page(replay)
    assert "<b>$" not in page
    assert "\\u003cb\\u003e$" not in page.partition('"markup"')[2]
    assert "&lt;b&gt;$x^{0}$[red]&amp;" in page


def test_every_pawn_has_its_own_colour_and_mark():
    for party in (("keelin", "vladimir", "wilko", "kira"), ("a", "b", "ab", "d")):
        colours, marks = zip(*pawns_of(party).values(), strict=True)
        assert len(set(colours)) == len(set(marks)) == 4


@pytest.mark.slow
def test_every_choice_and_pause_in_a_game_with_abilities_has_words():
    aimed = {"card": "salve", "when": "played", "lives": 1}
    settings = {"abilities.salve": aimed, "cards": {"salve": 9, "joker": 9, "charm": 9}}
    settings["abilities.nightfall.turns"] = 3
    said = set()
    for game in range(2):
        replay = nwsim.replay(game, players=4, policy="random", variant=EVERYTHING, set=settings)
        for position, move in replay._steps():
            said.add(story._what_is_next(position))
            if position.is_question:
                said.add(worded(position, [move]).text)
    for pattern in (
        *("plays the salve on [A-Z]", "plays the charm, then throw again", r"^take \w+ at "),
        *("which token to take", "throws the power dice again", "goes unused", "without a fight"),
    ):
        assert any(re.search(pattern, text) for text in said), pattern
