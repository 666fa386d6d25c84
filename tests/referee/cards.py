"""What each card does, and the moments at which the team may play it.

A moment ends when the hero in turn dies: cards then wait for the start of the next turn.
"""


def open_moment(table, may_jump, may_walk=False):
    """The start of a turn, or right after a draw. Says whether the hero in turn jumped."""
    log = table.log
    while log.next_is("play", "refuse") and not table.has_died:
        if log.next_is("refuse"):
            _refusal(table, ("crossroad", "vega"))
            continue
        play, sort = _take_play(table)
        if sort == "attack":
            log.require(table.reading("cards_outside_fights"), "that card needs a fight")
        log.require(sort != "rescue", "that card needs a fight")
        log.require(sort != "steps" or may_walk, "no walk is to come")
        _act(table, play)
        if sort == "vega" and play["hero"] == table.hero:
            log.require(may_jump, "the hero may not jump in this turn")
            return True
    return False


def after_roll(table):
    """After a living hero's roll that draws nothing. Says whether the hero jumped."""
    log = table.log
    sorts = ("steps", "vega") if table.reading("jump_after_roll") else ("steps",)
    while log.next_is("play", "refuse") and not table.has_died:
        if _sort_of(table, log.peek().get("card")) not in sorts:
            break
        if log.next_is("refuse"):
            _refusal(table, ("vega",))
            continue
        play, sort = _take_play(table)
        _act(table, play)
        if sort == "vega":
            log.require(play["hero"] == table.hero, "only the hero who rolled may jump now")
            return True
    return False


def amid_ability(table):
    """After a card that an ability drew. A card that does not fit here may yet fit afterwards."""
    log = table.log
    while log.next_is("play", "refuse") and not table.has_died:
        card = log.peek().get("card")
        sort = _sort_of(table, card)
        draws = any(each.draw for each in table.abilities.of_card(card, "played"))
        sends = sort == "vega" and log.next_is("play") and log.peek().get("hero") != table.hero
        if not (sends or sort == "crossroad" or (sort == "aid" and not draws)):
            return
        if log.next_is("refuse"):
            _refusal(table, ("crossroad",))
        else:
            _act(table, _take_play(table)[0])


def walk_moment(table):
    """Before a step."""
    log = table.log
    while log.next_is("play", "refuse"):
        if log.next_is("refuse"):
            _refusal(table, ("crossroad",))
        else:
            play, sort = _take_play(table)
            log.require(sort == "crossroad", "only a crossroad card fits in a walk")
            _act(table, play)
        at_crossroad = table.board.at_crossroad(table.pawns[table.hero])
        log.require(at_crossroad, "the walker is at no crossroad")


def before_throw(table):
    log, location = table.log, table.fight.location
    if not log.next_is("open_fight"):
        return
    log.take("open_fight", hero=table.hero, location=location)
    while log.next_is("play") and not table.has_died:
        play, sort = _take_play(table)
        log.require(sort == "attack", "that card does not fit before a throw")
        log.require(play["holder"] == table.hero, "only the fighter's cards precede the throw")
        _act(table, play)
        log.require(table.fight.removed, "only a card that takes a token precedes the throw")


def fight_moment(table):
    """After the throw."""
    log, fight = table.log, table.fight
    while log.next_is("play") and not table.has_died:
        play, sort = _take_play(table)
        log.require(sort in ("aid", "attack", "rescue"), "that card does not fit in a fight")
        log.require(sort != "rescue" or not fight.removed, "a token has been removed")
        if fight.own_cards_barred and play["holder"] == table.hero:
            log.require(not _attacks(table, play["card"]), "the fighter's cards are barred")
        _act(table, play)


def _sort_of(table, card):
    """Cards of one sort are played at the same moments."""
    abilities = table.abilities.of_card(card, "played")
    if card in ("crossroad", "vega"):
        return card
    if any(each.rethrow or each.shield for each in abilities):
        return "rescue"
    if any(each.steps for each in abilities):
        return "steps"
    return "attack" if _attacks(table, card) else "aid"


def _attacks(table, card):
    """The readings treat a strike as a power card."""
    if abilities := table.abilities.of_card(card, "played"):
        return any(each.strike for each in abilities)
    return card not in ("bandage", "crossroad", "vega")


def _take_play(table):
    play = table.log.take("play")
    table.give_up(play.get("holder"), play.get("card"))
    return play, _sort_of(table, play["card"])


def _refusal(table, playable):
    """A refusal changes nothing, but only a card that could be played now can be asked for."""
    card = table.log.take("refuse").get("card")
    table.log.require(card in playable, "that card cannot be asked for now")
    table.log.require(any(hand[card] for hand in table.hands.values()), "nobody holds that card")


def _act(table, play):
    if abilities := table.abilities.of_card(play["card"], "played"):
        changes = [table.abilities.fire(each, play.get("hero", table.hero)) for each in abilities]
        table.log.require(any(changes), "the card changes nothing")
    else:
        rules = {"bandage": _bandage, "crossroad": _crossroad, "vega": _vega}
        rules.get(play["card"], _attack)(table, play)


def _bandage(table, play):
    hero = play.get("hero")
    table.log.require(hero in table.heroes, "that hero is not in the game")
    table.log.require(table.lives[hero] < table.most_lives[hero], "the hero is unhurt")
    table.lives[hero] += 1


def _crossroad(table, play):
    crossroad = play.get("crossroad")
    table.log.require(crossroad in table.board.tiles, "there is no such crossroad")
    before = table.board.open_roads(crossroad)
    table.lay(play)
    table.log.require(table.board.open_roads(crossroad) != before, "the same roads stay open")


def _vega(table, play):
    hero, location = play.get("hero"), play.get("location")
    table.log.require(table.lives.get(hero), "only a living hero jumps")
    table.log.require(location in table.values["board.locations"], "a jump ends on a location")
    table.log.require(location != table.pawns[hero], "the hero is there already")
    table.pawns[hero] = location


def _attack(table, play):
    card, location = play["card"], play.get("location")
    if table.fight:
        table.log.require(location == table.fight.location, "the fight is elsewhere")
    table.log.require(location in table.monsters, "no face-up monster is there")
    tokens = table.monsters[location]
    table.log.require(card == "nightwatch" or tokens[card] > 0, "the monster has no such token")
    table.remove(location, tokens if card == "nightwatch" else [card])
