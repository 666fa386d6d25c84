"""The helpers that `nwsim.policy` offers to plug-ins. Each works compiled and in plain Python."""

import numpy as np

from nwsim import jit
from nwsim.ai import prices
from nwsim.ai.hands import weakest_heroes
from nwsim.ai.routes import steps_to_nearest, ways_toward
from nwsim.box.spelling import plain_word
from nwsim.engine import silence, state
from nwsim.engine.actions import LAY, USE, kind_of, step, subject_of, target_of
from nwsim.engine.driver import Memory
from nwsim.engine.legality import answers, list_legal
from nwsim.engine.luck import below, leap
from nwsim.engine.rules import options
from nwsim.engine.rules.cards import card_for, layout_with
from nwsim.engine.state import Game
from nwsim.engine.tables import Tables, name_key
from nwsim.engine.walks import can_end, ends_of, space_of, walk_of, walk_table_at
from nwsim.jit import Ints, count_bits, each, kernel, lowest_bit
from nwsim.jit.kernels import inferred_kernel

SET_BITS = 63
FRACTION_STEPS = 1 << 31


@inferred_kernel
def legal_actions(game: Game, box: Tables, memory: Memory) -> Ints:
    """The legal answers to the current question. There are always at least two."""
    return memory._listed[: list_legal(game, box, memory._listed)].copy()


@kernel
def is_legal(game: Game, box: Tables, action: int) -> bool:
    """Whether an action answers the current question."""
    return answers(game, box, game.phase, action)


@kernel
def has(members: int, member: int) -> bool:
    """Whether a set has a member. Any space can be asked for, location or not."""
    return 0 <= member < SET_BITS and jit.has(members, member)


@kernel
def only(member: int) -> int:
    """The set with this one member. Sets combine with |, & and ~."""
    return jit.bit(member) if 0 <= member < SET_BITS else 0


@kernel
def distance(game: Game, box: Tables, space: int, location: int) -> int:
    """The fewest steps over the roads that are open now, or UNREACHABLE."""
    return int(box.distances[game.layout, space, location])


@kernel
def distance_if(game: Game, box: Tables, laying: int, space: int, location: int) -> int:
    """The distance as it would be after an action, of which only `lay` changes it."""
    if kind_of(laying) != LAY:
        return distance(game, box, space, location)
    layout = layout_with(game, box, subject_of(laying), target_of(laying))
    return int(box.distances[layout, space, location])


@kernel
def nearest(game: Game, box: Tables, space: int, locations: int) -> int:
    """The nearest of a set of locations, or -1 if the set is empty."""
    locations &= jit.bit(box.locations) - 1
    steps = steps_to_nearest(box, game.layout, space, locations)
    for location in each(locations):
        if box.distances[game.layout, space, location] == steps:
            return location
    return -1


@kernel
def step_toward(game: Game, box: Tables, locations: int) -> int:
    """At NEXT_STEP: a legal step that leads closest to any of a set of locations."""
    if game.phase != state.NEXT_STEP:
        raise ValueError("step_toward works only at NEXT_STEP")
    return step(lowest_bit(ways_toward(game, box, locations & jit.bit(box.locations) - 1)))


@inferred_kernel
def walk_ends(game: Game, box: Tables, memory: Memory) -> Ints:
    """At NEXT_STEP: the spaces on which this walk can end, as the tiles now lie."""
    if game.phase != state.NEXT_STEP:
        raise ValueError("walk_ends works only at NEXT_STEP")
    table = walk_table_at(memory._walks)
    first, end = ends_of(game, box, table)
    spaces = [space_of(item) for item in table.items[first:end] if can_end(game, item)]
    return np.unique(np.array(spaces))


@kernel
def walk_to(game: Game, box: Tables, memory: Memory, space: int) -> int:
    """At NEXT_STEP: the whole walk to one of `walk_ends`, as one action."""
    if game.phase != state.NEXT_STEP:
        raise ValueError("walk_to works only at NEXT_STEP")
    table = walk_table_at(memory._walks)
    first, end = ends_of(game, box, table)
    for item in range(first, end):
        if space_of(table.items[item]) == space and can_end(game, table.items[item]):
            return walk_of(table.items[item])
    raise ValueError("walk_to: the walk cannot end on that space")


