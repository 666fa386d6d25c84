"""Teaches Numba the structs: each is one pointer, with no reference counting.

A write to a read-only struct is a compile error, so the protection costs nothing.
"""

import operator
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, errors
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from nwsim.errors import suggestion
from nwsim.jit.structs import WORD_BYTES, Field, Inline, Linked, Struct, address_of, words_of

WORD = ir.IntType(64)


class StructType(types.Type):
    """Known by its fields, not by its class, so that a plug-in's is found again in the cache."""

    def __init__(self, struct: type[Struct], writable: bool = True) -> None:
        self.fields, self.words, self.writable = struct.FIELDS, struct.WORDS, writable
        self.layout = struct.__name__, tuple(struct.FIELDS.values())
        self._hash = hash((struct.WORDS, writable))
        super().__init__(struct.__name__ if writable else f"ReadOnly{struct.__name__}")

    @property
    def key(self) -> tuple[object, bool]:
        return self.layout, self.writable

    def __hash__(self) -> int:
        return self._hash

    def can_convert_to(self, typingctx: Any, other: Any) -> Any:
        if isinstance(other, StructType) and other.layout == self.layout and not other.writable:
            return Conversion.safe
        return None


class FieldArray(types.Array):
    """An array field. Unless bounds are checked, an index must not be negative."""

    def __init__(self, dtype: Any, ndim: int, writable: bool, field: str = "") -> None:
        self.field = field  # empty if the array spans several fields
        name = f"{'' if writable else 'readonly '}array({field or dtype}, {ndim}d)"
        super().__init__(dtype, ndim, "C", readonly=not writable, name=name)

    @property
    def key(self) -> tuple[object, ...]:
        return *super().key, self.field


register_model(StructType)(models.OpaqueModel)
register_model(FieldArray)(models.ArrayModel)


def _type_of_field(owner: StructType, field: Field) -> Any:
    kind = field.kind
    if isinstance(kind, Inline | Linked):
        ndim = len(kind.shape) if isinstance(kind, Inline) else kind.ndim
        return FieldArray(
            from_dtype(np.dtype(kind.dtype)), ndim, owner.writable, f"{field.label}[]"
        )
    return types.int64 if kind is int else types.float64


_type_of_struct: Any = lru_cache(maxsize=64)(StructType)


@typeof_impl.register(Struct)
def _typeof(value: Struct, context: Any) -> StructType:
    return _type_of_struct(type(value), words_of(value).flags.writeable)


