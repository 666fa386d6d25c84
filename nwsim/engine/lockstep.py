"""The loop that moves many games on by one decision each."""

from typing import Annotated

import numpy as np
from numba import types

from nwsim.engine import state
from nwsim.engine.driver import TEAM_SEATS, Driver, role_for
from nwsim.engine.legality import list_legal, number_of
from nwsim.engine.loop import answer_in_copy, refresh, start_game
from nwsim.engine.luck import below, game_key, leap, stream_of
from nwsim.engine.machine import run
from nwsim.engine.observation import observe_pieces, observe_turn
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import Entry, Ints, Linked, Struct, StructType, each, kernel, words_of
from nwsim.jit.pointers import clear_row, copy_row, nth, prefetch
from nwsim.jit.structs import WORD_BYTES

# The rows of `report`.
GAME, ROLE, ENDED, SUGGESTION = range(4)
ANSWER = 1  # the column of `asked` that follows GAME
NOT_ENDED = NO_ROLE = -1
SUGGESTION_STREAM, SHOWN_LATER = 99, 2
RULEBOOK_CARD_BYTES = WORD_BYTES * state.FIRST_NEW_CARD
BUSY_GAME_BYTES = WORD_BYTES * Game.FIELDS["hands"].offset  # what every step reads
BUSY_DRIVER_BYTES = WORD_BYTES * (Driver.FIELDS["code"].offset + TEAM_SEATS)


class Lanes(Struct):
    """A lane plays one game after another: of n lanes, lane i plays games i, i + n, and so on.

    This is one thread's share of them.
    """

    first: int
    lane: int  # the one under way
    end: int
    seed: int
    restart: int  # start every lane's first game, in place of a step
    shows_endings: int  # the next game then starts with the step after
    due: Annotated[Ints, Linked(1)]  # by lane: the next step starts its next game
    actions: Annotated[Ints, Linked(1)]  # these two are the ActionTable
    blocks: Annotated[Ints, Linked(2)]
    listed: Annotated[Ints, Linked(1)]
    game_numbers: Annotated[Ints, Linked(1)]
    streams: Annotated[Ints, Linked(1)]  # for the suggestions
    observed: Annotated[Ints, Linked(2, np.int16)]  # kept, since a step changes little of it
    stamps: Annotated[Ints, Linked(1)]

    chosen: Annotated[Ints, Linked(1)]
    observations: Annotated[Ints, Linked(2, np.int16)]
    masks: Annotated[Ints, Linked(2, np.uint8)]
    report: Annotated[Ints, Linked(2)]


def _step_lanes(games: Game, box: Tables, drivers: Driver, lanes: Lanes) -> None:
    """Thousands of games do not fit the processor's cache. So a lane is shown only after a few
    more have been stepped, and each stage fetches what the next will read."""
    for lane in range(lanes.first, lanes.end + SHOWN_LATER):
        if lane < lanes.end:
            game, driver = nth(games, lane - lanes.first), nth(drivers, lane - lanes.first)
            if lane + 1 < lanes.end:
                _fetch_for_step(game, box, driver)
            lanes.lane = lane
            _step(game, box, driver, lanes, lane)
            if driver.illegal:
                return
            _fetch_for_show(game, box, lanes, lane)
        if lane - SHOWN_LATER >= lanes.first:
            _show(nth(games, lane - SHOWN_LATER - lanes.first), box, lanes, lane - SHOWN_LATER)


@kernel
def _step(game: Game, box: Tables, driver: Driver, lanes: Lanes, lane: int) -> None:
    lanes.report[ENDED, lane] = NOT_ENDED
    is_new = lanes.restart | lanes.due[lane] != 0
    lanes.due[lane] = False
    if not is_new:
        driver.move, driver.has_move = lanes.actions[lanes.chosen[lane]], True
    while True:
        if is_new:
            _begin(game, box, driver, lanes, lane)
        driver.paused = False
        run(game, box, driver)
        # A game that is over before its first question waits for one step, to be reported.
        if driver.illegal or is_new or game.phase != state.OVER:
            return
        lanes.report[ENDED, lane] = game.outcome
        if lanes.shows_endings:
            lanes.due[lane] = True
            return
        is_new = True


