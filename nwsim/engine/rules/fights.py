"""Monsters, their tokens, and fights."""

from nwsim.engine import events, state
from nwsim.engine.events import tell
from nwsim.engine.rules.ending import end_if_cleared, lose_life
from nwsim.engine.rules.options import can_help
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, kernel


@kernel
def start_fight(game: Game, box: Tables) -> None:
    game.tokens_removed = 0
    if box.rescue_self:
        take_up_dice(game)
    else:  # a miss would bar the fighter's own cards, so those may come first
        game.moment, game.phase = state.BEFORE_THROW, state.OFFERING_CARDS
        game.barred = bit(game.heroes) - 1 & ~bit(game.active)


@kernel
def take_up_dice(game: Game) -> None:
    game.moment, game.phase, game.barred = state.AFTER_THROW, state.THROWING, 0


@kernel
def _note_who_can_hit(game: Game, box: Tables, location: int) -> None:
    for hero in range(state.MAX_HEROES):
        hits = game.powers_at[location] & box.dice_powers[hero] != 0
        game.can_hit[hero] = game.can_hit[hero] & ~bit(location) | hits << location


@kernel
def show_token(game: Game, box: Tables, power: int) -> None:
    location = game.position[game.active]
    game.unseen_tokens[power] -= 1
    game.unseen_token_total -= 1
    game.tokens[location, power] += 1
    game.tokens_left[location] += 1
    game.tokens_showing += 1
    game.powers_at[location] |= bit(power)
    tell(game, events.TOKEN_SHOWN, location, power)
    if game.tokens_left[location] == box.tokens_each:
        _note_who_can_hit(game, box, location)
        start_fight(game, box)


@kernel
def defeat_monster(game: Game, location: int) -> None:
    game.face_up &= ~bit(location)
    game.monsters_defeated += 1
    tell(game, events.DEFEATED, location, 0)
    end_if_cleared(game)


@kernel
def remove_tokens(game: Game, location: int, power: int, most: int) -> None:
    """Call `settle_monster` next."""
    count = min(most, game.tokens[location, power])
    for _ in range(count):
        game.tokens[location, power] -= 1
        tell(game, events.REMOVED, location, power)
    game.tokens_left[location] -= count
    game.tokens_showing -= count
    game.tokens_removed += count
    game.powers_at[location] &= ~((game.tokens[location, power] == 0) << power)


@kernel
def settle_monster(game: Game, box: Tables, location: int) -> None:
    _note_who_can_hit(game, box, location)
    if game.tokens_left[location] == 0:
        defeat_monster(game, location)


@kernel
def power_on(throw: int, die: int) -> int:
    return throw >> die * state.THROW_BITS & bit(state.THROW_BITS) - 1


@kernel
def throw_dice(game: Game, box: Tables, throw: int) -> None:
    location = game.position[game.active]
    tell(game, events.THREW, location, throw)
    game.throws_at[location] += 1
    game.quiet_spell = max(game.quiet_spell, game.turns - game.last_fight - 1)
    game.last_fight = game.turns
    game.phase = state.OFFERING_HELP
    shown = 0
    for die in range(box.dice[game.active]):
        shown |= bit(power_on(throw, die))
    if shown & game.powers_at[location] == 0:
        game.barred = 0 if box.rescue_self else bit(game.active)
        return
    most = box.tokens_each if box.die_clears_all else 1
    for die in range(box.dice[game.active]):
        remove_tokens(game, location, power_on(throw, die), most)
    settle_monster(game, box, location)


@kernel
def finish_fight(game: Game, box: Tables) -> None:
    game.barred = 0
    game.phase = state.STARTING_TURN
    if game.tokens_removed == 0:
        lose_life(game, box)


@kernel
def offer_help(game: Game, box: Tables) -> None:
    if can_help(game):
        game.phase = state.HELP_FIGHT
    else:
        finish_fight(game, box)
