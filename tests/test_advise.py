"""`advise`, and `sensitivity` from a position."""

import json
from itertools import islice

import numpy as np
import pytest
from folders import TABLES, TINY
from judging_advice import loss_of_advice, open_positions
from solving import Optimum

import nwsim
from nwsim.analyses.advise.plans import _by_roll
from nwsim.box.components import HEROES
from nwsim.views.replay.plans import Worded

OTHERS = "\n".join(f"{name} = []" for name in nwsim.open_box()["board.locations"][2:])
# One monster is left. Without a card, Keelin's last life hangs on one throw.
LAST_FIGHT = f"""
turn = "keelin"
pile = {{skull = 1}}
[heroes.keelin]
at = "church"
lives = 1
[heroes.wilko]
at = "library"
lives = 0
cards = ["book"]
[monsters]
church = ["book"]
graveyard = []
{OTHERS}
"""


@pytest.fixture
def advice(tmp_path, command):
    def advise(text, *flags):
        (tmp_path / "table.toml").write_text(text)
        return command("advise", tmp_path / "table.toml", "--games", 2000, *flags)

    return advise


def test_plans_are_in_a_players_words_with_the_chances_that_the_dice_give(advice):
    options = json.loads(advice(LAST_FIGHT, "--json").stdout)["options"]
    by_text = {option["text"]: option for option in options}
    assert options[0]["text"] == "fight; if you miss, Wilko plays the book"
    assert (options[0]["win_chance"], options[0]["moves"]) == (1, ["fight"])
    unaided = by_text["fight; if you miss, play no card"]
    assert unaided["win_chance"] == pytest.approx(11 / 36, abs=0.031)  # three standard errors
    assert unaided["ci_low"] < unaided["win_chance"] < unaided["ci_high"]
    assert options == sorted(options, key=lambda option: -option["win_chance"])
    assert not any(option["too_close_to_tell"] for option in options)


def test_the_first_plan_has_a_reason_and_the_plans_have_groups(advice):
    document = json.loads(advice(LAST_FIGHT, "--json").stdout)
    assert document["reason"] == "Wilko holds a book if you miss."
    groups = [option["group"] for option in document["options"]]
    assert groups[:2] == [1, 2] and groups == sorted(groups)
    assert "Waarom: Wilko heeft de kaart boek" in advice(LAST_FIGHT, "--lang", "nl").stdout


@pytest.mark.slow
def test_the_stronger_team_plays_on_where_time_allows(advice):
    table = LAST_FIGHT.replace("{skull = 1}", "20")
    quick = json.loads(advice(table, "--json").stdout)
    strengths = quick["strengths"]
    assert strengths["expert_wins"] > strengths["skilled_wins"] and quick["followers"] == ["expert"]
    assert "strengths" not in json.loads(advice(table, "--json", "--policy", "casual").stdout)


@pytest.mark.slow
def test_no_sure_gap_is_only_the_followers_mistake():
    """`skilled` spends a saved bandage on Wilko, who must then roll on an empty pile."""

    def behind(**options):
        advice = nwsim.advise(TABLES / "empty_pile.toml", games=2000, **options)
        return {each.text: each for each in advice._answer.options}, repr(advice)

    (options, said), (named, said_if_named) = behind(), behind(policy="skilled")
    kept, wasted = "fight; if you miss, play no card", "fight; if you miss, Keelin plays a bandage"
    assert options[kept].too_close_to_tell
    assert options[kept].win_chance == pytest.approx(options[wasted].win_chance, abs=0.01)
    assert options[f"{wasted} on Wilko"].difference_high < -0.05  # a true gap stays sure
    assert "if expert plays on" in said
    assert named[kept].difference_high < -0.05 and "if skilled plays on" in said_if_named


@pytest.mark.slow
def test_sensitivity_leaves_out_what_the_position_fixes(command):
    position = TINY.parent / "positions" / "last_life.toml"
    done = command("sensitivity", "--from", position, "--games", 2, "--json")
    keys = {each["key"] for each in json.loads(done.stdout)["sensitivities"]}
    assert "cards.skull" in keys and "rules.lives" not in keys
    assert "fixed by the position: rules.lives." in done.stderr
    only_readings = nwsim.sensitivity(start=TABLES / "empty_pile.toml", games=2)._answer
    assert not any("the piece" in sentence for sentence in only_readings.findings())


