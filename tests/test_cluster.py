"""A real scheduler with real workers, on loopback."""

import json
import random
import shutil
import socket
import sys
import threading

import numpy as np
import psutil
import pytest
from loopback import LoopbackCluster, wait_until
from stored import final_files

import nwsim
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.engine import RULES_VERSION
from nwsim.errors import Cancelled
from nwsim.play import cluster as clustering
from nwsim.play import workers
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.cluster import CHUNKS_IN_FLIGHT_A_THREAD
from nwsim.play.setups import plan_setups
from nwsim.play.workers import Workers
from nwsim.policy import DEFER, HELP_FIGHT, PASS

pytestmark = pytest.mark.long

QUICK = {"players": 3, "games": 60}
OTHER_RULES = ("--preload", "import nwsim.engine; nwsim.engine.RULES_VERSION = 99")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    nwsim.simulate(policy="novice", details=True, **QUICK)  # or each worker would compile
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.worker = cluster.add_worker()
        yield cluster


@pytest.fixture
def submitted(monkeypatch):
    """The chunks that go to the scheduler."""
    chunks, ask = [], clustering.Cluster._ask
    monkeypatch.setattr(
        clustering.Cluster, "_ask", lambda self, chunk: chunks.append(chunk) or ask(self, chunk)
    )
    monkeypatch.setattr(workers, "MOST_CHUNK_GAMES", 20)
    return chunks


def novice_games(count):
    return chunk_of(*plan_setups(players=3, policy="novice"), 0, 0, count)


