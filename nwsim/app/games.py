"""The games in the folder. A move is on disk before the page hears of it."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec

from nwsim.app.boxes import playable_box
from nwsim.app.folder import GAME, MOST_FILE_BYTES, Folder, version_of
from nwsim.app.game_views import GameView, Hint, hints_for, view_of
from nwsim.app.levels import box_of_level
from nwsim.app.open_games import AppState, OpenGame, SavedGame, Seat
from nwsim.box.contents import check_playable
from nwsim.box.starts import StartTable
from nwsim.errors import InputError
from nwsim.games.records import PERSON, UNFINISHED, parsed_record, record_bytes, start_of
from nwsim.user_files import read_bytes
from nwsim.views.names import box_name

MOST_KEPT_OPEN, MOST_MOVES_AT_ONCE = 4, 500


class NewGame(msgspec.Struct, forbid_unknown_fields=True):
    seats: Annotated[dict[str, Seat], msgspec.Meta(min_length=2)]  # in turn order
    box: str = ""
    level: tuple[str, int] | None = None  # in place of a box: an answer, and one of its levels
    real_dice: bool = False
    start: StartTable | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] | None = None


class Change(msgspec.Struct, forbid_unknown_fields=True):
    version: str
    moves: (
        Annotated[list[str], msgspec.Meta(min_length=1, max_length=MOST_MOVES_AT_ONCE)] | None
    ) = None  # an undo has none


class ListedGame(msgspec.Struct):
    name: str
    title: str
    heroes: list[str]
    outcome: str
    shows_skill: bool  # it is over, and people made all its choices


class Games:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, threading.Lock()  # a built-in answers one at a time
        self._open: dict[str, OpenGame] = {}  # by version

    def begin(self, asked: NewGame) -> GameView:
        folder = self._folder
        if asked.start and (own := start_of(asked.start, []).box):
            box = own
        elif asked.level:
            box = box_of_level(folder, *asked.level, len(asked.seats))
        else:
            box = playable_box(folder, asked.box)
        check_playable(box, list(asked.seats))
        seed = secrets.randbits(32) if asked.seed is None else asked.seed
        opened = OpenGame.begin(box, AppState(asked.seats, asked.real_dice, seed, asked.start))
        with self._lock, folder.locked():
            name = folder.free_name(GAME, "game")
            version = self._save(name, opened, "")
        return view_of(opened, name, version, with_scenery=True)

    def view(self, name: str) -> GameView:
        with self._lock:
            opened, version = self._opened(name)
        return view_of(opened, name, version, with_scenery=True)

    def change(self, name: str, asked: Change) -> GameView:
        with self._lock:
            self._folder.check_version(GAME, name, asked.version)
            opened, _ = self._opened(name)
            opened = opened.after(asked.moves) if asked.moves else opened.undone()
            version = self._save(name, opened, asked.version)
        return view_of(opened, name, version, with_scenery=False)

    def hints(self, name: str) -> list[Hint]:
        with self._lock:
            opened, _ = self._opened(name)
        return hints_for(opened.now)

    def listed(self) -> Iterator[ListedGame]:
        for name in self._folder.names(GAME):
            path = self._folder.path(GAME, name)
            with suppress(InputError):  # some other file
                game = _listed(path, path.stat().st_mtime_ns, path.stat().st_size)
                yield msgspec.structs.replace(game, title=box_name(game.title))

    def _opened(self, name: str) -> tuple[OpenGame, str]:
        content = self._folder.read(GAME, name)
        if (version := version_of(content)) not in self._open:
            try:
                self._keep(version, OpenGame.of(parsed_record(content, SavedGame)))
            except InputError as error:
                raise InputError(f"{self._folder.relative(GAME, name)}: {error}") from None
        return self._open[version], version

    def _save(self, name: str, opened: OpenGame, over: str) -> str:
        version = self._folder.write(GAME, name, record_bytes(opened.saved()), over)
        self._open.pop(over, None)
        self._keep(version, opened)
        return version

    def _keep(self, version: str, opened: OpenGame) -> None:
        self._open = dict([*self._open.items(), (version, opened)][-MOST_KEPT_OPEN:])


@lru_cache(maxsize=1000)
def _listed(path: Path, *stamp: int) -> ListedGame:
    record = parsed_record(read_bytes(path, MOST_FILE_BYTES), SavedGame)
    shows_skill = record.outcome != UNFINISHED and set(record.app.seats.values()) == {PERSON}
    return ListedGame(path.stem, record.variant, record.heroes, record.outcome, shows_skill)
