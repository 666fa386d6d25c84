"""Seating a team at one game or many: its code compiled, and its memories laid out."""

import ctypes
import operator
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

import numpy as np

from nwsim.ai import agents
from nwsim.ai.looking_ahead import (
    MOST_ADVISERS,
    SPARE_WORDS,
    SPARES,
    Adviser,
    BuiltIn,
    adviser_for,
    compile_for_advisers,
)
from nwsim.ai.plugins.compiling import machine_code
from nwsim.ai.plugins.files import blame_line
from nwsim.ai.policy import Policy, Team
from nwsim.ai.teams import builtin_team
from nwsim.box.components import CARDS
from nwsim.engine.actions import DISCARD, STRIKE, TAKE, USE, describe, discard, kind_of, subject_of
from nwsim.engine.driver import TEAM_SEATS, Driver, Memory, deciding_hero, role_for
from nwsim.engine.legality import MOST_ACTIONS, list_legal
from nwsim.engine.state import OVER_LIMIT, QUESTIONS, ROLES, Game
from nwsim.engine.tables import Tables, names_in
from nwsim.engine.walks import WalkTable
from nwsim.errors import InputError, PolicyError, quote
from nwsim.jit import Ints, Linked, read_only, words_of
from nwsim.jit.pointers import PythonCallback
from nwsim.jit.structs import WORD_BYTES, address_of
from nwsim.language import tr

MOST_ACTIONS_NAMED = 8
NO_ACTION = 0  # illegal, so it stops the loop
_UNSEATED_WORDS = Driver.FIELDS["forgone"].offset

SavedSeating = tuple[Ints, dict[int, Any]]


def fresh_memory(kind: type[Memory], box: Tables, policy: Policy | None = None) -> Memory:
    """It owns all that it points to."""
    memory, spares = kind(), np.zeros((SPARES, SPARE_WORDS), np.int64)
    advisers = _Advisers(box)
    walks = WalkTable()
    vars(memory).update(spares=spares, seat_adviser=advisers.seat, walks=walks)
    memory._walks = address_of(walks)
    memory._listed = np.zeros(MOST_ACTIONS, np.int64)
    memory._spares, memory._advisers = spares.ctypes.data, advisers.addresses
    for name, value in policy.parameters if policy else ():
        setattr(memory, name, value)
    memory._prepare(box, policy.learned if policy else b"")
    return memory


class _Advisers:
    def __init__(self, box: Tables) -> None:
        self.addresses = np.zeros(MOST_ADVISERS, np.int64)
        self._box, self._seated = box, dict[int, tuple[Adviser, Seating]]()

    def seat(self, team: object) -> None:
        if not isinstance(team, BuiltIn) or team in self._seated:
            return
        if len(self._seated) == MOST_ADVISERS:
            raise InputError(
                tr(
                    "a policy can ask at most {most_advisers} built-in teams.",
                    most_advisers=MOST_ADVISERS,
                )
            )
        seating = Seating(builtin_team(team.name), self._box)
        adviser = adviser_for(team, self._box, seating.driver)
        self.addresses[len(self._seated)] = address_of(adviser)
        self._seated[team] = adviser, seating


def compile_team(team: Team) -> None:
    for _, policy in team.seated():
        if not policy.why_plain:
            machine_code(policy)
        elif isinstance(policy.function, agents.Agent):
            agents.show.load()
        compile_for_advisers(policy.asks)
        for asked in policy.asks:
            compile_team(builtin_team(asked.name))


