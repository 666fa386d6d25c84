"""A plug-in plays the code and the data that its files hold, however it reaches them.

Its fingerprint follows those, and not the layout of nwsim.
"""

import re
import types
from dataclasses import replace

import numpy as np
import pytest
from numba import njit
from test_plugins import HEADER, PLAIN_LINE, games_of

import nwsim
import nwsim.policy
from nwsim.ai.builtin.casual import Habits
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.plugins.reach import UNSURE, Reach
from nwsim.ai.teams import team_for
from nwsim.engine.driver import Memory
from nwsim.policy import *

POLICY = "def sharing(game, box, memory):\n{plain}    return PASS if {test} and is_legal(game, box, PASS) else DEFER\n"  # noqa: E501
HELPERS = """
from numba import njit
import numpy as np
LIMITS = np.array([{limit}])
LIMIT = {limit}
def early(turn, place=0):
    return turn < LIMITS[place]
@njit(cache=True)
def cached(turn, place=0):
    return turn < LIMITS[place]
def below(turn, config):
    return turn < config.LIMIT
def apply(test, turn, place=0):
    return test(turn, place)
"""
WAYS = {
    "name": ("from box_of_tricks.helpers import early", "early(game.turns, {place})"),
    "module": ("from box_of_tricks import helpers", "helpers.cached(game.turns, {place})"),
    "package": ("import box_of_tricks.helpers", "box_of_tricks.helpers.early(game.turns, {place})"),
    "module as argument": (
        "from box_of_tricks import helpers as h",
        "h.below(game.turns, h) and h.early(0, {place})",
    ),
    "function as argument": (
        "from box_of_tricks.helpers import *",
        "apply(cached, game.turns, {place})",
    ),
}


@pytest.fixture
def write(tmp_path):
    def write_files(way, limit, place=0, plain=""):
        imports, test = WAYS[way]
        (tmp_path / "box_of_tricks").mkdir(exist_ok=True)
        (tmp_path / "box_of_tricks" / "helpers.py").write_text(HELPERS.format(limit=limit))
        policy = POLICY.format(plain=plain, test=test.format(place=place))
        (tmp_path / "idea.py").write_text(f"{HEADER}{imports}\n{policy}")
        return tmp_path / "idea.py"

    return write_files


@pytest.mark.slow
@pytest.mark.parametrize(("way", "plain"), [*((way, "") for way in WAYS), ("module", PLAIN_LINE)])
def test_each_way_to_a_helper_notices_edits_and_checks_bounds(write, tmp_path, way, plain):
    assert compiled(team_for(write(way, 0, plain=plain))).is_compiled != bool(plain)
    assert games_of(write(way, 0, plain=plain)).equals(games_of("novice"))
    assert not games_of(write(way, 9999, plain=plain)).equals(games_of("novice"))
    with pytest.raises(nwsim.PolicyError, match="IndexError"):
        games_of(write(way, 9999, place=7, plain=plain))
    assert not list(tmp_path.rglob("*.nb[ic]"))


@pytest.mark.long
def test_a_new_process_loads_a_plug_in_from_the_cache_until_a_helper_changes(write, python):
    script = (
        "import nwsim, sys; from numba.core import event\n"
        "with event.install_recorder('numba:compile') as compiles:\n"
        "    results = nwsim.simulate(policy=sys.argv[1], players=3, games=150)\n"
        "print(results.as_json()['results'][0]['mean_turns'], bool(compiles.buffer))"
    )
    path = write("module as argument", 0)
    before = str(games_of(path).turns.mean())
    assert python("-c", script, path).stdout.split() == [before, "False"]
    write("module as argument", 9999)
    assert (
        python("-c", script, path).stdout.split()[0] == str(games_of(path).turns.mean()) != before
    )


