"""`review`. Margins are three standard errors."""
# ruff: noqa: F811

import json
import shutil
import threading
from functools import cache
from itertools import product

import numpy as np
import pytest
from browsing import browser, open_page  # noqa: F401
from folders import TABLES
from msgspec.structs import replace
from test_advise import LAST_FIGHT

import nwsim
from nwsim.analyses.review import account
from nwsim.analyses.review.account import account_of
from nwsim.app import reviews
from nwsim.app.folder import Folder
from nwsim.play.progress import Progress


@pytest.fixture(scope="module", autouse=True)
def _one_chance_for_each_start():
    """It takes a thousand deals, and depends on the position alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(account, "chance_at_start", cache(account.chance_at_start))
        yield


@pytest.fixture(scope="module")
def lost():
    return nwsim.replay(players=2, policy="casual", find="all_dead")


@cache
def review_of(name, games=1000):
    return nwsim.review(TABLES / f"{name}.json", games=games)._answer


@pytest.mark.slow
@pytest.mark.parametrize("outcome", ["win", "all_dead", "out_of_cards"])
def test_start_luck_and_decisions_add_up_to_the_result(outcome, tmp_path, command):
    nwsim.replay(players=3, policy="casual", find=outcome).save(tmp_path / "game.json")
    review = json.loads(command("review", tmp_path / "game.json", "--games", 5, "--json").stdout)
    result = float(outcome == "win")
    assert review["start"] + review["luck"] + review["decisions"] == pytest.approx(result)
    shares = {each["source"]: each["share"] for each in review["shares"]}
    sources = ["step_die", "power_dice", "cards", "monsters"]
    assert sum(map(shares.get, sources)) == pytest.approx(review["luck"])
    assert all(shares[source] != 0 for source in sources)
    assert review["start"] == pytest.approx(0.888, abs=0.02)  # expert's win rate


@pytest.mark.long
@pytest.mark.parametrize(("policy", "games"), [("novice", 150), ("casual", 50)])
def test_mean_luck_is_zero(policy, games):
    accounts = [account_of(nwsim.replay(game, players=2, policy=policy)) for game in range(games)]
    luck = np.array([list(each.luck.values()) for each in accounts])
    for each in (*luck.T, luck.sum(axis=1)):
        assert abs(each.mean()) < 3 * each.std() / games**0.5


@pytest.mark.slow
def test_expert_makes_no_mistake_by_its_own_estimate():
    review = nwsim.review(nwsim.replay(players=2, policy="expert"))
    assert (review.as_json()["suspects"], len(review.mistakes)) == (0, 0)
    assert "No single decision" in repr(review)


def with_figures(outcome, start, luck, own_moves, costs, computer_moves=0.0, computer_costs=()):
    review = review_of("certain_loss")

    def listed(costs):
        return [replace(review.mistakes[0], cost=cost) for cost in costs]

    return replace(
        review,
        outcome=outcome,
        start=start,
        luck=luck,
        decisions=(outcome == "win") - start - luck,
        own_moves=own_moves,
        mistakes=listed(costs),
        computer_moves=computer_moves,
        computer_mistakes=listed(computer_costs),
    )


def what_is_true(review):
    """Each sentence that a headline may have, and whether the figures allow it."""
    won, luck, decisions = review.outcome == "win", review.luck, review.decisions
    listed = sum(each.cost for each in review.mistakes)
    own, split = max(-review.own_moves, listed), review.computer_moves - decisions
    computer = max(-review.computer_moves, sum(each.cost for each in review.computer_mistakes))
    return {
        "From the start, expert would have had little chance to win": review.start < 0.2,
        "You won": won,
        "You won, with luck on your side": won and luck > 0,
        "You won, although luck was against you": won and luck < 0,
        "You played well": not review.mistakes and max(own, split, -decisions) < 0.05,
        "Your mistakes were small": 0 < listed <= own < 0.05,
        "Better moves would have made it safer": won and own >= 0.05,
        "The computer made some costly moves": computer >= 0.05,
        "Bad luck cost you more than your moves did": (
            not won and -luck > max(0, own, split, computer, -decisions)
        ),
        "Your moves cost you more than luck did": not won and min(own, split) > max(0, -luck),
        "The computer's moves cost you more than your own, and more than luck did": (
            not won and -review.computer_moves > max(0, own, split, -luck)
        ),
        "The loss was not down to luck": not won and luck > -0.005,
        "Luck was against you, but the figures do not show that it cost you most": (
            not won and 0 < -luck < max(own, split, computer, -decisions) + 0.005
        ),
    }


def test_a_headline_follows_from_the_figures_for_every_mix():
    said = set()
    for figures in product(
        ["win", "all_dead"],
        [0.001, 0.079, 0.5, 0.99],
        [-1.2, -0.6, -0.26, -0.03, -0.001, 0.001, 0.03, 0.3, 0.9],
        [0, -0.02, -0.08, -0.7],
        [(), (0.01,), (0.21, 0.12, 0.1, 0.08)],
        [0, -0.6],
        [(), (0.3,)],
    ):
        review = with_figures(*figures)
        sentences, truth = review.in_short().removesuffix(".").split(". "), what_is_true(review)
        assert all(truth[sentence] for sentence in sentences), (figures, sentences)
        said.update(sentences)
    assert said == set(truth)


def test_a_win_with_large_mistakes_is_not_called_well_played():
    review = with_figures("win", 0.888, 0.088, -0.02, (0.21, 0.12, 0.1, 0.08))
    assert review.decisions == pytest.approx(0.024)
    assert review.in_short().endswith("Better moves would have made it safer.")


@pytest.mark.long
def test_a_game_with_little_chance_has_a_headline_that_follows_from_its_figures():
    review = review_of("not_bad_luck", games=20)
    sentences = review.in_short().removesuffix(".").split(". ")
    assert len(sentences) == 2 and all(what_is_true(review)[each] for each in sentences)


def test_a_loss_without_bad_luck_is_not_blamed_on_it():
    review = review_of("certain_loss", games=20)
    assert abs(review.luck) < 0.005
    assert review.own_moves == pytest.approx(review.decisions, abs=0.005)
    assert review.in_short() == (
        "From the start, expert would have had little chance to win. "
        "Your moves cost you more than luck did."
    )


def test_the_command_the_page_and_the_app_have_one_headline(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games").mkdir()
    shutil.copy(TABLES / "certain_loss.json", "games/game-1.json")
    said = command("review", "games/game-1.json", "--games", 1000, "--html", "page.html").stdout
    # What the app stored before reviews were averaged still shows, and is then made anew.
    old = review_of("certain_loss").as_json() | {"start": 0.023}
    del old["own_moves"]
    name = reviews.review_name(Folder(tmp_path), "game-1")
    Folder(tmp_path).write(reviews.REVIEW, name, json.dumps(old).encode())
    assert "a chance of 2.3%" in reviews.review_page(Folder(tmp_path), "game-1")
    verdict = reviews.review("game-1", Progress(), threading.Event())
    assert verdict.findings[0] in said and "a chance of 2.3%" not in said
    assert verdict.in_short in said and verdict.in_short in (tmp_path / "page.html").read_text()


@pytest.mark.slow
def test_a_review_rests_on_no_guess_at_what_was_unknown(tmp_path):
    """The app's seed decides which guess at the used cards a record's start holds."""
    record = json.loads((TABLES / "certain_loss.json").read_text())
    record["start"]["pile"] = {"feather": 3, "blood": 3, "fang": 3, "potion": 3, "book": 3}
    record["start"]["pile"] |= {"nightwatch": 1, "bandage": 4}
    (tmp_path / "other.json").write_text(json.dumps(record))
    other = nwsim.review(tmp_path / "other.json", games=1000)._answer
    review = review_of("certain_loss")
    assert (other.start, other.mistakes) == (review.start, review.mistakes)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(0, marks=pytest.mark.slow),
        *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 5)),
    ],
)
def test_a_last_life_thrown_away_is_named_for_every_seed(seed):
    review = nwsim.review(TABLES / "unnamed_blunder.json", games=3000, seed=seed)._answer
    blunder = review.mistakes[0]
    assert (blunder.turn, blunder.played, blunder.better) == (1, "fight", "roll")
    assert review.own_moves <= -blunder.estimated_cost < 0
    assert review.start == pytest.approx(0.933, abs=0.01)  # single guesses give 0.83 to 0.996


@pytest.mark.slow
def test_simulated_games_from_one_position_have_one_chance_at_the_start(tmp_path):
    (tmp_path / "table.toml").write_text(
        LAST_FIGHT.replace("{skull = 1}", "5").replace('["book"]', "[]", 1)
    )
    starts = set()
    for seed in range(2):
        nwsim.replay(start=tmp_path / "table.toml", seed=seed).save(tmp_path / "game.json")
        starts.add(account_of(nwsim.open_game(tmp_path / "game.json")).start)
    assert len(starts) == 1


@pytest.mark.slow
def test_the_computers_mistakes_are_marked_and_push_none_of_the_peoples_off(tmp_path):
    nwsim.replay(2, players=2, policy="novice").save(path := tmp_path / "game.json")
    seats = {"app": {"seats": {"keelin": "person", "vladimir": "novice"}}}
    path.write_text(json.dumps(json.loads(path.read_text()) | seats))
    review = nwsim.review(path, games=500)._answer
    assert {each.hero for each in review.mistakes} - {None} == {"keelin"}
    assert {each.hero for each in review.computer_mistakes} == {"vladimir"}
    for text in review.mistake_sentences():
        assert ("(the computer)" in text) == (", Vladimir" in text.partition(".")[0])
    decisions = account_of(nwsim.open_game(path)).decisions
    costly = [each.is_computers for each in decisions if each.cost >= 0.005]
    assert review.suspects == min(costly.count(False), 8) + min(costly.count(True), 3)
    assert review.own_moves < 0 and review.computer_moves < 0


def test_a_card_left_unplayed_costs_the_whole_game(tmp_path):
    (tmp_path / "table.toml").write_text("thrown = [sword, torch]\n" + LAST_FIGHT)
    played = nwsim.replay(start=tmp_path / "table.toml", policy="nearest/never/none")
    results = nwsim.review(played, games=100)
    review = results.as_json()
    (mistake,) = review["mistakes"]
    assert (mistake["turn"], mistake["played"], mistake["better"], mistake["cost"]) == (
        1,
        "play no card",
        "Wilko plays the book",
        1,
    )
    assert (review["luck"], review["decisions"]) == pytest.approx((0, -review["start"]))
    assert results._answer.in_short().startswith("Your moves cost you more")


@pytest.fixture(scope="module")
def reviewed(lost, tmp_path_factory):
    page = tmp_path_factory.mktemp("review") / "review.html"
    return nwsim.review(lost, games=1500, html=page), page


@pytest.mark.slow
def test_the_chart_names_the_team_that_played_and_not_that_of_the_rollouts(reviewed):
    caption = reviewed[0].plot().get_supxlabel()
    assert ("policy casual" in caption, "skilled" in caption) == (True, False)


@pytest.mark.slow
def test_a_mistake_needs_the_rollouts_to_confirm_it(lost, reviewed):
    unsure, sure = nwsim.review(lost, games=3).as_json(), reviewed[0].as_json()
    assert (unsure["suspects"], unsure["mistakes"]) == (sure["suspects"], [])
    costs = [mistake["cost"] for mistake in sure["mistakes"]]
    assert len(costs) > 1
    assert costs == sorted(costs, reverse=True)
    assert all(mistake["ci_low"] > 0 for mistake in sure["mistakes"])


@pytest.mark.long
def test_the_page_marks_the_mistakes_and_a_click_goes_there(reviewed, open_page):
    mistakes, page = reviewed[0].mistakes, open_page(reviewed[1])
    assert page.inner_text("#mistake") == ""
    for links in ("#review a", ".plot a"):
        for number in (1, 0):
            page.locator(links).nth(number).click()
            turn = mistakes.turn[number]
            page.wait_for_selector(f"#moment:has-text('Turn {turn} of')")
            assert f"Better: {mistakes.better[number]}." in page.inner_text("#mistake")
