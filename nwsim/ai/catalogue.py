"""The built-in policies and teams by name."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from nwsim.ai.policy import Policy, PolicyFunction, memory_of
from nwsim.engine.state import ROLES

DEFAULT_TEAM = "skilled"


class NamedTeam(NamedTuple):
    members: str  # as movement/crossroads/sharing
    summary: str


@dataclass
class Catalogue:
    policies: dict[str, dict[str, Policy]] = field(default_factory=lambda: {r: {} for r in ROLES})
    teams: dict[str, NamedTeam] = field(default_factory=dict)


_registered = Catalogue()


def builtin(
    name: str, *roles: str, games: int = 500_000, forgone: int = 0
) -> Callable[[PolicyFunction], PolicyFunction]:
    def register(function: PolicyFunction) -> PolicyFunction:
        for role in roles:
            _registered.policies[role][name] = Policy(
                name, function, memory_of(function), games, forgone
            )
        return function

    return register


def team(name: str, members: str, summary: str) -> None:
    _registered.teams[name] = NamedTeam(members, summary)


@cache
def catalogue() -> Catalogue:
    package = importlib.import_module("nwsim.ai.builtin")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    return _registered
