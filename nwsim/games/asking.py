"""Asking a team what it would do in a position."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from nwsim.ai.policy import Team
from nwsim.ai.seating import Seating, compile_team
from nwsim.engine.loop import answer_afresh
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.state import Game

Chooser = Callable[[GameState], Move]


class AskedTeam:
    """It has a fresh memory at each question, so its answer depends on the position alone."""

    def __init__(
        self, team: Team, kit: Kit, where: str = "the position", fast: bool = False
    ) -> None:
        # Compiling a plug-in takes longer than a few questions do in plain Python.
        if not fast:
            team = team.with_each(lambda p: replace(p, why_plain="asked") if p.is_plugin else p)
        compile_team(team)
        answer_afresh.load()
        self._seating, self._where = Seating(team, kit.tables), where

    def __call__(self, position: GameState) -> Move:
        key, shown, driver = key_of(position), Game(), self._seating.driver
        with self._seating.blame(lambda: (shown, driver, self._where)):
            answer_afresh(position.settled(key), position.kit.tables, driver, shown, key)
        return position.named(driver.move)


def key_of(position: GameState) -> int:
    """Seeds what is left to chance in a question about it."""
    return int.from_bytes(hashlib.sha256(position.key).digest()[:7])


def plan_from(position: GameState, choose: Chooser) -> tuple[list[Move], GameState]:
    """The moves up to the next luck, or else to the end of the turn, and where they lead."""
    moves, turn = [], position.game.turns
    while position.is_question and position.game.turns == turn:
        moves.append(choose(position))
        position = position.played(moves[-1])
    return moves, position
