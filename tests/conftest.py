import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from nwsim import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
