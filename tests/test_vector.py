import copy
import pickle

import numpy as np
import pytest
from scene import legal_actions

import nwsim
from nwsim.box.components import CARDS, HEROES, POWERS
from nwsim.box.contents import standard_box
from nwsim.engine.actions import describe
from nwsim.engine.tables import tables_for
from nwsim.policy import DEFER, PASS, PLAY_CARDS, has

EASY = {"monsters.blanks": 13, "monsters.tokens_each": 2}


def test_lanes_play_the_games_of_a_run():
    games = nwsim.VectorGames(7, roles="crossroads", policy="novice", seed=4, set=EASY)
    step, won = games.reset(), {}
    while not set(range(100)) <= set(won):
        assert (step.roles == 1).all()
        before, step = step, games.step(np.full(7, games.action_names.index("PASS")))
        assert (step.games == before.games + 7 * step.terminated).all()
        assert not step.rewards[~step.terminated].any()
        won |= dict(zip(before.games[step.terminated], step.rewards[step.terminated], strict=True))
    run = nwsim.simulate(policy="novice", players=3, seed=4, set=EASY, games=100).games
    assert [won[number] for number in range(100)] == (run.outcome == "win").tolist()


def test_masks_and_observations_show_the_position():
    games, tables = nwsim.VectorGames(3, players=2), tables_for(standard_box(), HEROES[:2])
    step = games.reset()
    for _ in range(1500):
        game, seen = (
            games.game(2),
            dict(zip(games.observation_names, step.observations[2], strict=True)),
        )
        allowed = {games.action_names[number] for number in np.flatnonzero(step.masks[2])}
        assert allowed == set(map(describe, legal_actions(game, tables)))
        assert [seen[f"pile.{card}"] for card in CARDS] == game.pile.tolist()
        assert [seen[f"hand.vladimir.{card}"] for card in CARDS] == game.hands[1].tolist()
        assert [seen[f"tokens.well.{power}"] for power in POWERS] == game.tokens[12, :7].tolist()
        assert seen["card.well"] == has(game.face_down, 12) + 2 * has(game.face_up, 12)
        assert (seen["lives.keelin"], seen["question"]) == (game.lives[0], game.phase)
        assert (
            seen["distance.well"] == tables.distances[game.layout, game.position[game.active], 12]
        )
        step = games.step(games.sample())
    assert step.games.min() > 0


def history(games, seed, steps=60):
    made = [games.reset(seed)]
    made += [games.step(games.sample()) for _ in range(steps)]
    return np.stack([step.observations for step in made])


def test_a_seed_fixes_everything_whatever_the_threads_and_earlier_steps_stay_intact():
    one, two = (nwsim.VectorGames(1100, roles=["movement"], jobs=jobs) for jobs in (1, 2))
    first = history(one, seed=1)
    assert (first[0] != first[-1]).any()
    assert (history(two, seed=2) != first).any()
    assert (history(two, seed=1) == first).all()


def test_a_plain_python_policy_can_play_the_rest():
    def sharing(game, box, memory):
        memory.notes.setdefault("since", game.turns)
        assert memory.notes["since"] <= game.turns
        return DEFER

    teams = (nwsim.team("casual", sharing=sharing), "casual")
    plain, built_in = (
        history(nwsim.VectorGames(5, roles="movement", policy=t), 0, 300) for t in teams
    )
    assert (plain == built_in).all()


def test_an_illegal_action_moves_no_game():
    games, twin = nwsim.VectorGames(4), nwsim.VectorGames(4)
    with pytest.raises(nwsim.InputError, match="reset"):
        games.step([0] * 4)
    games.reset(), twin.reset()
    for bad in (1, -1, 10**6, len(games.action_names)):
        with pytest.raises(nwsim.InputError, match=r"illegal in lane 2 \(seed 0, game 2\)"):
            games.step([0, 0, bad, 0])
    for bad in ([0.0] * 4, [0] * 3):
        with pytest.raises(nwsim.InputError, match="4 whole numbers"):
            games.step(bad)
    assert (games.step([0] * 4).observations == twin.step([0] * 4).observations).all()


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        ({"rules.lives": 0}, "terminated"),
        ({"rules.step_die": [0, 0], "cards.skull": 0}, "truncated"),
    ],
)
def test_a_game_without_a_question_is_still_reported_and_a_stall_is_no_loss(settings, ending):
    games = nwsim.VectorGames(2, roles=[], policy="novice", set=settings)
    assert (games.reset().roles == -1).all()
    step = games.step(games.sample())
    assert getattr(step, ending).all()
    assert (step.terminated != step.truncated).all()


def counting(game, box, memory):
    memory.notes["asked"] = memory.notes.get("asked", 0) + 1
    return PASS if game.phase == PLAY_CARDS and memory.notes["asked"] % 3 else DEFER


@pytest.mark.parametrize(
    "policy", ["casual", "novice", nwsim.team("casual", sharing=counting)], ids=str
)
def test_following_a_policys_choices_plays_its_games(policy):
    lanes = nwsim.VectorGames(6, seed=2)
    step, turns = lanes.reset(), {}
    while not set(range(8)) <= set(turns):
        before, playing = step, [lanes.game(lane).turns for lane in range(6)]
        assert (lanes.choices(policy) == lanes.choices(policy)).all()
        step = lanes.step(lanes.choices(policy))
        turns |= {
            before.games[n]: (playing[n], step.rewards[n]) for n in np.flatnonzero(step.terminated)
        }
    run = nwsim.simulate(policy=policy, players=3, seed=2, games=8, jobs=1).games
    assert [turns[game][1] for game in range(8)] == (run.outcome == "win").tolist()
    assert all(0 <= run.turns[game] - turns[game][0] < 6 for game in range(8))


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda games: pickle.loads(pickle.dumps(games))]
)
@pytest.mark.parametrize(
    ("count", "policy"),
    [(1100, "casual"), (3, nwsim.team(sharing=counting))],
    ids=["compiled", "plain"],
)
def test_a_copy_goes_on_by_itself_with_the_same_games(duplicate, count, policy):
    def played(games):
        return [games.step(games.choices("casual")).observations for _ in range(60)]

    first = nwsim.VectorGames(count, roles="movement", policy=policy, jobs=2)
    first.reset()
    played(first)
    second, expected = duplicate(first), played(first)
    del first
    assert np.array_equal(played(second), expected)
