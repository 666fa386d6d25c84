"""Hypothesis strategies for playable boxes, odd ones included."""

from hypothesis import assume
from hypothesis import strategies as st
from scene import box_with

from nwsim.box.components import CARDS, FACES, HEROES, POWERS, READINGS, SIDES
from nwsim.box.contents import check_playable
from nwsim.errors import InputError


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
def boxes(draw):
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
    box = box_with(settings, draw(boards()))
    try:
        check_playable(box, heroes)
    except InputError:
        assume(False)
    return box, heroes
