"""`Box`: every value of the game, and where each came from."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any

from nwsim.box import components as parts
from nwsim.box import schema
from nwsim.box.abilities import (
    EFFECTS,
    RULEBOOK_ABILITIES,
    Ability,
    abilities_in,
    cards_with,
    heroes_in,
    monster_kinds_in,
)
from nwsim.box.board import Board, board_of
from nwsim.box.files import shipped_document
from nwsim.box.layers import Layer, Shift, file_layer, line_at, read_layer
from nwsim.box.places import matching_key, places_of, position_key, respelt_roads
from nwsim.box.problems import Problem, Problems
from nwsim.box.spelling import plain_key
from nwsim.box.tidying import Lines
from nwsim.errors import InputError, Option, suggestion
from nwsim.language import tr
from nwsim.user_files import user_path

STANDARD = "standard"
ASKED_OF_OWNERS = (*(f"readings.{reading}" for reading in parts.READINGS), *parts.PACE)
# A box has none of these unless it lists them.
_COUNTS_FROM_NONE = re.compile(
    rf"cards\.[^.]+|monsters\.kinds\..+|heroes\.[^.]+\.extra_lives|abilities\.[^.]+\.({'|'.join(EFFECTS)})"
)


@dataclass(frozen=True, repr=False)
class Box:
    """The components and rules to play with. `box["cards.skull"]` gives one value."""

    name: str
    values: Mapping[str, Any]
    assumed: tuple[str, ...]  # the keys, or whole tables, whose values are guesses
    sources: Mapping[str, str]
    lines: Lines = field(default_factory=dict, compare=False)  # each in its key's source
    file: str = ""  # the box file that it was opened from
    # Keys that no piece in the box settles, and that its owner has not given. They are guesses too.
    unanswered: tuple[str, ...] = ASKED_OF_OWNERS

    def __getitem__(self, key: str) -> Any:
        if key not in self.values:
            key = matching_key(schema.proper_key(key), self.values)
        return 0 if key not in self.values and self._has_none_of(key) else self.values[key]

    def _has_none_of(self, key: str) -> bool:
        return bool(_COUNTS_FROM_NONE.fullmatch(key)) and schema.own_table(key) in self.own_tables

    @property
    def own_tables(self) -> frozenset[str]:
        """Those of its cards, kinds of monster, heroes and abilities: see `schema.own_table`."""
        tables = {*map(schema.own_table, self.values), *(f"cards.{card}" for card in self.cards)}
        return frozenset(tables - {""})

    @cached_property
    def abilities(self) -> tuple[Ability, ...]:
        """In the order in which they fire."""
        return abilities_in(self.values)

    @cached_property
    def cards(self) -> tuple[str, ...]:
        """The kinds of card by their numbers: the rulebook's, and then its own."""
        return cards_with(self.abilities)

    @property
    def held_cards(self) -> tuple[str, ...]:
        """The others act when they are drawn."""
        abilities = (*RULEBOOK_ABILITIES, *self.abilities)
        drawn = {each.card for each in abilities if each.when == "drawn"}
        return tuple(card for card in self.cards if card not in drawn)

    def is_aimed(self, card: str) -> bool:
        """Whether one of its own cards is played for a hero of the team's choice."""
        return any(each.card == card and each.names_hero for each in self.abilities)

    @cached_property
    def monster_kinds(self) -> tuple[str, ...]:
        return monster_kinds_in(self.values)

    @cached_property
    def heroes(self) -> tuple[str, ...]:
        """All who can play, in turn order."""
        return heroes_in(self.values)

    @cached_property
    def board(self) -> Board:
        return board_of(self.values)

    @property
    def open_readings(self) -> tuple[str, ...]:
        return tuple(key for key in self.unanswered if key.startswith("readings."))

    def __repr__(self) -> str:
        return f"<Box {self.name!r}, {len(self.assumed)} values assumed>"


@dataclass(frozen=True)
class Supply:
    """What goes on the table for these heroes: an absent hero's power stays in the box."""

    tokens: tuple[int, ...]
    cards: tuple[int, ...]
    monsters: int
    blanks: int


def supply_for(box: Box, heroes: Sequence[str]) -> Supply:
    absent = [box[f"heroes.{hero}.power"] for hero in parts.HEROES if hero not in heroes]
    return Supply(
        tuple(0 if power in absent else box[f"tokens.{power}"] for power in parts.POWERS),
        tuple(0 if card in absent else box[f"cards.{card}"] for card in box.cards),
        box["monsters.cards"],
        box["monsters.blanks"] + len(absent) * box["monsters.blanks_per_absent_hero"],
    )


@cache
def standard_box() -> Box:
    layer, _, problems = read_layer(shipped_document("standard.toml"), STANDARD, STANDARD)
    problems.raise_any()
    values = dict(layer.changes)
    return Box(layer.name, values, layer.assumed, dict.fromkeys(values, STANDARD))


