"""What the name of a cached function depends on, and who hears that it is compiled."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import types

from nwsim.ai.catalogue import catalogue
from nwsim.engine import lockstep, loop, watching
from nwsim.jit import Entry, Struct, StructType, cache
from nwsim.jit.digests import UnknownValue, digest_of
from nwsim.jit.pointers import struct_finder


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
