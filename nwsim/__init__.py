"""Simulate the board game Nachtwacht – Monsterstrijd and analyse its balance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nwsim.ai.teams import team
    from nwsim.api import (
        balance,
        compare,
        estimate_experiment,
        experiment,
        open_box,
        replay,
        report,
        sensitivity,
        simulate,
        sweep,
        tune,
    )
    from nwsim.errors import InputError, PolicyError
    from nwsim.games.vector import VectorGames
    from nwsim.studies.results import Results
    from nwsim.studies.storage import load

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "PolicyError",
    "Results",
    "VectorGames",
    "balance",
    "compare",
    "estimate_experiment",
    "experiment",
    "load",
    "open_box",
    "replay",
    "report",
    "sensitivity",
    "simulate",
    "sweep",
    "team",
    "tune",
]

# Loaded at first use, so that `nwsim --help` need not wait for Numba. The rest live in `api`.
_HOMES = {
    "InputError": "errors",
    "PolicyError": "errors",
    "Results": "studies.results",
    "VectorGames": "games.vector",
    "load": "studies.storage",
    "team": "ai.teams",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'nwsim' has no attribute {name!r}")
    return getattr(import_module(f"nwsim.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
