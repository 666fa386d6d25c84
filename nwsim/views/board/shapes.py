"""How the board and the pieces look, as plain shapes that matplotlib and SVG can both draw.

The colours are Okabe and Ito's, and none carries a meaning that a letter or a form does not repeat.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from nwsim.box.components import POWERS
from nwsim.box.spelling import word
from nwsim.views.board import geometry as sizes
from nwsim.views.board.geometry import CARD, PAWN, TILE, Geometry, radius_of
from nwsim.views.board.placing import DIRECTIONS
from nwsim.views.wording import own_text

INK, PAPER, ROAD, FAINT, NIGHT = "#1a1a1a", "#ffffff", "#9a9a9a", "#efefef", "#3b4558"
ORANGE, SKY, GREEN, YELLOW = "#e69f00", "#56b4e9", "#009e73", "#f0e442"
BLUE, VERMILION, PINK = "#0072b2", "#d55e00", "#cc79a7"
POWER_COLOURS = dict(zip(POWERS, (SKY, VERMILION, PAPER, GREEN, ORANGE, YELLOW, PINK), strict=True))
_HERO_COLOURS = {"keelin": SKY, "vladimir": ORANGE, "wilko": PINK}
NEW_HERO_COLOURS = ("#4fc9a5", YELLOW, "#b9a7f0", "#f08a5d")  # light enough for a dark letter
MOST_LETTERS = 10  # of a kind of monster, on its card
CLOSED, MONSTER, ADVISED = VERMILION, "#fbe6d5", "#8fdcc4"
_PAWN_HEIGHTS = {CARD: CARD + 0.22, sizes.START: 0.68}  # above the middle of a space of this size
_LINE = Markup('<polyline points="{}" stroke="{}" stroke-width="{}"/>')
_PLATE = Markup(
    '<rect x="{0:.2f}" y="{1:.2f}" width="{2:.2f}" height="{2:.2f}" rx="{3:.2f}" '
    'fill="{4}" stroke="{5}" stroke-width="{6}"/>'
)
_WORDS = Markup('<text x="{:.2f}" y="{:.2f}" font-size="{:.2f}" fill="{}" class="{}">{}</text>')
_DRAWING = Markup('<use x="{0}" y="{1}" width="{2}" height="{2}"/>')  # the page says of what
PIXELS = 40  # to a unit: browsers space the letters badly in a font of less than one pixel


class Line(NamedTuple):
    points: Sequence[complex]
    colour: str
    width: float


class Plate(NamedTuple):
    """A square with rounded corners. Fully rounded, it is a disc."""

    centre: complex
    radius: float
    fill: str
    rounding: float = 1.0  # as a share of the radius
    edge: str = INK
    width: float = 0.05


class Words(NamedTuple):
    centre: complex
    text: str
    size: float
    colour: str = INK
    bold: bool = False
    halo: bool = False  # keeps it legible over a road


class Monster(NamedTuple):
    """A page shows the drawing that belongs to its location, and a chart only its tokens."""

    centre: complex
    tokens: Sequence[str]


Shape = Line | Plate | Words | Monster


def board_shapes(geometry: Geometry) -> Iterator[Shape]:
    """All that never changes, but for the names."""
    board = geometry.board
    for road in geometry.roads:
        yield Line(road.tolist(), PAPER, 0.3)  # so that a crossing looks like a bridge
        yield Line(road.tolist(), ROAD, 0.14)
    yield from (Line(label.leader, INK, 0.03) for label in geometry.labels if label.leader)
    for space, point in enumerate(geometry.points):
        radius = radius_of(board, space)
        if radius == sizes.START:
            yield Plate(point, radius, YELLOW)
            yield Words(point, "start", 0.45, bold=True)
        elif radius < TILE:
            yield Plate(point, radius, PAPER if radius == sizes.PLAIN else ROAD)


def name_shapes(geometry: Geometry) -> Iterator[Shape]:
    for place, label in enumerate(geometry.labels):
        colour = INK if place <= len(geometry.board.locations) else "#555555"
        for number, line in enumerate(label.lines):
            up = ((len(label.lines) - 1) / 2 - number) * sizes.LINE_HEIGHT
            yield Words(label.centre + up * 1j, line, sizes.NAME_SIZE, colour, halo=True)


def tile_shapes(point: complex, sides: Sequence[str]) -> Iterator[Shape]:
    yield Plate(point, TILE, FAINT, rounding=0.1)
    for side, out in DIRECTIONS.items():
        if side in sides:
            yield Line([point, point + out * TILE], BLUE, 0.34)
        else:
            edge = point + out * TILE
            yield Line([edge + out * 0.45j, edge - out * 0.45j], CLOSED, 0.2)


def monster_shapes(monster: Monster, is_drawn: bool = False) -> Iterator[Shape]:
    """The tokens fill its card, or lie in rows at the feet of its drawing."""
    point, tokens = monster
    yield Plate(point, CARD, MONSTER, rounding=0.2, edge=VERMILION, width=0.12)
    chips = [(power, 1) for power in tokens] if len(tokens) <= 4 else list(Counter(tokens).items())
    columns = min(max(len(chips), 3), 4) if is_drawn else math.ceil(math.sqrt(len(chips)))
    for number, (power, count) in enumerate(chips):
        width = (2.3 if is_drawn else 1.76) * CARD
        pitch, rows = width / max(columns, 2), math.ceil(len(chips) / columns)
        row, column = divmod(number, columns)
        in_row = min(columns, len(chips) - row * columns)
        up = (rows - 1 - row) * pitch - 0.75 * CARD if is_drawn else ((rows - 1) / 2 - row) * pitch
        centre = point + complex(pitch * (column - (in_row - 1) / 2), up)
        text = initials(power) + (str(count) if count > 1 else "")
        yield Plate(centre, pitch * 0.48, POWER_COLOURS[power], rounding=0.3, width=0.03)
        yield Words(centre, text, pitch * 1.04 / len(text), "#000000", bold=True)


def location_shapes(
    point: complex, face_down: bool, tokens: Sequence[str] | None, kind: str = ""
) -> list[Shape]:
    if face_down:
        return [Plate(point, CARD, NIGHT, rounding=0.2), Words(point, "?", 1.0, PAPER, bold=True)]
    if tokens is None:
        tick = Line([point - 0.35, point - 0.1 - 0.28j, point + 0.38 + 0.3j], GREEN, 0.14)
        return [Plate(point, CARD, PAPER, rounding=0.2, edge=ROAD), tick]
    name = own_text(kind if len(kind) <= MOST_LETTERS else f"{kind[: MOST_LETTERS - 1]}…")
    label = [Words(point - CARD * 1.2j, name, 0.42, bold=True, halo=True)] if kind else []
    return [Monster(point, tokens), *label]


def initials(power: str) -> str:
    """Two letters, which tell the powers apart in either language."""
    return word(power)[:2].title()


class Pawn(NamedTuple):
    colour: str
    mark: str


def pawns_of(heroes: Iterable[str]) -> dict[str, Pawn]:
    """A new hero whose letter is taken also gets its number in the turn order."""
    order, colours = list(heroes), iter(NEW_HERO_COLOURS)
    letters = [hero[0].upper() for hero in order]
    return {
        hero: Pawn(_HERO_COLOURS[hero], letter)
        if hero in _HERO_COLOURS
        else Pawn(next(colours), f"{letter}{number}" if letters.count(letter) > 1 else letter)
        for number, (hero, letter) in enumerate(zip(order, letters, strict=True), 1)
    }


def pawn_shapes(point: complex, pawn: Pawn, alive: bool) -> Iterator[Shape]:
    yield Plate(point, PAWN, pawn.colour if alive else FAINT, width=0.08)
    yield Words(point, pawn.mark, 0.52 if len(pawn.mark) == 1 else 0.4, bold=True)
    if not alive:
        badge = point + 0.3 + 0.38j
        yield Plate(badge, 0.2, INK)
        for arm in (0.08 + 0.08j, 0.08 - 0.08j):
            yield Line([badge - arm, badge + arm], PAPER, 0.06)


def pawn_points(geometry: Geometry, spaces: Sequence[int]) -> list[complex]:
    """Pawns that share a space stand side by side, and clear of what a card or the start shows."""
    points = []
    for hero, space in enumerate(spaces):
        across = spaces[:hero].count(space) - (spaces.count(space) - 1) / 2
        up = _PAWN_HEIGHTS.get(radius_of(geometry.board, space), 0)
        points.append(geometry.points[space] + complex(across * 1.75 * PAWN, up))
    return points


def trail_shapes(walk: Sequence[complex], pawn: Pawn | None) -> Iterator[Shape]:
    """The spaces of a walk, which go under the board."""
    if walk and pawn:
        yield Line(walk, pawn.colour, 0.85)


def advice_shapes(geometry: Geometry, way: Sequence[int]) -> Iterator[Shape]:
    """The way that is advised, with a ring round its end. It goes under the board."""
    if way:
        points, radius = [geometry.points[s] for s in way], radius_of(geometry.board, way[-1])
        yield Line(points, ADVISED, 0.7)
        yield Plate(points[-1], max(radius, PAWN) * 1.5, ADVISED, edge=GREEN, width=0.12)


def as_svg(shapes: Iterable[Shape]) -> Markup:
    return Markup("").join(map(_element, shapes))


def xy(point: complex) -> tuple[float, float]:
    """SVG counts y downward."""
    return round(point.real * PIXELS, 1), round(-point.imag * PIXELS, 1)


def _element(shape: Shape) -> Markup:
    if isinstance(shape, Monster):
        card, *tokens = monster_shapes(shape, is_drawn=True)
        drawing = _DRAWING.format(*xy(shape.centre + CARD * (-0.75 + 0.98j)), 1.5 * CARD * PIXELS)
        return _element(card) + drawing + as_svg(tokens)
    if isinstance(shape, Line):
        points = " ".join("{},{}".format(*xy(point)) for point in shape.points)
        return _LINE.format(points, shape.colour, shape.width * PIXELS)
    if isinstance(shape, Plate):
        corner, radius = xy(shape.centre + shape.radius * (-1 + 1j)), shape.radius * PIXELS
        look = (shape.fill, shape.edge, shape.width * PIXELS)
        return _PLATE.format(*corner, 2 * radius, radius * shape.rounding, *look)
    style = " ".join(["bold"] * shape.bold + ["halo"] * shape.halo)
    baseline = xy(shape.centre - 0.36j * shape.size)
    return _WORDS.format(*baseline, shape.size * PIXELS, shape.colour, style, shape.text)
