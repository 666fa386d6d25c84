"""A module for each question, or a package if it is large.

It has the name of its command, and its analysis as `ANALYSIS`. Its options are in `requests.py`.
"""

import pkgutil
from importlib import import_module
from typing import Any

from nwsim.errors import InputError, quote
from nwsim.language import tr


def analysis_named(name: str) -> Any:
    """The name may come from a stored study, so only a module of this package is imported."""
    is_ours = any(module.name == name for module in pkgutil.iter_modules(__path__))
    if is_ours and hasattr(module := import_module(f"{__name__}.{name}"), "ANALYSIS"):
        return module.ANALYSIS
    raise InputError(
        tr("this nwsim has no analysis {name}. A later one may have it.", name=quote(name))
    )
