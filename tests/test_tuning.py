"""`nwsim tune`, the file that it writes, and the learning behind it."""

import base64
import json
import random
from pathlib import Path

import numpy as np
import pytest
from random_boxes import random_box
from scene import box_with
from train_expert import untrained_weights

import nwsim
from nwsim.ai.builtin.expert import layers
from nwsim.ai.builtin.expert.layers import weights_from
from nwsim.ai.training.gradient import learn
from nwsim.ai.training.trainer import BATCHES_A_ROUND, Trainer, training_box
from nwsim.box.components import HEROES
from nwsim.engine.tables import tables_for

SMALL = {"monsters.blanks": 13, "monsters.cards": 6, "rules.lives": 1, "rules.draw_on": [1, 2, 3]}
PLUGIN = """
from nwsim.policy import *
base = "casual"
class Nerves(Memory):
    hoards: float = 0.9
def sharing(game, box, memory: Nerves):
    hoards = game.phase == HELP_FIGHT and random_fraction(memory) < memory.hoards
    return PASS if hoards else DEFER
"""

FIRST_WEIGHTS = layers.WEIGHTS_BY_FORMAT[1]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def encoded(weights):
    return base64.b64encode(weights.astype("<f4").tobytes()).decode()


def write(name, **keys):
    Path(name).write_text(json.dumps({"format": 1, **keys}))
    return name


@pytest.mark.slow
def test_a_script_gains_and_its_file_plays_the_confirmed_games(command):
    options = ("--players", 3, "--games", 3000)
    done = command("tune", "casual:slips=0.5", "--budget", 10_000, *options, "--json")
    found = json.loads(done.stdout)
    assert found["differences"][0]["verdict"] == "better"
    assert found["parameters"]["slips"] < 0.2
    again = json.loads(command("run", "--policy", found["file"], *options, "--json").stdout)
    assert again["results"][0]["outcomes"] == found["results"][1]["outcomes"]

    second = command("tune", "tuned.json", "--budget", 500, *options)
    assert "tuned-2.json" in second.stdout
    assert json.loads(Path("tuned-2.json").read_text())["policy"] == "casual:slips=0.5"


@pytest.mark.long
def test_a_plug_in_has_only_its_own_parameters_tuned_and_is_found_from_the_file(monkeypatch):
    Path("ideas").mkdir()
    Path("kept").mkdir()
    Path("ideas/nerves.py").write_text(PLUGIN)
    results = nwsim.tune(
        "ideas/nerves.py", players=3, budget=30_000, games=2000, save="kept/n.json"
    )
    assert list(results.as_json()["parameters"]) == ["hoards"]
    assert results.differences.verdict[0] == "better"
    monkeypatch.chdir("kept")
    again = nwsim.simulate(policy="n.json", players=3, games=2000)
    assert again.summary.wins[0] == results.summary.wins[1]


@pytest.mark.slow
def test_a_small_budget_is_warned_of_and_counted_and_no_change_is_said_so(command):
    Path("idle.py").write_text(PLUGIN.replace("float = 0.9", "int = 0").replace("PASS", "DEFER"))
    done = command("tune", "idle.py", "--budget", 100, "--players", 3, "--games", 100)
    said = " ".join(done.stdout.split())
    assert "Its usual one is 2,000,000" in " ".join(done.stderr.split())
    assert "Tuned on 360 other games. They led to no change" in said
    assert "more --games" not in said


@pytest.mark.long
def test_tuning_is_the_same_on_any_number_of_cores_and_its_study_can_be_reported():
    options = {"players": 2, "budget": 1000, "games": 50}
    nwsim.tune("casual", **options, jobs=1, save="one.json")
    nwsim.tune("casual", **options, jobs=2, save="two.json", out="study")
    assert Path("one.json").read_text() == Path("two.json").read_text()
    assert "two.json" in nwsim.report("study").read_text(encoding="utf-8")


@pytest.mark.long
def test_expert_learns_from_nothing_and_its_weights_travel_in_the_file():
    start = write("blank.json", format=2, policy="expert", weights=encoded(untrained_weights(0)))
    options = {"players": 2, "set": SMALL, "games": 600}
    results = nwsim.tune(start, budget=4000, **options)
    assert results.differences.ci_low[0] > 0.1
    again = nwsim.simulate(policy="tuned.json", **options)
    assert again.summary.wins[0] == results.summary.wins[1]


@pytest.mark.slow
def test_the_training_boxes_have_dead_ends_hubs_and_powers_that_no_die_shows():
    rng = random.Random(0)
    boxes = [tables_for(random_box(rng, HEROES), HEROES) for _ in range(150)]
    large = [box for box in boxes if box.locations > 8]
    ways = [np.array([int(exits).bit_count() for exits in box.exits[0]]) for box in large]
    assert sum((each == 1).sum() > 8 and each.max() > 8 for each in ways) > 1
    assert sum(each[:9].min() > 1 for each in ways) > 10  # the first spaces are locations
    assert sum((box.hit_chances[:, 1 << np.arange(3, 7)].max(0) == 0).any() for box in large) > 1


