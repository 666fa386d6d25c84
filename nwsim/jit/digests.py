"""A digest of all that goes into a compiled function.

That is its bytecode, the values and struct layouts that it names, the same of all that it calls,
and the compiler. Comments, line numbers and code that it never reaches are no part of it.
"""

import enum
import hashlib
import sys
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.typing import Signature

from nwsim.jit.struct_types import StructType
from nwsim.jit.structs import Struct

_JIT = __name__.rpartition(".")[0]
_PLAIN = (str, int, type(None), float, complex, bytes, np.generic, enum.Enum)
_LIBRARIES = {"numba", "numpy", "builtins", "math", "random", "operator", "_operator"}
# Read at import: a source edited later is not the one that this process compiles with.
_SOURCES = hashlib.sha256(
    b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
)
_COMPILER = (
    _SOURCES.digest(),
    sys.version,
    numba.__version__,
    llvmlite.__version__,
    np.__version__,
)


class UnknownValue(Exception):
    """A change to this value might go unnoticed."""


def digest_of(*values: object) -> str:
    digest = _Digest()
    digest.add((_COMPILER, numba.config.BOUNDSCHECK, values))
    return hashlib.sha256(repr(digest.parts).encode()).hexdigest()[:32]


class _Digest:
    def __init__(self) -> None:
        self.parts: list[object] = []
        self._seen: dict[object, int] = {}

    def add(self, value: Any, names: tuple[str, ...] = ()) -> None:
        """`names` are those that the code at hand could look up in a module."""
        if isinstance(value, _PLAIN):
            self.parts.append(value)
        elif isinstance(value, (tuple, list)):
            self.parts.append((len(value), getattr(value, "_fields", None)))
            for item in value:
                if isinstance(item, _PLAIN):  # as most are, and a call each would delay the start
                    self.parts.append(item)
                else:
                    self.add(item, names)
        elif not isinstance(value, FunctionType | ModuleType):
            self.add(_parts_of(value), names)
        elif (key := (value, names if isinstance(value, ModuleType) else ())) in self._seen:
            self.add(("again", self._seen[key]))
        else:
            self._seen[key] = len(self._seen)
            if isinstance(value, FunctionType):
                own = _names_in(value.__code__)
                self.add(_parts_of_function(value, own), own)
            elif _is_compiler(value.__name__):
                self.add(value.__name__)
            else:
                self.add([(n, getattr(value, n)) for n in names if hasattr(value, n)], names)


def _parts_of_function(function: FunctionType, names: tuple[str, ...]) -> object:
    scope, code = function.__globals__, function.__code__
    module, name = scope.get("__name__", ""), function.__qualname__
    if module.partition(".")[0] in _LIBRARIES:
        return module, name
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    given = module, name, cells, function.__defaults__, vars(function).get("compiled_as")
    if _is_compiler(module):
        return given
    named = [each for each in names if each in scope]
    return given, code, " ".join(named), [scope[each] for each in named]


def _parts_of(value: Any) -> object:
    match value:
        case CodeType():
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
            code = hashlib.sha256(value.co_code).hexdigest()
            return repr((code, value.co_exceptiontable, names)), value.co_consts
        case np.ndarray():
            return (
                str(value.dtype),
                value.shape,
                value.strides,
                hashlib.sha256(value.tobytes()).digest(),
            )
        case frozenset():
            return sorted(value, key=repr)
        case Signature():
            return value.return_type, value.args
        case StructType():
            return _layout_of(value)
        case numba.types.Type():
            return value.name
        case numba.core.dispatcher.Dispatcher():
            return value.py_func, repr(value.targetoptions), repr(value.locals)
        case type() if issubclass(value, Struct):
            return StructType(value)
    module = getattr(value, "__module__", None) or type(value).__module__
    if callable(value) and hasattr(value, "__name__") and _is_compiler(module):
        return module, value.__name__
    raise UnknownValue(repr(value))


@lru_cache(maxsize=64)
def _layout_of(struct: StructType) -> str:
    return hashlib.sha256(repr(struct.key).encode()).hexdigest()


@cache
def _is_compiler(module: str) -> bool:
    """Whether `_COMPILER` already stands for this module."""
    return module.partition(".")[0] in _LIBRARIES or f"{module}.".startswith(f"{_JIT}.")


def _names_in(code: CodeType) -> tuple[str, ...]:
    return sum([_names_in(c) for c in code.co_consts if isinstance(c, CodeType)], code.co_names)
