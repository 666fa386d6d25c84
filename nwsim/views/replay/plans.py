"""A plan as one player would say it to another: "Wilko plays a bandage on Keelin, then fight"."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nwsim.engine import state
from nwsim.engine.moves import Move, way_leads_to
from nwsim.engine.positions import GameState
from nwsim.games.events import Event
from nwsim.games.film import Frame, frames
from nwsim.games.pieces import Pieces
from nwsim.views.board.naming import shown, sides_text, space_texts

_THEN = {state.ROLLING: "roll", state.THROWING: "fight", state.TURNING_UP: "turn up the card"}
_NOTHING = {
    state.LAY_TILE: "leave the tiles as they lie",
    state.TURN_TILE: "leave the tiles as they lie",
}


class Worded(NamedTuple):
    text: str
    way: list[int]  # the spaces that a pawn walks over, or the one that it jumps to


def worded(position: GameState, moves: Sequence[Move], roughly: bool = False) -> Worded:
    """The moves lead to the next luck, or end the turn. `roughly` leaves out the very space."""
    end, turn = position, position.game.turns
    for move in moves:
        end = end.played(move)
    told = [f for f in frames(position.kit, position.game, moves) if f.event["turn"] == turn]
    way = [int(position.game.position[position.game.active])]
    phrases = list(_phrases(told, way, roughly))
    jumps = [f for f in told if f.event["type"] == "play" and f.event["card"] == "vega"]
    has_moved = len(way) > 1 or any(f.event["hero"] == f.pieces.active for f in jumps)
    if end.game.turns == turn and end.game.phase in _THEN and not has_moved:
        stops = position.game.phase == state.NEXT_STEP
        phrases.append("stop here and fight" if stops else _THEN[end.game.phase])
    text = ", then ".join(phrases) or _NOTHING.get(position.game.phase, "play no card")
    return Worded(
        text, way if len(way) > 1 else [f.pieces.spaces[f.event["hero"]] for f in jumps[-1:]]
    )


def _phrases(told: Sequence[Frame], way: list[int], roughly: bool) -> Iterator[str]:
    """Adds the steps to `way`."""
    for kind, run in groupby(told, lambda frame: frame.event["type"]):
        if kind == "step":
            way += [(last := frame).pieces.spaces[frame.pieces.active] for frame in run]
            yield _walk(last, way, roughly)
        else:
            yield from filter(None, map(_phrase, run))


def _walk(last: Frame, way: Sequence[int], roughly: bool) -> str:
    board, (behind, space) = last.pieces.board, way[-2:]
    if space < len(board.places) or not roughly:
        return f"walk to {space_texts(board)[space]}"
    ahead = way_leads_to(board, behind, board.neighbours[behind].index(space))
    return f"walk toward {space_texts(board)[ahead]}"


def _phrase(frame: Frame) -> str:
    event = frame.event
    match event["type"]:
        case "wait":
            return "wait"
        case "discard":
            return f"discard the {event['card']}"
        case "lay":
            return f"lay {_tile(event)}"
        case "play":
            return _play(event, frame.pieces)
    return ""


def _tile(event: Event) -> str:
    return f"the tile on {shown(event['crossroad'])} open to the {sides_text(event['open'])}"


def _play(event: Event, pieces: Pieces) -> str:
    holder, hero, card = event["holder"].title(), event.get("hero", ""), event["card"]
    if card == "vega":
        if hero == event["holder"] != pieces.active:
            return f"let {holder} jump to {shown(event['location'])} with a vega"
        who = "jump" if hero == pieces.active else f"send {hero.title()}"
        return f"{who} to {shown(event['location'])} with {holder}'s vega"
    if card == "crossroad":
        return f"lay {_tile(event)} with {holder}'s crossroad card"
    if card == "bandage":
        return f"{holder} plays a bandage" + (
            "" if hero == event["holder"] else f" on {hero.title()}"
        )
    where = "" if pieces.game.moment == state.AFTER_THROW else f" at {shown(event['location'])}"
    return f"{holder} plays the {card}{where}"
