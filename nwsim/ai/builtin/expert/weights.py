"""The network's weights as bytes: little-endian single-precision numbers, and nothing else."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from nwsim.ai.builtin.expert.layers import WEIGHTS
from nwsim.jit import Floats
from nwsim.jit.structs import aligned_zeros

SHIPPED = Path(__file__).with_name("weights.npy")
STORED_TYPE = np.dtype("<f4")


@lru_cache(maxsize=8)
def weights_from(learned: bytes) -> Floats:
    """With no bytes, those that ship in the package."""
    weights = aligned_zeros(WEIGHTS)
    weights[:] = np.frombuffer(learned, STORED_TYPE) if learned else np.load(SHIPPED)
    return weights


def as_bytes(weights: Floats) -> bytes:
    return weights.astype(STORED_TYPE).tobytes()
