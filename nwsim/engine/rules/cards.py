"""Drawing, holding, playing and discarding cards, and who pays for one."""

from nwsim.engine import actions, events, state
from nwsim.engine.actions import HEAL, JUMP, LAY, PASS, SEND, STRIKE, kind_of, subject_of, target_of
from nwsim.engine.events import tell
from nwsim.engine.rules.fights import finish_fight, remove_tokens, settle_monster
from nwsim.engine.rules.lives import end_game, set_lives
from nwsim.engine.rules.options import can_play_cards, can_turn_tiles, payers
from nwsim.engine.rules.triggers import fire
from nwsim.engine.state import NIGHTWATCH, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, each, has, kernel, lowest_bit, rarely


@kernel
def take_card(game: Game, hero: int, card: int) -> None:
    game.hands[hero, card] += 1
    game.hand_size[hero] += 1
    game.held[card] += 1
    game.changes += 1
    game.held_kinds |= bit(card)


@kernel
def give_up_card(game: Game, hero: int, card: int) -> None:
    game.hands[hero, card] -= 1
    game.hand_size[hero] -= 1
    game.held[card] -= 1
    game.changes += 1
    if game.held[card] == 0:
        game.held_kinds &= ~bit(card)


@kernel
def _take_off_pile(game: Game, box: Tables, card: int) -> bool:
    """Whether that loses the game."""
    game.pile[card] -= 1
    game.pile_size -= 1
    game.pile_kinds &= ~((game.pile[card] == 0) << card)
    game.changes += 1
    return game.pile_size == 0 and not box.win_after_last_card


@kernel
def burn_card(game: Game, box: Tables, card: int) -> None:
    is_lost = _take_off_pile(game, box, card)
    tell(game, events.BURNED, card, 0)
    game.phase = state.FIRING
    if rarely(is_lost):
        end_game(game, state.OUT_OF_CARDS)


@kernel
def draw_card(game: Game, box: Tables, card: int) -> None:
    is_lost = _take_off_pile(game, box, card)
    is_dud = has(box.duds, card)
    is_kept = has(box.held_cards, card) and not is_dud
    if is_kept and not is_lost:
        take_card(game, game.active, card)
    tell(game, events.DREW, card, is_dud)
    game.phase = state.DEALING if game.moment == state.SET_UP else state.OFFERING_CARDS
    if rarely(is_lost):
        end_game(game, state.OUT_OF_CARDS)
    elif not (is_dud or is_kept):
        fire(game, box.of_card[card], game.active)


@kernel
def check_hand(game: Game, box: Tables) -> None:
    hero = game.active
    if game.hand_size[hero] <= box.hand_limit:
        game.phase = state.WALKING if game.may_move else state.STARTING_TURN
        if rarely(game.depth > 0):
            game.phase = state.FIRING
        return
    game.phase = state.OVER_LIMIT
    for card in each(game.held_kinds):
        if game.hands[hero, card] == game.hand_size[hero]:  # all alike, so there is no choice
            _discard(game, card)
            return


@kernel
def answer_discard(game: Game, action: int) -> None:
    _discard(game, subject_of(action))


@kernel
def _discard(game: Game, card: int) -> None:
    give_up_card(game, game.active, card)
    tell(game, events.DISCARDED, card, 0)
    game.phase = state.CHECKING_HAND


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
    if rarely(game.moment == state.BEFORE_THROW) and game.tokens_removed == 0:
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
        game.route = 0
        game.phase = state.OFFERING_TILES
    tell(game, events.PLAYED, game.payer, game.unpaid)
    if kind == STRIKE:  # each token that it takes is an event of its own
        for power in each(game.powers_at[target] if subject == NIGHTWATCH else bit(subject)):
            remove_tokens(game, target, power, box.tokens_each if subject == NIGHTWATCH else 1)
        settle_monster(game, box, target)
    elif rarely(kind == actions.USE):
        fire(game, box.of_card[subject], target)
