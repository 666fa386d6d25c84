"""The memory of `expert`: its effort, its weights, its caches and its scratch games.

What it remembers of a position depends on that position alone. So the caches outlast a game, and
yet no game depends on those before it.
"""

import math
from collections.abc import Sequence
from typing import Annotated, ClassVar

import numpy as np

from nwsim.ai.builtin.expert import layers
from nwsim.ai.builtin.expert.layers import TRUNK, weights_from
from nwsim.ai.builtin.expert.odds import Odds, odds_for
from nwsim.box.board import board_of
from nwsim.box.components import MAX_SPACES
from nwsim.box.contents import Box, supply_for
from nwsim.engine.driver import Driver, Memory
from nwsim.engine.legality import MOST_ACTIONS
from nwsim.engine.state import MAX_HEROES, Game
from nwsim.engine.tables import MOST_THROWS, TABLES, Tables
from nwsim.engine.walks import WalkTable
from nwsim.jit import Floats, Ints, Linked, Struct, StructType
from nwsim.jit.structs import address_of, aligned_zeros

MOST_EFFORT = 1_000_000
THOROUGH_EFFORT = 1000  # with less, weighing early jumps loses more games to the pile than it saves
# On a small box positions recur, so that looking far ahead is cheap. It pays too, since one step
# too many can lose such a game.
SMALL_BOX_SPACES, SMALL_BOX_CARDS, SMALL_BOX_EFFORT = 12, 8, 30_000
ROUGH_MARGIN = 0.04  # in log odds: a fight whose rough value is further behind is not weighed
POSITIONS_THAT_RECUR = 4096
MATERIALS_KEPT, HERO_VIEWS_KEPT, SEEN_KEPT = 64, 256, 1 << 11
FEWEST_VALUES_KEPT, MOST_VALUES_KEPT = 1 << 12, 1 << 21
LEVELS = 96  # a search goes at most two levels down for each step of budget
PLANS_KEPT, FORKS, SPARES = 6, 48, 8
PLANS_A_LEVEL = PLANS_KEPT + 1  # the one after those that are kept is being tried out
SCRATCH_WORDS = math.ceil(Game.WORDS / 8) * 8  # whole cache lines


def is_small(box: Tables) -> bool:
    return bool(box.spaces <= SMALL_BOX_SPACES and box.cards.sum() <= SMALL_BOX_CARDS)


