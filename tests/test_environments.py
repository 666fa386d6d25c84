"""The Gymnasium environments."""

import copy
import hashlib
import json
import pickle
import random
import threading
import warnings
from functools import partial

import gymnasium
import numpy as np
import pytest
from folders import EXPANSIONS
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from strategies import random_expansion, random_party

import nwsim
from nwsim.engine import state
from nwsim.play.contract import trials
from nwsim.rl import NachtwachtEnv, NachtwachtVectorEnv

NAME = "nwsim.rl:Nachtwacht-v0"
# Nobody can move and no card is drawn, so only the limit on turns ends it.
ENDLESS = {"rules.step_die": ["blank", "blank"], "rules.draw_on": [], "readings.may_wait": True}

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def first_legal(info):
    return info["action_mask"].argmax(axis=-1)


def episode(env, seed=None):
    steps = [env.reset(seed=seed)]
    while len(steps) == 1 or not (steps[-1][2] or steps[-1][3]):
        steps.append(env.step(first_legal(steps[-1][-1])))
    return steps


@pytest.mark.parametrize("options", [{}, {"roles": "sharing", "players": 2, "variant": "easy"}])
def test_it_passes_gymnasiums_checker(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


def test_episodes_are_the_games_of_a_run_with_that_seed():
    # Passing at every question of the crossroads role is what `never` does.
    options = {"policy": "nearest/never/generous", "players": 3, "variant": "easy"}
    env = NachtwachtEnv(roles="crossroads", **options)
    ends = [episode(env, 7 if game == 0 else None)[-1] for game in range(12)]
    games = nwsim.simulate(seed=7, games=12, **options).games.query("variant == 'easy'")
    assert [end[-1]["outcome"] for end in ends] == games.outcome.tolist()
    assert [end[0][env.observation_names.index("turns")] for end in ends] == games.turns.tolist()
    assert [end[1] for end in ends] == (games.outcome == "win").tolist()
    assert {end[1] for end in ends} == {0, 1}


@pytest.mark.parametrize(("box", "heroes"), [trial[1:] for trial in trials()])
def test_the_space_holds_every_observation_and_is_tight(box, heroes):
    env = NachtwachtVectorEnv(32, box=box, heroes=heroes)
    env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(300):
        assert env.step(env.action_space.sample())[0] in env.observation_space
    most = dict(zip(env.observation_names, env.single_observation_space.high, strict=True))
    assert most[f"lives.{heroes[0]}"] == box["rules.max_lives"]
    assert most["pile.bandage"] == max(box["cards.bandage"], 1)


HOUSE_RULES = {"heroes.wilko.extra_lives": 2, "rules.duds": ["vega"]}
READINGS = {"readings.rescue_self": False, "readings.cards_outside_fights": True}


@pytest.mark.parametrize(
    ("options", "released"),
    [
        ({}, "dd4615b7c4a2 df1055e862d2 5197596243c5"),
        ({"players": 2, "variant": "easy"}, "e872dfaec4bc 4228d0afc017 6a7f04c0b561"),
        (
            {"heroes": "wilko,keelin", "set": HOUSE_RULES | READINGS},
            "e4978273cce7 e1e4bcd9e6a3 6a7f04c0b561",
        ),
    ],
)
def test_without_abilities_trained_agents_keep_their_columns_ranges_and_actions(options, released):
    env = NachtwachtEnv(policy="novice", **options)
    ranges = [env.observation_space.low.tolist(), env.observation_space.high.tolist()]
    parts = (json.dumps(each) for each in (env.observation_names, ranges, env.action_names))
    assert [hashlib.sha256(part.encode()).hexdigest()[:12] for part in parts] == released.split()


@pytest.mark.parametrize("seed", range(12))
def test_with_any_abilities_the_observation_is_true_and_within_its_space(seed):
    rng = random.Random(seed)
    settings = random_expansion(rng) | READINGS | {"tokens.book": 20}
    options = {"set": settings, "heroes": random_party(rng)}
    env = NachtwachtVectorEnv(16, policy="novice", **options)
    lanes, box = env._lanes, env._lanes._setup.box
    assert len(set(env.action_names)) == len(env.action_names)
    env.reset(seed=seed)
    for step in range(300):
        observations = env.step(lanes.sample())[0]
        assert observations in env.observation_space
        game = lanes.game(step % 16)
        seen = dict(zip(env.observation_names, observations[step % 16].tolist(), strict=True))
        assert [seen[f"kind.{at}"] for at in box.board.locations] == game.kind_at[:13].tolist()
        assert seen["unseen_kinds.troll"] == game.unseen_kinds[1]
        assert [seen[f"pile.{card}"] for card in box.cards] == game.pile.tolist()
        assert (seen["tokens_to_take"] > 0) == (game.phase == state.WHICH_TOKEN)
        for ability, used in zip(box.abilities, game.used, strict=False):
            left = None if ability.uses is None else ability.uses - used
            assert seen.get(f"uses_left.{ability.name}") == left


def test_an_agent_sees_a_shield_a_strike_and_a_timer_and_can_read_its_actions(tmp_path):
    (table := tmp_path / "table.toml").write_text(
        """turn = "keelin"
        thrown = ["feather", "feather"]
        heroes.keelin = { at = "well", cards = ["cloak", "joker"] }
        heroes.wilko.at = "library"
        monsters.well = ["book", "torch", "sword"]"""
    )
    stronger = {"abilities.joker.strike": 2, "cards.bandage": 0, "cards.vega": 0}
    env = NachtwachtEnv(start=table, variant=EXPANSIONS / "armoury.toml", set=stronger, strict=True)
    env.reset(seed=0)

    def after(action, *columns):
        seen = env.step(env.action_names.index(action))[0]
        return [seen[env.observation_names.index(column)] for column in columns]

    assert after("use(cloak)", "shielded", "turns_since_fight") == [1, 0]
    assert after("use(joker)", "tokens_to_take", "firing.joker") == [2, 1]
    assert after("take(book, well)", "tokens_to_take", "tokens.well.book") == [1, 0]
    assert after("take(sword, well)", "shielded", "turns_since_fight", "firing.joker") == [0, 1, 0]
    assert {"heal(wilko)", "discard(elixir)", "jump(well)", "step(0)"} < set(env.action_names)


def test_a_reset_leaves_nothing_of_the_game_under_way():
    used, fresh = NachtwachtEnv(), NachtwachtEnv()
    used.step(first_legal(used.reset(seed=1)[1]))
    assert data_equivalence(episode(used, 2), episode(fresh, 2), exact=True)
    assert not data_equivalence(episode(used, 3), episode(fresh, 2), exact=True)
    used.reset(seed=2)
    assert data_equivalence(episode(used), episode(fresh), exact=True)


def test_without_any_seed_two_environments_play_different_games():
    assert not data_equivalence(episode(NachtwachtEnv()), episode(NachtwachtEnv()))
    assert data_equivalence(episode(NachtwachtEnv(seed=4)), episode(NachtwachtEnv(), 4))


@pytest.mark.slow
def test_a_stalled_game_is_truncated_and_a_lost_one_terminated():
    stalled = episode(NachtwachtEnv(roles="crossroads", set=ENDLESS, policy="novice"), 0)[-1]
    assert (*stalled[1:4], stalled[4]["outcome"]) == (0, False, True, "stalled")
    lost = episode(NachtwachtEnv(), 0)[-1]
    assert (*lost[1:4], lost[4]["outcome"]) == (0, True, False, "all_dead")


def test_an_illegal_action_is_flagged_or_refused_and_never_a_loss():
    lenient, strict = NachtwachtEnv(), NachtwachtEnv(strict=True)
    illegal = lenient.reset(seed=0)[1]["action_mask"].argmin()
    *_, terminated, _, info = lenient.step(illegal)
    assert (terminated, info["illegal_action"]) == (False, True)
    strict.reset(seed=0)
    with pytest.raises(nwsim.InputError, match="illegal"):
        strict.step(illegal)
    with pytest.raises(nwsim.InputError, match="illegal"):
        lenient.step(lenient.action_space.n)
    episode(strict, 0)
    with pytest.raises(nwsim.InputError, match="call reset"):
        strict.step(0)


@pytest.mark.slow
def test_one_lane_behaves_as_gymnasiums_own_vector_of_the_single_environment():
    ours, theirs = gymnasium.make_vec(NAME), SyncVectorEnv([NachtwachtEnv])
    assert isinstance(ours, NachtwachtVectorEnv)
    steps, ended = [env.reset(seed=5) for env in (ours, theirs)], 0
    for _ in range(2000):
        steps = [env.step(first_legal(steps[0][-1])) for env in (ours, theirs)]
        assert all(map(np.array_equal, steps[0][:4], steps[1][:4]))
        assert all(np.array_equal(steps[0][4][key], value) for key, value in steps[1][4].items())
        ended += steps[0][2].sum()
    assert ended >= 2


def test_many_lanes_stay_in_their_spaces_and_work_with_gymnasiums_wrappers():
    def lengths(seed):
        env = RecordEpisodeStatistics(gymnasium.make_vec(NAME, 16))
        env.reset(seed=seed)
        env.action_space.seed(0)
        for _ in range(400):
            assert env.step(env.action_space.sample())[0] in env.observation_space
        return list(env.length_queue)

    assert len(lengths(1)) > 16
    assert lengths(1) == lengths(1) != lengths(2)


def test_a_render_mode_is_a_type_error_too_since_stable_baselines_then_tries_without():
    with pytest.raises(TypeError), warnings.catch_warnings(action="ignore"):
        gymnasium.make(NAME, render_mode="rgb_array")


def test_gymnasiums_own_vector_plays_the_seeds_as_given():
    alone = [NachtwachtEnv(seed=seed).reset()[0] for seed in (2, 1, 0)]
    together = SyncVectorEnv([partial(NachtwachtEnv, seed=seed) for seed in (2, 1, 0)])
    assert np.array_equal(together.reset()[0], alone)
    assert len(np.unique(alone, axis=0)) == 3
    copies = gymnasium.make_vec(NAME, 3, vectorization_mode="sync")
    assert np.array_equal(copies.reset(seed=0)[0], alone[::-1])


def test_closing_ends_the_threads():
    before = set(threading.enumerate())
    envs = gymnasium.make_vec(NAME, 1100, jobs=2)
    envs.reset()
    assert set(threading.enumerate()) - before
    envs.close()
    assert not set(threading.enumerate()) - before


def test_an_environment_pickles_and_copies():
    env = gymnasium.make(NAME)
    env.reset(seed=3)
    twins = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    played = [[each.step(0)[0] for _ in range(12)] for each in twins]
    assert np.array_equal(played[0], played[1])
    assert np.array_equal(played[0], played[2])
