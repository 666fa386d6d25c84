"""Moves in words, as positions and game records store them. These words must never change."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations, product
from typing import Any, Self

from nwsim.box.board import Board
from nwsim.box.components import CARDS, FACES, POWERS
from nwsim.engine import actions, state
from nwsim.engine.actions import kind_of, subject_of, target_of
from nwsim.engine.rules.fights import power_on
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables

Dice = tuple[tuple[str, ...], ...]
THREW = "threw "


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


def action_text(action: int, space: int, board: Board, heroes: Sequence[str]) -> str:
    """`space` is that of the hero in turn."""
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    word = actions.KINDS[kind // actions.KIND_STRIDE]
    if kind == actions.STEP:
        return f"step toward {_ways_in_words(board, space)[subject]}"
    if kind in (actions.PAY, actions.DISCARD):
        return f"{heroes[subject]} pays" if kind == actions.PAY else f"discard {CARDS[subject]}"
    if kind not in actions.PLAYS:
        return word
    play = actions.PLAYS[kind]
    if play.subject == "crossroad":
        return f"lay {board.crossroads[subject]} {', '.join(board.tile_turns[subject][target])}"
    if play.subject == "card":
        return f"play {CARDS[subject]} at {board.places[target]}"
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


def chances_in(game: Game, box: Tables, dice: Dice) -> list[tuple[Move, float]]:
    """What luck can bring. It goes by the counts, so a surplus in them does no harm."""
    counts: dict[Move, int]
    if game.phase == state.ROLLING:
        faces = box.step_die.tolist()
        counts = {Move(faces.index(pips), f"rolled {pips}"): faces.count(pips) for pips in faces}
    elif game.phase == state.THROWING:
        counts = _throws(dice)
    elif game.phase == state.DRAWING:
        counts = {Move(n, f"drew {card}"): int(game.pile[n]) for n, card in enumerate(CARDS)}
    elif game.phase == state.SHOWING_TOKEN:
        tokens = game.unseen_tokens.tolist()
        counts = {Move(n, f"token {power}"): tokens[n] for n, power in enumerate(POWERS)}
    else:
        monster, blank = Move(1, "found a monster"), Move(0, "found a blank")
        counts = {monster: game.unseen_monsters, blank: game.unseen_blanks}
    total = sum(counts.values())
    return [(move, count / total) for move, count in counts.items() if count]


@lru_cache(maxsize=16)
def _throws(dice: Dice) -> dict[Move, int]:
    """Throws that differ only in their order count as one."""
    first: dict[tuple[str, ...], Move] = {}
    counts = Counter[Move]()
    for faces in product(*(Counter(die).items() for die in dice)):
        shown, ways = [face for face, _ in faces], 1
        for _, times in faces:
            ways *= times
        counts[first.setdefault(tuple(sorted(shown)), _throw(shown))] += ways
    return counts


def _throw(faces: Sequence[str]) -> Move:
    number = sum(FACES.index(face) << die * state.THROW_BITS for die, face in enumerate(faces))
    return Move(number, THREW + ", ".join(faces))


def throw_showing(faces: Sequence[str], dice: Dice) -> Move | None:
    """None if these dice cannot show those faces, in any order."""
    for order in permutations(faces) if len(faces) == len(dice) else ():
        if all(face in die for face, die in zip(order, dice, strict=True)):
            return _throw(order)
    return None


def faces_of(throw: int, dice: Dice) -> list[str]:
    return [FACES[power_on(throw, die)] for die in range(len(dice))]
