"""A box in the editor, with its figures. One that cannot be played is saved too."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from nwsim.analyses.requests import RunRequest
from nwsim.api.studies import analyse
from nwsim.app.folder import BOX, PHOTO, Folder, version_of
from nwsim.app.photos import change_photo
from nwsim.app.remarks import Remark, field_names, remarks_on
from nwsim.app.scenery import Scenery, scenery_of
from nwsim.box import schema
from nwsim.box.checking import CheckedBox, check_file
from nwsim.box.contents import STANDARD, Box, standard_box
from nwsim.box.files import document_in
from nwsim.box.layers import read_layer
from nwsim.box.values import own_name
from nwsim.box.variants import values_text
from nwsim.errors import InputError, quote
from nwsim.language import tr
from nwsim.play.progress import Progress
from nwsim.views.abilities import additions
from nwsim.views.wording import percent, span

FIGURE_GAMES, FIGURE_POLICIES = 2_000, ("casual", "skilled")
_MARK = "# A box of Nachtwacht, saved by nwsim app: "


class Draft(msgspec.Struct, forbid_unknown_fields=True):
    version: str
    given: dict[str, object]  # by dotted key
    assumed: list[str]
    overwrite: bool = False  # even if it was written by hand
    copy_of: str = ""  # the box whose photo a new one gets


class OwnPieces(msgspec.Struct):
    """What a box has that a page cannot know beforehand."""

    heroes: Sequence[str]
    cards: Sequence[str]
    held: Sequence[str]
    kinds: Sequence[str]
    uses: Mapping[str, int]  # of the abilities that have a limit
    has_timer: bool
    additions: list[str]  # in sentences, if it can be played

    @classmethod
    def of(cls, box: Box, is_playable: bool) -> "OwnPieces":
        return cls(
            *(box.heroes, box.cards, box.held_cards, box.monster_kinds),
            {each.name: each.uses for each in box.abilities if each.uses},
            any(each.when == "quiet" for each in box.abilities),
            list(additions(box.values).values()) if is_playable else [],
        )


class OpenBox(msgspec.Struct):
    name: str
    version: str
    by_hand: bool
    photo: str  # its version, if there is one
    values: Mapping[str, Any]
    given: list[str]
    assumed: list[str]
    remarks: list[Remark]
    field_names: Mapping[str, str]
    pieces: OwnPieces
    scenery: Scenery | None  # if it can be played


class HandWritten(InputError):
    """Saving would lose the owner's comments and layout."""


def open_in_editor(folder: Folder, name: str, with_scenery: bool = True) -> OpenBox:
    """With no name, it is the standard box."""
    with folder.locked():
        content = folder.read(BOX, name) if name else b""
        checked = _checked(folder, name)
    box, is_ours = checked.box, _is_ours(content)
    return OpenBox(
        name,
        version_of(content) if name else "",
        bool(name) and not is_ours,
        folder.version(PHOTO, name) if name else "",
        box.values,
        [key for key, source in box.sources.items() if source != STANDARD],
        list(dict.fromkeys(_assumed_keys(box))),
        remarks_on(checked, is_ours),
        field_names(box),
        OwnPieces.of(box, not checked.problems),
        scenery_of(box) if with_scenery and not checked.problems else None,
    )


def _checked(folder: Folder, name: str) -> CheckedBox:
    if not name:
        return CheckedBox(standard_box(), (), (), ())
    return check_file(folder.existing(BOX, name))


def playable_box(folder: Folder, name: str) -> Box:
    if (checked := _checked(folder, name)).problems:
        heading = tr("{name} cannot be played yet. Mend it under Our box.", name=quote(name))
        remarks = remarks_on(checked, _is_ours(folder.read(BOX, name)))
        raise InputError("\n".join([heading, *(each.text for each in remarks if each.is_error)]))
    return checked.box


def _assumed_keys(box: Box) -> Iterator[str]:
    """The board is assumed as a whole, and anything else key by key."""
    for key in box.assumed:
        if key.partition(".")[0] == "board":
            yield "board"
        else:
            yield from (each for each in box.values if f"{each}.".startswith(f"{key}."))


def new_hero_key(typed: str) -> str:
    """The key of a new hero's dice."""
    key = f"heroes.{own_name(typed)}.dice"
    try:
        schema.reader_of(key)
    except InputError:
        text = tr(
            "{name} cannot be a new hero's name. Choose one that is unlike the others'.",
            name=quote(typed),
        )
        raise InputError(text) from None
    return key


def box_bytes(name: str, given: Mapping[str, Any], assumed: list[str]) -> bytes:
    """Its first line has a digest of the rest, which tells whether anyone has edited it."""
    for key in given:
        schema.reader_of(key)
    body = values_text({"name": name, "assumed": assumed, **given}).encode(errors="replace")
    return f"{_MARK}{version_of(body)}\n".encode() + body


def _is_ours(content: bytes) -> bool:
    first, _, body = content.partition(b"\n")
    return first == f"{_MARK}{version_of(body)}".encode()


def save_draft(folder: Folder, name: str, draft: Draft) -> OpenBox:
    content = box_bytes(name, draft.given, draft.assumed)
    check_content(content)
    with folder.locked():
        if folder.version(BOX, name) == version_of(content):  # sent again after a reload
            return open_in_editor(folder, name, with_scenery=False)
        folder.check_version(BOX, name, draft.version)
        if draft.version and not draft.overwrite and not _is_ours(folder.read(BOX, name)):
            raise HandWritten(tr("{name} was written by hand.", name=quote(name)))
        if draft.version:  # a box may have a name other than its file's
            content = box_bytes(_checked(folder, name).box.name, draft.given, draft.assumed)
        folder.write(BOX, name, content, draft.version)
        if draft.copy_of and folder.version(PHOTO, draft.copy_of):
            change_photo(
                folder, name, folder.version(PHOTO, name), folder.read(PHOTO, draft.copy_of)
            )
        return open_in_editor(folder, name, with_scenery=False)


def check_content(content: bytes) -> None:
    """Raises unless the editor could open it."""
    read_layer(document_in(content, tr("the file")), tr("the file"), "")


def copy_in(folder: Folder, name: str, content: bytes) -> OpenBox:
    """A file from elsewhere is copied as it is, and never over another."""
    check_content(content)
    with folder.locked():
        name = folder.free_name(BOX, name) if folder.is_taken(BOX, name) else name
        folder.write(BOX, name, content, "")
    return open_in_editor(folder, name)


class Figure(msgspec.Struct):
    policy: str
    players: int
    win_rate: str
    interval: str
    minutes: int


def figures_for(box: Box) -> list[Figure]:
    request = RunRequest(
        box=box, policy=FIGURE_POLICIES, games=FIGURE_GAMES, details=True, keep_games=False, jobs=1
    )
    return [
        Figure(
            row.policy,
            row.players,
            percent(row.win_rate, 0),
            span(row.ci_low, row.ci_high, 0),
            round(row.experience.minutes.median),
        )
        for row in analyse(request, Progress())._answer.rows
        if row.experience
    ]
