"""The built-in policies and teams by name."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from nwsim.ai.policy import Policy, PolicyFunction
from nwsim.engine.state import ROLES

DEFAULT_TEAM = "skilled"


class NamedTeam(NamedTuple):
    members: str  # as movement/crossroads/sharing
    summary: str
    rung: int


@dataclass
class Catalogue:
    policies: dict[str, dict[str, Policy]] = field(default_factory=lambda: {r: {} for r in ROLES})
    teams: dict[str, NamedTeam] = field(default_factory=dict)


_registered = Catalogue()


def builtin(
    name: str, *roles: str, games: int = 500_000, needs_compiling: bool = False
) -> Callable[[PolicyFunction], PolicyFunction]:
    """`games` is a few seconds' worth."""

    def register(function: PolicyFunction) -> PolicyFunction:
        for role in roles:
            _registered.policies[role][name] = Policy(
                name, function, games, needs_compiling=needs_compiling
            )
        return function

    return register


def team(name: str, members: str, summary: str, rung: int) -> None:
    """`rung` is its place on the ladder of skill, from 0."""
    _registered.teams[name] = NamedTeam(members, summary, rung)
    ladder = sorted(_registered.teams.items(), key=lambda item: (item[1].rung, item[0]))
    _registered.teams = dict(ladder)


@cache
def catalogue() -> Catalogue:
    package = importlib.import_module("nwsim.ai.builtin")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    return _registered
