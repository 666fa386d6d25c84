"""How `skilled` sizes up a position: how pressed it is, and which fights are worth having."""

from nwsim.ai import prices
from nwsim.ai.builtin.skilled.weights import Skill
from nwsim.ai.hands import cards_after_a_miss, cards_finish
from nwsim.ai.own_cards import NOTHING, cards_worth_less
from nwsim.engine import state
from nwsim.engine.state import BANDAGE, CROSSROAD, MAX_TURNS, NIGHTWATCH, NO_POWER, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, each, either, has, kernel, rare_kernel, rarely
from nwsim.jit.vectors import above_zero, fill

MOST_HURRY = 4.0
USELESS, MOST_APPEAL, UNITS = -20.0, 40.0, 256
LEAST_TRIP = 2.5  # in rolls, since a short walk still has to end on its goal
GIVING_UP = 1.0  # the appeal of a useless fight, once it is the only way to end the game
EAGER = 6.0  # what a fight gains in appeal when lives are plenty
USUAL_TOKENS = 3  # on a monster; the weights of the work know no more than these
TURNS_A_LIFE = 6  # being dead for so many costs half of what a life does
# How much of the worth of abilities goes into an appeal. Every monster must be met in the end, so
# most of what it does comes anyway, and all of it would make the team wait too long.
IN_FIGHT, AT_REVEAL, AT_DEFEAT = 0.3, 0.5, 0.1
LAST_LIFE = 0.25  # what it adds to a blow that the hero would not outlive it
THIN_PILE = 8  # cards; with more, it does not ask whether abilities could use up the pile
WILD_COVER = 0.6  # of a miss, while the team holds one of the box's own cards for it
ALARM = 0.5  # of a life: what a fight gains just before a timer runs out
DELAY = 0.5  # the hurry that it adds if each turn without a fight costs a life


@kernel
def rolls_for(box: Tables, steps: float) -> float:
    return steps * box.rolls_a_step


@kernel
def hurry_of(game: Game, box: Tables, skill: Skill) -> float:
    """Near 0 with time to spare, and above 1 when the pile is likely to run out first."""
    if rarely(box.draw_chance == 0):  # no card will come, so waiting gains nothing
        return MOST_HURRY
    draws_left = min(
        game.pile_size + box.win_after_last_card,
        (MAX_TURNS - game.turns) * box.draw_chance * 0.25 + 0.1,
    )
    face_down, face_up = count_bits(game.face_down), count_bits(game.face_up)
    tokens = min(
        game.tokens_showing + face_down * box.tokens_each, USUAL_TOKENS * (face_down + face_up)
    )
    trips = (
        skill.work_base
        + skill.work_face_down * face_down
        + skill.work_monster * face_up
        + skill.work_token * tokens
    )
    draws_needed = trips * max(rolls_for(box, box.mean_distance), LEAST_TRIP) * box.draw_chance
    hurry = min(max(draws_needed / draws_left, 0.0), MOST_HURRY)
    if not rarely(game.has_abilities):
        return hurry
    if skill._paced != ~game.spent:
        _note_pace(game, box, skill)
    return min(hurry * skill._rolls_a_turn + DELAY * skill._cost_of_delay, MOST_HURRY)


@rare_kernel
def _note_pace(game: Game, box: Tables, skill: Skill) -> None:
    skill._paced = ~game.spent
    skill._rolls_a_turn = prices.rolls_a_turn(game, box)
    skill._cost_of_delay = prices.cost_of_delay(game, box)


@kernel
def most_draws_needed(game: Game, box: Tables, skill: Skill) -> float:
    """The most that `hurry_of` can come to count on in the rest of this game."""
    tokens = USUAL_TOKENS if skill.work_token > 0 else min(box.tokens_each, 1)
    trip = max(max(skill.work_face_down, skill.work_monster) + skill.work_token * tokens, 0.0)
    trips: float = skill.work_base + trip * count_bits(game.face_down | game.face_up)
    return trips * max(rolls_for(box, box.mean_distance), LEAST_TRIP) * box.draw_chance


@kernel
def _reserve(game: Game, box: Tables) -> int:
    lives: int = game.held[BANDAGE]
    if rarely(prices.new_cards(game.held_kinds)):
        lives += prices.lives_in_hand(game, box)
    for hero in range(game.heroes):
        lives += game.lives[hero]
    return lives


