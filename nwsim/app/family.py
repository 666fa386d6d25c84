"""The family: who plays which hero, in which order and how well. It is entered once."""

from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from nwsim.app.boxes import playable_box
from nwsim.app.folder import BOX, FAMILY, Folder
from nwsim.box.components import HEROES, MAX_HEROES
from nwsim.errors import InputError
from nwsim.games.log import Player, Skill
from nwsim.games.records import parsed
from nwsim.language import tr

FORMAT, FILE, USUAL_SKILL = 1, "family", 0.5
Name = Annotated[str, msgspec.Meta(max_length=60)]
Minutes = Annotated[int, msgspec.Meta(ge=5, le=600)]


class Seat(msgspec.Struct):
    hero: str
    name: Name = ""
    skill: Skill = USUAL_SKILL
    plays: bool = True


class Family(msgspec.Struct):
    nwsim: str = "family"
    format: int = FORMAT
    seats: list[Seat] = []  # in turn order, also of heroes whom only another box has
    box: str | None = None  # "" is the standard one, and None the newest in the folder
    minutes: Minutes = 45
    pair: list[str] = []  # two who also play by themselves

    @property
    def players(self) -> list[Player]:
        return [Player(seat.hero, seat.skill, seat.name) for seat in self.seats if seat.plays]

    def check_party(self) -> None:
        if not 2 <= len(self.players) <= MAX_HEROES:
            raise InputError(tr("Two to {most} heroes must play.", most=MAX_HEROES))


class Change(msgspec.Struct, forbid_unknown_fields=True):
    """Only what one press changes, so that two devices never undo each other's work."""

    hero: str = ""  # whose seat the next three are about
    name: Name | UnsetType = UNSET
    skill: Skill | UnsetType = UNSET
    plays: bool | UnsetType = UNSET
    order: list[str] | UnsetType = UNSET
    box: str | UnsetType = UNSET
    minutes: Minutes | UnsetType = UNSET
    pair: Annotated[list[str], msgspec.Meta(max_length=2)] | UnsetType = UNSET


def _stored(folder: Folder) -> Family:
    if not folder.version(FAMILY, FILE):
        return Family()
    try:
        other = tr("damaged: it is not what nwsim wrote.")
        return parsed(folder.read(FAMILY, FILE), Family, "family", FORMAT, other)
    except InputError as error:
        raise InputError(f"{folder.relative(FAMILY, FILE)}: {error}") from None


def family_in(folder: Folder) -> Family:
    """With a box that is there, and a seat for just the heroes of that box."""
    family, boxes, heroes = _stored(folder), folder.names(BOX), list(HEROES)
    if family.box not in ("", *boxes):
        family.box = next(iter(boxes), "")
    with suppress(InputError):  # a box that is being entered
        heroes = list(playable_box(folder, family.box or "").heroes)
    family.seats = [seat for seat in _seated(family, heroes) if seat.hero in heroes]
    playing = [player.hero for player in family.players]
    if len(playing) < 3 or len({*family.pair} & {*playing}) < 2:
        family.pair = []
    return family


def _seated(family: Family, heroes: list[str]) -> list[Seat]:
    """A box's own hero plays only when asked."""
    seats = {seat.hero: seat for seat in family.seats}
    lacking = (Seat(hero, plays=hero in HEROES) for hero in heroes if hero not in seats)
    return [*seats.values(), *lacking]


def change_family(folder: Folder, change: Change) -> Family:
    given = msgspec.to_builtins(change)
    with folder.locked():
        family = _stored(folder)
        seats = {s.hero: s for s in _seated(family, [s.hero for s in family_in(folder).seats])}
        if own := {key: given[key] for key in ("name", "skill", "plays") if key in given}:
            if change.hero not in seats:
                raise InputError(tr("that hero is not in the box."))
            seats[change.hero] = msgspec.structs.replace(seats[change.hero], **own)
        order = dict.fromkeys(hero for hero in (*given.get("order", ()), *seats) if hero in seats)
        shared = {key: given[key] for key in ("box", "minutes", "pair") if key in given}
        family = msgspec.structs.replace(family, seats=[seats[hero] for hero in order], **shared)
        folder.write(FAMILY, FILE, msgspec.json.format(msgspec.json.encode(family)) + b"\n")
    return family_in(folder)
