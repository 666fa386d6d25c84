"""The file that an owner fills in: the standard box's values as comments, with directions."""

import textwrap
from collections.abc import Iterator

from nwsim.box.checking import is_stated
from nwsim.box.components import HEROES, POWERS
from nwsim.box.contents import standard_box
from nwsim.box.layers import FORMAT
from nwsim.box.spelling import word
from nwsim.command_lines import shell_word
from nwsim.language import tr
from nwsim.views.box.directions import DIRECTIONS
from nwsim.views.box.listing import entry_lines
from nwsim.views.readings import READINGS
from nwsim.views.sheet import Sheet

WIDTH = 88


def template() -> str:
    """Directions start with ## and values with #, so taking one # off any line is safe."""
    lines = [*_directions("intro"), "", f"format = {FORMAT}"]
    table = ""
    for topic, keys in _topics():
        lines += ["", *_directions(topic)]
        for key in keys:
            heading, _, name = key.rpartition(".")
            value = standard_box()[key]
            if heading != table:
                table = heading
                lines.append(f"[{table}]")
            if table == "readings":
                lines += _comment(tr(READINGS[name].question))
                value = tr("yes") if value else tr("no")
            lines += [f"# {line}" for line in entry_lines(word(name), value, word)]
    return "\n".join(lines) + "\n"


def next_steps(file: str) -> Sheet:
    return [tr(DIRECTIONS["written"], file=shell_word(file))]


def _topics() -> Iterator[tuple[str, list[str]]]:
    """What moves the win rate most comes first."""
    yield "cards", _guessed("cards")
    yield "stated", _stated("cards")
    yield "dice", [f"heroes.{hero}.dice" for hero in HEROES]
    yield "step_die", ["rules.step_die"]
    yield "max_lives", ["rules.max_lives"]
    yield "readings", [f"readings.{name}" for name in READINGS]
    yield "tokens", _guessed("tokens")
    yield "stated", _stated("tokens")
    yield "board", ["board.start", "board.locations", "board.junctions"]
    yield "roads", ["board.roads"]
    yield "crossroads", _guessed("board.crossroads")
    yield "positions", _guessed("board.positions")
    yield "pace", _guessed("pace")


def _guessed(table: str) -> list[str]:
    keys = [key for key in standard_box().values if key.startswith(f"{table}.")]
    return [key for key in keys if not is_stated(key)]


def _stated(table: str) -> list[str]:
    return [key for key in standard_box().values if key.startswith(f"{table}.") and is_stated(key)]


def _directions(topic: str) -> list[str]:
    box = standard_box()
    text = tr(
        DIRECTIONS[topic],
        powers=", ".join(word(power) for power in POWERS),
        tokens=sum(box[f"tokens.{power}"] for power in POWERS),
        lives=box["rules.lives"],
        locations=len(box["board.locations"]),
        crossroads=len(_guessed("board.crossroads")),
    )
    return _comment(text)


def _comment(text: str) -> list[str]:
    lines = (line for part in text.split("\n") for line in textwrap.wrap(part, WIDTH) or [""])
    return [f"## {line}".rstrip() for line in lines]
