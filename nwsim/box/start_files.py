"""Reading a position file, with the same slack and the same Dutch words as a box file."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import msgspec

from nwsim.box import components as parts
from nwsim.box import values
from nwsim.box.contents import Box
from nwsim.box.files import Document, read_document
from nwsim.box.layers import line_at
from nwsim.box.problems import Problem, Problems, twice
from nwsim.box.spelling import plain_key, plain_word
from nwsim.box.starts import FORMAT, SET_UP, TABLES, Hero, Start, Used, Where
from nwsim.box.stored import StoredBox, damage
from nwsim.box.values import Count, Reader, list_of, one_of
from nwsim.errors import InputError, Option, quote, suggestion
from nwsim.language import msg, tr
from nwsim.user_files import user_path

MOST_MOVES = 10_000
MOST_TURNS = 10_000
# `plain_word` has already turned stapsteen into step_die, and krachtstenen into dice.
_KEYS_IN_DUTCH = {
    **{"beurt": "turn", "beurtnummer": "turn_number", "stapel": "pile", "zetten": "moves"},
    **{"helden": "heroes", "op": "at", "levens": "lives", "kaarten": "cards"},
    **{"beurten_dood": "dead_turns", "stille_beurten": "quiet_turns"},
    **{"soorten": "kinds", "vaardigheden": "abilities"},
    **{"gebruikt": "used", "step_die": "rolled", "dice": "thrown", "blank": "blanks"},
}
_BOX_TABLES = {"rules", "readings", "board", "tokens", "cards"}
_MISPLACED = msg("belongs at the top of the file, above the first [heading].")
# Files that were saved before positions held their box name it, unless it was the standard one.
_BOX_NAMED = re.compile(r"""^# (?:It is for the box|Ze hoort bij de doos) ['"](.*)['"]\. """, re.M)
_POWER = one_of(msg("token"), parts.POWERS)


def read_start(given: str | os.PathLike[str]) -> Start:
    path = user_path(given)
    try:
        document = read_document(path)
    except InputError:
        if path.suffix.lower() != ".json" or not path.is_file():
            raise
        text = tr("{path} is not a position. To look back on a game record, use review.", path=path)
        raise InputError(text) from None
    named = _BOX_NAMED.search(document.text)
    name = named[1].encode("ascii", "replace").decode("unicode_escape", "replace") if named else ""
    return replace(start_in(document, str(path)), file=os.fspath(given), box_name=name)


def start_in(document: Document, source: str) -> Start:
    """Which heroes, cards, kinds and abilities there are is up to a box: see `unknown_names`."""
    if _BOX_TABLES & set(map(plain_word, document.table)) and not _has_turn(document.table):
        raise InputError(
            tr(
                "{source} is a box, not a position. Give it with {box}.",
                source=source,
                box=Option("box"),
            )
        )
    reader = _Reader(document, source)
    table = {key: value for key, value in document.table.items() if key != "box"}
    top = reader.table(table, ("", ""), _TOP)
    # The keys of another format would only add noise.
    Problems(each for each in reader.problems if plain_key(each.key) == "format").raise_any()
    top.pop("format", None)
    heroes = reader.section(top, "heroes", values.own_name, _same)
    top["heroes"] = {
        name: Hero(**reader.table(hero, reader.paths[f"heroes.{name}"], _HERO))
        for name, hero in heroes.items()
    }
    top["monsters"] = reader.section(top, "monsters", values.name, _tokens)
    top["kinds"] = reader.section(top, "kinds", values.name, values.own_name)
    top["crossroads"] = reader.section(top, "crossroads", values.name, values.tile)
    if isinstance(top.get("pile"), Mapping):
        top["pile"] = reader.section(top, "pile", values.card_name, Count(parts.MAX_CARDS))
    used = reader.table(top.get("used", {}), reader.paths.get("used", ("", "")), _USED)
    for key, (read_name, most) in _USED_COUNTS.items():
        used[key] = reader.section(used, f"used.{key}", read_name, Count(most))
    used.setdefault("monsters", sum(used["kinds"].values()))
    top.setdefault("turn_number", top.get("quiet_turns", 0) + 1)
    if not reader.problems:
        reader.check_whole(top, used)
    reader.problems.raise_any()
    box = _box_in(document.table["box"], source) if "box" in document.table else None
    return Start(**top | {"used": Used(**used)}, box=box, file=source, lines=reader.lines)


