"""Games in the app, over HTTP."""

import json
import re
import tomllib
from functools import reduce
from random import Random

import pytest
from folders import SAMPLES
from referee import judge
from serving import PEOPLE, App, ThreadedApp, record_of, save
from test_ability_positions import ALL, QUIET, random_table

import nwsim
from nwsim.app.open_games import AppState, OpenGame
from nwsim.app.walking import is_walking
from nwsim.box.components import READINGS
from nwsim.box.contents import lay_over
from nwsim.box.layers import settings_layer
from nwsim.engine.positions import GameState
from nwsim.engine.state import TURN_TILE

PAIR = {"keelin": "person", "wilko": "person"}
HOME = {"at": "library"}
HOLDING = {
    "turn": "keelin",
    "heroes": {"keelin": HOME | {"cards": ["crossroad"]}, "vladimir": HOME, "wilko": HOME},
}
TABLE = {
    "turn": "wilko",
    "pile": 9,
    "heroes": {
        "keelin": {"at": "library", "lives": 1, "cards": ["vega", "crossroad"]},
        "wilko": {"at": "inn", "lives": 2, "cards": ["book"]},
    },
    "monsters": {"inn": ["book", "sword"], "mill": [], "farm": [], "lake": []},
}
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with ThreadedApp(tmp_path_factory.mktemp("app") / "ours") as served:
        yield served


def check_by_referee(app, game, box=None):
    """With real cards, a random press may show more of a kind than the box was guessed to have."""
    played = nwsim.open_game(record_of(app, game))
    recounted = game["correction"]["values"] if game["correction"] else {}
    judge({**nwsim.open_box(box).values, **recounted}, list(game["seats"]), played.events)
    assert played.outcome == game["outcome"]


@pytest.mark.parametrize(
    ("seats", "real_dice"),
    [
        (PEOPLE, True),
        ({"wilko": "person", "keelin": "expert"}, False),
        (PEOPLE | {"keelin": "novice"}, True),
    ],
    ids=["people", "expert", "novice"],
)
def test_whole_games_pass_the_referee_and_never_ask_what_has_one_answer(app, seats, real_dice):
    views = app.play_out(app.begin(seats, real_dice=real_dice), Random(1))
    assert all(len(view["choices"]) > 1 for view in views[:-1])
    check_by_referee(app, views[-1])


def test_a_game_with_every_reading_flipped_passes_the_referee(app):
    flipped = {f"readings.{r}": not nwsim.open_box(None)[f"readings.{r}"] for r in READINGS}
    save(app, "flipped", flipped | {"rules.revive_after": 2, "rules.draw_on": [1, 2, 3]})
    game = app.play_out(app.begin(PEOPLE, box="flipped"), Random(2))[-1]
    check_by_referee(app, game, app.folder / "flipped.toml")


@pytest.mark.parametrize("real_dice", [False, True])
def test_a_game_from_the_table_gives_a_record_though_much_was_unknown(app, real_dice):
    game = app.begin(PAIR, start=TABLE, real_dice=real_dice)
    assert (game["table"]["active"], game["table"]["pile"]) == ("wilko", 9)
    assert {"Fight", "Jump with Wilko to church"} < {each["text"] for each in game["choices"]}
    last = app.play_out(game, Random(3))[-1]
    assert nwsim.open_game(record_of(app, last)).outcome == last["outcome"]


def test_an_undo_goes_back_one_choice_and_brings_no_new_luck(app):
    first = app.begin(PEOPLE)
    second = app.move(first, first["choices"][0]["moves"])
    third = app.move(second, second["choices"][0]["moves"])
    back = app.move(third)
    assert back == second
    assert app.move(back, second["choices"][0]["moves"]) == third


def test_a_stale_an_illegal_or_a_lucky_move_changes_nothing(app):
    first = app.begin(PEOPLE)
    second = app.move(first, first["choices"][0]["moves"])
    before = record_of(app, first).read_bytes()
    assert "changed elsewhere" in app.move(first, ["pass"], 409)["error"]
    assert "not possible" in app.move(second, ["fight"], 400)["error"]
    cheat = [*second["choices"][0]["moves"], "rolled 6"]
    assert "not yours" in app.move(second, cheat, 400)["error"]
    assert record_of(app, first).read_bytes() == before


