"""Trial games: positions from any team's games, and how `expert` fares when it plays on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, cycle, zip_longest
from typing import NamedTuple

import numpy as np
from numba import types

from nwsim.ai.builtin.expert.estimate import (
    INPUTS,
    Forecast,
    chance_to_win,
    estimate_chance,
    is_hopeless,
    is_weighed,
    play_up_to_luck,
    search_at,
    weigh,
)
from nwsim.ai.builtin.expert.positions import copy_position, play, spare_game
from nwsim.ai.builtin.expert.search import best_action, distinct_luck, has_estimate
from nwsim.ai.builtin.expert.search_state import SEEN_KEPT, is_small
from nwsim.ai.seating import Seating, compile_team
from nwsim.ai.teams import builtin_team
from nwsim.engine import state
from nwsim.engine.driver import Driver, next_action
from nwsim.engine.loop import refresh
from nwsim.engine.luck import (
    STREAMS,
    below,
    draw_luck,
    game_key,
    leap,
    move_at,
    scramble,
    seed_luck,
)
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.rules.setup import GAME_WORDS, hand_over, set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Floats, Ints, StructType, kernel, rare_kernel
from nwsim.jit.digests import digest_of
from nwsim.jit.pointers import copy_words

TEAMS = ("skilled", "casual", "novice")  # together they come to positions of every kind
TENTHS = 10
LUCKS_APART, MOST_A_GAME = 12, 64  # positions in a row say little more than one of them
ROLLS_MATTER = 4  # cards in the pile; with more, one roll hardly moves the chance
MONSTERS_IMAGINED = 5
GAME_COSTS, TURN_COSTS = 5, 0.08  # in units of `Trials.work`
LUCK, CHANCE, FIRST_INPUT = range(3)  # the columns of a rollout's rows
_GAME, _DRIVER, _INT = StructType(Game), StructType(Driver), types.int64


def _play_and_keep(
    game: Game, box: Tables, team: Driver, mover: Driver, seed: int, number: int, kept: Game
) -> int:
    """Returns how many positions the game had after the set-up. Any is as likely to be `kept`."""
    refresh(team, seed, number)
    set_table(game, box, team.forgone)
    advance(game, box, mover, NO_MOVE)
    seen, stream = 0, game_key(~seed, number)
    while game.phase != state.OVER:
        if game.moment != state.SET_UP and not is_hopeless(game, box):
            seen, stream = seen + 1, leap(stream, 1)
            if below(stream, seen) == 0:
                copy_words(kept, game, GAME_WORDS)
        if game.phase < state.ROLLING:
            next_action(game, box, team, game.phase)
        else:
            team.move = draw_luck(game, box, team.streams, game.phase)
        advance(game, box, mover, team.move)
    return seen


play_and_keep = Entry(_play_and_keep, _INT(_GAME, TABLES, _DRIVER, _DRIVER, _INT, _INT, _GAME))


@rare_kernel
def _chance_after(game: Game, box: Tables, forecast: Forecast, move: int, stream: int) -> float:
    """After some luck, or else as the game is. Any tokens that are due come from `stream`."""
    search = search_at(forecast.search)
    trial = spare_game(search, 0)
    copy_position(trial, game, box)
    play(trial, box, search, move)
    while trial.phase == state.SHOWING_TOKEN:
        stream = leap(stream, 1)
        place = below(stream, trial.unseen_token_total)
        play(trial, box, search, move_at(trial, box, state.SHOWING_TOKEN, place))
    if not has_estimate(trial):
        play_up_to_luck(trial, box, search)
    return weigh(trial, box, forecast)


@kernel
def _mean_over_luck(game: Game, box: Tables, forecast: Forecast, stream: int) -> float:
    search, mean = search_at(forecast.search), 0.0
    outcomes = distinct_luck(game, box, search, 0)
    for item in range(outcomes):  # weighing may search, which lists other luck there
        forecast.lucks[0, item] = search._lucks[0, item]
        forecast.luck_chances[item] = search._luck_chances[0, item]
    for item in range(outcomes):
        move, share = forecast.lucks[0, item], forecast.luck_chances[item]
        is_monster = game.phase == state.TURNING_UP and move != state.BLANK
        tries = 1 + int(share * MONSTERS_IMAGINED) if is_monster else 1
        for _ in range(tries):
            stream = scramble(leap(stream, 1))
            mean += share / tries * _chance_after(game, box, forecast, move, stream)
    return mean


def _play_on(
    game: Game, box: Tables, forecast: Forecast, streams: Ints, key: int, rows: Floats
) -> int:
    """Returns how many `rows` it has filled. The one after those has the luck of the whole game."""
    search, luck, filled, due = search_at(forecast.search), 0.0, 0, 0
    hand_over(game, box, 0)
    play(game, box, search, NO_MOVE)
    seed_luck(streams, key)
    search._stream, search._progress_key, stream = key, -1, ~key
    while game.phase != state.OVER:
        if game.phase < state.ROLLING:
            play(game, box, search, best_action(game, box, search))
            continue
        mean, stream = -1.0, leap(stream, 1)
        if is_weighed(game):
            if is_hopeless(game, box):
                break
            if due == 0 and filled < len(rows) - 1:
                rows[filled, LUCK], rows[filled, CHANCE] = luck, weigh(game, box, forecast)
                for item in range(INPUTS):
                    rows[filled, FIRST_INPUT + item] = forecast.inputs[item]
                filled, due = filled + 1, 1 + below(stream, 2 * LUCKS_APART - 1)
            due -= 1
            if game.phase != state.ROLLING or game.pile_size <= ROLLS_MATTER or search._is_small:
                mean = _mean_over_luck(game, box, forecast, scramble(stream))
        play(game, box, search, draw_luck(game, box, streams, game.phase))
        while game.phase == state.SHOWING_TOKEN:
            play(game, box, search, draw_luck(game, box, streams, game.phase))
        if mean >= 0:
            luck += _chance_after(game, box, forecast, NO_MOVE, 0) - mean
    rows[filled, LUCK] = luck
    return filled


play_on = Entry(
    _play_on, _INT(_GAME, TABLES, StructType(Forecast), _INT[::1], _INT, types.float64[:, ::1])
)


def code_digest() -> str:
    """Of the rules, the search and all else that the compiled functions call."""
    return digest_of(_play_on, _play_and_keep, chance_to_win, StructType(Forecast))


def compile_trials() -> None:
    for entry in (estimate_chance, play_on, play_and_keep):
        entry.load()
    for name in TEAMS:
        compile_team(builtin_team(name))


class Rollout(NamedTuple):
    """A game that `expert` has played on, with its first position and some of the others."""

    won: bool
    chances: Floats
    inputs: Floats  # only where the chance is neither 0 nor 1
    # From each on, at every draw, throw and new monster: the chance after it, less the mean over
    # all that could have come. That is zero on average however wrong the chances are.
    luck: Floats

    @property
    def luck_in_all(self) -> float:
        return float(self.luck[:1].sum())


class Trials:
    """The games on one box. They follow from the seed, and so does the `work` that they count."""

    def __init__(self, box: Tables, forecast: Forecast, seed: int) -> None:
        self.forecast, self.work, self.games = forecast, 0.0, 0  # the games are those of `expert`
        self.played, self.won = Counter[str](), Counter[str]()  # by the other teams
        self._box, self._seed = box, seed
        self._seatings = {name: Seating(builtin_team(name), box) for name in TEAMS}
        self._rows, self._listings = np.zeros((MOST_A_GAME + 1, FIRST_INPUT + INPUTS)), 0
        # Long walks, big monsters and big boards each make a listing of plans take longer.
        dearer = max(1, box.mean_roll / 6, box.tokens_each / 4, box.locations / 20)
        self._listing_costs = 0.5 if is_small(box) else dearer

    def from_set_up(self) -> Rollout:
        set_table(game := Game(), self._box, 0)
        return self.from_position(game)

    def from_position(self, game: Game) -> Rollout:
        """The game is played to its end."""
        key, streams = game_key(self._seed, self.games), np.zeros(STREAMS, np.int64)
        found = play_on(game, self._box, self.forecast, streams, key, self._rows)
        self.games += 1
        self._count_work()
        rows, won = (
            self._rows[:found].copy(),
            game.phase == state.OVER and game.outcome == state.WIN,
        )
        luck = self._rows[found, LUCK] - rows[:, LUCK]
        return Rollout(won, rows[:, CHANCE], rows[:, FIRST_INPUT:], luck)

    def position_of(self, team: str) -> Game | None:
        """Plays a game of one of the `TEAMS`. None if it was decided at the set-up."""
        game, kept, driver = Game(), Game(), self._seatings[team].driver
        seen = play_and_keep(
            game, self._box, driver, Driver(), ~self._seed, self.played[team], kept
        )
        self.played[team] += 1
        self.won[team] += game.outcome == state.WIN
        self.work += GAME_COSTS + game.turns * TURN_COSTS
        return kept if seen else None

    def spread_positions(self, work: float) -> Iterator[Game]:
        """From as many games of the `TEAMS` as that work allows, with each tenth in turn."""
        tenths, teams, end = defaultdict[int, list[Game]](list), cycle(TEAMS), self.work + work
        while self.work < end:
            if game := self.position_of(next(teams)):
                chance = estimate_chance(game, self._box, self.forecast)
                self._count_work()
                if 0 < chance < 1:
                    tenths[int(TENTHS * chance)].append(game)
        return filter(None, chain.from_iterable(zip_longest(*tenths.values())))

    def _count_work(self) -> None:
        """The unit is one listing of plans on the standard box."""
        listings = int(vars(self.forecast)["kept_alive"]._seen[SEEN_KEPT])
        self.work += GAME_COSTS + (listings - self._listings) % (1 << 20) * self._listing_costs
        self._listings = listings
