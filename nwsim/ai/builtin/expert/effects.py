"""The network's inputs for what the rulebook lacks: abilities, coming back, and a fourth hero.

They say what effects will come about, and never which ability brings them. A change here needs new
weights.
"""

from nwsim.ai import prices
from nwsim.ai.builtin.expert.layers import UNSEEN, clear
from nwsim.ai.hands import cards_after_a_miss, cards_finish
from nwsim.engine import state
from nwsim.engine.rules.triggers import quiet_turns
from nwsim.engine.state import BANDAGE, BURNS, DRAWS, LIVES, MAX_HEROES, RETHROW, SHIELD, Game
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, bit, count_bits, each, has, kernel, rare_kernel
from nwsim.jit.packs import PACK, fused, pack_at, put_numbers, put_pack, splat

LARGEST = 4  # the size of an effect; a larger one counts as this
FIRST_MISS = 0.3  # about the chance of it, against a monster that has just been turned up
MISSES, WOUNDS = 0.7, 0.4  # for each life that the monsters would cost with dice alone
SURE_GAINS = 0.6  # the share of the lives that abilities give which finds a hero who is hurt


@kernel
def soft(value: float, scale: float) -> float:
    """About `value / scale` at first, and never above 3."""
    return 3 * value / (abs(value) + 3 * scale)


@kernel
def has_effects(game: Game, box: Tables) -> bool:
    """Without, these inputs and their layers are left out."""
    return game.has_abilities | box.revive_after != 0 or game.heroes == MAX_HEROES


@kernel
def monsters_to_come(game: Game) -> float:
    cards = max(game.unseen_monsters + game.unseen_blanks, 1)
    return count_bits(game.face_down) * game.unseen_monsters / cards


@kernel
def _size(game: Game, box: Tables, ability: int, effect: int) -> int:
    size: int = min(max(box.effects[ability, effect], -LARGEST), LARGEST)
    return size * (game.heroes if effect == LIVES and has(box.on_all, ability) else 1)


@rare_kernel
def _total(game: Game, box: Tables, abilities: int, effect: int) -> float:
    """Of one effect, over a set of abilities."""
    size = 0
    for ability in each(abilities & ~game.spent):
        size += _size(game, box, ability, effect)
    return min(max(size, -2 * LARGEST), 2 * LARGEST)


@rare_kernel
def _saved(game: Game, box: Tables, abilities: int, miss: float) -> float:
    """The chance that a miss then costs nothing."""
    if _total(game, box, abilities, SHIELD):
        return 1.0
    return 1 - miss if _total(game, box, abilities, RETHROW) else 0.0


@rare_kernel
def pending(game: Game, box: Tables, effect: int) -> int:
    """How much of an effect the abilities under way have still to bring."""
    size = 0
    for depth in range(game.depth):
        firing = game.firings[depth]
        for ability in each(firing[state.DUE]):
            is_begun = firing[state.DUE] & bit(ability) - 1 == 0 and firing[state.EFFECT] >= effect
            if not is_begun:
                size += _size(game, box, ability, effect)
            elif firing[state.EFFECT] == effect and effect >= DRAWS:  # a burn waits for its card
                size += box.effects[ability, effect] - firing[state.DONE] + (effect == BURNS)
    return size


@rare_kernel
def wild_tokens(game: Game, box: Tables, in_pile: bool) -> float:
    """Those that the box's own cards will take, of the cards in hand or of those in the pile."""
    tokens = 0.0
    for card in each(prices.new_cards(box.held_cards & ~box.duds)):
        each_takes = _total(game, box, box.of_card[card], state.STRIKES)
        each_takes += prices.USUAL_HIT * _total(game, box, box.of_card[card], RETHROW)
        tokens += each_takes * (game.pile[card] if in_pile else game.held[card])
    return tokens


@kernel
def has_wild_cover(box: Tables, cards: int) -> bool:
    """Whether a set of cards has one of the box's own that helps after any miss."""
    return prices.new_cards(cards & (box.miss_cards | box.striking_cards)) != 0


