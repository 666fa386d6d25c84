"""The state machine: the one place that runs the rules. Batches, search and replays all drive it.

A *move* is an action at a question, or else what luck brought.
"""

from numba import types

from nwsim.engine import silence, state
from nwsim.engine.actions import LAY, kind_of
from nwsim.engine.driver import Driver, end_silences, next_action, next_luck, skips, take_walk_end
from nwsim.engine.legality import answers
from nwsim.engine.rules import abilities, cards, fights, options, setup, turns, walking
from nwsim.engine.state import Game
from nwsim.engine.tables import TABLES, Tables
from nwsim.jit import StructType, has, kernel, rare_kernel, rarely, shared_kernel

NO_MOVE = -1
_ABILITY_PHASES = sum(
    1 << phase for phase in (state.FALLING_QUIET, state.BURNING, state.WHICH_TOKEN, state.FIRING)
) | (1 << state.REVIVING | 1 << state.HAVING_ROLLED)  # where `fire` had nothing to put before them


@shared_kernel(types.none(StructType(Game), TABLES, StructType(Driver)))
def run(game: Game, box: Tables, driver: Driver) -> None:
    """Plays until the game is over, the driver has no move, or a move is illegal."""
    # The phases are tried in the order in which they follow each other. Against a loop that looks
    # each one up, that gives every question its own call site, which the processor predicts well.
    while game.moment == state.SET_UP and _goes_on(game, driver):
        _set_up(game, box, driver)
    while _goes_on(game, driver):
        _open_turn(game, box, driver)
        _walk(game, box, driver)
        _meet_monster(game, box, driver)
        if game.phase != state.STARTING_TURN:
            _handle_cards(game, box, driver)


@kernel
def advance(game: Game, box: Tables, driver: Driver, move: int) -> None:
    """With an empty driver: makes the move that is due, if any, and stops where the next is."""
    driver.move, driver.has_move = move, move != NO_MOVE
    driver.paused = driver.illegal = False
    run(game, box, driver)


@kernel
def _goes_on(game: Game, driver: Driver) -> bool:
    return not rarely(game.phase == state.OVER or driver.paused != 0)


@kernel
def _open_turn(game: Game, box: Tables, driver: Driver) -> None:
    if game.phase == state.STARTING_TURN:
        turns.start_turn(game, box)
    if game.phase == state.OFFERING_CARDS and _only_rolls(game, box, driver):
        game.phase = state.ROLLING
    else:
        _offer_choices(game, box, driver)
    if next_luck(game, box, driver, state.ROLLING):
        turns.roll(game, box, driver.move)


@kernel
def _only_rolls(game: Game, box: Tables, driver: Driver) -> bool:
    """Most turns of a good team begin so."""
    if not skips(game, box, driver, silence.MOVES):
        return False
    return (
        (game.moment == state.TURN_START)
        & (not options.stands_on(game, game.face_down | game.face_up))
        & skips(game, box, driver, silence.CARDS)
        & (skips(game, box, driver, silence.TILES) | (not options.can_turn_tiles(game)))
    )


@kernel
def _offer_choices(game: Game, box: Tables, driver: Driver) -> None:
    if game.phase == state.OFFERING_CARDS:
        if game.moment != state.BEFORE_THROW and skips(game, box, driver, silence.CARDS):
            cards.offer_tiles(game)
        else:
            cards.offer_cards(game, box)
        if game.phase == state.TURN_TILE and skips(game, box, driver, silence.TILES):
            game.phase = state.OFFERING_MOVE
    if game.phase != state.OFFERING_MOVE:
        if _asked(game, box, driver, state.PLAY_CARDS):
            cards.answer_cards(game, driver.move)
        if game.phase == state.OFFERING_TILES:
            cards.offer_tiles(game)
        if _asked(game, box, driver, state.TURN_TILE):
            cards.answer_tiles(game, driver.move)
    if game.phase == state.OFFERING_MOVE:
        turns.offer_move(game, box)
    if _asked(game, box, driver, state.BEGIN_TURN):
        turns.answer_move(game, driver.move)


