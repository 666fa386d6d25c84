"""The files that a user names."""

import errno
import io
import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from folders import SAMPLES
from matplotlib.figure import Figure
from PIL import Image

import nwsim
from nwsim.analyses.answers import Answer
from nwsim.errors import InputError, RunError
from nwsim.user_files import (
    GAME_RECORD,
    PICTURE,
    REPLAY_PAGE,
    REPORT_PAGE,
    free_name,
    save,
    write_new,
)

QUICK = ("--policy", "novice", "--players", 3, "--games", 5)
BALANCE = ("balance", "--target", "10%", "--vary", "cards.skull=0..0", *QUICK)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The working folder is another one."""
    for name in ("home", "here"):
        (tmp_path / name).mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "home"


@pytest.mark.slow
def test_a_tilde_is_the_home_folder_where_the_shell_leaves_it(command, home):
    (home / "few.toml").write_text("cards.skull = 1")
    (home / "grid.toml").write_text("format = 1")
    for line in (
        ("box", "new", "~/box.toml"),
        ("box", "check", "~/box.toml"),
        ("run", *QUICK, "--box", "~/box.toml", "--variant", "~/few.toml", "--chart", "~/a.svg"),
        ("experiment", "~/grid.toml", *QUICK),
        (*BALANCE, "--out", "~/study"),
        (*BALANCE, "--save", "~/mine.toml"),
    ):
        done = command(*line)
        assert done.returncode == 0, done.stderr
    assert not list(Path().iterdir())
    assert all((home / name).is_file() for name in ("a.svg", "study/balanced.toml", "mine.toml"))


def test_a_name_may_start_with_a_tilde(command, home):
    assert command("run", *QUICK, "--out", "~draft.1").returncode == 0
    assert Path("~draft.1/summary.json").is_file()


def test_a_name_is_free_if_nothing_else_has_it(tmp_path):
    (tmp_path / "a.toml").write_bytes(b"\xff")
    (tmp_path / "a-2.toml").mkdir()
    (tmp_path / "a-3.toml").write_text("mine\n")
    assert free_name(tmp_path / "a.toml", "mine\n").name == "a-3.toml"
    assert free_name(tmp_path / "a.toml", "other\n").name == "a-4.toml"
    assert free_name(tmp_path / "a.toml").name == "a-4.toml"


def test_a_full_disk_leaves_no_half_file(tmp_path, monkeypatch):
    usual_open = Path.open

    def refuse(text):
        raise OSError(errno.ENOSPC, "No space left on device")

    def open_on_a_full_disk(*args, **keywords):
        file = usual_open(*args, **keywords)
        file.write = refuse
        return file

    monkeypatch.setattr(Path, "open", open_on_a_full_disk)
    with pytest.raises(RunError, match="no space left"):
        write_new(tmp_path / "new.toml", "text")
    assert not list(tmp_path.iterdir())


A_RECORD = b'{"nwsim": "game"}'
OUTPUTS = {
    "page.html": ("replay", *QUICK, "--html"),
    "game.json": ("replay", *QUICK, "--save"),
    "chart.png": ("run", *QUICK, "--chart"),
    "chart.svg": ("run", *QUICK, "--chart"),
    "chart.pdf": ("run", *QUICK, "--chart"),
    "board.svg": ("box", "draw", "--out"),
}


def own_figure(name):
    """A user's, which Matplotlib signs just as it signs ours."""
    Figure(figsize=(1, 1)).savefig(picture := io.BytesIO(), format=name.rpartition(".")[2])
    return picture.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("name", OUTPUTS)
def test_a_command_replaces_only_its_own_unchanged_output(command, home, meter, name):
    path = Path(name)
    for _ in range(2):
        assert command(*OUTPUTS[name], name).returncode == 0
    ours = path.read_bytes()
    others = {ours + b"\n": "was changed after", ours[:20] + b" " + ours[20:]: "was changed after"}
    others[A_RECORD if name.endswith(("html", "json")) else own_figure(name)] = f"{name} is not a"
    for content, words in others.items():
        path.write_bytes(content)
        refused, games = meter.of(lambda: command(*OUTPUTS[name], name))
        assert (refused.returncode, games, path.read_bytes()) == (2, 0, content)
        assert words in refused.stderr
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize(
    "line",
    [
        ("levels", *QUICK, "--sheet", "mine.html"),
        ("diagnose", *QUICK, "--html", "mine.html"),
        ("review", SAMPLES / "game-format-1.json", "--html", "mine.html"),
        ("box", "new", "mine.toml"),
        (*BALANCE, "--save", "mine.toml"),
        ("tune", "--policy", "casual", "--games", 5, "--save", "mine.json"),
    ],
    ids=lambda line: line[0],
)
def test_every_other_output_leaves_a_users_file_before_any_game(command, home, meter, line):
    mine = f'<meta name="generator" content="nwsim {line[0]}">'
    Path(line[-1]).write_text(mine)
    refused, games = meter.of(lambda: command(*line))
    assert (refused.returncode, games, Path(line[-1]).read_text()) == (2, 0, mine)
    assert "is left as it is" in refused.stderr


