"""The `family` team: the judgement of `skilled`, with the lapses of people.

The lapses are a model, and not fitted to people. Given them, it leaves nothing to chance.
`nwsim fit` relies on that to weigh a real move.
"""

from typing import ClassVar

from nwsim.ai.builtin.skilled import crossroads as skilled_crossroads
from nwsim.ai.builtin.skilled import movement as skilled_movement
from nwsim.ai.builtin.skilled import sharing as skilled_sharing
from nwsim.ai.builtin.skilled.judgement import appeal_of
from nwsim.ai.builtin.skilled.weights import Skill
from nwsim.ai.catalogue import builtin, team
from nwsim.ai.hands import is_on_last_life, weakest_heroes
from nwsim.ai.routes import ways_toward
from nwsim.engine import silence, state
from nwsim.engine.actions import JUMP, PASS, ROLL, STOP, discard, heal, kind_of, step, strike
from nwsim.engine.luck import leap, scramble
from nwsim.engine.rules import options
from nwsim.engine.rules.cards import card_for
from nwsim.engine.rules.walking import may_stop
from nwsim.engine.state import NIGHTWATCH, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, count_bits, each, has, kernel, lowest_bit
from nwsim.language import msg

# A set of lapses lasts for one turn. Impatience comes in three parts, which add up.
IMPATIENT, RUSHING, RECKLESS, NOT_COUNTING, FORGETTING_VEGA = range(5)
FORGETTING_TILES = 5
OVERLOOKING_CARDS, HEALING_AT_ONCE, SPENDING_AT_ONCE, DISCARDING_BLINDLY = range(6, 10)
IMPATIENCE = bit(IMPATIENT) | bit(RUSHING) | bit(RECKLESS)
OF_MOVEMENT, OF_CROSSROADS, OF_SHARING = OF_ROLE = 0b11111, 1 << 5, 0b1111 << 6

# The share of turns with each lapse, at no skill at all.
AT_WORST = (0.9, 0.7, 0.5, 0.8, 0.7, 0.8, 0.5, 0.9, 0.6, 0.7)
_DRAWS, _STEP_BITS = 5, 12  # one random word serves all the lapses of a role
_STEPS = 1 << _STEP_BITS


class Family(Skill):
    skill: float = 0.5

    RANGES: ClassVar = {"skill": (0.0, 1.0)}

    _lapses: int
    _lapses_until: int  # the turn in which they are drawn anew

    @classmethod
    def _parameters(cls) -> dict[str, float]:
        return {"skill": cls.DEFAULTS["skill"]}


@kernel
def share_of_worst(skill: float) -> float:
    """The first few lapses cost most, so this curve keeps the win rate's steps about even."""
    lacking = 1 - skill
    return lacking * (0.62 + 0.38 * lacking * lacking)


@kernel
def lapses_now(game: Game, family: Family, possible: int) -> int:
    if game.turns >= family._lapses_until:
        family._lapses, family._lapses_until = 0, game.turns + 1
        # Keyed by the turn, so that a turn in which it is not asked changes no other.
        share, luck = (
            share_of_worst(family.skill) * _STEPS,
            scramble(leap(family._stream, game.turns)),
        )
        for lapse in range(len(AT_WORST)):
            if has(possible, lapse):
                drawn = luck >> lapse % _DRAWS * _STEP_BITS & _STEPS - 1
                family._lapses |= (drawn + 0.5 < share * AT_WORST[lapse]) << lapse
    return family._lapses


team(
    "family",
    "family/family/family",
    msg("A model of people, with a skill from 0 to 1. Try family:skill=0.3."),
    rung=2,
)

GAMES = 20_000
EAGERNESS = 1.2  # what each part of impatience adds to the appeal of any fight
_POWERS = bit(NIGHTWATCH) - 1


def with_skill(skill: float) -> str:
    """The team, as `policy` takes it."""
    return f"family:skill={skill:g}"


@builtin("family", "movement", games=GAMES)
def movement(game: Game, box: Tables, memory: Family) -> int:
    """As skilled, but at times it rushes into a fight, counts no spaces, or forgets Vega."""
    lapsed = lapses_now(game, memory, OF_MOVEMENT)
    memory._eagerness = EAGERNESS * count_bits(lapsed & IMPATIENCE)
    if game.phase == state.NEXT_STEP and has(lapsed, NOT_COUNTING):
        return _head_for_the_goal(game, box, memory)
    action = skilled_movement.movement(game, box, memory)
    if kind_of(action) == JUMP and has(lapsed, FORGETTING_VEGA):
        return ROLL if game.phase == state.BEGIN_TURN else PASS
    return action


@kernel
def _head_for_the_goal(game: Game, box: Tables, family: Family) -> int:
    """Without a look at where the roll will end."""
    goal = skilled_movement.goal_of(game, box, family)
    if may_stop(game) and appeal_of(family, game.active, game.position[game.active]) > 0:
        return STOP
    return step(lowest_bit(ways_toward(game, box, bit(goal))))


@builtin("family", "crossroads", games=GAMES)
def crossroads(game: Game, box: Tables, memory: Family) -> int:
    """As skilled, but at times it does not think of the tiles."""
    action = skilled_crossroads.crossroads(game, box, memory)
    return PASS if action == PASS or lapses_now(game, memory, OF_CROSSROADS) else action


@builtin("family", "sharing", games=GAMES)
def sharing(game: Game, box: Tables, memory: Family) -> int:
    """As skilled, but at times it heals or spends at once, or overlooks a friend's card."""
    lapsed = lapses_now(game, memory, OF_SHARING)
    action = skilled_sharing.sharing(game, box, memory)
    if memory._silence:  # with someone to heal, any turn may bring that lapse
        may_heal = game.hurt != 0 and game.held[state.BANDAGE] > 0
        memory._silence = 0 if may_heal else silence.until(-1, -1, -1, game.changes)
    if lapsed == 0 or game.phase == state.WHO_PAYS or game.phase == state.WHICH_TOKEN:
        return action
    if game.phase == state.OVER_LIMIT:
        return _blind_discard(game, action) if has(lapsed, DISCARDING_BLINDLY) else action
    if action == PASS:
        action = _hasty_card(game, lapsed)
    if action == PASS or game.hands[game.active, card_for(action)] > 0 or is_on_last_life(game):
        return action  # with the game at stake, everyone looks twice
    return PASS if has(lapsed, OVERLOOKING_CARDS) else action


@kernel
def _hasty_card(game: Game, lapsed: int) -> int:
    if game.phase == state.PLAY_CARDS:
        weakest = weakest_heroes(game, options.healable(game))
        is_kind = weakest != 0 and has(lapsed, HEALING_AT_ONCE)
        return heal(lowest_bit(weakest)) if is_kind else PASS
    if not has(lapsed, SPENDING_AT_ONCE) or game.is_shielded:
        return PASS
    location = game.position[game.active]
    cards = options.cards_against(game, location)
    if game.tokens_removed > 0:
        cards &= _POWERS  # even a child keeps the nightwatch card for a miss
    return strike(lowest_bit(cards), location) if cards else PASS


@kernel
def _blind_discard(game: Game, otherwise: int) -> int:
    """A power that no monster shows yet looks useless."""
    powers = options.cards_in_hand(game, game.active) & _POWERS
    for location in each(game.face_up):
        powers &= ~game.powers_at[location]
    return discard(lowest_bit(powers)) if powers else otherwise
