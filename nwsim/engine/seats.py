"""What the game loop asks of a policy: `policy(game, box, memory)` returns an action."""

from typing import Annotated

from numba import types

from nwsim.engine.jit import Ints, Linked, Struct, StructType
from nwsim.engine.state import ROLES, Game
from nwsim.engine.tables import TABLES

SEATS = len(ROLES)


class Memory(Struct):
    """A policy's own. Every field is back at its default when a game starts."""

    _stream: int
    _listed: Annotated[Ints, Linked(1)]  # room for the legal actions


def policy_signature(memory: type[Memory]) -> object:
    return types.int64(StructType(Game, writable=False), TABLES, StructType(memory))
