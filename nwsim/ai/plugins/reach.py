"""One walk over all that a plug-in can reach: by name, through modules, in data or as arguments.

Compiling, the compile cache and stored studies all go by this walk. A hash of the file would miss
an edited import, a data file, or a changed variable in a notebook. What `nwsim.policy` offers
counts by its public name alone, so that a stored digest outlasts a change inside nwsim.
"""

import dis
import enum
import hashlib
import sys
import uuid
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from nwsim.ai.looking_ahead import FORECASTER, BuiltIn
from nwsim.ai.plugins import vocabulary
from nwsim.ai.policy import plain_function
from nwsim.engine.driver import Memory
from nwsim.jit import Inline, Linked, Struct
from nwsim.jit.kernels import is_known_to_numba

UNSURE = "once-"
MOST_FUNCTIONS = 1_000

# What these do depends on their arguments alone, but for the names below.
_LIBRARIES = {
    *("nwsim", "numpy", "numba", "builtins", "math", "cmath", "operator", "_operator", "copy"),
    *("itertools", "functools", "collections", "heapq", "_heapq", "bisect", "_bisect"),
    *("statistics", "fractions", "copyreg", "types", "typing", "dataclasses", "enum"),
}
_DOORS = {
    *("open", "input", "eval", "exec", "globals", "vars", "__import__", "__dict__"),
    *("load", "loadtxt", "genfromtxt", "fromfile", "memmap"),
}
_PUBLIC_NAMES = {
    id(value): name
    for name, value in vars(vocabulary).items()
    if name in vocabulary.__all__ and callable(value)
}


class Reach:
    def __init__(self, function: object, memory: type[Memory] = Memory) -> None:
        # A module can be handed on, so any name in any function may be looked up in any module.
        self.names: set[str] = set()
        known = -1
        while known < len(self.names):
            known = len(self.names)
            self._walk_from(function, memory)

    @property
    def fingerprint(self) -> str:
        """If a change could escape the walk, one that starts with UNSURE and never recurs."""
        return self._digest.hexdigest()[:24] if self._is_sure else UNSURE + uuid.uuid4().hex

    def _walk_from(self, function: object, memory: type[Memory]) -> None:
        self.functions: list[FunctionType] = []  # the user's own, as are the modules
        self.modules: list[ModuleType] = []
        self.asked: dict[BuiltIn, None] = {}
        self.is_recursive, self.rolls_out, self._is_sure = False, False, True
        self.plays_new_cards = False
        self._digest = hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}  # with the value, so that no id recurs
        self._callers: list[FunctionType] = []
        try:
            self._walk((function, memory))
        except Exception:  # a user's object can fail in any way, and data can be nested too deep
            self._is_sure = False
        self._is_sure &= not self.names & _DOORS
        self.rolls_out |= "roll_out" in self.names
        if "win_chance" in self.names:
            self.asked[FORECASTER] = None

    def _note(self, *parts: object) -> None:
        self._digest.update(repr(parts).encode())

    def _walk(self, value: Any) -> None:
        value = plain_function(value)
        if value is vocabulary.win_chance or isinstance(value, BuiltIn):
            self.asked[value if isinstance(value, BuiltIn) else FORECASTER] = None
        self.rolls_out |= value is vocabulary.roll_out
        self.plays_new_cards |= value is vocabulary.use or value is vocabulary.take
        if isinstance(value, str):
            self.names.update([value] if value.isidentifier() else [])  # for getattr
        if value is None or isinstance(value, int | float | str | bytes | np.generic | enum.Enum):
            self._note(value)
        elif isinstance(value, tuple | frozenset | set):
            self._note(type(value).__name__, len(value), getattr(value, "_fields", ()))
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self._walk(item)
        elif id(value) in _PUBLIC_NAMES:
            self._note("nwsim.policy", _PUBLIC_NAMES[id(value)])
        elif id(value) in self._seen:
            self._note("again", self._seen[id(value)][0])
            self.is_recursive |= any(value is caller for caller in self._callers)
        else:
            self._seen[id(value)] = len(self._seen), value
            self._walk_into(value)

    def _walk_into(self, value: Any) -> None:
        if isinstance(value, np.ndarray) and value.dtype != object:
            self._note(str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest())
        elif isinstance(value, CodeType):
            self._walk_code(value)
        elif isinstance(value, ModuleType):
            self._walk_module(value)
        elif _is_from_library(value):
            self._note(_package_of(value), value.__name__)
            self._is_sure &= value.__name__ not in _DOORS
        elif isinstance(value, FunctionType):
            self._walk_function(value)
        elif isinstance(value, type):
            self._walk_class(value)
        elif isinstance(value, staticmethod | classmethod | property):
            self._walk(value.fget if isinstance(value, property) else value.__func__)
        elif hasattr(value, "__wrapped__"):
            self._walk(value.__wrapped__)
        else:  # any other data: all that pickling would keep of it
            reduced = value.__reduce_ex__(4)
            self._is_sure &= isinstance(reduced, tuple)
            self._walk((*reduced[:3], *(tuple(items or ()) for items in reduced[3:5])))

    def _walk_code(self, code: CodeType) -> None:
        self._note(code.co_code, code.co_names, code.co_varnames, code.co_exceptiontable)
        self.names.update(code.co_names)
        self._is_sure &= dis.opmap["IMPORT_NAME"] not in code.co_code[::2]
        self._walk(code.co_consts)

    def _walk_function(self, function: FunctionType) -> None:
        if len(self.functions) == MOST_FUNCTIONS:
            raise OverflowError
        # What a user has taught Numba about a function, with @overload, lies out of reach.
        is_foreign = _package_of(function) in sys.stdlib_module_names or is_known_to_numba(function)
        self._is_sure &= not is_foreign
        self.functions.append(function)
        self._callers.append(function)
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        self._walk((function.__code__, function.__defaults__, function.__kwdefaults__, cells))
        self._walk_names(function.__globals__, names_in(function.__code__))
        self._callers.pop()

    def _walk_module(self, module: ModuleType) -> None:
        package = module.__name__.partition(".")[0]
        self._note(module.__name__)
        if package in _LIBRARIES:
            return
        if _is_standard(module):
            self._is_sure = False
        else:
            self.modules.append(module)
            self._is_sure &= "__getattr__" not in vars(module)
            self._walk_names(vars(module), sorted(self.names))

    def _walk_class(self, kind: type) -> None:
        self._is_sure &= _package_of(kind) not in sys.stdlib_module_names
        self._walk(kind.__bases__)
        fields: dict[str, Any] = kind.FIELDS if issubclass(kind, Struct) else {}
        for field in (fields[name] for name in fields if name in vars(kind)):
            if isinstance(field.kind, Inline):
                start = kind.DEFAULTS.get(field.name)  # type: ignore[attr-defined]
                self._note(field.label, field.kind.shape, np.dtype(field.kind.dtype).name, start)
            elif isinstance(field.kind, Linked):
                self._note(field.label, field.kind.ndim, np.dtype(field.kind.dtype).name)
            else:
                self._note(field.label, field.kind.__name__)
        if issubclass(kind, enum.Enum):
            self._note(list(kind))
        elif issubclass(kind, tuple) and hasattr(kind, "_fields"):
            self._note(kind._fields, getattr(kind, "_field_defaults", None))
            fields = dict.fromkeys(kind._fields)
        members = {name: item for name, item in vars(kind).items() if name not in fields}
        methods = (name for name, item in members.items() if _is_written_out(item))
        self._walk_names(members, sorted({*self.names, *methods} - {"__dict__", "__doc__"}))

    def _walk_names(self, scope: Any, names: Any) -> None:
        for name in names:
            if name in scope:
                self._note(name)
                self._walk(scope[name])


