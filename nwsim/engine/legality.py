"""Which actions answer the question that a game asks."""

from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine import actions, state
from nwsim.engine.actions import FIGHT, PASS, ROLL, STOP, WAIT, kind_of, subject_of, target_of
from nwsim.engine.jit import Ints, bit, each, has, kernel
from nwsim.engine.rules import options
from nwsim.engine.rules.cards import card_for, may_refuse
from nwsim.engine.rules.walking import may_stop
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables

# At most: pass, heal anyone, send anyone anywhere, and play any card on any monster.
MOST_ACTIONS = 1 + state.MAX_HEROES + (state.MAX_HEROES + state.CARD_KINDS) * MAX_LOCATIONS
MAY_PASS = sum(
    bit(question)
    for question in (
        *(state.WALK_OR_JUMP, state.LAY_TILE, state.TURN_TILE),
        *(state.PLAY_CARDS, state.HELP_FIGHT),
    )
)
# The kinds of action that have numbers in them.
FIRST_KIND, LAST_KIND = actions.STEP, actions.DISCARD_CARD
KIND_STRIDE = actions.JUMP - actions.STEP


@kernel
def _is_plain_action_legal(game: Game, box: Tables, action: int) -> bool:
    if action == PASS:
        return has(MAY_PASS, game.phase) or (game.phase == state.PAY and may_refuse(game.unpaid))
    if action == STOP:
        return game.phase == state.NEXT_STEP and may_stop(game)
    if game.phase != state.BEGIN_TURN:
        return False
    if action == FIGHT:
        return options.can_fight(game)
    return action == ROLL or (action == WAIT and options.can_wait(game, box))


@kernel
def _subjects(game: Game, box: Tables, kind: int) -> int:
    """The set of ways, crossroads, heroes or cards that an action of this kind can name now."""
    phase = game.phase
    if kind == actions.STEP:
        return game.ways if phase == state.NEXT_STEP else 0
    if kind == actions.JUMP:
        return bit(0) if phase <= state.WALK_OR_JUMP and options.can_jump(game, box) else 0
    if kind == actions.LAY:
        if phase == state.LAY_TILE:
            return bit(game.tile_to_lay)
        return box.turnable_tiles if phase == state.TURN_TILE else 0
    if kind == actions.PAY_WITH:
        return options.payers(game, card_for(game.unpaid)) if phase == state.PAY else 0
    if kind == actions.DISCARD_CARD:
        return options.cards_in_hand(game, game.active) if phase == state.DISCARD else 0
    if phase != state.PLAY_CARDS and phase != state.HELP_FIGHT:
        return 0
    if kind == actions.HEAL:
        return options.healable(game, box)
    if kind == actions.SEND:
        return options.sendable(game, box)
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


@kernel
def is_legal(game: Game, box: Tables, action: int) -> bool:
    """Whether an action answers the current question."""
    if action < FIRST_KIND:
        return _is_plain_action_legal(game, box, action)
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    if (subject | target) > 63 or not has(_subjects(game, box, kind), subject):
        return False
    return has(_targets(game, box, kind, subject), target)


@kernel
def list_legal(game: Game, box: Tables, listed: Ints) -> int:
    """Fills `listed` with the legal actions, and returns how many there are."""
    count = 0
    for action in range(PASS, FIRST_KIND, KIND_STRIDE):
        if _is_plain_action_legal(game, box, action):
            listed[count] = action
            count += 1
    for kind in range(FIRST_KIND, LAST_KIND + 1, KIND_STRIDE):
        for subject in each(_subjects(game, box, kind)):
            for target in each(_targets(game, box, kind, subject)):
                listed[count] = actions.pack(kind, subject, target)
                count += 1
    return count
