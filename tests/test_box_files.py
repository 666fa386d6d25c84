"""Files as people save and type them."""

import time
import unicodedata

import pytest

from nwsim.box.components import HEROES
from nwsim.box.contents import lay_over, open_box, standard_box
from nwsim.box.files import line_of, read_toml
from nwsim.box.layers import settings_layer
from nwsim.box.playable import check_playable
from nwsim.box.spelling import plain_key
from nwsim.box.variants import variant_for
from nwsim.errors import InputError
from nwsim.quantities import read_count, read_rate

CLEAN = """\
name = "Zoë's doos"  # één
[rules]
hand_limit = 5
step_die = [1, 2, "blank"]
[readings]
may_wait = true
[cards]
skull = 2
[heroes.wilko]
dice = [["fang", "potion", "blank"]]
[board]
start = "library"
locations = ["Café", "oude molen"]
roads = [
  ["library", "Café", 1],
  ["library", "x.e", 2],
  ["x.s", "oude molen", 0],
]
[board.crossroads]
x = ["e", "s"]
[board.positions]
"Café" = [1, 2]
"oude molen" = [0.5, 1]
"""


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def played(path):
    box = open_box(path)
    check_playable(box, HEROES)
    return box.name, box.values, box.assumed


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_encoding_and_line_ending_gives_the_same_box(saved, encoding, ending):
    assert played(saved(CLEAN.replace("\n", ending).encode(encoding))) == played(saved(CLEAN))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("name =", "Name ="),
        ("name =", "```toml\nname ="),
        ("[rules]", "[ RULES ]"),
        ("hand_limit", "Hand-Limit"),
        ("hand_limit", "hand limit"),
        ("hand_limit", '"hand limit"'),
        ("= 5", '= "5"'),
        ("= 5", "= 5.0"),
        ("= 5", "= 5,0"),
        ("= 5", "=\u00a005"),
        ("true", "TRUE"),
        ("true", '"True"'),
        ("[cards]\nskull", "[Kanskaarten]\nDoodshoofd"),
        ('"blank"', '"Blanco"'),
        ('"fang", "potion"', "tand, Toverdrank"),
        ('"fang", "potion"', "“fang”, ‘potion’"),
        ('"Zoë\'s doos"', "„Zoë's doos”"),
        ("Café", unicodedata.normalize("NFD", "Café")),
        ('"Café", 1', '"CAFE", "1"'),
        ('"oude molen", 0', '"Oude-Molen", 0'),
        ('["library", "x.e"', '["Bibliotheek", "X.O"'),
        ('["e", "s"]', '["E", "z"]'),
        ('"Café" =', "café ="),
        ('"oude molen" = [0.5', 'Oude Molen = ["0,5"'),
    ],
)
def test_another_way_to_type_it_gives_the_same_box(saved, clean, typed):
    assert clean in CLEAN
    assert played(saved(CLEAN.replace(clean, typed))) == played(saved(CLEAN))


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("skull = 2", "skull = 2\ndoodshoofd = 3", r"line 9: .*twice.*'cards.skull' on line 8"),
        ("skull = 2", "skull = 2\nskull = 3", r"line 9: .*'cards.skull' is on line 8 too"),
        ("skull = 2", "doodshofd = 2", r"line 8: .*Did you mean 'cards.doodshoofd'"),
        ("skull = 2", "skull = 2.5", r"line 8: cards.skull: must be a whole number"),
        ("skull = 2", "skull = 1.000", r"line 8: .*may be a decimal one or not"),
        ("skull = 2", "skull = '+1'", r'line 8: .*relative as "\+=1"'),
        ("skull = 2", "skull -= 2", r"line 8: cards.skull -: unknown key"),
        ("skull = 2", "skull = '-=9'", r"line 8: cards.skull: is 4, so -9 is too much"),
        ("skull = 2", "skull: 2", r"line 8: .*expected key = value.*'skull: 2'"),
        ("skull = 2", "skull =", r"line 8: .*a value is missing"),
        ("skull = 2", "[cards]", r"line 8: .*heading is there twice"),
        ("hand_limit = 5", "hand_limit = 2", r"line 3: rules.opening_cards: is 3"),
        ('"oude molen", 0', '"oude mole", 0', r"line 17: .*Did you mean 'oude molen'"),
        ('"x.e", 2],', '"x.e", 2]', r"line 16: .*a comma.* opens on line 14"),
        ('"x.e", 2],', '"x.e”, 2],', r"line 16: .*curly"),
        ('"x.e", 2],', '"x.e", -2],', r"line 16: board.roads: item 2: must be"),
        ('["Café", "oude', '["Café", "café", "oude', r"line 13: .*'café' names 2 places"),
        ('"Café" = [1, 2]', '"Café" = [1, 2]\ncafe = [3, 4]', r"line 23: .*place 'cafe'"),
    ],
)
def test_a_mistake_is_named_with_its_line(saved, clean, typed, message):
    with pytest.raises(InputError, match=message):
        played(saved(CLEAN.replace(clean, typed)))


