"""A policy, and a team of three."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from nwsim.ai.plugins.files import PluginFile
from nwsim.box.components import HEROES
from nwsim.engine import actions, state
from nwsim.engine.driver import TEAM_SEATS, Memory
from nwsim.jit import bit

if TYPE_CHECKING:
    from nwsim.ai.looking_ahead import BuiltIn

PolicyFunction = Callable[[Any, Any, Any], int]
Function = TypeVar("Function", bound=PolicyFunction)

PLAIN_GAMES, FEWEST_GAMES = 1_000, 20
_OPTIONS = {
    actions.JUMP: state.JUMPING,
    actions.WAIT: state.WAITING,
    actions.LAY: state.TURNING_TILES,
    actions.SEND: state.SENDING,
}
_OPTIONS_OF_ROLE = (
    bit(state.JUMPING) | bit(state.WAITING),
    bit(state.TURNING_TILES),
    bit(state.SENDING),
)


def forgoes(*kinds: int) -> Callable[[Function], Function]:
    """Declares that a policy never plays JUMP, WAIT, LAY or SEND, which spares it the questions."""
    if not set(kinds) <= set(_OPTIONS):
        raise ValueError("forgoes takes JUMP, WAIT, LAY and SEND")

    def mark(function: Function) -> Function:
        vars(function)["forgone"] = sum(bit(_OPTIONS[kind]) for kind in set(kinds))
        return function

    return mark


@dataclass(frozen=True)
class Policy:
    """One function that answers a role's questions."""

    name: str
    function: PolicyFunction
    games: int  # a few seconds' worth, with the default parameters
    parameters: tuple[tuple[str, float], ...] = ()  # those that differ from the defaults
    learned: bytes = field(default=b"", repr=False)  # weights in place of those that it ships with
    needs_compiling: bool = False  # a built-in that cannot run as plain Python
    is_plugin: bool = False
    file: PluginFile | None = None
    attribute: str = ""  # its name in that file, or that of its team and its role: "agent.sharing"
    fingerprint: str = ""  # of all that a plug-in can reach
    asks: tuple["BuiltIn", ...] = ()  # the built-in teams among that
    why_plain: str = ""  # empty if it runs compiled

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]

    @property
    def memory(self) -> type[Memory]:
        """The class that the third argument is annotated with."""
        hint = (_third_hint if self.is_plugin else _builtin_hint)(self.function)
        if isinstance(hint, str):
            hint = getattr(self.function, "__globals__", {}).get(hint)
        return hint if isinstance(hint, type) and issubclass(hint, Memory) else Memory

    @property
    def defaults(self) -> dict[str, float]:
        """The parameters that it has."""
        return self.memory._parameters()

    @property
    def usual_games(self) -> int:
        return max(self.games // self.memory._slowdown(dict(self.parameters)), FEWEST_GAMES)

    def __getstate__(self) -> dict[str, Any]:
        # A file travels as its source, since what it defines at the top need not pickle.
        return {**vars(self), "function": None} if self.file else vars(self)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        if self.file:
            name, _, role = self.attribute.partition(".")
            found = self.file.run_once()[name]
            found = found.policies[state.ROLES.index(role)].function if role else found
            vars(self)["function"] = plain_function(found)


def _third_hint(function: Callable[..., Any]) -> Any:
    return list(inspect.signature(function).parameters.values())[2].annotation


_builtin_hint = cache(_third_hint)  # a search asks thousands of times


def plain_function(function: Any) -> Any:
    """The Python function, also if the user has put @njit on it."""
    return getattr(function, "py_func", function)


@dataclass(frozen=True)
class Team:
    """Made by `nwsim.team`, and taken wherever a policy is."""

    name: str
    policies: tuple[Policy, ...]  # by role
    base: tuple[Policy | None, ...] = (None,) * len(state.ROLES)  # whom a plug-in defers to
    argument: str = ""  # what gives it after --policy, if anything does
    seats: tuple[tuple[str, "Team"], ...] = ()  # the heroes who have a team of their own

    def __repr__(self) -> str:
        return f"<Team {self.name!r}: {'/'.join(policy.name for policy in self.policies)}>"

    def of(self, hero: str) -> "Team":
        """The policies that are asked in a hero's turns, without a name."""
        team = dict(self.seats).get(hero, self)
        return Team("", team.policies, team.base)

    @property
    def members(self) -> list["Team"]:
        """The different teams that heroes have."""
        heroes = (*HEROES, *dict(self.seats), "")  # the last is any hero without a seat
        return list(dict.fromkeys(map(self.of, heroes))) if self.seats else [self]

    def seated(self) -> Iterator[tuple[int, Policy]]:
        """Every policy, with its seat in the driver."""
        for number, team in enumerate(self.members):
            seats = enumerate((*team.policies, *team.base), number * TEAM_SEATS)
            yield from ((seat, policy) for seat, policy in seats if policy)

    def with_each(self, change: Callable[[Policy], Policy]) -> "Team":
        return replace(
            self,
            policies=tuple(map(change, self.policies)),
            base=tuple(policy and change(policy) for policy in self.base),
            seats=tuple((hero, team.with_each(change)) for hero, team in self.seats),
        )

    def forgone_by(self, role: int) -> int:
        return getattr(self.policies[role].function, "forgone", 0) & _OPTIONS_OF_ROLE[role]

    @property
    def learned(self) -> bytes:
        return max(policy.learned for _, policy in self.seated())

    @property
    def is_compiled(self) -> bool:
        return not any(policy.why_plain for team in self.members for policy in team.policies)

    @property
    def default_games(self) -> int:
        if self.is_compiled:
            return min(policy.usual_games for _, policy in self.seated())
        return min(PLAIN_GAMES, *(each.games for team in self.members for each in team.policies))
