"""Which cards `skilled` plays, keeps and throws away."""

from nwsim.ai import own_cards, prices
from nwsim.ai.builtin.skilled import judgement
from nwsim.ai.builtin.skilled.judgement import hurry_of
from nwsim.ai.builtin.skilled.weights import Skill
from nwsim.ai.catalogue import builtin
from nwsim.ai.hands import (
    cards_after_a_miss,
    cards_finish,
    comes_back_soon,
    has_spare,
    is_on_last_life,
    own_cards_finish,
    weakest_heroes,
)
from nwsim.ai.routes import is_cut_off
from nwsim.engine import silence, state
from nwsim.engine.actions import PASS, discard, heal, pay, send, strike, subject_of
from nwsim.engine.rules import options
from nwsim.engine.rules.cards import card_for
from nwsim.engine.state import BANDAGE, CROSSROAD, NIGHTWATCH, SKULL, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, each, has, kernel, lowest_bit, rare_kernel, rarely

CERTAIN, EVEN_ODDS = 100.0, 0.5
SHORT_WAIT = 3  # turns; it spends no bandage on a hero who comes back after those


@builtin("skilled", "sharing", games=20_000)
@kernel
def sharing(game: Game, box: Tables, memory: Skill) -> int:
    """Holds bandages until they are needed, and keeps the cards that the monsters call for."""
    if game.phase == state.WHO_PAYS:
        return _most_crowded_payer(game)
    if game.phase == state.OVER_LIMIT:
        return _discard_cheapest(game, box, memory)
    is_start = game.moment == state.TURN_START
    if rarely(game.has_abilities) and not (
        is_start and memory._passed[game.active] == game.changes
    ):
        action = _answer_abilities(game, box, memory)
        if action != PASS:
            return action
        memory._passed[game.active] = game.changes * is_start
    if rarely(game.moment == state.BEFORE_THROW):
        return _strike_first(game, box, memory)
    if not box.cards_outside_fights and (not game.has_abilities or _can_wait(game, box)):
        memory._silence = silence.until(-1, 1, -1, game.changes if game.has_abilities else -1)
    in_fight = game.phase == state.HELP_FIGHT
    if in_fight or box.cards_outside_fights:
        action = _best_strike(game, box, memory)
        if action != PASS:
            return action
    if in_fight:
        return heal(game.active) if _facing_defeat(game) and _can_heal(game, game.active) else PASS
    if options.healable(game):
        action = _heal_if_due(game, box, memory)
        if action != PASS:
            return action
    return _best_send(game, box, memory) if judgement.is_spare(game, box, VEGA) else PASS


@rare_kernel
def _answer_abilities(game: Game, box: Tables, skill: Skill) -> int:
    """PASS leaves the question to the rulebook's cards."""
    if game.phase == state.WHICH_TOKEN:
        return own_cards.hardest_token(game, box)
    in_fight, action = game.phase == state.HELP_FIGHT, PASS
    if in_fight:  # a power card fits few monsters, so it goes before one that fits any
        action = _best_strike(game, box, skill)
        if action != PASS and subject_of(action) != NIGHTWATCH:
            return action
    if prices.new_cards(game.held_kinds) and options.usable(game, box):
        use = _best_use(game, box, skill)
        if use != PASS and (action == PASS or own_cards.has_missed(game)):
            return use
    if action != PASS or options.healable(game) == 0:
        return action
    if in_fight:
        is_due = own_cards.has_missed(game) and own_cards.wound_is_fatal(game, box)
    else:
        is_due = game.moment == state.TURN_START and prices.is_in_peril(game, box)
    patients = options.healable(game)
    return heal(lowest_bit(patients & game.alive or patients)) if is_due else PASS


@kernel
def _best_use(game: Game, box: Tables, skill: Skill) -> int:
    hurry, room, goals = hurry_of(game, box, skill), 0.0, 0
    if game.hand_size[game.active] > box.hand_limit:
        cheapest = subject_of(_discard_cheapest(game, box, skill))
        room = _worth_keeping(game, box, skill, cheapest) / skill.keep_bandage
    if prices.new_cards(game.held_kinds & box.roll_cards) and game.moment != state.TURN_START:
        judgement.note_appeals(game, box, skill, game.active)
        for location in each(game.face_down | game.face_up):
            goals |= (judgement.appeal_of(skill, game.active, location) > 0) << location
    # With few monsters left, a better moment may never come.
    left = count_bits(game.face_down | game.face_up)
    return own_cards.best_use(game, box, hurry, left / (left + 1), room, goals)


