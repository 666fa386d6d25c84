"""Shared kernels: large ones that are compiled once, and that all their callers call by name."""

from collections.abc import Callable
from functools import partial
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils

from nwsim.jit.cache import SHARED_CODE
from nwsim.jit.entries import Entry, code_address
from nwsim.jit.kernels import Function, call_function, linked_call, lowered


def shared_kernel(signature: Any) -> Callable[[Function], Function]:
    """With arguments of other types, it is linked in as a `rare_kernel` is."""

    def register(function: Function) -> Function:
        linked, name = (
            linked_call(function, inline=False),
            f"{function.__module__}.{function.__name__}",
        )
        symbols = f"{name}.unchecked", f"{name}.checked"
        for checked, symbol in zip((False, True), symbols, strict=True):
            SHARED_CODE[symbol] = partial(_publish, symbol, Entry(function, signature, checked))

        def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
            pairs = zip(call.args, signature.args, strict=True)
            if not all(context.typing_context.can_convert(*pair) for pair in pairs):
                return linked(context, builder, call, args)
            if f"{context.fndesc.modname}.{context.fndesc.qualname}" == name:
                return call_function(context, builder, builder.function, signature, args)
            symbol = symbols[bool(context.enable_boundscheck)]
            SHARED_CODE[symbol]()
            kind = context.call_conv.get_function_type(signature.return_type, signature.args)
            callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
            return call_function(context, builder, callee, signature, args)

        return lowered(lower)(function)

    return register


def _publish(symbol: str, entry: Entry) -> None:
    llvm.add_symbol(symbol, code_address(entry.load()))
