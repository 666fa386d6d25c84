"""The disk cache, tried on a copy of the package with a kernel that compiles in a moment."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import nwsim

pytestmark = pytest.mark.slow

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


def test_a_cached_kernel_does_not_outlive_what_it_calls_or_reads(ask, tmp_path):
    engine = tmp_path / "nwsim/engine"
    assert [ask(), ask()] == [COMPILED, LOADED]
    assert ask(NUMBA_BOUNDSCHECK=1) == COMPILED
    edit(engine / "luck.py", "0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17")
    assert ask() == ["23", "0"]
    edit(engine / "state.py", "MAX_TURNS = 10_000", "MAX_TURNS = 10_100")
    assert ask() == ["123", "0"]
    edit(engine / "probe.py", "-> int", "-> float")
    assert ask() == ["124", "0"]
    edit(engine / "probe.py", "number / 2", "number * 2")
    assert ask() == ["127", "0"]
    edit(tmp_path / "nwsim/jit/kernels.py", 'error_model = "numpy"', 'error_model = "python"')
    assert ask() == ["127", "0"]


def test_the_cache_survives_an_edit_to_what_is_not_compiled(ask, tmp_path):
    ask()
    edit(tmp_path / "nwsim/box/files.py", "not plain text", "no text")
    for name in ("probe", "luck", "state"):
        path = tmp_path / f"nwsim/engine/{name}.py"
        text = path.read_text(encoding="utf-8")
        path.write_text(f'"""Words."""\n# More.\n{text}\nMESSAGE = "new"\n', encoding="utf-8")
    assert ask() == LOADED


def test_a_damaged_cache_is_built_again(ask, tmp_path):
    ask()
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:50])
    assert [ask(), ask()] == [COMPILED, LOADED]


def test_an_unwritable_cache_means_no_cache_anywhere(ask, tmp_path):
    (tmp_path / "file").touch()
    assert ask(cache="file/cache") == COMPILED
    assert not list(tmp_path.rglob("*.nb?"))


@pytest.mark.skipif(sys.platform != "linux", reason="sets permissions in Linux's way")
def test_a_read_only_install_and_cache_folder_work_and_stay_as_they_are(ask, tmp_path):
    ask()
    paths = sorted(tmp_path.rglob("*"))
    for path in paths:
        path.chmod(0o555)
    assert ask(first=AS_A_USER) == LOADED
    assert ask("nwsim/new", first=AS_A_USER) == COMPILED
    assert sorted(tmp_path.rglob("*")) == paths


def test_two_first_runs_at_once_compile_once(ask):
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda _: ask(first=TOGETHER), range(2))
    assert sorted(answers) == [COMPILED, LOADED]


def test_a_process_that_dies_with_the_lock_holds_nobody_up(ask):
    assert ask(first=KILLED) == []
    assert ask(first=PATIENT) == COMPILED


@pytest.mark.skipif(sys.platform == "win32", reason="takes away the locks of Unix")
@pytest.mark.parametrize("error", ["ENOSYS", "ENOLCK"])
def test_a_drive_without_locks_still_caches(ask, error):
    first = NO_LOCKS.format(error) + PATIENT
    assert [ask(first=first), ask(first=first)] == [COMPILED, LOADED]
