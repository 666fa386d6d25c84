"""`Box`: every value of the game, and where each came from."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    ability_problems,
    cards_with,
    heroes_in,
    monster_kinds_in,
)
from nwsim.box.board import Board, board_of
from nwsim.box.files import shipped_document
from nwsim.box.layers import Layer, Shift, file_layer, line_at, read_layer
from nwsim.box.places import matching_key, places_of, position_key, respelt_roads
from nwsim.box.problems import BoxError, Problem, Problems
from nwsim.box.spelling import plain_key
from nwsim.box.tidying import Lines
from nwsim.errors import InputError, Option, suggestion, unknown
from nwsim.language import msg, tr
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


def check_playable(box: Box, heroes: Sequence[str]) -> Board:
    """Raises a BoxError unless these heroes can set the box up."""
    for hero in heroes:
        if hero not in box.heroes:
            raise InputError(unknown(msg("hero"), hero, box.heroes))
    if len(heroes) > parts.MAX_HEROES:
        raise InputError(tr("at most {most} heroes play.", most=parts.MAX_HEROES))
    problems = Problems(count_problems(box, heroes))
    try:
        board = board_of(box.values)
    except BoxError as error:
        problems.extend(error.problems)
    if problems:
        raise BoxError(all_located(problems, box))
    return board


def all_located(problems: Iterable[Problem], box: Box) -> list[Problem]:
    """New names on the standard board break every road and position, but that is one problem."""

    def is_stranded(problem: Problem) -> bool:
        names_a_place = problem.item or problem.key.startswith(schema.POSITIONS)
        return bool(names_a_place) and box.sources.get(problem.key) == STANDARD

    message = tr(
        "the standard roads lead to places that this board lacks. Give your own roads too."
    )
    stranded = Problem("board.roads", message, related=("board",))
    distinct = dict.fromkeys(stranded if is_stranded(each) else each for each in problems)
    return [located(problem, box) for problem in distinct]


def located(problem: Problem, box: Box) -> Problem:
    """Points at the user's own value: that of the key itself, or else of a related one."""
    given = [key for key, source in box.sources.items() if source != STANDARD]
    if problem.key in given:
        key, item = problem.key, problem.item
    else:
        key, item = next(filter(problem.concerns, given), ""), 0
    return replace(problem, source=box.sources.get(key, ""), line=line_at(box.lines, key, item))


def count_problems(box: Box, heroes: Sequence[str]) -> Iterator[Problem]:
    yield from ability_problems(box.values)
    yield from _limit_problems(box)
    yield from _supply_problems(box, heroes, len(box.values.get("board.locations", ())))


def _limit_problems(box: Box) -> Iterator[Problem]:
    lives = msg("The lives that each hero starts with ({value}) are over the most, {most}.")
    cards = msg("The cards that each hero starts with ({value}) do not fit in a hand of {most}.")
    for key, limit, plain in (
        ("lives", "max_lives", lives),
        ("opening_cards", "hand_limit", cards),
    ):
        value, most = box[f"rules.{key}"], box[f"rules.{limit}"]
        if value > most:
            message = tr(
                "is {value}, but may not be above rules.{limit}, {most}.",
                value=value,
                limit=limit,
                most=most,
            )
            said = tr(plain, value=value, most=most)
            yield Problem(f"rules.{key}", message, related=(f"rules.{limit}",), plain=said)
    for key in (f"heroes.{hero}.extra_lives" for hero in box.heroes):
        if (most := box["rules.max_lives"] + box[key]) > parts.MAX_LIVES:
            message = tr(
                "makes {most} lives at most; the limit is {max_lives}.",
                most=most,
                max_lives=parts.MAX_LIVES,
            )
            yield Problem(key, message, related=("rules.max_lives",))
    everything = supply_for(box, parts.HEROES)
    for table, total, most in (
        ("cards", sum(everything.cards), parts.MAX_CARDS),
        ("tokens", sum(everything.tokens), parts.MAX_TOKENS),
    ):
        if total > most:
            yield Problem(
                table,
                tr(
                    "{total} {table} in all; the limit is {most}.",
                    total=total,
                    table=table,
                    most=most,
                ),
                plain=tr(
                    "The counts add up to {total}; the limit is {most}.", total=total, most=most
                ),
            )


def _supply_problems(box: Box, heroes: Sequence[str], locations: int) -> Iterator[Problem]:
    supply = supply_for(box, heroes)
    team = tr("with {count} heroes", count=len(heroes))
    if (cards := supply.monsters + supply.blanks) < locations:
        yield Problem(
            "monsters.cards",
            tr(
                "too few monster cards {team}: {locations} locations need {locations}, "
                "and there are {cards}, monsters.blanks included.",
                team=team,
                locations=locations,
                cards=cards,
            ),
            related=("monsters.blanks", "board.locations"),
            plain=tr(
                "There are too few monster cards {team}: the locations need {needed}, and the "
                "box has {count}, blanks included.",
                team=team,
                needed=locations,
                count=cards,
            ),
        )
    each = box["monsters.tokens_each"]
    if sum(supply.tokens) < locations * each:
        yield Problem(
            "tokens",
            tr(
                "too few tokens {team}: {locations} locations × monsters.tokens_each "
                "{each} need {needed}, and {tokens} are in play.",
                team=team,
                locations=locations,
                each=each,
                needed=locations * each,
                tokens=sum(supply.tokens),
            ),
            related=("monsters.tokens_each", "board.locations"),
            plain=tr(
                "There are too few tokens {team}: {each} for each location makes {needed}, and "
                "the box has {count} for them.",
                team=team,
                each=each,
                needed=locations * each,
                count=sum(supply.tokens),
            ),
        )
    opening = box["rules.opening_cards"]
    if sum(supply.cards) < len(heroes) * opening:
        yield Problem(
            "cards",
            tr(
                "too few cards {team}: rules.opening_cards {opening} each need {count}, "
                "and {cards} are in play.",
                team=team,
                opening=opening,
                count=len(heroes) * opening,
                cards=sum(supply.cards),
            ),
            related=("rules.opening_cards",),
            plain=tr(
                "There are too few cards {team}: {each} for each hero makes {needed}, and the "
                "box has {count} for them.",
                team=team,
                each=opening,
                needed=len(heroes) * opening,
                count=sum(supply.cards),
            ),
        )
