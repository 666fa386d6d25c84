"""From a position as a file gives it to the engine's state, and to tables that begin there."""

from collections.abc import Sequence
from copy import copy
from functools import reduce
from typing import NamedTuple

import numpy as np

from nwsim.box.arranging import Arrangement, arranged, problem_in, unknown_names
from nwsim.box.components import POWERS
from nwsim.box.contents import Box
from nwsim.box.problems import BoxError
from nwsim.box.starts import SET_UP, Branch, Start
from nwsim.engine import state
from nwsim.engine.actions import FIGHT
from nwsim.engine.moves import THREW
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.rules import cards, fights, lives, setup
from nwsim.engine.rules.options import idle_answer
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables, tables_for
from nwsim.errors import InputError
from nwsim.jit import bit, read_only, words_of
from nwsim.language import tr


def lay_out(game: Game, kit: Kit, table: Arrangement | None) -> None:
    """Sets the pieces as they lie just before a turn begins, or else before the cards are dealt."""
    box = kit.tables
    set_table(game, box, 0)
    if table is None:
        return
    cards_named = kit.box.cards
    for hero, hand in enumerate(table.hands):
        game.position[hero] = table.spaces[hero]
        lives.set_lives(game, box, hero, table.lives[hero])
        game.dead_turns[hero] = table.dead_turns[hero]
        for card in hand:
            cards.take_card(game, hero, cards_named.index(card))
    for crossroad, turn in table.tile_turns.items():
        cards.lay_tile(game, box, crossroad, turn)
    game.pile[:], game.pile_size = (
        [table.unseen_cards.get(card, 0) for card in cards_named],
        table.pile_size,
    )
    game.pile_kinds = sum(bit(card) for card, count in enumerate(game.pile) if count)
    _lay_out_monsters(game, box, table)
    _lay_out_abilities(game, kit.box, table)
    game.turns, game.active = table.turn_number - 1, (table.active - 1) % box.heroes
    game.last_fight, game.has_died = game.turns - table.quiet_turns, False
    game.moment, game.phase, game.outcome = state.TURN_START, state.STARTING_TURN, 0
    if game.face_down | game.face_up == 0:
        game.phase = state.OVER
    elif game.alive == 0 or (game.pile_size == 0 and not box.win_after_last_card):
        game.phase, game.outcome = state.OVER, state.OUT_OF_CARDS if game.alive else state.ALL_DEAD
    if game.phase == state.OVER:
        game.turns, game.active = table.turn_number, table.active


def _lay_out_monsters(game: Game, box: Tables, table: Arrangement) -> None:
    game.monsters_found = game.monsters_defeated = table.monsters_defeated
    for location, tokens in sorted(table.monsters.items()):
        game.face_down &= ~bit(location)
        for power in map(POWERS.index, tokens):
            game.tokens[location, power] += 1
            game.powers_at[location] |= bit(power)
        if tokens:
            game.face_up |= bit(location)
            game.tokens_left[location] = len(tokens)
            game.tokens_showing += len(tokens)
            game.found_as[location] = game.monsters_found
            game.monsters_found += 1
            fights.settle_monster(game, box, location)
    game.unseen_monsters -= game.monsters_found
    game.unseen_blanks -= table.blanks_found
    game.unseen_tokens[:] = [table.unseen_tokens.get(power, 0) for power in POWERS]
    game.unseen_token_total = game.unseen_tokens.sum()


def _lay_out_abilities(game: Game, box: Box, table: Arrangement) -> None:
    for location, kind in table.kinds.items():
        game.kind_at[location] = 1 + box.monster_kinds.index(kind)
    for kind, count in table.kinds_found.items():
        game.unseen_kinds[box.monster_kinds.index(kind)] -= count
    for number, ability in enumerate(box.abilities):
        if ability.uses is not None:
            game.used[number] = count = table.abilities_used.get(ability.name, 0)
            game.spent |= bit(number) if count == ability.uses else 0


def first_game(start: Start | None, kit: Kit) -> Game:
    """As `lay_out` leaves it."""
    table = arranged(start, kit.box) if start and start.turn != SET_UP else None
    lay_out(game := Game(), kit, table)
    return game


def state_of(start: Start, kit: Kit) -> GameState:
    """Raises a BoxError, with the line, if the position cannot be."""
    unknown_names(start, kit.box).raise_any()
    position, key, item = GameState.settling(kit, first_game(start, kit)), "", 0
    try:
        if start.rolled is not None:
            key = "rolled"
            rolled = _up_to(position, state.ROLLING).after(f"rolled {start.rolled}")
            position = position if start.thrown else rolled  # a hero who has thrown has arrived
        if start.thrown:
            key = "thrown"
            position = _up_to(position, state.THROWING).after(THREW + ", ".join(start.thrown))
        key = "moves"
        for move in start.moves:
            item += 1
            position = position.after(move)
    except InputError as error:
        message = str(error)
        if start.moves and (start.rolled is not None or start.thrown):
            message += tr(
                " The moves come after the dice: for another order, list those as moves too."
            )
        raise BoxError([problem_in(start, key, message, item)]) from None
    return position.past_quiet()


def _up_to(position: GameState, luck: int) -> GameState:
    while (position := position.past_quiet()).is_question:
        will_fight = luck == state.THROWING and position.game.phase == state.BEGIN_TURN
        position = position.after(FIGHT if will_fight else idle_answer(position.game.phase))
    return position


def tables_from(box: Box, heroes: Sequence[str], start: Start | None) -> Tables:
    """With these, every game begins at `start`."""
    if start is None:
        return tables_for(box, heroes)
    position = state_of(start, Kit(box, heroes))
    branches = start.branches or (Branch((), 1.0),)
    ends = [reduce(GameState.after, branch.moves, position) for branch in branches]
    tables = copy(position.kit.tables)
    tables._starts, tables._turns_before = len(ends), max(position.game.turns - 1, 0)
    tables._first_games = np.array([words_of(end.game) for end in ends])
    tables._first_odds = np.cumsum([branch.chance for branch in branches])
    return read_only(tables)


class Unknowns(NamedTuple):
    """How many are gone without the position saying which."""

    cards: int
    monster_cards: int
    tokens: int


def unknowns_in(position: GameState) -> Unknowns:
    game, box = position.game, position.kit.tables
    return Unknowns(
        int(setup.surplus_cards(game)),
        int(setup.surplus_monster_cards(game, box)),
        max(int(setup.surplus_tokens(game, box)), 0),  # some may be of monsters still to be drawn
    )
