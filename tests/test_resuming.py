"""Going on from a folder. `test_signals.py` cuts real processes short; here it is quick."""

import errno
import json
import os
import shutil
import time
from pathlib import Path

import pandas as pd
import pytest
from folders import SAMPLES
from stored import chunk_files, contents, final_files, no_pictures  # noqa: F401

import nwsim
from nwsim import engine, user_files
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.studies import journal

RUN = ("run", "--policy", "novice", "--games", 600)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "run --players 1,3 --policy novice --games 300",
        "run --policy novice --precision 2%",
        "compare novice casual --games 200 --details",
        "compare novice nearest/never/selfish --until-decided --players 3 --games 2000",
        "sweep --vary cards.skull=0,4 --policy novice --games 150",
        "balance --target 10% --vary cards.skull=0..0 --policy novice --players 3 --games 160",
        "sensitivity --policy novice --players 2 --games 12",
        "sensitivity --assumed --boxes 5 --policy novice --players 3 --games 100",
        "experiment grid.toml",
    ],
)
def test_a_command_cut_short_twice_ends_with_the_files_of_an_undisturbed_one(
    command, meter, tmp_path, monkeypatch, line
):
    monkeypatch.chdir(tmp_path)
    Path("grid.toml").write_text("policies = ['novice']\nvariants = ['easy']\ngames = 100")

    def sitting(out, jobs):
        return lambda: command(*line.split(), "--json", "--out", out, "--jobs", jobs)

    _, needed = meter.of(sitting("whole", 2))
    played = 0
    for jobs in (1, 3):
        cut, games = meter.of(sitting("parts", jobs), needed // 4)
        played += games
        assert cut.returncode == 130
        with pytest.warns(UserWarning, match="unfinished"):
            so_far = nwsim.load("parts")
        assert so_far.as_json() == json.loads(cut.stdout)
        assert so_far.unfinished
        assert len(so_far.games) == so_far.summary.games.sum() > 0
    done, games = meter.of(sitting("parts", 2))
    assert done.returncode == 0
    assert played + games == needed
    assert final_files(tmp_path / "parts") == final_files(tmp_path / "whole")


@pytest.mark.long
@pytest.mark.parametrize("save", [(), ("--save", "mine.json")], ids=["usual name", "--save"])
def test_tuning_goes_on_also_once_its_file_is_written(command, meter, tmp_path, monkeypatch, save):
    line = ("tune", "casual", "--players", 3, "--budget", 360, "--games", 300, "--out", "study")
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    for folder in (whole, parts):
        folder.mkdir()
    monkeypatch.chdir(whole)
    _, needed = meter.of(lambda: command(*line, *save))
    monkeypatch.chdir(parts)
    played = 0
    for limit, code, files_saved in ((200, 130, 0), (300, 130, 1), (None, 0, 1)):
        done, games = meter.of(lambda: command(*line, *save), limit)
        played += games
        assert (done.returncode, len(list(parts.glob("*.json")))) == (code, files_saved)
    assert played == needed
    assert final_files(parts / "study") == final_files(whole / "study")
    (saved,) = whole.glob("*.json")
    assert (parts / saved.name).read_text() == saved.read_text()

    Path(saved.name).write_text("edited")
    assert f"{saved.stem}-2.json" in command(*line, *save).stdout
    assert Path(saved.name).read_text() == "edited"


@pytest.mark.slow
def test_more_games_extend_a_study_and_fewer_lose_nothing(command, meter, tmp_path):
    def run(games, out="study"):
        return meter.of(lambda: command(*RUN, "--games", games, "--json", "--out", tmp_path / out))

    short, _ = run(250)
    assert run(600)[1] == 2 * 350
    run(600, "at once")
    assert final_files(tmp_path / "study") == final_files(tmp_path / "at once")
    before = contents(tmp_path / "study")
    assert run(250)[0].stdout == short.stdout
    fewer, _ = run(333)
    assert fewer.stdout == run(333, "fresh")[0].stdout
    assert "keeps the figures of the longer run" in fewer.stderr
    assert contents(tmp_path / "study") == before


def test_fewer_games_close_an_unfinished_study_with_exact_details(meter, tmp_path):
    options = {"policy": "novice", "players": 3}
    with pytest.raises(KeyboardInterrupt):
        meter.of(lambda: nwsim.simulate(games=10**9, out=tmp_path, **options), 500)
    meter.limit = None
    closed = nwsim.simulate(games=333, out=tmp_path, **options)
    fresh = nwsim.simulate(games=333, details=True, **options)
    for study in (closed, nwsim.load(tmp_path)):
        pd.testing.assert_frame_equal(study.games, fresh.games)
        assert study.details.cards.equals(fresh.details.cards)


@pytest.mark.slow
@pytest.mark.usefixtures("no_pictures")
def test_a_report_in_the_middle_of_an_extension_says_so_and_shows_every_game(
    command, meter, tmp_path
):
    command(*RUN, "--out", tmp_path)
    _, added = meter.of(lambda: command(*RUN, "--games", "1e9", "--out", tmp_path), 100)
    done = command("report", tmp_path)
    assert (done.returncode, "unfinished" in done.stderr) == (0, True)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"Unfinished: these are the figures of {1200 + added:,} games so far." in page


def test_a_study_with_no_games_yet_says_so(command, meter, tmp_path):
    cut, _ = meter.of(lambda: command("compare", "novice", "casual", "--out", tmp_path), 0)
    assert (cut.returncode, "no games to show yet" in cut.stdout) == (130, True)
    assert "no games to show yet" in nwsim.report(tmp_path).read_text(encoding="utf-8")
    with pytest.warns(UserWarning, match="unfinished"):
        study = nwsim.load(tmp_path)
    assert study.summary.empty
    assert study.games.empty
    with pytest.raises(AttributeError, match="the study is unfinished"):
        _ = study.differences


def test_the_rows_of_a_long_run_take_turns(command, meter, monkeypatch):
    monkeypatch.setattr("nwsim.studies.running.FIRST_ROUND_SHARE", 1e-4)
    cut, _ = meter.of(lambda: command(*RUN, "--games", "1e9", "--json"), 1000)
    first, second = (row["games"] for row in json.loads(cut.stdout)["results"])
    assert second <= first <= 2 * second


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda path, content: path.write_bytes(
            content[:99] + bytes([content[99] ^ 1]) + content[100:]
        ),
        lambda path, content: path.write_bytes(content[:-9]),
        lambda path, content: path.write_bytes(b""),
        lambda path, content: path.unlink(),
    ],
    ids=["one bit", "cut", "emptied", "deleted"],
)
def test_only_a_damaged_chunk_is_played_again(command, meter, tmp_path, monkeypatch, damage):
    monkeypatch.setattr(journal, "MOST_BYTES_WAITING", 0)
    command(*RUN, "--out", tmp_path)
    before, victim = final_files(tmp_path), chunk_files(tmp_path)[0]
    damage(victim, victim.read_bytes())
    is_there = victim.exists()
    done, games = meter.of(lambda: command(*RUN, "--out", tmp_path))
    assert (f"{victim.name} is damaged" in done.stderr) == is_there
    assert 0 < games <= 70
    assert final_files(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize("writes_that_fit", range(9))
def test_a_disk_that_fills_at_any_write_loses_nothing(
    command, tmp_path, monkeypatch, writes_that_fit
):
    monkeypatch.setattr(journal, "LEAST_SECONDS", 60)  # so that there are just nine writes
    command(*RUN, "--out", tmp_path / "whole")
    room, replace = iter(range(writes_that_fit)), Path.replace

    def fill_up(draft, path):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(draft, path)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", fill_up)
        failed = command(*RUN, "--out", tmp_path / "full")
    assert failed.returncode == 1
    assert "no space left on device. The same command goes on" in failed.stderr or (
        writes_that_fit < 2 and "no space left on device" in failed.stderr
    )
    assert not list(tmp_path.rglob(user_files.DRAFT))
    kept = chunk_files(tmp_path / "full")
    assert command(*RUN, "--out", tmp_path / "full").returncode == 0
    assert final_files(tmp_path / "full") == final_files(tmp_path / "whole")
    assert not kept or chunk_files(tmp_path / "full") == kept


def test_ctrl_c_just_after_a_write_stores_no_game_twice(command, tmp_path, monkeypatch):
    replace, presses = Path.replace, [KeyboardInterrupt]

    def press_after(draft, path):
        replace(draft, path)
        if path.suffix == ".zip" and presses:
            later = time.localtime(time.time() + 60)
            monkeypatch.setattr(time, "localtime", lambda _=None: later)
            raise presses.pop()

    monkeypatch.setattr(journal, "LEAST_SECONDS", 60)
    monkeypatch.setattr(Path, "replace", press_after)
    assert command(*RUN, "--out", tmp_path).returncode == 130
    assert "Going on from the 1,200 games" in command(*RUN, "--out", tmp_path).stderr


def test_a_folder_that_only_a_file_browser_has_touched_is_empty(command, tmp_path):
    (tmp_path / ".DS_Store").touch()
    assert command(*RUN, "--out", tmp_path).returncode == 0


def test_a_file_that_windows_holds_open_is_waited_for_and_then_named(
    command, tmp_path, monkeypatch
):
    refusals, replace = [1], Path.replace

    def held_open(draft, path):
        if path.name == "summary.csv" and refusals:
            raise PermissionError(errno.EACCES, "Access is denied", refusals.pop())
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", held_open)
    monkeypatch.setattr(user_files, "RENAME_PAUSES", (0, 0))
    assert command(*RUN, "--out", tmp_path).returncode == 0
    refusals += [1, 2, 3]
    assert "summary.csv': access is denied; close it" in command(*RUN, "--out", tmp_path).stderr


@pytest.mark.slow
def test_a_finished_study_has_the_rules_version_of_the_boxes_that_it_derived(command, tmp_path):
    line = "sensitivity", "--policy", "novice", "--players", 2, "--games", 2, "--out", tmp_path
    first, manifest = command(*line), tmp_path / "manifest.json"
    stored = json.loads(manifest.read_text())
    assert stored["rules_version"] == 2 and command(*line).stdout == first.stdout
    manifest.write_text(json.dumps(stored | {"rules_version": 1}))
    assert "the rules version is 1 there and 2 here" in command(*line).stderr


def test_another_version_is_refused_by_name(command, tmp_path, monkeypatch):
    command(*RUN, "--out", tmp_path)
    ours, before = 1, contents(tmp_path)
    monkeypatch.setattr(engine, "rules_version", lambda box: 99)
    monkeypatch.setitem(POLICY_VERSIONS, "never", 2)
    done = command(*RUN, "--out", tmp_path)
    assert done.returncode == 2
    assert f"the rules version is {ours} there and 99 here" in done.stderr
    assert "in the crossroads policy 'never', version is 1 there and 2 here" in done.stderr
    assert contents(tmp_path) == before


def test_an_edited_policy_file_is_refused_by_name_and_a_moved_one_is_not(command, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "knobs.py").write_text("TEAM = 'novice'")
    (home / "idea.py").write_text(
        "from nwsim.policy import DEFER\nfrom knobs import TEAM as base\n"
        "def sharing(game, box, memory): return DEFER"
    )
    run = ("run", "--games", 20, "--out", tmp_path / "study", "--policy")
    assert command(*run, home / "idea.py").returncode == 0
    for name in ("idea.py", "knobs.py"):
        copy = shutil.copytree(home, tmp_path / f"other {name[0]}")
        assert "Going on from the 40 games" in command(*run, copy / "idea.py").stderr
        (copy / name).write_text((copy / name).read_text() + "  # edited")
        refusal = command(*run, copy / "idea.py").stderr
        assert refusal.endswith(f":\n  the source of the policy file {name} has changed\n")


def test_a_study_from_before_chunks_is_left_as_it_is(command, tmp_path):
    folder = shutil.copytree(SAMPLES / "study-format-1", tmp_path / "old")
    assert "from an earlier nwsim" in command(*RUN, "--out", folder).stderr
    assert contents(folder) == contents(SAMPLES / "study-format-1")


def test_an_unfinished_study_of_format_1_keeps_opening():
    with pytest.warns(UserWarning, match="unfinished"):
        study = nwsim.load(SAMPLES / "unfinished-format-1")
    finished = nwsim.load(SAMPLES / "study-format-1")  # the same command, played to its end
    assert study.summary.games.tolist() == [60, 21]
    pd.testing.assert_frame_equal(study.games, finished.games.head(81))
    assert study.details.cards.query("row == 0").equals(finished.details.cards.query("row == 0"))


def test_ctrl_c_prints_only_the_first_rows_of_a_wide_study(command, meter, monkeypatch):
    monkeypatch.setattr("nwsim.analyses.answers.MOST_ROWS_SO_FAR", 2)
    cut, _ = meter.of(lambda: command("sweep", *RUN[1:], "--vary=cards.skull=0..4", "--games=1"), 5)
    assert "These are the first 2 of 5 rows." in cut.stdout
