"""Any input gives a result or an InputError."""

import tomllib
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nwsim.box
from nwsim.box.checking import check_file
from nwsim.box.components import HEROES
from nwsim.box.contents import lay_over, open_box, standard_box
from nwsim.box.files import read_toml
from nwsim.box.layers import settings_layer
from nwsim.box.playable import check_playable
from nwsim.box.schema import READERS, TABLES
from nwsim.box.tidying import MAX_KEY_LENGTH, tidy
from nwsim.box.variants import variant_for
from nwsim.errors import InputError
from nwsim.quantities import read_count, read_number, read_rate
from nwsim.views.box_check import findings_sheet

FOLDER = Path(nwsim.box.__file__).parent
STANDARD = (FOLDER / "standard.toml").read_text(encoding="utf-8")
VARIANT = 'description = "x"\nplayers = [2]\nrules = { lives = "-=1" }\n[cards]\nskull = "+=2"\n'
PIECES = [
    *"[]{}=,.#\"'“”‘’\\\n\r\t\0 -+_09eé",
    *('"""', "'''", "[[", "]]", "nan", "inf", "1e999", "True", "+=", "-=300", "2024-02-30", "%"),
    *("9" * 5000, "nw.e", "library", "veer", "blank", "[board]", "roads", "assumed", "\\ud800"),
]
pieces = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=5).map("".join)
keys = st.sampled_from([*READERS, *sorted(TABLES), "board.crossroads.x", "board.positions.well"])
scalars = st.integers(-1, 9) | st.floats() | st.booleans() | st.sampled_from(PIECES) | st.none()
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(pieces, inner, max_size=2)
)


@st.composite
def mutations(draw):
    text = draw(st.sampled_from([STANDARD, VARIANT]))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.randoms(use_true_random=False)).randrange(len(text) + 1)
        text = text[:at] + draw(pieces) + text[at + draw(st.sampled_from([0, 1, 3, 30])) :]
    return text.encode(draw(st.sampled_from(["utf-8", "utf-16", "cp1252"])), errors="replace")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "mine.toml"


def is_playable(path):
    try:
        for heroes in (HEROES, *combinations(HEROES, 2)):
            check_playable(open_box(path), heroes)
    except InputError:
        return False
    return True


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*sets no values")
@settings(max_examples=150)
@given(st.binary(max_size=40) | mutations())
def test_any_file_gives_a_box_or_an_error_and_check_agrees(path, content):
    path.write_bytes(content)
    passes = False
    with suppress(InputError):
        verdict = check_file(path)
        findings_sheet(verdict, "mine.toml")
        passes = not verdict.problems
    assert passes == is_playable(path)
    with suppress(InputError):
        variant_for(path).applied(standard_box(), HEROES[:2])
    with suppress(InputError):
        read_toml(path)


@settings(max_examples=300)
@given(mutations())
def test_tidying_leaves_the_meaning_of_strict_toml_alone(content):
    try:
        text = content.decode().replace("\r\n", "\n")
        expected = tomllib.loads(text)
    except ValueError:
        return
    if "9" * MAX_KEY_LENGTH not in text:
        assert repr(tomllib.loads(tidy(text)[0])) == repr(expected)


@settings(max_examples=300)
@given(keys | pieces, st.sampled_from(["=", "+=", "-=", ""]), pieces, values)
def test_any_setting_gives_a_box_or_an_error(key, sign, text, value):
    for setting in (key + sign + text, {key: value}):
        with suppress(InputError):
            check_playable(lay_over(standard_box(), settings_layer(setting)), HEROES)


@settings(max_examples=300)
@given(st.text("0123456789eE.,_%+- ", max_size=24) | pieces | values)
def test_any_quantity_is_within_bounds_or_an_error(typed):
    with suppress(InputError):
        assert 1 <= read_count("--games", typed, 1, 10**9) <= 10**9
    with suppress(InputError):
        assert 0 <= read_rate("--target", typed) <= 1
    with suppress(InputError):
        assert -5 <= read_number("slips", typed, -5, 5) <= 5