@kernel
def plenty_of(game: Game, box: Tables) -> float:
    """From 0 up to 1, where the lives would pay for every miss that is still to come."""
    tokens = game.tokens_showing + count_bits(game.face_down) * box.tokens_each
    misses, reserve = 1.5 * tokens + 8, _reserve(game, box)
    return min((reserve - misses) / misses, 1.0) if reserve > misses else 0.0


@kernel
def life_price(game: Game, box: Tables, skill: Skill, hero: int) -> float:
    last = (game.lives[hero] == 1) & (game.held[BANDAGE] == 0)
    surplus = (game.hurt == 0) & (game.held[BANDAGE] > 0)  # a bandage may yet be thrown away
    price: float = skill.life + skill.life_scarce / _reserve(game, box)
    if rarely(box.revive_after) and game.lives[hero] == 1 and game.alive != bit(hero):
        return price * box.revive_after / (box.revive_after + TURNS_A_LIFE)  # it comes back
    bandages = 0 if has(box.duds, BANDAGE) else game.pile[BANDAGE]
    if rarely(prices.new_cards(game.pile_kinds)):
        bandages += prices.lives_in_pile(game, box)[0]
    bandages = min(bandages, 8)
    price += skill.life_bandages * bandages / 8 + skill.life_dying * (game.lives[hero] == 1)
    return price + skill.life_last * last + skill.life_surplus * surplus


@kernel
def cards_to_keep(game: Game, hero: int) -> int:
    """A crossroad card takes no room, since it is the first to go."""
    return game.hand_size[hero] - game.hands[hero, CROSSROAD]


@kernel
def is_spare(game: Game, box: Tables, card: int) -> bool:
    """Whether playing this card would save the hero in turn from discarding one worth keeping."""
    if cards_to_keep(game, game.active) <= box.hand_limit or game.hands[game.active, card] == 0:
        return False
    return not (game.has_abilities and cards_worth_less(game, box, NOTHING))


@kernel
def crowded_cards(game: Game, box: Tables) -> tuple[int, int]:
    """Two sets of cards for monsters: those in a full hand, and those that have no Vega beside them
    there, so that the next draw may push them out."""
    full = tight = 0
    for hero in range(game.heroes):
        cards, over = above_zero(game.hands[hero]), cards_to_keep(game, hero) - box.hand_limit
        full |= cards * (over >= 0)
        tight |= cards * (over >= game.hands[hero, VEGA])
    return full, tight


@kernel
def _takes_any_token(box: Tables) -> int:
    """The set of such cards: the nightwatch card, and the box's own that strike."""
    return box.striking_cards & -bit(NIGHTWATCH)


@kernel
def _is_past_winning(game: Game, box: Tables) -> bool:
    """With no cards to come, and a token that nothing can take any more."""
    cures = bit(BANDAGE) | _takes_any_token(box)
    if box.draw_chance > 0 or box.revive_after or game.held_kinds & cures:
        return False
    powers = game.held_kinds
    for hero in each(game.alive):
        powers |= box.dice_powers[hero]
    for location in each(game.face_up):
        if game.powers_at[location] & ~powers:
            return True
    return False


@kernel
def _score_monsters(
    game: Game, box: Tables, skill: Skill, hero: int, hurry: float, life: float, eager: float
) -> None:
    """All cases are worked out for each, since a branch here would often be misjudged."""
    rescuers, (full, tight) = cards_after_a_miss(game, box, hero), crowded_cards(game, box)
    nightwatch, coming = rescuers & _takes_any_token(box) != 0, game.pile_kinds & ~box.duds
    base = skill.fight + skill.fight_hurry * hurry + eager
    useless = GIVING_UP if _is_past_winning(game, box) else USELESS
    for location in each(game.face_up):
        powers = game.powers_at[location]
        hit, cover = box.hit_chances[hero, powers], powers & rescuers
        best_hit = box._best_hits[game.alive, powers]
        appeal = (
            base
            + skill.fight_hit * hit
            + skill.fight_others_better * (best_hit - hit)
            + skill.fight_last_token * (game.tokens_left[location] == 1)
            + skill.fight_powers_coming * count_bits(powers & coming & ~cover)
        )
        covered = (
            skill.fight_covered
            + skill.fight_finish * cards_finish(game, location)
            + skill.fight_crowded * count_bits(cover & full)
            + skill.fight_tight * count_bits(cover & tight)
            + skill.fight_covered_miss * (1.0 - hit)
        )
        bare = (
            skill.fight_no_card_coming * (powers & coming == 0)
            + skill.fight_nightwatch * nightwatch
            - life * (1.0 - hit)
        )
        appeal += either(cover != 0, covered, bare)
        appeal = either((hit > 0) | (cover != 0) | nightwatch, appeal, useless)
        skill._dislike[hero, location] = _as_dislike(appeal)


