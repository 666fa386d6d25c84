import json
import re
from pathlib import Path

import pytest

import nwsim
from nwsim.analyses import balance
from nwsim.analyses.axes import left_open
from nwsim.analyses.balance.changes import ability_groups, family_groups
from nwsim.box.components import CARDS
from nwsim.play.setups import plan_setups
from nwsim.play.workers import Workers
from nwsim.views.house_rules import house_rules

QUICK = {"policy": "casual", "players": 3, "games": 3000}
POSITION = """turn = "keelin"
heroes = { keelin = { at = "library", lives = 2 }, wilko = { at = "library", lives = 2 } }
"""
TWO_PLACES = {
    "board.start": "library",
    "board.locations": ["a", "b"],
    "board.junctions": [],
    "board.roads": [["library", "a", 1], ["a", "b", 1]],
}


@pytest.fixture(autouse=True)
def few_games_for_other_teams(monkeypatch):
    monkeypatch.setattr(balance, "OTHER_TEAM_GAMES", 1)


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
    assert "Play with only one skull" in repr(results)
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
    vary = "monsters.blanks_per_absent_hero=1..5"
    results = nwsim.balance(equal=True, vary=vary, policy="casual", games=6000, tolerance="2%")
    two, three = rate_with(results.candidates.set[0], players=[2, 3])
    assert abs(two - three) < 0.035  # the tolerance, and four standard errors


@pytest.mark.slow
@pytest.mark.usefixtures("brief_search")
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


def test_the_proposal_and_its_file_hold_all_that_differs_from_the_owners_box(
    command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    given = "--variant easy --set cards.skull=6 --set cards.vega=4 --vary cards.skull=0,6"
    table = ("--policy", "casual", "--players", 2, "--games", 300)
    done = command("balance", "--target", "99%", *given.split(), *table)
    said = " ".join(done.stdout.split())
    for words in (
        "Take out all skulls; play with only four Vega cards, and take out the rest",
        "shuffle in six blank monster cards, not three",
        "start with four lives each, and never heal above four",
        "The box is three blank monster cards short",
        "Use coins",
    ):
        assert words in said
    line = re.search(r"nwsim (run .*)", done.stdout + done.stderr)[1]
    assert "--set" not in line
    played = json.loads(command(*line.split(), "--json").stdout)["results"][-1]
    assert f"That gives {played['win_rate']:.1%}" in said


def test_a_search_may_add_to_the_duds_of_a_box_and_a_position_leaves_only_rules_of_play(tmp_path):
    (tmp_path / "duds.toml").write_text('rules.duds = ["bandage"]')
    (tmp_path / "p.toml").write_text(POSITION)
    bases = plan_setups(box=tmp_path / "duds.toml", start=tmp_path / "p.toml", policy="casual")
    tried = [each.settings for group in family_groups(bases) for each in group.changes]
    keys = {key.removeprefix("rules.") for settings in tried for key in settings}
    assert keys == {"draw_on", "revive_after", "duds", "hand_limit"}
    duds = [settings["rules.duds"] for settings in tried if "rules.duds" in settings]
    assert duds == [("bandage", "skull"), ("bandage", "vega"), ()]


def test_the_search_needs_no_stand_in_but_coins_and_prefers_to_do_without():
    bases = plan_setups(policy="casual")
    burdens = {}
    for change in (each for group in family_groups(bases) for each in group.changes):
        burdens[str(change.settings)] = change.burden
        for base in bases:
            played = base.with_settings(change.settings).box
            for rule in house_rules(played.values, base.box.values, base.heroes):
                assert not rule.stand_in or rule.stand_in.startswith("Use coins")
    more, fewer = ({"rules.lives": by, "rules.max_lives": by} for by in ("+=1", "-=1"))
    assert burdens[str(more)] > burdens[str(fewer)]


def test_keys_that_a_position_fixes_are_left_out(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.toml").write_text(POSITION)
    line = "balance --target 50% --from p.toml --policy casual --games 50 --vary rules.lives=1..3"
    done = command(*line.split(), "--vary", "rules.hand_limit=3,4", "--json")
    assert "Left out, as fixed by the position: rules.lives." in done.stderr
    assert json.loads(done.stdout)["tried"]["candidates"] == 2
    refused = command(*line.split())
    assert (refused.returncode, "the position fixes all" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        (POSITION, ["rules.lives", "rules.opening_cards"]),
        (POSITION.replace(", lives = 2", ""), ["rules.opening_cards"]),
        ("pile = { vega = 2 }\n" + POSITION, ["rules.lives", "rules.opening_cards", "cards.vega"]),
        (
            POSITION + "monsters = { " + ", ".join(f"{n} = ['book']" for n in "ab") + " }",
            ["rules.lives", "rules.opening_cards", "tokens.book", "monsters.blanks"],
        ),
    ],
)
def test_what_a_position_fixes(tmp_path, text, fixed):
    (tmp_path / "p.toml").write_text(text)
    setups = plan_setups(start=tmp_path / "p.toml", settings=TWO_PLACES, policy="casual")
    keys = ["rules.lives", "rules.max_lives", "rules.opening_cards", "cards.vega"]
    keys += ["tokens.book", "monsters.blanks"]
    with pytest.warns(UserWarning, match=f"position: {', '.join(fixed)}.$"):
        assert left_open(keys, setups) == [key for key in keys if key not in fixed]


def test_a_board_for_one_player_count_cannot_go_into_one_proposal(tmp_path):
    (tmp_path / "v.toml").write_text('players = 2\nboard.crossroads.nw = ["n", "s"]')
    with pytest.raises(nwsim.InputError, match="for one player count only"):
        nwsim.balance("50%", variant=tmp_path / "v.toml")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "either a --target"),
        ("--target 70% --equal", "either a --target"),
        ("--target 70", "Did you mean 70%?"),
        ("--target 70% --tolerance 1", "Did you mean 1%?"),
        ("--equal --players 3", "needs two player counts"),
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


@pytest.mark.long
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


@pytest.mark.long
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


@pytest.mark.slow
def test_a_limit_on_the_quiet_spell_is_kept_and_a_timer_may_do_it(brief_search):
    table = {"policy": "skilled", "players": 3, "games": 600}
    results = nwsim.balance("80%", max_quiet=10, tolerance="5%", **table)
    best = results.as_json()["candidates"][0]
    (again,) = nwsim.simulate(set=best["set"], details=True, **table).as_json()["results"]
    quiet = again["experience"]["quiet_spell"]["median"]
    assert quiet <= 10 and f"goes up to {quiet:.0f} turns without a fight" in repr(results)
    tried = ability_groups(plan_setups(3))
    assert {"quiet", "defeat"} <= {v for g in tried for c in g.changes for v in c.settings.values()}


def test_a_limit_that_binds_is_named():
    results = nwsim.balance("24%", vary="cards.skull=3..5", max_dead=2, tolerance="9%", **QUICK)
    assert results.candidates.unmet[0] == ["max_dead"]
    spell = results.candidates.results[0][0]["experience"]["dead_spell"]["p90"]
    first = results._answer.findings()[0]
    assert re.match(
        r"Not reached: no rules .* dead for more than 2 turns of their own in a row\.", first
    )
    assert re.search(f"can be met instead: .* dead for more than {spell:.0f} turns", first)


@pytest.mark.long
def test_equal_changes_one_count_for_one_party():
    best = nwsim.balance(equal=True, tolerance="2%", games=6000).candidates.iloc[0]
    assert (best.changes, best.within_tolerance) == (1, True)
    assert all(key.startswith("two_players.") or "absent_hero" in key for key in best.set)
