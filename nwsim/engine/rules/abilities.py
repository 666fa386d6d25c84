"""What abilities do. An effect may wait for luck or a choice, so `Game.firings` holds its place.

Nothing here can go round for ever: only a card that leaves the pile, a token that leaves a monster
or a rethrow leads to further abilities, and a rethrow fires none for a miss.
"""

from nwsim.box.components import MAX_WALK
from nwsim.engine import events, state
from nwsim.engine.actions import subject_of, target_of
from nwsim.engine.events import tell
from nwsim.engine.rules.fights import remove_tokens, settle_monster
from nwsim.engine.rules.lives import change_lives, end_game
from nwsim.engine.rules.options import monsters_in_reach
from nwsim.engine.state import DONE, DUE, EFFECT, STRUCK, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, has, kernel, lowest_bit, rare_kernel


@rare_kernel
def carry_out(game: Game, box: Tables) -> None:
    """Goes on with the abilities at hand, until they are done or have to wait."""
    while game.phase == state.FIRING:
        firing = game.firings[game.depth - 1]
        game.moment = firing[state.NEXT_MOMENT]
        if firing[DUE] == 0:
            _finish(game)
            continue
        ability, effect = lowest_bit(firing[DUE]), firing[EFFECT]
        if effect < 0:
            _begin(game, box, ability)
        elif effect > state.BURNS:
            firing[DUE], firing[EFFECT] = firing[DUE] & ~bit(ability), -1
        elif firing[DONE] < _times(effect, box.effects[ability, effect]):
            firing[DONE] += 1
            _take_effect(game, box, ability, effect)
        else:
            firing[EFFECT], firing[DONE] = _next_effect(box, ability, effect + 1), 0


@kernel
def _next_effect(box: Tables, ability: int, first: int) -> int:
    """The first from this one on that it has, or else the number after the last."""
    return lowest_bit((box.effect_sets[ability] | bit(state.BURNS + 1)) & -bit(first))


@kernel
def _times(effect: int, size: int) -> int:
    """Tokens and cards go one by one."""
    return size if effect >= state.STRIKES else size != 0


@kernel
def _begin(game: Game, box: Tables, ability: int) -> None:
    firing = game.firings[game.depth - 1]
    is_hit = has(box.firing[state.ON_MISS], ability) and game.tokens_removed > 0  # by a rethrow
    if is_hit or has(game.spent, ability):
        firing[DUE] &= ~bit(ability)
        return
    firing[EFFECT] = _next_effect(box, ability, 0)
    if ability != state.SKULL_ABILITY:
        tell(game, events.FIRED, ability, 0)
    if has(box.limited, ability):
        game.used[ability] += 1
        game.spent |= (game.used[ability] == box.uses[ability]) << ability
        game.changes += 1


@kernel
def _finish(game: Game) -> None:
    game.depth -= 1
    firing = game.firings[game.depth]
    game.phase = firing[state.NEXT_PHASE]
    for column in range(len(firing)):
        firing[column] = 0
    # A hero who has died does nothing more, but abilities under way go on, a turn begun dead is
    # still counted, and a monster with no tokens still falls.
    is_its_own = game.phase not in (state.FIRING, state.REVIVING, state.FACING)
    if game.has_died and game.moment != state.SET_UP and is_its_own:
        game.phase = state.CHECKING_HAND


@kernel
def _take_effect(game: Game, box: Tables, ability: int, effect: int) -> None:
    size = box.effects[ability, effect]
    if effect == state.LIVES:
        patient = bit(game.firings[game.depth - 1, state.PATIENT])
        heroes = bit(game.heroes) - 1 if has(box.on_all, ability) else patient
        change_lives(game, box, heroes, size, ability == state.SKULL_ABILITY)
    elif effect == state.STEPS:
        game.steps_left = min(max(game.steps_left + size, 0), MAX_WALK)
    elif effect == state.RETHROW:
        if game.tokens_removed == 0 and not game.has_died:
            game.phase = state.THROWING
    elif effect == state.SHIELD:
        game.is_shielded = True
    elif effect == state.STRIKES:
        _strike(game, box, size)
    elif effect == state.DRAWS:
        if game.pile_size > 0 and not game.has_died:
            game.moment, game.phase = state.AFTER_DRAW, state.DRAWING
    elif effect == state.BURNS:
        if game.pile_size > 0:
            game.phase = state.BURNING
        else:
            end_game(game, state.OUT_OF_CARDS)
    else:
        raise NotImplementedError("this effect has no rule")


@kernel
def _strike(game: Game, box: Tables, size: int) -> None:
    """The team is asked only if it matters which token goes."""
    firing = game.firings[game.depth - 1]
    if firing[DONE] == 1:
        firing[STRUCK] = monsters_in_reach(game, box)
    firing[STRUCK] &= game.face_up
    if firing[STRUCK] == 0:
        return
    location = lowest_bit(firing[STRUCK])
    powers, takes_all = (
        game.powers_at[location],
        game.tokens_left[location] <= size - firing[DONE] + 1,
    )
    if count_bits(firing[STRUCK]) == 1 and (takes_all or count_bits(powers) == 1):
        _take_token(game, box, location, lowest_bit(powers))
    else:
        game.phase = state.WHICH_TOKEN


@kernel
def answer_token(game: Game, box: Tables, action: int) -> None:
    game.phase = state.FIRING
    _take_token(game, box, target_of(action), subject_of(action))


@rare_kernel
def _take_token(game: Game, box: Tables, location: int, power: int) -> None:
    game.firings[game.depth - 1, STRUCK] = bit(location)
    remove_tokens(game, location, power, 1)
    settle_monster(game, box, location)
