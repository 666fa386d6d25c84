"""Simulate the board game Nachtwacht – Monsterstrijd and analyse its balance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nwsim.ai.teams import team
    from nwsim.analysis.comparison import Comparison
    from nwsim.api import compare, simulate
    from nwsim.api_replay import open_box, replay
    from nwsim.errors import InputError, PolicyError
    from nwsim.runs.results import Results
    from nwsim.runs.vector import VectorGames

__version__ = "0.1.0"
__all__ = [
    "Comparison",
    "InputError",
    "PolicyError",
    "Results",
    "VectorGames",
    "compare",
    "open_box",
    "replay",
    "simulate",
    "team",
]

# Loaded at first use, so that `nwsim --help` need not wait for Numba.
_HOMES = {
    "Comparison": "analysis.comparison",
    "InputError": "errors",
    "PolicyError": "errors",
    "Results": "runs.results",
    "VectorGames": "runs.vector",
    "compare": "api",
    "open_box": "api_replay",
    "replay": "api_replay",
    "simulate": "api",
    "team": "ai.teams",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nwsim' has no attribute {name!r}")
    return getattr(import_module(f"nwsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