@pytest.mark.long
def test_a_killed_server_loses_no_move(tmp_path):
    with App(tmp_path) as first:
        first.wait_for("person")
        game = first.begin(PEOPLE)
        game = first.move(game, game["choices"][0]["moves"])
    with ThreadedApp(tmp_path) as second:
        assert second.call("GET", f"games/{game['name']}") | {"scenery": None} == game
    with pytest.raises(nwsim.InputError, match="not over yet"):
        nwsim.open_game(tmp_path / "games" / "game-1.json")


def test_a_stored_game_of_format_1_goes_on(app):
    (app.folder / "games").mkdir(exist_ok=True)
    for name in ("app-game-format-1", "game-format-1"):
        (app.folder / "games" / f"{name}.json").write_bytes((SAMPLES / f"{name}.json").read_bytes())
    assert app.call("GET", "games/game-format-1")["outcome"]
    game = app.call("GET", "games/app-game-format-1")
    assert game["can_undo"]
    assert app.play_out(game, Random(0))[-1]["outcome"]


def test_a_saved_position_brings_its_box(app, tmp_path):
    nwsim.Position.start(players=2, set="rules.lives=2").save(saved := tmp_path / "saved.toml")
    game = app.begin(
        {"keelin": "person", "vladimir": "person"}, start=tomllib.loads(saved.read_text())
    )
    assert json.loads(record_of(app, game).read_text())["box"]["values"]["rules.lives"] == 2


def test_a_hint_ranks_the_choices(app):
    game = app.begin(PAIR, start=TABLE | {"pile": 30})
    hints = app.call("GET", f"games/{game['name']}/hint")
    chances = [float(each["chance"].strip("<>%")) for each in hints]
    assert chances == sorted(chances, reverse=True)
    assert chances[0] > chances[-1]
    assert all(each["choice"] in game["choices"] for each in hints)


@pytest.mark.parametrize("seed", range(4))
def test_games_with_any_abilities_pass_the_referee_and_offer_no_choice_twice(app, seed):
    table = random_table(seed)
    box = nwsim.Position.start(**table)._state.kit.box
    save(app, f"mix{seed}", dict(box.values))
    seats = dict.fromkeys(table["heroes"], "person") | {table["heroes"][0]: "casual"}
    game = app.begin(seats, box=f"mix{seed}", real_dice=bool(seed % 2))
    views = app.play_out(game, Random(seed))
    for view in views[:-1]:
        texts = [(each["text"], each["holder"]) for each in view["choices"]]
        assert 1 < len(texts) == len(set(texts))
    check_by_referee(app, views[-1], app.folder / f"mix{seed}.toml")


def choose(app, game, text):
    (choice,) = (each for each in game["choices"] if each["text"] == text)
    return app.move(game, choice["moves"])


def test_a_table_with_abilities_is_asked_in_words_that_fit(app):
    save(app, "all", dict(nwsim.Position.start(set=ALL)._state.kit.box.values))
    start = tomllib.loads(QUIET.replace('"elixir"', "'charm', 'cloak'"))
    game = app.begin(
        dict.fromkeys(start["heroes"], "person"), box="all", start=start, real_dice=True
    )
    assert game["table"]["kinds"] == {"well": "troll"}
    assert {each["name"]: each["standing"] for each in game["abilities"]}["mist"] == "Uses left: 0."
    for question, answer in [
        ("leaves the pile unused", "herb"),
        ("leaves the pile unused", "vega"),
        ("It is Ava's turn", "Fight"),
        ("What did Ava throw", "feather and feather"),
        ("or Ava loses a life", "Play the charm"),
        ("Ava throws again", "blood and blood"),
        ("or Ava loses a life", "Play the cloak"),
        ("it costs no life", "Play the joker"),
        ("Which token do you take", "Take the torch at well"),
    ]:
        assert question in game["question"]
        game = choose(app, game, answer)
    assert (game["table"]["monsters"], game["table"]["pile"]) == ({"well": ["book"]}, 28)


def test_the_computers_dice_fall_anew_at_a_rethrow(app):
    again = {f"abilities.again{n}": {"when": "miss", "rethrow": True} for n in range(8)}
    save(app, "again", dict(nwsim.Position.start(set=again)._state.kit.box.values))
    start = TABLE | {"monsters": {"inn": ["feather"]}}  # which Wilko's dice cannot show
    game = app.begin(PAIR, box="again", start=start)
    moves = json.loads(record_of(app, choose(app, game, "Fight")).read_text())["moves"]
    throws = [move for move in moves if move.startswith("threw")]
    assert len(throws) == 9
    assert len(set(throws)) > 3


