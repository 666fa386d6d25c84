"""Studies of format 1, which the first release made, and what that release gave for them.

`expected.json` in the archive has each command, and all that `nwsim.load` then gave.
"""

import json
import warnings
import zipfile
from pathlib import Path

import pytest
from folders import SAMPLES
from stored import contents, final_files, no_pictures  # noqa: F401

import nwsim
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.studies.summary import to_json

ARCHIVE = SAMPLES / "studies-format-1.zip"
EXPECTED = json.loads(zipfile.ZipFile(ARCHIVE).read("expected.json"))
# A plug-in's stored games are checked, and balance also shows its proposals for family. It plays
# again only the rows whose minutes it shows, and those of the older `skilled` and `expert`.
EXTRA_GAMES = {"plugin": 221, "plain": 81, "balance": 200}
SHOW_EXPERIENCE = {"run", "compare", "sweep", "experiment"}  # which the stored games lack
OF_OLDER_POLICIES = {"run": "skilled", "assumed": "skilled", "expert": "expert"}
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


def released_part(now, released):
    """Without the keys and the team that have been added since, and with the older policies."""
    team = released.get("policy") if isinstance(released, dict) else None
    if team in ("skilled", "expert") and team == now.get("policy"):
        return released  # as one of the other teams that balance shows, it plays anew
    if isinstance(now, dict) and isinstance(released, dict):
        return {key: released_part(now[key], released[key]) for key in released}
    if isinstance(now, list) and any(isinstance(each, dict) for each in now):
        older = [each for each in now if each.get("policy") != "family"]
        return [released_part(*pair) for pair in zip(older, released, strict=True)]
    return now


def go_on(command, name, folder, *more):
    return command(*EXPECTED[name]["command"].split(), "--out", folder, *more)


@each_study
@pytest.mark.parametrize("state", ["finished", "unfinished"])
def test_it_loads_with_every_figure(name, state):
    now, released = figures(f"{state}/{name}"), expected(name, state)
    now["json"] = {key: now["json"][key] for key in released["json"]}  # keys may be added
    assert now == released


@pytest.mark.slow
@each_study
@pytest.mark.usefixtures("no_pictures")
def test_it_reports(name, monkeypatch):
    page = nwsim.report(f"finished/{name}").read_text(encoding="utf-8")
    assert page.count("<img") >= 6
    monkeypatch.setattr("nwsim.api.report._saved", lambda *_: ("", ""))
    assert "Unfinished" in nwsim.report(f"unfinished/{name}").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name in EXPECTED if name not in (*OF_OLDER_POLICIES, "sensitivity")]
)
def test_it_goes_on_to_the_released_figures_and_plays_only_what_is_missing(command, meter, name):
    done, games = meter.of(lambda: go_on(command, name, f"unfinished/{name}"))
    assert done.returncode == 0, done.stderr
    released = expected(name, "finished")
    assert released_part(figures(f"unfinished/{name}"), released) == released
    kept = 0 if name in SHOW_EXPERIENCE else EXPECTED[name]["games_stored"]
    assert games == EXPECTED[name]["games_in_all"] - kept + EXTRA_GAMES.get(name, 0)
    assert ("so they are played again" in done.stderr) == (name in {*SHOW_EXPERIENCE, "balance"})


@pytest.mark.slow
def test_a_sensitivity_goes_on_with_the_new_reading_and_the_mended_rule(command, meter):
    done, games = meter.of(lambda: go_on(command, "sensitivity", "unfinished/sensitivity"))
    assert done.returncode == 0, done.stderr
    rows = {str(row["set"]): row for row in figures("unfinished/sensitivity")["json"]["results"]}
    released = EXPECTED["sensitivity"]
    old_rows = released["finished"]["json"]["results"]
    changed = [
        old["set"] for old in old_rows if released_part(rows.pop(str(old["set"])), old) != old
    ]
    assert changed == [{"readings.rescue_self": False}]
    (new,) = rows.values()
    assert new["set"] == {"readings.jump_after_roll": True}
    assert games == released["games_in_all"] - released["games_stored"] + new["games"]


@pytest.mark.slow
def test_a_finished_one_is_extended_in_two_steps_to_the_files_of_a_new_one(command, meter):
    line = "sweep", "finished/sweep", "--games", 500
    cut, first = meter.of(lambda: go_on(command, *line), 500)  # the old games are played again too
    done, second = meter.of(lambda: go_on(command, *line))
    assert (cut.returncode, done.returncode, first + second) == (130, 0, 2 * 500)
    go_on(command, "sweep", "new", "--games", 500)
    assert final_files(Path("finished/sweep")) == final_files(Path("new"))


@pytest.mark.parametrize("name", OF_OLDER_POLICIES)
def test_another_version_of_a_policy_is_refused_and_the_study_still_loads(command, name):
    folder = f"unfinished/{name}"
    before = contents(Path(folder))
    version = POLICY_VERSIONS[OF_OLDER_POLICIES[name]]
    assert f"version is 1 there and {version} here" in go_on(command, name, folder).stderr
    assert contents(Path(folder)) == before
    assert figures(folder) == expected(name, "unfinished")


def test_an_edited_plug_in_is_refused(command):
    Path("helper.py").write_text("LIMIT = 3")
    assert "helper.py has changed" in go_on(command, "plugin", "unfinished/plugin").stderr


def test_a_plug_in_that_plays_otherwise_from_the_same_files_is_refused(command, monkeypatch):
    """Its old fingerprint can no longer be checked, so the stored games must tell."""
    monkeypatch.setattr("nwsim.policy.weakest_hero", lambda game: game.active)
    before = contents(Path("unfinished/plugin")) | {".nwsim-lock": b""}
    assert "now gives other figures" in go_on(command, "plugin", "unfinished/plugin").stderr
    assert contents(Path("unfinished/plugin")) == before
