"""One game of a run, played once more with its log on."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from nwsim.ai.policy import Team
from nwsim.box.spelling import plain_key
from nwsim.box.starts import SET_UP, Start
from nwsim.engine import events, state
from nwsim.engine.actions import PASS, SEND, kind_of
from nwsim.engine.luck import game_key
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.rules.options import idle_answer
from nwsim.engine.starts import first_game, state_of, unknowns_in
from nwsim.engine.state import OUTCOMES, Game
from nwsim.errors import InputError, Option, PolicyError, unknown
from nwsim.games.events import Event, named_events
from nwsim.games.film import Frame, Shot, by_event, log_of, shots
from nwsim.games.forecasts import Estimator, fit_with
from nwsim.jit import Ints, has
from nwsim.language import msg, tr
from nwsim.play.chunks import chunk_of, play_chunk
from nwsim.play.progress import Progress
from nwsim.play.setups import Setup
from nwsim.play.workers import Workers
from nwsim.quantities import MAX_GAMES, read_count

FAILED = "failed"  # in place of an outcome


class NoSuchGame(LookupError):
    """None of the games searched ended in the way that was asked for."""


def read_game(game: object, games: int | None) -> int:
    number = 0 if game is None else read_count(Option("game"), game, 0, MAX_GAMES - 1)
    if games is not None and number >= games:
        raise InputError(
            tr(
                "a run of {games} {count} has no game {number}. Games count from 0, so "
                "its last is {last}.",
                games=Option("games"),
                count=games,
                number=number,
                last=games - 1,
            ),
            Option("game"),
        )
    return number


def read_outcome(outcome: object) -> str:
    name = plain_key(str(outcome))
    if name not in OUTCOMES:
        raise InputError(unknown(msg("outcome"), outcome, OUTCOMES), Option("find"))
    return name


def find_game(setup: Setup, workers: Workers, seed: int, outcome: str, games: range) -> int:
    """The first of these games to end in this way."""
    workers.progress.expect(len(games))
    first = games.start
    for _, played in workers.play([chunk_of(setup, seed, games.start, games.stop)]):
        found = np.flatnonzero(played.records["outcome"] == OUTCOMES.index(outcome))
        if found.size:
            return first + int(found[0])
        first += len(played.records)
    raise NoSuchGame(
        tr(
            "none of games {start:,} to {stop:,} of seed {seed} ends in {outcome!r}. "
            "Search further with a larger {games}, or try another {policy} or box.",
            start=games.start,
            stop=games.stop - 1,
            seed=seed,
            outcome=outcome,
            games=Option("games"),
            policy=Option("policy"),
        )
    )


class PlayedGame:
    """It holds no code: of its team it keeps only the name."""

    _open_start: Start | None = None  # as it was given, before what it leaves unknown was drawn
    _computer_heroes: tuple[str, ...] = ()  # at a table with people, those that the computer played
    _never_sends_from: float = math.inf  # the logged move from which on the team forgoes SEND

    def __init__(
        self, setup: Setup, seed: int | None, game: int | None, log: Ints, asked: int = state.OVER
    ) -> None:
        """`setup.start` leaves nothing unknown. `asked` is where a policy failed, if any did."""
        self._setup, self._log = replace(setup, team=Team(setup.team.name, ())), log
        self._last_phase = asked
        self.seed, self.game, self.assumed = seed, game, setup.box.assumed
        start = setup.start
        before = start.turn_number - 1 if start and start.turn != SET_UP else 0
        self.events: list[Event] = named_events(log, setup.box, setup.heroes, before)
        self.outcome: str = self.events[-1]["outcome"] if asked == state.OVER else FAILED

    @classmethod
    def _played(cls, setup: Setup, seed: int, game: int) -> Self:
        """If a policy fails, its error gets the game so far as `replay`."""
        try:
            log = play_chunk(replace(chunk_of(setup, seed, game, game + 1), watched=True)).log
        except PolicyError as error:
            _, asked, log = error._failure
            is_answered = log[-1:, ::2].tolist() == [[events.MOVED, asked]]
            setup, log = _from_turns_start(setup, seed, game, log[:-1] if is_answered else log)
            error.replay = cls(setup, seed, game, log, asked)
            raise
        assert log is not None
        settled, log = _from_turns_start(setup, seed, game, log)
        played = cls(settled, seed, game, log)
        position = state_of(setup.start, played._kit) if setup.start else None
        if position and any(unknowns_in(position)):
            played._open_start = replace(position.start(), moves=())
        teams = map(setup.team.of, setup.heroes)
        if all(has(team.forgone_by(state.SHARING), state.SENDING) for team in teams):
            played._never_sends_from = len(position.moves) if position else 0
        return played

    @cached_property
    def _kit(self) -> Kit:
        return Kit(self._setup.box, self._setup.heroes)

    def _first_game(self) -> Game:
        return first_game(self._setup.start, self._kit)

    def _steps(self, start: Start | None = None) -> Iterator[tuple[GameState, Move | None]]:
        """Each position with its move, and then the last. It passes where nobody was asked."""
        position = GameState.settling(self._kit, first_game(start or self._setup.start, self._kit))
        logged = self._log[self._log[:, 0] == events.MOVED, 2:].tolist()
        for made, (phase, number) in enumerate([*logged, (self._last_phase, None)]):
            never_sends = made >= self._never_sends_from
            while position.game.phase != phase or (never_sends and _is_only_to_send(position)):
                yield position, (move := position.named(idle_answer(position.game.phase)))
                position = position.played(move)
            if number is not None:
                yield position, (move := position.move(number))
                position = position.played(move)
        yield position, None

    def _is_computers_turn(self, position: GameState) -> bool:
        """People lay the tiles, and make every choice in the turns of their own heroes."""
        game = position.game
        return game.turns > 0 and self._kit.heroes[game.active] in self._computer_heroes

    @cached_property
    def _moves(self) -> list[Move]:
        return [move for _, move in self._steps() if move is not None]

    def _shots(self) -> Iterator[Shot]:
        """One for each event."""
        return by_event(shots(self._kit, self._first_game(), self._moves))

    def _frames(self) -> Iterator[Frame]:
        return map(Frame, self.events, (shot.pieces for shot in self._shots()))

    def _estimate(self, progress: Progress, learned: bytes = b"") -> None:
        fit_with(Workers(progress=progress), self._kit.tables, learned)
        estimator = Estimator(self._kit.tables, learned)
        turns = {event["turn"]: event for event in self.events if event["type"] == "turn"}
        for position, _ in self._steps():
            if event := turns.pop(position.game.turns, None):
                event["win_chance"] = estimator.chance(position.past_quiet().game)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_kit", "_moves")}


def _is_only_to_send(position: GameState) -> bool:
    """Abilities can put such a question, unasked, just before another of its kind."""
    is_for_cards = position.game.phase == state.PLAY_CARDS
    return is_for_cards and all(kind_of(move) in (PASS, SEND) for move in position.actions())


def _from_turns_start(setup: Setup, seed: int, game: int, log: Ints) -> tuple[Setup, Ints]:
    """A game from a position is told from its turn's start, with what was drawn for it."""
    if not setup.start:
        return setup, log
    kit = Kit(setup.box, setup.heroes)
    position = state_of(setup.start, kit)
    start = replace(position.settled_start(game_key(seed, game)), moves=(), file=setup.start.file)
    announced = (position.game.turns > 0) + (position.game.phase == state.SHOWING_TOKEN)
    earlier = log_of(shots(kit, first_game(start, kit), position.moves))
    return replace(setup, start=start), np.concatenate([earlier, log[announced:]])
