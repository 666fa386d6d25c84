"""The family and its log of real games, in the app and in `nwsim fit`."""

import csv
import datetime
import io
import json
import shutil
import zipfile

import pytest
from folders import SAMPLES
from serving import ThreadedApp, save

import nwsim
from nwsim.app.real_games import advice_on
from nwsim.games.log import Log, Player, RealGame

SLOW = {"pace.turn_seconds": 27, "pace.fight_seconds": 30}
DAY = "2026-12-24"


@pytest.fixture
def app(tmp_path):
    """On a folder as the app of an earlier release left it."""
    zipfile.ZipFile(SAMPLES / "app-folder-format-1.zip").extractall(tmp_path)
    with ThreadedApp(tmp_path) as served:
        yield served


def log(app, id, won=True, minutes=30, level=None, status=200):
    entry = {"id": id, "date": DAY, "won": won, "minutes": minutes, "level": level}
    return app.call("PUT", "log", entry, status)


@pytest.mark.slow
def test_an_earlier_folder_opens_whole_and_stays_as_it_is(app):
    before = {path: path.read_bytes() for path in app.folder.rglob("*.*")}
    contents = app.call("GET", "folder")
    assert contents["boxes"] == ["ours"] and contents["family"]["box"] == "ours"
    (answer,) = contents["answers"]
    assert len(answer["levels"]) == 3 and answer["standing"]["outdated"] == ""
    assert "Easy" in app.http.get("/sheets/levels-1").text
    assert app.call("GET", "boxes/ours")["photo"] and not app.call("GET", "boxes/ours")["by_hand"]
    over, going = (app.call("GET", f"games/game-{n}") for n in (1, 2))
    assert over["outcome"] and going["choices"]
    assert app.http.get("/reviews/game-1").status_code == 200
    assert all(path.read_bytes() == content for path, content in before.items())


def test_two_devices_change_the_family_without_undoing_each_other(app):
    app.call("PUT", "family", {"hero": "wilko", "name": "Noor"})
    app.call("PUT", "family", {"hero": "wilko", "skill": 0.2, "order": ["wilko"], "minutes": 30})
    family = app.call("GET", "family")
    assert family["seats"][0] == {"hero": "wilko", "name": "Noor", "skill": 0.2, "plays": True}
    assert (len(family["seats"]), family["minutes"]) == (3, 30)
    for bad in ({"hero": "nobody", "skill": 0.5}, {"hero": "wilko", "skill": 2}, {"minutes": 0}):
        app.call("PUT", "family", bad, 400)
    assert app.call("GET", "family") == family


def test_a_fourth_player_is_kept_while_another_box_is_chosen(app):
    save(app, "four", {"heroes.ava.dice": [["book", "sword"]]})
    app.call("PUT", "family", {"box": "four"})
    app.call("PUT", "family", {"hero": "ava", "name": "Oma", "plays": True})
    assert log(app, "a")[0]["players"] == "Keelin, Vladimir, Wilko and Oma"
    assert len(app.call("PUT", "family", {"box": "ours"})["seats"]) == 3
    assert app.call("PUT", "family", {"box": "four"})["seats"][3]["name"] == "Oma"


def test_levels_say_when_the_box_has_changed(app):
    box = app.call("GET", "boxes/ours")
    save(app, "ours", {"cards.skull": 2}, box["version"])
    assert "box has changed" in app.call("GET", "folder")["answers"][0]["standing"]["outdated"]


def test_a_game_is_logged_once_with_the_box_as_it_was_and_can_be_put_back(app):
    log(app, "a", level=["levels-1", 0])
    assert [each["level"] for each in log(app, "a", level=["levels-1", 0])] == ["easy"]
    log(app, "b")
    save(app, "ours", {"cards.skull": 0}, app.call("GET", "boxes/ours")["version"])
    stored = Log.of((app.folder / "log.json").read_bytes())
    assert [len(game.players) for game in stored.games] == [2, 3]
    assert stored.boxes[stored.games[1].box].opened()["cards.skull"] == 3
    assert [each["is_removed"] for each in app.call("DELETE", "log/a")] == [False, True]
    assert not any(each["is_removed"] for each in app.call("POST", "log/a"))


@pytest.mark.parametrize("name", ["log", "family"])
def test_a_damaged_or_newer_file_is_never_written_over(app, name):
    for text in ("{", json.dumps({"nwsim": name, "format": 2})):
        (app.folder / f"{name}.json").write_text(text)
        assert f"{name}.json" in log(app, "a", status=400)["error"]
        if name == "family":
            app.call("PUT", "family", {"minutes": 20}, 400)
        assert (app.folder / f"{name}.json").read_text() == text


