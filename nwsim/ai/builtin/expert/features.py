"""The material of a position as numbers near 0 to 1. None names a place, a hero or a power.

The material is all but the pawns' places and whose turn it is. A change here needs new weights.
What abilities bring is counted with the pieces that do the same, and `effects` tells the rest.
"""

import math

from nwsim.ai import prices
from nwsim.ai.builtin.expert import effects, layers
from nwsim.ai.builtin.expert.effects import monsters_to_come, soft
from nwsim.ai.builtin.expert.layers import MATCH
from nwsim.ai.builtin.expert.odds import Odds
from nwsim.ai.hands import cards_after_a_miss
from nwsim.ai.routes import steps_to_nearest
from nwsim.engine.roads import UNREACHABLE
from nwsim.engine.state import BANDAGE, BURNS, CROSSROAD, NIGHTWATCH, POWER_KINDS, SKULL, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, bit, count_bits, each, has, kernel, rarely
from nwsim.jit.packs import PACK, fused, greater, pack_at, put_numbers, put_pack, splat

ALL_POWERS = bit(POWER_KINDS) - 1
LONGEST_LEG = 40  # steps; what a location that is cut off counts for
LIVES_BY_REVIVAL = 12  # what coming back is worth, for each turn that it takes and one more
CARD_SAVES = 2.2  # lives, roughly


@kernel
def _in_pile(game: Game, box: Tables, card: int) -> int:
    return game.pile[card] if box.draw_chance > 0 and not has(box.duds, card) else 0


@kernel
def _is_renewed(game: Game, box: Tables) -> bool:
    """While two heroes stand, the fallen who will come back count as alive."""
    return box.revive_after != 0 and count_bits(game.alive) > 1


@kernel
def _lives(game: Game, box: Tables, hero: int) -> int:
    return max(game.lives[hero], 1) if _is_renewed(game, box) else game.lives[hero]


@kernel
def _reserve(game: Game, box: Tables) -> int:
    lives = game.held[BANDAGE]
    if rarely(prices.new_cards(game.held_kinds)):
        lives += prices.lives_in_hand(game, box)
    if box.revive_after:
        lives += LIVES_BY_REVIVAL // (box.revive_after + 1)
    for hero in range(game.heroes):
        lives += _lives(game, box, hero)
    return lives


@kernel
def _tour(game: Game, box: Tables) -> tuple[int, int]:
    """The steps of a shortest tree over the locations left, and how many are cut off."""
    left, steps, cut_off = game.face_down | game.face_up, 0, 0
    for location in each(left & (left - 1)):
        # Joining each to the nearest before it is longer than the tree, but far quicker to find.
        leg = steps_to_nearest(box, game.layout, location, left & (bit(location) - 1))
        nearest = steps_to_nearest(box, game.layout, location, left & ~bit(location))
        steps += min(leg, LONGEST_LEG) + min(nearest, LONGEST_LEG)
        cut_off += leg == UNREACHABLE
    return steps // 2, cut_off


@kernel
def _describe_power(
    game: Game, box: Tables, odds: Odds, values: Floats, power: int, tokens_to_come: float
) -> float:
    """Returns how many of its cards can still meet a token."""
    showing = lone = monsters = 0
    for location in each(game.face_up):
        showing += game.tokens[location, power]
        monsters += game.tokens[location, power] > 0
        lone += game.powers_at[location] == bit(power)
    coming = game.unseen_tokens[power] * tokens_to_come
    held, pile = game.held[power], _in_pile(game, box, power)
    supply, demand = held + pile, showing + coming
    worst_hit = 1.0
    for hero in range(game.heroes):
        worst_hit = min(worst_hit, box.hit_chances[hero, bit(power)])
    usable = min(supply, demand)
    put_numbers(values, layers.POWERS_IN + power * PACK, (
        demand > 0, held > 0, min(max(held - 1, 0), 3), min(pile, 6) / 3, pile > 0,
        min(showing, 8) / 3, min(coming, 12.0) / 4,
        2 * odds.best_hit[bit(power)] * (demand > 0), 2 * worst_hit * (demand > 0),
        min(usable, 8.0) / 3, min(supply - usable, 4.0) / 2, usable / max(demand, 0.01),
        min(lone, 4) / 2, min(held, showing, 4) / 2, min(supply, lone, 4) / 2,
        min(supply, monsters, 6) / 3,
    ))  # fmt: skip
    return usable