def _box_in(table: object, source: str) -> Box:
    if not isinstance(table, Mapping):
        text = tr(
            "only nwsim writes a box into a position. Give yours with {box}.", box=Option("box")
        )
        raise InputError(text, source)
    try:
        return msgspec.convert(table, StoredBox).opened()
    except msgspec.ValidationError as error:
        raise InputError(damage(error), f"{source}: [box]") from None
    except InputError as error:
        raise InputError(error, source) from None


def _has_turn(table: Mapping[str, Any]) -> bool:
    return "turn" in map(_proper, table)


def _proper(key: str) -> str:
    return _KEYS_IN_DUTCH.get(plain_word(key), plain_word(key))


class _Reader:
    """Goes on past a bad value. A path is a dotted key as it was typed, and as it is meant."""

    def __init__(self, document: Document, source: str) -> None:
        self._typed_lines, self._source = dict(document.lines), source
        self.problems, self.lines = Problems(), dict[str, tuple[int, ...]]()
        self.paths: dict[str, tuple[str, str]] = {}

    def table(self, given: object, path: tuple[str, str], readers: Mapping[str, Reader]) -> Any:
        """One with fixed keys."""

        def known(key: object) -> str:
            if (proper := _proper(str(key))) in readers:
                return proper
            raise InputError(
                tr(
                    "unknown key.{hint} Allowed: {readers}.",
                    hint=suggestion(key, readers),
                    readers=", ".join(readers),
                )
            )

        return self._entries(given, path, known, readers.__getitem__)

    def section(self, table: Mapping[str, Any], key: str, read_key: Reader, read: Reader) -> Any:
        """One whose keys are names."""
        given = table.get(key.rpartition(".")[2], {})
        return self._entries(given, self.paths.get(key, ("", "")), read_key, lambda _: read)

    def _entries(
        self,
        given: object,
        path: tuple[str, str],
        read_key: Reader,
        reader_of: Callable[[str], Reader],
    ) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            self.note(
                path[0],
                tr(
                    "must be a table, as under [{path}], not {given}.",
                    path=path[1],
                    given=quote(given),
                ),
            )
            return {}
        found: dict[str, Any] = {}
        for typed_key, value in given.items():
            typed = f"{path[0]}.{typed_key}" if path[0] else typed_key
            try:
                key = read_key(typed_key)
                proper = f"{path[1]}.{key}" if path[1] else key
                if isinstance(found.get(key), Mapping) and isinstance(value, Mapping):
                    found[key] = self._joined(found[key], self.paths[proper][0], value, typed)
                    continue
                if first := self.paths.get(proper):
                    raise InputError(twice(first[0], line_at(self._typed_lines, first[0])))
                self.paths[proper] = typed, proper
                self.lines[proper] = self._typed_lines.get(typed, ())
                found[key] = reader_of(key)(value)
            except values.ItemError as error:
                for item, message in error.messages.items():
                    self.note(typed, message, item)
            except InputError as error:
                is_misplaced = path[0] and _proper(typed_key) in _TOP.keys() - TABLES
                self.note(typed, tr(_MISPLACED) if is_misplaced else str(error))
        return found

    def _joined(
        self, table: Mapping[str, Any], path: str, more: Mapping[str, Any], typed: str
    ) -> dict[str, Any]:
        """One table whose name is spelt in two ways, as in [Heroes.keelin] and [helden.wilko]."""
        if shared := table.keys() & more.keys():
            raise InputError(tr("gives {shared} once more. Keep one.", shared=quote(min(shared))))
        for key in [key for key in self._typed_lines if key.startswith(f"{typed}.")]:
            self._typed_lines[path + key.removeprefix(typed)] = self._typed_lines[key]
        return {**table, **more}

    def note(self, typed: str, message: str, item: int = 0) -> None:
        line = line_at(self._typed_lines, typed, item)
        self.problems.append(Problem(typed, message, self._source, line))

    def check_whole(self, top: Mapping[str, Any], used: Mapping[str, Any]) -> None:
        heroes, turn = top["heroes"], top.get("turn")
        if not 2 <= len(heroes) <= parts.MAX_HEROES:
            self.note(
                self.paths.get("heroes", ("heroes",))[0],
                tr("two to four heroes must play. Give each a table, such as [heroes.keelin]."),
            )
        if top.get("quiet_turns", 0) >= top["turn_number"]:
            text = tr("only {count} came before this turn.", count=top["turn_number"] - 1)
            self.note(self.paths["quiet_turns"][0], text)
        if sum(used["kinds"].values()) > used["monsters"]:
            text = tr("counts more than used.monsters, which includes those of a kind.")
            self.note(self.paths["used.kinds"][0], text)
        if turn is None:
            self.note("turn", tr('is missing. Say whose turn it is, as in turn = "keelin".'))
        elif turn == SET_UP:
            for proper, (typed, _) in self.paths.items():
                if proper not in (
                    "format",
                    "turn",
                    "moves",
                    "heroes",
                    *(f"heroes.{h}" for h in heroes),
                ):
                    self.note(typed, tr("cannot be given at the set-up, where the box decides it."))
        elif turn not in heroes and len(heroes) >= 2:
            text = tr("{turn} does not play: there is no [heroes.{turn}].", turn=turn)
            number = tr(" The turn's number goes in turn_number.") if turn.isdigit() else ""
            self.note(self.paths["turn"][0], text + (number or suggestion(turn, heroes)))
        for name, hero in heroes.items() if turn != SET_UP else ():
            if hero.at is None:
                message = tr('is nowhere. Say where the pawn stands, as in at = "library".')
                self.note(self.paths[f"heroes.{name}"][0], message)


