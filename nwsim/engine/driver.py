"""Where a game gets its moves from: seated policies, the streams of luck, or its caller."""

from typing import Annotated

from nwsim.engine import events, state
from nwsim.engine.actions import DEFER
from nwsim.engine.events import tell
from nwsim.engine.luck import LUCK_STREAMS, STREAMS, draw_luck
from nwsim.engine.seats import ROLE_COUNT, SEATS, STREAM_WORD
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Inline, Ints, Struct, kernel
from nwsim.jit.pointers import call_at, struct_finder, words_at


class Driver(Struct):
    """Empty, it pauses at every question and all luck. No policy gets the driver of its game."""

    move: int
    has_move: int  # the caller has put the move that is due in `move`
    paused: int
    illegal: int  # it paused because `move` is illegal

    has_luck: int
    streams: Annotated[Ints, Inline(STREAMS)]

    forgone: int  # see Game.forgone
    # Addresses, by seat. A role without code is left to the caller.
    code: Annotated[Ints, Inline(SEATS)]
    memory: Annotated[Ints, Inline(SEATS)]
    fresh_memory: Annotated[Ints, Inline(SEATS)]
    memory_words: Annotated[Ints, Inline(SEATS)]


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
def _ask(game: Game, box: Tables, driver: Driver, role: int, seat: int) -> None:
    """The random stream goes with the role, so a policy that always defers changes no game."""
    memory = words_at(driver.memory[seat], STREAM_WORD + 1)
    memory[STREAM_WORD] = driver.streams[LUCK_STREAMS + role]
    driver.move = call_at(driver.code[seat], game, box, driver.memory[seat])
    driver.streams[LUCK_STREAMS + role] = memory[STREAM_WORD]


@kernel
def next_action(game: Game, box: Tables, driver: Driver, question: int) -> bool:
    """Puts the answer to a question in `driver.move`, or else pauses."""
    role = role_for(question)
    if driver.code[role] == 0:
        return _take_given_move(driver)
    _ask(game, box, driver, role, role)
    if driver.move == DEFER and driver.code[role + ROLE_COUNT] != 0:
        _ask(game, box, driver, role, role + ROLE_COUNT)
    tell(game, events.MOVED, question, driver.move)
    return True


@kernel
def next_luck(game: Game, box: Tables, driver: Driver, phase: int) -> bool:
    """Whether the game waits for this kind of luck, and `driver.move` now holds it."""
    if game.phase != phase:
        return False
    if not driver.has_luck:
        return _take_given_move(driver)
    driver.move = draw_luck(game, box, driver.streams, phase)
    tell(game, events.MOVED, phase, driver.move)
    return True
