"""Actions. Each is one integer, which packs a kind and up to two numbers."""

from nwsim.box.components import CARD_TABLE
from nwsim.jit import kernel

_WIDTH = 12
_FIELD = (1 << _WIDTH) - 1

_PLAYS = {play.action: play for card in CARD_TABLE for play in card.plays}
# No kind is 0, so a stray 0, False or None is never mistaken for an action. These numbers are
# public, so the plays of a new card come after them.
_FIXED_KINDS = (
    "", "pass", "roll", "fight", "wait", "stop",
    "step", "jump", "lay", "heal", "send", "strike", "pay", "discard", "defer",
)  # fmt: skip
KINDS = (*_FIXED_KINDS, *(name for name in _PLAYS if name not in _FIXED_KINDS))
KIND_STRIDE = 1 << 2 * _WIDTH


def kind_named(name: str) -> int:
    return KINDS.index(name) * KIND_STRIDE


PASS, ROLL, FIGHT, WAIT, STOP = map(kind_named, ("pass", "roll", "fight", "wait", "stop"))
STEP, PAY, DISCARD = map(kind_named, ("step", "pay", "discard"))
JUMP, LAY, HEAL, SEND, STRIKE = map(kind_named, ("jump", "lay", "heal", "send", "strike"))
DEFER = kind_named("defer")  # no action: it leaves the question to the base team
PLAYS = {kind_named(name): play for name, play in _PLAYS.items()}  # the kinds that cost a card
LAST_KIND = max(DISCARD, *PLAYS)


@kernel
def pack(kind: int, subject: int, target: int) -> int:
    return kind | subject << _WIDTH | target


@kernel
def kind_of(action: int) -> int:
    """PASS, ROLL, FIGHT, WAIT, STOP, STEP, JUMP, LAY, HEAL, SEND, STRIKE and so on."""
    return action & -KIND_STRIDE


@kernel
def subject_of(action: int) -> int:
    """The way, crossroad, hero or card that an action names."""
    return action >> _WIDTH & _FIELD


@kernel
def target_of(action: int) -> int:
    """The location that an action names, or the turn in which it lays a tile."""
    return action & _FIELD


@kernel
def step(way: int) -> int:
    """Walk one space along a way."""
    return STEP | way << _WIDTH


@kernel
def jump(location: int) -> int:
    """Jump with Vega in the hero's own turn."""
    return JUMP | location


@kernel
def lay(crossroad: int, turn: int) -> int:
    """Lay a tile in one of its turns. Turn 0 is as the box lists it."""
    return LAY | crossroad << _WIDTH | turn


@kernel
def heal(hero: int) -> int:
    """Play a bandage on a hero."""
    return HEAL | hero << _WIDTH


@kernel
def send(hero: int, location: int) -> int:
    """Make a hero jump with Vega out of turn."""
    return SEND | hero << _WIDTH | location


@kernel
def strike(card: int, location: int) -> int:
    """Play a power card or the nightwatch card on a monster."""
    return STRIKE | card << _WIDTH | location


@kernel
def pay(hero: int) -> int:
    """Take the card that is due from this hero's hand."""
    return PAY | hero << _WIDTH


@kernel
def discard(card: int) -> int:
    """Throw away a card of the hero in turn."""
    return DISCARD | card << _WIDTH


def describe(action: int) -> str:
    """An action as a policy would write it."""
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    if action in (PASS, ROLL, FIGHT, WAIT, STOP):
        return KINDS[kind // KIND_STRIDE].upper()
    if kind not in (STEP, PAY, DISCARD, *PLAYS):
        return str(action)
    names_two = kind in PLAYS and PLAYS[kind].subject and PLAYS[kind].target
    numbers = (subject, target) if names_two else (subject or target,)
    return f"{KINDS[kind // KIND_STRIDE]}({', '.join(map(str, numbers))})"
