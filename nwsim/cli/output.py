"""What the commands print."""

import json
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, redirect_stdout
from typing import TextIO

from rich.console import Console

from nwsim.language import tr
from nwsim.views.sheet import literal


def prints_aside() -> AbstractContextManager[object]:
    """What a plug-in prints goes to standard error, so that it cannot spoil the output."""
    return redirect_stdout(sys.stderr)


def print_json(document: Mapping[str, object], file: TextIO | None = None) -> None:
    json.dump(document, file or sys.stdout, indent=2, allow_nan=False)
    print(file=file)


def print_notice(text: str) -> None:
    Console(stderr=True).print(literal(text), soft_wrap=True)


def print_error(message: str) -> None:
    Console(stderr=True).print(
        literal(tr("Error: "), "bold red") + literal(message), soft_wrap=True
    )