@kernel
def silent_until(memory: Memory, pile: int, lives: int, turn: int) -> None:
    """Promises to pass or roll at this question, until the pile is down to `pile` cards, the hero
    in turn has no more than `lives`, or the turn `turn` begins. A -1 is never."""
    memory._silence = silence.until(pile, lives, turn, -1)


@kernel
def silent_until_change(game: Game, memory: Memory) -> None:
    """The same, until a card, a token or a life changes."""
    memory._silence = silence.until(-1, -1, -1, game.changes)


@kernel
def leads_to(game: Game, box: Tables, action: int) -> int:
    """The space that a step leads to."""
    return box.neighbours[game.position[game.active], subject_of(action)]


@kernel
def hit_chance(game: Game, box: Tables, hero: int, location: int) -> float:
    """The chance that a hero's throw removes a token there. It is 0 if no monster shows."""
    return box.hit_chances[hero, game.powers_at[location]] if has(game.face_up, location) else 0.0


@kernel
def cards_against(game: Game, location: int) -> int:
    """The set of cards that the team holds, and may play, against the monster there."""
    return options.cards_against(game, location) if has(game.face_up, location) else 0


@kernel
def draw_chance(game: Game, card: int) -> float:
    """The chance that the next card from the pile is of this kind."""
    return game.pile[card] / max(game.pile_size, 1)


@kernel
def weakest_hero(game: Game) -> int:
    """The first of the heroes with the fewest lives."""
    return lowest_bit(weakest_heroes(game, jit.bit(game.heroes) - 1))


@kernel
def card_due(game: Game) -> int:
    """At WHO_PAYS: the card that is asked for. Otherwise -1."""
    return card_for(game.unpaid) if game.phase == state.WHO_PAYS else -1


def named(name: str) -> int:
    """The name of a card or a kind of monster, for `card_number` or `kind_number`."""
    return name_key(plain_word(name))


@kernel
def card_number(box: Tables, name: int) -> int:
    """Of the card that is `named` so, or -1 if the box has none."""
    for card in range(box.card_kinds):
        if box._name_keys[card] == name:
            return card
    return -1


@kernel
def kind_number(box: Tables, name: int) -> int:
    """Of the kind of monster that is `named` so, from 1 on, or -1 if the box has none."""
    for kind in range(box.monster_kinds):
        if box._name_keys[box.card_kinds + kind] == name:
            return kind + 1
    return -1


@kernel
def monster_kind(game: Game, location: int) -> int:
    """The number of the kind that shows there. It is 0 for a plain monster, and for none."""
    return int(game.kind_at[location]) if has(game.face_up, location) else 0


@kernel
def usable_cards(game: Game, box: Tables) -> int:
    """The set of the box's own cards that `use` can play at the current question."""
    return options.subjects_of_play(game, box, USE)


@kernel
def card_effect(game: Game, box: Tables, card: int, effect: int) -> int:
    """The size of an effect, such as LIVES, that a card would have."""
    return _size_in(game, box, box.of_card[card] if 0 <= card < box.card_kinds else 0, effect)


@kernel
def monster_effect(game: Game, box: Tables, location: int, when: int, effect: int) -> int:
    """Likewise at a moment, such as ON_WOUND, if the hero in turn fights there. Abilities of that
    hero and of the game count too."""
    due = prices.due_for(game, box, when, game.active, monster_kind(game, location))
    return _size_in(game, box, due, effect)


@kernel
def _size_in(game: Game, box: Tables, abilities: int, effect: int) -> int:
    size = 0
    for ability in each(abilities & ~game.spent):
        size += box.effects[ability, effect]
    return size


# A policy's own random numbers are seeded by the game, and are apart from its dice and cards.


@kernel
def random_below(memory: Memory, count: int) -> int:
    """A whole number from 0 to `count` - 1."""
    memory._stream = leap(memory._stream, 1)
    return below(memory._stream, count)


@kernel
def random_fraction(memory: Memory) -> float:
    """A number from 0 up to 1."""
    return random_below(memory, FRACTION_STEPS) / FRACTION_STEPS


@kernel
def random_member(memory: Memory, members: int) -> int:
    """One member of a set that is not empty."""
    if members & (members - 1):
        for _ in range(random_below(memory, count_bits(members))):
            members &= members - 1
    return lowest_bit(members)


@kernel
def random_choice(memory: Memory, items: Ints) -> int:
    """One item of an array that is not empty."""
    return items[random_below(memory, len(items))]