@kernel
def _first_miss_chance(box: Tables, hero: int) -> float:
    """Roughly, the chance that a hero's first throw at an unseen monster removes nothing."""
    tokens = 0
    for power in range(NO_POWER):
        tokens += box.tokens[power]
    miss = 1.0
    for die in range(box.dice[hero]):
        misses = 0.0
        for face in range(box.die_faces[hero, die]):
            power, absent = box.power_dice[hero, die, face], 1.0
            for _ in range(box.tokens_each if power != NO_POWER else 0):
                absent *= 1.0 - box.tokens[power] / tokens
            misses += absent
        miss *= misses / box.die_faces[hero, die]
    return miss


@kernel
def appeal_of(skill: Skill, hero: int, location: int) -> float:
    """As `note_appeals` has left it."""
    return as_appeal(skill, int(skill._dislike[hero, location]))


@kernel
def _as_dislike(appeal: float) -> int:
    """Small whole numbers, so that all locations can be weighed at once."""
    return int((MOST_APPEAL - min(max(appeal, USELESS), MOST_APPEAL)) * UNITS)


@kernel
def as_appeal(skill: Skill, dislike: int) -> float:
    appeal: float = MOST_APPEAL + skill._eagerness - dislike * (1 / UNITS)
    return appeal


@kernel
def note_appeals(game: Game, box: Tables, skill: Skill, hero: int) -> None:
    """Scores every card and monster on the board for one hero, in `skill._dislike`."""
    # Most turns change nothing but a pawn's place, and the scores then still hold.
    stamp = game.changes
    if rarely(box.firing[state.ON_QUIET]) and prices.timers_due(game, box):  # turns alone do this
        stamp = -stamp
    if skill._judged[hero] != stamp:
        skill._judged[hero] = stamp
        _score_locations(game, box, skill, hero)


@rare_kernel
def _score_locations(game: Game, box: Tables, skill: Skill, hero: int) -> None:
    hurry, plenty = hurry_of(game, box, skill), plenty_of(game, box)
    life = life_price(game, box, skill, hero) * (1 - plenty)
    eager = EAGER * plenty
    if rarely(box.firing[state.ON_QUIET]):  # any fight sets a timer back
        due = prices.timers_due(game, box)
        eager += ALARM * life * min(-prices.worth_of(game, box, due, hero, 0.0), 1.0)
    if game.face_down:
        unknown = _unknown(game, box, skill, hero, hurry, life) + eager
        if rarely(skill._weighty):
            unknown += _life_at_stake(life, hurry) * _unseen_abilities(game, box, skill, hero)
        fill(skill._dislike[hero], _as_dislike(unknown))
    _score_monsters(game, box, skill, hero, hurry, life, eager)
    if rarely(skill._weighty | prices.new_cards(game.held_kinds)):
        _count_abilities(game, box, skill, hero, _life_at_stake(life, hurry))


@kernel
def _life_at_stake(life: float, hurry: float) -> float:
    """The appeal of a life that an ability gives or takes. In a hurry that counts for less."""
    return life / max(hurry, 1.0)


