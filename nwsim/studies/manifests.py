"""The manifest: all that is needed to play a study again."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from nwsim import __version__, engine
from nwsim.ai.plugins.reach import UNSURE, code_digest
from nwsim.ai.policy import Policy, Team
from nwsim.ai.teams import builtin_team
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.box.components import HEROES
from nwsim.box.contents import Box, standard_box
from nwsim.engine.state import ROLES
from nwsim.play.chunks import Chunk
from nwsim.play.setups import Setup
from nwsim.studies.files import FORMAT
from nwsim.studies.summary import Json, Lazy, Summary, to_json

_team_texts: WeakKeyDictionary[Team, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class Manifest:
    """In its JSON, `study` is what was asked, and `rows` are what that led to."""

    header: Summary  # with no rows
    choices: Json
    setups: Sequence[Setup]
    plain_box: Box

    def as_json(self, played: Sequence[tuple[Setup, int]] = ()) -> Json:
        """`played` are the rows of the finished study, each with its number of games."""
        header, teams = self.header, dict[Team, int]()
        boxes: list[Box] = []
        numbers: dict[int, list[int]] = {}  # by hash, as whole keys would be too large

        def number_of(box: Box) -> int:
            alike = numbers.setdefault(hash(_identity(box)), [])
            for number in alike:
                if _identity(boxes[number]) == _identity(box):
                    return number
            alike.append(len(boxes))
            boxes.append(box)
            return alike[-1]

        def row(setup: Setup) -> Json:
            return {
                "players": setup.players,
                "heroes": list(setup.heroes),
                "variant": setup.variant,
                "box": number_of(setup.box),
                "policy": teams.setdefault(setup.team, len(teams)),
            }

        rows = [{**row(setup), "games": games} for setup, games in played]
        asked = [row(setup) for setup in self.setups]
        built_in = {each.name for team in teams for _, each in team.seated() if not each.is_plugin}
        return {
            "format": FORMAT,
            "rules_version": max(engine.rules_version(box) for box in boxes),
            "policies_version": ", ".join(f"{n} {POLICY_VERSIONS[n]}" for n in sorted(built_in)),
            "nwsim_version": __version__,
            "command": header.command,
            "seed": header.seed,
            "language": header.language,
            "study": {"analysis": header.analysis, "request": self.choices, "rows": asked},
            "assumed": {key: to_json(self.plain_box.values.get(key)) for key in header.assumed},
            **({"position": start.as_table()} if (start := self.setups[0].start) else {}),
            "rows": rows,
            "policies": to_json([*map(_team, teams)]),
            "boxes": Lazy(_box, boxes),
        }


def _identity(box: Box) -> object:
    return box.name, box.assumed, tuple(box.values.items())


def _box(box: Box) -> Json:
    return to_json({"name": box.name, "assumed": box.assumed, "values": dict(box.values)})


def series_digest(chunk: Chunk) -> str:
    """Of all that decides what is stored for a game's number, and of nothing else.

    A value at its default is left out, so that a new key of the box renames no series.
    """
    if chunk.team not in _team_texts:
        seats = [
            (seat, _policy(policy) | {"path": "", "parameters": dict(policy.parameters)})
            for seat, policy in chunk.team.seated()
        ]
        team = chunk.team
        by_hero = [team.members.index(team.of(hero)) for hero in HEROES if team.seats]
        _team_texts[team] = json.dumps([*seats, *by_hero], sort_keys=True)
    default = standard_box().values
    values = {key: value for key, value in chunk.box.values.items() if value != default.get(key)}
    parts = engine.rules_version(chunk.box), values, chunk.heroes, _team_texts[chunk.team]
    start = [chunk.start.identity()] if chunk.start else []
    text = json.dumps([*parts, chunk.seed, chunk.watched, *start], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _team(team: Team) -> Json:
    roles = {
        role: {**_policy(policy), **({"defers_to": _policy(base)} if base else {})}
        for role, policy, base in zip(ROLES, team.policies, team.base, strict=True)
    }
    seats = {"seats": {hero: _team(own) for hero, own in team.seats}} if team.seats else {}
    return {"name": team.name, **roles, **seats}


def _policy(policy: Policy) -> Json:
    described: Json = {
        "name": policy.name,
        "parameters": policy.defaults | dict(policy.parameters),
    }
    if policy.learned:
        described["weights"] = hashlib.sha256(policy.learned).hexdigest()
    if policy.file:
        described |= {"path": str(policy.file.path), "sha256": policy.file.digest}
        beside = policy.file.neighbours.values()
        described["imports"] = {file: hashlib.sha256(text).hexdigest() for file, text in beside}
    if policy.is_plugin:
        known = policy.fingerprint and not policy.fingerprint.startswith(UNSURE)
        described["fingerprint"] = policy.fingerprint if known else code_digest(policy.function)
        if policy.asks:
            asked = (each for team in policy.asks for each in builtin_team(team.name).policies)
            described["asks"] = {each.name: POLICY_VERSIONS[each.name] for each in asked}
    else:
        described["version"] = POLICY_VERSIONS[policy.name]
    return described