def test_new_places_without_roads_are_one_problem(saved):
    with pytest.raises(InputError, match=r"^[^\n]*line 2: board.roads: .*your own roads too.$"):
        played(saved("[board]\nlocations = ['kerk']"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"#" * 1_000_001, "over 1 MB"),
        (b"a = " + b"[" * 900_000, "nested more than"),
        (b"a = " + b"{a=" * 300_000, "nested more than"),
        (b"a." * 400_000 + b"a = 1", "nested more than"),
        (b"".join(b"k%d = 1\n" % n for n in range(80_000)), "far more keys"),
        (b"a = [" + b"1," * 400_000 + b"]", "far more keys or values"),
        (b"a = " + b"9" * 900_000, "thousands of digits"),
        (b"cards.skull = 0x" + b"f" * 900_000, "a huge number"),
        (b"PK\x03\x04", "not plain text"),
        (b"{\\rtf1 [cards]", "not plain text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "not plain text"),
        (b"%PDF-1.4\n1 0 obj", "not plain text"),
        (bytes(range(256)), "not plain text"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_what_is_past_reason_is_refused_at_once(saved, content, message):
    start = time.process_time()
    with pytest.raises(InputError, match=message):
        open_box(saved(content))
    assert time.process_time() - start < 1


def test_a_file_that_notepad_renamed_is_pointed_at(tmp_path):
    (tmp_path / "doos.toml.txt").touch()
    with pytest.raises(InputError, match=r"no such file. Did you mean"):
        open_box(tmp_path / "doos.toml")


def test_settings_are_as_lenient_as_files():
    typed = ["Cards.Doodshoofd-=1", "rules.hand-limit=5.0", "readings.may wait=True"]
    box = lay_over(standard_box(), settings_layer([*typed, "board.crossroads.NW=[N,o]"]))
    assert box.values == {
        **standard_box().values,
        "cards.skull": 3,
        "rules.hand_limit": 5,
        "readings.may_wait": True,
        "board.crossroads.nw": ("n", "e"),
    }
    assert box["board.crossroads.NW"] == ("n", "e")


def test_variants_are_as_lenient_as_boxes(saved):
    assert variant_for("No-Skulls+extra life") == variant_for("no_skulls+extra_life")
    text = 'Description = “Kort”\r\nPLAYERS = "2"\r\n[Cards]\r\ndoodshoofd = "-= 1"'
    variant = variant_for(saved(text.encode("utf-16")))
    assert variant.changes[0].description == "Kort"
    assert [variant.applied(standard_box(), HEROES[:n])["cards.skull"] for n in (2, 3)] == [3, 4]
    with pytest.raises(InputError, match=r"line 1: players: .*\n.*line 2: rules.live: unknown"):
        variant_for(saved("players = 5\nrules.live = 1"))
    with pytest.raises(InputError, match=r"line 1: cards.skul: unknown"):
        variant_for(saved("cards.skul = 1")).applied(standard_box(), HEROES)


def test_other_files_keep_their_keys_and_can_be_searched_for_them(saved):
    path = saved("Games = 100.000\n\n[[Sweep]]\nTarget Rate = 0,7\nat = {least = 70%}")
    sweep = {"Target Rate": "0,7", "at": {"least": "70%"}}
    assert read_toml(path) == {"Games": "100.000", "Sweep": [sweep]}
    assert plain_key(" Target-Rate") == "target_rate"
    keys = ("games", "sweep", "sweep.target_rate", "sweep.at.least", "seed")
    assert [line_of(path, key) for key in keys] == [1, 3, 4, 5, None]
    with pytest.raises(InputError, match=r"line 2: GAMES: is given twice.* line 1"):
        read_toml(saved("games = 1\nGAMES = 2"))


def test_quantities_as_people_type_them():
    assert {read_rate("--target", rate) for rate in ("70%", "70 %", "0.7", "0,7", 0.7)} == {0.7}
    assert {read_count("--games", n, 1, 10**9) for n in ("100_000", "1e5", 1e5)} == {100_000}
    for unclear in ("100.000", "100,000", "2,3"):
        with pytest.raises(InputError, match="--games"):
            read_count("--games", unclear, 1, 10**9)
