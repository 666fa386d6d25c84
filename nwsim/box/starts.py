"""A position as a file gives it: by name, and not yet held against a box."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from nwsim.box.contents import Box
from nwsim.box.stored import StoredBox
from nwsim.box.tidying import Lines

FORMAT = 1
SET_UP = "set_up"  # in place of the hero in turn
TABLES = ("heroes", "monsters", "kinds", "crossroads", "used")

# A place, or (from, toward, which plain space) and perhaps the number of the road.
Where = str | tuple[Any, ...]
Counts = Mapping[str, int]
StartTable = dict[str, object]  # a position as TOML or JSON holds it, for `start_in` to check


class Hero(NamedTuple):
    at: Where | None = None
    lives: int | None = None
    cards: tuple[str, ...] = ()
    dead_turns: int | None = None  # its own in a row that it has begun dead, before this turn


@dataclass(frozen=True)
class Used:
    """What is known to be back in the box."""

    cards: Counts = field(default_factory=dict)
    tokens: Counts = field(default_factory=dict)
    monsters: int = 0
    blanks: int = 0
    kinds: Counts = field(default_factory=dict)  # among the monsters; the others were plain
    abilities: Counts = field(default_factory=dict)  # how often each has fired


class Branch(NamedTuple):
    moves: tuple[int, ...]
    chance: float


@dataclass(frozen=True)
class Start:
    """The table as a turn begins, and what has happened in that turn so far."""

    heroes: Mapping[str, Hero]
    turn: str = SET_UP
    turn_number: int = 1
    quiet_turns: int = 0  # in a row before this one, without a fight
    pile: int | Counts | None = None
    monsters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    kinds: Mapping[str, str] = field(default_factory=dict)  # of monsters, by location
    crossroads: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    used: Used = field(default_factory=Used)
    rolled: int | None = None
    thrown: tuple[str, ...] | None = None
    moves: tuple[str, ...] = ()

    branches: tuple[Branch, ...] = ()  # no file has these: each game goes on by one of them
    box: Box | None = field(default=None, compare=False)  # that it was saved with
    box_name: str = field(default="", compare=False)  # all that an older saved file says of it
    file: str = field(default="", compare=False)
    lines: Lines = field(default_factory=dict, compare=False)  # by a key's proper spelling

    def as_table(self) -> StartTable:
        """What its file holds, but for the box."""
        table = {
            "format": FORMAT,
            "turn": self.turn,
            "turn_number": None if self.turn == SET_UP else self.turn_number,
            "quiet_turns": self.quiet_turns or None,
            "rolled": self.rolled,
            "thrown": self.thrown,
            "moves": self.moves or None,
            "pile": self.pile,
            "heroes": {
                name: {} if self.turn == SET_UP else _given(hero._asdict())
                for name, hero in self.heroes.items()
            },
            "monsters": self.monsters or None,
            "kinds": self.kinds or None,
            "crossroads": self.crossroads or None,
            "used": {key: value for key, value in vars(self.used).items() if value} or None,
        }
        return json.loads(json.dumps(_given(table)))

    def identity(self) -> str:
        """Equal for starts that give the same games."""
        return json.dumps([self.as_table(), self.branches])

    def as_text(self) -> str:
        table: Any = self.as_table()
        sections = {f"heroes.{_key(name)}": hero for name, hero in table.pop("heroes").items()}
        sections |= {key: table.pop(key) for key in TABLES[1:] if key in table}
        if self.box:
            sections["box"] = msgspec.to_builtins(StoredBox.of(self.box))
            sections["box.values"] = sections["box"].pop("values")
        lines = _entries(table)
        for heading, section in sections.items():
            lines += ["", f"[{heading}]", *_entries(section)]
        return "\n".join(lines) + "\n"


def _given(table: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in table.items() if value is not None}


def _entries(table: Mapping[str, object]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in table.items()]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_entries(value))} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
