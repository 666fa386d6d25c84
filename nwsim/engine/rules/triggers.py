"""Which abilities are due at a moment. `abilities` then carries them out."""

from nwsim.engine import state
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, kernel, rare_kernel, rarely


@kernel
def due_at(game: Game, box: Tables, when: int, hero: int, location: int) -> int:
    """The set of abilities that would fire in this hero's turn, with the monster there."""
    return box.firing[when] & box.of_hero[hero] & box.of_kind[game.kind_at[location]] & ~game.spent


@kernel
def quiet_turns(game: Game) -> int:
    """How many in a row before this one had no fight."""
    return game.turns - 1 - game.last_fight


@rare_kernel
def due_for_quiet(game: Game, box: Tables) -> int:
    """A count that starts again whenever it is full is full at each multiple."""
    due, quiet = 0, quiet_turns(game)
    for ability in each(box.firing[state.ON_QUIET] & ~game.spent):
        if quiet > 0 and quiet % box.quiet_turns[ability] == 0:
            due |= bit(ability)
    return due


@kernel
def fire_at(game: Game, box: Tables, when: int, location: int) -> None:
    if rarely(box.firing[when]):
        fire(game, due_at(game, box, when, game.active, location), game.active)


@kernel
def fire(game: Game, abilities: int, patient: int) -> None:
    """Puts a set of abilities before the phase that the game has come to."""
    if abilities == 0 or game.phase == state.OVER:
        return
    firing = game.firings[game.depth]
    firing[state.DUE], firing[state.EFFECT], firing[state.DONE] = abilities, -1, 0
    firing[state.PATIENT], firing[state.STRUCK] = patient, 0
    firing[state.NEXT_PHASE], firing[state.NEXT_MOMENT] = game.phase, game.moment
    game.depth += 1
    game.phase = state.FIRING