def slowdown_if_small(box: Box, heroes: Sequence[str]) -> int:
    """About how many times longer a game takes if it is searched deeply, or 0 if it is not.

    That grows with the positions that the box has, until they hardly recur.
    """
    board, cards = board_of(box.values), sum(supply_for(box, heroes).cards)
    if board.spaces > SMALL_BOX_SPACES or cards > SMALL_BOX_CARDS:
        return 0
    positions = board.spaces ** len(heroes) << len(board.locations) + cards
    return max(math.isqrt(positions // POSITIONS_THAT_RECUR), 1)


class Scratch(Struct):
    """Owns one game to try moves out on. Two may exchange theirs, so none is ever given back."""

    _game: int


class Plan(Scratch):
    """Its game is where it ends."""

    first_action: int
    value: float
    rank: float


class Fork(Scratch):
    """Its game is at a question, of which some options are still to be tried."""

    first_action: int
    options_left: int
    material: int
    counts: int


class SearchState(Memory):
    RANGES: ClassVar = {"effort": (0, MOST_EFFORT)}
    NAMED_VALUES: ClassVar = {"effort": {"low": 0, "default": 1, "high": 48}}

    effort: int = 1  # about how many positions it weighs for each option in a close call

    _is_small: int  # the box is, and it may search deeply for that reason
    _is_thorough: int  # it weighs jumps and tiles at every turn
    _budget: int  # the effort in use, as a power of √2
    _progress_key: int  # of the pieces, to notice that nothing happens
    _progress_turn: int
    _impatience: float
    _margin: float  # see ROUGH_MARGIN; with 0 the network weighs every end of a walk
    _noise: float  # only while it learns

    _route: int  # the walk that it last chose; see routes.py
    _route_start: int
    _route_turn: int = -1
    _route_steps: int
    _route_key: int

    _odds: int  # the address of an Odds
    _driver: int  # and of a Driver that pauses at luck too
    _weights: Annotated[Floats, Linked(1, np.float32)]
    _activations: Annotated[Floats, Linked(1, np.float32)]

    _material_keys: Annotated[Ints, Linked(1)]
    _priced_keys: Annotated[Ints, Linked(1)]  # of those that have their prices for a walk
    _materials: Annotated[Floats, Linked(1, np.float32)]
    _hero_view_keys: Annotated[Ints, Linked(1)]
    _hero_views: Annotated[Floats, Linked(1, np.float32)]  # and then a start on one for each seat
    _value_keys: Annotated[Ints, Linked(1)]
    _values: Annotated[Floats, Linked(1, np.float64)]

    _plans: int  # the addresses of the first Plan, Fork and Scratch
    _forks: int
    _spares: int
    _best_value: float  # of the plans last listed, whatever noise ranked them
    _seen: Annotated[Ints, Linked(1)]  # its last item counts the listings of plans
    _rough_values: Annotated[Floats, Linked(1, np.float64)]  # by item of a walk
    _options: Annotated[Ints, Linked(2)]
    # These have a row for each level of the search.
    _lucks: Annotated[Ints, Linked(2)]
    _luck_chances: Annotated[Floats, Linked(2, np.float64)]

    @staticmethod
    def _slowdown(parameters: dict[str, float]) -> int:
        return max(int(parameters.get("effort", 1)) // 4, 1)

    def _prepare(self, box: Tables, learned: bytes) -> None:
        self._weights = weights_from(learned)
        self._is_small = is_small(box) and self.effort > 0
        effort = max(self.effort, SMALL_BOX_EFFORT if self._is_small else 1)
        self._is_thorough = effort >= THOROUGH_EFFORT
        self._margin = ROUGH_MARGIN if effort == 1 and layers.prices_walks(self._weights) else 0.0
        self._budget = (effort**2).bit_length() - 1
        self._allocate(min(FEWEST_VALUES_KEPT << self._budget // 3, MOST_VALUES_KEPT))
        self._use_odds(odds_for(box))

    def _allocate(self, values: int = FEWEST_VALUES_KEPT) -> None:
        vars(self)["driver"] = driver = Driver()
        self._driver = address_of(driver)
        self._activations = aligned_zeros(layers.ACTIVATIONS)
        self._material_keys = np.zeros(MATERIALS_KEPT, np.int64)
        self._priced_keys = np.zeros(MATERIALS_KEPT, np.int64)
        self._materials = aligned_zeros(MATERIALS_KEPT * layers.KEPT_SIZE)
        self._hero_view_keys = np.zeros(HERO_VIEWS_KEPT + MAX_HEROES, np.int64)
        self._hero_views = aligned_zeros((HERO_VIEWS_KEPT + MAX_HEROES) * TRUNK)
        self._value_keys = np.zeros(values, np.int64)
        self._values = np.zeros(values)
        self._plans = self._with_games(Plan, LEVELS * PLANS_A_LEVEL)
        self._forks = self._with_games(Fork, FORKS)
        self._spares = self._with_games(Scratch, SPARES)
        self._seen = np.zeros(SEEN_KEPT + 1, np.int64)
        self._rough_values = np.zeros(2 * MAX_SPACES)
        self._options = np.zeros((FORKS, MOST_ACTIONS), np.int64)
        self._lucks = np.zeros((LEVELS, MOST_THROWS), np.int64)
        self._luck_chances = np.zeros((LEVELS, MOST_THROWS))

    def _with_games(self, kind: type[Scratch], count: int) -> int:
        """The address of this many, end to end, each with a game of its own."""
        games = aligned_zeros(count * SCRATCH_WORDS, np.int64).reshape(count, -1)
        owners = np.zeros((count, kind.WORDS), np.int64)
        addresses = games.ctypes.data + games.strides[0] * np.arange(count)
        owners[:, kind.FIELDS["_game"].offset] = addresses
        vars(self)[kind.__name__] = owners, games  # keeps them alive
        return owners.ctypes.data

    def _use_odds(self, odds: Odds) -> None:
        """Of another box, so the walks are listed anew too."""
        walks = WalkTable()
        vars(self).update(odds=odds, walks=walks)
        self._odds, self._walks = address_of(odds), address_of(walks)

    def _clear_caches(self) -> None:
        """For when the box or the weights have changed."""
        for keys in (
            self._material_keys,
            self._priced_keys,
            self._hero_view_keys,
            self._value_keys,
        ):
            keys[:] = 0


# What the shared kernels of the search take first.
SEARCH_ARGUMENTS = StructType(Game, writable=False), TABLES, StructType(SearchState)
