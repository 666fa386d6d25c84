"""`nwsim levels`, and its sheet."""

import json
import math
import re

import pytest
from browsing import browser, open_page  # noqa: F401
from sheets import PROOFS, proven_levels

import nwsim
from nwsim.analyses.levels import LevelsAnalysis
from nwsim.analyses.levels.sheet import sheet_page
from nwsim.analyses.requests import LevelsRequest
from nwsim.box.schema import READERS
from nwsim.language import LANGUAGES, speaking


@pytest.mark.long
def test_the_usual_search_finds_six_simple_levels_that_hold_on_games_of_their_own():
    answer = nwsim.levels()._answer
    assert [(level.name, level.players) for level in answer.levels] == [
        (name, players) for name in ("easy", "normal", "hard") for players in (2, 3)
    ]
    for level in answer.levels:
        options = {"players": level.players, "set": level.set, "policy": "casual"}
        row = nwsim.simulate(games=20_000, seed=5, details=True, **options).summary.iloc[0]
        assert level.reached
        assert abs(row.win_rate - level.target) < 0.03 + 0.01  # three standard errors
        assert row.median_minutes <= 45.5
        assert level.experience.dead_spell.p90 <= 6
        weaker, stronger = (other.win_rate for other in level.other_policies)
        assert weaker < row.win_rate < stronger
    for players in (2, 3):  # no count goes up and then down from easy to hard
        levels = [level for level in answer.levels if level.players == players]
        was = {key: value for level in levels for key, value in level.was.items()}
        for key in (key for key in was if type(was[key]) is int):
            counts = [level.set.get(key, was[key]) for level in levels]
            assert counts in (sorted(counts), sorted(counts, reverse=True)), key
    own = [rule.settings for rules in answer.shared_and_own()[1] for rule in rules]
    keys = {key for settings in own for key in settings}
    counts = {re.sub(r"(monsters).(cards|blanks.*)|(rules).*lives", r"\1\3", key) for key in keys}
    assert 1 <= len(counts) <= 2
    assert all(isinstance(value, int) for settings in own for value in settings.values())


def crowded_levels():
    """Far more than a search gives, with the standard board as another board."""
    answer = proven_levels("standard")
    board = {key: value for key, value in nwsim.open_box().values.items() if "board." in key}
    for number, level in enumerate(answer.levels):
        level.set = {"monsters.cards": 12 - number, "monsters.blanks": 5 + number}
        level.set |= {"cards.bandage": number, "rules.revive_after": 1 + number}
        level.set |= {"rules.draw_on": [1, 1 + number], "rules.hand_limit": 5 + number}
        level.set |= {"heroes.keelin.extra_lives": 1 + number, "rules.duds": ["vega"]}
        level.set |= board | {"board.crossroads.nw": ["n", "s"]}
        level.unmet = ["target", "max_minutes"][: number % 3]
    return answer


@pytest.mark.slow
def test_the_sheet_prints_as_one_page_without_keys(open_page, tmp_path):  # noqa: F811
    for answer in (*map(proven_levels, PROOFS), crowded_levels()):
        for code in LANGUAGES:
            with speaking(code):
                (tmp_path / "sheet.html").write_text(sheet_page(answer), encoding="utf-8")
            page = open_page(tmp_path / "sheet.html")
            assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
            text = page.inner_text("body")
            assert not [key for key in READERS if key in text]
            assert ("Aangenomen" if code == "nl" else "Assumed") in text
            assert page.locator(".level").count() == 6
            page.close()


def test_the_minutes_are_those_of_a_win_and_the_limit_says_what_it_bounds():
    answer = proven_levels("duds")
    minutes = answer.levels[-1].experience.minutes
    assert (round(minutes.median), round(minutes.wins.median)) == (35, 57)
    assert "A win takes about 55 minutes" in sheet_page(answer)
    assert "35/57" in str(answer.tables())
    for text in (sheet_page(answer), answer.findings()[-1]):
        assert "half of all games, won or lost, are over within 45 minutes" in text
        assert "a win may take longer" in text
    assert "a win may take longer" not in proven_levels("standard").bounds()


def test_a_limit_is_said_to_be_within_reach_only_if_every_win_rate_is_met():
    answer = proven_levels("standard")
    answer.max_minutes, answer.levels[5].unmet = 36, ["max_minutes"]
    (failure,) = answer.failures()
    assert re.fullmatch(
        "Not reached for hard, 3 players: .* 36 .* instead: .* 39 minutes.", failure
    )
    answer.levels[0].unmet = ["target"]
    assert "can be met" not in " ".join(answer.failures())
    assert answer.findings()[:2] == answer.failures()


def test_the_names_on_a_board_stay_text():
    answer = proven_levels("standard")
    answer.levels[0].set = {"board.start": "<b>\x1b", "board.locations": ["{a}"]}
    answer.levels[0].set |= {"board.junctions": [], "board.roads": [["<b>\x1b", "{a}", 1]]}
    assert "&lt;b&gt;\\x1b – {a}: 1" in sheet_page(answer)
    assert "\x1b" not in " ".join(answer.findings())


@pytest.mark.slow
@pytest.mark.usefixtures("brief_search")
def test_a_limit_that_cannot_be_met_comes_first_and_the_study_is_stored(command, tmp_path):
    line = "levels --players 1,3 --max-minutes 3 --max-dead 99 --games 100 --tolerance 25% --out"
    done = command(*line.split(), tmp_path / "s", "--sheet", tmp_path / "s.html")
    stored = nwsim.load(tmp_path / "s")
    assert stored.levels.unmet[0] == ["max_minutes"]
    kept = math.ceil(max(level.experience.minutes.median for level in stored._answer.levels))
    failure = f"Not reached: .* within 3 minutes. This can be met instead: .* within {kept} minutes"
    assert re.match(failure, " ".join(done.stdout.split()))
    sheet = (tmp_path / "s.html").read_text(encoding="utf-8")
    assert re.search(f"{failure}.*<h2>1 or 3 players", sheet, re.DOTALL)
    assert "This can be met instead" in nwsim.report(tmp_path / "s").read_text(encoding="utf-8")
    assert json.loads(command(*line.split(), tmp_path / "s", "--json").stdout) == stored.as_json()


@pytest.mark.long
def test_a_hopeless_limit_gives_levels_as_short_as_a_fair_one_does():
    hopeless = nwsim.levels(max_minutes=5, players=3, games=4000)._answer
    assert hopeless.limits_met()["max_minutes"] <= 25
    assert not any("target" in level.unmet for level in hopeless.levels)


@pytest.mark.slow
@pytest.mark.usefixtures("brief_search")
def test_the_set_of_a_level_has_the_board_of_its_variant(command, tmp_path):
    (tmp_path / "ring.toml").write_text(
        'board = { start = "a", locations = ["b", "c"], roads = [["a", "b", 1], ["b", "c", 2]] }'
    )
    sheet = tmp_path / "sheet.html"
    options = "--variant", tmp_path / "ring.toml", "--sheet", sheet, "--json"
    found = json.loads(command("levels", "--players", 3, "--games", 100, *options).stdout)
    assert found["sheet"] == str(sheet)
    assert "a – b: 1; b – c: 2" in sheet.read_text(encoding="utf-8")
    for level in found["levels"]:
        again = nwsim.simulate(set=level["set"], players=3, policy="casual", games=100)
        assert again.summary.mean_turns[0] == level["results"][0]["mean_turns"]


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
