"""A plan as one player would say it to another: "Wilko plays a bandage on Keelin, then fight"."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nwsim.box.components import CARDS
from nwsim.engine import state
from nwsim.engine.moves import Move, way_leads_to
from nwsim.engine.positions import GameState
from nwsim.games.events import Event
from nwsim.games.film import Frame, Pieces, frames
from nwsim.language import msg, tr
from nwsim.views.board.naming import place_text, shown, sides_text, space_texts, things
from nwsim.views.wording import card_text, hero_text

_THEN = {
    state.ROLLING: msg("roll"),
    state.THROWING: msg("fight"),
    state.TURNING_UP: msg("turn up the card"),
}
_NOTHING = {
    state.LAY_TILE: msg("leave the tiles as they lie"),
    state.TURN_TILE: msg("leave the tiles as they lie"),
}


class Worded(NamedTuple):
    text: str
    way: list[int]  # the spaces that a pawn walks over, or the one that it jumps to
    toward: str = ""  # the same as a direction, if it is a walk and no more


def worded(position: GameState, moves: Sequence[Move], roughly: bool = False) -> Worded:
    """The moves lead to the next luck, or end the turn. `roughly` leaves out the very space."""
    end, turn = position, position.game.turns
    for move in moves:
        end = end.played(move)
    told = [f for f in frames(position.kit, position.game, moves) if f.event["turn"] == turn]
    way = [int(position.game.position[position.game.active])]
    phrases = list(_phrases(told, way, roughly, position.game.phase == state.WHICH_TOKEN))
    jumps = [f for f in told if f.event["type"] == "play" and f.event["card"] == "vega"]
    has_moved = len(way) > 1 or any(f.event["hero"] == f.pieces.active for f in jumps)
    if end.game.turns == turn and end.game.phase in _THEN and not has_moved:
        then = msg("throw again") if end.game.depth else _THEN[end.game.phase]
        stops = position.game.phase == state.NEXT_STEP
        phrases.append(tr("stop here and fight") if stops else tr(then))
    text = tr(", then ").join(phrases) or tr(_NOTHING.get(position.game.phase, msg("play no card")))
    steps = [frame for frame in told if frame.event["type"] == "step"]
    toward = _toward(steps[-1], way) if steps and len(phrases) == 1 else ""
    return Worded(
        text,
        way if len(way) > 1 else [f.pieces.spaces[f.event["hero"]] for f in jumps[-1:]],
        toward,
    )


def _phrases(told: Sequence[Frame], way: list[int], roughly: bool, picks: bool) -> Iterator[str]:
    """Adds the steps to `way`. `picks` is whether the tokens that go are the team's choice."""
    for kind, run in groupby(told, lambda frame: frame.event["type"]):
        if kind == "step":
            way += [(last := frame).pieces.spaces[frame.pieces.active] for frame in run]
            yield _walk(last, way, roughly)
        elif kind == "remove" and picks:
            taken = [frame.event for frame in run]
            tokens, at = things([each["power"] for each in taken]), taken[0]["location"]
            yield tr("take {tokens} at {location}", tokens=tokens, location=place_text(at))
        else:
            for frame in run:
                picks = frame.event["card"] not in CARDS if kind == "play" else picks
                yield from filter(None, [_phrase(frame)])


def _walk(last: Frame, way: Sequence[int], roughly: bool) -> str:
    board = last.pieces.board
    if way[-1] < len(board.places) or not roughly:
        return tr("walk to {place}", place=space_texts(board)[way[-1]])
    return _toward(last, way)


def _toward(last: Frame, way: Sequence[int]) -> str:
    board, (behind, space) = last.pieces.board, way[-2:]
    if space >= len(board.places):
        space = way_leads_to(board, behind, board.neighbours[behind].index(space))
    return tr("walk toward {place}", place=space_texts(board)[space])


def _phrase(frame: Frame) -> str:
    event = frame.event
    match event["type"]:
        case "wait":
            return tr("wait")
        case "discard":
            return tr("discard the {card}", card=card_text(event["card"]))
        case "lay":
            return tr("lay {tile}", tile=_tile(event))
        case "play":
            return _play(event, frame.pieces)
    return ""


def _tile(event: Event) -> str:
    return tr(
        "the tile on {crossroad} open to the {sides}",
        crossroad=shown(event["crossroad"]),
        sides=sides_text(event["open"]),
    )


def _play(event: Event, pieces: Pieces) -> str:
    holder, hero, card = hero_text(event["holder"]), event.get("hero", ""), event["card"]
    if card == "vega":
        if hero == event["holder"] != pieces.active:
            return tr(
                "let {holder} jump to {location} with a vega",
                holder=holder,
                location=place_text(event["location"]),
            )
        place = place_text(event["location"])
        if hero == pieces.active:
            return tr("jump to {place} with {holder}'s vega", place=place, holder=holder)
        return tr(
            "send {hero} to {place} with {holder}'s vega",
            hero=hero_text(hero),
            place=place,
            holder=holder,
        )
    if card == "crossroad":
        return tr("lay {tile} with {holder}'s crossroad card", tile=_tile(event), holder=holder)
    if card == "bandage":
        if hero == event["holder"]:
            return tr("{holder} plays a bandage", holder=holder)
        return tr("{holder} plays a bandage on {hero}", holder=holder, hero=hero_text(hero))
    if hero:
        whom, name = hero_text(hero), card_text(card)
        return tr("{holder} plays the {card} on {hero}", holder=holder, card=name, hero=whom)
    if pieces.game.moment == state.AFTER_THROW or "location" not in event:
        return tr("{holder} plays the {card}", holder=holder, card=card_text(card))
    return tr(
        "{holder} plays the {card} at {location}",
        holder=holder,
        card=card_text(card),
        location=place_text(event["location"]),
    )
