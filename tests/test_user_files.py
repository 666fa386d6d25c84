"""The files that a user names."""

import errno
from pathlib import Path

import pytest

from nwsim.errors import RunError
from nwsim.user_files import free_name, write_new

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
