"""Plug-ins that ask the built-ins, roll out with them, and keep spare games."""

import json

import numpy as np
import pytest
from folders import POLICIES

import nwsim
from nwsim.ai import versions
from nwsim.ai.plugins.compiling import compiled
from nwsim.policy import *

CASUAL = built_in("casual:slips=0.3")
ROLES = ("movement", "crossroads", "sharing")


def parrot(game, box, memory):
    return ask(game, box, memory, CASUAL)


def plain_parrot(game, box, memory):
    return ask(game, box, memory, built_in("casual:slips=0.3"))


@pytest.fixture(scope="module")
def position():
    return nwsim.replay(players=3, policy="casual").position(4)


@pytest.mark.slow
@pytest.mark.parametrize("function", [parrot, plain_parrot])
def test_a_plug_in_that_only_asks_plays_the_built_ins_games(function):
    team = nwsim.team("novice", **dict.fromkeys(ROLES, function))
    assert compiled(team).is_compiled == (function is parrot)
    games = nwsim.simulate(policy=["casual:slips=0.3", team], players=3, games=20, jobs=1).games
    assert games.turns[:20].tolist() == games.turns[20:].tolist()


@pytest.mark.slow
def test_rollouts_win_as_often_as_a_run_from_there(position):
    game, box, memory = position.game, position.box, position.memory()
    wins = [roll_out(imagine(game, memory), box, memory, CASUAL) for _ in range(3000)]
    run = nwsim.simulate(start=position, policy="casual:slips=0.3", games=30_000).summary.win_rate[
        0
    ]
    assert np.mean(wins) == pytest.approx(run, abs=3 * np.std(wins) / 2700**0.5)


def test_spare_games_keep_apart_and_the_same_luck_gives_the_same_game(position):
    game, box, memory = position.game, position.box, position.memory()
    spares = [imagine(game, memory, slot, luck) for slot, luck in enumerate([5, 5, 6, 7, 8])]
    roll_out(spares[0], box, memory, CASUAL)
    assert (spares[0].phase, spares[1].phase) == (OVER, game.phase)
    for spare in spares[1:]:
        roll_out(spare, box, memory, CASUAL)
    assert spares[0].turns == spares[1].turns
    assert len({spare.turns for spare in spares}) > 2


@pytest.mark.slow
def test_a_plug_in_reads_the_estimate_that_a_replay_shows(position):
    replay = nwsim.replay(players=3, policy="casual", estimate=True)
    shown = next(event["win_chance"] for event in replay.events if event["turn"] == 4)
    assert win_chance(position.game, position.box, position.memory()) == shown


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda game, box, memory: roll_out(game, box, memory, CASUAL), "takes a spare game"),
        (lambda game, box, memory: imagine(game, memory, 8), "from 0 to 7"),
        (lambda game, box, memory: ask(imagine(game, memory), box, memory, 3), "built_in"),
        (lambda game, box, memory: built_in("skiled"), "Did you mean 'skilled'"),
    ],
)
def test_a_misuse_is_named(misuse, words):
    position = nwsim.Position.start(set={"rules.opening_cards": 0})
    with pytest.raises((ValueError, IndexError), match=words):
        misuse(position.game, position.box, position.memory())


def test_a_study_is_held_against_the_version_of_what_its_plug_in_asks(tmp_path, monkeypatch):
    options = {"policy": nwsim.team("novice", sharing=parrot), "games": 5, "out": tmp_path}
    nwsim.simulate(**options)
    monkeypatch.setitem(versions.POLICY_VERSIONS, "casual", 2)
    with pytest.raises(nwsim.InputError, match="asks is"):
        nwsim.simulate(**options)


@pytest.mark.long
def test_the_rollout_example_beats_its_base(command):
    example = POLICIES / "rollouts.py"
    done = command("compare", "casual", example, "--players", 2, "--games", 400, "--json")
    assert json.loads(done.stdout)["differences"][0]["verdict"] == "better"
