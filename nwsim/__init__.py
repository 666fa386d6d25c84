"""Simulate the board game Nachtwacht – Monsterstrijd and analyse its balance."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

    from nwsim.ai.teams import agent, team
    from nwsim.api.positions import Position
    from nwsim.api.replays import open_box, open_game, replay
    from nwsim.api.report import report
    from nwsim.api.results import Results
    from nwsim.api.studies import estimate_experiment, load
    from nwsim.api.traces import trace
    from nwsim.errors import InputError, PolicyError
    from nwsim.games.vector import VectorGames

    # Every request has its function. These lines only tell a type checker of them.
    simulate: Callable[..., Results]
    compare: Callable[..., Results]
    sweep: Callable[..., Results]
    balance: Callable[..., Results]
    levels: Callable[..., Results]
    guide: Callable[..., Results]
    sensitivity: Callable[..., Results]
    tune: Callable[..., Results]
    experiment: Callable[..., Results]
    advise: Callable[..., Results]
    review: Callable[..., Results]
    fit: Callable[..., Results]
    diagnose: Callable[..., Results]

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "PolicyError",
    "Position",
    "Results",
    "VectorGames",
    "advise",
    "agent",
    "balance",
    "compare",
    "diagnose",
    "estimate_experiment",
    "experiment",
    "fit",
    "guide",
    "levels",
    "load",
    "open_box",
    "open_game",
    "replay",
    "report",
    "review",
    "sensitivity",
    "simulate",
    "sweep",
    "team",
    "trace",
    "tune",
]

# Loaded at first use, so that the command's help need not wait for Numba.
_HOMES = {
    "InputError": "errors",
    "PolicyError": "errors",
    "Position": "api.positions",
    "Results": "api.results",
    "VectorGames": "games.vector",
    "agent": "ai.teams",
    "estimate_experiment": "api.studies",
    "load": "api.studies",
    "open_box": "api.replays",
    "open_game": "api.replays",
    "replay": "api.replays",
    "report": "api.report",
    "team": "ai.teams",
    "trace": "api.traces",
}


@cache  # a function must be the same one each time, or it would not pickle
def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"nwsim.{_HOMES[name]}"), name)
    if not name.startswith("_") and not find_spec(f"nwsim.{name}"):
        for request in import_module("nwsim.analyses.requests").requests():
            if name == request.FUNCTION:
                return import_module("nwsim.api.studies").function_for(request)
    raise AttributeError(f"module 'nwsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
