"""Dutch: the catalogue is whole, nothing slips past it, and the JSON stays as it is."""

import ast
import csv
import errno
import html
import json
import re
import string
from pathlib import Path

import pytest
import translations
from folders import SAMPLES

import nwsim
from nwsim.ai.catalogue import catalogue
from nwsim.box.components import READINGS
from nwsim.box.variants import builtin_changes
from nwsim.cli.app import whole_command
from nwsim.errors import reason_for
from nwsim.language import LANGUAGES, speaking
from nwsim.views.names import DUTCH_BOXES, DUTCH_TEAMS, box_name, policy_name, settings_text
from nwsim.views.sheet import as_text

POSITION = SAMPLES / "position-format-1.toml"
ENGLISH_WORDS = re.compile(
    r"(?<![-\w./'=])(the|and|with|for|from|games?|players?|turns?|cards?|wins|rate|lives|points"
    r"|assumed|skull|bandage|sword|library|church|minutes)(?![-\w./'=])",
    re.IGNORECASE,
)
FEW = "--games 60 --policy casual --players 3"
LINES = [
    "compare casual family:skill=0.25 --games 60",
    "sweep --vary policy.skill=0,2..0,8 --policy family --players 2 --games 20",
    *(
        pytest.param(line, marks=pytest.mark.slow)
        for line in (
            f"run --details --variant easy --set cards.vega=2 --seat wilko=novice {FEW}",
            f"sweep --vary cards.skull=0,1 --vary rules.lives=2,3 {FEW}",
            f"sensitivity {FEW}",
            f"sensitivity --assumed --boxes 60 --variant hard {FEW} --games 10",
            f"balance --target 50% --max-dead 3 --vary cards.skull=0,1 {FEW} --games 10",
            f"diagnose --variant easy {FEW}",
            f"advise {POSITION} --games 60 --policy casual",
        )
    ),
    pytest.param(f"levels {FEW}", marks=pytest.mark.long),
]


def english_in(text):
    return ENGLISH_WORDS.findall(re.sub(r"nwsim [^\n<]*", "", text))


def keys_in(text):
    """Names and flags that stand as words. They may follow in brackets, or be part of a command."""
    names = {*DUTCH_TEAMS, *DUTCH_BOXES, *READINGS} - {"expert"}  # which is Dutch too
    prose = re.sub(r"nwsim [^\n<]*|--policy \S+|\([^()]*\)", "", text)
    return re.findall(rf"\b(?:{'|'.join(names)}|cards\.\w+|rules\.\w+)\b|--max\S*|eer --\S+", prose)


def page_text(path):
    page = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", "\n", path.read_text(encoding="utf-8"))
    return html.unescape(page)


def fields(text):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(text) if name}


def test_every_message_has_its_dutch_and_none_is_stale():
    known = translations.translations()
    hint = "run python scripts/translations.py, and translate what is new"
    assert set(translations.messages()) ^ set(known) == set(), hint
    for english, dutch in known.items():
        pairs = (
            zip(english, dutch, strict=True) if isinstance(english, tuple) else [(english, dutch)]
        )
        for source, text in pairs:
            assert text, source
            assert "{" not in source or fields(text) == fields(source), source


def test_no_error_or_notice_is_worded_outside_the_catalogue():
    bare = []
    for path in translations.PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_bytes())):
            name = isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2]
            if name in ("InputError", "RunError", "Problem", "Footnote", "notice", "print_notice"):
                texts = [n for arg in call.args for n in getattr(arg, "values", [arg])]
                words = [n.value for n in texts if isinstance(getattr(n, "value", 0), str)]
                bare += [(path.name, text) for text in words if re.search("[a-z]+ [a-z]+", text)]
    assert bare == []


