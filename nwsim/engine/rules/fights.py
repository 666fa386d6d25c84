"""Monsters, their tokens, and fights."""

from nwsim.engine import state
from nwsim.engine.jit import bit, kernel
from nwsim.engine.rules.ending import end_if_cleared, lose_life
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables


@kernel
def start_fight(game: Game) -> None:
    game.moment = state.AFTER_THROW
    game.dice_thrown = 0
    game.tokens_removed = 0
    game.phase = state.THROWING


@kernel
def change_tokens(game: Game, box: Tables, location: int, power: int, change: int) -> None:
    game.tokens[location, power] += change
    game.tokens_left[location] += change
    showing = bit(power) if game.tokens[location, power] > 0 else 0
    game.powers_at[location] = game.powers_at[location] & ~bit(power) | showing
    for hero in range(game.heroes):
        target = bit(location) if game.powers_at[location] & box.dice_powers[hero] else 0
        game.can_hit[hero] = game.can_hit[hero] & ~bit(location) | target


@kernel
def show_token(game: Game, box: Tables, power: int) -> None:
    location = game.position[game.active]
    game.unseen_tokens[power] -= 1
    game.unseen_token_total -= 1
    change_tokens(game, box, location, power, 1)
    if game.tokens_left[location] == box.tokens_each:
        start_fight(game)


@kernel
def defeat_monster(game: Game, location: int) -> None:
    game.face_up &= ~bit(location)
    game.monsters_defeated += 1
    end_if_cleared(game)


@kernel
def remove_tokens(game: Game, box: Tables, location: int, power: int, count: int) -> None:
    change_tokens(game, box, location, power, -count)
    game.tokens_removed += count
    if game.tokens_left[location] == 0:
        defeat_monster(game, location)


@kernel
def throw_die(game: Game, box: Tables, face: int) -> None:
    hero = game.active
    location = game.position[hero]
    power = box.power_dice[hero, game.dice_thrown, face]
    game.dice_thrown += 1
    matching = game.tokens[location, power]
    if matching > 0:
        remove_tokens(game, box, location, power, matching if box.die_clears_all else 1)
    if game.dice_thrown == box.dice[hero] and game.phase != state.OVER:
        game.throws_at[location] += 1
        game.own_cards_barred = game.tokens_removed == 0 and not box.rescue_self
        game.phase = state.OFFERING_HELP


@kernel
def finish_fight(game: Game) -> None:
    game.own_cards_barred = False
    game.phase = state.STARTING_TURN
    if game.tokens_removed == 0:
        lose_life(game)
