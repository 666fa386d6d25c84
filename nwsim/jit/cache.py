"""The disk cache of compiled code.

Numba only notices an edit to the file of the cached function itself, not to the files of what it
calls. So the folder is named after all the sources that compiled code can come from.
"""

import hashlib
import os
import shutil
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from platformdirs import user_cache_path

from nwsim.background import interruptibly

T = TypeVar("T")

PACKAGE = Path(__file__).parents[1]
COMPILED_PACKAGES = ("jit", "box", "engine", "ai")
FOLDERS_KEPT = 8
PREFIX = "kernels-"

_listeners: list[Callable[[], None]] = []


def _source_digest() -> str:
    digest = hashlib.sha256()
    for package in COMPILED_PACKAGES:
        for path in sorted((PACKAGE / package).rglob("*.py")):
            digest.update(path.relative_to(PACKAGE).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


# Read at import: a source edited later is not the one that this process compiles.
_SOURCES = _source_digest()


@cache
def cache_folder() -> Path | None:
    """The folder for this very code, or None if it cannot be written."""
    key = (_SOURCES, sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)
    root = Path(os.environ.get("NWSIM_CACHE_DIR") or user_cache_path("nwsim", appauthor=False))
    folder = root / (PREFIX + hashlib.sha256(repr(key).encode()).hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe = folder / f"probe-{uuid.uuid4().hex}"  # on Windows, `tempfile` would keep trying
        probe.touch()
        probe.unlink()
        os.utime(folder)
        by_last_use = sorted(root.glob(PREFIX + "?" * 16), key=lambda path: path.stat().st_mtime)
    except OSError:
        return None
    for outdated in by_last_use[:-FOLDERS_KEPT]:
        shutil.rmtree(outdated, ignore_errors=True)
    return folder


@contextmanager
def on_compile(listener: Callable[[], None]) -> Iterator[None]:
    """Calls `listener` whenever something that is cached turns out to need compiling."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


class _OnStart(event.Listener):
    def __init__(self, call: Callable[[], None]) -> None:
        self._call = call

    def on_start(self, started: Any) -> None:
        self._call()

    def on_end(self, ended: Any) -> None:
        pass


def _tell_listeners() -> None:
    for listener in _listeners:
        listener()


def compile_interruptibly(compile_it: Callable[[], T]) -> T:
    """Ctrl-C raises at once, and the compiler stops at its next pass."""
    given_up = threading.Event()

    def watched() -> T:
        compiler = threading.current_thread()

        def stop_if_given_up() -> None:
            if given_up.is_set() and threading.current_thread() is compiler:
                raise KeyboardInterrupt

        with event.install_listener("numba:run_pass", _OnStart(stop_if_given_up)):
            return compile_it()

    # No daemon: LLVM must not be at work while an exit destroys its globals.
    return interruptibly(watched, given_up.set, daemon=False)


def compile_cached(fresh_dispatcher: Callable[[], Any], signature: Any, subfolder: str = "") -> Any:
    """Code from outside the package needs a `subfolder` that is named after all it depends on."""
    folder = cache_folder()
    if folder is None:  # Numba would fall back to __pycache__, and go stale there
        return _compile(fresh_dispatcher(), signature, None)
    folder /= subfolder
    try:
        return _compile(fresh_dispatcher(), signature, folder)
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # a damaged file can fail in any way that unpickling can
        shutil.rmtree(folder, ignore_errors=True)
    try:
        return _compile(fresh_dispatcher(), signature, folder)
    except OSError:  # a full disk, for one
        return _compile(fresh_dispatcher(), signature, None)


def _compile(dispatcher: Any, signature: Any, folder: Path | None) -> Any:
    if folder is not None:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    with event.install_listener("numba:compile", _OnStart(_tell_listeners)):
        compile_interruptibly(lambda: dispatcher.compile(signature))
    dispatcher.disable_compile()
    return dispatcher
