"""Replays: the very game of a run, its story, its positions and the command."""

import json
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest
from boards import HOSTILE_NAMES, hostile_file
from folders import POLICIES
from hypothesis import given, settings
from hypothesis import strategies as st
from scene import BOARD, box_with
from strategies import boxes

import nwsim
from nwsim import Position
from nwsim.ai.catalogue import catalogue
from nwsim.engine import state
from nwsim.policy import PASS, legal_actions
from nwsim.views.board.naming import shown
from nwsim.views.replay.page import replay_page

PLUGINS = [str(POLICIES / "heal_early.py"), str(POLICIES / "plain_wanderer.py")]


@pytest.fixture(scope="module")
def positions():
    replay = nwsim.replay(3, players=3, policy="casual")
    return [replay.position(event=n) for n in range(0, 100, 7)]


def figures_of(replay):
    defeats = sum(event["type"] == "defeat" for event in replay.events)
    return [replay.outcome, replay.events[-1]["turn"], defeats]


@pytest.mark.slow
@pytest.mark.parametrize("policy", [*catalogue().teams, *PLUGINS], ids=lambda p: Path(p).stem)
def test_a_replay_is_the_very_game_that_the_run_counted(policy):
    run = {"heroes": "wilko,keelin", "policy": policy, "seed": 11, "set": {"cards.skull": 2}}
    counted = nwsim.simulate(games=60, jobs=1, **run).games
    for game in (0, 50, 59):
        expected = counted.loc[game, ["outcome", "turns", "monsters_defeated"]].tolist()
        assert figures_of(nwsim.replay(game, **run)) == expected


@pytest.mark.parametrize("outcome", ["win", "all_dead", "out_of_cards"])
def test_find_takes_the_first_such_game(outcome):
    run = {"players": 3, "policy": "novice", "seed": 2}
    games = nwsim.simulate(games=20_000, **run).games
    first, second = games.game[games.outcome == outcome][:2]
    found = nwsim.replay(find=outcome, **run)
    assert (found.game, found.outcome) == (first, outcome)
    assert nwsim.replay(first + 1, find=outcome, **run).game == second


