"""The manifest: all that is needed to play a study again."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from nwsim import __version__, engine
from nwsim.ai.plugins.reach import UNSURE, code_digest
from nwsim.ai.policy import Policy, Team
from nwsim.ai.teams import builtin_team
from nwsim.ai.versions import POLICY_VERSIONS
from nwsim.box.contents import Box, standard_box
from nwsim.engine.state import ROLES
from nwsim.play.chunks import Chunk
from nwsim.play.setups import Setup
from nwsim.studies.files import FORMAT
from nwsim.studies.summary import Json, Summary, to_json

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
        header, boxes, teams = self.header, dict[tuple[Any, ...], int](), dict[Team, int]()

        def row(setup: Setup) -> Json:
            box = setup.box.name, setup.box.assumed, tuple(setup.box.values.items())
            return {
                "players": setup.players,
                "heroes": list(setup.heroes),
                "variant": setup.variant,
                "box": boxes.setdefault(box, len(boxes)),
                "policy": teams.setdefault(setup.team, len(teams)),
            }

        rows = [{**row(setup), "games": games} for setup, games in played]
        asked = [row(setup) for setup in self.setups]
        built_in = {each.name for team in teams for _, each in team.seated() if not each.is_plugin}
        as_json = cache(to_json)  # thousands of boxes may share their values
        return {
            "format": FORMAT,
            "rules_version": engine.RULES_VERSION,
            "policies_version": ", ".join(f"{n} {POLICY_VERSIONS[n]}" for n in sorted(built_in)),
            "nwsim_version": __version__,
            "command": header.command,
            "seed": header.seed,
            "study": {"analysis": header.analysis, "request": self.choices, "rows": asked},
            "assumed": {key: as_json(self.plain_box.values.get(key)) for key in header.assumed},
            **({"position": start.as_table()} if (start := self.setups[0].start) else {}),
            "rows": rows,
            "policies": to_json([*map(_team, teams)]),
            "boxes": [
                {
                    "name": name,
                    "assumed": as_json(assumed),
                    "values": {key: as_json(v) if type(v) is tuple else v for key, v in values},
                }
                for name, assumed, values in boxes
            ],
        }


def series_digest(chunk: Chunk) -> str:
    """Of all that decides what is stored for a game's number, and of nothing else.

    A value at its default is left out, so that a new key of the box renames no series.
    """
    if chunk.team not in _team_texts:
        seats = [
            (seat, _policy(policy) | {"path": "", "parameters": dict(policy.parameters)})
            for seat, policy in chunk.team.seated()
        ]
        _team_texts[chunk.team] = json.dumps(seats, sort_keys=True)
    default = standard_box().values
    values = {key: value for key, value in chunk.box.values.items() if value != default.get(key)}
    parts = engine.RULES_VERSION, values, chunk.heroes, _team_texts[chunk.team]
    start = [chunk.start.identity()] if chunk.start else []
    text = json.dumps([*parts, chunk.seed, chunk.watched, *start], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _team(team: Team) -> Json:
    roles = {
        role: {**_policy(policy), **({"defers_to": _policy(base)} if base else {})}
        for role, policy, base in zip(ROLES, team.policies, team.base, strict=True)
    }
    return {"name": team.name, **roles}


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