@kernel
def _describe_monster(
    game: Game, box: Tables, odds: Odds, values: Floats, location: int, hurry: float, reserve: float
) -> float:
    """Returns the lives that it would cost with dice alone."""
    at, powers = layers.monster_at(location), game.powers_at[location]
    tokens, cost = game.tokens_left[location], odds.cost[powers]
    beyond_hands = beyond_pile = 0  # the sets of powers with more tokens here than cards there
    summed = most = splat(0.0)
    for power in each(powers):
        count, held = game.tokens[location, power], game.held[power]
        cost += (count - 1) * odds.cost[bit(power)] * 0.7
        beyond_hands |= (count > held) << power
        beyond_pile |= (count > held + _in_pile(game, box, power)) << power
        described = pack_at(values, layers.POWERS_IN + power * PACK)
        summed, most = fused(splat(min(count, 4) / 2), described, summed), greater(most, described)
    if rarely(game.has_abilities):
        cost *= effects.wound_factor(game, box, game.kind_at[location])
    nightwatch = game.held[NIGHTWATCH] + _in_pile(game, box, NIGHTWATCH) > 0
    put_numbers(values, at, (
        0, tokens == 1, tokens == 2, min(tokens, 9) / 3, min(tokens - count_bits(powers), 4),
        odds.best_hit[powers], soft(cost, 3.0), powers & game.held_kinds != 0,
        beyond_hands == 0, beyond_pile == 0,
        soft(odds.cost[beyond_hands], 3.0), soft(odds.cost[beyond_pile], 3.0),
        nightwatch, has(game.held_kinds, NIGHTWATCH), hurry, reserve,
    ))  # fmt: skip
    put_pack(values, at + PACK, summed)
    put_pack(values, at + 2 * PACK, most)
    for hero in range(game.heroes):
        hit = box.hit_chances[hero, powers]
        cards = cards_after_a_miss(game, box, hero)
        covered = (powers & cards != 0) | effects.has_wild_cover(box, cards)
        put_numbers(values, at + layers.MATCHES_IN + hero * MATCH.inputs, (
            2 * hit, 2 * box.hit_chances[hero, beyond_hands],
            2 * box.hit_chances[hero, beyond_pile], 3 * (odds.best_hit[powers] - hit),
            (1 - hit) * covered, (1 - hit) * (not covered),
            _lives(game, box, hero) == 0, _lives(game, box, hero) == 1,
        ))  # fmt: skip
    return cost


@kernel
def _describe_unseen(
    game: Game, box: Tables, odds: Odds, values: Floats, hurry: float, reserve: float
) -> float:
    """The same for the mean face-down card."""
    at, tokens = layers.monster_at(layers.UNSEEN), min(box.tokens_each, 9)
    share = monsters_to_come(game) / count_bits(game.face_down)
    per_token = 1 / max(game.unseen_token_total, 1)
    mean, token_cost, held = splat(0.0), 0.0, 0.0
    for power in range(POWER_KINDS):
        chance = game.unseen_tokens[power] * per_token
        mean = fused(splat(chance), pack_at(values, layers.POWERS_IN + power * PACK), mean)
        token_cost += chance * odds.cost[bit(power)]
        held += chance * (game.held[power] > 0)
    cost = share * token_cost * math.sqrt(box.tokens_each)
    if rarely(game.has_abilities):
        cost *= effects.wound_factor(game, box, 0)
    uncovered = _all_of(1 - held, tokens)
    nightwatch = game.held[NIGHTWATCH] + _in_pile(game, box, NIGHTWATCH) > 0
    put_numbers(values, at, (
        1, tokens == 1, tokens == 2, share * tokens / 3, 0, 1 - share, soft(cost, 3.0),
        1 - uncovered, 0, 0, 0, 0,
        nightwatch, has(game.held_kinds, NIGHTWATCH), hurry, reserve,
    ))  # fmt: skip
    put_pack(values, at + PACK, mean * splat(share * tokens / 2))
    put_pack(values, at + 2 * PACK, mean * splat(share))
    for hero in range(game.heroes):
        token_hit = 0.0
        for power in range(POWER_KINDS):
            token_hit += game.unseen_tokens[power] * per_token * box.hit_chances[hero, bit(power)]
        miss = share * _all_of(1 - token_hit, tokens)
        put_numbers(values, at + layers.MATCHES_IN + hero * MATCH.inputs, (
            2 * (1 - miss), 0, 0, 0, miss * (1 - uncovered), miss * uncovered,
            _lives(game, box, hero) == 0, _lives(game, box, hero) == 1,
        ))  # fmt: skip
    return cost


