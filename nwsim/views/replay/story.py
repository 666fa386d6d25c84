"""A replay, a position and a policy's plan as plain text."""

from collections.abc import Sequence

from nwsim.engine import state
from nwsim.engine.actions import PASS, STOP
from nwsim.engine.moves import Move
from nwsim.engine.positions import GameState
from nwsim.errors import Option
from nwsim.games.film import Frame
from nwsim.games.pieces import Pieces
from nwsim.games.replay import FAILED, PlayedGame
from nwsim.play.setups import Setup
from nwsim.views.board.naming import shown, things
from nwsim.views.replay.narrator import Narrator
from nwsim.views.wording import assumed_line, counted, settings_text

ESTIMATE_NOTE = "The chance to win is expert's estimate, and is for expert playing on from there."
_RESULTS = {
    "win": "won",
    "all_dead": "lost with all heroes dead",
    "out_of_cards": "lost with the pile empty",
    "stalled": "stalled",
    FAILED: "stopped by a policy's failure",
}
_QUESTIONS = {
    state.BEGIN_TURN: "how to begin the turn",
    state.WALK_OR_JUMP: "whether to jump",
    state.NEXT_STEP: "which way to go",
    state.LAY_TILE: "how to lay a tile",
    state.TURN_TILE: "whether to turn a tile",
    state.PLAY_CARDS: "whether to play a card",
    state.HELP_FIGHT: "whether to play a card in the fight",
    state.WHO_PAYS: "whose card to play",
    state.OVER_LIMIT: "which card to discard",
}
_DECLINED = {
    (state.LAY_TILE, PASS): "laying a tile another way",
    (state.TURN_TILE, PASS): "turning a tile",
    (state.PLAY_CARDS, PASS): "playing a card",
    (state.HELP_FIGHT, PASS): "playing a card",
    (state.WALK_OR_JUMP, PASS): "jumping",
    (state.NEXT_STEP, STOP): "walking on",
}
_LUCK = {
    state.ROLLING: "rolls the step die",
    state.DRAWING: "draws a card",
    state.TURNING_UP: "turns up the face-down card",
    state.SHOWING_TOKEN: "takes a token for the monster",
    state.THROWING: "fights the monster, and throws the power dice",
}


def row_text(setup: Setup) -> str:
    settings = f" with {settings_text(setup.settings)}" if setup.settings else ""
    start = f", from {setup.start.file or 'a position'}" if setup.start else ""
    return shown(
        f"{counted(setup.players, 'player')} ({', '.join(setup.heroes)}), "
        f"policy {setup.team.name}, box {setup.variant}{settings}{start}"
    )


def first_row_notice(first: Setup, others: Sequence[Setup]) -> str:
    differs = {
        Option("players"): any(other.players != first.players for other in others),
        Option("heroes"): any(
            o.heroes != first.heroes and o.players == first.players for o in others
        ),
        Option("variant"): any(other.variant != first.variant for other in others),
        Option("policy"): any(other.team.name != first.team.name for other in others),
    }
    choices = " and ".join(f"one {option}" for option in differs if differs[option])
    return f"These options give {len(others) + 1} rows. This is the first: {row_text(first)}." + (
        f" To pick another, give {choices}." if choices else ""
    )


def result_text(replay: PlayedGame) -> str:
    defeated = sum(event["type"] == "defeat" for event in replay.events)
    turns = replay.events[-1]["turn"] if replay.events else 0
    return (
        f"{_RESULTS[replay.outcome]} after {counted(turns, 'turn')}, "
        f"{counted(defeated, 'monster')} defeated"
    )


def win_chances(replay: PlayedGame) -> list[float]:
    """As each turn begins, and at the end. There are none unless they were estimated."""
    chances = [event["win_chance"] for event in replay.events if "win_chance" in event]
    return [*chances, float(replay.outcome == "win")] if chances else []


