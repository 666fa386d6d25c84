"""The bands under [expect], and the checks that guard our own presets."""

import json

import pytest
from folders import EXPERIMENTS

import nwsim

CASUAL = 'players = 3\npolicies = ["casual"]\ngames = 4000\n'  # it wins 23.6%, in 40 minutes


@pytest.fixture
def checked(command, tmp_path):
    def check(text, *options):
        (tmp_path / "check.toml").write_text(text)
        return command("experiment", tmp_path / "check.toml", *options)

    return check


@pytest.mark.parametrize("path", sorted(EXPERIMENTS.glob("checks/*.toml")), ids=lambda p: p.stem)
def test_our_own_boxes_keep_to_their_bands(path):
    found = nwsim.experiment(path, keep_games=False).as_json()["expectations"]
    assert len(found) >= 12 and {each["verdict"] for each in found} == {"holds"}


@pytest.mark.parametrize(
    ("band", "verdict", "status", "games"),
    [
        ('win_rate = ["10%", "40%"]', "holds", 0, 500),
        ('win_rate = ["60%", "75%"]', "fails", 3, 500),
        ('win_rate = ["23.5%", "75%"]', "undecided", 0, 4000),
        ("minutes = [25, 55]", "holds", 0, 500),
        ("dead_spell = [50, 60]", "fails", 3, 500),
    ],
)
def test_it_plays_until_the_verdict_is_clear(checked, band, verdict, status, games):
    done = checked(f"{CASUAL}[expect]\n{band}", "--json")
    document = json.loads(done.stdout)
    (found,), (row,) = document["expectations"], document["results"]
    assert (found["verdict"], done.returncode, row["games"]) == (verdict, status, games)
    assert (found["row"], found["measure"]) == (0, band.split()[0])
    same = nwsim.simulate(players=3, policy="casual", games=games, details=True).as_json()
    (own,) = same["results"]
    spread = own["experience"].get(found["measure"])
    assert found["value"] == (spread["median"] if spread else own["win_rate"])


def test_the_verdict_comes_first_and_names_the_row_that_fails(checked):
    bands = 'easy.win_rate = ["0%", "50%"]\nstandard.three_players.win_rate = [0, 0.5]'
    done = checked(f'{CASUAL}variants = ["easy"]\n[expect]\n{bands}')
    first, second = done.stdout.splitlines()[:2]
    assert first == "Expectations that hold: 1. That fail: 1. Undecided: 0."
    assert second.startswith("Fails for easy: the win rate is 7")
    assert second.endswith("clearly outside 0% to 50%.") and done.returncode == 3


def test_a_band_that_ends_on_the_true_rate_is_seldom_judged_either_way(tmp_path):
    """Any verdict is then wrong or lucky, and 5% is promised. Six of 40 is 1 in 70 at that rate."""
    rate = nwsim.simulate(players=3, policy="casual", games=100_000, seed=99).summary.win_rate[0]
    (path := tmp_path / "edge.toml").write_text(f"{CASUAL}[expect]\nwin_rate = [{rate}, 1.0]")
    runs = (nwsim.experiment(path, seed=seed, games=1000, keep_games=False) for seed in range(40))
    assert sum(r.as_json()["expectations"][0]["verdict"] != "undecided" for r in runs) < 6


def test_a_stored_check_keeps_its_verdicts(checked, tmp_path):
    text, folder = f"{CASUAL}[expect]\nminutes = [1, 2]", tmp_path / "study"
    first = checked(text, "--out", folder, "--json")
    assert nwsim.load(folder).as_json()["expectations"] == json.loads(first.stdout)["expectations"]
    assert first.returncode == checked(text, "--out", folder).returncode == 3


@pytest.mark.parametrize(
    ("band", "message"),
    [
        ('win_rate = ["75%", "60%"]', "the least comes first"),
        ('win_rate = "60%"', "must be the least and the most"),
        ('minutes = ["10%", 40]', "takes no percentages"),
        ("minuts = [10, 40]", "minutes"),
        ("eazy.minutes = [10, 40]", "is for no row"),
        ("", "must be a table of bands"),
    ],
)
def test_a_band_that_could_never_fail_is_refused(checked, band, message):
    done = checked(f"{CASUAL}[expect]\n{band}")
    assert done.returncode == 2 and message in " ".join(done.stderr.split())