@kernel
def _all_of(chance: float, times: int) -> float:
    product = 1.0
    for _ in range(times):
        product *= chance
    return product


@kernel
def describe_hero(game: Game, box: Tables, hero: int, wanted: int, kept: Floats, at: int) -> None:
    """`wanted` is the set of powers that still have a token."""
    lives, room = _lives(game, box, hero), box.hand_limit - game.hand_size[hero]
    useful = useless = 0
    for power in range(POWER_KINDS):
        if has(wanted, power):
            useful += game.hands[hero, power]
        else:
            useless += game.hands[hero, power]
    for card in each(prices.new_cards(game.held_kinds)):
        useful += game.hands[hero, card]
    junk = useless + game.hands[hero, CROSSROAD]
    vega, bandages = game.hands[hero, VEGA], game.hands[hero, BANDAGE]
    put_numbers(kept, at, (
        lives == 0, lives == 1, lives == 2, min(lives, 9) / 3, has(game.hurt, hero),
        room < 0, room <= 0, min(room, 6) / 3, min(room + junk, 6) / 3, room + junk <= 0,
        room + junk + vega <= 0, room + junk + vega + bandages <= 0,
        min(vega, 4) / 2, min(bandages, 4) / 2, min(useful, 8) / 3,
        game.hands[hero, NIGHTWATCH] > 0,
    ))  # fmt: skip


