"""The words of a house rule are the game that was played."""

import html
import random
import re
import zipfile
from itertools import combinations

import pytest
from folders import SAMPLES
from sheets import BLIND, PROOFS, proven_levels

import nwsim
from nwsim.analyses.levels.sheet import sheet_page
from nwsim.app.family import Family
from nwsim.app.folder import Folder
from nwsim.app.levels import listed_answers, sheet_of
from nwsim.box.abilities import EFFECTS
from nwsim.box.components import FACES, HEROES, POWERS
from nwsim.box.contents import lay_over, open_box, standard_box, supply_for
from nwsim.box.layers import settings_layer
from nwsim.box.schema import READERS
from nwsim.box.variants import builtin_changes, differences, variant_for
from nwsim.language import speaking
from nwsim.views.house_rules import house_rules, in_full

TWO = HEROES[:2]
PARTIES = [HEROES, *combinations(HEROES, 2)]
OWN_KEYS = ["cards.elixir", "monsters.kinds.troll", "heroes.ava.dice", "heroes.ava.extra_lives"]
ABILITY = "abilities.gift"
KEYS = [key for key in READERS if not key.startswith("board.")]


def changed(box, settings):
    return lay_over(box, settings_layer(settings))


def words(played, own=None, heroes=HEROES):
    return in_full(house_rules(played.values, (own or standard_box()).values, heroes))


@pytest.mark.parametrize(
    ("settings", "heroes", "english", "dutch"),
    [
        ({}, HEROES, "Change nothing.", "Verander niets."),
        ({"cards.skull": 1}, HEROES, "Play with only one skull, and take out", "maar één"),
        ({"cards.book": 4}, HEROES, "Add one book card. The box is one book card short", "karton"),
        ({"rules.draw_on": [1, 2, 3]}, HEROES, "lose the game if anyone rolls 1, 2 or 3", "zodra"),
        (
            {"rules.draw_on": [6]},
            HEROES,
            "whenever you roll 6, and on no other roll",
            "geen andere",
        ),
        ({"rules.lives": 2, "rules.max_lives": 2}, HEROES, "never heal above two.", "dan twee."),
        ({"rules.lives": 2}, HEROES, "two lives each, and never heal above three.", "dan drie."),
        ({"rules.lives": 5, "rules.max_lives": 5}, HEROES, "Use coins", "Gebruik muntjes"),
        ({"heroes.wilko.extra_lives": 1}, HEROES, "may also heal to that many more", "muntjes"),
        ({"heroes.wilko.extra_lives": 1}, TWO, "Change nothing.", "Verander niets."),
        ({"monsters.blanks": 3}, TWO, "not three. The box is three blank", "drie blanco"),
        ({"monsters.blanks": 2}, HEROES, "left over go back in the box unseen", "ongezien"),
        (
            {"monsters.cards": 14},
            HEROES,
            "Add one monster card. The box is one",
            "één monsterkaart",
        ),
        (
            {"monsters.cards": 11, "monsters.blanks": 2},
            TWO,
            "pick two monsters that will run away. Write down which monsters will run away. "
            "Shuffle and lay out the cards as usual, with any blank cards too. You must still walk "
            "to such a monster and turn it up. There is no fight: it counts as defeated and leaves "
            "the board with its tokens",
            "Kies vooraf twee monsters",
        ),
        ({"rules.step_die": [1, 1, 2]}, TWO, "a die that shows 1, 1 and 2. For a die", "stickers"),
        (
            {"heroes.keelin.dice": [["book", "blank"]]},
            TWO,
            "a die with book, blank",
            "boek, blanco",
        ),
    ],
)
def test_rules_in_words(settings, heroes, english, dutch):
    played = changed(standard_box(), settings)
    assert english in words(played, heroes=heroes)
    with speaking("nl"):
        assert dutch in words(played, heroes=heroes)


