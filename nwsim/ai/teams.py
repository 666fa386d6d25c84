"""From what a user gives as a policy to a team, and to one for each hero: `keelin=skilled`."""

import inspect
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from nwsim.ai.agents import Agent, Choose
from nwsim.ai.builtin.expert.search_state import SearchState
from nwsim.ai.catalogue import DEFAULT_TEAM, catalogue
from nwsim.ai.parameters import split_parameters, with_parameters
from nwsim.ai.plugins.files import PluginFile
from nwsim.ai.policy import Policy, PolicyFunction, Team, plain_function
from nwsim.ai.tips import split_tips, tips_of, with_tips
from nwsim.ai.tuned_files import TunedFile, is_tuned_file, split_file
from nwsim.box.components import HEROES, MAX_HEROES
from nwsim.box.spelling import plain_key
from nwsim.engine.state import ROLES
from nwsim.errors import InputError, Option, notice, quote, suggestion, unknown
from nwsim.language import listing, msg, tr
from nwsim.quantities import listed
from nwsim.user_files import user_path

PLUGIN_GAMES = 20_000
AGENT = "agent"  # the variable that holds one in a file

TeamSource = str | os.PathLike[str] | PolicyFunction | Team
Seats = Mapping[str, TeamSource] | Iterable[str] | str | None
Member = str | PolicyFunction | None


def team(
    base: TeamSource = DEFAULT_TEAM,
    *,
    movement: Member = None,
    crossroads: Member = None,
    sharing: Member = None,
    parameters: Mapping[str, object] | None = None,
    name: str | None = None,
) -> Team:
    """Puts a team together, to pass as a policy.

    Args:
        base: Plays the roles that are not given, and answers when a function returns DEFER.
        movement, crossroads, sharing: A function `(game, box, memory)`, or a built-in's name.
        parameters: Values for the parameters of any of its policies.
        name: What tables call the team.
    """
    members = dict(zip(ROLES, (movement, crossroads, sharing), strict=True))
    assembled = _assemble(team_for(base), members, None)
    settings = ",".join(f"{key}={value}" for key, value in (parameters or {}).items())
    if not name:
        name = f"{assembled.name}:{settings}" if settings else assembled.name
    return with_parameters(replace(assembled, name=name), parameters or {})


def agent(
    choose: Choose,
    roles: str | Iterable[str] = ROLES,
    base: TeamSource = DEFAULT_TEAM,
    *,
    name: str | None = None,
) -> Team:
    """Makes a team of an agent that chooses by number, to pass as a policy.

    Args:
        choose: A function `(observation, mask)` that returns the number of an action. All three
            are as in one lane of `VectorGames`, with the same roles, heroes and box.
        roles: Those that the agent plays. By default all three.
        base: Plays the other roles.
        name: What tables call the team. By default "agent".
    """
    if not callable(choose):
        raise InputError(
            tr("choose: {given} is not a function of (observation, mask).", given=quote(choose))
        )
    if not (numbers := role_numbers(roles)):
        raise InputError(tr("roles: an agent needs at least one."))
    members = dict.fromkeys((ROLES[number] for number in numbers), Agent(choose))
    return replace(_assemble(team_for(base), members, None), name=name or "agent")


def role_numbers(roles: str | Iterable[str]) -> list[int]:
    names = [roles] if isinstance(roles, str) else list(roles)
    for name in names:
        if name not in ROLES:
            raise InputError(tr("roles: {unknown}", unknown=unknown(msg("role"), name, ROLES)))
    return [ROLES.index(name) for name in names]


