"""The boxes that `skilled` is fitted to. They stay nearer the standard box than `expert`'s."""

import random

from nwsim.ai.training.boards import TILES
from nwsim.ai.training.boxes import COMMON_POWERS, playable_box
from nwsim.box.components import HEROES, POWERS
from nwsim.box.contents import Box
from nwsim.box.layers import Layer, settings_layer

STEP_DICE = (
    [1, 2, 3, 4, 5, 6],
    [1, 2, 3, 4, 5, 6],
    [1, 2, 3, 4],
    [1, 1, 2, 2, 3, 3],
    [*range(1, 9)],
)


def random_box(rng: random.Random, heroes: tuple[str, ...]) -> Box:
    return playable_box(_random_layers, rng, heroes)


def _random_layers(rng: random.Random) -> list[Layer]:
    values = settings_layer(_random_values(rng))
    return [values, _random_board(rng)] if rng.random() < 0.5 else [values]


def _random_values(rng: random.Random) -> dict[str, object]:
    lives = rng.choice([2, 3, 3, 3, 4])
    values = {
        "rules.lives": lives,
        "rules.max_lives": lives,
        "rules.hand_limit": rng.choice([3, 4, 4, 4, 5]),
        "rules.step_die": rng.choice(STEP_DICE),
        "rules.draw_on": rng.choice([[1]] * 12 + [[1, 2], [1, 2], []]),
        "cards.bandage": rng.randint(2, 10),
        "cards.skull": rng.randint(2, 8),
        "cards.vega": rng.randint(1, 6),
        "cards.crossroad": rng.randint(1, 6),
        **{f"cards.{power}": rng.randint(1, 4) for power in COMMON_POWERS},
    }
    for reading in ("monsters_block", "turn_back", "may_wait", "cards_outside_fights"):
        values[f"readings.{reading}"] = rng.random() < 0.1
    if rng.random() < 0.5:
        faces = rng.choice([[], ["blank"], ["blank", "blank"]]) + list(COMMON_POWERS)
        own, dice = rng.randint(1, 2), rng.choice([1, 2, 2, 2, 3])
        for hero, power in zip(HEROES, POWERS, strict=False):
            values[f"heroes.{hero}.dice"] = [[power] * own + faces] * dice
    return values


def _random_board(rng: random.Random) -> Layer:
    """A ring of locations with spokes to the start, two of them through crossroads."""
    ring = [f"place{number}" for number in range(rng.randint(5, 13))]
    longest = rng.randint(1, 4)
    ends = list(zip(ring, ring[1:] + ring[:1], strict=True))
    ends += [("start", place) for place in rng.sample(ring, rng.randint(1, 2))]
    values: dict[str, object] = {"board.start": "start", "board.locations": ring}
    for tile in ("x", "y")[: rng.randint(0, 2)]:
        places = ["start", *rng.sample(ring, 3)]
        ends += [(f"{tile}.{side}", place) for side, place in zip("nesw", places, strict=True)]
        values[f"board.crossroads.{tile}"] = rng.choice(TILES)
    values["board.roads"] = [[*pair, rng.randint(0, longest)] for pair in ends]
    return Layer("random", settings_layer(values).changes, replaces_board=True)