def test_finding_nothing_exits_with_1(command):
    done = command("replay", "--players", 2, "--find", "stalled", "--games", 300, "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "none of games 0 to 299 of seed 0 ends in 'stalled'" in done.stderr
    with pytest.raises(LookupError):
        nwsim.replay(find="stalled", players=2, games=10)


@pytest.mark.long
@settings(max_examples=12)
@given(boxes(), st.integers(0, 99))
def test_any_game_on_an_odd_box_can_be_told_shown_and_asked_about(box_and_heroes, game):
    box, heroes = box_and_heroes
    replay = nwsim.replay(game, heroes=heroes, box=box, policy="random")
    assert replay.position().outcome == replay.outcome
    assert repr(replay).count("\nTurn ") == replay.events[-1]["turn"]
    assert replay_page(replay)
    for event in range(0, min(len(replay.events), 60), 11):
        assert replay.position(event=event).ask("skilled")


def test_each_event_shows_the_table_just_after_it():
    replay = nwsim.replay(3, players=3, policy="casual")
    before, seen = None, set()
    for event, now in replay._frames():
        kind, hero = event["type"], event.get("hero")
        seen.add(kind)
        if kind == "step":
            assert now.spaces[hero] in now.board.neighbours[before.spaces[hero]]
        elif kind == "remove":
            was, left = (each.monsters[event["location"]] for each in (before, now))
            assert Counter(was) - Counter(left) == {event["power"]: 1}
        elif kind == "turn_up":
            assert sorted(now.monsters[event["location"]]) == sorted(event["tokens"])
        elif kind == "play":
            was, left = (each.hands[event["holder"]] for each in (before, now))
            assert Counter(was) - Counter(left) == {event["card"]: 1}
            assert now.monsters == before.monsters
        elif kind == "lose_life":
            assert now.lives[hero] == event["lives"] == before.lives[hero] - 1
        elif kind == "draw" and before:
            assert (now.pile, now.lives) == (before.pile - 1, before.lives)
        before = now
    assert seen >= {"step", "remove", "turn_up", "play", "lose_life", "draw"}


@pytest.mark.slow
def test_the_story_says_it_as_a_person_would():
    stories = "\n".join(repr(nwsim.replay(n, players=3, policy="random")) for n in range(30))
    stories += repr(nwsim.replay(players=3, find="out_of_cards"))
    assert not re.search(r"by way of (\w+) and \1\b|to (\w+), by way of \2\b", stories)
    assert not re.search(r"(\w+) plays a (bandage on|vega card to take) \1", stories)
    assert "plays a bandage, and now has" in stories
    assert "that roll means drawing a card, and the pile is empty" in stories


def test_the_story_can_be_checked_against_the_rulebook():
    lines = repr(nwsim.replay(players=3)).splitlines()
    start = lines.index("Turn 1: Keelin, 2 lives, on library, holding feather and vega.")
    assert [line.strip() for line in lines[start + 1 : start + 4]] == [
        "Keelin rolls 3.",
        "Keelin walks 2 steps to well (1 step left).",
        "Keelin turns up the card at well: a monster with sword, sword and potion.",
    ]
    assert lines[-2].startswith("Seed 0, game 0: ")
    assert lines[-1].startswith("Assumed, not from the rulebook: ")


def test_the_story_says_why_a_hero_does_not_move():
    roads = [["home", "x.n", 0], ["x.w", "a", 1], ["x.e", "b", 1]]
    board = {**BOARD, "locations": ["a", "b"], "roads": roads, "crossroads": {"x": ["w", "s"]}}
    box = box_with({"cards.skull": 0}, board)
    assert "Keelin is shut in" in repr(nwsim.replay(players=2, policy="novice", box=box))
    assert "shut in" not in repr(nwsim.replay(players=3, policy="random"))


@pytest.mark.slow
def test_a_position_goes_by_turn_or_by_event():
    replay = nwsim.replay(players=3)
    began = next(n for n, event in enumerate(replay.events) if event["turn"] == 5)
    assert repr(replay.position(5)) == repr(replay.position(event=began))
    assert repr(replay.position(5)).startswith("Turn 5 (Vladimir):")
    assert repr(replay.position()) == repr(replay.position(event=-1))
    assert "Pile: 44 cards." in repr(replay.position(0))
    assert replay.position(5)._repr_png_().startswith(b"\x89PNG")
    for bad in ({"turn": -1}, {"turn": 10**4}, {"event": 10**6}, {"turn": 1, "event": 1}):
        with pytest.raises(nwsim.InputError):
            replay.position(**bad)


def test_a_team_without_memory_or_chance_plans_what_it_then_did():
    def last_choice(game, box, memory):
        return legal_actions(game, box, memory)[-1]

    roles = dict.fromkeys(state.ROLES, last_choice)
    replay = nwsim.replay(players=3, policy=(team := nwsim.team(**roles)))
    steps = [(Position(at), move) for at, move in replay._steps() if at.is_question]
    assert len(steps) > 10
    assert all(position.choice(team) == move for position, move in steps)


@pytest.mark.slow
@pytest.mark.parametrize("policy", [*catalogue().teams, *PLUGINS], ids=lambda p: Path(p).stem)
def test_any_policy_can_be_asked_anywhere(positions, policy):
    answers = [position.ask(policy) for position in positions]
    assert any("with a fresh memory" in answer for answer in answers)


def test_a_policy_is_asked_about_options_that_the_team_in_play_forgoes():
    replay = nwsim.replay(players=3, policy="novice")
    assert not any(event.get("card") == "vega" for event in replay.events if "holder" in event)
    assert any("vega card" in replay.position(turn).ask("random") for turn in range(1, 9))
    assert not any("vega card" in replay.position(turn).ask("novice") for turn in range(1, 9))


@pytest.mark.parametrize(
    ("answer", "fault"), [(lambda: PASS + 1, "illegal"), (lambda: 1 / 0, "ZeroDivisionError")]
)
def test_a_policy_that_fails_when_asked_is_named(answer, fault):
    def sharing(game, box, memory):
        return answer()

    with pytest.raises(nwsim.PolicyError, match=f"'sharing' failed at seed 0, game 0.*{fault}"):
        nwsim.replay(players=3).position(1).ask(sharing)


def test_json_has_the_events_and_the_labels_of_the_row(command):
    done = command("replay", "--json", "--seed", 4, "--game", 2, "--set", "cards.skull-=1")
    document = json.loads(done.stdout)
    replay = nwsim.replay(2, seed=4, players=2, set={"cards.skull": 3})
    assert document == replay.as_json()
    assert document["events"] == replay.events
    assert (document["game"], document["seed"], document["players"]) == (2, 4, 2)
    assert "board" in document["assumed"]
    assert "This is the first: 2 players" in done.stderr
    assert "give one --players" in done.stderr


def test_one_row_needs_no_notice(command):
    done = command("replay", "--players", 3, "--games", 5, "--game", 4)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Game 4: 3 players")


def test_names_stay_text_in_the_terminal(command, tmp_path):
    story = command("replay", "--players", 3, "--box", hostile_file(tmp_path)).stdout
    assert all(shown(name) in story for name in HOSTILE_NAMES)
    assert not set(story) & {"\x1b", "\x07"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--game -1", "--game: must be a whole number"),
        ("--game 5 --games 5", "its last is 4"),
        ("--find wins", "Did you mean 'win'?"),
        ("--seed x", "--seed"),
        ("--jobs 0", "--jobs"),
        ("--policy nobody", "unknown team"),
        ("--variant nothing_like_it", "variant"),
        ("--html no/such/folder/game.html", "there is no folder"),
        ("--html .", "cannot write '.'"),
    ],
)
def test_bad_input_exits_with_2(command, options, message):
    done = command("replay", "--players", 2, *options.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("fault", ["return jump(0)", "return 1 // 0"])
def test_a_failure_names_the_command_that_tells_the_game_up_to_it(command, tmp_path, fault):
    (path := tmp_path / "idea.py").write_text(
        "from nwsim.policy import *\nbase = 'novice'\ndef sharing(game, box, memory):\n"
        f"    {{}}.get(object())\n    if game.turns >= 60:\n        {fault}\n    return DEFER"
    )
    failed = command("run", "--policy", path, "--players", 2, "--jobs", 1, "--variant", "easy")
    turn = re.search(r", turn (\d+),", failed.stderr)[1]
    told = command(*shlex.split(failed.stderr.splitlines()[-1].partition("nwsim ")[2]))
    assert (failed.returncode, told.returncode) == (1, 1)
    story, _, position = told.stdout.partition("The position at the failure. ")
    assert f"stopped by a policy's failure after {turn} turns" in story
    assert position.startswith(f"Turn {turn} (")
    assert "To decide: " in position
    assert failed.stderr.splitlines()[-2] in told.stderr


def test_the_estimate_ends_at_the_result():
    page = replay_page(nwsim.replay(players=3, policy="novice", find="all_dead", estimate=True))
    film = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert film["markup"][film["tracks"]["chance"][1][-1]] == "0.0%"
