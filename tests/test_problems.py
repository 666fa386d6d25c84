"""The problems of a diagnosis: that they are there, and that their remedies do what they say."""

import re

import pytest
from folders import ROOT

import nwsim
from nwsim.analyses.diagnose.figures import Finding
from nwsim.analyses.diagnose.heroes import Member, hit_chance
from nwsim.box.components import HEROES
from nwsim.box.contents import standard_box

GAMES, SECOND_EDITION = 600, ROOT / "results" / "second_edition.toml"
BLIND_WILKO = {"heroes.wilko.dice": [["fang", "blank", "blank", "blank"]]}


@pytest.fixture(scope="module")
def standard():
    return nwsim.diagnose(games=GAMES)


def problems_in(found):
    return {problem["check"]: problem for problem in found.as_json()["problems"]}


@pytest.mark.slow
def test_it_opens_with_what_is_wrong_for_a_family(standard):
    problems = standard.as_json()["problems"]
    assert len(problems) == 5 and [p["kind"] for p in problems[:2]] == ["too_hard", "stalling"]
    two, three = nwsim.simulate(policy="casual", games=GAMES).summary.win_rate
    text = f"Too hard: casual play wins {two:.0%} with 2 players and {three:.0%} with 3 players."
    assert problems[0]["text"] == text and str(standard).splitlines()[2] == f"1. {text}"
    assert "Tension" not in str(standard)


@pytest.mark.slow
def test_a_remedy_has_the_figures_of_its_own_settings(standard):
    remedied = [problem for problem in standard.as_json()["problems"] if problem["remedy"]]
    assert len(remedied) >= 4
    for problem in remedied:
        remedy, players = problem["remedy"], problem["players"]
        options = {"policy": "casual", "players": players, "games": GAMES, "details": True}
        again = nwsim.simulate(set=remedy["set"], **options).summary
        assert (again.win_rate[0], again.median_minutes[0]) == (
            remedy["win_rate"],
            remedy["minutes"],
        )
        assert not re.search(r"\w_\w|\w\.\w", remedy["text"])


@pytest.mark.slow
def test_what_a_remedy_is_said_to_cure_is_within_its_limit(standard):
    rows_keep_to = {
        "the low win rate": lambda row, _: row["win_rate"] >= 0.35,
        "the overlong games": lambda row, _: row["experience"]["minutes"]["median"] <= 60,
        "the dead time": lambda row, _: row["experience"]["dead_spell"]["p90"] <= 10,
        "the stalling": lambda _, strong: strong["experience"]["quiet_spell"]["median"] <= 12,
    }
    claims = 0
    for remedy in filter(None, (each["remedy"] for each in standard.as_json()["problems"])):
        cured = "".join(re.findall(r"It also cures [^.]*", remedy["text"]))
        for name in (name for name in rows_keep_to if name in cured):
            claims += 1
            assert all(map(rows_keep_to[name], *map(remedy["checkup"].get, ("results", "strong"))))
    assert claims >= 3


@pytest.mark.long
def test_a_weak_hero_is_named_with_the_reason_and_a_remedy():
    found = problems_in(nwsim.diagnose(variant="easy", set=BLIND_WILKO, players=2, games=GAMES))
    problem = found["unfair_heroes"]
    assert problem["kind"] == "unfair" and "Keelin and Vladimir win" in problem["text"]
    assert "The dice of Wilko never show" in problem["text"]
    assert any(key.startswith("heroes.") for key in problem["remedy"]["set"])


@pytest.mark.long
def test_an_easy_game_and_a_card_that_does_nothing_are_found():
    easy = nwsim.diagnose(
        set={"monsters.tokens_each": 1, "rules.max_lives": 9, "rules.lives": 9},
        players=3,
        games=GAMES,
    )
    assert problems_in(easy)["too_easy"]["remedy"]["win_rate"] < 0.9
    idle = nwsim.diagnose(
        variant=str(SECOND_EDITION), players=3, set={"cards.crossroad": 12}, games=3000
    )
    problem = problems_in(idle)["idle_card"]
    assert "crossroad" in problem["text"] and problem["remedy"]["set"]["cards.crossroad"] == 0


def test_a_heros_chance_to_hit_is_that_of_its_first_throws():
    """Four standard errors are 0.045."""
    events = nwsim.trace(players=3, policy="novice", games=2000).events
    first = events.query("type == 'throw'").groupby("game").head(1)
    said = sum(hit_chance(standard_box(), Member(hero, HEROES)) for hero in first.hero)
    hits = events.type[first.index + 1] == "remove"
    assert said / len(first) == pytest.approx(hits.mean(), abs=0.045)


@pytest.mark.parametrize(
    ("before", "after", "effect"),
    [
        ((1, 0.8, 1.2), (-0.2, -0.4, -0.1), "cures"),
        ((1, 0.8, 1.2), (-0.1, -0.3, 0.1), "eases"),
        ((1, 0.8, 1.2), (0.9, 0.7, 1.1), "leaves"),
        ((1, 0.8, 1.2), (2, 1.8, 2.2), "worsens"),
        ((0, -0.2, 0.2), (1, 0.8, 1.2), "brings"),
        ((0, -0.2, 0.2), (0.1, -0.1, 0.3), ""),
    ],
)
def test_an_effect_is_claimed_only_if_the_intervals_bear_it_out(before, after, effect):
    assert Finding(*before, rows=[0]).effect_of(Finding(*after, rows=[0])) == effect
