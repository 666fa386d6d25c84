"""The memory of `expert`: its effort, its weights, and room to think.

What it remembers of a position depends on that position alone. So the caches outlast a game, and
yet no game depends on those before it.
"""

from typing import Annotated, ClassVar

import numpy as np

from nwsim.ai.builtin.expert import sheet
from nwsim.ai.builtin.expert.layers import TRUNK
from nwsim.ai.builtin.expert.odds import MOST_THROWS, Odds, odds_for
from nwsim.ai.builtin.expert.weights import weights_from
from nwsim.engine.driver import Driver
from nwsim.engine.legality import MOST_ACTIONS
from nwsim.engine.seats import Memory
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Floats, Ints, Linked
from nwsim.jit.structs import address_of, aligned_zeros

MOST_EFFORT = 1_000_000
THOROUGH_EFFORT = 1000  # with less, weighing early jumps loses more games to the pile than it saves
# On a small box positions recur, so that looking far ahead is cheap. It pays too, since one step
# too many can lose such a game.
SMALL_BOX_SPACES, SMALL_BOX_CARDS, SMALL_BOX_EFFORT = 12, 8, 30_000
MATERIALS_KEPT, OUTLOOKS_KEPT, SEEN_KEPT = 64, 256, 1 << 11
FEWEST_VALUES_KEPT, MOST_VALUES_KEPT = 1 << 12, 1 << 21
LEVELS = 96  # a search goes at most two levels down for each step of reach
PLANS_KEPT, FORKS = 6, 48
SPARE_GAMES = LEVELS * (PLANS_KEPT + 1) + FORKS + 8
SPARE_WORDS = -(-Game.WORDS // 8) * 8


def is_small(box: Tables) -> bool:
    return bool(box.spaces <= SMALL_BOX_SPACES and box.cards.sum() <= SMALL_BOX_CARDS)


class Mind(Memory):
    RANGES: ClassVar = {"effort": (0, MOST_EFFORT)}
    NAMED_VALUES: ClassVar = {"effort": {"low": 0, "default": 1, "high": 48}}

    effort: int = 1  # about how many positions it weighs for each option in a close call

    _is_thorough: int  # it weighs jumps and tiles at every turn
    _reach: int  # the effort in use, as a power of √2
    _stamp: int  # of the pieces, to notice that nothing happens
    _stamp_turn: int
    _impatience: float
    _noise: float  # only while it learns

    _odds: int  # the address of an Odds
    _driver: int  # and of a Driver that pauses at luck too, which `_spare_driver` does not
    _weights: Annotated[Floats, Linked(1, np.float32)]
    _sheet: Annotated[Floats, Linked(1, np.float32)]

    _material_keys: Annotated[Ints, Linked(1)]
    _materials: Annotated[Floats, Linked(1, np.float32)]
    _outlook_keys: Annotated[Ints, Linked(1)]
    _outlooks: Annotated[Floats, Linked(1, np.float32)]
    _value_keys: Annotated[Ints, Linked(1)]
    _values: Annotated[Floats, Linked(1, np.float64)]

    _spare_words: Annotated[Ints, Linked(1)]
    _free: Annotated[Ints, Linked(1)]  # a stack of the addresses of spare games
    _taken: int
    _seen: Annotated[Ints, Linked(1)]  # its last item counts the listings of plans
    _forks: Annotated[Ints, Linked(2)]
    _options: Annotated[Ints, Linked(2)]
    # These have a row for each level of the search.
    _plans: Annotated[Ints, Linked(3)]
    _plan_values: Annotated[Floats, Linked(3, np.float64)]
    _best_value: float  # of the plans last listed, whatever noise ranked them
    _lucks: Annotated[Ints, Linked(2)]
    _luck_chances: Annotated[Floats, Linked(2, np.float64)]

    @staticmethod
    def _slowdown(parameters: dict[str, float]) -> int:
        return max(int(parameters.get("effort", 1)) // 4, 1)

    def _furnish(self, box: Tables, learned: bytes) -> None:
        self._weights = weights_from(learned)
        effort = max(self.effort, SMALL_BOX_EFFORT if is_small(box) and self.effort else 1)
        self._is_thorough = effort >= THOROUGH_EFFORT
        self._reach = (effort**2).bit_length() - 1
        self._make_room(min(FEWEST_VALUES_KEPT << self._reach // 3, MOST_VALUES_KEPT))
        self._turn_to(odds_for(box))

    def _make_room(self, values: int = FEWEST_VALUES_KEPT) -> None:
        vars(self)["driver"] = driver = Driver()
        self._driver = address_of(driver)
        self._sheet = aligned_zeros(sheet.SIZE)
        self._material_keys = np.zeros(MATERIALS_KEPT, np.int64)
        self._materials = aligned_zeros(MATERIALS_KEPT * sheet.KEPT_SIZE)
        self._outlook_keys = np.zeros(OUTLOOKS_KEPT, np.int64)
        self._outlooks = aligned_zeros(OUTLOOKS_KEPT * TRUNK)
        self._value_keys = np.zeros(values, np.int64)
        self._values = np.zeros(values)
        self._spare_words = aligned_zeros(SPARE_GAMES * SPARE_WORDS, np.int64)
        apart = SPARE_WORDS * self._spare_words.itemsize
        self._free = self._spare_words.ctypes.data + apart * np.arange(SPARE_GAMES)
        self._seen = np.zeros(SEEN_KEPT + 1, np.int64)
        self._forks = np.zeros((FORKS, 5), np.int64)
        self._options = np.zeros((FORKS, MOST_ACTIONS), np.int64)
        self._plans = np.zeros((LEVELS, PLANS_KEPT + 1, 2), np.int64)
        self._plan_values = np.zeros((LEVELS, PLANS_KEPT + 1, 2))
        self._lucks = np.zeros((LEVELS, MOST_THROWS), np.int64)
        self._luck_chances = np.zeros((LEVELS, MOST_THROWS))

    def _turn_to(self, odds: Odds) -> None:
        vars(self)["odds"] = odds
        self._odds = address_of(odds)

    def _forget(self) -> None:
        """For when the box or the weights have changed."""
        for keys in (self._material_keys, self._outlook_keys, self._value_keys):
            keys[:] = 0