@rare_kernel
def _can_wait(game: Game, box: Tables) -> bool:
    """Whether no ability can call for a card outside a fight before the pieces change."""
    if prices.new_cards(game.held_kinds & ~box.miss_cards & ~box.striking_cards):
        return False
    for hero in range(game.heroes if game.hurt and game.held[BANDAGE] else 0):
        if not prices.is_safe(game, box, -1, hero):
            return False
    return True


@kernel
def _most_crowded_payer(game: Game) -> int:
    """It goes by the cards that are worth keeping, of which Vega counts for half."""
    most, payer = -1, 0
    for hero in each(options.payers(game, card_for(game.unpaid))):
        load = 2 * judgement.cards_to_keep(game, hero) - game.hands[hero, VEGA]
        if load > most:
            most, payer = load, hero
    return pay(payer)


@kernel
def _can_heal(game: Game, hero: int) -> bool:
    return has(options.healable(game), hero)


@kernel
def _facing_defeat(game: Game) -> bool:
    return own_cards.has_missed(game) and is_on_last_life(game)


@kernel
def _heal_if_due(game: Game, box: Tables, skill: Skill) -> int:
    """A bandage in hand can go to whoever needs it, so it waits for a reason."""
    hero = game.active
    if judgement.is_spare(game, box, BANDAGE):
        return heal(lowest_bit(weakest_heroes(game, game.hurt)))
    if game.moment != state.TURN_START or not _can_heal(game, hero):
        return PASS
    if is_on_last_life(game):  # a skull would end the game before any card could be played
        return heal(hero)
    if game.lives[hero] > 0 or comes_back_soon(game, box, hero, SHORT_WAIT):
        return PASS
    skulls = 0 if has(box.duds, SKULL) else game.pile[SKULL]
    if prices.new_cards(game.pile_kinds):
        skulls += prices.lives_in_pile(game, box)[1]
    score = (
        skill.revive
        + skill.revive_hurry * hurry_of(game, box, skill)
        + skill.revive_skulls * 10 * skulls / (game.pile_size + 1)  # the dead are immune
        + judgement.EAGER * judgement.plenty_of(game, box)
        + skill.revive_alone * (count_bits(game.alive) == 1)
    )
    return heal(hero) if score > 0 else PASS


@rare_kernel
def _strike_first(game: Game, box: Tables, skill: Skill) -> int:
    """A card that a miss would bar goes before the throw, if it would be worth a life then."""
    hero, location = game.active, game.position[game.active]
    cards, powers = options.cards_against(game, location), game.powers_at[location]
    if cards == 0:  # it is asked about one of the box's own
        return PASS
    if game.face_down | game.face_up == bit(location) and own_cards_finish(game, location):
        return strike(lowest_bit(cards), location)
    miss = 1 - box.hit_chances[hero, powers]
    if game.tokens_removed > 0 or cards_after_a_miss(game, box, hero) & powers or miss == 0:
        return PASS
    if is_on_last_life(game) and game.held[BANDAGE] == 0:
        return strike(lowest_bit(cards), location)
    life = judgement.life_price(game, box, skill, hero)
    if rarely(game.has_abilities):
        life *= own_cards.stake_of(game, box, hurry_of(game, box, skill)) / miss
    best, choice = 0.0, PASS
    for card in each(cards):
        if card == NIGHTWATCH:
            dies = game.lives[hero] == 1 and miss > EVEN_ODDS and game.held[BANDAGE] == 0
            score = 0.1 * dies
        else:
            score = skill.play_life * life * miss
            score += skill.play_worth * _power_worth(game, box, skill, card)
        if score > best:
            best, choice = score, strike(card, location)
    return choice


@kernel
def _best_strike(game: Game, box: Tables, skill: Skill) -> int:
    best, choice = 0.0, PASS
    for location in each(options.strikable(game, box)):
        for card in each(options.cards_against(game, location)):
            score = _strike_score(game, box, skill, card, location)
            if score > best:
                best, choice = score, strike(card, location)
    return choice


