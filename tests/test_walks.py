"""A walk as one move, and silence: the short way and the long way give the same game."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scene import Scene, box_with
from strategies import boxes

import nwsim
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.seating import fresh_memory
from nwsim.ai.teams import team_for
from nwsim.box.components import HEROES
from nwsim.engine import events
from nwsim.engine.actions import STEP, without_route
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import first_game
from nwsim.engine.walks import walk_table_at
from nwsim.play.chunks import Chunk, play_chunk
from nwsim.policy import *

TEAMS = ["casual", "family", "skilled", "expert"]


def ends_by_steps(position):
    """Every legal step is tried, and no tile is turned."""
    hero, turn, ends, seen = position.game.active, position.game.turns, set(), set()
    waiting = [position]
    for each in waiting:
        for move in [PASS] if each.game.phase == TURN_TILE else each.actions():
            after = each.played(move)
            if after.game.turns != turn or after.game.phase not in (NEXT_STEP, TURN_TILE):
                ends.add(after.game.position[hero])
            elif after.key not in seen:
                seen.add(after.key)
                waiting.append(after)
    return ends


def end_of_walk(position, memory, space):
    hero, turn = position.game.active, position.game.turns
    while position.game.turns == turn and position.game.phase in (NEXT_STEP, TURN_TILE):
        is_step = position.game.phase == NEXT_STEP
        move = walk_to(position.game, position.kit.tables, memory, space) if is_step else PASS
        position = position.played(move)
    return position.game.position[hero]


@settings(max_examples=12)
@given(boxes(), st.randoms(use_true_random=True))
def test_the_table_has_just_the_ends_that_steps_reach_and_a_way_to_each(table, random):
    kit = Kit(*table)
    position = GameState.settling(kit, first_game(None, kit))
    memory = fresh_memory(Memory, kit.tables)
    for _ in range(50):
        if position.outcome:
            break
        if position.game.phase == NEXT_STEP:
            ends = walk_ends(position.game, kit.tables, memory).tolist()
            assert ends == sorted(ends_by_steps(position))
            assert [end_of_walk(position, memory, end) for end in ends] == ends
        moves = position.actions() or [move for move, _ in position.chances()]
        position = position.played(random.choice(moves))


def test_a_full_table_starts_afresh():
    scene = Scene().begin().roll(6)
    memory = fresh_memory(Memory, scene.tables)
    table = walk_table_at(memory._walks)
    other = Scene().begin().roll(2)
    before = walk_ends(other.game, scene.tables, memory).tolist()
    table.used = (1 << 16) - 5
    assert walk_ends(scene.game, scene.tables, memory).tolist() == sorted(
        ends_by_steps(scene.position)
    )
    assert table.used < 20
    assert walk_ends(other.game, scene.tables, memory).tolist() == before


def test_a_route_that_cannot_be_walked_is_dropped_and_the_policy_is_asked_again():
    scene = Scene().monster("a", "fang").begin().roll(4)
    after = scene.position.played(scene.step_toward("a") | 0xDDDD << 32)
    assert (after.game.phase, after.game.steps_left) == (NEXT_STEP, 2)
    assert without_route(STEP | 1 << 40) == STEP
    assert scene.refuses(scene.step_toward("a") | 1)


def movement(game, box, memory):
    return DEFER


def crossroads(game, box, memory):
    return DEFER


def sharing(game, box, memory):
    return DEFER


def chunk(team, box, heroes, games):
    return Chunk(box, heroes, team, 7, 0, games)


def is_idle(log):
    return (log[:, 0] == events.MOVED) & np.isin(log[:, 3], (PASS, ROLL))


def both_ways(name, box, heroes, games):
    """A plug-in that always defers has its base asked at every question."""
    short = chunk(team_for(name), box, heroes, games)
    asked = nwsim.team(name, movement=movement, crossroads=crossroads, sharing=sharing)
    long = replace(short, team=compiled(asked), watched=True)
    quick, watched, slow = (play_chunk(c) for c in (short, replace(short, watched=True), long))
    # A plug-in forgoes nothing, so it is also asked where its base can only pass or roll.
    assert np.array_equal(*(log[~is_idle(log)] for log in (watched.log, slow.log)))
    for measure in quick.records.dtype.names:
        assert np.array_equal(quick.records[measure], watched.records[measure])
        assert np.array_equal(quick.records[measure], slow.records[measure])


@pytest.mark.slow
@pytest.mark.parametrize("name", TEAMS)
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"rules.step_die": [1, 2, 12, 20], "readings.monsters_block": True},
        {"rules.draw_on": [1, 2, 3], "readings.may_wait": True, "readings.jump_after_roll": True},
        {"abilities.dusk": {"when": "quiet", "turns": 4, "burn": 1}, "rules.revive_after": 2},
    ],
    ids=["standard", "long walks", "pressed", "timer"],
)
def test_a_built_in_plays_the_same_games_when_it_is_asked_at_every_step(name, changes):
    both_ways(name, box_with(changes), HEROES, 10 if name == "expert" else 300)


@pytest.mark.slow
@settings(max_examples=40)
@given(boxes(), st.sampled_from(TEAMS))
def test_and_so_it_does_on_odd_boxes(table, name):
    both_ways(name + ":effort=low" * (name == "expert"), *table, 3)


def wandering(game, box, memory):
    ASKED.append(game.turns)
    if game.phase != NEXT_STEP:
        return DEFER
    ends = walk_ends(game, box, memory)
    return walk_to(game, box, memory, ends[random_below(memory, len(ends))])


ASKED = []


def test_a_plug_in_that_answers_with_a_whole_walk_is_asked_once_and_its_replay_has_every_step():
    ASKED.clear()
    team = nwsim.team("novice", movement=wandering)
    replay = nwsim.replay(0, players=3, policy=team)
    forks = (replay._log[:, ::2] == [events.MOVED, NEXT_STEP]).all(axis=1).sum()
    begins = (replay._log[:, ::2] == [events.MOVED, BEGIN_TURN]).all(axis=1).sum()
    walks = sum(event["type"] == "roll" for event in replay.events)
    assert len(ASKED) - begins <= min(walks, forks - 10)
    played = nwsim.simulate(players=3, policy=team, games=1, jobs=1).games
    assert played.turns.tolist() == [replay.events[-1]["turn"]]
    assert replay._moves  # each of them is legal as a single step


@pytest.mark.parametrize(
    ("promise", "wakes"),
    [
        (lambda game, memory: silent_until(memory, 24, -1, -1), lambda game: game.pile_size <= 24),
        (lambda game, memory: silent_until(memory, -1, -1, 30), lambda game: game.turns >= 30),
        (
            lambda game, memory: silent_until(memory, -1, 1, -1),
            lambda game: game.lives[game.active] <= 1,
        ),
    ],
    ids=["pile", "turn", "lives"],
)
def test_a_silent_policy_is_asked_again_just_when_it_said(promise, wakes):
    def questions(is_silent):
        asked = []

        def passing(game, box, memory):
            if game.phase != PLAY_CARDS:
                return DEFER
            is_over = game.hand_size[game.active] > box.hand_limit
            asked.append((game.turns, game.moment, bool(wakes(game) or is_over)))
            if is_silent:
                promise(game, memory)
            return PASS

        nwsim.replay(3, players=3, policy=nwsim.team("skilled", sharing=passing))
        return asked

    first, *others = questions(False)
    assert 0 < sum(each[2] for each in others) < len(others)
    assert questions(True) == [first, *(each for each in others if each[2])]


def test_silence_until_a_change_ends_with_the_change():
    asked = []

    def passing(game, box, memory):
        if game.phase != PLAY_CARDS:
            return DEFER
        if game.hand_size[game.active] <= box.hand_limit:
            asked.append(game.changes)
        silent_until_change(game, memory)
        return PASS

    nwsim.replay(3, players=3, policy=nwsim.team("skilled", sharing=passing))
    assert len(asked) == len(set(asked)) > 5
