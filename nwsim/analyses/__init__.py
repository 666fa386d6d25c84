"""A folder for each question.

Its `__init__.py` has the request, as `REQUEST`, and loads no engine. Its `work.py` has the
analysis, as `ANALYSIS`, which names the class of its answer.
"""

from importlib import import_module
from typing import Any

from nwsim.errors import InputError, quote
from nwsim.language import tr
from nwsim.studies.requests import Request

# Registering a folder here gives it a command, a Python function, storage and a report.
FOLDERS = (
    "run",
    "compare",
    "sweep",
    "balance",
    "levels",
    "sensitivity",
    "assumed",
    "tune",
    "experiment",
    "advise",
    "review",
    "fit",
    "diagnose",
)


def requests() -> list[type[Request]]:
    """A folder has none if another's request leads to it."""
    folders = (import_module(f"{__name__}.{name}") for name in FOLDERS)
    return [folder.REQUEST for folder in folders if hasattr(folder, "REQUEST")]


def analysis_named(name: str) -> Any:
    if name not in FOLDERS:
        raise InputError(
            tr("this nwsim has no analysis {name}. A later one may have it.", name=quote(name))
        )
    return import_module(f"{__name__}.{name}.work").ANALYSIS