@kernel
def describe_material(game: Game, box: Tables, odds: Odds, values: Floats) -> int:
    """Fills in the team, the powers and the monsters. Returns the set of powers with a token."""
    down, up, to_come = count_bits(game.face_down), count_bits(game.face_up), monsters_to_come(game)
    tokens_to_come = to_come * box.tokens_each
    usable, wanted, usable_held = 0.0, 0, 0.0
    share = tokens_to_come / max(game.unseen_token_total, 1)
    for power in range(POWER_KINDS):
        usable += _describe_power(game, box, odds, values, power, share)
        if values[layers.POWERS_IN + power * PACK] > 0:
            wanted |= bit(power)
            usable_held += game.held[power]

    steps, cut_off = _tour(game, box)
    trip = box.mean_distance * box.rolls_a_step
    rolls_needed = steps * box.rolls_a_step + 0.5 * (down + up) + 0.5 * trip
    draws_left = game.pile_size + box.win_after_last_card
    pace = box.draw_chance / max(draws_left, 1)  # the share of the time left that one roll takes
    bandages, skulls = _in_pile(game, box, BANDAGE), _in_pile(game, box, SKULL)
    if rarely(game.has_abilities):
        draws_left = max(draws_left - effects.pending(game, box, BURNS), 0)
        pace = box.draw_chance * prices.rolls_a_turn(game, box) / max(draws_left, 1)
        wild = effects.wild_tokens(game, box, False)
        usable, usable_held = usable + wild, usable_held + wild
        if box.draw_chance > 0:
            given, taken = prices.lives_in_pile(game, box)
            bandages, skulls = bandages + given, skulls + taken
            usable += effects.wild_tokens(game, box, True)
    reserve, vega = _reserve(game, box), game.held[VEGA]
    hurry, soft_reserve = soft(rolls_needed * pace, 0.4), soft(reserve, 6.0)

    cost = worst = 0.0
    for location in each(game.face_up):
        one = _describe_monster(game, box, odds, values, location, hurry, soft_reserve)
        cost, worst = cost + one, max(worst, one)
    if down:
        one = _describe_unseen(game, box, odds, values, hurry, soft_reserve)
        cost, worst = cost + down * one, max(worst, one)

    watch_held, watch_to_come = game.held[NIGHTWATCH], _in_pile(game, box, NIGHTWATCH)
    lives_in_all = reserve + bandages - 0.7 * skulls
    if rarely(effects.has_effects(game, box)):
        rolls, at = min(4 * rolls_needed, 1 / max(pace, 0.001)), layers.TEAM_EFFECTS_IN
        lives_in_all += effects.describe_team_effects(game, box, values, at, cost, rolls)
    tokens = game.tokens_showing + tokens_to_come
    slack = lives_in_all + CARD_SAVES * 0.7 * usable + (watch_held + watch_to_come) * worst - cost
    slack_now = reserve + CARD_SAVES * 0.7 * usable_held + watch_held * worst - cost
    spread = math.sqrt(cost + 1)
    pile = max(draws_left - 1, 0) if box.draw_chance > 0 else 0  # the cards that can take effect
    room = box.hand_limit * game.heroes
    for hero in range(game.heroes):
        room -= game.hand_size[hero]
    alive = game.heroes if _is_renewed(game, box) else count_bits(game.alive)
    walks_left = max(down + up - vega, 0)

    at = put_numbers(values, layers.TEAM_IN, (
        soft_reserve, 1 / max(reserve, 1), soft(lives_in_all, 8.0),
        min(game.held[BANDAGE], 6) / 3, game.held[BANDAGE] > 0, soft(bandages, 4.0),
        soft(skulls, 3.0), 3 * skulls / (pile + 2), alive / 3,
        alive == 1, game.hurt == 0, min(room, 12) / 6,
        soft(slack, 4.0), soft(slack / spread, 1.0), soft(slack_now / spread, 2.0),
        soft(cost, 15.0),
    ))  # fmt: skip
    at = put_numbers(values, at, (
        soft(pile, 15.0), 1 / (pile + 1), draws_left <= 1, draws_left <= 2, min(pile, 8) / 8,
        hurry, soft(rolls_needed * pace * walks_left / max(down + up, 1), 0.4),
        soft(tokens * trip * pace, 1.5), soft(rolls_needed, 12.0), min(cut_off, 3),
        min(vega, 5) / 2, vega > 0, soft(_in_pile(game, box, VEGA), 3.0), walks_left == 0,
        game.held[CROSSROAD] > 0, soft(_in_pile(game, box, CROSSROAD), 3.0),
    ))  # fmt: skip
    at = put_numbers(values, at, (
        soft(down, 6.0), down == 0, soft(up, 4.0), down + up == 1, 2 / (down + up + 1),
        soft(to_come, 6.0), soft(tokens, 15.0), soft(worst, 3.0), 2 / spread,
        soft(usable, 8.0), min(usable_held, 12) / 5, usable / max(tokens, 1.0),
        min(watch_held, 3), min(watch_to_come, 3), watch_held + watch_to_come >= down + up,
        3 * usable_held / (tokens + 2) if usable_held < tokens else 3 * tokens / (tokens + 2),
    ))  # fmt: skip
    put_numbers(values, at, (
        game.heroes == 2, min(3 * box.draw_chance, 2.0), box.draw_chance == 0, soft(trip, 3.0),
        min(box.hand_limit, 8) / 4 - 1, min(box.max_lives, 6) / 3 - 1, min(box.mean_roll, 8.0) / 4,
        odds.best_hit[ALL_POWERS] - 1, box.dice[0] / 2 - 1,
        box.die_clears_all, box.monsters_block, box.turn_back, box.may_wait, box.dead_must_roll,
        box.cards_outside_fights, 1 - box.rescue_self,
    ))  # fmt: skip
    return wanted
