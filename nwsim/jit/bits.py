"""Small sets held as the bits of one integer."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from nwsim.jit.kernels import instruction


@instruction(lambda builder, member: builder.shl(member.type(1), member))
def bit(member: int) -> int:
    """The set with this one member."""
    return 1 << int(member)


def _has(builder: Any, members: Any, member: Any) -> Any:
    return builder.trunc(builder.lshr(members, member), cgutils.bool_t)


@instruction(_has)
def has(members: int, member: int) -> bool:
    """Whether a set has this member, which must be below 64."""
    return bool(int(members) >> int(member) & 1)


@instruction(lambda builder, members: builder.ctpop(members))
def count_bits(members: int) -> int:
    """How many members a set has."""
    return unsigned(members).bit_count()


@instruction(lambda builder, members: builder.cttz(members, cgutils.false_bit))
def lowest_bit(members: int) -> int:
    return int(members & -members).bit_length() - 1


@instruction(lambda builder, number: number, types.uint64)
def unsigned(number: int) -> int:
    """The low 64 bits, on which Python and compiled arithmetic agree."""
    return int(number) & 0xFFFF_FFFF_FFFF_FFFF


@instruction(lambda builder, number: number)
def signed(number: int) -> int:
    """The low 64 bits, as a struct holds them."""
    return (int(number) + 2**63) % 2**64 - 2**63


def _either(builder: Any, condition: Any, one: Any, other: Any) -> Any:
    chosen = builder.select(condition, one, other)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@instruction(_either)
def either(condition: bool, one: float, other: float) -> float:
    """As `one if condition else other`, but never compiled to a branch."""
    return one if condition else other


def _rarely(builder: Any, number: Any) -> Any:
    flag = cgutils.bool_t
    kind = ir.FunctionType(flag, [flag, flag])
    expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
    return builder.call(expect, [cgutils.is_true(builder, number), cgutils.false_bit])


@instruction(_rarely)
def rarely(condition: int) -> bool:
    """As `bool`. The compiler lays what it guards aside, which keeps the usual path straight."""
    return bool(condition)


def each(members: int) -> Iterator[int]:
    """The members of a set, in rising order."""
    members = unsigned(members)
    while members:
        yield lowest_bit(members)
        members &= members - 1


class _EachType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("each", types.int64)


@register_model(_EachType)
class _EachModel(models.StructModel):
    def __init__(self, manager: Any, typ: Any) -> None:
        super().__init__(manager, typ, [("left", types.EphemeralPointer(types.int64))])


@type_callable(each)
def _type_each(context: Any) -> Any:
    return lambda members: _EachType() if isinstance(members, types.Integer) else None


@lower_builtin(each, types.Integer)
def _start_each(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    members = context.cast(builder, args[0], signature.args[0], types.int64)
    iterator.left = cgutils.alloca_once_value(builder, members)
    return iterator._getvalue()


@lower_builtin("iternext", _EachType)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = context.make_helper(builder, signature.args[0], args[0]).left
    members = builder.load(left)
    result.set_valid(cgutils.is_true(builder, members))
    result.yield_(builder.cttz(members, cgutils.false_bit))
    builder.store(builder.and_(members, builder.sub(members, members.type(1))), left)
