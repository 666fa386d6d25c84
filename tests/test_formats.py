"""A stored sample of each file format opens whole. Never edit one: add the next format beside it.

Those of a study's folder are opened in test_studies.py and test_resuming.py.
"""

import json

import pytest
from folders import SAMPLES
from numba import float64

import nwsim
from nwsim.ai.builtin.expert.plans import value_of
from nwsim.ai.builtin.expert.positions import material_key
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.engine.positions import GameState
from nwsim.engine.starts import first_game
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES
from nwsim.jit import Entry, StructType


def test_a_box_of_format_1():
    box = nwsim.open_box(SAMPLES / "box-format-1.toml")
    expected = {
        "rules.max_lives": 4,
        "rules.step_die": (0, 1, 2, 3),
        "rules.draw_on": (1, 2),
        "readings.may_wait": True,
        "monsters.blanks": 1,
        "heroes.wilko.dice": (("fang", "book", "blank"),),
        "tokens.book": 5,
        "cards.skull": 3,
        "board.locations": ("mill", "well"),
        "board.junctions": ("square",),
        "board.positions.home": (0, 0.5),
    }
    assert {key: box[key] for key in expected} == expected
    assert (len(box["board.roads"]), set(box["board.crossroads.x"])) == (4, {"w", "n"})
    assert (box.name, "cards.vega" in box.assumed, "board" in box.assumed) == (
        "sample",
        True,
        False,
    )


def test_an_experiment_a_variant_and_a_tuned_policy_of_format_1():
    results = nwsim.experiment(SAMPLES / "experiment-format-1.toml")
    assert results.as_json()["question"] == "Does the sample still open?"
    assert len(results.differences) == 4

    def spelt_out(heroes, **settings):
        return nwsim.simulate(
            box=SAMPLES / "box-format-1.toml",
            heroes=heroes,
            policy=["novice", "casual:slips=0.25"],
            set={"cards.bandage": 3, "rules": settings},
            games=40,
            seed=9,
        ).summary.mean_turns.tolist()

    two, three = "wilko,keelin", "keelin,vladimir,wilko"
    plain = spelt_out(two) + spelt_out(three)
    varied = spelt_out(two, lives=3, hand_limit=4) + spelt_out(three)
    assert results.summary.mean_turns.tolist() == plain + varied
    assert plain != varied


@pytest.mark.parametrize(
    ("form", "number"), [(1, 0), (1, 1), (2, 0)], ids=["two heroes", "three heroes", "abilities"]
)
def test_tuned_weights_give_the_estimates_that_they_gave_when_they_were_stored(form, number):
    """The sample has the moves of a game, and the network's output as each turn began."""
    stored = json.loads((SAMPLES / f"weights-format-{form}-estimates.json").read_text())[number]
    start = nwsim.Position.start(heroes=stored["heroes"], set=stored.get("set", {}))
    kit, search = start._state.kit, SearchState()
    search._prepare(kit.tables, nwsim.team(SAMPLES / f"weights-format-{form}.json").learned)
    position, by_turn = GameState.settling(kit, first_game(None, kit)), {}
    for move in stored["moves"]:
        by_turn.setdefault(position.game.turns, network_output(position.game, kit.tables, search))
        position = position.after(move)
    assert list(by_turn.values())[1:] == stored["estimates"]


def _network_output(game, box, search):
    return value_of(game, box, search, material_key(game))


network_output = Entry(
    _network_output, float64(StructType(Game, writable=False), TABLES, StructType(SearchState))
)


def test_a_position_of_format_1():
    position = nwsim.Position.load(SAMPLES / "position-format-1.toml")
    game = position.game
    assert (game.turns, game.active, game.pile_size, game.lives.tolist()) == (37, 1, 12, [2, 1])
    assert (game.monsters_defeated, game.unseen_blanks, game.tile_turn[0]) == (1, 2, 1)
    assert [str(action) for action in position.actions()] == ["pass", "play book at church"]
    assert "Keelin, 2 lives, on space 1 of 2 from church to north, holding book." in repr(position)


def test_a_game_record_of_format_1():
    game = nwsim.open_game(SAMPLES / "game-format-1.json")
    told = (SAMPLES / "game-format-1-events.json").read_text()
    assert [event | {"moves": 0} for event in game.events] == json.loads(told)
    assert (game.seed, game._setup.box["cards.vega"]) == (7, 9)
