"""A box's values, written as they would stand in a file."""

import json
import textwrap
from typing import Any

from nwsim.box.spelling import DUTCH

WIDTH = 72


def toml_value(value: Any, language: str = "en") -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(toml_value(item, language) for item in value)}]"
    return json.dumps(
        word(value, language) if isinstance(value, str) else value, ensure_ascii=False
    )


def word(english: str, language: str) -> str:
    return DUTCH.get(english, english) if language == "nl" else english


def item_lines(value: Any, language: str = "en") -> list[str]:
    """A list of lists has an item on each line, and a long list is folded. Others have none."""
    if not isinstance(value, tuple):
        return []
    items = [f"{toml_value(item, language)}," for item in value]
    if any(isinstance(item, tuple) for item in value):
        return items
    text = " ".join(items)
    return textwrap.wrap(text, WIDTH, break_on_hyphens=False) if len(text) > WIDTH else []
