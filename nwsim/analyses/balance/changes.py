"""The changes that a search tries, and how much each is to remember."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nwsim.analyses.axes import Axis
from nwsim.box.abilities import ABILITIES
from nwsim.box.contents import Box
from nwsim.box.schema import PARTIES, split_party
from nwsim.box.starts import SET_UP
from nwsim.box.variants import Values, differences
from nwsim.errors import InputError
from nwsim.play.setups import Setup
from nwsim.views.house_rules import HouseRule, When, house_rules

# A change to the set-up is made once. A rule of play must be kept in mind all game.
BURDENS = {When.AT_SET_UP: 1.0, When.BOTH: 1.3, When.IN_PLAY: 1.6}
PER_STEP, PER_STAND_IN = 0.04, 0.3
MOST_VALUES = 8  # of one count
MOST_EXTRA_LIVES = 3
REVIVE_AFTER = (1, 2, 3, 5)
# Each with its effect and size, whether it helps, and after how many turns without a fight.
TIMERS = (("draw", 1, 1, (1, 2, 3, 5)), ("burn", 1, -1, (3, 6)), ("lives", -1, -1, (6, 10)))
TIMER_STEPS = 6
_ABSENT = "monsters.blanks_per_absent_hero"


class Change(NamedTuple):
    """One change, to one key or to a few that belong together."""

    settings: Values
    steps: int  # its size, with a sign
    burden: float = 0.0


class Group(NamedTuple):
    """Changes that exclude each other, such as the values of one key."""

    changes: Sequence[Change]
    is_count: bool = False  # so it may differ by level and by player count


def along(axis: Axis, box: Box) -> Group:
    now = box.values.get(axis.key)
    steps = [(value, value - now if isinstance(now, int) else 1) for value in axis.values]
    return Group([Change({axis.key: v}, n, abs(n)) for v, n in steps if v != now])


def family_groups(bases: Sequence[Setup]) -> list[Group]:
    """What a family can change with the pieces in its box, and a few coins for lives."""
    box = bases[0].box
    lives, most = box["rules.lives"], box["rules.max_lives"]
    hand, duds = box["rules.hand_limit"], box["rules.duds"]
    rolls = sorted(set(box["rules.step_die"]))
    draws = [tuple(rolls[:count]) for count in (1, 2, 3) if count < len(rolls)]
    more_duds = [(*duds, card) for card in ("skull", "bandage", "vega") if card not in duds]
    everywhere = [hero for hero in bases[0].heroes if all(hero in base.heroes for base in bases)]
    groups = [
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
        _counts(["rules.lives"], range(1, most - lives + 1)),
        _values("rules.draw_on", draws, lambda value: len(value) - len(box["rules.draw_on"])),
        _values("rules.revive_after", REVIVE_AFTER),
        _values("rules.duds", [*more_duds, ()]),
        _values("rules.hand_limit", (hand - 1, hand + 1, hand + 2), lambda value: value - hand),
    ]
    return _weighed(groups, bases)


def ability_groups(bases: Sequence[Setup]) -> list[Group]:
    """Simple abilities that need no new pieces: a timer, and a reward for a defeated monster."""

    def group(name: str, abilities: Iterable[tuple[Values, int]]) -> Group:
        while any(ABILITIES + name in base.box.own_tables for base in bases):
            name += "_2"
        return Group(
            [
                Change({f"{ABILITIES}{name}.{key}": value for key, value in fields.items()}, steps)
                for fields, steps in abilities
            ]
        )

    # A timer helps or hurts, and the sooner it goes off, the larger the change.
    timers = [
        ({"when": "quiet", "turns": turns, effect: size}, sign * round(TIMER_STEPS / turns))
        for effect, size, sign, delays in TIMERS
        for turns in delays
    ]
    rewards = [({"when": "defeat", "draw": 1}, 1), ({"when": "defeat", "lives": 1}, 2)]
    return _weighed([group("timer", timers), group("bonus", rewards)], bases)


def one_party_groups(bases: Sequence[Setup]) -> list[Group]:
    """Changes for one player count alone. Blanks are the rulebook's own means."""
    blanks = _counts([_ABSENT], range(-bases[0].box[_ABSENT], 7))
    groups = []
    for count in sorted({len(base.heroes) for base in bases}):
        for group in family_groups([base for base in bases if len(base.heroes) == count]):
            changes = [
                each._replace(
                    settings={
                        PARTIES[count] + split_party(key)[1]: value
                        for key, value in each.settings.items()
                    }
                )
                for each in group.changes
                if not any(key.endswith(_ABSENT) for key in each.settings)
            ]
            groups += [Group(changes)] if group.is_count else []
    return [*_weighed([blanks], bases, share=0.5), *_weighed(groups, bases)]


