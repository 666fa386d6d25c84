"""A box in the editor, with its figures and its photo. One that cannot be played is saved too."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from nwsim.analyses.requests import RunRequest
from nwsim.api.studies import analyse
from nwsim.app.folder import BOX, PHOTO, Folder, version_of
from nwsim.app.scenery import Scenery, scenery_of
from nwsim.box import schema
from nwsim.box.checking import CheckedBox, check_file
from nwsim.box.contents import STANDARD, Box, standard_box
from nwsim.box.files import document_in
from nwsim.box.layers import read_layer
from nwsim.box.problems import BoxError, Problem
from nwsim.box.spelling import place_word
from nwsim.box.variants import values_text
from nwsim.errors import InputError, quote
from nwsim.language import tr
from nwsim.play.progress import Progress
from nwsim.views.abilities import additions
from nwsim.views.box_check import warning_for
from nwsim.views.names import key_in_words
from nwsim.views.wording import percent, sentence, span

FIGURE_GAMES, FIGURE_POLICIES = 2_000, ("casual", "skilled")
PHOTO_PIXELS, MOST_PHOTO_PIXELS = 2_000, 80_000_000
_MARK = "# A box of Nachtwacht, saved by nwsim app: "


class Draft(msgspec.Struct, forbid_unknown_fields=True):
    version: str
    given: dict[str, object]  # by dotted key
    assumed: list[str]
    overwrite: bool = False  # even if it was written by hand


class Remark(msgspec.Struct):
    key: str
    text: str
    is_error: bool
    road: int | None  # from 0
    places: list[str]
    removable: str  # the table or key at fault, if the editor has no field to mend it in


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
    has_photo: bool
    values: Mapping[str, Any]
    given: list[str]
    assumed: list[str]
    remarks: list[Remark]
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
    warnings = [(each.key, warning_for(each, box)) for each in checked.contradictions]
    remarks = [_remark(box, each, True, is_ours) for each in checked.problems]
    remarks += [_remark(box, replace(each, key=key), False, is_ours) for key, each in warnings]
    remarks = list({(each.text, each.road): each for each in remarks}.values())
    return OpenBox(
        name,
        version_of(content) if name else "",
        bool(name) and not is_ours,
        bool(name) and folder.path(PHOTO, name).is_file(),
        box.values,
        [key for key, source in box.sources.items() if source != STANDARD],
        list(dict.fromkeys(_assumed_keys(box))),
        remarks,
        OwnPieces.of(box, not checked.problems),
        scenery_of(box) if with_scenery and not checked.problems else None,
    )


def _checked(folder: Folder, name: str) -> CheckedBox:
    if not name:
        return CheckedBox(standard_box(), (), (), ())
    return check_file(folder.existing(BOX, name))


def playable_box(folder: Folder, name: str) -> Box:
    if (checked := _checked(folder, name)).problems:
        raise BoxError([replace(each, source=name) for each in checked.problems])
    return checked.box


def _assumed_keys(box: Box) -> Iterator[str]:
    """The board is assumed as a whole, and anything else key by key."""
    for key in box.assumed:
        if key.partition(".")[0] == "board":
            yield "board"
        else:
            yield from (each for each in box.values if f"{each}.".startswith(f"{key}."))


def _remark(box: Box, problem: Problem, is_error: bool, is_ours: bool) -> Remark:
    key, values = schema.proper_key(problem.key), box.values
    tiles = [each.removeprefix(schema.TILES) for each in values if each.startswith(schema.TILES)]
    names = [*values.get("board.locations", ()), *values.get("board.junctions", ()), *tiles]
    places = [n for n in names if quote(n) in problem.message or key == schema.TILES + n]
    if is_error and not is_ours:  # its owner can find the line
        text = str(replace(problem, source=tr("the file")))
    elif key in ("board.start", "board.locations", "board.roads") and not values.get(key):
        text = tr("The board needs a start, a location and a road.")
    else:
        about = key_in_words("board" if key.startswith("board") else key)
        about = quote(places[0]) if key.startswith(schema.TILES) and places else about
        text = sentence(f"{about}: {problem.message.removesuffix('.')}")
        for name in (*places, values.get("board.start", "")):  # as the page shows them
            text = text.replace(quote(name), quote(place_word(name)))
    road = problem.item - 1 if key == "board.roads" and problem.item else None
    removable = key if key == "rules.duds" else schema.own_table(key)
    is_stuck = is_error and is_ours and removable not in standard_box().own_tables
    return Remark(key, text, is_error, road, places, removable if is_stuck else "")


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
        folder.check_version(BOX, name, draft.version)
        if draft.version and not draft.overwrite and not _is_ours(folder.read(BOX, name)):
            raise HandWritten(tr("{name} was written by hand.", name=quote(name)))
        if draft.version:  # a box may have a name other than its file's
            content = box_bytes(_checked(folder, name).box.name, draft.given, draft.assumed)
        folder.write(BOX, name, content, draft.version)
        return open_in_editor(folder, name, with_scenery=False)


def check_content(content: bytes) -> None:
    """Raises unless the editor could open it."""
    read_layer(document_in(content, tr("the file")), tr("the file"), "")


def copy_in(folder: Folder, name: str, content: bytes) -> OpenBox:
    """A file from elsewhere is copied as it is, and never over another."""
    check_content(content)
    with folder.locked():
        name = folder.free_name(BOX, name) if folder.path(BOX, name).exists() else name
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


def save_photo(folder: Folder, name: str, content: bytes) -> None:
    """It is made anew, so that nothing but its pixels is kept."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "WEBP")) as photo:
            if photo.width * photo.height > MOST_PHOTO_PIXELS:
                raise ValueError
            photo.thumbnail((PHOTO_PIXELS, PHOTO_PIXELS))
            ImageOps.exif_transpose(photo).convert("RGB").save(small := io.BytesIO(), "JPEG")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(
            tr(
                "that is not a JPEG, PNG or WebP photo of at most {most} megapixels.",
                most=MOST_PHOTO_PIXELS // 10**6,
            )
        ) from None
    folder.write(PHOTO, name, small.getvalue())
