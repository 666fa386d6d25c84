"""Shapes as SVG, for a page. SVG counts y downward."""

from collections.abc import Iterable

from markupsafe import Markup

from nwsim.views.board.shapes import Line, Plate, Shape

_LINE = Markup('<polyline points="{}" stroke="{}" stroke-width="{}"/>')
_PLATE = Markup(
    '<rect x="{0:.2f}" y="{1:.2f}" width="{2:.2f}" height="{2:.2f}" rx="{3:.2f}" '
    'fill="{4}" stroke="{5}" stroke-width="{6}"/>'
)
_WORDS = Markup('<text x="{:.2f}" y="{:.2f}" font-size="{:.2f}" fill="{}" class="{}">{}</text>')
PIXELS = 40  # to a unit: browsers space the letters badly in a font of less than one pixel


def as_svg(shapes: Iterable[Shape]) -> Markup:
    return Markup("").join(map(_element, shapes))


def xy(point: complex) -> tuple[float, float]:
    return round(point.real * PIXELS, 1), round(-point.imag * PIXELS, 1)


def _element(shape: Shape) -> Markup:
    if isinstance(shape, Line):
        points = " ".join("{},{}".format(*xy(point)) for point in shape.points)
        return _LINE.format(points, shape.colour, shape.width * PIXELS)
    if isinstance(shape, Plate):
        corner, radius = xy(shape.centre + shape.radius * (-1 + 1j)), shape.radius * PIXELS
        look = (shape.fill, shape.edge, shape.width * PIXELS)
        return _PLATE.format(*corner, 2 * radius, radius * shape.rounding, *look)
    style = "bold" if shape.bold else "halo" if shape.halo else ""
    baseline = xy(shape.centre - 0.36j * shape.size)
    return _WORDS.format(*baseline, shape.size * PIXELS, shape.colour, style, shape.text)