def test_lifting_a_rule_of_the_box_is_said():
    own = changed(standard_box(), {"rules.duds": ["bandage"], "rules.revive_after": 2})
    said = words(changed(standard_box(), {"rules.duds": ["skull"]}), own)
    assert said.startswith(
        "Skulls do nothing: put them away as they are drawn; bandages count again: no longer put "
        "them away; a dead hero no longer comes back without a bandage."
    )


def test_an_expansion_is_said_with_what_it_needs():
    night = {"when": "quiet", "turns": 3, "burn": 1}
    played = changed(standard_box(), {"abilities.night_falls": night, "monsters.kinds.troll": 2})
    said = words(played)
    assert said.startswith(
        "Make two monster cards of the kind troll; new ability night falls: each time that a turn "
        "begins after three turns without a fight, one card leaves the pile unused."
    )
    assert all(text in said for text in ("sticker", "Keep count with coins", "empty, you lose"))
    assert words(standard_box(), played).startswith(
        "Monsters of the kind troll count as plain ones; play without the ability night falls."
    )


def test_a_difference_without_words_is_an_error():
    values = standard_box().values
    with pytest.raises(NotImplementedError, match="gravity"):
        house_rules({**values, "rules.gravity": 1}, values)


def any_value(key, chance):
    """A new key with a new sort of value needs a line here."""
    if key == ABILITY:
        return any_ability(chance)
    name = key.rpartition(".")[2]
    usual = standard_box().values.get(key, () if name == "dice" else 2)
    if isinstance(usual, bool):
        return chance.random() < 0.5
    if isinstance(usual, int):
        return max(usual + chance.randint(-4, 4), 0)
    return {
        "step_die": chance.choices(range(7), k=chance.randint(2, 8)),
        "draw_on": chance.sample(range(1, 7), chance.randint(0, 3)),
        "duds": chance.sample(standard_box().cards, chance.randint(0, 3)),
        "power": chance.choice(POWERS),
        "dice": [chance.choices(FACES, k=3) for _ in range(chance.randint(1, 3))],
    }[name]


def any_ability(chance):
    """With every key, so that it takes the whole place of one that it is laid over."""
    when = chance.choice(["roll", "reveal", "miss", "wound", "defeat", "quiet"])
    fitting = [name for name, effect in EFFECTS.items() if when in effect.moments]
    ability = {**dict.fromkeys(EFFECTS, 0), "rethrow": False, "shield": False}
    for name in chance.sample(fitting, 2):
        ability[name] = isinstance(ability[name], bool) or chance.randint(1, 2)
    ability["on"] = chance.choice(["hero", "all"]) if ability["lives"] else "hero"
    ability |= {"turns": chance.randint(1, 3)} if when == "quiet" else {}
    return ability | {"when": when, "uses": chance.randint(0, 3)}


def expansion(chance):
    elixir = {"abilities.elixir": {"card": "elixir", "when": "played", "lives": 1}}
    return elixir | {key: any_value(key, chance) for key in (*OWN_KEYS, ABILITY)}


def any_board(chance):
    """There are few of them, so that two may differ in just one thing."""
    locations, junctions = chance.choice([("abj", ""), ("ab", "j")])
    roads = [["s", "a", chance.randint(0, 1)], ["a", "j", 1], ["j", f"x.{chance.choice('nw')}", 1]]
    return {
        "board.start": chance.choice("st"),
        "board.locations": list(locations),
        "board.junctions": list(junctions),
        "board.roads": [*roads, ["x.e", "b", 2]],
        "board.crossroads.x": ["e", chance.choice("nw")],
    }


def any_change(chance, most):
    keys = chance.sample(KEYS, chance.randint(1, most))
    board = any_board(chance) if chance.random() < 0.2 else {}
    return {key: any_value(key, chance) for key in keys} | board


