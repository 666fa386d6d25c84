"""Everything that leans on Numba's extension interface. Nothing here knows the game."""

from nwsim.jit.bits import bit, count_bits, each, either, has, lowest_bit, rarely, signed, unsigned
from nwsim.jit.entries import Entry
from nwsim.jit.kernels import kernel, rare_kernel
from nwsim.jit.shared import shared_kernel
from nwsim.jit.struct_types import StructType
from nwsim.jit.structs import Floats, Inline, Ints, Linked, Struct, read_only, words_of

__all__ = [
    "Entry",
    "Floats",
    "Inline",
    "Ints",
    "Linked",
    "Struct",
    "StructType",
    "bit",
    "count_bits",
    "each",
    "either",
    "has",
    "kernel",
    "lowest_bit",
    "rare_kernel",
    "rarely",
    "read_only",
    "shared_kernel",
    "signed",
    "unsigned",
    "words_of",
]
