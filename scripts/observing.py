"""Watching `expert` play, to see what it tends to do."""

from collections import Counter, defaultdict

from nwsim.box.components import POWERS
from nwsim.games.events import Event
from nwsim.games.film import Pieces
from nwsim.games.replay import PlayedGame
from nwsim.play.setups import Setup

LATE = 10  # cards in the pile


class Tendencies:
    """Counts of what a team does, each under a name such as ("bandage", "needed")."""

    def __init__(self, setup: Setup, seed: int, games: int) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()
        self.left_by_pile: dict[int, list[int]] = defaultdict(list)  # locations, in games won
        for game in range(games):
            played = PlayedGame._played(setup, seed, game)
            pieces, self._missed = Pieces(played._kit, played._first_game()), False
            for event, after in played._frames():
                self._note(event, pieces)
                pieces = after
                if played.outcome == "win" and event["type"] == "draw":
                    left = len(pieces.face_down) + len(pieces.monsters)
                    self.left_by_pile[pieces.pile].append(left)

    def share(self, what: str, *kinds: str) -> float:
        everything = sum(count for (name, _), count in self.counts.items() if name == what)
        return sum(self.counts[what, kind] for kind in kinds) / everything

    def _note(self, event: Event, pieces: Pieces) -> None:
        kind, card = event["type"], event.get("card")
        if kind == "throw":
            tokens = pieces.monsters[event["location"]]
            self._missed = not set(tokens) & set(event["faces"])
            if len(tokens) == 1:
                is_covered = any(tokens[0] in hand for hand in pieces.hands.values())
                when = "late" if pieces.pile <= LATE else "early"
                self.counts[
                    f"{when} throw at a last token", "covered" if is_covered else "other"
                ] += 1
        elif kind == "discard":
            self.counts["discard", "power" if card in POWERS else card] += 1
        elif kind == "play" and card == "bandage":
            is_spare = len(pieces.hands[event["holder"]]) > pieces.box["rules.hand_limit"]
            is_needed = pieces.lives[event["hero"]] == 0 or sum(pieces.lives.values()) == 1
            if is_spare:
                self.counts[card, "spare"] += 1
            else:
                self.counts[card, "needed" if is_needed else "other"] += 1
        elif kind == "play" and card in POWERS:
            self.counts["power card", "after a miss" if self._missed else "other"] += 1
            self._missed = False
        elif kind == "play" and card == "nightwatch":
            self.counts[card, f"on {len(pieces.monsters[event['location']])}"] += 1
            self.counts["nightwatch moment", "late" if pieces.pile <= LATE else "early"] += 1
