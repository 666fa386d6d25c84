"""What abilities are worth to the built-in players, who know none of them by name.

Each effect has one price. A worth is a sum of prices, counted in lives. The prices are rules of
thumb, and `hurry` is near 0 with time to spare and above 1 when the pile may run out first.
"""

from typing import NamedTuple

import numpy as np

from nwsim.box.abilities import EFFECTS
from nwsim.engine import state
from nwsim.engine.rules.triggers import quiet_turns
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, bit, count_bits, each, has, kernel, rare_kernel


class Price(NamedTuple):
    """Of one unit of an effect: see `_units`."""

    lives: float = 0.0
    tokens: float = 0.0
    rolls: float = 0.0
    cards: float = 0.0  # off the pile, and each takes with it the rolls that it would have allowed
    saves: float = 0.0  # the chance that a miss then costs nothing


PRICES = {
    "lives": Price(lives=1.0),
    "steps": Price(rolls=1.0),
    "rethrow": Price(tokens=1.0, saves=1.0),
    "shield": Price(saves=1.0),
    "strike": Price(tokens=1.0, saves=1.0),
    "draw": Price(lives=0.6, cards=1.0),
    "burn": Price(lives=-0.9, cards=1.0),
}
_LIVES, _TOKENS, _ROLLS, _CARDS, _SAVES = zip(*(PRICES[name] for name in EFFECTS), strict=True)
_EFFECT_COUNT = len(EFFECTS)

SOMEONE = -1  # in place of a hero: for some later moment, when an effect counts in full
DOOM = 3.0  # in lives: what it adds to a harm that it would lose the game
USUAL_HIT, USUAL_TOKENS = 0.35, 2  # in a fight that is worth a card
DEAREST_TOKEN = 3.0
RARE_DRAWS = 0.02  # a draw chance; rolls are no dearer for a smaller one
SOON = 3  # turns
LONG_QUIET = 12  # turns; a timer of that length runs out half as often as it could


@kernel
def token_price(hit: float) -> float:
    """The misses that it takes to get one with the dice."""
    return (1 - hit) / max(hit, (1 - hit) / DEAREST_TOKEN)


@kernel
def roll_price(hurry: float) -> float:
    return 0.02 + 0.1 * hurry * hurry


@kernel
def rough_hurry(game: Game) -> float:
    """For a player who has no better idea of it."""
    return 4 / (game.pile_size + 1)


@kernel
def _most_lives(box: Tables, hero: int) -> int:
    return box.max_lives + box.extra_lives[hero]


@kernel
def _lives_gained(game: Game, box: Tables, ability: int, hero: int) -> int:
    """A blow counts in full even past a last life, so that a weak hero shuns it too."""
    size, is_for_all = box.effects[ability, state.LIVES], has(box.on_all, ability)
    if hero == SOMEONE:
        return min(size, box.max_lives) * (game.heroes if is_for_all else 1)
    heroes = bit(game.heroes) - 1 if is_for_all else bit(hero)
    if size < 0:
        return size * count_bits(heroes & game.alive)
    gained = 0
    for patient in each(heroes):
        wound = patient == hero and has(box.firing[state.ON_WOUND], ability)
        gained += min(size, _most_lives(box, patient) - game.lives[patient] + wound)
    return gained


@kernel
def _units(
    game: Game, box: Tables, ability: int, effect: int, hero: int, hit: float, tokens: int
) -> float:
    """How much of an effect would come about."""
    size = box.effects[ability, effect]
    if effect == state.LIVES:
        return _lives_gained(game, box, ability, hero)
    if effect == state.STEPS:
        return size * box.rolls_a_step
    if effect == state.RETHROW:
        return hit
    if effect == state.STRIKES:
        return min(size, tokens)
    return min(size, game.pile_size) if _CARDS[effect] and hero != SOMEONE else size


@kernel
def _rolls(box: Tables, effect: int) -> float:
    rolls: float = _ROLLS[effect] - _CARDS[effect] / max(box.draw_chance, RARE_DRAWS)
    return rolls


@rare_kernel
def worth_in_fight(
    game: Game,
    box: Tables,
    abilities: int,
    hero: int,
    hurry: float,
    hit: float,
    tokens: int,
    stake: float,
) -> float:
    """Of a set of abilities that fire for a hero. The monster has so many tokens, a throw has that
    chance to hit it, and `stake` is what the fight will cost if nothing is done."""
    worth, unsaved = 0.0, 1.0
    for ability in each(abilities & ~game.spent):
        for effect in range(_EFFECT_COUNT):
            if box.effects[ability, effect] != 0:
                units = _units(game, box, ability, effect, hero, hit, tokens)
                price = _LIVES[effect] + _TOKENS[effect] * token_price(hit)
                worth += units * (price + _rolls(box, effect) * roll_price(hurry))
                unsaved *= 1 - _SAVES[effect] * min(units, 1.0)
    return worth + (1 - unsaved) * stake


