"""Positions from any team's games, and how `expert` fares when it plays on from them."""

import random
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numba import types

from nwsim.ai.builtin.expert.positions import play
from nwsim.ai.builtin.expert.search import best_action, look_ahead
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.ai.policy import Team
from nwsim.ai.seating import Seating
from nwsim.ai.training.self_play import mean_over_luck
from nwsim.analyses.plausible import guesses
from nwsim.box.contents import Box, check_playable, lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.engine import state
from nwsim.engine.driver import Driver, next_action
from nwsim.engine.loop import start_game
from nwsim.engine.luck import STREAMS, below, draw_luck, game_key, leap, seed_luck
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.rules.setup import hand_over
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.errors import InputError
from nwsim.jit import Entry, Floats, Ints, StructType, words_of

GAME_WORDS = Game.WORDS
MOST_A_GAME = 64  # positions; a game that stalls would swamp all others


class Positions(NamedTuple):
    words: Ints  # a row for each, from which a Game can be made
    games: Ints  # the number of the game that each comes from


def _sample_game(
    game: Game,
    box: Tables,
    team: Driver,
    mover: Driver,
    seed: int,
    number: int,
    apart: int,
    kept: Ints,
) -> int:
    start_game(game, box, team, seed, number)
    advance(game, box, mover, NO_MOVE)
    count, stream, words = 0, game_key(~seed, number), words_of(game)
    while game.phase != state.OVER and count < len(kept):
        stream = leap(stream, 1)
        if game.moment != state.SET_UP and below(stream, apart) == 0:
            for word in range(GAME_WORDS):
                kept[count, word] = words[word]
            count += 1
        if game.phase < state.ROLLING:
            next_action(game, box, team, game.phase)
        else:
            team.move = draw_luck(game, box, team.streams, game.phase)
        advance(game, box, mover, team.move)
    return count


_GAME, _DRIVER, _INT = StructType(Game), StructType(Driver), types.int64
sample_game = Entry(
    _sample_game, _INT(_GAME, TABLES, _DRIVER, _DRIVER, _INT, _INT, _INT, _INT[:, ::1])
)


def positions_from(team: Team, box: Tables, seed: int, games: int, apart: int) -> Positions:
    """Every question and every luck after the set-up is taken with a chance of one in `apart`."""
    seating, game, mover = Seating(team, box), Game(), Driver()
    kept, found = np.zeros((MOST_A_GAME, GAME_WORDS), np.int64), []
    for number in range(games):
        count = sample_game(game, box, seating.driver, mover, seed, number, apart, kept)
        found.append(kept[:count].copy())
    return Positions(np.concatenate(found), np.repeat(np.arange(games), list(map(len, found))))


def _play_on(game: Game, box: Tables, search: SearchState, streams: Ints, key: int) -> float:
    """Plays the game to its end, and returns how lucky it was."""
    luck = 0.0
    hand_over(game, box, 0)
    play(game, box, search, NO_MOVE)
    seed_luck(streams, key)
    search._stream, search._progress_key = key, -1
    while game.phase != state.OVER:
        if game.phase < state.ROLLING:
            play(game, box, search, best_action(game, box, search))
            continue
        mean = -1.0 if game.phase == state.SHOWING_TOKEN else mean_over_luck(game, box, search)
        play(game, box, search, draw_luck(game, box, streams, game.phase))
        while game.phase == state.SHOWING_TOKEN:
            play(game, box, search, draw_luck(game, box, streams, game.phase))
        if mean >= 0:
            luck += look_ahead(game, box, search, 1, 0) - mean
    return luck


play_on = Entry(_play_on, types.float64(_GAME, TABLES, StructType(SearchState), _INT[::1], _INT))


class Rollouts(NamedTuple):
    """One from each position."""

    won: Floats
    # At each draw, throw and new monster: the network's estimate after it, less the mean over all
    # that could have come. That is zero on average however wrong the network is.
    luck: Floats

    @property
    def scores(self) -> Floats:
        """They have the same mean as `won`, and far less noise."""
        return self.won - self.luck


def rollouts_from(positions: Ints, box: Tables, seed: int, learned: bytes = b"") -> Rollouts:
    search, streams = SearchState(), np.zeros(STREAMS, np.int64)
    search._prepare(box, learned)
    won, luck = np.zeros((2, len(positions)))
    for number, words in enumerate(positions):
        game = Game(words.copy())
        luck[number] = play_on(game, box, search, streams, game_key(seed, number))
        won[number] = game.outcome == state.WIN
    return Rollouts(won, luck)


def plausible_box(rng: random.Random, heroes: tuple[str, ...]) -> Box:
    """One of those that `nwsim sensitivity --assumed` draws."""
    while True:
        guessed = guesses(standard_box(), rng)
        settings = {key: value for guess in guessed for key, value in guess.settings.items()}
        with suppress(InputError):
            check_playable(box := lay_over(standard_box(), settings_layer(settings)), heroes)
            return box
