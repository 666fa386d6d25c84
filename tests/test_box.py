import pytest
from scene import BOARD, box_with

import nwsim
from nwsim.box.components import CARDS, HEROES, POWERS
from nwsim.box.contents import open_box, standard_box
from nwsim.box.playable import check_playable
from nwsim.errors import InputError

SMALL_BOARD = '[board]\nstart = "home"\nlocations = ["a"]\nroads = [["home", "a", 1]]\n'


@pytest.fixture
def box_file(tmp_path):
    def write(text):
        path = tmp_path / "mine.toml"
        path.write_text(text, encoding="utf-8")
        return path

    return write


def test_the_standard_box_has_the_rulebooks_counts():
    box = standard_box()
    board = check_playable(box, HEROES)
    assert (len(board.locations), len(board.crossroads)) == (13, 4)
    assert sum(box[f"tokens.{power}"] for power in POWERS) == 42
    assert sum(box[f"cards.{card}"] for card in CARDS) == 44


def test_a_file_gives_only_what_differs(box_file):
    box = open_box(box_file("[cards]\nskull = 2\n[board.crossroads]\nnw = ['n', 'e']"))
    changes = {"cards.skull": 2, "board.crossroads.nw": ("n", "e")}
    assert box.values == {**standard_box().values, **changes}
    assert box.name == "mine"


def test_roads_replace_the_whole_board(box_file):
    box = open_box(box_file(SMALL_BOARD))
    assert check_playable(box, HEROES).places == ("a", "home")
    assert "board" not in box.assumed


def test_a_given_value_is_no_longer_assumed_unless_listed(box_file):
    text = "assumed = ['cards.vega', 'rules.lives']\n[cards]\nskull = 4\nvega = 1\nbook = '+=1'"
    box = open_box(box_file(text + "\n[board.crossroads]\nnw = ['n', 'e']"))
    assert set(box.assumed) == {*standard_box().assumed, "rules.lives"} - {"cards.skull"}


def test_settings_are_laid_in_order_and_may_be_relative():
    box = box_with(["cards.skull=1", "cards.skull+=3", "cards.vega-=2", "heroes.wilko.power=book"])
    assert (box["cards.skull"], box["cards.vega"], box["heroes.wilko.power"]) == (4, 3, "book")
    assert standard_box()["cards.vega"] == 5


def test_a_setting_can_mend_the_file_below_it(box_file):
    path = box_file("[rules]\nlives = 5")
    assert nwsim.simulate(box=path, set={"rules.max_lives": 5}, games=1).summary.games.sum() == 2


@pytest.mark.parametrize("policy", ["random", "novice", "skilled"])
@pytest.mark.parametrize(
    "settings",
    [
        {"rules.draw_on": []},
        {"rules.opening_cards": 0, "rules.hand_limit": 0},
        {"rules.opening_cards": 0, "cards": dict.fromkeys(CARDS, 0)},
        {"monsters.cards": 0, "monsters.blanks": 13},
        {"monsters.tokens_each": 0, "tokens": dict.fromkeys(POWERS, 0)},
        {"rules.lives": 0},
    ],
)
def test_empty_lists_and_counts_of_zero_are_fine(settings, policy):
    summary = nwsim.simulate(set=settings, policy=policy, games=50).summary
    assert summary.games.tolist() == [50, 50]
    assert summary.stalled.sum() == 0


def board_at_the_limits(locations=32, crossroads=6, spaces=400):
    ring = [f"l{n}" for n in range(locations)]
    roads = [[one, other, 5] for one, other in zip(ring, ring[1:] + ring[:1], strict=True)]
    for n in range(crossroads):
        roads += [[f"x{n}.{side}", ring[4 * n + k], 5] for k, side in enumerate("nesw")]
    used = locations + 1 + crossroads + 5 * len(roads)
    return {
        "start": "home",
        "locations": ring,
        "roads": [*roads, ["home", "l0", spaces - used]],
        "crossroads": {f"x{n}": ["n", "e"] for n in range(crossroads)},
    }


