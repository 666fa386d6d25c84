"""Abilities, new cards, kinds of monster and new heroes, as a file gives them."""

import re

import pytest
from folders import EXPANSIONS

import nwsim
from nwsim.box.checking import check_file
from nwsim.box.components import CARDS, HEROES
from nwsim.box.contents import standard_box
from nwsim.box.variants import variant_for
from nwsim.errors import InputError
from nwsim.play.setups import plan_setups

FOURTH = variant_for(EXPANSIONS / "fourth.toml").applied(standard_box(), HEROES)
DICE = 'dice = [["book", "torch"]]'


def ability(fields, name="x"):
    return f"abilities.{name} = {{ {fields} }}"


def many(count, line):
    return "\n".join(line(number) for number in range(count))


BAD = {  # the last line is at fault
    ability('when = "drawn", card = "x", steps = 1'): "does not go with the moment 'drawn'",
    ability('when = "drawn", card = "x", draw = 1'): "does not go with the moment 'drawn'",
    ability('when = "wound", rethrow = true'): "only with 'miss' or 'played'",
    ability('when = "miss", strike = 1'): "only with 'played'",
    ability('when = "played", card = "x", steps = 1, shield = true'): "cannot have both",
    ability('when = "played", card = "x", steps = 1', "a")
    + "\n"
    + ability('when = "played", card = "x", strike = 1'): "cannot have both",
    ability('when = "played", card = "x", lives = 1', "a")
    + "\n"
    + ability('when = "drawn", card = "x", lives = 1'): "either drawn or played",
    ability('when = "played", card = "verbandkist", lives = 1'): "one of the rulebook's cards",
    ability('when = "quiet", burn = 1'): "needs turns",
    ability('when = "miss", turns = 2, burn = 1'): "only with the moment 'quiet'",
    ability('when = "played", lives = 1'): "needs the name of its card",
    ability('when = "quiet", turns = 1, hero = "wilko", burn = 1'): "does not go with the moment",
    ability('when = "miss", hero = "wilko", card = "x", burn = 1'): "one owner",
    ability('when = "miss", hero = "wilco", burn = 1'): "Did you mean 'wilko'",
    ability('when = "miss", monster = "troll", burn = 1'): "no monster of the kind 'troll'",
    ability('when = "miss"'): "has no effect",
    ability("lives = 1"): "is missing",
    ability('when = "mis", lives = 1'): "Did you mean 'miss'",
    ability('when = "miss", lifes = 1'): "abilities.NAME.lives",
    ability('when = "miss", burn = 1, on = "all"'): "only with lives",
    ability('when = "miss", burn = -1'): "from 0 to 250",
    "monsters.kinds = { troll = 9, ghost = 5 }": "14 monsters have a kind",
    "cards.skul = 2": "Did you mean 'cards.skull'",
    "monsters.troll = 2": "Did you mean 'monsters.kinds.troll'",
    'cards.garlic = { count = 2, when = "played" }': "takes only a count",
    'rules.duds = ["elixir"]': "unknown card 'elixir'",
    f"heroes.keeln.{DICE}": "Did you mean 'heroes.keelin'",
    "heroes.ava.extra_lives = 1": "needs dice",
    f'heroes.ava.{DICE}\nheroes.ava.power = "book"': "no power of its own",
    f'heroes."a,b".{DICE}': "cannot hold",
    many(33, lambda n: ability('when = "miss", burn = 1', f"a{n}")): "33 abilities",
    many(9, lambda n: f"monsters.kinds.k{n} = 1"): "9 kinds of monster",
    many(13, lambda n: ability(f'when = "drawn", card = "c{n}", burn = 1', f"a{n}")): "25 kinds",
}


@pytest.mark.parametrize(("text", "message"), BAD.items(), ids=BAD.values())
def test_a_bad_ability_is_refused_with_its_line(tmp_path, text, message):
    (path := tmp_path / "box.toml").write_text(f"# Our expansion\n{text}\n")
    line = text.count("\n") + 2
    assert [each.line for each in check_file(path).problems if message in each.message] == [line]
    for option in ("box", "variant"):
        with pytest.raises(InputError, match=f"line {line}: .*{message}"):
            plan_setups(3, **{option: path})


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (ability('when = "miss", reroll = true'), ["abilities.NAME.rethrow"]),
        (ability('when = "miss", spawn = 1'), []),
        (ability('when = "miss", lives = 1, on = "everyone"'), []),
        ("cards.garlic = 3", []),
    ],
)
def test_only_a_word_that_is_near_is_suggested(tmp_path, text, meant):
    (path := tmp_path / "box.toml").write_text(text)
    (problem,) = check_file(path).problems
    assert re.findall("Did you mean '(.*?)'", problem.message) == meant


