"""Runs a plain-Python policy from inside the compiled game loop."""

import ctypes
import operator
from collections.abc import Callable

from nwsim.ai.policy import Policy
from nwsim.engine.seats import Memory
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.errors import quote
from nwsim.jit import read_only
from nwsim.jit.pointers import PythonCallback
from nwsim.jit.structs import WORD_BYTES, address_of

NO_ACTION = 0  # illegal, so it stops the loop


class PlainAdapter:
    def __init__(self, policy: Policy, box: Tables, memory_at: Callable[[int], Memory]) -> None:
        self._function, self._box, self._memory_at = policy.function, box, memory_at
        self._copy = Game()  # whatever the policy does to it, the real game is safe
        self._view = read_only(self._copy)
        self.error: BaseException | None = None
        self.callback = PythonCallback(self._answer)

    def _answer(self, game_address: int, memory_address: int) -> int:
        try:
            ctypes.memmove(address_of(self._copy), game_address, Game.WORDS * WORD_BYTES)
            memory = self._memory_at(memory_address)
            if not memory._has_notes:  # the loop clears this flag at the start of a game
                memory._has_notes = True
                vars(memory)["notes"] = {}
            return as_action(self._function(self._view, self._box, memory))
        except BaseException as error:  # it cannot cross the compiled loop
            self.error = error
            return NO_ACTION


def as_action(answer: int) -> int:
    try:
        action = operator.index(answer)
    except TypeError:
        action = None
    if action is None or abs(action) >= 2**63:
        hint = "; end with `return DEFER`" if answer is None else ""
        raise TypeError(f"it returned {quote(answer)}, which is not an action{hint}")
    return action