@kernel
def _fetch_for_step(game: Game, box: Tables, driver: Driver) -> None:
    prefetch(words_of(nth(game, 3)), BUSY_GAME_BYTES)
    prefetch(words_of(nth(driver, 3)), BUSY_DRIVER_BYTES)
    coming = nth(game, 1)
    for hero in range(coming.heroes):
        prefetch(box.exits[coming.layout, coming.position[hero] :], 32)
    prefetch(coming.pile, RULEBOOK_CARD_BYTES)
    prefetch(coming.can_hit, 128)


@kernel
def _fetch_for_show(game: Game, box: Tables, lanes: Lanes, lane: int) -> None:
    prefetch(box.distances[game.layout, game.position[game.active]], 32)
    prefetch(lanes.observed[lane], 384)
    if lanes.stamps[lane] != game.changes:
        for hero in range(game.heroes):
            prefetch(game.hands[hero], RULEBOOK_CARD_BYTES)
        for location in each(game.face_up):
            prefetch(game.tokens[location], 64)


@kernel
def _begin(game: Game, box: Tables, driver: Driver, lanes: Lanes, lane: int) -> None:
    number = lane if lanes.restart else lanes.game_numbers[lane] + len(lanes.game_numbers)
    lanes.game_numbers[lane] = number
    lanes.streams[lane] = stream_of(game_key(lanes.seed, number), SUGGESTION_STREAM)
    lanes.stamps[lane] = -1
    driver.has_move = driver.illegal = False
    start_game(game, box, driver, lanes.seed, number)


@kernel
def _show(game: Game, box: Tables, lanes: Lanes, lane: int) -> None:
    pieces_column = observe_turn(game, box, lanes.observed, lane)
    if lanes.stamps[lane] != game.changes:
        lanes.stamps[lane] = game.changes
        observe_pieces(game, box, lanes.observed, lane, pieces_column)
    copy_row(lanes.observations[lane], lanes.observed[lane])
    clear_row(lanes.masks[lane], 0)
    if game.phase == state.OVER:
        count, lanes.listed[0] = 1, lanes.actions[0]
        lanes.report[ROLE, lane] = NO_ROLE
    else:
        count = list_legal(game, box, lanes.listed)
        lanes.report[ROLE, lane] = role_for(game.phase)
    for item in range(count):
        lanes.masks[lane, number_of(lanes.blocks, lanes.listed[item])] = 1
    lanes.streams[lane] = leap(lanes.streams[lane], 1)
    suggestion = lanes.listed[below(lanes.streams[lane], count)]
    lanes.report[SUGGESTION, lane] = number_of(lanes.blocks, suggestion)
    lanes.report[GAME, lane] = lanes.game_numbers[lane]


step_lanes = Entry(
    _step_lanes, types.none(StructType(Game), TABLES, StructType(Driver), StructType(Lanes))
)


def _ask_lanes(
    games: Game, box: Tables, drivers: Driver, lanes: Lanes, copy: Game, asked: Ints
) -> None:
    """`asked` has for each lane the game that its driver was last asked in, and the answer."""
    for lane in range(lanes.first, lanes.end):
        lanes.lane = lane
        game, driver = nth(games, lane - lanes.first), nth(drivers, lane - lanes.first)
        if asked[lane, GAME] != lanes.game_numbers[lane]:
            asked[lane, GAME] = lanes.game_numbers[lane]
            refresh(driver, lanes.seed, lanes.game_numbers[lane])
        asked[lane, ANSWER] = 0
        if game.phase != state.OVER:
            answer_in_copy(game, box, driver, copy)
            if driver.illegal:
                return
            asked[lane, ANSWER] = number_of(lanes.blocks, driver.move)


ask_lanes = Entry(
    _ask_lanes,
    types.none(
        *(StructType(Game), TABLES, StructType(Driver), StructType(Lanes)),
        *(StructType(Game), types.int64[:, ::1]),
    ),
)
