"""Where a game gets its moves from: seated policies, the streams of luck, or its caller.

A policy is a function `(game, box, memory)` that returns an action.
"""

from typing import Annotated, ClassVar

from numba import types

from nwsim.engine import events, silence, state
from nwsim.engine.actions import DEFER, without_route
from nwsim.engine.events import tell
from nwsim.engine.luck import LUCK_STREAMS, STREAMS, draw_luck
from nwsim.engine.rules.options import idle_answer, is_spared
from nwsim.engine.state import MAX_HEROES, ROLES, Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Inline, Ints, Linked, Struct, StructType, kernel, rare_kernel, rarely
from nwsim.jit.pointers import call_at, struct_finder, words_at

ROLE_COUNT = len(ROLES)
TEAM_SEATS = 2 * ROLE_COUNT  # each role, and then whoever it defers to
SEATS = (MAX_HEROES + 1) * TEAM_SEATS  # a team for each of so many heroes, and one for the others


class Memory(Struct):
    """A policy's own. Every field is back at its default when a game starts.

    A subclass adds fields. A number with a default is a parameter, which a user can set.
    """

    RANGES: ClassVar[dict[str, tuple[float, float]]] = {}  # for parameters that have bounds
    NAMED_VALUES: ClassVar[dict[str, dict[str, float]]] = {}  # words that a parameter also takes

    _stream: int
    _silence: int  # what it has just said of that: see `engine.silence`
    _walk_end: int = -1  # a built-in's word for where its answer leads, which spares the steps
    _walks: int  # the address of a WalkTable
    _has_notes: int  # see ai.seating
    _listed: Annotated[Ints, Linked(1)]  # room for the legal actions
    _spares: int  # the address of the spare games: see ai.looking_ahead
    _advisers: Annotated[Ints, Linked(1)]  # the addresses of the built-ins that it asks

    @classmethod
    def _parameters(cls) -> dict[str, float]:
        fields = cls.DEFAULTS.items()
        return {k: v for k, v in fields if not k.startswith("_") and not isinstance(v, list)}

    @staticmethod
    def _slowdown(parameters: dict[str, float]) -> int:
        """About how many times longer a game takes with these than with the defaults."""
        return 1

    def _prepare(self, box: Tables, learned: bytes) -> None:
        """Links in what outlasts a game. `learned` is `Policy.learned`."""


STREAM_WORD, SILENCE_WORD, WALK_END_WORD = (
    Memory.FIELDS[name].offset for name in ("_stream", "_silence", "_walk_end")
)
NOWHERE = -1


def policy_signature(memory: type[Memory]) -> object:
    return types.int64(StructType(Game, writable=False), TABLES, StructType(memory))


class Driver(Struct):
    """Empty, it pauses at every question and all luck. No policy gets the driver of its game."""

    move: int
    has_move: int  # the caller has put the move that is due in `move`
    paused: int
    illegal: int  # it paused because `move` is illegal

    has_luck: int
    streams: Annotated[Ints, Inline(STREAMS)]
    silences: Annotated[Ints, Inline(silence.TOPICS)]
    is_logged: int  # so every question comes up, also if silence answers it

    forgone: int  # see Game.forgone
    is_mixed: int  # not all heroes have the same team
    # Addresses, by seat. A role without code is left to the caller.
    code: Annotated[Ints, Inline(SEATS)]
    memory: Annotated[Ints, Inline(SEATS)]
    fresh_memory: Annotated[Ints, Inline(SEATS)]
    memory_words: Annotated[Ints, Inline(SEATS)]
    # By hero, if mixed.
    first_seat: Annotated[Ints, Inline(state.MAX_HEROES)]
    forgone_by: Annotated[Ints, Inline(state.MAX_HEROES)]


driver_at = struct_finder(Driver)


@kernel
def role_for(question: int) -> int:
    if question < state.LAY_TILE:
        return state.MOVEMENT
    return state.CROSSROADS if question < state.PLAY_CARDS else state.SHARING


@kernel
def _take_given_move(driver: Driver) -> bool:
    given = driver.has_move != 0
    driver.has_move = False
    driver.paused = not given
    return given


