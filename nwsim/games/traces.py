"""A tracer's notes as DataFrames, with a row for each turn and for each event."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nwsim.box.board import board_of
from nwsim.box.components import FACES, MAX_DICE, POWERS
from nwsim.engine import actions, events
from nwsim.engine.observing import TURN_COLUMNS, Noted
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.fights import power_on
from nwsim.engine.state import FIRST_KIND, MAX_HEROES, OUTCOMES, PLAIN_MONSTER
from nwsim.jit import Ints
from nwsim.play.setups import Setup

# As in a replay, but for `token`: there, the tokens are a list in `turn_up`.
TYPES = {
    events.TURN_BEGAN: "turn",
    events.ROLLED: "roll",
    events.DREW: "draw",
    events.WAITED: "wait",
    events.STEPPED: "step",
    events.TURNED_UP: "turn_up",
    events.TOKEN_SHOWN: "token",
    events.THREW: "throw",
    events.REMOVED: "remove",
    events.DEFEATED: "defeat",
    events.LOST_LIFE: "lose_life",
    events.LAID: "lay",
    events.PLAYED: "play",
    events.REFUSED: "refuse",
    events.DISCARDED: "discard",
    events.ENDED: "end",
    events.REVIVED: "revive",
    events.OPENED: "open_fight",
    events.FIRED: "ability",
    events.WOUNDED: "lose_life",
    events.HEALED: "gain_life",
    events.BURNED: "burn",
    events.RETHREW: "rethrow",
}
_TYPE_NAMES = list(dict.fromkeys(TYPES.values()))
_TYPE_CODES = np.array([0, *(_TYPE_NAMES.index(TYPES[event]) for event in sorted(TYPES))], np.int8)
_AT_A_LOCATION = (
    *(events.TURNED_UP, events.TOKEN_SHOWN, events.OPENED),
    *(events.THREW, events.RETHREW, events.REMOVED, events.DEFEATED),
)
_THROWS = (events.THREW, events.RETHREW)
NONE = -1


class TraceTables:
    def __init__(self, setup: Setup, noted: Noted, spaces: Sequence[str]) -> None:
        self._setup, self._spaces, (log, self._table) = setup, spaces, noted
        self._event, self._hero, self._first, self._second, self._turn, self._space, _ = log.T
        self._event = self._event.astype(np.int8)
        self._ends = np.flatnonzero(self._event == events.ENDED)
        lengths = np.diff(self._ends, prepend=-1)
        self._game = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    def turns(self) -> pd.DataFrame:
        at, heroes = np.flatnonzero(self._event == events.TURN_BEGAN), self._setup.heroes
        table, game = self._table.astype(np.int16).T, self._game[at]
        lives, cards = table[len(TURN_COLUMNS) :].reshape(2, MAX_HEROES, -1)
        # A throw comes in the turn that began last before it.
        throws = np.flatnonzero(self._event == events.THREW)
        fought = np.zeros(len(at), bool)
        fought[np.searchsorted(at, throws, "right") - 1] = True
        columns: dict[str, Any] = {"game": game, "turn": self._turn[at]}
        columns |= {"hero": _named(self._hero[at], heroes)}
        columns |= {"space": _named(self._space[at], self._spaces)}
        columns |= {f"lives_{hero}": lives[n] for n, hero in enumerate(heroes)}
        columns |= {f"cards_{hero}": cards[n] for n, hero in enumerate(heroes)}
        columns |= dict(zip(TURN_COLUMNS, table, strict=False))
        columns |= {"fought": fought, "outcome": _named(self._first[self._ends][game], OUTCOMES)}
        return pd.DataFrame(columns, copy=False)

    def events(self) -> pd.DataFrame:
        first, second, heroes, box = self._first, self._second, self._setup.heroes, self._setup.box
        rows = {event: np.flatnonzero(self._event == event) for event in TYPES}

        def column(*parts: tuple[int, Ints]) -> Ints:
            """Each part is an event, and the value in each row of that event."""
            codes = np.full(len(first), NONE, np.int16)
            for event, values in parts:
                codes[rows[event]] = values
            return codes

        def of(source: Ints, *kinds: int) -> list[tuple[int, Ints]]:
            return [(event, source[rows[event]]) for event in kinds]

        plays = {events.PLAYED: second[rows[events.PLAYED]]}
        plays[events.REFUSED] = first[rows[events.REFUSED]]
        card, target, place = (
            [(event, values) for event, values in zip(plays, each, strict=True)]
            for each in zip(*map(self._uses, plays.values()), strict=True)
        )
        dice = np.array([len(box[f"heroes.{hero}.dice"]) for hero in heroes])
        faces = {
            f"die_{die + 1}": column(
                *(
                    (event, np.where(die < dice[self._hero[at]], power_on(second[at], die), NONE))
                    for event, at in ((each, rows[each]) for each in _THROWS)
                )
            )
            for die in range(min(dice.max(), MAX_DICE))
        }
        places = board_of(self._setup.box.values).places
        tile = events.LAID, first[rows[events.LAID]] + self._first_crossroad()
        pips = column(*of(first, events.ROLLED))
        found, causes = column(*of(second, events.TURNED_UP)), column(*of(second, events.LOST_LIFE))
        causes[rows[events.WOUNDED]] = 2
        columns: dict[str, Any] = {
            "game": self._game,
            "turn": self._turn,
            "type": _named(_TYPE_CODES[self._event], _TYPE_NAMES),
            "hero": _named(self._hero, heroes),
            "space": _named(self._space, self._spaces),
            "place": _named(column(*of(first, *_AT_A_LOCATION), tile, *place), places),
            "card": _named(
                column(*of(first, events.DREW, events.DISCARDED, events.BURNED), *card), box.cards
            ),
            "power": _named(column(*of(second, events.TOKEN_SHOWN, events.REMOVED)), POWERS),
            "holder": _named(column(*of(first, events.PLAYED)), heroes),
            "target": _named(column(*target, *of(first, events.WOUNDED, events.HEALED)), heroes),
            "pips": pd.arrays.IntegerArray(pips, pips == NONE),
            **{name: _named(codes, FACES) for name, codes in faces.items()},
            "found": _named(np.minimum(found, PLAIN_MONSTER), ("blank", "monster")),
            "cause": _named(causes, ("skull", "fight", "ability")),
            "outcome": _named(column(*of(first, events.ENDED)), OUTCOMES),
        }
        if box.abilities or box.monster_kinds:
            abilities = [each.name for each in box.abilities]
            columns["ability"] = _named(column(*of(first, events.FIRED)), abilities)
            columns["kind"] = _named(np.maximum(found - FIRST_KIND, NONE), box.monster_kinds)
        return pd.DataFrame(columns, copy=False)

    def _first_crossroad(self) -> int:
        board = board_of(self._setup.box.values)
        return len(board.places) - len(board.tiles)

    def _uses(self, played: Ints) -> Ints:
        """For each action its card, the hero that it names, and its place."""
        distinct, which = np.unique(played, return_inverse=True)
        uses, box = np.full((len(distinct), 3), NONE), self._setup.box
        for use, action in zip(uses, distinct.tolist(), strict=True):
            play, subject = actions.PLAYS[actions.kind_of(action)], actions.subject_of(action)
            use[0] = card_for(action)
            if play.subject == "hero":
                use[1] = subject
            elif play.target == "hero" and box.is_aimed(box.cards[subject]):
                use[1] = actions.target_of(action)
            if play.subject == "crossroad":
                use[2] = self._first_crossroad() + subject
            elif play.target == "location":
                use[2] = actions.target_of(action)
        return uses[which].T


def _named(codes: Ints, names: Sequence[str]) -> Any:
    return pd.Categorical.from_codes(codes, pd.Index(names), validate=False)
