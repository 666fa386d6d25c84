"""Moves in words, as positions and game records store them. These words must never change."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any, Self

import numpy as np

from nwsim.box.board import Board
from nwsim.box.components import FACES, POWERS
from nwsim.box.contents import Box
from nwsim.engine import actions, state
from nwsim.engine.actions import kind_of, subject_of, target_of
from nwsim.engine.luck import list_luck
from nwsim.engine.rules.fights import power_on
from nwsim.engine.state import Game
from nwsim.engine.tables import MOST_THROWS, Tables, throw_of

Dice = tuple[tuple[str, ...], ...]
THREW, QUIET = "threw ", "quiet"


class Move(int):
    """An action, or what luck brings: the engine's own number, which prints as words."""

    _text: str

    def __new__(cls, number: int, text: str) -> Self:
        move = super().__new__(cls, number)
        move._text = text
        return move

    def __getnewargs__(self) -> Any:
        return int(self), self._text

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{self._text}>"


def action_text(action: int, space: int, box: Box, heroes: Sequence[str]) -> str:
    """`space` is that of the hero in turn."""
    board, cards = box.board, box.cards
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    word = actions.KINDS[kind // actions.KIND_STRIDE]
    if kind == actions.STEP:
        return f"step toward {_ways_in_words(board, space)[subject]}"
    if kind in (actions.PAY, actions.DISCARD):
        return f"{heroes[subject]} pays" if kind == actions.PAY else f"discard {cards[subject]}"
    if kind == actions.TAKE:
        return f"take {POWERS[subject]} at {board.places[target]}"
    if kind == actions.USE:
        whom = f" on {heroes[target]}" if box.is_aimed(cards[subject]) else ""
        return f"use {cards[subject]}{whom}"
    if kind not in actions.PLAYS:
        return word
    play = actions.PLAYS[kind]
    if play.subject == "crossroad":
        return f"lay {board.crossroads[subject]} {', '.join(board.tile_turns[subject][target])}"
    if play.subject == "card":
        return f"play {cards[subject]} at {board.places[target]}"
    whom = f" {heroes[subject]}" if play.subject else ""
    return f"{word}{whom} to {board.places[target]}" if play.target else word + whom


def way_leads_to(board: Board, space: int, way: int) -> int:
    """The first named place along a way."""
    behind, ahead = space, board.neighbours[space][way]
    while ahead >= len(board.places):
        behind, ahead = ahead, next((n for n in board.neighbours[ahead] if n != behind), behind)
    return ahead


@lru_cache(maxsize=1024)
def _ways_in_words(board: Board, space: int) -> list[str]:
    ends = [way_leads_to(board, space, way) for way in range(len(board.neighbours[space]))]
    return [
        board.places[end] + (f" (way {way})" if ends.count(end) > 1 else "")
        for way, end in enumerate(ends)
    ]


def chances_in(game: Game, box: Tables, names: Box, dice: Dice) -> list[tuple[Move, float]]:
    """What luck can bring. Throws that differ only in their order count as one."""
    moves, chances = np.zeros(MOST_THROWS, np.int64), np.zeros(MOST_THROWS)
    count = list_luck(game, box, moves, chances)
    listed = zip(moves[:count].tolist(), chances.tolist(), strict=False)
    return [(Move(n, _luck_text(game, box, names, dice, n)), chance) for n, chance in listed]


def _luck_text(game: Game, box: Tables, names: Box, dice: Dice, move: int) -> str:
    if game.phase == state.ROLLING:
        return f"rolled {box.step_die[move]}"
    if game.phase == state.THROWING:
        return THREW + ", ".join(faces_of(move, dice))
    if game.phase == state.DRAWING:
        return f"drew {names.cards[move]}"
    if game.phase == state.BURNING:
        return f"burned {names.cards[move]}"
    if game.phase == state.FALLING_QUIET:
        return QUIET
    if game.phase == state.SHOWING_TOKEN:
        return f"token {POWERS[move]}"
    if move >= state.FIRST_KIND:
        return f"found a monster, {names.monster_kinds[move - state.FIRST_KIND]}"
    return "found a monster" if move else "found a blank"


def _throw(faces: Sequence[str]) -> Move:
    return Move(throw_of(map(FACES.index, faces)), THREW + ", ".join(faces))


def throw_showing(faces: Sequence[str], dice: Dice) -> Move | None:
    """None if these dice cannot show those faces, in any order."""
    for order in permutations(faces) if len(faces) == len(dice) else ():
        if all(face in die for face, die in zip(order, dice, strict=True)):
            return _throw(order)
    return None


def faces_of(throw: int, dice: Dice) -> list[str]:
    return [FACES[power_on(throw, die)] for die in range(len(dice))]
