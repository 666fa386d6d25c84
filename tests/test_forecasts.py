"""The chance to win. Margins are three standard errors."""

import json

import pytest
from calibrating import calibration

from nwsim.box.components import HEROES
from nwsim.box.contents import standard_box


@pytest.mark.long
@pytest.mark.parametrize(("team", "games"), [("novice", 800), ("casual", 250), ("expert", 250)])
def test_its_forecasts_come_true_on_any_teams_positions(team, games):
    bands = calibration([(standard_box(), HEROES)], team, games, most=60)
    assert len(bands) >= 9  # novice may never come to a position in the highest
    for band in bands:  # two points for the estimate, and the rest for luck
        assert abs(band.won - band.forecast) < 0.02 + 3 * band.error


@pytest.mark.slow
def test_a_replay_shows_the_forecast_only_if_asked(command):
    options = ("replay", "--players", 3, "--policy", "expert", "--find", "out_of_cards")
    assert "Chance to win" not in command(*options).stdout
    events = json.loads(command(*options, "--estimate", "--json").stdout)["events"]
    chances = [event["win_chance"] for event in events if event["type"] == "turn"]
    assert 1 > chances[0] > chances[-1] > 0
    story = command(*options, "--estimate").stdout
    assert story.count("Chance to win: ") == len(chances)
    assert f"Chance to win: {chances[0]:.1%}." in story
