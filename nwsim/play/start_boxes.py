"""Which box a position is played on: its own, unless the user gives another."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from nwsim.box.contents import STANDARD, Box, lay_over, standard_box
from nwsim.box.layers import Layer
from nwsim.box.starts import Start
from nwsim.box.variants import Variant
from nwsim.errors import InputError, Option, notice, quote
from nwsim.language import tr

MOST_LETTERS_NAMED = 1000  # the name lists the settings, which the user must give again


def boxes_for(
    start: Start, given: list[Box], variants: Sequence[Variant], layer: Layer
) -> list[Box]:
    """The boxes that the variants and the settings of `layer` are then laid over."""
    own, heroes = start.box, list(start.heroes)
    if not own and not start.box_name:
        return given or [standard_box()]
    if own and not given and not start.file:
        return [own]
    plain = given or [standard_box()]
    if own:
        # Options that spell the position's box out must not change it a second time.
        is_spelt_out = any(
            own.values == box.values for box in _laid(plain, variants, layer, heroes)
        )
        if not given and not (is_spelt_out and (variants or layer.changes)):
            return [own]
    else:
        is_spelt_out = _is_named(start.box_name, plain, variants, layer.for_heroes(len(heroes)))
    if is_spelt_out or not start.file:
        return plain
    name = quote(own.name if own else start.box_name, MOST_LETTERS_NAMED)
    if not given:
        raise InputError(
            tr(
                "{file} was saved for the box {name}, which it does not hold. Give that box as "
                "you did then, with {box}, {variant} or {set}.",
                file=start.file,
                name=name,
                box=Option("box"),
                variant=Option("variant"),
                set=Option("set"),
            )
        )
    notice(
        tr(
            "{file} was saved for the box {name}, but is played on that of {box}.",
            file=start.file,
            name=name,
            box=Option("box"),
        )
    )
    return given


def _laid(
    boxes: Sequence[Box], variants: Sequence[Variant], layer: Layer, heroes: Sequence[str]
) -> Iterator[Box]:
    for box in boxes:
        for variant in (Variant(()), *variants):
            with suppress(InputError):  # it may fit only the position's own box
                yield lay_over(variant.applied(box, heroes), layer.for_heroes(len(heroes)))


def _is_named(name: str, boxes: Sequence[Box], variants: Sequence[Variant], layer: Layer) -> bool:
    """`name` is a box's or a variant's, and then perhaps " with " and the settings."""
    base, _, settings = name.partition(" with ")
    keys = set(re.findall(r"(?:^|, )(\w+\.[^=,]+)=", settings))
    is_changed = bool(variants or layer.changes) or boxes != [standard_box()]
    names = {STANDARD, *(each.name for each in boxes), *(each.name for each in variants)}
    return is_changed and (name in names or base in names) and keys <= dict(layer.changes).keys()
