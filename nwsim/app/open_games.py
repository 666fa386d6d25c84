"""A game under way: who sits where, the moves so far, and the file that holds them."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from nwsim.ai.teams import builtin_team
from nwsim.app.choices import Choice, choices_in, is_idle
from nwsim.app.recounts import Recount, recounted, surprises_in
from nwsim.box.contents import Box
from nwsim.box.starts import SET_UP, Hero, Start, StartTable
from nwsim.box.stored import StoredBox
from nwsim.engine import rules_version, state
from nwsim.engine.actions import PASS
from nwsim.engine.moves import QUIET, Move
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import first_game
from nwsim.errors import InputError
from nwsim.games.asking import AskedTeam
from nwsim.games.records import FORMAT, PERSON, UNFINISHED, Record, start_of
from nwsim.language import tr

Seat = Literal["person", "novice", "casual", "skilled", "expert"]  # never a file


class Retry(msgspec.Struct):
    """Another try at one turn of a game."""

    game: str
    turn: int
    luck: list[str]  # the moves that luck made in that turn, which it makes again


class AppState(msgspec.Struct):
    """What the app adds to a game record. One from elsewhere has no seats, and stays as it is."""

    seats: dict[str, Seat] = {}
    real_dice: bool = False
    seed: int = 0
    start: StartTable | None = None  # as it was set up, which may leave things unknown
    stops: list[int] = []  # how many moves had been made, each time that people chose
    begun: str = ""  # the date and time, in ISO 8601
    box: str | None = None  # its name in the folder, or "" for the standard one
    recounts: list[Recount] = []  # which the record's own box has had
    retry: Retry | None = None


class SavedGame(Record):
    app: AppState = msgspec.field(default_factory=AppState)


@dataclass(frozen=True)
class OpenGame:
    record: SavedGame  # its moves, start and outcome are brought up to date by `saved`
    positions: Sequence[GameState]  # before each move, and now
    moves: Sequence[Move]
    stops: Sequence[int]
    teams: dict[str, AskedTeam]  # by name, once they have been asked

    @classmethod
    def begin(cls, box: Box, app: AppState) -> "OpenGame":
        heroes = list(app.seats)
        if PERSON not in app.seats.values():
            raise InputError(tr("at least one hero must be played by a person."))
        table = app.start or Start(dict.fromkeys(heroes, Hero())).as_table()
        policy = "+".join(dict.fromkeys(app.seats.values()))
        record = SavedGame(
            *("game", FORMAT, rules_version(box), len(heroes), heroes),
            *(box.name, {}, policy, None, None),
            *(UNFINISHED, StoredBox.of(box), table, [], app),
        )
        if (opened := cls.of(record)).now.outcome:
            raise InputError(tr("in that position the game is already over."))
        return opened.played_on()

    @classmethod
    def of(cls, record: SavedGame) -> "OpenGame":
        start = start_of(record.app.start or record.start, record.heroes)
        if record.app.seats and record.app.seats.keys() != start.heroes.keys():
            raise InputError(tr("the seats and the position must have the same heroes."))
        if start.moves or start.rolled is not None or start.thrown:
            raise InputError(tr("its start must be that of a turn. What follows goes under moves."))
        kit = Kit(record.box.opened(), list(start.heroes))
        positions, moves = [GameState.settling(kit, first_game(replace(start, file=""), kit))], []
        places = []  # of the record's moves among those of today
        for text in record.moves:
            for move in positions[-1].stored_moves(str(text)):
                moves.append(move)
                positions.append(positions[-1].played(move))
            places.append(len(moves) - 1)
        stops = [places[stop] for stop in record.app.stops if 0 <= stop < len(places)]
        return cls(record, positions, moves, stops, {})

    @property
    def now(self) -> GameState:
        return self.positions[-1]

    def saved(self) -> SavedGame:
        """A record must leave nothing unknown, so its start has what the moves so far allow."""
        first, app = self.positions[0], self.record.app
        start = GameState(first.kit, self.now.game, first.game).settled_start(app.seed % 2**32)
        return msgspec.structs.replace(
            self.record,
            outcome=self.now.outcome or UNFINISHED,
            start=self.record.start if start.turn == SET_UP else start.as_table(),
            moves=list(map(str, self.moves)),
            app=msgspec.structs.replace(app, stops=list(self.stops)),
        )

    def choices(self) -> list[Choice]:
        is_open = self._is_for_people(self.now)
        return choices_in(self.now, self.record.app.real_dice) if is_open else []

    def surprises(self, position: GameState) -> dict[str, Recount]:
        has_listed_pile = isinstance((self.record.app.start or {}).get("pile"), dict)
        is_open = self._is_for_people(position) and not has_listed_pile
        return surprises_in(position, len(self.stops)) if is_open else {}

    def after(self, texts: Sequence[str]) -> "OpenGame":
        if recount := self.surprises(self.now).get(texts[0]):
            box = recounted(self.now.kit.box, recount)
            return self._with(box, [*self.record.app.recounts, recount]).after(texts)
        positions, moves = list(self.positions), list(self.moves)
        for text in texts:
            moves.append(positions[-1].move(text))
            if not self._is_for_people(positions[-1]):
                raise InputError(tr("that move is not yours to make."))
            positions.append(positions[-1].played(moves[-1]))
        stops = [*self.stops, len(self.moves)]
        return replace(self, positions=positions, moves=moves, stops=stops).played_on()

    def undone(self) -> "OpenGame":
        if not self.stops:
            raise InputError(tr("there is nothing to undo."))
        *stops, last = self.stops
        kept = {"positions": self.positions[: last + 1], "moves": self.moves[:last]}
        opened = replace(self, **kept, stops=stops)  # type: ignore[arg-type]
        if (recounts := self.record.app.recounts) and recounts[-1].stop == len(stops):
            return opened._with(recounted(self.now.kit.box, recounts[-1], -1), recounts[:-1])
        return opened

    def _with(self, box: Box, recounts: list[Recount]) -> "OpenGame":
        """The same moves with another box."""
        record = self.saved()
        app = msgspec.structs.replace(record.app, recounts=recounts)
        return self.of(msgspec.structs.replace(record, box=StoredBox.of(box), app=app))

    def retried(self, name: str, turn: int, begun: str) -> "OpenGame":
        """Back at the start of a turn, with the app's dice."""
        places = [n for n, each in enumerate(self.positions[:-1]) if each.game.turns == turn]
        if not places:
            raise InputError(tr("this game has no turn {turn}.", turn=turn))
        luck = [str(self.moves[n]) for n in places if not self.positions[n].is_question]
        old, first = self.record.app, places[0]
        app = AppState(
            old.seats or dict.fromkeys(self.now.kit.heroes, "person"),
            seed=old.seed,
            start=old.start,
            begun=begun,
            retry=Retry(name, turn, luck),
        )
        record = msgspec.structs.replace(self.record, app=app, seed=None, game=None)
        return OpenGame(record, self.positions[: first + 1], self.moves[:first], [], {}).played_on()

    def played_on(self) -> "OpenGame":
        """Up to the next time that people have a choice."""
        positions, moves = list(self.positions), list(self.moves)
        while due := self._due(positions[-1]):
            for move in due:
                moves.append(move)
                positions.append(positions[-1].played(move))
        return replace(self, positions=positions, moves=moves)

    def _seat(self, position: GameState) -> str:
        """People lay the tiles."""
        if position.game.turns == 0:
            return PERSON
        return self.record.app.seats[position.kit.heroes[position.game.active]]

    def _is_for_people(self, position: GameState) -> bool:
        if position.outcome or not self.record.app.seats:
            return False
        return self._seat(position) == PERSON if position.is_question else self.record.app.real_dice

    def _due(self, position: GameState) -> Sequence[Move]:
        if position.outcome:
            return ()
        if position.game.phase == state.FALLING_QUIET:
            return [position.move(QUIET)]
        if self._is_for_people(position):
            if is_idle(position):
                return [position.named(PASS)]
            choices = choices_in(position, self.record.app.real_dice)
            return choices[0].moves if len(choices) == 1 and not self.surprises(position) else ()
        if not position.is_question:
            return [self._luck(position)]
        if (seat := self._seat(position)) not in self.teams:
            self.teams[seat] = AskedTeam(builtin_team(seat), position.kit)
        return [self.teams[seat](position)]

    def _luck(self, position: GameState) -> Move:
        """It is tied to the turn or to the card, so an undo does not bring a second chance."""
        game = position.game
        moves, chances = zip(*position.chances(), strict=True)
        if (again := self._same_luck(position, str(moves[0]).split()[0])) is not None:
            return again
        moment = {state.DRAWING: game.pile_size, state.SHOWING_TOKEN: game.unseen_token_total}
        moment[state.TURNING_UP] = game.unseen_monsters + game.unseen_blanks
        phase = state.DRAWING if game.phase == state.BURNING else game.phase
        key = f"{self.record.app.seed} {phase} {moment.get(phase, game.turns)}"
        if phase == state.THROWING and game.depth:  # or a rethrow would show the same faces
            key += f" {game.rethrows}"
        return random.Random(key).choices(moves, chances)[0]

    def _same_luck(self, position: GameState, verb: str) -> Move | None:
        """What the turn that is tried again had in this place, if that can still be."""
        if (retry := self.record.app.retry) and retry.turn == position.game.turns:
            had = sum(str(move).startswith(verb) for move in position.moves)
            with suppress(IndexError, InputError):
                return position.move([text for text in retry.luck if text.startswith(verb)][had])
        return None
