"""The Python twins of the commands."""

from nwsim.api.replays import open_box, replay
from nwsim.api.studies import (
    balance,
    compare,
    estimate_experiment,
    experiment,
    report,
    sensitivity,
    simulate,
    sweep,
)
from nwsim.api.tuning import tune

__all__ = [
    "balance",
    "compare",
    "estimate_experiment",
    "experiment",
    "open_box",
    "replay",
    "report",
    "sensitivity",
    "simulate",
    "sweep",
    "tune",
]
