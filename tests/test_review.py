"""`review`. Margins are three standard errors."""
# ruff: noqa: F811

import json

import numpy as np
import pytest
from browsing import browser, open_page  # noqa: F401
from test_advise import LAST_FIGHT

import nwsim
from nwsim.analyses.review import account
from nwsim.analyses.review.account import account_of


@pytest.fixture(scope="module")
def lost():
    return nwsim.replay(players=2, policy="casual", find="all_dead")


@pytest.mark.parametrize("outcome", ["win", "all_dead", "out_of_cards"])
def test_start_luck_and_decisions_add_up_to_the_result(outcome, tmp_path, command):
    nwsim.replay(players=3, policy="casual", find=outcome).save(tmp_path / "game.json")
    review = json.loads(command("review", tmp_path / "game.json", "--games", 50, "--json").stdout)
    result = float(outcome == "win")
    assert review["start"] + review["luck"] + review["decisions"] == pytest.approx(result)
    shares = {each["source"]: each["share"] for each in review["shares"]}
    sources = ["step_die", "power_dice", "cards", "monsters"]
    assert sum(map(shares.get, sources)) == pytest.approx(review["luck"])
    assert all(shares[source] != 0 for source in sources)
    assert review["start"] == pytest.approx(0.888, abs=0.02)  # expert's win rate


@pytest.mark.slow
@pytest.mark.parametrize(("policy", "games"), [("novice", 150), ("casual", 50)])
def test_mean_luck_is_zero(policy, games, monkeypatch):
    # Every game has the same chance before the deal, so once is enough.
    start = account_of(nwsim.replay(players=2, policy=policy)).start
    monkeypatch.setattr(account, "_chance_at_start", lambda *_: start)
    accounts = [account_of(nwsim.replay(game, players=2, policy=policy)) for game in range(games)]
    luck = np.array([list(each.luck.values()) for each in accounts])
    for each in (*luck.T, luck.sum(axis=1)):
        assert abs(each.mean()) < 3 * each.std() / games**0.5


def test_expert_makes_no_mistake_by_its_own_estimate():
    review = nwsim.review(nwsim.replay(players=2, policy="expert"))
    assert (review.as_json()["suspects"], len(review.mistakes)) == (0, 0)
    assert "No single decision" in repr(review)


def test_a_card_left_unplayed_costs_the_whole_game(tmp_path):
    (tmp_path / "table.toml").write_text("thrown = [sword, torch]\n" + LAST_FIGHT)
    played = nwsim.replay(start=tmp_path / "table.toml", policy="nearest/never/none")
    review = nwsim.review(played, games=100).as_json()
    (mistake,) = review["mistakes"]
    assert (mistake["turn"], mistake["played"], mistake["better"], mistake["cost"]) == (
        1,
        "play no card",
        "Wilko plays the book",
        1,
    )
    assert (review["luck"], review["decisions"]) == pytest.approx((0, -review["start"]))
    assert nwsim.review(played, games=100)._answer.in_short().startswith("Your moves cost you more")


def test_the_chart_names_the_team_that_played_and_not_that_of_the_rollouts(lost):
    caption = nwsim.review(lost, games=3).plot().get_supxlabel()
    assert ("policy casual" in caption, "skilled" in caption) == (True, False)


def test_a_mistake_needs_the_rollouts_to_confirm_it(lost):
    unsure, sure = (nwsim.review(lost, games=games).as_json() for games in (3, 4000))
    assert (unsure["suspects"], unsure["mistakes"]) == (sure["suspects"], [])
    costs = [mistake["cost"] for mistake in sure["mistakes"]]
    assert len(costs) > 1
    assert costs == sorted(costs, reverse=True)
    assert all(mistake["ci_low"] > 0 for mistake in sure["mistakes"])


def test_the_page_marks_the_mistakes_and_a_click_goes_there(lost, open_page, tmp_path):
    mistakes = nwsim.review(lost, games=4000, html=tmp_path / "review.html").mistakes
    page = open_page(tmp_path / "review.html")
    assert page.inner_text("#mistake") == ""
    for links in ("#review a", ".plot a"):
        for number in (1, 0):
            page.locator(links).nth(number).click()
            turn = mistakes.turn[number]
            page.wait_for_selector(f"#moment:has-text('Turn {turn} of')")
            assert f"Better: {mistakes.better[number]}." in page.inner_text("#mistake")
