"""`Position` as a value, and its file."""

import copy
import math
import pickle
import random
from collections import Counter

import pytest
from boards import hostile_file
from folders import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import boxes

import nwsim
from nwsim import InputError, Position
from nwsim.policy import (
    BOOK,
    DEFER,
    FIGHT,
    PASS,
    ROLL,
    SKULL,
    VEGA,
    Memory,
    ask,
    built_in,
    hit_chance,
    imagine,
    legal_actions,
    try_out,
)

TYPED = """\
format = 1
turn = "keelin"
pile = 12

[heroes.keelin]
at = "church"
lives = 2
cards = ["vega", "book"]

[heroes.wilko]
at = "library"
lives = 0

[monsters]
church = ["book", "torch"]
mill = []

[crossroads]
nw = ["n", "w"]
"""
IN_DUTCH = """\
Beurt = Keelin
stapel = 12
[Helden.Keelin]
op = Church
levens = 2
kanskaarten = Vega, boek
[helden.wilko]
op = “bibliotheek”
levens = 0
[monsters]
church = [boek, fakkel]
MILL = []
[kruispunten]
NW = [boven, links]
"""


@pytest.fixture
def load(tmp_path):
    def load_text(text, **options):
        (tmp_path / "table.toml").write_text(text, encoding="utf-8")
        return Position.load(tmp_path / "table.toml", **options)

    return load_text


def walked(position, rng, most=400):
    while not position.outcome and most:
        yield position
        moves, odds = zip(*position.chances() or [(a, 1) for a in position.actions()], strict=True)
        position, most = position.after(rng.choices(moves, odds)[0]), most - 1
    yield position


def test_a_position_has_actions_or_chances_or_an_outcome():
    for position in walked(Position.start(), random.Random(0), 5000):
        kinds = position.actions(), position.chances(), position.outcome
        assert sum(map(bool, kinds)) == 1
        assert not position.chances() or math.isclose(sum(p for _, p in position.chances()), 1)
    assert position.outcome


def test_chances_are_those_of_the_box(load):
    assert dict(Position.start().chances())[SKULL] == 4 / 44
    rolling = Position.start(set={"rules.opening_cards": 0, "rules.step_die": [1, 1, 2]})
    while not rolling.chances():
        rolling = rolling.after(PASS)
    assert {str(m): p for m, p in rolling.chances()} == {"rolled 1": 2 / 3, "rolled 2": 1 / 3}
    throws = {str(move): p for move, p in load(TYPED).after(FIGHT).chances()}
    assert (len(throws), throws["threw feather, book"]) == (15, 4 / 36)


def test_a_position_is_a_value(load):
    position = load(TYPED)
    before, later = repr(position), position.after("roll").after("rolled 4")
    assert repr(position) == before
    assert len({position, load(TYPED), later, position.after(ROLL).after(3)}) == 2
    assert position != load(TYPED, set={"cards.skull": 1})
    for twin in (copy.deepcopy(later), pickle.loads(pickle.dumps(later))):
        assert (twin, repr(twin), twin.actions()) == (later, repr(later), later.actions())
    assert position._repr_png_().startswith(b"\x89PNG")


def test_two_orders_of_the_same_moves_meet(load):
    fight = load(TYPED).after(FIGHT)
    assert fight.after("threw feather, potion") == fight.after("threw sword, feather")


@pytest.mark.parametrize("move", [PASS, 7, "walk", "rolled 3", None, True, 2.5])
def test_an_impossible_move_names_the_possible_ones(load, move):
    with pytest.raises(InputError, match=r"not possible here. Possible: 'roll', 'fight', 'jump to"):
        load(TYPED).after(move)


def test_words_may_skip_a_pass_but_not_into_the_next_turn():
    position = Position.load(ROOT / "experiments/positions/last_life.toml")
    assert FIGHT not in position.actions()
    assert position.after("fight") == position.after("pass").after("fight")
    missed = position.after("fight").after("threw fang, fang")
    with pytest.raises(InputError, match="not possible here"):
        missed.after("roll")


def test_a_long_list_of_possible_moves_shows_every_kind():
    position = Position.load(ROOT / "experiments/positions/last_life.toml")
    with pytest.raises(InputError, match=r"Possible: (?=.*'roll')(?=.*'fight')(?=.*'send keelin)"):
        position.after("vecht")


def test_moves_that_belong_before_the_dice_get_a_hint(load):
    with pytest.raises(InputError, match="The moves come after the dice"):
        load("rolled = 4\nmoves = ['fight']\n" + TYPED)


def test_a_reset_refuses_a_position_of_another_box(load):
    games = nwsim.VectorGames(2, heroes="keelin,wilko", set="cards.skull=0")
    with pytest.raises(InputError, match="another box"):
        games.reset(start=load(TYPED))


def test_a_setting_of_the_set_up_gets_a_notice_at_a_position(load, command, tmp_path):
    load(TYPED).save(file := tmp_path / "saved.toml")
    done = command("sweep", "--from", file, "--vary", "rules.lives=1,2", "--games", 1)
    assert "rules.lives changes nothing here" in done.stderr


