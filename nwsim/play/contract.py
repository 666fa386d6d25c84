"""The contract that every policy must keep, tried on boxes that reach the corners of the rules."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from nwsim.ai.plugins.reach import Reach
from nwsim.ai.policy import Team
from nwsim.box.components import HEROES, READINGS
from nwsim.box.contents import Box, lay_over, standard_box
from nwsim.box.layers import settings_layer
from nwsim.errors import PolicyError
from nwsim.language import tr
from nwsim.play.chunks import Chunk, play_chunk

SEED = 0
SHARE_OF_USUAL, FEWEST_GAMES, MOST_GAMES, COMPARED_GAMES = 100, 10, 200, 3

# One location lies behind a tile, and the other at the end of a dead end.
_TINY_BOARD = {
    "start": "home",
    "locations": ["cellar", "attic"],
    "roads": [["home", "attic", 0], ["home", "x.w", 0], ["x.n", "cellar", 2]],
    "crossroads": {"x": ["w", "s"]},
}
_LONE_LOCATION = {"start": "home", "locations": ["hut"], "roads": [["home", "hut", 3]]}
_ODD_PIECES = {
    "rules": {"step_die": ["blank", 1, 2, 9], "draw_on": [1, 2], "lives": 1, "max_lives": 5},
    "heroes.keelin.dice": [["feather", "blank"]],
    "heroes.wilko.dice": [["fang", "potion", "book", "torch", "sword"]] * 4,
    "monsters": {"tokens_each": 1, "blanks": 4},
}
# Every moment and every effect.
_EXPANSION = {
    "heroes.ava.dice": [["feather", "potion", "book"], ["fang", "torch", "sword"]],
    "monsters.kinds": {"troll": 3, "ghost": 2},
    "cards": dict.fromkeys(["elixir", "salve", "charm", "cloak", "axe", "boots", "map", "fire"], 2),
    "abilities": {
        "elixir": {"card": "elixir", "when": "played", "lives": 1, "on": "all"},
        "salve": {"card": "salve", "when": "played", "lives": 2, "uses": 1},
        "charm": {"card": "charm", "when": "played", "rethrow": True},
        "cloak": {"card": "cloak", "when": "played", "shield": True},
        "axe": {"card": "axe", "when": "played", "strike": 2},
        "boots": {"card": "boots", "when": "played", "steps": 3},
        "map": {"card": "map", "when": "played", "draw": 2},
        "fire": {"card": "fire", "when": "drawn", "burn": 1},
        "paws": {"hero": "wilko", "when": "roll", "steps": 1},
        "mist": {"hero": "ava", "when": "miss", "shield": True, "uses": 2},
        "club": {"monster": "troll", "when": "wound", "lives": -1},
        "hoard": {"monster": "troll", "when": "defeat", "draw": 1},
        "fright": {"monster": "ghost", "when": "reveal", "lives": -1},
        "dusk": {"when": "quiet", "turns": 12, "burn": 1},
    },
}


class Finding(NamedTuple):
    promise: str
    breach: str  # empty if the promise is kept
    is_binding: bool = True

    @property
    def fails(self) -> bool:
        return self.is_binding and bool(self.breach)


class Trial(NamedTuple):
    name: str
    box: Box
    heroes: tuple[str, ...] = HEROES


def check_contract(team: Team) -> Iterator[Finding]:
    """The team must have been through `compiling.compiled`. It stops at the first breach."""
    checks: dict[str, Callable[[Chunk], str]] = {
        tr("Plays only legal actions, and raises nothing"): _plays_legally,
        tr("Plays each game the same, whatever came before"): _repeats_itself,
    }
    if _as_plain(team) != team:
        checks[tr("Plays the same games compiled and as plain Python")] = _agrees_with_plain_python
    for promise, check in checks.items():
        breach = _first_breach(team, check, trials())
        yield Finding(promise, breach)
        if breach:
            return
    breaches = (_first_breach(team, check, expanded_trials()) for check in checks.values())
    promise = tr("Does all that with abilities and four heroes too")
    yield Finding(promise, next(filter(None, breaches), ""), _is_meant_for_abilities(team))


def _is_meant_for_abilities(team: Team) -> bool:
    """A plug-in that plays no new card may well be written for the rulebook's game alone."""
    plugins = [policy for policy in team.policies if policy.is_plugin]
    return not plugins or any(Reach(each.function).plays_new_cards for each in plugins)