@unbox(StructType)
def _unbox(typ: StructType, obj: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(obj, "_address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer)


@lower_cast(StructType, StructType)
@lower_cast(FieldArray, types.Array)
def _cast(context: Any, builder: Any, from_type: Any, to_type: Any, value: Any) -> Any:
    return value


@infer_getattr
class _StructAttributes(AttributeTemplate):
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        fields = owner.fields
        if name not in fields:
            hint = suggestion(name, (each for each in fields if not each.startswith("_")))
            raise errors.TypingError(f"{owner.layout[0]} has no field {name!r}.{hint}")
        return _type_of_field(owner, fields[name])


@infer_getattr
class _FieldArrayAttributes(AttributeTemplate):
    key = FieldArray

    def generic_resolve(self, array: FieldArray, name: str) -> None:
        # Numba lets these write to a read-only array.
        if not array.mutable and name in ("sort", "fill", "flat", "ctypes"):
            raise errors.TypingError(f"the field is read-only, so it has no .{name}")


def _touching(field: str, access: Any) -> Any:
    """Tells LLVM that different fields never overlap, so that it can keep them in registers."""
    if field:
        module = access.parent.module
        kind = module.add_metadata([field, module.add_metadata(["nwsim fields"]), WORD(0)])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return access


def _word_pointer(builder: Any, struct: Any, offset: int, held: Any = WORD) -> Any:
    pointer = builder.gep(struct, [WORD(offset * WORD_BYTES)], inbounds=True)
    pointer.type = held.as_pointer()  # to LLVM all pointers are alike, so this needs no cast
    return pointer


def array_over(context: Any, builder: Any, typ: Any, data: Any, shape: list[Any]) -> Any:
    """It is put together in registers. Numba's way, on the stack, takes long to compile."""
    model, strides = context.data_model_manager[typ], [WORD(typ.dtype.bitwidth // 8)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array, place = model.get_value_type()(None), model.get_field_position
    data = builder.bitcast(data, array.type.elements[place("data")])
    sizes = {"nitems": reduce(builder.mul, shape), "itemsize": strides[-1]}
    for name, value in {**sizes, "data": data}.items():
        array = builder.insert_value(array, value, place(name))
    for name, values in (("shape", shape), ("strides", strides)):
        for axis, value in enumerate(values):
            array = builder.insert_value(array, value, [place(name), axis])
    return array


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, owner: StructType, struct: Any, name: str) -> Any:
    def word(offset: int, held: Any = WORD) -> Any:
        label = next(f.label for f in reversed(owner.fields.values()) if f.offset <= offset)
        return _touching(label, builder.load(_word_pointer(builder, struct, offset, held)))

    field = owner.fields[name]
    typ = _type_of_field(owner, field)
    if isinstance(field.kind, Inline):
        shape = [WORD(length) for length in field.kind.shape]
        if field.kind.used:
            shape[0] = word(owner.fields[field.kind.used].offset)
        data = _word_pointer(builder, struct, field.offset)
        return array_over(context, builder, typ, data, shape)
    if isinstance(field.kind, Linked):
        shape = [word(field.offset + 1 + axis) for axis in range(typ.ndim)]
        return array_over(context, builder, typ, word(field.offset, cgutils.voidptr_t), shape)
    return word(field.offset, context.get_value_type(typ))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    owner, given = signature.args
    field = owner.fields[name]
    if not owner.writable or field.kind not in (int, float):
        raise errors.TypingError(f"{name} is read-only")
    value = context.cast(builder, args[1], given, _type_of_field(owner, field))
    pointer = _word_pointer(builder, args[0], field.offset, value.type)
    _touching(field.label, builder.store(value, pointer))


def _item_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where `array[index]` lies; None if that is more than one item."""
    typ, index_type = signature.args[:2]
    is_tuple = isinstance(index_type, types.BaseTuple)
    index_types = list(index_type) if is_tuple else [index_type]
    whole = len(index_types) == typ.ndim and all(isinstance(t, types.Integer) for t in index_types)
    if not whole:
        return None
    indices = cgutils.unpack_tuple(builder, args[1]) if is_tuple else [args[1]]
    indices = [
        context.cast(builder, index, kind, types.intp)
        for index, kind in zip(indices, index_types, strict=True)
    ]
    place = context.data_model_manager[typ].get_field_position
    data = builder.extract_value(args[0], place("data"))
    shape = [builder.extract_value(args[0], [place("shape"), axis]) for axis in range(typ.ndim)]
    if context.enable_boundscheck:
        indices = [_checked(context, builder, *axis) for axis in zip(indices, shape, strict=True)]
    return cgutils.get_item_pointer2(context, builder, data, shape, None, "C", indices)


def _checked(context: Any, builder: Any, index: Any, length: Any) -> Any:
    """Counts a negative index from the end, as Python does. The usual one costs one comparison."""
    checked = cgutils.alloca_once_value(builder, index)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        from_end = builder.add(index, length)
        with builder.if_then(builder.icmp_unsigned(">=", from_end, length)):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        builder.store(from_end, checked)
    return builder.load(checked)


def _as_plain_array(context: Any, function: Any, signature: Any) -> Any:
    plain = signature.args[0].copy()
    return context.get_function(function, signature.replace(args=(plain, *signature.args[1:])))


@lower_builtin(operator.getitem, FieldArray, types.Integer)
@lower_builtin(operator.getitem, FieldArray, types.BaseTuple)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer = _item_pointer(context, builder, signature, args)
    if pointer is None:
        return _as_plain_array(context, operator.getitem, signature)(builder, args)
    return _touching(signature.args[0].field, builder.load(pointer))


@lower_builtin(operator.setitem, FieldArray, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer = _item_pointer(context, builder, signature, args)
    if pointer is None:
        return _as_plain_array(context, operator.setitem, signature)(builder, args)
    array, _, given = signature.args
    _touching(
        array.field, builder.store(context.cast(builder, args[2], given, array.dtype), pointer)
    )
    return context.get_dummy_value()


@type_callable(words_of)
def _type_words_of(context: Any) -> Any:
    return lambda struct: FieldArray(types.int64, 1, struct.writable)


@lower_builtin(words_of, StructType)
def _words_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    length = WORD(signature.args[0].words)
    return array_over(context, builder, signature.return_type, args[0], [length])


@type_callable(address_of)
def _type_address_of(context: Any) -> Any:
    return lambda struct: types.int64


@lower_builtin(address_of, StructType)
def _address_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ptrtoint(args[0], WORD)
