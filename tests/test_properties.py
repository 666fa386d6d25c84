"""Random legal play on random boxes, through the compiled rules with bounds checks on."""

import random
from collections import Counter
from copy import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import njit
from scene import legal_actions
from strategies import boxes

from nwsim.box.components import CARDS, HEROES
from nwsim.box.contents import standard_box
from nwsim.engine import actions, state
from nwsim.engine.driver import Driver
from nwsim.engine.luck import list_luck
from nwsim.engine.machine import run
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.setup import set_table
from nwsim.engine.state import Game
from nwsim.engine.tables import MOST_THROWS, tables_for
from nwsim.jit import bit, each, has, words_of

any_boxes = boxes() | boxes(expanded=True)


@njit(boundscheck=True)
def run_checked(game, tables, driver):
    run(game, tables, driver)


def advance(game, tables, move=None, runner=run_checked):
    """Makes one move, and says whether the engine took it."""
    driver = Driver()
    driver.move, driver.has_move = move or 0, move is not None
    runner(game, tables, driver)
    return not driver.illegal


def luck_of(game, tables):
    """The moves that luck can bring, and their chances."""
    moves, chances = np.zeros(MOST_THROWS, np.int64), np.zeros(MOST_THROWS)
    count = list_luck(game, tables, moves, chances)
    return moves[:count].tolist(), chances[:count]


def random_move(game, tables, rng):
    if game.phase < state.ROLLING:
        return rng.choice(legal_actions(game, tables))
    return rng.choices(*luck_of(game, tables))[0]


def random_game(tables, rng):
    """Yields the position before each move, the move, and the position after it."""
    game = Game()
    set_table(game, tables, 0)
    advance(game, tables)
    while game.phase != state.OVER:
        before, move = copy(game), random_move(game, tables, rng)
        assert advance(game, tables, move)
        yield before, move, game


def card_played(before, move, after):
    if before.phase == state.WHO_PAYS:
        return None if move == actions.PASS else card_for(before.unpaid)
    costs_card = (
        before.phase < state.WHO_PAYS and before.phase != state.LAY_TILE and move >= actions.JUMP
    )
    return card_for(move) if costs_card and after.phase != state.WHO_PAYS else None


def assert_cards_conserved(before, move, after, tables):
    pile, held = before.pile.copy(), before.held.copy()
    if before.phase == state.BURNING:
        pile[move] -= 1
    elif before.phase == state.DRAWING:
        pile[move] -= 1
        is_kept = has(tables.held_cards & ~tables.duds, move)
        held[move] += is_kept and (pile.any() or tables.win_after_last_card)
    elif before.phase == state.OVER_LIMIT:
        held[actions.subject_of(move)] -= 1
    elif (card := card_played(before, move, after)) is not None:
        held[card] -= 1
    assert (after.pile == pile).all()
    if (unasked := held - after.held).any():  # only a hand of like cards discards unasked
        hand = after.hands[before.active]
        assert unasked[unasked != 0].tolist() in ([1], [1 + (before.depth > 0)])
        assert hand.sum() == hand[unasked.argmax()] == tables.hand_limit


def assert_tokens_conserved(before, move, after):
    shown = before.unseen_tokens - after.unseen_tokens
    assert shown.tolist() == [
        before.phase == state.SHOWING_TOKEN and move == power for power in range(len(shown))
    ]
    removed = before.tokens.sum(axis=0)[:-1] + shown - after.tokens.sum(axis=0)[:-1]
    assert (removed >= 0).all()
    card = card_played(before, move, after)
    if before.phase == state.THROWING:
        assert removed.sum() == after.tokens_removed - before.tokens_removed
    elif before.phase == state.WHICH_TOKEN:
        assert removed[actions.subject_of(move)] > 0
    elif before.depth > 0 or (card or 0) >= state.FIRST_NEW_CARD:  # a strike may be due
        assert removed.sum() <= max(after.tokens_removed - before.tokens_removed, 0)
    elif card is None or card > state.NIGHTWATCH:
        assert not removed.any()
    elif card < state.NIGHTWATCH:
        assert removed.sum() == removed[card] == 1


def as_set(flags):
    return sum(bit(n) for n in np.flatnonzero(flags))


