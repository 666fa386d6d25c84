"""Arriving on a card, and the fight that follows."""

from collections import Counter

from .cards import before_throw, fight_moment
from .table import Fight


def arrive(table, hero):
    if table.pawns[hero] in table.face_down:
        _turn_up(table, hero)
    if table.pawns[hero] in table.monsters and not table.has_died:
        fight(table, hero)


def _turn_up(table, hero):
    log, location = table.log, table.pawns[hero]
    event = log.take("turn_up", hero=hero, location=location)
    tokens, kind = Counter(event.get("tokens", ())), event.get("kind")
    table.face_down.remove(location)
    if not event.get("monster"):
        log.require(table.unseen_blanks > 0, "no blank is left")
        log.require(not tokens, "a blank's tokens stay unseen")
        log.require(kind is None, "a blank is of no kind")
        table.unseen_blanks -= 1
        table.check_win()
        return
    log.require(table.unseen_monsters.total() > 0, "no monster card is left")
    log.require(table.unseen_monsters[kind] > 0, "no monster of that kind is left")
    log.require(tokens.total() == table.values["monsters.tokens_each"], "wrong number of tokens")
    log.require(tokens <= table.unseen_tokens, "those tokens are not left")
    table.unseen_monsters[kind] -= 1
    table.unseen_tokens -= tokens
    table.monsters[location], table.kinds[location] = tokens, kind
    table.abilities.moment("reveal", location)
    if not tokens:
        table.defeat(location)


def fight(table, hero):
    location = table.pawns[hero]
    this = table.fight = Fight(location)
    if not table.reading("rescue_self"):
        before_throw(table)
    if location not in table.monsters or table.has_died:
        return
    table.throw("throw")
    for ability in table.abilities.due("miss", location):
        if not this.removed:
            table.abilities.fire(ability, hero)
    fight_moment(table)
    if not (this.removed or this.shielded or table.has_died):
        table.change_lives([hero], -1, "fight")
        table.abilities.moment("wound", location)
