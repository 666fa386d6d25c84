"""Rounds of self-play and learning. The weights depend on the seed, and not on the cores."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from nwsim.ai.builtin.expert import layers
from nwsim.ai.builtin.expert.odds import Odds, odds_for
from nwsim.ai.builtin.expert.search_state import ROUGH_MARGIN, SearchState, is_small
from nwsim.ai.training.gradient import BOX, ODDS, POSITION, Optimiser, learn
from nwsim.ai.training.self_play import GAME_BYTES, MOST_STEPS, Batch, play_batch
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, Ints, signed
from nwsim.jit.structs import address_of, aligned_zeros
from nwsim.user_files import replacing

BATCHES_A_ROUND = 24
CARDS_A_BATCH = 180  # a game lasts about as long as its pile, so a small box plays more games
SAMPLES_A_BATCH = 1000
SAMPLE_SHARE = 0.25
UNAVERAGED_ROUNDS = 200  # early on, an average would lag too far behind
AVERAGING = 0.05  # the share of each round in the weights that are handed out
ROUNDS_A_CHECKPOINT = 25
_AVERAGES = ("gradient", "mean", "mean_square")  # of an Optimiser


class TrainingBox(NamedTuple):
    """A box, as one team of heroes meets it."""

    tables: Tables
    odds: Odds
    games: int  # in a batch


def training_box(tables: Tables) -> TrainingBox:
    games = max(CARDS_A_BATCH // (int(tables.cards.sum()) + 1), 1)
    return TrainingBox(tables, odds_for(tables), games)


class _BatchPlayer:
    """Plays a batch, and keeps its samples until it plays the next."""

    def __init__(self, weights: Floats) -> None:
        self.search, self.batch = _search_with(weights), Batch()
        self._positions = np.zeros((SAMPLES_A_BATCH, Game.WORDS), np.int64)
        self.batch.positions = self._positions.ctypes.data
        self.batch.targets = np.zeros(SAMPLES_A_BATCH)
        self.batch.steps = np.zeros((MOST_STEPS, 3))
        self.batch.sample_of_step = np.zeros(MOST_STEPS, np.int64)
        self.batch.share = SAMPLE_SHARE

    def play(self, box: TrainingBox, seed: int, first: int, trace: float) -> None:
        self.box, batch = box, self.batch
        batch.seed, batch.first, batch.trace = signed(seed), first, trace
        batch.games = box.games
        batch.wins = batch.samples = 0
        self.search._is_thorough = is_small(box.tables)  # as it will play
        self.search._margin = ROUGH_MARGIN
        self.search._use_odds(box.odds)
        self.search._clear_caches()
        play_batch(Game(), box.tables, self.search, batch)

    def samples(self) -> Ints:
        rows = np.empty((self.batch.samples, 3), np.int64)
        rows[:, POSITION] = self.batch.positions + GAME_BYTES * np.arange(len(rows))
        rows[:, BOX] = address_of(self.box.tables)
        rows[:, ODDS] = address_of(self.box.odds)
        return rows


def _search_with(weights: Floats) -> SearchState:
    search = SearchState()
    search._weights = weights
    search._allocate()
    return search


class Trainer:
    """While one round is played, the network learns from the round before.

    With a `checkpoint`, it goes on from that file and keeps it up to date. The weights come out the
    same however often it was stopped.
    """

    def __init__(
        self, weights: Floats, seed: int, jobs: int, checkpoint: Path | None = None
    ) -> None:
        self._seed, self._jobs, self._checkpoint = seed, jobs, checkpoint
        self.weights = weights.copy()  # a moving average, which plays better than its last term
        self._playing, learning = aligned_zeros(layers.WEIGHTS), aligned_zeros(layers.WEIGHTS)
        learning[:] = weights
        self._learner, self._optimiser = _search_with(learning), Optimiser()
        self._optimiser.slopes = aligned_zeros(layers.ACTIVATIONS)
        self._optimiser.kept_slopes = aligned_zeros(layers.KEPT_SIZE)
        for name in _AVERAGES:
            setattr(self._optimiser, name, aligned_zeros(layers.WEIGHTS))
        self._players = [_BatchPlayer(self._playing) for _ in range(BATCHES_A_ROUND)]
        self._earlier = [_BatchPlayer(self._playing) for _ in range(BATCHES_A_ROUND)]
        self.games = self.rounds = 0
        if checkpoint and checkpoint.exists():
            self._resume(checkpoint)
        play_batch.load()
        learn.load()

    def play_round(self, boxes: Sequence[TrainingBox], rate: float, trace: float) -> list[float]:
        """Takes a box for each batch, and returns the win rate in each."""
        has_samples = self.rounds % ROUNDS_A_CHECKPOINT > 0
        self.rounds += 1
        self._players, self._earlier = self._earlier, self._players
        is_averaged = self.rounds > UNAVERAGED_ROUNDS
        self._playing[:] = self.weights if is_averaged else self._learner._weights
        tasks = [delayed(self._learn_from)(self._earlier, rate)] if has_samples else []
        for player, box in zip(self._players, boxes, strict=True):
            tasks.append(delayed(player.play)(box, self._seed, self.games, trace))
            self.games += box.games
        # The tasks write to arrays that they share. Each is short, so Ctrl-C is heard in time.
        Parallel(self._jobs, backend="threading")(tasks)
        is_checkpoint = self.rounds % ROUNDS_A_CHECKPOINT == 0
        if is_checkpoint:  # so that no samples need to be stored
            self._learn_from(self._players, rate)
        self.weights += np.float32(AVERAGING) * (self._learner._weights - self.weights)
        if is_checkpoint and self._checkpoint:
            self._save(self._checkpoint)
        return [player.batch.wins / player.batch.games for player in self._players]

    def _learn_from(self, players: Sequence[_BatchPlayer], rate: float) -> None:
        targets = np.concatenate([each.batch.targets[: each.batch.samples] for each in players])
        order = np.random.default_rng([self._seed, self._optimiser.samples_seen]).permutation(
            len(targets)
        )
        self._optimiser.samples = np.concatenate([each.samples() for each in players])[order]
        self._optimiser.targets, self._optimiser.rate = targets[order], rate
        learn(self._learner, self._optimiser)

    def _arrays(self) -> list[Floats]:
        averages = (getattr(self._optimiser, name) for name in _AVERAGES)
        return [self.weights, self._learner._weights, *averages]

    def _save(self, path: Path) -> None:
        counts = self.rounds, self.games, self._optimiser.steps, self._optimiser.samples_seen
        with replacing(path) as file:
            np.savez(file, counts=counts, arrays=self._arrays())

    def _resume(self, path: Path) -> None:
        with np.load(path) as stored:
            counts, arrays = stored["counts"].tolist(), stored["arrays"]
        self.rounds, self.games, self._optimiser.steps, self._optimiser.samples_seen = counts
        for own, array in zip(self._arrays(), arrays, strict=True):
            own[:] = array
