"""Turning a policy into machine code, if Numba can."""

import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba import njit
from numba.core.errors import NumbaWarning

from nwsim.ai.plugins.reach import UNSURE, Reach, names_in
from nwsim.ai.policy import FEWEST_GAMES, Policy, Team, plain_function
from nwsim.ai.teams import PLUGIN_GAMES, builtin_team
from nwsim.engine.driver import Memory, policy_signature
from nwsim.jit import Entry
from nwsim.jit.cache import compile_cached, compile_interruptibly
from nwsim.jit.entries import code_address, compiling
from nwsim.jit.kernels import is_known_to_numba
from nwsim.jit.pipeline import PluginCompiler
from nwsim.jit.recursion import limit_recursion
from nwsim.language import tr

GAMES_FOR_A_ROLLOUT_GAME = 100  # a guess, for the default number of games

_plugins: dict[str, Any] = {}  # by fingerprint; kept, since the game loop holds only addresses


def compiled(team: Team) -> Team:
    """Compiles a team's plug-ins as they stand now, and marks those that must run as Python."""
    return team.with_each(lambda policy: _tried(policy) if policy.is_plugin else policy)


def fingerprinted(policy: Policy) -> Policy:
    reach = Reach(policy.function, policy.memory)
    games = [PLUGIN_GAMES, *(builtin_team(team.name).default_games for team in reach.asked)]
    fewest = (
        max(min(games) // GAMES_FOR_A_ROLLOUT_GAME, FEWEST_GAMES) if reach.rolls_out else min(games)
    )
    return replace(policy, fingerprint=reach.fingerprint, asks=tuple(reach.asked), games=fewest)


def machine_code(policy: Policy) -> int:
    if not policy.is_plugin:
        memory: type = policy.memory  # mypy does not see that a subclass of Memory is hashable
        return code_address(_builtin_entry(policy.function, memory).load())

    def load() -> None:
        with compiling():
            if policy.fingerprint not in _plugins:
                _plugins[policy.fingerprint] = _compile_plugin(policy)

    if policy.fingerprint not in _plugins:
        compile_interruptibly(load)
    return code_address(_plugins[policy.fingerprint])


@cache
def _builtin_entry(function: Callable[..., int], memory: type[Memory]) -> Entry:
    return Entry(function, policy_signature(memory))


def _tried(policy: Policy) -> Policy:
    policy = replace(fingerprinted(policy), why_plain="")
    if not isinstance(policy.function, FunctionType):
        return replace(policy, why_plain=tr("it is an object or a method, not a function"))
    try:
        machine_code(policy)
    except Exception as error:  # Numba refuses in many ways, not all of them its own errors
        return replace(policy, why_plain=_reason(error))
    return policy


def _compile_plugin(policy: Policy) -> Any:
    signature = policy_signature(policy.memory)
    if is_known_to_numba(policy.function):  # a built-in that is a kernel, which gets no twin
        return Entry(policy.function, signature, checked=True).load()
    reach = Reach(policy.function, policy.memory)

    def fresh() -> Any:
        return _Twins(reach, policy.fingerprint.replace("-", "_")).of(policy.function)

    # Without a real file, Numba would choose a cache folder of its own.
    has_file = Path(policy.function.__code__.co_filename).is_file()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", NumbaWarning)
        if has_file and not reach.is_recursive and not policy.fingerprint.startswith(UNSURE):
            return compile_cached(fresh, signature, f"plugin-{policy.fingerprint}")
        dispatcher = fresh()
        dispatcher.compile(signature)
        return dispatcher


class _Twins:
    """Copies of all the user's functions and modules, in which each function checks its bounds.

    A user's own @njit is set aside, with whatever it has frozen or cached.
    """

    def __init__(self, reach: Reach, suffix: str) -> None:
        self._twins: dict[Any, Any] = {each: ModuleType(each.__name__) for each in reach.modules}
        copies = {each: _copy(each) for each in reach.functions if not is_known_to_numba(each)}
        for number, (function, copy) in enumerate(copies.items()):
            # Cached code is linked by name, so two plug-ins' `sharing` must not share one.
            copy.__qualname__ = f"{function.__name__}_{number}_{suffix}"
            if reach.is_recursive:
                limit_recursion(copy)
            options = {"boundscheck": True, "no_cfunc_wrapper": True}
            self._twins[function] = njit(**options, pipeline_class=PluginCompiler)(copy)
        for module in reach.modules:
            self._fill(vars(self._twins[module]), vars(module), reach.names)
        for function, copy in copies.items():
            self._fill(copy.__globals__, function.__globals__, names_in(function.__code__))
            copy.__defaults__ = self.of(function.__defaults__)
            for cell in copy.__closure__ or ():
                cell.cell_contents = self.of(cell.cell_contents)

    def of(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple.__new__(type(value), map(self.of, value))
        plain = plain_function(value)
        if not isinstance(plain, FunctionType | ModuleType):
            return value
        # One that the walk did not come to is left uncompiled, so the plug-in runs as Python.
        return self._twins.get(plain, plain)

    def _fill(self, scope: dict[str, Any], original: dict[str, Any], names: Iterable[str]) -> None:
        scope.update({name: self.of(original[name]) for name in names if name in original})


def _copy(function: FunctionType) -> FunctionType:
    scope = {**function.__globals__, "__name__": __name__}  # a module that the cache can import
    cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
    return FunctionType(function.__code__, scope, None, None, cells)


def _reason(error: Exception) -> str:
    """The gist of one of Numba's long messages."""
    if "has no field 'notes'" in str(error):
        return tr("memory.notes needs plain Python")
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines()]
    gist = next((line for line in lines if line and not line.startswith("Failed in")), repr(error))
    gist = re.sub(r"Function\(<(?:built-in )?\w+ '?([\w.]+).*?>\)", r"\1", gist)
    place = re.search(r'File "(.+?)", line (\d+)', text)
    gist = gist[:200].rstrip(":. ")
    return (
        tr("{gist} ({name}, line {place})", gist=gist, name=Path(place[1]).name, place=place[2])
        if place
        else gist
    )
