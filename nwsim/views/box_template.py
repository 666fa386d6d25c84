"""The file that an owner fills in: the standard box's values as comments, with directions."""

import textwrap
from collections.abc import Iterator

from nwsim.box.checking import is_stated
from nwsim.box.components import HEROES, POWERS
from nwsim.box.contents import standard_box
from nwsim.box.layers import FORMAT
from nwsim.box.spelling import word
from nwsim.command_lines import shell_word
from nwsim.language import msg, tr
from nwsim.views.box_listing import entry_lines
from nwsim.views.readings import READINGS
from nwsim.views.sheet import Sheet

WIDTH = 88
# What an owner is told to count, and where to look.
DIRECTIONS = {
    "written": msg("Wrote {file}. Fill it in with a text editor, then run: nwsim box check {file}"),
    "intro": msg(
        "Your own box of Nachtwacht - Monsterstrijd\n\nThe rulebook leaves a lot "
        "out, so nwsim guesses. A line with one # holds such a guess. Count the "
        "real thing, put in what you find and take the # away, also if we "
        "guessed right. A list between [ and ] needs the # taken off all of its "
        "lines. Lines with ## are directions.\n\nWhat matters most comes first, "
        "and you can stop at any point: what keeps its # stays assumed. Save "
        "the file, and have it looked over with:\n  nwsim box check FILE"
    ),
    "cards": msg(
        "1. THE CARDS (kanskaarten)\nSort the whole pile by picture, and count "
        "each kind. The four powers, the bandages and the skulls matter most: a "
        "single card more of each power changes the game a lot."
    ),
    "stated": msg(
        "These are no guesses: the rulebook gives them. Enter one only if yours differs."
    ),
    "dice": msg(
        "2. THE POWER DICE (krachtstenen)\nKeelin's are blue-green, Vladimir's "
        "red and Wilko's blue. Give each die a line, and list all of its faces "
        "in any order: a picture that is there twice is listed twice. The powers "
        'are {powers}. An empty face is "blank".'
    ),
    "step_die": msg(
        "3. THE STEP DIE AND THE LIVES\nList the number on every face of the "
        "die that you walk with (stapsteen)."
    ),
    "max_lives": msg(
        "Look at a life counter (levensteller): what is the highest number "
        "on it? A hero starts with {lives}, and bandages cannot take it "
        "above this."
    ),
    "readings": msg(
        "4. HOW DO YOU PLAY THIS?\nThe rulebook can be read in two ways here. "
        "Answer each question with yes or no, as you play it at your table. "
        "The first four matter most: they can change the win rate more than "
        "any card."
    ),
    "pace": msg(
        "7. YOUR PACE\nOptional: time a few turns, in seconds. The second number "
        "is what a fight adds to a turn."
    ),
    "tokens": msg(
        "5. THE TOKENS (krachtkaartjes)\nThese are the small cards that lie "
        "beside the monsters. Sort them by picture and count. By the "
        "rulebook's set-up there are {tokens} in all."
    ),
    "board": msg(
        "6. THE BOARD\nThis takes longest. Our board is made up, names and all, "
        "so replace it as a whole: the places, the roads and the crossroads.\n"
        "The start is the library. The locations are the {locations} spaces "
        "where a monster card goes; name them as you like. A junction is any "
        "other space where roads fork, except the crossroads with a loose tile. "
        "If there is none, leave junctions out."
    ),
    "roads": msg(
        "One line for each road: its two ends, and the number of spaces between "
        "them, counting neither end. A road to a crossroad names the side: with "
        "the board upright before you, n is the top, e the right, s the bottom "
        'and w the left. So "nw.e" is the right side of the crossroad called nw.'
    ),
    "crossroads": msg(
        "Lay the {crossroads} tiles in the board, any way that joins a road, "
        "and give each a name. List the sides at which its road leaves the "
        "tile."
    ),
    "positions": msg(
        "Optional, and only for pictures: roughly where each place lies, as "
        "[to the right, upward], in any unit."
    ),
}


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
