"""Playing through joblib: its settings, its workers, and cancelling."""

import contextvars
import os
import threading
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.parallel import ThreadingBackend
from loopback import wait_until

import nwsim
from nwsim.background import is_busy
from nwsim.errors import Cancelled
from nwsim.play import backends, local, workers
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.setups import plan_setups
from nwsim.play.workers import Workers, read_jobs
from nwsim.policy import DEFER


class Plain:
    """A sharing policy that Numba cannot compile. It calls `visit` at every question."""

    def __init__(self, visit=lambda: None):
        self.visit = visit

    def __call__(self, game, box, memory):
        self.visit()
        return DEFER


def plain_team(*visit):
    return nwsim.team("novice", sharing=Plain(*visit))


def request(games, policy="novice"):
    return chunk_of(*plan_setups(players=3, policy=policy), 0, 0, games)


def records_of(stream):
    return np.concatenate([played.records for _, played in stream])


def play(chunk, jobs=None):
    with Workers(jobs) as playing:
        return records_of(playing.play([chunk]))


def test_jobs_are_read_as_joblib_reads_them():
    cores = cpu_count()
    assert [read_jobs(jobs) for jobs in (None, -1, "-1", 3)] == [cores, cores, cores, 3]
    assert [read_jobs(jobs) for jobs in (-2, -1000)] == [max(cores - 1, 1), 1]
    with parallel_config(n_jobs=5):
        assert (read_jobs(None), read_jobs(3)) == (5, 3)
    with parallel_config(backend="threading"):
        assert read_jobs(None) == cores
    with parallel_config(backend="sequential"):
        assert read_jobs(None) == 1
    for bad in (0, 1.5, "many", True, -2000):
        with pytest.raises(nwsim.InputError, match="-1 for all cores"):
            read_jobs(bad)


def test_the_command_line_takes_negative_jobs(command):
    line = ("run", "--policy", "novice", "--games", 50, "--json", "--jobs")
    every_core = command(*line, -1)
    assert (every_core.returncode, every_core.stdout) == (0, command(*line, 1).stdout)


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["sequential", "threading", "loky", "multiprocessing"])
def test_every_backend_plays_the_same_games_in_order(backend, monkeypatch):
    monkeypatch.setattr(workers, "MOST_CHUNK_GAMES", 2)  # for several rounds
    requests = [request(150), request(10, plain_team()), request(20, "casual")]
    with parallel_config(backend=backend, n_jobs=2), Workers() as playing:
        answers = list(playing.play(requests))
    assert [number for number, _ in answers] == sorted(number for number, _ in answers)
    for number, each in enumerate(requests):
        records = records_of(answer for answer in answers if answer[0] == number)
        assert np.array_equal(records, play_chunk(each).records)


def test_the_configured_backend_gets_the_work():
    class Counting(ThreadingBackend):
        tasks = 0

        def submit(self, *args, **options):
            self.tasks += 1
            return super().submit(*args, **options)

    with parallel_config(backend=(backend := Counting()), n_jobs=2), Workers() as playing:
        chunks = len(list(playing.play([request(100)])))
    assert backend.tasks == chunks > 1


@pytest.mark.parametrize(
    "config",
    [
        {"backend": "threading"},
        {"require": "sharedmem"},
        {"backend": "loky", "require": "sharedmem"},
        {"prefer": "threads"},
    ],
)
def test_plain_python_never_shares_threads(config):
    threads = set()
    with parallel_config(**config):
        play(request(20, plain_team(lambda: threads.add(threading.get_ident()))), jobs=4)
    assert len(threads) == 1