def names_in(code: CodeType) -> tuple[str, ...]:
    inner = (const for const in code.co_consts if isinstance(const, CodeType))
    return (*code.co_names, *(name for const in inner for name in names_in(const)))


def _package_of(value: object) -> str:
    if isinstance(value, FunctionType):  # its __module__ may be borrowed, or missing
        return value.__globals__.get("__name__", "").partition(".")[0]
    home = getattr(value, "__module__", None) or type(value).__module__
    return home.partition(".")[0]


def _is_from_library(value: Any) -> bool:
    """A bound method or a closure carries more than its name."""
    if isinstance(value, FunctionType) and _package_of(value) == "nwsim":
        return is_known_to_numba(value)
    owner = getattr(value, "__self__", None)
    is_bare = isinstance(owner, ModuleType | type | None) and not getattr(value, "__closure__", ())
    has_name = callable(value) and hasattr(value, "__name__")
    return has_name and _package_of(value) in _LIBRARIES and is_bare


def _is_standard(module: ModuleType) -> bool:
    """A user's own file may have the name of a standard module."""
    file = vars(module).get("__file__") or sys.base_prefix
    is_named_so = module.__name__.partition(".")[0] in sys.stdlib_module_names
    return is_named_so and file.startswith((sys.base_prefix, sys.base_exec_prefix))


def _is_written_out(member: object) -> bool:
    """Python calls some methods unnamed. Those that a library makes follow from the rest."""
    return (
        isinstance(member, FunctionType)
        and member.__code__.co_filename != "<string>"
        and member.__name__ != "__annotate__"  # from Python 3.14 on, it holds the annotations
        and _package_of(member) not in _LIBRARIES
    )


def code_digest(function: Any) -> str:
    """Of a function's own code alone, for one whose reach is unsure."""
    code = getattr(function, "__code__", None)
    parts = (code.co_code, code.co_names) if code else type(function).__qualname__
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