@rare_kernel
def wound_factor(game: Game, box: Tables, kind: int) -> float:
    """The lives that a miss costs the mean hero, against a monster of a kind."""
    lives = 0.0
    for hero in range(game.heroes):
        due = prices.due_for(game, box, state.ON_WOUND, hero, kind)
        due |= prices.due_for(game, box, state.ON_MISS, hero, kind)
        lives += 1 - _total(game, box, due & ~box.limited, LIVES)
    return max(lives / game.heroes, 0.25)


@rare_kernel
def _times_to_come(game: Game, box: Tables, ability: int, cost: float, rolls: float) -> float:
    """How often an ability of a hero, a monster or the game may yet fire."""
    owners = showing = unseen = 0
    for hero in range(game.heroes):
        owners += has(box.of_hero[hero], ability)
    for location in each(game.face_up):
        showing += has(box.of_kind[game.kind_at[location]], ability)
    for kind in range(box.monster_kinds + 1):
        unseen += has(box.of_kind[kind], ability) * prices.unseen_of_kind(game, box, kind)
    to_come = monsters_to_come(game)
    hidden = to_come * unseen / max(game.unseen_monsters, 1)
    if has(box.firing[state.ON_ROLL], ability):
        times = rolls
    elif has(box.firing[state.ON_QUIET], ability):
        turns = box.quiet_turns[ability]
        times = rolls * prices.LONG_QUIET / (turns * (turns + prices.LONG_QUIET)) / 2
    elif has(box.firing[state.ON_REVEAL], ability):
        times = hidden
    elif has(box.firing[state.ON_DEFEAT], ability):
        times = hidden + showing
    else:
        times = cost * (MISSES if has(box.firing[state.ON_MISS], ability) else WOUNDS)
        times *= (hidden + showing) / max(to_come + count_bits(game.face_up), 0.1)
    times *= owners / game.heroes
    uses_left: int = box.uses[ability] - game.used[ability]
    return min(times, uses_left) if has(box.limited, ability) else times


@rare_kernel
def describe_team_effects(
    game: Game, box: Tables, values: Floats, at: int, cost: float, rolls: float
) -> float:
    """Fills two packs, and returns the lives that abilities will give or save, less what they take.

    The monsters would cost so many lives with dice alone, and the game may last so many rolls.
    """
    gained = lost = saved = draws = burns = counted = 0.0
    of_cards = box.firing[state.ON_DRAWN] | box.firing[state.ON_PLAYED]
    in_cost = (box.firing[state.ON_MISS] | box.firing[state.ON_WOUND]) & ~box.limited
    for ability in each(bit(box.abilities) - 1 & ~of_cards & ~game.spent):
        times = _times_to_come(game, box, ability, cost, rolls)
        lives = times * _size(game, box, ability, LIVES)
        gained, lost = gained + max(lives, 0.0), lost + max(-lives, 0.0)
        counted += 0.0 if has(in_cost, ability) else min(lives, SURE_GAINS * lives)
        saved += times * _saved(game, box, bit(ability), 1 - prices.USUAL_HIT)
        draws += times * _size(game, box, ability, DRAWS)
        burns += times * _size(game, box, ability, BURNS)
    held = held_worth = pile_worth = held_draws = held_steps = 0.0
    for card in each(prices.new_cards(bit(box.card_kinds) - 1 & ~box.duds)):
        count, worth = game.held[card], prices.worth_in_hand(game, box, card, 0.0)
        held, held_worth = held + count, held_worth + count * max(worth, 0.0)
        pile_worth += game.pile[card] * (max(worth, 0.0) if has(box.held_cards, card) else worth)
        held_draws += count * _total(game, box, box.of_card[card], DRAWS)
        held_steps += count * _total(game, box, box.of_card[card], state.STEPS)
        if not has(box.held_cards, card):
            burns += game.pile[card] * _total(game, box, box.of_card[card], BURNS)

    reserve, alive = game.held[BANDAGE], count_bits(game.alive)
    for hero in range(game.heroes):
        reserve += game.lives[hero]
    revives, dead, pile = box.revive_after > 0, game.heroes - alive, game.pile_size + 1
    speed, burning = revives / max(box.revive_after, 1), pending(game, box, BURNS)
    at = put_numbers(values, at, (
        game.heroes == MAX_HEROES, revives, 2 * speed, revives * 4 / (box.revive_after + 3),
        revives * dead, revives * (alive == 1), revives * (alive == 2),
        revives * soft(reserve, 4.0), 2 * speed * dead, revives * 2 / max(reserve, 1),
        soft(prices.lives_in_hand(game, box), 2.0), soft(wild_tokens(game, box, False), 2.0),
        soft(wild_tokens(game, box, True), 3.0), soft(held, 2.0), soft(held_worth, 3.0),
        soft(pile_worth, 6.0),
    ))  # fmt: skip
    put_numbers(values, at, (
        soft(held_draws, 2.0), soft(held_steps * box.rolls_a_step, 1.0), soft(gained, 5.0),
        soft(lost, 5.0), soft(saved, 4.0), soft(draws / pile, 0.4), soft(burns / pile, 0.4),
        soft(draws, 6.0), soft(prices.rolls_a_turn(game, box) - 1, 1.0),
        soft(prices.cost_of_delay(game, box), 0.1), soft(burning, 2.0), soft(burning / pile, 0.3),
        soft(pending(game, box, DRAWS), 1.0), soft(pending(game, box, LIVES), 2.0),
        3 * (burning > 0 and burning >= game.pile_size + box.win_after_last_card),
        not prices.is_safe(game, box, bit(box.abilities) - 1, MAX_HEROES),
    ))  # fmt: skip
    return 10 * soft(counted + SURE_GAINS * saved, 10.0)