def open_box(source: Box | str | os.PathLike[str] | None) -> Box:
    """The standard box, with a user's file laid over it. Later layers may still mend it."""
    if source is None or isinstance(source, Box):
        return source or standard_box()
    path, variants = user_path(source), shipped_document("variants.toml").table
    if plain_key(str(path)) in variants and not path.exists():
        text = tr(
            "{name} is a variant: give it to {variant}.", name=path, variant=Option("variant")
        )
        raise InputError(text, Option("box"))
    box, problems = own_box(file_layer(path))
    problems.raise_any()
    return replace(box, file=os.fspath(source))


def own_box(layer: Layer) -> tuple[Box, Problems]:
    """The box that a box file describes, without the changes that could not be made."""
    given = {key for key, value in layer.changes if not isinstance(value, Shift)}
    if layer.replaces_board:
        given.add("board")
    still_assumed = [key for key in standard_box().assumed if key not in given]
    assumed = tuple(dict.fromkeys([*still_assumed, *layer.assumed]))
    box, problems = _laid_over(standard_box(), layer)
    unanswered = tuple(key for key in ASKED_OF_OWNERS if key not in given)
    return replace(box, name=layer.name, assumed=assumed, unanswered=unanswered), problems


def lay_over(box: Box, layer: Layer) -> Box:
    box, problems = _laid_over(box, layer)
    problems.raise_any()
    return box


def _laid_over(box: Box, layer: Layer) -> tuple[Box, Problems]:
    values = {
        key: value
        for key, value in box.values.items()
        if not (layer.replaces_board and key.startswith("board."))
    }
    sources = {key: box.sources[key] for key in values}
    lines = {key: found for key, found in box.lines.items() if key in values}
    problems = Problems()
    below = tuple(values)
    for given, change in layer.changes:
        key = matching_key(given, below)
        try:
            if schema.split_party(key)[0]:
                raise InputError(
                    tr(
                        "belongs in a variant file: give this file to {variant}, not to {box}.",
                        variant=Option("variant"),
                        box=Option("box"),
                    )
                )
            values[key] = _changed(key, values.get(key), change)
        except InputError as error:
            problems.append(Problem(key, str(error), layer.source, line_at(layer.lines, given)))
        sources[key], lines[key] = layer.source, layer.lines.get(given, ())
    laid = replace(box, values=values, sources=_shared(*sources.items()), lines=lines)
    counted = [key for key, _ in layer.changes if key.startswith("cards.")]
    for key in (key for key in counted if key.removeprefix("cards.") not in laid.cards):
        text = schema.unknown_card(key, laid.cards)
        problems.append(Problem(key, text, layer.source, line_at(layer.lines, key)))
    for item, key in enumerate(layer.assumed, 1):
        if (table := schema.own_table(key)) and table not in laid.own_tables:
            fault = tr("unknown key.{hint}", hint=suggestion(key, list(values)))
            text = tr("item {number}: {error}", number=item, error=fault)
            problems.append(Problem("assumed", text, layer.source, line_at(layer.lines, "assumed")))
    touches_board = any(key.startswith("board.") for key, _ in layer.changes)
    return (_with_one_spelling(laid) if touches_board else laid), problems


@lru_cache(16)
def _shared(*sources: tuple[str, str]) -> Mapping[str, str]:
    """One table for the thousands of boxes in a sweep."""
    return dict(sources)


def _with_one_spelling(box: Box) -> Box:
    """Roads and positions call each place what the board's lists call it."""
    places = places_of(box.values)
    keys = {key: position_key(key, places) for key in box.values}
    # A second position for one place keeps its spelling, and is then reported as unknown.
    keys = {key: key if new in box.values else new for key, new in keys.items()}
    values = {keys[key]: value for key, value in box.values.items()}
    if roads := values.get("board.roads"):
        values["board.roads"] = respelt_roads(roads, places)
    return replace(
        box,
        values=values,
        sources={keys[key]: source for key, source in box.sources.items()},
        lines={keys[key]: found for key, found in box.lines.items()},
    )


def _changed(key: str, value: Any, change: Any) -> Any:
    if not isinstance(change, Shift):
        return change
    if value is None and not _COUNTS_FROM_NONE.fullmatch(key):
        raise InputError(tr("has no value yet, so it takes = and not += or -=."))
    value = value or 0
    shifted = value + change.by
    try:
        return schema.reader_of(key)(max(shifted, 0) if change.stops_at_zero else shifted)
    except InputError as error:
        raise InputError(
            tr(
                "is {value}, so {by:+} is too much: it {error}",
                value=value,
                by=change.by,
                error=error,
            )
        ) from None