def trainer_after(rounds, jobs, checkpoint=None):
    """On a box with effects, so that every layer is in use."""
    box = box_with({"rules.revive_after": 2, "abilities.rage": {"when": "miss", "draw": 1}})
    batches = [training_box(tables_for(box, HEROES))._replace(games=1)] * BATCHES_A_ROUND
    trainer = Trainer(weights_from(b""), 5, jobs, checkpoint)
    for _ in range(trainer.rounds, rounds):
        trainer.play_round(batches, 1e-3, 0.9)
    return trainer


@pytest.mark.long
def test_training_is_the_same_on_any_number_of_cores():
    one, two = trainer_after(3, 1), trainer_after(3, 2)
    assert np.array_equal(one.weights, two.weights)
    assert not np.array_equal(one.weights, weights_from(b""))


@pytest.mark.long
def test_training_that_is_stopped_goes_on_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("nwsim.ai.training.trainer.ROUNDS_A_CHECKPOINT", 2)
    trainer_after(3, 1, tmp_path / "kept.npz")
    assert Trainer(weights_from(b""), 5, 1, tmp_path / "kept.npz").rounds == 2
    resumed = trainer_after(5, 1, tmp_path / "kept.npz")
    assert np.array_equal(resumed.weights, trainer_after(5, 1).weights)


@pytest.mark.long
def test_the_gradient_is_that_of_the_loss_in_every_layer():
    trainer = trainer_after(1, 1)
    search, optimiser, samples = (
        trainer._learner,
        trainer._optimiser,
        trainer._players[0].samples()[::4],
    )

    def error_on(sample):
        """With a target of 0, the error is the estimate."""
        optimiser.samples, optimiser.targets, optimiser.squared_error = (
            sample[None],
            np.zeros(1),
            0.0,
        )
        optimiser.samples_seen = (
            optimiser.samples_seen // 128 * 128 + 129
        )  # never the last of a step
        learn(search, optimiser)
        return np.sqrt(optimiser.squared_error)

    def loss():
        return sum(-np.log1p(-error_on(sample)) for sample in samples)

    loss()
    gradient, weights = optimiser.gradient.copy(), search._weights.copy()
    for name, layer in layers.LAYERS.items():
        if layer is layers.WALK:  # it is no part of the estimate
            continue
        part = slice(layer.start, layer.start + layer.copies * (layer.inputs + 1) * layer.outputs)
        steepness, losses = np.linalg.norm(gradient[part]), []
        for distance in (1e-3, -1e-3):
            search._weights[:] = weights
            search._weights[part] += distance * gradient[part] / steepness
            losses.append(loss())
        # The tolerance is for the kinks of the units, and for the approximate logistic function.
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(steepness, rel=0.03), name


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["novice"], "no parameters to tune"),
        (["skilled", "--policy", "casual"], "one policy"),
        (["--save", "taken.json"], "exists, and is left as it is"),
        (["--save", "tuned.toml"], "must end in .json"),
        (["--save", "nowhere/tuned.json"], "nowhere"),
        (["--budget", "7"], "--budget: must be a whole number from 100"),
    ],
)
def test_bad_options_are_refused_before_any_file_is_written(command, arguments, words):
    Path("taken.json").write_text("mine")
    done = command("tune", *arguments)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("taken.json", "mine")]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "needs 'format' and 'policy'"),
        ({"policy": "casual", "format": 3}, "reads format 1 or 2, not 3"),
        ({"policy": "casual", "parameter": {}}, "Did you mean 'parameters'"),
        ({"policy": 3}, "policy must be text"),
        ({"policy": "casual", "parameters": {"slips": 7}}, "slips: must be a number from 0 to 1"),
        ({"policy": "bad.json"}, "not another tuned file"),
        ({"policy": "expert", "weights": "AAAA"}, "weights are damaged"),
        ({"policy": "expert", "weights": encoded(np.full(FIRST_WEIGHTS, np.nan))}, "are damaged"),
        ({"policy": "expert", "weights": encoded(np.zeros(layers.WEIGHTS))}, "are damaged"),
        ({"policy": "casual", "weights": encoded(np.zeros(FIRST_WEIGHTS))}, "cannot use"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(keys, words):
    with pytest.raises(nwsim.InputError, match=rf"bad\.json: .*{words}"):
        nwsim.simulate(policy=write("bad.json", **keys))


def test_a_study_with_other_weights_is_refused():
    write("mine.json", format=2, policy="expert", weights=encoded(untrained_weights(0)))
    nwsim.simulate(policy="mine.json", players=2, games=2, out="study")
    write("mine.json", format=2, policy="expert", weights=encoded(untrained_weights(1)))
    with pytest.raises(nwsim.InputError, match="weights is"):
        nwsim.simulate(policy="mine.json", players=2, games=2, out="study")
