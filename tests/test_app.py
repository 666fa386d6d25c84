"""The app's server, over HTTP."""

import io
import json
import random
import re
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


def picture_bytes(picture, kind="PNG", **more):
    picture.save(written := io.BytesIO(), kind, **more)
    return written.getvalue()


def uploaded(app, name, content):
    assert app.http.put(f"/api/boxes/{name}/photo", content=content).status_code == 200
    return app.http.get(f"/api/boxes/{name}/photo").content


def test_photos_are_checked_and_made_small(app):
    large = picture_bytes(Image.new("RGB", (4000, 3000)))
    assert Image.open(io.BytesIO(uploaded(app, "p", large))).size == (2000, 1500)
    for bad in (b"<svg onload='x'/>", large[:200]):
        assert "not a JPEG" in app.http.put("/api/boxes/p/photo", content=bad).json()["error"]


def test_a_photo_shows_as_it_looks_and_keeps_only_its_pixels(app):
    clear = uploaded(app, "clear", picture_bytes(Image.new("RGBA", (8, 8))))
    assert Image.open(io.BytesIO(clear)).getpixel((4, 4)) == (255, 255, 255)
    (tags := Image.Exif()).update({0x0112: 6, 0x010E: "secret"})
    more = {"exif": tags, "comment": b"secret", "xmp": b"secret"}
    kept = uploaded(app, "turned", picture_bytes(Image.new("RGB", (30, 20)), "JPEG", **more))
    assert Image.open(io.BytesIO(kept)).size == (20, 30) and b"secret" not in kept


def test_a_photo_has_a_version_can_be_put_back_and_goes_with_a_copy(app):
    red, blue = (picture_bytes(Image.new("RGB", (8, 8), each)) for each in ("red", "blue"))
    first, path = uploaded(app, "kept", red), "/api/boxes/kept/photo"
    assert app.http.put(path, content=blue).status_code == 409
    version = app.call("GET", "boxes/kept/photo-version")
    assert app.http.delete(path, params={"version": version}).json() == ""
    assert app.call("POST", "boxes/kept/photo", version) == version
    save(app, "kept 2", {}, copy_of="kept")
    assert app.http.get(path).content == app.http.get("/api/boxes/kept 2/photo").content == first


def test_a_name_that_windows_or_macos_would_confuse_is_refused(app):
    save(app, "Case", {})
    assert "already exists" in save(app, "case", {}, status=409)["error"]
    assert "Windows" in save(app, "nul", {}, status=400)["error"]
    (app.folder / "loop.toml").symlink_to("loop.toml")
    assert app.http.get("/api/boxes/loop").status_code == 404


@pytest.mark.parametrize(
    "given",
    [{"rules.max_lives": 2}, {"tokens.book": 0, "tokens.sword": 0}, {"monsters.cards": 3}],
    ids=str,
)
def test_each_problem_leads_to_a_field_and_names_no_key(app, given):
    box = save(app, next(iter(given)), given)
    problems = [each for each in box["remarks"] if each["is_error"]]
    assert problems and all({*each["fields"]} & {*box["field_names"]} for each in problems)
    assert not any(re.search(r"\w[._]\w", each["text"]) for each in box["remarks"])


def test_a_forgotten_hash_is_remarked_on(app):
    (app.folder / "hash.toml").write_text("[cards]\n# skull = 1\nvega = 5\n")
    said = " ".join(each["text"] for each in app.call("GET", "boxes/hash")["remarks"])
    assert "#" in said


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
    wish = {"kind": "levels"}
    app.call("PUT", "family", {"box": ""})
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
    assert job["result"]["skill"] == nwsim.fit(*paths, games=3000).as_json()["skill"]