@kernel
def _strike_score(game: Game, box: Tables, skill: Skill, card: int, location: int) -> float:
    in_fight = game.phase == state.HELP_FIGHT
    missed = own_cards.has_missed(game)
    finishes = card == NIGHTWATCH or cards_finish(game, location)
    if finishes and game.face_down | game.face_up == bit(location):
        return CERTAIN
    hurry = hurry_of(game, box, skill)
    if not in_fight:
        # A card that waits for a miss saves a life too, so it needs a reason to go now.
        if has_spare(game, box, card) and _discard_cheapest(game, box, skill) == discard(card):
            return CERTAIN
        return hurry - skill.play_remote_hurry if finishes and card != NIGHTWATCH else 0.0
    score = CERTAIN * (_facing_defeat(game) and not _can_heal(game, game.active))
    if rarely(game.has_abilities) and missed:
        score += _worse_than_a_life(game, box, skill, hurry)
    if card == NIGHTWATCH:
        return (
            score
            + skill.nightwatch
            + skill.nightwatch_miss * missed
            + skill.nightwatch_token * game.tokens_left[location]
            + skill.nightwatch_hard * (1 - box.hit_chances[game.active, game.powers_at[location]])
            + skill.nightwatch_hurry * hurry
        )
    full, tight = judgement.crowded_cards(game, box)
    if missed:
        score += skill.play_on_miss + skill.play_life * judgement.life_price(
            game, box, skill, game.active
        )
    else:
        score += skill.play_on_hit + skill.play_finish_on_hit * finishes
    return (
        score
        + skill.play_hurry * hurry
        + skill.play_finish * finishes
        + skill.play_crowded * has(full, card)
        + skill.play_tight * has(tight, card)
        + skill.play_copies_coming * min(game.pile[card], 3)
        + skill.play_worth * _power_worth(game, box, skill, card)
        + skill.play_hard_to_roll * (1 - 2 * box.hit_chances[game.active, bit(card)])
        + skill.play_twin_token * (game.tokens[location, card] > 1)
    )


@rare_kernel
def _worse_than_a_life(game: Game, box: Tables, skill: Skill, hurry: float) -> float:
    """What the abilities that would follow this miss add to the score of a card."""
    more = own_cards.stake_of(game, box, hurry) - 1
    if more > 0 and own_cards.wound_is_fatal(game, box):
        return CERTAIN
    price: float = skill.play_life * judgement.life_price(game, box, skill, game.active)
    return price * more


@rare_kernel
def _power_worth(game: Game, box: Tables, skill: Skill, power: int) -> float:
    showing = lone = 0
    for location in each(game.face_up):
        showing += game.tokens[location, power]
        lone += game.powers_at[location] == bit(power)
    tokens_to_come = count_bits(game.face_down) * box.tokens_each
    unseen = game.unseen_tokens[power] * tokens_to_come / max(game.unseen_token_total, 1)
    if showing == 0 and unseen == 0:
        return -CERTAIN
    easiest = box._best_hits[bit(game.heroes) - 1, bit(power)]
    return (
        skill.keep_power
        + skill.keep_showing * min(showing, 3)
        + skill.keep_unseen * min(unseen, 4.0)
        + skill.keep_lone * min(lone, 2)
        + skill.keep_coming * min(game.pile[power], 3)
        + skill.keep_copies * (game.held[power] - 1)
        + skill.keep_easy_to_roll * easiest
    )


@rare_kernel
def _discard_cheapest(game: Game, box: Tables, skill: Skill) -> int:
    least, choice = 2 * CERTAIN, 0
    for card in each(options.cards_in_hand(game, game.active)):
        worth = _worth_keeping(game, box, skill, card)
        if worth < least or choice == 0:
            least, choice = worth, discard(card)
    return choice


@kernel
def _worth_keeping(game: Game, box: Tables, skill: Skill, card: int) -> float:
    if card < NIGHTWATCH:
        return _power_worth(game, box, skill, card)
    if card == BANDAGE:
        return skill.keep_bandage
    if card >= state.FIRST_NEW_CARD:
        lives = prices.worth_in_hand(game, box, card, hurry_of(game, box, skill))
        return skill.keep_bandage * lives if lives > 0 else -CERTAIN
    if card == NIGHTWATCH or (game.held[card] == 1 and is_cut_off(game, box)):
        return CERTAIN
    return 0.0 if card == CROSSROAD else skill.keep_vega


@kernel
def _best_send(game: Game, box: Tables, skill: Skill) -> int:
    best, choice = 0.0, PASS
    for hero in each(options.sendable(game, box)):
        judgement.note_appeals(game, box, skill, hero)
        for location in each(
            (game.face_down | game.face_up) & options.jump_targets(game, box, hero)
        ):
            score = judgement.appeal_of(skill, hero, location) + skill.send
            if score > best:
                best, choice = score, send(hero, location)
    return choice
