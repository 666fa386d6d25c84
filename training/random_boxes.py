"""Random boxes, large and small, for training and testing a policy that is to play any box."""

import random
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import Any

from nwsim.analyses.plausible import guesses
from nwsim.box.abilities import AFTER_A_ROLL, AFTER_A_THROW, EFFECTS, GAME, MOMENTS
from nwsim.box.components import BLANK_FACE, CARDS, HEROES, POWERS, READINGS, SIDES
from nwsim.box.contents import Box, lay_over, standard_box
from nwsim.box.layers import Layer, settings_layer
from nwsim.box.playable import check_playable
from nwsim.errors import InputError

COMMON_POWERS = POWERS[len(HEROES) :]
USUAL_LOCATIONS, MOST_LOCATIONS = 14, 26
STEP_DICE = ([1, 2, 3, 4], [1, 1, 2, 2, 3, 3], [1, 2, 3], [1, 2, 2, 3, 3, 4], [*range(1, 9)])
START = "start"
TILES = (["n", "e"], ["n", "s"], ["n", "e", "s"])
FOURTH_HERO = "ava"
HELD_CARDS = ("bandage", "nightwatch", "vega", "crossroad", *COMMON_POWERS)
# The sizes that an effect is drawn from, if it is to help and if it is to harm.
HELPS = {"lives": [1, 1, 2], "steps": [1, 2, 3], "rethrow": [True], "shield": [True]}
HELPS |= {"strike": [1, 1, 2], "draw": [1, 1, 2]}
HARMS = {"lives": [-1, -1, -1, -2], "steps": [-1, -2], "burn": [1, 1, 2]}

Ends = list[tuple[str, str]]


def random_box(rng: random.Random, heroes: tuple[str, ...]) -> Box:
    """Close to the standard box, that on another board, far from it, or very small."""
    kind = rng.choices([_close, _elsewhere, _far, _small], [2, 4, 5, 2])[0]
    while True:  # until these heroes can play it
        box = reduce(lay_over, kind(rng), standard_box())
        with suppress(InputError):
            check_playable(box, heroes)
            return box


def random_expansion(rng: random.Random) -> tuple[Box, tuple[str, ...]]:
    """A box with house rules, abilities or a fourth hero, and the heroes who play it."""
    heroes = (*HEROES, FOURTH_HERO)[: rng.choice([2, 2, 3, 3, 3, 4, 4])]
    kind = rng.choices([_standard, _close, _elsewhere, _far], [3, 4, 2, 3])[0]
    has_rules, has_abilities = rng.choice([(1, 0), (0, 1), (0, 1), (1, 1), (len(heroes) < 4, 0)])
    while True:
        values = _fourth_hero(rng) if FOURTH_HERO in heroes else {}
        values |= _house_rules(rng, heroes) if has_rules else {}
        for name in "pqrstu"[: rng.choice([1, 1, 2, 2, 3, 4, 6]) * has_abilities]:
            values |= _ability(rng, name, heroes)
        with suppress(InputError):
            box = reduce(lay_over, [*kind(rng), settings_layer(values)], standard_box())
            check_playable(box, heroes)
            return box, heroes


def _fourth_hero(rng: random.Random) -> dict[str, Any]:
    """Four heroes have more lives and hands, so they often get fewer cures or more tokens."""
    dice = [rng.sample([*POWERS, BLANK_FACE], 6) for _ in range(rng.choice([1, 2, 2, 2]))]
    harder = [{"cards.bandage": rng.randint(0, 6)}, {"rules.hand_limit": rng.randint(2, 4)}, {}]
    return {f"heroes.{FOURTH_HERO}.dice": dice, **rng.choice(harder)}


