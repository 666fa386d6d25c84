"""What the team can do right now. `legality` and the rules that ask questions both build on it."""

from nwsim.engine import actions, state
from nwsim.engine.state import BANDAGE, CROSSROAD, NIGHTWATCH, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, has, kernel, rare_kernel, rarely


@kernel
def stands_on(game: Game, locations: int) -> bool:
    """Whether the hero in turn stands on one of a set of locations."""
    return has(locations, min(game.position[game.active], 63))  # no set has member 63


@kernel
def can_fight(game: Game) -> bool:
    return (game.lives[game.active] > 0) & stands_on(game, game.face_up)


@kernel
def is_fighting(game: Game) -> bool:
    return game.moment == state.AFTER_THROW or game.moment == state.BEFORE_THROW


@kernel
def can_wait(game: Game, box: Tables) -> bool:
    if has(game.forgone, state.WAITING):
        return False
    if game.lives[game.active] == 0:
        return box.dead_must_roll == 0
    return box.may_wait != 0 and not stands_on(game, game.face_up)


@kernel
def jump_targets(game: Game, box: Tables, hero: int) -> int:
    """The set of locations to which a Vega card could take a hero."""
    others = (bit(box.locations) - 1) & ~bit(min(game.position[hero], box.locations))
    return others if game.lives[hero] > 0 else 0


@kernel
def can_jump(game: Game, box: Tables) -> bool:
    if not has(game.held_kinds & ~game.refused, VEGA) or rarely(game.depth):
        return False
    if rarely(game.moment == state.AFTER_ROLL) and not box.jump_after_roll:
        return False
    return (game.may_move != 0) & (jump_targets(game, box, game.active) != 0)


@kernel
def can_turn_tiles(game: Game) -> bool:
    return has(game.held_kinds & ~game.refused, CROSSROAD)


@kernel
def healable(game: Game) -> int:
    """The set of heroes on whom a bandage can be played."""
    return game.hurt * (has(game.held_kinds, BANDAGE) & _takes_any_card(game))


@kernel
def _takes_any_card(game: Game) -> bool:
    """The moments that only some boxes have are for one kind of card each."""
    return not rarely(game.moment > state.AFTER_THROW)


@kernel
def sendable(game: Game, box: Tables) -> int:
    """The set of heroes who can jump out of turn."""
    may_send = has(game.held_kinds, VEGA) & (not has(game.forgone, state.SENDING))
    heroes = (game.alive & ~bit(game.active)) * (may_send & _takes_any_card(game))
    if rarely(box.locations == 1):  # whoever stands on it has nowhere to go
        for hero in each(heroes):
            if game.position[hero] == 0:
                heroes &= ~bit(hero)
    return heroes


@kernel
def strikable(game: Game, box: Tables) -> int:
    """The set of monsters on which cards can be played. None can while abilities are at work."""
    return monsters_in_reach(game, box) if game.depth == 0 else 0


@kernel
def monsters_in_reach(game: Game, box: Tables) -> int:
    if is_fighting(game):
        return bit(game.position[game.active]) & game.face_up
    return game.face_up if box.cards_outside_fights and _takes_any_card(game) else 0


@kernel
def cards_in_hand(game: Game, hero: int) -> int:
    """The set of cards that a hero holds."""
    cards = 0
    for card in each(game.held_kinds):
        if game.hands[hero, card] > 0:
            cards |= bit(card)
    return cards


@kernel
def playable_copies(game: Game, hero: int, card: int) -> int:
    """How many of a card a hero may play now."""
    return 0 if has(game.barred, hero) and has(game.barred_cards, card) else game.hands[hero, card]


@kernel
def payers(game: Game, card: int) -> int:
    """The set of heroes who can play a card now."""
    heroes = 0
    for hero in range(game.heroes):
        if playable_copies(game, hero, card) > 0:
            heroes |= bit(hero)
    return heroes


@kernel
def cards_against(game: Game, location: int) -> int:
    """The set of the rulebook's cards that the team holds, and may play, against a monster."""
    cards = game.held_kinds & (game.powers_at[location] | bit(NIGHTWATCH))
    if rarely(game.barred):
        for card in each(cards):
            if payers(game, card) == 0:
                cards &= ~bit(card)
    return cards


@kernel
def tokens_taken(game: Game, box: Tables, card: int) -> int:
    """By the strikes of this card that are not used up."""
    tokens = 0
    for ability in each(box.of_card[card] & ~game.spent):
        tokens += box.effects[ability, state.STRIKES]
    return tokens


@kernel
def _is_its_moment(game: Game, box: Tables, card: int) -> bool:
    """For one of the box's own cards."""
    if has(box.miss_cards, card):
        return game.moment == state.AFTER_THROW and game.tokens_removed == 0
    if has(box.striking_cards, card):
        is_in_time = game.moment != state.BEFORE_THROW or tokens_taken(game, box, card) > 0
        return strikable(game, box) != 0 and is_in_time
    if has(box.roll_cards, card):
        has_rolled = game.moment == state.AFTER_DRAW or game.moment == state.AFTER_ROLL
        return has_rolled and game.may_move != 0 and game.depth == 0
    # A card that draws waits for an ability that is drawing, which bounds how deep they go.
    return _takes_any_card(game) and (game.depth == 0 or box.card_effects[card, state.DRAWS] == 0)