@pytest.mark.parametrize("backend", ["threading", pytest.param("loky", marks=pytest.mark.slow)])
def test_in_a_joblib_worker_a_run_takes_one_core(backend):
    def run(seed):
        results = nwsim.simulate(policy="novice", players=3, games=100, seed=seed)
        return read_jobs(None), results.games.turns.tolist()

    found = Parallel(2, backend)(delayed(run)(seed) for seed in range(2))
    assert found == [(1, run(seed)[1]) for seed in range(2)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_games_are_not_played_far_ahead_of_their_reader(jobs, monkeypatch):
    played, usual = [], local.play_timed
    monkeypatch.setattr(local, "play_timed", lambda *args: played.append(1) or usual(*args))
    monkeypatch.setattr(workers, "FIRST_CHUNK_GAMES", 1)
    monkeypatch.setattr(workers, "MOST_CHUNK_GAMES", 1)
    most = local.MOST_UNREAD_CHUNKS_A_JOB * jobs
    with Workers(jobs) as playing:
        stream = playing.play([request(10 * most)])
        next(stream)
        wait_until(lambda: len(played) >= most)
        time.sleep(0.1)  # in which it would play them all
        assert len(played) <= most + 1
        assert len(records_of(stream)) == 10 * most - 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_threads_play_in_the_callers_context(jobs, monkeypatch):
    name, seen, usual = contextvars.ContextVar("name", default=None), set(), local.play_timed
    monkeypatch.setattr(local, "play_timed", lambda *args: seen.add(name.get()) or usual(*args))
    name.set("caller")
    play(request(20), jobs)
    assert seen == {"caller"}


@pytest.mark.parametrize("jobs", [1, 2])
def test_cancelling_stops_the_games_under_way(jobs, monkeypatch):
    cancel, batches, usual = threading.Event(), [], local.play_timed

    def cancel_and_play(chunk, batch, teams):
        batches.append(batch)
        cancel.set()
        wait_until(lambda: batch.cancelled)
        return usual(chunk, batch, teams)

    monkeypatch.setattr(local, "play_timed", cancel_and_play)
    with Workers(jobs, cancel=cancel) as playing:
        playing.check_cancelled()
        with pytest.raises(Cancelled):
            list(playing.play([request(10**9)]))
        wait_until(lambda: not is_busy())
        assert {(bool(batch.cancelled), batch.played) for batch in batches} == {(True, 0)}
        with pytest.raises(Cancelled):
            playing.check_cancelled()


def test_cancelling_does_not_wait_for_the_compiler(monkeypatch):
    cancel, compiled = threading.Event(), threading.Event()
    monkeypatch.setattr(workers, "compile_for", lambda _: cancel.set() or compiled.wait())
    with ThreadPoolExecutor(1) as thread, Workers(cancel=cancel) as playing:
        run = thread.submit(list, playing.play([request(1)]))
        try:
            assert isinstance(run.exception(timeout=120), Cancelled)
        finally:
            compiled.set()


@pytest.mark.slow
def test_a_worker_process_survives_prints_and_errors_and_ends_with_its_run():
    with Parallel(2, backends.OwnProcesses(2), batch_size=1) as parallel:
        with pytest.raises(ZeroDivisionError):
            parallel([delayed(divmod)(1, 0)])
        assert parallel(delayed(os.write)(1, b"noise") for _ in range(3)) == [5, 5, 5]
        processes = set(parallel(delayed(os.getpid)() for _ in range(9)))
        with pytest.raises(BrokenExecutor):
            parallel([delayed(os._exit)(1)])
    assert os.getpid() not in processes
    wait_until(lambda: not any(map(psutil.pid_exists, processes)) and not is_busy())


@pytest.mark.long
def test_cancelling_a_hung_run_ends_its_processes_and_harms_no_other(tmp_path):
    def hang():
        (tmp_path / str(os.getpid())).touch()
        threading.Event().wait()

    def run_hung():
        with Workers(2, cancel=cancel) as playing:
            list(playing.play([request(100, plain_team(hang))]))

    cancel, sound = threading.Event(), request(40, plain_team())
    with ThreadPoolExecutor(1) as thread, Workers(2) as playing:
        hung = thread.submit(run_hung)
        stream = playing.play([sound])
        first = next(stream)
        wait_until(lambda: any(tmp_path.iterdir()) or hung.done())
        cancel.set()
        assert isinstance(hung.exception(timeout=120), Cancelled)
        wait_until(lambda: not any(psutil.pid_exists(int(f.name)) for f in tmp_path.iterdir()))
        assert np.array_equal(records_of([first, *stream]), play_chunk(sound).records)
        assert np.array_equal(records_of(playing.play([sound])), play_chunk(sound).records)
