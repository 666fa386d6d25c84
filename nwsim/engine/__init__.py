"""The rules, as a state machine that Numba compiles and that plain Python can run too."""

from collections.abc import Mapping
from typing import Any

from nwsim.box.contents import Box

# Rises whenever a box that could be played before now gives other games.
RULES_VERSION = 2


def rules_version(box: Box | Mapping[str, Any]) -> int:
    """The first version that played this box as it is played now. Stored games go by this."""
    return 1 if box["readings.rescue_self"] else 2
