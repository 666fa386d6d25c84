import json
from pathlib import Path

import pytest

import nwsim
from nwsim.box.components import CARDS
from nwsim.box.contents import standard_box
from nwsim.box.schema import READERS
from nwsim.language import LANGUAGES, speaking
from nwsim.play.workers import Workers
from nwsim.views.house_rules import house_rules

QUICK = {"policy": "casual", "players": 3, "games": 3000}


def rate_with(settings, **options):
    return nwsim.simulate(
        set=settings, **QUICK | {"games": 20_000, "seed": 9} | options
    ).summary.win_rate


@pytest.mark.slow
def test_it_finds_the_value_that_gives_the_target_and_confirms_it_on_the_users_seed():
    target = rate_with({"cards.skull": 1})[0]
    results = nwsim.balance(target, vary="cards.skull=0..8", tolerance="2.5%", **QUICK)
    best = results.candidates.iloc[0]
    assert (best.set, best.within_tolerance) == ({"cards.skull": 1}, True)
    assert best.win_rate == rate_with(best.set, games=3000, seed=0)[0]
    assert {row["policy"] for row in best.other_policies} == {
        "random",
        "novice",
        "family",
        "skilled",
        "expert",
    }
    assert "take out three skulls" in repr(results)
    assert "Assuming casual play" in repr(results)


@pytest.mark.slow
def test_the_search_plays_other_seeds_and_spends_its_games_on_the_promising(monkeypatch):
    spent, play = {}, Workers.play

    def counting(self, requests):
        for each in requests:
            if each.seed != 0:
                spent[each.box["cards.skull"]] = each.first + each.count
        return play(self, requests)

    monkeypatch.setattr(Workers, "play", counting)
    nwsim.balance(0.42, vary="cards.skull=0..12", **QUICK)
    assert spent[0] == 3000
    assert spent[12] <= 300


@pytest.mark.slow
def test_the_fewest_changes_within_the_tolerance_beat_a_nearer_candidate():
    target = rate_with({"cards.skull": 2, "cards.bandage": 9})[0]
    vary = ["cards.skull=0..4", "cards.bandage=8..9"]
    best = nwsim.balance(target, vary=vary, tolerance="8%", **QUICK).candidates.iloc[0]
    assert best.set == {"cards.skull": 2}
    assert nwsim.balance(target, vary=vary, tolerance="30%", **QUICK).candidates.set[0] == {}


def test_it_assumes_no_direction():
    """On a short deck with lives to spare, skulls are time, so more of them make it easier."""
    short = {"cards": {**dict.fromkeys(CARDS, 0), "book": 9, "skull": 6}, "monsters.tokens_each": 0}
    short["rules"] = {"lives": 50, "max_lives": 50}
    results = nwsim.balance("99%", vary="cards.skull=0..20", set=short, **QUICK).as_json()
    assert results["reached"]
    assert results["candidates"][0]["set"]["cards.skull"] > 6


@pytest.mark.slow
def test_out_of_reach_is_said_and_the_nearest_given():
    results = nwsim.balance("95%", vary="cards.skull=0..6", **QUICK)
    assert (results.as_json()["reached"], results.candidates.set[0]) == (False, {"cards.skull": 0})
    assert "out of reach" in repr(results)


@pytest.mark.slow
def test_equal_closes_the_gap():
    vary = "monsters.blanks_per_absent_hero=0..12"
    results = nwsim.balance(equal=True, vary=vary, policy="casual", games=6000, tolerance="2%")
    two, three = rate_with(results.candidates.set[0], players=[2, 3])
    assert abs(two - three) < 0.035  # the tolerance, and four standard errors


