"""Actions. Each is one integer, which packs a kind and up to two numbers."""

from typing import Literal, NamedTuple

from nwsim.jit import kernel

_WIDTH = 12
_FIELD = (1 << _WIDTH) - 1

# No kind is 0, so a stray 0, False or None is never mistaken for an action. The numbers are public.
KINDS = (
    "", "pass", "roll", "fight", "wait", "stop",
    "step", "jump", "lay", "heal", "send", "strike", "pay", "discard", "defer", "use", "take",
)  # fmt: skip
KIND_STRIDE = 1 << 2 * _WIDTH
_NUMBERS = [number * KIND_STRIDE for number in range(len(KINDS))]
PASS, ROLL, FIGHT, WAIT, STOP = _NUMBERS[1:6]
STEP, JUMP, LAY, HEAL, SEND, STRIKE, PAY, DISCARD = _NUMBERS[6:14]
DEFER, USE, TAKE = _NUMBERS[14:]  # DEFER is no action: it leaves the question to the base team

# A step may bring the steps after it along, as a route in its highest bits. Each has four: its way
# plus 1, or ROUTE_STOP. After the last, the policy is asked again if there is more to choose.
ROUTE_SHIFT, ROUTE_BITS, ROUTE_STEPS = 32, 4, 7
ROUTE_STOP = (1 << ROUTE_BITS) - 1
ROUTE_WAYS = ROUTE_STOP - 1


class Play(NamedTuple):
    """What an action that costs a card names."""

    subject: Literal["hero", "card", "crossroad"] | None
    target: Literal["location", "turn", "hero"] | None


PLAYS = {
    JUMP: Play(None, "location"),
    LAY: Play("crossroad", "turn"),
    HEAL: Play("hero", None),
    SEND: Play("hero", "location"),
    STRIKE: Play("card", "location"),
    USE: Play("card", "hero"),
}


@kernel
def pack(kind: int, subject: int, target: int) -> int:
    return kind | subject << _WIDTH | target


@kernel
def kind_of(action: int) -> int:
    """PASS, ROLL, FIGHT, WAIT, STOP, STEP, JUMP, LAY, HEAL, SEND, STRIKE and so on."""
    return action & -KIND_STRIDE


@kernel
def subject_of(action: int) -> int:
    """The way, crossroad, hero, card or power that an action names."""
    return action >> _WIDTH & _FIELD


@kernel
def target_of(action: int) -> int:
    """The location that an action names, the turn of a tile, or the hero that a card is for."""
    return action & _FIELD


@kernel
def step(way: int) -> int:
    """Walk one space along a way."""
    return STEP | way << _WIDTH


@kernel
def routed(action: int, number: int, way: int) -> int:
    """With the step of this number, from 1, added to its route. A way of -1 is to stop."""
    code = ROUTE_STOP if way < 0 else way + 1 if way < ROUTE_WAYS else 0
    return action | code << ROUTE_SHIFT + (number - 1) * ROUTE_BITS


@kernel
def without_route(action: int) -> int:
    first = action & (1 << ROUTE_SHIFT) - 1
    return first if kind_of(first) == STEP and action > 0 else action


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


@kernel
def use(card: int, hero: int) -> int:
    """Play one of the box's own cards. The hero is 0, unless it changes one hero's lives."""
    return USE | card << _WIDTH | hero


@kernel
def take(power: int, location: int) -> int:
    """Choose a token for a card that strikes."""
    return TAKE | power << _WIDTH | location


def describe(action: int) -> str:
    """An action as a policy would write it."""
    action = without_route(action)
    kind, subject, target = kind_of(action), subject_of(action), target_of(action)
    if action in (PASS, ROLL, FIGHT, WAIT, STOP):
        return KINDS[kind // KIND_STRIDE].upper()
    if kind not in (STEP, PAY, DISCARD, TAKE, *PLAYS):
        return str(action)
    names_two = kind == TAKE or (kind in PLAYS and all(PLAYS[kind]))
    numbers = (subject, target) if names_two else (subject or target,)
    return f"{KINDS[kind // KIND_STRIDE]}({', '.join(map(str, numbers))})"
