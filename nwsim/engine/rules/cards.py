"""Playing a card: who pays for it, and what it does."""

from nwsim.engine import state
from nwsim.engine.actions import HEAL, JUMP, LAY, SEND, STRIKE, kind_of, subject_of, target_of
from nwsim.engine.jit import bit, count_bits, each, kernel, lowest_bit
from nwsim.engine.rules.fights import remove_tokens
from nwsim.engine.rules.hands import give_up_card
from nwsim.engine.rules.options import payers
from nwsim.engine.state import BANDAGE, CROSSROAD, NIGHTWATCH, VEGA, Game
from nwsim.engine.tables import Tables


@kernel
def card_for(action: int) -> int:
    """The card that an action costs."""
    kind = kind_of(action)
    if kind == STRIKE:
        return subject_of(action)
    if kind == HEAL:
        return BANDAGE
    return CROSSROAD if kind == LAY else VEGA


@kernel
def may_refuse(action: int) -> bool:
    """Sharing can refuse to pay for what the other roles ask, but not for its own plays."""
    return (kind_of(action) == JUMP) | (kind_of(action) == LAY)


@kernel
def sole_payer(game: Game, action: int) -> int:
    """The hero who must pay for an action, or -1 if sharing has a say in it."""
    heroes = payers(game, card_for(action))
    return -1 if may_refuse(action) or count_bits(heroes) > 1 else lowest_bit(heroes)


@kernel
def layout_with(game: Game, box: Tables, crossroad: int, turn: int) -> int:
    """The layout as it would be with one tile turned."""
    layout: int = game.layout + (turn - game.tile_turn[crossroad]) * box.layout_stride[crossroad]
    return layout


@kernel
def lay_tile(game: Game, box: Tables, crossroad: int, turn: int) -> None:
    game.layout = layout_with(game, box, crossroad, turn)
    game.tile_turn[crossroad] = turn


@kernel
def refuse(game: Game) -> None:
    game.refused |= bit(card_for(game.unpaid))
    game.phase = state.OFFERING_TILES if kind_of(game.unpaid) == LAY else state.OFFERING_MOVE


@kernel
def play_card(game: Game, box: Tables, payer: int) -> None:
    kind, subject, target = kind_of(game.unpaid), subject_of(game.unpaid), target_of(game.unpaid)
    give_up_card(game, payer, card_for(game.unpaid))
    game.phase = state.OFFERING_HELP if game.moment == state.AFTER_THROW else state.OFFERING_CARDS
    if kind == HEAL:
        game.lives[subject] += 1
    elif kind == SEND:
        game.position[subject] = target
    elif kind == JUMP:
        game.position[game.active] = target
        game.steps_left = 0
        game.phase = state.CHECKING_HAND  # another's card leaves the drawer over the limit
    elif kind == LAY:
        lay_tile(game, box, subject, target)
        game.phase = state.OFFERING_TILES
    else:
        for power in each(game.powers_at[target] if subject == NIGHTWATCH else bit(subject)):
            count = game.tokens[target, power] if subject == NIGHTWATCH else 1
            remove_tokens(game, box, target, power, count)
