"""The few loops that are written as vector instructions, because they are the hottest."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from nwsim.jit.bits import each
from nwsim.jit.kernels import lowered
from nwsim.jit.structs import Ints

LANES, FIRST_FEW = 32, 8


_ITEM = ir.IntType(16)
_ROW = ir.VectorType(_ITEM, LANES)


def _pointer(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    return builder.bitcast(context.make_array(kind)(context, builder, row).data, _ROW.as_pointer())


def _splat(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_ROW(None), builder.trunc(number, _ITEM), _ITEM(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _call(builder: Any, name: str, result: Any, *rows: Any) -> Any:
    kind = ir.FunctionType(result, [_ROW] * len(rows))
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i16"), rows
    )


def _least(builder: Any, items: Any, members: Any, ceiling: Any) -> Any:
    lanes = builder.bitcast(
        builder.trunc(members, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES)
    )
    ceiling = _splat(builder, ceiling)
    picked = _call(builder, "umin", _ROW, builder.select(lanes, items, ceiling), ceiling)
    return builder.zext(_call(builder, "vector.reduce.umin", _ITEM, picked), ir.IntType(64))


def _least_among(context: Any, builder: Any, call: Any, args: Any) -> Any:
    items = builder.load(_pointer(context, builder, call.args[0], args[0]), align=2)
    return _least(builder, items, *args[1:])


@lowered(_least_among)
def least_among(row: Ints, members: int, ceiling: int) -> int:
    """The least of `ceiling` and the items that a set picks from a row of int16, none negative.

    Compiled, these read LANES items whatever a row's length: pad the array that holds the row.
    """
    return int(min([ceiling, *(row[member] for member in each(members))]))


def _least_sum(context: Any, builder: Any, call: Any, args: Any) -> Any:
    one, other = (
        builder.load(_pointer(context, builder, call.args[n], args[n]), align=2) for n in (0, 1)
    )
    capped = _call(builder, "umin", _ROW, other, _splat(builder, args[2]))
    sums = builder.add(one, builder.mul(capped, _splat(builder, args[3])))
    return _least(builder, sums, *args[4:])


@lowered(_least_sum)
def least_sum(one: Ints, other: Ints, cap: int, times: int, members: int, ceiling: int) -> int:
    """The same for `one + min(other, cap) * times`, which must stay below 65,536."""
    return min([ceiling, *(int(one[n]) + min(int(other[n]), cap) * times for n in each(members))])


def _at_most(context: Any, builder: Any, call: Any, args: Any) -> Any:
    items = builder.load(_pointer(context, builder, call.args[0], args[0]), align=2)
    within = builder.icmp_signed("<=", items, _splat(builder, args[1]))
    return builder.zext(builder.bitcast(within, ir.IntType(LANES)), ir.IntType(64))


@lowered(_at_most)
def at_most(row: Ints, most: int) -> int:
    """The set of the places with no more than this. Mask off those beyond the row's length."""
    return sum(1 << place for place, item in enumerate(row.tolist()) if item <= most)


def _fill(context: Any, builder: Any, call: Any, args: Any) -> Any:
    builder.store(
        _splat(builder, args[1]), _pointer(context, builder, call.args[0], args[0]), align=2
    )
    return context.get_dummy_value()


@lowered(_fill)
def fill(row: Ints, value: int) -> None:
    row[:] = value


def _compared(context: Any, builder: Any, call: Any, args: Any) -> Any:
    vector = ir.VectorType(ir.IntType(64), FIRST_FEW)
    rows = [
        context.make_array(kind)(context, builder, row).data
        for kind, row in zip(call.args, args, strict=True)
    ]
    loaded = [builder.load(builder.bitcast(row, vector.as_pointer()), align=8) for row in rows]
    above = builder.icmp_signed(">", *[*loaded, vector(None)][:2])
    return builder.zext(builder.bitcast(above, ir.IntType(FIRST_FEW)), ir.IntType(64))


@lowered(_compared)
def above(one: Ints, other: Ints) -> int:
    """The set of the places, among the FIRST_FEW, at which one row of int64 is above the other."""
    return sum(1 << place for place in range(FIRST_FEW) if one[place] > other[place])


@lowered(_compared)
def above_zero(row: Ints) -> int:
    return sum(1 << place for place in range(FIRST_FEW) if row[place] > 0)


def _low_bytes(context: Any, builder: Any, call: Any, args: Any) -> Any:
    first = builder.gep(context.make_array(call.args[0])(context, builder, args[0]).data, args[1:])
    words, octets = (ir.VectorType(ir.IntType(bits), FIRST_FEW) for bits in (64, 8))
    loaded = builder.load(builder.bitcast(first, words.as_pointer()), align=8)
    return builder.bitcast(builder.trunc(loaded, octets), ir.IntType(64))


@lowered(_low_bytes)
def low_bytes(row: Ints, start: int) -> int:
    """Those of FIRST_FEW items of int64, in one word."""
    return int(row[start : start + FIRST_FEW].astype(np.uint8).view(np.int64)[0])
