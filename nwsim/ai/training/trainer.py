"""Rounds of self-play and learning. The weights depend on the seed, and not on the cores."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nwsim.ai.builtin.expert import layers, sheet
from nwsim.ai.builtin.expert.mind import Mind, is_small
from nwsim.ai.builtin.expert.odds import Odds, odds_for
from nwsim.ai.training.gradient import Pupil, learn
from nwsim.ai.training.lessons import GAME_BYTES, MOST_STEPS, Course, give_course
from nwsim.background import DaemonPool, result_within
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, signed
from nwsim.jit.structs import address_of, aligned_zeros

COURSES_A_ROUND = 24
CARDS_A_COURSE = 180  # a game lasts about as long as its pile, so a small box plays more games
LESSONS_A_COURSE = 1000
LESSON_SHARE = 0.25
HASTY_ROUNDS = 200  # early on, an average would lag too far behind
AVERAGING = 0.05  # the share of each round in the weights that are handed out


class Setting(NamedTuple):
    """A box, as one team of heroes meets it."""

    tables: Tables
    odds: Odds
    games: int  # in a course


def setting_for(tables: Tables) -> Setting:
    return Setting(
        tables, odds_for(tables), max(CARDS_A_COURSE // (int(tables.cards.sum()) + 1), 1)
    )


def untrained_weights(seed: int) -> Floats:
    rng, weights = np.random.default_rng(seed), np.zeros(layers.WEIGHTS, np.float32)
    # These are added up into the trunk, so together they count as one wide layer.
    of_trunk = (layers.MATERIAL, layers.HERO, layers.UNDERFOOT, layers.STAGE)
    for layer in layers.LAYERS.values():
        shape = (layer.copies, layer.inputs + 1, layer.outputs)
        inputs = 400 if layer in of_trunk or layer is layers.VERDICT else layer.inputs
        drawn = rng.normal(0, inputs**-0.5, shape)
        drawn[:, -1] = 0
        weights[layer.start : layer.start + drawn.size] = drawn.ravel()
    return weights


class _Classroom:
    """Room for one course."""

    def __init__(self, weights: Floats) -> None:
        self.mind, self.course = _mind_with(weights), Course()
        self._positions = np.zeros((LESSONS_A_COURSE, Game.WORDS), np.int64)
        self.course.positions = self._positions.ctypes.data
        self.course.targets = np.zeros(LESSONS_A_COURSE)
        self.course.steps = np.zeros((MOST_STEPS, 3))
        self.course.lesson_of_step = np.zeros(MOST_STEPS, np.int64)
        self.course.share = LESSON_SHARE

    def play(self, setting: Setting, seed: int, first: int, trace: float) -> None:
        self.setting, course = setting, self.course
        course.seed, course.first, course.trace = signed(seed), first, trace
        course.games = setting.games
        course.wins = course.lessons = 0
        self.mind._is_thorough = is_small(setting.tables)  # as it will play
        self.mind._turn_to(setting.odds)
        self.mind._forget()
        give_course(Game(), setting.tables, self.mind, course)

    def lessons(self) -> np.ndarray:
        rows = np.empty((self.course.lessons, 3), np.int64)
        rows[:] = (
            self.course.positions,
            address_of(self.setting.tables),
            address_of(self.setting.odds),
        )
        rows[:, 0] += GAME_BYTES * np.arange(len(rows))
        return rows


def _mind_with(weights: Floats) -> Mind:
    mind = Mind()
    mind._weights = weights
    mind._make_room()
    return mind


class Trainer:
    """While one round is played, the network learns from the round before."""

    def __init__(self, weights: Floats, seed: int, pool: DaemonPool) -> None:
        self._seed, self._pool, self._rng = seed, pool, np.random.default_rng(seed)
        self.weights = weights.copy()  # a moving average, which plays better than its last term
        self._playing, learning = aligned_zeros(layers.WEIGHTS), aligned_zeros(layers.WEIGHTS)
        learning[:] = weights
        self._learner, self._pupil = _mind_with(learning), Pupil()
        self._pupil.slopes = aligned_zeros(sheet.SIZE)
        self._pupil.kept_slopes = aligned_zeros(sheet.KEPT_SIZE)
        for name in ("gradient", "drift", "scale"):
            setattr(self._pupil, name, aligned_zeros(layers.WEIGHTS))
        self._rooms = [[_Classroom(self._playing) for _ in range(COURSES_A_ROUND)] for _ in "ab"]
        self.games = self._rounds = 0
        give_course.load()
        learn.load()

    def play_round(self, settings: Sequence[Setting], rate: float, trace: float) -> list[float]:
        """Takes a setting for each course, and returns the win rate in each."""
        self._rounds += 1
        self._rooms.reverse()
        rooms, earlier = self._rooms
        self._playing[:] = self.weights if self._rounds > HASTY_ROUNDS else self._learner._weights
        tasks = [self._pool.submit(partial(self._learn_from, earlier, rate))] if self.games else []
        for room, setting in zip(rooms, settings, strict=True):
            tasks.append(
                self._pool.submit(partial(room.play, setting, self._seed, self.games, trace))
            )
            self.games += setting.games
        for task in tasks:
            result_within(task, math.inf)
        self.weights += np.float32(AVERAGING) * (self._learner._weights - self.weights)
        return [room.course.wins / room.course.games for room in rooms]

    def _learn_from(self, rooms: Sequence[_Classroom], rate: float) -> None:
        targets = np.concatenate([room.course.targets[: room.course.lessons] for room in rooms])
        order = self._rng.permutation(len(targets))
        self._pupil.lessons = np.concatenate([room.lessons() for room in rooms])[order]
        self._pupil.targets, self._pupil.rate = targets[order], rate
        learn(self._learner, self._pupil)
