"""Asking a team what it would do in a position of a replay. It all runs as plain Python."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nwsim.ai.plain import as_action
from nwsim.ai.plugin_files import blame_line
from nwsim.ai.policy import Team
from nwsim.ai.seating import fresh_memory
from nwsim.engine import events, state
from nwsim.engine.actions import DEFER, PASS, describe
from nwsim.engine.driver import Driver, role_for
from nwsim.engine.events import LOG_COLUMNS, WatchedGame
from nwsim.engine.jit import Ints, bit, read_only, signed, words_of
from nwsim.engine.legality import answers
from nwsim.engine.luck import LUCK_STREAMS, game_key, stream_of
from nwsim.engine.machine import run
from nwsim.engine.rules.setup import set_table
from nwsim.engine.seats import ROLE_COUNT, Memory
from nwsim.engine.state import QUESTIONS, ROLES, Game
from nwsim.engine.tables import Tables, tables_for
from nwsim.errors import PolicyError
from nwsim.runs.events import Event, named_events
from nwsim.runs.plan import Setup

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
    table.hand_over(moves.tolist(), rows, _forgone(team))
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


def _forgone(team: Team) -> int:
    return sum(team.forgone(role) for role in range(ROLE_COUNT))


class _Table:
    def __init__(self, setup: Setup, rows: int) -> None:
        self.box = tables_for(setup.box, setup.heroes)
        self.game, self._driver = WatchedGame(), Driver()
        self.game.log = np.zeros((rows + ROWS_TO_SPARE, LOG_COLUMNS), np.int64)
        set_table(self.game, self.box, _forgone(setup.team))

    def move(self, move: int | None) -> None:
        self._driver.move, self._driver.has_move = move or 0, move is not None
        self._driver.paused = False
        run(self.game, self.box, self._driver)

    def hand_over(self, moves: Sequence[int], rows: int, forgone: int) -> None:
        """Plays until the log has `rows`, and leaves the game to a team with other options.

        The engine runs on past the position, so the new options must be open by the last move.
        Those that come up before the position are declined, as the old team did unasked.
        """
        *earlier, last = None, *moves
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
        self._team, self._box, self._policies = team, box, dict(team.seated())
        self._where = f"seed {seed}, game {number}"
        self._memories: dict[int, Memory] = {}
        shared: dict[type, Memory] = {}
        for seat, policy in team.seated():
            memory = fresh_memory(policy)
            memory._stream = stream_of(
                game_key(signed(seed), number), LUCK_STREAMS + seat % ROLE_COUNT
            )
            vars(memory)["notes"] = {}
            shares = policy.is_plugin and policy.memory is not Memory
            self._memories[seat] = shared.setdefault(policy.memory, memory) if shares else memory

    def answer(self, game: Game) -> int:
        role = role_for(game.phase)
        if role == state.CROSSROADS and self._team.forgone(role):
            return PASS  # the game stood at this question when the team took over
        try:
            action = self._ask(role, game)
            if action == DEFER and role + ROLE_COUNT in self._policies:
                action = self._ask(role + ROLE_COUNT, game)
        except Exception as error:
            raise self._failure(game, f"raised {blame_line(error)}") from error
        if not answers(game, self._box, game.phase, action):
            raise self._failure(game, f"chose {describe(action)}, which is illegal")
        return action

    def _ask(self, seat: int, game: Game) -> int:
        view = read_only(Game(words_of(game)[: Game.WORDS].copy()))
        return as_action(self._policies[seat].function(view, self._box, self._memories[seat]))

    def _failure(self, game: Game, fault: str) -> PolicyError:
        role = role_for(game.phase)
        return PolicyError(
            f"the {ROLES[role]} policy {self._policies[role].name!r} failed at {self._where}, "
            f"turn {game.turns}, asked {QUESTIONS[game.phase].upper()}: it {fault}."
        )
