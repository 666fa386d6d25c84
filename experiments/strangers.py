"""Random boxes of another make than those on which `expert` is trained.

Their boards are towns on a map, joined to their neighbours, and their rules stray further.
"""

import math
import random
from typing import Any

from nwsim.ai.training.boxes import playable_box
from nwsim.box.components import BLANK_FACE, CARDS, HEROES, POWERS, READINGS
from nwsim.box.contents import Box, standard_box
from nwsim.box.layers import Layer, settings_layer

STEP_DICE = ([1, 2], [0, 1, 2, 3, 4, 5], [1, 3, 5, 7, 9], [*range(1, 11)], [1, 4, 4, 4, 4, 4])
CHANGE = 0.25  # the chance that a group of values differs from the standard


def stranger(rng: random.Random, heroes: tuple[str, ...]) -> Box:
    return playable_box(_layers, rng, heroes)


def _layers(rng: random.Random) -> list[Layer]:
    usual = len(standard_box()["board.locations"])
    locations = rng.choice([6, 9, 12, usual, usual, 20, 26])
    values = settings_layer(_supply(rng, locations, locations / usual) | _rules(rng))
    keeps_board = locations == usual and rng.random() < 0.6
    return [values] if keeps_board else [values, _map(rng, locations)]


def _supply(rng: random.Random, locations: int, size: float) -> dict[str, Any]:
    box = standard_box()
    tokens = rng.choice([1, 2, 4, 5]) if rng.random() < CHANGE else box["monsters.tokens_each"]
    values = {"monsters.cards": max(locations, box["monsters.cards"])}
    values["monsters.tokens_each"] = tokens
    more_tokens = max(size * tokens / box["monsters.tokens_each"], 1)
    for power in POWERS:
        values[f"tokens.{power}"] = math.ceil(box[f"tokens.{power}"] * more_tokens)
    pile = size * (rng.choice([0.6, 1.5, 2.5]) if rng.random() < CHANGE else 1)
    for card in CARDS:
        share = rng.choice([0, 0.5, 2, 3]) if rng.random() < 0.15 else 1
        values[f"cards.{card}"] = round(box[f"cards.{card}"] * pile * share)
    return values


def _rules(rng: random.Random) -> dict[str, Any]:
    def die(power: str) -> list[str]:
        return [power, *rng.choices([*POWERS, BLANK_FACE], k=rng.randint(3, 9))]

    lives, hand = rng.choice([1, 2, 4, 6, 9]), rng.choice([1, 2, 3, 7, 10])
    groups: list[dict[str, Any]] = [
        {"rules.lives": lives, "rules.max_lives": lives + rng.choice([0, 0, 3])},
        {"rules.hand_limit": hand, "rules.opening_cards": rng.randint(0, min(hand, 5))},
        {"rules.step_die": rng.choice(STEP_DICE)},
        {"rules.draw_on": rng.choice([[1, 2], [1, 2, 3], [1, 4]])},
        {
            f"heroes.{hero}.dice": [die(power) for _ in range(rng.randint(1, 4))]
            for hero, power in zip(HEROES, POWERS, strict=False)
        },
    ]
    flipped = [f"readings.{reading}" for reading in READINGS if rng.random() < 0.12]
    values: dict[str, Any] = {key: not standard_box()[key] for key in flipped}
    for group in groups:
        values |= group if rng.random() < CHANGE else {}
    return values


def _map(rng: random.Random, size: int) -> Layer:
    locations = [f"town{number}" for number in range(size)]
    junctions = [f"fork{number}" for number in range(rng.choice([0, 0, 3, 8]))]
    places = ["home", *locations, *junctions]
    spots = {place: (rng.random() * rng.choice([1, 1, 3]), rng.random()) for place in places}

    def length(road: tuple[str, ...]) -> float:
        return math.dist(*(spots[place] for place in road))

    roads, joined = [], places[:1]
    while apart := [place for place in places if place not in joined]:  # a shortest tree
        roads.append(min(((one, other) for one in joined for other in apart), key=length))
        joined.append(roads[-1][1])
    neighbours, scale = rng.randint(0, 4), rng.choice([3, 6, 10, 16])
    for place in places:
        roads += sorted(((place, other) for other in places), key=length)[1 : 1 + neighbours]
    distinct = sorted({tuple(sorted(road)) for road in roads})
    values = {
        "board.start": "home",
        "board.locations": locations,
        "board.junctions": junctions,
        "board.roads": [[*road, int(length(road) * scale)] for road in distinct],
    }
    return Layer("stranger", settings_layer(values).changes, replaces_board=True)
