"""Options as they are typed, so that a POSIX shell, PowerShell and Windows' cmd read them alike."""

import json
import re
import shlex
import sys
from collections.abc import Mapping
from typing import Any

from nwsim.errors import as_flag
from nwsim.quantities import listed

# PowerShell takes curly quotes for straight ones.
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
    """Where no spelling suits all shells, it is that of cmd on Windows, and of POSIX elsewhere."""
    if re.fullmatch(_BARE, word):
        return word
    if not re.search(_SPECIAL_IN_DOUBLE_QUOTES, word):
        return f'"{word}"'  # cmd knows no other quotes
    if sys.platform != "win32":
        return shlex.quote(word)
    # A backslash is special only before a quote, and a quote inside quotes is doubled.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def with_single_quotes(toml: str) -> str:
    """The same value, if it can be. Windows PowerShell drops double quotes from an argument."""
    return toml if re.search(r"['\\]", toml) else toml.replace('"', "'")