class Seating:
    """Owns all that its drivers point to. Each thread needs its own."""

    def __init__(
        self, team: Team, box: Tables, games: int = 1, left_to_caller: Collection[int] = ()
    ) -> None:
        self._team, self._box = team, box
        self.drivers = np.zeros((games, Driver.WORDS), np.int64)
        self.driver = Driver(self.drivers[0])
        self.driver.has_luck = True
        self._memories: dict[int, tuple[Memory, Ints]] = {}  # by seat: fresh, and one a game
        self._views: dict[int, Memory] = {}
        self._adapters: list[PlainAdapter] = []
        for seat, policy in team.seated():
            if seat % len(ROLES) not in left_to_caller:
                self._seat(seat, policy, games)
        self._share_out([role for role in range(len(ROLES)) if role not in left_to_caller])
        self.drivers[1:] = self.drivers[0]
        for seat, (fresh, _) in self._memories.items():
            column = Driver.FIELDS["memory"].offset + seat
            self.drivers[:, column] += np.arange(games) * fresh.WORDS * WORD_BYTES

    def _seat(self, seat: int, policy: Policy, games: int) -> None:
        self._memories[seat] = self._memory_shared_with(seat, policy) or self._lay_out(
            seat, policy, games
        )
        self.driver.memory[seat] = self._memories[seat][1].ctypes.data
        for asked in policy.asks:
            vars(self._memories[seat][0])["seat_adviser"](asked)
        if policy.why_plain:
            adapter = PlainAdapter(policy, self._box, lambda at: self._memory_at(seat, at))
            self._adapters.append(adapter)
            self.driver.code[seat] = adapter.callback.address
        else:
            self.driver.code[seat] = machine_code(policy)

    def _share_out(self, roles: Collection[int]) -> None:
        """Gives each hero its team. The rules spare a question only if all the teams would."""
        driver, members = self.driver, self._team.members
        driver.is_mixed, driver.forgone = len(members) > 1, -1
        for hero, name in enumerate(names_in(self._box).heroes):
            number = members.index(self._team.of(name)) if driver.is_mixed else 0
            driver.first_seat[hero] = number * TEAM_SEATS
            driver.forgone_by[hero] = sum(map(members[number].forgone_by, roles))
            driver.forgone &= driver.forgone_by[hero]

    def _memory_shared_with(self, seat: int, policy: Policy) -> tuple[Memory, Ints] | None:
        """A plug-in's roles share one memory if they name the same class. So does a built-in
        that plays several roles with one function."""
        seated = dict(self._team.seated())
        for taken, laid_out in self._memories.items():
            other = seated[taken]
            if policy.is_plugin:
                shares = other.is_plugin and other.memory is policy.memory is not Memory
            else:
                shares = other == policy
            if shares and taken // TEAM_SEATS == seat // TEAM_SEATS:
                return laid_out
        return None

    def _lay_out(self, seat: int, policy: Policy, games: int) -> tuple[Memory, Ints]:
        fresh = fresh_memory(policy.memory, self._box, policy)
        self.driver.fresh_memory[seat] = address_of(fresh)
        self.driver.memory_words[seat] = fresh.WORDS
        return fresh, np.zeros((games, fresh.WORDS), np.int64)

    def _memory_at(self, seat: int, address: int) -> Memory:
        if address not in self._views:
            fresh, memories = self._memories[seat]
            number = (address - memories.ctypes.data) // memories.strides[0]
            self._views[address] = view = type(fresh)(memories[number])
            for name, field in fresh.FIELDS.items():
                if isinstance(field.kind, Linked) and name in vars(fresh)["_arrays"]:
                    setattr(view, name, getattr(fresh, name))
            vars(view)["seat_adviser"] = vars(fresh)["seat_adviser"]
        return self._views[address]

    def saved(self) -> "SavedSeating":
        """What the games so far have left in the drivers and the memories, without any address."""
        changes = {}
        for seat, (fresh, memories) in self._memories.items():
            changed = np.nonzero(memories != words_of(fresh))
            notes = [vars(self._views.get(row.ctypes.data, fresh)).get("notes") for row in memories]
            changes[seat] = changed, memories[changed], notes
        return self.drivers[:, :_UNSEATED_WORDS].copy(), changes

    def restore(self, saved: "SavedSeating") -> None:
        self.drivers[:, :_UNSEATED_WORDS], changes = saved
        for seat, (changed, words, notes) in changes.items():
            fresh, memories = self._memories[seat]
            memories[:] = words_of(fresh)
            memories[changed] = words
            for row, kept in zip(memories, notes, strict=True):
                if kept is not None:
                    vars(self._memory_at(seat, row.ctypes.data))["notes"] = kept

    @contextmanager
    def blame(self, where: Callable[[], tuple[Game, Driver, str]]) -> Iterator[None]:
        """Turns a policy's exception or illegal action inside the block into a PolicyError.

        `where` gives the game that the loop is at, its driver, and words for its seed and number.
        """
        error: BaseException | None
        try:
            yield
        except Exception as raised:
            error = self._traced(*where()[:2]) or raised
        else:
            error = next((adapter.error for adapter in self._adapters if adapter.error), None)
        if isinstance(error, KeyboardInterrupt):
            raise error
        game, driver, which_game = where()
        if error is None and not driver.illegal:
            return
        role, name = ROLES[role_for(game.phase)], self._asked_in(game)[1].name
        fault = (
            tr("raised {error}", error=blame_line(error))
            if error
            else self._illegal(game, driver.move)
        )
        raise PolicyError(
            tr(
                "the {role} policy {name!r} failed at {which_game}, turn {turns}, asked "
                "{questions}: it {fault}.",
                role=role,
                name=name,
                which_game=which_game,
                turns=game.turns,
                questions=QUESTIONS[game.phase].upper(),
                fault=fault,
            )
        ) from error

    def _asked_in(self, game: Game) -> tuple[int, Policy]:
        seat = int(self.driver.first_seat[deciding_hero(game)]) + role_for(game.phase)
        return seat, dict(self._team.seated())[seat]

    def _traced(self, game: Game, driver: Driver) -> Exception | None:
        """Compiled code knows no line numbers, so the call is made once more in plain Python."""
        seat, policy = self._asked_in(game)
        if policy.needs_compiling:
            return None
        used = self._memory_at(seat, int(driver.memory[seat]))
        vars(memory := copy(used))["seat_adviser"] = vars(used)["seat_adviser"]
        try:
            policy.function(read_only(game), self._box, memory)
        except Exception as error:
            return error
        return None

    def _illegal(self, game: Game, action: int) -> str:
        listed = np.zeros(MOST_ACTIONS, np.int64)
        legal = listed[: list_legal(game, self._box, listed)].tolist()
        # The first of every kind is named before the second of any.
        kinds = [kind_of(each) for each in legal]
        by_turns = sorted(legal, key=lambda each: legal.index(each) - kinds.index(kind_of(each)))
        more = ", ..." if len(legal) > MOST_ACTIONS_NAMED else ""
        is_card = game.phase == OVER_LIMIT and 0 <= action < self._box.card_kinds
        hint = (
            tr(": to discard that card, return {action}", action=self._by_name(discard(action)))
            if is_card
            else ""
        )
        return tr(
            "chose {action}, which is illegal{hint}. Legal: {legal}{more}",
            action=self._by_name(action),
            hint=hint,
            legal=", ".join(map(self._by_name, sorted(by_turns[:MOST_ACTIONS_NAMED]))),
            more=more,
        )

    def _by_name(self, action: int) -> str:
        """The rulebook's cards go by their constants, and the box's own by their names."""
        text, card, names = describe(action), subject_of(action), names_in(self._box).cards
        if kind_of(action) not in (STRIKE, DISCARD, USE, TAKE) or card >= len(names):
            return text
        name = names[card].upper() if card < len(CARDS) else quote(names[card])
        return text.replace(f"({card}", f"({name}")


