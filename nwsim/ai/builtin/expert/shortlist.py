"""The actions that `expert` weighs. It leaves out those that can as well be played later."""

from numba import types

from nwsim.ai import own_cards, prices
from nwsim.ai.builtin.expert.positions import material_key
from nwsim.ai.builtin.expert.search_state import SEARCH_ARGUMENTS, SearchState
from nwsim.ai.builtin.expert.walks import is_fight, price_walks, rough_value
from nwsim.ai.hands import cards_finish, fullest_payer, has_spare, is_on_last_life, worth_a_visit
from nwsim.ai.routes import is_cut_off, lay_shortest
from nwsim.engine import actions, state
from nwsim.engine.actions import FIGHT, PASS, ROLL, STOP, WAIT, kind_of
from nwsim.engine.legality import list_legal
from nwsim.engine.rules import options
from nwsim.engine.rules.cards import card_for, layout_with
from nwsim.engine.rules.walking import may_stop
from nwsim.engine.state import BANDAGE, CROSSROAD, NIGHTWATCH, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.engine.walks import can_end, ends_of, space_of, walk_of, walk_table_at
from nwsim.jit import (
    Ints,
    bit,
    count_bits,
    each,
    has,
    kernel,
    lowest_bit,
    rare_kernel,
    rarely,
    shared_kernel,
)

FEW = 4  # face-down cards; with no more left, each is tried as the goal of a jump
# Rolls left. From here on, the time that a card saves may outweigh keeping it.
LATE, LAST_MOMENT = 60, 18
ROUGHER_WITH_ABILITIES = 10  # a rough value knows little of what they do in a fight
THRIFT = 0.6  # see `own_cards.best_use`


@kernel
def _safe_draws(game: Game, box: Tables) -> int:
    return game.pile_size + box.win_after_last_card - 1


@kernel
def _has_at_most(game: Game, box: Tables, rolls: int) -> bool:
    draws = rolls * box.draw_chance
    if rarely(game.has_abilities):
        draws *= prices.rolls_a_turn(game, box)
    return _safe_draws(game, box) <= draws or box.draw_chance == 0


@kernel
def _is_late(game: Game, box: Tables) -> bool:
    return _has_at_most(game, box, LATE)


# Unless it is thorough, `expert` weighs these only when they cannot wait.


@kernel
def _weighs_jumps(game: Game, box: Tables, search: SearchState) -> bool:
    if search._is_thorough != 0 or _has_at_most(game, box, LAST_MOMENT * game.held[VEGA]):
        return True
    are_plenty = game.held[VEGA] >= count_bits(game.face_down | game.face_up)
    return are_plenty or has_spare(game, box, VEGA) or is_cut_off(game, box)


@kernel
def weighs_tiles(game: Game, box: Tables, search: SearchState) -> bool:
    return search._is_thorough != 0 or _has_at_most(game, box, LAST_MOMENT) or is_cut_off(game, box)


@kernel
def _add(listed: Ints, count: int, action: int) -> int:
    listed[count] = action
    return count + 1


@kernel
def _add_each(listed: Ints, count: int, kind: int, subjects: int) -> int:
    for subject in each(subjects):
        count = _add(listed, count, actions.pack(kind, subject, 0))
    return count


@kernel
def _remotest(game: Game, box: Tables, locations: int) -> int:
    """The set of the one that is farthest from all heroes, if there is any."""
    most, remotest = -1, 0
    for location in each(locations):
        steps = box.distances[game.layout, game.position[0], location]
        for other in range(1, game.heroes):
            steps = min(steps, box.distances[game.layout, game.position[other], location])
        if steps > most:
            most, remotest = steps, bit(location)
    return remotest


@kernel
def _jump_targets(game: Game, box: Tables, hero: int) -> int:
    allowed = options.jump_targets(game, box, hero)
    if _safe_draws(game, box) <= 1:  # any jump then spares a roll that might end the game
        return allowed
    targets = worth_a_visit(game, hero)
    if _is_late(game, box) and count_bits(game.face_down) <= FEW:
        return allowed & (targets | game.face_down)
    # Face-down cards differ only in their place, and a jump saves most on the farthest.
    return allowed & targets | _remotest(game, box, game.face_down & allowed)


