"""The app's server, over HTTP."""

import io
import json
import random
import socket
import tomllib
from functools import partial

import pytest
from folders import SAMPLES
from loopback import wait_until
from PIL import Image
from referee import judge
from serving import App, ThreadedApp
from test_ability_positions import ALL, QUIET, random_table

import nwsim
from nwsim.app.jobs import Jobs
from nwsim.box.components import HEROES, READINGS

PEOPLE = dict.fromkeys(HEROES, "person")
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


def save(app, name, given, version="", status=200, **more):
    body = {"version": version, "given": given, "assumed": [], **more}
    return app.call("PUT", f"boxes/{name}", body, status)


def record_of(app, game):
    return app.folder / "games" / f"{game['name']}.json"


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


@pytest.mark.slow
def test_a_part_of_the_warm_up_is_ready_before_the_next_is_compiled(tmp_path):
    jobs, gate = Jobs(tmp_path), tmp_path / "gate"
    jobs.warm_up({"first": tmp_path.exists, "second": partial(wait_until, gate.exists)})
    (job,) = jobs.listed()
    wait_until(lambda: "first" not in job.unready)
    assert (job.state, job.unready) == ("running", ["second"])
    gate.touch()
    wait_until(lambda: job.state != "running")
    assert (job.state, job.unready) == ("done", [])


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


def test_a_saved_box_is_an_ordinary_one_that_assumes_only_the_rest(app):
    saved = save(app, "ours", {"cards.skull": 1})
    box = nwsim.open_box(app.folder / "ours.toml")
    assert box["cards.skull"] == 1
    assert "cards.skull" not in box.assumed
    assert "cards.vega" in box.assumed
    plain, ours = (app.call("GET", f"boxes/{name}/figures")[0] for name in ("-", "ours"))
    assert int(ours["win_rate"][:-1]) > int(plain["win_rate"][:-1])
    save(app, "ours", {"cards.skull": 2}, saved["version"])
    save(app, "ours", {"cards.skull": 3}, saved["version"], 409)
    save(app, "ours", {"cards.skull": 3}, "", 409)
    assert nwsim.open_box(app.folder / "ours.toml")["cards.skull"] == 2


def test_a_box_that_anyone_has_typed_in_is_replaced_only_when_asked(app):
    save(app, "typed", {"cards.skull": 1})
    path = app.folder / "typed.toml"
    path.write_text(text := path.read_text() + "# counted twice\n")
    version = app.call("GET", "boxes/typed")["version"]
    save(app, "typed", {}, version, 428)
    assert path.read_text() == text
    assert not save(app, "typed", {}, version, overwrite=True)["by_hand"]


def test_saving_keeps_the_name_that_a_box_gives_itself(app):
    (app.folder / "named.toml").write_text('name = "Grandma\'s"\n')
    version = app.call("GET", "boxes/named")["version"]
    save(app, "named", {"cards.skull": 1}, version, overwrite=True)
    assert nwsim.open_box(app.folder / "named.toml").name == "Grandma's"


def test_a_box_is_listed_under_any_name_that_it_can_be_saved_under(app):
    save(app, "no\u00a0break", {})
    assert "no\u00a0break" in app.call("GET", "folder")["boxes"]


def test_a_file_from_elsewhere_is_copied_whole_and_never_over_another(app):
    content = "[cards]\r\ndoodshoofd = 2  # één kwijt\r\n".encode("utf-16")
    first, second = (app.http.put("/api/boxes/gift", content=content).json() for _ in range(2))
    assert (first["name"], second["name"], second["values"]["cards.skull"]) == ("gift", "gift-1", 2)
    assert (app.folder / "gift.toml").read_bytes() == content
    assert app.http.put("/api/boxes/bad", content=b"[cards").status_code == 400
    assert not (app.folder / "bad.toml").exists()


def test_a_problem_says_where_it_is(app):
    board = {
        "board.start": "home",
        "board.locations": ["a", "b"],
        "board.roads": [["home", "a", 1]],
    }
    (problem,) = (each for each in save(app, "half", board)["remarks"] if each["is_error"])
    assert "b" in problem["places"]
    assert "half" in app.call("POST", "games", {"seats": PEOPLE, "box": "half"}, 400)["error"]


