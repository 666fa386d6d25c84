"""Random boxes, large and small, for training a policy that is to play any box."""

import random
from typing import Any

from nwsim.box.components import BLANK_FACE, HEROES, POWERS, READINGS, SIDES
from nwsim.box.contents import Box, check_playable, lay_over, standard_box
from nwsim.box.layers import Layer, settings_layer
from nwsim.errors import InputError

COMMON_POWERS = POWERS[len(HEROES) :]
STEP_DICE = ([1, 2, 3, 4], [1, 1, 2, 2, 3, 3], [1, 2, 3], [1, 2, 2, 3, 3, 4], [*range(1, 9)])
TILES = (["n", "e"], ["n", "s"], ["n", "e", "s"])


def random_box(rng: random.Random, heroes: tuple[str, ...]) -> Box:
    """Close to the standard box, far from it, or very small."""
    kind = rng.choices(["close", "far", "small"], [4, 4, 3])[0]
    while True:
        values = (
            _small_values(rng)
            if kind == "small"
            else _values(rng, 0.15 if kind == "close" else 0.6)
        )
        box = lay_over(standard_box(), settings_layer(values))
        if kind == "small":
            box = lay_over(box, _board(rng, rng.randint(1, 4)))
        elif kind == "far" and rng.random() < 0.6:
            box = lay_over(box, _board(rng, rng.randint(5, 16)))
        try:
            check_playable(box, heroes)
        except InputError:
            continue
        return box


def _readings(rng: random.Random) -> dict[str, Any]:
    keys = [f"readings.{reading}" for reading in READINGS]
    return {key: standard_box()[key] != (rng.random() < 0.1) for key in keys}


def _values(rng: random.Random, change: float) -> dict[str, Any]:
    """Each group of values differs from the standard with the chance `change`."""
    lives, hand = rng.randint(2, 5), rng.randint(2, 6)
    faces = [BLANK_FACE] * rng.randint(0, 2) + list(COMMON_POWERS)
    own, dice = rng.randint(1, 2), rng.choice([1, 2, 2, 2, 3])
    groups: list[dict[str, Any]] = [
        {"rules.lives": lives, "rules.max_lives": lives + rng.choice([0, 0, 0, 1, 2])},
        {"rules.hand_limit": hand, "rules.opening_cards": min(hand - 1, rng.randint(2, 4))},
        {"rules.step_die": rng.choice(STEP_DICE)},
        {"rules.draw_on": rng.choice([[1]] * 6 + [[1, 2], [1, 2], [3], []])},
        {"monsters.blanks": rng.randint(0, 6), "monsters.cards": rng.choice([13, 13, 16])},
        {"monsters.blanks_per_absent_hero": rng.randint(0, 4)},
        {"monsters.tokens_each": rng.choice([1, 2, 2, 3, 3, 4])},
        {"cards.bandage": rng.randint(2, 12)},
        {"cards.skull": rng.randint(0, 8)},
        {"cards.vega": rng.randint(0, 7)},
        {"cards.crossroad": rng.randint(0, 7)},
        {"cards.nightwatch": rng.choice([0, 1, 2])},
        {f"cards.{power}": rng.randint(1, 5) for power in COMMON_POWERS},
        {f"tokens.{power}": rng.randint(6, 13) for power in COMMON_POWERS},
        {
            f"heroes.{hero}.dice": [[power] * own + faces] * dice
            for hero, power in zip(HEROES, POWERS, strict=False)
        },
    ]
    changed = [group for group in groups if rng.random() < change]
    return _readings(rng) | {key: value for group in changed for key, value in group.items()}


def _small_values(rng: random.Random) -> dict[str, Any]:
    lives, hand = rng.choice([1, 1, 2, 2, 3]), rng.randint(1, 4)
    powers = rng.sample(POWERS, rng.randint(1, 5))
    values: dict[str, Any] = {
        "rules.lives": lives,
        "rules.max_lives": lives + (rng.random() < 0.2),
        "rules.hand_limit": hand,
        "rules.opening_cards": rng.randint(0, min(hand, 2)),
        "rules.step_die": rng.choice([*STEP_DICE, [1, 2], [1, 2, 3, 4, 5, 6]]),
        "monsters.cards": rng.randint(1, 5),
        "monsters.blanks_per_absent_hero": rng.choice([0, 0, 1]),
        "monsters.tokens_each": rng.randint(1, 3),
        "cards.nightwatch": int(rng.random() < 0.3),
        **{f"tokens.{p}": rng.randint(1, 4) if p in powers else 0 for p in POWERS},
        **{f"cards.{p}": rng.randint(0, 2) if p in powers else 0 for p in POWERS},
        **{
            f"cards.{card}": rng.randint(0, 2) for card in ("bandage", "crossroad", "vega", "skull")
        },
    }
    if rng.random() < 0.5:
        for hero in HEROES:
            faces = rng.choices([*powers, BLANK_FACE], k=rng.randint(2, 6))
            values[f"heroes.{hero}.dice"] = [faces] * rng.randint(1, 2)
    return _readings(rng) | values


def _board(rng: random.Random, locations: int) -> Layer:
    """A ring or a line of locations, with spokes to the start and through crossroads."""
    ring = [f"place{number}" for number in range(locations)]
    ends = list(zip(ring, ring[1:] + ring[:1], strict=True))
    ends = ends[: -1 if locations < 3 or rng.random() < 0.2 else None]
    ends += [("start", place) for place in rng.sample(ring, min(locations, rng.randint(1, 3)))]
    values: dict[str, object] = {"board.start": "start", "board.locations": ring}
    for tile in "xyz"[: rng.randint(0, min(3, locations - 1))]:
        places = ["start", *rng.sample(ring, min(3, locations))]
        ends += [(f"{tile}.{side}", place) for side, place in zip(SIDES, places, strict=False)]
        values[f"board.crossroads.{tile}"] = rng.choice(TILES)
    longest = rng.randint(1, 4)
    values["board.roads"] = [[*pair, rng.randint(0, longest)] for pair in ends]
    return Layer("random", settings_layer(values).changes, replaces_board=True)
