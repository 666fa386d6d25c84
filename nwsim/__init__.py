"""Simulate the board game Nachtwacht – Monsterstrijd and analyse its balance."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nwsim.ai.teams import team
    from nwsim.analyses.advise import AdviseRequest
    from nwsim.analyses.balance import BalanceRequest
    from nwsim.analyses.compare import CompareRequest
    from nwsim.analyses.diagnose import DiagnoseRequest
    from nwsim.analyses.experiment import ExperimentRequest
    from nwsim.analyses.fit import FitRequest
    from nwsim.analyses.levels import LevelsRequest
    from nwsim.analyses.review import ReviewRequest
    from nwsim.analyses.run import RunRequest
    from nwsim.analyses.sensitivity import SensitivityRequest
    from nwsim.analyses.sweep import SweepRequest
    from nwsim.analyses.tune import TuneRequest
    from nwsim.api.positions import Position
    from nwsim.api.replays import open_box, open_game, replay
    from nwsim.api.report import report
    from nwsim.api.results import Results
    from nwsim.api.studies import estimate_experiment, function_for, load
    from nwsim.api.traces import trace
    from nwsim.errors import InputError, PolicyError
    from nwsim.games.vector import VectorGames

    # Every registered analysis has its function. These lines only tell a type checker of them.
    simulate, compare = function_for(RunRequest), function_for(CompareRequest)
    sweep, balance = function_for(SweepRequest), function_for(BalanceRequest)
    sensitivity, tune = function_for(SensitivityRequest), function_for(TuneRequest)
    advise, review = function_for(AdviseRequest), function_for(ReviewRequest)
    experiment, fit = function_for(ExperimentRequest), function_for(FitRequest)
    diagnose, levels = function_for(DiagnoseRequest), function_for(LevelsRequest)

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "PolicyError",
    "Position",
    "Results",
    "VectorGames",
    "advise",
    "balance",
    "compare",
    "diagnose",
    "estimate_experiment",
    "experiment",
    "fit",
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
        for request in import_module("nwsim.analyses").requests():
            if name == request.FUNCTION:
                return import_module("nwsim.api.studies").function_for(request)
    raise AttributeError(f"module 'nwsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
