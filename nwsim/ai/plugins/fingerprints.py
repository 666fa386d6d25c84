"""A digest of all that Numba would freeze into a plug-in: its code, and the globals that it reads.

A hash of the file would miss an edited import, a data file, or a changed variable in a notebook.

Studies store the digest, so it must outlast a change inside nwsim. What `nwsim.policy` offers
counts by its public name alone. The folder of the compile cache stands for the code behind it.
"""

import enum
import hashlib
import inspect
import uuid
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from nwsim.ai.plugins import vocabulary
from nwsim.ai.policy import plain_function
from nwsim.engine.seats import Memory
from nwsim.jit import Inline, Linked
from nwsim.jit.kernels import is_known_to_numba

UNCACHEABLE = "once-"

_PUBLIC_NAMES = {
    id(value): name
    for name, value in vars(vocabulary).items()
    if name in vocabulary.__all__ and callable(value)
}


class _Unknown(Exception):
    pass


def fingerprint(function: Any, memory: type[Memory] = Memory) -> str:
    """If some value is not understood, one that starts with UNCACHEABLE and never recurs."""
    try:
        parts = [*_describe(function, (), ()), *_describe_memory(memory)]
    except _Unknown:
        return UNCACHEABLE + uuid.uuid4().hex
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def names_in(code: CodeType) -> tuple[str, ...]:
    inner = (name for const in code.co_consts if inspect.iscode(const) for name in names_in(const))
    return (*code.co_names, *inner)


def _describe_memory(memory: type[Memory]) -> Iterator[object]:
    """The fields that the user has added, in order, and the classes that they were added to."""
    ours = [
        base for base in memory.__mro__ if issubclass(base, Memory) and _is_ours(base.__module__)
    ]
    yield [_name_of(base) for base in ours]
    for field in memory.FIELDS.values():
        if any(field.name in base.FIELDS for base in ours):
            continue
        if isinstance(field.kind, Inline):
            yield field.label, field.kind.shape, np.dtype(field.kind.dtype).name
        elif isinstance(field.kind, Linked):
            yield field.label, field.kind.ndim, np.dtype(field.kind.dtype).name
        else:
            yield field.label, field.kind.__name__


def _describe(value: Any, names: tuple[str, ...], callers: tuple[Any, ...]) -> Iterator[object]:
    value = plain_function(value)
    if value is None or isinstance(value, int | float | str | bytes | np.generic | enum.Enum):
        yield repr(value)
    elif isinstance(value, np.ndarray):
        yield str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, tuple | frozenset):
        yield len(value), getattr(value, "_fields", ())
        for item in value if isinstance(value, tuple) else sorted(value, key=repr):
            yield from _describe(item, names, callers)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_exceptiontable
        yield from _describe(value.co_consts, names, callers)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if value not in callers and not _is_ours(value.__name__):
            yield from _describe_names(vars(value), names, (*callers, value))
    elif id(value) in _PUBLIC_NAMES or _is_library(value):
        yield _name_of(value)
    elif isinstance(value, FunctionType) and value not in callers:  # cached recursion can crash
        names, callers = names_in(value.__code__), (*callers, value)
        cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
        yield from _describe((value.__code__, value.__defaults__, cells), names, callers)
        yield from _describe_names(value.__globals__, names, callers)
    else:
        raise _Unknown


def _describe_names(
    scope: dict[str, Any], names: tuple[str, ...], callers: tuple[Any, ...]
) -> Iterator[object]:
    for name in names:
        if name in scope:
            yield name
            yield from _describe(scope[name], names, callers)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "nwsim"


def _name_of(value: Any) -> tuple[str, str]:
    if id(value) in _PUBLIC_NAMES:
        return "nwsim.policy", _PUBLIC_NAMES[id(value)]
    return getattr(value, "__module__", ""), getattr(value, "__name__", "")


def _is_library(value: Any) -> bool:
    """Whether the versions that name the cache folder already stand for it."""
    home = getattr(value, "__module__", None) or type(value).__module__
    ours_or_numbas = home.partition(".")[0] in ("nwsim", "numpy", "math", "builtins", "numba")
    return ours_or_numbas and callable(value) and is_known_to_numba(value)


def code_digest(function: Any) -> str:
    """Of a function's own code alone, for one whose globals have no fingerprint."""
    code = getattr(function, "__code__", None) or type(function).__qualname__
    return hashlib.sha256(repr([*_describe(code, (), ())]).encode()).hexdigest()[:24]