def searched_walks(start):
    """The ends and the halts, by trying every step."""
    hero, ends, halts, frontier = start.game.active, set(), set(), [start]
    for position in frontier:
        for move in position.actions():
            if str(move).split()[0] in ("pass", "stop", "step"):
                after = position.played(move)
                space = int(after.game.position[hero])
                if after.game.turns != start.game.turns or not is_walking(after):
                    ends.add(space)
                elif after not in frontier:
                    frontier.append(after)
                    halts |= {space} if after.game.phase == TURN_TILE else set()
    return ends, halts


@pytest.mark.parametrize("reading", ["may_wait", "turn_back", "monsters_block"])
def test_the_walks_on_offer_are_those_that_the_rules_allow(reading):
    box = lay_over(nwsim.open_box(), settings_layer({f"readings.{reading}": True}))
    opened, rng, with_halts = OpenGame.begin(box, AppState(PEOPLE, True, 0, HOLDING)), Random(0), 0
    while not opened.now.outcome and opened.now.game.turns < 16:
        choices, hero = opened.choices(), opened.now.game.active
        if is_walking(opened.now):
            reached = [(each, reduce(GameState.played, each.moves, opened.now)) for each in choices]
            ends = {after.game.position[hero] for each, after in reached if each.kind == "walk"}
            halts = {each.halt for each in choices if each.kind == "halt"}
            assert (ends, halts) == searched_walks(opened.now)
            with_halts += bool(halts)
        choice = rng.choice([each for each in choices if not each.card])
        opened = opened.after([str(move) for move in choice.moves])
    assert with_halts > 2


def test_a_halt_walks_and_turns_its_tile(app):
    game = choose(app, app.begin(PEOPLE, start=HOLDING, real_dice=True), "Rolled 6")
    text = "Walk to crossroad north-west, and there open crossroad north-west to the north and east"
    game = choose(app, game, text)
    assert (game["table"]["tiles"]["nw"], game["table"]["hands"]["keelin"]) == (["n", "e"], [])
    assert not re.search(r"\b[ns][ew]\b", " ".join(scene["text"] for scene in game["story"]))


def test_the_story_is_whole_and_keeps_the_dice_until_the_fight_is_over(app):
    start = TABLE | {"monsters": {"inn": ["book", "sword", "torch"]}}
    game = choose(app, app.begin(PAIR, start=start, real_dice=True), "Fight")
    assert game["dice"] == [["fang", "potion", "book", "torch", "sword"]] * 2
    game = choose(app, game, "sword and sword")
    fight = game["story"][-1]["fight"]
    assert game["question"].startswith("A hit!")
    assert fight["dice"] == [["sword", True], ["sword", False]]
    assert fight["tokens"] == [["book", False], ["torch", False], ["sword", True]]
    last = app.play_out(game, Random(0))[-1]
    assert last["story"][: len(game["story"])] == game["story"]
    assert sum(scene["is_heading"] for scene in last["story"]) == last["table"]["turn"]


def test_a_card_past_a_guessed_count_is_taken_and_an_undo_takes_the_recount_back(app):
    game = app.begin(PAIR, real_dice=True)
    for card in ("feather", "feather", "potion", "potion", "potion"):
        before, game = game, choose(app, game, card)
    assert [each["text"] for each in game["choices"]] == [
        each["text"] for each in before["choices"]
    ]
    more = choose(app, game, "potion")
    assert more["table"]["pile"] == game["table"]["pile"] - 1
    assert more["correction"]["values"] == {"cards.potion": 4, "cards.bandage": 7}
    assert "at least 4 × potion card" in more["correction"]["sentences"][0]
    assert app.move(more) | {"version": ""} == game | {"version": ""}
    stored = json.loads(record_of(app, game).read_text())["box"]["values"]
    assert (stored["cards.potion"], stored["cards.bandage"]) == (3, 8)


def test_a_count_that_the_rulebook_states_is_not_stretched(app):
    game = app.begin(PAIR, real_dice=True)
    for _ in range(3):
        game = choose(app, game, "feather")
    assert not {"feather", "blood"} & {each["text"] for each in game["choices"]}


