"""A game that waits for a move, as a value. The engine's own rules take it to the next."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np

from nwsim.box.abilities import KINDS
from nwsim.box.arranging import can_die_out_of_turn, where_is
from nwsim.box.board import board_of
from nwsim.box.components import POWERS
from nwsim.box.contents import Box
from nwsim.box.spelling import plain_key, plain_word
from nwsim.box.starts import Hero, Start, Used
from nwsim.engine import state
from nwsim.engine.actions import PASS, describe
from nwsim.engine.driver import Driver
from nwsim.engine.legality import MOST_ACTIONS
from nwsim.engine.loop import list_actions, make_move, settle
from nwsim.engine.luck import first_face
from nwsim.engine.machine import NO_MOVE
from nwsim.engine.moves import THREW, Dice, Move, action_text, chances_in, faces_of, throw_showing
from nwsim.engine.rules import setup
from nwsim.engine.rules.triggers import quiet_turns
from nwsim.engine.state import Game
from nwsim.engine.tables import tables_for
from nwsim.errors import InputError, quote
from nwsim.jit import Ints, each, has, read_only, words_of
from nwsim.language import tr

MOST_MOVES_NAMED = 8


class Kit:
    """A box as one party of heroes meets it. All positions of a game share one."""

    def __init__(self, box: Box, heroes: Sequence[str]) -> None:
        self.box, self.heroes = box, tuple(heroes)
        self.tables, self.board = tables_for(box, heroes), board_of(box.values)
        self._dies_out_of_turn = can_die_out_of_turn(box)

    def counts_dead_turns(self, is_dead_or_in_turn: bool) -> bool:
        """A revived hero's count matters only if it can be dead again as its next turn begins."""
        return bool(self.tables.revive_after) and (is_dead_or_in_turn or self._dies_out_of_turn)

    def __reduce__(self) -> Any:
        return type(self), (self.box, self.heroes)

    def __deepcopy__(self, memo: object) -> Self:
        return self


