"""The built-in teams that a plug-in asks. It calls them by address, and so compiles none."""

from typing import Any, Self

from numba import types

from nwsim.ai.builtin.expert.estimate import chance_to_win
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.ai.teams import builtin_team
from nwsim.engine.driver import Driver, driver_at, role_for
from nwsim.engine.loop import answer_in_copy, refresh
from nwsim.engine.luck import LUCK_STREAMS, STREAMS
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.rules.setup import hand_over
from nwsim.engine.state import Game, game_at
from nwsim.engine.tables import TABLES, Tables, name_key
from nwsim.jit import Entry, Struct, StructType
from nwsim.jit.entries import code_address
from nwsim.jit.pointers import struct_finder
from nwsim.jit.structs import address_of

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


EXPERT = BuiltIn("expert")


class Adviser(Struct):
    team: int
    driver: int  # these three are addresses: of the seated team, a scratch game and a SearchState
    copy: int
    search: int
    answer_code: int
    play_code: int
    estimate_code: int

    stream: int  # the asker's own, which a team that uses chance draws from
    luck: int  # the address of the driver whose luck a game is played out with
    chance: float


adviser_at, _search_at = struct_finder(Adviser), struct_finder(SearchState)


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
    adviser.chance = chance_to_win(game, box, _search_at(adviser.search))
    return 0


_SIGNATURE = types.int64(StructType(Game), TABLES, StructType(Adviser))
_ANSWER, _PLAY_OUT, _ESTIMATE = (Entry(f, _SIGNATURE) for f in (_answer, _play_out, _estimate))


def adviser_for(team: BuiltIn, box: Tables, driver: Driver) -> Adviser:
    """`driver` has the team seated."""
    adviser, copy = Adviser(), Game()
    vars(adviser)["kept_alive"] = kept = list[Struct]([copy])
    adviser.team, adviser.driver, adviser.copy = team, address_of(driver), address_of(copy)
    adviser.answer_code, adviser.play_code = (code_address(e.load()) for e in (_ANSWER, _PLAY_OUT))
    if team == EXPERT:
        kept.append(search := SearchState())
        search._prepare(box, b"")
        adviser.search, adviser.estimate_code = address_of(search), code_address(_ESTIMATE.load())
    return adviser


def compile_for_advisers(teams: tuple[BuiltIn, ...]) -> None:
    for entry in (_ANSWER, _PLAY_OUT) if teams else ():
        entry.load()
    if EXPERT in teams:
        _ESTIMATE.load()
