"""The app's server, over HTTP."""

import io
import json
import random
import socket
from functools import partial

import pytest
from loopback import wait_until
from PIL import Image
from serving import PEOPLE, ThreadedApp, record_of, save

import nwsim
from nwsim.app.jobs import Jobs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with ThreadedApp(tmp_path_factory.mktemp("app") / "ours") as served:
        yield served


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
