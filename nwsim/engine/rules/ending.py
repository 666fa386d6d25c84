"""The ways in which a game ends."""

from nwsim.engine.jit import kernel
from nwsim.engine.state import ALL_DEAD, OVER, WIN, Game


@kernel
def end_game(game: Game, outcome: int) -> None:
    game.phase = OVER
    game.outcome = outcome


@kernel
def end_if_all_dead(game: Game) -> None:
    lives = 0
    for hero in range(game.heroes):
        lives += game.lives[hero]
    if lives == 0:
        end_game(game, ALL_DEAD)


@kernel
def end_if_cleared(game: Game) -> None:
    if game.face_down | game.face_up == 0:
        end_game(game, WIN)


@kernel
def lose_life(game: Game) -> None:
    game.lives[game.active] -= 1
    end_if_all_dead(game)
