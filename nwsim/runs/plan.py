"""From a user's options to the checked set-ups that a run plays, one for each row."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from nwsim.ai.catalogue import DEFAULT_TEAM
from nwsim.ai.compiling import compiled
from nwsim.ai.policy import Team
from nwsim.ai.teams import TeamSource, team_for
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, check_playable, lay_over, open_box
from nwsim.box.layers import Settings, settings_layer
from nwsim.errors import InputError, quote, unknown
from nwsim.quantities import read_count

DEFAULT_PLAYERS = (2, 3)

Players = int | str | Iterable[int] | None
Heroes = str | Iterable[str] | None
Policies = TeamSource | Iterable[TeamSource] | None
BoxSource = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Setup:
    players: int
    heroes: tuple[str, ...]
    variant: str
    settings: Mapping[str, Any]  # the values that --set led to
    team: Team
    box: Box


def plan_setups(
    players: Players = None,
    heroes: Heroes = None,
    policy: Policies = None,
    box: BoxSource = None,
    settings: Settings | None = None,
) -> list[Setup]:
    """Everything is checked here, so that no run fails halfway on bad input."""
    parties = _parties(players, heroes)
    teams = [team_for(each) for each in _listed(policy) or [DEFAULT_TEAM]]
    layer = settings_layer(settings or {})
    played = lay_over(open_box(box), layer)
    resolved = {key: played[key] for key, _ in layer.changes}
    for _, party in parties:
        check_playable(played, party)
    teams = [compiled(team) for team in teams]  # last, since it can take seconds
    return [
        Setup(count, party, played.name, resolved, team, played)
        for count, party in parties
        for team in teams
    ]


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _comma_separated(given: Any) -> list[Any]:
    return [part.strip() for part in given.split(",")] if isinstance(given, str) else _listed(given)


def _parties(players: Players, heroes: Heroes) -> list[tuple[int, tuple[str, ...]]]:
    """Each player count with its heroes. One player plays all three."""
    given = [read_count("--players", count, 1, len(HEROES)) for count in _comma_separated(players)]
    counts = list(dict.fromkeys(given))
    names = tuple(str(name).lower() for name in _comma_separated(heroes))
    if not names:
        return [(n, HEROES[:2] if n == 2 else HEROES) for n in counts or DEFAULT_PLAYERS]
    if names == ("all",):
        sizes = [(n, 2 if n == 2 else len(HEROES)) for n in counts or [2]]
        return [(n, party) for n, size in sizes for party in combinations(HEROES, size)]
    _check_heroes(names)
    for count in counts:
        if (count == 2) != (len(names) == 2):
            raise InputError(
                f"--heroes names {len(names)} heroes, which does not fit --players {count}. "
                "Two players play two heroes; one or three play all three. Leave --players out."
            )
    return [(count, names) for count in counts or [len(names)]]


def _check_heroes(names: tuple[str, ...]) -> None:
    for name in names:
        if name not in HEROES:
            raise InputError(f"--heroes: {unknown('hero', name, HEROES)} Or give just 'all'.")
        if names.count(name) > 1:
            raise InputError(f"--heroes: {quote(name)} is named twice; each hero plays once.")
    if len(names) == 1:
        raise InputError(
            "--heroes: name two or three heroes, as in keelin,wilko. "
            "A single player plays all three: use --players 1."
        )
