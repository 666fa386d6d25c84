"""What the commands print."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, redirect_stdout
from typing import TYPE_CHECKING

from rich.console import Console

from nwsim.views.terminal import literal, print_sheet

if TYPE_CHECKING:
    from nwsim.runs.results import Results

EXIT_FAILED, EXIT_BAD_INPUT = 1, 2


def prints_aside() -> AbstractContextManager[object]:
    """What a plug-in prints goes to standard error, so that it cannot spoil the output."""
    return redirect_stdout(sys.stderr)


def show(play: Callable[[], "Results"], as_json: bool) -> None:
    with prints_aside():
        results = play()
    if as_json:
        print_json(results.as_json())
    else:
        print_sheet(results._sheet())


def print_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_error(message: str) -> None:
    Console(stderr=True).print(literal("Error: ", "bold red") + literal(message), soft_wrap=True)