@kernel
def _walk(game: Game, box: Tables, driver: Driver) -> None:
    skips_tiles = skips(game, box, driver, silence.TILES_IN_A_WALK)
    while game.phase >= state.WALKING or game.phase == state.NEXT_STEP:
        if game.phase >= state.WALKING:
            walking.walk(game, box, skips_tiles)
        if _asked(game, box, driver, state.NEXT_STEP):
            end, may_turn = take_walk_end(driver), game.held_kinds & ~game.forgone
            if end >= 0 and (skips_tiles or not has(may_turn, state.CROSSROAD)):
                walking.go_to(game, end)
            else:
                walking.answer_step(game, box, driver.move)
        elif _asked(game, box, driver, state.TURN_TILE):
            cards.answer_tiles(game, driver.move)
        else:
            return


@kernel
def _meet_monster(game: Game, box: Tables, driver: Driver) -> None:
    if game.phase == state.ARRIVING:
        walking.arrive(game, box)
    if next_luck(game, box, driver, state.TURNING_UP):
        walking.turn_up(game, box, driver.move)
    while next_luck(game, box, driver, state.SHOWING_TOKEN):
        fights.show_token(game, box, driver.move)
    if game.phase == state.FACING:
        fights.face_monster(game, box)
    if next_luck(game, box, driver, state.THROWING):
        fights.throw_dice(game, box, driver.move)
    if game.phase == state.OFFERING_HELP:
        fights.offer_help(game, box)
    if _asked(game, box, driver, state.HELP_FIGHT):
        cards.answer_help(game, box, driver.move)


@kernel
def _handle_cards(game: Game, box: Tables, driver: Driver) -> None:
    if next_luck(game, box, driver, state.DRAWING):
        cards.draw_card(game, box, driver.move)
    if _asked(game, box, driver, state.WALK_OR_JUMP):
        turns.answer_move(game, driver.move)
    if game.phase == state.CHARGING:
        cards.charge(game)
    if _asked(game, box, driver, state.WHO_PAYS):
        cards.answer_payment(game, driver.move)
    if game.phase == state.PLAYING:
        if rarely(kind_of(game.unpaid) == LAY):
            end_silences(driver)
        cards.play_card(game, box)
    if game.phase == state.CHECKING_HAND:
        cards.check_hand(game, box)
    if _asked(game, box, driver, state.OVER_LIMIT):
        cards.answer_discard(game, driver.move)
    if rarely(has(_ABILITY_PHASES, game.phase)):
        _follow_abilities(game, box, driver)


@rare_kernel
def _follow_abilities(game: Game, box: Tables, driver: Driver) -> None:
    if next_luck(game, box, driver, state.FALLING_QUIET):
        turns.fall_quiet(game, box)
    if next_luck(game, box, driver, state.BURNING):
        cards.burn_card(game, box, driver.move)
    if _asked(game, box, driver, state.WHICH_TOKEN):
        abilities.answer_token(game, box, driver.move)
    abilities.carry_out(game, box)
    if game.phase == state.REVIVING:
        turns.revive_if_due(game, box)
    elif game.phase == state.HAVING_ROLLED:
        turns.follow_roll(game, box, game.must_draw != 0)


@kernel
def _set_up(game: Game, box: Tables, driver: Driver) -> None:
    if game.phase == state.DEALING:
        setup.deal_next_card(game, box)
    if next_luck(game, box, driver, state.DRAWING):
        cards.draw_card(game, box, driver.move)
    if game.depth > 0:
        _follow_abilities(game, box, driver)
    if game.phase == state.LAYING:
        setup.offer_next_tile(game, box)
    if _asked(game, box, driver, state.LAY_TILE):
        setup.answer_laying(game, box, driver.move)


@kernel
def _asked(game: Game, box: Tables, driver: Driver, question: int) -> bool:
    """Whether the game is at this question, and `driver.move` now holds a legal answer."""
    if game.phase != question or not next_action(game, box, driver, question):
        return False
    if rarely(not answers(game, box, question, driver.move)):
        driver.paused = driver.illegal = True
        return False
    return True
