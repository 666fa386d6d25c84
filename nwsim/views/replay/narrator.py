"""Events as sentences that can be checked against the rulebook."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nwsim.box.components import POWERS
from nwsim.box.spelling import word
from nwsim.engine.state import MAX_TURNS
from nwsim.games.events import Event
from nwsim.games.film import Frame, Pieces
from nwsim.language import counted, listing, msg, tr
from nwsim.views.board.naming import lives_text, place_text, shown, sides_text, space_texts, things
from nwsim.views.wording import percent

ENDINGS = {
    "win": msg("The heroes win: no monster and no face-down card is left."),
    "all_dead": msg("The heroes lose: all of them are dead."),
    "out_of_cards": msg("The heroes lose: the pile has run out."),
    "stalled": msg("The game is called off as stalled, after {turns:,} turns."),
}


class Sentence(NamedTuple):
    text: str
    is_heading: bool = False
    walk: Sequence[int] = ()  # the spaces of a walk, with the one that it left
    event: Event | None = None  # if it tells just one


class Narrator:
    """Its `pieces` are those of the sentence last given."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces, self.spaces = pieces, space_texts(pieces.board)
        self._must_move = False
        self._by_dice = True
        self._before = self._latest = ""  # the types of the last two events

    def opening(self) -> Sentence:
        pieces = self.pieces
        pile = tr("The pile has {cards}.", cards=counted(pieces.pile, "card", "cards"))
        if not pieces.is_set_up:
            return Sentence(
                tr("Start: the game is taken up at a position. {pile}", pile=pile), is_heading=True
            )
        lives = counted(pieces.box["rules.lives"], "life", "lives")
        heroes, start = (
            listing(hero.title() for hero in pieces.lives),
            place_text(pieces.board.start),
        )
        extras = (
            tr("{hero} gets {extra} more.", hero=hero.title(), extra=extra)
            for hero in pieces.lives
            if (extra := pieces.box[f"heroes.{hero}.extra_lives"])
        )
        opening = tr(
            "Set-up: {heroes} begin on {start} with {lives} each.",
            heroes=heroes,
            start=start,
            lives=lives,
        )
        return Sentence(" ".join([opening, *extras, pile]), is_heading=True)

    def tiles(self) -> str:
        tiles = self.pieces.tiles.items()
        return "; ".join(f"{shown(name)} {sides_text(sides)}" for name, sides in tiles)

    def standing(self, hero: str) -> str:
        pieces = self.pieces
        return tr(
            "{hero}, {lives}, on {spaces}, holding {hands}.",
            hero=hero.title(),
            lives=lives_text(pieces.lives[hero]),
            spaces=self.spaces[pieces.spaces[hero]],
            hands=things(pieces.hands[hero]),
        )

    def tell(self, frames: Iterable[Frame]) -> Iterator[Sentence]:
        for kind, run in groupby(frames, lambda frame: frame.event["type"]):
            if self._must_move and kind in ("turn", "open_fight", "throw", "turn_up"):
                self._must_move = False
                yield Sentence(
                    tr("{active} is shut in, and stays put.", active=self.pieces.active.title())
                )
            if kind == "step":
                yield self._walk(list(run))
            elif kind == "remove":
                yield self._removal(list(run))
            else:
                for frame in run:
                    self._follow(frame)
                    yield Sentence(self._text(frame.event), kind == "turn", event=frame.event)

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
        by = tr(" by way of {passed}", passed=listing(passed)) if passed else ""
        turns = any(before == after for before, after in zip(walk, walk[2:], strict=False))
        unused = self.pieces.game.steps_left
        left = tr(" ({steps} left)", steps=counted(unused, "step", "steps")) if unused > 0 else ""
        back, place = tr(", turning round on the way") if turns else "", self.spaces[walk[-1]]
        return Sentence(
            tr(
                "{hero} walks {steps}{by} to {place}{back}{left}.",
                hero=hero.title(),
                steps=counted(len(steps), "step", "steps"),
                by=by,
                place=place,
                back=back,
                left=left,
            ),
            walk=walk,
        )

    def _removal(self, removals: Sequence[Frame]) -> Sentence:
        self.pieces = removals[-1].pieces
        taken = things([each.event["power"] for each in removals])
        left = things(self.pieces.monsters[removals[0].event["location"]], msg("no tokens"))
        if self._by_dice:
            return Sentence(
                tr("The dice take {taken}; the monster has {left} left.", taken=taken, left=left)
            )
        return Sentence(
            tr("The card takes {taken}; the monster has {left} left.", taken=taken, left=left)
        )

    def _text(self, event: Event) -> str:
        hero, location = event.get("hero", "").title(), place_text(event.get("location", ""))
        match event["type"]:
            case "turn":
                heading = tr(
                    "Turn {turn:,}: {standing}",
                    turn=event["turn"],
                    standing=self.standing(event["hero"]),
                )
                chance = event.get("win_chance")
                return (
                    heading
                    if chance is None
                    else tr(
                        "{heading} Chance to win: {chance}.",
                        heading=heading,
                        chance=percent(chance),
                    )
                )
            case "roll":
                dead = "" if self.pieces.lives[event["hero"]] else tr(", and being dead stays put")
                pips = event["pips"] or tr("a blank")
                return tr("{hero} rolls {pips}{dead}.", hero=hero, pips=pips, dead=dead)
            case "draw":
                return self._draw(event)
            case "revive":
                return tr(
                    "{hero} has been dead for long enough, and comes back with one life.", hero=hero
                )
            case "wait":
                return tr("{hero} passes.", hero=hero)
            case "turn_up":
                tokens = things(event["tokens"], msg("no tokens"))
                monster = tr("a monster with {tokens}", tokens=tokens)
                found = monster if event["monster"] else tr("a blank, which goes away")
                return tr(
                    "{hero} turns up the card at {location}: {found}.",
                    hero=hero,
                    location=location,
                    found=found,
                )
            case "open_fight":
                return tr("{hero} opens the fight with a card, before the throw.", hero=hero)
            case "throw":
                return self._throw(event)
            case "defeat":
                return tr("The monster at {location} is defeated.", location=location)
            case "lose_life":
                cause = (
                    tr("for taking no token") if event["cause"] == "fight" else tr("to the skull")
                )
                fate = (
                    tr("has {lives} left", lives=event["lives"])
                    if event["lives"]
                    else tr("is dead")
                )
                return tr(
                    "{hero} loses a life {cause}, and {fate}.", hero=hero, cause=cause, fate=fate
                )
            case "lay":
                return tr("The team lays {tile}.", tile=self._tile(event))
            case "play":
                self._by_dice = False
                return tr(
                    "{holder} plays a {use}.",
                    holder=event["holder"].title(),
                    use=self._use(event, event["holder"]),
                )
            case "refuse":
                return tr("The team decides against a {use}.", use=self._use(event))
            case "discard":
                return tr(
                    "{hero} is over the hand limit, and discards a {card} card.",
                    hero=hero,
                    card=word(event["card"]),
                )
            case "end":
                if event["outcome"] == "out_of_cards" and self._before == "roll":
                    return tr(
                        "The heroes lose: that roll means drawing a card, and the pile is empty."
                    )
                return tr(ENDINGS[event["outcome"]], turns=MAX_TURNS)
        raise NotImplementedError(f"the event {event['type']!r} has no wording")

    def _draw(self, event: Event) -> str:
        hero, card = event["hero"], event["card"]
        name, remark = word(card) if card == "skull" else tr("{kind} card", kind=word(card)), ""
        if event.get("dud"):
            remark = tr(", which is a dud and leaves the game")
        elif card == "skull" and not self.pieces.lives[hero]:
            remark = tr(", which cannot hurt the dead")
        return tr(
            "{hero} draws a {name}{remark} ({pile} left in the pile).",
            hero=hero.title(),
            name=name,
            remark=remark,
            pile=self.pieces.pile,
        )

    def _throw(self, event: Event) -> str:
        self._by_dice = True
        tokens = self.pieces.monsters[event["location"]]
        miss = "" if set(tokens) & set(event["faces"]) else tr(": no die matches")
        return tr(
            "{hero} fights the monster at {location} ({tokens}), and throws {faces}{miss}.",
            hero=event["hero"].title(),
            location=place_text(event["location"]),
            tokens=things(tokens),
            faces=things(event["faces"]),
            miss=miss,
        )

    def _tile(self, event: Event) -> str:
        return tr(
            "the tile on {crossroad} open to the {sides}",
            crossroad=shown(event["crossroad"]),
            sides=sides_text(event["open"]),
        )

    def _use(self, event: Event, holder: str = "") -> str:
        card, hero = event["card"], event.get("hero", "")
        if card == "crossroad":
            return tr("crossroad card to lay {tile}", tile=self._tile(event))
        if card == "bandage":
            lives = lives_text(self.pieces.lives[hero])
            if hero == holder:
                return tr("bandage, and now has {lives}", lives=lives)
            return tr("bandage on {hero}, who now has {lives}", hero=hero.title(), lives=lives)
        if card == "vega":
            when = "" if hero == self.pieces.active else tr(", out of turn")
            place = place_text(event["location"])
            if hero == holder:
                return tr("vega card to jump to {place}{when}", place=place, when=when)
            return tr(
                "vega card to take {hero} to {place}{when}",
                hero=hero.title(),
                place=place,
                when=when,
            )
        if card in (*POWERS, "nightwatch"):
            return tr(
                "{card} card on the monster at {location}",
                card=word(card),
                location=place_text(event["location"]),
            )
        raise NotImplementedError(f"playing a {card} card has no wording")
