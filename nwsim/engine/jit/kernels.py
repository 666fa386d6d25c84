"""The ways in which a Python function gets compiled."""

import inspect
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit, types
from numba.extending import lower_builtin, register_jitable, type_callable

from nwsim.engine.jit import cache

Function = TypeVar("Function", bound=Callable[..., Any])

# The rules allocate nothing and never divide by zero, so both kinds of bookkeeping can go.
LEAN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_compiling = threading.RLock()


def kernel(function: Function) -> Function:
    """Lets compiled code call a function, which stays plain Python for everyone else."""
    register_jitable(**LEAN, forceinline=True)(function)
    return function


def rare_kernel(function: Function) -> Function:
    """A kernel that is called rather than copied into its callers, which keeps them small."""
    register_jitable(**LEAN, forceinline=False)(function)
    return function


def instruction(
    generate: Callable[..., Any], result: Any = types.int64
) -> Callable[[Function], Function]:
    """Compiles a function of integers as the LLVM that `generate(builder, *args)` emits.

    A kernel takes tens of milliseconds to compile, however small it is; this takes none.
    """

    def register(function: Function) -> Function:
        signature = inspect.signature(function)

        def typer(*args: Any) -> Any:
            return result if all(isinstance(arg, types.Integer) for arg in args) else None

        typer.__signature__ = signature  # type: ignore[attr-defined]
        type_callable(function)(lambda context: typer)

        @lower_builtin(function, *[types.Integer] * len(signature.parameters))
        def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
            pairs = zip(args, call.args, strict=True)
            return generate(builder, *(context.cast(builder, a, t, types.int64) for a, t in pairs))

        return function

    return register


class Entry:
    """A function that Python calls. It is compiled at first use, and then kept on disk."""

    def __init__(self, function: Callable[..., Any], signature: Any) -> None:
        self._function, self._signature = function, signature
        self._dispatcher: Any = None

    def __call__(self, *args: object) -> Any:
        return (self._dispatcher or self.load())(*args)

    def load(self) -> Any:
        with _compiling:
            if self._dispatcher is None:
                self._dispatcher = cache.compile_cached(self._fresh, self._signature)
        return self._dispatcher

    def _fresh(self) -> Any:
        return njit(**LEAN, nogil=True)(self._function)


def code_address(dispatcher: Any) -> int:
    """Where a function with one signature lies, for `calls.call_at`."""
    (compiled,) = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
