"""A replay as one offline page.

The page knows no rules. It has a *frame* for each sentence of the story, and for each *slot* in its
markup a track: the frames at which that slot changes, and to what.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from markupsafe import Markup

from nwsim.box.spelling import word
from nwsim.engine.state import OVER
from nwsim.games.film import Pieces
from nwsim.games.replay import PlayedGame
from nwsim.language import counted, tr
from nwsim.views.abilities import ability_lines
from nwsim.views.board import shapes
from nwsim.views.board.geometry import Geometry, geometry_of
from nwsim.views.board.naming import board_is_assumed, lives_text, monster_place, things
from nwsim.views.board.shapes import PIXELS, as_svg, xy
from nwsim.views.pages import render
from nwsim.views.replay.narrator import Narrator, Sentence
from nwsim.views.replay.story import closing_lines, row_text, title_of, win_chances
from nwsim.views.wording import card_text, percent

LEAST_PIXELS = 21  # to a unit: a narrower window scrolls the board, so that names stay legible
MOST_HEARTS = 6
_CARD = Markup('<li style="background:{}">{}</li>')
_NOW = Markup('<line x1="{0}" x2="{0}" y1="0" y2="100"/>')
_ITEM = Markup("<li>{}</li>")

# Its name, what it shows in short, and the markup for that.
Slot = tuple[str, Hashable, Callable[[], Markup | str]]


class Mark(NamedTuple):
    """A turn that a review points at."""

    turn: int
    text: str
    better: Sequence[int]  # the spaces to which the better plan leads, in order


class Notes(NamedTuple):
    """What a review adds to the page."""

    findings: Sequence[str]
    marks: Sequence[Mark]
    footnotes: Sequence[str]


def replay_page(replay: PlayedGame, notes: Notes | None = None) -> str:
    setup, chances = replay._setup, win_chances(replay)
    geometry, pieces = geometry_of(setup.box), Pieces(replay._kit, replay._first_game())
    size, marks = geometry.high - geometry.low, notes.marks if notes else ()
    return render(
        "replay.html",
        title=tr("{title}, reviewed", title=title_of(replay)) if notes else title_of(replay),
        row=row_text(setup),
        closing=[*closing_lines(replay), *(notes.footnotes if notes else ())],
        board_is_assumed=board_is_assumed(setup.box),
        corner=xy(complex(geometry.low.real, geometry.high.imag)),
        size=(round(size.real * PIXELS), round(size.imag * PIXELS)),
        least_width=round(size.real * LEAST_PIXELS),
        roads=as_svg(shapes.board_shapes(geometry)),
        names=as_svg(shapes.name_shapes(geometry)),
        board=geometry.board,
        heroes=shapes.pawns_of(setup.heroes),
        abilities=ability_lines(setup.box.abilities),
        powers=[
            (word(p), shapes.initials(p), colour) for p, colour in shapes.POWER_COLOURS.items()
        ],
        curve=" ".join("{},{}".format(*_point(chances, n)) for n in range(len(chances))),
        notes=notes,
        marks=[(mark, _point(chances, max(mark.turn - pieces.turn - 1, 0))) for mark in marks],
        film=_film(replay, geometry, pieces, marks),
    )


def _point(chances: Sequence[float], number: int) -> tuple[float, float]:
    """On the curve of the chance to win, in a square of 100 that the page stretches."""
    return round(100 * number / max(len(chances) - 1, 1), 2), round(100 - 100 * chances[number], 1)


def _film(
    replay: PlayedGame, geometry: Geometry, first: Pieces, marks: Sequence[Mark]
) -> dict[str, Any]:
    narrator, chances = Narrator(first), win_chances(replay)
    sentences, turn_starts = [], []
    tracks: dict[str, tuple[list[int], list[int]]] = {}
    showing: dict[str, Hashable] = {}
    numbers: dict[tuple[str, Hashable], int] = {}
    markup: list[Markup] = []
    for frame, sentence in enumerate(chain([narrator.opening()], narrator.tell(replay._frames()))):
        sentences.append(sentence.text)
        turn_starts += [frame] if sentence.is_heading else []
        pieces = narrator.pieces
        # The curve has a point for each turn that is told, and a last one for the end.
        point = len(chances) if pieces.game.phase == OVER else pieces.turn - first.turn
        for slot, key, draw in chain(
            _slots(geometry, pieces, narrator, sentence),
            _chance_slots(chances, point),
            _review_slots(geometry, marks, pieces.turn),
        ):
            if slot in showing and showing[slot] == key:
                continue
            showing[slot] = key
            if (slot, key) not in numbers:
                numbers[slot, key] = len(markup)
                markup.append(Markup.escape(draw()))
            frames, values = tracks.setdefault(slot, ([], []))
            frames.append(frame)
            values.append(numbers[slot, key])
    story = {"sentences": sentences, "turnStarts": turn_starts, "turnsBefore": first.turn}
    words = {
        "turn": tr("Turn {turn} of {last}"),
        "first": tr("Set-up") if first.is_set_up else tr("Start"),
        **{"play": tr("Play"), "pause": tr("Pause")},
        **{"zoomIn": tr("Zoom in"), "zoomOut": tr("Whole board")},
    }
    return story | {"words": words, "tracks": tracks, "markup": markup}


def _slots(
    geometry: Geometry, pieces: Pieces, narrator: Narrator, sentence: Sentence
) -> Iterator[Slot]:
    yield from _board_slots(geometry, pieces)
    trail = [geometry.points[space] for space in sentence.walk]
    yield (
        "trail",
        (pieces.active, *sentence.walk),
        lambda: as_svg(
            shapes.trail_shapes(trail, shapes.pawns_of(pieces.lives).get(pieces.active))
        ),
    )
    yield "pile", pieces.pile, lambda: counted(pieces.pile, "card", "cards")
    yield (
        "face-down",
        len(pieces.face_down),
        lambda: counted(len(pieces.face_down), "card", "cards"),
    )
    yield "tiles", tuple(pieces.tiles.values()), narrator.tiles
    monsters = tuple((name, tuple(tokens)) for name, tokens in pieces.monsters.items())
    yield "monsters", monsters, lambda: _monster_list(pieces)
    points = shapes.pawn_points(geometry, list(pieces.spaces.values()))
    for hero, point in zip(pieces.lives, points, strict=True):
        yield from _hero_slots(pieces, narrator, hero, point)


def _chance_slots(chances: list[float], point: int) -> Iterator[Slot]:
    """`point` counts from 1, and is 0 before the first turn."""
    if chances:
        across, _ = _point(chances, max(point - 1, 0))
        yield "chance", point, lambda: percent(chances[point - 1]) if point else ""
        yield "chance-now", point, lambda: _NOW.format(across)


def _review_slots(geometry: Geometry, marks: Sequence[Mark], turn: int) -> Iterator[Slot]:
    if marks:
        here = tuple(mark for mark in marks if mark.turn == turn)
        ways = [shapes.advice_shapes(geometry, mark.better) for mark in here]
        key = turn if here else None
        yield "better", key, lambda: as_svg(chain(*ways))
        yield "mistake", key, lambda: " ".join(mark.text for mark in here)


def _board_slots(geometry: Geometry, pieces: Pieces) -> Iterator[Slot]:
    for number, name in enumerate(geometry.board.locations):
        tokens = tuple(pieces.monsters[name]) if name in pieces.monsters else None
        card = (
            geometry.points[number],
            name in pieces.face_down,
            tokens,
            pieces.kinds.get(name, ""),
        )
        yield f"location-{number}", card, partial(_drawn, shapes.location_shapes, *card)
    for number, (name, sides) in enumerate(pieces.tiles.items()):
        tile = (geometry.point_of(name), sides)
        yield f"tile-{number}", tile, partial(_drawn, shapes.tile_shapes, *tile)


def _drawn(shapes_of: Callable[..., Iterable[shapes.Shape]], *what: object) -> Markup:
    return as_svg(shapes_of(*what))


def _hero_slots(pieces: Pieces, narrator: Narrator, hero: str, point: complex) -> Iterator[Slot]:
    lives, hand, space = pieces.lives[hero], tuple(pieces.hands[hero]), pieces.spaces[hero]
    pawn = (point, shapes.pawns_of(pieces.lives)[hero], lives > 0)
    yield f"pawn-{hero}", pawn, partial(_drawn, shapes.pawn_shapes, *pawn)
    yield f"lives-{hero}", lives, lambda: _lives(lives)
    yield f"place-{hero}", space, lambda: narrator.spaces[space]
    yield f"hand-{hero}", hand, lambda: _hand(hand)
    yield f"active-{hero}", hero == pieces.active, lambda: tr("in turn") * (hero == pieces.active)


def _lives(lives: int) -> Markup:
    hearts = "♥" * lives if lives <= MOST_HEARTS else "♥"
    return Markup('<span aria-hidden="true">{}</span> {}').format(hearts, lives_text(lives))


def _hand(cards: tuple[str, ...]) -> Markup:
    items = (
        _CARD.format(shapes.POWER_COLOURS.get(card, shapes.FAINT), card_text(card))
        for card in cards
    )
    return Markup("").join(items) or Markup('<li class="none">{}</li>').format(tr("no cards"))


def _monster_list(pieces: Pieces) -> Markup:
    items = (
        f"{monster_place(name, pieces.kinds)}: {things(tokens)}"
        for name, tokens in pieces.monsters.items()
    )
    return Markup("").join(map(_ITEM.format, items)) or _ITEM.format(tr("none"))