@pytest.mark.usefixtures("brief_search")
@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:24])
def test_a_command_speaks_dutch_in_80_columns_with_the_same_json(
    command, line, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("nwsim.views.pages.embedded", lambda _: "")  # charts are read below
    dutch = command(*line.split(), "--lang", "nl", "--out", "study")
    assert (dutch.returncode, english_in(dutch.stdout + dutch.stderr)) == (0, [])
    assert keys_in(dutch.stdout) == []
    for page in tmp_path.glob("*.html"):
        assert english_in(page_text(page)) + keys_in(page_text(page)) == []
    assert not re.search(r"(?<![=\d.])\d+\.\d\d?(?!\d)", dutch.stdout)
    for path in (*tmp_path.glob("*.toml"), *tmp_path.glob("*.html")):
        path.unlink()
    asked = json.loads(command(*line.split(), "--json").stdout)
    stored = json.loads(Path("study/summary.json").read_text(encoding="utf-8"))
    assert stored == {key: asked[key] for key in stored}
    results = nwsim.load("study")
    assert repr(results) == dutch.stdout.rstrip()
    answer = results._answer
    for text in (as_text(answer.sheet()), dutch.stdout):  # the first is in English
        assert max((len(each) for each in text.splitlines() if "──" in each), default=0) <= 80
    # The charts that all analyses share are those of `run`.
    for name in answer.own_charts() or answer.charts(results._details):
        chart = results.plot(name)
        texts = [each.get_text() for each in chart.findobj(lambda x: hasattr(x, "get_text"))]
        texts += [tick.get_text() for axes in chart.axes for tick in axes.get_xticklabels()]
        texts += [tick.get_text() for axes in chart.axes for tick in axes.get_yticklabels()]
        assert english_in("\n".join(texts)) + keys_in("\n".join(texts)) == [], name
        assert not [text for text in texts if re.fullmatch(r"[−-]?\d+\.\d+%?", text)], name


@pytest.mark.slow
@pytest.mark.parametrize("line", ["fit game.json --games 60", "review game.json --games 60"])
def test_what_is_not_stored_speaks_dutch_too(command, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nwsim.replay(players=2, policy="casual", variant="easy").save("game.json")
    dutch = command(*line.split(), "--lang", "nl")
    assert (dutch.returncode, english_in(dutch.stdout) + keys_in(dutch.stdout)) == (0, [])
    assert len({command(*line.split(), "--json", "--lang", code).stdout for code in LANGUAGES}) == 1


@pytest.mark.slow
def test_a_report_keeps_its_language_and_says_each_reading_as_played(tmp_path, monkeypatch):
    monkeypatch.setattr("nwsim.analyses.answers.Answer.charts", lambda *_: {})  # checked above
    changed = {"readings.turn_back": True}
    nwsim.simulate(
        policy="casual", games=50, variant="may_wait", set=changed, out=tmp_path, lang="nl"
    )
    dutch = page_text(nwsim.report(tmp_path))
    assert english_in(dutch) + keys_in(dutch) == []
    assert "een gewoon team (casual)" in dutch
    assert "Een krachtsteen haalt één krachtkaartje weg." in dutch
    english = page_text(nwsim.report(tmp_path, lang="en")).splitlines()
    assert "A die removes one token." in english
    assert "You may turn back during a walk." in english
    mixed = "A living hero may not skip a turn. In some rows instead: a living hero may skip"
    assert any(line.startswith(mixed) for line in english)
    with (tmp_path / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        assert re.fullmatch(r"0,\d+", next(csv.DictReader(file, delimiter=";"))["win_rate"])


@pytest.mark.slow
def test_a_story_and_its_page_are_dutch(command, tmp_path, monkeypatch):
    monkeypatch.setenv("NWSIM_LANG", "nl_BE.UTF-8")
    for game in range(5):
        line = "replay", "--players", 3, "--policy", "random", "--game", game
        assert english_in(command(*line).stdout) == []
    command(*line, "--html", tmp_path / "page.html")
    assert english_in(page_text(tmp_path / "page.html")) == []
    assert "Turn 1" in command(*line, "--lang", "en").stdout


def test_every_built_in_has_a_dutch_name():
    assert set(DUTCH_TEAMS) == set(catalogue().teams)
    assert set(DUTCH_BOXES) == {"standard", *builtin_changes()}


@pytest.mark.parametrize(
    ("name_of", "typed", "dutch"),
    [
        (box_name, "ours+easy+may_wait", "ours+makkelijk+wachten mag"),
        (policy_name, "family:skill=0.3", "een gezin met vaardigheid 0,3"),
        (policy_name, "expert:effort=high", "een expertteam met denkwerk hoog"),
        (policy_name, "v1.2/casual.py", "v1.2/casual.py"),
        (
            policy_name,
            "casual with wilko=a.py",
            "een gewoon team waarin Wilko speelt zoals a.py",
        ),
        (settings_text, {"policy.skill": 0.26}, "vaardigheid op 0,26"),
    ],
)
def test_names_are_dutch_but_a_users_own_stay(name_of, typed, dutch):
    with speaking("nl"):
        assert name_of(typed) == dutch


@pytest.mark.parametrize(
    ("file", "content", "line"),
    [
        ("b.toml", 'name = "a\\uD800"', "run --box b.toml"),
        ("b.toml", "cards = {skull = 1 vega}", "run --box b.toml"),
        ("t.json", '{"format": ', "run --policy t.json"),
        ("g.json", '{"nwsim": "game", "format": 1, "players": "x"}', "replay g.json"),
        ("manifest.json", "{,}", "report ."),
    ],
)
def test_a_librarys_complaint_is_put_in_dutch(command, tmp_path, monkeypatch, file, content, line):
    monkeypatch.chdir(tmp_path)
    Path(file).write_text(content)
    done = command(*line.split(), "--lang", "nl")
    assert done.returncode == 2
    assert not re.search(r"(?i)\b(expect\w+|invalid|unclosed|not|got|column|char)\b", done.stderr)


def test_the_systems_complaint_is_put_in_dutch():
    with speaking("nl"):
        assert reason_for(OSError(errno.EISDIR, "Is a directory")) == "het is een map"
        assert reason_for(OSError(errno.EBUSY, "Busy")) == "het systeem meldt de fout EBUSY"


def all_commands(command=None, words=()):
    command = command or whole_command()
    yield words
    for name, inner in getattr(command, "commands", {}).items():
        yield from all_commands(inner, (*words, name))


def test_help_is_dutch(command):
    for words in all_commands():
        shown = command(*words, "--help", "--lang", "nl").stdout
        assert shown.startswith("Gebruik:")
        assert not re.search(r"\b(the|and|with|default|Options|Examples?)\b", shown), words


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run --games 0", "Fout: --games: moet een geheel getal van 1 tot 10.000.000.000 zijn"),
        ("run --set cards.skul=2", "Bedoel je 'cards.skull'?"),
        ("run --gmes 3", "de optie --gmes bestaat niet. Voor hulp: nwsim run --help"),
        ("rnu", "de opdracht rnu bestaat niet"),
        ("box check", "ontbreekt"),
        ("box check a b", "kan niets met b"),
        ("run --json=3", "bij --json hoort geen waarde"),
    ],
)
def test_errors_are_dutch(command, line, message):
    done = command(*line.split(), "--lang=nl")
    assert done.returncode == 2
    assert message in done.stderr


def test_an_unknown_language_in_the_environment_is_named(command, monkeypatch):
    monkeypatch.setenv("NWSIM_LANG", "fr")
    assert "NWSIM_LANG: unknown language 'fr'" in command("variants").stderr


def test_a_reading_is_open_until_the_owner_answers_it(command, tmp_path):
    file = tmp_path / "doos.toml"
    command("box", "new", file, "--lang", "nl")
    text = file.read_text(encoding="utf-8")
    assert "Gaan ze allebei" in text
    file.write_text(re.sub(r"(?m)^# ", "", text), encoding="utf-8")
    assert "No values are assumed" in repr(nwsim.simulate(box=file, games=5, policy="novice"))
    file.write_text(re.sub(r"(?m)^# (?!turn_back)", "", text), encoding="utf-8")
    results = nwsim.simulate(box=file, games=5, policy="novice")
    assert (results.assumed, results.as_json()["open_readings"]) == ((), ["readings.turn_back"])
    assert "Assumed, not from the rulebook: 1 reading." in repr(results)