class GameState:
    """No option is forgone in it. Its counts may hold a surplus: see `rules.setup`."""

    def __init__(
        self, kit: Kit, game: Game, began: Game | None = None, moves: tuple[Move, ...] = ()
    ) -> None:
        self.kit, self.game = kit, read_only(game)
        self.began, self.moves = began or self.game, moves  # the turn's first pause, and since

    @classmethod
    def settling(cls, kit: Kit, game: Game) -> Self:
        """From a game that has yet to run on to its first pause."""
        make_move(game, kit.tables, Driver(), NO_MOVE)
        return cls(kit, game)

    @property
    def outcome(self) -> str | None:
        return state.OUTCOMES[self.game.outcome] if self.game.phase == state.OVER else None

    @property
    def is_question(self) -> bool:
        return self.game.phase < state.ROLLING

    @property
    def dice(self) -> Dice:
        return self.kit.box[f"heroes.{self.kit.heroes[self.game.active]}.dice"]

    def actions(self) -> list[Move]:
        if not self.is_question:
            return []
        listed = np.empty(MOST_ACTIONS, np.int64)
        count = list_actions(self.game, self.kit.tables, listed)
        return [self.named(action) for action in listed[:count].tolist()]

    def named(self, action: int) -> Move:
        space = int(self.game.position[self.game.active])
        return Move(action, action_text(action, space, self.kit.box, self.kit.heroes))

    def chances(self) -> list[tuple[Move, float]]:
        is_luck = not self.is_question and self.outcome is None
        return chances_in(self.game, self.kit.tables, self.kit.box, self.dice) if is_luck else []

    def move(self, given: object) -> Move:
        """The move that a number or a text means here. Raises InputError if there is none."""
        if self.outcome:
            raise InputError(tr("{given} cannot be played: the game is over.", given=quote(given)))
        if isinstance(given, str):
            found = self._move_worded(given)
        elif isinstance(given, Integral) and not isinstance(given, bool):
            found = self._move_numbered(int(given))
        else:
            found = None
        if found is None:
            shown = describe(given) if type(given) is int else quote(str(given))
            raise InputError(
                tr(
                    "{shown} is not possible here. Possible: {possible}.",
                    shown=shown,
                    possible=self._possible_text(),
                )
            )
        return found

    def stored_moves(self, text: str) -> list[Move]:
        """What a record's next move stands for. Version 1 of the rules asked nothing before a
        throw, so its records lack that pass."""
        if self.game.moment == state.BEFORE_THROW and text.startswith(THREW):
            passed = self.move(PASS)
            return [passed, self.played(passed).move(text)]
        return [self.move(text)]

    def _possible(self) -> list[Move]:
        return self.actions() or [move for move, _ in self.chances()]

    def _possible_text(self) -> str:
        """A list that is cut short has one of each kind first, with those after a pass."""
        possible = self._possible()
        if len(possible) > MOST_MOVES_NAMED:
            passed = self.played(self.named(PASS)) if PASS in self.actions() else self
            later = passed.actions() if passed.game.turns == self.game.turns else []
            kinds = {str(move).split()[0]: move for move in reversed(later + possible)}
            possible = list(dict.fromkeys([*reversed(kinds.values()), *possible]))
        named = ", ".join(repr(str(move)) for move in possible[:MOST_MOVES_NAMED])
        return named + (", ..." if len(possible) > MOST_MOVES_NAMED else "")

    def _move_worded(self, text: str) -> Move | None:
        possible = self._possible()
        if exact := [move for move in possible if str(move) == text]:
            return exact[0]
        words = _words_in(text)
        if self.game.phase == state.THROWING:
            return throw_showing(words[1:], self.dice) if words[:1] == [THREW.strip()] else None
        return next((move for move in possible if _words_in(str(move)) == words), None)

    def _move_numbered(self, number: int) -> Move | None:
        if self.game.phase == state.ROLLING and 0 <= number < self.kit.tables.step_faces:
            number = first_face(self.kit.tables, number)
        if self.game.phase == state.THROWING:
            throw = throw_showing(faces_of(number, self.dice), self.dice)
            return throw if throw == number else None
        return next((move for move in self._possible() if move == number), None)

    def after(self, given: object) -> "GameState":
        """Words may skip the passes and the `quiet` before them: at a table, nobody says those."""
        if self.game.phase == state.FALLING_QUIET and isinstance(given, str):
            return (
                self._quiet()
                if self._move_worded(given) is not None
                else self._quiet().after(given)
            )
        position = self
        while isinstance(given, str) and position.game.turns == self.game.turns:
            if (move := position._move_worded(given)) is not None:
                return position.played(move)
            if PASS not in position.actions():
                break
            position = position.played(position.named(PASS))
        return self.played(self.move(given))

    def past_quiet(self) -> "GameState":
        """The first pause at which there is something to choose or to tell."""
        position = self
        while position.game.phase == state.FALLING_QUIET:
            position = position._quiet()
        return position

    def _quiet(self) -> "GameState":
        return self.played(self.chances()[0][0])

    def played(self, move: Move) -> "GameState":
        """For a move that is known to be possible."""
        game = copy(self.game)
        make_move(game, self.kit.tables, Driver(), move)
        if game.turns != self.game.turns:
            return GameState(self.kit, game)
        return GameState(self.kit, game, self.began, (*self.moves, move))

    def settled(self, key: int) -> Game:
        """A copy of the game in which all that is unknown has been drawn."""
        game = copy(self.game)
        settle(game, self.kit.tables, key)
        return game

    def settled_start(self, key: int) -> Start:
        """As `start`, with what the game of this key finds used up."""
        began, settled = copy(self.began), self.settled(key)
        words_of(began)[:] += words_of(settled) - words_of(self.game)
        return replace(_start_of(began, self.kit), moves=tuple(map(str, self.moves)))

    def start(self) -> Start:
        return replace(_start_of(self.began, self.kit), moves=tuple(map(str, self.moves)))

    @cached_property
    def key(self) -> bytes:
        """Of the table and the turn under way, without what earlier moves have left behind."""
        game = copy(self.game)
        game.payer = game.found_as[:] = game.throws_at[:] = 0
        game.dead_spell = game.quiet_spell = game.changes = game.rethrows = 0
        if not self.kit.tables.firing[state.ON_QUIET]:
            game.last_fight = 0
        # The outermost ability at work knows what the turn has come to.
        moment = game.firings[0, state.NEXT_MOMENT] if game.depth else game.moment
        has_rolled = game.depth > 0 and game.firings[0, state.NEXT_PHASE] == state.HAVING_ROLLED
        if not has_rolled:
            game.must_draw = 0
        if not game.barred:
            game.barred_cards = 0
        for hero in range(game.heroes):
            if not self.kit.counts_dead_turns(game.lives[hero] == 0 or hero == game.active):
                game.dead_turns[hero] = 0
        if game.turns > 0:
            game.cards_dealt = game.tile_to_lay = 0
        if game.phase != state.WHO_PAYS:
            game.unpaid = 0
        if game.phase != state.NEXT_STEP:
            game.ways = 0
        if moment == state.TURN_START and not has_rolled:
            game.steps_left = 0
        if game.moment != state.MID_WALK or game.steps_left == 0:
            game.way_back = 0
        may_fight = moment in (state.AFTER_THROW, state.BEFORE_THROW)
        game.tokens_removed = may_fight and game.tokens_removed > 0
        game.is_shielded = may_fight and game.is_shielded
        return words_of(game).tobytes()

    def __reduce__(self) -> Any:
        return _from_words, (self.kit, words_of(self.game), words_of(self.began), self.moves)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GameState):
            return NotImplemented
        kits = [(each.kit.heroes, each.kit.box.values) for each in (self, other)]
        return self.key == other.key and kits[0] == kits[1]

    def __hash__(self) -> int:
        return hash(self.key)


