"""Where a box differs from what the rulebook states."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from nwsim.box.components import HEROES, POWERS
from nwsim.box.contents import Box, standard_box
from nwsim.box.schema import TILES


class Contradiction(NamedTuple):
    key: str
    what: str  # which fact about the key: "value", or what was counted
    found: Any
    stated: Any


def is_assumed(box: Box, key: str) -> bool:
    return any(f"{key}.".startswith(f"{assumed}.") for assumed in box.assumed)


def is_guess(box: Box, key: str) -> bool:
    return key in box.unanswered or is_assumed(box, key)


def is_stated(key: str) -> bool:
    """Whether the standard value of this key is the rulebook's."""
    return not is_guess(standard_box(), key)


def contradictions(box: Box) -> list[Contradiction]:
    stated = {(key, what): fact for key, what, fact in _facts(standard_box())}
    return [
        Contradiction(key, what, fact, stated[key, what])
        for key, what, fact in _facts(box)
        if fact != stated[key, what]
    ]


def _facts(box: Box) -> Iterator[tuple[str, str, Any]]:
    """All that the rulebook settles. The standard box keeps to it even where it guesses."""
    for key in filter(is_stated, standard_box().values):
        yield key, "value", box[key]
    yield "tokens", "tokens", sum(box[f"tokens.{power}"] for power in POWERS)
    if "board.locations" in box.values:
        yield "board.locations", "locations", len(box["board.locations"])
    yield "board.crossroads", "crossroads", sum(key.startswith(TILES) for key in box.values)
    special = [box[f"heroes.{hero}.power"] for hero in HEROES]
    for hero, own in zip(HEROES, special, strict=True):
        key = f"heroes.{hero}.dice"
        faces = [face for die in box[key] for face in die]
        yield key, "dice", len(box[key])
        yield key, "own_power", own in faces
        yield key, "other_powers", any(face in special and face != own for face in faces)
