"""The state machine. A *move* is a legal action at a question, or else what luck brought."""

from nwsim.engine import actions, state
from nwsim.engine.actions import FIGHT, PASS, ROLL, STOP, WAIT, kind_of, subject_of, target_of
from nwsim.engine.jit import kernel
from nwsim.engine.rules import cards, fights, hands, options, setup, turns, walking
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables


@kernel
def role_asked(game: Game) -> int:
    if game.phase < state.LAY_TILE:
        return state.MOVEMENT
    return state.CROSSROADS if game.phase < state.PLAY_CARDS else state.SHARING


@kernel
def _after_tiles(game: Game) -> int:
    return state.STEPPING if game.moment == state.MID_WALK else state.OFFERING_MOVE


@kernel
def _pass(game: Game) -> None:
    if game.phase == state.PLAY_CARDS:
        game.phase = state.OFFERING_TILES
    elif game.phase == state.TURN_TILE:
        game.phase = _after_tiles(game)
    elif game.phase == state.HELP_FIGHT:
        fights.finish_fight(game)
    elif game.phase == state.WALK_OR_JUMP:
        game.phase = state.CHECKING_HAND
    elif game.phase == state.PAY:
        cards.refuse(game)
    else:
        setup.leave_tile(game)


@kernel
def apply_action(game: Game, box: Tables, action: int) -> None:
    """The action must be legal. Call `carry_on` next."""
    kind = kind_of(action)
    if kind == PASS:
        _pass(game)
    elif kind == actions.STEP:
        walking.take_step(game, box, subject_of(action))
        game.phase = state.WALKING
    elif kind == ROLL:
        game.phase = state.ROLLING
    elif kind == FIGHT or kind == STOP:
        game.phase = state.ARRIVING
    elif kind == WAIT:
        game.phase = state.STARTING_TURN
    elif kind == actions.DISCARD_CARD:
        hands.give_up_card(game, game.active, subject_of(action))
        game.phase = state.CHECKING_HAND
    elif game.phase == state.LAY_TILE:
        cards.lay_tile(game, box, subject_of(action), target_of(action))
        setup.leave_tile(game)
    else:
        if kind == actions.PAY_WITH:
            payer = subject_of(action)
        else:
            game.unpaid = action
            payer = cards.sole_payer(game, action)
        if payer < 0:
            game.phase = state.PAY
        else:
            cards.play_card(game, box, payer)


@kernel
def apply_luck(game: Game, box: Tables, result: int) -> None:
    """Call `carry_on` next."""
    if game.phase == state.ROLLING:
        turns.roll(game, box, result)
    elif game.phase == state.THROWING:
        fights.throw_die(game, box, result)
    elif game.phase == state.SHOWING_TOKEN:
        fights.show_token(game, box, result)
    elif game.phase == state.DRAWING:
        hands.draw_card(game, box, result)
    else:
        walking.turn_up(game, box, result)


@kernel
def carry_on(game: Game, box: Tables) -> None:
    """Plays on to the next question, the next piece of luck, or the end."""
    while game.phase > state.OVER:
        # In the order in which they mostly follow each other, so one pass usually does.
        if game.phase == state.CHECKING_HAND:
            hands.check_hand(game, box)
        if game.phase == state.WALKING or game.phase == state.STEPPING:
            walking.walk(game, box)
        if game.phase == state.ARRIVING:
            walking.arrive(game)
        if game.phase == state.OFFERING_HELP:
            if options.can_help(game, box):
                game.phase = state.HELP_FIGHT
            else:
                fights.finish_fight(game)
        if game.phase == state.STARTING_TURN:
            turns.start_turn(game, box)
        if game.phase == state.OFFERING_CARDS:
            game.phase = (
                state.PLAY_CARDS if options.can_play_cards(game, box) else state.OFFERING_TILES
            )
        if game.phase == state.OFFERING_TILES:
            game.phase = state.TURN_TILE if options.can_turn_tiles(game, box) else _after_tiles(game)
        if game.phase == state.OFFERING_MOVE:
            turns.offer_move(game, box)
        if game.phase == state.DEALING:
            setup.deal_next_card(game, box)
        if game.phase == state.LAYING:
            setup.offer_next_tile(game, box)
