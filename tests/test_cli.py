import json
import os
import queue
import re
import shlex
import signal
import subprocess
import sys
import threading

import pytest
from folders import ROOT

import nwsim
from nwsim.analyses.requests import requests
from nwsim.cli.app import whole_command

ROW_KEYS = {
    *("players", "heroes", "variant", "set", "policy", "games", "wins", "win_rate"),
    *("ci_low", "ci_high", "mean_turns", "mean_monsters_defeated", "outcomes", "arguments"),
}
# A terminal would get its bar at once.
EAGER = "import nwsim.views.progress as p, nwsim.cli; p.QUIET_SECONDS = 0; nwsim.cli.main()"


def rows_of(done):
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["results"]


def test_the_table_has_the_figures_the_seed_and_the_assumed_values(command):
    done = command("run", "--players", 2, "--games", 1000, "--seed", 7)
    row = nwsim.simulate(players=2, games=1000, seed=7).summary.iloc[0]
    figures = (
        f"{row.win_rate:.1%} +{row.ci_low * 100:.1f}-{row.ci_high:.1%} +{row.all_dead / 1000:.1%}"
    )
    assert re.search(figures, done.stdout)
    seed, assumed = done.stdout.splitlines()[-2:]
    assert seed == "Seed 7."
    assert assumed == "Assumed, not from the rulebook: 18 values, 9 readings. See nwsim box show."
    assert re.search(r"Assumed.*dice.*skull.*the board.*--box FILE", command("box", "show").stdout)


def test_json_has_a_row_for_each_player_count_and_policy(command):
    options = "--games 1e2 --policy novice --policy nearest/skilled/novice --set cards.skull-=1"
    rows = rows_of(command("run", "--json", *options.split()))
    assert [(row["players"], row["policy"]) for row in rows] == [
        (players, policy) for players in (2, 3) for policy in ("novice", "nearest/skilled/novice")
    ]
    for row in rows:
        assert set(row) == ROW_KEYS
        assert (row["variant"], row["set"]) == ("standard", {"cards.skull": 3})
        assert list(row["outcomes"]) == ["win", "all_dead", "out_of_cards", "stalled"]
        assert sum(row["outcomes"].values()) == row["games"] == 100


