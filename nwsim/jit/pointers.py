"""Calls and structs by address, so that one cached caller serves whatever it is given to call."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nwsim.jit.kernels import instruction, lowered
from nwsim.jit.struct_types import WORD, FieldArray, StructType, array_over
from nwsim.jit.structs import CACHE_LINE_BYTES, WORD_BYTES, Struct, address_of

Found = TypeVar("Found", bound=Struct)

# Numba's calling convention: it returns a status, and takes places for the result and an exception.
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 4)


class PythonCallback:
    """Gives a Python function an address for `call_at`. It must not raise."""

    def __init__(self, function: Callable[[int, int], int]) -> None:
        def call(result: Any, exception: int, first: int, second: int, third: int) -> int:
            result[0] = function(first, third)
            return 0

        self._callback = _CALLBACK(call)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value


def _lower_call(context: Any, builder: Any, call: Any, args: Any) -> Any:
    convention, arguments = context.call_conv, (*call.args[1:3], types.voidptr)
    function_type = convention.get_function_type(types.int64, arguments)
    function = builder.inttoptr(args[0], function_type.as_pointer())
    values = [args[1], args[2], builder.inttoptr(args[3], cgutils.voidptr_t)]
    status, result = convention.call_function(builder, function, types.int64, arguments, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@lowered(_lower_call)
def call_at(code: int, first: Struct, second: Struct, third: int) -> int:
    """Calls the compiled function of three structs at `code`. The last is given by address."""
    result, exception = ctypes.c_int64(), ctypes.c_void_p()
    structs = address_of(first), address_of(second), int(third)
    if _CALLBACK(int(code))(ctypes.byref(result), ctypes.byref(exception), *structs):
        raise RuntimeError("compiled code has failed")
    return result.value


@intrinsic
def words_at(typingctx: Any, address: Any, count: Any) -> Any:
    typ = FieldArray(types.int64, 1, True)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = builder.inttoptr(args[0], WORD.as_pointer())
        return array_over(context, builder, typ, data, [args[1]])

    return typ(types.int64, types.int64), generate


def struct_finder(struct: type[Found], writable: bool = True) -> Callable[[int], Found]:
    """Makes the function that gives the struct of this kind at an address."""
    block = ctypes.c_int64 * struct.WORDS

    @instruction(
        lambda builder, at: builder.inttoptr(at, cgutils.voidptr_t), StructType(struct, writable)
    )
    def struct_at(address: int) -> Found:
        return struct(np.frombuffer(memoryview(block.from_address(int(address))), np.int64))

    return struct_at


@intrinsic
def copy_words(typingctx: Any, target: StructType, source: StructType, count: Any) -> Any:
    """Copies the first words of one struct into another."""
    if not target.writable:
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, args[0], args[1], args[2], WORD_BYTES, align=WORD_BYTES)

    return types.none(target, source, types.int64), generate


@intrinsic
def copy_row(typingctx: Any, target: types.Array, source: types.Array) -> Any:
    """For contiguous rows of one type and length. The compiler does not vectorise loops."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        to, of = (context.make_array(target)(context, builder, row) for row in args)
        cgutils.raw_memcpy(builder, to.data, of.data, to.nitems, to.itemsize)

    return (types.none(target, source), generate) if target.dtype == source.dtype else None


@intrinsic
def clear_row(typingctx: Any, row: types.Array, first: Any) -> Any:
    """Sets a contiguous row to 0, from one of its items on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        items = context.make_array(row)(context, builder, args[0])
        size = builder.mul(builder.sub(items.nitems, args[1]), items.itemsize)
        cgutils.memset(builder, builder.gep(items.data, [args[1]]), size, 0)

    return types.none(row, types.int64), generate


@intrinsic
def nth(typingctx: Any, first: StructType, number: Any) -> Any:
    """One of the structs that lie end to end from `first`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        words = builder.bitcast(args[0], WORD.as_pointer())
        struct = builder.gep(words, [builder.mul(args[1], WORD(first.words))])
        return builder.bitcast(struct, cgutils.voidptr_t)

    return first(first, types.int64), generate


@intrinsic
def prefetch(typingctx: Any, array: Any, size: Any) -> Any:
    """Asks the processor to fetch the first `size` bytes of an array, a constant number."""
    if not isinstance(size, types.IntegerLiteral):
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        flag = cgutils.int32_t
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        fetch = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        data = context.make_array(array)(context, builder, args[0]).data
        start = builder.bitcast(data, cgutils.voidptr_t)
        for offset in [*range(0, size.literal_value, CACHE_LINE_BYTES), size.literal_value - 1]:
            builder.call(fetch, [builder.gep(start, [WORD(offset)]), flag(0), flag(3), flag(1)])

    return types.none(array, size), generate
