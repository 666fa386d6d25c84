"""The disk cache: what a cached function's name depends on, and how processes share it."""

import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numba import types

import nwsim
from nwsim.ai.catalogue import catalogue
from nwsim.engine import lockstep, loop, watching
from nwsim.jit import Entry, Struct, StructType, cache
from nwsim.jit.digests import UnknownValue, digest_of
from nwsim.jit.pointers import struct_finder

PROBE = """
from numba import types
from nwsim.jit import Entry, kernel
from nwsim.engine import state
from nwsim.engine.luck import leap

@kernel
def half(number: int) -> int:
    return number / 2

def caller():
    return (leap(0, 1) & 255) + state.MAX_TURNS - 10_000 + half(1) * 2

entry = Entry(caller, types.int64())
"""
ASK = "from nwsim.engine.probe import entry; print(entry(), len(entry.load().stats.cache_hits))"
NO_LOCKS = """
import errno, fcntl
def refuse(*args):
    raise OSError(errno.{}, "no locks")
fcntl.flock = refuse
"""
KILLED = """
import os, nwsim.jit.cache
nwsim.jit.cache._CacheFile.save_overload = lambda *args: os._exit(1)
"""
# Far longer than the `python` fixture waits, so a run that waits for the lock fails.
PATIENT = "import nwsim.jit.cache; nwsim.jit.cache.LOCK_SECONDS = 10**6\n"
# Each waits, ready to compile, until the other is too.
TOGETHER = """
import os, time, nwsim.engine.probe
open(f"ready-{os.getpid()}", "w").close()
while sum(name.startswith("ready-") for name in os.listdir()) < 2:
    time.sleep(0.001)
"""
# Root writes to a read-only folder, until it gives up its capabilities.
AS_A_USER = """
import ctypes, os
if os.geteuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_int * 2)(0x20080522, 0), bytes(24)) == 0
"""
COMPILED, LOADED = ["21", "0"], ["21", "1"]


@pytest.fixture
def ask(python, tmp_path):
    """Asks a copy of the package, with a kernel that compiles in a moment."""
    home = Path(nwsim.__file__).parent
    shutil.copytree(home, tmp_path / "nwsim", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "nwsim/engine/probe.py").write_text(PROBE)

    def run(cache="cache", first="", **environment):
        done = python(
            "-B", "-c", first + ASK, cwd=tmp_path, NWSIM_CACHE_DIR=tmp_path / cache, **environment
        )
        assert done.stderr == ""
        return done.stdout.split()

    return run


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.long
def test_a_cached_kernel_does_not_outlive_what_it_calls_or_reads(ask, tmp_path):
    engine = tmp_path / "nwsim/engine"
    assert ask() == COMPILED
    assert ask(NUMBA_BOUNDSCHECK=1) == COMPILED
    edit(engine / "luck.py", "0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17")
    assert ask() == ["23", "0"]
    edit(tmp_path / "nwsim/box/components.py", "MAX_TURNS = 10_000", "MAX_TURNS = 10_100")
    assert ask() == ["123", "0"]
    edit(engine / "probe.py", "-> int", "-> float")
    assert ask() == ["124", "0"]
    edit(engine / "probe.py", "number / 2", "number * 2")
    assert ask() == ["127", "0"]
    edit(tmp_path / "nwsim/jit/kernels.py", 'error_model = "numpy"', 'error_model = "python"')
    assert ask() == ["127", "0"]


@pytest.mark.slow
def test_the_cache_survives_an_edit_to_what_is_not_compiled_and_no_other(ask, tmp_path):
    assert ask() == COMPILED
    edit(tmp_path / "nwsim/errors.py", "class Cancelled", "NEW = 1\nclass Cancelled")
    for name in ("probe", "luck", "state"):
        path = tmp_path / f"nwsim/engine/{name}.py"
        text = path.read_text(encoding="utf-8")
        path.write_text(f'"""Words."""\n# More.\n{text}\nMESSAGE = "new"\n', encoding="utf-8")
    assert ask() == LOADED
    edit(tmp_path / "nwsim/engine/luck.py", "0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17")
    assert ask() == ["23", "0"]


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="sets permissions in Linux's way")
def test_a_read_only_install_and_cache_folder_work_and_stay_as_they_are(ask, tmp_path):
    ask()
    paths = sorted(tmp_path.rglob("*"))
    for path in paths:
        path.chmod(0o555)
    assert ask(first=AS_A_USER) == LOADED
    assert ask("nwsim/new", first=AS_A_USER) == COMPILED
    assert sorted(tmp_path.rglob("*")) == paths


