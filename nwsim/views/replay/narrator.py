"""Events as sentences that can be checked against the rulebook."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nwsim.box.components import POWERS
from nwsim.engine.state import MAX_TURNS
from nwsim.games.events import Event
from nwsim.games.film import Frame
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
    """Its `pieces` are those of the sentence last given."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.spaces = pieces, space_texts(pieces.board)
        self._must_move = False
        self._by_dice = True
        self._before = self._latest = ""  # the types of the last two events

    def opening(self) -> Sentence:
        pieces = self.pieces
        pile = f"The pile has {counted(pieces.pile, 'card')}."
        if not pieces.is_set_up:
            return Sentence(f"Start: the game is taken up at a position. {pile}", is_heading=True)
        lives = counted(pieces.box["rules.lives"], "life", "lives")
        return Sentence(
            f"Set-up: {listing(hero.title() for hero in pieces.lives)} begin on "
            f"{shown(pieces.board.start)} with {lives} each. {pile}",
            is_heading=True,
        )

    def tiles(self) -> str:
        tiles = self.pieces.tiles.items()
        return "; ".join(f"{shown(name)} {sides_text(sides)}" for name, sides in tiles)

    def standing(self, hero: str) -> str:
        pieces = self.pieces
        return (
            f"{hero.title()}, {lives_text(pieces.lives[hero])}, "
            f"on {self.spaces[pieces.spaces[hero]]}, holding {things(pieces.hands[hero])}."
        )

    def tell(self, frames: Iterable[Frame]) -> Iterator[Sentence]:
        for kind, run in groupby(frames, lambda frame: frame.event["type"]):
            if self._must_move and kind in ("turn", "throw", "turn_up"):
                self._must_move = False
                yield Sentence(f"{self.pieces.active.title()} is shut in, and stays put.")
            if kind == "step":
                yield self._walk(list(run))
            elif kind == "remove":
                yield self._removal(list(run))
            else:
                for frame in run:
                    self._follow(frame)
                    yield Sentence(self._text(frame.event), is_heading=kind == "turn")

    def _follow(self, frame: Frame) -> None:
        event, self.pieces = frame
        self._before, self._latest = self._latest, event["type"]
        if event["type"] == "roll":
            self._must_move = event["pips"] > 0
        jumped = event["type"] == "play" and event["card"] == "vega"
        active = self.pieces.active
        if (jumped and event["hero"] == active) or not self.pieces.lives.get(active):
            self._must_move = False

    def _walk(self, steps: Sequence[Frame]) -> Sentence:
        hero = self.pieces.active
        walk = [self.pieces.spaces[hero], *(step.pieces.spaces[hero] for step in steps)]
        self.pieces, self._must_move = steps[-1].pieces, False
        named = (s for s in walk[1:] if s < len(self.pieces.board.places) and s != walk[-1])
        passed = [self.spaces[space] for space in dict.fromkeys(named)]
        by = f" by way of {listing(passed)}" if passed else ""
        turns = any(before == after for before, after in zip(walk, walk[2:], strict=False))
        unused = self.pieces.game.steps_left
        left = f" ({counted(unused, 'step')} left)" if unused > 0 else ""
        return Sentence(
            f"{hero.title()} walks {counted(len(steps), 'step')}{by} to {self.spaces[walk[-1]]}"
            f"{', turning round on the way' if turns else ''}{left}.",
            walk=walk,
        )

    def _removal(self, removals: Sequence[Frame]) -> Sentence:
        self.pieces = removals[-1].pieces
        taken = things([each.event["power"] for each in removals])
        left = things(self.pieces.monsters[removals[0].event["location"]], "no tokens")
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
                dead = "" if self.pieces.lives[event["hero"]] else ", and being dead stays put"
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
                return f"{event['holder'].title()} plays a {self._use(event, event['holder'])}."
            case "refuse":
                return f"The team decides against a {self._use(event)}."
            case "discard":
                return f"{hero} is over the hand limit, and discards a {event['card']} card."
            case "end":
                if event["outcome"] == "out_of_cards" and self._before == "roll":
                    return "The heroes lose: that roll means drawing a card, and the pile is empty."
                return ENDINGS[event["outcome"]]
        raise NotImplementedError(f"the event {event['type']!r} has no wording")

    def _draw(self, event: Event) -> str:
        hero, card = event["hero"], event["card"]
        remark = ""
        if event.get("dud"):
            remark = ", which is a dud and leaves the game"
        elif card == "skull" and not self.pieces.lives[hero]:
            remark = ", which cannot hurt the dead"
        return (
            f"{hero.title()} draws a {card}{'' if card == 'skull' else ' card'}"
            f"{remark} ({self.pieces.pile} left in the pile)."
        )

    def _throw(self, event: Event) -> str:
        self._by_dice = True
        tokens = self.pieces.monsters[event["location"]]
        miss = "" if set(tokens) & set(event["faces"]) else ": no die matches"
        return (
            f"{event['hero'].title()} fights the monster at {shown(event['location'])} "
            f"({things(tokens)}), and throws {things(event['faces'])}{miss}."
        )

    def _tile(self, event: Event) -> str:
        return f"the tile on {shown(event['crossroad'])} open to the {sides_text(event['open'])}"

    def _use(self, event: Event, holder: str = "") -> str:
        card, hero = event["card"], event.get("hero", "")
        if card == "crossroad":
            return f"crossroad card to lay {self._tile(event)}"
        if card == "bandage":
            whom = ", and" if hero == holder else f" on {hero.title()}, who"
            return f"bandage{whom} now has {lives_text(self.pieces.lives[hero])}"
        if card == "vega":
            when = "" if hero == self.pieces.active else ", out of turn"
            what = "jump" if hero == holder else f"take {hero.title()}"
            return f"vega card to {what} to {shown(event['location'])}{when}"
        if card in (*POWERS, "nightwatch"):
            return f"{card} card on the monster at {shown(event['location'])}"
        raise NotImplementedError(f"playing a {card} card has no wording")