def game_of(box, heroes):
    """All that the games of these heroes and their minutes go by."""
    in_supply = r"(cards|tokens)\..*|monsters\.(cards|blanks.*)|heroes\.\w+\.power"
    absent = "|".join(rf"heroes\.{hero}\..*" for hero in HEROES if hero not in heroes)
    idle = f"{in_supply}|{absent}|board.positions.*"
    rest = {key: value for key, value in box.values.items() if not re.fullmatch(idle, key)}
    rest = {key: value for key, value in rest.items() if value != 0 or key.endswith("uses")}
    if rest.get(f"{ABILITY}.when") != "quiet":
        rest.pop(f"{ABILITY}.turns", None)
    rest |= {"rules.draw_on": set(box["rules.draw_on"])}
    return supply_for(box, heroes), {"board.junctions": ()} | rest


def lacks_pieces(played, own, heroes):
    """Worked out from what lies on the table. A spare monster can serve as a blank."""
    needed = supply_for(played, heroes)
    blanks = supply_for(own, TWO).blanks
    spare_monsters = own["monsters.cards"] - needed.monsters

    def most_lives(box, hero):
        return box["rules.max_lives"] + box.values.get(f"heroes.{hero}.extra_lives", 0)

    def counts(box):
        return any(each.uses or each.turns > 1 for each in box.abilities)

    def dice(box):
        own_dice = [
            (hero, die) for hero in heroes for die in box.values.get(f"heroes.{hero}.dice", ())
        ]
        return [(whose, sorted(die)) for whose, die in [*own_dice, ("", box["rules.step_die"])]]

    def board(box):
        return {k: v for k, v in game_of(box, heroes)[1].items() if k.startswith("board.")}

    return (
        any(
            n > own.values.get(f"cards.{c}", 0)
            for c, n in zip(played.cards, needed.cards, strict=True)
        )
        or played.values.get("monsters.kinds.troll", 0) > own.values.get("monsters.kinds.troll", 0)
        or counts(played) > counts(own)
        or any(n > own[f"tokens.{power}"] for power, n in zip(POWERS, needed.tokens, strict=True))
        or spare_monsters < 0
        or needed.blanks > blanks + spare_monsters
        or any(most_lives(played, hero) > most_lives(own, hero) for hero in heroes)
        or any(dice(played).count(die) > dice(own).count(die) for die in dice(played))
        or board(played) != board(own)
    )


@pytest.mark.parametrize("code", ["en", pytest.param("nl", marks=pytest.mark.slow)])
def test_the_words_tell_any_game_from_any_other(code):
    """For random boxes, variants and changes. Each key in turn is the one that differs."""
    chance, told_apart = random.Random(code), set()
    for key in [*KEYS, *OWN_KEYS, ABILITY, "board"] * 8:
        own, heroes = changed(standard_box(), any_change(chance, 6)), chance.choice(PARTIES)
        variant = variant_for(chance.choice(list(builtin_changes())))
        played = changed(variant.applied(own, heroes), any_change(chance, 5))
        if key in (*OWN_KEYS, ABILITY) or chance.random() < 0.1:
            own = changed(own, expansion(chance)) if chance.random() < 0.5 else own
            played, heroes = changed(played, expansion(chance)), (*heroes, "ava")
            played = changed(
                played,
                {
                    k: v
                    for k, v in own.values.items()
                    if k not in played.values and k.startswith(ABILITY)
                },
            )
        if key == "board":
            played = changed(played, any_board(chance))
        other = changed(
            played, any_board(chance) if key == "board" else {key: any_value(key, chance)}
        )
        with speaking(code):
            rules = house_rules(played.values, own.values, heroes)
            said = in_full(rules)
            if game_of(other, heroes) != game_of(played, heroes):
                assert words(other, own, heroes) != said, key
                told_apart.add(key)
        assert not re.search(r"[{}_]|\w\.\w", said)
        assert any(rule.stand_in for rule in rules) == lacks_pieces(played, own, heroes), said
        by_the_rules = changed(own, {k: v for rule in rules for k, v in rule.settings.items()})
        by_the_set = changed(own, differences(played.values, own.values))
        assert game_of(by_the_rules, heroes) == game_of(played, heroes)
        assert game_of(by_the_set, heroes) == game_of(played, heroes)
    assert len(told_apart) > 0.9 * len(KEYS)
    assert told_apart >= {*OWN_KEYS, ABILITY}