def test_a_box_at_all_the_limits_plays(box_file):
    board = board_at_the_limits()
    tiles = "\n".join(f"{name} = {sides}" for name, sides in board.pop("crossroads").items())
    text = "\n".join(f"{key} = {value!r}" for key, value in board.items())
    path = box_file(f"[board]\n{text}\n[board.crossroads]\n{tiles}")
    settings = {
        "monsters.cards": 32,
        "tokens": {"potion": 61, "book": 60, "torch": 60, "sword": 60},
        "cards": {"bandage": 94, "potion": 33, "book": 33, "torch": 33, "sword": 33},
    }
    results = nwsim.simulate(box=path, set=settings, policy=["skilled", "random"], games=50)
    assert results.summary.mean_monsters_defeated.max() > 25


def with_roads(*roads, **more):
    return {**BOARD, "roads": [*BOARD["roads"], *roads], **more}


BEHIND_ONE_TILE = {**BOARD, "crossroads": {"x": ["w"]}}
STAR = [f"j{n}" for n in range(63)]


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (board_at_the_limits(locations=33), r"board.locations: must have 1 to 32 .* not 33"),
        (board_at_the_limits(crossroads=7), r"7 crossroads; the limit is 6"),
        (board_at_the_limits(spaces=401), r"401 spaces; the limit is 400"),
        (BEHIND_ONE_TILE, r"no laying of the tiles can reach 'c', 'd'"),
        (with_roads(["a", "hom", 1]), r"unknown place 'hom'. Did you mean 'home'\?"),
        (with_roads(["a", "x", 1]), r"'x' is a crossroad: name a side"),
        (with_roads(["a", "x.w", 1]), r"2 roads end on 'x.w'"),
        (with_roads(["a", "a", 0]), r"from 'a' to itself"),
        (with_roads(["a", "b"]), r"board.roads: item 7: a road is"),
        (with_roads(["a", "b", -1]), r"item 7: must be a whole number from 0 to 400"),
        (with_roads(junctions=["a"]), r"'a' names 2 places"),
        (with_roads(*(["a", j, 0] for j in STAR), junctions=STAR), r"65 roads meet at 'a'"),
        (
            with_roads(["a", "y.n", 1], crossroads={"x": ["w", "e"], "y": ["s"]}),
            r"crossroads.y: needs an open side on a road",
        ),
        (with_roads(crossroads={"x": ["w", "w"]}), r"lists a side twice"),
        (with_roads(positions={"hme": [0, 0]}), r"positions.hme: unknown place"),
        (with_roads(positions={"a": [0, float("nan")]}), r"must lie between"),
        ({"roads": [["a", "b", 1]]}, r"board.start: is missing"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(board, message):
    with pytest.raises(InputError, match=message):
        check_playable(box_with(board=board), HEROES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[card]\nskull = 1", r"mine.toml, line 1: card: unknown key. Did you mean 'cards'\?"),
        ("[rules]\nskull = 1", r"Did you mean 'cards.skull'\? Allowed in \[rules\]: lives,"),
        ("[heroes.kelin]\npower = 'book'", r"Did you mean 'heroes.keelin'\?"),
        ("cards = 3", r"cards: is a table"),
        ("[cards.skull]", r"cards.skull: must be a whole number"),
        ("assumed = ['cards.skul']", r"assumed: item 1: unknown key. Did you mean 'cards.skull'"),
        ("format = 2\nnew = 1", r"reads format 1, not 2.$"),
        ("[cards\n", r"mine.toml, line 1: not valid TOML: a heading needs its closing \]"),
        ("name = 3\n[cards]\nskull = -1\nvega = true", r"name: .*\n.*skull.*\n.*vega.* not true"),
    ],
)
def test_a_bad_file_is_refused_with_every_cause(box_file, text, message):
    with pytest.raises(InputError, match=message):
        open_box(box_file(text))