@pytest.mark.parametrize(
    ("options", "parties"),
    [
        ("--heroes Wilko,keelin", ["2 wilko keelin"]),
        ("--heroes all", ["2 keelin vladimir", "2 keelin wilko", "2 vladimir wilko"]),
        ("--players 1", ["1 keelin vladimir wilko"]),
        ("--players 1,3 --heroes wilko,keelin,vladimir", ["1 wilko keelin vladimir",
                                                          "3 wilko keelin vladimir"]),
    ],
)  # fmt: skip
def test_who_plays(command, options, parties):
    rows = rows_of(command("run", "--json", "--games", 1, *options.split()))
    assert [" ".join([str(row["players"]), *row["heroes"]]) for row in rows] == parties


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--players 4", "--players: 4 needs a fourth hero"),
        ("--players 5", "--players: must be a whole number from 1 to 4"),
        ("--players ''", "--players: must be"),
        ("--heroes keelin,wilco", "--heroes: unknown hero 'wilco'. Did you mean 'wilko'?"),
        ("--heroes keelin", "two or three heroes"),
        ("--heroes keelin,keelin", "named twice"),
        ("--heroes keelin,wilko --players 3", "does not fit --players 3"),
        ("--games 0", "--games: must be a whole number from 1 to 10,000,000,000"),
        ("--games -5", "--games: must be"),
        ("--games 1e999999999", "--games: must be"),
        ("--games 2.5", "--games: must be"),
        ("--games nan", "--games: must be"),
        ("--games 100.000", "Write it without, as in 100000"),
        ("--games 5 --precision 1%", "not both"),
        ("--precision 0", "--precision: must be a percentage"),
        ("--precision 2", "Did you mean 2%?"),
        ("--seed -1", "--seed: must be"),
        ("--jobs 0", "--jobs: must be"),
        ("--policy skiled", "--policy: unknown team 'skiled'. Did you mean 'skilled'?"),
        ("--policy nearest/never", "three names"),
        ("--policy nearest/never/generus", "sharing policy 'generus'. Did you mean 'generous'?"),
        ("--box missing.toml", "missing.toml: no such file"),
        ("--box .", "it is a folder"),
        ("--set cards.skull", "must be KEY=VALUE"),
        ("--set cards.skul=2", "cards.skul: unknown key. Did you mean 'cards.skull'?"),
        ("--set cards.skull=-1", "cards.skull: must be a whole number from 0 to 250, not -1"),
        ("--set cards.skull=99999999999999999999", "from 0 to 250"),
        ("--set cards.skull-=5", "cards.skull: is 4, so -5 is too much"),
        ("--set cards.skull=211", "251 cards in all; the limit is 250"),
        ("--set tokens.book=217", "251 tokens in all; the limit is 250"),
        ("--set readings.may_wait=maybe", "must be true or false"),
        ("--set readings.may_wait+=1", "is not a count"),
        ("--set rules.step_die=[]", "rules.step_die: must have 2 to 20 faces, not 0"),
        ("--set heroes.wilko.dice=[]", "must have 1 to 4 dice"),
        ("--set heroes.wilko.dice=[[]]", "item 1: must have 2 to 20 faces"),
        ("""--set 'heroes.wilko.dice=[["fang","bok"]]'""", "Did you mean 'book'?"),
        ("--set rules.lives=4", "rules.lives: is 4, but may not be above rules.max_lives"),
        ("--set rules.hand_limit=2", "may not be above rules.hand_limit"),
        ("--set monsters.cards=12", "too few monster cards with 3 heroes"),
        ("--set tokens.book-=1", "too few tokens with 2 heroes"),
        ("--set rules.opening_cards=15 --set rules.hand_limit=15", "too few cards with 3 heroes"),
        ("--gmes 5", "--games"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(command, options, message):
    done = command("run", *shlex.split(options))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert done.stderr.count("Error") == 1


def test_a_box_is_judged_at_the_chosen_player_count_only(command):
    assert rows_of(command("run", "--json", "--games=1", "--players=3", "--set=tokens.book-=1"))


def test_a_users_text_stays_text(command, tmp_path):
    box = tmp_path / "box.toml"
    box.write_text('name = "[/b] :smile: \\u001b[31m"')
    assert "[/b] :smile: \\x1b[31m" in command("run", "--games", 1, "--box", box).stdout
    assert "[/b]\\x1b" in command("run", "--set", "[/b]\x1b=1").stderr


def test_help_has_examples_and_needs_no_engine(python):
    done = python("-X", "importtime", "-m", "nwsim", "run", "--help")
    assert "nwsim run --players 2 --games 100000" in done.stdout
    assert "numba" not in done.stderr


def test_reading_the_flags_loads_no_validation_library(python):
    done = python("-X", "importtime", "-m", "nwsim", "run", "--set", "a=1", "--games", "many")
    assert "'many'" in done.stderr
    assert "pydantic" not in done.stderr


def test_the_manual_says_which_options_each_command_takes():
    page = (ROOT / "docs/running.md").read_text(encoding="utf-8")
    shared = {*re.findall(r"(?m)^\| `(--[\w-]+)", page)}
    without = dict(re.findall(r"(?m)^\| `(\w+)` \| (`--.*) \|$", page))
    commands = whole_command().commands
    for name in (each.COMMAND for each in requests()):
        flags = {flag for each in commands[name].params for flag in each.opts}
        assert shared - flags == {*without.get(name, "").replace("`", "").split()}, name


def test_the_app_is_served_while_the_browser_is_still_opening(command, monkeypatch):
    is_serving, waited = threading.Event(), queue.Queue()

    def serve(folder, port, announce):
        announce("address")
        is_serving.set()

    monkeypatch.setattr("nwsim.app.server.serve", serve)
    monkeypatch.setattr("webbrowser.open", lambda url: waited.put((url, is_serving.wait(30))))
    assert command("app").returncode == 0
    assert waited.get(timeout=60) == ("address", True)


def test_version(command):
    assert command("--version").stdout == f"nwsim {nwsim.__version__}\n"


@pytest.mark.slow
def test_a_pipe_gets_no_progress_and_any_encoding_will_do(python, tmp_path):
    box = tmp_path / "box.toml"
    box.write_text('name = "Zoë ★"\ncards.skull = 4', encoding="utf-8")
    done = python("-c", EAGER, "run", "--box", box, "--games", 20, PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Box: Zo? ?" in done.stdout


@pytest.mark.long
@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_compile_notice_and_a_bar_and_ctrl_c_exits_with_130(tmp_path):
    screen, terminal = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "nwsim", "run", "--policy", "novice", "--games", "1e9"],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env={**os.environ, "NWSIM_CACHE_DIR": str(tmp_path), "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    try:
        shown = b""
        while b"of 2,000,000,000 games" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
    finally:
        process.kill()
        os.close(screen)
    assert shown.count(b"Compiling") == 1