@rare_kernel
def users_of(game: Game, box: Tables, card: int) -> int:
    """The set of heroes for whom one of the box's own cards would change something now.

    For a card that names no hero, that is only 0.
    """
    if not _is_its_moment(game, box, card) or payers(game, card) == 0:
        return 0
    everyone = bit(game.heroes) - 1 if has(box.aimed_cards, card) else bit(0)
    heroes = 0
    for ability in each(box.of_card[card] & ~game.spent):
        effects = box.effects[ability]
        lives, steps = effects[state.LIVES], effects[state.STEPS]
        patients = 0 if lives == 0 else game.hurt if lives > 0 else game.alive
        if (
            (patients != 0 and has(box.on_all, ability))
            or (steps > 0 or (steps < 0 and game.steps_left > 0))
            or (effects[state.SHIELD] != 0 and not game.is_shielded)
            or (effects[state.DRAWS] != 0 and game.pile_size > 0)
            or effects[state.RETHROW] | effects[state.STRIKES] | effects[state.BURNS] != 0
        ):
            return everyone
        heroes |= patients
    return heroes


@kernel
def usable(game: Game, box: Tables) -> int:
    """The set of the box's own cards that can be played now."""
    cards = game.held_kinds & -bit(state.FIRST_NEW_CARD)
    if rarely(cards):
        if not is_fighting(game):  # most are held for a fight, and need no closer look
            cards &= ~box.miss_cards & ~(0 if box.cards_outside_fights else box.striking_cards)
        for card in each(cards):
            cards &= ~((users_of(game, box, card) == 0) << card)
    return cards


@kernel
def struck_monsters(game: Game) -> int:
    """At WHICH_TOKEN: the set of those from which it may come."""
    return game.firings[game.depth - 1, state.STRUCK]


@kernel
def can_play_cards(game: Game, box: Tables) -> bool:
    if rarely(box.cards_outside_fights or game.moment == state.BEFORE_THROW):
        for location in each(strikable(game, box)):
            if cards_against(game, location):
                return True
    return healable(game) | sendable(game, box) != 0 or usable(game, box) != 0


@kernel
def can_help(game: Game, box: Tables) -> bool:
    """Once the monster is gone, bandages can as well wait for the start of the next turn."""
    location = game.position[game.active]
    if not has(game.face_up, location):
        return False
    return healable(game) | cards_against(game, location) != 0 or usable(game, box) != 0


@kernel
def subjects_of_play(game: Game, box: Tables, kind: int) -> int:
    """The set of subjects on which a card can be played now; only 0 if the kind names none."""
    question = game.phase
    if kind == actions.JUMP:
        return bit(0) if question <= state.WALK_OR_JUMP and can_jump(game, box) else 0
    if kind == actions.LAY:
        if question == state.LAY_TILE:
            return bit(game.tile_to_lay)
        return box.turnable_tiles if question == state.TURN_TILE else 0
    if kind == actions.SEND:
        return sendable(game, box) if question == state.PLAY_CARDS else 0
    sharing_is_asked = question == state.PLAY_CARDS or question == state.HELP_FIGHT
    if kind == actions.HEAL:
        return healable(game) if sharing_is_asked else 0
    if kind == actions.STRIKE:
        return game.held_kinds if sharing_is_asked else 0
    if kind == actions.USE:
        return usable(game, box) if sharing_is_asked else 0
    if kind == actions.TAKE:
        return bit(state.POWER_KINDS) - 1 if question == state.WHICH_TOKEN else 0
    return 0  # a policy may answer with any number


@kernel
def targets_of_play(game: Game, box: Tables, kind: int, subject: int) -> int:
    """The set of locations, turns or heroes that go with a subject; only 0 if it names none."""
    if kind == actions.JUMP or kind == actions.SEND:
        return jump_targets(game, box, game.active if kind == actions.JUMP else subject)
    if kind == actions.LAY:
        return (bit(box.tile_turns[subject]) - 1) & ~bit(game.tile_turn[subject])
    if kind == actions.USE:
        return users_of(game, box, subject)
    monsters = 0
    if kind == actions.TAKE:
        for location in each(struck_monsters(game)):
            monsters |= has(game.powers_at[location], subject) << location
        return monsters
    if kind != actions.STRIKE:
        return bit(0)
    for location in each(strikable(game, box)):
        if has(cards_against(game, location), subject):
            monsters |= bit(location)
    return monsters


@kernel
def idle_answer(question: int) -> int:
    """What a team does that forgoes all else."""
    return actions.ROLL if question == state.BEGIN_TURN else actions.PASS


@kernel
def is_spared(game: Game, box: Tables) -> bool:
    """Whether the rules would not have asked this, given the options that are now forgone."""
    if game.phase == state.LAY_TILE or game.phase == state.TURN_TILE:
        return has(game.forgone, state.TURNING_TILES)
    if game.phase == state.PLAY_CARDS:
        return not can_play_cards(game, box)
    if game.phase > state.WALK_OR_JUMP or can_jump(game, box):
        return False
    return game.phase == state.WALK_OR_JUMP or not (can_fight(game) or can_wait(game, box))