def test_the_spreadsheet_keeps_a_name_as_text(app):
    app.call("PUT", "family", {"hero": "keelin", "name": "=1+1"})
    log(app, "a", won=False, minutes=40)
    text = app.http.get("/log.csv?lang=nl").content.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text), delimiter=";")
    assert (row["datum"], row["gewonnen"], row["minuten"]) == (DAY, "nee", "40")
    assert row["spelers"] == "'=1+1, Vladimir en Wilko"


@pytest.mark.long
def test_the_app_fits_as_the_command_does_and_names_a_level(app):
    app.call("PUT", "family", {"hero": "vladimir", "plays": False})
    for number in range(4):
        log(app, f"g{number}", won=number > 0, level=["levels-1", 1])
    job = app.finished(app.call("POST", "jobs", {"kind": "fit"}))
    files = app.folder / "games/game-1.json", app.folder / "log.json"
    assert job["result"]["skill"] == nwsim.fit(*files, games=3000).as_json()["skill"]
    assert "at easy" in job["result"]["next_level"] and len(job["result"]["forecasts"]) == 4
    assert app.call("POST", "jobs", {"kind": "fit"})["number"] == job["number"]


@pytest.mark.parametrize(
    ("rates", "advice"),
    [
        ((0.97, 0.9, 0.7), "Play hard next"),
        ((0.6, 0.4, 0.2), "Play easy next"),
        ((0.99, 0.95, 0.9), "No level comes near"),
    ],
)
def test_the_next_level_follows_from_its_figures(rates, advice):
    said = advice_on(dict(zip(("easy", "normal", "hard"), rates, strict=True)))
    assert said.startswith(advice) and f"{rates[2]:.0%} at hard" in said


def simulated_log(path, skill, entered, seed, games=40):
    """Of a slow table, on two boxes that have the usual pace."""
    found = Log()
    for variant in ("standard", "easy"):
        options = {"players": 3, "variant": variant, "games": games // 2, "seed": seed}
        played = nwsim.simulate(policy=f"family:skill={skill}", set=SLOW, details=True, **options)
        rows = played.games.tail(games // 2)
        box = nwsim.Position.start(variant=variant)._state.kit.box
        players = [Player(hero, entered) for hero in box.heroes]
        for n, row in enumerate(rows.itertuples()):
            minutes = max(round((27 * row.turns + 30 * row.fights) / 60), 1)
            entry = datetime.date.fromisoformat(DAY), row.outcome == "win", minutes, None, players
            found.games.append(RealGame(f"{variant}{n}", *entry, found.number_of(box)))
    path.write_bytes(found.as_bytes())
    return path


@pytest.mark.long
def test_the_intervals_of_skill_and_pace_hold_the_truth(tmp_path):
    """Three misses of twelve would be 1 in 50 for a 95% interval."""
    paths = (simulated_log(tmp_path / "log.json", 0.6, 0.6, seed) for seed in range(12))
    fits = [nwsim.fit(path, games=400).as_json() for path in paths]
    logs = [each["real_games"] for each in fits]
    assert sum(each["ci_low"] <= 0.6 <= each["ci_high"] for each in fits) >= 10
    assert sum(each["turn_low"] <= 27 <= each["turn_high"] for each in logs) >= 10
    assert sum(each["verdict"] == "as_forecast" for each in logs) >= 10
    assert all(each["turn_low"] > 18 for each in logs)


@pytest.mark.slow
def test_a_table_that_is_better_than_it_said_is_told_so(tmp_path):
    path = simulated_log(tmp_path / "log.json", 0.9, 0.1, seed=1, games=20)
    found = nwsim.fit(path, path, games=200)
    real = found.as_json()["real_games"]
    expected = sum(each["win_rate"] for each in real["forecasts"])
    assert (real["games"], real["verdict"]) == (20, "more") and found.as_json()["skill"] > 0.6
    assert f"won {real['won']} of the 20 games" in str(found)
    assert f"forecast was {expected:.1f}. You win clearly more often" in str(found)


@pytest.mark.slow
def test_a_log_of_format_1_is_read_and_one_game_is_no_extreme(tmp_path, command):
    found = nwsim.fit(SAMPLES / "log-format-1.json", games=200)
    assert found.as_json()["real_games"]["games"] == 1 and 0.4 < found.as_json()["skill"] < 0.8
    shutil.copy(SAMPLES / "family-format-1.json", tmp_path / "family.json")
    with ThreadedApp(tmp_path) as app:
        assert app.call("GET", "family")["seats"][0]["name"] == "Noor"
    (tmp_path / "empty.json").write_bytes(Log().as_bytes())
    assert "no games yet" in command("fit", tmp_path / "empty.json").stderr
