"""Everything on the table, and the changes to it that can end the game."""

from collections import Counter
from dataclasses import dataclass

from .abilities import Abilities
from .board import Board

RULEBOOK_HEROES = ("keelin", "vladimir", "wilko")


class GameOver(Exception):
    def __init__(self, outcome):
        self.outcome = outcome


@dataclass
class Fight:
    location: str
    removed: bool = False
    shielded: bool = False
    own_cards_barred: bool = False


class Table:
    def __init__(self, values, heroes, transcript):
        self.values = values
        self.log = transcript
        self.heroes = tuple(heroes)
        self.board = Board(values)
        self.abilities = Abilities(self)
        extra = {hero: values.get(f"heroes.{hero}.extra_lives", 0) for hero in heroes}
        self.lives = {hero: values["rules.lives"] + extra[hero] for hero in heroes}
        self.most_lives = {hero: values["rules.max_lives"] + extra[hero] for hero in heroes}
        self.pawns = dict.fromkeys(heroes, values["board.start"])
        self.hands = {hero: Counter() for hero in heroes}
        self.face_down = set(values["board.locations"])
        self.monsters = {}  # location -> the tokens still on its face-up monster
        self.kinds = {}  # location -> the kind of the monster turned up there, None if plain
        self.defeated = 0
        self.last_fight = 0  # its turn
        self.begun_dead = dict.fromkeys(heroes, 0)  # its own turns, in a row
        self.dead_spell = 0
        self.give_turn(None)

        absent = [values[f"heroes.{hero}.power"] for hero in RULEBOOK_HEROES if hero not in heroes]
        # The order of the pile and the deal are hidden, so only what is left of each is known.
        self.pile = _supply(values, "cards.", absent)
        self.unseen_tokens = _supply(values, "tokens.", absent)
        self.unseen_monsters = _supply(values, "monsters.kinds.")
        self.unseen_monsters[None] = values["monsters.cards"] - self.unseen_monsters.total()
        self.unseen_blanks = (
            values["monsters.blanks"] + len(absent) * values["monsters.blanks_per_absent_hero"]
        )

    def give_turn(self, hero):
        self.hero = hero
        self.has_died = False  # in this turn, even if it has been revived since
        self.walk = 0  # the length of the walk that is to come
        self.fight = None

    def reading(self, name):
        return self.values.get(f"readings.{name}", name in ("rescue_self", "win_after_last_card"))

    def on_monster_card(self, hero):
        return self.pawns[hero] in self.face_down or self.pawns[hero] in self.monsters

    def take_from_pile(self, kind, **fields):
        if not self.pile.total():
            raise GameOver("out_of_cards")
        card = self.log.take(kind, **fields).get("card")
        self.log.require(self.pile[card] > 0, "the pile has no such card")
        self.pile[card] -= 1
        self.check_pile()
        return card

    def check_pile(self):
        if not self.reading("win_after_last_card") and not self.pile.total():
            raise GameOver("out_of_cards")

    def draw(self, hero):
        card = self.take_from_pile("draw", hero=hero)
        if card in self.values.get("rules.duds", ()):
            return
        if card == "skull":
            self.change_lives([hero], -1, "skull")
        elif abilities := self.abilities.of_card(card, "drawn"):
            for ability in abilities:
                self.abilities.fire(ability, hero)
        else:
            self.hands[hero][card] += 1

    def give_up(self, hero, card):
        self.log.require(hero in self.hands and self.hands[hero][card] > 0, "the card is not held")
        self.hands[hero][card] -= 1

    def discard_down(self, hero):
        while self.hands[hero].total() > self.values["rules.hand_limit"]:
            self.give_up(hero, self.log.take("discard", hero=hero).get("card"))

    def change_lives(self, heroes, change, cause):
        """Acts on all these heroes at once. Says whether anything changed."""
        before = dict(self.lives)
        for hero in heroes:
            self.log.require(hero in self.heroes, "that hero is not in the game")
            lives = self.lives[hero] = min(max(0, before[hero] + change), self.most_lives[hero])
            if lives > before[hero]:
                self.log.take("gain_life", hero=hero, lives=lives)
            elif lives < before[hero]:
                self.log.take("lose_life", hero=hero, lives=lives, cause=cause)
                self.has_died |= hero == self.hero and not lives
        if not any(self.lives.values()):
            raise GameOver("all_dead")
        return self.lives != before

    def lay(self, event):
        crossroad, sides = event.get("crossroad"), frozenset(event.get("open", ()))
        self.log.require(crossroad in self.board.tiles, "there is no such crossroad")
        self.log.require(sides in self.board.quarter_turns(crossroad), "a tile only turns")
        self.board.tiles[crossroad] = sides
        self.log.require(self.board.open_roads(crossroad), "a tile must open onto a road")

    def throw(self, kind):
        log, location = self.log, self.fight.location
        faces = log.take(kind, hero=self.hero, location=location).get("faces", ())
        dice = self.values[f"heroes.{self.hero}.dice"]
        log.require(len(faces) == len(dice), "wrong number of dice")
        log.require(
            all(face in die for face, die in zip(faces, dice, strict=True)),
            "a die has no such face",
        )
        self.last_fight = log.turn
        tokens = self.monsters[location]
        hits = tokens & Counter(faces)
        if self.reading("die_clears_all"):
            hits = Counter({power: tokens[power] for power in hits})
        self.fight.own_cards_barred |= not hits and not self.reading("rescue_self")
        self.remove(location, hits)

    def remove(self, location, tokens):
        """Expects exactly these tokens to go, in any order."""
        due = Counter(tokens) & self.monsters[location]
        for _ in range(Counter(tokens).total()):
            power = self.log.take("remove", location=location).get("power")
            self.log.require(due[power] > 0, "nothing removes that token")
            due[power] -= 1
            self.monsters[location][power] -= 1
            if self.fight:
                self.fight.removed = True
        if not self.monsters[location].total():
            self.defeat(location)

    def defeat(self, location):
        self.log.take("defeat", location=location)
        del self.monsters[location]
        self.defeated += 1
        self.check_win()
        self.abilities.moment("defeat", location)

    def check_win(self):
        if not self.face_down and not self.monsters:
            raise GameOver("win")


def _supply(values, prefix, absent_powers=()):
    counts = {key.removeprefix(prefix): n for key, n in values.items() if key.startswith(prefix)}
    return Counter({name: n for name, n in counts.items() if name not in absent_powers})
