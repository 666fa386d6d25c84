"""The `casual` team: a model of a family at play. It is not fitted to people."""

from typing import Annotated, ClassVar

from nwsim.ai import own_cards, prices
from nwsim.ai.builtin.baselines import random_discard
from nwsim.ai.catalogue import builtin, team
from nwsim.ai.hands import (
    cards_after_a_miss,
    cards_finish,
    comes_back_soon,
    fullest_payer,
    weakest_heroes,
)
from nwsim.ai.helpers import random_fraction, random_member, silent_until_change
from nwsim.ai.policy import forgoes
from nwsim.ai.routes import steps_to_nearest, turn_that_shortens, ways_toward
from nwsim.engine import silence, state
from nwsim.engine.actions import (
    FIGHT,
    PASS,
    ROLL,
    SEND,
    STOP,
    STRIKE,
    WAIT,
    discard,
    heal,
    jump,
    kind_of,
    step,
    strike,
    subject_of,
)
from nwsim.engine.driver import Memory
from nwsim.engine.rules import options
from nwsim.engine.rules.walking import may_stop
from nwsim.engine.state import BANDAGE, CROSSROAD, MAX_HEROES, NIGHTWATCH, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import Inline, Ints, bit, each, has, kernel, lowest_bit, rare_kernel, rarely
from nwsim.language import msg

team(
    "casual",
    "casual/casual/casual",
    msg("A model of a family: sensible, short-sighted, with slips."),
    rung=2,
)

GAMES = 100_000
FAIR_CHANCE = 0.5
THIN_PILE = 5
FAR_IN_ROLLS = 2.5
THRIFT = 0.5  # it plays one of the box's own cards for this share of what it could be worth
FELT_DELAY = 0.5  # lives a turn; a timer that costs more makes it take any fight
SHORT_WAIT = 1  # turns; it spends no bandage on a hero who comes back after that


class Habits(Memory):
    slips: float = 0.1  # the share of decisions that are made without a thought

    RANGES: ClassVar = {"slips": (0.0, 1.0)}

    # By hero: its targets, and `Game.changes` when they were found.
    _targets: Annotated[Ints, Inline(MAX_HEROES)]
    _found_at: Annotated[Ints, Inline(MAX_HEROES)]


@kernel
def _slips(habits: Habits) -> bool:
    return random_fraction(habits) < habits.slips


@kernel
def _known_targets(game: Game, box: Tables, habits: Habits) -> int:
    if habits._found_at[game.active] != game.changes:
        habits._found_at[game.active] = game.changes
        habits._targets[game.active] = _targets(game, box)
    return int(habits._targets[game.active])


@kernel
def _targets(game: Game, box: Tables) -> int:
    """Face-down cards, and monsters with fair odds or a card to match. In the end, any."""
    hero = game.active
    out_of_time = game.pile_size <= THIN_PILE or box.draw_chance == 0
    targets = game.face_down | (game.can_hit[hero] if out_of_time else 0)
    for location in each(game.face_up):
        fair = box.hit_chances[hero, game.powers_at[location]] >= FAIR_CHANCE
        targets |= (fair | (options.cards_against(game, location) != 0)) << location
    return (
        _second_thoughts(game, box, targets) if game.has_abilities and not out_of_time else targets
    )


@rare_kernel
def _second_thoughts(game: Game, box: Tables, targets: int) -> int:
    """A fight is still fair if a throw costs no more than it does at fair odds."""
    hero = game.active
    if box.firing[state.ON_QUIET] and prices.cost_of_delay(game, box) > FELT_DELAY:
        return targets | game.can_hit[hero]
    if prices.may_reveal_death(game, box, hero):
        targets &= ~game.face_down
    own = (box.firing[state.ON_MISS] & ~box.limited | box.firing[state.ON_WOUND]) & box.of_hero[
        hero
    ]
    for location in each(game.can_hit[hero] if own else 0):
        kind = int(game.kind_at[location])
        if own & box.of_kind[kind] and options.cards_against(game, location) == 0:
            hit = box.hit_chances[hero, game.powers_at[location]]
            stake = prices.wound_price(game, box, hero, kind, 0.0)
            cost = (1 - hit) * prices.miss_price(game, box, hero, kind, 0.0, hit, stake)
            targets = targets & ~bit(location) | (cost <= 1 - FAIR_CHANCE) << location
    return targets


@builtin("casual", "movement", games=GAMES)
@forgoes(WAIT)
def movement(game: Game, box: Tables, memory: Habits) -> int:
    """Heads for the nearest fair fight, and jumps if that is far. It counts no spaces ahead."""
    if game.phase == state.BEGIN_TURN and not (
        options.can_fight(game) or options.can_jump(game, box)
    ):
        return ROLL
    targets, slipped = _known_targets(game, box, memory), _slips(memory)
    if game.phase == state.NEXT_STEP:
        if rarely(slipped):
            return step(random_member(memory, game.ways))
        if may_stop(game) and options.stands_on(game, targets):
            return STOP
        return step(random_member(memory, ways_toward(game, box, targets)))
    if game.phase == state.BEGIN_TURN and options.can_fight(game):
        if slipped or options.stands_on(game, targets):
            return FIGHT
    elif options.can_jump(game, box) and targets != 0 and not slipped:
        steps = steps_to_nearest(box, game.layout, game.position[game.active], targets)
        if steps > FAR_IN_ROLLS * box.mean_roll:
            return jump(random_member(memory, targets))
    return ROLL if game.phase == state.BEGIN_TURN else PASS


