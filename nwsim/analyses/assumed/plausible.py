"""Boxes that the real one might be. Only assumed values vary, and the ranges are guesses too."""

import random
import statistics
from collections.abc import Iterator
from typing import Any, NamedTuple

from nwsim.box.components import BLANK_FACE, CARDS, HEROES, POWERS
from nwsim.box.contents import Box
from nwsim.box.rulebook import is_assumed

STEP_DICE = ((1, 2, 3, 4), (1, 1, 2, 2, 3, 3), (1, 2, 2, 3, 3, 4), (1, 2, 3, 4, 5, 5))
CARD_SPREAD = 0.4


class Guess(NamedTuple):
    component: str
    settings: dict[str, Any]
    measures: tuple[float, ...]  # numbers that sum the guess up, for the regression


def guesses(box: Box, rng: random.Random) -> Iterator[Guess]:
    for key in (f"cards.{card}" for card in CARDS):
        if is_assumed(box, key):
            spread = max(1, round(CARD_SPREAD * box[key]))
            count = rng.randint(max(0, box[key] - spread), box[key] + spread)
            yield Guess(key, {key: count}, (count,))
    if tokens := [key for power in POWERS if is_assumed(box, key := f"tokens.{power}")]:
        yield _token_split(box, tokens, rng)
    if heroes := [hero for hero in HEROES if is_assumed(box, f"heroes.{hero}.dice")]:
        yield _power_dice(box, heroes, rng)
    if is_assumed(box, "rules.step_die"):
        die = rng.choice([box["rules.step_die"]] * len(STEP_DICE) + list(STEP_DICE))
        draws = statistics.mean(face in box["rules.draw_on"] for face in die)
        yield Guess("rules.step_die", {"rules.step_die": die}, (statistics.mean(die), draws))
    if is_assumed(box, "rules.max_lives"):
        most = box["rules.max_lives"] + rng.choice([0, 0, 1, 2])
        yield Guess("rules.max_lives", {"rules.max_lives": most}, (most,))
    if is_assumed(box, "board.roads"):
        scale = rng.uniform(0.6, 1.5)
        roads = [(a, b, round(n * scale * rng.uniform(0.7, 1.3))) for a, b, n in box["board.roads"]]
        yield Guess("board.roads", {"board.roads": roads}, (sum(road[2] for road in roads),))


def _token_split(box: Box, keys: list[str], rng: random.Random) -> Guess:
    """The rulebook fixes the total, so tokens only move from one power to another."""
    counts = {key: box[key] for key in keys}
    for _ in range(rng.randint(0, 6)):
        giver, taker = rng.choice(keys), rng.choice(keys)
        if counts[giver] > 0:
            counts[giver] -= 1
            counts[taker] += 1
    return Guess("tokens", counts, (statistics.pstdev(counts.values()),))


def _power_dice(box: Box, heroes: list[str], rng: random.Random) -> Guess:
    """On none, some or all of a hero's dice, one face of its own power is blank or a common one."""
    common = [p for p in POWERS if p not in {box[f"heroes.{hero}.power"] for hero in HEROES}]
    share, blank = rng.choice([0, 0.5, 1]), rng.random() < 0.5
    settings = {}
    for hero in heroes:
        own, dice = box[f"heroes.{hero}.power"], [list(die) for die in box[f"heroes.{hero}.dice"]]
        for die in dice[: round(share * len(dice))]:
            if die.count(own) > 1:
                die[die.index(own)] = BLANK_FACE if blank else rng.choice(common)
        settings[f"heroes.{hero}.dice"] = dice
    return Guess("power dice", settings, (share, 0) if blank else (0, share))