def test_the_check_of_a_variant_names_the_command_that_takes_one(command):
    done = command("box", "check", EXPANSIONS / "trolls.toml")
    assert (done.returncode, "nwsim box show --variant" in done.stderr) == (2, True)


def test_a_variant_that_is_given_wrongly_is_recognised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "idea.toml").write_text("cards.skull = 1")
    with pytest.raises(InputError, match="easy is a variant"):
        plan_setups(3, box="easy")
    with pytest.raises(InputError, match=r"Did you mean 'idea\.toml'"):
        plan_setups(3, variant="idea")


def test_a_box_at_every_limit_can_be_played():
    cards = {f"c{n}": {"card": f"c{n}", "when": "played", "draw": 1} for n in range(12)}
    kinds = {f"k{n}": {"monster": f"k{n}", "when": "reveal", "burn": 1} for n in range(8)}
    rest = {f"r{n}": {"when": "miss", "rethrow": True, "uses": 1} for n in range(12)}
    settings = {"abilities": cards | kinds | rest, "cards": dict.fromkeys(cards, 1)}
    settings["monsters.kinds"] = dict.fromkeys(kinds, 1)
    results = nwsim.simulate(players=4, box=FOURTH, set=settings, policy="random", games=200)
    assert results.games.turns.min() > 0


def test_every_value_is_a_dotted_key_in_any_spelling():
    given = ["Abilities.Night Fall.turns+=5", "abilities.night_fall.lives=-1", "cards.Herb+=2"]
    timer = {"abilities.night-fall": {"when": "quiet", "turns": 1, "burn": 2}}
    _, setup = plan_setups(3, variant=EXPANSIONS / "ambush.toml", settings=timer)
    box = setup.with_settings(given).box
    assert box.cards == (*CARDS, "ambush", "herb")
    assert (box["abilities.night_fall.turns"], box.abilities[-1].lives) == (6, -1)
    assert box["cards.herb"] == 5


def test_a_setting_for_a_variants_own_names_leaves_the_plain_box_alone():
    given = ["cards.herb=1", "abilities.herb.lives=2", "cards.skull=0"]
    plain, varied = plan_setups(3, variant=EXPANSIONS / "ambush.toml", settings=given)
    assert (plain.settings, len(varied.settings)) == ({"cards.skull": 0}, 3)


def test_a_new_hero_plays_only_when_asked_for_and_its_absence_takes_nothing_out():
    def rows(**options):
        return [(each.variant, each.heroes[-1]) for each in plan_setups(**options)]

    assert rows(box=FOURTH) == [("standard", "vladimir"), ("standard", "wilko")]
    assert rows(players=4, variant=EXPANSIONS / "fourth.toml") == [("fourth", "ava")]
    assert rows(heroes="wilko,keelin,Ava", box=FOURTH) == [("standard", "ava")]
    games = [nwsim.simulate(players=3, box=box, games=50).games.turns for box in (None, FOURTH)]
    assert games[0].equals(games[1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 4}, "needs a fourth hero"),
        ({"players": 5, "box": FOURTH}, "from 1 to 4"),
        ({"heroes": "keelin,ava"}, "unknown hero 'ava'"),
        ({"heroes": "keelin,vladimir,wilko,ava,eva", "box": FOURTH}, "at most 4 heroes"),
    ],
)
def test_heroes_that_the_box_cannot_seat_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        plan_setups(**options)


def test_a_new_hero_can_have_a_seat_and_a_variant_can_be_for_four():
    def turns(**options):
        return nwsim.simulate(
            players=4, box=FOURTH, policy="novice", games=50, **options
        ).games.turns

    assert turns(seat="ava=novice").equals(turns())
    assert not turns(seat="ava=random").equals(turns())
    assert turns(set="three_players.rules.lives=1").equals(turns())
    assert not turns(set="four_players.rules.lives=1").equals(turns())