def test_a_seal_leaves_each_format_sound(tmp_path):
    for name in ("a.png", "a.svg", "a.pdf"):
        save(tmp_path / name, own_figure(name), PICTURE)
    save(tmp_path / "a.json", A_RECORD, GAME_RECORD)
    with Image.open(tmp_path / "a.png") as picture:
        picture.verify()  # every chunk's checksum
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf[int(pdf.split()[-2]) :].startswith(b"xref")
    assert json.loads((tmp_path / "a.json").read_bytes())["nwsim"] == "game"


def test_one_kind_does_not_replace_another(tmp_path):
    save(tmp_path / "a.html", b"<html></html>", REPORT_PAGE)
    with pytest.raises(InputError, match="is not a replay"):
        save(tmp_path / "a.html", b"<html>2</html>", REPLAY_PAGE)


def test_a_game_that_people_played_is_never_replaced(command, home):
    shutil.copy(SAMPLES / "app-game-format-1.json", "played.json")
    record = json.loads((SAMPLES / "game-format-1.json").read_text())
    Path("over.json").write_text(json.dumps(record | {"seed": None, "game": None}))
    for _ in range(2):
        assert command("replay", "over.json", "--save", "copy.json").returncode == 0
    for name in ("played.json", "over.json", "copy.json"):
        before = Path(name).read_bytes()
        assert command("replay", *QUICK, "--save", name).returncode == 2
        assert Path(name).read_bytes() == before


def test_a_study_keeps_what_was_changed_in_its_folder(command, home, meter):
    line = "run", *QUICK[:-1]
    command(*line, 5, "--out", "s")
    with Path("s/summary.csv").open("a") as sheet:
        sheet.write("my notes")
    refused, games = meter.of(lambda: command(*line, 9, "--out", "s"))
    assert (refused.returncode, games) == (2, 0)
    assert "summary.csv was changed after" in refused.stderr
    Path("s/summary.csv").rename("s/mine.csv")
    Path("s/details.json").write_text("my notes")
    for games in (9, 12):
        assert command(*line, games, "--out", "s").returncode == 0
    assert [path.read_text() for path in Path("s").glob("*-earlier*")] == ["my notes"]
    assert nwsim.load("s").summary.games.tolist() == [12]


@pytest.mark.slow
def test_an_older_report_is_set_aside_and_a_changed_one_is_kept(command, home, monkeypatch):
    charts = Answer.charts
    monkeypatch.setattr(Answer, "charts", lambda self, details: charts(self, ()))  # just one
    line = "run", *QUICK[:-1]
    command(*line, 5, "--out", "s")
    Path("s/.nwsim-written").unlink()
    Path("s/charts").mkdir()
    older = {"report.html": b'<meta name="generator" content="nwsim report">'}
    older["charts/win_rates.png"] = own_figure("a.png")
    older["summary.csv"] = Path("s/summary.csv").read_bytes()
    for name, content in older.items():
        Path("s", name).write_bytes(content)
    assert "is written anew" in command(*line, 9, "--out", "s").stderr
    kept = "report-earlier.html", "charts-earlier/win_rates.png", "summary-earlier.csv"
    assert [Path("s", name).read_bytes() for name in kept] == list(older.values())

    assert command("report", "s").returncode == 0
    Path("s/charts/win_rates.png").write_bytes(mine := own_figure("a.png"))
    assert command("report", "s").returncode == 2
    done = command(*line, 12, "--out", "s")
    assert (done.returncode, "The report is out of date" in done.stderr) == (0, True)
    assert Path("s/charts/win_rates.png").read_bytes() == mine


@pytest.mark.parametrize(
    "line",
    [
        ("replay", *QUICK, "--find", "win", "--html", "file/a.html"),
        ("run", *QUICK, "--chart", "file/a.png"),
        ("run", *QUICK, "--chart", "folder.png"),
        ("run", *QUICK, "--out", "file/study"),
        (*BALANCE, "--save", "file/more/a.toml"),
        ("tune", "--policy", "casual", "--games", 5, "--save", "file/a.json"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_any_game(command, home, meter, line):
    Path("file").touch()
    Path("folder.png").mkdir()
    refused, games = meter.of(lambda: command(*line))
    assert (refused.returncode, games, "cannot write" in refused.stderr) == (2, 0, True)


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    save(tmp_path / "a", A_RECORD, GAME_RECORD)
    before = (tmp_path / "a").read_bytes()
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(RunError, match="no space left"):
        save(tmp_path / "a", A_RECORD * 2, GAME_RECORD)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


@pytest.mark.skipif(os.name == "nt", reason="links, modes and devices differ there")
def test_a_link_a_mode_and_a_device_stay_what_they_are(tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    save(tmp_path / "link", A_RECORD, GAME_RECORD)
    assert (tmp_path / "private").read_bytes().startswith(A_RECORD[:-1])
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(tmp_path / "pipe", A_RECORD, GAME_RECORD)
        assert reader.read() == (tmp_path / "private").read_bytes()
