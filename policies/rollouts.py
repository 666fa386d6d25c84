"""Plays `casual`, but first plays out its choices at a monster, and takes the best."""

from nwsim.policy import *

base = "casual"
CASUAL = built_in("casual")


class Effort(Memory):
    games: int = 24  # for each choice
    lead: float = 2.0  # in wins: what it takes to overrule the base
    monster: float = 0.3  # what each defeated monster counts for, since wins alone are few


def worth_of(game, box, memory, action, first_luck):
    worth = 0.0
    for luck in range(first_luck, first_luck + memory.games):
        spare = imagine(game, memory, 0, luck)
        try_out(spare, box, memory, action)
        worth += roll_out(spare, box, memory, CASUAL) + spare.monsters_defeated * memory.monster
    return worth


def best_by_rollouts(game, box, memory):
    """Every action meets the same dice and cards, so a few games tell them apart."""
    first_luck = random_below(memory, 1 << 30)
    usual = best = ask(game, box, memory, CASUAL)
    most = worth_of(game, box, memory, usual, first_luck) + memory.lead
    for action in legal_actions(game, box, memory):
        if action != usual and kind_of(action) != JUMP:
            worth = worth_of(game, box, memory, action, first_luck)
            if worth > most:
                best, most = action, worth
    return best


def movement(game, box, memory: Effort):
    is_at_a_monster = is_legal(game, box, FIGHT) or is_legal(game, box, STOP)
    return best_by_rollouts(game, box, memory) if is_at_a_monster else DEFER


def sharing(game, box, memory: Effort):
    has_missed = game.phase == HELP_FIGHT and game.tokens_removed == 0
    return best_by_rollouts(game, box, memory) if has_missed else DEFER
