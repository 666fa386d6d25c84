"""Boxes that the real one might be. Only assumed values vary, and the ranges are guesses too."""

import random
import statistics
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from nwsim.box.board import Board, board_of
from nwsim.box.checking import is_assumed, is_guess
from nwsim.box.components import BLANK_FACE, HEROES, POWERS, READINGS, SIDES
from nwsim.box.contents import Box
from nwsim.box.schema import TILES

STEP_DICE = ((1, 2, 3, 4), (1, 1, 2, 2, 3, 3), (1, 2, 2, 3, 3, 4), (1, 2, 3, 4, 5, 5))
CARD_SPREAD = 0.4
OTHER_READING = 0.25  # the chance of it, for each that is open
# One more guess changes all boxes, so a stored study keeps to the guesses of its version.
VERSION = 3  # in version 1, all boxes have the same board shape, tiles and readings
_READING_SINCE = {"readings.jump_after_roll": 3}  # the others since version 2
TILE_SHAPES = ((0, 1), (0, 2), (0, 1, 2))  # a bend, a straight and a T, by their open sides
MOST_DROPPED = 0.6  # of the roads that pass no crossroad
MOST_ADDED = 2


class Guess(NamedTuple):
    component: str
    settings: dict[str, Any]
    measures: tuple[float, ...]  # numbers that sum the guess up, for the regression


def guesses(box: Box, rng: random.Random, version: int = VERSION) -> Iterator[Guess]:
    """A later guess may give a key again, and then has the last word."""
    for key in (f"cards.{card}" for card in box.cards):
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
        if version > 1:
            yield from _board_shape(replace(board_of(box.values), roads=tuple(roads)), rng)
    for key in (f"readings.{reading}" for reading in READINGS):
        if version >= _READING_SINCE.get(key, 2) and is_guess(box, key):
            reading = box[key] != (rng.random() < OTHER_READING)
            yield Guess(key, {key: reading}, (reading,))


def _board_shape(board: Board, rng: random.Random) -> Iterator[Guess]:
    board = reshaped(with_other_tiles(board, rng), rng)
    if board.tiles:
        sides = statistics.mean(len(sides) for _, sides in board.tiles)
        yield Guess(
            "board.crossroads", {TILES + name: each for name, each in board.tiles}, (sides,)
        )
    yield Guess("board shape", {"board.roads": list(board.roads)}, (len(board.roads),))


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


def with_other_tiles(board: Board, rng: random.Random) -> Board:
    for number, (name, _) in enumerate(board.tiles):
        shape, quarters = rng.choice(TILE_SHAPES), rng.randrange(len(SIDES))
        sides = tuple(side for n, side in enumerate(SIDES) if (n - quarters) % len(SIDES) in shape)
        other = replace(
            board, tiles=(*board.tiles[:number], (name, sides), *board.tiles[number + 1 :])
        )
        if board.sides_on_a_road(number).intersection(sides) and _is_connected(other):
            board = other
    return board


def reshaped(board: Board, rng: random.Random) -> Board:
    """The fewer roads are left, the more walks lead over a crossroad."""
    places, share = (board.start, *board.locations, *board.junctions), rng.uniform(0, MOST_DROPPED)
    plain = [road for road in board.roads if {*road[:2]} <= {*places}]
    for road in rng.sample(plain, round(share * len(plain))):
        fewer = replace(board, roads=tuple(each for each in board.roads if each is not road))
        board = fewer if _is_connected(fewer) else board
    for _ in range(rng.randint(0, MOST_ADDED)):
        one, other = rng.sample(places, 2)
        length = 2 * rng.choice(board.roads)[2]  # these places are seldom neighbours
        board = replace(board, roads=(*board.roads, (one, other, length)))
    return board


def _is_connected(board: Board) -> bool:
    """By the rulebook a closed road only means a detour, so every location stays within reach."""
    closed = {
        f"{name}.{side}" for name, sides in board.tiles for side in SIDES if side not in sides
    }
    ends = board.road_ends
    open_roads = [{ends[a][0], ends[b][0]} for a, b, _ in board.roads if not {a, b} & closed]
    reached = {ends[board.start][0]}
    while fresh := [road for road in open_roads if road & reached and road - reached]:
        reached.update(*fresh)
    return reached >= set(range(len(board.locations)))
