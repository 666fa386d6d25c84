"""`expert` with one bad habit, set as a parameter. What the habit costs is the worth of a tip."""

from nwsim.policy import *

base = "expert"
LATE = 10  # cards in the pile


class Habit(Memory):
    heals_at_once: bool = False
    revives_at_once: bool = False
    never_revives: bool = False
    risks_the_last_life: bool = False
    spends_after_a_hit: bool = False
    spends_nightwatch_at_once: bool = False
    discards_at_random: bool = False
    keeps_crossroads: bool = False
    never_jumps: bool = False
    never_leaves: bool = False
    never_hurries: bool = False
    dead_always_roll: bool = False


def movement(game: Game, box: Tables, memory: Habit) -> int:
    hero = game.active
    if memory.dead_always_roll and game.lives[hero] == 0:
        return ROLL
    here = game.position[hero]
    can_fight = is_legal(game, box, FIGHT)
    if memory.never_leaves and can_fight and hit_chance(game, box, hero, here) > 0:
        return FIGHT
    if memory.never_hurries and 0 < game.pile_size <= LATE and not cards_against(game, here):
        if can_fight:
            return ROLL
        if is_legal(game, box, STOP):
            return step_toward(game, box, game.face_up | game.face_down)
    return DEFER


def sharing(game: Game, box: Tables, memory: Habit) -> int:
    if game.phase == OVER_LIMIT and memory.discards_at_random:
        return random_choice(memory, legal_actions(game, box, memory))
    if game.phase == OVER_LIMIT and memory.keeps_crossroads and game.hands[game.active, CROSSROAD]:
        start = random_below(memory, NIGHTWATCH)  # the powers come before it
        for power in range(start, start + NIGHTWATCH):
            if game.hands[game.active, power % NIGHTWATCH]:
                return discard(power % NIGHTWATCH)
    if game.phase == PLAY_CARDS and game.moment == TURN_START:
        is_last_life = count(game.alive) == 1 and game.lives[game.active] == 1
        if memory.risks_the_last_life and is_last_life:
            return PASS
        if memory.never_revives and game.lives[game.active] == 0:
            return PASS
    if memory.never_jumps and card_due(game) == VEGA and is_legal(game, box, PASS):
        return PASS
    weakest = weakest_hero(game)
    is_due = memory.heals_at_once or (memory.revives_at_once and game.lives[weakest] == 0)
    if game.phase == PLAY_CARDS and is_due and is_legal(game, box, heal(weakest)):
        return heal(weakest)
    if game.phase == HELP_FIGHT:
        here, hit = game.position[game.active], game.tokens_removed > 0
        cards = cards_against(game, here)
        if memory.spends_nightwatch_at_once and not hit and cards == only(NIGHTWATCH):
            return strike(NIGHTWATCH, here)
        if memory.spends_after_a_hit and hit:
            for card in each(cards & ~only(NIGHTWATCH)):
                return strike(card, here)
    return DEFER
