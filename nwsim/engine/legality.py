"""Which actions answer the question that a game asks, and a fixed numbering of all of them."""

from typing import NamedTuple

import numpy as np

from nwsim.box.components import MAX_CARD_KINDS, MAX_LOCATIONS, SIDES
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

# Room to pass, to strike any monster or send any hero anywhere, and to play any card for any hero.
MOST_ACTIONS = 1 + (state.BANDAGE + state.MAX_HEROES) * MAX_LOCATIONS
MOST_ACTIONS += MAX_CARD_KINDS * state.MAX_HEROES
FIRST_NUMBER, TARGETS = range(2)
_ANSWERS = {
    **dict.fromkeys(("begin_turn", "walk_or_jump"), ("jump",)),
    **dict.fromkeys(("lay_tile", "turn_tile"), ("lay",)),
    **dict.fromkeys(("play_cards", "help_fight"), ("heal", "send", "strike", "use")),
    **{"who_pays": ("pay",), "over_limit": ("discard",), "which_token": ("take",)},
}
# By question: the set of the kinds of action that name something, and may answer it.
_KINDS_ASKED = tuple(
    sum(1 << actions.KINDS.index(kind) for kind in _ANSWERS.get(question, ()))
    for question in state.QUESTIONS
)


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
    return action == PASS and question < state.OVER_LIMIT


@kernel
def _subjects(game: Game, box: Tables, kind: int) -> int:
    """The set of crossroads, heroes or cards that an action of this kind can name now."""
    question = game.phase
    if kind == actions.PAY:
        return options.payers(game, card_for(game.unpaid)) if question == state.WHO_PAYS else 0
    if kind == actions.DISCARD:
        return options.cards_in_hand(game, game.active) if question == state.OVER_LIMIT else 0
    return options.subjects_of_play(game, box, kind)


@rare_kernel
def _card_action_is_legal(game: Game, box: Tables, action: int) -> bool:
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    if (subject | target) > 63 or not has(_subjects(game, box, kind), subject):
        return False
    return has(options.targets_of_play(game, box, kind, subject), target)


@kernel
def answers(game: Game, box: Tables, question: int, action: int) -> bool:
    """`question` is the game's phase; given as a constant, most of this compiles away."""
    if action < actions.STEP:
        return _plain_action_answers(game, box, question, action)
    if question == state.NEXT_STEP:
        way = subject_of(action) & 63
        return action & bit(actions.ROUTE_SHIFT) - 1 == actions.step(way) and has(game.ways, way)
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
    for number in each(_KINDS_ASKED[game.phase] if game.phase < state.ROLLING else 0):
        kind = number * KIND_STRIDE
        for subject in each(_subjects(game, box, kind)):
            for target in each(options.targets_of_play(game, box, kind, subject)):
                listed[count] = actions.pack(kind, subject, target)
                count += 1
    return count


class ActionTable(NamedTuple):
    """For masks, and for agents that choose by number."""

    actions: Ints  # by number
    blocks: Ints  # by kind: its FIRST_NUMBER, and how many TARGETS each subject has


def action_table(box: Tables) -> ActionTable:
    cards, strikes = box.held_cards.bit_length(), box.striking_cards >> state.FIRST_NEW_CARD
    subjects_and_targets = {
        actions.STEP: (range(box.neighbours.shape[1]), 1),
        actions.JUMP: (range(1), box.locations),
        actions.LAY: (range(box.crossroads), len(SIDES)),
        actions.HEAL: (range(box.heroes), 1),
        actions.SEND: (range(box.heroes), box.locations),
        actions.STRIKE: (range(state.NIGHTWATCH + 1), box.locations),
        actions.PAY: (range(box.heroes), 1),
        actions.DISCARD: (range(cards), 1),
        actions.DEFER: (range(0), 0),
        actions.USE: (range(state.FIRST_NEW_CARD, cards), box.heroes),
        actions.TAKE: (range(state.POWER_KINDS if strikes else 0), box.locations),
    }
    listed: list[int] = []
    blocks = np.zeros((len(actions.KINDS), 2), np.int64)
    for kind in range(actions.PASS, actions.TAKE + 1, KIND_STRIDE):
        subjects, targets = subjects_and_targets.get(kind, (range(1), 1))
        blocks[kind // KIND_STRIDE] = len(listed) - subjects.start * targets, targets
        listed += [actions.pack(kind, s, t) for s in subjects for t in range(targets)]
    return ActionTable(np.array(listed), blocks)


@kernel
def number_of(blocks: Ints, action: int) -> int:
    kind = kind_of(action) // KIND_STRIDE
    return (
        blocks[kind, FIRST_NUMBER] + subject_of(action) * blocks[kind, TARGETS] + target_of(action)
    )