def assert_sound(game, tables):
    most_lives = tables.max_lives + tables.extra_lives[: game.heroes]
    assert ((game.lives >= 0) & (game.lives <= most_lives)).all()
    assert (game.alive, game.hurt) == (as_set(game.lives), as_set(game.lives < most_lives))
    assert min(game.hands.min(), game.pile.min(), game.tokens.min(), game.unseen_blanks) >= 0
    assert (game.hands.sum(axis=0) == game.held).all()
    assert (game.hands.sum(axis=1) == game.hand_size).all()
    assert (game.held_kinds, game.pile_kinds) == (as_set(game.held), as_set(game.pile))
    assert (game.pile_size, game.tokens_showing) == (game.pile.sum(), game.tokens.sum())
    # A card that draws may be played for a hero who is over the limit already.
    undiscarded = (game.moment == state.AFTER_DRAW) * (1 + (game.depth > 0))
    assert game.hand_size.max() <= tables.hand_limit + undiscarded
    assert (game.tokens.sum(axis=1) == game.tokens_left).all()
    assert game.face_down & game.face_up == 0
    turned_up = tables.monsters + tables.blanks - game.unseen_monsters - game.unseen_blanks
    assert turned_up + game.face_down.bit_count() == tables.locations
    assert game.monsters_found == game.monsters_defeated + game.face_up.bit_count()
    assert game.unseen_kinds.min() >= 0 and game.unseen_kinds.sum() <= game.unseen_monsters
    assert as_set(game.kind_at) & ~game.face_up == 0
    assert not game.firings[game.depth :].any()
    limited = list(each(tables.limited))
    assert (game.used[limited] <= tables.uses[limited]).all()
    assert all(has(game.spent, n) == (game.used[n] == tables.uses[n]) for n in limited)
    # A monster with no tokens stands until the abilities of its reveal are done.
    if game.phase != state.SHOWING_TOKEN and (tables.tokens_each or not game.depth):
        assert game.face_up == as_set(game.tokens_left)
        for hero in range(game.heroes):
            assert game.can_hit[hero] == as_set(game.powers_at & tables.dice_powers[hero])


@pytest.mark.slow
@settings(max_examples=150)
@given(any_boxes, st.integers(0, 2**32))
def test_random_play_keeps_every_invariant_and_ends(box_and_heroes, seed):
    tables = tables_for(*box_and_heroes)
    for before, move, after in random_game(tables, random.Random(seed)):
        assert_sound(after, tables)
        assert_cards_conserved(before, move, after, tables)
        assert_tokens_conserved(before, move, after)
        pieces = ("lives", "hands", "pile", "tokens", "used")
        if any((getattr(before, name) != getattr(after, name)).any() for name in pieces):
            assert after.changes > before.changes, "caches go by this stamp"
        if after.phase < state.ROLLING:
            assert len(legal_actions(after, tables)) >= 2, "only a real choice is asked"
        assert after.phase != state.OVER or after.outcome != state.STALLED


@pytest.mark.slow
@settings(max_examples=40)
@given(any_boxes, st.integers(0, 2**32))
def test_exactly_the_listed_actions_are_taken_and_others_change_nothing(box_and_heroes, seed):
    tables, rng = tables_for(*box_and_heroes), random.Random(seed)
    kinds = range(0, actions.TAKE + 3 * actions.PASS, actions.PASS)
    for position, _, _ in random_game(tables, rng):
        if position.phase >= state.ROLLING:
            continue
        legal = legal_actions(position, tables)
        near = [actions.pack(kind, rng.randrange(4), rng.randrange(4)) for kind in kinds]
        near += [actions.use(card, rng.randrange(5)) for card in each(position.held_kinds)]
        near += [actions.take(rng.randrange(8), place) for place in each(position.face_up)]
        wild = [-1, 2**62, -(2**63), legal[-1] + 64, legal[-1] + (64 << 12), legal[-1] + 2**32]
        for action in (*legal, *kinds, *near, *wild):
            game = copy(position)
            is_legal = actions.without_route(action) in legal  # a step may bring a route along
            assert advance(game, tables, action) == is_legal
            assert is_legal or (words_of(game) == words_of(position)).all()


@settings(max_examples=30)
@given(any_boxes, st.integers(0, 2**32))
@pytest.mark.slow
def test_plain_python_plays_as_the_compiled_rules_do(box_and_heroes, seed):
    tables = tables_for(*box_and_heroes)
    for before, move, after in random_game(tables, random.Random(seed)):
        advance(before, tables, move, runner=run)
        assert (words_of(before) == words_of(after)).all()


def test_bounds_are_really_checked():
    tables, game = tables_for(standard_box(), HEROES), Game()
    set_table(game, tables, 0)
    advance(game, tables)
    with pytest.raises(IndexError):
        advance(game, tables, len(CARDS))


@pytest.mark.slow
def test_every_card_is_drawn_offered_and_of_effect_in_real_games():
    tables, rng = tables_for(standard_box(), HEROES), random.Random(1)
    drawn, offered, effects = Counter(), Counter(), Counter()
    for _ in range(60):
        for before, move, after in random_game(tables, rng):
            if before.phase == state.DRAWING:
                drawn[CARDS[move]] += 1
                effects["skull"] += move == state.SKULL and after.lives.sum() < before.lives.sum()
            if before.phase < state.WHO_PAYS and before.phase != state.LAY_TILE:
                legal = legal_actions(before, tables)
                offered.update(CARDS[card_for(a)] for a in legal if a >= actions.JUMP)
            if (card := card_played(before, move, after)) is not None:
                effects[CARDS[card]] += {
                    state.BANDAGE: after.lives.sum() > before.lives.sum(),
                    state.CROSSROAD: after.layout != before.layout,
                    state.VEGA: (after.position != before.position).any(),
                }.get(card, after.tokens_showing < before.tokens_showing)
    listed = {card for card in CARDS if standard_box()[f"cards.{card}"]}
    assert set(drawn) == set(+effects) == listed
    assert set(offered) == listed & set(CARDS[:-1])
