"""Drawing cards, holding them and discarding them."""

from nwsim.engine import events, state
from nwsim.engine.actions import subject_of
from nwsim.engine.events import tell
from nwsim.engine.rules.ending import end_game
from nwsim.engine.rules.triggers import fire
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, has, kernel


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
    if is_lost:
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
    if is_lost:
        end_game(game, state.OUT_OF_CARDS)
    elif not (is_dud or is_kept):
        fire(game, box.of_card[card], game.active)


@kernel
def check_hand(game: Game, box: Tables) -> None:
    hero = game.active
    if game.hand_size[hero] <= box.hand_limit:
        game.phase = state.WALKING if game.may_move else state.STARTING_TURN
        if game.depth > 0:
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