@pytest.mark.parametrize("name", builtin_changes())
def test_a_built_in_variant_names_its_stand_ins(name):
    own, description = standard_box(), builtin_changes()[name].description
    played = [(variant_for(name).applied(own, heroes), heroes) for heroes in (TWO, HEROES)]
    said = " ".join(words(box, heroes=heroes) for box, heroes in played)
    for stand_in in ("coins", "cardboard"):
        assert (stand_in in description) == (stand_in in said)


def text_of(page):
    body = re.sub(r"<[^>]*>", " ", page.partition("<body>")[2])
    return " ".join(html.unescape(body).split())


@pytest.mark.parametrize("name", PROOFS)
def test_the_sheet_is_still_the_one_that_the_variants_were_written_from(name):
    printed = (BLIND / name / "sheet.txt").read_text(encoding="utf-8")
    assert text_of(sheet_page(proven_levels(name))) == " ".join(printed.split())


def variants_from_the_sheet(name):
    for level in proven_levels(name).levels:
        yield level, BLIND / name / "variants" / f"{level.name}-{level.players}.toml"


@pytest.mark.parametrize("name", PROOFS)
def test_variants_written_from_the_sheet_are_the_games_that_were_played(name):
    own = open_box(PROOFS[name].get("box"))
    for level, file in variants_from_the_sheet(name):
        heroes = level.results[0].heroes
        written = variant_for(file).applied(own, heroes)
        assert game_of(written, heroes) == game_of(changed(own, level.set), heroes)


@pytest.mark.long
@pytest.mark.parametrize("name", PROOFS)
def test_variants_written_from_the_sheet_win_as_often_as_stated(name):
    for level, file in variants_from_the_sheet(name):
        stated, options = level.results[0], dict(PROOFS[name])
        box = variant_for(file).applied(open_box(options.pop("box", None)), stated.heroes)
        if "seat" in options:
            options["seat"] = {h: own for h, own in options["seat"].items() if h in stated.heroes}
        played = nwsim.simulate(box=box, players=level.players, games=stated.games, **options)
        assert stated.ci_low <= played.summary.win_rate[0] <= stated.ci_high


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    """Answers from before they knew the owner's box."""
    folder = tmp_path_factory.mktemp("older")
    with zipfile.ZipFile(SAMPLES / "older-house-rules.zip") as samples:
        samples.extractall(folder)
    return folder


def test_an_older_answer_of_the_app_shows_a_corrected_sheet(older):
    file = older / "app/levels/levels-1/levels.json"
    text = file.read_text()  # with a life more, which its box's counter has room for
    file.write_text(text.replace('"rules.revive_after": 5', '"rules.lives": 4'))
    sheet = text_of(sheet_of(Folder(older / "app"), "levels-1"))
    assert "Start with four lives each, and never heal above five. 2 players: Keelin and W" in sheet
    assert "leaves the board with its tokens" in sheet
    (listed,) = listed_answers(Folder(older / "app"), Family())
    assert listed.levels[2].minutes == 53
    assert "pick seven monsters that will run away" in listed.levels[0].rules[0][0]
    assert "leaves the board with its tokens" in listed.explanations[0][0]


@pytest.mark.parametrize(
    ("study", "missing_before"),
    [
        ("levels_on_a_variant", "library – a: 1; a – b: 1"),
        ("levels_on_a_variant", "start with two lives each, and never heal above two"),
        ("balance_on_duds", "bandages count again"),
        ("balance_on_a_variant", "With two players: shuffle in six blank monster cards"),
    ],
)
def test_an_older_study_says_all_that_was_played(older, study, missing_before):
    assert missing_before in " ".join(nwsim.load(older / study)._answer.findings())
