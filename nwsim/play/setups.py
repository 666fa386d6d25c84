"""From a user's options to the checked set-ups that a run plays, one for each row."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from nwsim.ai.catalogue import DEFAULT_TEAM
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.policy import Team
from nwsim.ai.teams import TeamSource, team_for
from nwsim.box.components import HEROES
from nwsim.box.contents import STANDARD, Box, check_playable, lay_over, open_box
from nwsim.box.layers import Layer, Settings, settings_layer
from nwsim.box.variants import Variant, VariantSource, builtin_changes, variant_for
from nwsim.command_lines import flags_for, shell_word
from nwsim.errors import InputError, Option, as_flag, quote, unknown
from nwsim.jit.cache import compile_interruptibly
from nwsim.quantities import listed, read_count

DEFAULT_PLAYERS = (2, 3)

Players = int | str | Iterable[int] | None
Heroes = str | Iterable[str] | None
Policies = TeamSource | Iterable[TeamSource] | None
BoxSource = Box | str | os.PathLike[str] | None
Variants = VariantSource | Iterable[VariantSource] | None
Party = tuple[int, tuple[str, ...]]  # a player count, and its heroes


@dataclass(frozen=True)
class Setup:
    players: int
    heroes: tuple[str, ...]
    variant: str  # for the plain box, its name
    settings: Mapping[str, Any]  # the values that --set led to
    team: Team
    box: Box
    sources: tuple[str, ...] = ()  # the --box and --variant arguments that give the box

    def labels(self) -> dict[str, Any]:
        """What names this set-up in any JSON."""
        return {
            "players": self.players,
            "heroes": list(self.heroes),
            "variant": self.variant,
            "set": dict(self.settings),
            "policy": self.team.name,
        }

    @property
    def arguments(self) -> str | None:
        """The flags that give just this row. There are none for a team put together in Python."""
        if not self.team.argument:
            return None
        heroes = None if self.heroes == HEROES[: len(self.heroes)] else self.heroes
        party = {"players": self.players, "heroes": heroes, "policy": self.team.argument}
        words = [*flags_for(party), *self.sources, *flags_for({"set": self.settings})]
        return " ".join(map(shell_word, words))

    def with_settings(self, settings: Settings) -> "Setup":
        """Raises InputError if the box can then not be played."""
        changed = _laid_over(self, settings_layer(settings, ""))
        check_playable(changed.box, self.heroes)
        return changed


def plan_setups(
    players: Players = None,
    heroes: Heroes = None,
    policy: Policies = None,
    box: BoxSource = None,
    settings: Settings | None = None,
    variant: Variants = None,
    *,
    parties: Sequence[Party] = (),
    checked: bool = True,
) -> list[Setup]:
    """Everything is checked here, so that no run fails halfway on bad input."""
    parties = parties or parties_for(players, heroes)
    teams = [team_for(each) for each in listed(policy) or [DEFAULT_TEAM]]
    layer, plain = settings_layer(settings or {}), open_box(box)
    box_source = (as_flag("box"), plain.file) if plain.file else ()
    variants: list[tuple[Variant, tuple[str, ...]]] = [(Variant(()), box_source)]
    for source in listed(variant):
        if source != STANDARD and (source != plain.name or source in builtin_changes()):
            variants.append(
                (variant_for(source), (*box_source, as_flag("variant"), os.fspath(source)))
            )
    setups = []
    names = _told_apart([(each.name or plain.name, sources) for each, sources in variants])
    for name, (each, sources) in zip(names, variants, strict=True):
        for count, party in parties:
            varied = each.applied(plain, party)
            setups.append(
                _laid_over(Setup(count, party, name, {}, teams[0], varied, sources), layer)
            )
            if checked:
                _check(setups[-1], each)
    names = _told_apart([(team.name, team.argument or team) for team in teams])
    named = [replace(team, name=name) for team, name in zip(teams, names, strict=True)]
    # Compiling comes last, since it can take seconds.
    teams = compile_interruptibly(lambda: [compiled(team) for team in named])
    return [replace(setup, team=team) for setup in setups for team in teams]


def _told_apart(named: Sequence[tuple[str, object]]) -> list[str]:
    """Numbers the different things that share a name, or one would hide the other in a chart."""
    namesakes: dict[str, list[object]] = {}
    names = []
    for name, thing in named:
        if thing not in namesakes.setdefault(name, []):
            namesakes[name].append(thing)
        number = namesakes[name].index(thing) + 1
        names.append(name if number == 1 else f"{name} ({number})")
    return names


def without_plain_box(setups: Sequence[Setup]) -> list[Setup]:
    """For what works on one box: whoever names a variant means that, and not the plain box."""
    return [setup for setup in setups if setup.sources != setups[0].sources] or list(setups)


def _laid_over(setup: Setup, layer: Layer) -> Setup:
    box = lay_over(setup.box, layer)
    settings = {**setup.settings, **{key: box[key] for key, _ in layer.changes}}
    return replace(setup, box=box, settings=settings)


def _check(setup: Setup, variant: Variant) -> None:
    try:
        check_playable(setup.box, setup.heroes)
    except InputError as error:
        if not variant.changes:
            raise
        raise InputError(f"with the variant {quote(variant.name)}: {error}") from None


def _comma_separated(given: Any) -> list[Any]:
    return [part.strip() for part in given.split(",")] if isinstance(given, str) else listed(given)


def parties_for(players: Players, heroes: Heroes) -> list[Party]:
    """Each player count with its heroes. One player plays all three."""
    given = [
        read_count(Option("players"), count, 1, len(HEROES)) for count in _comma_separated(players)
    ]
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
                f"{Option('heroes')} names {len(names)} heroes, which does not fit "
                f"{Option('players')} {count}. Two players play two heroes; one or three play all "
                f"three. Leave {Option('players')} out."
            )
    return [(count, names) for count in counts or [len(names)]]


def _check_heroes(names: tuple[str, ...]) -> None:
    for name in names:
        if name not in HEROES:
            raise InputError(
                f"{unknown('hero', name, HEROES)} Or give just 'all'.", Option("heroes")
            )
        if names.count(name) > 1:
            raise InputError(
                f"{quote(name)} is named twice; each hero plays once.", Option("heroes")
            )
    if len(names) == 1:
        raise InputError(
            f"name two or three heroes, as in keelin,wilko. "
            f"A single player plays all three: use {Option('players')} 1.",
            Option("heroes"),
        )
