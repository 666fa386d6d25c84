"""What the commands print."""

import json
from collections.abc import Mapping

from rich.console import Console

from nwsim.views.terminal import literal


def print_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_error(message: str) -> None:
    Console(stderr=True).print(literal("Error: ", "bold red") + literal(message), soft_wrap=True)
