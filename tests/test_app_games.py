"""Games in the app, over HTTP."""

import json
import random
import tomllib

import pytest
from folders import SAMPLES
from referee import judge
from serving import PEOPLE, App, ThreadedApp, record_of, save
from test_ability_positions import ALL, QUIET, random_table

import nwsim
from nwsim.box.components import READINGS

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
    played = nwsim.open_game(record_of(app, game))
    judge(nwsim.open_box(box).values, list(game["seats"]), played.events)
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
    views = app.play_out(app.begin(seats, real_dice=real_dice), random.Random(1))
    assert all(len(view["choices"]) > 1 for view in views[:-1])
    check_by_referee(app, views[-1])


def test_a_game_with_every_reading_flipped_passes_the_referee(app):
    flipped = {f"readings.{r}": not nwsim.open_box(None)[f"readings.{r}"] for r in READINGS}
    save(app, "flipped", flipped | {"rules.revive_after": 2, "rules.draw_on": [1, 2, 3]})
    game = app.play_out(app.begin(PEOPLE, box="flipped"), random.Random(2))[-1]
    check_by_referee(app, game, app.folder / "flipped.toml")


@pytest.mark.parametrize("real_dice", [False, True])
def test_a_game_from_the_table_gives_a_record_though_much_was_unknown(app, real_dice):
    game = app.begin({"keelin": "person", "wilko": "person"}, start=TABLE, real_dice=real_dice)
    assert (game["table"]["active"], game["table"]["pile"]) == ("wilko", 9)
    assert {"Fight", "Jump with Wilko to church"} < {each["text"] for each in game["choices"]}
    last = app.play_out(game, random.Random(3))[-1]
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
    assert app.play_out(game, random.Random(0))[-1]["outcome"]


def test_a_saved_position_brings_its_box(app, tmp_path):
    nwsim.Position.start(players=2, set="rules.lives=2").save(saved := tmp_path / "saved.toml")
    game = app.begin(
        {"keelin": "person", "vladimir": "person"}, start=tomllib.loads(saved.read_text())
    )
    assert json.loads(record_of(app, game).read_text())["box"]["values"]["rules.lives"] == 2


def test_a_hint_ranks_the_choices(app):
    game = app.begin({"keelin": "person", "wilko": "person"}, start=TABLE)
    hints = app.call("GET", f"games/{game['name']}/hint")
    chances = [float(each["chance"].rstrip("%")) for each in hints]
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
    views = app.play_out(game, random.Random(seed))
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
    game = app.begin({"keelin": "person", "wilko": "person"}, box="again", start=start)
    moves = json.loads(record_of(app, choose(app, game, "Fight")).read_text())["moves"]
    throws = [move for move in moves if move.startswith("threw")]
    assert len(throws) == 9
    assert len(set(throws)) > 3
