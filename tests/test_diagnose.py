"""A diagnosis, against figures that are found in other ways."""

import json
from pathlib import Path

import pytest
from browsing import browser, open_page  # noqa: F401

import nwsim

pytestmark = pytest.mark.slow
CASUAL = {"players": 3, "policy": "casual", "games": 2000}
OWN_PIECES = """
cards.elixir = 2
heroes.ava.dice = [["feather", "blood", "fang", "potion", "book", "torch"]]
abilities.elixir = { card = "elixir", when = "drawn", lives = 1 }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("diagnosis")


@pytest.fixture(scope="module")
def found(folder):
    return nwsim.diagnose(
        variant="no_skulls", html=folder / "page.html", out=folder / "s", **CASUAL
    )


def test_the_lives_lost_are_those_of_the_same_games(found):
    lost = nwsim.trace(**CASUAL).events.query("type == 'lose_life'")
    danger = found.as_json()["diagnoses"][0]["danger"]
    assert danger["to_skulls"] == pytest.approx((lost.cause == "skull").sum() / 2000)
    assert danger["by_space"][0] == pytest.approx(
        (lost.space == "graveyard").sum() / 2000, abs=1e-4
    )
    assert found.as_json()["diagnoses"][1]["danger"]["to_skulls"] == 0


def test_a_cards_worth_is_the_gap_to_the_same_games_with_a_dud(found):
    duds = nwsim.simulate(set={"rules.duds": ["bandage"]}, **CASUAL).summary.win_rate[0]
    worths = found.worths.query("row == 0").set_index("piece")
    assert worths.difference["bandage"] == pytest.approx(found.summary.win_rate[0] - duds)
    assert worths.ci_high["skull"] < 0 < worths.ci_low["wilko"]


def test_the_chance_is_that_of_the_team_that_plays(found):
    """Four standard errors of the win rate are under 0.045."""
    for row, diagnosis in zip(
        found.summary.itertuples(), found.as_json()["diagnoses"], strict=True
    ):
        assert diagnosis["tension"]["start"] == pytest.approx(row.win_rate, abs=0.045)
        assert diagnosis["tension"]["forecast_error"] < 0.05
        assert sum(diagnosis["luck"].values()) == pytest.approx(1)
        assert max(diagnosis["luck"], key=diagnosis["luck"].get) == "power_dice"


def test_stalling_is_flagged_only_where_waiting_brings_cards(found):
    assert found.diagnoses.stalling[0]["is_flagged"]
    hurried = nwsim.diagnose(
        set={"rules.draw_on": [], "monsters.tokens_each": 1}, **CASUAL | {"games": 300}
    )
    assert not hurried.diagnoses.stalling[0]["is_flagged"]


def test_the_page_has_a_chart_for_each_finding_and_says_what_differs(found, folder, open_page):  # noqa: F811
    page = open_page(folder / "page.html")
    assert page.locator("#problems ol li").count() == len(found.as_json()["problems"]) > 0
    assert not page.locator("section").first.is_visible()
    page.get_by_text("The measurements", exact=True).click()
    assert page.locator("section").count() == page.locator("section:has(li):has(img)").count() == 10
    differs = page.locator("table", has_text="the number of skull cards")
    assert differs.locator("td").all_inner_texts()[1:] == ["4", "0"]


def test_it_is_stored_and_reported(found, folder, monkeypatch):
    monkeypatch.setattr("nwsim.analyses.answers.Answer.charts", lambda *_: {})  # the page has them
    assert nwsim.load(folder / "s").as_json() == found.as_json()
    assert "stalling pays" in nwsim.report(folder / "s").read_text(encoding="utf-8")


@pytest.mark.parametrize("setting", ["rules.lives=0", "monsters.tokens_each=0"])
def test_a_box_on_which_all_games_end_alike_gets_a_page(command, tmp_path, setting):
    options = "--set", setting, "--policy", "novice", "--players", 3, "--games", 10
    done = command("diagnose", *options, "--html", tmp_path / "d.html", "--json")
    page = Path(json.loads(done.stdout)["page"]).read_text(encoding="utf-8")
    assert "too few games end the other way" in page


def test_a_boxs_own_hero_and_card_have_their_worth(tmp_path):
    (tmp_path / "own.toml").write_text(OWN_PIECES)
    found = nwsim.diagnose(box=tmp_path / "own.toml", players=4, policy="novice", games=10)
    assert {"ava", "wilko", "elixir", "skull"} <= set(found.worths.piece)
