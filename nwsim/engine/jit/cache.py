"""The disk cache of compiled code.

Numba only notices an edit to the file of the cached function itself, not to the files of what it
calls. So the folder is named after all the sources that compiled code can come from.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event
from platformdirs import user_cache_path

PACKAGE = Path(__file__).parents[2]
COMPILED_PACKAGES = ("box", "engine", "ai")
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
        tempfile.TemporaryFile(dir=folder).close()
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


class _CompileWatch(event.Listener):
    def on_start(self, started: Any) -> None:
        for listener in _listeners:
            listener()

    def on_end(self, ended: Any) -> None:
        pass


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
    with event.install_listener("numba:compile", _CompileWatch()):
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher
