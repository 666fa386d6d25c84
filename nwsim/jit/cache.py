"""The disk cache of compiled code: a file for each function, named after its digest.

Numba's own cache watches the file of the cached function, and not the files of what it calls.
"""

import os
import pickle
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

from numba.core import caching, compiler, event, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from platformdirs import user_cache_path

from nwsim.background import interruptibly
from nwsim.jit.digests import UnknownValue, digest_of

T = TypeVar("T")

FILES_KEPT = 500
LOCK_SECONDS = 90  # longer than a compile takes, but a suspended process keeps its lock

# By its symbol: what makes a shared kernel ready to be called. See `shared`.
SHARED_CODE: dict[str, Callable[[], None]] = {}
_listeners: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("on_compile", default=())


@contextmanager
def on_compile(listener: Callable[[], None]) -> Iterator[None]:
    """Calls `listener` whenever this context needs something that is not yet in the cache."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


class OnStart(event.Listener):
    def __init__(self, call: Callable[[], None]) -> None:
        self._call = call

    def on_start(self, started: Any) -> None:
        self._call()

    def on_end(self, ended: Any) -> None:
        pass


def compile_interruptibly(compile_it: Callable[[], T]) -> T:
    """Ctrl-C raises at once, and the compiler stops at its next pass."""
    if global_compiler_lock.is_locked():  # by this thread, so another would wait for ever
        return compile_it()
    given_up = threading.Event()

    def watched() -> T:
        thread = threading.current_thread()

        def stop_if_given_up() -> None:
            if given_up.is_set() and threading.current_thread() is thread:
                raise KeyboardInterrupt

        with event.install_listener("numba:run_pass", OnStart(stop_if_given_up)):
            return compile_it()

    # No daemon: LLVM must not be at work while an exit destroys its globals.
    return interruptibly(watched, given_up.set, daemon=False)


def compile_cached(
    fresh_dispatcher: Callable[[], Any], signature: Any, label: str = "", allocates: bool = True
) -> Any:
    """Functions with different labels never share a file."""
    dispatcher = fresh_dispatcher()
    root = Path(os.environ.get("NWSIM_CACHE_DIR") or user_cache_path("nwsim", appauthor=False))
    locks = ExitStack()
    with suppress(UnknownValue):  # it is then compiled every time
        processor = dispatcher.targetctx.codegen().magic_tuple()
        digest = digest_of(dispatcher, signature, label, processor)
        dispatcher._cache = _CacheFile(root / "compiled" / f"{digest}.nbc", locks, allocates)

    with locks:
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def check_and_never_cache(values: Iterable[object]) -> None:
    """For a user's own @njit functions among these, which plain Python may call.

    Numba's cache would miss an edit to what they read, and would name a module that is gone.
    """
    for value in values:
        if isinstance(value, Dispatcher):
            vars(value)["_cache"] = caching.NullCache()
            value.targetoptions["boundscheck"] = True


class _CacheFile(caching.NullCache):
    """Numba asks this to load, and after a miss it compiles and asks this to save."""

    def __init__(self, path: Path, locks: ExitStack, allocates: bool) -> None:
        self._allocates = allocates
        self._path, self._locks, self._listeners = path, locks, _listeners.get()

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._allocates:  # this starts Numba's allocator, but imports all of its compiler too
            context.refresh()
        if compiled := self._read(context):
            return compiled
        for listener in self._listeners:
            listener()
        # One process compiles, and the others wait for its file. With no lock, each compiles.
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # A soft lock could outlive a process that is killed.
            from filelock import FileLock

            lock = FileLock(self._path.with_suffix(".lock"), LOCK_SECONDS, fallback_to_soft=False)
            self._locks.enter_context(lock)
        return self._read(context)

    def _read(self, context: Any) -> Any:
        with suppress(OSError):
            os.utime(self._path)  # the files that were used last are kept
        try:
            symbols, parts = pickle.loads(self._path.read_bytes())
            needed = [SHARED_CODE[symbol] for symbol in symbols]
        except Exception:  # a damaged file can fail in any way that unpickling can
            return None
        for publish in needed:
            publish()
        with suppress(Exception):
            return compiler.CompileResult._rebuild(context, *parts)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.lifted or compiled.library.has_dynamic_globals:
            return  # it holds addresses of this process
        names = (function.name for function in compiled.library._final_module.functions)
        symbols = [name for name in names if name in SHARED_CODE]
        draft = self._path.with_suffix(f".{uuid.uuid4().hex}")
        with suppress(OSError):  # a read-only folder or a full disk
            draft.write_bytes(serialize.dumps((symbols, compiled._reduce())))
            draft.replace(self._path)
            files = self._path.parent.glob("[0-9a-f]" * len(self._path.stem) + ".*")
            for outdated in sorted(files, key=os.path.getmtime)[:-FILES_KEPT]:
                outdated.unlink()
