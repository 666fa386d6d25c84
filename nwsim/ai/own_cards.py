"""How the built-in players play and keep a box's own cards, by their prices."""

from nwsim.ai import prices
from nwsim.ai.hands import is_on_last_life
from nwsim.ai.routes import steps_to_nearest
from nwsim.engine import state
from nwsim.engine.actions import PASS, take, use
from nwsim.engine.rules import options
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, has, kernel, rare_kernel

CERTAIN, NOTHING = 100.0, 1e-6  # in lives
TIE = 1e-6  # settles a tie: the weakest hero is healed, and the strongest pays


@kernel
def has_missed(game: Game) -> bool:
    """Whether the fight is about to cost a life."""
    return game.phase == state.HELP_FIGHT and game.tokens_removed | game.is_shielded == 0


@kernel
def kind_fought(game: Game) -> int:
    return int(game.kind_at[game.position[game.active]])


@rare_kernel
def wound_is_fatal(game: Game, box: Tables) -> bool:
    """Whether it would lose the game if this fight cost its life."""
    due = prices.due_for(game, box, state.ON_WOUND, game.active, kind_fought(game))
    return is_on_last_life(game) or (due != 0 and prices.loses_game(game, box, due, game.active))


@rare_kernel
def stake_of(game: Game, box: Tables, hurry: float) -> float:
    """The lives that the fight at hand will cost, on average, if no card is played."""
    if not options.is_fighting(game) or game.tokens_removed | game.is_shielded:
        return 0.0
    hero, kind = game.active, kind_fought(game)
    stake = prices.wound_price(game, box, hero, kind, hurry)
    if game.moment == state.AFTER_THROW:
        return stake
    hit = box.hit_chances[hero, game.powers_at[game.position[hero]]]
    return (1 - hit) * prices.miss_price(game, box, hero, kind, hurry, hit, stake)


@rare_kernel
def best_use(game: Game, box: Tables, hurry: float, thrift: float, room: float, goals: int) -> int:
    """The play that gains most over keeping its card, or else PASS.

    A card that is kept counts for the share `thrift` of its worth. One in a hand that is over the
    limit counts for at most `room`. `goals` is the set of locations that the hero wants to reach.
    """
    stake = stake_of(game, box, hurry)
    is_doomed = has_missed(game) and wound_is_fatal(game, box)
    is_urgent = is_doomed or (game.moment == state.TURN_START and prices.is_in_peril(game, box))
    best, choice = NOTHING, PASS
    for card in each(prices.new_cards(game.held_kinds)):
        users = options.users_of(game, box, card)
        if users == 0:
            continue
        kept = thrift * max(prices.worth_in_hand(game, box, card, hurry), 0.0)
        if is_doomed or (is_urgent and box.card_effects[card, state.LIVES] > 0):
            kept = 0.0
        elif game.hands[game.active, card] > 0 and game.hand_size[game.active] > box.hand_limit:
            kept = min(kept, max(room, 0.0))
        for user in each(users):
            hero = user if has(box.aimed_cards, card) else game.active
            gain = _worth_now(game, box, card, hero, hurry, stake + CERTAIN * is_doomed) - kept
            gain -= _idle_steps(game, box, card, goals) * prices.roll_price(hurry)
            gain *= 1 - TIE * game.lives[hero] * box.card_effects[card, state.LIVES]
            if gain > best and not prices.loses_game(game, box, box.of_card[card], hero):
                best, choice = gain, use(card, user)
    return choice


@kernel
def _worth_now(game: Game, box: Tables, card: int, hero: int, hurry: float, stake: float) -> float:
    abilities = box.of_card[card]
    if not has(box.miss_cards | box.striking_cards, card):
        return prices.worth_in_fight(game, box, abilities, hero, hurry, 0.0, 0, 0.0)
    best = -CERTAIN
    for location in each(options.strikable(game, box)):
        powers, tokens = game.powers_at[location], game.tokens_left[location]
        throwers = bit(game.active) if has(box.miss_cards, card) else game.alive
        hit = box._best_hits[throwers, powers]
        worth = prices.worth_in_fight(game, box, abilities, hero, hurry, hit, tokens, stake)
        is_last = game.face_down | game.face_up == bit(location)
        best = max(
            best, worth + CERTAIN * (is_last and options.tokens_taken(game, box, card) >= tokens)
        )
    return best


@kernel
def _idle_steps(game: Game, box: Tables, card: int, goals: int) -> float:
    """In rolls. A longer walk gains nothing, unless it brings a goal within reach."""
    steps = box.card_effects[card, state.STEPS]
    if steps <= 0:
        return 0.0
    space = game.position[game.active]
    way = steps_to_nearest(box, game.layout, space, goals & ~bit(min(space, box.locations)))
    return 0.0 if game.steps_left < way <= game.steps_left + steps else steps * box.rolls_a_step


@rare_kernel
def hardest_token(game: Game, box: Tables) -> int:
    """At WHICH_TOKEN: the one that the team's dice and cards are least likely to get."""
    best, choice = -CERTAIN, PASS
    for location in each(options.struck_monsters(game)):
        monster = prices.token_price(box._best_hits[game.alive, game.powers_at[location]])
        for power in each(game.powers_at[location]):
            beyond_cards = min(max(game.tokens[location, power] - game.held[power], 0), 2)
            score = monster + beyond_cards - box._best_hits[game.alive, bit(power)]
            if score > best:
                best, choice = score, take(power, location)
    return choice


@rare_kernel
def cheapest_card(game: Game, box: Tables) -> int:
    """Of the box's own in the hand of the hero in turn, or -1."""
    least, choice = 0.0, -1
    for card in each(prices.new_cards(options.cards_in_hand(game, game.active))):
        worth = prices.worth_in_hand(game, box, card, prices.rough_hurry(game))
        if worth < least or choice < 0:
            least, choice = worth, card
    return choice


@rare_kernel
def cards_worth_less(game: Game, box: Tables, lives: float) -> int:
    """The set of the box's own cards in the hand of the hero in turn that are worth less."""
    cards = 0
    for card in each(prices.new_cards(options.cards_in_hand(game, game.active))):
        cards |= (prices.worth_in_hand(game, box, card, prices.rough_hurry(game)) < lives) << card
    return cards
