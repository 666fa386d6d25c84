"""Everything on the table, and the changes to it that can end the game."""

from collections import Counter

from .board import Board


class GameOver(Exception):
    def __init__(self, outcome):
        self.outcome = outcome


class Table:
    def __init__(self, values, heroes, transcript):
        self.values = values
        self.log = transcript
        self.heroes = tuple(heroes)
        self.board = Board(values)
        self.extra_lives = {hero: values.get(f"heroes.{hero}.extra_lives", 0) for hero in heroes}
        self.lives = {hero: values["rules.lives"] + self.extra_lives[hero] for hero in heroes}
        self.pawns = dict.fromkeys(heroes, values["board.start"])
        self.hands = {hero: Counter() for hero in heroes}
        self.face_down = set(values["board.locations"])
        self.monsters = {}  # location -> the tokens still on its face-up monster
        self.defeated = 0
        self.begun_dead = dict.fromkeys(heroes, 0)  # its own turns, in a row
        self.dead_spell = 0

        absent = [
            power
            for key, power in values.items()
            if key.startswith("heroes.") and key.endswith(".power")
            if key.split(".")[1] not in heroes
        ]
        # The order of the pile and the deal are hidden, so only what is left of each is known.
        self.pile = _supply(values, "cards.", absent)
        self.unseen_tokens = _supply(values, "tokens.", absent)
        self.unseen_monsters = values["monsters.cards"]
        self.unseen_blanks = (
            values["monsters.blanks"] + len(absent) * values["monsters.blanks_per_absent_hero"]
        )

    def reading(self, name):
        return self.values[f"readings.{name}"]

    def on_monster_card(self, hero):
        return self.pawns[hero] in self.face_down or self.pawns[hero] in self.monsters

    def draw(self, hero):
        if not self.pile.total():
            raise GameOver("out_of_cards")
        card = self.log.take("draw", hero=hero).get("card")
        self.log.require(self.pile[card] > 0, "the pile has no such card")
        self.pile[card] -= 1
        self.check_pile()
        if card in self.values.get("rules.duds", ()):
            return
        if card != "skull":
            self.hands[hero][card] += 1
        elif self.lives[hero]:
            self.lose_life(hero, "skull")

    def check_pile(self):
        if not self.reading("win_after_last_card") and not self.pile.total():
            raise GameOver("out_of_cards")

    def give_up(self, hero, card):
        self.log.require(hero in self.hands and self.hands[hero][card] > 0, "the card is not held")
        self.hands[hero][card] -= 1

    def lose_life(self, hero, cause):
        self.lives[hero] -= 1
        self.log.take("lose_life", hero=hero, lives=self.lives[hero], cause=cause)
        if not any(self.lives.values()):
            raise GameOver("all_dead")

    def lay(self, event):
        crossroad, sides = event.get("crossroad"), frozenset(event.get("open", ()))
        self.log.require(crossroad in self.board.tiles, "there is no such crossroad")
        self.log.require(sides in self.board.quarter_turns(crossroad), "a tile only turns")
        self.board.tiles[crossroad] = sides
        self.log.require(self.board.open_roads(crossroad), "a tile must open onto a road")

    def remove(self, location, tokens):
        """Expects exactly these tokens to go, in any order."""
        due = Counter(tokens)
        for _ in range(due.total()):
            power = self.log.take("remove", location=location).get("power")
            self.log.require(due[power] > 0, "nothing removes that token")
            due[power] -= 1
            self.monsters[location][power] -= 1
        if not self.monsters[location].total():
            self.defeat(location)

    def defeat(self, location):
        self.log.take("defeat", location=location)
        del self.monsters[location]
        self.defeated += 1
        self.check_win()

    def check_win(self):
        if not self.face_down and not self.monsters:
            raise GameOver("win")


def _supply(values, prefix, absent_powers):
    counts = {key.removeprefix(prefix): n for key, n in values.items() if key.startswith(prefix)}
    return Counter({name: n for name, n in counts.items() if name not in absent_powers})
