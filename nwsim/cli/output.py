"""What the commands print."""

import json
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, redirect_stdout

from rich.console import Console

from nwsim.views.terminal import literal

EXIT_FAILED, EXIT_BAD_INPUT = 1, 2


def prints_aside() -> AbstractContextManager[object]:
    """What a plug-in prints goes to standard error, so that it cannot spoil the output."""
    return redirect_stdout(sys.stderr)


def print_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_notice(text: str) -> None:
    Console(stderr=True).print(literal(text), soft_wrap=True)


def print_error(message: str) -> None:
    Console(stderr=True).print(literal("Error: ", "bold red") + literal(message), soft_wrap=True)
