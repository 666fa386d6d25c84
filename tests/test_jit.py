"""The extensions of Numba: compiled code and plain Python must agree."""

import subprocess
import sys
from copy import copy, deepcopy

import numpy as np
import pytest
from numba import njit, types
from numba.core.errors import NumbaError
from scene import Scene

from nwsim.engine.luck import below, game_key, scramble, stream_of
from nwsim.jit import (
    Entry,
    bit,
    count_bits,
    each,
    has,
    lowest_bit,
    rare_kernel,
    read_only,
    words_of,
)
from nwsim.jit.vectors import LANES, least_among


@pytest.mark.parametrize("duplicate", [copy, deepcopy])
def test_a_copy_shares_no_memory_with_its_original(duplicate):
    game = copy(Scene().give(0, "book").begin().game)
    twin = duplicate(game)
    twin.turns, twin.lives[0], twin.hands[0, :] = 5, 0, 0
    assert not np.shares_memory(words_of(twin), words_of(game))
    assert (game.turns, game.lives[0], game.hands.sum()) == (1, 3, 1)


def test_an_absent_hero_has_no_row():
    game = Scene(heroes=("keelin", "wilko")).deal().game
    assert game.lives.min() == njit(lambda game: game.lives.min())(game) == 3


def assign_field(game):
    game.turns = 1


def assign_item(game):
    game.lives[0] = 9


def assign_slice(game):
    game.hands[0][:] = 9


def add_in_place(game):
    lives = game.lives
    lives += 1


def sort_in_place(game):
    game.pile.sort()


def sort_a_slice(game):
    game.pile[1:].sort()


def fill(game):
    game.hands[0].fill(9)


def as_output(game):
    np.add(game.lives, 1, game.lives)


WRITES = [assign_field, assign_item, assign_slice, add_in_place, sort_in_place, sort_a_slice, fill]


@pytest.mark.parametrize("write", [*WRITES, as_output])
def test_a_read_only_struct_cannot_be_written(write):
    game = copy(Scene().deal().game)
    before = words_of(game).copy()
    with pytest.raises((TypeError, ValueError), match="read-only"):
        write(read_only(game))
    with pytest.raises((NumbaError, AttributeError)):  # the second is how Numba refuses +=
        njit(write)(read_only(game))
    assert (words_of(game) == before).all()


def test_sets_and_random_numbers_are_the_same_compiled_and_plain():
    def figures(number):
        members, total = number & 2**62 - 1 | bit(40), 0
        for member in each(members):
            total += member * has(members, member)
        key = game_key(number, 3)
        return total, count_bits(members), lowest_bit(members), below(stream_of(key, 2), 250)

    compiled = njit(figures)
    for number in np.random.default_rng(1).integers(-(2**63), 2**63, 200).tolist():
        assert compiled(number) == figures(number)


def test_the_generator_is_splitmix64():
    assert scramble(0x9E3779B97F4A7C15) % 2**64 == 0xE220A8397B1DCDAF


def test_the_vector_minimum_ignores_what_the_set_leaves_out():
    rng, compiled = np.random.default_rng(1), njit(lambda *args: least_among(*args))
    for size in range(LANES + 1):
        row, members = rng.integers(0, 400, LANES, np.int16), int(rng.integers(2**size))
        assert compiled(row, members, 999) == least_among(row, members, 999)


CALLS_A_SHARED_KERNEL = """
from numba import njit, types
from nwsim.jit.shared import shared_kernel

@shared_kernel(types.int64(types.int64))
def double(number: int) -> int:
    return 2 * number

print(njit(lambda number: double(number) + 1)(20))
"""


@pytest.mark.slow
def test_code_that_numba_compiles_on_the_main_thread_can_be_first_to_call_a_shared_kernel(tmp_path):
    """In a process of its own, because a failure is a deadlock."""
    (script := tmp_path / "caller.py").write_text(CALLS_A_SHARED_KERNEL)
    assert subprocess.check_output([sys.executable, script], text=True, timeout=120) == "41\n"


@rare_kernel
def ways_up(unused: int, stairs: int) -> int:
    return 1 if stairs < 2 else ways_up(0, stairs - 1) + ways_up(0, stairs - 2)


def test_a_users_compiled_function_can_call_a_kernel_that_an_entry_holds_too(tmp_path, monkeypatch):
    def climb(stairs):
        return ways_up(0, stairs)

    monkeypatch.setenv("NWSIM_CACHE_DIR", str(tmp_path))
    assert Entry(climb, types.int64(types.int64))(10) == 89
    assert njit(climb)(10) == 89