def test_rolls_that_all_follow_one_road_are_told_as_one_walk():
    def walk(place, *way):
        return Worded(f"walk toward {place}", [0, *way], f"walk toward {place}")

    one_road = {1: walk("mill", 20), 2: walk("mill", 20, 21), 3: walk("well", 20, 21, 22)}
    assert _by_roll(one_road) == (", and walk toward well", [[0, 20, 21, 22]])
    words, ways = _by_roll(one_road | {3: walk("well", 30, 31, 32)})
    assert words == "; with 1 or 2, walk toward mill; with 3, walk toward well"
    assert ways == [[0, 20], [0, 20, 21], [0, 30, 31, 32]]


def test_it_says_when_the_typed_turn_is_over_and_when_no_plan_wins(advice):
    hopeless = "turn = keelin\npile = 1\nthrown = [book, torch]\n[heroes.keelin]\nat = church\n"
    hopeless += "[heroes.wilko]\nat = library\n[monsters]\nchurch = [book, sword]"
    said = advice(hopeless, "--games", 5, "--set", "rules.step_die=[1,1,1,1,1,2]").stdout
    assert "ends Keelin's turn" in said
    assert ("No plan won a game" in said, "Best for" in said) == (True, False)


def test_a_roll_comes_with_a_heading_and_a_near_tie_is_called_one(advice):
    opening = "turn = keelin\n[heroes.keelin]\nat = library\n[heroes.wilko]\nat = library"
    said = advice(opening, "--games", 50).stdout
    assert "roll, and head for " in said
    assert "too close to tell" in said
    assert "It gives no pile" in said
    assert "Assumed, not from the rulebook" in said


def test_the_policy_plays_on(advice):
    opening = (
        "turn = keelin\npile = 35\n[heroes.keelin]\nat = library\n[heroes.wilko]\nat = library"
    )
    weak, strong = (
        json.loads(advice(opening, "--json", "--policy", p, "--games", 100).stdout)
        for p in ("novice", "skilled")
    )
    assert weak["options"][0]["ci_high"] + 0.2 < strong["options"][0]["ci_low"]


@pytest.mark.slow
def test_the_best_plan_is_drawn_and_a_stored_advice_reports(advice, tmp_path):
    advice(LAST_FIGHT, "--chart", tmp_path / "advice.svg", "--out", tmp_path / "study")
    assert "#8fdcc4" in (tmp_path / "advice.svg").read_text()
    assert nwsim.load(tmp_path / "study").options.win_chance[0] == 1
    assert "Wilko plays the book" in nwsim.report(tmp_path / "study").read_text()


def test_a_game_record_is_sent_on_to_review(tmp_path):
    nwsim.replay(players=2).save(tmp_path / "game.json")
    with pytest.raises(nwsim.InputError, match="use review"):
        nwsim.advise(tmp_path / "game.json")


def test_it_asks_for_the_card_that_is_due(advice):
    done = advice("rolled = 1\n" + LAST_FIGHT)
    assert (done.returncode, 'moves = ["drew skull"]' in done.stderr) == (2, True)


@pytest.mark.slow
def test_it_has_advice_wherever_a_game_waits_for_the_team():
    steps = nwsim.replay(3, players=3, policy="random")._steps()
    by_question = {at.game.phase: at for at, _ in steps if at.is_question}
    assert len(by_question) >= 7
    for position in map(nwsim.Position, by_question.values()):
        options = nwsim.advise(position, games=10).options
        assert options.text.is_unique
        assert all(moves[0] in map(str, position.actions()) for moves in options.moves)


@pytest.mark.long
@pytest.mark.parametrize("name", ["gate", "ring"])
def test_on_a_solvable_box_the_first_plan_loses_under_a_point(name):
    box = nwsim.open_box(TINY / f"{name}.toml")
    optimum = Optimum(box, HEROES[:2])
    positions = islice(open_positions(box, HEROES[:2], optimum), 12)
    losses = [loss_of_advice(position, optimum) for position in positions]
    assert min(losses) > -1e-6
    assert np.mean(losses) < 0.01
