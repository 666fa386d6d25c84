"""What `nwsim.policy` offers for looking ahead: spare games, and the built-ins to play them.

A plug-in calls a built-in team by address, and so compiles none.
"""

from typing import Any, Self

from numba import types

from nwsim.ai.builtin.expert.estimate import chance_to_win, forecast_at, forecast_for
from nwsim.ai.helpers import random_below
from nwsim.ai.teams import builtin_team
from nwsim.engine import state
from nwsim.engine.driver import Driver, Memory, driver_at, role_for
from nwsim.engine.loop import answer_in_copy, refresh
from nwsim.engine.luck import LUCK_STREAMS, STREAMS, scramble, seed_luck
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.rules.setup import GAME_WORDS, hand_over
from nwsim.engine.state import OVER, Game, game_at
from nwsim.engine.tables import TABLES, Tables, name_key
from nwsim.jit import Entry, Struct, StructType, kernel, words_of
from nwsim.jit.entries import code_address
from nwsim.jit.kernels import inferred_kernel, plain_only
from nwsim.jit.pointers import call_at, struct_finder
from nwsim.jit.structs import WORD_BYTES, address_of

MOST_ADVISERS = 16


class BuiltIn(int):
    """A team's name as a number, which compiled code can hold. It is the same in any process."""

    name: str

    def __new__(cls, name: str) -> Self:
        number = super().__new__(cls, name_key(name))
        number.name = name
        return number

    def __getnewargs__(self) -> Any:
        return (self.name,)


def built_in(name: str) -> int:
    """A team to `ask` or to `roll_out` with, such as "skilled" or "casual:slips=0.2"."""
    builtin_team(name)
    return BuiltIn(name)


FORECASTER = BuiltIn("expert/expert/expert")  # not "expert", or merely asking it would cost a fit


class Adviser(Struct):
    team: int
    driver: int  # these three are addresses: of the seated team, a scratch game and a Forecast
    copy: int
    forecast: int
    answer_code: int
    play_code: int
    estimate_code: int

    stream: int  # the asker's own, which a team that uses chance draws from
    luck: int  # the address of the driver whose luck a game is played out with
    chance: float


adviser_at = struct_finder(Adviser)


def _answer(game: Game, box: Tables, adviser: Adviser) -> int:
    driver, source = driver_at(adviser.driver), LUCK_STREAMS + role_for(game.phase)
    refresh(driver, 0, 0)
    driver.streams[source] = adviser.stream
    answer_in_copy(game, box, driver, game_at(adviser.copy))
    adviser.stream = driver.streams[source]
    return driver.move


def _play_out(game: Game, box: Tables, adviser: Adviser) -> int:
    driver = driver_at(adviser.driver)
    refresh(driver, 0, 0)
    for source in range(STREAMS):
        driver.streams[source] = driver_at(adviser.luck).streams[source]
    hand_over(game, box, driver.forgone)
    advance(game, box, driver, NO_MOVE)
    return 0


def _estimate(game: Game, box: Tables, adviser: Adviser) -> int:
    adviser.chance = chance_to_win(game, box, forecast_at(adviser.forecast))
    return 0


_SIGNATURE = types.int64(StructType(Game), TABLES, StructType(Adviser))
_ANSWER, _PLAY_OUT, _ESTIMATE = (Entry(f, _SIGNATURE) for f in (_answer, _play_out, _estimate))


def adviser_for(team: BuiltIn, box: Tables, driver: Driver) -> Adviser:
    """`driver` has the team seated."""
    adviser, copy = Adviser(), Game()
    vars(adviser)["kept_alive"] = kept = list[Struct]([copy])
    adviser.team, adviser.driver, adviser.copy = team, address_of(driver), address_of(copy)
    adviser.answer_code, adviser.play_code = (code_address(e.load()) for e in (_ANSWER, _PLAY_OUT))
    if team == FORECASTER:
        from nwsim.ai.forecasting import fit_for  # it seats teams, and seating needs this module

        kept.append(forecast := forecast_for(box, fit_for(box).head))
        adviser.forecast = address_of(forecast)
        adviser.estimate_code = code_address(_ESTIMATE.load())
    return adviser


