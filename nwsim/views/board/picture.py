"""The board as a matplotlib figure: empty, or with the pieces of a position on it."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import BoxStyle, FancyBboxPatch

from nwsim.box.components import POWERS
from nwsim.box.contents import Box
from nwsim.box.spelling import word
from nwsim.errors import InputError, Option, quote
from nwsim.language import counted, msg, tr
from nwsim.views.assumptions import assumed_line_for
from nwsim.views.board import shapes
from nwsim.views.board.geometry import CARD, Geometry, geometry_of
from nwsim.views.board.naming import board_is_assumed, lives_text, shown, things
from nwsim.views.board.shapes import Line, Monster, Plate, Shape, Words
from nwsim.views.figure import Chart, drawing
from nwsim.views.names import box_name
from nwsim.views.wording import hero_text

if TYPE_CHECKING:
    from nwsim.games.film import Pieces

FORMATS = ("png", "svg")
INCHES_A_UNIT = 0.32
POINTS_A_UNIT = 72 * INCHES_A_UNIT
DOTS_AN_INCH, MOST_DOTS = 110, 6000
LEAST_WIDTH = 22.0  # leaves room for the text under a small board
TITLE_SIZE, NOTE_SIZE, NOTE_HEIGHT = 0.68, 0.44, 0.68
TILE_KEY = msg("A crossroad's tile is open along its blue roads, and closed at a bar. North is up.")


def board_figure(box: Box) -> Chart:
    geometry = geometry_of(box)
    board = geometry.board
    drawn = list(shapes.board_shapes(geometry))
    for number in range(len(board.locations)):
        drawn.append(Plate(geometry.points[number], CARD, shapes.NIGHT, rounding=0.2))
    for name, sides in board.tiles:
        drawn += shapes.tile_shapes(geometry.point_of(name), sides)
    notes = [
        tr(
            "{spaces}, with {locations} (dark squares), {junctions} (grey discs) and "
            "{crossroads}. Each is one step, as is each white dot.",
            spaces=counted(board.spaces, "space", "spaces"),
            locations=counted(len(board.locations), "location", "locations"),
            junctions=counted(len(board.junctions), "junction", "junctions"),
            crossroads=counted(len(board.tiles), "crossroad", "crossroads"),
        ),
    ]
    if board.tiles:
        notes.append(tr(TILE_KEY))
    if board_is_assumed(box):
        notes.append(
            tr("This board is assumed: a guess, not the real one. Enter yours in a box file.")
        )
    title = tr("Board: {box}", box=shown(box_name(box.name))) + (
        f" ({tr('assumed')})" if board_is_assumed(box) else ""
    )
    return _figure(geometry, [*drawn, *shapes.name_shapes(geometry)], title, notes)


def position_figure(
    pieces: "Pieces", game: str, advice: Sequence[str] = (), ways: Sequence[Sequence[int]] = ()
) -> Chart:
    """`advice` comes first among the notes, and `ways` hold the spaces that it leads over."""
    geometry = geometry_of(pieces.box)
    moment = (
        tr("turn {turn:,} ({active})", turn=pieces.turn, active=hero_text(pieces.active))
        if pieces.turn
        else tr("set-up")
    )
    tokens = ", ".join(f"{shapes.initials(power)} {word(power)}" for power in POWERS)
    notes = [
        *advice,
        *(
            tr(
                "{hero} ({mark}): {lives}, holding {hand}.",
                hero=hero_text(hero),
                mark=shapes.pawns_of(pieces.lives)[hero].mark,
                lives=lives_text(lives),
                hand=things(pieces.hands[hero]),
            )
            for hero, lives in pieces.lives.items()
        ),
        tr("Pile: {cards}.", cards=counted(pieces.pile, "card", "cards")),
        "",
        tr(
            "A question mark is a face-down card, a tick a cleared location, and a cross "
            "a dead hero."
        ),
        tr("Tokens: {tokens}.", tokens=tokens),
    ]
    if pieces.tiles:
        notes.append(tr(TILE_KEY))
    notes.append(shown(assumed_line_for(pieces.box)))
    advised = (shapes.advice_shapes(geometry, way) for way in ways)
    drawn = [*chain(*advised), *_position_shapes(geometry, pieces)]
    return _figure(geometry, drawn, f"{game}: {moment}", notes)


def _position_shapes(geometry: Geometry, pieces: "Pieces") -> Iterator[Shape]:
    yield from shapes.board_shapes(geometry)
    for name, point in zip(geometry.board.locations, geometry.points, strict=False):
        yield from shapes.location_shapes(
            point, name in pieces.face_down, pieces.monsters.get(name), pieces.kinds.get(name, "")
        )
    for name, sides in pieces.tiles.items():
        yield from shapes.tile_shapes(geometry.point_of(name), sides)
    yield from shapes.name_shapes(geometry)
    points = shapes.pawn_points(geometry, list(pieces.spaces.values()))
    for (hero, pawn), point in zip(shapes.pawns_of(pieces.lives).items(), points, strict=True):
        yield from shapes.pawn_shapes(point, pawn, pieces.lives[hero] > 0)


@drawing()
def _figure(geometry: Geometry, drawn: Iterable[Shape], title: str, notes: Sequence[str]) -> Chart:
    low, high = geometry.low, geometry.high
    width = max(high.real - low.real, LEAST_WIDTH)
    left = (low.real + high.real - width) / 2
    titles, lines = _wrapped([title], width, TITLE_SIZE * 1.2), _wrapped(notes, width, NOTE_SIZE)
    top, bottom = high.imag + len(titles) + 0.4, low.imag - NOTE_HEIGHT * (len(lines) + 0.8)
    inches = (width * INCHES_A_UNIT, (top - bottom) * INCHES_A_UNIT)
    figure = Chart(inches, min(DOTS_AN_INCH, MOST_DOTS / max(inches)), facecolor=shapes.PAPER)
    figure.has_caption = True
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, left + width), ylim=(bottom, top))
    axes.set_aspect("equal")
    axes.set_axis_off()
    for layer, shape in enumerate(drawn):
        _draw(axes, shape, layer)
    for number, line in enumerate(titles):
        corner = complex(left + 0.7, top - 0.9 - number)
        _write(axes, Words(corner, line, TITLE_SIZE, bold=True), "left", 0)
    for number, line in enumerate(lines):
        corner = complex(left + 0.7, low.imag - NOTE_HEIGHT * (number + 0.5))
        _write(axes, Words(corner, line, NOTE_SIZE), "left", 0)
    return figure


def _wrapped(texts: Sequence[str], width: float, size: float) -> list[str]:
    columns = int((width - 1.4) / (0.54 * size))
    return [line for text in texts for line in textwrap.wrap(text, columns) or [""]]


def _draw(axes: Axes, shape: Shape, layer: int) -> None:
    if isinstance(shape, Monster):
        for part in shapes.monster_shapes(shape):
            _draw(axes, part, layer)
        return
    if isinstance(shape, Words):
        _write(axes, shape, "center", layer)
        return
    width = shape.width * POINTS_A_UNIT
    if isinstance(shape, Line):
        xs, ys = [p.real for p in shape.points], [p.imag for p in shape.points]
        line = Line2D(xs, ys, linewidth=width, color=shape.colour, solid_capstyle="round")
        axes.add_artist(line).set_zorder(layer)
        return
    pad = shape.radius * shape.rounding
    core = max(shape.radius - pad, 1e-6)
    corner = (shape.centre.real - core, shape.centre.imag - core)
    style = BoxStyle.Circle(pad) if shape.rounding == 1 else BoxStyle.Round(pad)
    plate = FancyBboxPatch(corner, 2 * core, 2 * core, style, linewidth=width, zorder=layer)
    plate.set(facecolor=shape.fill, edgecolor=shape.edge)
    axes.add_artist(plate)


def _write(axes: Axes, words: Words, align: str, layer: int) -> None:
    halo = {"facecolor": shapes.PAPER, "edgecolor": "none", "alpha": 0.8, "pad": 0.5}
    axes.text(
        words.centre.real,
        words.centre.imag - 0.36 * words.size,
        words.text,
        fontsize=words.size * POINTS_A_UNIT,
        fontweight="bold" if words.bold else "normal",
        color=words.colour,
        horizontalalignment=align,
        bbox=halo if words.halo else None,
        zorder=layer,
        parse_math=False,  # a name may hold dollar signs
        usetex=False,
    )


def image_format(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(
            tr("must end in .png or .svg, not {path}.", path=quote(os.fspath(path))), Option("out")
        )
    return kind
