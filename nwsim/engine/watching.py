"""The loop for watched games. It adds each game's log to a set of counts."""

from typing import Annotated

from numba import types

from nwsim.engine import actions, events, state
from nwsim.engine.driver import Driver
from nwsim.engine.events import WatchedGame
from nwsim.engine.loop import Batch, play_next
from nwsim.engine.rules.cards import card_for
from nwsim.engine.state import CARD_KINDS, MAX_HEROES, OUTCOMES
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Inline, Ints, Struct, StructType, kernel

CARD_COUNTS = ("drawn", "played", "shared", "discarded")
DRAWN, PLAYED, SHARED, DISCARDED = range(len(CARD_COUNTS))
HERO_COUNTS = (
    *("turns", "turns_dead", "fights", "tokens_by_dice", "tokens_by_cards"),
    *("lives_to_misses", "lives_to_skulls"),
)
TURNS, TURNS_DEAD, FIGHTS, BY_DICE, BY_CARDS, TO_MISSES, TO_SKULLS = range(len(HERO_COUNTS))
COURSE_COUNTS = ("games", "lives", "pile")
GAMES, LIVES, PILE = range(len(COURSE_COUNTS))

TURNS_FOLLOWED = 1000  # longer games count in the last row of `lengths`, and leave `course`
MARGINS = 64  # likewise for the lives and cards that a win had to spare


class Counts(Struct):
    """Sums over games, so that those of any chunks add up."""

    cards: Annotated[Ints, Inline(CARD_KINDS, len(CARD_COUNTS))]
    heroes: Annotated[Ints, Inline(MAX_HEROES, len(HERO_COUNTS))]
    course: Annotated[Ints, Inline(TURNS_FOLLOWED + 1, len(COURSE_COUNTS))]  # as each turn begins
    lengths: Annotated[Ints, Inline(TURNS_FOLLOWED + 1, len(OUTCOMES))]
    wins_by_lives: Annotated[Ints, Inline(MARGINS)]  # bandages in hand count as lives
    wins_by_pile: Annotated[Ints, Inline(MARGINS)]
    close_wins: int
    deaths_by_skull: int  # of the games that ended with all dead

    lives: Annotated[Ints, Inline(MAX_HEROES)]  # scratch, left at zero


@kernel
def _beneficiary(action: int, active: int) -> int:
    names_hero = actions.kind_of(action) == actions.HEAL or actions.kind_of(action) == actions.SEND
    return actions.subject_of(action) if names_hero else active


@kernel
def _count_log(game: WatchedGame, box: Tables, counts: Counts) -> None:
    lives, pile, turn = box.heroes * box.lives, 0, 0
    for card in range(CARD_KINDS):
        pile += box.cards[card]
    for hero in range(box.heroes):
        counts.lives[hero] = box.lives
    remover, means, last_loss = 0, BY_DICE, TO_MISSES
    for row in range(game.logged):
        event, hero = game.log[row, 0], game.log[row, 1]
        first, second = game.log[row, 2], game.log[row, 3]
        if event == events.TURN_BEGAN:
            turn += 1
            counts.heroes[hero, TURNS] += 1
            counts.heroes[hero, TURNS_DEAD] += counts.lives[hero] == 0
            if turn <= TURNS_FOLLOWED:
                counts.course[turn, GAMES] += 1
                counts.course[turn, LIVES] += lives
                counts.course[turn, PILE] += pile
        elif event == events.DREW:
            counts.cards[first, DRAWN] += 1
            pile -= 1
        elif event == events.DISCARDED:
            counts.cards[first, DISCARDED] += 1
        elif event == events.THREW:
            counts.heroes[hero, FIGHTS] += 1
            remover, means = hero, BY_DICE
        elif event == events.REMOVED:
            counts.heroes[remover, means] += 1
        elif event == events.LOST_LIFE:
            last_loss = TO_MISSES if second else TO_SKULLS
            counts.heroes[hero, last_loss] += 1
            counts.lives[hero] -= 1
            lives -= 1
        elif event == events.PLAYED:
            counts.cards[card_for(second), PLAYED] += 1
            counts.cards[card_for(second), SHARED] += first != _beneficiary(second, hero)
            remover, means = first, BY_CARDS
            if actions.kind_of(second) == actions.HEAL:
                counts.lives[actions.subject_of(second)] += 1
                lives += 1
    for hero in range(box.heroes):
        counts.lives[hero] = 0
    counts.deaths_by_skull += game.outcome == state.ALL_DEAD and last_loss == TO_SKULLS
    _count_ending(game, counts, lives + game.held[state.BANDAGE])


@kernel
def _count_ending(game: WatchedGame, counts: Counts, spare_lives: int) -> None:
    counts.lengths[min(game.turns, TURNS_FOLLOWED), game.outcome] += 1
    if game.outcome == state.WIN:
        counts.wins_by_lives[min(spare_lives, MARGINS - 1)] += 1
        counts.wins_by_pile[min(game.pile_size, MARGINS - 1)] += 1
        counts.close_wins += spare_lives <= 1 or game.pile_size == 0


def _watch_games(
    game: WatchedGame, box: Tables, driver: Driver, batch: Batch, kept: Ints, counts: Counts
) -> None:
    """Returns early, with the game not counted as played, if the log is too short for it."""
    while True:
        game.logged = 0
        if not play_next(game, box, driver, batch, kept):
            return
        if game.logged > len(game.log):
            batch.played -= 1
            return
        _count_log(game, box, counts)
        if batch.played == len(kept):
            return  # which leaves the last game's log for the caller


watch_games = Entry(
    _watch_games,
    types.none(
        *(StructType(WatchedGame), TABLES, StructType(Driver), StructType(Batch)),
        *(types.int16[:, ::1], StructType(Counts)),
    ),
)
