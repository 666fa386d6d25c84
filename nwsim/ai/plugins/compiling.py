"""Turning a policy into machine code, if Numba can."""

import re
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import CellType, FunctionType
from typing import Any

from numba import njit
from numba.core.errors import NumbaWarning

from nwsim.ai.plugins.fingerprints import UNCACHEABLE, fingerprint, names_in
from nwsim.ai.policy import Policy, Team, plain_function
from nwsim.engine.seats import policy_signature
from nwsim.jit import Entry
from nwsim.jit.cache import compile_cached
from nwsim.jit.entries import code_address, compiling
from nwsim.jit.kernels import is_known_to_numba

_plugins: dict[str, Any] = {}  # by fingerprint; kept, since the game loop holds only addresses


def compiled(team: Team) -> Team:
    """Compiles a team's plug-ins as they stand now, and marks those that must run as Python."""
    return team.with_each(lambda policy: _tried(policy) if policy.is_plugin else policy)


def machine_code(policy: Policy) -> int:
    if not policy.is_plugin:
        return code_address(_builtin_entry(policy.function, policy_signature(policy.memory)).load())
    with compiling():
        if policy.fingerprint not in _plugins:
            _plugins[policy.fingerprint] = _compile_plugin(policy)
    return code_address(_plugins[policy.fingerprint])


_builtin_entry = cache(Entry)


def _tried(policy: Policy) -> Policy:
    if not isinstance(policy.function, FunctionType):
        return replace(policy, why_plain="it is an object or a method, not a function")
    policy = replace(policy, fingerprint=fingerprint(policy.function, policy.memory), why_plain="")
    try:
        machine_code(policy)
    except Exception as error:  # Numba refuses in many ways, not all of them its own errors
        return replace(policy, why_plain=_reason(error))
    return policy


def _compile_plugin(policy: Policy) -> Any:
    def fresh() -> Any:
        return _jitted(policy.function, policy.fingerprint.replace("-", "_"), {})

    signature = policy_signature(policy.memory)
    # Without a real file, Numba would choose a cache folder of its own.
    has_file = Path(policy.function.__code__.co_filename).is_file()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", NumbaWarning)
        if has_file and not policy.fingerprint.startswith(UNCACHEABLE):
            return compile_cached(fresh, signature, f"plugin-{policy.fingerprint}")
        dispatcher = fresh()
        dispatcher.compile(signature)
        return dispatcher


def _jitted(value: Any, suffix: str, done: dict[Any, Any]) -> Any:
    """A compiled copy of a function and of the user's helpers that it calls, bounds checked."""
    function = plain_function(value)
    if not isinstance(function, FunctionType) or is_known_to_numba(function):
        return value
    if function not in done:
        scope = {**function.__globals__, "__name__": __name__}  # a module that the cache can import
        cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
        twin = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        # Cached code is linked by name, so two plug-ins' `sharing` must not share one.
        twin.__qualname__ = f"{function.__name__}_{len(done)}_{suffix}"
        done[function] = njit(boundscheck=True, no_cfunc_wrapper=True)(twin)
        for name in names_in(function.__code__):
            if name in function.__globals__:
                scope[name] = _jitted(function.__globals__[name], suffix, done)
        for cell in cells:
            cell.cell_contents = _jitted(cell.cell_contents, suffix, done)
    return done[function]


def _reason(error: Exception) -> str:
    """The gist of one of Numba's long messages."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip() for line in text.splitlines()]
    gist = next((line for line in lines if line and not line.startswith("Failed in")), repr(error))
    gist = re.sub(r"Function\(<(?:built-in )?\w+ '?([\w.]+).*?>\)", r"\1", gist)
    place = re.search(r'File "(.+?)", line (\d+)', text)
    gist = gist[:200].rstrip(":. ")
    return f"{gist} ({Path(place[1]).name}, line {place[2]})" if place else gist
