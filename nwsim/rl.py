"""Gymnasium environments, for the `rl` extra: `gymnasium.make("nwsim.rl:Nachtwacht-v0")`."""

from nwsim.games.environments import NachtwachtEnv, NachtwachtVectorEnv

# isort: split
from gymnasium import register  # only now, since the import above explains a missing Gymnasium

__all__ = ["NachtwachtEnv", "NachtwachtVectorEnv"]

register(
    "Nachtwacht-v0",
    entry_point="nwsim.rl:NachtwachtEnv",
    vector_entry_point="nwsim.rl:NachtwachtVectorEnv",
)
