"""Who plays: from a user's player counts and names to the heroes of each row."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from nwsim.box.components import HEROES, MAX_HEROES
from nwsim.box.contents import Box
from nwsim.box.spelling import plain_key
from nwsim.box.starts import Start
from nwsim.command_lines import names_a_party
from nwsim.errors import InputError, Option, quote, unknown
from nwsim.language import msg, tr
from nwsim.quantities import listed, read_count

Players = int | str | Iterable[int] | None
Heroes = str | Iterable[str] | None
Party = tuple[int, tuple[str, ...]]  # a player count, and its heroes

DEFAULT_PLAYERS = (2, 3)
FOURTH = ""  # stands for a box's own first hero, until the box is known


def heroes_for(players: int) -> int:
    """How many. One player plays three."""
    return len(HEROES) if players == 1 else players


def parties_for(players: Players, heroes: Heroes) -> list[Party]:
    """Each player count with its heroes."""
    given = _comma_separated(players)
    counts = list(dict.fromkeys(read_count(Option("players"), n, 1, MAX_HEROES) for n in given))
    if len(teams := listed(heroes)) > 1 and all(names_a_party(each) for each in teams):
        return list(dict.fromkeys(each for team in teams for each in parties_for(counts, team)))
    names = tuple(plain_key(str(name)) for name in _comma_separated(heroes))
    if not names:
        return [(n, (*HEROES, FOURTH)[: heroes_for(n)]) for n in counts or DEFAULT_PLAYERS]
    if names == ("all",):
        pool = {n: (*HEROES, FOURTH) if n > len(HEROES) else HEROES for n in counts or [2]}
        return [(n, party) for n in pool for party in combinations(pool[n], heroes_for(n))]
    _check_names(names)
    for count in counts:
        if heroes_for(count) != len(names):
            text = tr(
                "{heroes} names {count} heroes, which does not fit {players} {asked}. Each player "
                "has one hero, but a single player has three. Leave {players} out.",
                heroes=Option("heroes"),
                count=len(names),
                players=Option("players"),
                asked=count,
            )
            raise InputError(text)
    return [(count, names) for count in counts or [len(names)]]


def parties_in(start: Start, players: Players, heroes: Heroes) -> list[Party]:
    own = tuple(start.heroes)
    asked = parties_for(players, heroes or (None if players else own))
    parties = [(count, own) for count, party in asked if len(party) == len(own)]
    if len(parties) < len(asked) or (heroes and any(party != own for _, party in asked)):
        text = tr(
            "the position is played by {own}, in that order. Leave {players} and {heroes} out.",
            own=", ".join(own),
            players=Option("players"),
            heroes=Option("heroes"),
        )
        raise InputError(text)
    return parties


def seated_at(box: Box, party: Sequence[str]) -> tuple[str, ...] | None:
    """None if this box lacks one of the heroes."""
    own = [*box.heroes[len(HEROES) :], FOURTH][0]
    heroes = tuple(own if hero == FOURTH else hero for hero in party)
    return heroes if set(heroes) <= set(box.heroes) else None


def lacking_hero(boxes: Sequence[Box], party: Sequence[str]) -> InputError:
    """For a party that none of the boxes can seat."""
    known = list(dict.fromkeys(hero for box in boxes for hero in box.heroes))
    if FOURTH in party:
        text = tr("4 needs a fourth hero. Add one to the box, as [heroes.NAME] with its dice.")
        return InputError(text, Option("players"))
    for name in (name for name in party if name not in known):
        text = tr("{unknown} Or give just 'all'.", unknown=unknown(msg("hero"), name, known))
        return InputError(text, Option("heroes"))
    text = tr("no one box has all of {names}.", names=", ".join(party))
    return InputError(text, Option("heroes"))


def _comma_separated(given: Any) -> list[Any]:
    parts = (each.split(",") if isinstance(each, str) else [each] for each in listed(given))
    return [part.strip() if isinstance(part, str) else part for each in parts for part in each]


def _check_names(names: tuple[str, ...]) -> None:
    for name in names:
        if not name:
            raise InputError(unknown(msg("hero"), name, HEROES), Option("heroes"))
        if names.count(name) > 1:
            text = tr("{name} is named twice; each hero plays once.", name=quote(name))
            raise InputError(text, Option("heroes"))
    if len(names) > MAX_HEROES:
        raise InputError(tr("at most {most} heroes play.", most=MAX_HEROES), Option("heroes"))
    if len(names) == 1:
        text = tr(
            "name two or three heroes, as in keelin,wilko. A single player plays all "
            "three: use {players} 1.",
            players=Option("players"),
        )
        raise InputError(text, Option("heroes"))
