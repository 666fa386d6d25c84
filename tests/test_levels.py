"""`nwsim levels`, and its sheet."""

import copy
import json
import re

import pytest
from browsing import browser, open_page  # noqa: F401

import nwsim
from nwsim.analyses.levels.sheet import sheet_page
from nwsim.analyses.levels.work import LevelsAnalysis
from nwsim.analyses.requests import LevelsRequest
from nwsim.box.schema import READERS
from nwsim.language import speaking


@pytest.fixture(scope="module")
def found():
    return nwsim.levels()


@pytest.mark.slow
def test_all_six_hold_on_games_of_their_own(found):
    levels = found.as_json()["levels"]
    assert [(each["name"], each["players"]) for each in levels] == [
        (name, players) for name in ("easy", "normal", "hard") for players in (2, 3)
    ]
    for level in levels:
        options = {"players": level["players"], "set": level["set"], "policy": "casual"}
        row = nwsim.simulate(games=20_000, seed=5, details=True, **options).summary.iloc[0]
        assert level["reached"]
        assert abs(row.win_rate - level["target"]) < 0.03 + 0.01  # three standard errors
        assert row.median_minutes <= 45.5
        assert level["results"][0]["experience"]["dead_spell"]["p90"] <= 6
        weaker, stronger = (other["win_rate"] for other in level["other_policies"])
        assert weaker < row.win_rate < stronger


@pytest.mark.slow
def test_no_count_goes_up_and_then_down_from_easy_to_hard(found):
    for players in (2, 3):
        levels = [level for level in found._answer.levels if level.players == players]
        was = {key: value for level in levels for key, value in level.was.items()}
        for key in (key for key in was if type(was[key]) is int):
            counts = [level.set.get(key, was[key]) for level in levels]
            assert counts in (sorted(counts), sorted(counts, reverse=True)), key


@pytest.mark.slow
def test_the_levels_differ_by_at_most_two_counts(found):
    answer = found._answer
    keys = {key for level in answer.levels for key in answer.own(level)}
    counts = {re.sub(r"(monsters).(cards|blanks.*)|(rules).*lives", r"\1\3", key) for key in keys}
    assert 1 <= len(counts) <= 2
    assert all(isinstance(level.set.get(key, 0), int) for level in answer.levels for key in keys)


@pytest.mark.slow
@pytest.mark.parametrize("code", ["en", "nl"])
@pytest.mark.parametrize("is_crowded", [False, True])
def test_the_sheet_prints_as_one_page_without_keys(found, open_page, tmp_path, code, is_crowded):  # noqa: F811
    answer = copy.deepcopy(found._answer)
    for number, level in enumerate(answer.levels if is_crowded else ()):
        level.set = {"monsters.cards": 12 - number, "monsters.blanks": 1 + number}
        level.set |= {"cards.bandage": number, "rules.revive_after": 1 + number}
        level.set |= {"rules.draw_on": [1, 1 + number], "rules.hand_limit": 5 + number}
        level.set |= {"heroes.wilko.extra_lives": 1 + number, "rules.duds": ["vega"]}
        level.was = {key: nwsim.open_box()[key] for key in level.set}
    with speaking(code):
        (tmp_path / "sheet.html").write_text(sheet_page(answer), encoding="utf-8")
    page = open_page(tmp_path / "sheet.html")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
    text = page.inner_text("body")
    assert not [key for key in READERS if key in text]
    assert ("Aangenomen" if code == "nl" else "Assumed") in text
    assert page.locator(".level").count() == 6


@pytest.mark.slow
@pytest.mark.usefixtures("brief_search")
def test_a_limit_that_cannot_be_met_is_named_and_the_study_is_stored(command, tmp_path):
    line = "levels --players 1,3 --max-minutes 3 --games 500 --out", tmp_path / "s"
    done = command(*line[0].split(), line[1], "--sheet", tmp_path / "s.html")
    assert re.search(r"Not reached for easy, 1 player.*within --max-minutes 3", done.stdout)
    assert "1 or 3 players" in (tmp_path / "s.html").read_text(encoding="utf-8")
    stored = nwsim.load(tmp_path / "s")
    assert stored.levels.unmet[0].count("max_minutes") == 1
    assert "At every level" in nwsim.report(tmp_path / "s").read_text(encoding="utf-8")
    assert json.loads(command(*line[0].split(), line[1], "--json").stdout) == stored.as_json()


@pytest.mark.parametrize(
    "typed",
    ["80%,60,5%,30%", "0.8,0.605,0.3", "0,8; 0,605; 0,3", "0,8 0,605 0,3", "80%, 60.5%, 30%"],
)
def test_targets_as_people_type_them(typed):
    analysis = LevelsAnalysis(LevelsRequest(targets=typed))
    assert analysis.choices["targets"] == [0.8, 0.605, 0.3]


def test_a_target_may_begin_with_its_decimal_point():
    assert LevelsAnalysis(LevelsRequest(targets="85%,65%,.5%")).choices["targets"][2] == 0.005


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--targets 80%,60%", "give three win rates"),
        ("--targets 40%,65%,85%", "easy comes first"),
        ("--targets 85,65,40", "Did you mean 85%?"),
        ("--targets 90,85%,65%,40%,20", "give three win rates"),
        ("--targets=-85%,65%,40%", "not '-85%'"),
        ("--heroes all", "one party for each player count"),
        ("--sheet pyproject.toml", "is not a sheet from nwsim"),
    ],
)
def test_bad_input(command, options, message):
    done = command("levels", *options.split())
    assert (done.returncode, message in done.stderr) == (2, True)
