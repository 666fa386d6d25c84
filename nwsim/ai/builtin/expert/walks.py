"""The choices along the best plan, so that a walk is not weighed again at each of its forks."""

from nwsim.ai.builtin.expert.positions import material_key, mixed, turn_key
from nwsim.ai.builtin.expert.search_state import CHOICES_KEPT, SearchState
from nwsim.engine.state import Game
from nwsim.jit import kernel

KEY, ACTION = range(2)
UNDER_WAY, BEST = range(2)  # of `search._choices`
UNKNOWN = -1


@kernel
def fork_key(game: Game, material: int) -> int:
    dead = 0
    for hero in range(game.heroes):
        dead = dead << 15 | game.dead_turns[hero]
    return mixed(mixed(turn_key(game, material), game.way_back << 16 | game.turns), dead)


@kernel
def note_choice(search: SearchState, earlier: int, key: int, action: int) -> int:
    """Returns how many the plan under way now has."""
    if earlier == CHOICES_KEPT:
        return earlier
    search._choices[UNDER_WAY, earlier, KEY] = key
    search._choices[UNDER_WAY, earlier, ACTION] = action
    return earlier + 1


@kernel
def keep_as_best(search: SearchState, count: int) -> None:
    choices, search._best_choices = search._choices, count
    for item in range(count):
        choices[BEST, item, KEY] = choices[UNDER_WAY, item, KEY]
        choices[BEST, item, ACTION] = choices[UNDER_WAY, item, ACTION]


@kernel
def planned_step(game: Game, search: SearchState) -> int:
    """UNKNOWN, unless the game is at a fork of the best plan."""
    key = fork_key(game, material_key(game))
    for item in range(search._best_choices):
        if search._choices[BEST, item, KEY] == key:
            return search._choices[BEST, item, ACTION]
    return UNKNOWN
