"""What lies on the table, followed event by event.

The engine stops only for a question or for luck, so it cannot show a pawn halfway down a road.
"""

from collections.abc import Sequence

from nwsim.box.board import board_of
from nwsim.box.components import CARDS, HELD_CARDS, POWERS
from nwsim.box.contents import Box, supply_for
from nwsim.games.events import Event


class Pieces:
    """Starts as the table is set, before the first card is dealt. Everything goes by name."""

    def __init__(self, box: Box, heroes: Sequence[str]) -> None:
        self.box, self.board = box, board_of(box.values)
        self.turn = 0
        self.active = ""  # nobody, at set-up
        self.spaces = dict.fromkeys(heroes, self.board.places.index(self.board.start))
        self.lives: dict[str, int] = dict.fromkeys(heroes, box["rules.lives"])
        self.hands: dict[str, list[str]] = {hero: [] for hero in heroes}
        self.pile = sum(supply_for(box, heroes).cards)
        self.face_down = set(self.board.locations)
        self.monsters: dict[str, list[str]] = {}  # the tokens left, by location
        self.tiles = dict(self.board.tiles)

    def space_of(self, name: str | Sequence[int]) -> int:
        """The number of a space as an event names it."""
        if isinstance(name, str):
            return self.board.places.index(name)
        return self.board.road_spaces[name[0]][name[1]]

    def apply(self, event: Event) -> None:
        match event["type"]:
            case "turn":
                self.turn, self.active = event["turn"], event["hero"]
            case "draw":
                self._draw(event["hero"], event["card"])
            case "discard":
                self.hands[event["hero"]].remove(event["card"])
            case "step":
                self.spaces[event["hero"]] = self.space_of(event["space"])
            case "turn_up":
                self.face_down.remove(event["location"])
                if event["monster"]:
                    self.monsters[event["location"]] = sorted(event["tokens"], key=POWERS.index)
            case "remove":
                self.monsters[event["location"]].remove(event["power"])
            case "defeat":
                del self.monsters[event["location"]]
            case "lose_life":
                self.lives[event["hero"]] = event["lives"]
            case "lay":
                self.tiles[event["crossroad"]] = tuple(event["open"])
            case "play":
                self._play(event)
            case "roll" | "wait" | "throw" | "refuse" | "end":
                pass
            case kind:
                raise NotImplementedError(f"no pieces are moved for the event {kind!r}")

    def _draw(self, hero: str, card: str) -> None:
        self.pile -= 1
        if card in HELD_CARDS and (self.pile or self.box["readings.win_after_last_card"]):
            self.hands[hero] = sorted([*self.hands[hero], card], key=CARDS.index)

    def _play(self, event: Event) -> None:
        self.hands[event["holder"]].remove(event["card"])
        match event["card"]:
            case "bandage":
                self.lives[event["hero"]] += 1
            case "vega":
                self.spaces[event["hero"]] = self.space_of(event["location"])
            case "crossroad":
                self.tiles[event["crossroad"]] = tuple(event["open"])
            case card if card in (*POWERS, "nightwatch"):
                pass  # each token that it takes has an event of its own
            case card:
                raise NotImplementedError(f"no pieces are moved for a {card} card")
