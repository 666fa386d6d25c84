"""No input is lost without a word, and the machine's own failures get one line."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import filelock
import pandas as pd
import pytest

import nwsim

QUICK = ("--policy", "novice", "--games", 5)


@pytest.fixture(autouse=True)
def boxes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a": "cards.skull = 1", "b": "cards.skull = 2", "empty": ""}.items():
        Path(f"{name}.toml").write_text(text)


@pytest.mark.parametrize(
    ("flags", "key", "expected"),
    [
        ("--players 3 --players 2", "players", [3, 2]),
        ("--players 3 --box a.toml --box b.toml", "variant", ["a", "b"]),
        (
            "--players 3 --box a.toml --box b.toml --variant easy",
            "variant",
            ["a", "a+easy", "b", "b+easy"],
        ),
        (
            "--heroes keelin,wilko --heroes wilko,keelin",
            "heroes",
            [["keelin", "wilko"], ["wilko", "keelin"]],
        ),
    ],
)
def test_repeated_options_add_up_also_in_the_stored_command(command, flags, key, expected):
    answer = json.loads(command("run", *flags.split(), *QUICK, "--json").stdout)
    assert [row[key] for row in answer["results"]] == expected
    assert json.loads(command(*answer["command"].split()[1:], "--json").stdout) == answer


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run --seed 1 --seed 2", "--seed is given 2 times. The last counts: '2'."),
        ("replay --players 3 --box a.toml --box b.toml", "takes one box: b.toml"),
        ("balance --target 5% --vary cards.vega=4,5 --box a.toml --box b.toml", "one box: b.toml"),
        ("sweep --vary cards.skull=0..1 --set cards.skull=5", "in place of its --set"),
        ("run --box empty.toml", "empty.toml sets no values"),
        ("run --variant empty.toml", "empty.toml sets no values"),
        ("experiment empty.toml", "empty.toml sets nothing"),
    ],
)
def test_input_without_effect_gets_a_notice(command, line, words):
    done = command(*line.split(), *QUICK)
    assert (done.returncode, words in done.stderr) == (0, True)


def test_so_do_the_commands_that_play_nothing(command):
    assert (
        "--box is given 2 times"
        in command("box", "show", "--box", "a.toml", "--box", "b.toml").stderr
    )


@pytest.mark.parametrize("name", ["Desktop.ini", "THUMBS.DB", "._study", ".stfolder"])
def test_a_folder_that_looks_empty_is_accepted(command, name):
    Path("study").mkdir()
    Path("study", name).touch()
    assert command("run", *QUICK, "--out", "study").returncode == 0


def test_a_drive_that_cannot_lock_is_named(command, monkeypatch):
    def refuse(*args, **keywords):
        raise OSError(errno.EOPNOTSUPP, "Operation not supported")

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    done = command("run", *QUICK, "--out", "study")
    assert (done.returncode, "cannot lock files" in done.stderr) == (2, True)


def test_an_experiment_finds_the_home_folder_and_hints_at_backslashes(command, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    Path("far").mkdir()
    Path("far/home.toml").write_text('box = "~/a.toml"\nvariants = ["~/b.toml"]')
    assert command("experiment", "far/home.toml", *QUICK).returncode == 0
    Path("far/slash.toml").write_text('box = "boxes\\new.toml"')
    assert "write / or \\\\ for a backslash" in command("experiment", "far/slash.toml").stderr


def test_the_sides_of_a_crossroad_can_be_named_as_the_dutch_template_does():
    def board(side):
        roads = f'[["home", "A.{side}", 1], ["A.boven", "mill", 1]]'
        Path("c.toml").write_text(
            "[board]\nstart = home\nlocations = [mill]\n"
            f"roads = {roads}\ncrossroads.A = [boven, onder]"
        )
        return nwsim.open_box("c.toml")

    assert board("onder")["board.roads"] == (("home", "A.s", 1), ("A.n", "mill", 1))
    with pytest.raises(nwsim.InputError, match="'onderaan' is not a side of the crossroad 'A'"):
        board("onderaan")


def test_every_table_goes_to_parquet():
    results = nwsim.sensitivity(policy="novice", games=2, players=3)
    for frame in (results.summary[:1], results.summary, results.sensitivities):
        frame.to_parquet("table.parquet")
        assert pd.read_parquet("table.parquet").set.map(json.loads).tolist() == frame.set.tolist()


@pytest.mark.slow
def test_without_the_compiler_there_is_one_line(python):
    done = python("-m", "nwsim", "run", *QUICK, NUMBA_DISABLE_JIT=1)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "NUMBA_DISABLE_JIT" in done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it takes a device that is always full")  # noqa: PTH110
@pytest.mark.parametrize("line", ["variants", "variants --json"])
def test_output_to_a_full_disk_gets_one_line(line):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "nwsim", *line.split()],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (done.returncode, done.stderr) == (
        1,
        "Error: cannot write the output: no space left on device.\n",
    )
