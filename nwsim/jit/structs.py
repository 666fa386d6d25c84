"""Structs: named fields over a block of 64-bit words, shared by Python and compiled code.

Every field computes the same in both: integers are int64 and fractions float64.
"""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

# Any-typed elements, so that the rules can treat them as the plain numbers that they compile to.
Ints = NDArray[Any]
Floats = NDArray[Any]
WORD_BYTES = 8
CACHE_LINE_BYTES = 64
_MARGIN = 2 * CACHE_LINE_BYTES // WORD_BYTES  # keeps two threads' structs off one cache line


@dataclass(frozen=True, init=False)
class Inline:
    """Marks an array that lies inside the struct. Only the first `used` rows are shown.

    Python also sees only the first `columns`. Each of the two names a field.
    """

    shape: tuple[int, ...]
    used: str
    columns: str
    dtype: type

    def __init__(
        self, *shape: int, used: str = "", columns: str = "", dtype: type = np.int64
    ) -> None:
        vars(self).update(shape=shape, used=used, columns=columns, dtype=dtype)


@dataclass(frozen=True)
class Linked:
    """Marks an array of any size that lies outside the struct, which holds its address."""

    ndim: int
    dtype: type = np.int64


@dataclass(frozen=True)
class Field:
    name: str
    label: str  # with the name of the struct that declares it
    kind: Any  # int, float, an Inline or a Linked
    offset: int  # in words

    @property
    def words(self) -> int:
        if isinstance(self.kind, Inline):
            return -(-math.prod(self.kind.shape) * np.dtype(self.kind.dtype).itemsize // WORD_BYTES)
        return 1 + self.kind.ndim if isinstance(self.kind, Linked) else 1


class Struct:
    """Subclasses declare their fields as annotations, with a default or else zero."""

    FIELDS: ClassVar[dict[str, Field]] = {}
    DEFAULTS: ClassVar[dict[str, Any]] = {}
    WORDS: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        cls.FIELDS, cls.DEFAULTS = dict(cls.FIELDS), dict(cls.DEFAULTS)
        for name, hint in _declared_fields(cls).items():
            if name in vars(cls):
                cls.DEFAULTS[name] = vars(cls)[name]
            if name not in cls.FIELDS:
                kind = _kind_of(name, hint, cls.DEFAULTS.get(name))
                cls.FIELDS[name] = Field(name, f"{cls.__name__}.{name}", kind, cls.WORDS)
                cls.WORDS += cls.FIELDS[name].words
            setattr(cls, name, _accessor(cls.FIELDS[name]))

    def __init__(self, words: Ints | None = None) -> None:
        """A new struct, or a view of `words`: read-only if they are."""
        block = (
            np.zeros(self.WORDS + 2 * _MARGIN, np.int64)[_MARGIN:-_MARGIN]
            if words is None
            else words
        )
        vars(self).update(
            _words=block,
            _address=block.ctypes.data,
            _ints=block.data,
            _floats=block.view(np.float64).data,
            _arrays={},
        )
        for name, value in self.DEFAULTS.items() if words is None else ():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: object) -> None:
        if not words_of(self).flags.writeable:
            raise TypeError(f"{name} is read-only: a policy acts only by the action it returns")
        if name not in self.FIELDS:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")
        super().__setattr__(name, value)

    def __copy__(self) -> Self:
        twin = type(self)(words_of(self).copy())
        vars(twin)["_arrays"].update(_linked_of(self))
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()


def words_of(struct: Struct) -> Ints:
    """The struct's whole block. Compiled code can call this too."""
    return vars(struct)["_words"]


def address_of(struct: Struct) -> int:
    return vars(struct)["_address"]


def aligned_zeros(count: int, dtype: type = np.float32) -> Any:
    """An array that starts on a cache line, so that no vector in it lies across two."""
    size = count * np.dtype(dtype).itemsize
    room = np.zeros(size + CACHE_LINE_BYTES, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE_BYTES :][:size].view(dtype)


def read_only(struct: Any) -> Any:
    """A view of the same words that refuses writes."""
    view = type(struct)(_frozen(words_of(struct)))
    vars(view)["_arrays"].update({name: _frozen(a) for name, a in _linked_of(struct).items()})
    return view


def _frozen(array: Ints) -> Ints:
    # Unlike a cleared flag, a read-only buffer cannot be made writeable again.
    return np.asarray(array.data.toreadonly())


def _linked_of(struct: Struct) -> dict[str, Any]:
    arrays = vars(struct)["_arrays"]
    return {
        name: arrays[name] for name in arrays if not isinstance(struct.FIELDS[name].kind, Inline)
    }


def _declared_fields(struct: type) -> dict[str, Any]:
    """Annotated names, and public numbers and lists that a user left without an annotation."""
    declared = {
        name: list[type(sum(value))] if isinstance(value, list) else type(value)  # type: ignore[misc]
        for name, value in vars(struct).items()
        if isinstance(value, int | float | list) and name.islower() and not name.startswith("__")
    }
    declared.update(inspect.get_annotations(struct, eval_str=True))
    return {
        name: hint for name, hint in declared.items() if (get_origin(hint) or hint) is not ClassVar
    }


def _kind_of(name: str, hint: Any, default: Any) -> Any:
    if hasattr(hint, "__metadata__"):
        return get_args(hint)[-1]
    if hint in (int, bool, float):
        return float if hint is float else int
    if hint in (list[int], list[float]) and isinstance(default, list):
        return Inline(len(default), dtype=np.int64 if hint == list[int] else np.float64)
    raise TypeError(
        f"the field {name!r} must be an int, a float, a bool, "
        "or a list[int] or list[float] with a default that gives its length"
    )


def _accessor(field: Field) -> property:
    if field.kind in (int, float):
        return _number_accessor(field, "_ints" if field.kind is int else "_floats", field.kind)
    return _inline_accessor(field) if isinstance(field.kind, Inline) else _link_accessor(field)


def _number_accessor(field: Field, view: str, convert: Callable[[Any], float]) -> property:
    offset = field.offset

    def write(struct: Struct, value: float) -> None:
        struct.__dict__[view][offset] = convert(value)

    return property(lambda struct: struct.__dict__[view][offset], write)


def _inline_accessor(field: Field) -> property:
    name, kind = field.name, field.kind

    def read(struct: Struct) -> Any:
        arrays = struct.__dict__["_arrays"]
        if name not in arrays:
            block = words_of(struct)[field.offset : field.offset + field.words]
            arrays[name] = block.view(kind.dtype).reshape(kind.shape)
        rows = arrays[name][: getattr(struct, kind.used)] if kind.used else arrays[name]
        return rows[:, : getattr(struct, kind.columns)] if kind.columns else rows

    def write(struct: Struct, values: Any) -> None:
        read(struct)[:] = values

    return property(read, write)


def _link_accessor(field: Field) -> property:
    def write(struct: Struct, target: Any) -> None:
        target = np.ascontiguousarray(target, field.kind.dtype)
        link = [target.ctypes.data, *target.shape]
        vars(struct)["_arrays"][field.name] = target  # keeps it alive
        words_of(struct)[field.offset : field.offset + field.words] = link

    return property(lambda struct: struct.__dict__["_arrays"][field.name], write)