@kernel
def worth_of(game: Game, box: Tables, abilities: int, hero: int, hurry: float) -> float:
    """Of a set of abilities that fire for a hero while no miss is at stake."""
    if abilities == 0:
        return 0.0
    worth = worth_in_fight(game, box, abilities, hero, hurry, 0.0, 0, 0.0)
    is_fatal = worth < 0 and hero != SOMEONE and loses_game(game, box, abilities, hero)
    return worth - DOOM * is_fatal


@kernel
def worth_in_hand(game: Game, box: Tables, card: int, hurry: float) -> float:
    """What one of the box's own cards will bring at a good moment."""
    abilities = box.of_card[card]
    return worth_in_fight(game, box, abilities, SOMEONE, hurry, USUAL_HIT, USUAL_TOKENS, 1.0)


@kernel
def is_safe(game: Game, box: Tables, abilities: int, hero: int) -> bool:
    """Whether another hero would outlive all that these abilities could do to it."""
    blows = 0
    for ability in each(abilities & box.on_all):
        blows -= min(box.effects[ability, state.LIVES], 0)
    for other in each(game.alive & ~bit(hero)):
        if game.lives[other] > blows:
            return True
    return False


def usual_worths(box: Tables) -> Floats:
    """By ability: what it brings if it counts in full, with no miss at stake."""
    game = Game()
    game.heroes = box.heroes
    return np.array([worth_of(game, box, bit(n), SOMEONE, 0.0) for n in range(box.abilities)])


def weighty_abilities(box: Tables) -> int:
    """The set of those that make a fight better or worse. A help after a miss that has few uses
    does not, since it will as well serve later."""
    of_fights = sum(box.firing[when] for when in (state.ON_REVEAL, state.ON_WOUND, state.ON_DEFEAT))
    harms = sum(bit(ability) for ability, worth in enumerate(usual_worths(box)) if worth < 0)
    return int(of_fights | box.firing[state.ON_MISS] & (harms | ~box.limited))


@rare_kernel
def kills_all(game: Game, box: Tables, abilities: int, hero: int) -> bool:
    """Whether a set of abilities that fire for a hero would leave nobody alive."""
    abilities &= ~game.spent
    if is_safe(game, box, abilities, hero):
        return False
    fatal = abilities  # those after which each hero so far lies dead
    for patient in range(game.heroes):
        wound = patient == hero and abilities & box.firing[state.ON_WOUND] != 0
        lives = game.lives[patient] - wound
        for ability in each(abilities):
            if patient == hero or has(box.on_all, ability):
                lives += box.effects[ability, state.LIVES]
                lives = min(max(lives, 0), _most_lives(box, patient))
            fatal &= ~((lives > 0) << ability)
    return fatal != 0


@rare_kernel
def loses_game(game: Game, box: Tables, abilities: int, hero: int) -> bool:
    drawn = burnt = 0
    for ability in each(abilities & ~game.spent):
        drawn += box.effects[ability, state.DRAWS]
        burnt += box.effects[ability, state.BURNS]
    runs_out = drawn + burnt >= game.pile_size + box.win_after_last_card
    if runs_out and (burnt > 0 or not box.win_after_last_card):
        return True
    return kills_all(game, box, abilities, hero)


@kernel
def due_for(game: Game, box: Tables, when: int, hero: int, kind: int) -> int:
    """The set of abilities that would fire, with a monster of a kind as in `Game.kind_at`."""
    return box.firing[when] & box.of_hero[hero] & box.of_kind[kind] & ~game.spent


@kernel
def wound_price(game: Game, box: Tables, hero: int, kind: int, hurry: float) -> float:
    """The life for a miss, and all that follows it."""
    return 1 - worth_of(game, box, due_for(game, box, state.ON_WOUND, hero, kind), hero, hurry)


@kernel
def miss_price(
    game: Game, box: Tables, hero: int, kind: int, hurry: float, hit: float, stake: float
) -> float:
    """What is left of `stake` once the abilities for a miss have had their say."""
    due = due_for(game, box, state.ON_MISS, hero, kind)
    if due == 0:
        return stake
    worth = worth_in_fight(game, box, due, hero, hurry, hit, 0, stake)
    return stake - worth + DOOM * (worth < 0 and loses_game(game, box, due, hero))


@kernel
def unseen_of_kind(game: Game, box: Tables, kind: int) -> int:
    """How many of the unseen monsters are of a kind, as in `Game.kind_at`."""
    if kind > 0:
        return game.unseen_kinds[kind - 1]
    plain = game.unseen_monsters
    for other in range(box.monster_kinds):
        plain -= game.unseen_kinds[other]
    return plain


