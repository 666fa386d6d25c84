"""The log of real games: who played with which box, how it ended, and about how long it took."""

import datetime
import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple

import msgspec

from nwsim.box.contents import Box
from nwsim.box.files import decode
from nwsim.box.playable import check_playable
from nwsim.box.stored import StoredBox
from nwsim.errors import InputError
from nwsim.games.records import MOST_BYTES, parsed
from nwsim.language import tr
from nwsim.user_files import read_bytes, user_path

FORMAT, MOST_GAMES = 1, 5000
Skill = Annotated[float, msgspec.Meta(ge=0, le=1)]
Minutes = Annotated[int, msgspec.Meta(ge=1, le=600)]


class Player(msgspec.Struct):
    hero: str
    skill: Skill  # as it had been entered before the game, so the forecast owes nothing to it
    name: str = ""


class RealGame(msgspec.Struct):
    id: str
    date: datetime.date
    won: bool
    minutes: Minutes
    level: str | None  # easy, normal or hard
    players: Annotated[list[Player], msgspec.Meta(min_length=2, max_length=4)]  # in turn order
    box: Annotated[int, msgspec.Meta(ge=0)]  # its place among the log's boxes
    is_removed: bool = False  # it stays, so that it can be put back


class Log(msgspec.Struct):
    nwsim: str = "log"
    format: int = FORMAT
    games: Annotated[list[RealGame], msgspec.Meta(max_length=MOST_GAMES)] = []
    boxes: list[StoredBox] = []  # each as it was played, with the rules of its level

    @classmethod
    def of(cls, content: bytes) -> "Log":
        log = parsed(content, cls, "log", FORMAT, tr("not a log of real games."))
        if any(game.box >= len(log.boxes) for game in log.games):
            raise InputError(tr("damaged: it is not what nwsim wrote."))
        return log

    def number_of(self, box: Box) -> int:
        """It is added if it is new."""
        stored = msgspec.json.decode(msgspec.json.encode(StoredBox.of(box)), type=StoredBox)
        if stored not in self.boxes:
            self.boxes.append(stored)
        return self.boxes.index(stored)

    def as_bytes(self) -> bytes:
        """With a line for each game and each box."""
        document = msgspec.to_builtins(self)
        games, boxes = (",\n  ".join(map(json.dumps, document[key])) for key in ("games", "boxes"))
        head = f'{{"nwsim": "log", "format": {FORMAT},\n'
        return f'{head} "games": [\n  {games}\n ],\n "boxes": [\n  {boxes}\n ]\n}}\n'.encode()


class Logged(NamedTuple):
    game: RealGame
    box: Box

    @property
    def heroes(self) -> tuple[str, ...]:
        return tuple(player.hero for player in self.game.players)


def is_log(given: object) -> bool:
    if not isinstance(given, str | os.PathLike):
        return False
    text = decode(read_bytes(user_path(given), MOST_BYTES))
    return bool(re.search(r'"nwsim"\s*:\s*"log"', text))


def logged_in(files: Iterable[object]) -> list[Logged]:
    """The oldest first. A game that several of the logs have counts once."""
    found = {each.game.id: each for file in files for each in _games_in(str(file))}
    return sorted(found.values(), key=lambda each: each.game.date)


def _games_in(file: str) -> Iterator[Logged]:
    content = read_bytes(user_path(file), MOST_BYTES)
    try:
        log = Log.of(content)
        boxes = [box.opened() for box in log.boxes]
        for logged in (Logged(game, boxes[game.box]) for game in log.games if not game.is_removed):
            if len({*logged.heroes} & {*logged.box.heroes}) < len(logged.heroes):
                raise InputError(tr("damaged: it is not what nwsim wrote."))
            check_playable(logged.box, logged.heroes)
            yield logged
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
