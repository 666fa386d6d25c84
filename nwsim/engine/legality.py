"""Which actions answer the question that a game asks."""

from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine import actions, state
from nwsim.engine.actions import (
    FIGHT,
    KIND_STRIDE,
    PASS,
    ROLL,
    STOP,
    WAIT,
    kind_of,
    subject_of,
    target_of,
)
from nwsim.engine.rules import options
from nwsim.engine.rules.cards import card_for, may_refuse
from nwsim.engine.rules.walking import may_stop
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, bit, each, has, kernel, rare_kernel

# At most: pass, heal anyone, send anyone anywhere, and play any card on any monster.
MOST_ACTIONS = 1 + state.MAX_HEROES + (state.MAX_HEROES + state.CARD_KINDS) * MAX_LOCATIONS


@kernel
def _plain_action_answers(game: Game, box: Tables, question: int, action: int) -> bool:
    if question == state.BEGIN_TURN:
        if action == FIGHT:
            return options.can_fight(game)
        return action == ROLL or (action == WAIT and options.can_wait(game, box))
    if question == state.NEXT_STEP:
        return action == STOP and may_stop(game)
    if question == state.WHO_PAYS:
        return action == PASS and may_refuse(game.unpaid)
    return action == PASS and question != state.OVER_LIMIT


@kernel
def _subjects(game: Game, box: Tables, kind: int) -> int:
    """The set of crossroads, heroes or cards that an action of this kind can name now."""
    question = game.phase
    if kind == actions.JUMP:
        return bit(0) if question <= state.WALK_OR_JUMP and options.can_jump(game, box) else 0
    if kind == actions.LAY:
        if question == state.LAY_TILE:
            return bit(game.tile_to_lay)
        return box.turnable_tiles if question == state.TURN_TILE else 0
    if kind == actions.PAY:
        return options.payers(game, card_for(game.unpaid)) if question == state.WHO_PAYS else 0
    if kind == actions.DISCARD:
        return options.cards_in_hand(game, game.active) if question == state.OVER_LIMIT else 0
    if kind == actions.SEND:
        return options.sendable(game, box) if question == state.PLAY_CARDS else 0
    if question != state.PLAY_CARDS and question != state.HELP_FIGHT:
        return 0
    if kind == actions.HEAL:
        return options.healable(game)
    return game.held_kinds if kind == actions.STRIKE else 0


@kernel
def _targets(game: Game, box: Tables, kind: int, subject: int) -> int:
    """The set of locations or turns that go with a subject; only 0 if the kind names none."""
    if kind == actions.JUMP or kind == actions.SEND:
        return options.jump_targets(game, box, game.active if kind == actions.JUMP else subject)
    if kind == actions.LAY:
        return (bit(box.tile_turns[subject]) - 1) & ~bit(game.tile_turn[subject])
    if kind != actions.STRIKE:
        return bit(0)
    monsters = 0
    for location in each(options.strikable(game, box)):
        if has(options.cards_against(game, location), subject):
            monsters |= bit(location)
    return monsters


@rare_kernel
def _card_action_is_legal(game: Game, box: Tables, action: int) -> bool:
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    if (subject | target) > 63 or not has(_subjects(game, box, kind), subject):
        return False
    return has(_targets(game, box, kind, subject), target)


@kernel
def answers(game: Game, box: Tables, question: int, action: int) -> bool:
    """`question` is the game's phase; given as a constant, most of this compiles away."""
    if action < actions.STEP:
        return _plain_action_answers(game, box, question, action)
    if question == state.NEXT_STEP:
        way = subject_of(action) & 63
        return action == actions.step(way) and has(game.ways, way)
    return _card_action_is_legal(game, box, action)


@kernel
def list_legal(game: Game, box: Tables, listed: Ints) -> int:
    """Fills `listed` with the legal actions, and returns how many there are."""
    count = 0
    for action in range(PASS, actions.STEP, KIND_STRIDE):
        if _plain_action_answers(game, box, game.phase, action):
            listed[count] = action
            count += 1
    if game.phase == state.NEXT_STEP:
        for way in each(game.ways):
            listed[count] = actions.step(way)
            count += 1
        return count
    for kind in range(actions.JUMP, actions.DISCARD + 1, KIND_STRIDE):
        for subject in each(_subjects(game, box, kind)):
            for target in each(_targets(game, box, kind, subject)):
                listed[count] = actions.pack(kind, subject, target)
                count += 1
    return count