@pytest.mark.parametrize(
    "line",
    [
        "run --variant easy --set cards.skull-=1 --details",
        "compare casual --until-decided",
        "sweep --vary cards.skull=0,4",
        "balance --target 10% --vary cards.skull=0..1",
        "sensitivity --assumed --boxes 5",
        "experiment grid.toml",
        "replay --find win --game 3 --policy casual",
    ],
)
def test_every_command_gives_the_local_figures(
    shared, submitted, command, tmp_path, monkeypatch, line
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grid.toml").write_text("variants = ['easy']")
    (tmp_path / "box.toml").write_text("cards.bandage = 11")
    words = (*line.split(), "--policy", "novice", "--players", 3, "--games", 40, "--json")
    local = command(*words, "--box", "box.toml")
    assert not submitted
    remote = command(*words, "--box", "box.toml", "--scheduler", shared.address)
    assert (remote.returncode, remote.stdout) == (0, local.stdout)
    assert submitted


def test_a_study_goes_on_from_a_cluster_at_home(shared, tmp_path):
    options = {"policy": "novice", "players": 3}
    nwsim.simulate(games=100, out=tmp_path / "parts", scheduler=shared.address, **options)
    for name in ("parts", "whole"):
        nwsim.simulate(games=200, out=tmp_path / name, **options)
    assert final_files(tmp_path / "parts") == final_files(tmp_path / "whole")


def test_a_plug_in_and_its_neighbours_need_no_shared_disk_and_are_not_stale(shared, tmp_path):
    def team_with(limit):
        (tmp_path / "home/knobs").mkdir(parents=True)
        (tmp_path / "home/knobs/values.py").write_text(f"LIMIT = {limit}")
        (tmp_path / "home/knobs/healing.py").write_text("from .values import LIMIT")
        (tmp_path / "home/idea.py").write_text(
            "from nwsim.policy import *\nfrom knobs.healing import LIMIT\nbase = 'novice'\n"
            "class Care(Memory):\n    heal_at: int = LIMIT\n"
            "def sharing(game, box, memory: Care):\n"
            "    is_well = game.lives[weakest_hero(game)] > memory.heal_at\n"
            "    return PASS if game.phase == PLAY_CARDS and is_well else DEFER"
        )
        team = nwsim.team(tmp_path / "home/idea.py")
        shutil.rmtree(tmp_path / "home")
        return team

    teams = [team_with(2), team_with(0)]
    eager, lazy = (nwsim.simulate(policy=t, scheduler=shared.address, **QUICK).games for t in teams)
    assert lazy.equals(nwsim.simulate(policy=teams[1], **QUICK).games)
    assert not lazy.turns.equals(eager.turns)


def test_a_heavy_team_is_sent_once_and_not_with_each_chunk(shared, submitted):
    weights = {"bytes": random.Random(0).randbytes(500_000)}

    def sharing(game, box, memory):
        return DEFER if weights["bytes"] else None

    team = nwsim.team("novice", sharing=sharing)
    remote = nwsim.simulate(policy=team, scheduler=shared.address, players=3, games=200).games
    assert remote.turns.equals(nwsim.simulate(policy="novice", players=3, games=200).games.turns)
    assert 1 <= sum(bool(chunk.team) for chunk in submitted) <= CHUNKS_IN_FLIGHT_A_THREAD
    assert len(submitted) > 10


def test_a_policy_object_travels_as_it_is_now(shared):
    class Sharing:
        helps = True

        def __call__(self, game, box, memory):
            return DEFER if self.helps or game.phase != HELP_FIGHT else PASS

    sharing = Sharing()
    options = {"policy": nwsim.team("novice", sharing=sharing), **QUICK}
    before = nwsim.simulate(scheduler=shared.address, **options)
    sharing.helps = False
    after = nwsim.simulate(scheduler=shared.address, **options).games
    assert after.equals(nwsim.simulate(jobs=1, **options).games)
    assert not after.equals(before.games)


def test_what_cannot_be_played_there_is_named(shared, tmp_path):
    lock = threading.Lock()

    def illegal_sharing(game, box, memory):
        return {}.get(object(), 7)

    def locked_sharing(game, box, memory):
        with lock:
            return DEFER

    (tmp_path / "team.txt").write_text("novice")
    (tmp_path / "idea.py").write_text(
        "import pathlib\nbase = pathlib.Path(__file__).with_name('team.txt').read_text()\n"
        "def sharing(game, box, memory): return {}.get(object())"
    )
    reads_a_file = nwsim.team(tmp_path / "idea.py")
    (tmp_path / "team.txt").unlink()
    for policy, error, words in [
        (illegal_sharing, nwsim.PolicyError, "seed 0, game 0, .* chose 7"),
        (locked_sharing, nwsim.InputError, "cannot go to the workers, as it does not pickle"),
        (reads_a_file, RuntimeError, "the worker tcp:.* idea.py does not load: .*team.txt"),
    ]:
        with pytest.raises(error, match=words):
            nwsim.simulate(policy=policy, scheduler=shared.address, **QUICK)


def test_workers_may_join_and_die_and_the_work_in_flight_follows(shared, submitted):
    request = novice_games(600)
    with Workers(scheduler=shared.address) as playing:
        stream, records = playing.play([request]), []

        def in_flight_after_next(expected):
            records.append(next(stream)[1].records)
            wait_until(lambda: len(submitted) >= len(records) + expected - 1)
            return len(submitted) - len(records) + 1

        assert in_flight_after_next(CHUNKS_IN_FLIGHT_A_THREAD) == CHUNKS_IN_FLIGHT_A_THREAD
        (doomed,) = shared.client.nthreads()
        first, shared.worker = shared.worker, shared.add_worker()
        wait_until(lambda: playing.jobs == 2 and not any(shared.client.processing().values()))
        psutil.Process(first.pid).suspend()  # so that it dies with chunks in hand
        assert in_flight_after_next(2 * CHUNKS_IN_FLIGHT_A_THREAD) == 2 * CHUNKS_IN_FLIGHT_A_THREAD
        wait_until(lambda: shared.client.processing()[doomed])
        shared.kill_worker(first)
        records += [played.records for _, played in stream]
    assert np.array_equal(np.concatenate(records), play_chunk(request).records)


def test_a_worker_with_other_rules_is_refused_however_late_it_joins(shared, submitted, command):
    message = f"has rules version 99, and this nwsim has {RULES_VERSION}"
    with Workers(scheduler=shared.address) as playing:
        stream = playing.play([novice_games(10**9)])
        next(stream)
        newcomer = shared.add_worker(*OTHER_RULES)
        with pytest.raises(nwsim.InputError, match=message):
            list(stream)
    done = command("run", "--games", 1, "--scheduler", shared.address)
    assert (done.returncode, message in done.stderr) == (2, True)
    shared.kill_worker(newcomer)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            "from nwsim.ai import versions; versions.POLICY_VERSIONS['casual'] = 99",
            f"version 99 of the policy 'casual', and this nwsim has {POLICY_VERSIONS['casual']}",
        ),
        ("from nwsim.play import cluster; cluster.SUM_NAMES = ()", "records other measures"),
        ("from nwsim.play import cluster; cluster.CHUNK_FORMAT += 1", "cannot read this one's"),
        ("import sys; sys.modules['nwsim.play'] = None", "has no nwsim, or one that is too old"),
        (
            "from distributed import versions; versions.get_system_info = "
            "lambda usual=versions.get_system_info: usual() | {'python': '3.99.0.final.0'}",
            f"runs Python 3.99, and this nwsim runs Python 3.{sys.version_info.minor}",
        ),
    ],
    ids=["policy", "measures", "chunks", "old", "python"],
)
def test_a_worker_with_another_nwsim_is_refused(shared, change, message):
    newcomer = shared.add_worker("--preload", change)
    try:
        with pytest.raises(nwsim.InputError, match=message):
            nwsim.simulate(scheduler=shared.address, policy="novice", **QUICK)
    finally:
        shared.kill_worker(newcomer)


