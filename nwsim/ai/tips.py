"""Tips: simple habits that a built-in team can take up, as in `casual+wait_for_a_card`.

A tip is followed every time, and does just what its words in `views/tips.py` say. All else is left
to the team.
"""

import re
from collections.abc import Sequence

from nwsim.ai.hands import fullest_payer, weakest_heroes
from nwsim.ai.policy import Policy, Team
from nwsim.ai.routes import steps_to_nearest
from nwsim.box.components import MAX_LOCATIONS
from nwsim.engine import state, walks
from nwsim.engine.actions import (
    DEFER,
    FIGHT,
    JUMP,
    PASS,
    ROLL,
    discard,
    heal,
    jump,
    kind_of,
    strike,
    target_of,
)
from nwsim.engine.driver import Memory
from nwsim.engine.rules import options
from nwsim.engine.state import CROSSROAD, NIGHTWATCH, VEGA, Game
from nwsim.engine.tables import Tables
from nwsim.errors import InputError, Option, quote, unknown
from nwsim.jit import bit, each, has, kernel, lowest_bit
from nwsim.language import msg, tr

NAME, GAMES = "tips", 20_000
LATE = 5  # cards in the pile
_POWERS = bit(NIGHTWATCH) - 1


class Tips(Memory):
    wait_for_a_card: bool = False
    mind_the_last_life: bool = False
    hurry_at_the_end: bool = False
    jump_at_the_end: bool = False
    help_after_a_miss: bool = False
    keep_cards_after_a_hit: bool = False
    heal_in_time: bool = False
    discard_tiles_first: bool = False

    @classmethod
    def _parameters(cls) -> dict[str, float]:
        return {}  # so that nobody tunes or sweeps them


TIPS = tuple(name for name in Tips.DEFAULTS if not name.startswith("_"))
WAITING_TIPS, MOVEMENT_TIPS = TIPS[:2], TIPS[:4]


@kernel
def _matched(game: Game) -> int:
    """The set of monsters for which someone holds a power card."""
    monsters = 0
    for location in each(game.face_up):
        monsters |= (game.powers_at[location] & game.held_kinds != 0) << location
    return monsters


@kernel
def _waits(game: Game, tips: Tips) -> bool:
    is_frail = tips.mind_the_last_life != 0 and game.lives[game.active] == 1
    return (tips.wait_for_a_card != 0 or is_frail) and game.pile_size > LATE


@kernel
def _walk_toward(game: Game, box: Tables, tips: Tips, goals: int) -> int:
    """As near to one of them as can be, and onto another monster only if there is no other end."""
    table = walks.walk_table_at(tips._walks)
    first, end = walks.ends_of(game, box, table)
    least = 1 << 62
    for item in range(first, end):
        if walks.can_end(game, table.items[item]):
            space = walks.space_of(table.items[item])
            is_shunned = has(game.face_up & ~goals, min(space, MAX_LOCATIONS))
            rank = is_shunned << walks.ITEM_BITS | steps_to_nearest(box, game.layout, space, goals)
            least = min(least, rank << walks.ITEM_BITS | item)
    best = table.items[least & walks.ITEMS - 1]
    tips._walk_end = walks.space_of(best) if game.steps_left <= walks.PATH_STEPS else -1
    return walks.walk_of(best)


def movement(game: Game, box: Tables, tips: Tips) -> int:
    matched, is_late = _matched(game), game.pile_size <= LATE
    jumps = tips.jump_at_the_end != 0 and is_late and matched != 0 and game.phase != state.NEXT_STEP
    if jumps and options.can_jump(game, box) and not options.stands_on(game, game.face_up):
        return jump(lowest_bit(matched))
    hurries = tips.hurry_at_the_end != 0 and is_late
    if not (hurries or _waits(game, tips)):
        return DEFER
    goals = game.face_down | matched | game.can_hit[game.active] * hurries
    if game.phase == state.NEXT_STEP:
        return _walk_toward(game, box, tips, goals)
    if game.phase == state.BEGIN_TURN and options.can_fight(game):
        return FIGHT if options.stands_on(game, goals) else ROLL
    return DEFER


def sharing(game: Game, box: Tables, tips: Tips) -> int:
    if game.phase == state.WHO_PAYS and kind_of(game.unpaid) == JUMP:
        return _answer_to_a_jump(game, tips)
    if game.phase == state.OVER_LIMIT and tips.discard_tiles_first:
        for card in (CROSSROAD, VEGA):
            if game.hands[game.active, card]:
                return discard(card)
    may_play = game.phase == state.HELP_FIGHT or game.phase == state.PLAY_CARDS
    if may_play and options.is_fighting(game) and game.tokens_removed > 0:
        return PASS if tips.keep_cards_after_a_hit else DEFER
    if game.phase == state.HELP_FIGHT and tips.help_after_a_miss:
        here = game.position[game.active]
        for card in each(options.cards_against(game, here) & _POWERS):
            return strike(card, here)
    if game.phase == state.PLAY_CARDS and game.moment == state.TURN_START and tips.heal_in_time:
        for hero in each(weakest_heroes(game, options.healable(game))):
            if game.lives[hero] <= 1:
                return heal(hero)
    return DEFER


@kernel
def _answer_to_a_jump(game: Game, tips: Tips) -> int:
    """Whoever pays can refuse, which is the one way to stop a jump that the team has chosen."""
    if tips.jump_at_the_end:
        return fullest_payer(game) if game.pile_size <= LATE else PASS
    is_shunned = has(game.face_up & ~_matched(game), target_of(game.unpaid))
    return PASS if is_shunned and _waits(game, tips) else DEFER


def split_tips(text: str) -> tuple[str, list[str]]:
    """A team as it is typed, and the names after it."""
    found = re.search(r"(\s*\+\s*[A-Za-z_]+)+$", text)
    return (text[: found.start()], re.findall(r"\w+", found[0].lower())) if found else (text, [])


def tips_of(team: Team) -> list[str]:
    overlays = (policy for policy in team.policies if policy.function is sharing)
    return [name for policy in overlays for name, _ in policy.parameters]


def with_tips(team: Team, tips: Sequence[str]) -> Team:
    """For a team without seats."""
    for name in tips:
        if name not in TIPS:
            raise InputError(unknown(msg("tip"), name, TIPS), Option("policy"))
    if not (new := [name for name in dict.fromkeys(tips) if name not in tips_of(team)]):
        return team
    if any(policy.is_plugin for policy in team.policies):
        reason = tr("tips are for built-in teams, and {team} is a plug-in.", team=quote(team.name))
        raise InputError(reason, Option("policy"))
    taken = tuple((name, 1) for name in TIPS if name in (*tips_of(team), *new))
    walks_otherwise = any(name in MOVEMENT_TIPS for name, _ in taken)
    policies, base = list(team.policies), list(team.base)
    for role, function in ((state.MOVEMENT, movement), (state.SHARING, sharing)):
        if role == state.SHARING or walks_otherwise:
            base[role] = base[role] or policies[role]
            policies[role] = Policy(NAME, function, GAMES, taken)
    suffix = "".join(f"+{name}" for name in new)
    argument = team.argument and team.argument + suffix
    return Team(team.name + suffix, tuple(policies), tuple(base), argument)
