"""Real processes, cut short by real signals."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest
from loopback import wait_until
from stored import chunk_files, final_files

import nwsim

pytestmark = [pytest.mark.long, pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")]

ENDLESS = ("-m", "nwsim", "run", "--players", 3, "--games", "1e9", "--json")
HEADER = "from nwsim.policy import *\nbase = 'novice'\ndef sharing(game, box, memory):\n"
# From its first long game on, it never answers.
HANGS = """
    if game.turns >= 100:
        print(1)
        while random_below(memory, 2) < 2:
            pass
    return DEFER
"""
PLAIN = "    {}.get(object())\n"


@pytest.fixture
def start(tmp_path):
    """Starts Python as a shell would, in a process group of its own."""
    started = []

    def run(*args, prepare=lambda: None, **environment):
        def as_from_a_terminal():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            prepare()

        process = psutil.Popen(
            [sys.executable, "-u", *map(str, args)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            cwd=tmp_path,
            env={**os.environ, **environment},
            start_new_session=True,
            preexec_fn=as_from_a_terminal,
        )
        started.append(process)
        return process

    yield run
    for process in started:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def ending(process, signal_number=None, whole_group=True):
    """Its exit code and output. The pipes close only when all its children have ended too."""
    if signal_number:
        (os.killpg if whole_group else os.kill)(process.pid, signal_number)
    output, errors = process.communicate(timeout=120)
    assert "Traceback" not in errors
    return subprocess.CompletedProcess([], process.returncode, output, errors)


def await_line(process, pattern):
    """Two threads may print on one line. A process that never does is ended, to fail the test."""
    watchdog = threading.Timer(120, os.killpg, (process.pid, signal.SIGKILL))
    watchdog.start()
    try:
        assert any(re.fullmatch(pattern, line) for line in iter(process.stderr.readline, ""))
    finally:
        watchdog.cancel()


def stored_games(folder):
    with pytest.warns(UserWarning, match="unfinished"):
        return int(nwsim.load(folder).summary.games.sum())


def test_ctrl_c_a_kill_and_a_full_disk_leave_a_study_that_ends_as_if_undisturbed(
    start, command, tmp_path
):
    import resource

    folder, options = tmp_path / "study", ("--policy", "novice", "--out")
    process = start(*ENDLESS, *options, folder)
    wait_until(lambda: chunk_files(folder))
    second = command(*ENDLESS[2:], *options, folder)
    assert (second.returncode, "another run is writing" in second.stderr) == (2, True)
    stopped = ending(process, signal.SIGINT)
    document = json.loads(stopped.stdout)
    assert (stopped.returncode, document["unfinished"]) == (130, True)
    assert 0 < document["results"][0]["games"] <= (after_ctrl_c := stored_games(folder))

    files = chunk_files(folder)
    process = start(*ENDLESS, *options, folder)
    wait_until(lambda: chunk_files(folder) != files)
    ending(process, signal.SIGKILL)
    assert (after_kill := stored_games(folder)) > after_ctrl_c

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    full = ending(start("-B", *ENDLESS, *options, folder, prepare=no_room))
    assert (full.returncode, "cannot write" in full.stderr) == (1, True)
    assert stored_games(folder) == after_kill

    for out in (folder, tmp_path / "whole"):
        assert command(*ENDLESS[2:], "--games", after_kill + 99, *options, out).returncode == 0
    assert final_files(folder) == final_files(tmp_path / "whole")


@pytest.mark.parametrize(
    ("prefix", "jobs"), [("", 2), (PLAIN, 1), (PLAIN, 2)], ids=["compiled", "plain", "processes"]
)
def test_ctrl_c_ends_a_policy_that_never_answers(start, tmp_path, prefix, jobs):
    (tmp_path / "hangs.py").write_text(HEADER + prefix + HANGS)
    process = start(*ENDLESS, "--policy", "hangs.py", "--jobs", jobs, PYTHONUNBUFFERED="1")
    await_line(process, "1+\n")
    stopped = ending(process, signal.SIGINT)
    assert (stopped.returncode, json.loads(stopped.stdout)["unfinished"]) == (130, True)


def test_ctrl_c_while_the_workers_start_is_quiet(start, tmp_path):
    (tmp_path / "hangs.py").write_text(HEADER + PLAIN + HANGS)
    process = start(*ENDLESS, "--policy", "hangs.py", "--jobs", 2)

    def a_worker_is_loading_numpy():
        return any(each.memory_info().rss > 15e6 for each in process.children())

    wait_until(a_worker_is_loading_numpy)
    assert ending(process, signal.SIGINT).returncode == 130


def test_python_gets_its_keyboard_interrupt_and_can_play_on_and_exit(start, tmp_path):
    (tmp_path / "hangs.py").write_text(HEADER + HANGS)
    script = (
        "import contextlib, gc, sys, nwsim\n"
        "try:\n"
        "    with contextlib.redirect_stdout(sys.stderr):\n"
        "        nwsim.simulate(policy='hangs.py', players=3, jobs=1)\n"
        "except KeyboardInterrupt:\n"
        "    pass\n"
        "gc.collect()\n"
        "print(nwsim.simulate(policy='novice', games=50).as_json()['results'][0]['games'])"
    )
    process = start("-c", script)
    await_line(process, "1+\n")
    stopped = ending(process, signal.SIGINT)
    assert (stopped.returncode, stopped.stdout) == (0, "50\n")


@pytest.mark.parametrize("module", ["nwsim.background", "typer", "rich"])
def test_ctrl_c_during_the_first_imports_is_quiet(start, module):
    script = (
        "import signal, sys\n"
        "def press(event, args):\n"
        f"    if event == 'import' and args[0] == {module!r}: signal.raise_signal(signal.SIGINT)\n"
        "sys.addaudithook(press)\n"
        "from nwsim.cli import main; main()"
    )
    stopped = ending(start("-c", script, "--version"))
    assert (stopped.returncode, stopped.stdout, stopped.stderr) == (130, "", "")


def test_ctrl_c_does_not_wait_for_the_compiler(start, tmp_path):
    script = (
        "import sys, threading; from nwsim import cli; from nwsim.jit import cache\n"
        "def compile_for_ever():\n"
        "    import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])\n"
        "    print('compiling', file=sys.stderr); threading.Event().wait()\n"
        "with cache.on_compile(compile_for_ever): cli.main()"
    )
    process = start("-c", script, "run", "--json", NWSIM_CACHE_DIR=str(tmp_path))
    await_line(process, "compiling\n")
    stopped = ending(process, signal.SIGINT)
    assert (stopped.returncode, json.loads(stopped.stdout)["results"]) == (130, [])


@pytest.mark.skipif(psutil.cpu_count() < 2, reason="needs worker processes")
def test_a_dead_worker_is_named_and_a_dead_parent_takes_its_workers_along(start, tmp_path):
    tells_its_process = (
        "    if game.turns == 1:\n"
        "        __import__('os').write(2, b'%d\\n' % __import__('os').getpid())\n"
    )
    (tmp_path / "plain.py").write_text(HEADER + tells_its_process + "    return DEFER")
    options = (*ENDLESS, "--policy", "plain.py", "--jobs", 2, "--out", "study")

    def a_worker_of(process):
        return next(int(line) for line in process.stderr if line.strip().isdigit())

    process = start(*options)
    worker = a_worker_of(process)
    wait_until(lambda: chunk_files(tmp_path / "study"))
    os.kill(worker, signal.SIGKILL)
    failed = ending(process)
    assert failed.returncode == 1
    assert "a worker process died" in failed.stderr
    assert stored_games(tmp_path / "study") > 0

    process = start(*options)
    worker = psutil.Process(a_worker_of(process))
    ending(process, signal.SIGKILL, whole_group=False)
    with suppress(psutil.NoSuchProcess):
        wait_until(lambda: worker.status() == psutil.STATUS_ZOMBIE)