def test_dice_show_only_their_own_faces(load):
    with pytest.raises(InputError, match="not possible here"):
        load(TYPED).after(FIGHT).after("threw fang, book")


@pytest.mark.slow
@settings(max_examples=15)
@given(boxes(), st.integers(0, 99))
def test_any_position_survives_its_file(tmp_path_factory, box_and_heroes, seed):
    box, heroes = box_and_heroes
    path = tmp_path_factory.mktemp("saved") / "table.toml"
    for position in list(walked(Position.start(box=box, heroes=heroes), random.Random(seed), 90))[
        ::10
    ]:
        position.save(path)
        assert Position.load(path) == position


def test_what_is_unknown_and_odd_names_survive_the_file_too(load, tmp_path):
    for first in (load(TYPED), Position.start(box=hostile_file(tmp_path))):
        for position in list(walked(first, random.Random(1), 120))[::5]:
            position.save(tmp_path / "saved.toml")
            assert Position.load(tmp_path / "saved.toml") == position


def test_saving_leaves_a_typed_or_edited_file_alone(load, tmp_path):
    with pytest.raises(InputError, match="not a position from nwsim"):
        load(TYPED).save(tmp_path / "table.toml")
    load(TYPED).save(saved := tmp_path / "saved.toml")
    saved.write_text(edited := saved.read_text().replace("lives = 2", "lives = 1"))
    with pytest.raises(InputError, match="was changed after nwsim wrote it"):
        load(TYPED).save(saved)
    assert (saved.read_text(), Position.load(saved).game.lives[0]) == (edited, 1)


MORE_BOOKS = {"set": "cards.book+=9"}


@pytest.fixture
def saved(load, tmp_path):
    load(TYPED, **MORE_BOOKS).save(tmp_path / "saved.toml")
    return tmp_path / "saved.toml"


def test_a_saved_position_is_played_on_its_own_box(load, saved, tmp_path):
    def turns(start, **options):
        return nwsim.simulate(
            start=start, policy="casual", games=50, **options
        ).games.turns.tolist()

    typed = tmp_path / "table.toml"
    assert turns(saved) == turns(typed, **MORE_BOOKS) != turns(typed)
    assert Position.load(saved) == load(TYPED, **MORE_BOOKS)
    assert nwsim.replay(start=saved).events == nwsim.replay(start=typed, **MORE_BOOKS).events
    assert nwsim.VectorGames(1, start=saved)._setup.box["cards.book"] == 12
    assert nwsim.advise(saved, games=5)._answer.stored_box.values["cards.book"] == 12
    with pytest.raises(InputError, match="another box"):
        nwsim.VectorGames(1, heroes="keelin,wilko").reset(start=saved)


def test_options_change_a_saved_box_unless_they_spell_it_out(load, saved, tmp_path):
    assert Position.load(saved, set="cards.book+=1") == load(TYPED, set="cards.book=13")
    assert Position.load(saved, **MORE_BOOKS) == Position.load(saved)
    assert Position.load(saved, variant="easy") == load(TYPED, variant="easy", **MORE_BOOKS)
    (box := tmp_path / "ours.toml").write_text("cards.skull = 1")
    with pytest.warns(UserWarning, match="saved for the box 'standard with cards.book=12', but"):
        assert Position.load(saved, box=box) == load(TYPED, box=box)


def test_a_position_from_a_replay_is_named_for_what_was_played(tmp_path):
    nwsim.replay(players=2, variant="easy").position(3).save(saved := tmp_path / "saved.toml")
    assert nwsim.simulate(start=saved, games=1).summary.variant.tolist() == ["easy"]


def test_a_saved_box_that_lacks_a_key_is_refused(load, saved):
    with pytest.raises(InputError, match=r"table.toml: damaged: its box lacks cards.book"):
        load(saved.read_text().replace('"cards.book" = 12', ""))


@pytest.mark.parametrize("words", ["It is for the box", "Ze hoort bij de doos"])
def test_an_older_saved_position_is_refused_without_the_box_that_it_names(load, words):
    text = f"# {words} 'easy with cards.book=12'. Give that box when you load it.\n{TYPED}"
    for options in ({}, {"variant": "easy"}, MORE_BOOKS, {"variant": "hard", **MORE_BOOKS}):
        with pytest.raises(InputError, match=r"saved for the box 'easy with cards.book=12'"):
            load(text, **options)
    assert load(text, variant="easy", **MORE_BOOKS) == load(TYPED, variant="easy", **MORE_BOOKS)


def test_a_file_gets_the_slack_and_the_dutch_of_a_box(load):
    assert load(IN_DUTCH) == load(TYPED)


def test_a_turn_can_be_under_way(load):
    position = load(TYPED)
    assert load("rolled = 4\n" + TYPED) == position.after(ROLL).after("rolled 4")
    missed = position.after(FIGHT).after("threw sword, potion")
    assert load("thrown = ['sword', 'potion']\n" + TYPED) == missed
    assert load("stapsteen = 3\nkrachtstenen = zwaard, toverdrank\n" + TYPED) == missed


