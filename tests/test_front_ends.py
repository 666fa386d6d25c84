"""What a front end builds on: registered analyses, progress, cancelling, threads and pickles."""

import copy
import inspect
import io
import json
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import matplotlib
import pytest

import nwsim
from nwsim.analyses.requests import RunRequest, SweepRequest, requests
from nwsim.api.studies import analyse
from nwsim.cli.app import whole_command
from nwsim.engine.measures import RECORD
from nwsim.errors import Cancelled, options_spelt_by
from nwsim.play.progress import Progress
from nwsim.policy import DEFER
from nwsim.views.assumptions import assumed_in_full
from nwsim.views.experience import HEADINGS
from nwsim.views.figure import as_image
from nwsim.views.wording import MEASURE_HEADINGS

QUICK = {"policy": "novice", "players": 3, "games": 50}
LONGEST = """
from nwsim.analyses.answers import Answer
from nwsim.studies.running import Analysis
from nwsim.views import charts
class Longest(Answer):
    turns: int
    def tables(self):
        return self.findings()
    def findings(self):
        return [f"The longest takes {self.turns} turns."]
    def charts(self, details):
        return {"longest": lambda: charts.new_chart("The longest", 1)[0]}
class ANALYSIS(Analysis):
    NAME, ANSWER = "longest", Longest
    def __init__(self, request):
        super().__init__(request)
        self.setups = self.plan()
    def play(self, study):
        rows = [study.row(setup) for setup in self.setups]
        played = study.stream(rows, [self.games_for(self.setups)] * len(rows))
        turns = max(each.records["turns"].max() for _, each in played) + self.request.plus
        return rows, Longest(**study.summary(rows), turns=turns)
"""
REGISTERED = """
from nwsim import analyses
from nwsim.analyses.requests import Request, option, read_count
analyses.__path__.append(".")
class LongestRequest(Request):
    'Find the longest game.'
    COMMAND = FUNCTION = "longest"
    RETURNS = "See turns."
    plus: int = option("N", "Added to it.", default=0, read=lambda *a: read_count(*a, 0, 9999))
import nwsim
print(nwsim.longest(policy="novice", players=3, games=50).as_json()["turns"])
from nwsim.cli.app import app
for line in ("longest --plus 1000 --policy novice --players 3 --games 50 --out s", "report s"):
    app(line.split(), standalone_mode=False)
"""


@pytest.mark.slow
def test_a_file_and_a_request_give_a_function_a_command_and_a_report(python, tmp_path):
    (tmp_path / "longest.py").write_text(LONGEST)
    done = python("-c", REGISTERED, cwd=tmp_path)
    turns = nwsim.simulate(**QUICK).games.turns.max()
    sentence = f"The longest takes {turns + 1000} turns."
    assert done.stdout.splitlines()[:2] == [str(turns), sentence], done.stderr
    assert sentence in (tmp_path / "s/report.html").read_text(encoding="utf-8")
    assert (tmp_path / "s/charts/longest.png").exists()
    manifest = json.loads((tmp_path / "s/manifest.json").read_text(encoding="utf-8"))
    assert manifest["study"]["request"] == {"plus": 1000}
    assert manifest["command"] == "nwsim longest --plus 1000 --players 3 --games 50 --policy novice"


@pytest.mark.parametrize("request_class", requests(), ids=lambda each: each.COMMAND)
def test_a_command_and_its_function_take_the_same_options(request_class):
    function = getattr(nwsim, request_class.FUNCTION)
    keywords = {*inspect.signature(function).parameters}
    flags = {each.name for each in whole_command().commands[request_class.COMMAND].params}
    assert keywords - {"keep_games"} == flags - {"chart", "as_json", "dry_run"}
    assert all(f"    {name}: " in function.__doc__ for name in keywords)
    assert "--" not in function.__doc__
    assert request_class.FUNCTION in nwsim.__all__
    assert pickle.loads(pickle.dumps(function)) is function


def test_every_measure_has_its_wording():
    assert {*MEASURE_HEADINGS, *HEADINGS, "outcome"} - {"minutes"} == set(RECORD.names)


