"""What the rules tell as they happen. For a plain `Game`, telling compiles to nothing."""

from typing import Annotated

from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import Ints, Linked, has, kernel
from nwsim.jit.kernels import hook
from nwsim.jit.pointers import call_at, struct_finder

# Each comes with the hero in turn, and with up to two numbers. It is told once its own pieces have
# moved, and before those of the next, since a replay shows the game as it stands at that moment.
MOVED = 0  # phase, move: enough to play the game again
TURN_BEGAN = 1
ROLLED = 2  # pips
DREW = 3  # card, 1 for a dud
WAITED = 4
STEPPED = 5  # space
TURNED_UP = 6  # location, and BLANK, PLAIN_MONSTER or a kind
TOKEN_SHOWN = 7  # location, power
THREW = 8  # location, throw
REMOVED = 9  # location, power: once for each token
DEFEATED = 10  # location
LOST_LIFE = 11  # lives left, 1 in a fight and 0 to a skull
LAID = 12  # crossroad, turn: at set-up
PLAYED = 13  # payer, action
REFUSED = 14  # action
DISCARDED = 15  # card
ENDED = 16  # outcome
REVIVED = 17  # by rules.revive_after
OPENED = 18  # location: the fighter's own cards come before the throw
FIRED = 19  # ability
WOUNDED = 20  # hero, lives left: by an ability, as is the next
HEALED = 21  # hero, lives
BURNED = 22  # card
RETHREW = 23  # location, throw

LOG_COLUMNS = 4  # event, hero, and the two numbers


_tables_at = struct_finder(Tables, writable=False)


class WatchedGame(Game):
    """A game that keeps a log. The rules are compiled once more for it."""

    log: Annotated[Ints, Linked(2)]
    logged: int  # runs on past the end of a log that is too short
    # An observer is compiled apart, and is called by address: see `engine.observing`.
    observed: int  # the set of events that it wants to hear
    observer: int
    observer_notes: int
    box: int


@kernel
def _log(game: WatchedGame, event: int, first: int, second: int) -> None:
    row = game.logged
    game.logged += 1
    if row < len(game.log):
        game.log[row, 0], game.log[row, 1] = event, game.active
        game.log[row, 2], game.log[row, 3] = first, second
        if has(game.observed, event):
            call_at(game.observer, game, _tables_at(game.box), game.observer_notes)


@hook(WatchedGame, _log)
def tell(game: Game, event: int, first: int, second: int) -> None:
    """Logs an event if the game is watched."""