def team_for(source: TeamSource) -> Team:
    if isinstance(source, Team):
        return source
    if callable(source):
        members = {_role_named_in(source): source}
        return replace(_assemble(team_for(DEFAULT_TEAM), members, None), name=_name_of(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            tr(
                "policy: {source} is not a name, a file, a function or a team.",
                source=quote(source),
            )
        )
    text = os.fspath(source).strip()
    return replace(_team_written_as(text), name=text, argument=text)


def _team_written_as(text: str) -> Team:
    plain, tips = split_tips(text)
    if tips:
        return with_tips(_team_written_as(plain), tips)
    if text.lower().endswith(".toml"):
        raise InputError(
            tr("{text} is no policy. Give a box with {box}.", text=quote(text), box=Option("box")),
            Option("policy"),
        )
    if not (parts := split_file(text)):
        return builtin_team(text)
    path = user_path(parts[0])
    loaded = _tuned_team(path) if is_tuned_file(parts[0]) else _team_in(PluginFile.read(path))
    return with_parameters(replace(loaded, name=text), split_parameters(parts[1]))


def _tuned_team(path: Path) -> Team:
    tuned = TunedFile.read(path)
    try:
        base = _team_written_as(tuned.argument(path))
        if tuned.learned and not any(learns(policy) for _, policy in base.seated()):
            raise InputError(
                tr("it has weights, which {policy} cannot use.", policy=quote(tuned.policy))
            )
        return with_learned(with_parameters(base, tuned.parameters), tuned.learned)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def learns(policy: Policy) -> bool:
    return issubclass(policy.memory, SearchState)


def with_learned(base: Team, learned: bytes) -> Team:
    return base.with_each(lambda each: replace(each, learned=learned) if learns(each) else each)


def builtin_team(text: str) -> Team:
    parts = text.split("/")
    if len(parts) == len(ROLES):
        return Team(text, tuple(_builtin(*pair) for pair in zip(ROLES, parts, strict=True)))
    if len(parts) != 1:
        raise InputError(
            tr(
                "{text} must be one team, a file ending in .py or .json, or three names "
                "as movement/crossroads/sharing, such as nearest/never/generous.",
                text=quote(text),
            ),
            Option("policy"),
        )
    name, _, parameters = text.lower().partition(":")
    if name not in catalogue().teams:
        raise InputError(
            tr(
                "{unknown} Or give a file ending in .py or .json, or three names as "
                "movement/crossroads/sharing.",
                unknown=unknown(msg("team"), name, catalogue().teams),
            ),
            Option("policy"),
        )
    named = Team(text, tuple(_builtin(role, name) for role in ROLES))
    return with_parameters(named, split_parameters(parameters))


def _builtin(role: str, text: str) -> Policy:
    name, _, parameters = text.strip().lower().partition(":")
    policies, teams = catalogue().policies[role], catalogue().teams
    if name in teams:
        name = teams[name].members.split("/")[ROLES.index(role)]
    if name not in policies:
        raise InputError(
            unknown(tr("{role} policy", role=role), name, policies | teams), Option("policy")
        )
    alone = with_parameters(Team(name, (policies[name],)), split_parameters(parameters))
    return alone.policies[0]


def _team_in(file: PluginFile) -> Team:
    defined = file.run()
    members = {role: defined.get(role) for role in ROLES}
    _check_spelling(defined, file)
    if isinstance(made := defined.get(AGENT), Team) and not any(members.values()):
        return _from_file(made, file)
    if not any(members.values()):
        raise InputError(
            tr(
                "{path} supplies no role: define a function called movement, crossroads "
                "or sharing, or write agent = nwsim.agent(...).",
                path=file.path.name,
            )
        )
    base = defined.get("base", DEFAULT_TEAM)
    if not isinstance(base, str):
        raise InputError(
            tr(
                "{path}: `base` must name a built-in team, not {base}.",
                path=file.path.name,
                base=quote(base),
            )
        )
    return _assemble(builtin_team(base), members, file)


def _from_file(made: Team, file: PluginFile) -> Team:
    """So that a worker runs the file, and the agent's model need not pickle."""

    def marked(policy: Policy) -> Policy:
        if not isinstance(policy.function, Agent) or policy.file:
            return policy
        role = ROLES[made.policies.index(policy)]
        return replace(policy, name=file.path.name, file=file, attribute=f"{AGENT}.{role}")

    return made.with_each(marked)


def _check_spelling(defined: Mapping[str, Any], file: PluginFile) -> None:
    """A misspelt role would silently be left to the base team."""
    missing = [role for role in ROLES if role not in defined]
    for name, value in defined.items():
        function = plain_function(value)
        if (
            inspect.isfunction(function)
            and function.__code__.co_argcount == 3
            and get_close_matches(name.lower(), missing, cutoff=0.85)
        ):
            raise InputError(
                tr(
                    "{path} defines {name}.{hint}",
                    path=file.path.name,
                    name=quote(name),
                    hint=suggestion(name, missing),
                )
            )


def _assemble(base: Team, members: Mapping[str, Member], file: PluginFile | None) -> Team:
    policies, deferred_to = list(base.policies), list(base.base)
    for number, role in enumerate(ROLES):
        member = members.get(role)
        if isinstance(member, str):
            policies[number], deferred_to[number] = _builtin(role, member), None
        elif member is not None:
            # There is room for one level of deferring, so a plug-in below is stepped over.
            deferred_to[number] = deferred_to[number] or policies[number]
            policies[number] = _plugin(role, member, file)
    name = "/".join(policy.name for policy in policies) if any(members.values()) else base.name
    return Team(name, tuple(policies), tuple(deferred_to))


def _plugin(role: str, function: Any, file: PluginFile | None) -> Policy:
    function = plain_function(function)
    name = file.path.name if file else _name_of(function)
    try:
        signature = inspect.signature(function)
        signature.bind("game", "box", "memory")
        fits = len(signature.parameters) == 3
    except (TypeError, ValueError):
        fits = False
    if not fits:
        raise InputError(
            tr(
                "{name}: {role} must be a built-in's name, or a function of exactly "
                "(game, box, memory). Parameters go in a subclass of Memory.",
                name=name,
                role=role,
            )
        )
    return Policy(name, function, PLUGIN_GAMES, is_plugin=True, file=file, attribute=role)


def _name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _role_named_in(function: object) -> str:
    name = _name_of(function)
    roles = [role for role in ROLES if role in name.lower()]
    if len(roles) != 1:
        raise InputError(
            tr(
                "which role does {name} play? Put movement, crossroads or sharing in its "
                "name, or pass nwsim.team(sharing={function}) and the like.",
                name=quote(name),
                function=name,
            )
        )
    return roles[0]


def read_seats(given: Seats) -> dict[str, Team]:
    """The rulebook's heroes come first, in their order."""
    pairs = given.items() if isinstance(given, Mapping) else map(_split, listed(given))
    seats: dict[str, Team] = {}
    for typed, source in pairs:
        if (hero := plain_key(str(typed))) in seats:
            raise InputError(
                tr("{hero} is given twice. A hero has one policy.", hero=hero), Option("seat")
            )
        try:
            seats[hero] = team_for(source)
        except InputError as error:
            reason = error.reason if error.option else str(error)
            raise InputError(
                tr("for {hero}: {reason}", hero=hero, reason=reason), Option("seat")
            ) from None
    return {hero: seats[hero] for hero in (*HEROES, *sorted(seats)) if hero in seats}


def _split(text: object) -> tuple[str, str]:
    hero, equals, policy = str(text).partition("=")
    if not (equals and policy.strip()) or ":" in hero:
        raise InputError(
            tr("{text} must be HERO=POLICY, as in keelin=skilled.", text=quote(text)),
            Option("seat"),
        )
    return hero, policy


def check_seats(seats: Collection[str], parties: Sequence[Sequence[str]]) -> None:
    known = list(dict.fromkeys([*HEROES, *(hero for party in parties for hero in party)]))
    if len(seats) > MAX_HEROES:
        raise InputError(tr("at most {most} heroes play.", most=MAX_HEROES), Option("seat"))
    for hero in seats:
        if hero not in known:
            raise InputError(unknown(msg("hero"), hero, known), Option("seat"))
        without = [party for party in parties if hero not in party]
        if len(without) == len(parties):
            raise InputError(
                tr(
                    "{hero} does not play. The heroes are {parties}.",
                    hero=hero,
                    parties=", ".join(parties[0]),
                ),
                Option("seat"),
            )
        if without:
            notice(
                tr(
                    "The seat of {hero} is empty where only {without} play.",
                    hero=hero,
                    without=listing(without[0]),
                )
            )


def with_seats(team: Team, seats: Mapping[str, Team], playing: Collection[str]) -> Team:
    """`team` plays the other heroes, if there are any. Its tips are for the whole table."""
    if not seats:
        return team
    seats = {hero: with_tips(own, tips_of(team)) for hero, own in seats.items()}
    name = " ".join(f"{hero}={own.name}" for hero, own in seats.items())
    if all(hero in seats for hero in playing):
        team = next(iter(seats.values()))
    else:
        name = f"{team.name} with {name}"
    return replace(team, name=name, seats=tuple(seats.items()))
