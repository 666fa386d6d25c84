"""What the game loop asks of a policy: `policy(game, box, memory)` returns an action."""

from typing import Annotated, ClassVar

from numba import types

from nwsim.engine.state import MAX_HEROES, ROLES, Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Ints, Linked, Struct, StructType

ROLE_COUNT = len(ROLES)
TEAM_SEATS = 2 * ROLE_COUNT  # each role, and then whoever it defers to
SEATS = (MAX_HEROES + 1) * TEAM_SEATS  # a team for each of so many heroes, and one for the others


class Memory(Struct):
    """A policy's own. Every field is back at its default when a game starts.

    A subclass adds fields. A number with a default is a parameter, which a user can set.
    """

    RANGES: ClassVar[dict[str, tuple[float, float]]] = {}  # for parameters that have bounds
    NAMED_VALUES: ClassVar[dict[str, dict[str, float]]] = {}  # words that a parameter also takes

    _stream: int
    _has_notes: int  # see ai.seating
    _listed: Annotated[Ints, Linked(1)]  # room for the legal actions
    _spares: int  # the address of the spare games: see ai.looking_ahead
    _advisers: Annotated[Ints, Linked(1)]  # the addresses of the built-ins that it asks

    @classmethod
    def _parameters(cls) -> dict[str, float]:
        fields = cls.DEFAULTS.items()
        return {k: v for k, v in fields if not k.startswith("_") and not isinstance(v, list)}

    @staticmethod
    def _slowdown(parameters: dict[str, float]) -> int:
        """About how many times longer a game takes with these than with the defaults."""
        return 1

    def _prepare(self, box: Tables, learned: bytes) -> None:
        """Links in what outlasts a game. `learned` is `Policy.learned`."""


STREAM_WORD = Memory.FIELDS["_stream"].offset


def policy_signature(memory: type[Memory]) -> object:
    return types.int64(StructType(Game, writable=False), TABLES, StructType(memory))
