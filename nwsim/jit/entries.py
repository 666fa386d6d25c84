"""The compiled functions that Python calls, or that other compiled code calls by address."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba import config, njit
from numba.core.compiler_lock import global_compiler_lock

from nwsim.errors import RunError
from nwsim.jit import cache
from nwsim.jit.pipeline import EntryCompiler
from nwsim.language import tr


@contextmanager
def compiling() -> Iterator[None]:
    """One at a time, and without the garbage collector, which would add a sixth."""
    if config.DISABLE_JIT:
        raise RunError(tr("nwsim cannot play without Numba's compiler. Unset NUMBA_DISABLE_JIT."))
    with global_compiler_lock:  # a lock of our own could be taken in either order with this one
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_collecting:
                gc.enable()


class Entry:
    """A function that Python calls. It is compiled at first use, and then kept on disk."""

    def __init__(self, function: Callable[..., Any], signature: Any, checked: bool = False) -> None:
        self._function, self._signature, self._checked = function, signature, checked
        self._dispatcher: Any = None

    def __call__(self, *args: object) -> Any:
        return (self._dispatcher or self.load())(*args)

    def load(self) -> Any:
        if self._dispatcher is None:
            cache.compile_interruptibly(self._load)
        return self._dispatcher

    def _load(self) -> None:
        """The thread that compiles holds the lock, since it may have to load shared kernels."""
        with compiling():
            self._dispatcher = self._dispatcher or cache.compile_cached(
                self._fresh, self._signature, allocates=False
            )

    def _fresh(self) -> Any:
        lean = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
        options = {**lean, "nogil": True, "boundscheck": self._checked}
        return njit(**options, pipeline_class=EntryCompiler)(self._function)


def code_address(dispatcher: Any) -> int:
    """Where a function with one signature lies, for `pointers.call_at`."""
    (compiled,) = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
