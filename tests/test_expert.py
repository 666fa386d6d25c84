"""`expert`: that it plays fair, and that it gets on.

Margins are three standard errors unless a test says otherwise.
"""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scene import box_with

import nwsim
from nwsim.ai.builtin import expert
from nwsim.ai.builtin.expert.layers import SHIPPED
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.teams import team_for
from nwsim.box.components import CARDS, HEROES
from nwsim.box.contents import standard_box
from nwsim.play.chunks import Chunk, play_chunk
from nwsim.play.contract import trials
from nwsim.play.setups import plan_setups


@pytest.mark.slow
def test_it_uses_every_kind_of_move():
    used = Counter()
    for game in range(25):
        hero = None
        for event in nwsim.replay(game, players=3, policy="expert").events:
            hero = event["hero"] if event["type"] == "turn" else hero
            is_out_of_turn = event.get("card") == "vega" and event.get("hero") != hero
            card = event.get("card") if event["type"] == "play" else event["type"]
            used["send" if card == "vega" and is_out_of_turn else card] += 1
    kinds = {"lay", "crossroad", "vega", "send", "bandage", "nightwatch", "book", "wait", "discard"}
    assert kinds <= set(used)


@pytest.mark.slow
@pytest.mark.parametrize(("policy", "games"), [("expert", 60), ("expert:effort=high", 6)])
def test_a_game_does_not_depend_on_what_it_remembers_of_others(policy, games):
    chunk = Chunk(standard_box(), HEROES, team_for(policy), 3, 0, games)
    alone = [play_chunk(replace(chunk, first=game, count=1)).records[0] for game in range(games)]
    assert np.array_equal(play_chunk(chunk).records, alone)


def test_more_effort_changes_the_games():
    results = nwsim.simulate(policy=["expert", "expert:effort=high"], players=3, games=5)
    assert results.summary.mean_turns.nunique() == 2


@pytest.mark.long
def test_as_a_plug_in_with_bounds_checks_it_plays_the_same_games():
    def movement(game, box, memory: expert.SearchState):
        return expert.best_action(game, box, memory)

    roles = dict.fromkeys(("movement", "crossroads", "sharing"), movement)
    plugged = compiled(nwsim.team("random", **roles, parameters={"effort": 30}))
    assert plugged.is_compiled
    for _, box, heroes in trials():
        own, built_in = (
            play_chunk(Chunk(box, heroes, team, 0, 0, 3)).records
            for team in (plugged, team_for("expert:effort=30"))
        )
        assert np.array_equal(own, built_in)


@pytest.mark.long
@pytest.mark.parametrize(
    "settings",
    [
        # With no draws, a token that only a dead hero can roll would leave no way to win or lose.
        {
            "rules": {"draw_on": [], "lives": 15, "max_lives": 15},
            "tokens": {"feather": 0, "blood": 0, "fang": 0, "potion": 18},
        },
        {"readings.may_wait": True},
        {"rules.step_die": [1, 20, 40], "readings.turn_back": True},
    ],
)
def test_it_gets_on_where_time_is_free_or_walks_are_endless(settings):
    summary = nwsim.simulate(policy="expert", players=3, set=settings, games=6).summary
    assert summary.stalled[0] == 0
    assert summary.wins[0] > 0


def test_it_plays_few_games_by_default_where_it_searches_deeply_in_vain():
    ring = {
        "start": "home",
        "locations": [*"abcde"],
        "roads": [[a, b, 1] for a, b in pairwise(["home", *"abcde", "home"])],
    }
    pile = {
        "cards": {
            card: int(card not in ("feather", "blood", "fang", "crossroad")) for card in CARDS
        }
    }
    small = box_with(pile | {"rules.opening_cards": 1}, ring)
    slow, quick = plan_setups(3, policy=["expert", "expert:effort=low"], box=small)
    assert (slow.default_games, quick.default_games) == (34, 2000)
    assert plan_setups(3, policy="expert")[0].default_games == 2000


@pytest.mark.slow
def test_it_can_be_asked_about_another_teams_position():
    position = nwsim.replay(players=3, policy="novice").position(turn=8)
    assert "expert would play so" in position.ask("expert")


def test_more_effort_means_fewer_games_by_default():
    assert team_for("expert:effort=high").default_games < team_for("expert").default_games / 5


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        ("expert:effort=hihg", r"unknown level 'hihg'.*Did you mean 'high'"),
        ("expert:high", r"expert:effort=high\.$"),
        ("expert:effort=1,000", r"as 0\.5 or 1000"),
        ("../boxes/ours.toml", "Give a box with --box"),
    ],
)
def test_a_slip_in_naming_it_gets_a_fitting_hint(policy, words):
    with pytest.raises(nwsim.InputError, match=words):
        nwsim.simulate(policy=policy)


def test_the_weights_are_small_and_hold_only_numbers():
    assert SHIPPED.stat().st_size < 1_000_000
    assert np.isfinite(np.load(SHIPPED, allow_pickle=False)).all()
