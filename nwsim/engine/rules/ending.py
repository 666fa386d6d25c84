"""Lives, and the ways in which a game ends."""

from nwsim.engine import events
from nwsim.engine.events import tell
from nwsim.engine.state import AFTER_THROW, ALL_DEAD, OVER, WIN, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, kernel


@kernel
def end_game(game: Game, outcome: int) -> None:
    game.phase = OVER
    game.outcome = outcome
    tell(game, events.ENDED, outcome, 0)


@kernel
def end_if_cleared(game: Game) -> None:
    if game.face_down | game.face_up == 0:
        end_game(game, WIN)


@kernel
def set_lives(game: Game, box: Tables, hero: int, lives: int) -> None:
    game.lives[hero] = lives
    game.alive = game.alive & ~bit(hero) | (bit(hero) if lives > 0 else 0)
    is_hurt = lives < box.max_lives + box.extra_lives[hero]
    game.hurt = game.hurt & ~bit(hero) | (bit(hero) if is_hurt else 0)


@kernel
def lose_life(game: Game, box: Tables) -> None:
    set_lives(game, box, game.active, game.lives[game.active] - 1)
    tell(game, events.LOST_LIFE, game.lives[game.active], game.moment == AFTER_THROW)
    if game.alive == 0:
        end_game(game, ALL_DEAD)
