"""Reading TOML, from a file or from the command line."""

import tomllib
from pathlib import Path
from typing import Any

from nwsim.errors import InputError, suggestion

MAX_FILE_BYTES = 1_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        beside = [str(other) for other in path.parent.glob(f"*{path.suffix}") if other.is_file()]
        raise InputError(f"{path}: no such file.{suggestion(path, beside)}") from None
    except OSError as error:
        reason = "it is a folder" if path.is_dir() else error.strerror
        raise InputError(f"{path}: cannot be read: {reason}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: the file is over 1 MB, far more than any box needs.")
    return content


def read_toml(path: Path) -> dict[str, Any]:
    content = read_bytes(path)
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from None


def parse_value(text: str) -> object:
    """A TOML value. Anything else stays text, since shells eat the quotes around a word."""
    try:
        document = tomllib.loads(f"value = {text}")
    except (ValueError, RecursionError):
        return text
    return document["value"] if len(document) == 1 else text
