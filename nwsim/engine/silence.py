"""A policy's promise that it has nothing to say on a topic for now, so that it need not be asked.

Silence is one word with a limit for each thing that ends it, so one subtraction checks them all.
"""

from nwsim.engine import state
from nwsim.engine.rules.options import can_fight
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import kernel

CARDS, MOVES, TILES, TILES_IN_A_WALK = range(TOPICS := 4)
NO_TOPIC = -1

# Where each field begins. The bit below the next stays set unless the field is past its limit.
_PILE, _LIVES, _OVER, _TURNS, _CHANGES, _END = 0, 9, 18, 20, 35, 63
_GUARDS = sum(1 << start - 1 for start in (_LIVES, _OVER, _TURNS, _CHANGES, _END))
_BYTE, _MOST_CHANGES = 255, (1 << _END - _CHANGES - 1) - 1


@kernel
def topic_of(game: Game, question: int) -> int:
    """A policy is always asked on a monster, in a fight, and where it cannot pass."""
    if question == state.PLAY_CARDS:
        return NO_TOPIC if game.moment == state.BEFORE_THROW else CARDS
    if question == state.TURN_TILE:
        return TILES_IN_A_WALK if game.moment == state.MID_WALK else TILES
    if question == state.BEGIN_TURN:
        return NO_TOPIC if can_fight(game) else MOVES
    return MOVES if question == state.WALK_OR_JUMP else NO_TOPIC


@kernel
def until(pile: int, lives: int, turn: int, changes: int) -> int:
    """Until the pile or the lives of the hero in turn are down to these, that turn begins, or
    `Game.changes` passes this. A -1 is never.

    Any silence is broken while the hand is over the limit, and ends when a tile is turned.
    """
    if max(pile, lives) >= _BYTE or turn == 0:
        return 0
    last_turn = state.MAX_TURNS if turn < 0 else min(turn - 1, state.MAX_TURNS)
    limits = _BYTE - 1 - max(pile, -1) << _PILE | _BYTE - 1 - max(lives, -1) << _LIVES
    return _GUARDS | limits | last_turn << _TURNS | (changes & _MOST_CHANGES) << _CHANGES


FOR_EVER = until(-1, -1, -1, -1)


@kernel
def lasts(game: Game, box: Tables, silence: int) -> bool:
    if silence == 0:  # which spares the teams that are never silent the rest
        return False
    hero = game.active
    status = _BYTE - game.pile_size << _PILE | _BYTE - game.lives[hero] << _LIVES
    status |= (game.hand_size[hero] > box.hand_limit) << _OVER
    status |= game.turns << _TURNS | game.changes << _CHANGES
    return bool((silence - status) & _GUARDS == _GUARDS)
