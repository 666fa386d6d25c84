"""A policy, and a team of three."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_type_hints

from nwsim.engine.seats import Memory

PolicyFunction = Callable[[Any, Any, Any], int]


@dataclass(frozen=True)
class Policy:
    """One function that answers a role's questions."""

    name: str
    function: PolicyFunction
    memory: type[Memory]
    default_games: int  # a few seconds' worth
    forgone: int = 0  # see Game.forgone
    parameters: tuple[tuple[str, float], ...] = ()  # those that differ from the defaults

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]


@dataclass(frozen=True)
class Team:
    name: str
    policies: tuple[Policy, ...]  # by role

    @property
    def default_games(self) -> int:
        return min(policy.default_games for policy in self.policies)


def memory_of(function: PolicyFunction) -> type[Memory]:
    return get_type_hints(function)["memory"]
