"""Calls and structs by address, for compiled code only.

The game loop reaches its policies this way, so one cached loop serves any mix of them.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nwsim.engine.jit.struct_types import WORD, FieldArray, StructType, array_over


@intrinsic
def call_at(typingctx: Any, code: Any, first: Any, second: Any, third: Any) -> Any:
    """Calls the compiled function of three structs at `code`. The last is given by address."""
    arguments = (first, second, types.voidptr)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(types.int64, arguments)
        function = builder.inttoptr(args[0], function_type.as_pointer())
        values = [args[1], args[2], builder.inttoptr(args[3], cgutils.voidptr_t)]
        status, result = convention.call_function(builder, function, types.int64, arguments, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, first, second, types.int64), generate


@intrinsic
def words_at(typingctx: Any, address: Any, count: Any) -> Any:
    typ = FieldArray(types.int64, 1, True)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = builder.inttoptr(args[0], WORD.as_pointer())
        return array_over(context, builder, typ, data, [args[1]])

    return typ(types.int64, types.int64), generate


@intrinsic
def nth(typingctx: Any, first: StructType, number: Any) -> Any:
    """One of the structs that lie end to end from `first`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = builder.bitcast(args[0], WORD.as_pointer())
        struct = builder.gep(words, [builder.mul(args[1], WORD(first.struct.WORDS))])
        return builder.bitcast(struct, cgutils.voidptr_t)

    return first(first, types.int64), generate
