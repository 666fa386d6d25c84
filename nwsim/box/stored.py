"""A whole box as a game record, a saved position or an answer holds it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import msgspec

from nwsim.box.contents import ASKED_OF_OWNERS, Box, lay_over, standard_box
from nwsim.box.layers import Shift, settings_layer
from nwsim.box.schema import POSITIONS, TILES
from nwsim.errors import InputError
from nwsim.language import tr

T = TypeVar("T")

# The keys that the standard box has gained, by the edition that brought them. A key whose absence
# means "none", and which the standard box therefore lacks, needs no edition.
NEW_KEYS = {
    2: (
        *("rules.duds", "rules.revive_after", "pace.turn_seconds", "pace.fight_seconds"),
        *("heroes.keelin.extra_lives", "heroes.vladimir.extra_lives", "heroes.wilko.extra_lives"),
    ),
    3: ("readings.jump_after_roll",),
}
_OF_SOME_BOARDS = (TILES, POSITIONS, "board.junctions")


class StoredBox(msgspec.Struct):
    name: str
    assumed: list[str]
    crossroads: list[str]  # in order, since the keys of JSON need not keep theirs
    values: dict[str, object]
    unanswered: list[str] = msgspec.field(default_factory=lambda: list(ASKED_OF_OWNERS))
    edition: int | None = None  # the first two did not give their number

    @classmethod
    def of(cls, box: Box) -> "StoredBox":
        crossroads = [key.removeprefix(TILES) for key in box.values if key.startswith(TILES)]
        assumed, unanswered = list(box.assumed), list(box.unanswered)
        return cls(box.name, assumed, crossroads, dict(box.values), unanswered, max(NEW_KEYS))

    def opened(self) -> Box:
        """Only a key that is newer than the stored box takes its default."""
        tiles = [TILES + name for name in self.crossroads]
        layer = settings_layer(in_order(self.values, tiles), tr("its box"))
        given = {key for key, value in layer.changes if not isinstance(value, Shift)}
        edition = self.edition or (1 if given.isdisjoint(NEW_KEYS[2]) else 2)
        newer = [key for number, keys in NEW_KEYS.items() if number > edition for key in keys]
        needed = [key for key in standard_box().values if not key.startswith(_OF_SOME_BOARDS)]
        if lacking := [key for key in (*needed, *tiles) if key not in given and key not in newer]:
            raise InputError(tr("damaged: its box lacks {keys}.", keys=", ".join(lacking)))
        unanswered = [*self.unanswered, *(key for key in newer if key in ASKED_OF_OWNERS)]
        return replace(
            lay_over(standard_box(), replace(layer, replaces_board=True)),
            name=self.name,
            assumed=tuple(self.assumed),
            unanswered=tuple(dict.fromkeys(unanswered)),
        )


def in_order(table: Mapping[str, T], keys: Sequence[str]) -> dict[str, T]:
    """With these keys first."""
    return {**{key: table[key] for key in keys if key in table}, **table}


def damage(error: msgspec.ValidationError) -> str:
    """msgspec's complaint about stored data, in the user's language."""
    complaint, _, place = str(error).partition(" - at ")
    place = re.sub(r"^.*\$\.?|`", "", place)
    if lacking := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        return tr("damaged: it lacks `{key}`.", key=f"{place}.{lacking[1]}".lstrip("."))
    if place:
        return tr("damaged: `{key}` has a value that nwsim never writes there.", key=place)
    return tr("damaged: it is not what nwsim wrote.")