@pytest.mark.parametrize(
    ("keelin", "message"),
    [
        ({"lives": 4}, "Keelin kan hoogstens 3 levens hebben."),
        ({"cards": ["feather"] * 4}, "op tafel ligt 4 × kanskaart met veer"),
        ({"cards": ["bandage"] * 5}, "Keelin: "),
        ({"at": "church", "lives": 0}, "Keelin kan daar niet staan."),
    ],
)
def test_a_position_that_cannot_be_is_refused_in_plain_words(app, keelin, message):
    asked = {"seats": PAIR, "start": TABLE | {"heroes": {"keelin": HOME | keelin, "wilko": HOME}}}
    assert app.call("POST", "games?lang=nl", asked, 400)["error"].startswith(message)


def test_a_position_is_corrected_in_place_until_it_has_been_played_on(app):
    first = app.begin(PAIR, start=TABLE, real_dice=True)
    start = app.call("GET", f"games/{first['name']}/position")
    start["heroes"]["keelin"]["cards"] = ["potion"] * 4
    second = app.begin(PAIR, start=start, real_dice=True, corrects=first["name"])
    assert (second["name"], second["correction"]["values"]["cards.potion"]) == (first["name"], 4)
    played = choose(app, second, "Fight")
    assert app.begin(PAIR, start=start, corrects=first["name"])["name"] != first["name"]
    assert app.call("GET", f"games/{first['name']}/version") == played["version"]


def test_a_guest_makes_four_and_the_seats_give_the_order(app):
    seats = {"wilko": "person", "guest": "person", "keelin": "person", "vladimir": "person"}
    last = app.play_out(app.begin(seats, guests={"guest": "wilko"}), Random(0))[-1]
    events = nwsim.open_game(record_of(app, last)).events
    assert [each["hero"] for each in events if each["type"] == "turn"][:4] == list(seats)


def test_a_hint_groups_what_is_close_gives_a_reason_and_shows_a_certain_loss_as_0(app):
    heroes = {"keelin": {"at": "inn", "lives": 1}, "wilko": HOME | {"lives": 0, "cards": ["book"]}}
    start = {"turn": "keelin", "heroes": heroes, "monsters": {"inn": ["book"]}, "pile": 0}
    start["monsters"] |= {name: [] for name in nwsim.open_box()["board.locations"] if name != "inn"}
    hints = app.call("GET", f"games/{app.begin(PAIR, start=start)['name']}/hint")
    assert (hints[0]["chance"], hints[0]["rank"]) == ("100%", 1) and hints[0]["reason"]
    start["monsters"]["inn"], heroes["wilko"]["cards"] = ["feather"], []
    start["heroes"] = {"wilko": heroes["keelin"], "keelin": heroes["wilko"]}
    game = app.begin(PAIR, start=start | {"turn": "wilko"})
    hints = app.call("GET", f"games/{game['name']}/hint")
    assert {(each["chance"], each["rank"]) for each in hints} == {("0%", 1)}
    assert hints[0]["reason"] == "No choice can still win, if expert plays on."


def test_the_hand_limit_is_explained(app):
    heroes = {"keelin": HOME | {"cards": ["vega", "book", "book", "torch"]}, "wilko": HOME}
    game = app.begin(PAIR, start={"turn": "keelin", "heroes": heroes}, real_dice=True)
    game = choose(app, choose(app, game, "Rolled 1"), "sword")
    assert game["question"] == "Keelin has 5 cards, and may hold only 4. Which one goes?"


def test_a_turn_is_tried_again_with_the_luck_that_it_had(app):
    game = choose(app, app.begin(PAIR, start=TABLE, real_dice=True), "Fight")
    last = app.play_out(choose(app, game, "fang and sword"), Random(0))[-1]
    before = record_of(app, last).read_bytes()
    again = app.call("POST", f"games/{last['name']}/retry", 1)
    assert again["heading"].endswith(f"({last['heading']}, again from turn 1)")
    assert again["table"] == last["story"][0]["table"]
    again = choose(app, again, "Fight")
    assert again["story"][1] == last["story"][1]
    app.play_out(again, Random(0))
    listed = {each["name"]: each["shows_skill"] for each in app.call("GET", "folder")["games"]}
    assert (listed[last["name"]], listed[again["name"]]) == (True, False)
    assert record_of(app, last).read_bytes() == before
    assert "no turn 999" in app.call("POST", f"games/{last['name']}/retry", 999, 400)["error"]
