"""Words for a printed command, which a POSIX shell and PowerShell must read alike."""

import os
import re
import shlex

# PowerShell takes curly quotes for straight ones.
_SINGLE_QUOTE = "['‘’‚‛]"
_SPECIAL_IN_DOUBLE_QUOTES = r'["“”„$`!]|\\\\|\\$'
# It splits a word that starts with one dash, and respells the numbers in a list: 2.50 as 2.5.
_ITEM = r"([1-9]?\d|[^\W\d][\w%+=:./-]*)"
_BARE = rf"(--)?[\w%+=:./][\w%+=:./-]*|{_ITEM}(,{_ITEM})+"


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
