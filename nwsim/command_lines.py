"""The command that does what a Python call does. A POSIX shell and PowerShell read it alike."""

import json
import os
import re
import shlex
from collections.abc import Mapping
from typing import Any

from nwsim.errors import as_flag
from nwsim.quantities import listed

# PowerShell takes curly quotes for straight ones.
_SINGLE_QUOTE = "['‘’‚‛]"
_SPECIAL_IN_DOUBLE_QUOTES = r'["“”„$`!]|\\\\|\\$'
# It splits a word that starts with one dash, and respells the numbers in a list: 2.50 as 2.5.
_ITEM = r"([1-9]?\d|[^\W\d][\w%+=:./-]*)"
_BARE = rf"(--)?[\w%+=:./][\w%+=:./-]*|{_ITEM}(,{_ITEM})+"


def flags_for(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        if value is None or value is False:
            continue
        if value is True:
            words.append(as_flag(name))
        elif name == "seat" and isinstance(value, Mapping):
            words += [
                w for h, team in value.items() for w in (as_flag(name), f"{h}={_as_typed(team)}")
            ]
        elif name == "players" or (name == "heroes" and not all(map(names_a_party, listed(value)))):
            words += [as_flag(name), ",".join(map(str, listed(value)))]
        else:
            items = assignments(value, name) if isinstance(value, Mapping) else listed(value)
            for text in filter(None, map(_as_typed, items)):
                is_toml = name in ("set", "vary")
                words += [as_flag(name), with_single_quotes(text) if is_toml else text]
    return words


def names_a_party(heroes: object) -> bool:
    """As against one hero of a party that is given as a list."""
    return isinstance(heroes, str) and ("," in heroes or heroes.strip().lower() == "all")


def _as_typed(value: Any) -> str:
    """A team knows the argument that gave it, and a box its file."""
    return str(getattr(value, "argument", getattr(value, "file", value)))


def assignments(settings: Mapping[str, Any], option: str = "set", prefix: str = "") -> list[str]:
    texts = []
    for key, value in settings.items():
        if isinstance(value, Mapping):
            texts += assignments(value, option, f"{prefix}{key}.")
        elif isinstance(value, str):
            texts.append(f"{prefix}{key}{'' if value.startswith(('+=', '-=')) else '='}{value}")
        else:
            text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, default=_as_list)
            texts.append(f"{prefix}{key}={text[1:-1] if option == 'vary' else text}")
    return texts


def _as_list(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else list(value)


def shell_word(word: str) -> str:
    if re.fullmatch(_BARE, word):
        return word
    if not re.search(_SINGLE_QUOTE, word):
        return f"'{word}'"
    if not re.search(_SPECIAL_IN_DOUBLE_QUOTES, word):
        return f'"{word}"'
    if os.name == "nt":  # no spelling suits both
        return "'" + re.sub(_SINGLE_QUOTE, r"\g<0>\g<0>", word) + "'"
    return shlex.quote(word)


def with_single_quotes(toml: str) -> str:
    """The same value, if it can be. Windows PowerShell drops double quotes from an argument."""
    return toml if re.search(r"['\\]", toml) else toml.replace('"', "'")
