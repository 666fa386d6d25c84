"""Minutes, fights and spells. The referee checks each game's own counts."""

import json

import numpy as np
import pytest

import nwsim

MEASURES = ("minutes", "fights", "dead_spell", "quiet_spell")
CASUAL = {"players": 3, "policy": "casual", "games": 3000}


@pytest.fixture(scope="module")
def detailed():
    return nwsim.simulate(details=True, **CASUAL)


def test_minutes_follow_the_pace():
    pace = {"pace.turn_seconds": 7, "pace.fight_seconds": 31}
    games = nwsim.simulate(set=pace, **CASUAL).games
    assert np.allclose(60 * games.minutes, 7 * games.turns + 31 * games.fights)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_rows_figures_are_those_of_its_games(detailed, measure):
    spread, games = detailed.as_json()["results"][0]["experience"][measure], detailed.games
    won = games.outcome == "win"
    for figures, chosen in (
        (spread, games),
        (spread["wins"], games[won]),
        (spread["losses"], games[~won]),
    ):
        values = chosen[measure]
        median, p90 = np.quantile(values, [0.5, 0.9], method="inverted_cdf")
        found = [figures[key] for key in ("mean", "median", "p90")]
        assert found == pytest.approx([values.mean(), median, p90], abs=1e-3)


def test_the_distributions_count_every_game_once(detailed):
    counts = detailed.details.experience.groupby("measure")[["wins", "losses"]].sum()
    wins = detailed.summary.wins[0]
    assert counts.to_dict("index") == {m: {"wins": wins, "losses": 3000 - wins} for m in MEASURES}


def test_casual_takes_three_quarters_of_an_hour_and_often_leaves_a_hero_dead(detailed):
    # Both bounds are over four standard errors from what a million games give.
    assert 43 < detailed.games.minutes.mean() < 49
    assert 0.48 < (detailed.games.dead_spell >= 10).mean() < 0.56


@pytest.mark.parametrize(
    "line", ["run --details", "compare novice --details", "sweep --vary cards.skull=0,4"]
)
def test_it_is_shown_with_the_pace_that_it_rests_on(command, line):
    words = (*line.split(), "--policy", "casual", "--players", 3, "--games", 50)
    text = command(*words).stdout
    assert "dead" in text and "an assumed pace: 18 seconds a turn and 20 more a fight" in text
    rows = json.loads(command(*words, "--json").stdout)["results"]
    assert all(tuple(row["experience"]) == MEASURES for row in rows)


def test_a_pace_that_the_owner_has_timed_is_not_called_assumed(tmp_path):
    (box := tmp_path / "ours.toml").write_text("[pace]\nturn_seconds = 25\nfight_seconds = 10")
    text = repr(nwsim.simulate(box=box, details=True, **CASUAL | {"games": 20}))
    assert "the box's pace: 25 seconds" in text
