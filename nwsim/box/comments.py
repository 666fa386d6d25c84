"""Values that an owner typed into the template without taking the # away."""

import re
from collections.abc import Iterator

from nwsim.box.contents import STANDARD, Box
from nwsim.box.layers import settings_layer
from nwsim.errors import InputError

_HEADING_OR_ENTRY = re.compile(
    r"^\[(?P<table>[\w.]{1,40})\]"
    r"|^# (?P<key>\w{1,40}) = (?P<value>\[\n(?:#  .{0,200}\n){1,4}# \]|.{1,200})",
    re.MULTILINE,
)
MOST_ENTRIES = 200


def forgotten_values(text: str, box: Box) -> Iterator[tuple[str, int]]:
    """The key and line of each commented value that differs from the standard one in effect."""
    table = ""
    for _, match in zip(range(MOST_ENTRIES), _HEADING_OR_ENTRY.finditer(text), strict=False):
        table = match["table"] or table
        # Our board's lines may well stay behind beside the owner's own.
        if match["key"] and not table.startswith("board"):
            value = match["value"].replace("\n#", "\n")
            if key := _differing_key(f"{table}.{match['key']}={value}", box):
                yield key, text.count("\n", 0, match.start()) + 1


def _differing_key(setting: str, box: Box) -> str | None:
    try:
        changes = settings_layer(setting).changes
    except InputError:  # an ordinary comment
        return None
    differing = (k for k, value in changes if box.sources.get(k) == STANDARD and box[k] != value)
    return next(differing, None)
