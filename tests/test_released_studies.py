"""Studies of format 1, which the first release made, and what that release gave for them.

`expected.json` in the archive has each command, and all that `nwsim.load` then gave.
"""

import json
import warnings
import zipfile
from pathlib import Path

import pytest
from stored import contents, final_files

import nwsim
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.studies.summary import to_json

ARCHIVE = Path(__file__).with_name("samples") / "studies-format-1.zip"
EXPECTED = json.loads(zipfile.ZipFile(ARCHIVE).read("expected.json"))
PLUGIN_GAMES_CHECKED = {"plugin": 221, "plain": 81, "compare": 0}
each_study = pytest.mark.parametrize("name", EXPECTED)


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    zipfile.ZipFile(ARCHIVE).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def figures(folder):
    with warnings.catch_warnings(action="ignore"):
        study = nwsim.load(folder)
    games = {column: study.games[column].tolist() for column in study.games}
    return {"json": study.as_json(), "details": to_json(study._details), "games": games}


def expected(name, state):
    return {key: EXPECTED[name][state][key] for key in ("json", "details", "games")}


def go_on(command, name, folder, *more):
    return command(*EXPECTED[name]["command"].split(), "--out", folder, *more)


@each_study
@pytest.mark.parametrize("state", ["finished", "unfinished"])
def test_it_loads_with_every_figure(name, state):
    assert figures(f"{state}/{name}") == expected(name, state)


@pytest.mark.slow
@each_study
def test_it_reports(name):
    page = nwsim.report(f"finished/{name}").read_text(encoding="utf-8")
    assert page.count("<img") >= 6
    assert "Unfinished" in nwsim.report(f"unfinished/{name}").read_text(encoding="utf-8")


@each_study
def test_it_goes_on_to_the_released_figures_and_plays_only_what_is_missing(command, meter, name):
    done, games = meter.of(lambda: go_on(command, name, f"unfinished/{name}"))
    assert done.returncode == 0, done.stderr
    assert figures(f"unfinished/{name}") == expected(name, "finished")
    missing = EXPECTED[name]["games_in_all"] - EXPECTED[name]["games_stored"]
    assert games == missing + PLUGIN_GAMES_CHECKED.get(name, 0)


def test_a_finished_one_is_extended_in_two_steps_to_the_files_of_a_new_one(command, meter):
    line = "run", "finished/run", "--games", 500
    cut, first = meter.of(lambda: go_on(command, *line), 500)
    done, second = meter.of(lambda: go_on(command, *line))
    assert (cut.returncode, done.returncode, first + second) == (130, 0, 8 * 200)
    go_on(command, "run", "new", "--games", 500)
    assert final_files(Path("finished/run")) == final_files(Path("new"))


def test_another_version_of_a_policy_is_refused_and_the_study_still_loads(command, monkeypatch):
    monkeypatch.setitem(POLICY_VERSIONS, "skilled", 2)
    before = contents(Path("unfinished/run"))
    assert (
        "'skilled', version is 1 there and 2 here" in go_on(command, "run", "unfinished/run").stderr
    )
    assert contents(Path("unfinished/run")) == before
    assert figures("unfinished/run") == expected("run", "unfinished")


def test_an_edited_plug_in_is_refused(command):
    Path("helper.py").write_text("LIMIT = 3")
    assert "helper.py has changed" in go_on(command, "plugin", "unfinished/plugin").stderr


def test_a_plug_in_that_plays_otherwise_from_the_same_files_is_refused(command, monkeypatch):
    """Its old fingerprint can no longer be checked, so the stored games must tell."""
    monkeypatch.setattr("nwsim.policy.weakest_hero", lambda game: game.active)
    before = contents(Path("unfinished/plugin")) | {".nwsim-lock": b""}
    assert "now gives other figures" in go_on(command, "plugin", "unfinished/plugin").stderr
    assert contents(Path("unfinished/plugin")) == before
