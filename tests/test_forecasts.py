"""The chance to win. Margins are three standard errors."""

import json

import pytest
from calibrating import check
from scene import box_with

import nwsim
from nwsim.ai import forecasting
from nwsim.ai.forecasting import fitting
from nwsim.box.components import HEROES
from nwsim.engine.positions import Kit
from nwsim.games.forecasts import Estimator

QUICK = {"rules.draw_on": [1, 2, 3], "rules.revive_after": 1, "rules.lives": 1}
HARDER = QUICK | {"rules.revive_after": 4, "cards.skull": 8}  # so that chances span the scale
TABLE = """
turn = "keelin"
pile = {pile}
heroes.keelin = {{ at = "inn", lives = 1 }}
heroes.vladimir = {{ at = "library", lives = 0 }}
heroes.wilko = {{ at = "library", lives = 0 }}
monsters.inn = ["{token}"]
"""


@pytest.mark.long
@pytest.mark.parametrize("settings", [{}, HARDER], ids=["standard", "house rules"])
def test_its_forecasts_come_true_from_the_start_and_on_any_teams_positions(settings):
    found = check(box_with(settings), HEROES, most_rounds=2)
    assert len(found.tenths) >= 8
    for gap in (found.at_start, *found.tenths.values()):  # two points are for the fit
        assert abs(gap.hopeful) < 0.02 + 3 * gap.error
    won = nwsim.simulate(set=settings, players=3, policy="expert", games=1500).summary.win_rate[0]
    assert found.start == pytest.approx(won, abs=0.045)


@pytest.mark.slow
def test_only_a_certain_loss_shows_as_0(tmp_path):
    def chance(**table):
        (tmp_path / "table.toml").write_text(TABLE.format(**table))
        position = nwsim.Position.load(tmp_path / "table.toml")._state
        return Estimator(position.kit.tables).of(position)

    assert chance(token="fang", pile=0) == 0  # Keelin's dice have no fang
    assert chance(token="fang", pile=20) > 0 < chance(token="book", pile=20)


@pytest.mark.slow
def test_a_box_is_fitted_once_with_fixed_seeds_and_a_damaged_fit_is_made_again(
    tmp_path, monkeypatch
):
    tables, said = Kit(box_with(QUICK), HEROES).tables, []
    monkeypatch.setattr(forecasting, "_path", lambda key: tmp_path / f"{key}.fit")
    monkeypatch.setattr(fitting, "ROUND_WORK", 3000)

    def fitted():
        monkeypatch.setattr(forecasting, "_fits", {})
        return forecasting.fit_for(tables, announce=said.append)

    first = fitted()
    assert (fitted(), len(said)) == (first, 1)
    (path,) = tmp_path.glob("*.fit")
    path.write_bytes(path.read_bytes().replace(b"0.", b"1."))
    assert (fitted(), len(said)) == (first, 2)


@pytest.mark.slow
def test_a_replay_shows_the_forecast_only_if_asked(command):
    options = ("replay", "--players", 3, "--policy", "expert", "--find", "out_of_cards")
    assert "Chance to win" not in command(*options).stdout
    events = json.loads(command(*options, "--estimate", "--json").stdout)["events"]
    chances = [event["win_chance"] for event in events if event["type"] == "turn"]
    assert 1 > chances[0] > chances[-1] > 0
    story = command(*options, "--estimate").stdout
    assert story.count("Chance to win if expert plays on: ") == len(chances)
    assert f"Chance to win if expert plays on: {chances[0]:.1%}." in story
