"""A turn, up to the walk."""

from nwsim.engine import events, state
from nwsim.engine.actions import FIGHT, PASS, ROLL, WAIT
from nwsim.engine.events import tell
from nwsim.engine.rules.cards import ask_for_card
from nwsim.engine.rules.fights import finish_fight, take_up_dice
from nwsim.engine.rules.lives import end_game, set_lives
from nwsim.engine.rules.options import can_fight, can_jump, can_wait, stands_on
from nwsim.engine.rules.triggers import due_for_quiet, fire
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import kernel, rarely


@kernel
def start_turn(game: Game, box: Tables) -> None:
    if rarely(game.turns == state.MAX_TURNS):
        end_game(game, state.STALLED)
        return
    game.turns += 1
    game.active = game.active + 1 if game.active + 1 < box.heroes else 0
    tell(game, events.TURN_BEGAN, 0, 0)
    dead_turns = (game.dead_turns[game.active] + 1) * (game.lives[game.active] == 0)
    game.dead_turns[game.active] = dead_turns
    game.may_move, game.has_died, game.barred = True, False, 0
    game.moment = state.TURN_START
    game.refused = game.forgone
    game.phase = state.OFFERING_CARDS
    if not rarely(box.firing[state.ON_QUIET] | box.revive_after):
        game.dead_spell = max(game.dead_spell, dead_turns)
    elif box.firing[state.ON_QUIET] and due_for_quiet(game, box):
        game.phase = state.FALLING_QUIET
    else:
        revive_if_due(game, box)


@kernel
def _is_due_back(game: Game, box: Tables) -> bool:
    return box.revive_after != 0 and game.dead_turns[game.active] > box.revive_after


@kernel
def fall_quiet(game: Game, box: Tables) -> None:
    if not _is_due_back(game, box):  # the abilities may end the turn, or the game
        game.dead_spell = max(game.dead_spell, game.dead_turns[game.active])
    game.phase = state.REVIVING
    fire(game, due_for_quiet(game, box), game.active)


@kernel
def revive_if_due(game: Game, box: Tables) -> None:
    if _is_due_back(game, box) and game.lives[game.active] == 0 and not game.has_died:
        set_lives(game, box, game.active, 1)
        tell(game, events.REVIVED, 0, 0)
        game.dead_turns[game.active] = 0
    game.dead_spell = max(game.dead_spell, game.dead_turns[game.active])
    game.phase = state.STARTING_TURN if game.has_died else state.OFFERING_CARDS


@kernel
def offer_move(game: Game, box: Tables) -> None:
    if rarely(game.moment != state.TURN_START):
        _offer_later_move(game, box)
    elif (
        rarely(stands_on(game, game.face_down)) and game.lives[game.active] > 0
    ):  # sent there out of turn
        game.phase = state.ARRIVING
    elif can_jump(game, box) | can_fight(game) | can_wait(game, box):
        game.phase = state.BEGIN_TURN
    else:
        game.phase = state.ROLLING


@kernel
def _offer_later_move(game: Game, box: Tables) -> None:
    if game.moment != state.BEFORE_THROW:
        game.phase = state.WALK_OR_JUMP if can_jump(game, box) else state.CHECKING_HAND
    elif stands_on(game, game.face_up):
        take_up_dice(game)
    else:  # the fighter's own cards have defeated it
        finish_fight(game, box)


@kernel
def answer_move(game: Game, action: int) -> None:
    if action == ROLL:
        game.phase = state.ROLLING
    elif action == FIGHT:
        game.phase = state.ARRIVING
    elif action == WAIT:
        tell(game, events.WAITED, 0, 0)
        game.phase = state.STARTING_TURN
    elif action == PASS:
        game.phase = state.CHECKING_HAND
    else:
        ask_for_card(game, action)


@kernel
def roll(game: Game, box: Tables, face: int) -> None:
    game.may_move = game.lives[game.active] > 0
    game.steps_left = box.step_die[face] if game.may_move else 0
    tell(game, events.ROLLED, box.step_die[face], 0)
    game.way_back = 0
    game.refused = game.forgone
    if rarely(box.firing[state.ON_ROLL]) and game.may_move:
        game.phase, game.must_draw = state.HAVING_ROLLED, box.face_draws[face]
        fire(game, box.firing[state.ON_ROLL] & box.of_hero[game.active], game.active)
    else:
        follow_roll(game, box, box.face_draws[face] != 0)


@kernel
def follow_roll(game: Game, box: Tables, draws: bool) -> None:
    if not draws:
        game.phase = state.WALKING if game.may_move else state.STARTING_TURN
        if rarely(game.held_kinds & box.roll_cards) and game.may_move:
            game.moment, game.phase = state.AFTER_ROLL, state.OFFERING_CARDS
    elif rarely(game.pile_size == 0):
        end_game(game, state.OUT_OF_CARDS)
    else:
        game.moment = state.AFTER_DRAW
        game.phase = state.DRAWING