def compile_for_advisers(teams: tuple[BuiltIn, ...]) -> None:
    for entry in (_ANSWER, _PLAY_OUT) if teams else ():
        entry.load()
    if FORECASTER in teams:
        _ESTIMATE.load()


SPARES = 8
SPARE_WORDS = Game.WORDS + Driver.WORDS  # a spare game is followed by the driver with its luck
_GAME_BYTES, _SPARE_BYTES = Game.WORDS * WORD_BYTES, SPARE_WORDS * WORD_BYTES


@inferred_kernel
def imagine(game: Game, memory: Memory, slot: int = 0, luck: int = -1) -> Game:
    """A copy of a game with new luck ahead, in one of eight slots. It replaces what was there.

    Copies that are given the same number as `luck` meet the same dice and cards.
    """
    if not 0 <= slot < SPARES:
        raise IndexError("imagine: the slots are numbered from 0 to 7")
    spare = game_at(memory._spares + slot * _SPARE_BYTES)
    source, target = words_of(game), words_of(spare)
    for word in range(GAME_WORDS):
        target[word] = source[word]
    driver = driver_at(_luck_of(spare, memory))
    driver.has_luck = True
    if luck < 0:
        key = random_below(memory, 1 << 31) << 31 | random_below(memory, 1 << 31)
    else:
        key = scramble(luck)
    seed_luck(driver.streams, key)
    return spare


@kernel
def _luck_of(spare: Game, memory: Memory) -> int:
    """The address of its driver. A copy that plain Python has made shares that of the first."""
    offset = address_of(spare) - memory._spares
    return memory._spares + (offset if 0 <= offset < SPARES * _SPARE_BYTES else 0) + _GAME_BYTES


@kernel
def try_out(spare: Game, box: Tables, memory: Memory, action: int) -> None:
    """Plays an action in a spare game, and lets luck fall until the next question or the end."""
    driver = driver_at(_luck_of(spare, memory))
    if spare.phase == OVER:
        raise ValueError("try_out: the spare game is over")
    advance(spare, box, driver, max(action, 0))
    if driver.illegal:
        raise ValueError("try_out: the action is illegal in the spare game")


@plain_only
def _seat_now(memory: Memory, team: int) -> None:
    """Compiled code has all its advisers seated beforehand."""
    vars(memory)["seat_adviser"](team)


@kernel
def _adviser(memory: Memory, team: int) -> int:
    _seat_now(memory, team)
    for address in memory._advisers:
        if address != 0 and adviser_at(address).team == team:
            return address
    raise ValueError('name a built-in team at the top of the file: SKILLED = built_in("skilled")')


@kernel
def ask(game: Game, box: Tables, memory: Memory, team: int) -> int:
    """The action that a built-in team takes, in the real game or a spare one, for any role."""
    if game.phase >= state.ROLLING:
        raise ValueError("ask: the game is not at a question")
    address = _adviser(memory, team)
    adviser = adviser_at(address)
    adviser.stream = memory._stream
    action = call_at(adviser.answer_code, game, box, address)
    memory._stream = adviser.stream
    return action


@kernel
def roll_out(spare: Game, box: Tables, memory: Memory, team: int) -> bool:
    """Lets a built-in team play a spare game to its end. True if that is a win."""
    if address_of(spare) + _GAME_BYTES != _luck_of(spare, memory):
        raise ValueError("roll_out takes a spare game, as imagine returns it")
    address = _adviser(memory, team)
    adviser = adviser_at(address)
    adviser.luck = _luck_of(spare, memory)
    call_at(adviser.play_code, spare, box, address)
    if spare.phase != OVER:
        raise ValueError("roll_out: the spare game is one that the rules cannot reach")
    return spare.outcome == state.WIN


@kernel
def win_chance(game: Game, box: Tables, memory: Memory) -> float:
    """The chance to win on this box, if `expert` plays on. The opening cards must be dealt."""
    if game.moment == state.SET_UP and game.phase == state.DRAWING:
        raise ValueError("win_chance: there is no estimate until the opening cards are dealt")
    address = _adviser(memory, FORECASTER)
    call_at(adviser_at(address).estimate_code, game, box, address)
    return adviser_at(address).chance