@kernel
def _moves(game: Game, box: Tables, search: SearchState, listed: Ints) -> int:
    count = _add(listed, 0, ROLL if game.phase == state.BEGIN_TURN else PASS)
    if game.phase == state.BEGIN_TURN:
        if options.can_fight(game):
            count = _add(listed, count, FIGHT)
        if options.can_wait(game, box) and (
            search._is_thorough != 0 or box.may_wait or _is_late(game, box)
        ):
            count = _add(listed, count, WAIT)
    if options.can_jump(game, box) and _weighs_jumps(game, box, search):
        for location in each(_jump_targets(game, box, game.active)):
            count = _add(listed, count, actions.jump(location))
    return count


@kernel
def _promising_walks(
    game: Game, box: Tables, search: SearchState, listed: Ints, first: int, end: int
) -> int:
    """By rough values: the best end without a fight, and the fights that come near the best."""
    items, rough = walk_table_at(search._walks).items, search._rough_values
    kept, best, rest, count = price_walks(game, box, search, material_key(game)), -1e9, -1, 0
    for item in range(first, end):
        if can_end(game, items[item]):
            space = space_of(items[item])
            rough[item - first] = value = rough_value(game, box, search, kept, space)
            best = max(best, value)
            if not is_fight(game, space) and (rest < 0 or value > rough[rest - first]):
                rest = item
    least = best - search._margin * (ROUGHER_WITH_ABILITIES if game.has_abilities else 1)
    for item in range(end - 1, first - 1, -1):
        is_near = can_end(game, items[item]) and rough[item - first] > least
        if is_near and (item == rest or is_fight(game, space_of(items[item]))):
            count = _add(listed, count, walk_of(items[item]))
    return count


@kernel
def _whole_walks(game: Game, box: Tables, search: SearchState, listed: Ints) -> int:
    """The last that is listed wins a tie, and that must be the first in the table."""
    table, count = walk_table_at(search._walks), 0
    first, end = ends_of(game, box, table)
    if search._margin > 0 and end > first + 1 and not weighs_tiles(game, box, search):
        return _promising_walks(game, box, search, listed, first, end)
    for item in range(end - 1, first - 1, -1):
        walk = walk_of(table.items[item])
        if can_end(game, table.items[item]) and (count == 0 or listed[count - 1] != walk):
            count = _add(listed, count, walk)
    return count


@kernel
def _tiles(game: Game, box: Tables, search: SearchState, listed: Ints, may_turn: bool) -> int:
    """A tile is turned where that changes the next step, or with a card that would be lost."""
    count, space = _add(listed, 0, PASS), game.position[game.active]
    walking = game.moment == state.MID_WALK
    is_spare = search._is_thorough != 0 and has_spare(game, box, CROSSROAD)
    if not may_turn or not (walking or is_spare) or not weighs_tiles(game, box, search):
        return count
    for crossroad in each(box.turnable_tiles & (box.crossroads_near[space] if walking else -1)):
        for turn in each((bit(box.tile_turns[crossroad]) - 1) & ~bit(game.tile_turn[crossroad])):
            layout = layout_with(game, box, crossroad, turn)
            if not walking or box.exits[layout, space] != box.exits[game.layout, space]:
                count = _add(listed, count, actions.lay(crossroad, turn))
    return count


@kernel
def _worth_healing(game: Game, box: Tables) -> int:
    """A bandage in hand can go to whoever needs it, so it waits for one of these reasons."""
    hero, starting = game.active, game.moment == state.TURN_START
    missed = own_cards.has_missed(game)
    if has_spare(game, box, BANDAGE) or (is_on_last_life(game) and (starting or missed)):
        return options.healable(game)
    if game.has_abilities and missed and own_cards.wound_is_fatal(game, box):
        return options.healable(game)
    return options.healable(game) & bit(hero) if starting and game.lives[hero] == 0 else 0


