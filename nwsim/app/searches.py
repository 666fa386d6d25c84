"""What a search for levels and one for a guide share: a folder with the box and the skills."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from nwsim.ai.builtin.family import with_skill
from nwsim.app.boxes import box_bytes, playable_box
from nwsim.app.family import Family
from nwsim.app.folder import Folder, Kind, moment
from nwsim.box.contents import STANDARD, Box, open_box
from nwsim.box.schema import POSITIONS
from nwsim.errors import InputError, options_spelt_by
from nwsim.language import tr


class Search(msgspec.Struct):
    """An answer of an earlier release has none."""

    made: str  # the date and time, in ISO 8601
    box: str  # its name in the folder
    skills: dict[str, float]


def box_beside(answer: Kind) -> Kind:
    return Kind(answer.before, "/box.toml")


def _search_beside(answer: Kind) -> Kind:
    return Kind(answer.before, "/search.json")


@contextmanager
def searching(folder: Folder, kind: Kind, stem: str, family: Family) -> Iterator[str]:
    """Gives the name of a new answer. If the search fails, nothing of it stays."""
    box = playable_box(folder, family.box or "")
    given = {key: box[key] for key, source in box.sources.items() if source != STANDARD}
    search = Search(moment(), family.box or "", _skills(family))
    with folder.locked():
        name = folder.free_name(Kind(kind.before, ""), stem)
        folder.write(box_beside(kind), name, box_bytes(box.name, given, list(box.assumed)))
        folder.write(_search_beside(kind), name, msgspec.json.encode(search))
    try:
        with options_spelt_by(lambda keyword: keyword.replace("_", " ")):
            yield name
    except BaseException:
        shutil.rmtree(folder.path(kind, name).parent, ignore_errors=True)
        raise


def _skills(family: Family) -> dict[str, float]:
    return {player.hero: player.skill for player in family.players}


def table_of(family: Family) -> dict[str, Any]:
    """The options that seat it."""
    teams = {hero: with_skill(skill) for hero, skill in _skills(family).items()}
    first = next(iter(teams.values()))
    seats = {hero: team for hero, team in teams.items() if team != first}
    return {"policy": first, "seat": seats or None, "heroes": ",".join(teams)}


class Standing(msgspec.Struct):
    made: str
    box: str | None  # its name in the folder, if that is known
    outdated: str  # why, if it is


def standing_of(folder: Folder, kind: Kind, name: str, family: Family) -> Standing:
    was = open_box(folder.existing(box_beside(kind), name))
    made = moment(folder.path(kind, name).stat().st_mtime)
    search = Search(made, "" if was.name == STANDARD else was.name, _skills(family))
    with suppress(InputError, msgspec.MsgspecError):
        search = msgspec.json.decode(folder.read(_search_beside(kind), name), type=Search)
    try:
        now = playable_box(folder, search.box)
    except InputError:
        return Standing(search.made, None, tr("Out of date: the box has changed since."))
    if _played(now) != _played(was):
        outdated = tr("Out of date: the box has changed since.")
    elif search.skills != _skills(family):
        outdated = tr("Out of date: who plays, or how well, has changed since.")
    else:
        outdated = ""
    return Standing(search.made, search.box, outdated)


def _played(box: Box) -> dict[str, object]:
    return {key: value for key, value in box.values.items() if not key.startswith(POSITIONS)}
