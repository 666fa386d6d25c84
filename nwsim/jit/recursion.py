"""A limit on recursion in compiled code, which would otherwise overrun its stack and crash."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from numba import njit, types
from numba.core import cgutils, ir, rewrites
from numba.extending import intrinsic

MOST_STACK_BYTES = 512_000  # half of the smallest stack that a thread of Python gets
_WORD = ctypes.c_int64


def _from_python(name: str, *arguments: Any) -> Any:
    """One of the interpreter's functions that need no GIL."""
    return ctypes.CFUNCTYPE(_WORD, *arguments)((name, ctypes.pythonapi))


# Each thread keeps the highest place on its stack at which a limited function has run.
_TOP = _from_python("PyThread_tss_alloc")()
_from_python("PyThread_tss_create", _WORD)(_TOP)
_read = _from_python("PyThread_tss_get", _WORD)
_write = _from_python("PyThread_tss_set", _WORD, _WORD)


@intrinsic
def _place_on_stack(typingctx: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(cgutils.alloca_once(builder, cgutils.int8_t), llvm.IntType(64))

    return types.int64(), generate


@njit
def _check_depth() -> None:
    here, top = _place_on_stack(), _read(_TOP)
    if here > top:
        _write(_TOP, here)
    elif top - here > MOST_STACK_BYTES:
        raise RecursionError("maximum recursion depth exceeded")


def limit_recursion(function: Callable[..., Any]) -> None:
    """Its machine code then holds addresses of this process, so it cannot be cached."""
    vars(function)["limits_recursion"] = True


@rewrites.register_rewrite("before-inference")
class _CheckOnEntry(rewrites.Rewrite):
    def __init__(self, state: Any = None) -> None:
        self._block: Any = None

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        is_limited = getattr(function.func_id.func, "limits_recursion", False)
        if self._block or not is_limited or block is not function.blocks[min(function.blocks)]:
            return False
        self._block = block
        return True

    def apply(self) -> Any:
        block, place = self._block, self._block.loc
        check, result = (block.scope.redefine(f"$depth_{n}", place) for n in ("check", "result"))
        first = sum(isinstance(getattr(line, "value", None), ir.Arg) for line in block.body)
        block.body[first:first] = [
            ir.Assign(ir.Global("_check_depth", _check_depth, place), check, place),
            ir.Assign(ir.Expr.call(check, (), (), place), result, place),
        ]
        return block
