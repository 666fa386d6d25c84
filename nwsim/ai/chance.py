"""A policy's own random numbers: seeded by the game, and apart from its dice and cards."""

from nwsim.engine.luck import below, leap
from nwsim.engine.seats import Memory
from nwsim.jit import Ints, count_bits, kernel, lowest_bit

FRACTION_STEPS = 1 << 31


@kernel
def random_below(memory: Memory, count: int) -> int:
    """A whole number from 0 to `count` - 1."""
    memory._stream = leap(memory._stream, 1)
    return below(memory._stream, count)


@kernel
def random_fraction(memory: Memory) -> float:
    """A number from 0 up to 1."""
    return random_below(memory, FRACTION_STEPS) / FRACTION_STEPS


@kernel
def random_member(memory: Memory, members: int) -> int:
    """One member of a set that is not empty."""
    if members & (members - 1):
        for _ in range(random_below(memory, count_bits(members))):
            members &= members - 1
    return lowest_bit(members)


@kernel
def random_choice(memory: Memory, items: Ints) -> int:
    """One item of an array that is not empty."""
    return items[random_below(memory, len(items))]
