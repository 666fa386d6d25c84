"""Asking a team what it would do in a position of a replay."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nwsim.ai.policy import Team
from nwsim.ai.seating import Seating
from nwsim.engine import events, state
from nwsim.engine.actions import PASS
from nwsim.engine.driver import Driver, role_for
from nwsim.engine.events import LOG_COLUMNS, WatchedGame
from nwsim.engine.loop import Batch, answer_question
from nwsim.engine.machine import NO_MOVE, advance
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables, tables_for
from nwsim.games.events import Event, named_events
from nwsim.jit import Ints, bit, signed, words_of
from nwsim.play.setups import Setup

ROWS_TO_SPARE = 4096  # more than one turn can log


class Plan(NamedTuple):
    """What a team does until the next luck, or else to the end of the turn."""

    decisions: list[tuple[int, int]]  # each question, and its answer
    events: list[Event]
    luck: int | None  # the phase at which it ends, if that waits for luck


def plan_of(
    team: Team, setup: Setup, log: Ints, past: Sequence[Event], seed_and_game: tuple[int, int]
) -> Plan:
    """`log` is that of a game of `setup`, and `past` holds its events up to the position."""
    table = _Table(setup, len(log))
    moves = log[log[:, 0] == events.MOVED, 3][: past[-1]["moves"] if past else 0]
    rows = sum(1 + len(event.get("tokens", ())) for event in past)
    table.hand_over(moves.tolist(), rows, team.forgone)
    game, seats = table.game, _Seats(team, table.box, *seed_and_game)
    turn, decisions = game.turns, []
    while game.phase < state.ROLLING and game.turns == turn:
        decisions.append((game.phase, seats.answer(game)))
        table.move(decisions[-1][1])
    began = past[-1]["turn"] if past else 0
    named = named_events(game.log[rows : game.logged], setup.box, setup.heroes)
    coming = [event | {"turn": began + event["turn"]} for event in named]
    waits = game.turns == turn and game.phase != state.OVER
    return Plan(decisions, [e for e in coming if e["turn"] <= turn], game.phase if waits else None)


class _Table:
    def __init__(self, setup: Setup, rows: int) -> None:
        self.box = tables_for(setup.box, setup.heroes)
        self.game, self._driver = WatchedGame(), Driver()
        self.game.log = np.zeros((rows + ROWS_TO_SPARE, LOG_COLUMNS), np.int64)
        set_table(self.game, self.box, setup.team.forgone)

    def move(self, move: int) -> None:
        advance(self.game, self.box, self._driver, move)

    def hand_over(self, moves: Sequence[int], rows: int, forgone: int) -> None:
        """Plays until the log has `rows`, and leaves the game to a team with other options.

        The engine runs on past the position, so the new options must be open by the last move.
        Those that come up before the position are declined, as the old team did unasked.
        """
        *earlier, last = NO_MOVE, *moves
        for move in earlier:
            self.move(move)
        self._forgo(self.game.forgone & forgone)
        self.move(last)
        while self.game.logged < rows and self.game.phase < state.ROLLING:
            self.move(PASS)
        self._forgo(forgone)

    def _forgo(self, options: int) -> None:
        game = self.game
        options |= 0 if self.box.turnable_tiles else bit(state.TURNING_TILES)
        game.refused = game.refused & ~game.forgone | options
        game.forgone = options


class _Seats:
    def __init__(self, team: Team, box: Tables, seed: int, number: int) -> None:
        # Compiling a plug-in would take longer than a few questions do in plain Python.
        plain = team.with_each(lambda p: replace(p, why_plain="asked") if p.is_plugin else p)
        self._team, self._box, self._seating = team, box, Seating(plain, box)
        self._batch, self._where = Batch(), f"seed {seed}, game {number}"
        self._batch.seed, self._batch.first = signed(seed), number
        answer_question.load()

    def answer(self, watched: WatchedGame) -> int:
        role = role_for(watched.phase)
        if role == state.CROSSROADS and self._team.forgone_by(role):
            return PASS  # the game stood at this question when the team took over
        game, driver = Game(words_of(watched)[: Game.WORDS].copy()), self._seating.driver
        with self._seating.blame(lambda: (game, driver, self._where)):
            answer_question(game, self._box, driver, self._batch)
        return driver.move