@rare_kernel
def _describe_kind(
    game: Game, box: Tables, hero: int, monster: int, kind: int, values: Floats, at: int
) -> None:
    cards, miss, falls, at_reveal = cards_after_a_miss(game, box, hero), FIRST_MISS, 0.0, 0
    is_wild = is_covered = has_wild_cover(box, cards)
    if monster == UNSEEN:
        at_reveal = prices.due_for(game, box, state.ON_REVEAL, hero, kind)
    else:
        miss = 1 - box.hit_chances[hero, game.powers_at[monster]]
        is_covered |= cards & game.powers_at[monster] != 0
        falls = (
            1.0 if cards_finish(game, monster) else (1 - miss) / max(game.tokens_left[monster], 1)
        )
    at_miss = prices.due_for(game, box, state.ON_MISS, hero, kind)
    at_wound = prices.due_for(game, box, state.ON_WOUND, hero, kind)
    at_defeat = prices.due_for(game, box, state.ON_DEFEAT, hero, kind)
    wound = miss * (1 - _saved(game, box, at_miss, miss)) * (not is_covered)
    of_miss, of_wound = _total(game, box, at_miss, LIVES), _total(game, box, at_wound, LIVES)
    doom = 0.0
    for chance, due in ((miss, at_miss), (wound, at_wound), (falls, at_defeat), (1.0, at_reveal)):
        doom += chance if due and prices.loses_game(game, box, due, hero) else 0.0
    put_numbers(values, at, (
        2 * miss * _saved(game, box, at_miss & ~box.limited, miss),
        2 * miss * _saved(game, box, at_miss & box.limited, miss),
        miss * of_miss, wound * of_wound, miss * of_wound,
        miss * _total(game, box, at_miss, DRAWS) + wound * _total(game, box, at_wound, DRAWS),
        miss * _total(game, box, at_miss, BURNS) + wound * _total(game, box, at_wound, BURNS),
        falls * _total(game, box, at_defeat, LIVES) / 2,
        falls * _total(game, box, at_defeat, DRAWS) + _total(game, box, at_reveal, DRAWS),
        falls * _total(game, box, at_defeat, BURNS) + _total(game, box, at_reveal, BURNS),
        _total(game, box, at_reveal, LIVES) / 2, 2 * wound * (box.revive_after > 0),
        3 * min(doom, 1.0), 2 * miss * is_wild,
        2 * wound * (game.lives[hero] + of_miss + of_wound <= 1), game.lives[hero] == 0,
    ))  # fmt: skip


