"""A game's log as events with names in them: what `nwsim replay --json` prints."""

from collections.abc import Sequence
from typing import Any, assert_never

from nwsim.box.board import Board, board_of
from nwsim.box.components import FACES, POWERS
from nwsim.box.contents import Box
from nwsim.engine import actions, events
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.fights import power_on
from nwsim.engine.state import FIRST_KIND, OUTCOMES
from nwsim.jit import Ints

Event = dict[str, Any]


def space_names(board: Board) -> list[str | list[int]]:
    """A place's name; or for a plain space [its road from 0, its place on that road from 1]."""
    plain = ([road, n + 1] for road, (*_, length) in enumerate(board.roads) for n in range(length))
    return [*board.places, *plain]


def named_events(log: Ints, box: Box, heroes: Sequence[str], turn: int = 0) -> list[Event]:
    """Each has its `type`, its `turn` (0 at set-up), and `moves`: how many moves led up to it.

    `turn` is the one before the log's first.
    """
    namer = _Namer(box, heroes)
    named: list[Event] = []
    moves = 0
    for event, hero, first, second in log.tolist():
        turn += event == events.TURN_BEGAN
        if event == events.MOVED:
            moves += 1
        elif event == events.TOKEN_SHOWN:
            named[-1]["tokens"].append(POWERS[second])
            named[-1]["moves"] = moves
        else:
            kind, fields = namer.name(event, hero, first, second)
            named.append({"type": kind, "turn": turn, **fields, "moves": moves})
    return named


class _Namer:
    def __init__(self, box: Box, heroes: Sequence[str]) -> None:
        self._box, self._heroes = box, heroes
        self._board = board_of(box.values)
        self._spaces = space_names(self._board)

    def name(self, event: int, active: int, first: int, second: int) -> tuple[str, Event]:
        hero, places = self._heroes[active], self._board.places
        match event:
            case events.TURN_BEGAN:
                return "turn", {"hero": hero}
            case events.ROLLED:
                return "roll", {"hero": hero, "pips": first}
            case events.DREW:
                return "draw", {"hero": hero, "card": self._box.cards[first]} | (
                    {"dud": True} if second else {}
                )
            case events.REVIVED:
                return "revive", {"hero": hero}
            case events.WAITED:
                return "wait", {"hero": hero}
            case events.STEPPED:
                return "step", {"hero": hero, "space": self._spaces[first]}
            case events.TURNED_UP:
                found = {"location": places[first], "monster": bool(second), "tokens": []}
                if second >= FIRST_KIND:
                    found["kind"] = self._box.monster_kinds[second - FIRST_KIND]
                return "turn_up", {"hero": hero, **found}
            case events.FIRED:
                return "ability", {"hero": hero, "ability": self._box.abilities[first].name}
            case events.WOUNDED:
                return "lose_life", {
                    "hero": self._heroes[first],
                    "lives": second,
                    "cause": "ability",
                }
            case events.HEALED:
                return "gain_life", {"hero": self._heroes[first], "lives": second}
            case events.BURNED:
                return "burn", {"card": self._box.cards[first]}
            case events.THREW | events.RETHREW:
                dice = range(len(self._box[f"heroes.{hero}.dice"]))
                faces = [FACES[power_on(second, die)] for die in dice]
                kind = "throw" if event == events.THREW else "rethrow"
                return kind, {"hero": hero, "location": places[first], "faces": faces}
            case events.OPENED:
                return "open_fight", {"hero": hero, "location": places[first]}
            case events.REMOVED:
                return "remove", {"location": places[first], "power": POWERS[second]}
            case events.DEFEATED:
                return "defeat", {"location": places[first]}
            case events.LOST_LIFE:
                cause = "fight" if second else "skull"
                return "lose_life", {"hero": hero, "lives": first, "cause": cause}
            case events.LAID:
                return "lay", self._tile(first, second)
            case events.PLAYED:
                return "play", {"holder": self._heroes[first], **self._use(second, hero)}
            case events.REFUSED:
                return "refuse", self._use(first, hero)
            case events.DISCARDED:
                return "discard", {"hero": hero, "card": self._box.cards[first]}
            case events.ENDED:
                return "end", {"outcome": OUTCOMES[first]}
        raise NotImplementedError(f"event {event} has no name")

    def _tile(self, crossroad: int, turn: int) -> Event:
        sides = self._board.tile_turns[crossroad][turn]
        return {"crossroad": self._board.crossroads[crossroad], "open": list(sides)}

    def _use(self, action: int, active: str) -> Event:
        play = actions.PLAYS[actions.kind_of(action)]
        subject, target = actions.subject_of(action), actions.target_of(action)
        use: Event = {"card": self._box.cards[card_for(action)]}
        match play.subject:
            case None:
                use["hero"] = active
            case "hero":
                use["hero"] = self._heroes[subject]
            case "crossroad":
                use |= self._tile(subject, target)
            case "card":
                pass
            case unknown:
                assert_never(unknown)
        if play.target == "location":
            use["location"] = self._board.places[target]
        elif play.target == "hero" and self._box.is_aimed(use["card"]):
            use["hero"] = self._heroes[target]
        return use
