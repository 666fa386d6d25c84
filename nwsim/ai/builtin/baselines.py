"""The baseline policies. They are fixed, so that any implementation can be checked against them."""

from nwsim.ai.catalogue import builtin, team
from nwsim.ai.hands import fullest_payer, weakest_heroes
from nwsim.ai.helpers import random_below, random_member
from nwsim.ai.policy import forgoes
from nwsim.ai.routes import ways_toward
from nwsim.engine import state
from nwsim.engine.actions import (
    FIGHT,
    JUMP,
    LAY,
    PASS,
    ROLL,
    SEND,
    STOP,
    WAIT,
    discard,
    heal,
    pay,
    step,
    strike,
)
from nwsim.engine.driver import Memory
from nwsim.engine.legality import list_legal
from nwsim.engine.luck import kind_at
from nwsim.engine.rules import options
from nwsim.engine.rules.cards import card_for, may_refuse
from nwsim.engine.rules.walking import may_stop
from nwsim.engine.state import BANDAGE, NIGHTWATCH, ROLES, Game
from nwsim.engine.tables import Tables
from nwsim.jit import bit, each, has, kernel
from nwsim.language import msg

team("random", "random/random/random", msg("Every legal action is equally likely."), rung=0)
team(
    "novice",
    "nearest/never/generous",
    msg("Rushes at the nearest monster and heals at once."),
    rung=1,
)


@builtin("random", *ROLES, games=200_000)
@kernel
def uniform(game: Game, box: Tables, memory: Memory) -> int:
    """Every legal action is equally likely."""
    return memory._listed[random_below(memory, list_legal(game, box, memory._listed))]


@builtin("nearest", "movement")
@forgoes(JUMP, WAIT)
def nearest(game: Game, box: Tables, memory: Memory) -> int:
    """Walks to the nearest card or monster that its dice can hit, and fights it to the end."""
    hero = game.active
    targets = game.face_down | game.can_hit[hero]
    if game.phase == state.BEGIN_TURN:
        return FIGHT if (game.lives[hero] > 0) & options.stands_on(game, targets) else ROLL
    if game.phase == state.WALK_OR_JUMP:
        return PASS
    if may_stop(game) & options.stands_on(game, targets):
        return STOP
    return step(random_member(memory, ways_toward(game, box, targets)))


@builtin("never", "crossroads")
@forgoes(LAY)
def never(game: Game, box: Tables, memory: Memory) -> int:
    """Leaves the tiles as the box lists them."""
    return PASS


@builtin("none", "sharing")
@forgoes(SEND)
def none(game: Game, box: Tables, memory: Memory) -> int:
    """Plays no card, and discards at random."""
    if game.phase == state.WHO_PAYS:
        return _refuse(game)
    if game.phase == state.WHICH_TOKEN:
        return uniform(game, box, memory)
    return random_discard(game, memory) if game.phase == state.OVER_LIMIT else PASS


@builtin("selfish", "sharing")
@forgoes(SEND)
def selfish(game: Game, box: Tables, memory: Memory) -> int:
    """As generous, but a hero plays only its own cards, for itself, in its own turn."""
    hero = game.active
    if game.phase == state.PLAY_CARDS:
        hurt = has(game.hurt, hero) and game.hands[hero, BANDAGE] > 0
        return heal(hero) if hurt and game.moment == state.TURN_START else PASS
    if game.phase == state.HELP_FIGHT:
        return _rescue(game, memory, bit(hero))
    if game.phase == state.WHO_PAYS:
        return pay(hero) if game.hands[hero, card_for(game.unpaid)] > 0 else _refuse(game)
    return (
        random_discard(game, memory)
        if game.phase == state.OVER_LIMIT
        else uniform(game, box, memory)
    )


@builtin("generous", "sharing")
@forgoes(SEND)
def generous(game: Game, box: Tables, memory: Memory) -> int:
    """Heals at the first chance, answers a miss with anyone's card, and discards at random."""
    everyone = bit(game.heroes) - 1
    if game.phase == state.PLAY_CARDS:
        if game.moment == state.TURN_START and options.healable(game):
            return heal(random_member(memory, weakest_heroes(game, game.hurt)))
        return PASS
    if game.phase == state.HELP_FIGHT:
        return _rescue(game, memory, everyone)
    if game.phase == state.WHO_PAYS:
        return pay(_random_copy(game, memory, everyone, bit(card_for(game.unpaid)))[0])
    return (
        random_discard(game, memory)
        if game.phase == state.OVER_LIMIT
        else uniform(game, box, memory)
    )


@kernel
def _refuse(game: Game) -> int:
    """A plug-in that defers may have played a card, and that must be paid."""
    return PASS if may_refuse(game.unpaid) else fullest_payer(game)


@kernel
def random_discard(game: Game, memory: Memory) -> int:
    place = random_below(memory, game.hand_size[game.active])
    return discard(kind_at(game.hands[game.active], place))


@kernel
def _rescue(game: Game, memory: Memory, helpers: int) -> int:
    if game.tokens_removed > 0:
        return PASS
    location = game.position[game.active]
    cards = options.cards_against(game, location)
    card = _random_copy(game, memory, helpers, cards & ~bit(NIGHTWATCH))[1]
    if card < 0 and has(cards, NIGHTWATCH) and options.payers(game, NIGHTWATCH) & helpers:
        card = NIGHTWATCH
    return PASS if card < 0 else strike(card, location)


@kernel
def _random_copy(game: Game, memory: Memory, heroes: int, cards: int) -> tuple[int, int]:
    """The holder and the kind of one playable card, each copy equally likely; or (-1, -1)."""
    copies = 0
    for card in each(cards):
        for hero in each(heroes):
            copies += options.playable_copies(game, hero, card)
    place = random_below(memory, copies)
    for card in each(cards):
        for hero in each(heroes):
            place -= options.playable_copies(game, hero, card)
            if place < 0:
                return hero, card
    return -1, -1
