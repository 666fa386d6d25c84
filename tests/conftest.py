import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from nwsim import cli
from nwsim.analyses.balance import mix_search
from nwsim.play import workers
from nwsim.play.workers import Workers
from nwsim.studies import journal

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for xdist's workers, as for the command
os.environ.pop("NWSIM_LANG", None)  # the tests read English, whatever their user does


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command line in this process, and returns what a process would."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["nwsim", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return subprocess.CompletedProcess(args, stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def python():
    """Runs a new interpreter."""

    def run(*args, cwd=None, **environment):
        return subprocess.run(
            [sys.executable, *map(str, args)],
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env={**os.environ, **{name: str(value) for name, value in environment.items()}},
            timeout=600,
        )

    return run


@pytest.fixture
def brief_search(monkeypatch):
    """For tests of what a search for house rules says, and not of how well it finds them."""
    monkeypatch.setattr(mix_search, "MOST_MIXES", 2000)
    monkeypatch.setattr(mix_search, "SAMPLE", 40)
    monkeypatch.setattr(mix_search, "HOPEFUL_ROUNDS", 3)


class Meter:
    """Counts the games that are really played, and presses Ctrl-C at `limit` of them."""

    games, limit = 0, None

    def of(self, run, limit=None):
        self.games, self.limit = 0, limit
        return run(), self.games


@pytest.fixture
def meter(monkeypatch):
    meter, play = Meter(), Workers.play

    def metered(self, requests):
        for number, played in play(self, requests):
            if meter.limit is not None and meter.games >= meter.limit:
                raise KeyboardInterrupt
            meter.games += len(played.records)
            yield number, played

    monkeypatch.setattr(Workers, "play", metered)
    monkeypatch.setattr(workers, "MOST_CHUNK_GAMES", 70)
    monkeypatch.setattr(journal, "MOST_BYTES_WAITING", 200_000)
    return meter