class PlainAdapter:
    """Runs a plain-Python policy from inside the compiled game loop."""

    def __init__(self, policy: Policy, box: Tables, memory_at: Callable[[int], Memory]) -> None:
        self._function, self._box, self._memory_at = policy.function, box, memory_at
        self._copy = Game()  # whatever the policy does to it, the real game is safe
        self._view = read_only(self._copy)
        self.error: BaseException | None = None
        self.callback = PythonCallback(self._answer)

    def _answer(self, game_address: int, memory_address: int) -> int:
        try:
            ctypes.memmove(address_of(self._copy), game_address, Game.WORDS * WORD_BYTES)
            memory = self._memory_at(memory_address)
            if not memory._has_notes:  # the loop clears this flag at the start of a game
                memory._has_notes = True
                vars(memory)["notes"] = {}
            return _as_action(self._function(self._view, self._box, memory))
        except BaseException as error:  # it cannot cross the compiled loop
            self.error = error
            return NO_ACTION


def _as_action(answer: int) -> int:
    try:
        action = operator.index(answer)
    except TypeError:
        action = None
    if action is None or abs(action) >= 2**63:
        hint = tr("; end with `return DEFER`") if answer is None else ""
        raise TypeError(f"it returned {quote(answer)}, which is not an action{hint}")
    return action