def test_a_plain_space_counts_from_either_end(load):
    one, other = (
        TYPED.replace('"library"', at) for at in ("[church, north, 1]", "[north, church, 2]")
    )
    assert load(one) == load(other) != load(TYPED)


def test_what_is_left_unknown_is_drawn_from_what_the_box_allows(load):
    chances = dict(load("rolled = 1\n" + TYPED).chances())
    assert (chances[VEGA], chances[BOOK], chances[SKULL]) == (4 / 39, 2 / 39, 4 / 39)
    known = dict(load("rolled = 1\n" + TYPED + "[used]\ncards = {skull = 4}").chances())
    assert (SKULL in known, known[VEGA]) == (False, 4 / 35)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("pile = 12", "pile = {skull = 5}", 3, "5 × card skull, but the box has 4"),
        ("pile = 12", "pile = 40", 3, "at most 39 cards"),
        ('at = "library"\n', "", 10, "is nowhere"),
        ('"library"', '"libary"', 11, "Did you mean 'library'?"),
        ('"library"', '"tower"', 11, "would have been turned up"),
        ('"library"', '["church", "mill", 1]', 11, "no road leads straight"),
        ('"library"', '["church", "north", 3]', 11, "that road has 2"),
        ("lives = 2", "lives = 4", 7, "rules.max_lives is 3"),
        ("lives = 2", "livs = 2", 7, "Did you mean 'lives'?"),
        ("lives = 2", "lives = 2\nlevens = 1", 8, "is given twice"),
        ('"vega", "book"', '"skull"', 8, "never held"),
        ('"vega", "book"', '"blood"', 8, "without vladimir none is in play"),
        ('"vega", "book"', "vega, vega, vega, book, book", 8, "the hand limit is 4"),
        ('"book", "torch"', "book, book, book, book", 15, "only 3"),
        ("mill = []", "mill = [fang, fang]\ninn = [fang, fang]", 17, "4 × token fang"),
        ("mill = []", "market = []", 16, "not a location"),
        ("mill = []", "mill = []\nMill = []", 17, "given twice"),
        ("mill = []", "mill = []\nrolled = 3", 17, "belongs at the top"),
        ('["n", "w"]', '["n", "s"]', 19, "cannot lie so"),
        ('turn = "keelin"', 'turn = "vladimir"', 2, "does not play"),
        ('turn = "keelin"', "turn = 12", 2, "turn_number"),
        ('turn = "keelin"', 'turn = "keelin"\nrolled = 7', 3, "'rolled 7' is not possible"),
        ('turn = "keelin"', 'turn = "keelin"\nthrown = [fang, book]', 3, "not possible"),
        ('turn = "keelin"', 'turn = "wilko"\nthrown = [fang, book]', 3, "only a living hero"),
        ("pile = 12", "moves = [\nroll,\nfight]", 5, "'fight' is not possible"),
        ("format = 1", "format = 2", 1, "reads format 1"),
    ],
)
def test_an_impossible_position_is_refused_with_its_line(load, old, new, line, words):
    with pytest.raises(InputError, match=f"table.toml, line {line}: ") as refusal:
        load(TYPED.replace(old, new))
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"), [("", "turn: is missing"), ("[cards]\nskull=1", "is a box")]
)
def test_another_file_is_no_position(load, text, words):
    with pytest.raises(InputError, match=words):
        load(text)


def test_a_policy_chooses_the_same_each_time_and_only_at_a_question(load):
    position = load(TYPED)
    assert position.choice("novice") == FIGHT
    assert len({load(TYPED).choice("random") for _ in range(5)}) == 1
    assert position.choice("expert") in position.actions()
    with pytest.raises(InputError, match="luck falls next"):
        position.after(FIGHT).choice("skilled")


def test_a_policy_can_be_unit_tested_in_plain_python(load):
    class Nerve(Memory):
        least: float = 0.5

    def movement(game, box, memory):
        if hit_chance(game, box, game.active, game.position[game.active]) >= memory.least:
            return ask(game, box, memory, built_in("novice"))
        return DEFER

    position = load(TYPED)
    game, box, memory = position.game, position.box, position.memory(Nerve)
    assert (movement(game, box, memory), game.pile.sum()) == (FIGHT, 12)
    memory.least = 0.6
    assert movement(game, box, memory) == DEFER
    assert legal_actions(game, box, memory).tolist() == position.actions()
    hits = Counter()
    for _ in range(200):
        try_out(spare := imagine(game, memory), box, memory, FIGHT)
        hits[spare.tokens_showing < 2] += 1
    assert hits[True] == pytest.approx(200 * 20 / 36, abs=21)  # three standard errors


def test_a_replays_position_is_one_too():
    position = nwsim.replay(players=3).position(5)
    assert isinstance(position, Position)
    assert pickle.loads(pickle.dumps(position)) == position
