"""Seating a team: its code compiled, and its memories laid out for the game loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache
from typing import Any

import numpy as np

from nwsim.ai.policy import Policy, PolicyFunction, Team
from nwsim.engine.actions import describe
from nwsim.engine.driver import Driver, role_for
from nwsim.engine.jit import Entry
from nwsim.engine.jit.entries import code_address
from nwsim.engine.jit.structs import address_of
from nwsim.engine.legality import MOST_ACTIONS
from nwsim.engine.seats import Memory, policy_signature
from nwsim.engine.state import QUESTIONS, ROLES, Game
from nwsim.errors import PolicyError


@cache
def _entry_of(function: PolicyFunction, memory: Any) -> Entry:
    return Entry(function, policy_signature(memory))


def entry_of(policy: Policy) -> Entry:
    return _entry_of(policy.function, policy.memory)


class Seating:
    """Owns what `driver` points to. Each thread needs its own."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.driver = Driver()
        self.driver.has_luck = True
        self.memories: list[tuple[Memory, Memory]] = []
        for seat, policy in enumerate(team.policies):
            fresh = policy.memory()
            fresh._listed = np.zeros(MOST_ACTIONS, np.int64)
            for name, value in policy.parameters:
                setattr(fresh, name, value)
            memory = copy(fresh)
            self.memories.append((fresh, memory))
            self.driver.forgone |= policy.forgone
            self.driver.code[seat] = code_address(entry_of(policy).load())
            self.driver.memory[seat] = address_of(memory)
            self.driver.fresh_memory[seat] = address_of(fresh)
            self.driver.memory_words[seat] = memory.WORDS

    @contextmanager
    def blame(self, game: Game, which_game: Callable[[], str]) -> Iterator[None]:
        """Turns a policy's exception or illegal action inside the block into a PolicyError."""
        try:
            yield
        except Exception as error:
            fault = f"raised {type(error).__name__}: {error}"
            raise PolicyError(self._accusation(game, which_game(), fault)) from error
        if self.driver.illegal:
            fault = f"chose {describe(self.driver.move)}, which is not legal"
            raise PolicyError(self._accusation(game, which_game(), fault))

    def _accusation(self, game: Game, which_game: str, fault: str) -> str:
        role = role_for(game.phase)
        return (
            f"the {ROLES[role]} policy {self.team.policies[role].name!r} {fault} "
            f"({which_game}, turn {game.turns}, question {QUESTIONS[game.phase].upper()})."
        )
