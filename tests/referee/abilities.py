"""Which abilities are due at a moment, and what their effects do."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf

from .cards import amid_ability


@dataclass
class Ability:
    name: str
    when: str
    card: str | None = None
    hero: str | None = None
    monster: str | None = None
    uses: float = inf  # those that are left
    turns: int = 0
    on: str | None = None
    lives: int = 0
    steps: int = 0
    rethrow: bool = False
    shield: bool = False
    strike: int = 0
    draw: int = 0
    burn: int = 0
    counts_from: int = 1  # the first turn of a quiet ability's present count


class Abilities:
    """Where the rules are silent: a hero who has died in its turn draws and throws nothing, but
    the other effects go on. The cards that an ability draws are for the hero in turn."""

    def __init__(self, table):
        self.table, self.log = table, table.log
        fields = defaultdict(dict)
        for key, value in table.values.items():
            if key.startswith("abilities."):
                name, _, field = key.removeprefix("abilities.").rpartition(".")
                fields[name][field] = value
        self.all = [Ability(name, **fields[name]) for name in sorted(fields)]

    def of_card(self, card, when):
        return [each for each in self.all if each.card == card and each.when == when]

    def due(self, when, location=None):
        """Those of the game, of the hero in turn, and of the monster on this location."""
        table = self.table
        return [
            each
            for each in self.all
            if each.when == when
            and each.hero in (None, table.hero)
            and each.monster in (None, table.kinds.get(location))
        ]

    def moment(self, when, location=None):
        for ability in self.due(when, location):
            self.fire(ability, self.table.hero)

    def quiet_moment(self):
        for ability in self.due("quiet"):
            first = max(ability.counts_from, self.table.last_fight + 1)
            if self.log.turn - first >= ability.turns:
                ability.counts_from = self.log.turn
                self.fire(ability, self.table.hero)

    def fire(self, ability, hero):
        """Says whether anything changed. The effects come in the order of the rules' table."""
        if not ability.uses:
            return False
        ability.uses -= 1
        table = self.table
        self.log.take("ability", ability=ability.name, hero=table.hero)
        heroes = table.heroes if ability.on == "all" else [hero]
        changes = [
            ability.lives and table.change_lives(heroes, ability.lives, "ability"),
            ability.steps and self._steps(ability.steps),
            ability.rethrow and self._rethrow(),
            ability.shield and self._shield(),
            ability.strike and self._strike(ability.strike),
            *(self._draw() for _ in range(ability.draw)),
            *(self._burn() for _ in range(ability.burn)),
        ]
        return any(changes)

    def _steps(self, steps):
        before = self.table.walk
        self.table.walk = max(0, before + steps)
        return self.table.walk != before

    def _rethrow(self):
        if self.table.fight.removed or self.table.has_died:
            return False
        self.table.throw("rethrow")
        return True

    def _shield(self):
        fight = self.table.fight
        was_shielded, fight.shielded = fight.shielded, True
        return not was_shielded

    def _strike(self, most):
        """As many as it can, from one monster."""
        table, log = self.table, self.log
        location = table.fight.location if table.fight else log.peek().get("location")
        if location not in table.monsters:
            log.require(table.fight or not table.monsters, "a monster must be struck")
            return False
        for _ in range(min(most, table.monsters[location].total())):
            table.remove(location, [log.peek().get("power")])
        return True

    def _draw(self):
        table = self.table
        if table.has_died or not table.pile.total():
            return False
        table.draw(table.hero)
        amid_ability(table)
        table.discard_down(table.hero)
        return True

    def _burn(self):
        self.table.take_from_pile("burn")
        return True
