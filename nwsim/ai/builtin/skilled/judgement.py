"""How `skilled` sizes up a position: how pressed it is, and which fights are worth having."""

from nwsim.ai.builtin.skilled.weights import Skill
from nwsim.ai.hands import cards_after_a_miss, cards_finish
from nwsim.engine.state import BANDAGE, MAX_TURNS, NIGHTWATCH, NO_POWER, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, each, has, kernel, rare_kernel

MOST_HURRY = 4.0
USELESS = -20.0
TURNS_A_LIFE = 6  # being dead for so many costs half of what a life does


@kernel
def rolls_for(box: Tables, steps: float) -> float:
    return steps * box.rolls_a_step


@kernel
def hurry_of(game: Game, box: Tables, skill: Skill) -> float:
    """Near 0 with time to spare, and above 1 when the pile is likely to run out first."""
    if box.draw_chance == 0:  # no card will come, so waiting gains nothing
        return MOST_HURRY
    draws_left = min(
        game.pile_size + box.win_after_last_card,
        (MAX_TURNS - game.turns) * box.draw_chance * 0.25 + 0.1,
    )
    face_down = count_bits(game.face_down)
    trips = (
        skill.work_base
        + skill.work_face_down * face_down
        + skill.work_monster * count_bits(game.face_up)
        + skill.work_token * (game.tokens_showing + face_down * box.tokens_each)
    )
    draws_needed = trips * rolls_for(box, box.mean_distance) * box.draw_chance
    return min(max(draws_needed / draws_left, 0.0), MOST_HURRY)


@kernel
def life_price(game: Game, box: Tables, skill: Skill, hero: int) -> float:
    reserve = game.held[BANDAGE]
    for other in range(game.heroes):
        reserve += game.lives[other]
    last = (game.lives[hero] == 1) & (game.held[BANDAGE] == 0)
    surplus = (game.hurt == 0) & (game.held[BANDAGE] > 0)  # a bandage may yet be thrown away
    price: float = skill.life + skill.life_scarce / reserve
    if box.revive_after and game.lives[hero] == 1 and game.alive != bit(hero):
        return price * box.revive_after / (box.revive_after + TURNS_A_LIFE)  # it comes back
    return price + skill.life_last * last + skill.life_surplus * surplus


@kernel
def crowding(game: Game, box: Tables, card: int) -> float:
    """1 if a card lies in a full hand, where the next draw may push it out."""
    crowded = False
    for hero in range(game.heroes):
        crowded |= (game.hands[hero, card] > 0) & (game.hand_size[hero] >= box.hand_limit)
    return 1.0 * crowded


@kernel
def _monster_appeal(
    game: Game,
    box: Tables,
    skill: Skill,
    hero: int,
    location: int,
    hurry: float,
    life: float,
    rescuers: int,
) -> float:
    powers = game.powers_at[location]
    hit = box.hit_chances[hero, powers]
    cover, nightwatch = powers & rescuers, has(rescuers, NIGHTWATCH)
    if hit == 0 and cover == 0 and not nightwatch:
        return USELESS
    best_hit = hit
    for other in each(game.alive):
        best_hit = max(best_hit, box.hit_chances[other, powers])
    appeal: float = (
        skill.fight
        + skill.fight_hit * hit
        + skill.fight_hurry * hurry
        + skill.fight_others_better * (best_hit - hit)
        + skill.fight_last_token * (game.tokens_left[location] == 1)
    )
    if cover:
        appeal += skill.fight_covered + skill.fight_finish * cards_finish(game, location)
        for card in each(cover):
            appeal += skill.fight_crowded * crowding(game, box, card)
        return appeal
    no_card_coming = powers & game.pile_kinds & ~box.duds == 0
    appeal += skill.fight_no_card_coming * no_card_coming + skill.fight_nightwatch * nightwatch
    return appeal - life * (1.0 - hit)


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
    appeal: float = skill._appeal[hero, location] + skill._eagerness
    return appeal


@kernel
def note_appeals(game: Game, box: Tables, skill: Skill, hero: int) -> None:
    """Scores every card and monster on the board for one hero, in `skill._appeal`."""
    # Most turns change nothing but a pawn's place, and the scores then still hold.
    stamp = (game.pile_size << 8 | game.tokens_showing) << 8 | count_bits(game.face_down)
    for other in range(game.heroes):
        stamp = stamp << 12 ^ game.lives[other] << 6 ^ game.hand_size[other]
    if skill._judged[hero] != stamp:
        skill._judged[hero] = stamp
        _score_locations(game, box, skill, hero)


@rare_kernel
def _score_locations(game: Game, box: Tables, skill: Skill, hero: int) -> None:
    hurry, life = hurry_of(game, box, skill), life_price(game, box, skill, hero)
    rescuers = cards_after_a_miss(game, box, hero)
    for location in each(game.face_up):
        skill._appeal[hero, location] = _monster_appeal(
            game, box, skill, hero, location, hurry, life, rescuers
        )
    if game.face_down == 0:
        return
    if skill._first_miss[hero] == 0:
        skill._first_miss[hero] = _first_miss_chance(box, hero)
    monster_share = game.unseen_monsters / (game.unseen_monsters + game.unseen_blanks)
    powers_held = count_bits(game.held_kinds & (1 << NO_POWER) - 1)
    unknown = (
        skill.explore
        + skill.explore_hurry * hurry
        + skill.explore_risk * life * skill._first_miss[hero] * monster_share
        + skill.explore_cards * powers_held / NO_POWER
        + skill.explore_open * count_bits(game.face_up) / NO_POWER
    )
    for location in each(game.face_down):
        skill._appeal[hero, location] = unknown