@pytest.mark.slow
def test_a_family_gets_house_rules_and_a_variant_file_that_plays(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("balanced.toml").write_text("# mine")
    options = ("--players", 3, "--games", 2000, "--json")
    done = command("balance", "--target", "0,4", "--tolerance", "3%", "--lang", "nl", *options)
    document = json.loads(done.stdout)
    best = document["candidates"][0]
    assert document["policy"] == "casual"
    assert best["changes"] <= 2
    assert (document["variant_file"], Path("balanced.toml").read_text()) == (
        "balanced-2.toml",
        "# mine",
    )
    played = command("run", "--variant", "balanced-2.toml", "--policy", "casual", *options)
    assert json.loads(played.stdout)["results"][1]["win_rate"] == best["win_rate"]
    assert abs(best["win_rate"] - 0.4) <= 0.03


@pytest.mark.parametrize(
    ("new", "english", "dutch"),
    [
        ({"cards.skull": 2}, "take out two skulls", "haal twee doodshoofden uit het spel"),
        ({"cards.book": 4}, "add one book card", "voeg één kanskaart met boek toe"),
        ({"rules.lives": 1}, "start with one life each", "begin elk met één leven"),
        ({"monsters.cards": 11, "monsters.blanks": 2}, "count two monster cards as", "tel twee"),
        ({}, "change nothing", "verander niets"),
    ],
)
def test_house_rules_in_words(new, english, dutch):
    assert house_rules(new, standard_box().values).startswith(english)
    with speaking("nl"):
        assert house_rules(new, standard_box().values).startswith(dutch)


def test_every_count_and_reading_has_words_in_both_languages():
    box = standard_box()
    for key in (key for key in READERS if isinstance(box[key], int)):
        new = {key: not box[key] if isinstance(box[key], bool) else box[key] + 1}
        for code in LANGUAGES:
            with speaking(code):
                assert key not in house_rules(new, box.values)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "either a --target"),
        ("--target 70% --equal", "either a --target"),
        ("--target 70", "Did you mean 70%?"),
        ("--target 70% --tolerance 1", "Did you mean 1%?"),
        ("--equal --players 3", "both two and three players"),
        ("--target 70% --policy casual --policy skilled", "one --policy"),
        ("--target 70% --max-minutes long", "--max-minutes: must be a number"),
        ("--target 70% --max-dead -1", "--max-dead: must be a whole number"),
        ("--target 70% --lang de", "unknown language"),
        ("--target 70% --save pyproject.toml", "exists, and is left as it is"),
    ],
)
def test_bad_input(command, options, message):
    done = command("balance", *options.split())
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.slow
def test_a_miss_within_the_luck_of_the_games_is_not_called_out_of_reach():
    target = rate_with({"cards.skull": 2})[0]
    results = nwsim.balance(target, vary="cards.skull=2,8", tolerance="0.001%", **QUICK)
    assert "Too few games to tell" in repr(results)


def test_values_that_cannot_be_played_are_named():
    results = nwsim.balance("70%", vary="rules.lives=2..5", **QUICK | {"games": 100})
    assert len(results.impossible) == 2
    assert "may not be above rules.max_lives" in repr(results)


@pytest.mark.slow
def test_equal_does_not_settle_for_a_game_that_nobody_wins():
    document = nwsim.balance(equal=True, games=1000).as_json()
    before = sum(row["win_rate"] for row in document["unchanged"]) / 2
    assert document["candidates"][0]["win_rate"] > before / 2


def test_an_interval_outside_the_tolerance_is_not_reached_and_the_file_says_so(tmp_path):
    row = nwsim.simulate(set={"cards.skull": 2}, **QUICK).summary.iloc[0]
    target, file = row.ci_high + 0.012, tmp_path / "v.toml"  # within three standard errors
    results = nwsim.balance(target, vary="cards.skull=2,8", save=file, **QUICK)
    assert not results.as_json()["too_close_to_tell"]
    assert "not reached" in repr(results)
    assert "not reached" in file.read_text()


@pytest.mark.slow
def test_limits_are_kept_for_both_counts_and_the_saved_variant_plays_the_same(tmp_path):
    limits = {"max_minutes": 35, "max_dead": 4, "tolerance": "3%", "games": 4000}
    results = nwsim.balance("70%", save=tmp_path / "v.toml", seat={"keelin": "family"}, **limits)
    assert results.as_json()["reached"]
    again = nwsim.simulate(
        variant=tmp_path / "v.toml", policy="casual", seat="keelin=family", games=4000, details=True
    ).summary[2:]
    assert list(again.win_rate) == [row["win_rate"] for row in results.candidates.results[0]]
    assert (abs(again.win_rate - 0.7) <= 0.03).all()
    assert (again.median_minutes <= 35).all()
    assert (again.p90_dead_spell <= 4).all()
    assert "The median game takes" in repr(results)


def test_a_limit_that_binds_is_named():
    results = nwsim.balance("24%", vary="cards.skull=3..5", max_dead=2, tolerance="9%", **QUICK)
    assert results.candidates.unmet[0] == ["max_dead"]
    assert "Not reached: no rules were found that give this win rate within --max-dead 2" in repr(
        results
    )


@pytest.mark.slow
def test_equal_changes_one_count_for_one_party():
    best = nwsim.balance(equal=True, tolerance="2%", games=6000).candidates.iloc[0]
    assert (best.changes, best.within_tolerance) == (1, True)
    assert all(key.startswith("two_players.") or "absent_hero" in key for key in best.set)
