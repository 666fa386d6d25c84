"""What is wrong or unusual in a box, in a parent's words, each with a way to mend it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from nwsim.box import components as parts
from nwsim.box import schema
from nwsim.box.checking import CheckedBox, Contradiction
from nwsim.box.contents import Box, standard_box
from nwsim.box.playable import count_problems
from nwsim.box.problems import Problem
from nwsim.box.spelling import place_word
from nwsim.errors import quote
from nwsim.language import msg, tr
from nwsim.views.box_check import forgotten_warnings, warning_for
from nwsim.views.names import key_in_words, value_in_words
from nwsim.views.wording import hero_text, own_text, sentence

STANDARD_TILES = {
    **{"nw": msg("north-west"), "ne": msg("north-east")},
    **{"se": msg("south-east"), "sw": msg("south-west")},
}
_KEY = re.compile(r"\b(?:rules|monsters|heroes|cards|tokens)(?:\.\w+)+")
_BOARD_LISTS = ("board.start", "board.locations", "board.roads")


class Remark(msgspec.Struct):
    text: str
    is_error: bool
    fields: list[str] = []  # the keys or tables whose fields can mend it
    road: int | None = None  # from 0
    places: list[str] = []
    removable: tuple[str, str] | None = None  # a table that has no fields, and its name
    is_unread: bool = False  # a line of the file, which saving leaves out


def remarks_on(checked: CheckedBox, is_ours: bool) -> list[Remark]:
    box, four = checked.box, checked.box.heroes[: parts.MAX_HEROES]
    remarks = [_remark(box, each, is_ours) for each in checked.problems]
    if len(four) > len(parts.HEROES) and not remarks:
        short = (_remark(box, each, is_ours) for each in count_problems(box, four))
        remarks += [msgspec.structs.replace(each, is_error=False) for each in short]
    remarks += [_unusual(box, each) for each in checked.contradictions]
    for warning in forgotten_warnings(checked, tr("the file")):
        key = schema.proper_key(warning.key)
        remarks.append(Remark(_capital(str(_named(warning, key))), False, [*_fields(box, key)]))
    return list({(each.text, each.road): each for each in remarks}.values())


def in_words(problem: Problem) -> str:
    """Of a box or a position, without its keys."""
    if problem.plain:
        return problem.plain
    message = _KEY.sub(lambda found: subject_of(found[0]), problem.message)
    return _capital(f"{subject_of(problem.key)}: {message}" if problem.key else message)


def subject_of(key: str) -> str:
    table, _, rest = key.partition(".")
    name, _, field = rest.partition(".")
    if key.startswith((schema.TILES, schema.POSITIONS)):
        return quote(field)
    if table == "board":
        return key_in_words(table)
    if table == "heroes" and name and field not in ("dice", "power", "extra_lives"):
        return hero_text(name)
    if table == "abilities" and (not field or "." in field or not _is_key(key)):
        return quote(own_text(name))
    words = key_in_words(key) if _is_key(key) or key in ("cards", "tokens") else key
    return own_text(shown_place(key.rpartition(".")[2])) if words == key else words


def shown_place(name: str) -> str:
    return tr(STANDARD_TILES[name]) if name in STANDARD_TILES else place_word(name)


def _is_key(key: str) -> bool:
    try:
        schema.reader_of(key)
    except ValueError:
        return False
    return True


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _named(problem: Problem, key: str) -> Problem:
    return replace(problem, key=subject_of(key))


def _remark(box: Box, problem: Problem, is_ours: bool) -> Remark:
    key, values = schema.proper_key(problem.key), box.values
    if key in _BOARD_LISTS and not values.get(key) and (is_ours or not problem.item):
        return Remark(tr("The board needs a start, a location and a road."), True, ["board"])
    if key in problem.related:  # its owner must find the line, so the key stays as it was typed
        text = _capital(str(replace(problem, source=tr("the file"))))
        return Remark(text, True, [*_fields(box, key)], is_unread=True)
    tiles = [each.removeprefix(schema.TILES) for each in values if each.startswith(schema.TILES)]
    names = [*values.get("board.locations", ()), *values.get("board.junctions", ()), *tiles]
    text = in_words(replace(problem, key=key))
    places = [name for name in names if quote(name) in text]
    for name in (*places, values.get("board.start", "")):
        text = text.replace(quote(name), quote(shown_place(name)))
    fields = [field for each in (key, *problem.related) for field in _fields(box, each)]
    road = problem.item - 1 if key == "board.roads" and problem.item else None
    remark = Remark(text, True, list(dict.fromkeys(fields)), road, places)
    if key == "rules.duds":
        remark.removable = key, key_in_words(key)
    elif (table := schema.own_table(key)) and table not in standard_box().own_tables:
        remark.removable = table, quote(own_text(table.rpartition(".")[2]))
    remark.is_unread = not remark.fields and not remark.removable
    return remark


def _unusual(box: Box, contradiction: Contradiction) -> Remark:
    key, what, found, stated = contradiction
    if what == "value":
        text = tr(
            "{what}: {found} here, and {stated} in the rulebook",
            what=subject_of(key),
            found=value_in_words(found),
            stated=value_in_words(stated),
        )
        return Remark(sentence(text), False, [*_fields(box, key)])
    problem = _named(warning_for(contradiction, box), key)
    return Remark(_capital(f"{problem.key}: {problem.message}"), False, [*_fields(box, key)])


def _fields(box: Box, key: str) -> Iterator[str]:
    if key.startswith("board"):
        yield "board"
    elif key in ("cards", "tokens") or key in field_names(box):
        yield key


def field_names(box: Box) -> dict[str, str]:
    """Every value that the editor has a field for, in words."""
    counts = ("rules.", "pace.", "readings.", "monsters.", "cards.", "tokens.")
    keys = [key for key in box.values if key.startswith(counts)]
    keys += [f"heroes.{hero}.{what}" for hero in box.heroes for what in ("dice", "extra_lives")]
    keys += [f"cards.{card}" for card in box.cards]
    lists = ("rules.duds", "rules.draw_on")
    return {key: _capital(key_in_words(key)) for key in keys if key not in lists}
