"""`Box`: every value of the game, and where each came from."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nwsim.box import components as parts
from nwsim.box import schema
from nwsim.box.board import Board, board_of
from nwsim.box.layers import Layer, Shift, file_layer
from nwsim.box.problems import BoxError, Problem, Problems
from nwsim.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STANDARD = "standard"


@dataclass(frozen=True, repr=False)
class Box:
    """The components and rules to play with. `box["cards.skull"]` gives one value."""

    name: str
    values: Mapping[str, Any]
    assumed: tuple[str, ...]  # the keys, or whole tables, whose values are guesses
    sources: Mapping[str, str]

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def __repr__(self) -> str:
        return f"<Box {self.name!r}, {len(self.assumed)} values assumed>"

    def draw(self) -> "Figure":
        """The board, with every space, name and tile."""
        from nwsim.views.picture import board_figure

        return board_figure(self)

    def _repr_png_(self) -> bytes:
        from nwsim.views.picture import as_image

        return as_image(self.draw(), "png")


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
        tuple(0 if card in absent else box[f"cards.{card}"] for card in parts.CARDS),
        box["monsters.cards"],
        box["monsters.blanks"] + len(absent) * box["monsters.blanks_per_absent_hero"],
    )


@cache
def standard_box() -> Box:
    layer = file_layer(Path(__file__).with_name("standard.toml"))
    values = dict(layer.changes)
    return Box(layer.name, values, layer.assumed, dict.fromkeys(values, STANDARD))


def open_box(source: Box | str | os.PathLike[str] | None) -> Box:
    """The standard box, with a user's file laid over it. Later layers may still mend it."""
    if source is None or isinstance(source, Box):
        return source or standard_box()
    layer = file_layer(Path(source))
    given = {key for key, value in layer.changes if not isinstance(value, Shift)}
    if layer.replaces_board:
        given.add("board")
    still_assumed = [key for key in standard_box().assumed if key not in given]
    assumed = tuple(dict.fromkeys([*still_assumed, *layer.assumed]))
    return replace(lay_over(standard_box(), layer), name=layer.name, assumed=assumed)


def lay_over(box: Box, layer: Layer) -> Box:
    values = {
        key: value
        for key, value in box.values.items()
        if not (layer.replaces_board and key.startswith("board."))
    }
    sources = {key: box.sources[key] for key in values}
    problems = Problems()
    for key, change in layer.changes:
        sources[key] = layer.source
        if not isinstance(change, Shift):
            values[key] = change
            continue
        shifted = values[key] + change.by
        try:
            values[key] = schema.reader_of(key)(
                max(shifted, 0) if change.stops_at_zero else shifted
            )
        except InputError as error:
            message = f"is {values[key]}, so {change.by:+} is too much: it {error}"
            problems.append(Problem(key, message, layer.source))
    problems.raise_any()
    return replace(box, values=values, sources=sources)


def check_playable(box: Box, heroes: Sequence[str]) -> Board:
    """Raises a BoxError unless these heroes can set the box up."""
    problems = Problems(_count_problems(box))
    try:
        board = board_of(box.values)
    except BoxError as error:
        problems.extend(error.problems)
    else:
        problems.extend(_supply_problems(box, heroes, len(board.locations)))
    if problems:
        raise BoxError([_with_source(problem, box) for problem in problems])
    return board


def _with_source(problem: Problem, box: Box) -> Problem:
    source = box.sources.get(problem.key, STANDARD)
    return problem if source == STANDARD else replace(problem, source=source)


def _count_problems(box: Box) -> Iterator[Problem]:
    for key, limit in (("lives", "max_lives"), ("opening_cards", "hand_limit")):
        value, most = box[f"rules.{key}"], box[f"rules.{limit}"]
        if value > most:
            yield Problem(
                f"rules.{key}", f"is {value}, but may not be above rules.{limit}, {most}."
            )
    everything = supply_for(box, parts.HEROES)
    for table, total, most in (
        ("cards", sum(everything.cards), parts.MAX_CARDS),
        ("tokens", sum(everything.tokens), parts.MAX_TOKENS),
    ):
        if total > most:
            yield Problem(table, f"{total} {table} in all; the limit is {most}.")


def _supply_problems(box: Box, heroes: Sequence[str], locations: int) -> Iterator[Problem]:
    supply = supply_for(box, heroes)
    team = f"with {len(heroes)} heroes"
    if (cards := supply.monsters + supply.blanks) < locations:
        yield Problem(
            "monsters.cards",
            f"too few monster cards {team}: {locations} locations need {locations}, "
            f"and there are {cards}, monsters.blanks included.",
        )
    each = box["monsters.tokens_each"]
    if sum(supply.tokens) < locations * each:
        yield Problem(
            "tokens",
            f"too few tokens {team}: {locations} locations × monsters.tokens_each {each} "
            f"need {locations * each}, and {sum(supply.tokens)} are in play.",
        )
    opening = box["rules.opening_cards"]
    if sum(supply.cards) < len(heroes) * opening:
        yield Problem(
            "cards",
            f"too few cards {team}: rules.opening_cards {opening} each "
            f"need {len(heroes) * opening}, and {sum(supply.cards)} are in play.",
        )