def _house_rules(rng: random.Random, heroes: tuple[str, ...]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if rng.random() < 0.65:
        values["rules.revive_after"] = rng.choice([1, 1, 2, 2, 3, 4, 6, 10])
        if rng.random() < 0.6:  # as a remedy for a harder game
            lives = rng.randint(1, 3)
            values |= {"rules.lives": lives, "rules.max_lives": lives}
            values["cards.bandage"] = rng.choice([0, 0, 2, 4])
    if rng.random() < 0.3 or not values:
        values["rules.duds"] = rng.sample([*HELD_CARDS, "skull", "skull"], 1)
    if rng.random() < 0.3:
        values[f"heroes.{rng.choice(heroes)}.extra_lives"] = rng.randint(1, 3)
    return values


def _ability(rng: random.Random, name: str, heroes: tuple[str, ...]) -> dict[str, Any]:
    """With the cards or the monsters that own it."""
    when = rng.choice([*MOMENTS, "played", "played", "drawn"])
    helps = rng.random() < {"played": 1, "quiet": 0.1, "wound": 0.3, "reveal": 0.3}.get(when, 0.6)
    ability: dict[str, Any] = {"when": when}
    for sizes in [HELPS if helps else HARMS] + [rng.choice([HELPS, HARMS])] * (rng.random() < 0.2):
        effect = rng.choice([each for each in sizes if when in EFFECTS[each].moments])
        ability[effect] = rng.choice(sizes[effect])
    if {AFTER_A_ROLL, AFTER_A_THROW} <= {EFFECTS[e].played for e in EFFECTS.keys() & ability}:
        del ability["steps"]
    if "lives" in ability and rng.random() < 0.3:
        ability["on"] = "all"
    values: dict[str, Any] = {}
    owner = rng.choice(MOMENTS[when])
    if owner == "card":
        ability["card"], values[f"cards.own_{name}"] = f"own_{name}", rng.randint(1, 5)
    elif owner == "monster":
        ability["monster"], values[f"monsters.kinds.{name}"] = name, rng.randint(1, 4)
    elif owner == "hero":
        ability["hero"] = rng.choice(heroes)
    if when == "quiet":
        ability["turns"] = rng.choice([1, 2, 3, 4, 6, 8, 12])
    # Without a limit, most abilities that fire at every roll would decide the game.
    is_frequent = when == "roll" and ability.keys() & {"lives", "draw", "burn"}
    if is_frequent or (owner in ("hero", GAME) and when != "quiet" and rng.random() < 0.4):
        ability["uses"] = rng.randint(1, 6)
    return values | {f"abilities.{name}.{key}": value for key, value in ability.items()}


def _standard(rng: random.Random) -> list[Layer]:
    return []


def _close(rng: random.Random) -> list[Layer]:
    return [settings_layer(_values(rng, 0.15))]


def _elsewhere(rng: random.Random) -> list[Layer]:
    return _on_a_new_board(rng, _values(rng, 0.1))


def _far(rng: random.Random) -> list[Layer]:
    values = _values(rng, 0.6)
    return _on_a_new_board(rng, values) if rng.random() < 0.7 else [settings_layer(values)]


def _small(rng: random.Random) -> list[Layer]:
    return [settings_layer(_small_values(rng)), _random_board(rng, rng.randint(1, 4))]


def _on_a_new_board(rng: random.Random, values: dict[str, Any]) -> list[Layer]:
    """A large board gets the monsters and tokens that it needs, and more cards."""
    locations = rng.randint(5, rng.choice([USUAL_LOCATIONS, MOST_LOCATIONS]))
    size = locations / len(standard_box()["board.locations"])
    _scale(values, ["monsters.cards", *(f"tokens.{power}" for power in POWERS)], max(size, 1))
    _scale(values, [f"cards.{card}" for card in CARDS], size * rng.uniform(0.65, 1.4))
    return [settings_layer(values), _random_board(rng, locations)]


def _scale(values: dict[str, Any], keys: list[str], factor: float) -> None:
    for key in keys:
        values[key] = round(values.get(key, standard_box()[key]) * factor)


def _mixed_dice(rng: random.Random) -> dict[str, Any]:
    """Each hero has dice of its own. A power that none shows has few tokens and many cards."""
    values: dict[str, Any] = {}
    shown = rng.sample(COMMON_POWERS, rng.randint(3, 4))
    for hero, power in zip(HEROES, POWERS, strict=False):
        faces = [power, *rng.sample([power, *shown * 2, BLANK_FACE], rng.randint(3, 6))]
        values[f"heroes.{hero}.dice"] = [faces] * rng.choice([1, 2, 2, 2, 3])
    for power in COMMON_POWERS:
        values[f"tokens.{power}"] = rng.randint(9, 12) if power in shown else rng.randint(2, 6)
        if power not in shown:
            values[f"cards.{power}"] = values[f"tokens.{power}"] + rng.randint(0, 3)
    return values


def _readings(rng: random.Random) -> dict[str, Any]:
    keys = [f"readings.{reading}" for reading in READINGS]
    return {key: standard_box()[key] != (rng.random() < 0.1) for key in keys}


def _values(rng: random.Random, change: float) -> dict[str, Any]:
    """Each group of values differs from the standard with the chance `change`."""
    lives, hand = rng.choice([1, 2, 2, 3, 4, 4, 5, 6, 8]), rng.randint(1, 7)
    uneven_die = [1, *sorted(rng.choices(range(rng.choice([0, 2, 2]), 10), k=rng.randint(3, 7)))]
    faces = [BLANK_FACE] * rng.randint(0, 2) + list(COMMON_POWERS)
    own, dice = rng.randint(1, 2), rng.choice([1, 2, 2, 2, 3])
    even_dice = {
        f"heroes.{hero}.dice": [[power] * own + faces] * dice
        for hero, power in zip(HEROES, POWERS, strict=False)
    }
    groups: list[dict[str, Any]] = [
        {"rules.lives": lives, "rules.max_lives": lives + rng.choice([0, 0, 0, 1, 2])},
        {"rules.hand_limit": hand, "rules.opening_cards": min(hand, rng.randint(0, 4))},
        {"rules.step_die": rng.choice([*STEP_DICE, uneven_die, uneven_die])},
        {"rules.draw_on": rng.choice([[1]] * 6 + [[1, 2], [1, 2], [3], []])},
        {"monsters.blanks": rng.randint(0, 6), "monsters.cards": rng.choice([13, 13, 16])},
        {"monsters.blanks_per_absent_hero": rng.randint(0, 4)},
        {"monsters.tokens_each": rng.choice([1, 2, 2, 3, 3, 4])},
        {"cards.bandage": rng.randint(0, 14)},
        {"cards.skull": rng.randint(0, 8)},
        {"cards.vega": rng.randint(0, 7)},
        {"cards.crossroad": rng.randint(0, 7)},
        {"cards.nightwatch": rng.choice([0, 1, 2])},
        {f"cards.{power}": rng.randint(1, 6) for power in COMMON_POWERS},
        {f"cards.{power}": rng.randint(0, 5) for power in POWERS[: len(HEROES)]},
        {f"tokens.{power}": rng.randint(6, 13) for power in COMMON_POWERS},
        rng.choice([even_dice, _mixed_dice(rng)]),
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


def _random_board(rng: random.Random, size: int) -> Layer:
    """Of several shapes, since a network that has seen only rings gets lost in dead ends."""
    locations = [f"place{number}" for number in range(size)]
    junctions = [f"fork{number}" for number in range(rng.choice([0, rng.randint(0, size // 3)]))]
    shape = rng.choice([_ring, _tree, _web])
    ends = shape(rng, locations, junctions)
    values: dict[str, object] = {
        "board.start": START,
        "board.locations": locations,
        "board.junctions": junctions,
    }
    for tile in "xyz"[: rng.choice([0, rng.randint(0, min(3, size - 1))])]:
        places = [START, *rng.sample(locations, min(3, size))]
        ends += [(f"{tile}.{side}", place) for side, place in zip(SIDES, places, strict=False)]
        values[f"board.crossroads.{tile}"] = rng.choice(TILES)
    longest = rng.randint(1, 4 if size < 5 else 6)
    shortest = rng.choice([0, longest // 2])
    values["board.roads"] = [[*pair, rng.randint(shortest, longest)] for pair in ends]
    return Layer("random", settings_layer(values).changes, replaces_board=True)


def _ring(rng: random.Random, locations: list[str], junctions: list[str]) -> Ends:
    """Or a line, with spokes to the start."""
    places = rng.sample(locations + junctions, len(locations + junctions))
    is_closed = len(places) > 2 and rng.random() < 0.8
    spokes = rng.sample(places, min(len(places), rng.randint(1, 3)))
    if is_closed:
        places.append(places[0])
    return [*pairwise(places), *((START, place) for place in spokes)]


def _tree(rng: random.Random, locations: list[str], junctions: list[str]) -> Ends:
    """From long branches to dead ends that all leave from a few hubs."""
    to_hubs = rng.choice([0, 0.5, 1])
    hubs, joined, ends = [START], [START], []
    for place in junctions + locations:
        ends.append((rng.choice(hubs if rng.random() < to_hubs else joined), place))
        joined.append(place)
        if place in junctions:
            hubs.append(place)
    return ends


def _web(rng: random.Random, locations: list[str], junctions: list[str]) -> Ends:
    """A tree with short cuts."""
    ends = _tree(rng, locations, junctions)
    for _ in range(rng.randint(1, len(locations))):
        one, other = rng.sample([START, *locations, *junctions], 2)
        if (one, other) not in ends and (other, one) not in ends:
            ends.append((one, other))
    return ends


def plausible_box(rng: random.Random, heroes: tuple[str, ...]) -> Box:
    """One of those that `nwsim sensitivity --assumed` draws."""
    while True:
        guessed = guesses(standard_box(), rng)
        settings = {key: value for guess in guessed for key, value in guess.settings.items()}
        with suppress(InputError):
            check_playable(box := lay_over(standard_box(), settings_layer(settings)), heroes)
            return box
