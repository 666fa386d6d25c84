"""Lives, and the ways in which a game ends."""

from nwsim.engine import events
from nwsim.engine.events import tell
from nwsim.engine.state import ALL_DEAD, OVER, WIN, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, kernel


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
    if hero == game.active and lives == 0 and game.lives[hero] > 0:
        game.has_died, game.may_move = True, False
    game.lives[hero] = lives
    game.changes += 1
    game.alive = game.alive & ~bit(hero) | (bit(hero) if lives > 0 else 0)
    is_hurt = lives < box.max_lives + box.extra_lives[hero]
    game.hurt = game.hurt & ~bit(hero) | (bit(hero) if is_hurt else 0)


@kernel
def lose_life(game: Game, box: Tables) -> None:
    """For a miss."""
    set_lives(game, box, game.active, game.lives[game.active] - 1)
    tell(game, events.LOST_LIFE, game.lives[game.active], 1)
    if game.alive == 0:
        end_game(game, ALL_DEAD)


@kernel
def change_lives(game: Game, box: Tables, heroes: int, change: int, by_skull: bool) -> None:
    """Of a set of heroes, all at once."""
    for hero in each(heroes & (game.hurt if change > 0 else game.alive)):
        lives = min(max(game.lives[hero] + change, 0), box.max_lives + box.extra_lives[hero])
        set_lives(game, box, hero, lives)
        if by_skull:
            tell(game, events.LOST_LIFE, lives, 0)
        else:
            tell(game, events.HEALED if change > 0 else events.WOUNDED, hero, lives)
    if game.alive == 0:
        end_game(game, ALL_DEAD)