def hero_groups(teams: Sequence[Setup]) -> list[Group]:
    """For each hero in these teams: other lives, and another's dice with its own power on them."""
    box, groups = teams[0].box, []
    heroes = [hero for hero in box.heroes if any(hero in team.heroes for team in teams)]
    for hero in heroes:
        lives, own = f"heroes.{hero}.extra_lives", box.values.get(f"heroes.{hero}.power")
        dice = []
        for other in heroes:
            theirs = box.values.get(f"heroes.{other}.power")
            swap = {own: theirs, theirs: own} if own and theirs else {}
            copied = box[f"heroes.{other}.dice"]
            dice.append(tuple(tuple(swap.get(face, face) for face in die) for die in copied))
        groups.append(_counts([lives], range(-box[lives], MOST_EXTRA_LIVES + 1)))
        groups.append(_values(f"heroes.{hero}.dice", dict.fromkeys(dice)))
    return _weighed(groups, teams)


def _counts(keys: Sequence[str], steps: Iterable[int]) -> Group:
    shifts = _thinned([by for by in steps if by])
    return Group([Change(dict.fromkeys(keys, _shift(by)), by) for by in shifts], is_count=True)


def _shift(by: int) -> str:
    return f"{'-' if by < 0 else '+'}={abs(by)}"


def _thinned(steps: list[int]) -> list[int]:
    places = np.linspace(0, len(steps) - 1, min(len(steps), MOST_VALUES + 1))
    return [steps[round(place)] for place in places]


def _values(key: str, values: Iterable[Any], steps: Callable[[Any], int] = lambda _: 1) -> Group:
    return Group([Change({key: value}, steps(value)) for value in values])


def _monsters(bases: Sequence[Setup]) -> Group:
    """Three or four players have the blanks to spare that two players shuffle in."""
    box = bases[0].box
    spare, counts = box[_ABSENT], {len(base.heroes) for base in bases}
    changes = []
    for by in _thinned(list(range(1, spare + 1))):
        for count in sorted(counts):
            key, steps = (_ABSENT, -by) if count == 2 else ("monsters.blanks", by)
            changes.append(Change({PARTIES[count] + key: _shift(steps)}, steps))
    for by in _thinned(list(range(1, box["monsters.cards"] * 2 // 3 + 1))):
        settings = {"monsters.cards": _shift(-by), "monsters.blanks": _shift(by)}
        changes.append(Change(settings, by))
    return Group(changes, is_count=True)


def _weighed(groups: Iterable[Group], bases: Sequence[Setup], share: float = 1.0) -> list[Group]:
    """The changes that can be played and that do something, with the burden of their rules."""
    start = bases[0].start
    is_set_up = start is not None and start.turn != SET_UP

    def weighed(change: Change) -> Iterator[Change]:
        try:
            games = [_rules_for(change, base) for base in bases]
        except InputError:
            return
        rules = max(games, key=_burden)
        if rules and (not is_set_up or all(rule.when is When.IN_PLAY for rule in rules)):
            yield change._replace(burden=share * _burden(rules) + PER_STEP * abs(change.steps))

    kept = (g._replace(changes=[w for each in g.changes for w in weighed(each)]) for g in groups)
    return [group for group in kept if group.changes]


def _rules_for(change: Change, base: Setup) -> list[HouseRule]:
    changed = base.with_settings(change.settings)
    return house_rules(changed.box.values, base.box.values, base.heroes)


def _burden(rules: Sequence[HouseRule]) -> float:
    return sum(BURDENS[rule.when] + PER_STAND_IN * bool(rule.stand_in) for rule in rules)


def as_one_variant(played: Mapping[int, Box], own: Box) -> Values:
    """`played` is by the number of heroes. A value for one of those has its name in front."""
    changed = {count: differences(box.values, own.values) for count, box in sorted(played.items())}
    settings = {}
    for count, values in changed.items():
        for key, value in values.items():
            if key == _ABSENT and 2 in changed and count != 2:
                continue  # it counts for two alone
            is_shared = key == _ABSENT or all(each.get(key) == value for each in changed.values())
            settings[key if is_shared else PARTIES[count] + key] = value
    return settings
