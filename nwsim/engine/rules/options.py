"""What the team can do right now. `legality` and the rules that ask questions both build on it."""

from nwsim.engine import actions, state
from nwsim.engine.state import BANDAGE, CROSSROAD, NIGHTWATCH, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, has, kernel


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
    if not has(game.held_kinds & ~game.refused, VEGA):
        return False
    return (game.may_move != 0) & (jump_targets(game, box, game.active) != 0)


@kernel
def can_turn_tiles(game: Game) -> bool:
    return has(game.held_kinds & ~game.refused, CROSSROAD)


@kernel
def healable(game: Game) -> int:
    """The set of heroes on whom a bandage can be played."""
    return game.hurt if has(game.held_kinds, BANDAGE) and _takes_any_card(game) else 0


@kernel
def _takes_any_card(game: Game) -> bool:
    """The moments that only some boxes have are for one kind of card each."""
    return game.moment <= state.AFTER_THROW


@kernel
def sendable(game: Game, box: Tables) -> int:
    """The set of heroes who can jump out of turn."""
    if (
        has(game.forgone, state.SENDING)
        or not has(game.held_kinds, VEGA)
        or not _takes_any_card(game)
    ):
        return 0
    heroes = game.alive & ~bit(game.active)
    if box.locations == 1:  # whoever stands on it has nowhere to go
        for hero in each(heroes):
            if game.position[hero] == 0:
                heroes &= ~bit(hero)
    return heroes


@kernel
def strikable(game: Game, box: Tables) -> int:
    """The set of monsters on which cards can be played."""
    if is_fighting(game):
        return bit(game.position[game.active])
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
    return 0 if has(game.barred, hero) and card <= NIGHTWATCH else game.hands[hero, card]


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
    """The set of cards that the team holds, and may play, against a monster."""
    cards = game.held_kinds & (game.powers_at[location] | bit(NIGHTWATCH))
    if game.barred:
        for card in each(cards):
            if payers(game, card) == 0:
                cards &= ~bit(card)
    return cards


@kernel
def can_play_cards(game: Game, box: Tables) -> bool:
    if box.cards_outside_fights or game.moment == state.BEFORE_THROW:
        for location in each(strikable(game, box)):
            if cards_against(game, location):
                return True
    return healable(game) | sendable(game, box) != 0


@kernel
def can_help(game: Game) -> bool:
    """Once the monster is gone, bandages can as well wait for the start of the next turn."""
    location = game.position[game.active]
    return has(game.face_up, location) and healable(game) | cards_against(game, location) != 0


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
    return 0  # a policy may answer with any number


@kernel
def targets_of_play(game: Game, box: Tables, kind: int, subject: int) -> int:
    """The set of locations or turns that go with a subject; only 0 if the kind names none."""
    if kind == actions.JUMP or kind == actions.SEND:
        return jump_targets(game, box, game.active if kind == actions.JUMP else subject)
    if kind == actions.LAY:
        return (bit(box.tile_turns[subject]) - 1) & ~bit(game.tile_turn[subject])
    if kind != actions.STRIKE:
        return bit(0)
    monsters = 0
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