def test_a_run_on_a_cluster_can_be_cancelled(shared, submitted):
    cancel = threading.Event()
    with Workers(scheduler=shared.address, cancel=cancel) as playing:
        stream = playing.play([novice_games(10**9)])
        next(stream)
        cancel.set()
        with pytest.raises(Cancelled):
            next(stream)
        wait_until(lambda: not any(shared.client.processing().values()))


def test_a_scheduler_that_goes_away_is_named_and_the_games_are_kept(tmp_path, python):
    script = (
        "import os, sys; from nwsim import cli; from nwsim.studies.rows import Row\n"
        "scheduler, add = [int(sys.argv.pop())], Row.add\n"
        "Row.add = lambda *a: [add(*a), scheduler and os.kill(scheduler.pop(), 9)]\n"
        "cli.main()"
    )
    with LoopbackCluster(tmp_path) as cluster:
        cluster.add_worker()
        run = ("run", "--policy", "novice", "--games", "1e9", "--out", tmp_path / "study")
        done = python("-c", script, *run, "--scheduler", cluster.address, cluster.scheduler.pid)
    assert done.returncode == 1
    assert f"Error: the scheduler at {cluster.address} went away. The same command" in done.stderr
    assert "Traceback" not in done.stderr
    assert json.loads((tmp_path / "study/unfinished.json").read_text())["rows"]
    assert list(tmp_path.glob("study/chunks/*.zip"))


def test_a_bad_address_or_a_missing_dask_is_bad_input(command, monkeypatch, tmp_path):
    monkeypatch.setattr(clustering, "CONNECT_SECONDS", 0.2)

    def refusal(address):
        done = command("run", "--scheduler", address, "--out", tmp_path / "study")
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        assert f"cannot reach a Dask scheduler at '{address}'" in refusal(address)
        assert "cannot reach" in refusal(f"pigeon://{address}")
        reserved.listen()
        assert "cannot reach" in refusal(address)  # though it accepts the connection
        assert "must be an address" in refusal(" ")
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert ".[cluster]" in refusal(address)
    assert not (tmp_path / "study").exists()
