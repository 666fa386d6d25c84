"""Events as sentences that can be checked against the rulebook."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nwsim.box.components import POWERS
from nwsim.engine.state import MAX_TURNS
from nwsim.games.events import Event
from nwsim.games.pieces import Pieces
from nwsim.views.board.naming import lives_text, shown, sides_text, space_texts, things
from nwsim.views.wording import counted, listing, percent

ENDINGS = {
    "win": "The heroes win: no monster and no face-down card is left.",
    "all_dead": "The heroes lose: all of them are dead.",
    "out_of_cards": "The heroes lose: the pile has run out.",
    "stalled": f"The game is called off as stalled, after {MAX_TURNS:,} turns.",
}


class Sentence(NamedTuple):
    text: str
    is_heading: bool = False
    walk: Sequence[int] = ()  # the spaces of a walk, with the one that it left


class Narrator:
    """Moves the pieces along as it tells, so they match the sentence last given."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces, self.spaces = pieces, space_texts(pieces.board)
        self._steps_left = 0
        self._must_move = False
        self._by_dice = True

    def opening(self) -> Sentence:
        pieces = self._pieces
        lives = counted(pieces.box["rules.lives"], "life", "lives")
        return Sentence(
            f"Set-up: {listing(hero.title() for hero in pieces.lives)} begin on "
            f"{shown(pieces.board.start)} with {lives} each. "
            f"The pile has {counted(pieces.pile, 'card')}.",
            is_heading=True,
        )

    def tiles(self) -> str:
        tiles = self._pieces.tiles.items()
        return "; ".join(f"{shown(name)} {sides_text(sides)}" for name, sides in tiles)

    def standing(self, hero: str) -> str:
        pieces = self._pieces
        return (
            f"{hero.title()}, {lives_text(pieces.lives[hero])}, "
            f"on {self.spaces[pieces.spaces[hero]]}, holding {things(pieces.hands[hero])}."
        )

    def tell(self, events: Sequence[Event]) -> Iterator[Sentence]:
        for kind, run in groupby(events, lambda event: event["type"]):
            if self._must_move and kind in ("turn", "throw", "turn_up"):
                self._must_move = False
                yield Sentence(f"{self._pieces.active.title()} is shut in, and stays put.")
            if kind == "step":
                yield self._walk(list(run))
            elif kind == "remove":
                yield self._removal(list(run))
            else:
                for event in run:
                    self._follow(event)
                    yield Sentence(self._text(event), is_heading=kind == "turn")

    def _follow(self, event: Event) -> None:
        pieces = self._pieces
        pieces.apply(event)
        if event["type"] == "roll":
            self._steps_left, self._must_move = event["pips"], event["pips"] > 0
        jumped = event["type"] == "play" and event["card"] == "vega"
        if (jumped and event["hero"] == pieces.active) or not pieces.lives.get(pieces.active):
            self._must_move = False

    def _walk(self, steps: Sequence[Event]) -> Sentence:
        pieces, hero = self._pieces, steps[0]["hero"]
        walk = [pieces.spaces[hero], *(pieces.space_of(step["space"]) for step in steps)]
        pieces.apply(steps[-1])
        self._steps_left, self._must_move = self._steps_left - len(steps), False
        passed = [self.spaces[space] for space in walk[1:-1] if space < len(pieces.board.places)]
        by = f", by way of {listing(passed)}" if passed else ""
        turns = any(before == after for before, after in zip(walk, walk[2:], strict=False))
        left = f" ({counted(self._steps_left, 'step')} left)" if self._steps_left > 0 else ""
        return Sentence(
            f"{hero.title()} walks {counted(len(steps), 'step')} to {self.spaces[walk[-1]]}{by}"
            f"{', turning round on the way' if turns else ''}{left}.",
            walk=walk,
        )

    def _removal(self, removals: Sequence[Event]) -> Sentence:
        for event in removals:
            self._pieces.apply(event)
        taken = things([event["power"] for event in removals])
        left = things(self._pieces.monsters[removals[0]["location"]], "no tokens")
        means = "The dice take" if self._by_dice else "The card takes"
        return Sentence(f"{means} {taken}; the monster has {left} left.")

    def _text(self, event: Event) -> str:
        hero, location = event.get("hero", "").title(), shown(event.get("location", ""))
        match event["type"]:
            case "turn":
                heading = f"Turn {event['turn']:,}: {self.standing(event['hero'])}"
                chance = event.get("win_chance")
                return heading if chance is None else f"{heading} Chance to win: {percent(chance)}."
            case "roll":
                dead = "" if self._pieces.lives[event["hero"]] else ", and being dead stays put"
                return f"{hero} rolls {event['pips'] or 'a blank'}{dead}."
            case "draw":
                return self._draw(event)
            case "wait":
                return f"{hero} passes."
            case "turn_up":
                monster = f"a monster with {things(event['tokens'], 'no tokens')}"
                found = monster if event["monster"] else "a blank, which goes away"
                return f"{hero} turns up the card at {location}: {found}."
            case "throw":
                return self._throw(event)
            case "defeat":
                return f"The monster at {location} is defeated."
            case "lose_life":
                cause = "for taking no token" if event["cause"] == "fight" else "to the skull"
                fate = f"has {event['lives']} left" if event["lives"] else "is dead"
                return f"{hero} loses a life {cause}, and {fate}."
            case "lay":
                return f"The team lays {self._tile(event)}."
            case "play":
                self._by_dice = False
                return f"{event['holder'].title()} plays a {self._use(event)}."
            case "refuse":
                return f"The team decides against a {self._use(event)}."
            case "discard":
                return f"{hero} is over the hand limit, and discards a {event['card']} card."
            case "end":
                return ENDINGS[event["outcome"]]
        raise NotImplementedError(f"the event {event['type']!r} has no wording")

    def _draw(self, event: Event) -> str:
        hero, card = event["hero"], event["card"]
        harmless = card == "skull" and not self._pieces.lives[hero]
        return (
            f"{hero.title()} draws a {card}{'' if card == 'skull' else ' card'}"
            f"{', which cannot hurt the dead' if harmless else ''} "
            f"({self._pieces.pile} left in the pile)."
        )

    def _throw(self, event: Event) -> str:
        self._by_dice = True
        tokens = self._pieces.monsters[event["location"]]
        miss = "" if set(tokens) & set(event["faces"]) else ": no die matches"
        return (
            f"{event['hero'].title()} fights the monster at {shown(event['location'])} "
            f"({things(tokens)}), and throws {things(event['faces'])}{miss}."
        )

    def _tile(self, event: Event) -> str:
        return f"the tile on {shown(event['crossroad'])} open to the {sides_text(event['open'])}"

    def _use(self, event: Event) -> str:
        card, hero = event["card"], event.get("hero", "")
        if card == "crossroad":
            return f"crossroad card to lay {self._tile(event)}"
        if card == "bandage":
            return f"bandage on {hero.title()}, who now has {lives_text(self._pieces.lives[hero])}"
        if card == "vega":
            when = "" if hero == self._pieces.active else ", out of turn"
            return f"vega card to take {hero.title()} to {shown(event['location'])}{when}"
        if card in (*POWERS, "nightwatch"):
            return f"{card} card on the monster at {shown(event['location'])}"
        raise NotImplementedError(f"playing a {card} card has no wording")
