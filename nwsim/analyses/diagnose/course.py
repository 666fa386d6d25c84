"""What observed games show: where lives go, how tense the games are, and where their luck lies."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nwsim.analyses.diagnose.figures import Danger, Killer, Luck, Tension
from nwsim.analyses.diagnose.forecasting import (
    CHANCE,
    GAME,
    PHASE,
    TURN,
    Forecaster,
    fitted_weights,
)
from nwsim.box.board import board_of
from nwsim.box.components import POWERS
from nwsim.engine import events
from nwsim.engine.state import DEALING, WIN
from nwsim.games.forecasts import SOURCES
from nwsim.jit import Floats, Ints, each
from nwsim.play.chunks import chunk_of
from nwsim.play.setups import Setup
from nwsim.play.workers import Workers

SURE = 0.9  # a game is decided once the chance of its real ending stays above this
TROUBLE = 0.5  # of the chance at the start
FEWEST_OF_EACH = 30  # wins and losses, to fit the team's chance to
STAGES = 20
MOST_KILLERS = 8
MOST_POSITIONS = 100_000  # to fit to, and thirty times as many to follow


class Course(NamedTuple):
    danger: Danger
    tension: Tension | None
    luck: Luck | None


class _Seen(NamedTuple):
    won: Ints  # by game
    turns: Ints
    events: Ints
    rows: Floats  # their GAME counts over all chunks


def course_of(setup: Setup, workers: Workers, seed: int, fitted_on: int, followed: int) -> Course:
    """The chance is fitted on the first games, and followed through fresh ones."""
    first = _observe(setup, workers, seed, range(fitted_on), Forecaster(), MOST_POSITIONS)
    danger = _danger(setup, first)
    if min(first.won.sum(), (~first.won).sum()) < FEWEST_OF_EACH:
        workers.progress.advance(followed)
        return Course(danger, None, None)
    weights = fitted_weights(first.rows[:, CHANCE:], first.won[first.rows[:, GAME].astype(int)])
    games = range(fitted_on, fitted_on + followed)
    fresh = _observe(setup, workers, seed, games, Forecaster(weights), 30 * MOST_POSITIONS)
    if fresh.won.all() or not fresh.won.any():
        return Course(danger, None, None)
    return Course(danger, _tension(fresh), _luck(fresh))


def _observe(
    setup: Setup, workers: Workers, seed: int, games: range, observer: Forecaster, most_rows: int
) -> _Seen:
    """It keeps whole games only, as many as have `most_rows` rows."""
    records, logs, parts, done, kept = [], [], [], 0, 0
    for _, played in workers.play([chunk_of(setup, seed, games[0], games.stop).observed(observer)]):
        assert played.noted
        log, rows = played.noted
        rows[:, GAME] += done
        records.append(played.records)
        logs.append(log)
        parts += [rows] if kept <= most_rows else []
        done, kept = done + len(played.records), kept + len(rows)
    whole, rows = np.concatenate(records), np.concatenate(parts)
    if len(rows) > most_rows:
        rows = rows[rows[:, GAME] < rows[most_rows, GAME]]
    return _Seen(whole["outcome"] == WIN, whole["turns"], np.concatenate(logs), rows)


def _danger(setup: Setup, seen: _Seen) -> Danger:
    event, _, _, second, _, space, powers = seen.events.T
    games, lost = len(seen.won), event == events.LOST_LIFE
    missed, spaces = lost & (second == 1), board_of(setup.box.values).spaces
    lives = np.bincount(powers[missed], minlength=1 << len(POWERS))
    throws = np.bincount(powers[event == events.THREW], minlength=len(lives))
    worst = np.argsort(-lives, kind="stable")[:MOST_KILLERS].tolist()
    lone = [1 << power for power in range(len(POWERS))]
    to_abilities = second * (event == events.WOUNDED)
    return Danger(
        to_abilities=to_abilities.sum() / games,
        to_misses=missed.sum() / games,
        to_skulls=(lost & ~missed).sum() / games,
        to_one_power=lives[lone].sum() / games,
        by_space=(np.bincount(space, lost + to_abilities, spaces) / games).round(4).tolist(),
        killers=[
            Killer([POWERS[power] for power in each(n)], lives[n] / games, lives[n] / throws[n])
            for n in worst
            if lives[n]
        ],
    )


def _games_in(seen: _Seen) -> Iterator[tuple[bool, Floats, Floats]]:
    """Whether it was won, its chances, and how far into the game each of them came."""
    numbers = seen.rows[:, GAME].astype(int)
    for rows in np.split(seen.rows, np.flatnonzero(np.diff(numbers)) + 1):
        game = int(rows[0, GAME])
        yield seen.won[game], rows[:, CHANCE], (rows[:, TURN] - 1) / seen.turns[game]


def _tension(seen: _Seen) -> Tension:
    won = seen.won[seen.rows[:, GAME].astype(int)]
    is_first = np.diff(seen.rows[:, GAME], prepend=-1) != 0
    start, stages = float(seen.rows[is_first, CHANCE].mean()), np.linspace(0, 1, STAGES + 1)
    endings, curves, decided, lowest = [], [], [], []
    for is_win, chances, progress in _games_in(seen):
        open_at = np.flatnonzero((chances if is_win else 1 - chances) < SURE)
        endings.append(is_win)
        curves.append(np.interp(stages, progress, chances))
        decided.append(np.append(progress, 1)[open_at[-1] + 1] if len(open_at) else 0)
        lowest.append(chances.min())
    wins, troubled = np.array(endings), np.array(lowest) < TROUBLE * start
    tenth = np.minimum(seen.rows[:, CHANCE] * 10, 9).astype(int)
    errors = np.abs(np.bincount(tenth, seen.rows[:, CHANCE] - won))

    def curve(chosen: Ints) -> list[list[float]]:
        if not chosen.any():
            return []
        return np.quantile(np.array(curves)[chosen], [0.25, 0.5, 0.75], axis=0).round(3).tolist()

    return Tension(
        games=len(wins),
        start=start,
        in_wins=curve(wins),
        in_losses=curve(~wins),
        decided=[float(np.mean(np.array(decided) <= stage + 1e-9)) for stage in stages],
        median_decided=float(np.median(decided)),
        comebacks=float(troubled[wins].mean()) if wins.any() else 0.0,
        forecast_error=float(errors.sum() / len(tenth)),
    )


def _luck(seen: _Seen) -> Luck:
    """The changes of a fair chance are uncorrelated, so their squares add up to the variance."""
    numbers, chances = seen.rows[:, GAME].astype(int), seen.rows[:, CHANCE].astype(np.float64)
    is_first = np.diff(numbers, prepend=-1) != 0
    changes = np.where(np.roll(is_first, -1), seen.won[numbers], np.roll(chances, -1)) - chances
    by_phase = np.bincount(seen.rows[:, PHASE].astype(int), changes**2, DEALING)
    shares = dict.fromkeys(SOURCES.values(), 0.0)
    shares["cards"] = chances[is_first].var() * is_first.sum()  # the deal
    for phase, source in SOURCES.items():
        shares[source] += by_phase[phase]
    total = sum(shares.values()) or 1.0
    return Luck(**{source: float(share / total) for source, share in shares.items()})
