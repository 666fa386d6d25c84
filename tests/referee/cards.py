"""What each card does, and the moments at which the team may play it."""

NOT_ATTACKS = ("bandage", "crossroad", "vega")


def open_moment(table, hero, may_jump=True):
    """The start of a turn, or right after a draw. Says whether the hero in turn jumped."""
    log = table.log
    while log.next_is("play", "refuse"):
        if log.next_is("refuse"):
            _refusal(table, ("crossroad", "vega"))
            continue
        play = _take_play(table)
        if play["card"] == "bandage":
            _bandage(table, play)
        elif play["card"] == "crossroad":
            _crossroad(table, play)
        elif play["card"] == "vega":
            _vega(table, play)
            if play["hero"] == hero:
                log.require(may_jump, "the hero may not jump in this turn")
                return True
        else:
            log.require(table.reading("cards_outside_fights"), "that card needs a fight")
            _attack(table, play)
    return False


def walk_moment(table, hero):
    """Before a step."""
    log = table.log
    while log.next_is("play", "refuse"):
        if log.next_is("refuse"):
            _refusal(table, ("crossroad",))
        else:
            play = _take_play(table)
            log.require(play["card"] == "crossroad", "only a crossroad card fits in a walk")
            _crossroad(table, play)
        log.require(table.board.at_crossroad(table.pawns[hero]), "the walker is at no crossroad")


def before_throw(table, fighter):
    """Says whether the fighter's own cards removed a token."""
    if not table.log.next_is("open_fight"):
        return False
    table.log.take("open_fight", hero=fighter, location=table.pawns[fighter])
    removed = False
    while table.log.next_is("play"):
        play = _take_play(table)
        table.log.require(play["card"] not in NOT_ATTACKS, "that card does not fit before a throw")
        table.log.require(play["holder"] == fighter, "only the fighter's cards precede the throw")
        table.log.require(play.get("location") == table.pawns[fighter], "the fight is elsewhere")
        _attack(table, play)
        removed = True
    return removed


def jump_after_roll(table, hero):
    """Says whether the hero jumped."""
    log = table.log
    if log.peek().get("card") != "vega" or not log.next_is("play", "refuse"):
        return False
    if log.next_is("refuse"):
        _refusal(table, ("vega",))
        return False
    play = _take_play(table)
    log.require(play["hero"] == hero, "only the hero who rolled may jump now")
    _vega(table, play)
    return True


def fight_moment(table, fighter, own_cards_barred):
    """After the throw. Says whether a card removed a token."""
    log = table.log
    removed = False
    while log.next_is("play"):
        play = _take_play(table)
        if play["card"] == "bandage":
            _bandage(table, play)
            continue
        log.require(play["card"] not in NOT_ATTACKS, "that card does not fit in a fight")
        log.require(play.get("location") == table.pawns[fighter], "the fight is elsewhere")
        log.require(
            not (own_cards_barred and play["holder"] == fighter), "the fighter's cards are barred"
        )
        _attack(table, play)
        removed = True
    return removed


def discard_down(table, hero):
    while table.hands[hero].total() > table.values["rules.hand_limit"]:
        table.give_up(hero, table.log.take("discard", hero=hero).get("card"))


def _take_play(table):
    play = table.log.take("play")
    table.give_up(play.get("holder"), play.get("card"))
    return play


def _refusal(table, playable):
    """A refusal changes nothing, but only a card that could be played now can be asked for."""
    card = table.log.take("refuse").get("card")
    table.log.require(card in playable, "that card cannot be asked for now")
    table.log.require(any(hand[card] for hand in table.hands.values()), "nobody holds that card")


def _bandage(table, play):
    hero = play.get("hero")
    table.log.require(hero in table.heroes, "that hero is not in the game")
    most = table.values["rules.max_lives"] + table.extra_lives[hero]
    table.log.require(table.lives[hero] < most, "the hero is unhurt")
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
    table.log.require(location in table.monsters, "no face-up monster is there")
    tokens = table.monsters[location]
    table.log.require(card == "nightwatch" or tokens[card] > 0, "the monster has no such token")
    table.remove(location, tokens if card == "nightwatch" else [card])
