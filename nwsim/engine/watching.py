"""The loop for watched games. It adds each game's log to a set of counts."""

from typing import Annotated

import numpy as np
from numba import types

from nwsim.box.components import MAX_CARD_KINDS
from nwsim.engine import actions, events, state
from nwsim.engine.driver import Driver
from nwsim.engine.events import WatchedGame
from nwsim.engine.loop import Batch, play_next
from nwsim.engine.measures import write_record
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.fights import power_on
from nwsim.engine.state import MAX_HEROES, OUTCOMES
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Inline, Ints, Struct, StructType, has, kernel

TURNS_FOLLOWED = 1000  # longer games count in the last row of `lengths`, and leave the course
MARGINS = 64  # likewise for the lives and cards that a win had to spare

_LIVES, _PILE_SIZE = (WatchedGame.FIELDS[name].offset for name in ("lives", "pile_size"))
_BY_CARD, _BY_HERO, _BY_TURN = (
    Inline(MAX_CARD_KINDS),
    Inline(MAX_HEROES),
    Inline(TURNS_FOLLOWED + 1),
)
Sums = dict[str, Ints]  # the fields of `Counts` by name, without the zeros that they end in


class Counts(Struct):
    """Sums over games, so that those of any chunks add up. Each is stored under its name.

    One that begins with card_ or hero_ is a column of that table of the details.
    """

    card_drawn: Annotated[Ints, _BY_CARD]
    card_played: Annotated[Ints, _BY_CARD]
    card_shared: Annotated[Ints, _BY_CARD]
    card_discarded: Annotated[Ints, _BY_CARD]
    hero_turns: Annotated[Ints, _BY_HERO]
    hero_turns_dead: Annotated[Ints, _BY_HERO]
    hero_fights: Annotated[Ints, _BY_HERO]
    hero_tokens_by_dice: Annotated[Ints, _BY_HERO]
    hero_tokens_by_cards: Annotated[Ints, _BY_HERO]
    hero_lives_to_misses: Annotated[Ints, _BY_HERO]
    hero_lives_to_skulls: Annotated[Ints, _BY_HERO]
    hero_lives_to_abilities: Annotated[Ints, _BY_HERO]
    course_games: Annotated[Ints, _BY_TURN]  # these three as each turn begins
    course_lives: Annotated[Ints, _BY_TURN]
    course_pile: Annotated[Ints, _BY_TURN]
    lengths: Annotated[Ints, Inline(TURNS_FOLLOWED + 1, len(OUTCOMES))]
    wins_by_lives: Annotated[Ints, Inline(MARGINS)]  # bandages in hand count as lives
    wins_by_pile: Annotated[Ints, Inline(MARGINS)]
    close_wins: int
    deaths_by_skull: int  # of the games that ended with all dead
    deaths_by_ability: int
    _lives: Annotated[Ints, _BY_HERO]  # of the game that is being counted


SUM_NAMES = tuple(name for name in Counts.FIELDS if not name.startswith("_"))
# Left out while they are nought, as they are for every box without abilities.
RARE_SUMS = ("hero_lives_to_abilities", "deaths_by_ability")


def sums_of(counts: Counts) -> Sums:
    sums = {name: trimmed(np.atleast_1d(getattr(counts, name))) for name in SUM_NAMES}
    return {name: each for name, each in sums.items() if name not in RARE_SUMS or each.any()}


def trimmed(sums: Ints) -> Ints:
    """Most of a table by turn is empty, and a study may hold thousands of them."""
    used = sums.nonzero()[0]
    return sums[: used[-1] + 1 if len(used) else 1].copy()


def padded(sums: Ints, length: int) -> Ints:
    whole = np.zeros((max(length, len(sums)), *sums.shape[1:]), np.int64)
    whole[: len(sums)] = sums
    return whole


def added(one: Sums | None, other: Sums | None) -> Sums | None:
    if one is None or other is None:
        return one or other
    both = {
        name: padded(one[name], len(sums)) + padded(sums, len(one[name]))
        for name, sums in other.items()
        if name in one
    }
    return one | other | both


@kernel
def _beneficiary(box: Tables, action: int, active: int) -> int:
    if actions.kind_of(action) == actions.USE and has(box.aimed_cards, card_for(action)):
        return actions.target_of(action)
    names_hero = actions.kind_of(action) == actions.HEAL or actions.kind_of(action) == actions.SEND
    return actions.subject_of(action) if names_hero else active


