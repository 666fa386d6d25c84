"""The files that a user names."""

import errno
import json
import os
from pathlib import Path

import pytest

from nwsim.errors import InputError, RunError
from nwsim.user_files import REPLAY_PAGE, REPORT_PAGE, FileKind, free_name, save, write_new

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


RECORD = FileKind("a record", lambda content: json.loads(content)["nwsim"] == "game")
A_RECORD = b'{"nwsim": "game"}'
OUTPUTS = {
    "ours.toml": ("replay", *QUICK, "--html"),
    "page.html": ("replay", *QUICK, "--html"),
    "chart.png": ("run", *QUICK, "--chart"),
    "chart.svg": ("run", *QUICK, "--chart"),
    "chart.pdf": ("run", *QUICK, "--chart"),
    "board.png": ("box", "draw", "--out"),
}


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_command_replaces_its_own_output_and_nobody_elses(command, home, meter, name):
    path, mine = Path(name), b"<!doctype html><title>Regels \xe2\x80\x93 Nachtwacht</title>"
    path.write_bytes(mine)
    refused, games = meter.of(lambda: command(*OUTPUTS[name], name))
    assert (refused.returncode, games, path.read_bytes()) == (2, 0, mine)
    assert f"{name} is not a" in refused.stderr
    path.unlink()
    assert command(*OUTPUTS[name], name).returncode == 0
    path.write_bytes(path.read_bytes() + b"earlier")
    assert command(*OUTPUTS[name], name).returncode == 0
    assert not path.read_bytes().endswith(b"earlier")
    assert list(Path().iterdir()) == [path]


@pytest.mark.slow
def test_a_report_and_a_replay_are_different_kinds(command, home):
    command("run", *QUICK, "--out", "s")
    command("replay", *QUICK, "--html", "s/report.html")
    assert "is not a report" in command("report", "s").stderr
    Path("s/report.html").unlink()
    assert command("report", "s").returncode == 0
    assert REPORT_PAGE.recognises(Path("s/report.html").read_bytes())
    assert "is not a replay" in command("replay", *QUICK, "--html", "s/report.html").stderr


def test_the_pages_of_the_first_release_are_recognised():
    head = b"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
    replay = head + b"style-src 'unsafe-inline'; script-src 'unsafe-inline'"
    report = head + b"img-src data:; style-src 'unsafe-inline'"
    assert [REPLAY_PAGE.recognises(page) for page in (replay, report)] == [True, False]
    assert [REPORT_PAGE.recognises(page) for page in (replay, report)] == [False, True]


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


@pytest.mark.parametrize("other", [b"\xff", b"[]", b"{}", b'{"nwsim": 1}', b"[" * 100_000], ids=len)
def test_a_file_that_cannot_be_parsed_is_of_another_kind(tmp_path, other):
    (tmp_path / "a").write_bytes(other)
    with pytest.raises(InputError, match="is not a record"):
        save(tmp_path / "a", A_RECORD, RECORD)


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    save(tmp_path / "a", A_RECORD, RECORD)
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(RunError, match="no space left"):
        save(tmp_path / "a", A_RECORD * 2, RECORD)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [A_RECORD]


@pytest.mark.skipif(os.name == "nt", reason="links, modes and devices differ there")
def test_a_link_a_mode_and_a_device_stay_what_they_are(tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    save(tmp_path / "link", A_RECORD, RECORD)
    assert (tmp_path / "private").read_bytes() == A_RECORD
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(tmp_path / "pipe", A_RECORD, RECORD)
        assert reader.read() == A_RECORD
