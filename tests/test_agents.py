"""`nwsim.agent`: what it shows an agent, and where it can be used."""

import json
import zlib

import numpy as np
import pytest

import nwsim

AGENT_FILE = """
import threading
import nwsim

model = threading.Lock()  # which, like many a model, does not pickle
agent = nwsim.agent(lambda observation, mask: model and mask.argmax(), "sharing", "casual")
"""


def by_checksum(observation, mask):
    """Any difference in what it is shown soon leads to another game."""
    assert (observation.dtype, mask.dtype) == (np.int16, np.bool_)
    legal = np.flatnonzero(mask)
    return legal[zlib.crc32(observation.tobytes() + mask.tobytes()) % len(legal)]


def first_legal(observation, mask):
    return mask.argmax()


@pytest.mark.parametrize(
    ("roles", "table"),
    [
        (["sharing"], {"players": 2}),
        (["movement", "crossroads", "sharing"], {"players": 3}),
        (["movement", "sharing"], {"players": 3, "variant": "experiments/abilities/armoury.toml"}),
    ],
)
def test_it_sees_and_plays_the_games_of_vector_games(roles, table):
    shown, in_step = [], []

    def choose(observation, mask):
        shown.append(observation.tobytes() + mask.tobytes())
        return by_checksum(observation, mask)

    nwsim.replay(0, policy=nwsim.agent(choose, roles, "casual"), seed=4, **table)
    games = nwsim.VectorGames(1, roles=roles, policy="casual", seed=4, **table)
    step = games.reset()
    while step.games[0] == 0:
        in_step.append(step.observations[0].tobytes() + step.masks[0].tobytes())
        step = games.step([by_checksum(step.observations[0], step.masks[0])])
    assert len(in_step) > 5 and shown[: len(in_step)] == in_step


def test_it_can_be_compared_and_seated(capsys):
    agent = nwsim.agent(first_legal, roles=["sharing"], name="idle")
    compared = nwsim.compare("skilled", agent, players=3, games=60, jobs=1)
    assert compared.summary.policy.tolist() == ["skilled", "idle"]
    assert compared.differences.ci_high[0] < 0
    seated = nwsim.simulate(seat={"wilko": agent}, players=3, games=60, jobs=1).summary
    assert compared.summary.wins[1] < seated.wins[0] < compared.summary.wins[0]
    assert "Numba" not in capsys.readouterr().err


@pytest.mark.slow
def test_a_file_gives_the_same_games_also_in_other_processes(command, tmp_path):
    (path := tmp_path / "mine.py").write_text(AGENT_FILE)
    run = command("run", "--policy", path, "--players", 3, "--games", 200, "--jobs", 2, "--json")
    agent = nwsim.agent(first_legal, "sharing", "casual")
    here = nwsim.simulate(policy=agent, players=3, games=200, jobs=1).summary
    assert json.loads(run.stdout)["results"][0]["mean_turns"] == here.mean_turns[0]
    assert command("replay", "--seat", f"wilko={path}").returncode == 0


@pytest.mark.parametrize("answer", [-1, 10**6, 1, 0.0, None, (0, None)])
def test_an_answer_that_the_mask_forbids_is_named(answer):
    agent = nwsim.agent(lambda observation, mask: answer, "sharing")
    with pytest.raises(nwsim.PolicyError, match=r"the agent returned .* mask allows: 0, \d"):
        nwsim.simulate(policy=agent, games=1, jobs=1)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [(("model.zip",), "not a function"), ((min, []), "at least one"), ((min, "cards"), "role")],
)
def test_bad_arguments_are_refused(arguments, reason):
    with pytest.raises(nwsim.InputError, match=reason):
        nwsim.agent(*arguments)
