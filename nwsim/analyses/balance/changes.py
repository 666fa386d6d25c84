"""What a family can change without new pieces, and how much each change is to remember."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from nwsim.analyses.axes import Axis
from nwsim.box.components import HEROES
from nwsim.box.contents import Box
from nwsim.box.schema import PARTIES, split_party
from nwsim.box.starts import SET_UP
from nwsim.errors import InputError
from nwsim.play.setups import Setup

# A change to the set-up is made once. A rule of play must be kept in mind all game.
AT_SET_UP, IN_PLAY, PER_STEP = 1.0, 1.6, 0.04
MOST_VALUES = 8  # of one count
REVIVE_AFTER = (1, 2, 3, 5)
_ABSENT = "monsters.blanks_per_absent_hero"


class Change(NamedTuple):
    """One change, to one key or to a few that belong together."""

    settings: Mapping[str, Any]
    steps: int  # its size, with a sign
    burden: float


class Group(NamedTuple):
    """Changes that exclude each other, such as the values of one key."""

    changes: Sequence[Change]
    is_count: bool = False  # so it may differ by level and by player count


def along(axis: Axis, box: Box) -> Group:
    now = box.values.get(axis.key)
    steps = [(value, value - now if isinstance(now, int) else 1) for value in axis.values]
    return Group([Change({axis.key: v}, n, abs(n)) for v, n in steps if v != now])


def family_groups(bases: Sequence[Setup]) -> list[Group]:
    box, start = bases[0].box, bases[0].start
    lives, most = box["rules.lives"], box["rules.max_lives"]
    hand = box["rules.hand_limit"]
    rolls = sorted(set(box["rules.step_die"]))
    draws = [tuple(rolls[:count]) for count in (1, 2, 3) if count < len(rolls)]
    in_play = [
        _rules("rules.draw_on", draws, box, lambda value: len(value) - len(box["rules.draw_on"])),
        _rules("rules.revive_after", REVIVE_AFTER, box),
        _rules("rules.duds", [(card,) for card in ("skull", "bandage", "vega")], box),
        _rules("rules.hand_limit", (hand - 1, hand + 1, hand + 2), box, lambda value: value - hand),
    ]
    everywhere = [hero for hero in HEROES if all(hero in base.heroes for base in bases)]
    at_set_up = [
        _counts(["cards.skull"], range(-box["cards.skull"], 0)),
        _counts(["cards.bandage"], range(-box["cards.bandage"], 0)),
        _counts(["monsters.tokens_each"], range(1 - box["monsters.tokens_each"], 0)),
        _counts(["rules.lives", "rules.max_lives"], [*range(1 - lives, 0), 1, 2]),
        _monsters(bases),
        _counts(["rules.opening_cards"], (-2, -1, 1))._replace(is_count=False),
        *(
            _counts([f"heroes.{hero}.extra_lives"], (1, 2))._replace(is_count=False)
            for hero in everywhere[-1:]
        ),
    ]
    if lives < most:
        at_set_up.append(_counts(["rules.lives"], range(1, most - lives + 1)))
    is_set_up = start is not None and start.turn != SET_UP
    return _playable(in_play if is_set_up else [*at_set_up, *in_play], bases)


def one_party_groups(bases: Sequence[Setup]) -> list[Group]:
    """Changes for two players alone or for three alone. Blanks are the rulebook's own means."""
    groups = [_counts([_ABSENT], range(-bases[0].box[_ABSENT], 7), AT_SET_UP / 2)]
    for count, party in PARTIES.items():
        own = [base for base in bases if len(base.heroes) == count]
        for group in family_groups(own):
            changes = [
                each._replace(
                    settings={party + split_party(k)[1]: v for k, v in each.settings.items()}
                )
                for each in group.changes
                if not any(key.endswith(_ABSENT) for key in each.settings)
            ]
            groups += [Group(changes)] if group.is_count else []
    return _playable(groups, bases)


def _counts(keys: Sequence[str], steps: Iterable[int], burden: float = AT_SET_UP) -> Group:
    changes = [
        Change(dict.fromkeys(keys, _shift(by)), by, burden + PER_STEP * abs(by))
        for by in _thinned([by for by in steps if by])
    ]
    return Group(changes, is_count=True)


def _shift(by: int) -> str:
    return f"{'-' if by < 0 else '+'}={abs(by)}"


def _thinned(steps: list[int]) -> list[int]:
    places = np.linspace(0, len(steps) - 1, min(len(steps), MOST_VALUES + 1))
    return [steps[round(place)] for place in places]


def _rules(
    key: str, values: Iterable[Any], box: Box, steps: Callable[[Any], int] = lambda _: 1
) -> Group:
    others = (value for value in values if value != box[key])
    return Group([Change({key: v}, steps(v), IN_PLAY + PER_STEP * abs(steps(v))) for v in others])


def _monsters(bases: Sequence[Setup]) -> Group:
    """Three players have the blanks to spare that two players shuffle in."""
    box = bases[0].box
    spare, counts = box[_ABSENT], {len(base.heroes) for base in bases}
    changes = []
    for by in _thinned(list(range(1, spare + 1))):
        for count, key, steps in ((2, _ABSENT, -by), (3, "monsters.blanks", by)):
            if count in counts:
                settings = {PARTIES[count] + key: _shift(steps)}
                changes.append(Change(settings, steps, AT_SET_UP + PER_STEP * by))
    for by in _thinned(list(range(1, box["monsters.cards"] * 2 // 3 + 1))):
        settings = {"monsters.cards": _shift(-by), "monsters.blanks": _shift(by)}
        changes.append(Change(settings, by, (AT_SET_UP + IN_PLAY) / 2 + PER_STEP * by))
    return Group(changes, is_count=True)


def _playable(groups: Iterable[Group], bases: Sequence[Setup]) -> list[Group]:
    def can_play(change: Change) -> bool:
        with suppress(InputError):
            return all(base.with_settings(change.settings) for base in bases)
        return False

    kept = (group._replace(changes=[*filter(can_play, group.changes)]) for group in groups)
    return [group for group in kept if group.changes]


def differences(box: Box, base: Box) -> dict[str, Any]:
    """The values that are not the same, but for the board's."""
    differing = (key for key in box.values if box[key] != base.values.get(key))
    return {key: box[key] for key in differing if not key.startswith("board.")}


def in_common(settings: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Keys that make one change are shared together or not at all."""
    keys = {key for each in settings for key in each}
    apart = {key for key in keys if any(each.get(key) != settings[0].get(key) for each in settings)}
    for together in ({"monsters.cards", "monsters.blanks"}, {"rules.lives", "rules.max_lives"}):
        apart |= together if apart & together else set()
    return {key: value for key, value in settings[0].items() if key not in apart}


def as_one_variant(
    setups: Sequence[Setup], bases: Sequence[Setup]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The new values and the old. Those that hold for one player count have its name in front."""
    pairs = {len(base.heroes): (s.box, base.box) for s, base in zip(setups, bases, strict=True)}
    changed = {count: differences(*pair) for count, pair in sorted(pairs.items())}
    shared, new, old = {*in_common(list(changed.values())), _ABSENT}, {}, {}
    for count, own in changed.items():
        for key, value in own.items():
            name = key if key in shared else PARTIES[count] + key
            new[name], old[name] = value, pairs[count][1].values.get(key, 0)
    return new, old
