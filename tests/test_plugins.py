import json
import threading
from dataclasses import replace

import numpy as np
import pytest
from numba.core import event
from scene import A, B, C, D, Scene

import nwsim
from nwsim.ai.builtin.baselines import generous
from nwsim.ai.plugins.compiling import compiled
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import plan_setups
from nwsim.policy import *

HEADER = "from nwsim.policy import *\nbase = 'novice'\n"
HEALER = """
class Care(Memory):
    heal_at: int = {default}

def sharing(game, box, memory: Care):
    if game.phase == PLAY_CARDS and game.lives[weakest_hero(game)] > memory.heal_at:
        return PASS
    return DEFER
"""
PLAIN_LINE = "    {}.get(object())\n"


@pytest.fixture
def plugin(tmp_path):
    def write(text, name="idea.py"):
        (tmp_path / name).write_text(HEADER + text)
        return tmp_path / name

    return write


def games_of(policy, **options):
    games = nwsim.simulate(**{"policy": policy, "players": 3, "games": 150, "jobs": 1, **options})
    return games.games[["outcome", "turns", "monsters_defeated"]]


def always_defers(game, box, memory):
    return DEFER


def test_a_policy_that_always_defers_plays_the_games_of_its_base():
    team = nwsim.team(
        "casual", **dict.fromkeys(("movement", "crossroads", "sharing"), always_defers)
    )
    assert games_of(team).equals(games_of("casual"))


def test_a_built_ins_code_plays_the_same_games_as_a_plug_in():
    assert games_of(nwsim.team("novice", sharing=generous)).equals(games_of("novice"))


@pytest.mark.long
def test_skilleds_own_functions_compile_as_a_plug_in():
    functions = (policy.function for policy in nwsim.team("skilled").policies)
    roles = dict(zip(("movement", "crossroads", "sharing"), functions, strict=True))
    team = nwsim.team("skilled", **roles)
    assert compiled(team).is_compiled
    assert games_of(team).equals(games_of("skilled"))


def test_forgoing_an_option_changes_no_game():
    def crossroads(game, box, memory):
        return PASS

    assert games_of(crossroads).equals(games_of("skilled/never/skilled"))


def test_a_file_may_name_built_ins_and_skilled_fills_the_rest(tmp_path):
    (tmp_path / "mix.py").write_text("sharing = 'selfish'\ncrossroads = 'novice'")
    assert games_of(tmp_path / "mix.py").equals(games_of("skilled/never/selfish"))


@pytest.mark.slow
def test_plain_python_plays_the_very_same_games_and_says_why_it_is_slower(plugin, capfd):
    text = "def movement(game, box, memory):\n{}    return random_choice(memory, legal_actions(game, box, memory))"  # noqa: E501
    fast = games_of(plugin(text.format("")), games=40)
    assert capfd.readouterr().err == ""
    assert games_of(plugin(text.format(PLAIN_LINE), "slow.py"), games=40).equals(fast)
    assert fast.equals(games_of("random/never/generous", games=40))
    notice = capfd.readouterr().err
    assert "'slow.py' runs as plain Python" in notice
    assert "slow.py, line 4" in notice


@pytest.mark.slow
def test_a_notebook_function_with_its_own_memory_travels_to_other_processes():
    class Counting(Memory):
        every = 3
        seen: list[int] = [0, 0]

    def my_sharing(game, box, memory: Counting):
        memory.notes["asked"] = memory.notes.get("asked", 0) + 1
        memory.seen[1] += 1
        assert memory.notes["asked"] == memory.seen[1]
        return PASS if game.phase == PLAY_CARDS and memory.seen[1] % memory.every else DEFER

    team = nwsim.team("novice", sharing=my_sharing, parameters={"every": 5})
    here = games_of(team, games=30)
    assert games_of(team, games=30, jobs=2).equals(here)
    assert not games_of(nwsim.team("novice", sharing=my_sharing), games=30).equals(here)


def test_what_does_not_pickle_stays_in_this_process(capfd):
    lock = threading.Lock()

    def sharing(game, box, memory):
        with lock:
            return DEFER

    team = nwsim.team("novice", sharing=sharing)
    assert games_of(team, games=20, jobs=2).equals(games_of("novice", games=20))
    assert "stays on one core" in capfd.readouterr().err


