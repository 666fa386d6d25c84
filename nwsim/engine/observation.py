"""A position as one row of small integers, for agents that learn."""

from collections.abc import Sequence

from nwsim.box.components import POWERS
from nwsim.box.contents import Box
from nwsim.engine import state
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.options import is_fighting
from nwsim.engine.state import POWER_KINDS, Game
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, each, has, kernel
from nwsim.jit.pointers import clear_row

_HEADER = ("question", "moment", "active", "turns", "steps_left", "tokens_removed", "card_due")
HEADER_SIZE = len(_HEADER)
FACE_DOWN, FACE_UP = 1, 2  # a cleared location is 0


def observation_names(box: Box, heroes: Sequence[str]) -> tuple[str, ...]:
    board = box.board
    return (
        # Written by `observe_turn`.
        *_HEADER,
        *(f"{what}.{hero}" for what in ("lives", "position") for hero in heroes),
        *(f"tile.{crossroad}" for crossroad in board.crossroads),
        *(f"way.{way}" for way in range(max(map(len, board.neighbours)))),
        *(f"distance.{location}" for location in board.locations),
        # Written by `observe_pieces`.
        *("unseen_monsters", "unseen_blanks"),
        *(f"pile.{card}" for card in box.cards),
        *(f"unseen_tokens.{power}" for power in POWERS),
        *(f"hand.{hero}.{card}" for hero in heroes for card in box.cards),
        *(f"card.{location}" for location in board.locations),
        *(f"tokens.{location}.{power}" for location in board.locations for power in POWERS),
    )


def observation_range(box: Tables) -> tuple[list[int], list[int]]:
    """The least and the most that each column can hold."""
    heroes, last_space, tokens = box.heroes, box.spaces - 1, box.tokens_each
    is_plain = box.rescue_self and not box.roll_cards
    last_moment = state.AFTER_THROW if is_plain else state.AFTER_ROLL
    most = [
        *(state.OVER, last_moment, heroes - 1, state.MAX_TURNS),
        *(box.step_die.max(), tokens, box.card_kinds - 1),
        *box.max_lives + box.extra_lives,
        *[last_space] * heroes,
        *box.tile_turns - 1,
        *[last_space] * box.neighbours.shape[1],
        *box.distances.max(axis=(0, 1)),
        *(box.monsters, box.blanks, *box.cards, *box.tokens),
        *[*box.cards] * heroes,
        *[FACE_UP] * box.locations,
        *[tokens] * (box.locations * POWER_KINDS),
    ]
    least = [0] * len(most)
    least[_HEADER.index("card_due")] = -1
    return least, [max(int(each), 1) for each in most]  # or scaling would divide by zero


@kernel
def observe_turn(game: Game, box: Tables, rows: Ints, row: int) -> int:
    """Writes what changes at most steps, and returns the column that follows."""
    rows[row, 0], rows[row, 1], rows[row, 2] = game.phase, game.moment, game.active
    rows[row, 3], rows[row, 4] = game.turns, game.steps_left
    rows[row, 5] = game.tokens_removed if is_fighting(game) else 0
    rows[row, 6] = card_for(game.unpaid) if game.phase == state.WHO_PAYS else -1
    at = _copy(rows, row, HEADER_SIZE, game.lives, game.heroes)
    at = _copy(rows, row, at, game.position, game.heroes)
    at = _copy(rows, row, at, game.tile_turn, box.crossroads)
    space = game.position[game.active]
    at = _copy_line(rows, row, at, box.neighbours, space, box.neighbours.shape[1])
    for location in range(box.locations):
        rows[row, at + location] = box.distances[game.layout, space, location]
    return at + box.locations


@kernel
def observe_pieces(game: Game, box: Tables, rows: Ints, row: int, at: int) -> None:
    rows[row, at], rows[row, at + 1] = game.unseen_monsters, game.unseen_blanks
    at = _copy(rows, row, at + 2, game.pile, game.card_kinds)
    at = _copy(rows, row, at, game.unseen_tokens, POWER_KINDS)
    for hero in range(game.heroes):
        at = _copy_line(rows, row, at, game.hands, hero, game.card_kinds)
    for location in range(box.locations):
        is_down, is_up = has(game.face_down, location), has(game.face_up, location)
        rows[row, at + location] = FACE_DOWN * is_down + FACE_UP * is_up
    at += box.locations
    clear_row(rows[row], at)
    for location in each(game.face_up):
        _copy_line(rows, row, at + location * POWER_KINDS, game.tokens, location, POWER_KINDS)


# These take whole fields, not slices: only then does the compiler know that nothing overlaps.


@kernel
def _copy(rows: Ints, row: int, at: int, values: Ints, count: int) -> int:
    for item in range(count):
        rows[row, at + item] = values[item]
    return at + count


@kernel
def _copy_line(rows: Ints, row: int, at: int, table: Ints, line: int, count: int) -> int:
    for item in range(count):
        rows[row, at + item] = table[line, item]
    return at + count