@pytest.mark.long
def test_two_first_runs_at_once_compile_once(ask):
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda _: ask(first=TOGETHER), range(2))
    assert sorted(answers) == [COMPILED, LOADED]


@pytest.mark.long
def test_a_process_that_dies_with_the_lock_holds_nobody_up(ask):
    assert ask(first=KILLED) == []
    assert ask(first=PATIENT) == COMPILED


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="takes away the locks of Unix")
@pytest.mark.parametrize("error", ["ENOSYS", "ENOLCK"])
def test_a_drive_without_locks_still_caches(ask, error):
    first = NO_LOCKS.format(error) + PATIENT
    assert [ask(first=first), ask(first=first)] == [COMPILED, LOADED]


def reader_of(value):
    return lambda: value


def struct_with(*names):
    return type("Fields", (Struct,), {"__annotations__": dict.fromkeys(names, int)})


@pytest.mark.parametrize(
    "make",
    [
        lambda n: reader_of(n),
        lambda n: reader_of((1, 1.0)[n]),
        lambda n: reader_of(np.arange(5_000) + n * (np.arange(5_000) == 2_500)),
        lambda n: types.none(StructType(struct_with(*("ab", "ba")[n]))),
        lambda n: reader_of(struct_finder(struct_with(*("ab", "ba")[n]))),
    ],
    ids=["number", "type", "array", "signature", "struct by address"],
)
def test_a_digest_follows_the_values_and_layouts_that_are_compiled_in(make):
    assert digest_of(make(0)) == digest_of(make(0)) != digest_of(make(1))


def test_a_value_that_is_not_understood_has_no_digest():
    with pytest.raises(UnknownValue):
        digest_of(reader_of(object()))


def test_all_that_is_built_in_can_be_cached():
    entries = [v for m in (lockstep, loop, watching) for v in vars(m).values() if type(v) is Entry]
    functions = {entry._function for entry in entries}
    functions |= {p.function for role in catalogue().policies.values() for p in role.values()}
    assert len(set(map(digest_of, functions))) == len(functions) > 10


def test_only_the_files_that_were_used_last_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("NWSIM_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "FILES_KEPT", 2)
    assert [Entry(reader_of(n), types.int64())() for n in range(3)] == [0, 1, 2]
    assert len(list(tmp_path.rglob("*.*"))) == 2
    assert Entry(reader_of(2), types.int64()).load().stats.cache_hits


def test_a_thread_hears_only_its_own_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NWSIM_CACHE_DIR", str(tmp_path))
    together = threading.Barrier(2, timeout=60)

    def compiles_heard(numbers):
        heard = []
        with cache.on_compile(lambda: heard.append(1)):
            together.wait()
            for number in numbers:
                Entry(reader_of(number), types.int64()).load()
            together.wait()
        return len(heard)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(compiles_heard, [[1], [2, 3, 3]])) == [1, 2]


def is_loaded(number):
    entry = Entry(reader_of(number), types.int64())
    assert entry() == number
    return bool(entry.load().stats.cache_hits)


def test_a_damaged_cache_is_built_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NWSIM_CACHE_DIR", str(tmp_path))
    assert not is_loaded(21)
    (path,) = tmp_path.rglob("*.nbc")
    path.write_bytes(path.read_bytes()[:50])
    assert [is_loaded(21), is_loaded(21)] == [False, True]


def test_an_unwritable_cache_means_no_cache_anywhere(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NWSIM_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert [is_loaded(21), is_loaded(21)] == [False, False]