def title_of(replay: PlayedGame) -> str:
    return "A recorded game" if replay.seed is None else f"Game {replay.game} of seed {replay.seed}"


def closing_lines(replay: PlayedGame) -> list[str]:
    which = "The game" if replay.seed is None else f"Seed {replay.seed}, game {replay.game}"
    is_drawn = bool(replay._setup.start and replay._setup.start.file)
    return [
        f"{which}: {result_text(replay)}.",
        *(["Whatever the position leaves unknown was drawn for this game."] if is_drawn else []),
        *([ESTIMATE_NOTE] if win_chances(replay) else []),
        shown(assumed_line(replay.assumed)),
    ]


def story_text(replay: PlayedGame) -> str:
    narrator = Narrator(Pieces(replay._kit, replay._first_game()))
    heading = "A recorded game" if replay.game is None else f"Game {replay.game}"
    lines = [f"{heading}: {row_text(replay._setup)}.", "", narrator.opening().text]
    if not narrator.pieces.is_set_up:
        lines += [f"  {line}" for line in _table_lines(narrator)]
    elif tiles := narrator.tiles():
        lines.append(f"  The tiles lie open as the box lists them: {tiles}.")
    for sentence in narrator.tell(replay._frames()):
        lines.append(("\n" if sentence.is_heading else "  ") + sentence.text)
    return "\n".join([*lines, "", *closing_lines(replay)])


def _table_lines(narrator: Narrator) -> list[str]:
    pieces = narrator.pieces
    face_down = [shown(name) for name in pieces.board.locations if name in pieces.face_down]
    return [
        *map(narrator.standing, pieces.lives),
        *(f"Monster at {shown(at)}: {things(left)}." for at, left in pieces.monsters.items()),
        f"Face down: {', '.join(face_down) or 'none'}.",
        f"Tiles open: {narrator.tiles() or 'none'}.",
    ]


def position_text(pieces: Pieces, waiting: GameState | None) -> str:
    """`waiting` is the position itself, unless the pieces show a moment before it."""
    lines = [*_table_lines(Narrator(pieces)), f"Pile: {counted(pieces.pile, 'card')}."]
    if waiting:
        if pieces.turn and (so_far := [str(move) for move in waiting.moves if move != PASS]):
            lines.append(f"This turn so far: {shown('; '.join(so_far))}.")
        lines.append(_what_is_next(waiting))
    heading = f"Turn {pieces.turn:,} ({pieces.active.title()})" if pieces.turn else "Set-up"
    return "\n  ".join([f"{heading}:", *lines])


def _what_is_next(position: GameState) -> str:
    if position.outcome:
        return f"The game is over: {_RESULTS[position.outcome]}."
    if position.is_question:
        return f"To decide: {_QUESTIONS[position.game.phase]}."
    return (
        f"Next: {position.kit.heroes[position.game.active].title()} {_LUCK[position.game.phase]}."
    )


def plan_text(
    team: str, pieces: Pieces, coming: Sequence[Frame], position: GameState, moves: Sequence[Move]
) -> str:
    """`coming` leads from `pieces` to `position`, and on through the moves."""
    told = (frame for frame in coming if frame.event["turn"] <= pieces.turn)
    sentences = [sentence.text for sentence in Narrator(pieces).tell(told)]
    declined: dict[str | None, None] = {}
    for move in moves:
        declined[_DECLINED.get((position.game.phase, move))] = None
        position = position.played(move)
    if position.game.turns == pieces.turn and position.chances():
        hero = pieces.active.title()
        luck = _LUCK[position.game.phase]
        sentences.append(f"{hero} {luck}." if hero else "The opening cards are dealt.")
    if not moves:
        return f"There is no choice here. {' '.join(sentences) or 'The game is over.'}"
    if unused := ", ".join(filter(None, declined)):
        sentences.append(f"Options left unused: {unused}.")
    return f"Asked with a fresh memory, {shown(team)} would play so: {' '.join(sentences)}"
