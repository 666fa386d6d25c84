"""A game record: its box, its start and all its moves, as JSON. Opening one runs no code."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import msgspec

from nwsim.ai.policy import Team
from nwsim.box.files import Document, decode
from nwsim.box.start_files import start_in
from nwsim.box.starts import SET_UP, Hero, Start, StartTable
from nwsim.box.stored import StoredBox, damage, in_order
from nwsim.engine import RULES_VERSION, rules_version
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import first_game, unknowns_in
from nwsim.errors import InputError, Option, notice, quote
from nwsim.games.film import log_of, shots
from nwsim.games.replay import FAILED, PlayedGame
from nwsim.language import tr
from nwsim.play.parties import heroes_for
from nwsim.play.setups import Setup
from nwsim.user_files import GAME_RECORD, read_bytes, save, user_path

T = TypeVar("T")
Played = TypeVar("Played", bound=PlayedGame)
Kind = TypeVar("Kind", bound="Record")

FORMAT = 1
UNFINISHED = "unfinished"  # in place of an outcome
MOST_BYTES = 20_000_000  # a game of 10,000 turns takes a few megabytes
PERSON = "person"  # in place of a policy, in a seat of the app


class Record(msgspec.Struct):
    nwsim: str
    format: int
    rules_version: int
    players: int
    heroes: list[str]  # in turn order
    variant: str
    set: dict[str, object]
    policy: str
    seed: int | None
    game: int | None
    outcome: str
    box: StoredBox
    start: StartTable
    moves: list[object]


class _AppNotes(msgspec.Struct):
    seats: dict[str, str] = {}
    start: StartTable | None = None


class _FullRecord(Record, omit_defaults=True):
    """With what the table did not know, and who made the moves. The app has both under `app`."""

    open_start: StartTable | None = None
    computer_heroes: tuple[str, ...] = ()
    app: _AppNotes | None = None


def save_record(played: PlayedGame, path: str | os.PathLike[str]) -> None:
    setup = played._setup
    if played.events[-1]["type"] != "end":
        raise InputError(tr("only a game that was played to its end can be saved."))
    record = _FullRecord(
        "game",
        FORMAT,
        rules_version(setup.box),
        setup.players,
        list(setup.heroes),
        setup.variant,
        dict(setup.settings),
        setup.team.name,
        played.seed,
        played.game,
        played.outcome,
        StoredBox.of(setup.box),
        (setup.start or Start(dict.fromkeys(setup.heroes, Hero()))).as_table(),
        list(map(str, played._moves)),
        played._open_start.as_table() if played._open_start else None,
        played._computer_heroes,
    )
    # Only a simulated game has a seed to play it from.
    save(path, record_bytes(record), GAME_RECORD, can_make_again=played.seed is not None)


def record_bytes(record: Record) -> bytes:
    head = msgspec.to_builtins(record)
    lines = [f' "{key}": {json.dumps(value)},' for key, value in head.items() if key != "moves"]
    moves = json.dumps(record.moves, indent=2)
    return "\n".join(["{", *lines, f' "moves": {moves}', "}\n"]).encode()


def open_record(given: str | os.PathLike[str], kind: type[Played]) -> Played:
    path = user_path(given)
    content = read_bytes(path, MOST_BYTES)
    try:
        record = parsed_record(content, _FullRecord)
        if record.outcome == UNFINISHED:
            raise InputError(tr("this game is not over yet. Play on in nwsim app."))
        start = start_of(record.start, record.heroes)
        kit = Kit(record.box.opened(), list(start.heroes))
        if heroes_for(record.players) != len(kit.heroes):
            raise InputError(
                tr(
                    "{players} players do not play {count} heroes.",
                    players=record.players,
                    count=len(kit.heroes),
                )
            )
        if start.moves or start.rolled is not None or start.thrown:
            raise InputError(tr("its start must be that of a turn. What follows goes under moves."))
        position = GameState.settling(kit, first_game(start, kit))
        if any(unknowns_in(position)):
            raise InputError(tr("its start must leave nothing unknown."))
        moves = _checked_moves(record, position)
        open_start = _open_start(record, kit)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if record.rules_version > RULES_VERSION:
        notice(
            tr("{path} was played by other rules, though today's allow all its moves.", path=path)
        )
    team, first = Team(record.policy, ()), None if start.turn == SET_UP else replace(start, file="")
    setup = Setup(
        record.players, kit.heroes, record.variant, record.set, team, kit.box, start=first
    )
    log = log_of(shots(kit, first_game(start, kit), moves))
    played, seats = (
        kind(setup, record.seed, record.game, log),
        record.app.seats if record.app else {},
    )
    played._open_start = open_start
    played._computer_heroes = record.computer_heroes or tuple(
        hero for hero, seat in seats.items() if seat != PERSON
    )
    return played


def _open_start(record: _FullRecord, kit: Kit) -> Start | None:
    if not (table := record.app.start if record.app else record.open_start):
        return None
    start = replace(start_of(table, kit.heroes), file="")
    if tuple(start.heroes) != kit.heroes:
        raise InputError(tr("the seats and the position must have the same heroes."))
    _checked_moves(record, GameState.settling(kit, first_game(start, kit)))
    return start


def recorded_game(given: object) -> PlayedGame:
    if isinstance(given, str | os.PathLike):
        return open_record(given, PlayedGame)
    if not isinstance(given, PlayedGame) or given.outcome == FAILED:
        raise InputError(
            tr(
                "a game is a finished replay or a record's file, not {name}.",
                name=type(given).__name__,
            )
        )
    return given


def start_of(table: StartTable, heroes: Sequence[str]) -> Start:
    start = start_in(Document(table, {}), tr("its start"))
    return replace(start, heroes=in_order(start.heroes, heroes))


def parsed_record(content: bytes, kind: type[Kind]) -> Kind:
    how = tr("nwsim replay {save} FILE writes one.", save=Option("save"))
    return parsed(content, kind, "game", FORMAT, tr("not a game record. {how}", how=how))


def parsed(content: bytes, kind: type[T], name: str, format: int, if_other: str) -> T:
    """A JSON file that gives its `name` under the key "nwsim", and its `format`."""
    text = decode(content)
    if not text.lstrip().startswith("{"):
        raise InputError(if_other)
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        _, found, moves = text[: error.pos].partition('"moves"')
        where = tr(", after move {count}", count=moves.count(chr(34)) // 2) if found else ""
        raise InputError(
            tr(
                "damaged at line {lineno}{where}: it is not JSON there.",
                lineno=error.lineno,
                where=where,
            )
        ) from None
    except (ValueError, RecursionError):
        raise InputError(tr("damaged: it is not what nwsim wrote.")) from None
    if document.get("nwsim") != name:
        raise InputError(if_other)
    if document.get("format") != format:
        raise InputError(
            tr(
                "this nwsim reads format {format}, not {found}.",
                format=format,
                found=quote(document.get("format")),
            )
        )
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:
        raise InputError(damage(error)) from None


def _checked_moves(record: Record, position: GameState) -> list[Move]:
    moves = []
    other_rules = (
        tr(" It was played by other rules.") if record.rules_version > RULES_VERSION else ""
    )
    for number, text in enumerate(record.moves, 1):
        try:
            made = position.stored_moves(str(text))
        except InputError as error:
            where = (
                tr("in turn {turns}", turns=position.game.turns)
                if position.game.turns
                else tr("at the set-up")
            )
            raise InputError(
                tr(
                    "move {number}, {where}: {error}{other_rules}",
                    number=number,
                    where=where,
                    error=error,
                    other_rules=other_rules,
                )
            ) from None
        for move in made:
            moves.append(move)
            position = position.played(move)
    if position.outcome != record.outcome:
        state = (
            tr("has ended in {outcome!r}", outcome=position.outcome)
            if position.outcome
            else tr("is not over")
        )
        raise InputError(
            tr(
                "after move {count}, its last, the game {state}, but the record says "
                "{outcome}.{other_rules}",
                count=len(moves),
                state=state,
                outcome=quote(record.outcome),
                other_rules=other_rules,
            )
        )
    return moves
