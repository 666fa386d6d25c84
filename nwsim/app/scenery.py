"""The board and the pieces as the page draws them. It has the geometry of the replay page."""

from collections.abc import Mapping, Sequence

import msgspec

from nwsim.box.arranging import where_is
from nwsim.box.contents import Box
from nwsim.box.starts import Where
from nwsim.games.film import Pieces
from nwsim.views.board.geometry import geometry_of
from nwsim.views.board.naming import board_is_assumed, shown, space_texts, tile_text
from nwsim.views.board.shapes import PIXELS, xy

Point = tuple[float, float]


class Space(msgspec.Struct):
    at: Point
    text: str
    where: Where  # as a position file names it
    kind: str  # location, start, junction, crossroad or plain


class Label(msgspec.Struct):
    at: Point
    lines: Sequence[str]


class Scenery(msgspec.Struct):
    view: tuple[float, float, float, float]
    spaces: list[Space]
    roads: list[list[Point]]
    labels: list[Label]
    turns: Mapping[str, Sequence[Sequence[str]]]  # of each tile, as its open sides
    is_assumed: bool


class Table(msgspec.Struct):
    """What lies on the table at one moment."""

    turn: int
    active: str
    pile: int
    spaces: Mapping[str, int]
    lives: Mapping[str, int]
    hands: Mapping[str, Sequence[str]]
    face_down: list[str]
    monsters: Mapping[str, Sequence[str]]
    tiles: Mapping[str, Sequence[str]]
    kinds: Mapping[str, str]  # of the monsters that have one

    @classmethod
    def of(cls, pieces: Pieces) -> "Table":
        return cls(
            *(int(pieces.turn), pieces.active, int(pieces.pile), pieces.spaces, pieces.lives),
            *(pieces.hands, sorted(pieces.face_down), pieces.monsters, pieces.tiles, pieces.kinds),
        )


def scenery_of(box: Box) -> Scenery:
    geometry = geometry_of(box)
    board, size = geometry.board, (geometry.high - geometry.low) * PIXELS
    kinds = ["location"] * len(board.locations) + ["start"] + ["junction"] * len(board.junctions)
    kinds += ["crossroad"] * len(board.tiles) + ["plain"] * (board.spaces - len(board.places))
    spaces = zip(geometry.points, space_texts(board, tile_text), kinds, strict=True)
    return Scenery(
        (*xy(complex(geometry.low.real, geometry.high.imag)), size.real, size.imag),
        [
            Space(xy(at), text, where_is(board, n), kind)
            for n, (at, text, kind) in enumerate(spaces)
        ],
        [[xy(point) for point in road[::2].tolist()] for road in geometry.roads],
        [
            Label(xy(label.centre), label.lines)
            for name, label in zip(board.places, geometry.labels, strict=True)
            if name not in board.crossroads or tile_text(name) == shown(name)  # or its corner tells
        ],
        dict(zip(board.crossroads, board.tile_turns, strict=True)),
        board_is_assumed(box),
    )