def _same(value: object) -> object:
    return value


def _format(value: object) -> int:
    try:
        return Count(FORMAT, FORMAT)(value)
    except InputError:
        raise InputError(
            tr("this nwsim reads format {format}, not {value}.", format=FORMAT, value=quote(value))
        ) from None


def _turn(value: object) -> str:
    word = values.own_name(str(value))
    return SET_UP if word == "setup" else word


def _pile(value: object) -> object:
    return value if isinstance(value, Mapping) else Count(parts.MAX_CARDS)(value)


def _words(what: str, read: Reader, least: int, most: int) -> Reader:
    """A list, which people also type without its brackets."""

    def read_list(value: object) -> Any:
        if isinstance(value, str):
            value = [word for word in value.split(",") if word.strip()]
        return list_of(what, read, least, most)(value)

    return read_list


def _where(value: object) -> Where:
    if not isinstance(value, list | tuple):
        return values.name(value)
    if len(value) == 1:
        return values.name(value[0])
    if len(value) not in (3, 4):
        raise InputError(
            tr(
                'must be a place, or ["from", "toward", which plain space], not {value}.',
                value=quote(value),
            )
        )
    return (*map(values.name, value[:2]), *map(Count(4 * parts.MAX_SPACES, 1), value[2:]))


_tokens = _words("tokens", _POWER, 0, parts.MAX_TOKENS)
_TOP: dict[str, Reader] = {
    "format": _format,
    "turn": _turn,
    "turn_number": Count(MOST_TURNS, 1),
    "quiet_turns": Count(MOST_TURNS - 1),
    "rolled": values.step_face,
    "thrown": _words("faces", one_of(msg("face"), parts.FACES), 1, parts.MAX_DICE),
    "moves": list_of(msg("moves"), values.text, 0, MOST_MOVES),
    "pile": _pile,
    **dict.fromkeys(TABLES, _same),
}
_HERO: dict[str, Reader] = {
    "at": _where,
    "lives": Count(parts.MAX_LIVES),
    "cards": _words("cards", values.card_name, 0, parts.MAX_CARDS),
    "dead_turns": Count(MOST_TURNS),
}
_USED_COUNTS: dict[str, tuple[Reader, int]] = {
    "cards": (values.card_name, parts.MAX_CARDS),
    "tokens": (_POWER, parts.MAX_TOKENS),
    "kinds": (values.own_name, parts.MAX_CARDS),
    "abilities": (values.own_name, parts.MAX_TURNS),
}
_USED: dict[str, Reader] = {
    **dict.fromkeys(_USED_COUNTS, _same),
    **dict.fromkeys(("monsters", "blanks"), Count(parts.MAX_CARDS)),
}
