"""Hypothesis strategies for playable boxes, odd ones included, and random mixes of abilities."""

import random

from hypothesis import assume
from hypothesis import strategies as st
from scene import box_with

from nwsim.box.abilities import EFFECTS, MOMENTS
from nwsim.box.components import CARDS, FACES, HEROES, POWERS, READINGS, SIDES
from nwsim.box.playable import check_playable
from nwsim.errors import InputError

FOUR = (*HEROES, "ava")
KINDS = ("ghost", "troll")
SIZES = {"lives": (-2, -1, -1, 1, 1, 2), "steps": (-9, -1, 1, 3), "strike": (1, 2, 5)}
SIZES |= {"rethrow": (True,), "shield": (True,), "draw": (1, 1, 2), "burn": (1, 1, 3)}


def _random_ability(rng, when, barred_effects=()):
    fitting = [name for name, effect in EFFECTS.items() if when in effect.moments]
    fitting = [name for name in fitting if name not in barred_effects]
    effects = rng.sample(fitting, min(len(fitting), rng.choice([1, 1, 2, 3])))
    ability = {"when": when} | {effect: rng.choice(SIZES[effect]) for effect in effects}
    if "lives" in effects and rng.random() < 0.4:
        ability["on"] = "all"
    if rng.random() < 0.4:
        ability["uses"] = rng.randint(0, 3)
    if when == "quiet":
        ability["turns"] = rng.randint(1, 4)
    return ability


def random_expansion(rng):
    """Settings for new cards, kinds of monster, a fourth hero, abilities and house rules."""
    abilities, cards = [], {}
    for card in (f"new{number}" for number in range(rng.randint(0, 6))):
        cards[card] = rng.randint(1, 6)
        when = rng.choice(["drawn", "played", "played", "played"])
        after_throw = ("rethrow", "shield", "strike")
        barred = rng.choice([after_throw, ("steps",), ("steps", *after_throw), ("steps", "burn")])
        for _ in range(rng.choice([1, 1, 2, 3])):
            abilities.append(_random_ability(rng, when, barred) | {"card": card})
    unbidden = [when for when, owners in MOMENTS.items() if "card" not in owners]
    for when in rng.choices(unbidden, k=rng.randint(1, 8)):
        owner = rng.choice(MOMENTS[when])
        names = {"hero": FOUR, "monster": KINDS}.get(owner)
        abilities.append(_random_ability(rng, when) | ({owner: rng.choice(names)} if names else {}))
    rng.shuffle(abilities)
    return {
        "abilities": {f"ability{number}": each for number, each in enumerate(abilities)},
        **{f"cards.{card}": count for card, count in cards.items()},
        **{f"monsters.kinds.{kind}": rng.randint(0, 3) for kind in KINDS},
        "heroes.ava.dice": [rng.sample(FACES, 4) for _ in range(rng.randint(1, 3))],
        f"heroes.{rng.choice(FOUR)}.extra_lives": rng.randint(0, 2),
        "rules.revive_after": rng.choice([0, 0, 1, 2]),
        "rules.duds": rng.sample([*CARDS, *cards], rng.choice([0, 0, 2])),
    }


def random_party(rng):
    return tuple(sorted(rng.sample(FOUR, rng.randint(2, 4)), key=FOUR.index))


@st.composite
def boards(draw):
    locations = [f"l{n}" for n in range(draw(st.integers(1, 6)))]
    junctions = [f"j{n}" for n in range(draw(st.integers(0, 2)))]
    places, length = ["home"], st.integers(0, 3)
    sides, tiles, roads = [], {}, []
    for tile in (f"x{n}" for n in range(draw(st.integers(0, 3)))):
        tiles[tile] = draw(st.lists(st.sampled_from(SIDES), min_size=2, max_size=4, unique=True))
        entrance = f"{tile}.{tiles[tile][0]}"
        origin = draw(st.sampled_from(["home", *sides]))
        roads.append([origin, entrance, draw(length)])
        sides = [s for s in (*sides, *(f"{tile}.{s}" for s in SIDES)) if s not in roads[-1]]
    for place in (*junctions, *locations, *draw(st.lists(st.sampled_from(locations), max_size=3))):
        origin = draw(st.sampled_from(places + sides))
        roads.append([origin, place, draw(length) + (origin == place)])
        sides = [side for side in sides if side != origin]
        places.append(place)
    return {
        "start": "home",
        "locations": locations,
        "junctions": junctions,
        "roads": roads,
        "crossroads": tiles,
    }


@st.composite
def boxes(draw, expanded=False):
    """A box, and heroes who can play it."""
    heroes = tuple(draw(st.permutations(HEROES)))[: draw(st.integers(2, 3))]
    lives, opening = draw(st.integers(1, 5)), draw(st.integers(0, 3))
    die = st.lists(st.sampled_from(FACES), min_size=2, max_size=8)
    settings = {
        "rules": {
            "lives": lives,
            "max_lives": lives + draw(st.integers(0, 1)),
            "opening_cards": opening,
            "hand_limit": opening + draw(st.integers(0, 2)),
            "step_die": [1, *draw(st.lists(st.integers(0, 7), min_size=1, max_size=6))],
            "draw_on": [1, *draw(st.lists(st.integers(0, 4), max_size=2))],
        },
        "readings": {reading: draw(st.booleans()) for reading in READINGS},
        "monsters": {
            "cards": draw(st.integers(6, 8)),
            "tokens_each": draw(st.sampled_from([2, 3, 1, 0])),
            "blanks": draw(st.integers(0, 2)),
        },
        "heroes": {hero: {"dice": draw(st.lists(die, min_size=1, max_size=4))} for hero in HEROES},
        "tokens": {power: draw(st.integers(3, 5)) for power in POWERS},
        "cards": {card: draw(st.sampled_from([2, 4, 1, 0])) for card in CARDS},
    }
    if expanded:
        rng = random.Random(draw(st.integers(0, 2**32)))
        settings, heroes = settings | random_expansion(rng), random_party(rng)
    box = box_with(settings, draw(boards()))
    try:
        check_playable(box, heroes)
    except InputError:
        assume(False)
    return box, heroes