@rare_kernel
def describe_fight(
    game: Game, box: Tables, hero: int, monster: int, values: Floats, at: int
) -> None:
    """Fills a pack with what follows if this hero fights there, and spoils the next pack."""
    if monster != UNSEEN:
        _describe_kind(game, box, hero, monster, game.kind_at[monster], values, at)
        return
    clear(values, at, PACK)
    for kind in range(box.monster_kinds + 1):
        count = prices.unseen_of_kind(game, box, kind)
        if count > 0:
            _describe_kind(game, box, hero, monster, kind, values, at + PACK)
            share = splat(count / (game.unseen_monsters + game.unseen_blanks))
            put_pack(values, at, fused(share, pack_at(values, at + PACK), pack_at(values, at)))


@rare_kernel
def describe_hero_effects(game: Game, box: Tables, hero: int, values: Floats, at: int) -> None:
    """Fills a pack."""
    lives, revives = game.lives[hero], box.revive_after > 0
    waits, turns = revives and lives == 0, max(box.revive_after - game.dead_turns[hero], 0)
    at_roll, own_cards, uses_left = prices.due_for(game, box, state.ON_ROLL, hero, 0), 0, 0
    for card in each(prices.new_cards(game.held_kinds)):
        own_cards += game.hands[hero, card]
    for ability in each(box.firing[state.ON_MISS] & box.of_hero[hero] & box.limited):
        uses_left += box.uses[ability] - game.used[ability]
    at_roll *= lives > 0
    put_numbers(values, at, (
        lives == 0, lives == 1, waits, waits * 2 / (1 + turns), waits * (turns == 0),
        waits * min(turns, 8) / 4, revives * (lives == 1), revives * (lives == 2),
        revives * (lives == 1) * 2 / max(box.revive_after, 1),
        min(box.max_lives + box.extra_lives[hero] - lives, 4) / 2, min(own_cards, 4) / 2,
        soft(_total(game, box, at_roll, state.STEPS) * box.rolls_a_step, 0.5),
        _total(game, box, at_roll, LIVES) / 2, _total(game, box, at_roll, DRAWS) / 2,
        _total(game, box, at_roll, BURNS) / 2, soft(uses_left, 3.0),
    ))  # fmt: skip


@rare_kernel
def describe_turn_effects(game: Game, box: Tables, values: Floats, at: int) -> None:
    """Fills a pack with how far the timers have run, and what waits for the abilities under way."""
    quiet, is_throwing = quiet_turns(game), game.phase == state.THROWING
    lives = lives_late = lives_due = cards = cards_due = draws = doom = 0.0
    for ability in each(
        0 if is_throwing or quiet < 0 else box.firing[state.ON_QUIET] & ~game.spent
    ):
        period = box.quiet_turns[ability]
        run = (quiet % period + 1) / period  # 1 if it fires after this turn
        run += game.phase == state.FALLING_QUIET and quiet % period == 0
        size, burns = _size(game, box, ability, LIVES) / 2, _size(game, box, ability, BURNS)
        lives, lives_late = lives + size * run, lives_late + size * run * run
        lives_due, cards_due = lives_due + size * (run >= 1), cards_due + burns * (run >= 1)
        cards, draws = cards + burns * run, draws + _size(game, box, ability, DRAWS) * run
        doom += run * run * prices.loses_game(game, box, bit(ability), game.active)
    waiting = game.firings[0, state.NEXT_PHASE]
    is_missed = waiting == state.OFFERING_HELP and game.tokens_removed | game.is_shielded == 0
    put_numbers(values, at, (
        soft(lives, 1.0), soft(lives_late, 1.0), soft(lives_due, 1.0), soft(cards, 2.0),
        soft(cards_due, 2.0), soft(cards / (game.pile_size + 1), 0.2), soft(draws, 2.0),
        soft(doom, 1.0), game.phase == state.BURNING, game.depth > 0,
        waiting == state.STARTING_TURN or waiting == state.OFFERING_HELP, waiting == state.FACING,
        is_missed, game.depth > 0 and game.firings[0, state.NEXT_MOMENT] == state.TURN_START,
        is_throwing and game.is_shielded != 0, is_throwing and game.depth > 0,
    ))  # fmt: skip