@builtin("casual", "crossroads", games=GAMES)
def crossroads(game: Game, box: Tables, memory: Habits) -> int:
    """Lays the tiles as listed, and turns the one in its way if that saves a roll."""
    if game.moment != state.MID_WALK:
        memory._silence = silence.FOR_EVER
        return PASS
    if _slips(memory):
        return PASS
    beside = box.crossroads_near[game.position[game.active]]
    return turn_that_shortens(
        game, box, beside, _known_targets(game, box, memory), max(box.mean_roll, 1.0)
    )


@builtin("casual", "sharing", games=GAMES)
@forgoes(SEND)
def sharing(game: Game, box: Tables, memory: Habits) -> int:
    """Heals whoever is down to a life, answers a miss, and finishes a monster when it can."""
    if game.phase == state.WHO_PAYS:
        return fullest_payer(game)
    if game.phase == state.OVER_LIMIT:
        return random_discard(game, memory) if _slips(memory) else _obvious_discard(game, box)
    if game.phase == state.WHICH_TOKEN:
        return own_cards.hardest_token(game, box)
    action = _obvious_card(game, box, memory)
    if rarely(game.has_abilities):
        action = _or_own_card(game, box, action)
    if action == PASS and game.held_kinds >> state.FIRST_NEW_CARD == 0:
        silent_until_change(game, memory)
    return PASS if action == PASS or _slips(memory) else action


@rare_kernel
def _or_own_card(game: Game, box: Tables, action: int) -> int:
    """One of the box's own goes after a power card, and before a bandage or nightwatch."""
    if kind_of(action) == STRIKE and subject_of(action) != NIGHTWATCH:
        return action
    if options.usable(game, box):
        goals = game.face_down | game.can_hit[game.active]
        use = own_cards.best_use(game, box, prices.rough_hurry(game), THRIFT, 0.0, goals)
        return action if use == PASS else use
    return action


@kernel
def _obvious_card(game: Game, box: Tables, memory: Habits) -> int:
    if rarely(game.moment == state.BEFORE_THROW):
        return _card_before_the_throw(game, box)
    for location in each(options.strikable(game, box)):
        cards = options.cards_against(game, location)
        powers = cards & ~bit(NIGHTWATCH)
        missed = own_cards.has_missed(game)
        if powers and (missed or cards_finish(game, location)):
            return strike(random_member(memory, powers), location)
        if cards and missed:
            return strike(NIGHTWATCH, location)
    patients = options.healable(game)
    for hero in each(patients if box.revive_after else 0):
        patients &= ~(comes_back_soon(game, box, hero, SHORT_WAIT) << hero)
    if patients == 0:
        return PASS
    weakest = lowest_bit(weakest_heroes(game, patients))
    pressed = game.lives[weakest] <= 1 or game.hand_size[game.active] > box.hand_limit
    return heal(weakest) if pressed else PASS


@kernel
def _card_before_the_throw(game: Game, box: Tables) -> int:
    """It spends one of its own if the odds are poor, and no friend could help after a miss."""
    hero, location = game.active, game.position[game.active]
    powers = game.powers_at[location]
    is_safe = game.tokens_removed > 0 or cards_after_a_miss(game, box, hero) & powers != 0
    cards = options.cards_against(game, location)
    if is_safe or box.hit_chances[hero, powers] >= FAIR_CHANCE or cards == 0:
        return PASS
    return strike(lowest_bit(cards), location)


@kernel
def _obvious_discard(game: Game, box: Tables) -> int:
    """Tiles and Vega go first, then the power that the team holds most of. One of the box's own
    goes before those if it is worth nothing, and before a power if it is worth less than a life."""
    hand = options.cards_in_hand(game, game.active)
    own, worth = own_cards.cheapest_card(game, box), own_cards.CERTAIN
    if own >= 0:
        worth = prices.worth_in_hand(game, box, own, prices.rough_hurry(game))
    if worth <= 0:
        return discard(own)
    for card in (CROSSROAD, VEGA):
        if has(hand, card):
            return discard(card)
    if own >= 0 and (worth < 1 or hand & ~bit(NIGHTWATCH) == prices.new_cards(hand)):
        return discard(own)
    choice, most = BANDAGE if has(hand, BANDAGE) else lowest_bit(hand), 0
    for power in each(hand & bit(NIGHTWATCH) - 1):
        if game.held[power] > most:
            choice, most = power, game.held[power]
    return discard(choice)
