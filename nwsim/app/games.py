"""The games in the folder. A move is on disk before the page hears of it."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec

from nwsim.app.boxes import playable_box
from nwsim.app.folder import GAME, MOST_FILE_BYTES, Folder, moment, version_of
from nwsim.app.game_views import GameView, heading_of, title_of, view_of
from nwsim.app.hints import Hint, hints_for
from nwsim.app.levels import box_of_level
from nwsim.app.open_games import AppState, OpenGame, SavedGame, Seat
from nwsim.app.recounts import Recount
from nwsim.app.setting_up import Setting, box_that_holds
from nwsim.box.contents import Box, lay_over
from nwsim.box.layers import settings_layer
from nwsim.box.playable import check_playable
from nwsim.box.starts import StartTable
from nwsim.errors import InputError, unknown
from nwsim.games.records import PERSON, UNFINISHED, parsed_record, record_bytes, start_of
from nwsim.language import language, msg
from nwsim.user_files import read_bytes

MOST_KEPT_OPEN, MOST_MOVES_AT_ONCE = 4, 500


class BoxChoice(msgspec.Struct, forbid_unknown_fields=True):
    seats: dict[str, Seat]  # in turn order
    box: str = ""
    level: tuple[str, int] | None = None  # in place of a box: an answer, and one of its levels
    corrects: str = ""  # or a game, whose position was wrong
    guests: dict[str, str] = {}  # heroes whom the box lacks, and whose dice each borrows


class NewGame(BoxChoice):
    seats: Annotated[dict[str, Seat], msgspec.Meta(min_length=2)]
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
    heading: str
    title: str  # of the box
    begun: str  # in ISO 8601. For a game that does not say, it is when its file last changed
    heroes: list[str]
    outcome: str
    shows_skill: bool  # it is over, and people made all its choices at the first try


class Games:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, threading.RLock()  # a built-in answers one at a time
        self._open: dict[str, OpenGame] = {}  # by version

    def setting(self, asked: BoxChoice) -> Setting:
        return Setting.of(self._box(asked))

    def begin(self, asked: NewGame) -> GameView:
        start = start_of(asked.start, list(asked.seats)) if asked.start else None
        box = start.box if start and start.box else self._box(asked)
        check_playable(box, list(asked.seats))
        seed = secrets.randbits(32) if asked.seed is None else asked.seed
        app = AppState(asked.seats, asked.real_dice, seed, asked.start, begun=moment())
        if start:
            box, app.recounts = box_that_holds(start, box)
        name, over = "", ""
        if asked.corrects:
            earlier, version = self._opened(asked.corrects)
            app.box = earlier.record.app.box
            app.recounts[:0] = (Recount(r.more, r.fewer) for r in earlier.record.app.recounts)
            if earlier.record.app.start and not (earlier.stops or earlier.record.app.retry):
                name, over = asked.corrects, version  # nothing was played in it
        elif not (asked.level or (start and start.box)):
            app.box = asked.box
        return self._added(OpenGame.begin(box, app), name, over)

    def retry(self, name: str, turn: int) -> GameView:
        with self._lock:
            opened = self._opened(name)[0].retried(name, turn, moment())
        return self._added(opened)

    def view(self, name: str) -> GameView:
        opened, version = self._opened(name)
        view = view_of(opened, name, version, with_scenery=True)
        view.begun = view.begun or moment(self._folder.path(GAME, name).stat().st_mtime)
        return view

    def version(self, name: str) -> str:
        return version_of(self._folder.read(GAME, name))

    def position(self, name: str) -> StartTable:
        """As the turn under way began."""
        return replace(self._opened(name)[0].now.start(), moves=()).as_table()

    def change(self, name: str, asked: Change) -> GameView:
        with self._lock:
            self._folder.check_version(GAME, name, asked.version)
            opened, _ = self._opened(name)
            opened = opened.after(asked.moves) if asked.moves else opened.undone()
            version = self._save(name, opened, asked.version)
        return view_of(opened, name, version, with_scenery=False)

    def hints(self, name: str, laid: Sequence[str] = ()) -> list[Hint]:
        return hints_for(self._opened(name)[0].now, laid)

    def listed(self) -> Iterator[ListedGame]:
        for name in self._folder.names(GAME):
            path = self._folder.path(GAME, name)
            with suppress(InputError):  # some other file
                yield _listed(path, language(), path.stat().st_mtime_ns, path.stat().st_size)

    def _box(self, asked: BoxChoice) -> Box:
        if asked.corrects:
            box = self._opened(asked.corrects)[0].now.kit.box
        elif asked.level:
            box = box_of_level(self._folder, *asked.level, len(asked.seats))
        else:
            box = playable_box(self._folder, asked.box)
        for guest, lender in asked.guests.items():
            if lender not in box.heroes:
                raise InputError(unknown(msg("hero"), lender, box.heroes))
            if guest not in box.heroes:
                dice = {f"heroes.{guest}.dice": box[f"heroes.{lender}.dice"]}
                box = lay_over(box, settings_layer(dice))
        return box

    def _added(self, opened: OpenGame, name: str = "", over: str = "") -> GameView:
        with self._lock, self._folder.locked():
            name = name or self._folder.free_name(GAME, "game")
            version = self._save(name, opened, over)
        return view_of(opened, name, version, with_scenery=True)

    def _opened(self, name: str) -> tuple[OpenGame, str]:
        with self._lock:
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
def _listed(path: Path, spoken: str, changed_ns: int, size: int) -> ListedGame:
    record = parsed_record(read_bytes(path, MOST_FILE_BYTES), SavedGame)
    is_of_people = set(record.app.seats.values()) == {PERSON} and not record.app.retry
    return ListedGame(
        *(path.stem, heading_of(path.stem, record), title_of(record)),
        record.app.begun or moment(changed_ns / 1e9),
        *(record.heroes, record.outcome, is_of_people and record.outcome != UNFINISHED),
    )
