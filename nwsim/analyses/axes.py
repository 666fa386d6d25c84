"""What `--vary` takes: a key of the box or a policy's parameter, and the values to try."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from nwsim.ai.parameters import parameter_value
from nwsim.ai.policy import Team
from nwsim.box.files import parse_value
from nwsim.box.layers import settings_layer
from nwsim.box.schema import split_party
from nwsim.errors import InputError, Option, notice, quote
from nwsim.language import tr
from nwsim.play.setups import PARAMETER, Setup
from nwsim.quantities import listed
from nwsim.studies.requests import Vary

MOST_VALUES = 1000


class Axis(NamedTuple):
    key: str
    values: tuple[Any, ...]


def read_axes(vary: Vary | None, teams: Sequence[Team] = ()) -> list[Axis]:
    """A parameter can vary only if `teams` are given, and each must have it."""
    axes = [
        _parameter_axis(name, given, teams) if (name := _parameter_in(key)) else _axis(key, given)
        for key, given in _pairs(vary)
    ]
    keys = [axis.key for axis in axes]
    for key in keys:
        if keys.count(key) > 1:
            raise InputError(
                tr("{key} is given twice. List all its values at once.", key=key), Option("vary")
            )
    return axes


def parameters_in(vary: Vary | None) -> list[str]:
    return [name for key, _ in _pairs(vary) if (name := _parameter_in(key))]


def note_overruled(axes: Iterable[Axis], settings: Mapping[str, Any]) -> None:
    for key in (axis.key for axis in axes if axis.key in settings):
        notice(
            tr(
                "{key} takes its values from {vary}, in place of its {set}.",
                key=key,
                vary=Option("vary"),
                set=Option("set"),
            )
        )


def left_open(keys: Iterable[str], setups: Sequence[Setup]) -> list[str]:
    """The keys that can still change these games. A notice names those that a position fixes."""
    keys = list(dict.fromkeys(keys))
    fixed = [key for key in keys if all(setup.is_fixed(key) for setup in setups)]
    if fixed:
        notice(tr("Left out, as fixed by the position: {keys}.", keys=", ".join(fixed)))
    return [key for key in keys if key not in fixed]


def _pairs(vary: Vary | None) -> Iterable[tuple[str, Any]]:
    return vary.items() if isinstance(vary, Mapping) else map(_split, listed(vary))


def _parameter_in(key: str) -> str:
    table, dot, name = str(key).strip().partition(".")
    return name.strip() if table.lower() + dot == PARAMETER else ""


def _parameter_axis(name: str, given: str | Iterable[Any], teams: Sequence[Team]) -> Axis:
    """A range of fractions is cut into tenths."""
    key, vary = PARAMETER + name, Option("vary")
    if not teams:
        raise InputError(
            tr("{key} is no value of the box. Only a sweep varies a policy.", key=key), vary
        )
    low, dots, high = given.partition("..") if isinstance(given, str) else ("", "", "")
    texts = [low, high] if dots else given.split(",") if isinstance(given, str) else given
    typed = _within_limit(key, texts if isinstance(texts, Iterable) else [texts])
    try:
        values, *_ = [[parameter_value(team, name, each) for each in typed] for team in teams]
    except InputError as error:
        raise InputError(f"{key}: {error.reason}", vary) from None
    if dots:
        first, last = sorted(values)
        is_count = isinstance(first, int)
        tenths = (round(first + (last - first) * n / 10, 10) for n in range(11))
        values = _within_limit(key, range(int(first), int(last) + 1) if is_count else tenths)
    return Axis(key, tuple(dict.fromkeys(values)))


def _within_limit(key: str, given: Iterable[Any]) -> list[Any]:
    values = list(islice(given, MOST_VALUES + 1))
    if not 1 <= len(values) <= MOST_VALUES:
        raise InputError(
            tr("{key} takes from 1 to {most_values:,} values.", key=key, most_values=MOST_VALUES),
            Option("vary"),
        )
    return values


def _split(text: str) -> tuple[str, str]:
    key, equals, values = str(text).partition("=")
    if not equals or key.endswith(("+", "-")):
        raise InputError(
            tr(
                "{text} must be KEY=FROM..TO or KEY=A,B,C, as in cards.skull=0..6.",
                text=quote(text),
            ),
            Option("vary"),
        )
    return key.strip(), values


def _axis(key: str, given: str | Iterable[Any]) -> Axis:
    if not isinstance(given, str):
        return _checked(key, listed(given) if not isinstance(given, range) else given)
    if match := re.fullmatch(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*", given):
        low, high = sorted(map(int, match.groups()))
        return _checked(key, range(low, high + 1))
    values = parse_value(f"[{given}]")
    if not isinstance(values, list):
        return _checked(key, [parse_value(word.strip()) for word in given.split(",")])
    if len(values) == 1 and isinstance(values[0], list):  # [1, 2] may be one value, or two
        try:
            return _checked(key, values)
        except InputError:
            values = values[0]
    return _checked(key, values)


def _checked(key: str, given: Iterable[Any]) -> Axis:
    values = _within_limit(key, given)
    changes = [settings_layer({key: value}, Option("vary")).changes for value in values]
    if any(
        len(each) != 1 or (isinstance(value, str) and "=" in value)
        for each, value in zip(changes, values, strict=True)
    ):
        raise InputError(
            tr("{key} takes plain values, not tables or relative ones.", key=key), Option("vary")
        )
    if split_party(key)[0]:
        raise InputError(
            tr(
                "{key} holds for one player count. Give {players} instead.",
                key=key,
                players=Option("players"),
            )
        )
    return Axis(changes[0][0][0], tuple(dict.fromkeys(each[0][1] for each in changes)))