@kernel
def _ask(game: Game, box: Tables, driver: Driver, role: int, seat: int) -> int:
    """Returns the silence that the policy has asked for.

    The random stream goes with the role, so a policy that always defers changes no game.
    """
    memory = words_at(driver.memory[seat], SILENCE_WORD + 1)
    memory[STREAM_WORD], memory[SILENCE_WORD] = driver.streams[LUCK_STREAMS + role], 0
    driver.move = call_at(driver.code[seat], game, box, driver.memory[seat])
    driver.streams[LUCK_STREAMS + role] = memory[STREAM_WORD]
    return int(memory[SILENCE_WORD])


@kernel
def _ask_team(game: Game, box: Tables, driver: Driver, question: int, seat: int) -> int:
    """A base speaks for this one question only, since the plug-in must be asked the next."""
    silent = _ask(game, box, driver, role_for(question), seat)
    if rarely(driver.move == DEFER) and driver.code[seat + ROLE_COUNT] != 0:
        _ask(game, box, driver, role_for(question), seat + ROLE_COUNT)
        driver.move = without_route(driver.move)
    tell(game, events.MOVED, question, without_route(driver.move))
    return silent


@kernel
def deciding_hero(game: Game) -> int:
    """The hero whose team is asked. That of the first hero lays the tiles."""
    return 0 if game.moment == state.SET_UP else game.active


@rare_kernel
def _ask_heros_team(game: Game, box: Tables, driver: Driver) -> None:
    """The rules ask what any of the teams may want, so this one sees its own options only."""
    hero, forgone, refused = deciding_hero(game), game.forgone, game.refused
    game.forgone |= driver.forgone_by[hero]
    game.refused |= driver.forgone_by[hero]
    if is_spared(game, box):
        driver.move = idle_answer(game.phase)
    else:
        _ask_team(game, box, driver, game.phase, driver.first_seat[hero] + role_for(game.phase))
    game.forgone, game.refused = forgone, refused


@kernel
def next_action(game: Game, box: Tables, driver: Driver, question: int) -> bool:
    """Puts the answer to a question in `driver.move`, or else pauses."""
    role = role_for(question)
    if rarely(driver.code[role] == 0):
        return _take_given_move(driver)
    topic = silence.topic_of(game, question)
    if rarely(driver.is_mixed):
        _ask_heros_team(game, box, driver)
    elif topic == silence.NO_TOPIC:
        _ask_team(game, box, driver, question, role)
    elif silence.lasts(game, box, driver.silences[topic]):
        driver.move = idle_answer(question)
        tell(game, events.MOVED, question, driver.move)
    else:
        driver.silences[topic] = _ask_team(game, box, driver, question, role)
    return True


@kernel
def take_walk_end(driver: Driver) -> int:
    """Where the walk that was just chosen ends, if nobody has to see its steps. Else NOWHERE."""
    if rarely(driver.code[state.MOVEMENT] == 0 or driver.is_mixed | driver.is_logged):
        return NOWHERE
    memory = words_at(driver.memory[state.MOVEMENT], WALK_END_WORD + 1)
    end, memory[WALK_END_WORD] = memory[WALK_END_WORD], NOWHERE
    return int(end)


@kernel
def end_silences(driver: Driver) -> None:
    for topic in range(silence.TOPICS):
        driver.silences[topic] = 0


@kernel
def skips(game: Game, box: Tables, driver: Driver, topic: int) -> bool:
    """Whether the rules need not even work out if there is a choice, as silence would answer it."""
    return silence.lasts(game, box, driver.silences[topic]) and driver.is_logged == 0


@kernel
def next_luck(game: Game, box: Tables, driver: Driver, phase: int) -> bool:
    """Whether the game waits for this kind of luck, and `driver.move` now holds it."""
    if game.phase != phase:
        return False
    if rarely(not driver.has_luck):
        return _take_given_move(driver)
    driver.move = draw_luck(game, box, driver.streams, phase)
    tell(game, events.MOVED, phase, driver.move)
    return True