def _from_words(kit: Kit, game: Ints, began: Ints, moves: tuple[Move, ...]) -> GameState:
    return GameState(kit, Game(game.copy()), read_only(Game(began.copy())), moves)


def _words_in(text: str) -> list[str]:
    return [plain_word(word) for word in plain_key(text.replace(",", " ")).split("_") if word]


def _named(names: Iterable[str], counts: Ints) -> Counter[str]:
    return +Counter(dict(zip(names, counts.tolist(), strict=False)))


def _start_of(game: Game, kit: Kit) -> Start:
    """For a game at the first pause of a turn, where no piece has moved yet."""
    box, board = kit.tables, kit.board
    if game.turns == 0:
        return Start(dict.fromkeys(kit.heroes, Hero()))
    heroes = {
        name: Hero(
            where_is(board, int(game.position[hero])),
            int(game.lives[hero]),
            tuple(_named(kit.box.cards, game.hands[hero]).elements()),
            _dead_turns(game, kit, hero),
        )
        for hero, name in enumerate(kit.heroes)
    }
    is_known, names = setup.surplus_cards(game) == 0, kit.box.monster_kinds
    kinds = {
        at: names[kind - 1] for at, kind in zip(board.locations, game.kind_at, strict=False) if kind
    }
    kinds_gone = Counter({kind: kit.box[KINDS + kind] for kind in names}) - Counter(kinds.values())
    showing = game.tokens[:, : len(POWERS)].sum(axis=0)
    return Start(
        heroes,
        turn=kit.heroes[game.active],
        turn_number=game.turns,
        quiet_turns=max(int(quiet_turns(game)), 0) if box.firing[state.ON_QUIET] else 0,
        pile=_named(kit.box.cards, game.pile) if is_known else game.pile_size,
        monsters={
            name: tuple(_named(POWERS, game.tokens[location]).elements())
            for location, name in enumerate(board.locations)
            if not has(game.face_down, location)
        },
        kinds=kinds,
        crossroads={
            board.crossroads[tile]: board.tile_turns[tile][game.tile_turn[tile]]
            for tile in each(box.turnable_tiles)
        },
        used=Used(
            {} if is_known else _named(kit.box.cards, box.cards - game.held - game.pile),
            _named(POWERS, box.tokens - showing - game.unseen_tokens),
            game.monsters_defeated,
            box.blanks - game.unseen_blanks,
            kinds_gone - _named(names, game.unseen_kinds),
            _named((ability.name for ability in kit.box.abilities), game.used),
        ),
    )


def _dead_turns(game: Game, kit: Kit, hero: int) -> int | None:
    count, is_dead = (
        max(int(game.dead_turns[hero]) - (hero == game.active), 0),
        not game.lives[hero],
    )
    return count if kit.counts_dead_turns(is_dead) and (is_dead or count) else None
