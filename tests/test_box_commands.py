import json
import re

import pytest

from nwsim.box.components import HEROES
from nwsim.box.contents import open_box, standard_box
from nwsim.box.playable import check_playable


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.toml"


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("language", ["en", "nl"])
def test_the_template_changes_nothing_until_it_is_filled_in(command, path, language):
    assert command("box", "new", path, "--lang", language).returncode == 0
    text = path.read_text(encoding="utf-8")
    with pytest.warns(UserWarning, match="sets no values"):
        box = open_box(path)
    assert (box.values, box.assumed) == (standard_box().values, standard_box().assumed)

    full = open_box(write(path, re.sub("(?m)^#", "", text)))
    assert full.assumed == ()
    in_english = json.dumps(full.values).replace("bibliotheek", "library")
    assert json.loads(in_english) == json.loads(json.dumps(standard_box().values))


@pytest.mark.parametrize("language", ["en", "nl"])
def test_each_guess_of_the_template_can_be_entered_alone(command, path, language):
    command("box", "new", path, "--lang", language)
    text = path.read_text(encoding="utf-8")
    for entry in re.finditer(r"(?m)^# \w+ = (\[\n(#  .*\n)+# \]|.+)", text):
        entered = text[: entry.start()] + entry[0].replace("# ", "") + text[entry.end() :]
        if not entry[0].startswith("# roads"):  # they replace the whole board
            check_playable(open_box(write(path, entered)), HEROES)


def test_new_never_overwrites(command, path):
    done = command("box", "new", write(path, "mine"))
    assert (done.returncode, path.read_text()) == (2, "mine")
    assert "already exists" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "new no/such/folder.toml",
        "new mine.toml --lang fr",
        "check missing.toml",
        "show a.toml --box b.toml",
        "show --variant easy --variant hard",
        "show --set rules.lives=9",
    ],
)
def test_bad_input_exits_with_one_message(command, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = command("box", *arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("Error")) == (2, "", 1)
    assert not list(tmp_path.iterdir())


BROKEN = """\
[cards]
skul = 2
vega = -1
[tokens]
potion = 6
[board]
start = "home"
locations = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m"]
roads = [
  ["home", "a", "far"],
  ["a", "b"],
  ["hme", "c", 1],
  ["X.n", "d", 1],
]
crossroads.x = ["up"]
"""


def test_check_reports_every_problem_with_its_line(command, path):
    done = command("box", "check", write(path, BROKEN))
    assert (done.returncode, done.stdout) == (2, "")
    assert re.findall(r"Error: .*, line (\d+): ([\w.]+)", done.stderr) == [
        ("2", "cards.skul"),
        ("3", "cards.vega"),
        ("5", "tokens"),
        ("10", "board.roads"),
        ("11", "board.roads"),
        ("12", "board.roads"),
        ("15", "board.crossroads.x"),
    ]
    assert "too few tokens with 2 heroes" in done.stderr


def test_check_does_not_blame_what_follows_from_a_bad_value(command, path):
    done = command("box", "check", write(path, "[rules]\nlives = 5\nmax_lives = 'five'"))
    assert done.stderr.count("Error") == 1


def test_check_warns_where_the_rulebook_says_otherwise(command, path):
    text = "cards.veer = 4\ncards.skull = 9\ntokens.book = 9\nheroes.wilko.dice = [[veer, boek]]"
    done = command("box", "check", write(path, text))
    assert done.returncode == 0
    assert re.findall(r"Warning: .*, line (\d)", done.stderr) == list("13444")
    assert "cards.feather: is 4, but the rulebook has 3." in done.stderr
    assert "50 cards, 43 tokens" in done.stdout
    assert "cards.veer: is 4, maar volgens" in command("box", "check", path, "--lang", "nl").stderr


def test_check_notices_a_count_that_is_still_a_comment(command, path):
    command("box", "new", path, "--lang", "nl")
    assert command("box", "check", path).stderr == ""
    text = path.read_text(encoding="utf-8").replace("doodshoofd = 4", "doodshoofd = 6")
    done = command("box", "check", write(path, text.replace('"tand", "tand"', '"tand"')))
    assert re.findall(r"line \d+: (\S+): .*until the # is gone", done.stderr) == [
        "cards.skull",
        "heroes.wilko.dice",
    ]


def test_show_says_where_each_value_came_from(command, path):
    write(path, "name = '[bold]ours'\n[cards]\nvega = 2")
    options = ("--variant", "fewer skulls", "--set", "rules.hand_limit+=1")
    text = command("box", "show", path, *options).stdout
    for line in (
        r'name = "\[bold\]ours"',
        r"vega = 2 +# .*mine.toml, line 3",
        r"skull = 2 +# variant fewer_skulls \(assumed\)",
        r"hand_limit = 5 +# --set",
        r"bandage = 8 +# assumed",
        r"nightwatch = 1 +# rulebook",
    ):
        assert re.search(f"(?m)^{line}$", text)

    shown = json.loads(command("box", "show", "--box", path, *options, "--json").stdout)
    assert list(shown) == ["name", "values", "sources", "assumed", "unanswered"]
    assert (shown["values"]["cards.vega"], shown["sources"]["cards.vega"]) == (2, str(path))
    assert "cards.vega" not in shown["assumed"]


def test_show_takes_a_variant_for_two_only_with_two(command):
    options = ("box", "show", "--variant", "no_blanks_for_two")
    assert "not for 3 heroes" in command(*options).stderr
    assert "blanks_per_absent_hero = 0" in command(*options, "--players", 2).stdout