def test_memory_lasts_one_game_and_a_plug_ins_roles_share_it(plugin):
    path = plugin("""
class Shared(Memory):
    last_turn: int
    moves: int

def movement(game, box, memory: Shared):
    if game.turns < memory.last_turn:
        raise ValueError("left over from the game before")
    memory.last_turn = game.turns
    memory.moves += 1
    return DEFER

def sharing(game, box, memory: Shared):
    if game.phase == HELP_FIGHT and memory.moves == 0:
        raise ValueError("not shared")
    return DEFER
""")
    assert games_of(path).equals(games_of("novice"))


def test_parameters_change_without_a_compile(plugin):
    path = plugin(HEALER.format(default=0))
    lazy = games_of(path)
    with event.install_recorder("numba:compile") as compiles:
        eager = games_of(f"{path}:heal_at=2")
    assert not compiles.buffer
    assert eager.equals(games_of("novice"))
    assert not eager.equals(lazy)


def test_a_changed_variable_in_a_notebook_is_noticed():
    limit = np.array([2])

    def sharing(game, box, memory):
        return PASS if game.phase == PLAY_CARDS and game.lives.min() > limit[0] else DEFER

    team = nwsim.team("novice", sharing=sharing)
    assert compiled(team).is_compiled
    assert games_of(team).equals(games_of("novice"))
    limit[0] = 0
    assert not games_of(team).equals(games_of("novice"))


@pytest.mark.slow
@pytest.mark.parametrize("prefix", ["", PLAIN_LINE], ids=["compiled", "plain"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("return jump(0)", "chose jump(0), which is illegal. Legal: "),
        ("return 1 // (game.turns - game.turns)", "ZeroDivisionError"),
        ("raise ValueError('oops')", "raised ValueError: oops (idea.py, line "),
        ("return game.pile[600]", "IndexError"),
        ("return distance(game, box, 4000, 0)", "IndexError"),
        ("return None", "None, which is not an action"),
    ],
)
def test_a_fault_stops_the_run_and_names_the_policy_seed_and_game(
    plugin, command, prefix, fault, words
):
    first = int((games_of("novice", seed=3).turns >= 100).idxmax())
    assert first > 0
    text = f"def sharing(game, box, memory):\n{prefix}    if game.turns >= 100:\n        {fault}\n"
    path = plugin(text + "    return DEFER")
    done = command("run", "--policy", path, "--players", 3, "--seed", 3, "--jobs", 1)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"the sharing policy 'idea.py' failed at seed 3, game {first}," in done.stderr
    assert words in done.stderr


@pytest.mark.slow
def test_a_fault_in_another_process_is_reported_the_same(plugin):
    path = plugin(f"def sharing(game, box, memory):\n{PLAIN_LINE}    return 7")
    with pytest.raises(nwsim.PolicyError, match=r"seed 0, game 0, .* chose 7, which is illegal"):
        games_of(path, jobs=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    "cheat", ["game.lives[0] = 3", "game.pile_size = 9", "box.hand_limit = 9", "game.pile.sort()"]
)
def test_a_policy_cannot_change_the_game_or_the_box(plugin, cheat):
    with pytest.raises(nwsim.PolicyError, match="read-only"):
        games_of(plugin(f"def sharing(game, box, memory):\n    {cheat}\n    return DEFER"))


def test_a_policy_cannot_tell_two_futures_apart():
    """What it is shown at a question is the same, whatever the seed will bring."""
    shown = set()

    def movement(game, box, memory):
        if game.turns == 1:
            shown.add(vars(game)["_words"].tobytes())
        return DEFER

    (setup,) = plan_setups(
        3, policy=nwsim.team("novice", movement=movement), settings={"rules.opening_cards": 0}
    )
    box = replace(setup.box, values={**setup.box.values, "rules.step_die": (2, 2)})
    records = play_chunk(replace(chunk_of(setup, 0, 0, 20), box=box)).records
    assert len(np.unique(records, axis=0)) > 5
    assert len(shown) <= 1 + 4  # the start, and one for each first step that it may have taken


def test_what_a_plug_in_prints_does_not_spoil_json(plugin, command):
    path = plugin(
        "print('loading')\ndef sharing(game, box, memory):\n    print(1)\n    return DEFER"
    )
    done = command("run", "--policy", path, "--games", 2, "--json")
    assert len(json.loads(done.stdout)["results"]) == 2


