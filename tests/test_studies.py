"""Stored studies, their reports and their charts."""

import csv
import hashlib
import json
import os
import re
import shlex
import shutil
import sys
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest
from browsing import browser, open_page  # noqa: F401
from folders import SAMPLES
from stored import contents, no_pictures  # noqa: F401

import nwsim
from nwsim.policy import DEFER, HELP_FIGHT, PASS
from nwsim.studies import rows

SAMPLE = SAMPLES / "study-format-1"
NAMES = ["<b>bold</b>", "$^$", "[/b]", "=1+1", "_" + "a very long name " * 5]
QUICK = ("--games", 40, "--policy", "casual")


def test_a_stored_study_opens_as_it_was_without_its_plug_in(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "STORE_BYTES_IN_MEMORY", 10)
    plugin = tmp_path / "mix.py"
    plugin.write_text("from nwsim.policy import *\ndef sharing(game, box, memory): return DEFER")
    digest, folder = hashlib.sha256(plugin.read_bytes()).hexdigest(), tmp_path / "a" / "b"
    fresh = nwsim.simulate(policy=[plugin, "novice"], variant="easy", games=120, out=folder)
    unstored = nwsim.simulate(policy=[plugin, "novice"], variant="easy", games=120)
    pd.testing.assert_frame_equal(unstored.games, fresh.games)
    plugin.write_text("raise SystemExit")
    stored = nwsim.load(folder)
    assert stored.as_json() == fresh.as_json()
    pd.testing.assert_frame_equal(stored.games, fresh.games)
    assert stored.details.cards.equals(fresh.details.cards)
    assert pd.read_csv(folder / "summary.csv").wins.tolist() == fresh.summary.wins.tolist()
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["rules_version"], manifest["seed"]) == (2, 1, 0)
    assert manifest["boxes"][manifest["rows"][-1]["box"]]["values"]["cards.skull"] == 2
    sharing = manifest["policies"][0]["sharing"]
    assert (sharing["path"], sharing["sha256"]) == (str(plugin), digest)


def test_a_study_of_format_1_keeps_opening(tmp_path):
    study = nwsim.load(SAMPLE)
    assert (
        study.summary.wins.tolist()
        == study.games.groupby("row")
        .outcome.agg(lambda outcomes: (outcomes == "win").sum())
        .tolist()
    )
    assert len(study.differences) == 1
    assert len(study.details.heroes) == 4
    assert "is better than" in repr(study)


@pytest.mark.parametrize(
    ("options", "differs"),
    [
        (("--seed", 1), "the seed is 0 there and 1 here"),
        (("--set", "cards.skull=3"), "the box value cards.skull is 4 there and 3 here"),
        (("--policy", "novice"), "--policy is 'casual' there and 'casual, novice' here"),
        (("--players", 2), "--players is '2, 3' there and '2' here"),
        (("--variant", "easy"), "--variant is absent there and 'easy' here"),
    ],
)
def test_a_different_study_is_never_overwritten(command, tmp_path, options, differs):
    assert command("run", *QUICK, "--out", tmp_path).returncode == 0
    before = contents(tmp_path)
    done = command("run", *QUICK, *options, "--out", tmp_path)
    assert done.returncode == 2
    assert differs in done.stderr.partition("What differs")[2]
    assert command("run", *QUICK, "--jobs", 1, "--out", tmp_path).returncode == 0
    assert contents(tmp_path) == before


def test_someone_elses_folder_or_file_is_left_alone(command, tmp_path):
    (tmp_path / "summary.csv").write_text("mine")
    for out in (tmp_path, tmp_path / "summary.csv", tmp_path / "summary.csv" / "below"):
        assert command("run", *QUICK, "--out", out).returncode == 2
    assert contents(tmp_path) == {"summary.csv": b"mine"}


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("manifest.json", '{"format": 3}', "reads formats 1 and 2, not 3"),
        ("manifest.json", "{", "damaged"),
        ("summary.json", "{}", "it lacks"),
        ("details.json", "3", "damaged"),
    ],
)
def test_a_damaged_study_is_bad_input(command, tmp_path, file, text, message):
    assert "no stored study" in command("report", tmp_path).stderr
    folder = shutil.copytree(SAMPLE, tmp_path / "study")
    (folder / file).write_text(text)
    done = command("report", folder)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "run --players 3,1 --set rules.draw_on=[1,2] --seed 3",
        "compare novice",
        "sweep --vary cards.skull=0,4 --vary rules.lives=3..4",
        "balance --target 30% --vary cards.skull=2..5",
        "sensitivity --players 2",
        "sensitivity --assumed --boxes 5",
    ],
)
def test_every_command_stores_a_study_that_its_own_command_plays_again(
    command, tmp_path, monkeypatch, line
):
    monkeypatch.chdir(tmp_path)
    assert command(*line.split(), *QUICK, "--out", "one", "--chart", "chart.png").returncode == 0
    study = nwsim.load("one")
    again = command(*shlex.split(study.as_json()["command"])[1:], "--json")
    assert json.loads(again.stdout)["results"] == study.as_json()["results"]
    assert len(study.games) == study.summary.games.sum()
    assert len(study._answer.charts(study._details)) >= 7
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