@kernel
def _count_log(game: WatchedGame, box: Tables, counts: Counts) -> None:
    lives, pile, turn = 0, 0, 0
    for card in range(box.card_kinds):
        pile += box.cards[card]
    if box._starts:
        pile = box._first_games[0, _PILE_SIZE]
    for hero in range(box.heroes):
        counts._lives[hero] = box._first_games[0, _LIVES + hero] if box._starts else box.lives
        counts._lives[hero] += 0 if box._starts else box.extra_lives[hero]
        lives += counts._lives[hero]
    payer, last_to_skull, last_to_ability = 0, False, False
    unused_dice = 0  # four bits for each power: one card can both throw again and strike
    for row in range(game.logged):
        event, hero = game.log[row, 0], game.log[row, 1]
        first, second = game.log[row, 2], game.log[row, 3]
        if event == events.TURN_BEGAN:
            turn += 1
            counts.hero_turns[hero] += 1
            counts.hero_turns_dead[hero] += counts._lives[hero] == 0
            if turn <= TURNS_FOLLOWED:
                counts.course_games[turn] += 1
                counts.course_lives[turn] += lives
                counts.course_pile[turn] += pile
        elif event == events.REVIVED:
            counts.hero_turns_dead[hero] -= 1
            counts._lives[hero] += 1
            lives += 1
        elif event == events.DREW:
            counts.card_drawn[first] += 1
            pile -= 1
        elif event == events.BURNED:
            pile -= 1
        elif event == events.WOUNDED or event == events.HEALED:
            if event == events.WOUNDED:
                counts.hero_lives_to_abilities[first] += counts._lives[first] - second
                last_to_skull, last_to_ability = False, True
            lives += second - counts._lives[first]
            counts._lives[first] = second
        elif event == events.DISCARDED:
            counts.card_discarded[first] += 1
        elif event == events.THREW or event == events.RETHREW:
            counts.hero_fights[hero] += event == events.THREW
            unused_dice = 0
            for die in range(box.dice[hero]):
                unused_dice += 1 << 4 * power_on(second, die)
        elif event == events.REMOVED:
            if unused_dice >> 4 * second & 15:
                counts.hero_tokens_by_dice[hero] += 1
                unused_dice -= 0 if box.die_clears_all else 1 << 4 * second
            else:
                counts.hero_tokens_by_cards[payer] += 1
        elif event == events.LOST_LIFE:
            last_to_skull, last_to_ability = second == 0, False
            counts.hero_lives_to_misses[hero] += not last_to_skull
            counts.hero_lives_to_skulls[hero] += last_to_skull
            counts._lives[hero] -= 1
            lives -= 1
        elif event == events.PLAYED:
            counts.card_played[card_for(second)] += 1
            counts.card_shared[card_for(second)] += first != _beneficiary(box, second, hero)
            payer, unused_dice = first, 0
            if actions.kind_of(second) == actions.HEAL:
                counts._lives[actions.subject_of(second)] += 1
                lives += 1
    counts.deaths_by_skull += game.outcome == state.ALL_DEAD and last_to_skull
    counts.deaths_by_ability += game.outcome == state.ALL_DEAD and last_to_ability
    _count_ending(game, box, counts, lives + game.held[state.BANDAGE])


@kernel
def _count_ending(game: WatchedGame, box: Tables, counts: Counts, spare_lives: int) -> None:
    counts.lengths[min(game.turns - box._turns_before, TURNS_FOLLOWED), game.outcome] += 1
    if game.outcome == state.WIN:
        counts.wins_by_lives[min(spare_lives, MARGINS - 1)] += 1
        counts.wins_by_pile[min(game.pile_size, MARGINS - 1)] += 1
        counts.close_wins += spare_lives <= 1 or game.pile_size == 0


def _watch_games(
    game: WatchedGame, box: Tables, driver: Driver, batch: Batch, records: Ints, counts: Counts
) -> None:
    """Returns early, with the game not counted as played, if the log is too short for it."""
    driver.is_logged = True
    while batch.played < len(records):  # the last game's log stays for the caller
        game.logged = 0
        if not play_next(game, box, driver, batch, len(records)) or game.logged > len(game.log):
            break
        write_record(game, box, records, batch.played)
        _count_log(game, box, counts)
        batch.played += 1
    driver.is_logged = False


watch_games = Entry(
    _watch_games,
    types.none(
        *(StructType(WatchedGame), TABLES, StructType(Driver), StructType(Batch)),
        *(types.int16[:, ::1], StructType(Counts)),
    ),
)
