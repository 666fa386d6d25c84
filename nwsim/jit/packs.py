"""Packs: 16 single-precision numbers that compiled code computes with at once.

Left to itself, LLVM would order sums to suit each processor. Here every rounding is spelled out,
so a sum gives the same bits on every machine. Compiled code only.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

PACK = 16
_ITEM, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_ITEM, PACK)


class _PackType(types.Type):
    def __init__(self) -> None:
        super().__init__("pack")


_pack = _PackType()


@register_model(_PackType)
class _PackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, typ: Any) -> None:
        super().__init__(manager, typ, _VECTOR)


def _pointer(context: Any, builder: Any, signature: Any, args: Any, held: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), held.as_pointer())


@intrinsic
def pack_at(typingctx: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, args, _VECTOR), align=4)

    return _pack(array, types.int64), generate


@intrinsic
def put_pack(typingctx: Any, array: Any, start: Any, pack: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args, _VECTOR), align=4)

    return types.none(array, types.int64, _pack), generate


@intrinsic
def put_numbers(typingctx: Any, array: Any, start: Any, numbers: Any) -> Any:
    """Writes a tuple of numbers and truths, and returns where the next would go."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = _pointer(context, builder, signature, args, _ITEM)
        items = zip(cgutils.unpack_tuple(builder, args[2]), numbers, strict=True)
        for place, (item, kind) in enumerate(items):
            single = context.cast(builder, item, kind, types.float32)
            builder.store(single, builder.gep(first, [_INDEX(place)]))
        return builder.add(args[1], args[1].type(len(numbers)))

    return types.int64(array, types.int64, numbers), generate


def _shuffled(builder: Any, pack: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(pack, pack, ir.VectorType(_INDEX, PACK)([*map(_INDEX, order)]))


@intrinsic
def splat(typingctx: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], _INDEX(0))
        return _shuffled(builder, first, [0] * PACK)

    return _pack(types.float32), generate


@intrinsic
def fused(typingctx: Any, one: Any, other: Any, added: Any) -> Any:
    """`one * other + added`, rounded once."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function_type = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = f"llvm.fma.v{PACK}f32"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, function_type, name), args
        )

    return _pack(_pack, _pack, _pack), generate


@intrinsic
def if_above(typingctx: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args[:2]), *args[2:])

    return _pack(_pack, _pack, _pack, _pack), generate


@intrinsic
def greater(typingctx: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _pack(_pack, _pack), generate


@intrinsic
def total(typingctx: Any, pack: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for apart in (8, 4, 2, 1):
            sums = builder.fadd(sums, _shuffled(builder, sums, [n ^ apart for n in range(PACK)]))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_pack), generate


def _teach(operation: Callable[..., Any], instruction: str) -> None:
    def typer(one: Any, other: Any) -> Any:
        return _pack if one == other == _pack else None

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, _PackType, _PackType)(
        lambda context, builder, signature, args: getattr(builder, instruction)(*args)
    )


_teach(operator.add, "fadd")
_teach(operator.mul, "fmul")