def test_a_python_call_records_the_command_that_does_the_same(command):
    options = {"set": {"cards": {"skull": "-=1"}, "rules.draw_on": [1, 2]}, "players": [2, 3]}
    document = nwsim.sweep({"cards.vega": range(2)}, games=5, policy="novice", **options).as_json()
    again = json.loads(command(*shlex.split(document["command"])[1:], "--json").stdout)
    assert again["results"] == document["results"]
    row = document["results"][-1]
    alone = command("run", *shlex.split(row["arguments"]), "--games", 5, "--details", "--json")
    assert json.loads(alone.stdout)["results"] == [row]


@pytest.fixture(scope="module")
def odd_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    names = NAMES + [f"variant {number}" for number in range(25)]
    for number, name in enumerate(names):
        (folder / f"{number}.toml").write_text(f"name = '{name}'\ncards.bandage = {number}")
    (folder / "box.toml").write_text("name = '</title><i>ours'")
    variants = [folder / f"{number}.toml" for number in range(len(names))]
    options = {"policy": "casual", "games": 30, "players": [1, 3], "box": folder / "box.toml"}
    nwsim.simulate(variant=variants, out=folder / "study", **options)
    return folder / "study"


@pytest.mark.slow
def test_names_stay_text_in_the_terminal_and_the_csv(odd_study):
    text = repr(nwsim.load(odd_study))
    *short, long = NAMES
    assert all(name in text for name in short)
    assert re.search(".*?".join(long.split()), text, re.DOTALL)  # folded, within its column
    with (odd_study / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {"'=1+1", "$^$"} <= {row["variant"] for row in csv.DictReader(file)}


@pytest.mark.slow
def test_thirty_variants_and_long_names_do_not_overlap(odd_study):
    chart = nwsim.load(odd_study).plot()
    chart.draw_without_rendering()
    labels = [label.get_window_extent() for label in chart.axes[0].get_yticklabels()]
    assert len(labels) == 31
    assert not any(one.overlaps(other) for one, other in combinations(labels, 2))
    assert min(label.x0 for label in labels) >= 0
    assert chart.axes[0].get_position().width > 0.5


@pytest.mark.long
@pytest.mark.filterwarnings("error::UserWarning")  # matplotlib's way to say that a layout collapsed
def test_the_report_in_a_browser(odd_study, open_page, tmp_path, command):  # noqa: F811
    page_file = nwsim.report(odd_study)
    page = open_page(shutil.copy(page_file, tmp_path))  # alone, away from its charts
    text = page.inner_text("body")
    assert "</title><i>ours" in page.title()
    assert all(name.strip() in text for name in NAMES)
    assert page.locator("b, i").count() == 0
    assert text.index("Findings") < text.index("Charts") < text.index("Assumed values")
    assert "One player and three are equal by construction" in page.inner_text("#findings")
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) >= 5
    assert all(widths)
    assert (
        len(list(odd_study.glob("charts/*.png")))
        == len(list(odd_study.glob("charts/*.svg")))
        == len(widths)
    )
    replay = page.inner_text("pre >> nth=0").splitlines()[0]
    assert command(*shlex.split(replay)[1:]).returncode == 0
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_unknown_chart_lists_those_that_there_are():
    with pytest.raises(nwsim.InputError, match=r"Allowed: win_rates\. Run with details=True"):
        nwsim.simulate(games=1).plot("cards")


def test_a_changed_value_in_a_notebook_does_not_overwrite_the_figures(tmp_path):
    knobs = {"defers": True}

    def sharing(game, box, memory):
        return DEFER if knobs["defers"] or game.phase != HELP_FIGHT else PASS

    options = {"policy": nwsim.team("novice", sharing=sharing), "games": 5, "jobs": 1}
    document = nwsim.simulate(out=tmp_path, **options).as_json()
    assert document["command"] is document["results"][0]["arguments"] is None
    knobs["defers"], before = False, contents(tmp_path)
    with pytest.raises(nwsim.InputError, match="a value that it reads"):
        nwsim.simulate(out=tmp_path, **options)
    assert contents(tmp_path) == before


def test_the_manifest_has_the_guess_and_not_what_was_tried(tmp_path):
    nwsim.sweep("cards.bandage=1..2", policy="novice", games=1, out=tmp_path)
    assert json.loads((tmp_path / "manifest.json").read_text())["assumed"]["cards.bandage"] == 8


@pytest.mark.slow
@pytest.mark.usefixtures("no_pictures")
def test_the_report_of_a_balance_says_whose_games_it_describes(tmp_path):
    options = {"players": 3, "policy": "casual", "games": 300, "out": tmp_path}
    nwsim.balance("99%", vary="cards.skull=0,4", **options)
    assert "proposal 1, 3 players: a typical" in nwsim.report(tmp_path).read_text(encoding="utf-8")
    assert "Proposal 1: Take out all skulls." in nwsim.load(tmp_path).plot("course").get_supxlabel()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
@pytest.mark.usefixtures("no_pictures")
def test_a_file_name_in_an_old_encoding_can_be_played_stored_and_reported(tmp_path):
    box = tmp_path / os.fsdecode("café.toml".encode("latin-1"))
    box.write_text("cards.skull = 3")
    options = {"box": box, "policy": "novice", "games": 10}
    played = nwsim.simulate(**options).as_json()
    nwsim.simulate(**options, out=tmp_path / "study")
    assert nwsim.load(tmp_path / "study").as_json() == played
    assert r"caf\udce9" in nwsim.report(tmp_path / "study").read_text(encoding="utf-8")
