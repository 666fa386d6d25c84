"""Everything that is wrong with a box file, and where it differs from the rulebook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from pathlib import Path
from typing import Any, NamedTuple

from nwsim.box.board import board_of, naming_problems
from nwsim.box.components import CARDS, HEROES, POWERS, SIDES
from nwsim.box.contents import STANDARD, Box, lay_over, own_box, standard_box
from nwsim.box.files import read_document
from nwsim.box.layers import NAMING_KEYS, Layer, read_layer, settings_layer
from nwsim.box.playable import all_located, count_problems
from nwsim.box.problems import BoxError, Problem
from nwsim.box.schema import TILES, proper_key, split_party
from nwsim.errors import InputError, Option, quote
from nwsim.language import tr


class Contradiction(NamedTuple):
    key: str
    what: str  # which fact about the key: "value", or what was counted
    found: Any
    stated: Any


def is_assumed(box: Box, key: str) -> bool:
    return any(f"{key}.".startswith(f"{assumed}.") for assumed in box.assumed)


def is_guess(box: Box, key: str) -> bool:
    return key in box.unanswered or is_assumed(box, key)


def is_for_variants(key: str) -> bool:
    """Whether a variant file may have this key, and a box file may not."""
    return proper_key(key) in ("description", "players") or bool(split_party(key)[0])


def is_stated(key: str) -> bool:
    """Whether the standard value of this key is the rulebook's."""
    return not is_guess(standard_box(), key)


def unplayed_notices(rows: Sequence[tuple[Box, Sequence[str]]]) -> Iterator[str]:
    """What the boxes define, and no game will show. Each box comes with the heroes who play it."""
    counted, playing = set[str](), {hero for _, heroes in rows for hero in heroes}
    cards, heroes = dict[str, None](), dict[str, None]()
    for box, _ in rows:
        cards |= dict.fromkeys(own := box.cards[len(CARDS) :])
        heroes |= dict.fromkeys(box.heroes[len(HEROES) :])
        counted.update(card for card in own if f"cards.{card}" in box.values)
    for card in (card for card in cards if card not in counted):
        yield tr(
            "The new card {name} has no count, so the pile has none. Give it one, as {key} = 2.",
            name=quote(card),
            key=f"cards.{card}",
        )
    for hero in (hero for hero in heroes if hero not in playing):
        yield tr(
            "The new hero {name} does not play here. {players} 4 takes the first new hero, and "
            "{heroes} takes any.",
            name=quote(hero),
            players=Option("players"),
            heroes=Option("heroes"),
        )


def contradictions(box: Box) -> list[Contradiction]:
    stated = {(key, what): fact for key, what, fact in _facts(standard_box())}
    return [
        Contradiction(key, what, fact, stated[key, what])
        for key, what, fact in _facts(box)
        if fact != stated[key, what]
    ]


def _facts(box: Box) -> Iterator[tuple[str, str, Any]]:
    """All that the rulebook settles. The standard box keeps to it even where it guesses."""
    for key in filter(is_stated, standard_box().values):
        yield key, "value", box[key]
    yield "tokens", "tokens", sum(box[f"tokens.{power}"] for power in POWERS)
    if "board.locations" in box.values:
        yield "board.locations", "locations", len(box["board.locations"])
    yield "board.crossroads", "crossroads", sum(key.startswith(TILES) for key in box.values)
    special = [box[f"heroes.{hero}.power"] for hero in HEROES]
    for hero, own in zip(HEROES, special, strict=True):
        key = f"heroes.{hero}.dice"
        faces = [face for die in box[key] for face in die]
        yield key, "dice", len(box[key])
        yield key, "own_power", own in faces
        yield key, "other_powers", any(face in special and face != own for face in faces)


@dataclass(frozen=True)
class CheckedBox:
    box: Box  # as much of it as could be read
    problems: Sequence[Problem]
    contradictions: Sequence[Contradiction]
    forgotten: Sequence[tuple[str, int]]  # the key and line of each value left behind a #


_HEADING_OR_ENTRY = re.compile(
    r"^\[(?P<table>[\w.]{1,40})\]"
    r"|^# (?P<key>\w{1,40}) = (?P<value>\[\n(?:#  .{0,200}\n){1,4}# \]|.{1,200})",
    re.MULTILINE,
)
MOST_ENTRIES = 200


def check_file(path: Path) -> CheckedBox:
    """Raises an InputError only if the file cannot be read at all."""
    document = read_document(path)
    layer, _, unread = read_layer(document, str(path), path.stem)
    box, unmade = own_box(layer)
    # A bad value leaves a gap or the standard one. What follows from that is not the user's doing.
    broken = [key for problem in unread for key in problem.related]
    counts = (each for each in _count_problems(box) if not any(map(each.concerns, broken)))
    found = all_located([*counts, *_board_problems(box, unread)], box)
    return CheckedBox(
        box,
        sorted([*unread, *unmade, *found], key=lambda problem: problem.line),
        [each for each in contradictions(box) if not any(k.startswith(each.key) for k in broken)],
        list(_forgotten_values(document.text, box)),
    )


def _count_problems(box: Box) -> Iterator[Problem]:
    """For three heroes, and for the first pair that runs short of each thing."""
    yield from count_problems(box, HEROES)
    for_two: dict[str, Problem] = {}
    for pair in combinations(HEROES, 2):
        for problem in count_problems(box, pair):
            for_two.setdefault(problem.key, problem)
    yield from for_two.values()


def _board_problems(box: Box, unread: Sequence[Problem]) -> Sequence[Problem]:
    """Of a board with unreadable parts only the names are checked, and those only if all are in."""
    keys = {key for problem in unread for key in problem.related}
    lost = {key for problem in unread if not problem.item for key in problem.related}
    if lost & {"board.start", "board.locations", "board.junctions", "board.crossroads"}:
        return []
    stand_ins = tuple((key, SIDES) for key in keys if key.startswith(TILES))
    try:
        if stand_ins or keys.intersection(NAMING_KEYS):
            return naming_problems(lay_over(box, Layer("", stand_ins)).values)
        board_of(box.values)
    except BoxError as error:
        return error.problems
    return []


def _forgotten_values(text: str, box: Box) -> Iterator[tuple[str, int]]:
    """The key and line of each value that was typed into the template with the # left on."""
    table = ""
    for match in islice(_HEADING_OR_ENTRY.finditer(text), MOST_ENTRIES):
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
