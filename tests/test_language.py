"""Dutch: the catalogue is whole, nothing slips past it, and the JSON stays as it is."""

import ast
import csv
import json
import re
import string
from pathlib import Path

import pytest
import translations

import nwsim
from nwsim.cli.app import whole_command
from nwsim.language import LANGUAGES

POSITION = Path(__file__).with_name("samples") / "position-format-1.toml"
ENGLISH_WORDS = re.compile(
    r"(?<![-\w./'=])(the|and|with|for|from|games?|players?|turns?|cards?|wins|rate|lives|points"
    r"|assumed|skull|bandage|sword|library|church|minutes)(?![-\w./'=])",
    re.IGNORECASE,
)
FEW = "--games 60 --policy casual"
LINES = [
    f"run --details --variant easy {FEW}",
    "compare casual novice --games 60",
    f"sweep --vary rules.lives=2..4 {FEW}",
    f"sweep --vary cards.skull=0,1 --vary rules.lives=3,4 {FEW}",
    f"sensitivity --players 3 {FEW}",
    *(
        pytest.param(line, marks=pytest.mark.slow)
        for line in (
            f"sensitivity --assumed --boxes 60 --players 3 {FEW}",
            f"balance --target 50% --max-dead 3 --save v.toml {FEW}",
            f"levels {FEW}",
            f"diagnose --players 3 --variant easy {FEW}",
            f"advise {POSITION} {FEW}",
        )
    ),
]


def english_in(text):
    return ENGLISH_WORDS.findall(re.sub(r"nwsim [^\n<]*", "", text))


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
    dutch = command(*line.split(), "--lang", "nl", "--out", "study")
    assert (dutch.returncode, english_in(dutch.stdout + dutch.stderr)) == (0, [])
    assert not re.search(r"(?<![=\d.])\d+\.\d\d?(?!\d)", dutch.stdout)
    Path("v.toml").unlink(missing_ok=True)
    english = command(*line.split()).stdout
    for text in (english, dutch.stdout):
        assert max((len(each) for each in text.splitlines() if "──" in each), default=0) <= 80
    Path("v.toml").unlink(missing_ok=True)
    asked = json.loads(command(*line.split(), "--json").stdout)
    stored = json.loads(Path("study/summary.json").read_text(encoding="utf-8"))
    assert stored == {key: asked[key] for key in stored}
    results = nwsim.load("study")
    assert repr(results) == dutch.stdout.rstrip()
    for name in results._answer.charts(results._details):
        chart = results.plot(name)
        chart.draw_without_rendering()
        texts = [each.get_text() for each in chart.findobj(lambda x: hasattr(x, "get_text"))]
        assert english_in("\n".join(texts)) == [], name
        assert not [text for text in texts if re.fullmatch(r"[−-]?\d+\.\d+%?", text)], name


@pytest.mark.slow
@pytest.mark.parametrize("line", ["fit game.json --games 60", "review game.json --games 300"])
def test_what_is_not_stored_speaks_dutch_too(command, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nwsim.replay(players=2, policy="casual").save("game.json")
    dutch = command(*line.split(), "--lang", "nl")
    assert (dutch.returncode, english_in(dutch.stdout)) == (0, [])
    assert len({command(*line.split(), "--json", "--lang", code).stdout for code in LANGUAGES}) == 1


@pytest.mark.slow
def test_a_study_remembers_its_language_for_its_report_and_its_csv(tmp_path):
    nwsim.simulate(policy="casual", games=50, variant="easy", out=tmp_path, lang="nl")
    page = nwsim.report(tmp_path).read_text(encoding="utf-8")
    assert english_in(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "\n", page)) == []
    assert "How hard is" in nwsim.report(tmp_path, lang="en").read_text(encoding="utf-8")
    with (tmp_path / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        assert re.fullmatch(r"0,\d+", next(csv.DictReader(file, delimiter=";"))["win_rate"])


def test_a_story_and_its_page_are_dutch(command, tmp_path, monkeypatch):
    monkeypatch.setenv("NWSIM_LANG", "nl_BE.UTF-8")
    for game in range(5):
        line = "replay", "--players", 3, "--policy", "random", "--game", game
        assert english_in(command(*line).stdout) == []
    command(*line, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert english_in(re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", "\n", page)) == []
    assert "Turn 1" in command(*line, "--lang", "en").stdout


def all_commands(command=None, words=()):
    command = command or whole_command()
    yield words
    for name, inner in getattr(command, "commands", {}).items():
        yield from all_commands(inner, (*words, name))


@pytest.mark.parametrize("words", list(all_commands()), ids=" ".join)
def test_help_is_dutch(command, words):
    shown = command(*words, "--help", "--lang", "nl").stdout
    assert shown.startswith("Gebruik:")
    assert not re.search(r"\b(the|and|with|default|Options|Examples?)\b", shown)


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