@pytest.mark.parametrize(
    ("text", "suffix", "message"),
    [
        ("def sharing(:", "", "idea.py does not load: SyntaxError"),
        ("1 / 0", "", "ZeroDivisionError: division by zero (idea.py, line 3)"),
        ("def sharring(game, box, memory): pass", "", "'sharring'. Did you mean 'sharing'?"),
        ("def sharing(game): pass", "", "a function of exactly (game, box, memory)"),
        ("sharing = 'generus'", "", "Did you mean 'generous'?"),
        ("class M(Memory):\n    word: str = 'a'", "", "must be an int, a float"),
        (HEALER.format(default=1), ":healat=2", "unknown parameter 'healat'. Did you mean"),
        (HEALER.format(default=1), ":heal_at=1.5", "heal_at: must be a whole number"),
        (HEALER.format(default=1), ":heal_at", "must be NAME=VALUE"),
    ],
)
def test_a_bad_plug_in_is_bad_input(plugin, command, text, suffix, message):
    done = command("run", "--policy", f"{plugin(text)}{suffix}")
    assert done.returncode == 2
    assert message in done.stderr


def test_a_function_must_say_which_role_it_plays():
    with pytest.raises(nwsim.InputError, match=r"nwsim.team\(sharing=always_defers\)"):
        games_of(always_defers)


def test_the_helpers_answer_in_the_rulebooks_terms():
    scene = Scene().monster("a", "book", "torch").give(1, "book", "sword").with_lives(3, 1, 2)
    game, box = scene.begin().roll(2).game, scene.tables
    home = scene.space("home")
    assert [distance(game, box, home, place) for place in (A, B, C, D)] == [2, 4, 4, UNREACHABLE]
    assert distance_if(game, box, lay(0, 1), home, D) == 13
    assert (nearest(game, box, home, only(B) | only(D)), nearest(game, box, home, 0)) == (B, -1)
    assert leads_to(game, box, step_toward(game, box, only(C))) == scene.space((2, 1))
    assert hit_chance(game, box, 0, A) == pytest.approx(20 / 36)
    assert hit_chance(game, box, 0, home) == cards_against(game, B) == 0
    assert list(each(cards_against(game, A))) == [BOOK]
    assert (draw_chance(game, SKULL), weakest_hero(game), card_due(game)) == (4 / 44, 1, -1)
    assert not has(game.face_down, 64 + B)


def test_each_plug_in_gets_its_own_neighbours_as_they_are_now(tmp_path):
    text = HEADER + "from knobs import LIMIT\n" + HEALER.format(default="LIMIT")
    for folder, limit in (("a", 2), ("b", 0)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "idea.py").write_text(text)
        (tmp_path / folder / "knobs.py").write_text(f"LIMIT = {limit}")
    assert games_of(tmp_path / "a/idea.py").equals(games_of("novice"))
    assert not games_of(tmp_path / "b/idea.py").equals(games_of("novice"))
    (tmp_path / "b/knobs.py").write_text("LIMIT = 2  # edited")
    assert games_of(tmp_path / "b/idea.py").equals(games_of("novice"))


@pytest.mark.slow
def test_the_check_notes_a_policy_that_never_chooses(plugin, command):
    assert "always defer?" in command("policies", "check", plugin(HEALER.format(default=9))).stdout
    assert (
        "always defer?" not in command("policies", "check", plugin(HEALER.format(default=0))).stdout
    )


@pytest.mark.slow
def test_a_spare_game_has_luck_of_its_own_and_leaves_the_real_one_alone():
    foreseen = []

    def movement(game, box, memory):
        if game.phase == BEGIN_TURN and game.lives[game.active] > 0:
            piles = set()
            for _ in range(20):
                spare = imagine(game, memory)
                try_out(spare, box, memory, ROLL)
                piles.add(spare.pile_size)
            foreseen.append(len(piles))
        return DEFER

    dreamer = nwsim.team("skilled", movement=movement)
    games = nwsim.simulate(policy=["skilled", dreamer], players=3, games=1, jobs=1).games
    assert games.turns.nunique() == 1
    assert max(foreseen) > 1


@pytest.mark.slow
def test_an_illegal_action_in_a_spare_game_is_an_error():
    def movement(game, box, memory):
        try_out(imagine(game, memory), box, memory, discard(SKULL))
        return DEFER

    with pytest.raises(nwsim.PolicyError, match="illegal in the spare game"):
        nwsim.simulate(policy=movement, games=1)
