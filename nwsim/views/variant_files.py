"""Writing a proposal as a variant file."""

import json
from pathlib import Path

from nwsim.box.layers import FORMAT
from nwsim.errors import Option, writing
from nwsim.user_files import free_name, write_once
from nwsim.views.balance import proposal_text
from nwsim.views.labels import Record


def variant_text(document: Record, language: str = "en") -> str:
    best = document["candidates"][0]
    description = proposal_text(best, language)
    values = {"format": FORMAT, "description": description[0].upper() + description[1:] + "."}
    lines = [f"{_key(key)} = {_value(value)}" for key, value in (values | best["set"]).items()]
    return (
        f"# A variant from nwsim balance. Play it with {Option('variant')} and this file's name.\n"
        + "\n".join(lines)
        + "\n"
    )


def _key(key: str) -> str:
    return ".".join(
        part if part.isidentifier() and part.isascii() else _value(part)
        for part in key.split(".", 2)
    )


def _value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # for numbers, words and lists, JSON is TOML


def save_proposal(document: Record, path: Path, language: str = "en") -> Path:
    """Takes the next free name if another variant has this one, and returns the name."""
    text = variant_text(document, language)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    free = free_name(path, text)
    write_once(free, text)
    return free
