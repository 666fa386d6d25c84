"""The contract that every policy must keep, tried on boxes that reach the corners of the rules."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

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


class Finding(NamedTuple):
    promise: str
    breach: str  # empty if the promise is kept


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
        breach = _first_breach(team, check)
        yield Finding(promise, breach)
        if breach:
            return


def changes_nothing(team: Team) -> bool:
    """Whether plug-ins play the very games of the policies that they defer to."""
    base = replace(
        team, policies=tuple(b or p for b, p in zip(team.base, team.policies, strict=True))
    )

    def differs(chunk: Chunk) -> str:
        own, plain = (play_chunk(replace(chunk, team=each)).records for each in (team, base))
        return "" if np.array_equal(own, plain) else "differs"

    return base != team and not _first_breach(team, differs)


def _first_breach(team: Team, check: Callable[[Chunk], str]) -> str:
    games = min(max(team.default_games // SHARE_OF_USUAL, FEWEST_GAMES), MOST_GAMES)
    for name, box, heroes in trials():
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


@cache
def trials() -> tuple[Trial, ...]:
    def box(settings: Mapping[str, object]) -> Box:
        layer = settings_layer(settings)
        return lay_over(standard_box(), replace(layer, replaces_board="board" in settings))

    flipped = {name: not standard_box()[f"readings.{name}"] for name in READINGS}
    no_hands = {"rules.opening_cards": 0, "rules.hand_limit": 0}
    return (
        Trial(tr("the standard box"), standard_box()),
        Trial(tr("the standard box"), standard_box(), ("wilko", "keelin")),
        Trial(tr("a box with every reading flipped"), box({"readings": flipped})),
        Trial(tr("a box with odd dice and one life"), box(_ODD_PIECES)),
        Trial(tr("a box with a hand limit of 0"), box(no_hands), HEROES[1:]),
        Trial(tr("a tiny board with a location behind a tile"), box({"board": _TINY_BOARD})),
        Trial(tr("a board with one location"), box({"board": _LONE_LOCATION}), HEROES[:2]),
    )