def test_a_notebooks_own_compiled_helper_is_not_left_frozen():
    settings = types.ModuleType("settings")
    settings.LIMIT = 0
    early = njit(lambda turn: turn < settings.LIMIT)
    early(0)

    def sharing(game, box, memory):
        return PASS if early(game.turns) and is_legal(game, box, PASS) else DEFER

    settings.LIMIT = 9999
    assert not games_of(nwsim.team("novice", sharing=sharing)).equals(games_of("novice"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "reading",
    [
        "DATA = json.loads(FILE.read_text())\ndef limit(): return DATA['limit']",
        "class D:\n    n = json.loads(FILE.read_text())['limit']\ndef limit(): return D().n",
        "@functools.cache\ndef limit(): return json.loads(FILE.read_text())['limit']",
    ],
    ids=["a dict", "a class", "read late"],
)
def test_a_study_does_not_go_on_after_a_data_file_has_changed(tmp_path, reading):
    turns = games_of("novice").turns
    assert turns[:32].max() < turns.max() - 10  # so the first games do not show the change
    start = "import functools, json, pathlib\nFILE = pathlib.Path(__file__).with_name('w.json')\n"
    policy = POLICY.format(plain="", test="game.turns > limit()")
    (path := tmp_path / "idea.py").write_text(f"{HEADER}{start}{reading}\n{policy}")
    (tmp_path / "w.json").write_text('{"limit": 9999}')
    for games in (100, 150):
        games_of(path, games=games, out=tmp_path / "study")
    (tmp_path / "w.json").write_text(f'{{"limit": {turns[:32].max()}}}')
    with pytest.raises(nwsim.InputError, match="has changed"):
        games_of(path, games=160, out=tmp_path / "study")


@pytest.mark.parametrize("body", ["open('x')", "__import__('os')", "np.load('x')", "os.environ"])
def test_what_can_read_the_outside_world_is_never_cached(body):
    scope = {"np": np, "os": __import__("os")}
    exec(f"def sharing(game, box, memory): return {body}", scope)
    assert Reach(scope["sharing"]).fingerprint.startswith(UNSURE)


@pytest.mark.slow
def test_recursion_stays_compiled_and_without_end_is_an_error(tmp_path, python):
    """In a process of its own, because a failure is a crash."""
    helper = (
        "def depth(game, n, deepest):\n"
        "    return 0 if n == deepest else game.lives[n % 2] % (1 + depth(game, n + 1, deepest))\n"
    )
    policy = POLICY.format(plain="", test="depth(game, 0, 50 if game.turns < 5 else 10**9) > 9")
    (path := tmp_path / "idea.py").write_text(HEADER + helper + policy)
    done = python("-m", "nwsim", "run", "--policy", path, "--games", 5)
    assert (done.returncode, "plain Python" in done.stderr) == (1, False)
    assert int(re.search(r"'idea.py' failed at seed 0, game 0, turn (\d+)", done.stderr)[1]) >= 5
    assert "RecursionError" in done.stderr


def test_a_list_of_actions_stays_as_it_was():
    position = nwsim.Position.start(set={"rules.opening_cards": 0})
    memory, later = position.memory(), position.after(PASS)
    listed = legal_actions(position.game, position.box, memory)
    legal_actions(later.game, later.box, memory)
    assert listed.tolist() == position.actions() != later.actions()


def test_notes_are_said_to_need_plain_python():
    def sharing(game, box, memory):
        memory.notes["x"] = 1
        return DEFER

    assert compiled(team_for(sharing)).policies[2].why_plain == "memory.notes needs plain Python"


@pytest.mark.slow
def test_an_illegal_discard_names_the_cards():
    def sharing(game, box, memory):
        return {OVER_LIMIT: CROSSROAD}.get(game.phase, DEFER)

    with pytest.raises(nwsim.PolicyError, match=r"discard\(CROSSROAD\). Legal: discard\([A-Z]+\)"):
        games_of(sharing)


PLUGIN = """
import nwsim
from nwsim.policy import *
from nwsim.policy import hit_chance as helper

class Nerves(Memory):
    hoards: float = 0.9
    seen: list[int] = [0, 0]

def sharing(game, box, memory):
    if helper(game, box, 0, 0) > random_fraction(memory) and nwsim.policy.has(game.alive, 0):
        return PASS + memory.seen[0]
    return DEFER
"""


def fingerprint_of(source, **imported):
    scope = {"__name__": "idea", **imported}
    exec(source, scope)
    digest = Reach(scope["sharing"], scope["Nerves"]).fingerprint
    assert not digest.startswith(UNSURE)
    return digest


def test_a_fingerprint_stays_when_the_helpers_move_or_change_their_inner_names(monkeypatch):
    before = fingerprint_of(PLUGIN)
    for helper in (nwsim.policy.hit_chance, nwsim.policy.random_fraction, nwsim.policy.has):
        monkeypatch.setattr(helper, "__module__", "nwsim.elsewhere")
        monkeypatch.setattr(helper, "__name__", "renamed")
    monkeypatch.setattr(Memory, "__module__", "nwsim.elsewhere")
    monkeypatch.setattr(nwsim, "seen", nwsim.policy, raising=False)  # as a new module would
    assert fingerprint_of(PLUGIN) == before


def test_a_fingerprint_stays_when_memory_gets_another_private_field(monkeypatch):
    before = fingerprint_of(PLUGIN)
    added = replace(Memory.FIELDS["_stream"], name="_added", offset=Memory.WORDS)
    monkeypatch.setattr(Memory, "FIELDS", Memory.FIELDS | {"_added": added})
    monkeypatch.setattr(Memory, "WORDS", Memory.WORDS + 1)
    assert fingerprint_of(PLUGIN) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("hit_chance as", "distance as"),
        ("policy.has", "policy.only"),
        ("hoards: float = 0.9", "hoards: int = 1"),
        ("hoards: float", "caution: float = 0.1\n    hoards: float"),
        ("[0, 0]", "[0, 0, 0]"),
        ("list[int]", "list[float]"),
        ("Nerves(Memory)", "Nerves(Habits)"),
    ],
)
def test_a_fingerprint_changes_with_all_that_changes_the_compiled_code(old, new):
    assert fingerprint_of(PLUGIN.replace(old, new), Habits=Habits) != fingerprint_of(PLUGIN)
