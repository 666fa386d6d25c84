"""The boxes that the real one might be."""

import random

from rollouts import plausible_box

from nwsim.analyses.plausible import guesses
from nwsim.box.board import board_of
from nwsim.box.components import HEROES, READINGS
from nwsim.box.contents import open_box
from nwsim.engine.roads import UNREACHABLE, road_tables


def test_they_differ_in_shape_tiles_and_readings_and_every_location_is_in_reach():
    rng = random.Random(0)
    boxes = [plausible_box(rng, HEROES) for _ in range(30)]
    boards = [board_of(box.values) for box in boxes]
    assert len({frozenset(road[:2] for road in board.roads) for board in boards}) > 20
    assert {len(sides) for board in boards for _, sides in board.tiles} == {2, 3}
    assert all({box[f"readings.{name}"] for box in boxes} == {True, False} for name in READINGS)
    for board in boards:
        assert road_tables(board).distances[0, board.places.index(board.start)].max() < UNREACHABLE


def test_a_reading_that_the_owner_has_given_does_not_vary(tmp_path):
    (file := tmp_path / "ours.toml").write_text("readings.may_wait = false")
    varied = {guess.component for guess in guesses(open_box(file), random.Random(0))}
    assert "readings.turn_back" in varied and "readings.may_wait" not in varied
