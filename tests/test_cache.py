"""The disk cache, tried on a copy of the package with a kernel that compiles in a moment."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import nwsim

PROBE = """
from numba import types
from nwsim.jit import Entry
from nwsim.engine.luck import leap

def caller():
    return leap(0, 1) & 255

entry = Entry(caller, types.int64())
"""
ASK = "from nwsim.engine.probe import entry; print(entry(), len(entry.load().stats.cache_hits))"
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


def test_a_cached_kernel_does_not_outlive_the_source_of_what_it_calls(ask, tmp_path):
    assert [ask(), ask()] == [COMPILED, LOADED]
    assert ask(NUMBA_BOUNDSCHECK=1) == COMPILED
    callee = tmp_path / "nwsim/engine/luck.py"
    callee.write_text(callee.read_text().replace("0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17"))
    assert ask() == ["23", "0"]


def test_a_damaged_cache_is_built_again(ask, tmp_path):
    ask()
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:50])
    assert [ask(), ask()] == [COMPILED, LOADED]


def test_an_unwritable_cache_means_no_cache_anywhere(ask, tmp_path):
    (tmp_path / "file").touch()
    assert ask(cache="file/cache") == COMPILED
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.skipif(sys.platform != "linux", reason="sets permissions in Linux's way")
def test_a_read_only_install_and_cache_folder_work_and_stay_as_they_are(ask, tmp_path):
    ask()
    paths = sorted(tmp_path.rglob("*"))
    for path in paths:
        path.chmod(0o555)
    assert ask(first=AS_A_USER) == COMPILED
    assert ask("nwsim/new", first=AS_A_USER) == COMPILED
    assert sorted(tmp_path.rglob("*")) == paths


def test_two_first_runs_at_once_leave_a_sound_cache(ask):
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: ask(first=TOGETHER)[0], range(2)))
    assert answers == [COMPILED[0]] * 2
    assert ask() == LOADED