def changes_nothing(team: Team) -> bool:
    """Whether plug-ins play the very games of the policies that they defer to."""
    base = replace(
        team, policies=tuple(b or p for b, p in zip(team.base, team.policies, strict=True))
    )

    def differs(chunk: Chunk) -> str:
        own, plain = (play_chunk(replace(chunk, team=each)).records for each in (team, base))
        return "" if np.array_equal(own, plain) else "differs"

    return base != team and not _first_breach(team, differs, trials() + expanded_trials())


def _first_breach(team: Team, check: Callable[[Chunk], str], tried: Iterable[Trial]) -> str:
    games = min(max(team.default_games // SHARE_OF_USUAL, FEWEST_GAMES), MOST_GAMES)
    for name, box, heroes in tried:
        try:
            breach = check(Chunk(box, heroes, team, SEED, 0, games))
        except PolicyError as error:
            breach = str(error)
        if breach:
            return tr(
                "On {name}, with {count} heroes: {breach}",
                name=name,
                count=len(heroes),
                breach=breach,
            )
    return ""


def _plays_legally(chunk: Chunk) -> str:
    play_chunk(chunk)
    return ""


def _repeats_itself(chunk: Chunk) -> str:
    together = play_chunk(replace(chunk, count=COMPARED_GAMES)).records
    for number in reversed(range(COMPARED_GAMES)):
        if (play_chunk(replace(chunk, first=number, count=1)).records != together[number]).any():
            return tr(
                "game {number} went differently when played again. Keep state in "
                "`memory`, and take random numbers from random_below and the like.",
                number=number,
            )
    return ""


def _as_plain(team: Team) -> Team:
    """With its plug-ins in plain Python; or, if it has none, with its built-ins so."""
    has_plugin = any(policy.is_plugin for policy in team.policies)
    return team.with_each(
        lambda policy: (
            replace(policy, why_plain=policy.why_plain or tr("on trial"))
            if policy.is_plugin == has_plugin and not policy.needs_compiling
            else policy
        )
    )


def _agrees_with_plain_python(chunk: Chunk) -> str:
    chunk = replace(chunk, count=COMPARED_GAMES)
    if np.array_equal(
        play_chunk(chunk).records, play_chunk(replace(chunk, team=_as_plain(chunk.team))).records
    ):
        return ""
    return tr("the games differ. Compiled integers wrap at 64 bits, and globals are frozen.")


def _box(settings: Mapping[str, object]) -> Box:
    layer = settings_layer(settings)
    return lay_over(standard_box(), replace(layer, replaces_board="board" in settings))


def _flipped() -> dict[str, bool]:
    return {f"readings.{name}": not standard_box()[f"readings.{name}"] for name in READINGS}


@cache
def expanded_trials() -> tuple[Trial, ...]:
    four = (*HEROES, "ava")
    return (
        Trial(tr("a box with abilities"), _box(_EXPANSION), four),
        Trial(
            tr("a box with abilities and every reading flipped"),
            _box(_EXPANSION | _flipped()),
            four,
        ),
    )


@cache
def trials() -> tuple[Trial, ...]:
    no_hands = {"rules.opening_cards": 0, "rules.hand_limit": 0}
    return (
        Trial(tr("the standard box"), standard_box()),
        Trial(tr("the standard box"), standard_box(), ("wilko", "keelin")),
        Trial(tr("a box with every reading flipped"), _box(_flipped())),
        Trial(tr("a box with odd dice and one life"), _box(_ODD_PIECES)),
        Trial(tr("a box with a hand limit of 0"), _box(no_hands), HEROES[1:]),
        Trial(tr("a tiny board with a location behind a tile"), _box({"board": _TINY_BOARD})),
        Trial(tr("a board with one location"), _box({"board": _LONE_LOCATION}), HEROES[:2]),
    )
