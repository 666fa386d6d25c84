"""Seating a team: its code compiled, and its memories laid out for the game loop."""

from copy import copy
from functools import cache

import numpy as np

from nwsim.ai.policy import Policy, Team
from nwsim.engine.driver import Driver
from nwsim.engine.jit import Entry
from nwsim.engine.jit.kernels import code_address
from nwsim.engine.jit.structs import address_of
from nwsim.engine.legality import MOST_ACTIONS
from nwsim.engine.seats import Memory, policy_signature


@cache
def entry_of(policy: Policy) -> Entry:
    return Entry(policy.function, policy_signature(policy.memory))


class Seating:
    """Owns what `driver` points to. Each thread needs its own."""

    def __init__(self, team: Team) -> None:
        self.driver = Driver()
        self.driver.has_luck = True
        self.memories: list[tuple[Memory, Memory]] = []
        for seat, policy in enumerate(team.policies):
            fresh = policy.memory()
            fresh._listed = np.zeros(MOST_ACTIONS, np.int64)
            memory = copy(fresh)
            self.memories.append((fresh, memory))
            self.driver.forgone |= policy.forgone
            self.driver.code[seat] = code_address(entry_of(policy).load())
            self.driver.memory[seat] = address_of(memory)
            self.driver.fresh_memory[seat] = address_of(fresh)
            self.driver.memory_words[seat] = memory.WORDS
