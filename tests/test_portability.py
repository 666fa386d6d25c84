"""What differs on Windows and macOS, as far as it can be tried anywhere."""

import json
import os
import shlex
from types import SimpleNamespace

import pytest

import nwsim
from nwsim.command_lines import shell_word

SPAWNS = """
import multiprocessing
import nwsim
from nwsim.policy import DEFER

def sharing(game, box, memory):
    return {}.get(object(), DEFER)

def outcomes():
    team = nwsim.team("novice", sharing=sharing)
    results = nwsim.simulate(policy=team, players=3, games=100, jobs=2)
    return results.as_json()["results"][0]["outcomes"]

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    with multiprocessing.Pool(1) as pool:
        in_a_child = pool.apply_async(outcomes)
        print(outcomes(), in_a_child.get(), sep="\\n")
"""


@pytest.mark.long
def test_the_spawn_start_method_and_a_run_inside_one_of_its_workers(python, tmp_path):
    expected = nwsim.simulate(policy="novice", players=3, games=100).as_json()["results"][0]
    (tmp_path / "script.py").write_text(SPAWNS)
    done = python(tmp_path / "script.py")
    assert done.stdout.splitlines() == [str(expected["outcomes"])] * 2
    assert "stays on one core" not in done.stderr


@pytest.mark.long
def test_a_system_that_is_not_utf_8_stores_resumes_and_reports(python, tmp_path):
    (tmp_path / "box.toml").write_text('name = "Zoë ★"', encoding="utf-8")
    script = (
        "import sys; from nwsim.cli import main\n"
        "run = 'run --policy novice --box box.toml --out study --details --games '\n"
        "for line in (run + '5', run + '9', 'report study', run + '9 --set ' + chr(9733) + '=1'):\n"
        "    sys.argv[1:] = line.split()\n"
        "    try: main()\n"
        "    except SystemExit as stop: print('exit', stop.code)\n"
        "import nwsim; print(nwsim.load('study'))"
    )
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0, "FORCE_COLOR": 1}
    done = python("-c", script, cwd=tmp_path, PYTHONIOENCODING="ascii", **ascii_only)
    assert [line[-1] for line in done.stdout.splitlines() if "exit " in line] == [*"0002"]
    assert "Box: Zo? ?" in done.stdout.rpartition("exit 2")[2]
    assert (done.stdout + done.stderr).isascii()
    assert "Zoë ★" in (tmp_path / "study/report.html").read_text(encoding="utf-8")
    assert "Zoë ★" in (tmp_path / "study/summary.csv").read_text(encoding="utf-8-sig")


def test_a_folder_that_cannot_be_opened_to_sync_it_is_no_error(tmp_path, monkeypatch):
    usual = os.open

    def as_on_windows(path, *args, **options):
        if os.path.isdir(path):  # noqa: PTH112
            raise PermissionError(13, "Permission denied")
        return usual(path, *args, **options)

    monkeypatch.setattr(os, "open", as_on_windows)
    nwsim.simulate(policy="novice", games=3, out=tmp_path)
    assert len(nwsim.load(tmp_path).games) == 6


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("cards.skull-=1", "cards.skull-=1"),
        ("2,3", "2,3"),
        ("2,", '"2,"'),
        ("1.0,2.50", '"1.0,2.50"'),
        ("-a.toml", '"-a.toml"'),
        ("@home & 5;x", '"@home & 5;x"'),
        (r"C:\my boxes\a.toml", r'"C:\my boxes\a.toml"'),
        ("Ann's box.toml", '"Ann\'s box.toml"'),
        ("Ann’s.toml", '"Ann’s.toml"'),
    ],
)
def test_a_word_is_quoted_as_all_shells_read_it(word, typed):
    assert shell_word(word) == typed
    assert shlex.split(typed) == [word]


@pytest.mark.parametrize(
    ("word", "in_cmd"),
    [
        ("wow! $5", '"wow! $5"'),
        (r"\\server\my boxes", r'"\\server\my boxes"'),
        ("my study\\", r'"my study\\"'),
        ('a "b"', '"a ""b"""'),
    ],
)
def test_a_word_that_no_spelling_suits_is_quoted_for_the_system(word, in_cmd, monkeypatch):
    for platform in ("linux", "win32"):
        monkeypatch.setattr("nwsim.command_lines.sys", SimpleNamespace(platform=platform))
        assert shell_word(word) == (in_cmd if platform == "win32" else shlex.quote(word))


def test_a_printed_command_has_no_double_quote_inside_an_argument(command):
    dice = 'heroes.wilko.dice=[["fang","book"]]'
    document = nwsim.simulate(policy="novice", players=3, games=9, set=dice).as_json()
    alone = f"nwsim run --games 9 {document['results'][0]['arguments']}"
    for line in (document["command"], alone):
        words = shlex.split(line)[1:]
        assert not any('"' in word for word in words)
        assert json.loads(command(*words, "--json").stdout)["results"] == document["results"]
