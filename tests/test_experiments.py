import json
import re
from types import SimpleNamespace

import pytest
from folders import EXPERIMENTS

import nwsim
from nwsim.play.workers import Workers

SHIPPED = sorted(EXPERIMENTS.glob("*.toml"))
GRID = """
question = "Why?"
players = [2, 3]
heroes = [["wilko", "keelin"], "vladimir,wilko"]
variants = ["standard", "ours.toml+may_wait"]
policies = ["novice", "mix.py"]
games = 20
seed = 5
[set]
cards.vega = "-=1"
"""


@pytest.fixture
def grid(tmp_path):
    (tmp_path / "ours.toml").write_text("cards.skull = 0")
    (tmp_path / "mix.py").write_text("sharing = 'none'")
    (tmp_path / "grid.toml").write_text(GRID)
    return tmp_path / "grid.toml"


def test_the_grid_is_played_with_files_from_beside_it(grid):
    summary = nwsim.experiment(grid).summary
    assert len(summary) == 2 * 3 * 2
    assert summary.heroes.unique().tolist() == [
        "wilko,keelin",
        "vladimir,wilko",
        "keelin,vladimir,wilko",
    ]
    assert summary.variant.unique().tolist() == ["standard", "ours+may_wait"]
    alone = nwsim.simulate(
        heroes="wilko,keelin", policy="novice", games=20, seed=5, set="cards.vega=4"
    )
    assert summary.head(1).equals(alone.summary)


def test_options_replace_the_files(grid):
    summary = nwsim.experiment(grid, games=3, players=1, set={"cards.vega": "-=1"}).summary
    assert summary[["players", "games"]].drop_duplicates().to_numpy().tolist() == [[1, 3]]
    assert summary.set[0] == {"cards.vega": 3}


def test_a_file_as_people_type_it_plays_the_same(grid):
    clean = nwsim.experiment(grid).summary
    typed = GRID.replace("games = 20", 'Games = "2e1"').replace("novice", "Novice")
    grid.write_text(typed.replace("may_wait", "May-Wait").replace("\n", "\r\n"), encoding="utf-16")
    assert nwsim.experiment(grid).summary.mean_turns.equals(clean.mean_turns)


def test_a_dry_run_gives_the_size_and_writes_nothing(grid, command, tmp_path):
    size = json.loads(
        command("experiment", grid, "--dry-run", "--json", "--out", tmp_path / "o").stdout
    )
    assert (size["rows"], size["games"], size["results"]) == (12, 240, [])
    assert size["seconds"] > 0
    assert not (tmp_path / "o").exists()
    assert "12 rows, 240 games, about" in command("experiment", grid, "--dry-run").stdout


@pytest.mark.parametrize(("seconds_a_game", "timed"), [(1e-5, 103), (0.5, 6)])
def test_a_dry_run_times_fewer_games_of_a_slow_policy(tmp_path, monkeypatch, seconds_a_game, timed):
    played = []
    clock = SimpleNamespace(perf_counter=lambda: sum(played) * seconds_a_game)
    monkeypatch.setattr("nwsim.analyses.experiment.time", clock)
    monkeypatch.setattr("nwsim.analyses.experiment.play_chunk", lambda c: played.append(c.count))
    (tmp_path / "one.toml").write_text("players = 3\npolicies = 'novice'\ngames = 1000")
    size = nwsim.estimate_experiment(tmp_path / "one.toml", jobs=1)
    assert (sum(played), size["seconds"]) == (timed, pytest.approx(1000 * seconds_a_game))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("policies", "polices", "line 6: polices: unknown key 'polices'. Did you mean 'policies'?"),
        ("+may_wait", "+may_wiat", "Did you mean 'may_wait'?"),
        ('"mix.py"', '"gone.py"', "no such file"),
        ('"novice"', '"novise"', "line 6: policies: unknown team 'novise'"),
        ('"mix.py"', "3", "line 6: policies: must be text"),
        ("[2, 3]", "[3]", "fits none of the counts"),
        ("[2, 3]", "[2, 5]", "from 1 to 4"),
        ("games = 20", "games = -1", "line 7: games: must be a whole number"),
        ('cards.vega = "-=1"', 'tokens.book = "-=1"', "too few tokens with 2 heroes"),
        ("seed = 5", 'analysis = "by_colour"', "unknown analysis"),
        ("seed = 5", "format = 2", "reads format 1"),
    ],
)
def test_the_whole_grid_is_checked_before_any_game(grid, command, monkeypatch, old, new, message):
    monkeypatch.setattr(Workers, "play", None)
    grid.write_text(GRID.replace(old, new))
    done = command("experiment", grid)
    assert done.returncode == 2
    assert message in done.stderr


def in_its_tier(path):
    """Compiling plug-ins, or drawing a hundred boxes, takes seconds with any number of games."""
    is_long = re.search(r'\.py\b|"assumed"', path.read_text(encoding="utf-8"))
    return pytest.param(path, id=path.stem, marks=pytest.mark.long if is_long else pytest.mark.slow)


@pytest.mark.parametrize("path", [*map(in_its_tier, SHIPPED)])
def test_a_shipped_experiment_runs_and_has_its_results(path):
    results = nwsim.experiment(path, games=2)
    stored = (path.parents[1] / "results" / f"{path.stem}.csv").read_text(encoding="utf-8")
    assert len(stored.splitlines()) == 1 + len(results.summary)
    assert results.as_json()["question"].endswith("?")


def test_a_dry_run_refuses_what_the_run_would(tmp_path):
    (tmp_path / "grid.toml").write_text("analysis = 'by_variant'")
    with pytest.raises(nwsim.InputError, match="needs a variant"):
        nwsim.estimate_experiment(tmp_path / "grid.toml")