def test_photos_are_checked_and_made_small(app):
    Image.new("RGB", (4000, 3000)).save(photo := io.BytesIO(), "PNG")
    assert app.http.put("/api/boxes/p/photo", content=photo.getvalue()).status_code == 200
    assert Image.open(io.BytesIO(app.http.get("/api/boxes/p/photo").content)).size == (2000, 1500)
    for bad in (b"<svg onload='x'/>", photo.getvalue()[:200]):
        assert "not a JPEG" in app.http.put("/api/boxes/p/photo", content=bad).json()["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_other_sites_are_refused(app, headers):
    assert app.http.get("/api/folder", headers=headers).status_code == 403
    assert app.http.post("/api/games", json={"seats": PEOPLE}, headers=headers).status_code == 403


def test_nothing_outside_the_folder_is_read_or_written(app):
    (outside := app.folder.parent / "secret.toml").write_text("[cards]\nskull = 9\n")
    (app.folder / "link.toml").symlink_to(outside)
    for name in ("link", "..%5Csecret", "..%2Fsecret", ".hidden", "a%00b"):
        assert app.http.get(f"/api/boxes/{name}").status_code in (400, 404)
        assert app.http.put(f"/api/boxes/{name}", content=b"").status_code in (400, 404)
    app.call("POST", "games", {"seats": PEOPLE, "box": "../secret"}, 400)
    assert "link" not in app.call("GET", "folder")["boxes"]
    assert outside.read_text() == "[cards]\nskull = 9\n"


def test_a_seat_is_never_a_file(app):
    (app.folder / "idea.py").write_text("open(__file__ + '.ran', 'w')")
    app.call("POST", "games", {"seats": PEOPLE | {"wilko": "idea.py"}}, 400)
    path = record_of(app, game := app.begin(PEOPLE))
    path.write_text(path.read_text().replace('"wilko": "person"', '"wilko": "idea.py"'))
    assert "damaged" in app.call("GET", f"games/{game['name']}", status=400)["error"]
    assert not (app.folder / "idea.py.ran").exists()


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff", b"[" * 50_000, b'{"seats": {}}'], ids=len
)
def test_a_bad_request_gets_a_message(app, body):
    for path in ("games", "jobs", "games/game-1"):
        assert "not valid" in app.http.post(f"/api/{path}", content=body).json()["error"]


def test_a_request_over_the_limit_is_refused(app):
    response = app.http.post("/api/games?lang=nl", content=b" " * 1_000_001)
    assert response.status_code == 413
    assert "meer dan" in response.json()["error"]


def test_a_port_in_use_gets_a_message(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        done = command("app", tmp_path, "--no-browser", "--port", other.getsockname()[1])
    assert done.returncode == 2
    assert "it is in use" in done.stderr


def test_a_cancelled_search_stops_and_leaves_no_answer(app):
    wish = {"kind": "levels", "skills": {"keelin": 0.5, "wilko": 0.2}, "minutes": 30}
    job = app.call("POST", "jobs", wish)
    assert app.call("POST", "jobs", wish)["number"] == job["number"]
    assert app.call("DELETE", f"jobs/{job['number']}")["state"] == "cancelled"
    assert app.call("GET", "folder")["answers"] == []


@pytest.mark.long
def test_the_skill_is_fitted_to_the_games_of_people_alone(app):
    app.play_out(app.begin(PEOPLE, seed=5), random.Random(5))
    own = [game for game in app.call("GET", "folder")["games"] if game["shows_skill"]]
    paths = [record_of(app, game) for game in own]
    assert all(set(json.loads(p.read_text())["app"]["seats"].values()) == {"person"} for p in paths)
    job = app.finished(app.call("POST", "jobs", {"kind": "fit"}))
    assert job["result"]["skill"] == nwsim.fit(*paths).as_json()["skill"]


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
