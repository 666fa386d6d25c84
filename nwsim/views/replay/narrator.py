"""Events as sentences that can be checked against the rulebook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from nwsim.box.components import CARDS, POWERS
from nwsim.engine.state import MAX_TURNS
from nwsim.games.events import Event
from nwsim.games.film import Frame, Pieces
from nwsim.language import counted, listing, msg, tr
from nwsim.views.abilities import effects_text, monster_text
from nwsim.views.board.naming import lives_text, place_text, shown, sides_text, space_texts, things
from nwsim.views.wording import card_text, hero_text, own_text, percent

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
        self._abilities = {each.name: each for each in pieces.box.abilities}
        self._to_walk = 0
        self._dice: Counter[str] = Counter()  # how many tokens of each power they can still take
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
            listing(hero_text(hero) for hero in pieces.lives),
            place_text(pieces.board.start),
        )
        extras = (
            tr("{hero} gets {extra} more.", hero=hero_text(hero), extra=extra)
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
            "{hero}, {lives}, on {space}, holding {hand}.",
            hero=hero_text(hero),
            lives=lives_text(pieces.lives[hero]),
            space=self.spaces[pieces.spaces[hero]],
            hand=things(pieces.hands[hero]),
        )

    def tell(self, frames: Iterable[Frame]) -> Iterator[Sentence]:
        for kind, run in groupby(frames, lambda frame: frame.event["type"]):
            if self._to_walk and kind in ("turn", "open_fight", "throw", "turn_up"):
                self._to_walk = 0
                yield Sentence(
                    tr("{active} is shut in, and stays put.", active=hero_text(self.pieces.active))
                )
            if kind == "step":
                yield self._walk(list(run))
            elif kind == "remove":
                for by_dice, removals in groupby(run, self._is_by_dice):
                    yield self._removal(list(removals), by_dice)
            elif kind == "burn":
                yield self._burning(list(run))
            else:
                for frame in run:
                    self._follow(frame)
                    yield Sentence(self._text(frame.event), kind == "turn", event=frame.event)

    def _follow(self, frame: Frame) -> None:
        event, self.pieces = frame
        self._before, self._latest = self._latest, event["type"]
        if event["type"] == "roll":
            self._to_walk = event["pips"]
        elif event["type"] == "ability":
            self._to_walk = max(self._to_walk + self._abilities[event["ability"]].steps, 0)
        jumped = event["type"] == "play" and event["card"] == "vega"
        active = self.pieces.active
        is_out = self.pieces.game.has_died or not self.pieces.lives.get(active)
        if (jumped and event["hero"] == active) or is_out:
            self._to_walk = 0

    def _walk(self, steps: Sequence[Frame]) -> Sentence:
        hero = self.pieces.active
        walk = [self.pieces.spaces[hero], *(step.pieces.spaces[hero] for step in steps)]
        self.pieces, self._to_walk = steps[-1].pieces, 0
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
                hero=hero_text(hero),
                steps=counted(len(steps), "step", "steps"),
                by=by,
                place=place,
                back=back,
                left=left,
            ),
            walk=walk,
        )

    def _is_by_dice(self, removal: Frame) -> bool:
        """One card can both throw again and strike."""
        self._dice[removal.event["power"]] -= 1
        return self._dice[removal.event["power"]] >= 0

    def _burning(self, burns: Sequence[Frame]) -> Sentence:
        for frame in burns:
            self._follow(frame)
        cards, pile = things([each.event["card"] for each in burns]), self.pieces.pile
        text = tr(
            "Off the pile, unused: {cards} ({pile} left in the pile).", cards=cards, pile=pile
        )
        return Sentence(text)

    def _removal(self, removals: Sequence[Frame], by_dice: bool) -> Sentence:
        self.pieces = removals[-1].pieces
        taken = things([each.event["power"] for each in removals])
        left = things(self.pieces.monsters[removals[0].event["location"]], msg("no tokens"))
        if by_dice:
            return Sentence(
                tr("The dice take {taken}; the monster has {left} left.", taken=taken, left=left)
            )
        return Sentence(
            tr("The card takes {taken}; the monster has {left} left.", taken=taken, left=left)
        )

    def _text(self, event: Event) -> str:
        hero, location = hero_text(event.get("hero", "")), place_text(event.get("location", ""))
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
                        "{heading} Chance to win if expert plays on: {chance}.",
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
            case "ability":
                return self._ability(event["ability"])
            case "gain_life" | "lose_life" if event.get("cause", "ability") == "ability":
                if not event["lives"]:
                    return tr("{hero} is dead.", hero=hero)
                return tr("{hero} now has {lives}.", hero=hero, lives=lives_text(event["lives"]))
            case "wait":
                return tr("{hero} passes.", hero=hero)
            case "turn_up":
                tokens = things(event["tokens"], msg("no tokens"))
                monster = tr(
                    "{monster} with {tokens}",
                    monster=monster_text(event.get("kind", "")),
                    tokens=tokens,
                )
                found = monster if event["monster"] else tr("a blank, which goes away")
                return tr(
                    "{hero} turns up the card at {location}: {found}.",
                    hero=hero,
                    location=location,
                    found=found,
                )
            case "open_fight":
                return tr("{hero} opens the fight with a card, before the throw.", hero=hero)
            case "throw" | "rethrow":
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
                self._dice.clear()
                if event["card"] not in CARDS:
                    return self._own_card(event)
                return tr(
                    "{holder} plays a {use}.",
                    holder=hero_text(event["holder"]),
                    use=self._use(event, event["holder"]),
                )
            case "refuse":
                return tr("The team decides against a {use}.", use=self._use(event))
            case "discard":
                return tr(
                    "{hero} is over the hand limit, and discards a {card} card.",
                    hero=hero,
                    card=card_text(event["card"]),
                )
            case "end":
                if event["outcome"] == "out_of_cards" and self._before == "roll":
                    return tr(
                        "The heroes lose: that roll means drawing a card, and the pile is empty."
                    )
                return tr(ENDINGS[event["outcome"]], turns=MAX_TURNS)
        raise NotImplementedError(f"the event {event['type']!r} has no wording")

    def _ability(self, name: str) -> str:
        """It tells the rule. What that comes to follows in events of its own."""
        ability = self._abilities[name]
        effects = effects_text(ability, hero_text(ability.hero) or tr("the hero in turn"))
        text = tr("By the ability {name}, {effects}", name=own_text(name), effects=effects)
        if ability.uses is None:
            return f"{text}."
        use = int(self.pieces.game.used[list(self._abilities).index(name)]) + 1
        return tr("{rule} (use {use} of {uses}).", rule=text, use=use, uses=ability.uses)

    def _own_card(self, event: Event) -> str:
        names = {"holder": hero_text(event["holder"]), "card": card_text(event["card"])}
        if "hero" not in event:
            return tr("{holder} plays the {card} card.", **names)
        return tr(
            "{holder} plays the {card} card on {hero}.", hero=hero_text(event["hero"]), **names
        )

    def _draw(self, event: Event) -> str:
        hero, card = event["hero"], event["card"]
        name, remark = (
            card_text(card) if card == "skull" else tr("{kind} card", kind=card_text(card)),
            "",
        )
        if event.get("dud"):
            remark = tr(", which is a dud and leaves the game")
        elif card == "skull" and not self.pieces.lives[hero]:
            remark = tr(", which cannot hurt the dead")
        return tr(
            msg("{hero} draws a {name}{remark} ({pile} left in the pile).")
            if card in CARDS
            else msg("{hero} draws the {name}{remark} ({pile} left in the pile)."),
            hero=hero_text(hero),
            name=name,
            remark=remark,
            pile=self.pieces.pile,
        )

    def _throw(self, event: Event) -> str:
        tokens, faces = self.pieces.monsters[event["location"]], event["faces"]
        each = len(tokens) if self.pieces.box["readings.die_clears_all"] else 1
        self._dice = Counter(faces * each)
        miss = "" if set(tokens) & set(faces) else tr(": no die matches")
        hero, kind = hero_text(event["hero"]), self.pieces.kinds.get(event["location"])
        if event["type"] == "rethrow":
            return tr("{hero} now throws {faces}{miss}.", hero=hero, faces=things(faces), miss=miss)
        return tr(
            "{hero} fights the monster at {location} ({tokens}), and throws {faces}{miss}.",
            hero=hero,
            location=place_text(event["location"]),
            tokens=f"{own_text(kind)}: {things(tokens)}" if kind else things(tokens),
            faces=things(faces),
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
            return tr("bandage on {hero}, who now has {lives}", hero=hero_text(hero), lives=lives)
        if card == "vega":
            when = "" if hero == self.pieces.active else tr(", out of turn")
            place = place_text(event["location"])
            if hero == holder:
                return tr("vega card to jump to {place}{when}", place=place, when=when)
            return tr(
                "vega card to take {hero} to {place}{when}",
                hero=hero_text(hero),
                place=place,
                when=when,
            )
        if card in (*POWERS, "nightwatch"):
            return tr(
                "{card} card on the monster at {location}",
                card=card_text(card),
                location=place_text(event["location"]),
            )
        raise NotImplementedError(f"playing a {card} card has no wording")
