"""The one place where a loop is written as vector instructions, because it is the hottest."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from nwsim.jit.bits import each
from nwsim.jit.structs import Ints

LANES = 32


def least_among(row: Ints, members: int, ceiling: int) -> int:
    """The least of `ceiling` and the items that a set picks from a row of int16, none negative.

    Compiled, it reads LANES items whatever the row's length: pad the array that holds the row.
    """
    return int(min([ceiling, *(row[member] for member in each(members))]))


@type_callable(least_among)
def _type(context: Any) -> Any:
    return lambda row, members, ceiling: types.int64 if row.dtype == types.int16 else None


@lower_builtin(least_among, types.Array, types.Integer, types.Integer)
def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    item, half = ir.IntType(16), LANES // 2
    vector = ir.VectorType(item, half)

    def splat(number: Any) -> Any:
        first = builder.insert_element(vector(None), builder.trunc(number, item), item(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), half)(None))

    def call(name: str, result: Any, *operands: Any) -> Any:
        function_type = ir.FunctionType(result, [vector] * len(operands))
        function = cgutils.get_or_insert_function(builder.module, function_type, name)
        return builder.call(function, operands)

    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    least = ceiling = splat(args[2])
    lane_bits = vector([item(1 << lane) for lane in range(half)])
    for start in (0, half):
        members = splat(builder.lshr(args[1], args[1].type(start)))
        picked = builder.icmp_unsigned("!=", builder.and_(members, lane_bits), vector(None))
        pointer = builder.bitcast(builder.gep(data, [item(start)]), vector.as_pointer())
        items = builder.select(picked, builder.load(pointer, align=2), ceiling)
        least = call(f"llvm.umin.v{half}i16", vector, least, items)
    return builder.zext(call(f"llvm.vector.reduce.umin.v{half}i16", item, least), ir.IntType(64))