class Watcher(Progress):
    def __init__(self, cancel_at=None):
        self.cancel, self._cancel_at, self.expected, self.played = (
            threading.Event(),
            cancel_at,
            0,
            0,
        )

    def expect(self, games):
        self.expected += games

    def advance(self, games):
        self.played += games
        if self._cancel_at and self.played >= self._cancel_at:
            self.cancel.set()


def test_the_caller_hears_the_progress_and_nothing_is_printed(capfd, tmp_path):
    watcher = Watcher()
    for _ in range(2):  # the second has a notice, that it goes on
        analyse(RunRequest(out=tmp_path, **QUICK), watcher)
    assert (watcher.expected, watcher.played, *capfd.readouterr()) == (50, 50, "", "")


def test_a_cancelled_study_keeps_its_games_and_gives_its_figures_so_far(tmp_path):
    watcher, request = Watcher(100), RunRequest(out=tmp_path, **QUICK | {"games": 10**9})
    with pytest.raises(Cancelled) as stop:
        analyse(request, watcher, watcher.cancel)
    with pytest.warns(UserWarning, match="unfinished"):
        assert nwsim.load(tmp_path).as_json() == stop.value.summary_so_far.as_json()
    assert stop.value.summary_so_far.rows[0].games >= 100


def test_an_error_carries_its_option_and_a_front_end_can_name_it():
    with options_spelt_by(lambda name: f"[{name}]"), pytest.raises(nwsim.InputError) as refusal:
        nwsim.simulate(games=0)
    error = pickle.loads(pickle.dumps(refusal.value))
    assert (error.option, str(error)) == ("games", f"[games]: {error.reason}")
    with options_spelt_by(str.upper):
        assert "Enter your own with BOX FILE" in assumed_in_full(["board"], [])
    with pytest.raises(nwsim.InputError, match=r"^--games: must be"):
        nwsim.simulate(games=0)


@pytest.mark.slow
def test_two_threads_run_analyses_and_draw_charts_at_once():
    def pictures(key):
        request = SweepRequest(f"cards.{key}=0..3", details=True, **QUICK)
        results = analyse(request, Progress())
        return [as_image(results.plot(name), "svg") for name in ("sweep", "lengths", "heroes")]

    keys, settings = ["skull", "bandage"], dict(matplotlib.rcParams)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(2) as pool:
            together = list(pool.map(pictures, keys))
    finally:
        sys.setswitchinterval(usual)
    assert together == [*map(pictures, keys)]
    assert dict(matplotlib.rcParams) == settings


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("source", ["memory", "folder", "loaded"])
def test_results_pickle_with_their_games(source, tmp_path):
    out = None if source == "memory" else tmp_path / "study"
    results = nwsim.compare("casual", details=True, out=out, **QUICK)
    results = nwsim.load(out) if source == "loaded" else results
    twin, games = again(results), results.games
    if out:
        out.rename(tmp_path / "gone")
    assert (twin.as_json(), repr(twin)) == (results.as_json(), repr(results))
    assert twin.games.equals(games)
    assert copy.deepcopy(twin).games.equals(games)
    assert twin.details.heroes.equals(results.details.heroes)


def test_a_replay_pickles_whatever_policy_played_it():
    replay = nwsim.replay(policy=nwsim.team("novice", sharing=lambda g, b, m: DEFER), players=3)
    twin = again(replay)
    assert (twin.as_json(), repr(twin)) == (replay.as_json(), repr(replay))
    assert twin.position(3).ask("casual") == replay.position(3).ask("casual")


@pytest.mark.slow
def test_our_figures_pickle():
    results = nwsim.sweep(["cards.skull=0..1", "cards.vega=0"], details=True, **QUICK)
    figures = [results.plot(name) for name in results._answer.charts(results._details)]
    for figure in (*figures, nwsim.open_box().draw(), nwsim.replay(**QUICK).position().draw()):
        picture = io.BytesIO()
        twin = again(figure)
        twin.set_layout_engine(None)  # which takes most of the time
        twin.savefig(picture, format="png", dpi=20)
        assert picture.getvalue().startswith(b"\x89PNG")


@pytest.mark.slow
def test_simulate_in_the_workers_of_joblib():
    calls = (joblib.delayed(nwsim.simulate)(seed=seed, **QUICK) for seed in (1, 2))
    for seed, results in enumerate(joblib.Parallel(2)(calls), 1):
        assert results.games.equals(nwsim.simulate(seed=seed, **QUICK).games)
