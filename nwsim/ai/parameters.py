"""Setting a policy's parameters, as in `casual:slips=0.2`."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from nwsim.ai.policy import Policy, Team
from nwsim.ai.tips import split_tips
from nwsim.engine.driver import Memory
from nwsim.errors import InputError, Option, quote, unknown
from nwsim.language import msg, tr
from nwsim.quantities import read_count, read_number

WIDEST_COUNT = 2**53


def split_parameters(text: str) -> dict[str, object]:
    parameters: dict[str, object] = {}
    for pair in filter(str.strip, text.split(",")):
        name, equals, value = pair.partition("=")
        if not equals:
            reason = tr(
                "{pair} must be NAME=VALUE, as in casual:slips=0.2 or expert:effort=high.",
                pair=quote(pair),
            )
            if pair.strip().isdigit():
                reason += tr(" Commas separate parameters, so write numbers as 0.5 or 1000.")
            raise InputError(reason, Option("policy"))
        parameters[name.strip()] = value.strip()
    return parameters


def with_parameters(team: Team, given: Mapping[str, object]) -> Team:
    """Each goes to every policy that has it; one that a plug-in has goes to the plug-in alone."""
    known = {name: None for _, policy in team.seated() for name in policy.defaults}
    own = {name for policy in team.policies if policy.is_plugin for name in policy.defaults}
    for name in given:
        if name not in known:
            raise InputError(
                f"{Option('policy')} {team.name}: {unknown(msg('parameter'), name, known)}"
            )

    def set_on(policy: Policy) -> Policy:
        defaults, memory = policy.defaults, policy.memory  # each look inspects the function
        names = [n for n in given if n in defaults and (policy.is_plugin or n not in own)]
        values = dict(policy.parameters) | {n: _read(memory, n, given[n]) for n in names}
        changed = [pair for pair in values.items() if pair not in defaults.items()]
        return replace(policy, parameters=tuple(changed))

    return team.with_each(set_on)


def parameter_value(team: Team, name: str, given: object) -> float:
    """Raises InputError unless one of the team's policies has the parameter, and takes this."""
    owners = [policy for _, policy in team.seated() if name in policy.defaults]
    if not owners:
        known = {each: None for _, policy in team.seated() for each in policy.defaults}
        raise InputError(
            tr(
                "for {team}: {unknown}",
                team=team.name,
                unknown=unknown(msg("parameter"), name, known),
            )
        )
    owner = max(owners, key=lambda policy: policy.is_plugin)
    return _read(owner.memory, name, given.strip() if isinstance(given, str) else given)


def with_varied(team: Team, name: str, value: float) -> Team:
    """Under the same name. A seat that gives the parameter a value of its own keeps that."""

    def varied(one: Team) -> Team:
        if not any(name in policy.defaults for _, policy in one.seated()):
            return one
        argument = _argument_with(one, name, value)
        return replace(with_parameters(one, {name: value}), argument=argument)

    seats = tuple(
        (hero, own if re.search(rf"[:,]\s*{re.escape(name)}\s*=", own.argument) else varied(own))
        for hero, own in team.seats
    )
    return replace(varied(replace(team, seats=())), seats=seats)


def _argument_with(team: Team, name: str, value: float) -> str:
    def extended(text: str) -> str:
        has_parameters = "=" in text.replace("\\", "/").rpartition("/")[2].partition(":")[2]
        return text and f"{text}{',' if has_parameters else ':'}{name}={value}"

    plain = split_tips(team.argument)[0]
    parts, tips = plain.split("/"), team.argument.removeprefix(plain)
    if len(parts) != len(team.policies) or re.search(r"(?i)\.(py|json)(:|$)", plain):
        return extended(plain) + tips
    roles = zip(parts, team.base, team.policies, strict=True)
    texts = (
        extended(text) if name in (base or own).defaults else text for text, base, own in roles
    )
    return "/".join(texts) + tips


def _read(memory: type[Memory], name: str, value: object) -> float:
    option = f"{Option('policy')}: {name}"
    named = memory.NAMED_VALUES.get(name, {})
    if named and str(value).isalpha() and str(value).lower() not in named:
        raise InputError(
            tr(
                "{option}: {unknown} Or give a number.",
                option=option,
                unknown=unknown(msg("level"), value, named),
            )
        )
    value = {"true": 1, "false": 0, **named}.get(str(value).lower(), value)
    least, most = memory.RANGES.get(name, (-math.inf, math.inf))
    if memory.FIELDS[name].kind is float:
        return read_number(option, value, least, most)
    return read_count(option, value, int(max(least, -WIDEST_COUNT)), int(min(most, WIDEST_COUNT)))