@rare_kernel
def _count_abilities(game: Game, box: Tables, skill: Skill, hero: int, life: float) -> None:
    """Corrects the appeal of each monster for what abilities add to a fight with it, in lives."""
    rescuers = cards_after_a_miss(game, box, hero)
    wild = prices.new_cards(rescuers & (box.miss_cards | box.striking_cards)) != 0
    own = skill._weighty & box.of_hero[hero] & ~game.spent & ~box.firing[state.ON_REVEAL]
    for location in each(game.face_up if wild or own else 0):
        due, powers = own & box.of_kind[game.kind_at[location]], game.powers_at[location]
        if due == 0 and not wild:
            continue
        hit, is_covered = box.hit_chances[hero, powers], powers & rescuers != 0
        if hit == 0 and not is_covered and rescuers & _takes_any_token(box) == 0:
            continue  # nothing can come of it
        gain = _gain_in_fight(game, box, skill, hero, due, hit, 0.0 if is_covered else 1.0)
        gain += IN_FIGHT * WILD_COVER * (1 - hit) * (wild and not is_covered)
        due &= box.firing[state.ON_DEFEAT]
        if due and (game.tokens_left[location] == 1 or cards_finish(game, location)):
            gain += AT_DEFEAT * _gain_from(game, box, skill, hero, due, 1.0)
        dislike = int(skill._dislike[hero, location]) - int(life * gain * UNITS)
        skill._dislike[hero, location] = min(max(dislike, 0), _as_dislike(USELESS))


@kernel
def _gain_in_fight(
    game: Game, box: Tables, skill: Skill, hero: int, due: int, hit: float, stake: float
) -> float:
    """From those of a set of abilities that follow a miss, which costs `stake` without them."""
    at_miss, at_wound = due & box.firing[state.ON_MISS], due & box.firing[state.ON_WOUND]
    gain = stake * _gain_from(game, box, skill, hero, at_wound, IN_FIGHT) if at_wound else 0.0
    if at_miss:
        stake -= gain / IN_FIGHT
        gain += IN_FIGHT * prices.worth_in_fight(game, box, at_miss, hero, 0.0, hit, 0, stake)
    return (1 - hit) * gain


@kernel
def _gain_from(game: Game, box: Tables, skill: Skill, hero: int, due: int, share: float) -> float:
    """A share of what a set of abilities is worth, and less if it would fell the hero."""
    worth, lives = 0.0, game.lives[hero] - (due & box.firing[state.ON_WOUND] != 0)
    for ability in each(due):
        worth += skill._worth[ability]
        lives += box.effects[ability, state.LIVES]
    lives += game.held[BANDAGE]
    if worth >= 0 or (lives > 0 and game.pile_size > THIN_PILE):
        return share * worth
    doom = prices.DOOM * prices.loses_game(game, box, due, hero)
    return share * worth - LAST_LIFE * (lives <= 0) - doom


@rare_kernel
def _unseen_abilities(game: Game, box: Tables, skill: Skill, hero: int) -> float:
    """What abilities add to turning up a card, in lives, over the kinds that it may be."""
    own = skill._weighty & box.of_hero[hero] & ~game.spent & ~box.firing[state.ON_DEFEAT]
    hit, gain = 1 - skill._first_miss[hero], 0.0
    for kind in range(box.monster_kinds + 1):
        due = own & box.of_kind[kind]
        if due:
            one = _gain_in_fight(game, box, skill, hero, due, hit, 1.0)
            due &= box.firing[state.ON_REVEAL]
            one += _gain_from(game, box, skill, hero, due, AT_REVEAL) if due else 0.0
            gain += one * prices.unseen_of_kind(game, box, kind)
    return gain / (game.unseen_monsters + game.unseen_blanks)


@kernel
def _unknown(game: Game, box: Tables, skill: Skill, hero: int, hurry: float, life: float) -> float:
    """The appeal of a face-down card."""
    if rarely(skill._first_miss[hero] == 0):
        skill._first_miss[hero] = _first_miss_chance(box, hero)
    monster_share = game.unseen_monsters / (game.unseen_monsters + game.unseen_blanks)
    powers_held = count_bits(game.held_kinds & (1 << NO_POWER) - 1)
    unknown: float = (
        skill.explore
        + skill.explore_hurry * hurry
        + skill.explore_risk * life * skill._first_miss[hero] * monster_share
        + skill.explore_cards * powers_held / NO_POWER
        + skill.explore_crowded * (crowded_cards(game, box)[1] != 0)
        + skill.explore_open * count_bits(game.face_up) / NO_POWER
    )
    return unknown
