"""Arriving on a card, and the fight that follows."""

from collections import Counter

from .cards import before_throw, fight_moment


def arrive(table, hero):
    if table.pawns[hero] in table.face_down:
        _turn_up(table, hero)
    if table.pawns[hero] in table.monsters:
        fight(table, hero)


def _turn_up(table, hero):
    log, location = table.log, table.pawns[hero]
    event = log.take("turn_up", hero=hero, location=location)
    tokens = Counter(event.get("tokens", ()))
    table.face_down.remove(location)
    if not event.get("monster"):
        log.require(table.unseen_blanks > 0, "no blank is left")
        log.require(not tokens, "a blank's tokens stay unseen")
        table.unseen_blanks -= 1
        table.check_win()
        return
    log.require(table.unseen_monsters > 0, "no monster card is left")
    log.require(tokens.total() == table.values["monsters.tokens_each"], "wrong number of tokens")
    log.require(tokens <= table.unseen_tokens, "those tokens are not left")
    table.unseen_monsters -= 1
    table.unseen_tokens -= tokens
    table.monsters[location] = tokens
    if not tokens:
        table.defeat(location)


def fight(table, hero):
    log, location = table.log, table.pawns[hero]
    struck = not table.reading("rescue_self") and before_throw(table, hero)
    if location not in table.monsters:
        return
    faces = log.take("throw", hero=hero, location=location).get("faces", ())
    dice = table.values[f"heroes.{hero}.dice"]
    log.require(len(faces) == len(dice), "wrong number of dice")
    log.require(
        all(face in die for face, die in zip(faces, dice, strict=True)), "a die has no such face"
    )
    tokens = table.monsters[location]
    hits = tokens & Counter(faces)
    if table.reading("die_clears_all"):
        hits = Counter({power: tokens[power] for power in hits})
    table.remove(location, hits)
    barred = not hits and not table.reading("rescue_self")
    rescued = fight_moment(table, hero, barred)
    if not (struck or hits or rescued):
        table.lose_life(hero, "fight")