@kernel
def _firings_a_turn(game: Game, box: Tables, ability: int) -> float:
    """For a team that walks and does not fight."""
    if has(box.firing[state.ON_QUIET], ability):
        turns = box.quiet_turns[ability]
        return LONG_QUIET / (turns * (turns + LONG_QUIET))
    owners = 0
    for hero in range(game.heroes):
        owners += has(box.of_hero[hero], ability)
    return owners / game.heroes


@kernel
def _timers(game: Game, box: Tables) -> int:
    return (box.firing[state.ON_QUIET] | box.firing[state.ON_ROLL]) & ~game.spent


@rare_kernel
def timers_due(game: Game, box: Tables) -> int:
    """The set of abilities that will fire soon, unless there is a fight."""
    due = 0
    for ability in each(box.firing[state.ON_QUIET] & ~game.spent):
        period = box.quiet_turns[ability]
        turns_left = period - max(quiet_turns(game), 0) % period
        due |= (turns_left <= min(SOON, max(period // 2, 1))) << ability
    return due


@rare_kernel
def cost_of_delay(game: Game, box: Tables) -> float:
    """The lives that abilities take for each turn in which the team only walks."""
    cost = 0.0
    for ability in each(_timers(game, box)):
        cost -= _firings_a_turn(game, box, ability) * worth_of(game, box, bit(ability), SOMEONE, 0)
    return max(cost, 0.0)


@rare_kernel
def rolls_a_turn(game: Game, box: Tables) -> float:
    """How many of the rolls that the pile allows go by in such a turn. Without abilities, 1."""
    rolls, cards = 1.0, 0
    for card in range(box.card_kinds):
        cards += box.cards[card]
    for ability in each(_timers(game, box)):
        rolls -= _firings_a_turn(game, box, ability) * _rolls_gained(game, box, bit(ability))
    for card in each(new_cards(bit(box.card_kinds) - 1 & ~box.held_cards & ~box.duds)):
        chance = box.draw_chance * box.cards[card] / max(cards, 1)
        rolls -= chance * _rolls_gained(game, box, box.of_card[card])
    return max(rolls, 0.5)


@rare_kernel
def _rolls_gained(game: Game, box: Tables, abilities: int) -> float:
    rolls = 0.0
    for ability in each(abilities & ~game.spent):
        for effect in range(_EFFECT_COUNT):
            if _ROLLS[effect] or _CARDS[effect]:
                rolls += _units(game, box, ability, effect, SOMEONE, 0.0, 0) * _rolls(box, effect)
    return rolls


@kernel
def new_cards(cards: int) -> int:
    """Those of a set that are the box's own."""
    return cards & -bit(state.FIRST_NEW_CARD)


@kernel
def lives_of(game: Game, box: Tables, card: int) -> int:
    """The lives that one of the box's own cards gives or saves, or if negative takes."""
    abilities, effects = box.of_card[card], box.card_effects[card]
    heroes = game.heroes if abilities & box.on_all else 1
    lives = min(effects[state.LIVES], box.max_lives) * heroes + effects[state.SHIELD]
    return lives if abilities & ~game.spent else 0


@rare_kernel
def lives_in_hand(game: Game, box: Tables) -> int:
    """In the box's own cards."""
    lives = 0
    for card in each(new_cards(game.held_kinds)):
        lives += game.held[card] * max(lives_of(game, box, card), 0)
    return lives


@rare_kernel
def lives_in_pile(game: Game, box: Tables) -> tuple[int, int]:
    """Those that the box's own cards will give, and those that they will take."""
    given = taken = 0
    for card in each(new_cards(game.pile_kinds & ~box.duds)):
        lives = game.pile[card] * lives_of(game, box, card)
        given += max(lives, 0)
        taken += 0 if has(box.held_cards, card) else max(-lives, 0)
    return given, taken


@rare_kernel
def is_in_peril(game: Game, box: Tables) -> bool:
    """Whether something in this turn could kill the team before a card can be played."""
    hero = game.active
    if is_safe(game, box, -1, hero):
        return False
    for card in each(game.pile_kinds & ~box.held_cards & ~box.duds):
        if kills_all(game, box, box.of_card[card], hero):
            return True
    if kills_all(game, box, _timers(game, box) & box.of_hero[hero], hero):
        return True
    return may_reveal_death(game, box, hero)


@kernel
def may_reveal_death(game: Game, box: Tables, hero: int) -> bool:
    """Whether turning up a card could kill the team."""
    if box.firing[state.ON_REVEAL] == 0 or is_safe(game, box, box.firing[state.ON_REVEAL], hero):
        return False
    for kind in range(box.monster_kinds + 1):
        due = due_for(game, box, state.ON_REVEAL, hero, kind)
        if due and unseen_of_kind(game, box, kind) > 0 and kills_all(game, box, due, hero):
            return game.face_down != 0
    return False
