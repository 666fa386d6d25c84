"""A position as one row of small integers, for agents that learn."""

from collections.abc import Sequence

from nwsim.box.components import MAX_WALK, POWERS
from nwsim.box.contents import Box
from nwsim.engine import state
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.options import is_fighting
from nwsim.engine.state import POWER_KINDS, Game
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, each, has, kernel, lowest_bit, rare_kernel
from nwsim.jit.pointers import clear_row

_HEADER = ("question", "moment", "active", "turns", "steps_left", "tokens_removed", "card_due")
HEADER_SIZE = len(_HEADER)
_ABILITY_HEADER = ("turns_since_fight", "has_died", "shielded", "tokens_to_take", "cards_to_draw")
ABILITY_HEADER_SIZE = len(_ABILITY_HEADER)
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
        *(_ABILITY_HEADER if box.abilities else ()),
        *(f"firing.{ability.name}" for ability in box.abilities),
        # Written by `observe_pieces`.
        *(f"uses_left.{ability.name}" for ability in box.abilities if ability.uses is not None),
        *(f"unseen_kinds.{kind}" for kind in box.monster_kinds),
        *(f"kind.{location}" for location in board.locations if box.monster_kinds),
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
    last_moment = state.AFTER_ROLL if box.roll_cards else state.AFTER_THROW
    effects = box.effects[: box.abilities]
    to_take = min(effects[:, state.STRIKES].max(initial=0), tokens)
    to_draw = min(effects[:, state.DRAWS].max(initial=0), box.cards.sum())
    most = [
        *(state.OVER, last_moment, heroes - 1, state.MAX_TURNS),
        *(_longest_walk(box), tokens, box.card_kinds - 1),
        *box.max_lives + box.extra_lives,
        *[last_space] * heroes,
        *box.tile_turns - 1,
        *[last_space] * box.neighbours.shape[1],
        *box.distances.max(axis=(0, 1)),
        *((state.MAX_TURNS, 1, 1, to_take, to_draw) if box.abilities else ()),
        *[1] * box.abilities,
        *(box.uses[ability] for ability in each(box.limited)),
        *box.kinds,
        *[box.monster_kinds] * (box.locations if box.monster_kinds else 0),
        *(box.monsters, box.blanks, *box.cards, *box.tokens),
        *[*box.cards] * heroes,
        *[FACE_UP] * box.locations,
        *[tokens] * (box.locations * POWER_KINDS),
    ]
    least = [0] * len(most)
    least[_HEADER.index("card_due")] = -1
    return least, [max(int(each), 1) for each in most]  # or scaling would divide by zero


def _longest_walk(box: Tables) -> int:
    gains = box.effects[:, state.STEPS].clip(0)
    rolled = sum(gains[ability] for ability in each(box.firing[state.ON_ROLL]))
    played = sum(
        gains[ability] * copies
        for copies, abilities in zip(box.cards, box.of_card, strict=True)
        for ability in each(abilities)
    )
    return min(int(box.step_die.max() + rolled + played), MAX_WALK)


@kernel
def observe_turn(game: Game, box: Tables, rows: Ints, row: int) -> int:
    """Writes what changes at most steps, and returns the column that follows."""
    moment = state.AFTER_THROW if is_fighting(game) else game.moment  # the question tells which
    rows[row, 0], rows[row, 1], rows[row, 2] = game.phase, moment, game.active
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
    at += box.locations
    return _observe_firings(game, box, rows, row, at) if box.abilities else at


@rare_kernel
def _observe_firings(game: Game, box: Tables, rows: Ints, row: int, at: int) -> int:
    due, to_take, to_draw = 0, 0, 0
    for depth in range(game.depth if game.phase != state.OVER else 0):
        firing = game.firings[depth]
        due |= firing[state.DUE]
        effect = firing[state.EFFECT]
        left = box.effects[lowest_bit(firing[state.DUE]), effect] - firing[state.DONE]
        if effect == state.DRAWS:
            to_draw = min(left, game.pile_size)
        elif effect == state.STRIKES and game.phase == state.WHICH_TOKEN:
            to_take = min(left + 1, box.tokens_each)  # the one that is asked for counts as done
    rows[row, at], rows[row, at + 1] = game.turns - game.last_fight, game.has_died
    rows[row, at + 2] = game.is_shielded if is_fighting(game) else 0
    rows[row, at + 3], rows[row, at + 4] = to_take, to_draw
    at += ABILITY_HEADER_SIZE
    for ability in range(box.abilities):
        rows[row, at + ability] = has(due, ability)
    return at + box.abilities


@rare_kernel
def _observe_uses_and_kinds(game: Game, box: Tables, rows: Ints, row: int, at: int) -> int:
    for ability in each(box.limited):
        rows[row, at] = box.uses[ability] - game.used[ability]
        at += 1
    at = _copy(rows, row, at, game.unseen_kinds, box.monster_kinds)
    return _copy(rows, row, at, game.kind_at, box.locations if box.monster_kinds else 0)


@kernel
def observe_pieces(game: Game, box: Tables, rows: Ints, row: int, at: int) -> None:
    if game.has_abilities:
        at = _observe_uses_and_kinds(game, box, rows, row, at)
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
