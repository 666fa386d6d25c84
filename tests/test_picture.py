"""The board picture: every space and name can be made out, whatever the board."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from boards import HOSTILE_NAMES, hard_boxes, hostile_file, standard_with_positions
from hypothesis import given, settings
from matplotlib.backends.backend_agg import FigureCanvasAgg
from strategies import boxes

import nwsim
from nwsim.cli.box import draw
from nwsim.views.board import geometry as geometries
from nwsim.views.board.geometry import geometry_of, radius_of
from nwsim.views.board.naming import shown
from nwsim.views.board.placing import DIRECTIONS

HARD = hard_boxes()


def assert_spaces_apart(geometry):
    points = np.array(geometry.points)
    radii = np.array([radius_of(geometry.board, space) for space in range(len(points))])
    gaps = np.abs(points[:, None] - points) - radii[:, None] - radii
    assert gaps[~np.eye(len(points), dtype=bool)].min() > -0.05


@pytest.mark.slow
@pytest.mark.parametrize("name", HARD)
def test_no_space_or_name_covers_another(name):
    geometry = geometry_of(HARD[name])
    assert_spaces_apart(geometry)
    for one, other in combinations(geometry.labels, 2):
        apart, reach = one.centre - other.centre, one.half + other.half
        assert abs(apart.real) > reach.real or abs(apart.imag) > reach.imag
    for label in geometry.labels:
        apart = np.array(geometry.points) - label.centre
        assert not ((abs(apart.real) < label.half.real) & (abs(apart.imag) < label.half.imag)).any()


@pytest.mark.slow
@settings(max_examples=10)
@given(boxes())
def test_any_board_can_be_laid_out(box_and_heroes):
    assert_spaces_apart(geometry_of(box_and_heroes[0]))


@pytest.mark.parametrize("name", ["tangled", "hostile"])
def test_all_text_fits_the_picture(name):
    figure = nwsim.open_box(HARD[name]).draw()
    renderer = FigureCanvasAgg(figure).get_renderer()
    for text in figure.axes[0].texts:
        assert all(figure.bbox.contains(*at) for at in text.get_window_extent(renderer).corners())


@pytest.mark.parametrize("name", ["no positions", "some positions", "small"])
def test_a_road_leads_where_the_side_of_its_crossroad_points(name):
    geometry = geometry_of(HARD[name])
    board = geometry.board
    for (*ends, _), path in zip(board.roads, board.road_spaces, strict=True):
        along = geometry.points[path[-1]] - geometry.points[path[0]]
        for end, heading in zip(ends, (along, -along), strict=True):
            for gate in board.road_ends[end][1]:
                assert abs(np.angle(heading / DIRECTIONS[gate.side], deg=True)) < 30


def test_positions_are_kept_to_scale():
    box = nwsim.open_box()
    geometry = geometry_of(box)
    origin = geometry.point_of("library")
    scale = (geometry.point_of("east") - origin).real / 3
    for place in geometry.board.places:
        given = complex(*box[f"board.positions.{place}"])
        assert geometry.point_of(place) - origin == pytest.approx(given * scale, abs=1e-3)


def test_the_layout_is_the_same_every_time():
    first = geometry_of(standard_with_positions()).points
    geometries._geometry.cache_clear()
    assert geometry_of(standard_with_positions()).points == first


def test_names_stay_text_and_only_a_guessed_board_is_called_assumed(tmp_path):
    draw(str(hostile_file(tmp_path)), str(tmp_path / "own.SVG"))
    draw(None, str(tmp_path / "standard.svg"))
    own, standard = (
        "".join("".join(ElementTree.parse(tmp_path / name).getroot().itertext()).split())
        for name in ("own.SVG", "standard.svg")
    )
    assert all(shown(name).replace(" ", "") in own for name in HOSTILE_NAMES)
    assert "assumed" in standard
    assert "assumed" not in own


def test_a_box_draws_itself_in_a_notebook():
    assert nwsim.open_box()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("out", "message"), [("board.jpg", "must end in .png or .svg"), ("no/board.png", "no folder")]
)
def test_a_bad_place_for_the_picture_is_refused(tmp_path, out, message):
    with pytest.raises(nwsim.InputError, match=message):
        draw(None, str(tmp_path / out))
