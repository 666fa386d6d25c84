"""A built position, played move by move through the engine's rules in plain Python."""

import json
from collections import Counter
from copy import copy
from pathlib import Path

import numpy as np

from nwsim.box.arranging import arranged
from nwsim.box.components import FACES, HEROES, POWERS
from nwsim.box.contents import lay_over, standard_box
from nwsim.box.layers import Layer, settings_layer
from nwsim.box.starts import Hero, Start
from nwsim.engine import actions, state
from nwsim.engine.driver import Driver
from nwsim.engine.legality import MOST_ACTIONS, list_legal
from nwsim.engine.loop import make_move
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import lay_out
from nwsim.engine.state import Game

#                       d
#                       ·
#   b · a · home · [w x e] · c        A dot is a plain space. The tile x lies open west and east.
#   ·                   ·
#   · · · · · · · · · · ·              The long way round, from b to the south side.
BOARD = {
    "start": "home",
    "locations": ["a", "b", "c", "d"],
    "roads": [
        ["home", "a", 1],
        ["a", "b", 1],
        ["home", "x.w", 1],
        ["x.e", "c", 1],
        ["x.n", "d", 1],
        ["x.s", "b", 6],
    ],
    "crossroads": {"x": ["w", "e"]},
}
A, B, C, D = range(4)


def box_with(settings=None, board=None):
    box = standard_box()
    if board:
        changes = settings_layer({"board": board}).changes
        box = lay_over(box, Layer("test", changes, replaces_board=True))
    return lay_over(box, settings_layer(settings or {}))


def stored_boxes(name):
    """The boxes in a file of tests/boxes, each with its heroes."""
    text = (Path(__file__).with_name("boxes") / f"{name}.json").read_text()
    return [
        (box_with(each["settings"], each["board"]), tuple(each["heroes"]))
        for each in json.loads(text)
    ]


def legal_actions(game, tables):
    listed = np.zeros(MOST_ACTIONS, np.int64)
    return listed[: list_legal(game, tables, listed)].tolist()


def throw_of(powers):
    return sum(power << die * state.THROW_BITS for die, power in enumerate(powers))


class Scene:
    """Starts with empty hands and the table set. Build the position, then `begin` or `deal`.

    Its pieces are not held against the box, so a test need give only what it is about.
    """

    def __init__(self, settings=None, board=BOARD, heroes=HEROES, **readings):
        settings = {"rules.opening_cards": 0, "readings": readings, **(settings or {})}
        self.kit = Kit(box_with(settings, board), heroes)
        self.box, self.board, self.tables = self.kit.box, self.kit.board, self.kit.tables
        self.table = arranged(Start(dict.fromkeys(heroes, Hero()), turn=heroes[0]), self.box)

    # Building

    def space(self, place):
        """A name, or (road number, how many spaces along it)."""
        if isinstance(place, str):
            return self.board.places.index(place)
        return self.board.road_spaces[place[0]][place[1]]

    def place(self, hero, place):
        self.table.spaces[hero] = self.space(place)
        return self

    def with_lives(self, *lives):
        self.table.lives[: len(lives)] = lives
        return self

    def give(self, hero, *cards):
        self.table.hands[hero] += cards
        return self

    def with_pile(self, *cards):
        self.table.unseen_cards, self.table.pile_size = Counter(cards), len(cards)
        return self

    def clear(self, *locations):
        self.table.monsters |= dict.fromkeys(map(self.space, locations), ())
        return self

    def monster(self, location, *powers):
        self.table.monsters[self.space(location)] = powers
        return self

    def begin(self, hero=0):
        self.table.active = hero
        return self._start(self.table)

    def deal(self):
        return self._start(None)

    def _start(self, table):
        lay_out(game := Game(), self.kit, table)
        self.position = GameState.settling(self.kit, game)
        return self

    # Playing

    @property
    def game(self):
        return self.position.game

    def do(self, *chosen):
        for action in chosen:
            assert action in self.legal, f"{actions.describe(action)} is not among {self.options}"
            self.position = self.position.after(action)
        return self

    def refuses(self, action):
        make_move(copy(self.game), self.tables, driver := Driver(), action)
        return action not in self.legal and bool(driver.illegal)

    def _luck(self, phase, result):
        assert self.game.phase == phase
        self.position = self.position.played(result)
        return self

    def roll(self, pips):
        return self._luck(state.ROLLING, self.box["rules.step_die"].index(pips))

    def draw(self, *cards):
        for card in cards:
            self._luck(state.DRAWING, self.box.cards.index(card))
        return self

    def burn(self, *cards):
        for card in cards:
            self._luck(state.BURNING, self.box.cards.index(card))
        return self

    def fall_quiet(self):
        return self._luck(state.FALLING_QUIET, 0)

    def use(self, card, hero=0):
        return actions.use(self.box.cards.index(card), hero)

    def turn_up(self, *powers, kind=None):
        self._luck(state.TURNING_UP, 2 + self.box.monster_kinds.index(kind) if kind else 1)
        for power in powers:
            self._luck(state.SHOWING_TOKEN, POWERS.index(power))
        return self

    def turn_up_blank(self):
        return self._luck(state.TURNING_UP, 0)

    def throw(self, *faces):
        return self._luck(state.THROWING, throw_of(map(FACES.index, faces)))

    def step_toward(self, location):
        beside = self.board.neighbours[self.game.position[self.game.active]]
        layouts = self.tables.distances[:, beside, self.space(location)]
        return actions.step(int(layouts.min(axis=0).argmin()))

    def go(self, location):
        return self.do(self.step_toward(location))

    def lay(self, crossroad, *sides):
        turns = [set(turn) for turn in self.board.tile_turns[crossroad]]
        return actions.lay(crossroad, turns.index(set(sides)))

    # Looking

    @property
    def legal(self):
        return self.position.actions()

    @property
    def options(self):
        return {actions.describe(action) for action in self.legal}

    @property
    def kinds(self):
        return {option.partition("(")[0] for option in self.options}

    @property
    def phase(self):
        return self.game.phase

    @property
    def lives(self):
        return self.game.lives.tolist()

    @property
    def outcome(self):
        return state.OUTCOMES[self.game.outcome] if self.game.phase == state.OVER else None

    def is_at(self, hero, place):
        return self.game.position[hero] == self.space(place)

    def hand(self, hero):
        counts = zip(self.box.cards, self.game.hands[hero], strict=True)
        return [card for card, n in counts for _ in range(n)]

    def tokens(self, location):
        counts = self.game.tokens[self.space(location)]
        return [power for power, n in zip(POWERS, counts, strict=False) for _ in range(n)]
