"""A box as flat tables for one team of heroes. A new box is new data, and compiles nothing."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from nwsim.box.abilities import EFFECTS, KINDS, MOMENTS, RULEBOOK_ABILITIES, Ability
from nwsim.box.components import (
    FACES,
    MAX_CARD_KINDS,
    MAX_CROSSROADS,
    MAX_DICE,
    MAX_FACES,
    MAX_MONSTER_KINDS,
    POWERS,
    READINGS,
)
from nwsim.box.contents import Box, supply_for
from nwsim.box.playable import check_playable
from nwsim.box.spelling import plain_word
from nwsim.engine import state
from nwsim.engine.roads import road_tables
from nwsim.engine.state import ABILITY_SLOTS, MAX_HEROES, POWER_KINDS, THROW_BITS
from nwsim.jit import Floats, Inline, Ints, Linked, Struct, StructType, bit, read_only

POWER_SETS = 1 << POWER_KINDS
MOST_THROWS = 330  # four dice with eight kinds of face, in any order; no other luck has more


class Tables(Struct):
    """What a policy gets as `box`."""

    heroes: int
    lives: int
    max_lives: int
    opening_cards: int
    hand_limit: int
    extra_lives: Annotated[Ints, Inline(MAX_HEROES, used="heroes")]  # for lives and max_lives
    revive_after: int
    duds: int  # the set of cards that do nothing

    die_clears_all: int
    monsters_block: int
    turn_back: int
    may_wait: int
    dead_must_roll: int
    cards_outside_fights: int
    rescue_self: int
    win_after_last_card: int
    jump_after_roll: int

    step_faces: int
    step_die: Annotated[Ints, Inline(MAX_FACES, used="step_faces")]
    face_draws: Annotated[Ints, Inline(MAX_FACES, used="step_faces")]
    draw_chance: float
    mean_roll: float
    rolls_a_step: float

    monsters: int
    blanks: int
    tokens_each: int
    tokens: Annotated[Ints, Inline(POWER_KINDS)]
    card_kinds: int
    cards: Annotated[Ints, Inline(MAX_CARD_KINDS, used="card_kinds")]
    monster_kinds: int
    kinds: Annotated[Ints, Inline(MAX_MONSTER_KINDS, used="monster_kinds")]  # how many of each

    # Sets of cards.
    held_cards: int  # those that go into a hand
    striking_cards: int  # those that take tokens
    miss_cards: int  # those that need a throw that has removed nothing
    roll_cards: int  # those that can follow a roll with no draw
    aimed_cards: int  # the box's own that are played for one hero

    # Sets of abilities.
    abilities: int  # how many the box has
    firing: Annotated[Ints, Inline(len(MOMENTS))]  # by moment, from ON_DRAWN on
    of_hero: Annotated[Ints, Inline(MAX_HEROES, used="heroes")]  # all that work in its turns
    of_kind: Annotated[Ints, Inline(1 + MAX_MONSTER_KINDS)]  # likewise, by `Game.kind_at`
    of_card: Annotated[Ints, Inline(MAX_CARD_KINDS, used="card_kinds")]
    on_all: int  # those that change the lives of all heroes
    limited: int  # those with a number of `uses`
    never_usable: int

    locations: int
    spaces: int
    start: int
    crossroads: int
    turnable_tiles: int  # the set of crossroads whose tile can lie in more than one way
    tile_turns: Annotated[Ints, Inline(MAX_CROSSROADS, used="crossroads")]
    layout_stride: Annotated[Ints, Inline(MAX_CROSSROADS, used="crossroads")]
    shortest_layout: int  # the one with the shortest walks between the start and the locations
    mean_distance: float  # of those walks
    # These are explained in `roads.RoadTables`.
    neighbours: Annotated[Ints, Linked(2)]
    way_back: Annotated[Ints, Linked(2)]
    crossroads_near: Annotated[Ints, Linked(1)]
    exits: Annotated[Ints, Linked(2)]
    distances: Annotated[Ints, Linked(3, np.int16)]
    fewest_steps: Annotated[Ints, Linked(2, np.int16)]

    dice: Annotated[Ints, Inline(MAX_HEROES, used="heroes")]
    die_faces: Annotated[Ints, Inline(MAX_HEROES, MAX_DICE, used="heroes")]
    power_dice: Annotated[Ints, Inline(MAX_HEROES, MAX_DICE, MAX_FACES, used="heroes")]
    dice_powers: Annotated[Ints, Inline(MAX_HEROES)]  # the set that they can show
    # By hero and set of powers: the chance that a throw shows at least one of them.
    hit_chances: Annotated[Floats, Inline(MAX_HEROES, POWER_SETS, used="heroes", dtype=np.float64)]

    # By hero: the throws that differ in more than their order, and how often each comes.
    throws: Annotated[Ints, Inline(MAX_HEROES)]
    all_throws: Annotated[Ints, Inline(MAX_HEROES)]
    throw: Annotated[Ints, Linked(2)]
    throw_times: Annotated[Ints, Linked(2)]

    # By ability.
    effects: Annotated[Ints, Inline(ABILITY_SLOTS, len(EFFECTS))]  # the size of each, from LIVES on
    effect_sets: Annotated[Ints, Inline(ABILITY_SLOTS)]  # those that it has
    uses: Annotated[Ints, Inline(ABILITY_SLOTS)]
    quiet_turns: Annotated[Ints, Inline(ABILITY_SLOTS)]
    # By card: those sizes, added up over its abilities.
    card_effects: Annotated[Ints, Inline(MAX_CARD_KINDS, len(EFFECTS), used="card_kinds")]

    # By set of heroes and set of powers: the best of those chances.
    _best_hits: Annotated[Floats, Linked(2, np.float64)]
    _names: Annotated[Ints, Linked(1, np.uint8)]  # see `names_in`
    _name_keys: Annotated[Ints, Linked(1)]  # of the cards and then the kinds: see `name_key`

    # Where games begin, if not at the set-up: see `engine.starts`.
    _starts: int
    _turns_before: int
    _first_games: Annotated[Ints, Linked(2)]
    _first_odds: Annotated[Floats, Linked(1, np.float64)]  # added up, so the last is 1


TABLES = StructType(Tables, writable=False)


class Names(NamedTuple):
    """What the numbers in a game stand for."""

    heroes: Sequence[str]
    cards: Sequence[str]
    monster_kinds: Sequence[str]


def names_in(box: Tables) -> Names:
    return Names(*json.loads(box._names.tobytes()))


def name_key(name: str) -> int:
    """A name as a number, which compiled code can compare."""
    return int(hashlib.sha256(name.encode()).hexdigest()[:15], 16)


def tables_for(box: Box, heroes: Sequence[str]) -> Tables:
    board = check_playable(box, heroes)
    tables = Tables()
    tables.heroes = len(heroes)
    names = Names(tuple(heroes), box.cards, box.monster_kinds)
    tables._names = np.frombuffer(json.dumps(names).encode(), np.uint8)
    spelt = map(plain_word, (*box.cards, *box.monster_kinds))
    tables._name_keys = np.array([name_key(name) for name in spelt])
    for rule in ("lives", "max_lives", "opening_cards", "hand_limit", "revive_after"):
        setattr(tables, rule, box[f"rules.{rule}"])
    tables.extra_lives[:] = [box[f"heroes.{hero}.extra_lives"] for hero in heroes]
    tables.duds = sum(bit(box.cards.index(card)) for card in box["rules.duds"])
    for reading in READINGS:
        setattr(tables, reading, box[f"readings.{reading}"])

    tables.step_faces = len(box["rules.step_die"])
    tables.step_die[:] = box["rules.step_die"]
    tables.face_draws[:] = [face in box["rules.draw_on"] for face in box["rules.step_die"]]
    tables.draw_chance = tables.face_draws.mean()
    tables.mean_roll = tables.step_die.mean()
    tables.rolls_a_step = 1 / max(tables.mean_roll, 1 / MAX_FACES)

    supply = supply_for(box, heroes)
    tables.monsters, tables.blanks = supply.monsters, supply.blanks
    tables.card_kinds, tables.monster_kinds = len(box.cards), len(box.monster_kinds)
    tables.tokens[:], tables.cards[:] = supply.tokens, supply.cards
    tables.kinds[:] = [box[KINDS + kind] for kind in box.monster_kinds]
    _enter_abilities(tables, box, heroes)
    tables.tokens_each = box["monsters.tokens_each"]

    tables.locations, tables.spaces = len(board.locations), board.spaces
    tables.start = board.places.index(board.start)
    tables.crossroads = len(board.tiles)
    for crossroad, turns in enumerate(board.tile_turns):
        tables.tile_turns[crossroad] = len(turns)
        tables.layout_stride[crossroad] = board.layout_stride(crossroad)
        tables.turnable_tiles |= bit(crossroad) if len(turns) > 1 else 0
    for name, table in road_tables(board)._asdict().items():
        setattr(tables, name, table)

    tables.throw, tables.throw_times = np.zeros((2, len(heroes), MOST_THROWS), np.int64)
    for hero, name in enumerate(heroes):
        _enter_dice(tables, hero, box[f"heroes.{name}.dice"])
    members = np.arange(1 << len(heroes))[:, None] >> np.arange(len(heroes)) & 1
    tables._best_hits = (members[:, :, None] * tables.hit_chances).max(axis=1)
    return read_only(tables)


def _enter_abilities(tables: Tables, box: Box, heroes: Sequence[str]) -> None:
    tables.abilities = len(box.abilities)
    tables.held_cards = sum(bit(box.cards.index(card)) for card in box.held_cards)
    tables.striking_cards = bit(state.NIGHTWATCH + 1) - 1
    tables.roll_cards = bit(state.VEGA) if tables.jump_after_roll else 0
    numbered = [*enumerate(box.abilities), *enumerate(RULEBOOK_ABILITIES, state.SKULL_ABILITY)]
    for number, ability in numbered:
        own = bit(number)
        tables.effects[number] = [ability.effects.get(effect, 0) for effect in EFFECTS]
        tables.effect_sets[number] = sum(map(bit, tables.effects[number].nonzero()[0]))
        tables.uses[number], tables.quiet_turns[number] = ability.uses or 0, ability.turns
        tables.on_all |= own if ability.on == "all" else 0
        tables.limited |= own if ability.uses is not None else 0
        tables.never_usable |= own if ability.uses == 0 else 0
        tables.firing[list(MOMENTS).index(ability.when)] |= own
        for hero, name in enumerate(heroes):
            tables.of_hero[hero] |= own if ability.hero in ("", name) else 0
        for kind, name in enumerate(("", *box.monster_kinds)):
            tables.of_kind[kind] |= own if ability.monster in ("", name) else 0
        if ability.card:
            _enter_card(tables, box.cards.index(ability.card), number, ability)


def _enter_card(tables: Tables, card: int, number: int, ability: Ability) -> None:
    tables.of_card[card] |= bit(number)
    tables.card_effects[card] += tables.effects[number]
    tables.striking_cards |= bit(card) if ability.strike else 0
    tables.miss_cards |= bit(card) if ability.rethrow or ability.shield else 0
    tables.roll_cards |= bit(card) if ability.steps else 0
    tables.aimed_cards |= bit(card) if ability.names_hero else 0


def _enter_dice(tables: Tables, hero: int, dice: tuple[tuple[str, ...], ...]) -> None:
    tables.dice[hero] = len(dice)
    for die, faces in enumerate(dice):
        tables.die_faces[hero, die] = len(faces)
        tables.power_dice[hero, die, : len(faces)] = [FACES.index(face) for face in faces]
    shown = {face for faces in dice for face in faces}
    tables.dice_powers[hero] = sum(bit(n) for n, power in enumerate(POWERS) if power in shown)
    tables.hit_chances[hero] = _hit_chances(dice)
    throws = _throws(dice)
    tables.throws[hero], tables.all_throws[hero] = len(throws), throws.total()
    tables.throw[hero, : len(throws)] = list(throws)
    tables.throw_times[hero, : len(throws)] = list(throws.values())


@lru_cache(maxsize=32)
def _throws(dice: tuple[tuple[str, ...], ...]) -> Counter[int]:
    """The first order in which some faces can fall stands for all their orders."""
    throws = Counter[tuple[int, ...]]([()])
    for die in dice:
        before, throws, first = throws, Counter(), dict[tuple[int, ...], tuple[int, ...]]()
        for shown, times in before.items():
            for face in map(FACES.index, die):
                throws[first.setdefault(tuple(sorted((*shown, face))), (*shown, face))] += times
    return Counter({throw_of(shown): times for shown, times in throws.items()})


def throw_of(faces: Iterable[int]) -> int:
    return sum(face << die * THROW_BITS for die, face in enumerate(faces))


@lru_cache(maxsize=32)
def _hit_chances(dice: tuple[tuple[str, ...], ...]) -> Floats:
    power_sets = np.arange(POWER_SETS)[:, None]
    misses = [1 - (power_sets >> [FACES.index(f) for f in die] & 1).mean(axis=1) for die in dice]
    return 1 - np.prod(misses, axis=0)