@kernel
def _remote_strikes(game: Game, box: Tables, location: int) -> int:
    """Outside a fight: cards that would be lost, and late in the game those that finish."""
    against, cards = options.cards_against(game, location), 0
    for card in each(against):
        cards |= has_spare(game, box, card) << card
    if _is_late(game, box) or game.face_down == 0:
        cards |= against & bit(NIGHTWATCH)
        if cards_finish(game, location):
            cards |= bit(lowest_bit(against))
    return cards


# The price of one of the box's own cards says when to weigh playing it, and whether to weigh
# throwing it away.


@rare_kernel
def _own_card(game: Game, box: Tables, listed: Ints, count: int) -> int:
    goals, hurry = game.face_down | game.can_hit[game.active], prices.rough_hurry(game)
    use = own_cards.best_use(game, box, hurry, THRIFT, 0.0, goals)
    if use == PASS and (options.is_fighting(game) or _is_late(game, box)):
        use = own_cards.best_use(game, box, hurry, 0.0, 0.0, goals)
    return count if use == PASS else _add(listed, count, use)


@kernel
def _discards(game: Game, box: Tables) -> int:
    hand = options.cards_in_hand(game, game.active)
    if prices.new_cards(hand) == 0:
        return hand
    useless = own_cards.cards_worth_less(game, box, own_cards.NOTHING)
    if useless:
        return useless
    cards = hand & ~prices.new_cards(hand) | own_cards.cards_worth_less(game, box, 1.0)
    return cards if cards & ~bit(NIGHTWATCH) else bit(own_cards.cheapest_card(game, box))


@kernel
def _cards(game: Game, box: Tables, search: SearchState, listed: Ints) -> int:
    count = _add_each(listed, _add(listed, 0, PASS), actions.HEAL, _worth_healing(game, box))
    in_fight = options.is_fighting(game)
    if prices.new_cards(game.held_kinds):
        count = _own_card(game, box, listed, count)
    for location in each(options.strikable(game, box)):
        cards = options.cards_against(game, location)
        for card in each(cards if in_fight else _remote_strikes(game, box, location)):
            count = _add(listed, count, actions.strike(card, location))
    # A hero can jump in its own turn, so Vega out of turn is for a card that would be lost.
    if not in_fight and has_spare(game, box, VEGA):
        for hero in each(options.sendable(game, box)):
            targets = _jump_targets(game, box, hero)
            for location in each(
                targets if search._is_thorough != 0 else _remotest(game, box, targets)
            ):
                count = _add(listed, count, actions.send(hero, location))
    return count


@shared_kernel(types.int64(*SEARCH_ARGUMENTS, types.int64, types.boolean))
def shortlist(game: Game, box: Tables, search: SearchState, row: int, may_turn: bool) -> int:
    """Fills a row of `search._options` with at least one legal action, and returns how many."""
    question, listed = game.phase, search._options[row]
    if question == state.NEXT_STEP:
        may_turn = has(game.held_kinds & ~game.forgone, CROSSROAD)
        if not (may_turn and weighs_tiles(game, box, search)):
            return _whole_walks(game, box, search, listed)
        count = _add(listed, 0, STOP) if may_stop(game) else 0
        return _add_each(listed, count, actions.STEP, game.ways)
    if question <= state.WALK_OR_JUMP:
        return _moves(game, box, search, listed)
    if question == state.TURN_TILE:
        return _tiles(game, box, search, listed, may_turn)
    if question == state.LAY_TILE:
        return _add(listed, 0, lay_shortest(game, box))
    if question == state.OVER_LIMIT:
        return _add_each(listed, 0, actions.DISCARD, _discards(game, box))
    if question == state.WHICH_TOKEN:
        return list_legal(game, box, listed)
    if question != state.WHO_PAYS:
        return _cards(game, box, search, listed)
    card = card_for(game.unpaid)
    if kind_of(game.unpaid) != actions.STRIKE and (card != BANDAGE or has_spare(game, box, card)):
        return _add(listed, 0, fullest_payer(game))
    return _add_each(listed, 0, actions.PAY, options.payers(game, card))
