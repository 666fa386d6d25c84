"""Monsters, their tokens, and fights."""

from nwsim.engine import events, state
from nwsim.engine.events import tell
from nwsim.engine.rules.lives import end_if_cleared, lose_life
from nwsim.engine.rules.options import can_help
from nwsim.engine.rules.triggers import fire_at
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, kernel, rarely


@kernel
def start_fight(game: Game, box: Tables) -> None:
    game.tokens_removed = game.is_shielded = 0
    if not rarely(box.rescue_self == 0):
        take_up_dice(game)
    else:  # a miss would bar the fighter's own cards, so those may come first
        game.moment, game.phase = state.BEFORE_THROW, state.OFFERING_CARDS
        _bar(game, box, bit(game.heroes) - 1 & ~bit(game.active))


@kernel
def _bar(game: Game, box: Tables, heroes: int) -> None:
    game.barred, game.barred_cards = heroes, box.striking_cards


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
    game.changes += 1
    game.powers_at[location] |= bit(power)
    tell(game, events.TOKEN_SHOWN, location, power)
    if game.tokens_left[location] == box.tokens_each:
        _note_who_can_hit(game, box, location)
        reveal(game, box)


@kernel
def reveal(game: Game, box: Tables) -> None:
    game.phase = state.FACING
    fire_at(game, box, state.ON_REVEAL, game.position[game.active])


@kernel
def face_monster(game: Game, box: Tables) -> None:
    location = game.position[game.active]
    game.phase = state.STARTING_TURN
    if rarely(game.tokens_left[location] == 0):
        defeat_monster(game, box, location)
    elif not game.has_died:
        start_fight(game, box)


@kernel
def defeat_monster(game: Game, box: Tables, location: int) -> None:
    game.face_up &= ~bit(location)
    game.monsters_defeated += 1
    game.changes += 1
    tell(game, events.DEFEATED, location, 0)
    end_if_cleared(game)
    fire_at(game, box, state.ON_DEFEAT, location)
    game.kind_at[location] = 0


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
    game.changes += 1
    game.powers_at[location] &= ~((game.tokens[location, power] == 0) << power)


@kernel
def settle_monster(game: Game, box: Tables, location: int) -> None:
    _note_who_can_hit(game, box, location)
    if game.tokens_left[location] == 0:
        defeat_monster(game, box, location)


@kernel
def power_on(throw: int, die: int) -> int:
    return throw >> die * state.THROW_BITS & bit(state.THROW_BITS) - 1


@kernel
def throw_dice(game: Game, box: Tables, throw: int) -> None:
    location = game.position[game.active]
    is_again = game.depth > 0
    tell(game, events.RETHREW if is_again else events.THREW, location, throw)
    game.throws_at[location] += 1
    game.rethrows += is_again
    game.quiet_spell = max(game.quiet_spell, game.turns - game.last_fight - 1)
    game.last_fight = game.turns
    game.phase = state.FIRING if is_again else state.OFFERING_HELP
    shown = 0
    for die in range(box.dice[game.active]):
        shown |= bit(power_on(throw, die))
    if shown & game.powers_at[location] == 0:
        if rarely(not box.rescue_self):
            _bar(game, box, bit(game.active))
        if not is_again and game.tokens_removed == 0:
            fire_at(game, box, state.ON_MISS, location)
        return
    most = box.tokens_each if box.die_clears_all else 1
    for die in range(box.dice[game.active]):
        remove_tokens(game, location, power_on(throw, die), most)
    settle_monster(game, box, location)


@kernel
def finish_fight(game: Game, box: Tables) -> None:
    game.barred = 0
    game.phase = state.STARTING_TURN
    if game.tokens_removed == 0 and not game.is_shielded:
        lose_life(game, box)
        fire_at(game, box, state.ON_WOUND, game.position[game.active])


@kernel
def offer_help(game: Game, box: Tables) -> None:
    if can_help(game, box):
        game.phase = state.HELP_FIGHT
    else:
        finish_fight(game, box)
