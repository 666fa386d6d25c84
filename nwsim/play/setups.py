"""From a user's options to the checked set-ups that a run plays, one for each row."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypedDict, runtime_checkable

from nwsim.ai.builtin.expert.search_state import slowdown_if_small
from nwsim.ai.catalogue import DEFAULT_TEAM
from nwsim.ai.plugins.compiling import compiled
from nwsim.ai.policy import FEWEST_GAMES, Team
from nwsim.ai.teams import Seats, TeamSource, check_seats, learns, read_seats, team_for, with_seats
from nwsim.ai.tips import tips_of
from nwsim.box.arranging import unknown_names
from nwsim.box.components import HEROES
from nwsim.box.contents import STANDARD, Box, lay_over, open_box
from nwsim.box.layers import Layer, Settings, settings_layer
from nwsim.box.playable import check_playable
from nwsim.box.schema import own_table
from nwsim.box.start_files import read_start
from nwsim.box.starts import SET_UP, Start
from nwsim.box.variants import Variant, VariantSource, builtin_changes, variant_for
from nwsim.command_lines import flags_for, shell_word
from nwsim.engine.positions import GameState, Kit
from nwsim.engine.starts import state_of
from nwsim.errors import InputError, Option, as_flag, notice, quote
from nwsim.jit.cache import compile_interruptibly
from nwsim.language import tr
from nwsim.play.parties import (
    Heroes,
    Party,
    Players,
    lacking_hero,
    parties_for,
    parties_in,
    seated_at,
)
from nwsim.play.start_boxes import boxes_for
from nwsim.quantities import listed

PARAMETER = "policy."  # begins a key of `Setup.settings` that is not of the box


@runtime_checkable
class HasState(Protocol):
    """A `Position`."""

    _state: GameState


Policies = TeamSource | Iterable[TeamSource] | None
BoxSource = Box | str | os.PathLike[str] | None
Boxes = BoxSource | Iterable[BoxSource]
StartSource = str | os.PathLike[str] | HasState | Start | None
Variants = VariantSource | Iterable[VariantSource] | None


class LabelFields(TypedDict):
    """What names a set-up in any JSON."""

    players: int
    heroes: list[str]
    variant: str
    set: dict[str, Any]
    policy: str


@dataclass(frozen=True)
class Setup:
    players: int
    heroes: tuple[str, ...]
    variant: str  # for the plain box, its name
    settings: Mapping[str, Any]  # the values that --set led to
    team: Team
    box: Box
    sources: tuple[str, ...] = ()  # the --box and --variant arguments that give the box
    start: Start | None = None  # if its games do not begin at the set-up
    # The cards, monsters, heroes and abilities that only other rows have. Settings pass them by.
    elsewhere: frozenset[str] = frozenset()

    def labels(self) -> LabelFields:
        return {
            "players": self.players,
            "heroes": list(self.heroes),
            "variant": self.variant,
            "set": dict(self.settings),
            "policy": self.team.name,
        }

    @property
    def arguments(self) -> str | None:
        """The flags that give just this row. There are none for what was made in Python."""
        seats = {hero: own.argument for hero, own in self.team.seats if hero in self.heroes}
        if not all((self.team.argument, *seats.values())) or (self.start and not self.start.file):
            return None
        heroes = None if self.heroes == self.box.heroes[: len(self.heroes)] else self.heroes
        policy = self.team.argument if len(seats) < len(self.heroes) else None
        party = {"players": self.players, "heroes": heroes, "policy": policy, "seat": seats}
        if self.start:
            party |= {"heroes": None, "start": self.start.file}
        words = [*flags_for(party), *self.sources, *flags_for({"set": of_the_box(self.settings)})]
        return " ".join(map(shell_word, words))

    @property
    def default_games(self) -> int:
        """A few seconds' worth."""
        games = [self.team.default_games]
        for _, policy in self.team.seated():
            if learns(policy) and dict(policy.parameters).get("effort") != 0:
                slowdown = slowdown_if_small(self.box, self.heroes) or 1
                games.append(max(policy.games // slowdown, FEWEST_GAMES))
        return min(games)

    def with_settings(self, settings: Settings) -> "Setup":
        """Raises InputError if the box can then not be played."""
        changed = _laid_over(self, settings_layer(settings, ""))
        changed.check()
        return changed

    def is_fixed(self, key: str) -> bool:
        """Whether the position that its games begin at leaves this key of the box no say."""
        start, table = self.start, key.partition(".")[0]
        if start is None or start.turn == SET_UP:
            return False
        if key == "rules.lives":
            return all(hero.lives is not None for hero in start.heroes.values())
        if table == "cards":  # the hands are given, so only an unknown pile can differ
            return start.pile == 0 or isinstance(start.pile, Mapping)
        if table in ("monsters", "tokens"):  # they only decide what lies face down
            return len(start.monsters) == len(self.box["board.locations"])
        return key == "rules.opening_cards"

    def check(self) -> None:
        check_playable(self.box, self.heroes)
        if self.start and (outcome := state_of(self.start, Kit(self.box, self.heroes)).outcome):
            where = self.start.file or tr("the position")
            raise InputError(
                tr(
                    "{where}: nothing is left to play: the game has ended in {outcome!r}.",
                    where=where,
                    outcome=outcome,
                )
            )


def of_the_box(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if not key.startswith(PARAMETER)}


def plan_setups(
    players: Players = None,
    heroes: Heroes = None,
    policy: Policies = None,
    box: Boxes = None,
    settings: Settings | None = None,
    variant: Variants = None,
    *,
    seat: Seats = None,
    usual_policy: Policies = DEFAULT_TEAM,
    start: StartSource = None,
    parties: Sequence[Party] = (),
    checked: bool = True,
) -> list[Setup]:
    """Everything is checked here, so that no run fails halfway on bad input."""
    first, boxes = open_table(start, box, variant, settings)
    parties = parties_in(first, players, heroes) if first else parties
    parties = parties or parties_for(players, heroes)
    teams = [team_for(each) for each in listed(policy) or listed(usual_policy)]
    layer = settings_layer(settings or {})
    setups = _rows(boxes, variant, layer, parties, teams[0], first, checked)
    seats, playing = read_seats(seat), {hero for setup in setups for hero in setup.heroes}
    check_seats(seats, list(dict.fromkeys(setup.heroes for setup in setups)))
    if policy and seats.keys() >= playing and not any(map(tips_of, teams)):
        notice(
            tr(
                "{policy} has no effect: every hero has a {seat}.",
                policy=Option("policy"),
                seat=Option("seat"),
            )
        )
        teams = teams[:1]
    teams = [with_seats(team, seats, playing) for team in teams]
    names = _told_apart([(team.name, team.argument or team) for team in teams])
    named = [replace(team, name=name) for team, name in zip(teams, names, strict=True)]
    # Compiling comes last, since it can take seconds.
    teams = compile_interruptibly(lambda: [compiled(team) for team in named])
    return [replace(setup, team=team) for setup in setups for team in teams]


def _rows(
    boxes: Sequence[Box],
    variant: Variants,
    layer: Layer,
    parties: Sequence[Party],
    team: Team,
    start: Start | None,
    checked: bool,
) -> list[Setup]:
    """A party or a position with new names has rows only for the boxes that have those."""
    variants = [each for plain in boxes for each in _variants_of(plain, variant, len(boxes) > 1)]
    names = _told_apart([(name, sources) for name, _, _, sources in variants])
    setups, unseated = [], {party: list[Box]() for _, party in parties}
    misfits = []
    rows = [
        (each, Setup(count, party, name, {}, team, each.applied(plain, party), sources, start))
        for name, (_, plain, each, sources) in zip(names, variants, strict=True)
        for count, party in parties
    ]
    anywhere = frozenset[str]().union(*(row.box.own_tables for _, row in rows))
    for each, row in rows:
        setup = _laid_over(replace(row, elsewhere=anywhere - row.box.own_tables), layer)
        if start and (lacking := unknown_names(start, setup.box)):
            misfits.append(lacking)
        elif heroes := seated_at(setup.box, row.heroes):
            setups.append(replace(setup, heroes=heroes))
            unseated.pop(row.heroes, None)
            if checked:
                _check(setups[-1], each)
        elif row.heroes in unseated:
            unseated[row.heroes].append(setup.box)
    if misfits and not setups:
        min(reversed(misfits), key=len).raise_any()
    for party, tried in unseated.items():
        raise lacking_hero(tried, party)
    return setups


def single_setup(
    what: str, *, players: Players = None, set: Settings | None = None, **options: Any
) -> Setup:
    """For what plays one row. Three heroes play, unless the options say otherwise."""
    if not (players or options.get("heroes") or options.get("start")):
        players = len(HEROES)
    setup, *others = without_plain_box(plan_setups(players, settings=set, **options))
    if others:
        raise InputError(
            tr("{what} takes one player count, one party, one box and one policy.", what=what)
        )
    return setup


def open_start(start: StartSource) -> Start | None:
    if isinstance(start, HasState):
        return replace(start._state.start(), box=start._state.kit.box)
    if not isinstance(start, str | os.PathLike | Start | None):
        raise InputError(
            tr("{start} is neither a Position nor a file.", start=quote(start)), Option("start")
        )
    return start if isinstance(start, Start | None) else read_start(start)


def open_table(
    start: StartSource, box: Boxes, variant: Variants, settings: Settings | None
) -> tuple[Start | None, list[Box]]:
    """The position, parted from the box that it brings, and the boxes to play it on."""
    first, given = open_start(start), [open_box(each) for each in listed(box)]
    if not first or not (first.box or first.box_name):
        return first, given or [open_box(None)]
    named = _variant_sources(first.box or open_box(None), variant)
    variants, layer = [*map(variant_for, named)], settings_layer(settings or {})
    return replace(first, box=None, box_name=""), boxes_for(first, given, variants, layer)


def last_box(boxes: Sequence[Box]) -> Box:
    """For what works on one box."""
    if len(boxes) > 1:
        last = boxes[-1].file or boxes[-1].name
        notice(
            tr(
                "{box} is given {count} times, but this takes one box: {last}.",
                box=Option("box"),
                count=len(boxes),
                last=last,
            )
        )
    return boxes[-1]


def _variants_of(
    plain: Box, variant: Variants, names_box: bool
) -> Iterator[tuple[str, Box, Variant, tuple[str, ...]]]:
    """The plain box and each variant of it, with its name and its arguments."""
    box_source = (as_flag("box"), plain.file) if plain.file else ()
    yield plain.name, plain, Variant(()), box_source
    for source in _variant_sources(plain, variant):
        found = variant_for(source)
        name = f"{plain.name}+{found.name}" if names_box else found.name
        yield name, plain, found, (*box_source, as_flag("variant"), os.fspath(source))


def _variant_sources(plain: Box, variant: Variants) -> list[VariantSource]:
    """Without those that only name the plain box."""
    return [
        source
        for source in listed(variant)
        if source != STANDARD and (source != plain.name or source in builtin_changes())
    ]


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
    return [setup for setup in setups if as_flag("variant") in setup.sources] or list(setups)


def _laid_over(setup: Setup, layer: Layer) -> Setup:
    layer = layer.for_heroes(len(setup.heroes))
    if setup.elsewhere:
        own = (change for change in layer.changes if own_table(change[0]) not in setup.elsewhere)
        layer = replace(layer, changes=tuple(own))
    box = lay_over(setup.box, layer)
    settings = {**setup.settings, **{key: box[key] for key, _ in layer.changes}}
    return replace(setup, box=box, settings=settings)


def _check(setup: Setup, variant: Variant) -> None:
    try:
        setup.check()
    except InputError as error:
        if not variant.changes:
            raise
        raise InputError(
            tr("with the variant {variant}: {error}", variant=quote(variant.name), error=error)
        ) from None
