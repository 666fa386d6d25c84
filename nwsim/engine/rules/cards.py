"""Playing a card: who pays for it, and what it does."""

from nwsim.engine import actions, events, state
from nwsim.engine.actions import HEAL, JUMP, LAY, PASS, SEND, STRIKE, kind_of, subject_of, target_of
from nwsim.engine.events import tell
from nwsim.engine.rules.ending import set_lives
from nwsim.engine.rules.fights import finish_fight, remove_tokens, settle_monster
from nwsim.engine.rules.hands import give_up_card
from nwsim.engine.rules.options import can_play_cards, can_turn_tiles, payers
from nwsim.engine.rules.triggers import fire
from nwsim.engine.state import NIGHTWATCH, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, each, kernel, lowest_bit

_NO_CARD, _ITS_SUBJECT = -1, -2
_COSTS = {
    **{"jump": state.VEGA, "send": state.VEGA, "lay": state.CROSSROAD, "heal": state.BANDAGE},
    **{"strike": _ITS_SUBJECT, "use": _ITS_SUBJECT},
}
_COST_BY_KIND = tuple(_COSTS.get(kind, _NO_CARD) for kind in actions.KINDS)


@kernel
def card_for(action: int) -> int:
    """The card that an action costs."""
    card = _COST_BY_KIND[action // actions.KIND_STRIDE]
    if card == _NO_CARD:
        raise ValueError("this action costs no card")
    return subject_of(action) if card == _ITS_SUBJECT else card


@kernel
def may_refuse(action: int) -> bool:
    """Sharing can refuse to pay for what the other roles ask, but not for its own plays."""
    return (kind_of(action) == JUMP) | (kind_of(action) == LAY)


@kernel
def ask_for_card(game: Game, action: int) -> None:
    game.unpaid = action
    game.phase = state.CHARGING


@kernel
def offer_cards(game: Game, box: Tables) -> None:
    if can_play_cards(game, box):
        game.phase = state.PLAY_CARDS
    else:
        offer_tiles(game)


@kernel
def answer_cards(game: Game, action: int) -> None:
    if action == PASS:
        game.phase = state.OFFERING_TILES
    else:
        ask_for_card(game, action)


@kernel
def offer_tiles(game: Game) -> None:
    if game.moment == state.MID_WALK:
        game.phase = state.WALKING
    elif can_turn_tiles(game) and game.moment < state.MID_WALK:
        game.phase = state.TURN_TILE
    else:
        game.phase = state.OFFERING_MOVE


@kernel
def answer_tiles(game: Game, action: int) -> None:
    if action == PASS:
        game.phase = state.STEPPING if game.moment == state.MID_WALK else state.OFFERING_MOVE
    else:
        ask_for_card(game, action)


@kernel
def answer_help(game: Game, box: Tables, action: int) -> None:
    if action == PASS:
        finish_fight(game, box)
    else:
        ask_for_card(game, action)


@kernel
def charge(game: Game) -> None:
    heroes = payers(game, card_for(game.unpaid))
    game.payer = lowest_bit(heroes)
    game.phase = (
        state.WHO_PAYS if may_refuse(game.unpaid) or count_bits(heroes) > 1 else state.PLAYING
    )


@kernel
def answer_payment(game: Game, action: int) -> None:
    if action == PASS:
        tell(game, events.REFUSED, game.unpaid, 0)
        for_tile = kind_of(game.unpaid) == LAY
        game.refused |= bit(state.TURNING_TILES if for_tile else state.JUMPING)
        game.phase = state.OFFERING_TILES if for_tile else state.OFFERING_MOVE
    else:
        game.payer = subject_of(action)
        game.phase = state.PLAYING


@kernel
def layout_with(game: Game, box: Tables, crossroad: int, turn: int) -> int:
    """The layout as it would be with one tile turned."""
    return game.layout + (turn - game.tile_turn[crossroad]) * box.layout_stride[crossroad]


@kernel
def lay_tile(game: Game, box: Tables, crossroad: int, turn: int) -> None:
    game.layout = layout_with(game, box, crossroad, turn)
    game.tile_turn[crossroad] = turn


@kernel
def play_card(game: Game, box: Tables) -> None:
    kind, subject, target = kind_of(game.unpaid), subject_of(game.unpaid), target_of(game.unpaid)
    if game.moment == state.BEFORE_THROW and game.tokens_removed == 0:
        tell(game, events.OPENED, game.position[game.active], 0)
    give_up_card(game, game.payer, card_for(game.unpaid))
    game.phase = state.OFFERING_HELP if game.moment == state.AFTER_THROW else state.OFFERING_CARDS
    if kind == HEAL:
        set_lives(game, box, subject, game.lives[subject] + 1)
    elif kind == SEND:
        game.position[subject] = target
    elif kind == JUMP:
        game.position[game.active] = target
        game.steps_left = 0
        game.phase = state.CHECKING_HAND  # another's card leaves the drawer over the limit
    elif kind == LAY:
        lay_tile(game, box, subject, target)
        game.phase = state.OFFERING_TILES
    tell(game, events.PLAYED, game.payer, game.unpaid)
    if kind == STRIKE:  # each token that it takes is an event of its own
        for power in each(game.powers_at[target] if subject == NIGHTWATCH else bit(subject)):
            remove_tokens(game, target, power, box.tokens_each if subject == NIGHTWATCH else 1)
        settle_monster(game, box, target)
    elif kind == actions.USE:
        fire(game, box.of_card[subject], target)
